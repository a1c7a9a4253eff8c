//! `coinbox join`: joins a room in a window, or lists the rooms on the LAN.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use crate::app::rooms::{HIDDEN_ROOMS_HINT, JoinAttempt};
use crate::launch::Launch;
use crate::launch::Printer;
use crate::net::rendezvous::Invite;
use crate::net::{Code, DEFAULT_PORT};
use crate::platform::network::{LanBrowser, addresses};

/// Long enough to ask three times.
const LISTING_TIME: Duration = Duration::from_millis(1400);

/// The arguments of `coinbox join`.
#[derive(clap::Args)]
pub struct Join {
    /// An invite, or the host's name or address with or without a port; with neither, the rooms on the LAN are listed
    #[arg(value_name = "INVITE_OR_ADDRESS")]
    address: Vec<String>,
    /// The room's code
    #[arg(long, value_name = "WORDS", requires = "address")]
    code: Option<Code>,
    /// Take no seat
    #[arg(long, requires = "address")]
    watch: bool,
    /// List each room as a line of JSON
    #[arg(long, conflicts_with = "address")]
    json: bool,
}

impl Join {
    pub fn run(self, launch: &Launch) -> Result<()> {
        if self.address.is_empty() {
            return list(Printer { json: self.json });
        }
        open(JoinAttempt { address: self.address.join(" "), code: self.code, watching: self.watch }, launch)
    }
}

/// Opens the window on an attempt to join, unless its address or invite is malformed.
pub fn open(mut attempt: JoinAttempt, launch: &Launch) -> Result<()> {
    if attempt.is_by_invite() || attempt.address.split_whitespace().count() > 2 {
        attempt.address = attempt.address.parse::<Invite>()?.to_string();
    } else {
        addresses::split(&attempt.address, DEFAULT_PORT)?;
    }
    launch.show(|_| Ok(vec![Box::new(attempt.begin())]))
}

fn list(printer: Printer) -> Result<()> {
    let (mut lan, began) = (LanBrowser::new()?, Instant::now());
    while began.elapsed() < LISTING_TIME {
        lan.poll(Instant::now());
        lan.wait(Duration::from_millis(50));
    }
    for found in lan.rooms() {
        let listing = found.listing.as_ref();
        printer.event(&json!({
            "address": found.address,
            "host": listing.map(|listing| &listing.name),
            "game": listing.map(|listing| &listing.game),
            "players": listing.map(|listing| listing.players),
        }));
        let address = addresses::format(found.address);
        printer.say(match listing {
            Some(listing) => format!("{address:<21}  {:<16}  {listing}", listing.name),
            None => format!("{address:<21}  another version of Coinbox"),
        });
    }
    if lan.rooms().next().is_none() {
        printer.say("No room was found on this network. To join one elsewhere: coinbox join ADDRESS");
        printer.say(HIDDEN_ROOMS_HINT);
    }
    Ok(())
}
