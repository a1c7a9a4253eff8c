//! `host cave`: letting friends' windows in over the peer link, and answering the LAN's search for rooms.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::keep::Keep;
use crate::games::cave::wire::{MOST_REQUEST_BYTES, Report};
use crate::net::discovery::{self, Listing};
use crate::net::link::{Event, Lane, Link, PeerId, Purpose};
use crate::net::{Admission, Code, Text, secret};
use crate::platform::network::{PortOpener, Socket, addresses};
use crate::serve::{ClientEvent, ClientId, Service as _};

/// A caller's message is one request, or empty for goodbye. The host's is any number of reports, one a line.
pub(super) const PURPOSE: Purpose =
    Purpose { name: "cave 1", most_bytes_from_caller: MOST_REQUEST_BYTES, most_bytes_from_callee: 2 << 20 };
/// How long a program that is ending waits for its last messages to arrive.
const PARTING_TIME: Duration = Duration::from_millis(600);

/// A link on a socket. Dropping it says goodbye.
pub(super) struct Wire {
    pub link: Link,
    pub socket: Socket,
}

impl Wire {
    pub fn hear(&mut self, now: Instant) {
        self.socket.receive(|from, datagram| self.link.receive(now, from, datagram));
    }

    pub fn speak(&mut self, now: Instant) {
        self.link.flush(now);
        self.link.outbox.drain(..).for_each(|(to, datagram)| self.socket.send(to, &datagram));
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        let began = Instant::now();
        self.link.shut(began);
        self.speak(began);
        while self.link.has_peers() && began.elapsed() < PARTING_TIME {
            self.socket.wait(Duration::from_millis(10));
            self.hear(Instant::now());
            self.speak(Instant::now());
        }
    }
}

pub struct Porch {
    wire: Wire,
    beacon: Option<Socket>,
    listing: Listing,
    code: Option<Code>,
    guests: BTreeMap<PeerId, ClientId>,
    pub opener: Option<PortOpener>,
}

impl Porch {
    /// With no code, anyone may come in.
    pub fn open(ip: Option<IpAddr>, port: u16, code: Option<Code>, host: &str) -> Result<Self> {
        let socket = Socket::bind(ip, port).with_context(|| format!("cannot listen on port {port}"))?;
        // If another program holds this port, the cave is not listed but can still be joined.
        let beacon =
            (!socket.address().ip().is_loopback()).then(|| Socket::for_broadcasts(discovery::PORT).ok()).flatten();
        let mut link = Link::new(Instant::now(), PURPOSE);
        link.listen(Instant::now(), code.clone());
        let entry = if code.is_some() { Admission::CodeOnly } else { Admission::Open };
        let listing = Listing {
            room: secret(),
            name: Text::new(host),
            game: Text::new(super::TITLE),
            players: 0,
            playing: true,
            entry,
        };
        Ok(Self { wire: Wire { link, socket }, beacon, listing, code, guests: BTreeMap::new(), opener: None })
    }

    pub fn address(&self) -> SocketAddr {
        self.wire.socket.address()
    }

    pub fn code(&self) -> Option<&Code> {
        self.code.as_ref()
    }

    /// What to tell friends.
    pub fn invitation(&self) -> String {
        let own: Vec<String> = addresses::own(self.address()).into_iter().take(3).map(addresses::spell).collect();
        let code = self.code.as_ref().map_or("Anyone may join.".into(), |code| format!("Code: {code}"));
        format!("Address: {}\n{code}", own.join(" or "))
    }

    /// Sleeps until there may be something to do.
    pub fn wait(&mut self) {
        self.wire.socket.wait(self.wire.link.rest());
    }

    /// Hears the guests, settles the cave, and answers them.
    pub fn turn(&mut self, keep: &mut Keep, now: Instant) {
        self.wire.hear(now);
        while let Some(event) = self.wire.link.next_event() {
            self.take(event, keep, now);
        }
        keep.settle(now);
        self.speak(keep, now);
        self.answer_lan(keep);
    }

    fn take(&mut self, event: Event, keep: &mut Keep, now: Instant) {
        let Keep { monitor, out, .. } = keep;
        match event {
            Event::Met(peer, meeting) if self.code.is_some() && !meeting.knew_code => {
                self.wire.link.send(peer, Lane::Talk, &serde_json::to_vec(&Report::NeedsCode).unwrap_or_default());
                self.wire.link.close(now, peer);
            }
            Event::Met(peer, meeting) => {
                let client = *self.guests.entry(peer).or_insert_with(|| out.open());
                monitor.admit(now, client, meeting.address.ip(), out);
                monitor.greet(client, out);
            }
            Event::Message(peer, message) => match (self.guests.get(&peer), serde_json::from_slice(&message)) {
                (Some(&client), Ok(request)) => monitor.request(now, client, request, out),
                (Some(&client), Err(_)) => monitor.release(client, out),
                (None, _) => {}
            },
            Event::Lost(peer) => {
                if let Some(client) = self.guests.remove(&peer) {
                    monitor.handle(now, ClientEvent::Left(client), out);
                    out.forget(client);
                }
            }
            Event::Loose(..) | Event::Failed(_) => {}
        }
    }

    /// Call it only when all that has been said is saved.
    pub fn speak(&mut self, keep: &mut Keep, now: Instant) {
        let (link, mut gone) = (&mut self.wire.link, Vec::new());
        for (&peer, &client) in &self.guests {
            if !keep.out.unsent(client).is_empty() {
                link.send(peer, Lane::Talk, &keep.out.take(client));
            }
            if keep.out.is_closed(client) || link.backlog(peer, Lane::Talk) > PURPOSE.most_bytes_from_callee {
                link.close(now, peer);
                gone.push(peer);
            }
        }
        gone.into_iter().for_each(|peer| self.take(Event::Lost(peer), keep, now));
        self.wire.speak(now);
    }

    fn answer_lan(&mut self, keep: &Keep) {
        let Some(beacon) = &mut self.beacon else { return };
        let mut networks = None;
        beacon.receive(|from, question| {
            self.listing.players = keep.monitor.player_count().try_into().unwrap_or(u8::MAX);
            if let (IpAddr::V4(asker), Some(answer)) = (from.ip(), self.listing.answer(question))
                && networks.get_or_insert_with(addresses::networks).iter().any(|network| network.holds(asker))
            {
                self.wire.socket.send(from, &answer);
            }
        });
    }
}
