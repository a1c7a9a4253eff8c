//! A UDP socket that never blocks, for IPv4 and IPv6 alike.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Registry, Token};
use socket2::{Domain, Type};

/// So that a flood cannot hold up a frame.
const MAX_DATAGRAMS_PER_RECEIVE: usize = 512;
const BUFFER_BYTES: usize = 1 << 20;

/// A non-blocking UDP socket.
pub struct Socket {
    udp: UdpSocket,
    address: SocketAddr,
    poll: Poll,
    events: Events,
    /// Whether the last `receive` left datagrams unread.
    has_unread: bool,
}

impl Socket {
    /// Binds to `ip`, or with none to every address of both families.
    pub fn bind(ip: Option<IpAddr>, port: u16) -> io::Result<Self> {
        let open = |ip: IpAddr| Self::open((ip, port).into(), |_| Ok(()));
        match ip {
            Some(ip) => open(ip),
            None => open(Ipv6Addr::UNSPECIFIED.into()).or_else(|error| match error.kind() {
                ErrorKind::AddrInUse => Err(error),
                _ => open(Ipv4Addr::UNSPECIFIED.into()),
            }),
        }
    }

    /// Binds a socket for broadcasts. Every socket that shares the port gets its own copy of one.
    pub fn for_broadcasts(port: u16) -> io::Result<Self> {
        Self::open((Ipv4Addr::UNSPECIFIED, port).into(), |socket| {
            socket.set_reuse_address(port != 0)?;
            #[cfg(target_vendor = "apple")]
            socket.set_reuse_port(port != 0)?;
            socket.set_broadcast(true)
        })
    }

    fn open(address: SocketAddr, prepare: impl FnOnce(&socket2::Socket) -> io::Result<()>) -> io::Result<Self> {
        let socket = socket2::Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        prepare(&socket)?;
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        // The system grants what it will; a smaller buffer only slows the sending of a level.
        let _ = socket.set_recv_buffer_size(BUFFER_BYTES);
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        let mut udp = UdpSocket::from_std(socket.into());
        let poll = Poll::new()?;
        poll.registry().register(&mut udp, Token(0), Interest::READABLE)?;
        let address = udp.local_addr()?;
        log::debug!("bound UDP {address}");
        Ok(Self { address, udp, poll, events: Events::with_capacity(1), has_unread: false })
    }

    /// Has another event loop report this socket's events. [`Socket::wait`] then only sleeps.
    pub(in crate::platform) fn move_to_poll(&mut self, registry: &Registry, token: Token) -> io::Result<()> {
        self.poll.registry().deregister(&mut self.udp)?;
        registry.register(&mut self.udp, token, Interest::READABLE)
    }

    /// Whether the last [`Socket::receive`] left datagrams unread.
    pub(in crate::platform) fn has_unread(&self) -> bool {
        self.has_unread
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Sends a datagram. One that cannot be sent is lost, as any may be.
    pub fn send(&self, to: SocketAddr, datagram: &[u8]) {
        let to = match to {
            SocketAddr::V4(to) if self.address.is_ipv6() => (to.ip().to_ipv6_mapped(), to.port()).into(),
            _ => to,
        };
        if let Err(error) = self.udp.send_to(datagram, to) {
            log::trace!("cannot send to {to}: {error}");
        }
    }

    /// Calls `handle` with each datagram that has arrived.
    pub fn receive(&mut self, mut handle: impl FnMut(SocketAddr, &[u8])) {
        let mut buffer = [0; 1500];
        for _ in 0..MAX_DATAGRAMS_PER_RECEIVE {
            match self.udp.recv_from(&mut buffer) {
                Ok((length, mut from)) => {
                    from.set_ip(from.ip().to_canonical());
                    handle(from, &buffer[..length]);
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.has_unread = false;
                    return;
                }
                // Windows reports a peer's closed port, and a datagram that is too long, as errors here.
                Err(_) => {}
            }
        }
        self.has_unread = true;
    }

    /// Sleeps until something arrives, or for `max`.
    pub fn wait(&mut self, max: Duration) {
        if !self.has_unread {
            // A signal ends the wait early, which does no harm.
            let _ = self.poll.poll(&mut self.events, Some(max));
        }
    }
}
