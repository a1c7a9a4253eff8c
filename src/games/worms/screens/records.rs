//! The best run at each challenge. As in Maze Race, a record is a replay whose name holds its score.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::arcade::{record_files, records_folder};
use crate::games::worms::{CHALLENGES, Challenge, Score, Worms};
use crate::play::Medal;
use crate::sim::Sim;
use crate::store::Disk;

fn folder(challenge: &Challenge, disk: &dyn Disk) -> PathBuf {
    records_folder(disk, Worms::NAME).join(challenge.key)
}

/// A record's score, by its file's name.
fn score_of(path: &Path) -> Option<u32> {
    path.file_name()?.to_str()?.strip_suffix(".replay")?.parse().ok()
}

fn record(path: PathBuf) -> Option<(u32, PathBuf)> {
    Some((score_of(&path)?, path))
}

/// A record's challenge, by its folder's name.
fn challenge_of(path: &Path) -> Option<&'static Challenge> {
    CHALLENGES.iter().find(|challenge| path.parent().is_some_and(|folder| folder.ends_with(challenge.key)))
}

/// The medal that a record's file has won.
pub fn medal_of(path: &Path) -> Option<Medal> {
    challenge_of(path)?.medal(score_of(path)?)
}

fn stored(challenge: &Challenge, disk: &dyn Disk) -> impl Iterator<Item = (u32, PathBuf)> + use<> {
    disk.list(&folder(challenge, disk)).unwrap_or_default().into_iter().filter_map(|entry| record(entry.path))
}

pub fn best(challenge: &Challenge, disk: &dyn Disk) -> Option<u32> {
    let scores = stored(challenge, disk).map(|(score, _)| score);
    scores.reduce(|best, score| if challenge.reaches(best, score) { best } else { score })
}

/// Stores a run as the record, and removes those that it has beaten.
pub fn keep(challenge: &Challenge, score: u32, replay: &[u8], disk: &dyn Disk) -> Result<()> {
    disk.write(&folder(challenge, disk).join(format!("{score}.replay")), replay)?;
    for (_, beaten) in stored(challenge, disk).filter(|&(other, _)| !challenge.reaches(other, score)) {
        // Another copy may have removed it first.
        let _ = disk.remove(&beaten);
    }
    Ok(())
}

/// Every record's file, with its medal and its score in words. The latest set are first.
pub fn all_records(disk: &dyn Disk) -> Vec<(PathBuf, String)> {
    let words = |(score, path): (u32, PathBuf)| {
        let challenge = challenge_of(&path)?;
        let medal = challenge.medal(score).map_or("No medal", |medal| medal.name());
        Some((path, format!("{medal}  {}", Score(challenge.measure, score))))
    };
    record_files(disk, Worms::NAME).filter_map(record).filter_map(words).collect()
}
