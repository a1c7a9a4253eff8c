//! What is kept about rooms between runs: `rooms.json`, and the replays of mismatches.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::net::{Text, secret};
use crate::store::Disk;

const FORMAT: u32 = 1;
const MOST_BYTES: u64 = 64 << 10;
const MOST_RECENT: usize = 6;
/// The oldest is removed past this, so that a faulty guest cannot fill the host's disk.
const MOST_MISMATCHES: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Memory {
    format: u32,
    /// See [`crate::net::Joining::keepsake`].
    pub keepsake: [u8; 32],
    /// The latest first.
    pub recent: Vec<Recent>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Recent {
    /// As it was typed.
    pub address: Text,
    pub host: Text,
}

impl Memory {
    /// The file holds only conveniences, so one that is missing or damaged is begun anew.
    pub fn load(disk: &dyn Disk) -> Self {
        let text = disk.read_text(&Self::path(disk), MOST_BYTES).unwrap_or_default();
        let mut memory = serde_json::from_str(&text).unwrap_or_else(|_| {
            let fresh = Self { format: FORMAT, keepsake: secret(), recent: Vec::new() };
            // A room can be joined from a read-only disk too.
            let _ = fresh.save(disk);
            fresh
        });
        memory.recent.truncate(MOST_RECENT);
        memory
    }

    pub fn remember(disk: &dyn Disk, room: Recent) -> Result<()> {
        let mut memory = Self::load(disk);
        memory.recent.retain(|earlier| earlier.address != room.address);
        memory.recent.insert(0, room);
        memory.save(disk)
    }

    fn save(&self, disk: &dyn Disk) -> Result<()> {
        disk.write(&Self::path(disk), &serde_json::to_vec(self)?)
    }

    fn path(disk: &dyn Disk) -> PathBuf {
        disk.data_folder().join("rooms.json")
    }
}

/// Gives a line for the log.
pub fn save_mismatch(disk: &dyn Disk, replay: &[u8]) -> String {
    let folder = disk.data_folder().join("mismatches");
    let mut earlier = disk.list(&folder).unwrap_or_default();
    earlier.retain(|file| file.path.extension().is_some_and(|ending| ending == "replay"));
    let oldest = earlier.first().filter(|_| earlier.len() >= MOST_MISMATCHES);
    let path = disk.dated_path("mismatches", "round", "replay");
    match oldest.map_or(Ok(()), |oldest| disk.remove(&oldest.path)).and_then(|()| disk.write(&path, replay)) {
        Ok(()) => format!("Checksums differed. The round is saved as {}", path.display()),
        Err(cause) => format!("Checksums differed, and the round was not saved: {cause:#}"),
    }
}
