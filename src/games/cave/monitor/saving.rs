//! Committing the world's changes, and what happens while that fails.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Monitor;
use crate::games::cave::wire::Tone;
use crate::games::cave::world::Record;
use crate::serve::{ClientId, CommitError, Outbox};

const RETRY_INTERVAL: Duration = Duration::from_secs(2);

/// The place where a cave is stored.
pub trait Storage {
    /// Stores all of the changes durably, or none of them.
    fn write(&mut self, changes: &[Record]) -> Result<()>;

    /// Copies all that is stored to a new file, with these changes that could not be stored.
    fn back_up(&self, to: &Path, unsaved: &[Record]) -> Result<()>;
}

/// The state of a cave whose last write failed.
pub(super) struct SaveFailure {
    /// What players are told.
    message: String,
    /// `None` to try again at the next commit.
    pub retry_at: Option<Instant>,
    announced: bool,
}

impl Monitor {
    /// Why the cave cannot be saved, if the last attempt failed.
    pub(crate) fn save_error(&self) -> Option<&str> {
        self.save_failure.as_ref().map(|failure| failure.message.as_str())
    }

    /// The save error, if play is paused until it ends.
    pub(crate) fn pause_reason(&self) -> Option<&str> {
        self.save_error().filter(|_| self.config.must_save)
    }

    /// Writes what has changed. Between retries nothing is written: a paused cave's replies are only refusals.
    pub(super) fn save(&mut self, now: Instant, out: &mut Outbox) -> Result<(), CommitError> {
        if self.save_failure.as_ref().and_then(|failure| failure.retry_at).is_some_and(|retry_at| now < retry_at) {
            return Ok(());
        }
        let changes = self.world.changes();
        if changes.is_empty() {
            return Ok(());
        }
        let was_failing = self.save_failure.take().is_some();
        let Err(error) = self.storage.write(&changes) else {
            self.world.mark_saved();
            if was_failing {
                log::info!("the cave is being saved again");
                self.notify(
                    &self.connected(),
                    "The cave is saved, and play goes on. LOOK to see how things stand.",
                    out,
                );
            }
            return Ok(());
        };
        log::warn!("{error:#}");
        let outlook = match self.config.must_save {
            true => "Play is paused until it can be, and the last moves are not safe yet.",
            false => "You can play on, but what you do may not be kept.",
        };
        self.save_failure = Some(SaveFailure {
            message: format!("The cave cannot be saved: {}. {outlook}", error.root_cause()),
            retry_at: Some(now + RETRY_INTERVAL),
            announced: was_failing,
        });
        if self.config.must_save {
            return Err(CommitError);
        }
        self.announce_save_error(&[], out);
        Ok(())
    }

    /// Tells everyone of a new failure. Of a failed retry it tells only the `affected`, whose replies were discarded.
    pub(super) fn announce_save_error(&mut self, affected: &[ClientId], out: &mut Outbox) {
        let Some(failure) = &mut self.save_failure else { return };
        let message = failure.message.clone();
        let was_announced = std::mem::replace(&mut failure.announced, true);
        let recipients = if was_announced { affected.to_vec() } else { self.connected() };
        self.notify(&recipients, &message, out);
    }

    fn notify(&mut self, clients: &[ClientId], text: &str, out: &mut Outbox) {
        for &client in clients {
            self.say(client, Tone::Refusal, text, out);
        }
        self.deliver(out);
    }
}
