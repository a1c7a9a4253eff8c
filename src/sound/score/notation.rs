//! A part's bars: reading them, and turning them into notes over a section's chords.

use anyhow::{Context as _, Result, bail, ensure};

use super::harmony::{self, Chord};
use super::{Instrument, ScoreNote};

const MAX_BARS: usize = 32;
const DEGREES: [u8; 9] = [1, 3, 5, 7, 8, 10, 12, 14, 15];
/// The forces of an accent and of a soft note.
const HARD: f32 = 1.35;
const SOFT: f32 = 0.5;

/// What is played.
#[derive(Clone, Copy, PartialEq)]
enum Symbol {
    Rest,
    Pitch(u8),
    /// A note of the chord that is sounding.
    Degree(u8),
    Chord,
    Hit,
}

#[derive(Clone, Copy)]
struct Item {
    symbol: Symbol,
    steps: u16,
    force: f32,
    slides: bool,
}

/// The bars that one part has in one section.
#[derive(Clone, Default)]
pub(super) struct Staff {
    items: Vec<Item>,
    /// The length of the last note, which the next has too unless it gives its own.
    steps: Option<u16>,
    pub bars: usize,
}

impl Staff {
    /// Adds the bars of one line.
    pub fn read(&mut self, text: &str, bar_steps: u16) -> Result<()> {
        for (nth, bar) in (1..).zip(bars(text)) {
            ensure!(self.bars < MAX_BARS, "a section has at most {MAX_BARS} bars");
            let mut steps = 0;
            for word in bar.split_whitespace() {
                let is_drums = word.chars().all(|mark| "xXo.".contains(mark));
                steps += if is_drums { self.read_drums(word) } else { self.read_note(word, bar_steps)?.into() };
                ensure!(steps <= usize::from(bar_steps), "bar {nth} is over its {bar_steps} steps at {word:?}");
            }
            ensure!(steps == usize::from(bar_steps), "bar {nth} has {steps} steps, and needs {bar_steps}");
            self.bars += 1;
        }
        Ok(())
    }

    /// Returns the steps that it has read.
    fn read_drums(&mut self, word: &str) -> usize {
        for mark in word.chars() {
            let (symbol, force) = match mark {
                'X' => (Symbol::Hit, HARD),
                'x' => (Symbol::Hit, 1.0),
                'o' => (Symbol::Hit, SOFT),
                _ => (Symbol::Rest, 0.0),
            };
            self.items.push(Item { symbol, steps: 1, force, slides: false });
        }
        word.len()
    }

    /// Returns the steps that it has read.
    fn read_note(&mut self, word: &str, bar_steps: u16) -> Result<u16> {
        let mut name = word;
        if let Some((before, length)) = word.split_once(':') {
            let length = length.parse().ok().filter(|steps| (1..=bar_steps).contains(steps));
            self.steps =
                Some(length.with_context(|| format!("the length in {word:?} must be 1 to {bar_steps} steps"))?);
            name = before;
        }
        let steps = self.steps.with_context(|| format!("the first note needs a length, as in {word}:4"))?;
        if name == "-" {
            self.items.last_mut().context("there is no note for the first \"-\" to hold")?.steps += steps;
            return Ok(steps);
        }
        let (name, slides) = name.strip_prefix('~').map_or((name, false), |name| (name, true));
        let (name, force) = match (name.strip_suffix('!'), name.strip_suffix('?')) {
            (Some(name), _) => (name, HARD),
            (_, Some(name)) => (name, SOFT),
            _ => (name, 1.0),
        };
        let symbol = match (name, name.parse::<u8>(), harmony::pitch(name)) {
            ("r" | "R", ..) => Symbol::Rest,
            ("*", ..) => Symbol::Chord,
            (_, Ok(degree), _) if DEGREES.contains(&degree) => Symbol::Degree(degree),
            (_, Ok(_), _) => bail!("{word:?} is no note of a chord; those are {DEGREES:?}"),
            (.., Some(pitch)) => Symbol::Pitch(pitch),
            _ => bail!("{word:?} is no note; write one such as C4, F#5:2, r for a rest, or x... for a drum"),
        };
        self.items.push(Item { symbol, steps, force, slides });
        Ok(steps)
    }

    /// Adds its notes, repeated for as long as there are `chords`, of which there is one for each step.
    pub fn write(&self, part: u8, instrument: &Instrument, chords: &[Chord], notes: &mut Vec<ScoreNote>) {
        let (mut step, mut before) = (0, None);
        for item in self.items.iter().cycle() {
            let Some(under) = chords.get(step..step + usize::from(item.steps)) else { break };
            // What follows the chords is struck anew when they change.
            let follows = matches!(item.symbol, Symbol::Degree(_) | Symbol::Chord);
            for run in under.chunk_by(|a, b| a == b || !follows) {
                let mut note = ScoreNote {
                    part,
                    step: step as u16,
                    steps: run.len() as u16,
                    pitch: instrument.lowest,
                    force: item.force,
                    slide: 0,
                    arpeggio: [0; 4],
                    is_hit: item.symbol == Symbol::Hit,
                };
                step += run.len();
                match item.symbol {
                    Symbol::Rest => continue,
                    Symbol::Hit => {}
                    Symbol::Pitch(pitch) => note.pitch = pitch,
                    Symbol::Degree(degree) => note.pitch = run[0].degree(degree, instrument.lowest),
                    Symbol::Chord => {
                        let pitches = run[0].voiced(instrument.lowest);
                        note.pitch = pitches[0];
                        if instrument.arpeggio > 0.0 {
                            note.arpeggio = [0, 1, 2, 3].map(|nth| pitches.get(nth).map_or(12, |up| up - pitches[0]));
                        } else {
                            notes.extend(pitches[1..].iter().map(|&pitch| ScoreNote { pitch, ..note }));
                        }
                    }
                }
                if let Some(before) = before.replace(note.pitch).filter(|_| item.slides) {
                    note.slide = (i16::from(before) - i16::from(note.pitch)).clamp(-24, 24) as i8;
                }
                notes.push(note);
            }
        }
    }
}

/// Adds a chord for each step of a line's bars. The chords of a bar share it equally.
pub(super) fn read_chords(text: &str, bar_steps: u16, chords: &mut Vec<Chord>) -> Result<()> {
    let bar_steps = usize::from(bar_steps);
    for (nth, bar) in (1..).zip(bars(text)) {
        ensure!(chords.len() < MAX_BARS * bar_steps, "a section has at most {MAX_BARS} bars");
        let count = bar.split_whitespace().count();
        ensure!(bar_steps.is_multiple_of(count), "bar {nth} cannot share its {bar_steps} steps among {count} chords");
        for word in bar.split_whitespace() {
            chords.extend(std::iter::repeat_n(Chord::parse(word)?, bar_steps / count));
        }
    }
    Ok(())
}

fn bars(text: &str) -> impl Iterator<Item = &str> {
    text.split('|').filter(|bar| !bar.trim().is_empty())
}
