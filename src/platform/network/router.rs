//! Asking the home router, by UPnP or NAT-PMP, to pass a port on to this PC.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};
use igd_next::{AddPortError, Gateway, PortMappingProtocol, SearchOptions};
use natpmp::{Natpmp, Protocol, Response};

use super::addresses;
use crate::job::Job;

const SEARCH_TIME: Duration = Duration::from_secs(4);
const NAT_PMP_TIME: Duration = Duration::from_millis(800);
/// If the game is killed, the router closes the port by itself after this long.
const LEASE: Duration = Duration::from_secs(20 * 60);
/// After a failure the router is asked again this much later.
const RETRY_AFTER: Duration = Duration::from_secs(30);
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

/// A port mapping that is kept until this is dropped. The calls to the router block, so they run in a job.
pub struct PortOpener {
    state: Forwarding,
    changes: Receiver<Forwarding>,
    stop: Sender<()>,
    job: Job<()>,
}

impl PortOpener {
    /// Starts asking the router to forward UDP `port`.
    pub fn start(port: u16) -> Self {
        let (report, changes) = channel();
        let (stop, stopped) = channel();
        let job = Job::start(move || keep_open(port, &report, &stopped));
        Self { state: Forwarding::Asking, changes, stop, job }
    }

    /// Returns the state if it has changed since it was last asked for.
    pub fn poll_change(&mut self) -> Option<&Forwarding> {
        self.state = self.changes.try_iter().find(|state| *state != self.state)?;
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

/// A port that a router has opened.
enum Mapping {
    Upnp(Box<Gateway>, SocketAddr),
    NatPmp { inside_port: u16, outside: SocketAddr },
}

impl Mapping {
    /// Opens the port, or renews its lease. The router is looked for each time, since it may have been restarted.
    fn open(port: u16) -> Result<Self> {
        Self::open_by_nat_pmp(port)
            .inspect_err(|error| log::debug!("NAT-PMP: {error:#}"))
            .or_else(|_| Self::open_by_upnp(port))
    }

    fn outside(&self) -> SocketAddr {
        match *self {
            Self::Upnp(_, outside) | Self::NatPmp { outside, .. } => outside,
        }
    }

    fn open_by_nat_pmp(port: u16) -> Result<Self> {
        let Response::Gateway(gateway) = ask_by_nat_pmp(Natpmp::send_public_address_request)? else {
            bail!("the router would not tell its address");
        };
        let outside = IpAddr::V4(*gateway.public_address());
        check_public(outside)?;
        let seconds = LEASE.as_secs() as u32;
        let Response::UDP(mapping) =
            ask_by_nat_pmp(|router| router.send_port_mapping_request(Protocol::UDP, port, port, seconds))?
        else {
            bail!("the router refused to open port {port}");
        };
        Ok(Self::NatPmp { inside_port: port, outside: SocketAddr::new(outside, mapping.public_port()) })
    }

    fn open_by_upnp(port: u16) -> Result<Self> {
        let mut options = SearchOptions::default();
        options.timeout = Some(SEARCH_TIME);
        let router = igd_next::search_gateway(options)
            .inspect_err(|error| log::debug!("UPnP: {error}"))
            .ok()
            .context("no router answered; UPnP may be off in its settings")?;
        let outside = router.get_external_ip().ok().context("the router would not tell its address")?;
        check_public(outside)?;
        let own_ip = addresses::local_ip_for(router.addr).context("there is no route to the router")?;
        forward(&router, SocketAddr::new(own_ip, port))?;
        log::info!("UPnP: the router at {} forwards {outside} port {port} to {own_ip}", router.addr);
        Ok(Self::Upnp(Box::new(router), SocketAddr::new(outside, port)))
    }

    fn close(self) -> Result<()> {
        match self {
            Self::Upnp(router, outside) => router.remove_port(PortMappingProtocol::UDP, outside.port())?,
            Self::NatPmp { inside_port, .. } => {
                ask_by_nat_pmp(|router| router.send_port_mapping_request(Protocol::UDP, inside_port, 0, 0))?;
            }
        }
        Ok(())
    }
}

/// Sends one request to the default gateway, and waits briefly for its response.
fn ask_by_nat_pmp(send: impl FnOnce(&mut Natpmp) -> natpmp::Result<()>) -> Result<Response> {
    let mut router = Natpmp::new()?;
    send(&mut router)?;
    let began = Instant::now();
    loop {
        match router.read_response_or_retry() {
            Err(natpmp::Error::NATPMP_TRYAGAIN) if began.elapsed() < NAT_PMP_TIME => {
                std::thread::sleep(Duration::from_millis(20))
            }
            response => return Ok(response?),
        }
    }
}

/// Keeps a port open until `stopped` gets a message, trying again after each failure, and then closes it.
fn keep_open(port: u16, report: &Sender<Forwarding>, stopped: &Receiver<()>) {
    let mut last_mapping = None;
    loop {
        let (state, wait) = match Mapping::open(port) {
            Ok(mapping) => (Forwarding::Open(last_mapping.insert(mapping).outside()), LEASE / 2),
            Err(error) => (Forwarding::Failed(format!("{error:#}")), RETRY_AFTER),
        };
        log::debug!("{state}");
        let _ = report.send(state);
        if stopped.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
            break;
        }
    }
    if let Some(Err(error)) = last_mapping.map(Mapping::close) {
        log::warn!("the router would not close the port: {error:#}");
    }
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

/// Refuses a router's outside address at which nobody on the Internet could reach it.
fn check_public(outside: IpAddr) -> Result<()> {
    let IpAddr::V4(ip) = outside else { bail!("the router has no IPv4 address on the Internet") };
    match ip.octets() {
        // The last two are what providers use behind a NAT of their own.
        [10, ..] | [172, 16..32, ..] | [192, 168, ..] | [100, 64..128, ..] | [192, 0, 0, _] => {
            bail!("the router is itself behind another ({ip})")
        }
        [0 | 127 | 224.., ..] | [169, 254, ..] | [198, 18 | 19, ..] => {
            bail!("the router has no address on the Internet (it says {ip})")
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_address_is_announced() {
        let error = |ip: &str| check_public(ip.parse().unwrap()).unwrap_err().to_string();
        for ip in [
            "0.0.0.0",
            "0.1.2.3",
            "127.0.0.1",
            "169.254.1.1",
            "198.18.0.1",
            "224.0.0.1",
            "240.0.0.1",
            "255.255.255.255",
        ] {
            assert!(error(ip).contains("no address on the Internet"), "{ip}");
        }
        for ip in ["10.0.0.1", "172.31.0.1", "192.168.1.1", "100.127.0.1", "192.0.0.2"] {
            assert!(error(ip).contains("behind another"), "{ip}");
        }
        assert!(
            ["100.128.0.1", "172.32.0.1", "198.51.100.1"].iter().all(|ip| check_public(ip.parse().unwrap()).is_ok())
        );
    }
}
