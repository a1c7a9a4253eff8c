//! The heaviest scene of each game, played flat out on a pretend clock, and timed.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::gfx::Canvas;
use crate::registry::Workload;
use crate::ui::Context;

const FRAME: Duration = Duration::from_micros(16_667);
/// Not timed: the countdown, and making the sprites and backgrounds that are then kept.
const WARM_UP_FRAMES: u32 = 240;

/// The times that a run's frames took.
pub struct Timing {
    pub frames: usize,
    pub median: Duration,
    pub p99: Duration,
    pub worst: Duration,
}

impl Timing {
    pub fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        let at = |percent: usize| times.get(times.len().saturating_sub(1) * percent / 100).copied().unwrap_or_default();
        Self { frames: times.len(), median: at(50), p99: at(99), worst: at(100) }
    }
}

/// Times up to `frames` of rules, bots and drawing. `show` renders what it is given, and may present it.
pub fn time(
    workload: &Workload,
    frames: u32,
    cx: &mut Context,
    mut show: impl FnMut(&mut dyn FnMut(&mut Canvas)),
) -> Result<Timing> {
    let (mut demo, mut times) = ((workload.start)(cx)?, Vec::with_capacity(frames as usize));
    for frame in 0..WARM_UP_FRAMES + frames {
        let began = Instant::now();
        cx.advance_to(cx.now + FRAME);
        let goes_on = demo.advance(cx);
        show(&mut |canvas| demo.draw(canvas, cx));
        cx.cues.clear();
        times.extend((frame >= WARM_UP_FRAMES).then(|| began.elapsed()));
        if !goes_on {
            break;
        }
    }
    Ok(Timing::of(times))
}
