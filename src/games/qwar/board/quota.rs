//! Each key's and each address's share of a board's table, so that nobody can crowd out the rest.

use std::collections::HashSet;
use std::net::IpAddr;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::games::qwar::scores::{Entry, RunId, ScoreStore};
use crate::sim::check_version;
use crate::store::Disk;

pub const RUNS_PER_KEY: usize = 3;
/// Enough for a club that shares one router.
const KEYS_PER_ADDRESS: usize = 16;
const RUNS_PER_TABLE: usize = 2000;
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

/// `senders.json` in a table's folder. Runs that are not in it, such as an older release's, are never displaced.
#[derive(Serialize, Deserialize)]
struct Ledger {
    version: u32,
    runs: Vec<Sent>,
}

/// One accepted run. The address and the key are marks that only the keeper can make.
#[derive(Clone, Serialize, Deserialize)]
struct Sent {
    address: String,
    key: String,
    run: RunId,
    points: u32,
}

/// Checks an entry and keeps it, if its key and the address that sent it have room. A key's fourth run takes the place
/// of its worst.
pub fn admit(disk: &dyn Disk, store: &ScoreStore, entry: &Entry, from: IpAddr) -> Result<()> {
    let (score, table) = (&entry.score, entry.score.table());
    if store.find(&table, score.run).is_some() {
        return store.keep(entry);
    }
    let mark = |bytes: &[u8]| store.key().mark(bytes).to_hex()[..16].to_owned();
    let sent = Sent {
        address: mark(from.to_string().as_bytes()),
        key: mark(&score.key),
        run: score.run,
        points: score.points,
    };
    let path = store.table_folder(&table).join("senders.json");
    let mut ledger = Ledger { version: VERSION, runs: Vec::new() };
    if disk.stamp(&path).is_some() {
        let parsed = serde_json::from_slice(&disk.read(&path, MAX_BYTES)?).map_err(std::io::Error::from);
        ledger = parsed.with_context(|| path.display().to_string())?;
        check_version("its list of senders", ledger.version, 1..=VERSION)?;
    }
    let displaced = ledger.room_for(&sent)?;
    store.keep(entry)?;
    ledger.runs.retain(|other| Some(other.run) != displaced);
    ledger.runs.push(sent);
    disk.write(&path, &serde_json::to_vec(&ledger)?)?;
    displaced.and_then(|run| store.find(&table, run)).map_or(Ok(()), |file| disk.remove(&file))
}

impl Ledger {
    /// Refuses a run that there is no room for. Gives the run that it would take the place of, if any.
    fn room_for(&self, sent: &Sent) -> Result<Option<RunId>> {
        let own: Vec<&Sent> = self.runs.iter().filter(|other| other.key == sent.key).collect();
        if let Some(worst) = own.iter().min_by_key(|other| other.points).filter(|_| own.len() >= RUNS_PER_KEY) {
            ensure!(
                sent.points > worst.points,
                "a table keeps each player's best {RUNS_PER_KEY} runs, and yours are better than this"
            );
            return Ok(Some(worst.run));
        }
        let neighbours = self.runs.iter().filter(|other| other.address == sent.address);
        let keys: HashSet<&str> = neighbours.map(|other| other.key.as_str()).collect();
        ensure!(
            !own.is_empty() || keys.len() < KEYS_PER_ADDRESS,
            "{KEYS_PER_ADDRESS} players have entered this table from your address already"
        );
        ensure!(self.runs.len() < RUNS_PER_TABLE, "that table is full");
        Ok(None)
    }
}
