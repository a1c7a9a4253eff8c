//! The cave joined to its database and its sockets, and a window's connection to a cave.

mod backups;
pub(super) mod connection;
mod control;
mod peer_client;
mod service;
mod storage;
mod web;
mod web_guard;

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use anyhow::{Result, bail};

use super::TITLE;
use super::monitor::MonitorConfig;
use super::wire::{MAX_LINE_BYTES, MAX_REQUEST_BYTES};
use crate::net::discovery::Listing;
use crate::net::rendezvous::{Announcement, Announcer, Invite};
use crate::net::transport::{Channel, Protocol};
use crate::net::{Admission, Code, Text, random_bytes};
use crate::platform::network::{InternetConfig, PortOpener, addresses};
use crate::platform::server::{Driver, LineLimits, PeerConfig, Timing};
use crate::prefs::{PORT, Prefs};
use crate::serve::Replies;
use crate::store::Disk;
pub(super) use backups::restore;
use connection::Connection;
pub(super) use control::run_admin_command;
use service::CaveService;
pub(super) use storage::read_stored_world;
use web::WebSessions;
pub(super) use web_guard::WebConfig;

/// A client's message is one request, or empty for goodbye. The server's is any number of reports, one a line.
const PROTOCOL: Protocol =
    Protocol { name: "cave 2", max_bytes_from_client: MAX_REQUEST_BYTES, max_bytes_from_server: 2 << 20 };

const TELNET_LIMITS: LineLimits = LineLimits {
    max_clients: 4000,
    max_line_bytes: MAX_LINE_BYTES,
    max_unsent_bytes: 1 << 20,
    max_unsent_bytes_in_all: 8 << 20,
    max_bytes_per_second: 1 << 20,
    max_bytes_per_turn: 4 << 10,
};

/// How a cave is opened to friends' windows.
pub struct PeerOptions {
    /// `None` for every address.
    pub bind: Option<IpAddr>,
    pub port: u16,
    /// With none, anyone may join.
    pub code: Option<Code>,
    /// Whether to ask the router to forward the port.
    pub upnp: bool,
    /// `Some` if it is to be found on the Internet by an invite.
    pub internet: Option<InternetConfig>,
}

impl PeerOptions {
    /// The options of a cave that is hosted from its menu, with a new code.
    pub fn of_menu(prefs: &Prefs, on_the_internet: bool) -> Result<Self> {
        let internet = on_the_internet.then(|| InternetConfig::of(prefs)).transpose()?;
        Ok(Self { bind: None, port: prefs.get(&PORT) as u16, code: Some(Code::generate()), upnp: false, internet })
    }
}

/// What friends need in order to join a hosted cave.
pub(super) struct Invitation {
    pub address: SocketAddr,
    pub code: Option<Code>,
}

impl Invitation {
    /// The address and the code, in words for a person.
    pub fn text(&self) -> String {
        let own: Vec<String> = addresses::own(self.address).into_iter().take(3).map(addresses::format).collect();
        let code = self.code.as_ref().map_or("Anyone may join.".into(), |code| format!("Code: {code}"));
        format!("Address: {}\n{code}", own.join(" or "))
    }
}

/// A running cave: the service on a server driver.
pub(super) struct CaveServer {
    driver: Driver,
    service: CaveService,
    port_opener: Option<PortOpener>,
    announcer: Option<(Invite, Announcer)>,
    /// Whether the operator was last told that saving fails.
    reported_save_error: bool,
}

impl CaveServer {
    /// Opens the data folder's cave, which only the control socket can reach at first.
    pub fn open(disk: &dyn Disk, config: MonitorConfig) -> Result<Self> {
        let mut driver = Driver::new(Timing { batch_turns: true, ..Timing::default() })?;
        let monitor = match storage::open(disk, config) {
            Ok(monitor) => {
                if let Err(error) = driver.listen_control(&control::folder(disk)) {
                    log::warn!("commands and other windows cannot reach this cave: {error:#}");
                }
                monitor
            }
            Err(error) if config.must_save => return Err(error),
            Err(error) => storage::open_unsaved(disk, config, &error)?,
        };
        let service = CaveService::new(monitor, &driver);
        Ok(Self { driver, service, port_opener: None, announcer: None, reported_save_error: false })
    }

    /// Listens for telnet clients. Gives the address that was bound.
    pub fn listen_telnet(&mut self, address: SocketAddr) -> Result<SocketAddr> {
        self.driver.listen_tcp(address, TELNET_LIMITS)
    }

    /// Serves the web page. Gives the address that was bound.
    pub fn listen_web(&mut self, address: SocketAddr, config: WebConfig) -> Result<SocketAddr> {
        let bound = self.driver.listen_http(address)?;
        self.service.web = WebSessions::new(WebConfig { port: bound.port(), ..config });
        Ok(bound)
    }

    /// Listens for friends' windows, and lists the cave on the LAN under `host_name`.
    pub fn host(&mut self, options: PeerOptions, host_name: &str) -> Result<Invitation> {
        let PeerOptions { bind, port, code, upnp, internet } = options;
        let peers = self.driver.listen_peers(PeerConfig {
            ip: bind,
            port,
            protocol: PROTOCOL,
            code: code.clone(),
            channel: Channel::Control,
            max_backlog_bytes: PROTOCOL.max_bytes_from_server,
        })?;
        peers.advertise(Listing {
            room: random_bytes(),
            name: Text::new(host_name),
            game: Text::new(TITLE),
            players: 0,
            playing: true,
            admission: if code.is_some() { Admission::CodeOnly } else { Admission::Open },
        });
        let address = peers.address();
        self.announcer = internet.map(|config| (peers.publish(&config), Announcer::default()));
        self.port_opener = upnp.then(|| PortOpener::start(address.port()));
        Ok(Invitation { address, code })
    }

    /// Makes Ctrl-C end the wait in [`CaveServer::turn`].
    pub fn watch_interrupt(&self) -> Result<()> {
        self.driver.watch_interrupt()
    }

    /// Runs one turn of the driver, waiting at most `max_wait`.
    pub fn turn(&mut self, max_wait: Option<Duration>) -> Result<Replies<'_>> {
        if let Some(listing) = self.driver.peers().and_then(|peers| peers.listing_mut()) {
            listing.players = self.service.monitor.player_count().try_into().unwrap_or(u8::MAX);
        }
        self.driver.turn(&mut self.service, max_wait)
    }

    /// A line for the operator, once, when saving has begun to fail or works again.
    pub fn poll_save_status(&mut self) -> Option<&str> {
        let error = self.service.monitor.save_error();
        if error.is_some() == self.reported_save_error {
            return None;
        }
        self.reported_save_error = error.is_some();
        Some(error.unwrap_or("The cave is being saved again."))
    }

    /// A line for the host, once, when the router has answered.
    pub fn poll_router_status(&mut self) -> Option<String> {
        Some(self.port_opener.as_mut()?.poll_change()?.to_string())
    }

    /// News for the host, once for each change in how far the cave can be found on the Internet.
    pub fn poll_publication(&mut self) -> Option<Announcement> {
        let (invite, announcer) = self.announcer.as_mut()?;
        announcer.update(*invite, self.driver.peers()?.publication()?)
    }

    /// Sends everyone away at no cost to them, and saves.
    pub fn close(&mut self) -> Result<()> {
        self.service.monitor.close(self.driver.outbox());
        self.driver.finish(&mut self.service);
        if let Some(reason) = self.service.monitor.pause_reason() {
            bail!("{reason}");
        }
        Ok(())
    }
}
