//! Which guests are in touch, and what becomes of those who are not.

use std::time::{Duration, Instant};

use super::{Gamemaster, Guest};
use crate::net::Frontend;
use crate::net::room::{MemberId, MemberKind, PlayerStatus};
use crate::sim::Name;

/// A guest in a round sends something every 80 ms, so this much silence is a gap.
pub(super) const GAP: Duration = Duration::from_millis(300);
/// A silent guest is marked away after this long, unless the round is waiting for it.
const AWAY_AFTER: Duration = Duration::from_millis(3500);
/// How long a missing player is waited for, where the round cannot fairly go on without them.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(40);
/// An away member's seat and score are kept this long, unless the room fills.
const KEEP_AWAY: Duration = Duration::from_secs(30 * 60);
/// A gap between frames that is longer than this means that this PC itself was frozen.
const FROZEN: Duration = Duration::from_millis(600);
/// What arrives this soon after that was waiting in the socket, and does not show that its sender is still there.
const BACKLOG_TIME: Duration = Duration::from_millis(50);

/// The host's record of its own gaps, which must not be held against the guests.
pub struct Watch {
    updated_at: Instant,
    /// When this PC last woke from being frozen.
    woke_at: Option<Instant>,
    /// The last time at which it was frozen, or waited because it heard nobody.
    cut_off_at: Instant,
}

impl Watch {
    pub fn new(now: Instant) -> Self {
        Self { updated_at: now, woke_at: None, cut_off_at: now }
    }

    /// `time`, or the waking of this PC if that was later.
    pub fn or_waking(&self, time: Instant) -> Instant {
        self.woke_at.map_or(time, |woke_at| woke_at.max(time))
    }
}

impl Guest {
    pub(super) fn is_silent_for(&self, time: Duration, now: Instant) -> bool {
        self.peer.is_none() || now >= self.heard_at + time
    }
}

impl<F: Frontend> Gamemaster<'_, F> {
    /// The players who would miss a round that began now, and who might not want to.
    pub fn missing_players(&self) -> Vec<Name> {
        let others = self.common.lobby.members.iter().filter(|member| member.id != self.common.me && !member.watching);
        let missing = others.filter(|member| match member.status() {
            PlayerStatus::Ready => false,
            PlayerStatus::Away => self.host.guests.get(&member.id).is_some_and(|guest| self.is_expected(guest)),
            _ => member.kind != MemberKind::Bot,
        });
        missing.map(|member| member.name()).collect()
    }

    /// Whether a guest has been heard so lately that it may be back at any moment.
    fn is_expected(&self, guest: &Guest) -> bool {
        !guest.has_left && self.now < self.host.watch.or_waking(guest.heard_at) + LONGEST_WAIT
    }

    /// Whether a player of the last round, or the headless host that opened the room, is out of touch but expected.
    pub(super) fn awaits_a_player(&self) -> bool {
        let state = &self.common.lobby.state;
        let takes_part = |member: MemberId| {
            state.dedicated_host.is_some_and(|(id, _)| id == member)
                || self.common.round.get().is_some_and(|round| round.start().has_seat(member))
        };
        let mut guests = self.host.guests.iter();
        guests.any(|(&member, guest)| {
            takes_part(member)
                && self.is_expected(guest)
                && (guest.is_silent_for(GAP, self.now) || guest.position.is_some())
        })
    }

    /// Whether this host hears nobody, though there should be somebody. It may be the one that is cut off.
    pub(super) fn is_isolated(&self) -> bool {
        let guests = || self.host.guests.values();
        guests().all(|guest| guest.is_silent_for(GAP, self.now)) && guests().any(|guest| self.is_expected(guest))
    }

    /// Notes who has been heard, pauses for those who must be waited for, and marks the rest as away or back.
    pub(in crate::net::room) fn update_presence(&mut self) {
        let mut elapsed = self.now - self.host.watch.updated_at;
        self.host.watch.updated_at = self.now;
        if elapsed > FROZEN {
            self.host.watch.woke_at = Some(self.now);
            self.host.watch.cut_off_at = self.now;
            elapsed = Duration::ZERO;
        }
        let woke_at = self.host.watch.woke_at;
        for guest in self.host.guests.values_mut() {
            if let Some(heard_at) = guest.peer.and_then(|peer| self.common.transport.last_heard(peer))
                && woke_at.is_none_or(|woke_at| heard_at > woke_at + BACKLOG_TIME)
            {
                guest.heard_at = heard_at;
            }
        }
        let awaited = self.update_pause(elapsed);
        if !awaited.is_empty() && self.is_isolated() {
            self.host.watch.cut_off_at = self.now;
        }
        let members: Vec<MemberId> = self.host.guests.keys().copied().collect();
        for member in members.into_iter().filter(|member| !awaited.contains(member)) {
            self.update_away(member);
        }
        let lobby = &self.common.lobby;
        if let Some(round) = self.common.round.get_mut() {
            round.set_present(&|id| lobby.member(id).is_some_and(|member| !member.away));
        }
    }

    fn update_away(&mut self, member: MemberId) {
        let Some(guest) = self.host.guests.get(&member) else { return };
        let silence = self.now - guest.heard_at.max(self.host.watch.cut_off_at);
        if !guest.is_silent_for(GAP, self.now) {
            self.mark_back(member);
        } else if silence >= KEEP_AWAY && !self.common.lobby.state.playing.contains(&member) {
            self.forget(member);
        } else if (silence >= AWAY_AFTER || guest.is_excused)
            && let Some(lost) = self.common.lobby.member_mut(member).filter(|member| !member.away)
        {
            lost.away = true;
            self.log(&format!("{} lost the connection.", self.common.lobby.name_of(member)));
        }
    }

    /// Marks a member as present. If its places have been taken meanwhile, it watches.
    pub(super) fn mark_back(&mut self, id: MemberId) {
        let Some(places) = self.common.lobby.member(id).filter(|member| member.away).map(|member| member.places())
        else {
            return;
        };
        let has_places = self.has_places(Some(id), places);
        if let Some(member) = self.common.lobby.member_mut(id) {
            member.away = false;
            member.watching |= !has_places;
        }
        self.log(&format!("{} is back.", self.common.lobby.name_of(id)));
    }
}
