//! A round as the room sees it, whatever the game.

use std::any::Any;
use std::time::{Duration, Instant};

use miniz_oxide::deflate::compress_to_vec;

use super::{Entry, Round, Side, Start, lead_for};
use crate::net::MemberId;
use crate::net::bytes::encode;
use crate::net::transport::Ping;
use crate::play::{Game, Summary};
use crate::sim::{Seat, SimCommand, Tick};

/// What is for the host does nothing on a guest, and the other way round.
pub trait AnyRound: Any {
    fn start(&self) -> &Start;
    /// Confirmed steps, countdown included.
    fn step(&self) -> Tick;
    fn is_out(&self, seat: Seat) -> bool;
    /// Once the round is over and known to agree with the host's.
    fn summary(&self) -> Option<&Summary>;
    /// A replay file of the round so far, if this PC saw it from the start.
    fn replay(&self) -> Option<Vec<u8>>;
    fn set_paused(&mut self, paused: bool);
    /// Moves on with nobody at the keys, unless a screen has just advanced it.
    fn keep_going(&mut self, now: Instant);
    fn until_next_step(&self) -> Duration;

    // For the host.
    fn order(&mut self, order: SimCommand);
    fn set_handicap(&mut self, handicap: Duration);
    /// Feeds a member from the present step on.
    fn admit(&mut self, now: Instant, member: MemberId, visit: u8) -> Entry;
    fn dismiss(&mut self, member: MemberId);
    fn hear_report(&mut self, member: MemberId, report: &[u8]);
    fn feed(&mut self, now: Instant, member: MemberId) -> Option<Vec<u8>>;
    fn last_feed(&mut self, member: MemberId) -> Option<Vec<u8>>;

    // For a guest.
    fn hear_feed(&mut self, now: Instant, feed: &[u8], ping: Ping);
    fn hear_last_feed(&mut self, feed: &[u8], checksum: u64);
    fn report(&mut self, now: Instant) -> Option<Vec<u8>>;
    fn is_astray(&self) -> bool;
}

impl<G: Game> Round<G> {
    fn leading(&mut self) -> Option<&mut super::Lead<G>> {
        if let Side::Lead(lead) = &mut self.side { Some(lead) } else { None }
    }

    fn following(&mut self) -> Option<&mut super::Follow<G::Input>> {
        if let Side::Follow(follow) = &mut self.side { Some(follow) } else { None }
    }
}

impl<G: Game> AnyRound for Round<G> {
    fn start(&self) -> &Start {
        &self.start
    }

    fn step(&self) -> Tick {
        self.step
    }

    fn is_out(&self, seat: Seat) -> bool {
        self.confirmed.is_out(seat)
    }

    fn summary(&self) -> Option<&Summary> {
        self.summary.as_ref()
    }

    fn replay(&self) -> Option<Vec<u8>> {
        Some(self.recorder.as_ref()?.replay(&self.confirmed, &self.stage).to_bytes())
    }

    fn set_paused(&mut self, paused: bool) {
        self.clock.paused = paused;
    }

    fn keep_going(&mut self, now: Instant) {
        if self.advanced_at != Some(now) {
            self.take_inputs(now, &mut ());
        }
        self.confirm(&mut ());
    }

    fn until_next_step(&self) -> Duration {
        self.clock.until_next_step()
    }

    fn order(&mut self, order: SimCommand) {
        if let Some(lead) = self.leading() {
            lead.order(order);
        }
    }

    fn set_handicap(&mut self, handicap: Duration) {
        if let Some(lead) = self.leading() {
            lead.handicap = handicap;
        }
    }

    fn admit(&mut self, now: Instant, member: MemberId, visit: u8) -> Entry {
        if let Some(lead) = self.leading() {
            lead.admit(now, member, visit);
        }
        let saved = (self.step > 0)
            .then(|| compress_to_vec(&encode(&(&self.held.turn.inputs, &self.held.known, self.confirmed.save())), 1));
        Entry { start: self.start.clone(), visit, step: self.step, saved }
    }

    fn dismiss(&mut self, member: MemberId) {
        if let Some(lead) = self.leading() {
            lead.dismiss(member);
        }
    }

    fn hear_report(&mut self, member: MemberId, report: &[u8]) {
        if let Some(lead) = self.leading() {
            lead.hear(member, report);
        }
    }

    fn feed(&mut self, now: Instant, member: MemberId) -> Option<Vec<u8>> {
        self.leading()?.feed(now, member)
    }

    fn last_feed(&mut self, member: MemberId) -> Option<Vec<u8>> {
        self.leading()?.last_feed(member)
    }

    fn hear_feed(&mut self, now: Instant, feed: &[u8], ping: Ping) {
        if let Some(sealed) = self.following().and_then(|follow| follow.hear(feed)) {
            // Whoever only watches has nothing to deliver in time, and is spared the wrong guesses.
            let lead = if self.hands.is_empty() { Duration::ZERO } else { lead_for(ping) };
            self.clock.aim_at(now, f64::from(sealed) + 0.5, lead);
        }
    }

    fn hear_last_feed(&mut self, feed: &[u8], checksum: u64) {
        if let Some(follow) = self.following() {
            follow.hear(feed);
            follow.last_checksum = Some(checksum);
        }
    }

    fn report(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.following()?.report(now)
    }

    fn is_astray(&self) -> bool {
        self.astray
    }
}
