//! `--turbo`: deciding when time may jump to the next timer.
//!
//! Time jumps at once when every player waits on a command. A player that does not may be thinking, sleeping or
//! listening for a broadcast, and no server can tell which. So it holds time back only to [`PACE`], unless its team is
//! in lockstep: then time stands still for it, and commands begin in a fixed order, so that the match can be repeated.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use super::clock::{GameTime, Rank, UNIT};
use crate::serve::ClientId;

/// The least speed while anybody waits on a command, in units a second.
const PACE: u32 = 2000;
/// Running ahead of the pace saves up this much waiting at most.
const MAX_CREDIT: Duration = Duration::from_millis(200);
/// How long a program may take to connect, after an egg is laid or the first player is born.
const STARTING_TIME: Duration = Duration::from_millis(500);
/// How long time stands still for a player under `--lockstep`.
pub const IMPOSED_PATIENCE: Duration = Duration::from_millis(500);
/// The same for a team that has asked for lockstep, and so never idles.
pub const ASKED_PATIENCE: Duration = Duration::from_secs(5);

/// The state of `--turbo`: which clients the server is waiting for.
#[derive(Default)]
pub struct Turbo {
    pub is_on: bool,
    /// The clients with no command under way. Those in lockstep have the instant until which they are waited for.
    thinking: HashMap<ClientId, Option<Instant>>,
    deadlines: BTreeSet<(Instant, ClientId)>,
    /// Players in lockstep whose commands begin when all have sent theirs.
    deferred: Vec<(Rank, ClientId)>,
    /// The instant at which the pace reaches the present game time. Time does not pass before the first birth.
    paced_at: Option<Instant>,
    newcomers_until: Option<Instant>,
    absent_teams_until: Option<Instant>,
}

impl Turbo {
    /// A client whose commands take no time stays as silent as it was: `stop_waiting_for` is for those that do.
    pub fn wait_for(&mut self, client: ClientId, deadline: Option<Instant>) {
        if self.is_on {
            let entry = self.thinking.entry(client).or_default();
            *entry = entry.or(deadline);
            self.deadlines.extend(entry.map(|deadline| (deadline, client)));
        }
    }

    pub fn stop_waiting_for(&mut self, client: ClientId) {
        if self.is_on
            && let Some(Some(deadline)) = self.thinking.remove(&client)
        {
            self.deadlines.remove(&(deadline, client));
        }
    }

    pub fn defer(&mut self, client: ClientId, rank: Rank) {
        if let Some(&Some(deadline)) = self.thinking.get(&client) {
            self.deadlines.remove(&(deadline, client));
        }
        self.deferred.push((rank, client));
    }

    /// The players whose commands are to begin, in order.
    pub fn take_deferred(&mut self) -> Vec<(Rank, ClientId)> {
        self.deferred.sort_unstable();
        std::mem::take(&mut self.deferred)
    }

    pub fn note_birth(&mut self, now: Instant, all_teams_are_here: bool) {
        if self.paced_at.is_none() {
            self.paced_at = Some(now + MAX_CREDIT);
            self.absent_teams_until = Some(now + STARTING_TIME);
        }
        self.absent_teams_until.take_if(|_| all_teams_are_here);
    }

    /// Keeps to the pace for a while, as for a thinker, since a new process may be on its way.
    pub fn expect_newcomer(&mut self, now: Instant) {
        self.newcomers_until = Some(now + STARTING_TIME);
    }

    /// When deferred commands may begin, or else time may jump by `gap`. `clients` counts all but the GUIs.
    pub fn next_move(&self, gap: Option<GameTime>, clients: usize, frequency: u32, now: Instant) -> Option<Instant> {
        let paced_at = self.paced_at?;
        let holds = [self.deadlines.last().map(|last| last.0), self.absent_teams_until];
        let released_at = holds.into_iter().flatten().fold(now, Instant::max);
        if !self.deferred.is_empty() {
            return Some(released_at);
        }
        let due = paced_at + self.duration_of(gap?, clients, frequency);
        let is_pacing = clients == 0 || self.thinking.len() > self.deadlines.len() || self.thinking.len() >= clients;
        let earliest = if is_pacing { due } else { self.newcomers_until.map_or(now, |until| until.min(due)) };
        Some(released_at.max(earliest))
    }

    pub fn note_jump(&mut self, gap: GameTime, clients: usize, frequency: u32, now: Instant) {
        let duration = self.duration_of(gap, clients, frequency);
        self.paced_at = self.paced_at.map(|at| (at + duration).clamp(now, now + MAX_CREDIT));
    }

    /// When nobody waits on a command, there is nothing to hurry for.
    fn duration_of(&self, gap: GameTime, clients: usize, frequency: u32) -> Duration {
        let speed = if clients > self.thinking.len() { frequency.max(PACE) } else { frequency };
        Duration::from_secs(gap) / UNIT as u32 / speed
    }
}
