//! A guest's side of a round: it sends its inputs until they are heard, and gathers the sealed turns.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::log::Sealed;
use super::pace::{Pace, SLOWEST};
use super::wire::{Change, Feed, Report};
use crate::net::bytes::{decode, encode};
use crate::sim::{Data, Tick};

/// 26 kbit/s.
const BYTES_A_SECOND: u32 = 3250;
const REPEAT: Duration = Duration::from_millis(15);
const MAX_CHANGES_AT_ONCE: usize = 24;
/// Of turns that wait to be played. A host that sends more is far ahead of real time.
const MAX_WAITING: usize = 1 << 16;

pub struct Follow<I> {
    visit: u8,
    /// How many turns have come.
    has: Tick,
    /// How many the host is known to have sealed.
    sealed: Tick,
    gap: bool,
    pub waiting: VecDeque<Sealed<I>>,
    /// Changes that the host has not acknowledged, and the number of the first.
    unheard: VecDeque<Change<I>>,
    first: u32,
    /// Something has happened that the host should hear at once.
    urgent: bool,
    pace: Pace,
    /// The host's checksum after the last turn, once that has come.
    pub last_checksum: Option<u64>,
}

impl<I: Data + Copy> Follow<I> {
    pub fn new(now: Instant, visit: u8, step: Tick) -> Self {
        Self {
            visit,
            has: step,
            sealed: step,
            gap: false,
            waiting: VecDeque::new(),
            unheard: VecDeque::new(),
            first: 0,
            urgent: false,
            pace: Pace::new(now, BYTES_A_SECOND),
            last_checksum: None,
        }
    }

    pub fn send(&mut self, change: Change<I>) {
        self.unheard.push_back(change);
        self.urgent = true;
    }

    /// Gives the number of steps that the host has sealed, if that is news.
    pub fn hear(&mut self, feed: &[u8]) -> Option<Tick> {
        let Feed { first, sealed, heard, mut turns, .. } =
            decode(feed).filter(|feed: &Feed| feed.visit == self.visit)?;
        let newly_heard = (heard.saturating_sub(self.first) as usize).min(self.unheard.len());
        self.unheard.drain(..newly_heard);
        self.first += newly_heard as u32;
        if let Some(known) = self.has.checked_sub(first) {
            let before = self.waiting.len();
            let fresh = std::iter::from_fn(|| Sealed::read(&mut turns)).skip(known as usize);
            self.waiting.extend(fresh.take(MAX_WAITING - before));
            self.has += (self.waiting.len() - before) as Tick;
        }
        let sealed = first.saturating_add(sealed);
        let is_news = sealed > self.sealed;
        self.sealed = self.sealed.max(sealed);
        let had_gap = std::mem::replace(&mut self.gap, self.has < self.sealed);
        self.urgent |= self.gap != had_gap;
        is_news.then_some(sealed)
    }

    /// An encoded [`Report`], if one is due.
    pub fn report(&mut self, now: Instant) -> Option<Vec<u8>> {
        let gap = match (self.urgent, self.gap || !self.unheard.is_empty()) {
            (true, _) => Duration::ZERO,
            (false, true) => REPEAT,
            (false, false) => SLOWEST,
        };
        if self.last_checksum.is_some() || !self.pace.is_due(now, gap) {
            return None;
        }
        let changes = self.unheard.iter().take(MAX_CHANGES_AT_ONCE);
        let changes = changes.map(|change| (change.step.wrapping_sub(self.has) as i32, change.own as u8, change.input));
        let report =
            Report { visit: self.visit, has: self.has, gap: self.gap, first: self.first, changes: changes.collect() };
        let report = encode(&report);
        self.pace.sent(now, report.len());
        self.urgent = false;
        Some(report)
    }
}
