//! Invites, and all that a rendezvous hears: cards from the DHT, STUN and TURN servers, and probes.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use coinbox::net::Text;
use coinbox::net::rendezvous::*;
use serde::ser::{Serialize, SerializeTuple as _, Serializer};
use stun_types::attribute::RawAttribute;
use stun_types::message::{
    IntegrityAlgorithm, LongTermKeyCredentials, Message, MessageClass, MessageIntegrityCredentials, MessageType,
    MessageWrite as _, MessageWriteExt as _, MessageWriteVec,
};

use crate::kit::{joined, messages};

fn sample_invite() -> Invite {
    postcard::from_bytes(b"coinbox").unwrap()
}

pub fn pastings() -> Vec<Vec<u8>> {
    let words = sample_invite().to_string();
    let letter = format!("Hi Ζωή,\r\nit is “{}”. See you!", words.replace('-', ", ").to_uppercase());
    [sample_invite().link().replace('-', "%20"), words.replace('-', ""), letter].map(String::into_bytes).into()
}

pub fn invite(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let is_meant = Invite::is_meant_by(&text);
    let Ok(invite) = text.parse::<Invite>().map_err(|error| error.to_string()) else { return false };
    assert!(is_meant);
    assert_eq!(invite.link().parse(), Ok(invite));
    true
}

static KEYS: LazyLock<SlotKeys> = LazyLock::new(|| SlotKeys::derive(sample_invite().slot()));

const FRAME: Duration = Duration::from_millis(250);
const MAX_FRAMES: usize = 400;
const HOST: usize = 0;
const GUEST: usize = 1;
const STUN: usize = 2;
const RELAY: usize = 3;
/// In a card, this stands for the id of the host's, which is random.
const HOST_CARD_ID: &[u8; 8] = b"HOSTCARD";

// The kinds of message.
const HOST_CARD: u8 = 0;
const GUEST_CARDS: u8 = 1;
const STUN_REPLY_TO_HOST: u8 = 2;
const STUN_REPLY_TO_GUEST: u8 = 3;
const RELAY_REPLY: u8 = 4;
const FROM_RELAY: u8 = 5;

fn address(party: usize) -> SocketAddr {
    ([198, 51, 100, party as u8 + 1], 5000).into()
}

/// Bytes that postcard writes as they are.
struct Raw(Vec<u8>);

impl Serialize for Raw {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut tuple = out.serialize_tuple(self.0.len())?;
        for byte in &self.0 {
            tuple.serialize_element(byte)?;
        }
        tuple.end()
    }
}

/// A host and a guest, with a DHT and a network between them that are in memory.
struct Internet {
    now: Instant,
    ends: [Rendezvous; 2],
    /// The value and sequence number of each item.
    items: [(Vec<u8>, i64); 2],
    /// Each end's last request to the STUN server, and the host's unanswered ones to the relay.
    stun_requests: [Vec<u8>; 2],
    relay_requests: VecDeque<Vec<u8>>,
    host_card_id: [u8; 8],
}

impl Internet {
    fn new() -> Self {
        let ends = [HOST, GUEST].map(|end| {
            let relay = (end == HOST).then(|| (address(RELAY), "ann:secret@relay".parse().unwrap()));
            let mut rendezvous = Rendezvous::new(KEYS.clone(), Servers { stun: vec![address(STUN)], relay });
            rendezvous.set_own_addresses(vec![address(end)], None);
            rendezvous
        });
        Self {
            now: Instant::now(),
            ends,
            items: Default::default(),
            stun_requests: Default::default(),
            relay_requests: VecDeque::new(),
            host_card_id: [0; 8],
        }
    }

    fn frame(&mut self) {
        self.now += FRAME;
        let hosting = HostState { protocol: "room", term: 1, is_playing: false, is_missing_guests: false };
        for (end, goal) in [(HOST, Goal::Host(hosting)), (GUEST, Goal::Find)] {
            self.ends[end].update(self.now, goal);
            self.serve_dht(end);
            while let Some(datagram) = self.ends[end].poll_datagram() {
                self.carry(end, datagram);
            }
            let _ = (self.ends[end].progress(self.now).to_string(), self.ends[end].publication());
        }
    }

    fn serve_dht(&mut self, end: usize) {
        while let Some((name, request)) = self.ends[end].poll_request() {
            let item = &mut self.items[name as usize];
            let replies = match request {
                DhtRequest::Read => {
                    let (value, sequence) = item.clone();
                    vec![DhtReply::Copy { value, sequence }, DhtReply::Read { was_answered: true }]
                }
                DhtRequest::Write { value, sequence } => {
                    assert!(value.len() <= 1000, "no node stores so much");
                    *item = (value, sequence);
                    vec![DhtReply::Written { was_stored: true }]
                }
            };
            for reply in replies {
                self.ends[end].handle_reply(self.now, name, reply);
            }
        }
    }

    fn carry(&mut self, from: usize, Datagram { to, bytes, .. }: Datagram) {
        let ip = to.ip().to_canonical();
        assert!(!ip.is_loopback() && !ip.is_multicast() && !ip.is_unspecified(), "a card drew a datagram to {to}");
        let is_binding_request = bytes.starts_with(&[0, 1]);
        if to == address(STUN) {
            self.stun_requests[from] = bytes;
        } else if to == address(RELAY) && !is_binding_request && !self.relay_requests.contains(&bytes) {
            self.relay_requests.push_back(bytes);
        } else if to == address(1 - from) {
            if from == HOST {
                self.host_card_id.copy_from_slice(&bytes[2..10]);
            }
            self.ends[1 - from].handle_datagram(self.now, address(from), &bytes);
        }
    }

    fn store(&mut self, name: ItemName, plain: &[u8]) {
        let mut value = plain.to_vec();
        for at in memchr::memmem::find_iter(plain, HOST_CARD_ID) {
            value[at..][..HOST_CARD_ID.len()].copy_from_slice(&self.host_card_id);
        }
        let item = &mut self.items[name as usize];
        *item = (KEYS.seal(&Raw(value)), item.1 + 1);
    }

    fn tell(&mut self, kind: u8, bytes: &[u8]) {
        let (end, server, datagram) = match kind {
            HOST_CARD => return self.store(ItemName::Host, bytes),
            GUEST_CARDS => return self.store(ItemName::Guests, bytes),
            STUN_REPLY_TO_HOST => (HOST, STUN, reply(&self.stun_requests[HOST], bytes)),
            STUN_REPLY_TO_GUEST => (GUEST, STUN, reply(&self.stun_requests[GUEST], bytes)),
            RELAY_REPLY => (HOST, RELAY, self.relay_requests.pop_front().and_then(|request| reply(&request, bytes))),
            _ => (HOST, RELAY, Some(bytes.to_vec())),
        };
        let arrival = self.ends[end].handle_datagram(self.now, address(server), &datagram.unwrap_or_default());
        if let Arrival::Relayed(peer, inner) = arrival {
            self.ends[end].relay_to(self.now, peer, &inner);
        }
    }
}

/// The reply to a request. The first byte says whether it is an error and whether it is signed, and attributes follow.
fn reply(request: &[u8], body: &[u8]) -> Option<Vec<u8>> {
    let (request, (flags, mut attributes)) = (Message::from_bytes(request).ok()?, body.split_first()?);
    let class = if flags & 1 == 0 { MessageClass::Success } else { MessageClass::Error };
    let kind = MessageType::from_class_method(class, request.method());
    let mut reply = Message::builder(kind, request.transaction_id(), MessageWriteVec::new());
    while let Ok(attribute) = RawAttribute::from_bytes(attributes) {
        attributes = attributes.get(attribute.to_bytes().len()..).unwrap_or_default();
        // The builder panics at a signature or a fingerprint that is not its own.
        if !matches!(attribute.header.get_type().value(), 0x0008 | 0x001c | 0x8028) {
            reply.add_attribute(&attribute).ok()?;
        }
    }
    if flags & 2 != 0 {
        let account = LongTermKeyCredentials::new("ann".into(), "secret".into(), "club".into());
        reply.add_message_integrity(&MessageIntegrityCredentials::LongTerm(account), IntegrityAlgorithm::Sha1).ok()?;
    }
    Some(reply.finish())
}

/// Each message is its kind, the frames that pass before it, and its bytes.
fn heard(input: &[u8]) -> Internet {
    let (mut internet, mut frames_left) = (Internet::new(), MAX_FRAMES);
    for message in messages(input) {
        let [kind, frames, bytes @ ..] = message else { continue };
        for _ in 0..usize::from(*frames).min(frames_left) {
            internet.frame();
            frames_left -= 1;
        }
        internet.tell(kind % (FROM_RELAY + 1), bytes);
    }
    for _ in 0..24 {
        internet.frame();
    }
    internet
}

fn message(kind: u8, frames: u8, parts: &[&[u8]]) -> Vec<u8> {
    [vec![kind, frames], parts.concat()].concat()
}

fn strangers_card() -> Card {
    let ways = [(Way::Local, "192.168.1.9:1"), (Way::Ipv6, "[2001:db8::7]:2"), (Way::Mapped, "203.0.113.7:3")];
    Card { id: *b"stranger", nat: Nat::Cone, candidates: ways.map(|(way, to)| (way, to.parse().unwrap())).into() }
}

fn guest_cards() -> Vec<u8> {
    postcard::to_stdvec(&vec![(strangers_card(), HOST_CARD_ID); 2]).unwrap()
}

pub fn card_files() -> Vec<Vec<u8>> {
    let rival = postcard::to_stdvec(&HostCard { card: strangers_card(), protocol: Text::new("rival"), term: 2 });
    vec![joined(&[
        message(GUEST_CARDS, 30, &[&guest_cards()]),
        message(HOST_CARD, 10, &[&rival.unwrap()]),
        message(GUEST_CARDS, 10, &[&guest_cards()]),
    ])]
}

/// True if the guest has turned from the real host to a stranger's card.
pub fn cards(input: &[u8]) -> bool {
    let internet = heard(input);
    internet.ends[GUEST].progress(internet.now) == Progress::Trying && internet.host_card_id != [0; 8]
}

pub fn server_replies() -> Vec<Vec<u8>> {
    const MAPPED: &[u8] = b"\x00\x20\x00\x08\x00\x01\x32\x9a\xea\x12\xd5\x45";
    const RELAYED: &[u8] = b"\x00\x16\x00\x08\x00\x01\x32\x9b\xea\x12\xd5\x46";
    const PEER: &[u8] = b"\x00\x12\x00\x08\x00\x01\x21\x11\xea\x12\xd5\x45";
    const LIFETIME: &[u8] = b"\x00\x0d\x00\x04\x00\x00\x00\x3c";
    const REALM_AND_NONCE: &[u8] = b"\x00\x14\x00\x04club\x00\x15\x00\x04once";
    const UNAUTHORIZED: &[u8] = b"\x00\x09\x00\x04\x00\x00\x04\x01";
    const STALE_NONCE: &[u8] = b"\x00\x09\x00\x04\x00\x00\x04\x26";
    const DATA_INDICATION: &[u8] = b"\x00\x17\x00\x14\x21\x12\xa4\x42transaction!";
    vec![joined(&[
        message(STUN_REPLY_TO_HOST, 1, &[&[0], MAPPED]),
        message(STUN_REPLY_TO_GUEST, 0, &[&[0], MAPPED]),
        message(RELAY_REPLY, 0, &[&[1], UNAUTHORIZED, REALM_AND_NONCE]),
        message(RELAY_REPLY, 1, &[&[2], RELAYED, LIFETIME, MAPPED]),
        message(GUEST_CARDS, 24, &[&guest_cards()]),
        message(RELAY_REPLY, 8, &[&[2]]),
        message(RELAY_REPLY, 0, &[&[2]]),
        message(FROM_RELAY, 1, &[DATA_INDICATION, PEER, b"\x00\x13\x00\x04ping"]),
        message(FROM_RELAY, 1, &[b"\x40\x00\x00\x04ping"]),
        message(RELAY_REPLY, 100, &[&[1], STALE_NONCE, REALM_AND_NONCE]),
        message(RELAY_REPLY, 1, &[&[2], LIFETIME]),
    ])]
}

/// True if the host has learned its outside address, and has a relay on its card.
pub fn servers(input: &[u8]) -> bool {
    let Internet { now, ends: [mut host, _], .. } = heard(input);
    let is_reachable = host.mapped_address().is_some() && host.publication() == Publication::Published;
    host.close(now);
    is_reachable
}
