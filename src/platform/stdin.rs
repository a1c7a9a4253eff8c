//! Reading commands that are typed at a server.

use std::io::{self, BufRead as _, IsTerminal as _, Read as _};
use std::time::Duration;

/// A longer line comes in pieces.
const MAX_LINE_BYTES: u64 = 4096;
const BACKGROUND_RETRY: Duration = Duration::from_millis(500);

/// Waits for a line, and gives `None` at the end of the input. A program in a shell's background waits for the foreground.
pub fn read_line() -> Option<String> {
    // SAFETY: the call takes two numbers. Without it, reading the terminal would suspend a program in the background.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGTTIN, libc::SIG_IGN);
    }
    let mut line = Vec::new();
    loop {
        match io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(1..) => return Some(String::from_utf8_lossy(&line).into_owned()),
            Err(_) if io::stdin().is_terminal() => std::thread::sleep(BACKGROUND_RETRY),
            Ok(0) | Err(_) => return None,
        }
    }
}
