//! Finding rooms on the LAN: a broadcast query, and each host's reply.

use std::fmt;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::bytes::{decode, encode};
use super::transport::VERSION;
use super::{Admission, Text};

/// Hosts listen here for queries, whatever their room's own port.
pub const PORT: u16 = 5099;
const QUERY: &[u8] = b"COINBOX?";
const REPLY: &[u8] = b"COINBOX!";
/// A query is padded to this, and no reply is longer.
const QUERY_BYTES: usize = 400;
const QUERY_INTERVAL: Duration = Duration::from_millis(500);
const FORGET_AFTER: Duration = Duration::from_secs(3);
const MAX_ROOMS: usize = 64;

/// A room's description of itself, which it gives to anybody on its LAN.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// A random id, which tells one room that replies on two networks from two rooms.
    pub room: [u8; 8],
    pub name: Text,
    pub game: Text,
    pub players: u8,
    pub playing: bool,
    pub admission: Admission,
}

impl Listing {
    /// Returns the reply to a datagram, if that is a query and no shorter than the reply.
    pub fn answer(&self, query: &[u8]) -> Option<Vec<u8>> {
        Some([REPLY, &encode(&(VERSION, self))].concat())
            .filter(|answer| query.starts_with(QUERY) && answer.len() <= query.len())
    }
}

/// All but the name.
impl fmt::Display for Listing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let players = if self.players == 1 { "player" } else { "players" };
        let doing = if self.playing { "playing" } else { "in the lobby" };
        let entry = match self.admission {
            Admission::Ask => "the gamemaster is asked",
            Admission::CodeOnly => "needs its code",
            Admission::Open => "open to all",
        };
        write!(out, "{}, {} {players} {doing}; {entry}", self.game, self.players)
    }
}

/// A room that has replied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiscoveredRoom {
    pub address: SocketAddr,
    /// `None` for a room of another version.
    pub listing: Option<Listing>,
}

/// The searching side of discovery: it makes the queries, and lists the rooms that reply.
#[derive(Default)]
pub struct RoomFinder {
    next_query_at: Option<Instant>,
    rooms: Vec<(DiscoveredRoom, Instant)>,
}

impl RoomFinder {
    /// Forgets silent rooms, and returns the query to broadcast now, if one is due.
    pub fn poll_query(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.rooms.retain(|(_, last_seen)| now < *last_seen + FORGET_AFTER);
        self.next_query_at.is_none_or(|next_query_at| now >= next_query_at).then(|| {
            self.next_query_at = Some(now + QUERY_INTERVAL);
            let mut query = QUERY.to_vec();
            query.resize(QUERY_BYTES, 0);
            query
        })
    }

    pub fn handle_datagram(&mut self, now: Instant, address: SocketAddr, datagram: &[u8]) {
        let Some(answer) = datagram.strip_prefix(REPLY) else { return };
        let listing = match (decode::<u16>(answer), decode::<(u16, Listing)>(answer)) {
            (Some(VERSION), Some((_, listing))) => Some(listing),
            (Some(VERSION) | None, _) => return,
            _ => None,
        };
        let room = |listing: &Option<Listing>| listing.as_ref().map(|listing| listing.room);
        let same = |found: &DiscoveredRoom| {
            found.address == address || listing.is_some() && room(&found.listing) == room(&listing)
        };
        match self.rooms.iter().position(|(found, _)| same(found)) {
            Some(index) if self.rooms[index].0.address == address => {
                self.rooms[index] = (DiscoveredRoom { address, listing }, now)
            }
            None if self.rooms.len() < MAX_ROOMS => self.rooms.push((DiscoveredRoom { address, listing }, now)),
            _ => {}
        }
    }

    /// Returns the rooms in the order in which they were found.
    pub fn rooms(&self) -> impl Iterator<Item = &DiscoveredRoom> {
        self.rooms.iter().map(|(found, _)| found)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::net::testing::{cases, junk};

    fn listing() -> Listing {
        let (name, game) = (Text::new("Ann"), Text::new("Worm Race"));
        Listing { room: [1; 8], name, game, players: 3, playing: false, admission: Admission::Open }
    }

    #[test]
    fn a_room_on_two_networks_is_listed_once_and_forgotten_when_silent() {
        let (mut finder, now) = (RoomFinder::default(), Instant::now());
        let answer = listing().answer(&finder.poll_query(now).unwrap()).unwrap();
        for address in ["127.0.0.1:1", "127.0.0.2:1", "127.0.0.1:1"] {
            finder.handle_datagram(now, address.parse().unwrap(), &answer);
        }
        assert_eq!(Vec::from_iter(finder.rooms().map(|found| found.listing.clone())), [Some(listing())]);
        finder.poll_query(now + FORGET_AFTER);
        assert_eq!(finder.rooms().count(), 0);
    }

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn no_answer_is_larger_than_its_question(tail in junk()) {
            let query = [QUERY, &tail].concat();
            prop_assert!(listing().answer(&query).is_none_or(|answer| answer.len() <= query.len()));
        }

        #[test]
        fn junk_answers_list_only_clean_text(tail in junk()) {
            let mut finder = RoomFinder::default();
            finder.handle_datagram(Instant::now(), "127.0.0.1:1".parse().unwrap(), &[REPLY, &[1], &tail].concat());
            let mut listings = finder.rooms().flat_map(|found| &found.listing);
            prop_assert!(listings.all(|listing| !listing.name.contains(char::is_control)));
        }
    }
}
