//! The messages between a game and a board. Each request gets one response.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::games::qwar::Map;
use crate::games::qwar::scores::{Entry, RunListing};
use crate::net::Text;
use crate::net::transport::Protocol;
use crate::sim::Name;
use crate::store::safe_stem;

/// The UDP port of a board whose address names none.
pub const DEFAULT_PORT: u16 = 5100;
/// The board's protocol on the peer transport.
pub const PROTOCOL: Protocol = Protocol {
    name: "board 2",
    max_bytes_from_client: Entry::MAX_BYTES + 256,
    max_bytes_from_server: Entry::MAX_BYTES + 256,
};

/// A board's name. It is fit to be a folder's name and part of a web address, however it is made or decoded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct BoardName(String);

impl Default for BoardName {
    fn default() -> Self {
        Self("main".to_owned())
    }
}

impl TryFrom<String> for BoardName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let name = name.trim().to_ascii_lowercase().replace([' ', '_'], "-");
        match name.is_ascii() && name.len() <= 32 && safe_stem(&name) == name {
            true => Ok(Self(name)),
            false => Err("a board's name is up to 32 of a-z, 0-9 and -, with at least one letter".to_owned()),
        }
    }
}

impl FromStr for BoardName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        name.to_owned().try_into()
    }
}

impl Display for BoardName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A game's message to a board.
#[derive(Serialize, Deserialize)]
pub enum Request<'a> {
    Index,
    Entry(RunListing),
    Submit(&'a [u8]),
}

/// A board's message to a game.
#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    /// The board's map of the moment, and its best runs.
    Index {
        title: Name,
        map: Map,
        runs: Vec<RunListing>,
    },
    Entry(Vec<u8>),
    Accepted {
        rank: u32,
        of: u32,
    },
    Refused(Text),
}

impl Response {
    pub fn refusal(error: impl Display) -> Self {
        Self::Refused(Text::new(&format!("{error:#}")))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a response is plain data")
    }
}
