//! The replay file: writing and reading. `docs/formats.md` gives the layout.

use std::io::Read as _;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Serialize};

use super::{Change, Log, MAX_CHANGES, MAX_STEPS, Replay, Summary, format1};
use crate::play::SourceImage;
use crate::sim::{
    AtMost, Layout, MAX_DECODED_SEATS, Name, NamedValues, PlayerInfo, Setup, Sim, SimError, Tick, Tunable,
    check_version,
};
use crate::store::Disk;

const MAGIC: &[u8] = b"coinbox replay\n";
const FORMAT: u16 = 2;
const MAX_BYTES: usize = 64 << 20;
/// The step that fills a log, and the one that ends it, still add their changes.
const MAX_DECODED_CHANGES: usize = MAX_CHANGES + 1024;
const MAX_TITLE_LETTERS: usize = 80;

/// The uncompressed start of a file, which is the same in every format.
#[derive(Serialize, Deserialize)]
struct Header<'a> {
    format: u16,
    game: &'a str,
    rules: u16,
}

/// The part of the compressed body that is the same for every game. The level and the log follow it.
#[derive(Serialize, Deserialize)]
pub(super) struct Metadata {
    pub layout: Layout,
    pub title: String,
    pub source_image: Option<SourceImage>,
    pub seed: u64,
    pub round: u32,
    pub players: AtMost<PlayerInfo, MAX_DECODED_SEATS>,
    pub tuning: NamedValues,
    pub summary: Summary,
}

/// The bytes of a body that are still to be read.
pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T, SimError> {
        let (value, rest) = postcard::take_from_bytes(self.0)?;
        self.0 = rest;
        Ok(value)
    }

    pub fn take_level<S: Sim>(&mut self, layout: Layout) -> Result<S::Level, SimError> {
        let (level, rest) = S::take_level(layout.level, self.0)?;
        self.0 = rest;
        Ok(level)
    }

    fn take_log<S: Sim>(&mut self, layout: Layout) -> Result<Log<S::Input>, SimError> {
        let (steps, count): (Tick, usize) = self.take()?;
        if steps > MAX_STEPS || count > MAX_DECODED_CHANGES {
            return Err(SimError(format!("longer than the limit of {MAX_STEPS} steps and {MAX_CHANGES} changes")));
        }
        let mut changes = Vec::new();
        for _ in 0..count {
            // An input is the last part of its change, and only the game knows its older layouts.
            let (gap, change): (Tick, Change<()>) = self.take()?;
            let change = match change {
                Change::Command(command) => Change::Command(command),
                Change::Input(seat, ()) => {
                    let (input, rest) = S::take_input(layout.input, self.0)?;
                    self.0 = rest;
                    Change::Input(seat, input)
                }
            };
            changes.push((gap, change));
        }
        let AtMost::<u64, { MAX_STEPS as usize }>(checksums) = self.take()?;
        Ok(Log { steps, changes, checksums })
    }
}

impl<S: Sim> Replay<S> {
    /// Always writes the current format, whichever one it was read from.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header { format: FORMAT, game: S::NAME, rules: S::RULES_VERSION };
        let metadata = Metadata {
            layout: Layout { state: self.state_layout, ..S::LAYOUT },
            title: self.title.clone(),
            source_image: self.source_image.clone(),
            seed: self.setup.seed,
            round: self.setup.round,
            players: AtMost(self.setup.players.clone()),
            tuning: self.setup.tuning.to_named(),
            summary: self.summary.clone(),
        };
        let body = postcard::to_stdvec(&(metadata, &self.setup.level, &self.log)).expect("a replay is plain data");
        let mut bytes = postcard::to_extend(&header, MAGIC.to_vec()).expect("a header is plain data");
        bytes.extend(compress_to_vec_zlib(&body, 4));
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SimError> {
        Self::from_bytes_within(bytes, MAX_BYTES)
    }

    /// As [`Replay::from_bytes`], but refuses one that unpacks to more than `max_bytes`.
    pub fn from_bytes_within(bytes: &[u8], max_bytes: usize) -> Result<Self, SimError> {
        let (header, compressed) = split_header(bytes)?;
        if header.game != S::NAME {
            return Err(SimError(format!("a replay of {:?}, not of {:?}", header.game, S::NAME)));
        }
        check_version("rules version", header.rules.into(), 1..=S::RULES_VERSION.into())?;
        let body = decompress_to_vec_zlib_with_limit(compressed, max_bytes)
            .map_err(|_| SimError(format!("the replay is damaged, cut off, or over {} MiB", max_bytes >> 20)))?;
        let mut reader = Reader(&body);
        let (metadata, level) = match header.format {
            1 => format1::lift::<S>(&mut reader)?,
            _ => {
                let metadata: Metadata = reader.take()?;
                check_version("level layout", metadata.layout.level.into(), 1..=S::LAYOUT.level.into())?;
                check_version("input layout", metadata.layout.input.into(), 1..=S::LAYOUT.input.into())?;
                let level = reader.take_level::<S>(metadata.layout)?;
                (metadata, level)
            }
        };
        let Metadata { layout, title, source_image, seed, round, players: AtMost(players), tuning, summary } = metadata;
        Ok(Self {
            title: title.chars().filter(|&letter| Name::allows(letter)).take(MAX_TITLE_LETTERS).collect(),
            source_image,
            setup: Setup { seed, round, players, level: Arc::new(level), tuning: S::Tuning::from_named(&tuning)? },
            summary,
            log: reader.take_log::<S>(layout)?,
            state_layout: layout.state,
        })
    }
}

/// Reads a file, unless it is larger than any replay may be.
pub fn read_replay_file(disk: &dyn Disk, path: &Path) -> Result<Vec<u8>> {
    disk.read(path, MAX_BYTES as u64)
}

/// Refuses `path` as the place for a new replay if that would destroy anything but an older replay.
pub fn check_replaceable(disk: &dyn Disk, path: &Path) -> Result<()> {
    if disk.stamp(path).is_none() {
        return Ok(());
    }
    let mut start = Vec::new();
    let read = disk.open(path).and_then(|file| file.take(MAGIC.len() as u64).read_to_end(&mut start));
    read.with_context(|| path.display().to_string())?;
    ensure!(
        start.is_empty() || start == MAGIC,
        "{}: this file is not a replay, so it is left as it is; record under another name",
        path.display()
    );
    Ok(())
}

/// The [`Sim::NAME`] of the game that a replay is of.
pub fn game_of_replay(bytes: &[u8]) -> Result<&str, SimError> {
    Ok(split_header(bytes)?.0.game)
}

/// The header, and the compressed body.
fn split_header(bytes: &[u8]) -> Result<(Header<'_>, &[u8]), SimError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| SimError("not a Coinbox replay".into()))?;
    let (format, _) = postcard::take_from_bytes::<u16>(rest)?;
    check_version("replay format", format.into(), 1..=FORMAT.into())?;
    Ok(postcard::take_from_bytes(rest)?)
}
