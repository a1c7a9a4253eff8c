//! A peer link on a real socket.

use std::time::{Duration, Instant};

use super::Socket;
use crate::net::link::Link;

/// How long the program waits, on its way out, for its goodbyes to arrive.
pub(super) const PARTING_TIME: Duration = Duration::from_millis(600);

/// Dropping it says goodbye.
pub struct Wire {
    pub link: Link,
    pub socket: Socket,
}

impl Wire {
    pub fn hear(&mut self, now: Instant) {
        self.socket.receive(|from, datagram| self.link.receive(now, from, datagram));
    }

    pub fn speak(&mut self, now: Instant) {
        self.link.flush(now);
        self.link.outbox.drain(..).for_each(|(to, datagram)| self.socket.send(to, &datagram));
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        let began = Instant::now();
        self.link.shut(began);
        self.speak(began);
        while self.link.has_peers() && began.elapsed() < PARTING_TIME {
            self.socket.wait(Duration::from_millis(10));
            self.hear(Instant::now());
            self.speak(Instant::now());
        }
    }
}
