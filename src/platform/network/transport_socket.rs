//! A peer transport on a real socket.

use std::time::{Duration, Instant};

use super::PeerSocket;
use crate::net::rendezvous::Goal;
use crate::net::transport::Transport;

/// How long the program waits, on its way out, for its goodbyes to arrive.
pub(super) const CLOSE_TIMEOUT: Duration = Duration::from_millis(600);

/// A [`Transport`] and its UDP socket. Dropping it closes the connections, and waits briefly for that.
pub struct TransportSocket {
    pub transport: Transport,
    pub socket: PeerSocket,
}

impl TransportSocket {
    /// Feeds the transport all that has arrived.
    pub fn receive(&mut self, now: Instant) {
        self.socket.receive(now, |from, datagram| self.transport.handle_datagram(now, from, datagram));
    }

    /// Sends all that is due.
    pub fn flush(&mut self, now: Instant) {
        self.transport.flush(now);
        while let Some((to, datagram)) = self.transport.poll_transmit() {
            self.socket.send(now, to, &datagram);
        }
        self.socket.update(now);
    }
}

impl Drop for TransportSocket {
    fn drop(&mut self) {
        let began = Instant::now();
        self.socket.set_goal(Goal::Rest);
        self.transport.close_all(began);
        self.flush(began);
        while self.transport.has_peers() && began.elapsed() < CLOSE_TIMEOUT {
            self.socket.udp.wait(Duration::from_millis(10));
            self.receive(Instant::now());
            self.flush(Instant::now());
        }
    }
}
