//! The connection to one peer: the frames inside each packet, keep-alive and closing.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::channel::{Receiver, Sender};
use super::laminar_codec::MAX_PACKET_BYTES;
use super::path::Path;
use super::{Channel, Event, OVERHEAD_BYTES, PeerId, TIMEOUT};
use crate::net::bytes::{append, take};

const KEEP_ALIVE: Duration = Duration::from_millis(200);
/// How long a closing connection waits for its last messages to arrive.
const LINGER: Duration = Duration::from_secs(3);
/// A peer that lets more than this pile up is not listening.
const MAX_BACKLOG: usize = 32 << 20;

/// One item inside a packet.
#[derive(Serialize, Deserialize)]
enum Frame<'a> {
    Unreliable(&'a [u8]),
    /// A numbered piece of a channel's stream.
    Chunk(Channel, u32, &'a [u8]),
    /// The first chunk that is missing, and a bitmap of later ones that have arrived.
    Ack(Channel, u32, &'a [u8]),
    /// The sender's clock, in milliseconds.
    Ping([u8; 2]),
    /// That clock plus the time for which the ping was held.
    Pong([u8; 2]),
    Bye,
}

/// The state of one established connection, above the cipher.
pub(super) struct Connection {
    pub path: Path,
    pub senders: [Sender; 2],
    receivers: [Receiver; 2],
    max_message_bytes: usize,
    /// Packets that are ready to go; the last may have room left.
    packets: Vec<Vec<u8>>,
    opened_at: Instant,
    pub last_received_at: Instant,
    keep_alive_at: Instant,
    ping_at: Instant,
    unanswered_ping: Option<(u16, Instant)>,
    close_by: Option<Instant>,
    end_reason: Option<&'static str>,
}

impl Connection {
    pub fn new(now: Instant, max_message_bytes: usize) -> Self {
        Self {
            path: Path::new(now),
            senders: Default::default(),
            receivers: Default::default(),
            max_message_bytes,
            packets: Vec::new(),
            opened_at: now,
            last_received_at: now,
            keep_alive_at: now,
            ping_at: now,
            unanswered_ping: None,
            close_by: None,
            end_reason: None,
        }
    }

    pub fn backlog(&self) -> usize {
        self.senders.iter().map(Sender::backlog).sum()
    }

    pub fn send_unreliable(&mut self, bytes: &[u8]) {
        pack(&mut self.packets, &Frame::Unreliable(bytes));
    }

    pub fn close(&mut self, now: Instant) {
        self.close_by.get_or_insert(now + LINGER);
    }

    pub fn is_closing(&self) -> bool {
        self.close_by.is_some()
    }

    /// Says why the connection has ended, for the log, or returns `None` while it lasts.
    pub fn end_reason(&self) -> Option<&'static str> {
        self.end_reason
    }

    fn clock(&self, now: Instant) -> u16 {
        (now - self.opened_at).as_millis() as u16
    }

    pub fn handle_packet(&mut self, now: Instant, mut packet: &[u8], peer: PeerId, events: &mut VecDeque<Event>) {
        self.last_received_at = now;
        while self.end_reason.is_none()
            && let Some(frame) = take(&mut packet)
        {
            match frame {
                Frame::Unreliable(_) if self.is_closing() => {}
                Frame::Unreliable(bytes) => events.push_back(Event::Unreliable(peer, bytes.to_vec())),
                Frame::Chunk(channel, number, bytes) => {
                    self.receivers[channel as usize].accept(number, bytes);
                    self.deliver(channel, peer, events);
                }
                Frame::Ack(channel, next, later) => {
                    self.senders[channel as usize].acknowledge(now, &mut self.path, next, later);
                }
                Frame::Ping(clock) => self.unanswered_ping = Some((u16::from_le_bytes(clock), now)),
                Frame::Pong(clock) => {
                    let round_trip = self.clock(now).wrapping_sub(u16::from_le_bytes(clock)) as i16;
                    self.path.on_round_trip(Duration::from_millis(round_trip.max(0) as u64));
                }
                Frame::Bye => self.end_reason = Some("it said goodbye"),
            }
        }
    }

    fn deliver(&mut self, channel: Channel, peer: PeerId, events: &mut VecDeque<Event>) {
        loop {
            match self.receivers[channel as usize].next_message(self.max_message_bytes) {
                Ok(Some(_)) if self.is_closing() => {}
                Ok(Some(message)) => events.push_back(Event::Message(peer, message)),
                Ok(None) => return,
                Err(_) => {
                    self.end_reason = Some("it sent a message above the limit");
                    return;
                }
            }
        }
    }

    /// Packs a channel's chunks that are due for as long as `allowance` is positive, and takes their bytes from it.
    pub fn send_chunks(&mut self, now: Instant, channel: Channel, allowance: &mut isize) {
        if *allowance > 0 {
            self.senders[channel as usize].flush(now, &mut self.path, |number, bytes| {
                pack(&mut self.packets, &Frame::Chunk(channel, number, bytes));
                *allowance -= (bytes.len() + OVERHEAD_BYTES) as isize;
                *allowance > 0
            });
        }
    }

    /// Runs the timers, and returns the packets to send now.
    pub fn flush(&mut self, now: Instant) -> std::vec::Drain<'_, Vec<u8>> {
        self.path.update_window(now);
        for channel in [Channel::Control, Channel::Bulk] {
            if let Some((next, later)) = self.receivers[channel as usize].acknowledgement() {
                pack(&mut self.packets, &Frame::Ack(channel, next, &later));
            }
        }
        // Pings ride on other packets when there are any.
        if !self.packets.is_empty() || now >= self.keep_alive_at {
            self.keep_alive_at = now + KEEP_ALIVE;
            if let Some((clock, since)) = self.unanswered_ping.take() {
                let held = (now - since).as_millis() as u16;
                pack(&mut self.packets, &Frame::Pong(clock.wrapping_add(held).to_le_bytes()));
            }
            if now >= self.ping_at {
                self.ping_at = now + KEEP_ALIVE;
                let ping = Frame::Ping(self.clock(now).to_le_bytes());
                pack(&mut self.packets, &ping);
            }
        }
        if self.close_by.is_some_and(|close_by| now >= close_by || self.backlog() == 0) && self.end_reason.is_none() {
            self.end_reason = Some("we closed the connection");
            // Nothing answers a goodbye, so it is said three times.
            for _ in 0..3 {
                self.packets.push(crate::net::bytes::encode(&Frame::Bye));
            }
        }
        if now >= self.last_received_at + TIMEOUT {
            self.end_reason.get_or_insert("it timed out");
        } else if self.backlog() > MAX_BACKLOG {
            self.end_reason.get_or_insert("it left too much unread");
        }
        self.packets.drain(..)
    }
}

/// Appends `frame` to the last packet, or to a new one if it does not fit.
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
            let mut connection = Connection::new(now, 16);
            connection.senders[0].push(&[7; 5000]);
            for packet in packets {
                connection.send_chunks(now, Channel::Control, &mut 9999);
                prop_assert!(connection.flush(now).all(|packet| packet.len() <= MAX_PACKET_BYTES));
                connection.handle_packet(now, &packet, PeerId(0), &mut events);
            }
            prop_assert!(!events.iter().any(|event| matches!(event, Event::Message(_, bytes) if bytes.len() > 16)));
        }
    }
}
