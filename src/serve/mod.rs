//! One authority with clients that come and go. Nothing here does I/O or reads a clock.

mod outbox;
mod splitter;

use std::net::IpAddr;
use std::time::Instant;

pub use outbox::{ClientId, Outbox};
pub use splitter::Splitter;

#[derive(Clone, Copy, Debug)]
pub enum ClientEvent<'a> {
    Joined(ClientId, IpAddr),
    /// One line, without its `\n` or `\r\n`.
    Line(ClientId, &'a [u8]),
    /// A line passed the limit. It is skipped up to its end, and the client may go on.
    LineTooLong(ClientId),
    /// The last event of every client, also of one that the service closed.
    Left(ClientId),
}

/// A server's rules. `now` never goes back.
pub trait Service {
    fn handle(&mut self, now: Instant, event: ClientEvent<'_>, out: &mut Outbox);
    /// Does whatever has fallen due. It may be called early.
    fn wake(&mut self, now: Instant, out: &mut Outbox);
    fn next_wake(&self) -> Option<Instant>;
}
