//! The reliable channel: a stream of messages cut into chunks, with selective repeat.

use std::collections::{HashMap, VecDeque};
use std::time::Instant;

use super::path::Path;

const CHUNK_BYTES: usize = 1000;
/// How many chunks past the first missing one either side handles.
pub(super) const MAX_WINDOW: u32 = 256;
const LENGTH_BYTES: usize = 4;

/// The sending half of a reliable channel.
#[derive(Default)]
pub(super) struct Sender {
    unsent: VecDeque<u8>,
    /// The number of the first of `sent`.
    first: u32,
    /// `None` for a chunk that has arrived.
    sent: VecDeque<Option<InFlight>>,
}

/// A chunk that has been sent and not acknowledged.
struct InFlight {
    bytes: Vec<u8>,
    sent_at: Instant,
    retransmitted: bool,
}

impl Sender {
    pub fn push(&mut self, message: &[u8]) {
        self.unsent.extend((message.len() as u32).to_le_bytes());
        self.unsent.extend(message);
    }

    /// Returns roughly how many bytes are not known to have arrived; 0 only if all have.
    pub fn backlog(&self) -> usize {
        self.unsent.len() + self.sent.len() * CHUNK_BYTES
    }

    pub fn has_unsent(&self) -> bool {
        !self.unsent.is_empty()
    }

    /// Hands over each chunk that is due, with its number, until `send` returns false.
    pub fn flush(&mut self, now: Instant, path: &mut Path, mut send: impl FnMut(u32, &[u8]) -> bool) {
        let mut in_flight = 0;
        for (offset, chunk) in self.sent.iter_mut().enumerate() {
            let Some(chunk) = chunk else { continue };
            in_flight += 1;
            if now >= chunk.sent_at + path.retransmit_timeout() && path.try_send(now) {
                chunk.sent_at = now;
                chunk.retransmitted = true;
                path.on_loss();
                if !send(self.first.wrapping_add(offset as u32), &chunk.bytes) {
                    return;
                }
            }
        }
        while self.has_unsent()
            && self.sent.len() < MAX_WINDOW as usize
            && path.has_room(in_flight)
            && path.try_send(now)
        {
            let bytes: Vec<u8> = self.unsent.drain(..self.unsent.len().min(CHUNK_BYTES)).collect();
            let wants_more = send(self.first.wrapping_add(self.sent.len() as u32), &bytes);
            self.sent.push_back(Some(InFlight { bytes, sent_at: now, retransmitted: false }));
            in_flight += 1;
            if !wants_more {
                break;
            }
        }
        if !self.has_unsent() {
            self.unsent.shrink_to(4 * CHUNK_BYTES);
        }
    }

    /// Takes in an acknowledgement: all chunks before `next` have arrived, and so has `next + n` for each bit n of
    /// `later`.
    pub fn acknowledge(&mut self, now: Instant, path: &mut Path, next: u32, later: &[u8]) {
        let mut newest = None;
        for (offset, slot) in self.sent.iter_mut().enumerate() {
            let past = self.first.wrapping_add(offset as u32).wrapping_sub(next) as i32;
            let arrived = past < 0 || later.get(past as usize / 8).is_some_and(|bits| bits >> (past % 8) & 1 == 1);
            if let Some(chunk) = slot.take_if(|_| arrived) {
                path.on_ack();
                // It cannot be told which sending of a repeated chunk was answered.
                newest = Some(chunk.sent_at).filter(|_| !chunk.retransmitted);
            }
        }
        if let Some(sent_at) = newest {
            path.on_round_trip(now - sent_at);
        }
        while let Some(None) = self.sent.front() {
            self.sent.pop_front();
            self.first = self.first.wrapping_add(1);
        }
    }
}

/// The receiving half of a reliable channel.
#[derive(Default)]
pub(super) struct Receiver {
    next: u32,
    out_of_order: HashMap<u32, Vec<u8>>,
    stream: VecDeque<u8>,
    owes_acknowledgement: bool,
}

/// The peer announced a message above the limit.
pub(super) struct TooLong;

impl Receiver {
    pub fn accept(&mut self, number: u32, bytes: &[u8]) {
        self.owes_acknowledgement = true;
        if number.wrapping_sub(self.next) < MAX_WINDOW {
            self.out_of_order.entry(number).or_insert_with(|| bytes.to_vec());
        }
        while let Some(bytes) = self.out_of_order.remove(&self.next) {
            self.stream.extend(bytes);
            self.next = self.next.wrapping_add(1);
        }
    }

    pub fn next_message(&mut self, max_bytes: usize) -> Result<Option<Vec<u8>>, TooLong> {
        if self.stream.len() < LENGTH_BYTES {
            self.stream.shrink_to(4 * CHUNK_BYTES);
            return Ok(None);
        }
        let length = u32::from_le_bytes(std::array::from_fn(|index| self.stream[index])) as usize;
        if length > max_bytes {
            return Err(TooLong);
        }
        let whole = LENGTH_BYTES + length;
        Ok((self.stream.len() >= whole).then(|| self.stream.drain(..whole).skip(LENGTH_BYTES).collect()))
    }

    /// The arguments of [`Sender::acknowledge`], if a chunk has come since the last call.
    pub fn acknowledgement(&mut self) -> Option<(u32, Vec<u8>)> {
        std::mem::take(&mut self.owes_acknowledgement).then(|| {
            let mut later = Vec::new();
            for past in self.out_of_order.keys().map(|number| number.wrapping_sub(self.next) as usize) {
                later.resize(later.len().max(past / 8 + 1), 0);
                later[past / 8] |= 1 << (past % 8);
            }
            (self.next, later)
        })
    }
}
