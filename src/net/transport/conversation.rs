//! The conversation with one peer: the frames inside each packet, keep-alive and goodbye.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::lane::{Receiving, Sending};
use super::packets::MAX_PACKET_BYTES;
use super::path::Path;
use super::{Channel, Event, PeerId, TIMEOUT};
use crate::net::bytes::{append, take};

const KEEP_ALIVE: Duration = Duration::from_millis(200);
/// How long a closing link waits for its last messages to arrive.
const LINGER: Duration = Duration::from_secs(3);
/// A peer that lets more than this pile up is not listening.
const MAX_BACKLOG: usize = 32 << 20;

#[derive(Serialize, Deserialize)]
enum Frame<'a> {
    Loose(&'a [u8]),
    Chunk(Channel, u32, &'a [u8]),
    Got(Channel, u32, &'a [u8]),
    /// The sender's clock, in milliseconds.
    Ping([u8; 2]),
    /// That clock plus the time for which the ping was held.
    Pong([u8; 2]),
    Bye,
}

pub struct Conversation {
    pub path: Path,
    pub sending: [Sending; 2],
    receiving: [Receiving; 2],
    max_message_bytes: usize,
    /// Packets that are ready to go; the last may have room left.
    packets: Vec<Vec<u8>>,
    began: Instant,
    pub heard: Instant,
    keep_alive_at: Instant,
    ping_at: Instant,
    pinged: Option<(u16, Instant)>,
    close_by: Option<Instant>,
    over: bool,
}

impl Conversation {
    pub fn new(now: Instant, max_message_bytes: usize) -> Self {
        Self {
            path: Path::new(now),
            sending: Default::default(),
            receiving: Default::default(),
            max_message_bytes,
            packets: Vec::new(),
            began: now,
            heard: now,
            keep_alive_at: now,
            ping_at: now,
            pinged: None,
            close_by: None,
            over: false,
        }
    }

    pub fn backlog(&self) -> usize {
        self.sending.iter().map(Sending::backlog).sum()
    }

    pub fn send_loose(&mut self, bytes: &[u8]) {
        pack(&mut self.packets, &Frame::Loose(bytes));
    }

    pub fn close(&mut self, now: Instant) {
        self.close_by.get_or_insert(now + LINGER);
    }

    pub fn is_closing(&self) -> bool {
        self.close_by.is_some()
    }

    pub fn is_over(&self) -> bool {
        self.over
    }

    fn clock(&self, now: Instant) -> u16 {
        (now - self.began).as_millis() as u16
    }

    pub fn hear(&mut self, now: Instant, mut packet: &[u8], peer: PeerId, events: &mut VecDeque<Event>) {
        self.heard = now;
        while !self.over
            && let Some(frame) = take(&mut packet)
        {
            match frame {
                Frame::Loose(_) if self.is_closing() => {}
                Frame::Loose(bytes) => events.push_back(Event::Unreliable(peer, bytes.to_vec())),
                Frame::Chunk(lane, number, bytes) => {
                    self.receiving[lane as usize].accept(number, bytes);
                    self.deliver(lane, peer, events);
                }
                Frame::Got(lane, next, later) => {
                    self.sending[lane as usize].acknowledge(now, &mut self.path, next, later);
                }
                Frame::Ping(clock) => self.pinged = Some((u16::from_le_bytes(clock), now)),
                Frame::Pong(clock) => {
                    let trip = self.clock(now).wrapping_sub(u16::from_le_bytes(clock)) as i16;
                    self.path.measure(Duration::from_millis(trip.max(0) as u64).min(TIMEOUT));
                }
                Frame::Bye => self.over = true,
            }
        }
    }

    fn deliver(&mut self, lane: Channel, peer: PeerId, events: &mut VecDeque<Event>) {
        loop {
            match self.receiving[lane as usize].next_message(self.max_message_bytes) {
                Ok(Some(_)) if self.is_closing() => {}
                Ok(Some(message)) => events.push_back(Event::Message(peer, message)),
                Ok(None) => return,
                Err(_) => return self.over = true,
            }
        }
    }

    /// The packets to send now.
    pub fn flush(&mut self, now: Instant) -> std::vec::Drain<'_, Vec<u8>> {
        self.path.review(now);
        for lane in [Channel::Control, Channel::Bulk] {
            if let Some((next, later)) = self.receiving[lane as usize].acknowledgement() {
                pack(&mut self.packets, &Frame::Got(lane, next, &later));
            }
            self.sending[lane as usize].flush(now, &mut self.path, |number, bytes| {
                pack(&mut self.packets, &Frame::Chunk(lane, number, bytes))
            });
        }
        // Pings ride on other packets when there are any.
        if !self.packets.is_empty() || now >= self.keep_alive_at {
            self.keep_alive_at = now + KEEP_ALIVE;
            if let Some((clock, since)) = self.pinged.take() {
                let held = (now - since).as_millis() as u16;
                pack(&mut self.packets, &Frame::Pong(clock.wrapping_add(held).to_le_bytes()));
            }
            if now >= self.ping_at {
                self.ping_at = now + KEEP_ALIVE;
                let ping = Frame::Ping(self.clock(now).to_le_bytes());
                pack(&mut self.packets, &ping);
            }
        }
        if self.close_by.is_some_and(|close_by| now >= close_by || self.backlog() == 0) && !self.over {
            self.over = true;
            // Nothing answers a goodbye, so it is said three times.
            for _ in 0..3 {
                self.packets.push(crate::net::bytes::encode(&Frame::Bye));
            }
        }
        self.over |= now >= self.heard + TIMEOUT || self.backlog() > MAX_BACKLOG;
        self.packets.drain(..)
    }
}

fn pack(packets: &mut Vec<Vec<u8>>, frame: &Frame) {
    let mut bytes = Vec::with_capacity(64);
    append(&mut bytes, frame);
    match packets.last_mut() {
        Some(last) if last.len() + bytes.len() <= MAX_PACKET_BYTES => last.extend(bytes),
        _ => packets.push(bytes),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::net::testing::{cases, junk};

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn no_frames_cause_a_panic_or_a_message_above_the_limit(packets in prop::collection::vec(junk(), 1..8)) {
            let (now, mut events) = (Instant::now(), VecDeque::new());
            let mut talk = Conversation::new(now, 16);
            talk.sending[0].push(&[7; 5000]);
            for packet in packets {
                prop_assert!(talk.flush(now).all(|packet| packet.len() <= MAX_PACKET_BYTES));
                talk.hear(now, &packet, PeerId(0), &mut events);
            }
            prop_assert!(!events.iter().any(|event| matches!(event, Event::Message(_, bytes) if bytes.len() > 16)));
        }
    }
}
