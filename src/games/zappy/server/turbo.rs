//! Knowing when nobody is thinking, so that time may jump.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use crate::serve::ClientId;

/// A client that sends no command for this long is no longer waited for.
const MAX_THINKING_TIME: Duration = Duration::from_millis(500);

/// The state of `--turbo`: which clients the server is waiting for.
#[derive(Default)]
pub struct Turbo {
    pub is_on: bool,
    /// The clients with no command under way, and since when.
    thinking: HashMap<ClientId, Instant>,
    by_time: BTreeSet<(Instant, ClientId)>,
}

impl Turbo {
    /// A client whose commands take no time stays as silent as it was: `stop_waiting_for` is for those that do.
    pub fn wait_for(&mut self, client: ClientId, now: Instant) {
        if self.is_on {
            self.by_time.insert((*self.thinking.entry(client).or_insert(now), client));
        }
    }

    pub fn stop_waiting_for(&mut self, client: ClientId) {
        if self.is_on
            && let Some(since) = self.thinking.remove(&client)
        {
            self.by_time.remove(&(since, client));
        }
    }

    /// When time may next jump, if any of the `clients` is waiting on a command.
    pub fn next_jump(&self, clients: usize, now: Instant) -> Option<Instant> {
        (self.is_on && clients > self.thinking.len())
            .then(|| self.by_time.last().map_or(now, |last| last.0 + MAX_THINKING_TIME))
    }
}
