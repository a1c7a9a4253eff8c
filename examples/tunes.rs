//! Renders music to WAV files: `cargo run --example tunes FOLDER FILE.tune...`. Each file is rendered at each intensity,
//! to a little past the seam of its loop. `tools/spectrograms` draws the results.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use coinbox::sound::{Intensity, Mixer, SAMPLE_RATE, Score};

const PAST_THE_END_SECONDS: f32 = 3.0;

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    ensure!(paths.len() >= 2, "give a folder for the WAV files, and then the .tune files");
    fs::create_dir_all(&paths[0])?;
    for path in &paths[1..] {
        render(path, &paths[0]).with_context(|| path.display().to_string())?;
    }
    Ok(())
}

fn render(path: &Path, folder: &Path) -> Result<()> {
    let score = Score::parse(&fs::read_to_string(path)?)?;
    let (once, looped) = score.seconds();
    println!("{}: {once:.1} s once, and a loop of {looped:.1} s", path.display());
    for intensity in Intensity::ALL {
        let mut samples = vec![0.0; 2 * ((once + looped + PAST_THE_END_SECONDS) * SAMPLE_RATE as f32) as usize];
        Mixer::playing(score.clone(), intensity).mix(&mut samples);
        let name = format!("{}-{intensity:?}.wav", path.file_stem().unwrap_or_default().display()).to_lowercase();
        let format = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut file = hound::WavWriter::create(folder.join(name), format)?;
        for sample in samples {
            file.write_sample((sample * f32::from(i16::MAX)) as i16)?;
        }
        file.finalize()?;
    }
    Ok(())
}
