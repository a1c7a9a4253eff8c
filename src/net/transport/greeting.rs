//! The datagrams of the handshake, and the cryptography that both of its sides set up alike.

use serde::{Deserialize, Serialize};
use snow::{Builder, HandshakeState};
use spake2::{Ed25519Group, Password, Spake2};

use super::{ConnectError, Identity, VERSION};
use crate::net::bytes::{append, encode, take};
use crate::net::words::{Code, spell};

const MAGIC: [u8; 7] = *b"COINBOX";
const NOISE: &str = "Noise_XXpsk3_25519_ChaChaPoly_BLAKE2s";
/// A caller pads each greeting to this, and no answer is longer.
pub const CALL_BYTES: usize = 192;
/// Where the key from the room's code enters the Noise pattern.
pub const CODE_SLOT: usize = 3;
/// Stands in for that key when the caller has no code.
pub const NO_CODE: [u8; 32] = [0; 32];

pub type Cookie = [u8; 16];
/// Picked by the caller, and repeated in every greeting of one attempt.
pub type Attempt = [u8; 8];

/// The same in every version, so that each can tell another that they differ.
#[derive(Serialize, Deserialize)]
pub struct Heading {
    magic: [u8; 7],
    pub version: u16,
    pub attempt: Attempt,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Greeting<'a> {
    Knock { purpose: &'a str },
    Cookie(Cookie),
    Offer { cookie: Cookie, pake: Option<&'a [u8]>, noise: &'a [u8] },
    Answer { pake: Option<&'a [u8]>, noise: &'a [u8] },
    Proof { noise: &'a [u8] },
    No(ConnectError),
}

impl<'a> Greeting<'a> {
    /// The greeting is `None` if it is of another version, or damaged.
    pub fn read(mut bytes: &'a [u8]) -> Option<(Heading, Option<Self>)> {
        let heading = take::<Heading>(&mut bytes).filter(|heading| heading.magic == MAGIC)?;
        let greeting = if heading.version == VERSION { take(&mut bytes) } else { None };
        Some((heading, greeting))
    }

    pub fn is_call(&self) -> bool {
        matches!(self, Self::Knock { .. } | Self::Offer { .. } | Self::Proof { .. })
    }

    pub fn write(&self, attempt: Attempt) -> Vec<u8> {
        let mut bytes = encode(&Heading { magic: MAGIC, version: VERSION, attempt });
        append(&mut bytes, self);
        if self.is_call() {
            bytes.resize(CALL_BYTES, 0);
        }
        bytes
    }
}

pub fn noise_builder<'a>() -> Builder<'a> {
    Builder::new(NOISE.parse().expect("a pattern that snow knows"))
}

pub fn start_noise(identity: &Identity, purpose: &str, calling: bool) -> Option<HandshakeState> {
    let prologue = encode(&(MAGIC, VERSION, purpose));
    let builder = noise_builder().local_private_key(&identity.private).ok()?.prologue(&prologue).ok()?;
    if calling { builder.build_initiator() } else { builder.build_responder() }.ok()
}

pub fn write_noise(noise: &mut HandshakeState, payload: &[u8]) -> Option<Vec<u8>> {
    let mut message = [0; CALL_BYTES];
    let length = noise.write_message(payload, &mut message).ok()?;
    Some(message[..length].to_vec())
}

pub fn read_noise(noise: &mut HandshakeState, message: &[u8]) -> Option<Vec<u8>> {
    let mut payload = [0; CALL_BYTES];
    let length = noise.read_message(message, &mut payload).ok()?;
    Some(payload[..length].to_vec())
}

pub type Pake = Spake2<Ed25519Group>;

pub fn start_pake(code: &Code, calling: bool) -> (Pake, Vec<u8>) {
    let start = if calling { Pake::start_a } else { Pake::start_b };
    start(&Password::new(code.password()), &spake2::Identity::new(b"guest"), &spake2::Identity::new(b"host"))
}

/// The caller commits to `reveal` before the handshake's `hash` is known, and shows it only after. So
/// somebody in the middle cannot search for keys that give both sides the same phrase.
pub fn check_phrase(hash: &[u8], reveal: &[u8]) -> String {
    spell(&blake3::derive_key("coinbox check phrase", &[hash, reveal].concat())[..3])
}
