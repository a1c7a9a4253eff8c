//! A piece of music as the synthesiser plays it, and the text from which it is read.

mod harmony;
mod instrument;
mod notation;
mod parse;

pub use harmony::Key;
pub(super) use instrument::Instrument;

/// A tune or a fanfare.
#[derive(Clone, Debug)]
pub struct Score {
    /// The key that it is written in.
    pub key: Key,
    /// Beats a minute.
    tempo: f32,
    steps_per_beat: u16,
    /// The share of a step by which every second one is late.
    swing: f32,
    pub(super) level: f32,
    pub(super) echo_steps: f32,
    /// The share of an echo that is echoed again.
    pub(super) feedback: f32,
    pub(super) parts: Vec<Part>,
    pub(super) sections: Vec<Section>,
    /// The passages that are played once, and then those that loop.
    pub(super) form: Vec<Passage>,
    pub(super) loop_start: usize,
}

/// A mistake in a score's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ScoreError {
    /// From 1.
    pub line: usize,
    pub cause: String,
}

/// One member of the band.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub instrument: Instrument,
    /// Whether it plays at each [`super::Intensity`].
    pub plays: [bool; 3],
}

/// Some bars, for all the parts.
#[derive(Clone, Debug)]
pub(super) struct Section {
    pub steps: u16,
    /// In the order in which they begin.
    pub notes: Vec<ScoreNote>,
}

/// A section's turn in the form.
#[derive(Clone, Copy, Debug)]
pub(super) struct Passage {
    pub section: usize,
    /// In semitones.
    pub transpose: i8,
}

/// One note of a section.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScoreNote {
    pub part: u8,
    pub step: u16,
    pub steps: u16,
    /// In semitones, with 60 as middle C.
    pub pitch: u8,
    /// How hard it is played; 1 is usual.
    pub force: f32,
    /// The semitones above its pitch from which it slides in.
    pub slide: i8,
    /// The semitones above its pitch that an arpeggio goes round.
    pub arpeggio: [u8; 4],
    /// Whether it is a drum's beat, which is never transposed.
    pub is_hit: bool,
}

impl Score {
    /// Reads the text of a `.tune` file.
    pub fn parse(text: &str) -> Result<Self, ScoreError> {
        parse::score(text)
    }

    /// The seconds of what is played once, and those of the loop that follows.
    pub fn seconds(&self) -> (f32, f32) {
        let seconds = |passages: &[Passage]| {
            let steps: u32 = passages.iter().map(|passage| u32::from(self.sections[passage.section].steps)).sum();
            steps as f32 * self.step_ms() / 1000.0
        };
        (seconds(&self.form[..self.loop_start]), seconds(&self.form[self.loop_start..]))
    }

    pub(super) fn step_ms(&self) -> f32 {
        60_000.0 / self.tempo / f32::from(self.steps_per_beat)
    }

    /// When a step falls, in steps.
    pub(super) fn swung(&self, step: u16) -> f32 {
        f32::from(step) + self.swing * f32::from(step % 2)
    }
}
