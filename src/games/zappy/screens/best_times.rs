//! The fastest win for each kind of match.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use super::RECORDINGS;
use crate::store::Disk;
use crate::ui::{Clock, Context, Page, action_row};

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 10;

/// The contents of `zappy/best-times.json`.
#[derive(Serialize, Deserialize)]
pub struct BestTimes {
    version: u32,
    /// By the name of the kind of match.
    milliseconds: BTreeMap<String, u64>,
}

fn path(disk: &dyn Disk) -> PathBuf {
    disk.data_folder().join(RECORDINGS).join("best-times.json")
}

impl BestTimes {
    pub fn load(disk: &dyn Disk) -> Result<Self> {
        let path = path(disk);
        if disk.stamp(&path).is_none() {
            return Ok(Self { version: VERSION, milliseconds: BTreeMap::new() });
        }
        let times: Self =
            serde_json::from_str(&disk.read_text(&path, MAX_BYTES)?).with_context(|| path.display().to_string())?;
        ensure!(times.version <= VERSION, "{}: version {} needs a newer Coinbox", path.display(), times.version);
        Ok(times)
    }

    pub fn get(&self, kind: &str) -> Option<Duration> {
        self.milliseconds.get(kind).copied().map(Duration::from_millis)
    }

    /// Stores the time if it is the best, and says whether it was. A file that cannot be read is left as it is.
    pub fn offer(disk: &dyn Disk, kind: &str, time: Duration) -> Result<bool> {
        let mut times = Self::load(disk)?;
        let is_best = times.get(kind).is_none_or(|best| time < best);
        if is_best {
            times.milliseconds.insert(kind.to_owned(), time.as_millis() as u64);
            disk.write(&path(disk), &serde_json::to_vec_pretty(&times)?)?;
        }
        Ok(is_best)
    }
}

pub fn best_times(cx: &mut Context) -> Page {
    let times = BestTimes::load(&*cx.disk);
    let times = cx.report(times).map(|times| times.milliseconds).unwrap_or_default();
    let row = |(kind, &time): (&String, &u64)| {
        action_row(kind, |_, _| {}).with_value(format!("{:.1}", Clock(Duration::from_millis(time))))
    };
    Page::new("Best times", move |_| times.iter().map(row).collect())
        .with_empty_text("None yet. Lead a tribe to level 8.")
}
