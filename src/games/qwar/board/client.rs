//! Asking a board. These calls block, so the game makes them beside the loop.

use std::str::FromStr;

use anyhow::{Result, anyhow, bail};

use super::wire::{BoardName, DEFAULT_PORT, PROTOCOL, Request, Response};
use crate::games::qwar::Map;
use crate::games::qwar::scores::{Entry, MAX_LISTED, RunListing, ScoreStore};
use crate::net::{RpcClient, RpcConnection};
use crate::sim::Name;

/// A server and the name of one of its boards.
#[derive(Clone, Debug)]
pub struct Address {
    pub host: String,
    pub board: BoardName,
}

/// `host`, `host:port`, and either with `/name`.
impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_end_matches('/');
        let (host, name) = text.split_once('/').unwrap_or((text, "main"));
        Ok(Self { host: host.to_owned(), board: name.parse()? })
    }
}

/// What a fetch brought.
pub struct Fetched {
    pub title: Name,
    pub map: Map,
    pub added: usize,
    /// Runs that did not pass this machine's own check.
    pub refused: usize,
}

impl Address {
    /// Gives the run's place in the board's table, and that table's length.
    pub fn submit(&self, entry: &Entry, rpc: &dyn RpcClient) -> Result<(u32, u32)> {
        match self.request(&mut *rpc.connect(&self.host, DEFAULT_PORT, PROTOCOL)?, Request::Submit(entry.bytes()))? {
            Response::Accepted { rank, of } => Ok((rank, of)),
            _ => bail!("the board's answer made no sense"),
        }
    }

    /// Adds the board's best runs to `shelf`, checking each.
    pub fn fetch(&self, shelf: &ScoreStore, rpc: &dyn RpcClient) -> Result<Fetched> {
        let connection = &mut *rpc.connect(&self.host, DEFAULT_PORT, PROTOCOL)?;
        let Response::Index { title, map, runs } = self.request(connection, Request::Index)? else {
            bail!("the board's answer made no sense")
        };
        let present = map.fingerprint();
        // The present map's runs are taken however full this PC's own tables are.
        let is_wanted = |listed: &RunListing| {
            shelf.wants(listed) || (listed.table.map == present && shelf.find(&listed.table, listed.run).is_none())
        };
        let add = |entry: Entry| if entry.score.map == present { shelf.keep(&entry) } else { shelf.admit(&entry) };
        let mut fetched = Fetched { title, map, added: 0, refused: 0 };
        for listed in runs.into_iter().take(MAX_LISTED).filter(is_wanted) {
            let Response::Entry(bytes) = self.request(connection, Request::Entry(listed))? else {
                bail!("the board's answer made no sense")
            };
            match Entry::from_bytes(bytes).map_err(anyhow::Error::from).and_then(add) {
                Ok(()) => fetched.added += 1,
                Err(error) if error.is::<std::io::Error>() => return Err(error),
                Err(_) => fetched.refused += 1,
            }
        }
        Ok(fetched)
    }

    fn request(&self, connection: &mut dyn RpcConnection, request: Request<'_>) -> Result<Response> {
        match postcard::from_bytes(&connection.request(&postcard::to_stdvec(&(&self.board, request))?)?)? {
            Response::Refused(error) => Err(anyhow!("the board refused it: {}", &*error)),
            response => Ok(response),
        }
    }
}
