//! The host's part: keeping its card in the DHT, keeping its relay, and probing the guests who leave theirs.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::card::{CardId, GuestCard};
use super::probe::{HOST_TIMES, Plan, Probe};
use super::{Card, HostCard, HostState, Relay, Rendezvous, Seeking, Way};
use crate::net::Text;
use crate::net::bytes::random_bytes;

/// How often the guests' cards are read, in the lobby and in play. libtorrent bans an address that sends a node 50
/// packets in 10 seconds.
const GUESTS_INTERVAL: Duration = Duration::from_millis(1500);
const GUESTS_INTERVAL_IN_PLAY: Duration = Duration::from_secs(3);
/// How often the host's card is read back, and how often while it is to be written or guests are missing.
const CHECK_INTERVAL: Duration = Duration::from_secs(20);
const URGENT_CHECK_INTERVAL: Duration = Duration::from_secs(3);
/// Nodes come and go, and keep an item for two hours at most.
const REPUBLISH_INTERVAL: Duration = Duration::from_secs(10 * 60);
/// Another host's card stays for this long, in which the two rooms can find each other and become one.
const RIVAL_TIME: Duration = Duration::from_secs(20);
/// The first card waits this long for the relay.
const RELAY_WAIT: Duration = Duration::from_secs(3);
const RELAY_RETRY: Duration = Duration::from_secs(15);
const MAX_REMEMBERED: usize = 256;

/// The state of a PC that is the host.
pub(super) struct Hosting {
    began: Instant,
    card: Option<HostCard>,
    /// The ids of its present and earlier cards.
    own_ids: VecDeque<CardId>,
    /// The card that is being written, and when the last was stored.
    writing: Option<HostCard>,
    stored_at: Option<Instant>,
    /// The guests' cards that have been probed.
    probed: VecDeque<CardId>,
    /// The outside address from which the relay was allocated.
    relayed_from: Option<SocketAddr>,
}

fn remember(ids: &mut VecDeque<CardId>, id: CardId) {
    ids.truncate(MAX_REMEMBERED - 1);
    ids.push_front(id);
}

impl Hosting {
    pub fn new(now: Instant) -> Self {
        Self {
            began: now,
            card: None,
            own_ids: VecDeque::new(),
            writing: None,
            stored_at: None,
            probed: VecDeque::new(),
            relayed_from: None,
        }
    }

    pub fn is_published(&self) -> bool {
        self.stored_at.is_some()
    }

    pub fn card(&self) -> Option<&Card> {
        self.card.as_ref().map(|own| &own.card)
    }

    pub fn answer(&self, probe: Probe) -> Option<Probe> {
        self.card().filter(|_| !probe.is_answer).map(|own| Probe { is_answer: true, card: own.id })
    }
}

impl Rendezvous {
    pub(super) fn update_hosting(&mut self, now: Instant, state: HostState) {
        self.renew_card(now, state);
        let Some(hosting) = &mut self.hosting else { return };
        let published = self.published.as_ref().map(|(_, card)| card);
        let is_current = published.is_some() && published == hosting.card.as_ref();
        let has_rival =
            published.is_some_and(|other| other.term >= state.term && !hosting.own_ids.contains(&other.card.id));
        if !has_rival {
            self.seeking = None;
        }
        let defers = has_rival && now < self.seeking.get_or_insert_with(|| Seeking::new(now)).began + RIVAL_TIME;
        let is_stale = hosting.stored_at.is_none_or(|stored_at| now >= stored_at + REPUBLISH_INTERVAL);
        let needs_write = (!is_current || is_stale) && !defers;
        if needs_write && self.host_item.can_write() {
            if let Some(card) = &hosting.card {
                self.host_item.write(self.keys.seal(card));
                hosting.writing = Some(card.clone());
            }
        } else {
            let is_urgent = needs_write || state.is_missing_guests;
            self.host_item.read_every(now, if is_urgent { URGENT_CHECK_INTERVAL } else { CHECK_INTERVAL });
        }
        if hosting.is_published() && self.seeking.is_none() {
            self.guests_item.read_every(now, if state.is_playing { GUESTS_INTERVAL_IN_PLAY } else { GUESTS_INTERVAL });
        }
    }

    /// Makes a new card if the addresses have changed.
    fn renew_card(&mut self, now: Instant, state: HostState) {
        let candidates = self.candidates();
        let Some(hosting) = &mut self.hosting else { return };
        let has_relay_answered = self.relay.as_ref().is_some_and(|relay| relay.address.is_some() || relay.has_failed);
        let awaits_relay = self.servers.relay.is_some() && !has_relay_answered && now < hosting.began + RELAY_WAIT;
        let nat = self.mapping.nat();
        let is_same =
            |own: &HostCard| own.card.candidates == candidates && own.card.nat == nat && own.term == state.term;
        if self.mapping.is_settled() && !awaits_relay && !hosting.card.as_ref().is_some_and(is_same) {
            let card = Card { id: random_bytes(), nat, candidates };
            log::debug!("hosting with {card:?}");
            remember(&mut hosting.own_ids, card.id);
            hosting.card = Some(HostCard { card, protocol: Text::new(state.protocol), term: state.term });
        }
    }

    pub(super) fn host_card_written(&mut self, now: Instant, was_stored: bool) {
        if let Some(hosting) = &mut self.hosting
            && let Some(card) = hosting.writing.take().filter(|_| was_stored)
        {
            hosting.stored_at = Some(now);
            self.published = Some((self.host_item.sequence, card));
        }
    }

    /// Probes a guest that has opened its router towards this host, once for each card.
    pub(super) fn probe_guest(&mut self, now: Instant, guest: &GuestCard) {
        let Some(hosting) = &mut self.hosting else { return };
        let Some(own_card) = hosting.card().map(|own| own.id).filter(|&own| own == guest.host) else { return };
        if hosting.probed.contains(&guest.card.id) {
            return;
        }
        remember(&mut hosting.probed, guest.card.id);
        log::debug!("probing {:?}", guest.card);
        for (way, to) in guest.card.plausible_candidates().filter(|&(way, _)| way != Way::Relay) {
            self.prober.add(Plan { to, way, own_card, began: now, times: HOST_TIMES, is_cautious: false });
        }
        // Its outside address is the last of its IPv4 ones.
        if let Some(relay) = &mut self.relay
            && let Some((_, outside)) = guest.card.plausible_candidates().filter(|(_, to)| to.is_ipv4()).last()
        {
            relay.permit(now, outside.ip());
        }
    }

    /// Keeps a relay while this PC hosts, and afterwards for as long as somebody uses it.
    pub(super) fn update_relay(&mut self, now: Instant) {
        let outside = self.mapping.address().filter(|_| self.mapping.is_settled());
        let mut has_moved = false;
        if let Some(hosting) = &mut self.hosting
            && let Some(outside) = outside
        {
            has_moved = hosting.relayed_from.replace(outside).is_some_and(|before| before != outside);
        }
        let is_wanted = self.hosting.is_some();
        let is_spent = |relay: &mut Relay| {
            has_moved || relay.has_failed && now >= relay.began + RELAY_RETRY || !is_wanted && !relay.is_in_use()
        };
        if let Some(spent) = self.relay.take_if(is_spent) {
            spent.close(now, &mut self.outbox);
        }
        if is_wanted
            && self.relay.is_none()
            && let Some((server, login)) = &self.servers.relay
        {
            self.relay = Some(Relay::allocate(now, *server, login));
        }
        if let Some(relay) = &mut self.relay {
            relay.update(now, &mut self.outbox);
        }
    }
}
