//! Rare slow work, such as decoding a picture, run on a thread beside the main loop.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// A handle to work that runs on its own thread and gives one `T`. Dropping it abandons the result.
pub struct Job<T>(Receiver<T>);

impl<T: Send + 'static> Job<T> {
    /// Runs `work` on a new thread.
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        std::thread::spawn(move || sender.send(work()));
        Self(receiver)
    }

    /// Returns the result if it is ready. It is returned only once.
    pub fn poll(&self) -> Option<T> {
        self.0.try_recv().ok()
    }

    /// As [`Job::poll`], but waits up to `timeout`, so that quick work does not show "loading" for one frame.
    pub fn wait_timeout(&self, timeout: Duration) -> Option<T> {
        self.0.recv_timeout(timeout).ok()
    }

    /// Polls the job in `slot`. When it has finished, empties the slot and returns the result.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.poll()?;
        *slot = None;
        Some(result)
    }
}
