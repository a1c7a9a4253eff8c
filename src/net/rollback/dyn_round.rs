//! A round as the room sees it, whatever the game.

use std::time::{Duration, Instant};

use super::{JoinSnapshot, Round, RoundStart, Side, input_lead};
use crate::net::transport::Ping;
use crate::net::{MemberId, PlayerId};
use crate::play::{Game, MatchDirector, Summary};
use crate::sim::{Seat, SimCommand, SimError, Tick};

/// The part of a [`Round`] that does not depend on the game's types.
///
/// The host's methods do nothing on a guest, and the other way round.
pub trait DynRound {
    fn start(&self) -> &RoundStart;
    /// The title of the level.
    fn title(&self) -> &str;
    /// Confirmed steps, countdown included.
    fn step(&self) -> Tick;
    fn is_out(&self, seat: Seat) -> bool;
    /// The result, once the round is over and known to agree with the host's.
    fn summary(&self) -> Option<&Summary>;
    /// A replay file of the round so far, if this PC saw it from the start.
    fn replay(&self) -> Option<Vec<u8>>;
    fn set_paused(&mut self, paused: bool);
    fn until_next_step(&self) -> Duration;
    /// As [`Round::advance`], for a program with no screen and nobody at the keys. It predicts only for bots.
    fn advance_headless(&mut self, now: Instant);
    /// Plays the confirmed turns that have arrived, before the round is dropped.
    fn drain(&mut self);

    // For the host.
    fn command(&mut self, command: SimCommand);
    fn set_input_lead(&mut self, lead: Duration);
    /// Sends `member` the turns from the present step on, and returns the snapshot that it needs first.
    fn add_client(&mut self, now: Instant, member: MemberId, epoch: u8) -> JoinSnapshot;
    fn remove_client(&mut self, member: MemberId);
    fn handle_inputs(&mut self, member: MemberId, message: &[u8]);
    fn poll_confirmed(&mut self, now: Instant, member: MemberId) -> Option<Vec<u8>>;
    fn take_final_confirmed(&mut self, member: MemberId) -> Option<Vec<u8>>;
    /// Adds the finished round to a match.
    fn score(&self, director: &mut MatchDirector<PlayerId>);

    // For a guest.
    /// Goes on from a later snapshot of the same round, after a reconnection or a desync.
    fn resync(&mut self, now: Instant, snapshot: JoinSnapshot) -> Result<(), SimError>;
    fn handle_confirmed(&mut self, now: Instant, message: &[u8], ping: Ping);
    fn handle_final_confirmed(&mut self, message: &[u8], checksum: u64);
    fn poll_inputs(&mut self, now: Instant) -> Option<Vec<u8>>;
    fn is_desynced(&self) -> bool;
}

impl<G: Game> DynRound for Round<G> {
    fn start(&self) -> &RoundStart {
        &self.start
    }

    fn title(&self) -> &str {
        &self.stage.title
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
        Some(self.recording()?.to_bytes())
    }

    fn set_paused(&mut self, paused: bool) {
        self.clock.paused = paused;
    }

    fn until_next_step(&self) -> Duration {
        self.clock.until_next_step()
    }

    fn advance_headless(&mut self, now: Instant) {
        self.sample_inputs(now, &mut ());
        self.confirm(&mut ());
    }

    fn drain(&mut self) {
        self.confirm(&mut ());
    }

    fn command(&mut self, command: SimCommand) {
        if let Side::Host(host) = &mut self.side {
            host.command(command);
        }
    }

    fn set_input_lead(&mut self, lead: Duration) {
        if let Side::Host(host) = &mut self.side {
            host.input_lead = lead;
        }
    }

    fn add_client(&mut self, now: Instant, member: MemberId, epoch: u8) -> JoinSnapshot {
        if let Side::Host(host) = &mut self.side {
            host.add_client(now, member, epoch);
        }
        self.snapshot(epoch)
    }

    fn remove_client(&mut self, member: MemberId) {
        if let Side::Host(host) = &mut self.side {
            host.remove_client(member);
        }
    }

    fn handle_inputs(&mut self, member: MemberId, message: &[u8]) {
        if let Side::Host(host) = &mut self.side {
            host.handle_inputs(member, message);
        }
    }

    fn poll_confirmed(&mut self, now: Instant, member: MemberId) -> Option<Vec<u8>> {
        let Side::Host(host) = &mut self.side else { return None };
        host.poll_confirmed(now, member)
    }

    fn take_final_confirmed(&mut self, member: MemberId) -> Option<Vec<u8>> {
        let Side::Host(host) = &mut self.side else { return None };
        host.take_final_confirmed(member)
    }

    fn score(&self, director: &mut MatchDirector<PlayerId>) {
        if let Some(outcome) = self.confirmed.outcome() {
            director.score_round(&self.setup, &self.start.player_ids(), &outcome);
        }
    }

    fn resync(&mut self, now: Instant, snapshot: JoinSnapshot) -> Result<(), SimError> {
        *self = Self::join(now, &self.stage, self.me, snapshot)?;
        Ok(())
    }

    fn handle_confirmed(&mut self, now: Instant, message: &[u8], ping: Ping) {
        if let Side::Client(client) = &mut self.side
            && let Some(host_step) = client.handle_confirmed(message)
        {
            // Whoever only watches has nothing to deliver in time, and is spared the wrong predictions.
            let lead = if self.pending.has_seats() { input_lead(ping) } else { Duration::ZERO };
            self.clock.aim_at(now, f64::from(host_step) + 0.5, lead);
        }
    }

    fn handle_final_confirmed(&mut self, message: &[u8], checksum: u64) {
        if let Side::Client(client) = &mut self.side {
            client.handle_confirmed(message);
            client.final_checksum = Some(checksum);
        }
    }

    fn poll_inputs(&mut self, now: Instant) -> Option<Vec<u8>> {
        let Side::Client(client) = &mut self.side else { return None };
        client.poll_inputs(now)
    }

    fn is_desynced(&self) -> bool {
        self.is_desynced
    }
}
