//! Encryption of datagrams between two peers that have finished the handshake.
//!
//! An encrypted datagram is the byte 1, a 32-bit counter, and the ciphertext with its 16-byte tag.

use snow::{HandshakeState, StatelessTransportState};

use super::MAX_DATAGRAM_BYTES;

/// The first byte of every encrypted datagram.
pub(super) const ENCRYPTED: u8 = 1;
const HEADER_BYTES: usize = 5;
const TAG_BYTES: usize = 16;

/// One connection's keys, its send counter and its replay window.
pub(super) struct Cipher {
    keys: StatelessTransportState,
    sent: u32,
    newest: u32,
    /// Bit n is set if counter `newest - n` has been accepted. snow itself would accept a replay.
    seen: u128,
}

impl Cipher {
    pub fn new(noise: HandshakeState) -> Option<Self> {
        Some(Self { keys: noise.into_stateless_transport_mode().ok()?, sent: 0, newest: 0, seen: 0 })
    }

    /// Encrypts a packet. Returns `None` once the counter has run out, so that the connection times out and is made
    /// anew.
    pub fn encrypt(&mut self, plain: &[u8]) -> Option<Vec<u8>> {
        self.sent = self.sent.checked_add(1)?;
        let mut encrypted = vec![ENCRYPTED; HEADER_BYTES + plain.len() + TAG_BYTES];
        encrypted[1..HEADER_BYTES].copy_from_slice(&self.sent.to_le_bytes());
        self.keys.write_message(self.sent.into(), plain, &mut encrypted[HEADER_BYTES..]).ok()?;
        Some(encrypted)
    }

    pub fn can_decrypt(&self, encrypted: &[u8]) -> bool {
        self.read(encrypted, &mut [0; MAX_DATAGRAM_BYTES]).is_some()
    }

    /// Decrypts a datagram into `plain`. Each is accepted at most once.
    pub fn decrypt<'a>(&mut self, encrypted: &[u8], plain: &'a mut [u8]) -> Option<&'a [u8]> {
        let (counter, length) = self.read(encrypted, plain)?;
        if counter > self.newest {
            self.seen = self.seen.checked_shl(counter - self.newest).unwrap_or(0);
            self.newest = counter;
        }
        let bit = 1u128.checked_shl(self.newest - counter).filter(|bit| self.seen & bit == 0)?;
        self.seen |= bit;
        Some(&plain[..length])
    }

    fn read(&self, encrypted: &[u8], plain: &mut [u8]) -> Option<(u32, usize)> {
        let (counter, ciphertext) = encrypted.strip_prefix(&[ENCRYPTED])?.split_first_chunk()?;
        let counter = u32::from_le_bytes(*counter);
        Some((counter, self.keys.read_message(counter.into(), ciphertext, plain).ok()?))
    }
}
