//! The replay file: recording, writing and reading. `docs/formats.md` gives the layout.

use std::path::Path;

use anyhow::Result;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Serialize};

use super::{Playback, SourceImage, Stage};
use crate::sim::{Name, Outcome, Setup, Sim, SimCommand, SimError, Tick, Turn, at_most};
use crate::store::Disk;

const MAGIC: &[u8] = b"coinbox replay\n";
const FORMAT: u16 = 1;
/// Over four hours at 60 steps a second.
const MAX_STEPS: Tick = 1_000_000;
const MAX_CHANGES: usize = 6_000_000;
/// The step that fills a log, and the one that ends it, still add theirs.
const CHANGES_DECODED: usize = MAX_CHANGES + 1024;
const MAX_BYTES: usize = 64 << 20;
/// A larger picture is left out, and the level is drawn plainly.
const MAX_SCENERY_BYTES: usize = 1 << 20;
pub(super) const STEPS_BETWEEN_CHECKSUMS: Tick = 60;

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    format: u16,
    game: &'a str,
    rules: u16,
}

/// A whole round: equal setups and turns give equal states, so only those are kept.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Replay<S: Sim> {
    title: String,
    scenery: Option<SourceImage>,
    pub setup: Setup<S>,
    /// What the recording claims. [`Replay::verify`] tells whether it is true.
    pub summary: Summary,
    pub(super) log: Log<S::Input>,
}

/// How a round stood after its last step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub ticks: Tick,
    pub checksum: u64,
    pub outcome: Option<Outcome>,
}

impl Summary {
    pub fn of(sim: &impl Sim) -> Self {
        Self { ticks: sim.ticks(), checksum: sim.checksum(), outcome: sim.outcome() }
    }

    pub fn finished(&self) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| outcome.finished)
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(deserialize = "I: Deserialize<'de>"))]
pub(super) struct Log<I> {
    /// Countdown included.
    pub steps: Tick,
    /// Each with the number of steps since the one before, which compresses well.
    #[serde(deserialize_with = "at_most::<_, _, CHANGES_DECODED>")]
    pub changes: Vec<(Tick, Change<I>)>,
    #[serde(deserialize_with = "at_most::<_, _, { MAX_STEPS as usize }>")]
    pub checksums: Vec<u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Change<I> {
    Input(u8, I),
    Order(SimCommand),
}

pub struct Recorder<S: Sim> {
    setup: Setup<S>,
    log: Log<S::Input>,
    held: Vec<S::Input>,
    last_change: Tick,
    is_full: bool,
}

impl<S: Sim> Recorder<S> {
    pub fn new(setup: Setup<S>) -> Self {
        // Room for a usual round, so that recording does not allocate during play. Untouched pages are free.
        let log = Log { steps: 0, changes: Vec::with_capacity(1 << 16), checksums: Vec::with_capacity(1 << 11) };
        Self { held: vec![S::Input::default(); setup.players.len()], setup, log, last_change: 0, is_full: false }
    }

    pub fn setup(&self) -> &Setup<S> {
        &self.setup
    }

    /// When true, the round must end with the coming step, or its replay would be refused.
    pub fn is_nearly_full(&self) -> bool {
        self.log.steps + 1 >= MAX_STEPS || self.log.changes.len() >= MAX_CHANGES
    }

    /// Logs `turn`, which has just brought the round to `sim`. Nothing is logged past the step that had to end it.
    pub fn record(&mut self, turn: &Turn<S::Input>, sim: &S) {
        if self.is_full {
            return;
        }
        self.is_full = self.is_nearly_full();
        let changed = self.held.iter_mut().enumerate().filter_map(|(seat, held)| {
            let input = turn.input(seat);
            (std::mem::replace(held, input) != input).then_some(Change::Input(seat as u8, input))
        });
        for change in changed.chain(turn.commands.iter().copied().map(Change::Order)) {
            self.log.changes.push((self.log.steps - self.last_change, change));
            self.last_change = self.log.steps;
        }
        self.log.steps += 1;
        if self.log.steps.is_multiple_of(STEPS_BETWEEN_CHECKSUMS) {
            self.log.checksums.push(sim.checksum());
        }
    }

    /// The round so far, which stands at `sim`.
    pub fn replay(&self, sim: &S, stage: &Stage<S>) -> Replay<S> {
        Replay {
            title: stage.title.clone(),
            scenery: stage.source_image.clone().filter(|scenery| scenery.bytes.len() <= MAX_SCENERY_BYTES),
            setup: self.setup.clone(),
            summary: Summary::of(sim),
            log: self.log.clone(),
        }
    }
}

impl<S: Sim> Replay<S> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header { format: FORMAT, game: S::NAME, rules: S::RULES_VERSION };
        let mut bytes = postcard::to_extend(&header, MAGIC.to_vec()).expect("a header is plain data");
        bytes.extend(compress_to_vec_zlib(&postcard::to_stdvec(self).expect("a replay is plain data"), 4));
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SimError> {
        Self::from_bytes_within(bytes, MAX_BYTES)
    }

    /// Refuses one that unpacks to more than `max_bytes`.
    pub fn from_bytes_within(bytes: &[u8], max_bytes: usize) -> Result<Self, SimError> {
        let (header, packed) = split(bytes)?;
        if header.game != S::NAME {
            return Err(SimError(format!("a replay of {:?}, not of {:?}", header.game, S::NAME)));
        }
        if header.rules != S::RULES_VERSION {
            return Err(SimError(format!("recorded under rules version {}; this needs a newer Coinbox", header.rules)));
        }
        let body = decompress_to_vec_zlib_with_limit(packed, max_bytes)
            .map_err(|_| SimError(format!("the replay is damaged, cut off, or over {} MiB", max_bytes >> 20)))?;
        let mut replay: Self = postcard::from_bytes(&body)?;
        if replay.log.steps > MAX_STEPS {
            return Err(SimError(format!("longer than the limit of {MAX_STEPS} steps")));
        }
        replay.title = replay.title.chars().filter(|&letter| Name::allows(letter)).take(80).collect();
        Ok(replay)
    }

    /// Steps in all, countdown included.
    pub fn steps(&self) -> Tick {
        self.log.steps
    }

    pub fn stage(&self) -> Stage<S> {
        let Setup { level, tuning, .. } = self.setup.clone();
        Stage { title: self.title.clone(), level, tuning, source_image: self.scenery.clone() }
    }

    /// Runs the round again, and gives its last state if that is what the recording claims.
    pub fn verify(&self) -> Result<S, SimError> {
        Playback::start(self)?.run_to_end()
    }
}

pub fn read_replay_file(disk: &dyn Disk, path: &Path) -> Result<Vec<u8>> {
    disk.read(path, MAX_BYTES as u64)
}

/// The [`Sim::NAME`] of the game that a replay is of.
pub fn game_of_replay(bytes: &[u8]) -> Result<&str, SimError> {
    Ok(split(bytes)?.0.game)
}

fn split(bytes: &[u8]) -> Result<(Header<'_>, &[u8]), SimError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| SimError("not a Coinbox replay".into()))?;
    match postcard::take_from_bytes::<u16>(rest)?.0 {
        FORMAT => Ok(postcard::take_from_bytes(rest)?),
        format => Err(SimError(format!("replay format {format}; this needs a newer Coinbox"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_that_ends_a_full_round_is_the_last_to_be_logged() {
        use crate::games::worms::{Worms, open_stage};
        let mut players = Vec::new();
        crate::play::add_bots(&mut players, 1, crate::sim::Skill::Dummy);
        let setup = open_stage().setup(players, 1, 0);
        let (sim, mut recorder) = (Worms::start(&setup).unwrap(), Recorder::new(setup));
        recorder.log.steps = MAX_STEPS - 1;
        assert!(recorder.is_nearly_full());
        (0..3).for_each(|_| recorder.record(&Turn::idle(1), &sim));
        assert_eq!(recorder.log.steps, MAX_STEPS);
    }
}
