//! Turning notes into stereo samples.

use super::tune::title_tune;
use super::{Note, Sound, Wave};

/// The one rate that every sound card and sound server takes as it is.
pub const SAMPLE_RATE: u32 = 48_000;
const MAX_EFFECT_VOICES: usize = 24;
/// An ordinary effect's share of the full scale.
const EFFECT_LEVEL: f32 = 0.16;
/// Samples over which a note swells, so that it does not click.
const ATTACK_SAMPLES: f32 = 96.0;

/// A request to the mixer to start or stop a sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// `pan` runs from -1 (left) to 1; `pitch` multiplies every frequency.
    Effect {
        sound: Sound,
        pan: f32,
        pitch: f32,
    },
    StartTune,
    StopTune,
}

/// The synthesiser: the voices that are sounding, and their volumes.
pub struct Mixer {
    effects: Vec<Voice>,
    tune: Vec<Voice>,
    /// From 0 to 1.
    effects_volume: f32,
    music_volume: f32,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            effects: Vec::with_capacity(MAX_EFFECT_VOICES),
            tune: Vec::new(),
            effects_volume: 1.0,
            music_volume: 1.0,
        }
    }
}

impl Mixer {
    /// Sets the volumes, each from 0 to 1 as on a slider. The ear hears loudness by ratios, so they are squared.
    pub(crate) fn set_volumes(&mut self, effects: f32, music: f32) {
        self.effects_volume = effects * effects;
        self.music_volume = music * music;
        if music == 0.0 {
            self.tune.clear();
        }
    }

    pub(crate) fn cue(&mut self, cue: Cue) {
        match cue {
            Cue::Effect { sound, pan, pitch } if self.effects_volume > 0.0 => {
                for note in sound {
                    if self.effects.len() == MAX_EFFECT_VOICES {
                        self.effects.remove(0);
                    }
                    self.effects.push(Voice::new(note, pan, pitch));
                }
            }
            Cue::StartTune if self.music_volume > 0.0 => {
                self.tune = title_tune().iter().map(|note| Voice::new(note, 0.0, 1.0)).collect();
            }
            Cue::StopTune => self.tune.clear(),
            Cue::Effect { .. } | Cue::StartTune => {}
        }
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.effects.is_empty() && self.tune.is_empty()
    }

    /// Fills `samples` with interleaved stereo.
    pub(crate) fn mix(&mut self, samples: &mut [f32]) {
        samples.fill(0.0);
        self.effects.retain_mut(|voice| voice.add_to(samples, self.effects_volume));
        self.tune.retain_mut(|voice| voice.add_to(samples, self.music_volume));
        for sample in samples.iter_mut() {
            *sample = sample.clamp(-1.0, 1.0);
        }
    }
}

/// One note that is sounding, or waiting to.
struct Voice {
    wave: Wave,
    /// In samples.
    delay: usize,
    played: usize,
    length: usize,
    /// One cycle is the whole range of a `u32`.
    phase: u32,
    phase_step: u32,
    step_change: i32,
    gains: [f32; 2],
    noise: u32,
}

impl Voice {
    fn new(note: &Note, pan: f32, pitch: f32) -> Self {
        let samples = |ms: u32| ms as usize * SAMPLE_RATE as usize / 1000;
        let phase_step = |hertz: f32| (hertz * pitch / SAMPLE_RATE as f32).clamp(0.0, 0.49) * 2f32.powi(32);
        let length = samples(note.length_ms).max(1);
        Self {
            wave: note.wave,
            delay: samples(note.start_ms),
            played: 0,
            length,
            phase: 0,
            phase_step: phase_step(note.hertz) as u32,
            step_change: ((phase_step(note.end_hertz) - phase_step(note.hertz)) / length as f32) as i32,
            gains: [1.0 - pan, 1.0 + pan].map(|side| side.clamp(0.3, 1.0) * note.gain * EFFECT_LEVEL),
            noise: 0x1234_5678,
        }
    }

    /// Adds the voice to `samples`. Returns false once it has ended.
    fn add_to(&mut self, samples: &mut [f32], volume: f32) -> bool {
        let delayed = self.delay.min(samples.len() / 2);
        self.delay -= delayed;
        let fade = 1.0 / self.length as f32;
        for pair in samples[2 * delayed..].chunks_exact_mut(2).take(self.length - self.played) {
            let age = self.played as u32 as f32;
            let level = self.next_sample() * (age / ATTACK_SAMPLES).min(1.0 - age * fade) * volume;
            pair[0] += level * self.gains[0];
            pair[1] += level * self.gains[1];
            self.played += 1;
        }
        self.played < self.length
    }

    #[inline]
    fn next_sample(&mut self) -> f32 {
        let signed = |bits: u32| bits as i32 as f32 / 2f32.powi(31);
        let (phase, cycled) = self.phase.overflowing_add(self.phase_step);
        self.phase = phase;
        self.phase_step = self.phase_step.saturating_add_signed(self.step_change);
        match self.wave {
            Wave::Square => signed(phase).signum(),
            Wave::Pulse => f32::from(phase < 1 << 30) * 2.0 - 0.5,
            Wave::Triangle => signed(phase).abs() * 2.0 - 1.0,
            Wave::Saw => signed(phase),
            Wave::Noise => {
                if cycled {
                    self.noise = self.noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                }
                signed(self.noise)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(mixer: &mut Mixer, seconds: usize) -> Vec<f32> {
        let mut samples = vec![0.0; seconds * 2 * SAMPLE_RATE as usize];
        samples.chunks_mut(2048).for_each(|chunk| mixer.mix(chunk));
        samples.into_iter().step_by(2).collect()
    }

    #[test]
    fn a_note_has_its_pitch_and_then_ends() {
        const A: Sound = &[Note::new(Wave::Square, 440.0, 1000).after(100)];
        let mixer = &mut Mixer::default();
        mixer.cue(Cue::Effect { sound: A, pan: 0.0, pitch: 1.0 });
        let rises = render(mixer, 2).windows(2).filter(|pair| pair[0] < 0.0 && pair[1] > 0.0).count();
        assert!((439..=440).contains(&rises) && mixer.is_silent(), "{rises}");
    }

    #[test]
    fn the_tune_does_not_clip_and_ends() {
        let mixer = &mut Mixer::default();
        mixer.cue(Cue::StartTune);
        let peak = render(mixer, 15).into_iter().map(f32::abs).fold(0.0, f32::max);
        assert!((0.2..0.95).contains(&peak) && mixer.is_silent(), "{peak}");
    }

    #[test]
    fn at_no_volume_nothing_is_mixed() {
        let mixer = &mut Mixer::default();
        mixer.set_volumes(0.0, 0.0);
        mixer.cue(Cue::StartTune);
        mixer.cue(Cue::Effect { sound: crate::sound::effects::GO, pan: 0.0, pitch: 1.0 });
        assert!(mixer.is_silent());
    }
}
