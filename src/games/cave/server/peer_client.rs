//! A window's connection to a friend's cave, over the peer transport.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::{Context as _, Result};

use super::{Connection, PROTOCOL};
use crate::games::cave::text;
use crate::games::cave::wire::{Report, Request, Tone, parse_reports};
use crate::net::Code;
use crate::net::transport::{Channel, ConnectError, ConnectOptions, Event, PeerId, Transport};
use crate::platform::network::{Socket, TransportSocket};

/// The client's end of a connection to a hosted cave.
pub struct PeerClient {
    socket: TransportSocket,
    options: ConnectOptions,
    host: Option<PeerId>,
}

impl PeerClient {
    pub fn connect(addresses: Vec<SocketAddr>, code: Option<Code>) -> Result<Self> {
        let socket = TransportSocket {
            transport: Transport::new(Instant::now(), PROTOCOL),
            socket: Socket::bind(None, 0).context("cannot open a socket")?,
        };
        let mut client = Self { socket, options: ConnectOptions { addresses, code, key: None }, host: None };
        client.reconnect(None);
        Ok(client)
    }

    fn send_message(&mut self, message: &[u8]) {
        if let Some(host) = self.host {
            self.socket.transport.send(host, Channel::Control, message);
        }
    }
}

impl Connection for PeerClient {
    fn reconnect(&mut self, code: Option<Code>) {
        if code.is_some() {
            self.options.code = code;
        }
        self.socket.transport.connect(Instant::now(), self.options.clone());
    }

    fn send(&mut self, request: Request) {
        self.send_message(&request.to_json());
    }

    fn poll_reports(&mut self) -> Vec<Report> {
        let now = Instant::now();
        let mut reports = Vec::new();
        self.socket.receive(now);
        while let Some(event) = self.socket.transport.poll_event() {
            match event {
                Event::Connected(host, _) => self.host = Some(host),
                Event::Message(_, message) => reports.extend(parse_reports(&message)),
                Event::Disconnected(peer) if self.host == Some(peer) => reports.extend(Report::connection_lost()),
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
            if matches!(reports.last(), Some(Report::Ended(_) | Report::NeedsCode))
                && let Some(host) = self.host.take()
            {
                self.socket.transport.close(now, host);
            }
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
