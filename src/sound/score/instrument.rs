//! How a part sounds, and the settings that say so.

use std::ops::RangeInclusive;

use anyhow::{Context as _, Result, bail};

use super::harmony;
use crate::sound::Wave;

const WAVES: [(&str, Wave); 8] = [
    ("sine", Wave::Sine),
    ("square", Wave::Square),
    ("pulse", Wave::Pulse),
    ("reed", Wave::Reed),
    ("triangle", Wave::Triangle),
    ("saw", Wave::Saw),
    ("noise", Wave::Noise),
    ("hiss", Wave::Hiss),
];

/// A waveform and all that shapes it. `docs/music.md` explains each setting. Times are in milliseconds.
#[derive(Clone, Copy, Debug)]
pub(in crate::sound) struct Instrument {
    pub wave: Wave,
    pub level: f32,
    pub pan: f32,
    pub echo: f32,
    pub attack: f32,
    pub decay: f32,
    pub sustain: f32,
    pub release: f32,
    pub tone: f32,
    pub pluck: f32,
    pub vibrato: f32,
    pub detune: f32,
    pub arpeggio: f32,
    pub drop: f32,
    pub rattle: f32,
    pub transpose: f32,
    /// A drum's pitch, and the lowest at which chords are played.
    pub lowest: u8,
}

impl Instrument {
    /// The plain instrument of each waveform, by name.
    pub fn plain() -> impl Iterator<Item = (&'static str, Self)> {
        WAVES.into_iter().map(|(name, wave)| (name, Self::of(wave)))
    }

    fn of(wave: Wave) -> Self {
        Self {
            wave,
            level: 1.0,
            pan: 0.0,
            echo: 0.0,
            attack: 2.0,
            decay: 300.0,
            sustain: 1.0,
            release: 40.0,
            tone: 4000.0,
            pluck: 0.0,
            vibrato: 0.0,
            detune: 0.0,
            arpeggio: 0.0,
            drop: 0.0,
            rattle: 0.0,
            transpose: 0.0,
            lowest: 60,
        }
    }

    /// Changes one setting. `name` is in lower case.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let (setting, range) = match name {
            "from" => {
                self.lowest = harmony::pitch(value).with_context(|| format!("{value:?} is no note, such as E2"))?;
                return Ok(());
            }
            "bell" => {
                self.wave = Wave::Bell(number(name, value, 0.5..=16.0)?);
                return Ok(());
            }
            "level" => (&mut self.level, 0.0..=4.0),
            "pan" => (&mut self.pan, -1.0..=1.0),
            "echo" => (&mut self.echo, 0.0..=1.0),
            "attack" => (&mut self.attack, 2.0..=4000.0),
            "decay" => (&mut self.decay, 5.0..=8000.0),
            "sustain" => (&mut self.sustain, 0.0..=1.0),
            "release" => (&mut self.release, 5.0..=4000.0),
            "tone" => (&mut self.tone, 50.0..=12_000.0),
            "pluck" => (&mut self.pluck, 0.0..=12_000.0),
            "vibrato" => (&mut self.vibrato, 0.0..=2.0),
            "detune" => (&mut self.detune, 0.0..=50.0),
            "arpeggio" => (&mut self.arpeggio, 0.0..=1000.0),
            "drop" => (&mut self.drop, -48.0..=48.0),
            "rattle" => (&mut self.rattle, 0.0..=4.0),
            "transpose" => (&mut self.transpose, -36.0..=36.0),
            _ => bail!("{name:?} is no setting of an instrument; docs/music.md lists them"),
        };
        *setting = number(name, value, range)?;
        Ok(())
    }
}

/// Reads the value of the setting `name`.
pub(super) fn number(name: &str, value: &str, range: RangeInclusive<f32>) -> Result<f32> {
    let number = value.parse().ok().filter(|number| range.contains(number));
    number.with_context(|| format!("{name} is a number from {} to {}, not {value:?}", range.start(), range.end()))
}
