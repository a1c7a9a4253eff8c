//! A running cave: the monitor, its database, and the thread that hashes passwords.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail};
use tokio::sync::Notify;

use super::{Porch, errands};
use crate::games::cave::monitor::{Hashed, Hashing, Monitor, Rules};
use crate::games::cave::world::World;
use crate::net::{Code, random_bytes};
use crate::platform::database::Database;
use crate::serve::{Outbox, Service as _};
use crate::store::Disk;

const LOOK_FOR_ERRANDS: Duration = Duration::from_millis(240);
/// How long a command from another window may wait to be noticed.
const LISTEN_TO_WINDOWS: Duration = Duration::from_millis(15);

pub struct Keep {
    pub monitor: Monitor,
    /// Nothing may be sent from it except straight after [`Keep::settle`].
    pub out: Outbox,
    /// Rung when there is a reason to call [`Keep::settle`].
    pub bell: Arc<Notify>,
    /// Or why there is none, in a cave that is played without being kept.
    database: Result<Database, String>,
    /// For other windows on this data folder, by their player's name.
    side_doors: HashMap<String, Porch>,
    pub(super) disk: Arc<dyn Disk>,
    to_hash: Sender<Hashing>,
    hashed: Receiver<Hashed>,
    errands_at: Instant,
    was_troubled: bool,
}

pub(super) fn folder(disk: &dyn Disk) -> PathBuf {
    disk.data_folder().join("cave")
}

pub(super) fn file(disk: &dyn Disk) -> PathBuf {
    folder(disk).join("world.redb")
}

fn load(records: &[(Vec<u8>, Vec<u8>)]) -> Result<World> {
    World::load(records, u64::from_le_bytes(random_bytes()))
}

/// The stored cave, read without holding or changing it.
pub(super) fn peek(disk: &dyn Disk) -> Result<World> {
    load(&Database::peek(&file(disk))?)
}

impl Keep {
    /// Without [`Rules::must_save`], a cave that cannot be opened is left alone, and a copy of it is played: or, if it
    /// cannot even be read, a new one.
    pub fn open(disk: &Arc<dyn Disk>, rules: Rules) -> Result<Self> {
        let error = match Self::open_if_free(disk, rules) {
            Ok(Some(keep)) => return Ok(keep),
            Ok(None) => anyhow!(
                "another Coinbox is running the cave in {}; close it, or use another --data-dir",
                folder(&**disk).display()
            ),
            Err(error) => error,
        };
        if rules.must_save {
            return Err(error);
        }
        let world = peek(&**disk).or_else(|_| load(&[]))?;
        // Guests are told the cause too, so it does not say where the data folder is.
        let cause = format!("{error:#}").replace(&*folder(&**disk).to_string_lossy(), "cave");
        Ok(Self::new(world, Err(cause), disk, rules))
    }

    pub(super) fn open_if_free(disk: &Arc<dyn Disk>, rules: Rules) -> Result<Option<Self>> {
        let path = file(&**disk);
        let Some(mut database) = Database::open(&path)? else { return Ok(None) };
        let world = database.read().and_then(|records| load(&records));
        let mut world = world.with_context(|| format!("cannot read {}", path.display()))?;
        database.prepare();
        let changes = world.changes();
        if rules.must_save && !changes.is_empty() {
            database.write(&changes)?;
            world.saved();
        }
        Ok(Some(Self::new(world, Ok(database), disk, rules)))
    }

    fn new(world: World, database: Result<Database, String>, disk: &Arc<dyn Disk>, rules: Rules) -> Self {
        let ((to_hash, hashings), (done, hashed)) = (channel::<Hashing>(), channel());
        let (now, bell) = (Instant::now(), Arc::new(Notify::new()));
        let ringer = Arc::clone(&bell);
        std::thread::spawn(move || {
            hashings.into_iter().try_for_each(|hashing| done.send(hashing.run()).ok().map(|()| ringer.notify_one()))
        });
        let (monitor, out, disk) = (Monitor::new(world, rules, now), Outbox::default(), Arc::clone(disk));
        Self {
            monitor,
            out,
            bell,
            database,
            side_doors: HashMap::new(),
            disk,
            to_hash,
            hashed,
            errands_at: now,
            was_troubled: false,
        }
    }

    pub(super) fn database(&self) -> Result<&Database, String> {
        self.database.as_ref().map_err(String::clone)
    }

    /// The door on loopback by which another window comes in as the player `name`.
    pub(super) fn side_door(&mut self, name: &str) -> Result<&Porch> {
        if !self.side_doors.contains_key(name) {
            let mut door = Porch::open(Some(Ipv4Addr::LOCALHOST.into()), 0, Some(Code::generate()), name)?;
            door.local_player = Some(name.into());
            self.side_doors.insert(name.into(), door);
        }
        Ok(&self.side_doors[name])
    }

    fn at_side_doors(&mut self, act: impl Fn(&mut Porch, &mut Self)) {
        let mut doors = std::mem::take(&mut self.side_doors);
        doors.values_mut().for_each(|door| act(door, self));
        self.side_doors = doors;
    }

    /// How long [`Keep::settle`] can wait, if that is less than the monitor's own next wake.
    pub fn rest(&self) -> Option<Duration> {
        self.side_doors.values().any(Porch::has_guests).then_some(LISTEN_TO_WINDOWS)
    }

    /// Does all that is due, and makes every change so far durable in one commit.
    pub fn settle(&mut self, now: Instant) {
        self.at_side_doors(|door, keep| door.hear(keep, now));
        for hashed in self.hashed.try_iter() {
            self.monitor.hashed(now, hashed, &mut self.out);
        }
        self.monitor.wake(now, &mut self.out);
        self.monitor.take_hashings().into_iter().for_each(|hashing| _ = self.to_hash.send(hashing));
        self.save(now);
        self.at_side_doors(|door, keep| door.speak(keep, now));
        if now >= self.errands_at && self.database.is_ok() {
            self.errands_at = now + LOOK_FOR_ERRANDS;
            errands::serve(self, now);
        }
    }

    pub(super) fn save(&mut self, now: Instant) {
        self.monitor.save(now, &mut self.out, &mut |changes| {
            self.database.as_mut().map_err(|cause| anyhow!(cause.clone()))?.write(changes)
        });
    }

    /// A line for the operator, once, when saving has begun to fail or works again.
    pub fn news(&mut self) -> Option<&str> {
        let trouble = self.monitor.trouble();
        let has_changed = std::mem::replace(&mut self.was_troubled, trouble.is_some()) != trouble.is_some();
        has_changed.then(|| trouble.unwrap_or("The cave is being saved again."))
    }

    /// Sends everyone away at no cost to them.
    pub fn close(&mut self) -> Result<()> {
        self.monitor.close(&mut self.out);
        // Late enough for one more try, if saving has been failing.
        self.save(Instant::now() + Duration::from_secs(60));
        if let Some(trouble) = self.monitor.pause() {
            bail!("{trouble}");
        }
        self.at_side_doors(|door, keep| door.speak(keep, Instant::now()));
        Ok(())
    }
}
