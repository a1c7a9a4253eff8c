//! Addresses as people type them, and this PC's own.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, ensure};
use if_addrs::{IfAddr, Interface};

use crate::job::Job;
use crate::net::DEFAULT_PORT;

/// A resolver usually turns to its second server after five seconds.
const LOOK_UP_TIME: Duration = Duration::from_secs(10);
const MAX_FOUND: usize = 4;
const MAX_LETTERS: usize = 260;
/// How the names of virtual interfaces begin, on Linux, Windows and macOS.
const VIRTUAL_INTERFACES: &[&str] = &[
    "docker",
    "br-",
    "virbr",
    "lxc",
    "lxd",
    "podman",
    "cni",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "vethernet",
    "tun",
    "utun",
    "tap",
    "wg",
    "tailscale",
    "zt",
];
/// Addresses that no home network has, so that the route to them is the default one.
const SOMEWHERE_ELSE: [IpAddr; 2] =
    [IpAddr::V4(Ipv4Addr::new(203, 0, 113, 254)), IpAddr::V6(Ipv6Addr::new(0x2001, 0xdb8, 0xffff, 0, 0, 0, 0, 1))];

/// Splits `name`, `name:port`, `1.2.3.4`, `::1` or `[::1]:port` into a host and a port.
pub fn split(typed: &str, default_port: u16) -> Result<(String, u16)> {
    let typed = typed.trim();
    ensure!((1..=MAX_LETTERS).contains(&typed.len()), "an address is a name or a number, such as 192.168.1.20");
    let is_bare_ipv6 = typed.matches(':').count() > 1 && !typed.contains("]:");
    let (host, port) = match typed.rsplit_once(':').filter(|_| !is_bare_ipv6) {
        Some((host, port)) => {
            let port = port.trim().parse().ok().filter(|&port| port != 0);
            (host, port.with_context(|| format!("{typed:?}: the port must be a number from 1 to 65535"))?)
        }
        None => (typed, default_port),
    };
    Ok((host.trim().trim_matches(['[', ']']).to_owned(), port))
}

/// A DNS look-up that runs in a job.
pub struct LookUp {
    found: Job<Result<Vec<SocketAddr>>>,
    deadline: Instant,
}

impl LookUp {
    pub fn start(typed: &str, default_port: u16) -> Result<Self> {
        let (host, port) = split(typed, default_port)?;
        let found = Job::start(move || {
            let found = (host.as_str(), port).to_socket_addrs().map(|found| found.take(MAX_FOUND).collect());
            found.map_err(|_| anyhow!("no computer named {host:?} was found; check the spelling"))
        });
        Ok(Self { found, deadline: Instant::now() + LOOK_UP_TIME })
    }

    /// Returns the result, or `None` while it may still come.
    pub fn poll(&self) -> Option<Result<Vec<SocketAddr>>> {
        self.found.poll().or_else(|| (Instant::now() >= self.deadline).then(too_slow))
    }
}

/// Looks up an address, blocking for a few seconds at most.
pub(crate) fn look_up(typed: &str, default_port: u16) -> Result<Vec<SocketAddr>> {
    LookUp::start(typed, default_port)?.found.wait_timeout(LOOK_UP_TIME).unwrap_or_else(too_slow)
}

fn too_slow() -> Result<Vec<SocketAddr>> {
    Err(anyhow!("the name could not be looked up in time; check the network"))
}

/// Writes an address as people should type it.
pub(crate) fn format(address: SocketAddr) -> String {
    if address.port() == DEFAULT_PORT { address.ip().to_string() } else { address.to_string() }
}

/// The address of this PC from which datagrams to `other` leave. Nothing is sent to learn it.
pub(crate) fn local_ip_for(other: SocketAddr) -> Option<IpAddr> {
    let any: IpAddr = if other.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((any, 0)).ok()?;
    socket.connect(other).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

fn interfaces() -> impl Iterator<Item = Interface> {
    if_addrs::get_if_addrs().unwrap_or_default().into_iter()
}

/// Whether an interface is a VPN's, or leads to containers or virtual machines on this PC.
fn is_virtual(interface: &Interface) -> bool {
    let name = interface.name.to_lowercase();
    VIRTUAL_INTERFACES.iter().any(|prefix| name.starts_with(prefix))
}

/// Returns the addresses at which a socket that is bound to `bound` can be reached, the likeliest first: IPv4 before
/// IPv6, real interfaces before virtual ones, and then the one that leads to the Internet.
pub fn own(bound: SocketAddr) -> Vec<SocketAddr> {
    if !bound.ip().is_unspecified() {
        return vec![bound];
    }
    let outbound = SOMEWHERE_ELSE.map(|elsewhere| local_ip_for((elsewhere, DEFAULT_PORT).into()));
    let mut usable: Vec<Interface> = interfaces()
        .filter(|interface| interface.is_oper_up() && !interface.is_loopback() && !interface.is_link_local())
        .filter(|interface| interface.ip().is_ipv4() || bound.is_ipv6())
        .collect();
    usable.sort_by_key(|interface| {
        (interface.ip().is_ipv6(), is_virtual(interface), !outbound.contains(&Some(interface.ip())))
    });
    if usable.is_empty() {
        return vec![(Ipv4Addr::LOCALHOST, bound.port()).into()];
    }
    usable.iter().map(|interface| (interface.ip(), bound.port()).into()).collect()
}

/// An IPv4 subnet that this PC is on.
pub struct Network {
    pub broadcast: Ipv4Addr,
    mask: Ipv4Addr,
}

impl Network {
    pub fn contains(&self, ip: Ipv4Addr) -> bool {
        ip | !self.mask == self.broadcast
    }
}

/// Every IPv4 network that this PC is on, VPNs included, and loopback last.
pub(crate) fn networks() -> Vec<Network> {
    let mut networks = Vec::from_iter(interfaces().filter_map(|interface| match interface.addr {
        IfAddr::V4(own) => Some(Network { broadcast: own.ip | !own.netmask, mask: own.netmask }),
        IfAddr::V6(_) => None,
    }));
    networks.sort_by_key(|network| network.broadcast.is_loopback());
    networks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_type_them() {
        let cases = [
            (" example ", "example", 5000),
            ("example: 77\n", "example", 77),
            ("127.0.0.1:1", "127.0.0.1", 1),
            ("::1", "::1", 5000),
            ("[::1]", "::1", 5000),
            ("[fe80::1%eth0]:9", "fe80::1%eth0", 9),
        ];
        for (typed, host, port) in cases {
            assert_eq!(split(typed, 5000).unwrap(), (host.to_owned(), port));
        }
        for typed in ["", "example:", "example:0", "example:65536"] {
            assert!(split(typed, 5000).is_err(), "{typed}");
        }
    }
}
