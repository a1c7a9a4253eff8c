//! Carries a `Service` to TCP clients. Its owner calls `turn` and `flush` by turns.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read as _, Write as _};
use std::net::{Shutdown, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use mio::net::{TcpListener, TcpStream};
use mio::{Events, Interest, Poll, Token, Waker};
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};

use super::pace::Pace;
use super::waiting::{allow_sockets, wait};
use crate::serve::{ClientEvent, ClientId, Outbox, Service, Splitter};

const LISTENER: Token = Token(usize::MAX - 1);
const WAKER: Token = Token(usize::MAX - 2);
/// The most that one client is read in one turn.
const READ_BYTES: usize = 8 << 10;
const ACCEPTS_PER_TURN: usize = 256;
/// Floods are measured over this time, and wait this long. So does the listener when descriptors run out.
const PAUSE: Duration = Duration::from_millis(100);
/// How long a closed client has to read its last lines.
const LINGER: Duration = Duration::from_secs(5);
/// After this much silence the system checks that the other end still exists.
const KEEPALIVE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Limits {
    /// Further callers are hung up on.
    pub clients: usize,
    pub line_bytes: usize,
    /// A client that leaves more than this unread, beyond the system's buffers, is dropped.
    pub unread_bytes: usize,
    /// A client that sends faster is read more slowly.
    pub bytes_per_second: usize,
}

struct Connection {
    id: ClientId,
    stream: TcpStream,
    splitter: Splitter,
    period_began: Instant,
    period_bytes: usize,
    /// It is in `readable` or `paused`.
    listed: bool,
    hung_up: bool,
    /// The system's buffer is full, and will say when it has room.
    blocked: bool,
    lingering: bool,
}

pub struct LineServer {
    poll: Poll,
    events: Events,
    listener: TcpListener,
    waker: Arc<Waker>,
    limits: Limits,
    /// By `ClientId::slot`.
    connections: Vec<Option<Connection>>,
    count: usize,
    accept_at: Option<Instant>,
    readable: Vec<ClientId>,
    writable: Vec<ClientId>,
    broken: Vec<ClientId>,
    paused: VecDeque<(Instant, ClientId)>,
    lingering: VecDeque<(Instant, ClientId)>,
    buffer: Vec<u8>,
    pace: Pace,
    turn_began: Instant,
}

fn find(connections: &mut [Option<Connection>], id: ClientId) -> Option<&mut Connection> {
    connections.get_mut(id.slot())?.as_mut().filter(|connection| connection.id == id)
}

impl LineServer {
    pub fn bind(address: SocketAddr, limits: Limits) -> io::Result<Self> {
        allow_sockets(limits.clients);
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        // On Windows this option would let two servers share the port.
        socket.set_reuse_address(cfg!(unix))?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        socket.listen(4096)?;
        let (poll, mut listener, now) = (Poll::new()?, TcpListener::from_std(socket.into()), Instant::now());
        poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
        Ok(Self {
            waker: Arc::new(Waker::new(poll.registry(), WAKER)?),
            poll,
            events: Events::with_capacity(1024),
            listener,
            limits,
            connections: Vec::new(),
            count: 0,
            accept_at: None,
            readable: Vec::new(),
            writable: Vec::new(),
            broken: Vec::new(),
            paused: VecDeque::new(),
            lingering: VecDeque::new(),
            buffer: vec![0; READ_BYTES],
            pace: Pace::new(now),
            turn_began: now,
        })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Ends the wait in `turn`, from any thread.
    pub fn waker(&self) -> Arc<Waker> {
        Arc::clone(&self.waker)
    }

    pub fn client_count(&self) -> usize {
        self.count
    }

    /// When `turn` has work even if no socket stirs, leaving aside the service's own timers.
    pub fn next_turn(&self, out: &Outbox) -> Option<Instant> {
        let events_left = self.events.iter().count() == self.events.capacity();
        if events_left || !self.readable.is_empty() || !self.broken.is_empty() {
            return Some(self.turn_began);
        }
        let first = |queue: &VecDeque<(Instant, ClientId)>| queue.front().map(|&(at, _)| at);
        let release = out.has_unhurried().then(|| self.pace.next_release());
        [self.accept_at, first(&self.paused), first(&self.lingering), release].into_iter().flatten().min()
    }

    /// Under heavy load, sleeps for up to a millisecond so that the next turn serves many clients at once.
    pub fn let_work_gather(&self) {
        std::thread::sleep(self.pace.nap(self.turn_began, Instant::now()));
    }

    /// Waits for a socket, a timer, the waker or `max_wait`, then tells the service all that happened. Sends nothing.
    pub fn turn(&mut self, service: &mut dyn Service, out: &mut Outbox, max_wait: Option<Duration>) -> io::Result<()> {
        let due = self.next_turn(out).into_iter().chain(service.next_wake()).min();
        let timeout = due.map(|due| due.saturating_duration_since(Instant::now())).into_iter().chain(max_wait).min();
        wait(&mut self.poll, &mut self.events, timeout)?;
        let now = Instant::now();
        self.turn_began = now;
        self.note_events(now);
        if service.next_wake().is_some_and(|due| due <= now) {
            service.wake(now, out);
        }
        for id in std::mem::take(&mut self.readable) {
            self.read(now, id, service, out);
        }
        for id in std::mem::take(&mut self.broken) {
            if find(&mut self.connections, id).is_some() {
                self.connections[id.slot()] = None;
                self.count -= 1;
                service.handle(now, ClientEvent::Left(id), out);
                out.forget(id);
            }
        }
        if self.accept_at.is_some_and(|at| at <= now) {
            self.accept(now, service, out);
        }
        Ok(())
    }

    fn note_events(&mut self, now: Instant) {
        for event in &self.events {
            if event.token() == LISTENER {
                self.accept_at.get_or_insert(now);
            }
            let Some(Some(connection)) = self.connections.get_mut(event.token().0) else { continue };
            connection.hung_up |= event.is_read_closed() || event.is_error();
            if (event.is_readable() || connection.hung_up) && !std::mem::replace(&mut connection.listed, true) {
                self.readable.push(connection.id);
            }
            if event.is_writable() && std::mem::take(&mut connection.blocked) {
                self.writable.push(connection.id);
            }
        }
        for (waiting, due) in [(&mut self.paused, &mut self.readable), (&mut self.lingering, &mut self.broken)] {
            let count = waiting.partition_point(|&(at, _)| at <= now);
            due.extend(waiting.drain(..count).map(|(_, id)| id));
        }
    }

    fn accept(&mut self, now: Instant, service: &mut dyn Service, out: &mut Outbox) {
        for _ in 0..ACCEPTS_PER_TURN {
            match self.listener.accept() {
                Ok((stream, from)) if self.count < self.limits.clients => {
                    if let Some(id) = self.admit(now, stream, out) {
                        service.handle(now, ClientEvent::Joined(id, from.ip()), out);
                    }
                }
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    // Anything else is most likely a lack of descriptors. Callers wait in the system's queue.
                    self.accept_at = (error.kind() != ErrorKind::WouldBlock).then_some(now + PAUSE);
                    return;
                }
            }
        }
    }

    fn admit(&mut self, now: Instant, mut stream: TcpStream, out: &mut Outbox) -> Option<ClientId> {
        stream.set_nodelay(true).ok()?;
        SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE)).ok()?;
        let id = out.open();
        if self
            .poll
            .registry()
            .register(&mut stream, Token(id.slot()), Interest::READABLE | Interest::WRITABLE)
            .is_err()
        {
            out.forget(id);
            return None;
        }
        if self.connections.len() <= id.slot() {
            self.connections.resize_with(id.slot() + 1, || None);
        }
        self.connections[id.slot()] = Some(Connection {
            id,
            stream,
            splitter: Splitter::default(),
            period_began: now,
            period_bytes: 0,
            listed: false,
            hung_up: false,
            blocked: false,
            lingering: false,
        });
        self.count += 1;
        Some(id)
    }

    fn read(&mut self, now: Instant, id: ClientId, service: &mut dyn Service, out: &mut Outbox) {
        let Some(connection) = find(&mut self.connections, id) else { return };
        if now >= connection.period_began + PAUSE {
            (connection.period_began, connection.period_bytes) = (now, 0);
        }
        if connection.period_bytes > self.limits.bytes_per_second / 10 {
            return self.paused.push_back((now + PAUSE, id));
        }
        match connection.stream.read(&mut self.buffer) {
            Ok(count @ 1..) => {
                connection.period_bytes += count;
                connection.splitter.feed(&self.buffer[..count], self.limits.line_bytes, &mut |line| {
                    if !out.is_closed(id) {
                        service.handle(
                            now,
                            line.map_or(ClientEvent::LineTooLong(id), |line| ClientEvent::Line(id, line)),
                            out,
                        );
                    }
                });
                // On Unix a short read has emptied the socket, which saves a call. Windows needs to see WouldBlock.
                connection.listed = count == READ_BYTES || connection.hung_up || cfg!(not(unix));
                if connection.listed {
                    self.readable.push(id);
                }
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => connection.listed = false,
            Err(error) if error.kind() == ErrorKind::Interrupted => self.readable.push(id),
            Ok(0) | Err(_) => self.broken.push(id),
        }
    }

    /// Sends what the service has said, with one system call for each client that it spoke to.
    pub fn flush(&mut self, out: &mut Outbox) {
        let (now, mut clients) = (Instant::now(), std::mem::take(&mut self.writable));
        out.list_addressed(self.pace.releases(now), &mut clients);
        clients.drain(..).for_each(|id| self.write(now, id, out));
        self.writable = clients;
    }

    fn write(&mut self, now: Instant, id: ClientId, out: &mut Outbox) {
        let Some(connection) = find(&mut self.connections, id) else { return };
        while !connection.blocked && !out.unsent(id).is_empty() {
            self.pace.count_write(self.count);
            match connection.stream.write(out.unsent(id)) {
                Ok(count @ 1..) => out.sent(id, count),
                Err(error) if error.kind() == ErrorKind::WouldBlock => connection.blocked = true,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return self.broken.push(id),
            }
        }
        if out.unsent(id).len() > self.limits.unread_bytes {
            self.broken.push(id);
        } else if out.is_closed(id) {
            // Closing outright with input unread would reset the connection, and could destroy the last lines.
            if out.unsent(id).is_empty() && connection.stream.shutdown(Shutdown::Write).is_err() {
                self.broken.push(id);
            }
            if !std::mem::replace(&mut connection.lingering, true) {
                self.lingering.push_back((now + LINGER, id));
            }
        }
    }
}

/// Readable whenever `turn` has socket events to handle, so that another event loop can do the waiting.
#[cfg(unix)]
impl std::os::fd::AsRawFd for LineServer {
    fn as_raw_fd(&self) -> std::os::fd::RawFd {
        self.poll.as_raw_fd()
    }
}
