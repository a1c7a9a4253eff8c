//! How a sound effect is written down, and played.

use super::Wave;
use super::bus::{self, BLOCK_MS, Bus};
use super::oscillator::{BRIGHTEST, Oscillator};

/// An ordinary effect's share of the full scale.
const EFFECT_LEVEL: f32 = 0.16;

/// A sound effect: a few notes, which may overlap.
pub type Sound = &'static [Note];

/// One tone, which dies away over its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub wave: Wave,
    pub hertz: f32,
    pub end_hertz: f32,
    pub start_ms: u32,
    pub length_ms: u32,
    /// The part of the length over which it rises.
    pub swell_ms: u32,
    /// 1 is an ordinary effect.
    pub gain: f32,
}

impl Note {
    pub const fn new(wave: Wave, hertz: f32, length_ms: u32) -> Self {
        Self { wave, hertz, end_hertz: hertz, start_ms: 0, length_ms, swell_ms: 0, gain: 1.0 }
    }

    pub(crate) const fn sliding_to(self, end_hertz: f32) -> Self {
        Self { end_hertz, ..self }
    }

    pub(crate) const fn after(self, start_ms: u32) -> Self {
        Self { start_ms, ..self }
    }

    pub(crate) const fn swelling(self, swell_ms: u32) -> Self {
        Self { swell_ms, ..self }
    }

    pub(crate) const fn with_gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }
}

/// Returns the pan of something at `x` across a field of this `width`. Even the edges are heard in both ears.
pub fn pan(x: f32, width: f32) -> f32 {
    (x / width.max(1.0)).clamp(0.0, 1.0) * 1.6 - 0.8
}

/// A note of an effect that is sounding, or waiting to.
pub(super) struct EffectVoice {
    note: Note,
    pan: f32,
    pitch: f32,
    oscillator: Oscillator,
    /// Negative while it waits.
    age_ms: f32,
    level: f32,
}

impl EffectVoice {
    pub fn new(note: Note, pan: f32, pitch: f32) -> Self {
        Self { note, pan, pitch, oscillator: Oscillator::default(), age_ms: -(note.start_ms as f32), level: 0.0 }
    }

    /// Makes the next block its last, in which it fades out.
    pub fn choke(&mut self) {
        self.age_ms = self.note.length_ms as f32;
    }

    /// Adds its next block to `bus`. Returns false once it has ended.
    pub fn add_to(&mut self, bus: &mut Bus, volume: f32) -> bool {
        self.age_ms += BLOCK_MS;
        if self.age_ms <= 0.0 {
            return true;
        }
        let Note { wave, hertz, end_hertz, length_ms, swell_ms, gain, .. } = self.note;
        let done = (self.age_ms / length_ms as f32).min(1.0);
        let left = (length_ms as f32 - self.age_ms).max(0.0) / length_ms.saturating_sub(swell_ms).max(1) as f32;
        let level = left.min(self.age_ms / swell_ms as f32) * gain * volume * EFFECT_LEVEL;
        let tone = if matches!(wave, Wave::Bell(_)) { left.min(1.0) * BRIGHTEST / 2.0 } else { BRIGHTEST };
        let mut samples = self.oscillator.render(wave, (hertz + (end_hertz - hertz) * done) * self.pitch, tone);
        bus::ramp(&mut samples, self.level, level);
        bus.add_panned(&samples, self.pan);
        self.level = level;
        done < 1.0
    }
}
