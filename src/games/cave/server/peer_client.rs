//! A window's connection to a friend's cave, over the peer transport.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::{Connection, PROTOCOL};
use crate::games::cave::text;
use crate::games::cave::wire::{Report, Request, Tone, parse_reports};
use crate::net::Code;
use crate::net::rendezvous::{Goal, Progress};
use crate::net::transport::{Channel, ConnectError, ConnectOptions, Event, PeerId, Transport};
use crate::platform::network::{Call, TransportSocket};

/// A host that is silent for this long is being waited for.
const NOTICEABLE_SILENCE: Duration = Duration::from_millis(1500);
/// The longest idle limit that a window's cave can have.
const MAX_WAIT: Duration = Duration::from_secs(240 * 60);
const MAX_KEPT_REQUESTS: usize = 50;

/// The client's end of a connection to a hosted cave. Once the player is in, it comes back by itself after any gap.
pub struct PeerClient {
    socket: TransportSocket,
    options: ConnectOptions,
    host: Option<PeerId>,
    /// What the session can be resumed with.
    token: Option<String>,
    /// When the host was last heard, while the session is being resumed.
    lost_at: Option<Instant>,
    silence: Duration,
    /// The latest requests, in case they were lost, and how many there have been.
    sent: VecDeque<Vec<u8>>,
    sent_count: u64,
}

impl PeerClient {
    pub fn connect(Call { socket, addresses, code }: Call) -> Self {
        let socket = TransportSocket { transport: Transport::new(Instant::now(), PROTOCOL), socket };
        let mut client = Self {
            socket,
            options: ConnectOptions { addresses, code, key: None },
            host: None,
            token: None,
            lost_at: None,
            silence: Duration::ZERO,
            sent: VecDeque::new(),
            sent_count: 0,
        };
        client.reconnect(None);
        client
    }

    fn send_message(&mut self, message: &[u8]) {
        if let Some(host) = self.host {
            self.socket.transport.send(host, Channel::Control, message);
        }
    }

    fn forget_session(&mut self) {
        self.token = None;
        self.lost_at = None;
        self.sent.clear();
        self.sent_count = 0;
    }

    fn handle_report(&mut self, report: Report, reports: &mut Vec<Report>) {
        match report {
            Report::Resumable { token, received } => {
                self.token = Some(token);
                let mut sent = std::mem::take(&mut self.sent);
                // The rest have arrived, and may hold a password.
                sent.drain(..sent.len().saturating_sub(self.sent_count.saturating_sub(received) as usize));
                if self.lost_at.take().is_some() {
                    self.sent_count = received.saturating_add(sent.len() as u64);
                    for request in &sent {
                        self.send_message(request);
                    }
                }
                self.sent = sent;
            }
            Report::NotResumed => {
                self.forget_session();
                reports.push(report);
            }
            // The greeting on a new connection is not for a player who is in already.
            Report::Text(..) if self.lost_at.is_some() => {}
            _ => reports.push(report),
        }
    }

    fn handle_event(&mut self, now: Instant, event: Event, reports: &mut Vec<Report>) {
        match event {
            Event::Connected(host, info) => {
                self.host = Some(host);
                // The token is for this host alone.
                self.options.key = Some(info.key);
                if let Some(token) = self.token.clone() {
                    self.send_message(&Request::Resume(token).to_json());
                }
            }
            Event::Message(_, message) => {
                for report in parse_reports(&message) {
                    self.handle_report(report, reports);
                }
            }
            Event::Disconnected(peer) if self.host == Some(peer) && self.token.is_some() => {
                self.host = None;
                self.lost_at.get_or_insert(now - self.silence);
                self.socket.transport.connect(now, self.options.clone());
            }
            Event::Disconnected(peer) if self.host == Some(peer) => reports.extend(Report::connection_lost()),
            Event::ConnectFailed(ConnectError::NoAnswer) if self.lost_at.is_some_and(|at| now - at < MAX_WAIT) => {
                self.socket.transport.connect(now, self.options.clone());
            }
            Event::ConnectFailed(_) if self.lost_at.is_some() => reports.extend(Report::connection_lost()),
            Event::ConnectFailed(ConnectError::WrongCode) => {
                reports.extend([Report::Text(Tone::Refusal, "That code is wrong.".into()), Report::NeedsCode]);
            }
            Event::ConnectFailed(error) => {
                if error == ConnectError::HasNoCode {
                    self.options.code = None;
                }
                let message = text::line(&format!("The call failed: {error}.")).into_owned();
                reports.extend([Report::Text(Tone::Refusal, message), Report::Ended(false)]);
            }
            Event::Disconnected(_) | Event::Unreliable(..) => {}
        }
    }
}

impl Connection for PeerClient {
    fn reconnect(&mut self, code: Option<Code>) {
        if code.is_some() {
            self.options.code = code;
        }
        self.forget_session();
        self.options.key = None;
        self.socket.transport.connect(Instant::now(), self.options.clone());
    }

    fn send(&mut self, request: Request) {
        if self.host.is_none() && self.lost_at.is_none() {
            return;
        }
        let message = request.to_json();
        if self.lost_at.is_none() {
            self.send_message(&message);
        }
        self.sent.drain(..self.sent.len().saturating_sub(MAX_KEPT_REQUESTS - 1));
        self.sent.push_back(message);
        self.sent_count = self.sent_count.saturating_add(1);
    }

    fn waiting_for(&self) -> Option<Duration> {
        self.lost_at.map(|at| at.elapsed()).or(Some(self.silence).filter(|&silence| silence >= NOTICEABLE_SILENCE))
    }

    fn poll_reports(&mut self) -> Vec<Report> {
        let now = Instant::now();
        let mut reports = Vec::new();
        self.socket.receive(now);
        while let Some(event) = self.socket.transport.poll_event() {
            self.handle_event(now, event, &mut reports);
            if matches!(reports.last(), Some(Report::Ended(_) | Report::NeedsCode)) {
                self.forget_session();
                if let Some(host) = self.host.take() {
                    self.socket.transport.close(now, host);
                }
            }
        }
        self.silence = self.host.map_or(Duration::ZERO, |host| self.socket.transport.silence(now, host));
        // A host that was found by its invite is looked up again, since either address may have changed.
        let is_lost = self.waiting_for().is_some();
        self.socket.socket.set_goal(if is_lost { Goal::Find } else { Goal::Rest });
        if let Progress::Found(route) = self.socket.socket.progress(now) {
            self.options.addresses = vec![route.address];
        }
        self.socket.flush(now);
        reports
    }
}

impl Drop for PeerClient {
    fn drop(&mut self) {
        // An empty message says goodbye.
        self.send_message(&[]);
    }
}
