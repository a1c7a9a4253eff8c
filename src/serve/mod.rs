//! The contract between a server's logic and the driver that does its I/O. Nothing here does I/O or reads a clock.
//!
//! A [`Service`] handles events and writes its replies to an [`Outbox`]. Nobody can take them out of there except
//! through [`Replies`], which only [`Outbox::commit`] gives. So no reply can leave before what it reports is stored.

pub mod http;
mod outbox;
mod splitter;

use std::net::IpAddr;
use std::time::Instant;

use http::{HttpRequest, RequestHead};
pub(crate) use outbox::Urgency;
pub use outbox::{ClientId, Outbox, Replies};
pub use splitter::{LineSplitter, without_return};

/// The way by which a client connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The TCP line port.
    Tcp(IpAddr),
    /// The peer transport. `authorized` is false if the listener has a code and the peer did not prove it.
    Peer { ip: IpAddr, authorized: bool },
    /// The control socket, which only the owner of the data folder can open.
    Control,
}

/// Something that a client did.
#[derive(Clone, Copy, Debug)]
pub enum ClientEvent<'a> {
    /// The first event of every client.
    Connected(ClientId, Origin),
    /// One line without its `\n` or `\r\n`, or one message from a peer.
    Message(ClientId, &'a [u8]),
    /// A line passed the limit. It is skipped up to its end, and the client may go on.
    LineTooLong(ClientId),
    /// The last event of every client, also of one that the service closed.
    Disconnected(ClientId),
}

/// The error of a [`Service::commit`] that could not store its changes.
#[derive(Clone, Copy, Debug)]
pub struct CommitError;

/// A server's logic. `now` never goes back.
pub trait Service {
    /// Handles one event of a client.
    fn handle(&mut self, now: Instant, event: ClientEvent<'_>, out: &mut Outbox);

    /// Takes a line client's bytes as they come, for a protocol such as telnet in which not everything is a line. If
    /// it gives false, the driver cuts them into lines.
    fn handle_stream(&mut self, _now: Instant, _client: ClientId, _bytes: &[u8], _out: &mut Outbox) -> bool {
        false
    }

    /// Whether a line that ends in `\r\n` is given to the service with its `\r`.
    fn keeps_returns(&self) -> bool {
        false
    }

    /// Does whatever has fallen due. It may be called early, and is called when a worker thread has a result.
    fn wake(&mut self, now: Instant, out: &mut Outbox);

    /// When [`Service::wake`] is next due.
    fn next_wake(&self) -> Option<Instant>;

    /// Stores every change that the replies since the last commit report. On an error those replies are discarded.
    fn commit(&mut self, now: Instant, out: &mut Outbox) -> Result<(), CommitError>;

    /// Writes what clients are sent after a failed commit. The replies of the `affected` clients were discarded.
    fn commit_failed(&mut self, _affected: &[ClientId], _out: &mut Outbox) {}

    /// Takes the replies of clients that the service opened itself, such as web sessions.
    fn after_commit(&mut self, _now: Instant, _replies: &mut Replies<'_>) {}

    /// The size of the largest body that is read for this HTTP request.
    fn max_body_bytes(&self, _head: &RequestHead) -> usize {
        0
    }

    /// Handles an HTTP request. The response may be given later, for a long poll.
    fn handle_http(&mut self, _now: Instant, request: HttpRequest, out: &mut Outbox) {
        out.respond(request.id, http::not_found());
    }
}
