//! The control socket, by which commands and other windows reach a running server.
//!
//! It is a Unix domain socket, which Windows 10 has too, in a folder that only its owner can enter. On Windows the
//! folder has the rights of the data folder, which by default is private as well.

use std::fs;
use std::io::{self, ErrorKind, Read as _, Write as _};
use std::path::Path;
use std::time::Duration;

use socket2::{Domain, SockAddr, Socket, Type};

use crate::serve::LineSplitter;

const SOCKET_NAME: &str = "socket";
pub(super) const MAX_LINE_BYTES: usize = 256 << 20;

/// Makes `folder` private, and binds a socket there in place of any that an earlier server left.
pub(super) fn bind(folder: &Path) -> io::Result<Socket> {
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    match fs::remove_file(folder.join(SOCKET_NAME)) {
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let socket = Socket::new(Domain::UNIX, Type::STREAM, None)?;
    with_address(folder, |address| socket.bind(address))?;
    Ok(socket)
}

/// Calls `use_address` with the address of the socket in `folder`.
fn with_address(folder: &Path, use_address: impl FnOnce(&SockAddr) -> io::Result<()>) -> io::Result<()> {
    let address = SockAddr::unix(folder.join(SOCKET_NAME));
    // An address holds about 100 bytes. Linux has a short name for any open folder.
    #[cfg(target_os = "linux")]
    if address.is_err() {
        use std::os::fd::AsRawFd as _;
        let folder = fs::File::open(folder)?;
        return use_address(&SockAddr::unix(format!("/proc/self/fd/{}/{SOCKET_NAME}", folder.as_raw_fd()))?);
    }
    use_address(&address?)
}

/// A connection to a server's control socket, which exchanges lines.
pub struct ControlClient {
    socket: Socket,
    splitter: LineSplitter,
}

impl ControlClient {
    /// Connects to the socket in `folder`. Each later call that waits gives up after `timeout`.
    pub fn connect(folder: &Path, timeout: Duration) -> io::Result<Self> {
        let socket = Socket::new(Domain::UNIX, Type::STREAM, None)?;
        socket.set_read_timeout(Some(timeout))?;
        socket.set_write_timeout(Some(timeout))?;
        with_address(folder, |address| socket.connect(address))?;
        Ok(Self { socket, splitter: LineSplitter::default() })
    }

    /// Sends one line.
    pub fn send(&mut self, line: &[u8]) -> io::Result<()> {
        self.socket.set_nonblocking(false)?;
        self.socket.write_all(&[line, b"\n"].concat())?;
        self.socket.set_nonblocking(true)
    }

    /// Sends one line, and waits for one in return.
    pub fn request(&mut self, line: &[u8]) -> io::Result<Vec<u8>> {
        self.send(line)?;
        self.socket.set_nonblocking(false)?;
        let mut reply = None;
        loop {
            self.read(&mut |line| reply = Some(line.to_vec()))?;
            if let Some(reply) = reply {
                return Ok(reply);
            }
        }
    }

    /// Gives `each` the lines that have arrived since [`ControlClient::send`], without waiting. An error means that
    /// the server has gone.
    pub fn poll_lines(&mut self, each: &mut dyn FnMut(&[u8])) -> io::Result<()> {
        match self.read(each) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(()),
            other => other,
        }
    }

    fn read(&mut self, each: &mut dyn FnMut(&[u8])) -> io::Result<()> {
        let mut buffer = [0; 32 << 10];
        let count = match self.socket.read(&mut buffer) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == ErrorKind::Interrupted => 0,
            other => other?,
        };
        self.splitter.feed(&buffer[..count], MAX_LINE_BYTES, &mut |line| {
            if let Some(line) = line {
                each(line);
            }
        });
        Ok(())
    }
}
