//! A thread for a server's slow jobs.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use mio::Waker;

/// A thread that turns jobs of type `J` into results of type `R`, in order. It ends when this is dropped.
pub struct Worker<J, R> {
    jobs: Sender<J>,
    results: Receiver<R>,
}

impl<J: Send + 'static, R: Send + 'static> Worker<J, R> {
    pub(super) fn spawn(work: fn(J) -> R, waker: Arc<Waker>) -> Self {
        let (jobs, job_receiver) = channel();
        let (result_sender, results) = channel();
        std::thread::spawn(move || {
            for job in job_receiver {
                if result_sender.send(work(job)).is_err() {
                    return;
                }
                wake(&waker);
            }
        });
        Self { jobs, results }
    }

    /// Queues a job. The caller limits how many are waiting.
    pub fn submit(&self, job: J) {
        self.jobs.send(job).expect("the thread runs until the worker is dropped");
    }

    /// Takes the next result, if one is ready.
    pub fn poll(&self) -> Option<R> {
        self.results.try_recv().ok()
    }
}

/// Ends the driver's wait, from any thread.
pub(super) fn wake(waker: &Waker) {
    if let Err(error) = waker.wake() {
        log::warn!("cannot wake the server: {error}");
    }
}
