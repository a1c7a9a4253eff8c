//! Encryption of datagrams between two peers that have shaken hands.
//!
//! A sealed datagram is the byte 1, a 32-bit counter, and the ciphertext with its 16-byte tag.

use snow::{HandshakeState, StatelessTransportState};

use super::MAX_DATAGRAM_BYTES;

pub const SEALED: u8 = 1;
const HEADER_BYTES: usize = 5;
const TAG_BYTES: usize = 16;

pub struct Seal {
    cipher: StatelessTransportState,
    sent: u32,
    newest: u32,
    /// Bit n is set if counter `newest - n` has been opened. snow itself would open one twice.
    opened: u128,
}

impl Seal {
    pub fn new(noise: HandshakeState) -> Option<Self> {
        Some(Self { cipher: noise.into_stateless_transport_mode().ok()?, sent: 0, newest: 0, opened: 0 })
    }

    /// `None` once the counter has run out, so that the link falls silent and is made anew.
    pub fn close(&mut self, plain: &[u8]) -> Option<Vec<u8>> {
        self.sent = self.sent.checked_add(1)?;
        let mut sealed = vec![SEALED; HEADER_BYTES + plain.len() + TAG_BYTES];
        sealed[1..HEADER_BYTES].copy_from_slice(&self.sent.to_le_bytes());
        self.cipher.write_message(self.sent.into(), plain, &mut sealed[HEADER_BYTES..]).ok()?;
        Some(sealed)
    }

    pub fn fits(&self, sealed: &[u8]) -> bool {
        self.decipher(sealed, &mut [0; MAX_DATAGRAM_BYTES]).is_some()
    }

    /// Opens each datagram at most once.
    pub fn open<'a>(&mut self, sealed: &[u8], plain: &'a mut [u8]) -> Option<&'a [u8]> {
        let (counter, length) = self.decipher(sealed, plain)?;
        if counter > self.newest {
            self.opened = self.opened.checked_shl(counter - self.newest).unwrap_or(0);
            self.newest = counter;
        }
        let bit = 1u128.checked_shl(self.newest - counter).filter(|bit| self.opened & bit == 0)?;
        self.opened |= bit;
        Some(&plain[..length])
    }

    fn decipher(&self, sealed: &[u8], plain: &mut [u8]) -> Option<(u32, usize)> {
        let (counter, ciphertext) = sealed.strip_prefix(&[SEALED])?.split_first_chunk()?;
        let counter = u32::from_le_bytes(*counter);
        Some((counter, self.cipher.read_message(counter.into(), ciphertext, plain).ok()?))
    }
}
