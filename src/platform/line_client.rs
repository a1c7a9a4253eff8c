//! A client with any number of connections to one line server.

use std::io::{self, ErrorKind, Read as _, Write as _};
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context as _, Result};
use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Token};
use slab::Slab;

use super::poll::{allow_sockets, wait_precisely};
use crate::platform::network::addresses::look_up;
use crate::serve::LineSplitter;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Longer lines are skipped. A look over a crowd of 10,000 fits.
const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_UNSENT_BYTES: usize = 1 << 20;

struct Connection {
    stream: TcpStream,
    splitter: LineSplitter,
    readable: bool,
    read_closed: bool,
}

/// Non-blocking TCP connections to one server, which are known by their numbers.
pub struct LineClient {
    poll: Poll,
    events: Events,
    address: SocketAddr,
    connections: Slab<Connection>,
    buffer: Vec<u8>,
}

impl LineClient {
    /// Finds the server and opens connection 0. It blocks, for a few seconds at most.
    pub fn connect(host: &str, port: u16, max_connections: usize) -> Result<Self> {
        allow_sockets(max_connections);
        let found = look_up(host, port)?;
        let poll = Poll::new()?;
        let events = Events::with_capacity(256);
        let buffer = vec![0; 64 << 10];
        let mut connections = Self { poll, events, address: ([0; 4], port).into(), connections: Slab::new(), buffer };
        let mut opened = Err(ErrorKind::AddrNotAvailable.into());
        for address in found {
            connections.address = address;
            opened = connections.open();
            if opened.is_ok() {
                break;
            }
        }
        opened.with_context(|| {
            format!("no server answers at {}, port {}", host.escape_debug(), connections.address.port())
        })?;
        Ok(connections)
    }

    /// Gives the connection's number, which is used again after it is closed.
    pub fn open(&mut self) -> io::Result<usize> {
        let stream = std::net::TcpStream::connect_timeout(&self.address, CONNECT_TIMEOUT)?;
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        let mut stream = TcpStream::from_std(stream);
        self.poll.registry().register(&mut stream, Token(self.connections.vacant_key()), Interest::READABLE)?;
        Ok(self.connections.insert(Connection {
            stream,
            splitter: LineSplitter::default(),
            readable: false,
            read_closed: false,
        }))
    }

    pub fn close(&mut self, connection: usize) {
        self.connections.try_remove(connection);
    }

    /// Gives the connections that have something to read, waiting at most `timeout` for there to be any.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Vec<usize>> {
        let unread = self.connections.iter().any(|(_, connection)| connection.readable);
        wait_precisely(&mut self.poll, &mut self.events, Some(if unread { Duration::ZERO } else { timeout }))?;
        for event in &self.events {
            if let Some(connection) = self.connections.get_mut(event.token().0) {
                connection.readable = true;
                connection.read_closed |= event.is_read_closed() || event.is_error();
            }
        }
        Ok(self.connections.iter().filter(|(_, connection)| connection.readable).map(|(number, _)| number).collect())
    }

    /// Reads once, and gives `each` the lines that this completes. False if the other end has gone.
    pub fn read(&mut self, connection: usize, each: &mut dyn FnMut(&[u8])) -> bool {
        let Some(connection) = self.connections.get_mut(connection) else { return false };
        match connection.stream.read(&mut self.buffer) {
            Ok(count @ 1..) => {
                // A server that uses Nagle's algorithm holds its next reply until this one is acknowledged, which Linux
                // would put off for 40 ms. The option lapses, so it is set after every read.
                #[cfg(target_os = "linux")]
                let _ = socket2::SockRef::from(&connection.stream).set_tcp_quickack(true);
                connection.splitter.feed(&self.buffer[..count], MAX_LINE_BYTES, &mut |line| {
                    if let Some(line) = line {
                        each(line);
                    }
                });
                connection.readable = count == self.buffer.len() || connection.read_closed || cfg!(not(unix));
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => connection.readable = false,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return false,
        }
        true
    }

    /// Removes from `bytes` what could be sent now. A broken connection shows when it is next read.
    pub fn send(&mut self, connection: usize, bytes: &mut Vec<u8>) {
        if let Some(connection) = self.connections.get_mut(connection).filter(|_| !bytes.is_empty()) {
            bytes.drain(..connection.stream.write(bytes).unwrap_or(0));
            if bytes.len() > MAX_UNSENT_BYTES {
                bytes.clear();
            }
        }
    }
}
