//! A UDP socket that never blocks, for IPv4 and IPv6 alike.

use std::collections::HashMap;
use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Registry, Token};
use quinn_udp::{RecvMeta, Transmit, UdpSocketState};
use socket2::{Domain, Type};

/// So that a flood cannot hold up a frame.
const MAX_DATAGRAMS_PER_RECEIVE: usize = 512;
const BUFFER_BYTES: usize = 1 << 20;
/// The system may join several datagrams of one sender in one read.
const MAX_READ_BYTES: usize = 1 << 16;
const MAX_CALLERS: usize = 1024;
/// Enough for a home's router and a provider's.
const SHORT_TTL: u32 = 4;

/// A non-blocking UDP socket.
pub struct Socket {
    udp: UdpSocket,
    state: UdpSocketState,
    address: SocketAddr,
    /// For each peer, which of this PC's addresses it last sent to. Replies must come from that one, or the peer's
    /// firewall drops them (RFC 1122, 4.1.3.5).
    called: HashMap<SocketAddr, IpAddr>,
    buffer: Vec<u8>,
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
        Ok(Self {
            state: UdpSocketState::new((&udp).into())?,
            udp,
            address,
            called: HashMap::new(),
            buffer: vec![0; MAX_READ_BYTES],
            poll,
            events: Events::with_capacity(1),
            has_unread: false,
        })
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
        let source = self.called.get(&to).copied();
        let mut sent = self.send_from(source, to, datagram);
        if sent.is_err() && source.is_some() {
            // That address may have been taken from this PC since.
            sent = self.send_from(None, to, datagram);
        }
        if let Err(error) = sent {
            log::trace!("cannot send to {to}: {error}");
        }
    }

    /// Sends an IPv4 datagram that passes this PC's own routers, and dies before it reaches anybody else's.
    pub(super) fn send_short_lived(&self, to: SocketAddr, datagram: &[u8]) {
        // On a socket of both families this is the option that counts for IPv4.
        if let Ok(usual) = self.udp.ttl()
            && self.udp.set_ttl(SHORT_TTL).is_ok()
        {
            self.send(to, datagram);
            let _ = self.udp.set_ttl(usual);
        }
    }

    fn send_from(&self, src_ip: Option<IpAddr>, to: SocketAddr, contents: &[u8]) -> io::Result<()> {
        let destination = match to {
            SocketAddr::V4(to) if self.address.is_ipv6() => (to.ip().to_ipv6_mapped(), to.port()).into(),
            _ => to,
        };
        let transmit = Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
        self.state.try_send((&self.udp).into(), &transmit)
    }

    /// Calls `handle` with each datagram that has arrived.
    pub fn receive(&mut self, mut handle: impl FnMut(SocketAddr, &[u8])) {
        for _ in 0..MAX_DATAGRAMS_PER_RECEIVE {
            let mut meta = [RecvMeta::default()];
            let read = || self.state.recv((&self.udp).into(), &mut [IoSliceMut::new(&mut self.buffer)], &mut meta);
            match self.udp.try_io(read) {
                Ok(_) => {
                    let [RecvMeta { addr: mut from, len, stride, dst_ip, .. }] = meta;
                    from.set_ip(from.ip().to_canonical());
                    self.remember_called(from, dst_ip);
                    for datagram in self.buffer[..len].chunks(stride.max(1)) {
                        handle(from, datagram);
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.has_unread = false;
                    return;
                }
                // Windows reports a peer's closed port as an error here.
                Err(_) => {}
            }
        }
        self.has_unread = true;
    }

    fn remember_called(&mut self, peer: SocketAddr, own: Option<IpAddr>) {
        // Whoever is still talking is remembered again with its next datagram.
        if self.called.len() == MAX_CALLERS {
            self.called.clear();
        }
        if let Some(own) = own {
            self.called.insert(peer, own);
        }
    }

    /// Sleeps until something arrives, or for `max`.
    pub fn wait(&mut self, max: Duration) {
        if !self.has_unread {
            // A signal ends the wait early, which does no harm.
            let _ = self.poll.poll(&mut self.events, Some(max));
        }
    }
}
