//! Rare slow work, such as decoding a picture, done beside the loop.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Dropping it abandons the result.
pub struct Job<T>(Receiver<T>);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        std::thread::spawn(move || sender.send(work()));
        Self(receiver)
    }

    /// The result, once, when it is ready.
    pub fn take(&self) -> Option<T> {
        self.0.try_recv().ok()
    }

    /// As [`Job::take`], after waiting a little, so that quick work shows no "loading" for one frame.
    pub fn take_within(&self, patience: Duration) -> Option<T> {
        self.0.recv_timeout(patience).ok()
    }

    /// Empties `slot` when its job is done, and gives the result.
    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        slot.as_ref()?.take().inspect(|_| *slot = None)
    }
}
