//! A round as the room sees it, whatever the game.

use std::time::{Duration, Instant};

use super::{ClientRound, HostRound, JoinSnapshot, Round, RoundPosition, RoundStart, Side, input_lead};
use crate::net::transport::Ping;
use crate::net::{MemberId, PlayerId};
use crate::play::{Game, MatchDirector, Summary};
use crate::sim::{Seat, SimCommand, SimError, Tick};

/// What a guest has of a round when it is sent a snapshot.
#[derive(Clone, Copy)]
pub enum Standing<'a> {
    Nothing,
    At(&'a RoundPosition),
    /// Its state has gone wrong, and would do so again on the same turns.
    Desynced,
}

/// The part of a [`Round`] that does not depend on the game's types.
///
/// The host's methods do nothing on a guest, and the other way round.
pub trait DynRound {
    fn start(&self) -> &RoundStart;
    /// The game's name.
    fn game(&self) -> &'static str;
    /// The title of the level.
    fn title(&self) -> &str;
    /// Confirmed steps, countdown included.
    fn step(&self) -> Tick;
    /// Confirmed steps, leaving out the countdown.
    fn ticks(&self) -> Tick;
    fn is_cooperative(&self) -> bool;
    fn is_out(&self, seat: Seat) -> bool;
    /// The result, once the round is over and known to agree with the host's.
    fn summary(&self) -> Option<&Summary>;
    /// A replay file of the round so far, if this PC saw it from the start.
    fn replay(&self) -> Option<Vec<u8>>;
    /// As [`DynRound::replay`], if a checkpoint has been passed since the last call.
    fn take_checkpoint(&mut self) -> Option<Vec<u8>>;
    fn set_paused(&mut self, paused: bool);
    fn until_next_step(&self) -> Duration;
    /// As [`Round::advance`], for a program with no screen and nobody at the keys. It predicts only for bots.
    fn advance_headless(&mut self, now: Instant);
    /// Plays the confirmed turns that have arrived, before the round is dropped.
    fn drain(&mut self);
    /// Makes this PC the host from the confirmed step on. It plays the seats of the members `bots`.
    fn become_host(&mut self, now: Instant, bots: &[MemberId]);
    /// Stops the round until the next snapshot, and returns how far it has come.
    fn detach(&mut self, now: Instant) -> RoundPosition;

    // For the host.
    fn command(&mut self, command: SimCommand);
    fn set_input_lead(&mut self, lead: Duration);
    /// Says which members are here. The rules are told of any change with the next step.
    fn set_present(&mut self, is_present: &dyn Fn(MemberId) -> bool);
    /// Takes the turns that a guest had from the old host and this PC had not.
    fn adopt_turns(&mut self, now: Instant, position: &RoundPosition);
    /// Sends `member` the turns from the present step on, and returns the snapshot that it needs first.
    fn add_client(&mut self, now: Instant, member: MemberId, epoch: u8, standing: Standing<'_>) -> JoinSnapshot;
    /// Whether `member` is in the round, and has answered its snapshot.
    fn is_followed_by(&self, member: MemberId) -> bool;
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

    fn game(&self) -> &'static str {
        G::NAME
    }

    fn title(&self) -> &str {
        &self.stage.title
    }

    fn step(&self) -> Tick {
        self.log.steps()
    }

    fn ticks(&self) -> Tick {
        self.confirmed.ticks()
    }

    fn is_cooperative(&self) -> bool {
        G::COOPERATIVE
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

    fn take_checkpoint(&mut self) -> Option<Vec<u8>> {
        let is_due = std::mem::take(&mut self.has_new_checkpoint);
        if is_due && !self.is_desynced && self.confirmed.outcome().is_none() { self.replay() } else { None }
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

    fn become_host(&mut self, now: Instant, bots: &[MemberId]) {
        self.drain();
        self.is_desynced = false;
        self.change_side(now, Side::Host(HostRound::new(&self.setup, &self.start, bots, self.log.steps())));
    }

    fn detach(&mut self, now: Instant) -> RoundPosition {
        if matches!(self.side, Side::Client(_)) {
            self.drain();
        }
        self.change_side(now, Side::Client(ClientRound::new(now, None, self.log.steps())));
        self.position()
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

    fn set_present(&mut self, is_present: &dyn Fn(MemberId) -> bool) {
        if let Side::Host(host) = &mut self.side {
            let seats = self.start.seats.iter().enumerate();
            host.absent = seats.map(|(seat, holder)| u32::from(!is_present(holder.id.member)) << seat).sum();
        }
    }

    fn adopt_turns(&mut self, now: Instant, position: &RoundPosition) {
        if position.key == self.start.key() && self.summary.is_none() && self.play_tail(position) {
            if let Side::Host(host) = &mut self.side {
                host.time = self.log.steps().into();
            }
            self.restart_prediction(now);
        }
    }

    fn add_client(&mut self, now: Instant, member: MemberId, epoch: u8, standing: Standing<'_>) -> JoinSnapshot {
        if let Side::Host(host) = &mut self.side {
            host.add_client(now, member, epoch, self.log.steps());
        }
        let history = match standing {
            Standing::Nothing => self.history(None),
            Standing::At(position) if position.log_hash.is_some() => self.history(Some(position)),
            Standing::At(_) | Standing::Desynced => self.saved_state(),
        };
        JoinSnapshot { start: self.start.clone(), epoch, history }
    }

    fn is_followed_by(&self, member: MemberId) -> bool {
        matches!(&self.side, Side::Host(host) if host.is_followed_by(member))
    }

    fn remove_client(&mut self, member: MemberId) {
        if let Side::Host(host) = &mut self.side {
            host.remove_client(member);
        }
    }

    fn handle_inputs(&mut self, member: MemberId, message: &[u8]) {
        if let Side::Host(host) = &mut self.side {
            host.handle_inputs(member, message, self.log.steps());
        }
    }

    fn poll_confirmed(&mut self, now: Instant, member: MemberId) -> Option<Vec<u8>> {
        let Side::Host(host) = &mut self.side else { return None };
        host.poll_confirmed(now, member, &self.log)
    }

    fn take_final_confirmed(&mut self, member: MemberId) -> Option<Vec<u8>> {
        let Side::Host(host) = &mut self.side else { return None };
        host.take_final_confirmed(member, &self.log)
    }

    fn score(&self, director: &mut MatchDirector<PlayerId>) {
        if let Some(outcome) = self.confirmed.outcome() {
            director.score_round(&self.setup, &self.start.player_ids(), &outcome);
            director.add_tallies(&self.start.player_ids(), &self.confirmed);
        }
    }

    fn resync(&mut self, now: Instant, snapshot: JoinSnapshot) -> Result<(), SimError> {
        self.load(now, snapshot.history)?;
        self.change_side(now, Side::Client(ClientRound::new(now, Some(snapshot.epoch), self.log.steps())));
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
