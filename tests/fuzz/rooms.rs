//! Peer messages. Two links stand between a real host and a real guest, and tell each what the input says.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use coinbox::games::qwar::scores::{ScoreStore, ScoreSync};
use coinbox::net::discovery::RoomFinder;
use coinbox::net::transport::{
    Channel, ConnectOptions, Event, MAX_UNRELIABLE_BYTES, PeerId, Protocol, PublicKey, Transport,
};
use coinbox::net::*;
use coinbox::play::add_bots;
use coinbox::sim::Skill;

use crate::frontend::{Room, Typed, packed, sign_hello};
use crate::kit::{disk, folded, joined, messages, unfolded};
use crate::rounds::Small;

const ROOM: Protocol = Protocol { name: "room", max_bytes_from_client: 1 << 20, max_bytes_from_server: 1 << 20 };
const FRAME: Duration = Duration::from_millis(100);
const MAX_FRAMES: usize = 150;
const HOST: usize = 0;
const GUEST: usize = 1;
/// `ClientMessage::Resync`, which draws a saved state from the host.
const REPAIR: &[u8] = &[7];

fn address() -> SocketAddr {
    ([192, 0, 2, 1], 5000).into()
}

fn rooms<G: Small>(now: Instant) -> [Room; 2] {
    let mut players = Vec::new();
    add_bots(&mut players, 1, Skill::Dummy);
    let party = PartyInfo { players, watching: false, always_ready: true };
    let auto_start = Some(AutoStart { start_at: 1, rounds: None });
    let host = HostConfig {
        party: party.clone(),
        code: None,
        admission: Admission::Open,
        auto_start,
        migrates: true,
        device_secret: [1; 32],
        seed: 1,
    };
    let (addresses, own_addresses, kind) = (vec![address()], Vec::new(), MemberKind::People);
    let guest = JoinConfig { addresses, own_addresses, code: None, party, kind, device_secret: [0; 32], seed: 2 };
    [Room::open(now, host, packed(G::stages()[0].clone())), Room::join(now, guest)]
}

/// A message's first byte: whom it is for, whether it is unreliable, and how many frames pass before it.
fn label(to: usize, is_loose: bool, frames: u8) -> u8 {
    to as u8 | u8::from(is_loose) << 1 | frames << 2
}

struct Between {
    now: Instant,
    rooms: [Room; 2],
    links: [(Transport, Option<PeerId>); 2],
    /// Q War's exchange of scores, which is all that app messages are used for.
    swaps: Vec<ScoreSync>,
    datagrams: Vec<Vec<u8>>,
    host_key: PublicKey,
}

impl Between {
    fn new<G: Small>() -> Self {
        let now = Instant::now();
        let mut links = [(); 2].map(|()| (Transport::new(now, ROOM), None));
        links[HOST].0.connect(now, ConnectOptions { addresses: vec![address()], ..ConnectOptions::default() });
        links[GUEST].0.listen(now, None);
        let swaps = (0..2)
            .filter(|_| G::NAME == "qwar")
            .map(|_| ScoreSync::new(ScoreStore::own(&disk(&[])).unwrap()))
            .collect();
        Self { now, rooms: rooms::<G>(now), links, swaps, datagrams: Vec::new(), host_key: [0; 32] }
    }

    /// Gives what each room has said, labelled for the other.
    fn frame<G: Small>(&mut self) -> Vec<Vec<u8>> {
        self.now += FRAME;
        let (now, mut said) = (self.now, Vec::new());
        for (end, (room, (link, peer))) in self.rooms.iter_mut().zip(&mut self.links).enumerate() {
            link.flush(now);
            while let Some((_, datagram)) = link.poll_transmit() {
                room.handle_datagram(now, address(), &datagram);
                self.datagrams.extend(peer.is_none().then_some(datagram));
            }
            room.handle_events(now);
            self.swaps.get_mut(end).into_iter().for_each(|swap| swap.update(room, now));
            room.round_of::<G>().into_iter().for_each(|round| round.advance(now, &mut (), &mut ()));
            room.flush(now);
            while let Some((_, datagram)) = room.poll_transmit() {
                link.handle_datagram(now, address(), &datagram);
            }
            while let Some(event) = link.poll_event() {
                match event {
                    Event::Connected(met, info) => {
                        *peer = Some(met);
                        if end == HOST {
                            self.host_key = info.key;
                        }
                    }
                    Event::Message(_, bytes) => said.push([vec![label(1 - end, false, 0)], bytes].concat()),
                    Event::Unreliable(_, bytes) => said.push([vec![label(1 - end, true, 0)], bytes].concat()),
                    _ => {}
                }
            }
            // What screens ask.
            while let Some(event) = room.poll_event() {
                if let RoomEvent::RoundOver(result) = event {
                    result.winner();
                }
            }
            room.lobby().members.iter().for_each(|member| _ = (room.player_status(member, 0), member.name()));
            let _ = (room.lobby().standings(), room.listing(), room.level_status(), room.poll_timeout());
        }
        said
    }

    fn tell(&mut self, label: u8, bytes: &[u8]) {
        match &mut self.links[usize::from(label & 1)] {
            (link, Some(peer)) if label & 2 == 0 => {
                let mut bytes = bytes.to_vec();
                if usize::from(label & 1) == HOST {
                    sign_hello(&mut bytes, &self.host_key, &link.key());
                }
                link.send(*peer, Channel::Control, &bytes);
            }
            (link, Some(peer)) if bytes.len() <= MAX_UNRELIABLE_BYTES => link.send_unreliable(*peer, bytes),
            _ => {}
        }
    }
}

pub fn conversations<G: Small>() -> Vec<Vec<u8>> {
    let conversation = |repairs: bool| {
        let (mut between, mut all, mut waited) = (Between::new::<G>(), Vec::new(), 0);
        for frame in 0..if repairs { 22 } else { 26 } {
            let Between { now, rooms: [host, guest], .. } = &mut between;
            match (frame, repairs) {
                (8, false) => guest.say(*now, "hello"),
                (9, false) => {
                    guest.send_app_message(guest.lobby().state.host, b"\0\x01\x10beefc1075ddcdb18\0\x07\x09".into())
                }
                (10, false) => {
                    let (invite, relay) = (postcard::from_bytes(b"coinbox").unwrap(), "ann:secret@relay".parse().ok());
                    host.gamemaster(*now).unwrap().set_invitation(Some(Invitation { invite, relay }));
                }
                (22, false) => {
                    host.gamemaster(*now).unwrap().begin_cup(3);
                    guest.pick_twist(*now, 1);
                }
                (15 | 16, false) => guest.set_paused(*now, frame == 15),
                (20, false) => host.gamemaster(*now).unwrap().end_round(),
                (24, false) => host.leave(*now),
                _ => {}
            }
            let mut said = between.frame::<G>();
            said.extend((frame == 16 && repairs).then(|| [&[label(HOST, false, 0)], REPAIR].concat()));
            waited += 1;
            for message in said {
                between.tell(message[0], &message[1..]);
                // A level must match its hash, so it stays as it is. The replay targets try levels.
                all.push(
                    [vec![message[0] | std::mem::take(&mut waited) << 2], unfolded_but_levels(&message[1..])].concat(),
                );
            }
        }
        joined(&all)
    };
    [false, true].map(conversation).into()
}

fn unfolded_but_levels(message: &[u8]) -> Vec<u8> {
    const PIECE: u8 = 8;
    if message[0] == PIECE { message.into() } else { unfolded(message) }
}

pub fn room<G: Small>(input: &[u8]) -> bool {
    let (mut between, mut frames) = (Between::new::<G>(), 0);
    for message in messages(input).chain([&[label(HOST, true, 2)][..]]) {
        let [label, bytes @ ..] = message else { continue };
        for _ in 0..usize::from(label >> 2).min(MAX_FRAMES - frames) {
            between.frame::<G>();
            frames += 1;
        }
        between.tell(*label, &folded(bytes));
    }
    between.rooms.iter().all(|room| room.lobby().state.rounds_played > 0 || room.round().is_some())
}

type Cheapest = coinbox::games::qwar::Campaign;

pub fn greetings() -> Vec<Vec<u8>> {
    let mut between = Between::new::<Cheapest>();
    (0..5).for_each(|_| _ = between.frame::<Cheapest>());
    let question = RoomFinder::default().poll_query(between.now).unwrap();
    between.datagrams.extend([between.rooms[HOST].listing().unwrap().answer(&question).unwrap(), question]);
    vec![joined(&between.datagrams)]
}

/// What a stranger can send with no handshake, to a host, a caller and the list of rooms.
pub fn datagrams(input: &[u8]) -> bool {
    let (mut now, mut finder) = (Instant::now(), RoomFinder::default());
    let mut rooms = rooms::<Cheapest>(now);
    for datagram in messages(input) {
        now += FRAME;
        finder.handle_datagram(now, address(), datagram);
        for room in &mut rooms {
            room.handle_datagram(now, address(), datagram);
            room.handle_events(now);
            room.flush(now);
        }
        let answer = rooms[HOST].listing().and_then(|listing| listing.answer(datagram));
        let answers = std::iter::from_fn(|| rooms[HOST].poll_transmit()).map(|(_, answer)| answer).chain(answer);
        assert!(answers.map(|answer| answer.len()).sum::<usize>() <= datagram.len());
    }
    finder.rooms().any(|found| found.listing.as_ref().is_some_and(|listing| !listing.to_string().is_empty()))
}
