//! A guest's side of a round: it sends its inputs until they are acknowledged, and queues the confirmed turns.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::log::ConfirmedTurn;
use super::message::{ClientInputs, ConfirmedInputs, InputChange};
use super::pacer::{MAX_INTERVAL, SendPacer};
use crate::net::bytes::{decode, encode};
use crate::sim::{Data, Tick};

/// 26 kbit/s.
const BYTES_A_SECOND: u32 = 3250;
const RESEND_INTERVAL: Duration = Duration::from_millis(15);
const MAX_CHANGES_AT_ONCE: usize = 24;
/// The limit on turns that wait to be played. A host that sends more is far ahead of real time.
const MAX_WAITING: usize = 1 << 16;

/// A guest's send and receive queues for one round.
pub struct ClientRound<I> {
    /// `None` from the loss of the host until the next snapshot.
    epoch: Option<u8>,
    /// How many turns have arrived.
    received: Tick,
    /// How many the host is known to have confirmed.
    host_step: Tick,
    has_gap: bool,
    /// Turns that have arrived and have not been played.
    pub waiting: VecDeque<ConfirmedTurn<I>>,
    unacked: VecDeque<InputChange<I>>,
    /// The sequence number of the first of `unacked`.
    first_unacked: u32,
    /// Whether the next message should go at once.
    is_urgent: bool,
    pacer: SendPacer,
    /// The host's checksum after the last turn, once that has arrived.
    pub final_checksum: Option<u64>,
}

impl<I: Data + Copy> ClientRound<I> {
    pub fn new(now: Instant, epoch: Option<u8>, step: Tick) -> Self {
        Self {
            epoch,
            received: step,
            host_step: step,
            has_gap: false,
            waiting: VecDeque::new(),
            unacked: VecDeque::new(),
            first_unacked: 0,
            is_urgent: false,
            pacer: SendPacer::new(now, BYTES_A_SECOND),
            final_checksum: None,
        }
    }

    pub fn send(&mut self, change: InputChange<I>) {
        self.unacked.push_back(change);
        self.is_urgent = true;
    }

    /// Takes an encoded [`ConfirmedInputs`]. Returns the host's step, if that has moved on.
    pub fn handle_confirmed(&mut self, message: &[u8]) -> Option<Tick> {
        let ConfirmedInputs { epoch, first_step, confirmed_steps, acked_changes, turns } = decode(message)?;
        if Some(epoch) != self.epoch {
            return None;
        }
        let newly_acked = (acked_changes.saturating_sub(self.first_unacked) as usize).min(self.unacked.len());
        self.unacked.drain(..newly_acked);
        self.first_unacked += newly_acked as u32;
        if let Some(known) = self.received.checked_sub(first_step) {
            let before = self.waiting.len();
            let fresh = ConfirmedTurn::read_all(turns).skip(known as usize);
            self.waiting.extend(fresh.take(MAX_WAITING - before));
            self.received += (self.waiting.len() - before) as Tick;
        }
        let host_step = first_step.saturating_add(confirmed_steps);
        let has_moved_on = host_step > self.host_step;
        self.host_step = self.host_step.max(host_step);
        let has_gap = self.received < self.host_step;
        self.is_urgent |= has_gap != self.has_gap;
        self.has_gap = has_gap;
        has_moved_on.then_some(host_step)
    }

    /// An encoded [`ClientInputs`], if one is due.
    pub fn poll_inputs(&mut self, now: Instant) -> Option<Vec<u8>> {
        let interval = if self.is_urgent {
            Duration::ZERO
        } else if self.has_gap || !self.unacked.is_empty() {
            RESEND_INTERVAL
        } else {
            MAX_INTERVAL
        };
        if self.final_checksum.is_some() || !self.pacer.is_due(now, interval) {
            return None;
        }
        let changes = self.unacked.iter().take(MAX_CHANGES_AT_ONCE).map(|change| {
            let offset = change.step.wrapping_sub(self.received) as i32;
            (offset, change.own_seat as u8, change.input)
        });
        let message = encode(&ClientInputs {
            epoch: self.epoch?,
            acked_step: self.received,
            has_gap: self.has_gap,
            first_change: self.first_unacked,
            changes: changes.collect(),
        });
        self.pacer.sent(now, message.len());
        self.is_urgent = false;
        Some(message)
    }
}
