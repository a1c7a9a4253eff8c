//! Samples into a buffer: the synthesiser, its tunes and its effects. `docs/music.md` describes the tunes' format.

mod bus;
pub mod effects;
mod limiter;
mod mixer;
mod music;
mod note;
mod oscillator;
mod player;
mod score;
mod voice;

pub use bus::SAMPLE_RATE;
pub use mixer::{Cue, Mixer};
pub use music::{Fanfare, Intensity, Music, Tune};
pub use note::{Note, Sound, pan};
pub use oscillator::Wave;
pub use score::{Key, Score, ScoreError};
