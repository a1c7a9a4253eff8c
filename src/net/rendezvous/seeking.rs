//! A guest's part: reading the host's card, trying all its addresses at once, and leaving a card for it.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::card::{CardId, GuestCard, MAX_GUEST_CARDS, MAX_ITEM_BYTES};
use super::probe::{GUEST_TIMES, Plan, Probe};
use super::{Card, HostCard, Nat, Rendezvous, Way};
use crate::net::bytes::random_bytes;

const READ_INTERVAL: Duration = Duration::from_secs(2);
/// The host may change, so its card is still read once a way to it is open.
const SLOW_READ_INTERVAL: Duration = Duration::from_secs(5);
/// An attempt that has lasted this long is made anew.
pub(super) const ATTEMPT_TIME: Duration = Duration::from_secs(30);

/// The state of a PC that is looking for the host.
pub(super) struct Seeking {
    pub began: Instant,
    pub attempt: Option<Attempt>,
    /// The guests' cards that the last read brought.
    listed: Vec<GuestCard>,
}

/// An attempt to reach the host of one card.
pub(super) struct Attempt {
    pub began: Instant,
    pub host: HostCard,
    pub own: Card,
    /// The addresses from which the host has been heard, each with its way and the time of that.
    pub open_ways: Vec<(Way, SocketAddr, Instant)>,
}

impl Seeking {
    pub fn new(now: Instant) -> Self {
        Self { began: now, attempt: None, listed: Vec::new() }
    }

    pub fn note_guest(&mut self, guest: GuestCard) {
        if self.listed.len() < 8 * MAX_GUEST_CARDS && !self.listed.contains(&guest) {
            self.listed.push(guest);
        }
    }

    /// Notes the way by which the host's probe came, and gives the answer if it needs one.
    pub fn handle_probe(&mut self, now: Instant, from: SocketAddr, probe: Probe) -> Option<Probe> {
        let attempt = self.attempt.as_mut().filter(|attempt| attempt.host.card.id == probe.card)?;
        let candidate = attempt.host.card.candidates.iter().find(|&&(_, address)| address == from);
        let way = candidate.map_or(if from.is_ipv6() { Way::Ipv6 } else { Way::Mapped }, |&(way, _)| way);
        if attempt.open_ways.iter().all(|&(known, ..)| known != way) {
            log::debug!("the host answers at {from}: {way:?}");
            attempt.open_ways.push((way, from, now));
        }
        (!probe.is_answer).then_some(Probe { is_answer: true, card: attempt.own.id })
    }
}

impl Rendezvous {
    pub(super) fn update_seeking(&mut self, now: Instant) {
        self.renew_attempt(now);
        let Some(seeking) = &mut self.seeking else { return };
        let has_way = seeking.attempt.as_ref().is_some_and(|attempt| !attempt.open_ways.is_empty());
        self.host_item.read_every(now, if has_way { SLOW_READ_INTERVAL } else { READ_INTERVAL });
        if has_way {
            return;
        }
        // The guests' item is read from the start, so that the card can be left as soon as it is made.
        match &seeking.attempt {
            Some(attempt) if self.guests_item.can_write() && !is_listed(&seeking.listed, attempt.own.id) => {
                let mut cards = std::mem::take(&mut seeking.listed);
                cards.retain(|guest| guest.host == attempt.host.card.id);
                cards.push(GuestCard { card: attempt.own.clone(), host: attempt.host.card.id });
                // The oldest give way.
                let mut fitting = (cards.len().saturating_sub(MAX_GUEST_CARDS)..cards.len())
                    .map(|first| self.keys.seal(&&cards[first..]));
                if let Some(value) = fitting.find(|value| value.len() <= MAX_ITEM_BYTES) {
                    self.guests_item.write(value);
                }
            }
            _ => {
                if self.guests_item.read_every(now, READ_INTERVAL) {
                    seeking.listed.clear();
                }
            }
        }
    }

    /// Begins to probe the published host, if that is not under way.
    fn renew_attempt(&mut self, now: Instant) {
        let (Some(seeking), Some((_, host))) = (&self.seeking, &self.published) else { return };
        let is_under_way = |attempt: &Attempt| attempt.host == *host && now < attempt.began + ATTEMPT_TIME;
        if !self.mapping.is_settled() || seeking.attempt.as_ref().is_some_and(is_under_way) {
            return;
        }
        let own = Card { id: random_bytes(), nat: self.mapping.nat(), candidates: self.candidates() };
        log::debug!("trying {host:?} from {own:?}");
        if let Some(earlier) = &seeking.attempt {
            self.prober.cancel(|plan| plan.own_card == earlier.own.id);
        }
        // The host can punch back only to a port that it can know.
        let is_cautious = own.nat == Nat::Cone;
        for (way, to) in host.card.plausible_candidates() {
            self.prober.add(Plan { to, way, own_card: own.id, began: now, times: GUEST_TIMES, is_cautious });
        }
        let attempt = Attempt { began: now, host: host.clone(), own, open_ways: Vec::new() };
        if let Some(seeking) = &mut self.seeking {
            seeking.attempt = Some(attempt);
        }
    }
}

fn is_listed(guests: &[GuestCard], id: CardId) -> bool {
    guests.iter().any(|guest| guest.card.id == id)
}
