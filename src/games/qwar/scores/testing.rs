//! Players and short runs for tests.

use std::sync::Arc;
use std::time::Duration;

use super::{Entry, PlayerKey, ScoreStore};
use crate::games::qwar::{Campaign, Input, stage_of};
use crate::platform::disk::Files;
use crate::play::{InputSource, LocalRound, Replay, add_bots};
use crate::sim::{Name, Seat, Skill};
use crate::store::Disk;

/// A pretend player, with a key and a disk of their own.
pub struct Player {
    pub key: PlayerKey,
    pub disk: Arc<dyn Disk>,
    pub store: ScoreStore,
    _folder: tempfile::TempDir,
}

/// Spins and fires in bursts.
struct Novice(u32);

impl InputSource<Campaign> for Novice {
    fn input(&self, _: Seat) -> Input {
        Input::turn_and_thrust(1, 0, self.0 % 40 > 3)
    }

    fn stepped(&mut self) {
        self.0 += 1;
    }
}

fn play(seed: u64, map: &str, bot: Option<Skill>, idle_seconds: u64) -> Replay<Campaign> {
    let (stage, mut players) = (stage_of("Short", map.parse().unwrap()), Vec::new());
    add_bots(&mut players, 1, Skill::Hard);
    players[0].bot = bot;
    let mut round = LocalRound::start(stage.setup(players, seed, 0)).unwrap();
    round.advance(Duration::from_secs(idle_seconds), &mut (), |_, _| {});
    round.advance(Duration::from_secs(3600), &mut Novice(0), |_, _| {});
    round.replay(&stage)
}

pub fn by_hand(seed: u64) -> Replay<Campaign> {
    play(seed, "as2 s2\ns2 s2", None, 0)
}

/// By a novice, who first touches nothing for so many seconds.
pub fn after_waiting(seed: u64, seconds: u64) -> Replay<Campaign> {
    play(seed, "x as2\nas2 as2", None, seconds)
}

impl Player {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let disk: Arc<dyn Disk> = Arc::new(Files::new(Some(folder.path().into())).unwrap());
        Self { key: PlayerKey::of(&*disk).unwrap(), store: ScoreStore::own(&disk).unwrap(), disk, _folder: folder }
    }

    /// By our bot.
    pub fn run(&self, rng: u64) -> Replay<Campaign> {
        play(self.key.seed(rng), "x x\nx 1", Some(Skill::Hard), 0)
    }

    pub fn entry(&self, name: &str, rng: u64) -> Entry {
        Entry::sign(&self.run(rng), Name::new(name), 0, &self.key).unwrap()
    }
}
