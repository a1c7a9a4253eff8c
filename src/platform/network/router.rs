//! Asking the home router, by UPnP, to pass a port on to this PC.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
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

/// Keeps the port open until it is dropped. UPnP's calls block, so they run beside the loop.
pub struct PortOpener {
    state: Forwarding,
    shared: Arc<Shared>,
    work: Job<Result<()>>,
}

#[derive(Default)]
struct Shared {
    outside: OnceLock<SocketAddr>,
    is_stopped: Mutex<bool>,
    stopping: Condvar,
}

impl Shared {
    /// False if the time ran out first.
    fn stops_within(&self, time: Duration) -> bool {
        let is_stopped = self.is_stopped.lock().unwrap_or_else(PoisonError::into_inner);
        !self
            .stopping
            .wait_timeout_while(is_stopped, time, |is_stopped| !*is_stopped)
            .is_ok_and(|(_, wait)| wait.timed_out())
    }
}

impl PortOpener {
    pub fn start(port: u16) -> Self {
        let shared = Arc::<Shared>::default();
        let theirs = Arc::clone(&shared);
        Self { state: Forwarding::Asking, shared, work: Job::start(move || keep_open(port, &theirs)) }
    }

    /// The state, if it has changed since it was last asked for.
    pub fn poll_change(&mut self) -> Option<&Forwarding> {
        self.state = match (self.work.poll(), self.shared.outside.get()) {
            (Some(Err(cause)), _) => Forwarding::Failed(format!("{cause:#}")),
            (_, Some(&outside)) if self.state == Forwarding::Asking => Forwarding::Open(outside),
            _ => return None,
        };
        Some(&self.state)
    }

    pub fn state(&mut self) -> &Forwarding {
        self.poll_change();
        &self.state
    }
}

impl Drop for PortOpener {
    fn drop(&mut self) {
        *self.shared.is_stopped.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.shared.stopping.notify_one();
        if matches!(self.state(), Forwarding::Open(_)) {
            self.work.wait_timeout(CLOSING_TIME);
        }
    }
}

fn keep_open(port: u16, shared: &Shared) -> Result<()> {
    let mut options = SearchOptions::default();
    options.timeout = Some(SEARCH_TIME);
    let router =
        igd_next::search_gateway(options).ok().context("no router answered; UPnP may be off in its settings")?;
    let outside = router.get_external_ip().ok().context("the router would not tell its address")?;
    ensure!(!is_behind_another(outside), "the router is itself behind another ({outside}); let a friend host");
    let inside =
        SocketAddr::new(addresses::local_ip_for(router.addr).context("there is no route to the router")?, port);
    forward(&router, inside)?;
    let _ = shared.outside.set((outside, port).into());
    while !shared.stops_within(LEASE / 2) {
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
