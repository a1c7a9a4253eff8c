//! Samples into a buffer: a small chiptune synthesiser.

pub mod effects;
mod mixer;
mod music;
mod note;
mod tune;

pub use mixer::{Cue, Mixer, SAMPLE_RATE};
pub use music::{Fanfare, Intensity, Music, Tune};
pub use note::{Note, Sound, Wave, pan};
