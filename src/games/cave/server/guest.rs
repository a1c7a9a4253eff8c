//! The window's line to a friend's cave, over the peer link.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::{Context as _, Result};

use super::porch::PURPOSE;
use crate::games::cave::text;
use crate::games::cave::wire::{Report, Request, Tone};
use crate::net::Code;
use crate::net::transport::{Channel, ConnectError, ConnectOptions, Event, PeerId, Transport};
use crate::platform::network::{Socket, TransportSocket};

pub struct Guest {
    wire: TransportSocket,
    callee: ConnectOptions,
    host: Option<PeerId>,
}

/// One report a line. Whatever is not one is passed over.
pub fn read_reports(bytes: &[u8]) -> impl Iterator<Item = Report> {
    bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

impl Guest {
    pub fn call(addresses: Vec<SocketAddr>, code: Option<Code>) -> Result<Self> {
        let wire = TransportSocket {
            transport: Transport::new(Instant::now(), PURPOSE),
            socket: Socket::bind(None, 0).context("cannot open a socket")?,
        };
        let mut guest = Self { wire, callee: ConnectOptions { addresses, code, key: None }, host: None };
        guest.call_again(None);
        Ok(guest)
    }

    pub fn call_again(&mut self, code: Option<Code>) {
        self.callee.code = code.or(self.callee.code.take());
        self.wire.transport.connect(Instant::now(), self.callee.clone());
    }

    pub fn send(&mut self, request: &Request) {
        if let (Some(host), Ok(message)) = (self.host, serde_json::to_vec(request)) {
            self.wire.transport.send(host, Channel::Control, &message);
        }
    }

    pub fn turn(&mut self, now: Instant) -> Vec<Report> {
        let mut reports = Vec::new();
        self.wire.receive(now);
        while let Some(event) = self.wire.transport.poll_event() {
            let ended = |why: String| [Report::Text(Tone::Refusal, text::line(&why).into()), Report::Ended(false)];
            match event {
                Event::Connected(host, _) => self.host = Some(host),
                Event::Message(_, message) => reports.extend(read_reports(&message)),
                Event::Disconnected(peer) if self.host == Some(peer) => {
                    reports.extend(ended("The line to the cave is lost.".into()))
                }
                Event::ConnectFailed(ConnectError::WrongCode) => {
                    reports.extend([Report::Text(Tone::Refusal, "That code is wrong.".into()), Report::NeedsCode])
                }
                Event::ConnectFailed(failure) => {
                    self.callee.code.take_if(|_| failure == ConnectError::HasNoCode);
                    reports.extend(ended(format!("The call failed: {failure}.")));
                }
                Event::Disconnected(_) | Event::Unreliable(..) => {}
            }
            if matches!(reports.last(), Some(Report::Ended(_) | Report::NeedsCode)) {
                self.host.take().into_iter().for_each(|host| self.wire.transport.close(now, host));
            }
        }
        self.wire.flush(now);
        reports
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        self.host.into_iter().for_each(|host| self.wire.transport.send(host, Channel::Control, &[]));
    }
}
