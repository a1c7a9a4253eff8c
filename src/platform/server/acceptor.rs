//! Accepting connections. Every stream that a server has comes through here.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use mio::net::{TcpListener, TcpStream};
use mio::{Interest, Registry, Token};
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};

const BACKLOG: i32 = 4096;
const MAX_ACCEPTS_PER_TURN: usize = 256;
/// How long to wait when descriptors have run out.
const RETRY_DELAY: Duration = Duration::from_millis(100);
/// After this much silence the system checks that the other end still exists.
const KEEPALIVE: Duration = Duration::from_secs(60);

/// A listening stream socket: TCP, or the control socket.
///
/// mio has no type for a local socket on Windows. Its TCP types serve for both, since they are used only to poll, read
/// and write.
pub struct Acceptor {
    listener: TcpListener,
    token: Token,
    /// When to accept next. `None` if nobody is waiting.
    due: Option<Instant>,
}

impl Acceptor {
    /// Also gives the address that was bound.
    pub fn bind_tcp(address: SocketAddr, registry: &Registry, token: Token) -> io::Result<(Self, SocketAddr)> {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        // On Windows this option would let two servers share the port.
        socket.set_reuse_address(cfg!(unix))?;
        socket.bind(&address.into())?;
        let acceptor = Self::new(socket, registry, token)?;
        let bound = acceptor.listener.local_addr()?;
        Ok((acceptor, bound))
    }

    /// Listens on a socket that is already bound.
    pub fn new(socket: Socket, registry: &Registry, token: Token) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        socket.listen(BACKLOG)?;
        let mut listener = TcpListener::from_std(socket.into());
        registry.register(&mut listener, token, Interest::READABLE)?;
        Ok(Self { listener, token, due: None })
    }

    /// Notes a readiness event, if it is this socket's.
    pub fn mark_ready(&mut self, now: Instant, token: Token) {
        if token == self.token {
            self.due.get_or_insert(now);
        }
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.due
    }

    /// Accepts those who are waiting, each with its address if it came over TCP. Any beyond `room` are disconnected.
    pub fn accept(&mut self, now: Instant, registry: &Registry, room: usize) -> Vec<(TcpStream, Option<IpAddr>)> {
        let mut accepted = Vec::new();
        if self.due.is_none_or(|due| due > now) {
            return accepted;
        }
        for _ in 0..MAX_ACCEPTS_PER_TURN {
            match SockRef::from(&self.listener).accept() {
                Ok((socket, from)) => {
                    let ip = from.as_socket().map(|from| from.ip());
                    if accepted.len() >= room {
                        log::debug!("refused {ip:?}: the server is full");
                    } else if configure(&socket, ip.is_some()).is_ok() {
                        accepted.push((TcpStream::from_std(socket.into()), ip));
                    }
                }
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.due = None;
                    // On Windows, mio did not see the queue run empty, and would report no more events.
                    if cfg!(windows) && registry.reregister(&mut self.listener, self.token, Interest::READABLE).is_err()
                    {
                        self.due = Some(now + RETRY_DELAY);
                    }
                    break;
                }
                Err(error) => {
                    // This is most likely a lack of descriptors. Clients wait in the system's queue.
                    log::warn!("cannot accept a connection: {error}");
                    self.due = Some(now + RETRY_DELAY);
                    break;
                }
            }
        }
        accepted
    }
}

fn configure(socket: &Socket, is_tcp: bool) -> io::Result<()> {
    socket.set_nonblocking(true)?;
    if is_tcp {
        socket.set_tcp_nodelay(true)?;
        socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE))?;
    }
    Ok(())
}
