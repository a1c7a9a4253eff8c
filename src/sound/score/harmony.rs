//! The names of notes, chords and keys. Pitches are in semitones, with 60 as middle C.

use anyhow::{Context as _, Result, bail};

/// The third, the fifth and, if there is one, the fourth note of each kind of chord.
const QUALITIES: [(&str, &[u8]); 12] = [
    ("", &[4, 7]),
    ("m", &[3, 7]),
    ("7", &[4, 7, 10]),
    ("m7", &[3, 7, 10]),
    ("maj7", &[4, 7, 11]),
    ("6", &[4, 7, 9]),
    ("m6", &[3, 7, 9]),
    ("sus2", &[2, 7]),
    ("sus4", &[5, 7]),
    ("dim", &[3, 6]),
    ("m7b5", &[3, 6, 10]),
    ("aug", &[4, 8]),
];
/// Each mode is the major scale, begun on the next of its notes.
const MODES: [&str; 6] = ["major", "dorian", "phrygian", "lydian", "mixolydian", "minor"];
const MAJOR_SCALE: [u8; 7] = [0, 2, 4, 5, 7, 9, 11];

/// A key: its home note and its scale, as semitones above C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// The home note comes first.
    pub scale: [u8; 7],
}

impl Key {
    pub(super) fn parse(home: &str, mode: &str) -> Result<Self> {
        let Some((home, "")) = letter(home) else { bail!("{home:?} is no key; write one such as C, F# or Bb") };
        let mode = MODES.iter().position(|name| name.eq_ignore_ascii_case(mode));
        let mode = mode.with_context(|| format!("a key's mode is one of: {}", MODES.join(", ")))?;
        let above_home = |degree: usize| i32::from(MAJOR_SCALE[(mode + degree) % 7]) - i32::from(MAJOR_SCALE[mode]);
        Ok(Self { scale: std::array::from_fn(|degree| class(home + above_home(degree))) })
    }
}

/// A chord, with its notes as semitones above C.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Chord {
    root: u8,
    bass: u8,
    intervals: &'static [u8],
}

impl Chord {
    /// Reads a name such as `Am`, `F#m7` or `C/E`.
    pub fn parse(word: &str) -> Result<Self> {
        let (name, bass) = word.split_once('/').map_or((word, None), |(name, bass)| (name, Some(bass)));
        let chord = || {
            let (root, quality) = letter(name)?;
            let (_, intervals) = QUALITIES.iter().find(|(known, _)| *known == quality)?;
            let (bass, _) = bass.map_or(Some((root, "")), letter).filter(|(_, rest)| rest.is_empty())?;
            Some(Self { root: class(root), bass: class(bass), intervals })
        };
        let kinds = || QUALITIES.map(|(quality, _)| format!("C{quality}")).join(" ");
        chord().with_context(|| format!("{word:?} is no chord; the kinds are {} and C/E", kinds()))
    }

    /// Returns the pitch of one of the chord's degrees, with its bass in the octave from `lowest` up.
    pub fn degree(self, degree: u8, lowest: u8) -> u8 {
        let bass = at_or_above(self.bass, lowest);
        let above = |interval: u8| at_or_above(self.root + interval, bass);
        let pitch = match (degree - 1) % 7 {
            0 => bass,
            2 => above(self.intervals[0]),
            4 => above(self.intervals[1]),
            _ => self.intervals.get(2).map_or(bass + 12, |&seventh| above(seventh)),
        };
        pitch + (degree - 1) / 7 * 12
    }

    /// Returns its notes, lowest first, in the octave from `lowest` up. Chords that follow one another so move little.
    pub fn voiced(self, lowest: u8) -> Vec<u8> {
        let intervals = [0].iter().chain(self.intervals);
        let mut pitches: Vec<u8> = intervals.map(|interval| at_or_above(self.root + interval, lowest)).collect();
        pitches.sort_unstable();
        pitches
    }
}

/// Reads a note such as `C4`, `F#5` or `Bb2`.
pub(super) fn pitch(word: &str) -> Option<u8> {
    let (semitones, octave) = letter(word)?;
    let octave = octave.parse::<i32>().ok().filter(|octave| (0..=8).contains(octave))?;
    Some((12 * (octave + 1) + semitones) as u8)
}

/// Reads a note's letter, and its sharp or flat. Returns the semitones above C, and the rest of the word.
fn letter(word: &str) -> Option<(i32, &str)> {
    let index = "CDEFGAB".find(word.chars().next()?.to_ascii_uppercase())?;
    let (natural, rest) = (i32::from(MAJOR_SCALE[index]), &word[1..]);
    Some(match (rest.strip_prefix(['#', '♯']), rest.strip_prefix(['b', '♭'])) {
        (Some(rest), _) => (natural + 1, rest),
        (_, Some(rest)) => (natural - 1, rest),
        _ => (natural, rest),
    })
}

fn class(semitones: i32) -> u8 {
    semitones.rem_euclid(12) as u8
}

/// The first pitch from `lowest` up that has the same name as `note`.
fn at_or_above(note: u8, lowest: u8) -> u8 {
    lowest + class(i32::from(note) - i32::from(lowest))
}
