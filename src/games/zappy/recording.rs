//! A recorded match: a header, then the lines that a GUI was sent, with `@N` wherever the time became N units.

use std::io::{BufRead as _, Read as _};
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

use crate::store::{Disk, Reader};

pub(crate) const HEADER: &str = "coinbox zappy recording ";
pub(crate) const VERSION: u32 = 1;
pub(crate) const EXTENSION: &str = "zappy";
/// A ritual of 10,000 players fits.
const MAX_LINE_BYTES: u64 = 256 << 10;

/// A recorded match that is open for reading. It is read as it plays, so its size does not matter.
pub struct Recording {
    name: String,
    reader: Box<dyn Reader>,
    line: Vec<u8>,
    line_number: u64,
    /// The time of the lines that come next.
    next: u64,
    pub ended: bool,
}

impl Recording {
    pub fn open(disk: &dyn Disk, path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let reader = disk.open(path).with_context(|| format!("cannot read {name}"))?;
        let mut recording = Self { name, reader, line: Vec::new(), line_number: 0, next: 0, ended: false };
        recording.rewind()?;
        Ok(recording)
    }

    pub(crate) fn rewind(&mut self) -> Result<()> {
        self.reader.rewind()?;
        self.line_number = 0;
        self.next = 0;
        self.ended = false;
        let read = self.read_line();
        let (first, _) = encoding_rs::UTF_8.decode_with_bom_removal(&self.line);
        let version = read.ok().and(first.trim().strip_prefix(HEADER)).and_then(|digits| digits.parse::<u32>().ok());
        let Some(version) = version else {
            bail!("{}: not a Zappy recording; make one with `coinbox zappy server --record FILE`", self.name)
        };
        ensure!(version <= VERSION, "{}: version {version} needs a newer Coinbox", self.name);
        ensure!(version > 0, "{}, line 1: there is no version 0 of a recording", self.name);
        Ok(())
    }

    fn read_line(&mut self) -> Result<()> {
        self.line.clear();
        self.line_number += 1;
        let count = self.reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line)?;
        self.ended = count == 0;
        ensure!((count as u64) < MAX_LINE_BYTES, "the line is too long");
        Ok(())
    }

    pub(crate) fn next_time(&self) -> u64 {
        self.next
    }

    /// Gives `each` the lines up to `time`, but at most `max_lines`. An error ends the recording.
    pub fn play(&mut self, time: u64, max_lines: usize, each: &mut dyn FnMut(&[u8])) -> Result<()> {
        let mut play = || {
            for _ in 0..max_lines {
                if self.ended || self.next > time {
                    break;
                }
                self.read_line()?;
                match self.line.trim_ascii() {
                    [b'@', time @ ..] => self.next = String::from_utf8_lossy(time).parse().context("a damaged time")?,
                    line => each(line),
                }
            }
            anyhow::Ok(())
        };
        let played = play();
        self.ended |= played.is_err();
        played.with_context(|| format!("{}, line {}", self.name, self.line_number))
    }
}
