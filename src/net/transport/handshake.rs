//! The datagrams of the handshake, and the cryptography that both of its sides set up alike.

use serde::{Deserialize, Serialize};
use snow::{Builder, HandshakeState};
use spake2::{Ed25519Group, Password, Spake2};

use super::{ConnectError, Identity, VERSION};
use crate::net::bytes::{append, encode, take};
use crate::net::words::Code;

const MAGIC: [u8; 7] = *b"COINBOX";
const NOISE: &str = "Noise_XXpsk3_25519_ChaChaPoly_BLAKE2s";
/// A client pads each request to this, and no reply is longer.
pub(super) const REQUEST_BYTES: usize = 192;
/// Where the key from the room's code enters the Noise pattern.
pub(super) const CODE_SLOT: usize = 3;
/// Stands in for that key when the client has no code.
pub(super) const NO_CODE: [u8; 32] = [0; 32];

/// A token that proves that a client receives at the address that it claims.
pub(super) type Cookie = [u8; 16];
/// A random number that the client picks, and that every packet of one attempt repeats.
pub(super) type Attempt = [u8; 8];

/// The start of every handshake packet. It is the same in every version, so that versions can tell that they differ.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    magic: [u8; 7],
    pub version: u16,
    pub attempt: Attempt,
}

/// A message of the handshake. The client sends `Hello`, `Offer` and `Proof`; the server replies with the others.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum HandshakePacket<'a> {
    Hello { protocol: &'a str },
    Cookie(Cookie),
    Offer { cookie: Cookie, by_invite: bool, pake: Option<&'a [u8]>, noise: &'a [u8] },
    Answer { pake: Option<&'a [u8]>, noise: &'a [u8] },
    Proof { noise: &'a [u8] },
    Refusal(ConnectError),
}

impl<'a> HandshakePacket<'a> {
    /// Decodes a datagram. The packet is `None` if it is of another version, or damaged.
    pub fn read(mut bytes: &'a [u8]) -> Option<(Header, Option<Self>)> {
        let header = take::<Header>(&mut bytes).filter(|header| header.magic == MAGIC)?;
        let packet = if header.version == VERSION { take(&mut bytes) } else { None };
        Some((header, packet))
    }

    pub fn is_request(&self) -> bool {
        matches!(self, Self::Hello { .. } | Self::Offer { .. } | Self::Proof { .. })
    }

    pub fn write(&self, attempt: Attempt) -> Vec<u8> {
        let mut bytes = encode(&Header { magic: MAGIC, version: VERSION, attempt });
        append(&mut bytes, self);
        if self.is_request() {
            bytes.resize(REQUEST_BYTES, 0);
        }
        bytes
    }
}

pub(super) fn noise_builder<'a>() -> Builder<'a> {
    Builder::new(NOISE.parse().expect("a pattern that snow knows"))
}

pub(super) fn start_noise(identity: &Identity, protocol: &str, is_client: bool) -> Option<HandshakeState> {
    let prologue = encode(&(MAGIC, VERSION, protocol));
    let builder = noise_builder().local_private_key(&identity.private).ok()?.prologue(&prologue).ok()?;
    if is_client { builder.build_initiator() } else { builder.build_responder() }.ok()
}

pub(super) fn write_noise(noise: &mut HandshakeState, payload: &[u8]) -> Option<Vec<u8>> {
    let mut message = [0; REQUEST_BYTES];
    let length = noise.write_message(payload, &mut message).ok()?;
    Some(message[..length].to_vec())
}

pub(super) fn read_noise(noise: &mut HandshakeState, message: &[u8]) -> Option<Vec<u8>> {
    let mut payload = [0; REQUEST_BYTES];
    let length = noise.read_message(message, &mut payload).ok()?;
    Some(payload[..length].to_vec())
}

/// The password-authenticated key exchange that turns a room's code into a key.
pub(super) type Pake = Spake2<Ed25519Group>;

pub(super) fn start_pake(code: &Code, is_client: bool) -> (Pake, Vec<u8>) {
    let start = if is_client { Pake::start_a } else { Pake::start_b };
    start(&Password::new(code.password()), &spake2::Identity::new(b"guest"), &spake2::Identity::new(b"host"))
}

/// The client commits to `reveal` before the handshake's `hash` is known, and shows it only after. So
/// somebody in the middle cannot search for keys that give both sides the same number.
pub(super) fn check_number(hash: &[u8], reveal: &[u8]) -> String {
    let digest = blake3::derive_key("coinbox check number", &[hash, reveal].concat());
    let number = u64::from_le_bytes(std::array::from_fn(|index| digest[index]));
    format!("{:04} {:04}", number % 10_000, number / 10_000 % 10_000)
}
