//! `host cave`: letting friends' windows in over the peer link, and answering the LAN's search for rooms.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::keep::Keep;
use crate::games::cave::wire::{MAX_REQUEST_BYTES, Report};
use crate::net::discovery::Listing;
use crate::net::transport::{Channel, Event, PeerId, Protocol, Transport};
use crate::net::{Admission, Code, Text, random_bytes};
use crate::platform::network::{LanResponder, PortOpener, Socket, TransportSocket, addresses};
use crate::serve::{ClientEvent, ClientId, Service as _};

/// A caller's message is one request, or empty for goodbye. The host's is any number of reports, one a line.
pub(super) const PURPOSE: Protocol =
    Protocol { name: "cave 1", max_bytes_from_client: MAX_REQUEST_BYTES, max_bytes_from_server: 2 << 20 };

pub struct Porch {
    wire: TransportSocket,
    beacon: Option<LanResponder>,
    listing: Listing,
    code: Option<Code>,
    guests: HashMap<PeerId, ClientId>,
    pub opener: Option<PortOpener>,
    /// Whoever comes in is this player at this PC, and needs no password.
    pub(super) local_player: Option<String>,
}

impl Porch {
    /// With no code, anyone may come in.
    pub fn open(ip: Option<IpAddr>, port: u16, code: Option<Code>, host: &str) -> Result<Self> {
        let socket = Socket::bind(ip, port).with_context(|| format!("cannot listen on port {port}"))?;
        let beacon = (!socket.address().ip().is_loopback()).then(LanResponder::open).flatten();
        let mut link = Transport::new(Instant::now(), PURPOSE);
        link.listen(Instant::now(), code.clone());
        let entry = if code.is_some() { Admission::CodeOnly } else { Admission::Open };
        let listing = Listing {
            room: random_bytes(),
            name: Text::new(host),
            game: Text::new(super::TITLE),
            players: 0,
            playing: true,
            admission: entry,
        };
        Ok(Self {
            wire: TransportSocket { transport: link, socket },
            beacon,
            listing,
            code,
            guests: HashMap::new(),
            opener: None,
            local_player: None,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.wire.socket.address()
    }

    pub fn code(&self) -> Option<&Code> {
        self.code.as_ref()
    }

    /// What to tell friends.
    pub fn invitation(&self) -> String {
        let own: Vec<String> = addresses::own(self.address()).into_iter().take(3).map(addresses::format).collect();
        let code = self.code.as_ref().map_or("Anyone may join.".into(), |code| format!("Code: {code}"));
        format!("Address: {}\n{code}", own.join(" or "))
    }

    pub(super) fn has_guests(&self) -> bool {
        self.wire.transport.has_peers()
    }

    /// Sleeps until there may be something to do, or for `max`.
    pub fn wait(&mut self, max: Option<Duration>) {
        self.wire.socket.wait(self.wire.transport.poll_timeout().min(max.unwrap_or(Duration::MAX)));
    }

    /// Hears the guests, settles the cave, and answers them.
    pub fn turn(&mut self, keep: &mut Keep, now: Instant) {
        self.hear(keep, now);
        keep.settle(now);
        self.speak(keep, now);
        if let Some(beacon) = &mut self.beacon {
            self.listing.players = keep.monitor.player_count().try_into().unwrap_or(u8::MAX);
            beacon.answer(&self.listing, &self.wire.socket);
        }
    }

    pub(super) fn hear(&mut self, keep: &mut Keep, now: Instant) {
        self.wire.receive(now);
        while let Some(event) = self.wire.transport.poll_event() {
            self.take(event, keep, now);
        }
    }

    fn take(&mut self, event: Event, keep: &mut Keep, now: Instant) {
        let Keep { monitor, out, .. } = keep;
        match event {
            Event::Connected(peer, meeting) if self.code.is_some() && !meeting.knew_code => {
                self.wire.transport.send(
                    peer,
                    Channel::Control,
                    &serde_json::to_vec(&Report::NeedsCode).unwrap_or_default(),
                );
                self.wire.transport.close(now, peer);
            }
            Event::Connected(peer, meeting) => {
                let client = *self.guests.entry(peer).or_insert_with(|| out.open());
                monitor.admit(now, client, meeting.address.ip(), out);
                match &self.local_player {
                    Some(name) => monitor.seat_local(client, name, out),
                    None => monitor.greet(client, out),
                }
            }
            Event::Message(peer, message) => match (self.guests.get(&peer), serde_json::from_slice(&message)) {
                (Some(&client), Ok(request)) => monitor.request(now, client, request, out),
                (Some(&client), Err(_)) => monitor.release(client, out),
                (None, _) => {}
            },
            Event::Disconnected(peer) => {
                if let Some(client) = self.guests.remove(&peer) {
                    monitor.handle(now, ClientEvent::Left(client), out);
                    out.forget(client);
                }
            }
            Event::Unreliable(..) | Event::ConnectFailed(_) => {}
        }
    }

    /// Call it only when all that has been said is saved.
    pub fn speak(&mut self, keep: &mut Keep, now: Instant) {
        let (link, mut gone) = (&mut self.wire.transport, Vec::new());
        for (&peer, &client) in &self.guests {
            if !keep.out.unsent(client).is_empty() {
                link.send(peer, Channel::Control, &keep.out.take(client));
            }
            if keep.out.is_closed(client) || link.backlog(peer, Channel::Control) > PURPOSE.max_bytes_from_server {
                link.close(now, peer);
                gone.push(peer);
            }
        }
        gone.into_iter().for_each(|peer| self.take(Event::Disconnected(peer), keep, now));
        self.wire.flush(now);
    }
}
