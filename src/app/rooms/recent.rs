//! What is kept about rooms between runs, in `rooms.json`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::net::{Text, random_bytes};
use crate::store::Disk;

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 64 << 10;
const MAX_RECENT: usize = 6;

/// The contents of `rooms.json`.
#[derive(Serialize, Deserialize)]
pub struct RecentRooms {
    format: u32,
    /// See [`crate::net::JoinConfig::device_secret`].
    #[serde(rename = "keepsake")]
    pub device_secret: [u8; 32],
    /// The latest first.
    pub recent: Vec<RecentRoom>,
}

/// A room that this PC has been in.
#[derive(Clone, Serialize, Deserialize)]
pub struct RecentRoom {
    /// As it was typed.
    pub address: Text,
    pub host: Text,
}

impl RecentRooms {
    /// A file that is missing is made. One that cannot be read is left as it is.
    pub fn load(disk: &dyn Disk) -> Result<Self> {
        let path = Self::path(disk);
        if disk.stamp(&path).is_none() {
            let fresh = Self { format: FORMAT, device_secret: random_bytes(), recent: Vec::new() };
            disk.create_private(&path, &serde_json::to_vec(&fresh)?)?;
        }
        let damaged = || format!("{} is damaged; delete it to have rooms remembered again", path.display());
        let stored: Value = serde_json::from_str(&disk.read_text(&path, MAX_BYTES)?).with_context(damaged)?;
        let format = stored["format"].as_u64().with_context(damaged)?;
        ensure!(format <= FORMAT.into(), "{}: format {format} needs a newer Coinbox", path.display());
        let mut rooms: Self = serde_json::from_value(stored).with_context(damaged)?;
        rooms.recent.truncate(MAX_RECENT);
        Ok(rooms)
    }

    pub fn remember(disk: &dyn Disk, room: RecentRoom) -> Result<()> {
        let mut recent = Self::load(disk)?;
        recent.recent.retain(|earlier| earlier.address != room.address);
        recent.recent.insert(0, room);
        disk.write(&Self::path(disk), &serde_json::to_vec(&recent)?)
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
        let remember = |address: &str| {
            RecentRooms::remember(&disk, RecentRoom { address: Text::new(address), host: Text::new("Ann") })
        };
        let device_secret = RecentRooms::load(&disk).unwrap().device_secret;
        "abcdefgc".chars().for_each(|address| remember(&address.to_string()).unwrap());
        let recent = RecentRooms::load(&disk).unwrap();
        assert_eq!(
            (String::from_iter(recent.recent.iter().map(|room| &*room.address)), recent.device_secret),
            ("cgfedb".into(), device_secret)
        );

        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&RecentRooms::path(&disk).metadata().unwrap()) & 0o077, 0);

        std::fs::write(RecentRooms::path(&disk), r#"{"format": 2, "rooms": 7}"#).unwrap();
        assert!(remember("h").unwrap_err().to_string().contains("format 2 needs a newer Coinbox"));
        std::fs::write(RecentRooms::path(&disk), "{\n,").unwrap();
        let error = format!("{:#}", remember("h").unwrap_err());
        assert!(error.contains("rooms.json is damaged") && error.contains("line 2"), "{error}");
        assert_eq!(std::fs::read(RecentRooms::path(&disk)).unwrap(), b"{\n,");
    }
}
