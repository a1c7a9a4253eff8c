//! How a sound is written down.

/// A sound effect: a few notes, which may overlap.
pub type Sound = &'static [Note];

/// An oscillator's waveform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wave {
    Square,
    /// A thin, reedy square.
    Pulse,
    Triangle,
    Saw,
    /// The pitch sets how bright it is.
    Noise,
}

/// One tone, which dies away over its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub wave: Wave,
    pub hertz: f32,
    pub end_hertz: f32,
    pub start_ms: u32,
    pub length_ms: u32,
    /// 1 is an ordinary effect.
    pub gain: f32,
}

impl Note {
    pub const fn new(wave: Wave, hertz: f32, length_ms: u32) -> Self {
        Self { wave, hertz, end_hertz: hertz, start_ms: 0, length_ms, gain: 1.0 }
    }

    pub(crate) const fn sliding_to(self, end_hertz: f32) -> Self {
        Self { end_hertz, ..self }
    }

    pub(crate) const fn after(self, start_ms: u32) -> Self {
        Self { start_ms, ..self }
    }

    pub(crate) const fn with_gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }
}

/// Returns the pan of something at `x` across a field of this `width`. Even the edges are heard in both ears.
pub fn pan(x: f32, width: f32) -> f32 {
    (x / width.max(1.0)).clamp(0.0, 1.0) * 1.6 - 0.8
}
