//! Knowing when nobody is thinking, so that time may jump.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use crate::serve::ClientId;

/// A client that sends no command for this long is no longer waited for.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Turbo {
    pub is_on: bool,
    /// The clients with no command under way, and since when.
    thinking: HashMap<ClientId, Instant>,
    in_order: BTreeSet<(Instant, ClientId)>,
}

impl Turbo {
    /// A client whose commands take no time stays as silent as it was: `excuse` is for those that do.
    pub fn wait_for(&mut self, client: ClientId, now: Instant) {
        if self.is_on {
            self.in_order.insert((*self.thinking.entry(client).or_insert(now), client));
        }
    }

    pub fn excuse(&mut self, client: ClientId) {
        if self.is_on
            && let Some(since) = self.thinking.remove(&client)
        {
            self.in_order.remove(&(since, client));
        }
    }

    /// When time may next jump, if any of the `clients` is waiting on a command.
    pub fn free_at(&self, clients: usize, now: Instant) -> Option<Instant> {
        (self.is_on && clients > self.thinking.len())
            .then(|| self.in_order.last().map_or(now, |last| last.0 + PATIENCE))
    }
}
