//! HTTP connections. hyper speaks the protocol, and the driver polls its futures when their sockets are ready.

use std::cell::Cell;
use std::collections::HashMap;
use std::convert::Infallible;
use std::io::{self, ErrorKind, Read as _, Write as _};
use std::net::{IpAddr, Shutdown};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use http_body_util::combinators::Collect;
use http_body_util::{BodyExt as _, Full, Limited};
use hyper::body::{Body as _, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode};
use mio::event::Event;
use mio::net::TcpStream;
use mio::{Interest, Registry, Token};
use slab::Slab;

use super::FIRST_HTTP_CONNECTION;
use super::acceptor::Acceptor;
use crate::net::rate_limit_key;
use crate::serve::http::{HttpRequest, HttpResponse, RequestHead, RequestId, text_response};
use crate::serve::{Outbox, Replies, Service};

/// Beyond this many, the address that has the most loses one for each newcomer.
pub(super) const MAX_CONNECTIONS: usize = 768;
/// Of large bodies that are being read or written. Beyond this, the connection that holds the most is closed.
const MAX_HELD_BYTES: usize = 12 << 20;
const LARGE_BODY_BYTES: usize = 8 << 10;
const MAX_HEAD_BYTES: usize = 16 << 10;
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
const BODY_TIMEOUT: Duration = Duration::from_secs(20);
/// So that a client which never reads cannot keep its place.
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(120);
const TIMEOUT_CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// hyper and a request's body wake each other once for each piece of it.
const MAX_POLLS_PER_TURN: usize = 8;

/// What a connection shares with its hyper future.
#[derive(Default)]
struct Mailbox {
    request: Cell<Option<Request<Incoming>>>,
    response: Cell<Option<HttpResponse>>,
    /// The last read found nothing, and there has been no event since.
    read_blocked: Cell<bool>,
    /// The last write found no room.
    write_blocked: Cell<bool>,
}

/// A socket as hyper wants it. It registers no waker, since a socket event makes the driver poll the connection.
struct HyperStream {
    stream: TcpStream,
    mailbox: Rc<Mailbox>,
}

fn pending_if_blocked<T>(result: io::Result<T>, blocked: &Cell<bool>) -> Poll<io::Result<T>> {
    blocked.set(result.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock));
    if blocked.get() { Poll::Pending } else { Poll::Ready(result) }
}

impl hyper::rt::Read for HyperStream {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        mut buffer: hyper::rt::ReadBufCursor<'_>,
    ) -> Poll<io::Result<()>> {
        if self.mailbox.read_blocked.get() {
            return Poll::Pending;
        }
        let mut chunk = [0; 8 << 10];
        let wanted = chunk.len().min(buffer.remaining());
        let result = (&self.stream).read(&mut chunk[..wanted]).map(|count| buffer.put_slice(&chunk[..count]));
        pending_if_blocked(result, &self.mailbox.read_blocked)
    }
}

impl hyper::rt::Write for HyperStream {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        pending_if_blocked((&self.stream).write(bytes), &self.mailbox.write_blocked)
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(self.stream.shutdown(Shutdown::Write))
    }
}

/// A waker that records that its future wants to be polled again.
#[derive(Default)]
struct WakeFlag(AtomicBool);

impl Wake for WakeFlag {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// How far a connection has got with its current request.
enum Phase {
    /// Writing the last response, or reading the next head.
    Head,
    Body(Box<RequestHead>, Pin<Box<Collect<Limited<Incoming>>>>),
    /// The service has the request with this serial number.
    Response(u64),
}

struct Connection {
    from: IpAddr,
    future: Pin<Box<dyn Future<Output = hyper::Result<()>>>>,
    mailbox: Rc<Mailbox>,
    woken: Arc<WakeFlag>,
    phase: Phase,
    phase_began: Instant,
    opened: Instant,
    /// The size of the body that it is reading or writing.
    held_bytes: usize,
}

impl Connection {
    fn new(now: Instant, stream: TcpStream, from: IpAddr) -> Self {
        let mailbox = Rc::new(Mailbox::default());
        let stream = HyperStream { stream, mailbox: Rc::clone(&mailbox) };
        let service_mailbox = Rc::clone(&mailbox);
        let service = service_fn(move |request| {
            let mailbox = Rc::clone(&service_mailbox);
            mailbox.request.set(Some(request));
            std::future::poll_fn(move |_| match mailbox.response.take() {
                Some(response) => Poll::Ready(Ok::<_, Infallible>(response.map(Full::new))),
                None => Poll::Pending,
            })
        });
        let future = Box::pin(http1::Builder::new().max_buf_size(MAX_HEAD_BYTES).serve_connection(stream, service));
        Self {
            from,
            future,
            mailbox,
            woken: Arc::default(),
            phase: Phase::Head,
            phase_began: now,
            opened: now,
            held_bytes: 0,
        }
    }

    fn enter(&mut self, now: Instant, phase: Phase) -> Phase {
        self.phase_began = now;
        std::mem::replace(&mut self.phase, phase)
    }

    /// Lets hyper read and write. False if the connection has ended.
    fn poll_io(&mut self) -> bool {
        self.woken.0.store(false, Ordering::Relaxed);
        let waker = Waker::from(Arc::clone(&self.woken));
        let Poll::Ready(result) = self.future.as_mut().poll(&mut Context::from_waker(&waker)) else { return true };
        if let Err(error) = result {
            log::debug!("the HTTP connection from {} failed: {error}", self.from);
        }
        false
    }

    /// Takes in what hyper has read, and gives the request once it is whole.
    fn poll_request(&mut self, now: Instant, id: RequestId, service: &dyn Service) -> Option<HttpRequest> {
        if let Some(request) = self.mailbox.request.take() {
            let (head, body) = request.into_parts();
            let limit = service.max_body_bytes(&head);
            self.held_bytes = body.size_hint().upper().map_or(limit, |bytes| bytes.min(limit as u64) as usize);
            let body = Limited::new(body, limit).collect();
            self.enter(now, Phase::Body(Box::new(head), Box::pin(body)));
        }
        let Phase::Body(_, body) = &mut self.phase else { return None };
        let waker = Waker::from(Arc::clone(&self.woken));
        match body.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(Ok(body)) => {
                let Phase::Body(head, _) = self.enter(now, Phase::Response(id.serial)) else { return None };
                self.held_bytes = 0;
                return Some(HttpRequest { id, from: self.from, head: *head, body: body.to_bytes() });
            }
            Poll::Pending if now < self.phase_began + BODY_TIMEOUT => {}
            Poll::Pending | Poll::Ready(Err(_)) => {
                self.respond(
                    now,
                    text_response(StatusCode::PAYLOAD_TOO_LARGE, "That is too long, or came too slowly."),
                );
            }
        }
        None
    }

    fn respond(&mut self, now: Instant, response: HttpResponse) {
        self.enter(now, Phase::Head);
        self.held_bytes = response.body().len();
        self.mailbox.response.set(Some(response));
        self.woken.wake_by_ref();
    }

    /// The memory of a large body that is still on its way, in either direction.
    fn large_body_bytes(&self) -> usize {
        let is_under_way = matches!(self.phase, Phase::Body(..)) || self.mailbox.write_blocked.get();
        if is_under_way && self.held_bytes > LARGE_BODY_BYTES { self.held_bytes } else { 0 }
    }

    fn wants_poll(&self) -> bool {
        self.woken.0.load(Ordering::Relaxed)
    }
}

/// A listening socket and its connections.
pub struct HttpListener {
    acceptor: Acceptor,
    connections: Slab<Connection>,
    /// The keys of connections to poll in the next turn.
    ready: Vec<usize>,
    last_serial: u64,
    next_timeout_check: Instant,
}

impl HttpListener {
    pub fn new(acceptor: Acceptor) -> Self {
        Self {
            acceptor,
            connections: Slab::new(),
            ready: Vec::new(),
            last_serial: 0,
            next_timeout_check: Instant::now(),
        }
    }

    pub fn next_deadline(&self, now: Instant) -> Option<Instant> {
        if !self.ready.is_empty() {
            return Some(now);
        }
        let check = (!self.connections.is_empty()).then_some(self.next_timeout_check);
        check.into_iter().chain(self.acceptor.next_deadline()).min()
    }

    /// Notes a readiness event of one of this listener's sockets.
    pub fn mark_ready(&mut self, now: Instant, event: &Event) {
        self.acceptor.mark_ready(now, event.token());
        if let Some(key) = event.token().0.checked_sub(FIRST_HTTP_CONNECTION)
            && let Some(connection) = self.connections.get(key)
        {
            connection.mailbox.read_blocked.set(false);
            self.ready.push(key);
        }
    }

    /// Hands the service the requests that have arrived.
    pub fn receive(&mut self, now: Instant, registry: &Registry, service: &mut dyn Service, out: &mut Outbox) {
        if now >= self.next_timeout_check {
            self.check_timeouts(now);
        }
        let mut ready = std::mem::take(&mut self.ready);
        ready.sort_unstable();
        ready.dedup();
        for key in ready {
            self.poll_connection(now, key, service, out);
            self.limit_memory(key);
        }
        for (mut stream, from) in self.acceptor.accept(now, registry, usize::MAX) {
            let token = Token(FIRST_HTTP_CONNECTION + self.connections.vacant_key());
            if let Some(from) = from
                && registry.register(&mut stream, token, Interest::READABLE | Interest::WRITABLE).is_ok()
            {
                self.connections.insert(Connection::new(now, stream, from));
            }
        }
        self.limit_connections();
    }

    /// Closes connections of the busiest addresses, idle ones and old ones first, until there are few enough.
    fn limit_connections(&mut self) {
        if self.connections.len() <= MAX_CONNECTIONS {
            return;
        }
        let mut by_address: HashMap<IpAddr, Vec<(bool, Instant, usize)>> = HashMap::new();
        for (key, connection) in &self.connections {
            let is_awaited = matches!(connection.phase, Phase::Response(_));
            by_address.entry(rate_limit_key(connection.from)).or_default().push((
                is_awaited,
                connection.phase_began,
                key,
            ));
        }
        for connections in by_address.values_mut() {
            connections.sort_unstable_by(|one, other| other.cmp(one));
        }
        while self.connections.len() > MAX_CONNECTIONS
            && let Some((.., key)) =
                by_address.values_mut().max_by_key(|connections| connections.len()).and_then(Vec::pop)
        {
            self.connections.remove(key);
        }
    }

    /// Keeps the large bodies within their limit, now that this connection may have one.
    fn limit_memory(&mut self, key: usize) {
        if self.connections.get(key).is_none_or(|connection| connection.large_body_bytes() == 0) {
            return;
        }
        let held =
            self.connections.iter().map(|(key, it)| (it.large_body_bytes(), std::cmp::Reverse(it.phase_began), key));
        let mut held: Vec<_> = held.filter(|&(bytes, ..)| bytes > 0).collect();
        held.sort_unstable();
        let mut in_all: usize = held.iter().map(|&(bytes, ..)| bytes).sum();
        while in_all > MAX_HELD_BYTES
            && held.len() > 1
            && let Some((bytes, _, key)) = held.pop()
        {
            in_all -= bytes;
            self.connections.remove(key);
        }
    }

    fn check_timeouts(&mut self, now: Instant) {
        self.next_timeout_check = now + TIMEOUT_CHECK_INTERVAL;
        self.connections.retain(|key, connection| {
            match connection.phase {
                // The time for the next head runs from when the last response has gone.
                Phase::Head if connection.mailbox.write_blocked.get() => connection.phase_began = now,
                Phase::Head if now >= connection.phase_began + HEAD_TIMEOUT => return false,
                Phase::Body(..) => self.ready.push(key),
                Phase::Head | Phase::Response(_) => {}
            }
            now < connection.opened + CONNECTION_TIMEOUT
        });
    }

    fn poll_connection(&mut self, now: Instant, key: usize, service: &mut dyn Service, out: &mut Outbox) {
        let Some(connection) = self.connections.get_mut(key) else { return };
        for _ in 0..MAX_POLLS_PER_TURN {
            if !connection.poll_io() {
                self.connections.remove(key);
                return;
            }
            let id = RequestId { connection: key, serial: self.last_serial + 1 };
            if let Some(request) = connection.poll_request(now, id, service) {
                self.last_serial = id.serial;
                service.handle_http(now, request, out);
            }
            if !connection.wants_poll() {
                return;
            }
        }
        self.ready.push(key);
    }

    /// Writes the responses that the commit has released.
    pub fn send(&mut self, now: Instant, replies: &mut Replies<'_>) {
        for (id, response) in replies.drain_responses() {
            let Some(connection) = self.connections.get_mut(id.connection) else { continue };
            if !matches!(connection.phase, Phase::Response(serial) if serial == id.serial) {
                continue;
            }
            connection.respond(now, response);
            if connection.poll_io() {
                // hyper may have read the next request already.
                self.ready.push(id.connection);
                self.limit_memory(id.connection);
            } else {
                self.connections.remove(id.connection);
            }
        }
    }
}
