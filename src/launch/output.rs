//! Output to the terminal, which never panics when nobody reads it.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context as _, Result};

use crate::net::rendezvous::{Announcement, Publication, WHAT_OTHERS_SEE};

/// Prints a line of a command's result. A reader that has stopped reading is no error.
pub fn print_line(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

/// Prints a line of a server's progress. The server goes on even if the line cannot be written.
pub fn print_status(line: impl Display) {
    let _ = print_line(line);
}

/// Prints an error and its causes on stderr.
pub fn print_error(error: impl Display) {
    let _ = writeln!(io::stderr(), "coinbox: {error:#}");
}

/// The output of a command with `--json`: text for people goes to stdout, unless that carries JSON.
#[derive(Clone, Copy)]
pub struct Printer {
    pub json: bool,
}

impl Printer {
    /// Tells how far a room can be found on the Internet, and its invite once that works.
    pub fn announce(self, announcement: &Announcement) {
        self.say(announcement.publication);
        if announcement.publication == Publication::Publishing {
            self.say(WHAT_OTHERS_SEE);
        }
        if let Some(invite) = announcement.invite {
            self.say(format_args!("Invite: {invite}\nLink: {}", invite.link()));
            self.event(&serde_json::json!({"event": "invite", "invite": invite.to_string()}));
        }
    }

    /// Prints a line for people.
    pub fn say(self, text: impl Display) {
        if self.json {
            let _ = writeln!(io::stderr(), "{text}");
        } else {
            print_status(text);
        }
    }

    /// Prints an event as a line of JSON, if JSON was asked for.
    pub fn event(self, event: &serde_json::Value) {
        if self.json {
            print_status(event);
        }
    }
}
