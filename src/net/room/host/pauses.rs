//! Pauses: those that players ask for, and those in which the room waits for somebody who is out of touch.

use std::time::{Duration, Instant};

use super::presence::{GAP, LONGEST_WAIT};
use super::{Gamemaster, Guest};
use crate::net::Frontend;
use crate::net::room::{MemberId, Pause, RoomEvent};

/// How long one guest may hold up the others in a match or a campaign, in all.
pub(super) const PAUSE_ALLOWANCE: Duration = Duration::from_secs(120);
/// What each pause that a guest asks for takes from that, however soon it ends.
const COST_OF_A_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Time to get the hands back on the keys.
const COUNTDOWN: Duration = Duration::from_secs(2);
/// A shorter wait is not announced, and has no countdown.
const ANNOUNCE_AFTER: Duration = Duration::from_secs(1);
/// How long a new host waits for a guest to connect, and then for it to follow the round.
const CONNECT_WAIT: Duration = Duration::from_secs(4);
const CONNECT_WAIT_ON_THE_INTERNET: Duration = Duration::from_secs(10);
const FOLLOW_WAIT: Duration = Duration::from_secs(14);

/// The host's own record of a pause.
#[derive(Clone, Copy)]
pub enum PauseTimer {
    Requested { by: MemberId, since: Instant },
    Waiting { since: Instant },
    Countdown { until: Instant },
}

impl<F: Frontend> Gamemaster<'_, F> {
    pub(super) fn request_pause(&mut self, id: MemberId) {
        let is_requested = matches!(self.host.pause, Some(PauseTimer::Requested { .. }));
        if !self.common.lobby.is_playing() || is_requested {
            return;
        }
        if !self.has_a_say(id) {
            self.notify_member(id, "Only those who are playing can pause.");
            return;
        }
        if let Some(guest) = self.host.guests.get_mut(&id) {
            if guest.pause_allowance <= COST_OF_A_PAUSE {
                self.notify_member(id, "You have used up your pauses for this match.");
                return;
            }
            guest.pause_allowance -= COST_OF_A_PAUSE;
        }
        self.common.lobby.state.pause = Some(Pause::RequestedBy(self.common.lobby.name_of(id)));
        self.host.pause = Some(PauseTimer::Requested { by: id, since: self.now });
    }

    /// Ends a pause, or the wait for whoever is missing.
    pub(super) fn request_resume(&mut self, id: MemberId) {
        match self.host.pause {
            Some(PauseTimer::Requested { .. }) if self.has_a_say(id) => self.begin_countdown(),
            Some(PauseTimer::Waiting { .. }) if self.has_a_say(id) => self.stop_waiting(),
            _ => {}
        }
    }

    /// Lets the round take its next step at once, whatever it was paused for.
    pub(super) fn cancel_pause(&mut self) {
        self.stop_waiting();
        self.host.pause = None;
        self.common.lobby.state.pause = None;
    }

    fn has_a_say(&self, id: MemberId) -> bool {
        id == self.common.me || self.common.lobby.state.playing.contains(&id)
    }

    fn begin_countdown(&mut self) {
        self.host.pause = Some(PauseTimer::Countdown { until: self.now + COUNTDOWN });
    }

    fn stop_waiting(&mut self) {
        let awaited = self.awaited();
        if !awaited.is_empty() && self.is_isolated() {
            // Should a guest have taken over meanwhile, it is this part of the room that is kept.
            self.common.lobby.state.term = self.common.lobby.state.term.saturating_add(2);
        }
        for member in awaited {
            self.host.guests.entry(member).and_modify(|guest| guest.is_excused = true);
        }
    }

    fn is_in_touch(&self, member: MemberId, guest: &Guest) -> bool {
        !guest.is_silent_for(GAP, self.now) && self.common.round.get().is_some_and(|round| round.is_followed_by(member))
    }

    /// The guests without whom the round does not go on.
    ///
    /// A race waits for nobody, unless the host hears nobody at all. With a single guest it cannot tell whose
    /// connection has failed, so it waits then too.
    fn awaited(&self) -> Vec<MemberId> {
        let lobby = &self.common.lobby;
        let is_isolated = self.is_isolated();
        let is_cooperative = self.common.round.get().is_some_and(|round| round.is_cooperative());
        let since_takeover = self.host.took_over_at.map(|took_over_at| self.now - took_over_at);
        let connect_wait = if lobby.access.invitation.is_some() { CONNECT_WAIT_ON_THE_INTERNET } else { CONNECT_WAIT };
        let is_awaited = |member: MemberId, guest: &Guest| {
            let is_seated = lobby.state.playing.contains(&member);
            if guest.is_excused
                || lobby.member(member).is_none_or(|member| member.away)
                || self.is_in_touch(member, guest)
            {
                return false;
            }
            // Even a watcher may bring turns that a new host lacks.
            let is_following_a_takeover = since_takeover.is_some_and(|since| {
                if guest.peer.is_none() { since < connect_wait } else { is_seated && since < FOLLOW_WAIT }
            });
            is_following_a_takeover || is_seated && (is_isolated || is_cooperative && !guest.pause_allowance.is_zero())
        };
        self.host
            .guests
            .iter()
            .filter(|&(&member, guest)| is_awaited(member, guest))
            .map(|(&member, _)| member)
            .collect()
    }

    /// Runs the pause's timers, and returns the guests who are being waited for.
    pub(super) fn update_pause(&mut self, elapsed: Duration) -> Vec<MemberId> {
        if !self.common.lobby.is_playing() {
            self.host.pause = None;
            self.common.lobby.state.pause = None;
            return Vec::new();
        }
        let excused =
            self.host.guests.iter().filter(|&(&member, guest)| guest.is_excused && self.is_in_touch(member, guest));
        for member in Vec::from_iter(excused.map(|(&member, _)| member)) {
            self.host.guests.entry(member).and_modify(|guest| guest.is_excused = false);
        }
        let awaited = self.awaited();
        if awaited.is_empty() && self.host.took_over_at.take().is_some() {
            self.common.emit(RoomEvent::TookOver { tick: self.common.round.get().map(|round| round.ticks()) });
            self.begin_countdown();
        }
        let is_long_gap = awaited.iter().any(|member| self.host.guests[member].is_silent_for(ANNOUNCE_AFTER, self.now));
        match self.host.pause {
            Some(PauseTimer::Requested { by, since }) => self.update_requested(by, since, elapsed),
            Some(PauseTimer::Countdown { until }) if self.now < until && !is_long_gap => {}
            _ if !awaited.is_empty() => self.wait_for(&awaited, is_long_gap, elapsed),
            Some(PauseTimer::Waiting { .. }) if self.common.lobby.state.pause.is_some() => self.begin_countdown(),
            _ => {
                self.host.pause = None;
                self.common.lobby.state.pause = None;
            }
        }
        if let Some(PauseTimer::Countdown { until }) = self.host.pause {
            self.common.lobby.state.pause = Some(Pause::Countdown { seconds: whole_seconds(until - self.now) });
        }
        awaited
    }

    fn update_requested(&mut self, by: MemberId, since: Instant, elapsed: Duration) {
        if by == self.common.me {
            return;
        }
        let is_here = self.common.lobby.member(by).is_some_and(|member| !member.away);
        if !self.charge(by, elapsed) || !is_here || self.now >= since + LONGEST_PAUSE {
            self.begin_countdown();
        }
    }

    fn wait_for(&mut self, awaited: &[MemberId], is_long_gap: bool, elapsed: Duration) {
        let since = if let Some(PauseTimer::Waiting { since }) = self.host.pause { since } else { self.now };
        self.host.pause = Some(PauseTimer::Waiting { since });
        if !self.is_isolated() {
            for &member in awaited {
                self.charge(member, elapsed);
            }
        }
        // The wait for an isolated host's guests ends just before they stop being expected.
        let deadline = self.host.watch.or_waking(since) + LONGEST_WAIT - ANNOUNCE_AFTER;
        if self.now >= deadline {
            self.stop_waiting();
        } else if is_long_gap || self.common.lobby.state.pause.is_some() || self.now >= since + ANNOUNCE_AFTER {
            let name = self.common.lobby.name_of(awaited[0]);
            self.common.lobby.state.pause =
                Some(Pause::WaitingFor { name, seconds: whole_seconds(deadline - self.now) });
        }
    }

    /// Takes `time` from a guest's allowance, and returns whether any is left.
    fn charge(&mut self, member: MemberId, time: Duration) -> bool {
        let Some(guest) = self.host.guests.get_mut(&member) else { return false };
        guest.pause_allowance = guest.pause_allowance.saturating_sub(time);
        !guest.pause_allowance.is_zero()
    }
}

fn whole_seconds(time: Duration) -> u8 {
    time.as_secs_f32().ceil() as u8
}
