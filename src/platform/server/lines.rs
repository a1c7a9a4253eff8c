//! Clients that exchange lines over a stream socket.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read as _, Write as _};
use std::net::Shutdown;
use std::time::{Duration, Instant};

use mio::event::Event;
use mio::net::TcpStream;
use mio::{Interest, Registry, Token};

use super::acceptor::Acceptor;
use crate::platform::control;
use crate::serve::{ClientEvent, ClientId, LineSplitter, Origin, Outbox, Replies, Service};

/// A client's rate is measured over this time, and a client that is too fast is not read for this long.
const THROTTLE_PERIOD: Duration = Duration::from_millis(100);
const THROTTLE_PERIODS_PER_SECOND: usize = 10;
/// How long a closed client has to read its last lines.
const LINGER: Duration = Duration::from_secs(5);

/// The limits on the clients of one listener.
#[derive(Clone, Copy)]
pub struct LineLimits {
    /// Further clients are disconnected at once.
    pub max_clients: usize,
    pub max_line_bytes: usize,
    /// A client that leaves more than this unread, beyond the system's buffers, is dropped.
    pub max_unsent_bytes: usize,
    /// When all clients' unread replies take more memory than this, the one with the most is dropped.
    pub max_unsent_bytes_in_all: usize,
    /// A client that sends faster is read more slowly.
    pub max_bytes_per_second: usize,
    /// The most that is read from one client in one turn, so that the others are not kept waiting.
    pub max_bytes_per_turn: usize,
}

impl LineLimits {
    pub(super) const CONTROL: Self = Self {
        max_clients: 64,
        max_line_bytes: control::MAX_LINE_BYTES,
        max_unsent_bytes: control::MAX_LINE_BYTES,
        max_unsent_bytes_in_all: usize::MAX,
        max_bytes_per_second: usize::MAX,
        max_bytes_per_turn: 256 << 10,
    };
}

struct Connection {
    id: ClientId,
    stream: TcpStream,
    splitter: LineSplitter,
    period_began: Instant,
    period_bytes: usize,
    /// It is in `readable` or `throttled`.
    read_pending: bool,
    read_closed: bool,
    /// The system's buffer is full, and there will be an event when it has room.
    write_blocked: bool,
    lingering: bool,
    /// The memory of its unsent replies, as counted in the listener's total.
    held_bytes: usize,
}

/// A listening socket and its connections.
pub struct LineListener {
    acceptor: Acceptor,
    limits: LineLimits,
    /// By `ClientId::slot`.
    connections: Vec<Option<Connection>>,
    client_count: usize,
    held_bytes: usize,
    readable: Vec<ClientId>,
    writable: Vec<ClientId>,
    /// Those to disconnect in the next turn.
    broken: Vec<ClientId>,
    /// Those to read again, and those to disconnect, each in order of time.
    throttled: VecDeque<(Instant, ClientId)>,
    lingering: VecDeque<(Instant, ClientId)>,
    buffer: Vec<u8>,
}

fn find(connections: &mut [Option<Connection>], id: ClientId) -> Option<&mut Connection> {
    connections.get_mut(id.slot())?.as_mut().filter(|connection| connection.id == id)
}

fn drain_due(queue: &mut VecDeque<(Instant, ClientId)>, now: Instant, due: &mut Vec<ClientId>) {
    let count = queue.partition_point(|&(at, _)| at <= now);
    due.extend(queue.drain(..count).map(|(_, id)| id));
}

impl LineListener {
    pub fn new(acceptor: Acceptor, limits: LineLimits) -> Self {
        Self {
            acceptor,
            limits,
            connections: Vec::new(),
            client_count: 0,
            held_bytes: 0,
            readable: Vec::new(),
            writable: Vec::new(),
            broken: Vec::new(),
            throttled: VecDeque::new(),
            lingering: VecDeque::new(),
            buffer: vec![0; limits.max_bytes_per_turn],
        }
    }

    pub fn client_count(&self) -> usize {
        self.client_count
    }

    pub fn next_deadline(&self, now: Instant) -> Option<Instant> {
        if !self.readable.is_empty() || !self.broken.is_empty() {
            return Some(now);
        }
        let first = |queue: &VecDeque<(Instant, ClientId)>| queue.front().map(|&(at, _)| at);
        [self.acceptor.next_deadline(), first(&self.throttled), first(&self.lingering)].into_iter().flatten().min()
    }

    /// Notes a readiness event, if it is of one of this listener's sockets.
    pub fn mark_ready(&mut self, now: Instant, event: &Event) {
        self.acceptor.mark_ready(now, event.token());
        let Some(Some(connection)) = self.connections.get_mut(event.token().0) else { return };
        connection.read_closed |= event.is_read_closed() || event.is_error();
        if (event.is_readable() || connection.read_closed) && !connection.read_pending {
            connection.read_pending = true;
            self.readable.push(connection.id);
        }
        if event.is_writable() && connection.write_blocked {
            connection.write_blocked = false;
            self.writable.push(connection.id);
        }
    }

    /// Hands the service the lines, disconnections and connections that have arrived.
    pub fn receive(&mut self, now: Instant, registry: &Registry, service: &mut dyn Service, out: &mut Outbox) {
        drain_due(&mut self.throttled, now, &mut self.readable);
        // Those who are leaving must not keep newcomers out.
        let is_crowded = self.client_count > self.limits.max_clients / 4 * 3;
        drain_due(&mut self.lingering, if is_crowded { now + LINGER } else { now }, &mut self.broken);
        // A client with more to read is appended again, for the next turn.
        let count = self.readable.len();
        for index in 0..count {
            self.read(now, self.readable[index], service, out);
        }
        self.readable.drain(..count);
        for id in self.broken.drain(..) {
            if let Some(connection) = find(&mut self.connections, id) {
                self.held_bytes -= connection.held_bytes;
                log::debug!("{id:?} disconnected");
                self.connections[id.slot()] = None;
                self.client_count -= 1;
                service.handle(now, ClientEvent::Disconnected(id), out);
                out.remove(id);
            }
        }
        for (stream, ip) in self.acceptor.accept(now, registry, self.limits.max_clients - self.client_count) {
            if let Some(id) = self.add_connection(now, registry, stream, out) {
                let origin = ip.map_or(Origin::Control, Origin::Tcp);
                log::debug!("{id:?} connected from {origin:?}");
                service.handle(now, ClientEvent::Connected(id, origin), out);
            }
        }
    }

    fn add_connection(
        &mut self,
        now: Instant,
        registry: &Registry,
        mut stream: TcpStream,
        out: &mut Outbox,
    ) -> Option<ClientId> {
        let id = out.open();
        if let Err(error) = registry.register(&mut stream, Token(id.slot()), Interest::READABLE | Interest::WRITABLE) {
            log::warn!("cannot poll a connection: {error}");
            out.remove(id);
            return None;
        }
        if self.connections.len() <= id.slot() {
            self.connections.resize_with(id.slot() + 1, || None);
        }
        self.connections[id.slot()] = Some(Connection {
            id,
            stream,
            splitter: LineSplitter::default(),
            period_began: now,
            period_bytes: 0,
            read_pending: false,
            read_closed: false,
            write_blocked: false,
            lingering: false,
            held_bytes: 0,
        });
        self.client_count += 1;
        Some(id)
    }

    fn read(&mut self, now: Instant, id: ClientId, service: &mut dyn Service, out: &mut Outbox) {
        let Some(connection) = find(&mut self.connections, id) else { return };
        if now >= connection.period_began + THROTTLE_PERIOD {
            connection.period_began = now;
            connection.period_bytes = 0;
        }
        if connection.period_bytes > self.limits.max_bytes_per_second / THROTTLE_PERIODS_PER_SECOND {
            self.throttled.push_back((now + THROTTLE_PERIOD, id));
            return;
        }
        match connection.stream.read(&mut self.buffer) {
            Ok(count @ 1..) => {
                connection.period_bytes += count;
                let bytes = &self.buffer[..count];
                if !out.is_closed(id) && !service.handle_stream(now, id, bytes, out) {
                    let feed =
                        if service.keeps_returns() { LineSplitter::feed_with_returns } else { LineSplitter::feed };
                    feed(&mut connection.splitter, bytes, self.limits.max_line_bytes, &mut |line| {
                        if !out.is_closed(id) {
                            let event =
                                line.map_or(ClientEvent::LineTooLong(id), |line| ClientEvent::Message(id, line));
                            service.handle(now, event, out);
                        }
                    });
                }
                // On Unix a short read has emptied the socket, which saves a call. Windows needs to see WouldBlock.
                connection.read_pending = count == self.buffer.len() || connection.read_closed || cfg!(not(unix));
                if connection.read_pending {
                    self.readable.push(id);
                }
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => connection.read_pending = false,
            Err(error) if error.kind() == ErrorKind::Interrupted => self.readable.push(id),
            Ok(0) | Err(_) => self.broken.push(id),
        }
    }

    /// Writes to those of `recipients` that are this listener's, and to connections that have room again.
    pub fn send(&mut self, now: Instant, recipients: &[ClientId], replies: &mut Replies<'_>) {
        while let Some(id) = self.writable.pop() {
            self.write(now, id, replies);
        }
        for &id in recipients {
            self.write(now, id, replies);
        }
        while self.held_bytes > self.limits.max_unsent_bytes_in_all
            && let Some(connection) = self.connections.iter_mut().flatten().max_by_key(|it| it.held_bytes)
        {
            log::info!("dropping {:?}, which has the most unread replies", connection.id);
            self.held_bytes -= std::mem::take(&mut connection.held_bytes);
            self.broken.push(connection.id);
        }
    }

    fn write(&mut self, now: Instant, id: ClientId, replies: &mut Replies<'_>) {
        let Some(connection) = find(&mut self.connections, id) else { return };
        while !connection.write_blocked && !replies.unsent(id).is_empty() {
            match connection.stream.write(replies.unsent(id)) {
                Ok(count @ 1..) => replies.consume(id, count),
                Err(error) if error.kind() == ErrorKind::WouldBlock => connection.write_blocked = true,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => {
                    self.broken.push(id);
                    return;
                }
            }
        }
        self.held_bytes -= std::mem::replace(&mut connection.held_bytes, replies.held_bytes(id));
        self.held_bytes += connection.held_bytes;
        if replies.unsent(id).len() > self.limits.max_unsent_bytes {
            log::info!("dropping {id:?}, which does not read its replies");
            self.broken.push(id);
        } else if replies.is_closed(id) {
            // Closing outright with input unread would reset the connection, and could destroy the last lines.
            if replies.unsent(id).is_empty() && connection.stream.shutdown(Shutdown::Write).is_err() {
                self.broken.push(id);
            }
            if !connection.lingering {
                connection.lingering = true;
                self.lingering.push_back((now + LINGER, id));
            }
        }
    }
}
