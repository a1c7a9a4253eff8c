//! One note of a tune as it sounds: its envelope, its pitch and its tone.

use super::Wave;
use super::bus::{self, BLOCK_MS, Block, Bus};
use super::oscillator::Oscillator;
use super::score::{Instrument, ScoreNote};

/// The share of the full scale that a part of level 1 has.
const PART_LEVEL: f32 = 0.1;
/// A note that has died away to this share of its level is over.
const INAUDIBLE: f32 = 0.01;
const VIBRATO_HERTZ: f32 = 5.5;
/// Vibrato sets in gradually, as a player's does, so that short notes have none.
const VIBRATO_ONSET_MS: f32 = 140.0;
const VIBRATO_SWELL_MS: f32 = 260.0;
const SLIDE_MS: f32 = 110.0;
/// How far apart the two halves of a detuned note stand.
const CHORUS_SPREAD: f32 = 0.45;

/// A value that falls to a tenth in each stretch of some length.
#[derive(Clone, Copy)]
struct Decay {
    value: f32,
    per_block: f32,
}

impl Decay {
    fn new(value: f32, ms: f32) -> Self {
        Self { value, per_block: 0.1f32.powf(BLOCK_MS / ms.max(BLOCK_MS)) }
    }

    fn next(&mut self) -> f32 {
        // Numbers that are next to nothing are slow to work with.
        self.value = if self.value.abs() > 1e-4 { self.value * self.per_block } else { 0.0 };
        self.value
    }
}

/// One oscillator playing a note of a tune.
#[derive(Clone, Copy)]
pub(super) struct Voice {
    instrument: Instrument,
    note: ScoreNote,
    oscillator: Oscillator,
    /// In semitones, with 69 as the A of 440 Hz.
    pitch: f32,
    held_ms: f32,
    age_ms: f32,
    decay: Decay,
    release: Decay,
    /// Semitones off the pitch: a drum's drop, or a slide from the note before.
    bend: Decay,
    level: f32,
}

impl Voice {
    /// Returns the one or two voices that play a note.
    pub fn of(instrument: Instrument, note: ScoreNote, pitch: f32, held_ms: f32, seed: u32) -> [Option<Self>; 2] {
        let mut voice = Self {
            instrument,
            note,
            oscillator: Oscillator::seeded(seed),
            pitch,
            held_ms,
            age_ms: 0.0,
            decay: Decay::new(1.0, instrument.decay),
            release: Decay::new(1.0, instrument.release),
            bend: match note.slide {
                0 => Decay::new(instrument.drop, instrument.decay / 3.0),
                semitones => Decay::new(semitones.into(), SLIDE_MS),
            },
            level: 0.0,
        };
        let mut second = voice;
        if instrument.rattle > 0.0 {
            second.instrument.wave = Wave::Hiss;
            second.instrument.level *= instrument.rattle;
        } else if instrument.detune > 0.0 {
            for (half, side) in [(&mut voice, -1.0), (&mut second, 1.0)] {
                half.pitch += side * instrument.detune / 100.0;
                half.instrument.pan += side * CHORUS_SPREAD;
                half.instrument.level *= 0.8;
            }
        } else {
            return [Some(voice), None];
        }
        [Some(voice), Some(second)]
    }

    /// Adds its next block to `bus`, and some of it to `echo`. Returns false once it has ended.
    pub fn add_to(&mut self, bus: &mut Bus, echo: &mut Block) -> bool {
        let Instrument { wave, attack, sustain, tone, pluck, .. } = self.instrument;
        self.age_ms += BLOCK_MS;
        let decayed = if self.age_ms > attack { self.decay.next() } else { 1.0 };
        let released = if self.age_ms > self.held_ms { self.release.next() } else { 1.0 };
        let envelope = (sustain + (1.0 - sustain) * decayed) * released;
        let goes_on = envelope > INAUDIBLE;
        let risen = (self.age_ms / attack).min(1.0);
        let level = if goes_on { risen * envelope * self.note.force * self.instrument.level * PART_LEVEL } else { 0.0 };

        let tone = tone + pluck * decayed * risen;
        let hertz = if matches!(wave, Wave::Noise | Wave::Hiss) { 2.0 * tone } else { self.next_hertz() };
        let mut samples = self.oscillator.render(wave, hertz, tone);
        bus::ramp(&mut samples, self.level, level);
        bus.add_panned(&samples, self.instrument.pan);
        if self.instrument.echo > 0.0 {
            bus::add(echo, &samples, self.instrument.echo);
        }
        self.level = level;
        goes_on
    }

    fn next_hertz(&mut self) -> f32 {
        let Instrument { vibrato, arpeggio, .. } = self.instrument;
        let mut pitch = self.pitch + self.bend.next();
        if vibrato > 0.0 && self.age_ms > VIBRATO_ONSET_MS {
            let depth = vibrato * ((self.age_ms - VIBRATO_ONSET_MS) / VIBRATO_SWELL_MS).min(1.0);
            pitch += depth * (self.age_ms / 1000.0 * VIBRATO_HERTZ * std::f32::consts::TAU).sin();
        }
        if arpeggio > 0.0 {
            pitch += f32::from(self.note.arpeggio[(self.age_ms / arpeggio) as usize % self.note.arpeggio.len()]);
        }
        440.0 * ((pitch - 69.0) / 12.0).exp2()
    }
}
