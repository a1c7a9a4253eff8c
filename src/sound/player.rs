//! Playing a score: starting its notes on time, and adding the echo.

use super::bus::{self, BLOCK_MS, Block, Bus, SILENT};
use super::voice::Voice;
use super::{Intensity, Score};

const MAX_VOICES: usize = 40;
/// How much faster a climax is, and the time that the tempo takes to get there.
const CLIMAX_TEMPO: f32 = 1.08;
const ACCELERATION_MS: f32 = 1500.0;
/// A note is let go this long before its time is up, so that the next can be told from it.
const GAP_MS: f32 = 18.0;
const MAX_ECHO_MS: f32 = 600.0;
/// A piece that is played once is over this long after its last bar. Its notes ring on meanwhile.
const RING_MS: f32 = 150.0;

/// A score that is being played, with its place in it and the notes that are sounding.
pub(super) struct Player {
    score: Score,
    /// The place in the score's form. It is past the end once a piece with no loop is over.
    passage: usize,
    /// Where the loop is entered when the opening is over.
    resume_at: usize,
    /// Steps since the passage began.
    step: f32,
    next_note: usize,
    /// As a multiple of the score's own.
    tempo: f32,
    voices: Vec<Voice>,
    notes_played: u32,
    echo: Echo,
    gain: f32,
}

impl Player {
    /// Starts with the score's opening, and then enters its loop at the passage that [`Player::bookmark`] gave.
    pub fn new(score: Score, bookmark: usize, gain: f32) -> Self {
        let resume_at = bookmark.max(score.loop_start);
        Self {
            passage: if score.loop_start > 0 { 0 } else { resume_at },
            resume_at,
            step: 0.0,
            next_note: 0,
            tempo: 1.0,
            voices: Vec::with_capacity(MAX_VOICES),
            notes_played: 0,
            echo: Echo::new((score.echo_steps * score.step_ms()).min(MAX_ECHO_MS), score.feedback),
            gain,
            score,
        }
    }

    /// The passage at which the tune should go on, when it is next wanted.
    pub fn bookmark(&self) -> usize {
        if self.passage < self.score.loop_start { self.resume_at } else { self.passage }
    }

    pub fn is_over(&self) -> bool {
        self.passage == self.score.form.len() && self.step * self.score.step_ms() >= RING_MS
    }

    pub fn is_audible(&self) -> bool {
        self.gain > 0.0
    }

    /// Adds the next block to `mix`, with the gain moving towards `gain` by at most `gain_step`. At no gain the tune
    /// stands still.
    pub fn add_to(&mut self, mix: &mut Bus, intensity: Intensity, gain: f32, gain_step: f32) {
        let before = self.gain;
        self.gain = towards(before, gain, gain_step);
        if before == 0.0 && self.gain == 0.0 {
            return;
        }
        self.start_notes(intensity);
        let (mut bus, mut echoed) = (Bus::SILENT, SILENT);
        self.voices.retain_mut(|voice| voice.add_to(&mut bus, &mut echoed));
        self.echo.add_to(&mut bus, echoed);
        bus.ramp(before, self.gain);
        bus::add(&mut mix.left, &bus.left, self.score.level);
        bus::add(&mut mix.right, &bus.right, self.score.level);
    }

    fn start_notes(&mut self, intensity: Intensity) {
        let tempo = if intensity == Intensity::Climax { CLIMAX_TEMPO } else { 1.0 };
        self.tempo = towards(self.tempo, tempo, (CLIMAX_TEMPO - 1.0) * BLOCK_MS / ACCELERATION_MS);
        let step_ms = self.score.step_ms() / self.tempo;
        self.step += BLOCK_MS / step_ms;
        let Some(&passage) = self.score.form.get(self.passage) else { return };
        let section = &self.score.sections[passage.section];
        while let Some(&note) = section.notes.get(self.next_note).filter(|note| self.score.swung(note.step) < self.step)
        {
            self.next_note += 1;
            let part = &self.score.parts[usize::from(note.part)];
            if part.plays[intensity as usize] && self.voices.len() + 2 <= MAX_VOICES {
                let steps = self.score.swung(note.step + note.steps) - self.score.swung(note.step);
                let shift = if note.is_hit { 0.0 } else { f32::from(passage.transpose) };
                let pitch = f32::from(note.pitch) + part.instrument.transpose + shift;
                self.notes_played = self.notes_played.wrapping_add(1);
                let voices = Voice::of(part.instrument, note, pitch, steps * step_ms - GAP_MS, self.notes_played);
                self.voices.extend(voices.into_iter().flatten());
            }
        }
        if self.step >= f32::from(section.steps) {
            self.step -= f32::from(section.steps);
            self.next_note = 0;
            self.passage = match self.passage + 1 {
                next if next == self.score.loop_start => self.resume_at,
                next if next == self.score.form.len() => self.score.loop_start,
                next => next,
            };
        }
    }
}

fn towards(value: f32, target: f32, most: f32) -> f32 {
    if (target - value).abs() <= most { target } else { value + most.copysign(target - value) }
}

/// A delay line. The right ear hears it after two thirds of its length, and the left at its end.
struct Echo {
    blocks: Vec<Block>,
    oldest: usize,
    feedback: f32,
}

impl Echo {
    fn new(delay_ms: f32, feedback: f32) -> Self {
        Self { blocks: vec![SILENT; ((delay_ms / BLOCK_MS) as usize).max(1)], oldest: 0, feedback }
    }

    fn add_to(&mut self, bus: &mut Bus, mut input: Block) {
        let length = self.blocks.len();
        bus::add(&mut bus.left, &self.blocks[self.oldest], 1.0);
        bus::add(&mut bus.right, &self.blocks[(self.oldest + length / 3) % length], 1.0);
        for (sample, &old) in input.iter_mut().zip(&self.blocks[self.oldest]) {
            // Adding 1 and taking it away rounds a dying echo to nothing, before it is so small as to be slow.
            *sample += (old * self.feedback + 1.0) - 1.0;
        }
        self.blocks[self.oldest] = input;
        self.oldest = (self.oldest + 1) % length;
    }
}
