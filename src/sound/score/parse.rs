//! Reading the lines of a `.tune` file.

use anyhow::{Context as _, Result, bail, ensure};

use super::harmony::{Chord, Key};
use super::instrument::number;
use super::notation::{self, Staff};
use super::{Instrument, Part, Passage, Score, ScoreError, Section};

/// The instruments that every tune may use.
const BAND: &str = include_str!("../../../res/music/band.txt");
const MAX_BYTES: usize = 64 * 1024;
const MAX_INSTRUMENTS: usize = 100;
const MAX_PARTS: usize = 24;
const MAX_SECTIONS: usize = 32;
const MAX_PASSAGES: usize = 64;
const MAX_NOTES: usize = 50_000;
const INTENSITIES: [&str; 3] = ["calm", "normal", "climax"];
const COMMANDS: [&str; 12] =
    ["key", "tempo", "meter", "swing", "level", "echo", "instrument", "part", "section", "chords", "once", "loop"];

pub(super) fn score(text: &str) -> Result<Score, ScoreError> {
    if text.len() > MAX_BYTES {
        return Err(ScoreError { line: 1, cause: format!("a tune has at most {MAX_BYTES} bytes") });
    }
    let mut draft = Draft::default();
    draft.read(BAND)?;
    let lines = draft.read(text)?;
    draft.finish(lines.max(1))
}

/// Something with a name, which is matched in any letter case.
type Named<'a, T> = Vec<(&'a str, T)>;

fn position<T>(list: &[(&str, T)], name: &str) -> Option<usize> {
    list.iter().position(|(known, _)| known.eq_ignore_ascii_case(name))
}

fn find<T>(list: &[(&str, T)], kind: &str, name: &str) -> Result<usize> {
    position(list, name).with_context(|| format!("no {kind} called {name:?} comes before this line"))
}

struct PartDraft {
    part: Part,
    /// The part whose bars it plays where it has none of its own.
    doubles: Option<usize>,
}

#[derive(Clone)]
struct SectionDraft {
    line: usize,
    /// One for each step.
    chords: Written<Vec<Chord>>,
    /// One for each part.
    staves: Vec<Written<Staff>>,
}

/// Bars, and the line on which they begin.
#[derive(Clone, Default)]
struct Written<T> {
    line: usize,
    bars: T,
}

impl<T: Default> Written<T> {
    /// Returns the bars for `line` to add to. Those that were taken over from before `section_line` are dropped.
    fn continued(&mut self, line: usize, section_line: usize) -> &mut T {
        if self.line < section_line {
            *self = Self { line, bars: T::default() };
        }
        &mut self.bars
    }
}

/// What has been read so far.
struct Draft<'a> {
    key: Option<Key>,
    tempo: f32,
    beats: u16,
    steps_per_beat: u16,
    swing: f32,
    level: f32,
    echo: (f32, f32),
    instruments: Named<'a, Instrument>,
    parts: Named<'a, PartDraft>,
    sections: Named<'a, SectionDraft>,
    once: Vec<Passage>,
    looped: Vec<Passage>,
}

impl Default for Draft<'_> {
    fn default() -> Self {
        Self {
            key: None,
            tempo: 120.0,
            beats: 4,
            steps_per_beat: 4,
            swing: 0.0,
            level: 1.0,
            echo: (3.0, 0.3),
            instruments: Instrument::plain().collect(),
            parts: Vec::new(),
            sections: Vec::new(),
            once: Vec::new(),
            looped: Vec::new(),
        }
    }
}

impl<'a> Draft<'a> {
    /// Returns the number of lines.
    fn read(&mut self, text: &'a str) -> Result<usize, ScoreError> {
        let mut number = 0;
        for line in text.trim_start_matches('\u{FEFF}').lines().flat_map(|line| line.split('\r')) {
            number += 1;
            // A sharp follows a letter, and a comment does not.
            let is_comment = |&(at, _): &(usize, &str)| !line[..at].ends_with(|before: char| !before.is_whitespace());
            let line = line[..line.match_indices('#').find(is_comment).map_or(line.len(), |(at, _)| at)].trim();
            if !line.is_empty() {
                self.read_line(line, number).map_err(|cause| ScoreError { line: number, cause: cause.to_string() })?;
            }
        }
        Ok(number)
    }

    fn read_line(&mut self, text: &'a str, line: usize) -> Result<()> {
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let bar_steps = self.beats * self.steps_per_beat;
        let part = position(&self.parts, first);
        if part.is_some() || first.eq_ignore_ascii_case("chords") {
            let (_, section) = self.sections.last_mut().context("bars need a \"section NAME\" line before them")?;
            return match part {
                Some(part) => section.staves[part].continued(line, section.line).read(rest, bar_steps),
                None => notation::read_chords(rest, bar_steps, section.chords.continued(line, section.line)),
            };
        }
        let command = first.to_ascii_lowercase();
        let words: Vec<&str> = rest.split_whitespace().collect();
        match (command.as_str(), &words[..]) {
            ("meter" | "part", _) if !self.sections.is_empty() => bail!("{command} must come before the first section"),
            ("key", [home, mode]) => self.key = Some(Key::parse(home, mode)?),
            ("tempo", [tempo]) => self.tempo = number("tempo", tempo, 30.0..=400.0)?,
            ("swing", [swing]) => self.swing = number("swing", swing, 0.0..=0.5)?,
            ("level", [level]) => self.level = number("level", level, 0.0..=4.0)?,
            ("meter", [beats, steps]) => {
                self.beats = count("the beats in a bar", beats, 12)?;
                self.steps_per_beat = count("the steps in a beat", steps, 8)?;
            }
            ("echo", [steps, feedback]) => {
                self.echo = (number("the delay", steps, 0.5..=16.0)?, number("the feedback", feedback, 0.0..=0.8)?);
            }
            ("instrument", [name, base, settings @ ..]) => self.add_instrument(name, base, settings)?,
            ("part", [name, base, settings @ ..]) => self.add_part(name, base, settings)?,
            ("section", [name]) => self.add_section(name, None, line)?,
            ("section", [name, like, base]) if like.eq_ignore_ascii_case("like") => {
                self.add_section(name, Some(base), line)?;
            }
            ("once", [_, ..]) => self.once.extend(self.passages(&words)?),
            ("loop", [_, ..]) => self.looped.extend(self.passages(&words)?),
            _ => bail!(usage(first, &command)),
        }
        Ok(())
    }

    fn add_instrument(&mut self, name: &'a str, base: &str, settings: &[&str]) -> Result<()> {
        ensure!(self.instruments.len() < MAX_INSTRUMENTS, "there are at most {MAX_INSTRUMENTS} instruments");
        ensure!(position(&self.instruments, name).is_none(), "there is an instrument called {name:?} already");
        let mut instrument = self.instruments[find(&self.instruments, "instrument", base)?].1;
        for [setting, value] in pairs(settings)? {
            instrument.set(&setting.to_ascii_lowercase(), value)?;
        }
        self.instruments.push((name, instrument));
        Ok(())
    }

    fn add_part(&mut self, name: &'a str, base: &str, settings: &[&str]) -> Result<()> {
        ensure!(self.parts.len() < MAX_PARTS, "a tune has at most {MAX_PARTS} parts");
        let is_command = COMMANDS.iter().any(|command| command.eq_ignore_ascii_case(name));
        ensure!(!is_command && position(&self.parts, name).is_none(), "the name {name:?} is taken");
        let instrument = self.instruments[find(&self.instruments, "instrument", base)?].1;
        let mut draft = PartDraft { part: Part { instrument, plays: [true; 3] }, doubles: None };
        for [setting, value] in pairs(settings)? {
            match setting.to_ascii_lowercase().as_str() {
                "doubles" => draft.doubles = Some(find(&self.parts, "part", value)?),
                "when" => draft.part.plays = intensities(value)?,
                setting => draft.part.instrument.set(setting, value)?,
            }
        }
        self.parts.push((name, draft));
        Ok(())
    }

    fn add_section(&mut self, name: &'a str, base: Option<&str>, line: usize) -> Result<()> {
        ensure!(self.sections.len() < MAX_SECTIONS, "a tune has at most {MAX_SECTIONS} sections");
        ensure!(position(&self.sections, name).is_none(), "there is a section called {name:?} already");
        let section = match base {
            Some(base) => SectionDraft { line, ..self.sections[find(&self.sections, "section", base)?].1.clone() },
            None => {
                SectionDraft { line, chords: Written::default(), staves: vec![Written::default(); self.parts.len()] }
            }
        };
        self.sections.push((name, section));
        Ok(())
    }

    /// Reads names of sections, each of which may be transposed, as in `chorus+2`.
    fn passages(&self, words: &[&str]) -> Result<Vec<Passage>> {
        let total = self.once.len() + self.looped.len() + words.len();
        ensure!(total <= MAX_PASSAGES, "a tune plays at most {MAX_PASSAGES} sections");
        let passage = |word: &&str| {
            let (name, shift) = match word.rfind(['+', '-']) {
                Some(sign) if position(&self.sections, word).is_none() => word.split_at(sign),
                _ => (*word, "0"),
            };
            let transpose = shift.parse().ok().filter(|shift| (-12..=12).contains(shift));
            let transpose = transpose.with_context(|| format!("{word:?} must be moved by -12 to +12 semitones"))?;
            Ok(Passage { section: find(&self.sections, "section", name)?, transpose })
        };
        words.iter().map(passage).collect()
    }

    fn finish(self, last_line: usize) -> Result<Score, ScoreError> {
        let lacks = |what: &str| ScoreError { line: last_line, cause: format!("the tune has no {what}") };
        let key = self.key.ok_or_else(|| lacks("key, such as \"key A minor\""))?;
        if self.once.is_empty() && self.looped.is_empty() {
            return Err(lacks("\"once\" or \"loop\" line to say which sections are played"));
        }
        let (mut sections, mut notes) = (Vec::new(), 0);
        for (_, draft) in &self.sections {
            let section = self.section(draft)?;
            notes += section.notes.len();
            if notes > MAX_NOTES {
                return Err(ScoreError { line: draft.line, cause: format!("a tune has at most {MAX_NOTES} notes") });
            }
            sections.push(section);
        }
        Ok(Score {
            key,
            tempo: self.tempo,
            steps_per_beat: self.steps_per_beat,
            swing: self.swing,
            level: self.level,
            echo_steps: self.echo.0,
            feedback: self.echo.1,
            parts: self.parts.into_iter().map(|(_, draft)| draft.part).collect(),
            sections,
            loop_start: self.once.len(),
            form: [self.once, self.looped].concat(),
        })
    }

    fn section(&self, draft: &SectionDraft) -> Result<Section, ScoreError> {
        let chords = &draft.chords.bars;
        let bars = chords.len() / usize::from(self.beats * self.steps_per_beat);
        if bars == 0 {
            return Err(ScoreError { line: draft.line, cause: "this section has no chords".to_owned() });
        }
        let mut notes = Vec::new();
        for (index, (name, PartDraft { part, doubles })) in self.parts.iter().enumerate() {
            let mut staves = [index].into_iter().chain(*doubles).map(|part| &draft.staves[part]);
            let Some(Written { line, bars: staff }) = staves.find(|staff| staff.bars.bars > 0) else { continue };
            if !bars.is_multiple_of(staff.bars) {
                let cause = format!("the {} bars of {name} do not go evenly into the section's {bars}", staff.bars);
                return Err(ScoreError { line: *line, cause });
            }
            staff.write(index as u8, &part.instrument, chords, &mut notes);
        }
        notes.sort_by_key(|note| note.step);
        notes.shrink_to_fit();
        Ok(Section { steps: chords.len() as u16, notes })
    }
}

fn pairs<'a>(settings: &'a [&'a str]) -> Result<&'a [[&'a str; 2]]> {
    match settings.as_chunks() {
        (pairs, []) => Ok(pairs),
        _ => bail!("each setting needs a name and a value, as in \"level 0.5\""),
    }
}

fn count(what: &str, word: &str, most: u16) -> Result<u16> {
    word.parse().ok().filter(|count| (1..=most).contains(count)).with_context(|| format!("{what} are 1 to {most}"))
}

/// Reads a list such as `normal,climax`.
fn intensities(list: &str) -> Result<[bool; 3]> {
    let mut plays = [false; 3];
    for word in list.split(',') {
        let index = INTENSITIES.iter().position(|name| name.eq_ignore_ascii_case(word));
        plays[index.with_context(|| format!("{word:?} is none of {}", INTENSITIES.join(",")))?] = true;
    }
    Ok(plays)
}

/// Says how a line that begins with `first` should have been written.
fn usage(first: &str, command: &str) -> String {
    let example = match command {
        "key" => "A minor",
        "tempo" => "120",
        "meter" => "4 4",
        "swing" => "0.2",
        "level" => "1.0",
        "echo" => "3 0.3",
        "instrument" | "part" => "NAME square level 0.5",
        "section" => "NAME, or: section NAME like OTHER",
        "once" | "loop" => "verse chorus",
        _ => return format!("{first:?} is no part's name, and none of: {}", COMMANDS.join(", ")),
    };
    format!("write it like this: {command} {example}")
}
