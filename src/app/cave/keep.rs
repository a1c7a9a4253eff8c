//! A running cave: the monitor, its database, and the thread that hashes passwords.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};
use tokio::sync::Notify;

use super::errands;
use crate::games::cave::monitor::{Hashed, Hashing, Monitor, Rules};
use crate::games::cave::world::World;
use crate::net::secret;
use crate::platform::database::Database;
use crate::serve::{Outbox, Service as _};
use crate::store::Disk;

const LOOK_FOR_ERRANDS: Duration = Duration::from_millis(240);

pub struct Keep {
    pub monitor: Monitor,
    /// Nothing may be sent from it except straight after [`Keep::settle`].
    pub out: Outbox,
    /// Rung when there is a reason to call [`Keep::settle`].
    pub bell: Arc<Notify>,
    pub(super) database: Database,
    pub(super) disk: Arc<dyn Disk>,
    to_hash: Sender<Hashing>,
    hashed: Receiver<Hashed>,
    errands_at: Instant,
}

pub(super) fn folder(disk: &dyn Disk) -> PathBuf {
    disk.data_folder().join("cave")
}

impl Keep {
    pub fn open(disk: &Arc<dyn Disk>, rules: Rules) -> Result<Self> {
        Self::open_if_free(disk, rules)?.with_context(|| {
            format!(
                "another Coinbox is running the cave in {}; close it, join it, or use another --data-dir",
                folder(&**disk).display()
            )
        })
    }

    pub(super) fn open_if_free(disk: &Arc<dyn Disk>, rules: Rules) -> Result<Option<Self>> {
        let path = folder(&**disk).join("world.redb");
        let Some(mut database) = Database::open(&path)? else { return Ok(None) };
        let world = database.read().and_then(|records| World::load(&records, u64::from_le_bytes(secret())));
        let mut world = world.with_context(|| format!("cannot read {}", path.display()))?;
        let changes = world.changes();
        if !changes.is_empty() {
            database.write(&changes)?;
            world.saved();
        }
        let ((to_hash, hashings), (done, hashed)) = (channel::<Hashing>(), channel());
        let (now, bell) = (Instant::now(), Arc::new(Notify::new()));
        let ringer = Arc::clone(&bell);
        std::thread::spawn(move || {
            hashings.into_iter().try_for_each(|hashing| done.send(hashing.run()).ok().map(|()| ringer.notify_one()))
        });
        let (monitor, out, disk) = (Monitor::new(world, rules, now), Outbox::default(), Arc::clone(disk));
        Ok(Some(Self { monitor, out, bell, database, disk, to_hash, hashed, errands_at: now }))
    }

    /// Does all that is due, and makes every change so far durable in one commit.
    pub fn settle(&mut self, now: Instant) {
        for hashed in self.hashed.try_iter() {
            self.monitor.hashed(now, hashed, &mut self.out);
        }
        self.monitor.wake(now, &mut self.out);
        self.monitor.take_hashings().into_iter().for_each(|hashing| _ = self.to_hash.send(hashing));
        self.save(now);
        if now >= self.errands_at {
            self.errands_at = now + LOOK_FOR_ERRANDS;
            errands::serve(self, now);
        }
    }

    pub(super) fn save(&mut self, now: Instant) {
        self.monitor.save(now, &mut self.out, &mut |changes| self.database.write(changes));
    }

    /// Sends everyone away at no cost to them.
    pub fn close(&mut self) -> Result<()> {
        self.monitor.close(&mut self.out);
        // Late enough for one more try, if saving has been failing.
        self.save(Instant::now() + Duration::from_secs(60));
        if let Some(trouble) = self.monitor.trouble() {
            bail!("{trouble}");
        }
        Ok(())
    }
}
