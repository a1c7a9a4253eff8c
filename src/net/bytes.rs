//! Encoding messages with postcard, and secure random bytes.

use serde::{Deserialize, Serialize};

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("messages are plain data")
}

pub fn append(bytes: &mut Vec<u8>, message: &impl Serialize) {
    postcard::to_io(message, bytes).expect("messages are plain data");
}

/// Decodes a message. Whatever follows it is padding.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// Decodes the front of `bytes`, and leaves the rest there.
pub fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (message, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(message)
}

/// Bytes from the system's secure generator.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a random generator");
    bytes
}
