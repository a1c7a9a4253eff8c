//! Challenges: one file with a maze and a run in it, to be raced by a friend.
//!
//! The file is a replay under another extension. One that has been opened is kept under its course's record key, and its
//! ghost joins every time trial there until it is beaten. Where several wait, the one that was opened last comes first.

use std::io::Read as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::records::Records;
use crate::games::maze::{Race, Trace, Tuning, record_key};
use crate::play::{Replay, Stage, game_of_replay, read_replay_file};
use crate::sim::{Name, Seat};
use crate::store::{Disk, printable, safe_stem};

const EXTENSION: &str = "challenge";

/// Somebody's run that is to be beaten.
pub struct Challenge {
    pub name: Name,
    pub trace: Trace,
    /// The maze and the rules that it was driven under.
    pub stage: Stage<Race>,
}

impl Challenge {
    /// Whether a file is named as a challenge is.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
    }

    /// Whether a file is one, by its name or by its first bytes.
    pub fn is_in(disk: &dyn Disk, path: &Path) -> bool {
        let mut start = [0; 64];
        let is_replay =
            disk.open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && game_of_replay(&start).is_ok();
        is_replay || Self::is_named(path)
    }

    /// Where the player's own are written, and where friends' may be put.
    pub fn folder(disk: &dyn Disk) -> PathBuf {
        disk.data_folder().join("challenges")
    }

    fn waiting_folder(disk: &dyn Disk, stage: &Stage<Race>) -> PathBuf {
        disk.data_folder().join("rivals").join(record_key(&stage.level, &stage.tuning))
    }

    /// The files of those that wait in a stage, each with its number, in the order in which they were opened.
    fn waiting_files(disk: &dyn Disk, stage: &Stage<Race>) -> Vec<(u32, PathBuf)> {
        let entries = disk.list(&Self::waiting_folder(disk, stage)).unwrap_or_default();
        let numbered = |path: PathBuf| Some((path.file_stem()?.to_str()?.parse().ok()?, path));
        let mut files = Vec::from_iter(entries.into_iter().filter_map(|entry| numbered(entry.path)));
        files.sort_unstable();
        files
    }

    /// Runs the replay again, so that a forged time is refused. The ghost is the best of the people in it.
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let replay = Replay::<Race>::from_bytes(bytes)?;
        let (race, players) = (replay.verify()?, &replay.setup.players);
        ensure!(race.party().is_none(), "it is a Party race, and only a Classic run can be a challenge");
        ensure!(!race.speed_changed(), "the speed was changed during its run");
        let finishers = (0..players.len()).filter(|&seat| race.time(seat).is_some());
        let seat: Seat = finishers
            .min_by_key(|&seat| (players[seat].bot.is_some(), race.time(seat)))
            .context("nobody finishes in it")?;
        let mut stage = replay.stage();
        stage.tuning.countdown_millis = Tuning::default().countdown_millis;
        Ok(Self { name: players[seat].name.clone(), trace: Trace::of_replay(&replay, seat)?, stage })
    }

    /// Reads a file, and puts it first among the challenges that wait in its maze.
    pub fn accept(disk: &dyn Disk, path: &Path) -> Result<Self> {
        let bytes = read_replay_file(disk, path)?;
        let challenge = Self::from_bytes(&bytes).with_context(|| printable(&path.to_string_lossy()))?;
        let earlier = Self::waiting_files(disk, &challenge.stage);
        let number = earlier.last().map_or(1, |(last, _)| u64::from(*last) + 1);
        disk.write(&Self::waiting_folder(disk, &challenge.stage).join(format!("{number}.{EXTENSION}")), &bytes)?;
        for (_, path) in earlier {
            if read_replay_file(disk, &path).is_ok_and(|other| other == bytes) {
                disk.remove(&path)?;
            }
        }
        Ok(challenge)
    }

    /// The challenge that was opened last for this stage, of those that are not yet beaten.
    pub fn waiting(disk: &dyn Disk, stage: &Stage<Race>) -> Result<Option<Self>> {
        let Some((_, path)) = Self::waiting_files(disk, stage).pop() else { return Ok(None) };
        Self::from_bytes(&read_replay_file(disk, &path)?).map(Some).with_context(|| path.display().to_string())
    }

    /// Ends the wait of the one that [`Challenge::waiting`] gives. The file that was opened is left alone.
    pub fn dismiss(disk: &dyn Disk, stage: &Stage<Race>) -> Result<()> {
        match Self::waiting_files(disk, stage).pop() {
            Some((_, path)) => disk.remove(&path),
            None => Ok(()),
        }
    }

    /// Writes the stage's record as a challenge, and gives the file.
    pub fn send(disk: &dyn Disk, stage: &Stage<Race>) -> Result<PathBuf> {
        let records = Records::of(disk, &stage.level, &stage.tuning);
        let record = records.fastest().context("finish this maze first")?;
        let replay = record.replay(disk, stage)?;
        let (name, bytes) = (&replay.setup.players[record.seat].name, replay.to_bytes());
        ensure!(
            Self::from_bytes(&bytes)?.name == *name,
            "your record here is from a room, where somebody else won that race; beat it alone first"
        );
        let stem = safe_stem(&format!("{} {name} {}ms", stage.title, record.time.as_millis()));
        let path = disk.unused_path(&Self::folder(disk), &stem, EXTENSION);
        disk.write(&path, &bytes)?;
        Ok(path)
    }
}
