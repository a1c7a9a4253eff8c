//! Samples into a buffer: a small chiptune synthesiser.

pub mod effects;
mod mixer;
mod note;
mod tune;

pub use mixer::{Cue, Mixer, SAMPLE_RATE};
pub use note::{Note, Sound, Wave};
