//! Waiting on many sockets, and being allowed to have many.

use std::io;
use std::time::Duration;

use mio::{Events, Poll};

/// Leaves `events` empty if the time ran out or a signal came.
pub fn wait(poll: &mut Poll, events: &mut Events, timeout: Option<Duration>) -> io::Result<()> {
    events.clear();
    #[cfg(target_os = "linux")]
    let timeout = match timeout {
        Some(short) if !short.is_zero() && short < Duration::from_secs(1) => {
            if !wait_exactly(poll, short) {
                return Ok(());
            }
            Some(Duration::ZERO)
        }
        other => other,
    };
    match poll.poll(events, timeout) {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(()),
        other => other,
    }
}

/// epoll counts whole milliseconds, which is ten of Zappy's time units at top speed. Says whether there are events.
#[cfg(target_os = "linux")]
fn wait_exactly(poll: &Poll, under_a_second: Duration) -> bool {
    use std::os::fd::AsRawFd as _;
    let mut watched = libc::pollfd { fd: poll.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    let timeout = libc::timespec { tv_sec: 0, tv_nsec: under_a_second.subsec_nanos() as _ };
    // SAFETY: both pointers are to live locals, the count is one, and a null signal mask is allowed.
    unsafe { libc::ppoll(&mut watched, 1, &timeout, std::ptr::null()) != 0 }
}

/// Raises this process's limit on descriptors towards `count`, as far as it may.
#[cfg(unix)]
pub fn allow_sockets(count: usize) {
    const OTHER_FILES: usize = 64;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls get a pointer to a live local of the right type.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_cur.max(limit.rlim_max.min((count + OTHER_FILES) as libc::rlim_t));
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    }
}

#[cfg(not(unix))]
pub fn allow_sockets(_count: usize) {}
