//! The calling end: any number of connections to one line server.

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

const CONNECT_TIME: Duration = Duration::from_secs(5);
/// Longer lines are skipped. A look over a crowd of 10,000 fits.
const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_UNSENT_BYTES: usize = 1 << 20;

struct Connection {
    stream: TcpStream,
    splitter: LineSplitter,
    readable: bool,
    hung_up: bool,
}

pub struct LineClient {
    poll: Poll,
    events: Events,
    address: SocketAddr,
    calls: Slab<Connection>,
    buffer: Vec<u8>,
}

impl LineClient {
    /// Finds the server and opens call 0. It blocks, for a few seconds at most.
    pub fn dial(host: &str, port: u16, max_calls: usize) -> Result<Self> {
        allow_sockets(max_calls);
        let found = look_up(host, port)?;
        let (poll, events, buffer) = (Poll::new()?, Events::with_capacity(256), vec![0; 64 << 10]);
        let mut calls = Self { poll, events, address: ([0; 4], port).into(), calls: Slab::new(), buffer };
        let mut opened = Err(ErrorKind::AddrNotAvailable.into());
        for address in found {
            calls.address = address;
            opened = calls.open();
            if opened.is_ok() {
                break;
            }
        }
        opened
            .with_context(|| format!("no server answers at {}, port {}", host.escape_debug(), calls.address.port()))?;
        Ok(calls)
    }

    /// Gives the call's number, which is used again after it is closed.
    pub fn open(&mut self) -> io::Result<usize> {
        let stream = std::net::TcpStream::connect_timeout(&self.address, CONNECT_TIME)?;
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        let mut stream = TcpStream::from_std(stream);
        self.poll.registry().register(&mut stream, Token(self.calls.vacant_key()), Interest::READABLE)?;
        Ok(self.calls.insert(Connection { stream, splitter: LineSplitter::default(), readable: false, hung_up: false }))
    }

    pub fn close(&mut self, call: usize) {
        self.calls.try_remove(call);
    }

    /// Gives the calls that have something to read, waiting at most `timeout` for there to be any.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Vec<usize>> {
        let unread = self.calls.iter().any(|(_, call)| call.readable);
        wait_precisely(&mut self.poll, &mut self.events, Some(if unread { Duration::ZERO } else { timeout }))?;
        for event in &self.events {
            if let Some(call) = self.calls.get_mut(event.token().0) {
                call.readable = true;
                call.hung_up |= event.is_read_closed() || event.is_error();
            }
        }
        Ok(self.calls.iter().filter(|(_, call)| call.readable).map(|(number, _)| number).collect())
    }

    /// Reads once, and gives `each` the lines that this completes. False if the other end has gone.
    pub fn read(&mut self, call: usize, each: &mut dyn FnMut(&[u8])) -> bool {
        let Some(call) = self.calls.get_mut(call) else { return false };
        match call.stream.read(&mut self.buffer) {
            Ok(count @ 1..) => {
                call.splitter
                    .feed(&self.buffer[..count], MAX_LINE_BYTES, &mut |line| line.into_iter().for_each(&mut *each));
                call.readable = count == self.buffer.len() || call.hung_up || cfg!(not(unix));
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => call.readable = false,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return false,
        }
        true
    }

    /// Removes from `bytes` what could be sent now. A broken call shows when it is next read.
    pub fn send(&mut self, call: usize, bytes: &mut Vec<u8>) {
        if let Some(call) = self.calls.get_mut(call).filter(|_| !bytes.is_empty()) {
            bytes.drain(..call.stream.write(bytes).unwrap_or(0));
            if bytes.len() > MAX_UNSENT_BYTES {
                bytes.clear();
            }
        }
    }
}
