//! The one event loop behind every server: it carries a [`Service`] to TCP lines, HTTP, peers and a control socket.
//!
//! A turn waits for any socket or timer, hands the service all that has arrived, commits once, and then sends the
//! replies. A command runs turns until it is stopped, and a window runs one a frame without waiting.

mod acceptor;
mod batching;
mod http;
mod lines;
mod peers;
mod worker;

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use mio::{Events, Poll, Token, Waker};

use super::{control, interrupt, poll};
use crate::serve::{ClientId, Outbox, Replies, Service};
use acceptor::Acceptor;
use batching::Batching;
use http::HttpListener;
pub use lines::LineLimits;
use lines::LineListener;
pub use peers::{PeerConfig, PeerListener};
pub use worker::Worker;

// A line connection's token is its client's slot. The others are far above any slot.
const FIRST_HTTP_CONNECTION: usize = 1 << 30;
const TCP_LISTENER: Token = Token(FIRST_HTTP_CONNECTION - 1);
const CONTROL_LISTENER: Token = Token(FIRST_HTTP_CONNECTION - 2);
const HTTP_LISTENER: Token = Token(FIRST_HTTP_CONNECTION - 3);
const PEER_SOCKET: Token = Token(FIRST_HTTP_CONNECTION - 4);
const WAKER: Token = Token(FIRST_HTTP_CONNECTION - 5);

/// How a driver trades delay for CPU time.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    /// Wake to the microsecond. Otherwise timers are up to a millisecond late, and a turn has one system call less.
    pub precise_timers: bool,
    /// Under heavy load, sleep for up to a millisecond before a turn, so that it serves many clients at once.
    pub batch_turns: bool,
}

/// A server's sockets and event loop.
pub struct Driver {
    poll: Poll,
    events: Events,
    waker: Arc<Waker>,
    timing: Timing,
    outbox: Outbox,
    /// The TCP port and the control socket.
    lines: Vec<LineListener>,
    http: Option<HttpListener>,
    peers: Option<PeerListener>,
    batching: Batching,
    turn_began: Instant,
    /// Scratch space for [`Driver::commit_and_send`].
    recipients: Vec<ClientId>,
}

impl Driver {
    /// Makes a driver that listens on nothing yet.
    pub fn new(timing: Timing) -> Result<Self> {
        let poll = Poll::new().context("cannot make an event loop")?;
        let now = Instant::now();
        Ok(Self {
            waker: Arc::new(Waker::new(poll.registry(), WAKER).context("cannot make an event loop")?),
            poll,
            events: Events::with_capacity(1024),
            timing,
            outbox: Outbox::default(),
            lines: Vec::new(),
            http: None,
            peers: None,
            batching: Batching::new(now),
            turn_began: now,
            recipients: Vec::new(),
        })
    }

    /// Listens for clients that exchange lines over TCP. Gives the address that was bound.
    pub fn listen_tcp(&mut self, address: SocketAddr, limits: LineLimits) -> Result<SocketAddr> {
        poll::allow_sockets(limits.max_clients + http::MAX_CONNECTIONS);
        let (acceptor, bound) = Acceptor::bind_tcp(address, self.poll.registry(), TCP_LISTENER)
            .with_context(|| format!("cannot listen on {address}"))?;
        self.lines.push(LineListener::new(acceptor, limits));
        log::info!("listening for lines on {bound}");
        Ok(bound)
    }

    /// Listens for lines on the [`control`] socket in `folder`. No other running program may be doing so.
    pub fn listen_control(&mut self, folder: &Path) -> Result<()> {
        let acceptor = control::bind(folder)
            .and_then(|socket| Acceptor::new(socket, self.poll.registry(), CONTROL_LISTENER))
            .with_context(|| format!("cannot make a control socket in {}", folder.display()))?;
        self.lines.push(LineListener::new(acceptor, LineLimits::CONTROL));
        log::info!("listening for commands in {}", folder.display());
        Ok(())
    }

    /// Listens for HTTP requests. Gives the address that was bound.
    pub fn listen_http(&mut self, address: SocketAddr) -> Result<SocketAddr> {
        poll::allow_sockets(http::MAX_CONNECTIONS);
        let (acceptor, bound) = Acceptor::bind_tcp(address, self.poll.registry(), HTTP_LISTENER)
            .with_context(|| format!("cannot serve the web page on {address}"))?;
        self.http = Some(HttpListener::new(acceptor));
        log::info!("listening for HTTP on {bound}");
        Ok(bound)
    }

    /// Listens for other copies of Coinbox on the peer transport.
    pub fn listen_peers(&mut self, config: PeerConfig) -> Result<&mut PeerListener> {
        let listener = PeerListener::bind(config, self.poll.registry(), PEER_SOCKET)?;
        log::info!("listening for peers on {}", listener.address());
        Ok(self.peers.insert(listener))
    }

    /// The listener that [`Driver::listen_peers`] made.
    pub fn peers(&mut self) -> Option<&mut PeerListener> {
        self.peers.as_mut()
    }

    /// Starts a thread that runs `work` on each job. The service is woken for each result.
    pub fn spawn_worker<J: Send + 'static, R: Send + 'static>(&self, work: fn(J) -> R) -> Worker<J, R> {
        Worker::spawn(work, Arc::clone(&self.waker))
    }

    /// Makes Ctrl-C set [`interrupt::has_come`] and end the current wait.
    pub fn watch_interrupt(&self) -> Result<()> {
        let waker = Arc::clone(&self.waker);
        interrupt::watch(move || worker::wake(&waker))
    }

    /// The outbox, for calling the service between turns. What is written is sent after the next commit.
    pub fn outbox(&mut self) -> &mut Outbox {
        &mut self.outbox
    }

    /// The number of clients that exchange lines.
    pub fn line_client_count(&self) -> usize {
        self.lines.iter().map(LineListener::client_count).sum()
    }

    /// Runs one turn, waiting at most `max_wait`. What it gives holds the replies to clients that have no socket.
    pub fn turn(&mut self, service: &mut dyn Service, max_wait: Option<Duration>) -> Result<Replies<'_>> {
        self.wait(service, max_wait)?;
        self.receive(service);
        Ok(self.commit_and_send(service))
    }

    fn wait(&mut self, service: &dyn Service, max_wait: Option<Duration>) -> Result<()> {
        if self.timing.batch_turns {
            self.batching.delay_turn(self.turn_began);
        }
        let deadline = self.next_deadline().into_iter().chain(service.next_wake()).min();
        let until_deadline = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let timeout = until_deadline.into_iter().chain(max_wait).min();
        let wait = if self.timing.precise_timers { poll::wait_precisely } else { poll::wait };
        wait(&mut self.poll, &mut self.events, timeout).context("cannot wait for the sockets")
    }

    /// When the driver has work to do even if no socket is ready.
    fn next_deadline(&self) -> Option<Instant> {
        let now = self.turn_began;
        let lines = self.lines.iter().filter_map(|lines| lines.next_deadline(now)).min();
        let http = self.http.as_ref().and_then(|http| http.next_deadline(now));
        let peers = self.peers.as_ref().map(|peers| peers.next_deadline(now));
        let batch = self.outbox.has_recipients().then(|| self.batching.next_release());
        [lines, http, peers, batch].into_iter().flatten().min()
    }

    fn receive(&mut self, service: &mut dyn Service) {
        let now = Instant::now();
        self.turn_began = now;
        let mut should_wake = service.next_wake().is_some_and(|due| due <= now);
        for event in &self.events {
            match (event.token(), &mut self.http, &mut self.peers) {
                (WAKER, ..) => should_wake = true,
                (PEER_SOCKET, _, Some(peers)) => peers.mark_readable(),
                (HTTP_LISTENER | Token(FIRST_HTTP_CONNECTION..), Some(http), _) => http.mark_ready(now, event),
                _ => {
                    for lines in &mut self.lines {
                        lines.mark_ready(now, event);
                    }
                }
            }
        }
        let out = &mut self.outbox;
        if should_wake {
            service.wake(now, out);
        }
        for lines in &mut self.lines {
            lines.receive(now, self.poll.registry(), service, out);
        }
        if let Some(http) = &mut self.http {
            http.receive(now, self.poll.registry(), service, out);
        }
        if let Some(peers) = &mut self.peers {
            peers.receive(now, service, out);
        }
    }

    /// The second half of a turn: commits, and sends the replies with one system call for each client that has any.
    pub fn commit_and_send(&mut self, service: &mut dyn Service) -> Replies<'_> {
        let line_clients = self.line_client_count();
        let mut replies = self.outbox.commit(self.turn_began, service);
        let now = Instant::now();
        self.recipients.clear();
        replies.drain_recipients(self.batching.release(now), &mut self.recipients);
        self.batching.count_writes(self.recipients.len(), line_clients);
        for lines in &mut self.lines {
            lines.send(now, &self.recipients, &mut replies);
        }
        if let Some(http) = &mut self.http {
            http.send(now, &mut replies);
        }
        if let Some(peers) = &mut self.peers {
            peers.send(now, &mut replies);
        }
        replies
    }

    /// Commits and sends for the last time, holding nothing back for a batch.
    pub fn finish(&mut self, service: &mut dyn Service) {
        self.batching = Batching::new(Instant::now());
        self.commit_and_send(service);
    }
}
