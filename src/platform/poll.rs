//! Waiting on many sockets, and raising the limit on their number.

use std::io;
use std::time::Duration;

use mio::{Events, Poll};

/// Waits for events, with the timeout rounded up to a millisecond. `events` is empty after a timeout or a signal.
pub fn wait(poll: &mut Poll, events: &mut Events, timeout: Option<Duration>) -> io::Result<()> {
    events.clear();
    match poll.poll(events, timeout) {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(()),
        other => other,
    }
}

/// As [`wait`], but on Linux a timeout under a second is not rounded. That costs a second system call.
pub fn wait_precisely(poll: &mut Poll, events: &mut Events, timeout: Option<Duration>) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if let Some(timeout) = timeout.filter(|timeout| !timeout.is_zero() && timeout.as_secs() == 0) {
        use rustix::event::{PollFd, PollFlags, Timespec};
        let timeout = Timespec { tv_sec: 0, tv_nsec: timeout.subsec_nanos().into() };
        if rustix::event::poll(&mut [PollFd::new(poll.registry(), PollFlags::IN)], Some(&timeout)) == Ok(0) {
            events.clear();
            return Ok(());
        }
        return wait(poll, events, Some(Duration::ZERO));
    }
    wait(poll, events, timeout)
}

/// Raises this process's limit on descriptors to allow `count` sockets, as far as it may.
#[cfg(unix)]
pub fn allow_sockets(count: usize) {
    use rustix::process::{Resource, getrlimit, setrlimit};
    /// Room for web connections, the control socket and files.
    const OTHER_DESCRIPTORS: u64 = 1024;
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = (count as u64 + OTHER_DESCRIPTORS).min(limit.maximum.unwrap_or(u64::MAX));
    if limit.current.is_some_and(|current| current < wanted) {
        limit.current = Some(wanted);
        if let Err(error) = setrlimit(Resource::Nofile, limit) {
            log::warn!("cannot raise the limit on descriptors to {wanted}: {error}");
        }
    }
}

/// Does nothing, since this system has no such limit.
#[cfg(not(unix))]
pub fn allow_sockets(_count: usize) {}
