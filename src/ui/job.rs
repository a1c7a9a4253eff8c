//! Rare slow work, such as decoding a picture, done beside the loop.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Results are boxed, since each type of channel and of thread adds 20 KB to the executable.
type Boxed = Box<dyn Any + Send>;

/// Dropping it abandons the result.
pub struct Job<T>(Receiver<Boxed>, PhantomData<T>);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(spawn(Box::new(move || Box::new(work()))), PhantomData)
    }

    /// The result, once, when it is ready.
    pub fn take(&self) -> Option<T> {
        Some(*self.0.try_recv().ok()?.downcast().ok()?)
    }

    /// As [`Job::take`], after waiting a little, so that quick work shows no "loading" for one frame.
    pub fn take_within(&self, patience: Duration) -> Option<T> {
        Some(*self.0.recv_timeout(patience).ok()?.downcast().ok()?)
    }

    /// Empties `slot` when its job is done, and gives the result.
    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        slot.as_ref()?.take().inspect(|_| *slot = None)
    }
}

fn spawn(work: Box<dyn FnOnce() -> Boxed + Send>) -> Receiver<Boxed> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || sender.send(work()));
    receiver
}
