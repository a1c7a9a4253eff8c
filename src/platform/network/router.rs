//! Asking the home router, by UPnP, to pass a port on to this PC.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use igd_next::{AddPortError, Gateway, PortMappingProtocol, SearchOptions};

use super::addresses;
use crate::job::Job;

const SEARCH_TIME: Duration = Duration::from_secs(4);
/// If the game is killed, the router closes the port by itself after this long.
const LEASE: Duration = Duration::from_secs(20 * 60);
/// How long leaving a room may wait for the router to close the port.
const CLOSING_TIME: Duration = Duration::from_millis(700);

/// The state of a request to the router to forward a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Forwarding {
    Asking,
    /// Where the room is on the Internet.
    Open(SocketAddr),
    Failed(String),
}

impl fmt::Display for Forwarding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Asking => write!(out, "Asking the router to open the port."),
            Self::Open(outside) => {
                write!(out, "The router opened the port. Internet address: {}", addresses::format(*outside))
            }
            Self::Failed(cause) => write!(out, "The port was not opened: {cause}."),
        }
    }
}

/// A UPnP port mapping that is kept until this is dropped. UPnP's calls block, so they run in a job.
pub struct PortOpener {
    state: Forwarding,
    /// Gets the public address once the port is open.
    opened: Receiver<SocketAddr>,
    stop: Sender<()>,
    job: Job<Result<()>>,
}

impl PortOpener {
    /// Starts asking the router to forward UDP `port`.
    pub fn start(port: u16) -> Self {
        let (report_opened, opened) = channel();
        let (stop, stopped) = channel();
        let job = Job::start(move || {
            keep_open(port, &report_opened, &stopped).inspect_err(|error| log::warn!("UPnP: {error:#}"))
        });
        Self { state: Forwarding::Asking, opened, stop, job }
    }

    /// Returns the state if it has changed since it was last asked for.
    pub fn poll_change(&mut self) -> Option<&Forwarding> {
        if let Ok(outside) = self.opened.try_recv() {
            self.state = Forwarding::Open(outside);
        } else if let Some(Err(error)) = self.job.poll() {
            self.state = Forwarding::Failed(format!("{error:#}"));
        } else {
            return None;
        }
        Some(&self.state)
    }

    pub fn state(&mut self) -> &Forwarding {
        while self.poll_change().is_some() {}
        &self.state
    }
}

impl Drop for PortOpener {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        if matches!(self.state(), Forwarding::Open(_)) {
            self.job.wait_timeout(CLOSING_TIME);
        }
    }
}

/// Maps the port, renews its lease until `stopped` gets a message, and then removes the mapping.
fn keep_open(port: u16, opened: &Sender<SocketAddr>, stopped: &Receiver<()>) -> Result<()> {
    let mut options = SearchOptions::default();
    options.timeout = Some(SEARCH_TIME);
    let router = igd_next::search_gateway(options)
        .inspect_err(|error| log::debug!("UPnP: {error}"))
        .ok()
        .context("no router answered; UPnP may be off in its settings")?;
    let outside = router.get_external_ip().ok().context("the router would not tell its address")?;
    ensure!(!is_behind_nat(outside), "the router is itself behind another ({outside}); let a friend host");
    let inside =
        SocketAddr::new(addresses::local_ip_for(router.addr).context("there is no route to the router")?, port);
    forward(&router, inside)?;
    log::info!("UPnP: the router at {} forwards {outside} port {port} to {inside}", router.addr);
    let _ = opened.send((outside, port).into());
    while stopped.recv_timeout(LEASE / 2) == Err(RecvTimeoutError::Timeout) {
        log::debug!("UPnP: renewing the lease of port {port}");
        forward(&router, inside)?;
    }
    log::debug!("UPnP: closing port {port}");
    router.remove_port(PortMappingProtocol::UDP, port).ok().context("the router would not close the port")
}

fn forward(router: &Gateway, inside: SocketAddr) -> Result<()> {
    let add = |seconds: u32| router.add_port(PortMappingProtocol::UDP, inside.port(), inside, seconds, "Coinbox");
    match add(LEASE.as_secs() as u32) {
        Err(AddPortError::OnlyPermanentLeasesSupported) => add(0),
        other => other,
    }
    .inspect_err(|error| log::debug!("UPnP: {error}"))
    .map_err(|error| match error {
        AddPortError::PortInUse => anyhow::anyhow!("the router already passes port {} to another PC", inside.port()),
        _ => anyhow::anyhow!("the router refused to open port {}", inside.port()),
    })
}

/// Private addresses, and 100.64.0.0/10, which providers use behind a NAT of their own.
fn is_behind_nat(outside: IpAddr) -> bool {
    matches!(outside, IpAddr::V4(ip) if ip.is_private() || ip.to_bits() >> 22 == 0x6440_0000 >> 22)
}
