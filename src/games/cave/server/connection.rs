//! A window's connection to a monitor: in this program, in another on this PC, or at a friend's.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::CaveServer;
use super::control::{self, ControlRequest};
use super::peer_client::PeerClient;
use crate::games::cave::wire::{Report, Request, parse_reports};
use crate::net::Code;
use crate::platform::clipboard;
use crate::platform::control::ControlClient;
pub use crate::platform::network::Call;
use crate::serve::ClientId;
use crate::store::Disk;

/// The window stands still while it waits for another Coinbox.
const CONTROL_TIMEOUT: Duration = Duration::from_secs(3);

/// A window's connection to a cave. Dropping it leaves the cave at no cost.
pub trait Connection {
    /// Enters the cave again after [`Report::Ended`], or with a code after [`Report::NeedsCode`].
    fn reconnect(&mut self, code: Option<Code>);

    fn send(&mut self, request: Request);

    /// For how long the cave has not answered, if that is long enough to tell the player.
    fn waiting_for(&self) -> Option<Duration> {
        None
    }

    /// Does one frame's work without waiting, and gives the reports that have arrived.
    fn poll_reports(&mut self) -> Vec<Report>;
}

/// Connects to a cave that this window runs, as the local player `name`.
pub fn in_process(server: CaveServer, name: &str) -> Box<dyn Connection> {
    let mut connection = InProcess { server, name: name.into(), client: None };
    connection.reconnect(None);
    Box::new(connection)
}

/// Connects as the local player `name` to the Coinbox that is running the data folder's cave, if one is and answers.
pub fn to_running_cave(disk: &Arc<dyn Disk>, name: &str) -> Option<Box<dyn Connection>> {
    let client = join(&**disk, name).inspect_err(|error| log::debug!("no running cave to join: {error:#}")).ok()?;
    Some(Box::new(OtherProcess { disk: Arc::clone(disk), name: name.into(), client: Some(client), has_ended: false }))
}

/// Begins to connect to a friend's cave.
pub fn to_peer(call: Call) -> Box<dyn Connection> {
    Box::new(PeerClient::connect(call))
}

struct InProcess {
    server: CaveServer,
    name: String,
    client: Option<ClientId>,
}

impl Connection for InProcess {
    fn reconnect(&mut self, _: Option<Code>) {
        let out = self.server.driver.outbox();
        if let Some(old) = self.client {
            out.remove(old);
        }
        let client = *self.client.insert(out.open());
        self.server.service.monitor.add_local_player(Instant::now(), client, &self.name, out);
    }

    fn send(&mut self, request: Request) {
        if let Some(client) = self.client {
            self.server.service.monitor.handle_request(Instant::now(), client, request, self.server.driver.outbox());
        }
    }

    fn poll_reports(&mut self) -> Vec<Report> {
        let mut reports = Vec::new();
        match (self.server.turn(Some(Duration::ZERO)), self.client) {
            (Ok(mut replies), Some(client)) => reports.extend(parse_reports(&replies.take(client))),
            (Ok(_), None) => {}
            (Err(error), _) => log::warn!("{error:#}"),
        }
        reports.extend(self.server.poll_router_status().map(Report::event));
        if let Some(news) = self.server.poll_publication() {
            reports.push(Report::event(news.publication.to_string()));
            if let Some(invite) = news.invite {
                let copied = if clipboard::copy(&invite.link()).is_ok() { " It is on the clipboard." } else { "" };
                reports.push(Report::event(format!("The invite is {invite}.{copied}")));
            }
        }
        reports
    }
}

impl Drop for InProcess {
    fn drop(&mut self) {
        // All that was shown has been saved, and the next start does the rest if this cannot.
        if let Err(error) = self.server.close() {
            log::warn!("{error:#}");
        }
    }
}

fn join(disk: &dyn Disk, name: &str) -> Result<ControlClient> {
    let mut client = control::connect(disk, CONTROL_TIMEOUT)?.context("nobody is running the cave")?;
    client.send(&serde_json::to_vec(&ControlRequest::Play(name.into()))?)?;
    Ok(client)
}

struct OtherProcess {
    disk: Arc<dyn Disk>,
    name: String,
    client: Option<ControlClient>,
    /// The window has been given [`Report::Ended`].
    has_ended: bool,
}

impl OtherProcess {
    fn send_line(&mut self, line: &[u8]) {
        if let Some(client) = &mut self.client
            && client.send(line).is_err()
        {
            self.client = None;
        }
    }
}

impl Connection for OtherProcess {
    fn reconnect(&mut self, _: Option<Code>) {
        self.client = join(&*self.disk, &self.name).ok();
        self.has_ended = false;
    }

    fn send(&mut self, request: Request) {
        self.send_line(&request.to_json());
    }

    fn poll_reports(&mut self) -> Vec<Report> {
        let mut reports = Vec::new();
        if let Some(client) = &mut self.client
            && client.poll_lines(&mut |line| reports.extend(parse_reports(line))).is_err()
        {
            self.client = None;
        }
        self.has_ended |= reports.iter().any(|report| matches!(report, Report::Ended(_)));
        if self.client.is_none() && !self.has_ended {
            self.has_ended = true;
            reports.extend(Report::connection_lost());
        }
        reports
    }
}

impl Drop for OtherProcess {
    fn drop(&mut self) {
        // An empty message says goodbye.
        self.send_line(&[]);
    }
}
