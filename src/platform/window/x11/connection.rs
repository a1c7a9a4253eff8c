//! An X connection that presents a frame with one system call.
//!
//! x11rb asks the socket whether it can be written before each request, even one that it only buffers.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};

use anyhow::{Context as _, Result};
use x11rb::reexports::x11rb_protocol::parse_display::parse_display;
use x11rb::reexports::x11rb_protocol::xauth::get_auth;
use x11rb::rust_connection::{DefaultStream, PollMode, RustConnection, Stream};
use x11rb::utils::RawFdContainer;

/// A connection to the X server.
pub(super) type XConnection = RustConnection<NoPollStream>;

/// An X socket that is taken to be writable, without polling, until a write says otherwise.
pub(super) struct NoPollStream {
    socket: DefaultStream,
    full: Cell<bool>,
}

/// As `x11rb::connect`: the connection, and the number of its screen.
pub(super) fn connect() -> Result<(XConnection, usize)> {
    let display = parse_display(None)?;
    let opened = display.connect_instruction().find_map(|address| DefaultStream::connect(&address).ok());
    let (socket, (family, address)) = opened.context("no X server")?;
    let (name, data) = get_auth(family, &address, display.display).ok().flatten().unwrap_or_default();
    let stream = NoPollStream { socket, full: Cell::new(false) };
    let screen = display.screen.into();
    Ok((RustConnection::connect_to_stream_with_auth_info(stream, screen, name, data)?, screen))
}

impl Stream for NoPollStream {
    fn poll(&self, mode: PollMode) -> io::Result<()> {
        if mode.writable() && !self.full.get() { Ok(()) } else { self.socket.poll(mode) }
    }

    fn read(&self, bytes: &mut [u8], descriptors: &mut Vec<RawFdContainer>) -> io::Result<usize> {
        self.socket.read(bytes, descriptors)
    }

    fn write(&self, bytes: &[u8], descriptors: &mut Vec<RawFdContainer>) -> io::Result<usize> {
        let written = self.socket.write(bytes, descriptors);
        self.full.set(written.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock));
        written
    }
}

impl AsFd for NoPollStream {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
