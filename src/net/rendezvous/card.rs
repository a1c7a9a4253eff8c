//! Cards: the addresses that host and guests leave for each other in the DHT, and the keys that seal them.

use std::net::{IpAddr, SocketAddr};

use chacha20poly1305::aead::Aead;
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Slot;
use crate::net::Text;
use crate::net::bytes::{decode, encode, random_bytes};
use crate::sim::at_most;

pub(super) const MAX_CANDIDATES: usize = 6;
/// So many guests' cards always fit the 1,000 bytes of an item, unless they have several IPv6 addresses.
pub(super) const MAX_GUEST_CARDS: usize = 14;
pub(super) const MAX_ITEM_BYTES: usize = 990;
/// With 64 MiB and three passes for each, trying every slot costs about 25 years of a core.
const ARGON2_KIB: u32 = 64 << 10;
const ARGON2_PASSES: u32 = 3;

/// A random number that names one card. A card whose addresses change gets a new one.
pub type CardId = [u8; 8];

/// A kind of way to a PC, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Way {
    /// One of the PC's own IPv4 addresses, which is usually on a home network.
    Local,
    Ipv6,
    /// A port that its router has agreed to open.
    Forwarded,
    /// The port that its router gave it, as a STUN server saw it.
    Mapped,
    Relay,
}

/// What a PC's router does with its port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Nat {
    /// No STUN server has answered.
    Unknown,
    /// It keeps one outside port for all destinations, so a hole can be punched.
    Cone,
    /// It takes another port for each destination, which nobody can know beforehand.
    Symmetric,
}

/// The addresses at which one PC may be reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    pub id: CardId,
    pub nat: Nat,
    #[serde(deserialize_with = "at_most::<_, _, MAX_CANDIDATES>")]
    pub candidates: Vec<(Way, SocketAddr)>,
}

impl Card {
    /// The candidates that one PC could really have. A card is not trusted.
    pub(super) fn plausible_candidates(&self) -> impl Iterator<Item = (Way, SocketAddr)> {
        self.candidates.iter().copied().filter(|(_, address)| is_unicast(address.ip()) && address.port() != 0)
    }

    pub(super) fn has(&self, way: Way) -> bool {
        self.candidates.iter().any(|&(own, _)| own == way)
    }
}

fn is_unicast(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => !matches!(ip.octets(), [0 | 127 | 224.., ..] | [169, 254, ..]),
        // Global and unique local addresses.
        IpAddr::V6(ip) => matches!(ip.segments()[0], 0x2000..0x4000 | 0xfc00..0xfe00),
    }
}

/// The host's item in the DHT.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostCard {
    pub card: Card,
    /// The name of the protocol that it listens with.
    pub protocol: Text,
    /// The room's term, by which a new host's card replaces the old one's.
    pub term: u32,
}

/// A guest's entry in the item that all guests share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct GuestCard {
    pub card: Card,
    /// The host's card that it has opened its router for.
    pub host: CardId,
}

/// The keys that a slot gives. They let one find a room and knock, but not enter it.
#[derive(Clone)]
pub struct SlotKeys {
    seed: [u8; 32],
}

impl SlotKeys {
    /// It takes about a fifth of a second and 64 MiB, on purpose.
    pub fn derive(slot: Slot) -> Self {
        let params = argon2::Params::new(ARGON2_KIB, ARGON2_PASSES, 1, None).expect("these parameters are in range");
        let mut seed = [0; 32];
        let hashed = argon2::Argon2::from(params).hash_password_into(&slot, b"coinbox slot 1", &mut seed);
        hashed.expect("the salt and the output have allowed lengths");
        Self { seed }
    }

    /// The Ed25519 secret that signs the items.
    pub fn signing_key(&self) -> [u8; 32] {
        blake3::derive_key("coinbox slot signing", &self.seed)
    }

    pub(super) fn probe_key(&self) -> [u8; 32] {
        blake3::derive_key("coinbox slot probes", &self.seed)
    }

    fn cipher(&self) -> ChaCha20Poly1305 {
        ChaCha20Poly1305::new(&blake3::derive_key("coinbox slot sealing", &self.seed).into())
    }

    /// Encrypts the value of an item.
    pub fn seal(&self, value: &impl Serialize) -> Vec<u8> {
        let nonce: [u8; 12] = random_bytes();
        let sealed = self.cipher().encrypt(&nonce.into(), &*encode(value)).expect("a card is short");
        [&nonce[..], &sealed].concat()
    }

    pub(super) fn open<T: DeserializeOwned>(&self, item: &[u8]) -> Option<T> {
        let (nonce, sealed) = item.split_first_chunk::<12>()?;
        decode(&self.cipher().decrypt(&(*nonce).into(), sealed).ok()?)
    }
}
