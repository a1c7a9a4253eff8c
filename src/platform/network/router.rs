//! Asking the home router, by UPnP, to pass a port on to this PC.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use igd_next::{AddPortError, Gateway, PortMappingProtocol, SearchOptions};

use super::addresses;

const SEARCH_TIME: Duration = Duration::from_secs(4);
/// If the game is killed, the router closes the port by itself after this long.
const LEASE: Duration = Duration::from_secs(20 * 60);
/// How long leaving a room may wait for the router to close the port.
const CLOSING_TIME: Duration = Duration::from_millis(700);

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
                write!(out, "The router opened the port. Internet address: {}", addresses::spell(*outside))
            }
            Self::Failed(cause) => write!(out, "The port was not opened: {cause}."),
        }
    }
}

/// Keeps the port open until it is dropped. UPnP's calls block, so they run beside the loop.
pub struct PortOpener {
    state: Forwarding,
    news: Receiver<Forwarding>,
    stop: Sender<()>,
}

impl PortOpener {
    pub fn start(port: u16) -> Self {
        let ((tell, news), (stop, stopped)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            if let Err(cause) = keep_open(port, &tell, &stopped) {
                let _ = tell.send(Forwarding::Failed(format!("{cause:#}")));
            }
        });
        Self { state: Forwarding::Asking, news, stop }
    }

    pub fn state(&mut self) -> &Forwarding {
        if let Some(state) = self.news.try_iter().last() {
            self.state = state;
        }
        &self.state
    }
}

impl Drop for PortOpener {
    fn drop(&mut self) {
        if self.stop.send(()).is_ok() && matches!(self.state(), Forwarding::Open(_)) {
            let _ = self.news.recv_timeout(CLOSING_TIME);
        }
    }
}

fn keep_open(port: u16, tell: &Sender<Forwarding>, stopped: &Receiver<()>) -> Result<()> {
    let mut options = SearchOptions::default();
    options.timeout = Some(SEARCH_TIME);
    let router =
        igd_next::search_gateway(options).ok().context("no router answered; UPnP may be off in its settings")?;
    let outside = router.get_external_ip().ok().context("the router would not tell its address")?;
    ensure!(!is_behind_another(outside), "the router is itself behind another ({outside}); let a friend host");
    let inside = SocketAddr::new(addresses::facing(router.addr).context("there is no route to the router")?, port);
    forward(&router, inside)?;
    let _ = tell.send(Forwarding::Open((outside, port).into()));
    while stopped.recv_timeout(LEASE / 2) == Err(RecvTimeoutError::Timeout) {
        forward(&router, inside)?;
    }
    router.remove_port(PortMappingProtocol::UDP, port).ok().context("the router would not close the port")
}

fn forward(router: &Gateway, inside: SocketAddr) -> Result<()> {
    let add = |seconds: u32| router.add_port(PortMappingProtocol::UDP, inside.port(), inside, seconds, "Coinbox");
    match add(LEASE.as_secs() as u32) {
        Err(AddPortError::OnlyPermanentLeasesSupported) => add(0),
        other => other,
    }
    .map_err(|cause| match cause {
        AddPortError::PortInUse => anyhow::anyhow!("the router already passes port {} to another PC", inside.port()),
        _ => anyhow::anyhow!("the router refused to open port {}", inside.port()),
    })
}

/// Private addresses, and 100.64.0.0/10, which providers use behind a NAT of their own.
fn is_behind_another(outside: IpAddr) -> bool {
    matches!(outside, IpAddr::V4(ip) if ip.is_private() || ip.to_bits() >> 22 == 0x6440_0000 >> 22)
}
