//! The synthesiser: reading each tune, and mixing it in the speaker's buffers of 20 ms.

use anyhow::Result;
use coinbox::sound::{Intensity, Mixer, SAMPLE_RATE, Tune};

use crate::timed;

const BUFFERS_A_SECOND: usize = 50;
const SECONDS: usize = 80;
/// The best of this many runs is given, since the rest have been disturbed.
const RUNS: usize = 5;

pub fn time() -> Result<()> {
    let buffer = &mut [0.0; 2 * SAMPLE_RATE as usize / BUFFERS_A_SECOND];
    for tune in Tune::ALL {
        let reading = (0..RUNS).map(|_| timed(|| tune.score())).min().unwrap_or_default();
        let [calm, normal, climax] = Intensity::ALL.map(|intensity| {
            let run = |_| {
                let mut mixer = Mixer::playing(tune.score(), intensity);
                timed(|| (0..SECONDS * BUFFERS_A_SECOND).for_each(|_| mixer.mix(std::hint::black_box(buffer))))
            };
            (0..RUNS).map(run).min().unwrap_or_default() / SECONDS as u32
        });
        println!(
            "{tune:?}: read in {reading:.0?}; a second takes {calm:.0?} calm, {normal:.0?} normal, {climax:.0?} at a climax"
        );
    }
    Ok(())
}
