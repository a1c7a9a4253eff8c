//! What is kept about rooms between runs, in `rooms.json`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::net::{Text, secret};
use crate::store::Disk;

const FORMAT: u32 = 1;
const MOST_BYTES: u64 = 64 << 10;
const MOST_RECENT: usize = 6;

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
    /// A file that is missing is made. One that cannot be read is left as it is.
    pub fn load(disk: &dyn Disk) -> Result<Self> {
        let path = Self::path(disk);
        if disk.stamp(&path).is_none() {
            let fresh = Self { format: FORMAT, keepsake: secret(), recent: Vec::new() };
            return fresh.save(disk).map(|()| fresh);
        }
        let mut memory: Self = serde_json::from_str(&disk.read_text(&path, MOST_BYTES)?)
            .with_context(|| format!("{} is damaged; delete it to have rooms remembered again", path.display()))?;
        ensure!(memory.format == FORMAT, "{}: format {} needs a newer Coinbox", path.display(), memory.format);
        memory.recent.truncate(MOST_RECENT);
        Ok(memory)
    }

    pub fn remember(disk: &dyn Disk, room: Recent) -> Result<()> {
        let mut memory = Self::load(disk)?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::disk::Files;

    #[test]
    fn rooms_are_remembered_latest_first_and_a_damaged_file_is_named_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let disk = Files::new(Some(folder.path().into())).unwrap();
        let remember =
            |address: &str| Memory::remember(&disk, Recent { address: Text::new(address), host: Text::new("Ann") });
        let keepsake = Memory::load(&disk).unwrap().keepsake;
        "abcdefgc".chars().for_each(|address| remember(&address.to_string()).unwrap());
        let memory = Memory::load(&disk).unwrap();
        assert_eq!(
            (String::from_iter(memory.recent.iter().map(|room| &*room.address)), memory.keepsake),
            ("cgfedb".into(), keepsake)
        );

        std::fs::write(Memory::path(&disk), "{\n,").unwrap();
        let error = format!("{:#}", remember("h").unwrap_err());
        assert!(error.contains("rooms.json is damaged") && error.contains("line 2"), "{error}");
        assert_eq!(std::fs::read(Memory::path(&disk)).unwrap(), b"{\n,");
    }
}
