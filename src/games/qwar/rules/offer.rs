//! The cards that ships choose between: Classic's upgrades, and Frontier's hangar, rewards, traders and hails.

use serde::{Deserialize, Serialize};

use super::journey::Presses;
use super::{Campaign, Event, Family, Input, Phase, Plan, Reward, Ship, ShipClass, Tuning, Upgrade};
use crate::games::qwar::GridPos;
use crate::sim::{Rng, Seat, Tick, Turn};

const MAX_CARDS: usize = 5;

/// One thing that can be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Card {
    Ship(ShipClass),
    Upgrade(Upgrade),
    /// Take on a fight that may be passed by.
    Engage,
    PassBy,
    /// Leave a trader.
    Leave,
}

/// The occasion of an [`Offer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OfferKind {
    /// Each player takes a ship.
    Hangar,
    /// Each ship takes this many cards.
    Reward(u8),
    /// Each ship buys what it likes.
    Trader,
    /// The first to choose does so for all.
    Hail,
}

/// A row of cards that all of Frontier's ships choose from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub kind: OfferKind,
    cards: [Option<Card>; MAX_CARDS],
    /// Its prices, in percent of the tuning's. Only a trader has any.
    markup: u16,
}

impl Offer {
    /// After this long in the hangar, each player has the ship that they point at.
    pub const HANGAR_STEPS: Tick = 15 * 60;

    fn of(kind: OfferKind, cards: impl IntoIterator<Item = Card>) -> Self {
        let mut cards = cards.into_iter();
        Self { kind, cards: std::array::from_fn(|_| cards.next()), markup: 0 }
    }

    pub(super) fn hangar() -> Self {
        Self::of(OfferKind::Hangar, ShipClass::ALL.map(Card::Ship))
    }

    pub(super) fn hail() -> Self {
        Self::of(OfferKind::Hail, [Card::Engage, Card::PassBy])
    }

    pub(super) fn trader(plan: &Plan, ships: &[Ship], alert: i32) -> Self {
        Self { markup: alert as u16, ..Self::of(OfferKind::Trader, wares(plan, None, 3, ships).chain([Card::Leave])) }
    }

    pub(super) fn reward(plan: &Plan, reward: Reward, ships: &[Ship]) -> Self {
        let (family, count, picks) = match reward {
            Reward::Guns => (Some(Family::Guns), 3, 1),
            Reward::Systems => (Some(Family::Systems), 3, 1),
            Reward::Supplies => (None, 2, 1),
            Reward::Prize => (None, 4, 2),
        };
        Self::of(OfferKind::Reward(picks), wares(plan, family, count, ships))
    }

    pub fn cards(&self) -> impl Iterator<Item = Card> + use<> {
        self.cards.into_iter().map_while(|card| card)
    }

    /// The scrap that a card costs.
    pub fn price(&self, card: Card, tuning: &Tuning) -> u16 {
        let base = match card {
            Card::Upgrade(Upgrade::Repair) => tuning.repair_price,
            Card::Upgrade(Upgrade::Salvage) => 0,
            Card::Upgrade(_) => tuning.upgrade_price,
            _ => 0,
        };
        (u32::from(base) * u32::from(self.markup) / 100).try_into().unwrap_or(u16::MAX)
    }

    /// Whether a ship may take the card of this index.
    pub fn is_open_to(&self, ship: &Ship, index: usize, tuning: &Tuning) -> bool {
        let Some(card) = self.cards().nth(index) else { return false };
        let is_fresh = ship.taken >> index & 1 == 0;
        let is_possible = match card {
            // A reward's repair is always there, so that every ship has something to take.
            Card::Upgrade(Upgrade::Repair) => self.kind != OfferKind::Trader || ship.shields < ship.max_shields(tuning),
            Card::Upgrade(Upgrade::Salvage) => is_fresh,
            Card::Upgrade(upgrade) => is_fresh && ship.level(upgrade) < upgrade.spec().max_level,
            _ => true,
        };
        is_possible && ship.scrap >= self.price(card, tuning)
    }
}

/// `count` upgrades that some ship can still take, and a repair. Their order follows from the plan, but the last is
/// one that would complete a combination, if any would.
fn wares(plan: &Plan, family: Option<Family>, count: usize, ships: &[Ship]) -> impl Iterator<Item = Card> {
    let mut all = Upgrade::lasting();
    Rng::stream(plan.seed, u64::MAX).shuffle(&mut all);
    let is_open = |upgrade: &Upgrade| {
        family.is_none_or(|family| family == upgrade.spec().family)
            && ships.iter().any(|ship| ship.level(*upgrade) < upgrade.spec().max_level)
    };
    let mut open: Vec<Upgrade> = all.into_iter().filter(is_open).collect();
    let completes = |&upgrade: &Upgrade| ships.iter().any(|ship| ship.combo_made_by(upgrade).is_some());
    if let Some(index) = open.iter().position(completes).filter(|&index| index >= count) {
        open.swap(count - 1, index);
    }
    open.resize(count, Upgrade::Salvage);
    open.into_iter().chain([Upgrade::Repair]).map(Card::Upgrade)
}

impl Campaign {
    /// The cards that are on show in [`Phase::Offer`].
    pub fn offer(&self) -> &Offer {
        &self.progress.offer
    }

    pub(super) fn present(&mut self, offer: Offer) {
        self.progress.offer = offer;
        for ship in &mut self.progress.ships {
            ship.cursor = 0;
            ship.taken = 0;
            ship.chosen = false;
        }
        self.begin(Phase::Offer);
    }

    pub(super) fn choose_cards(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        let offer = self.progress.offer;
        let is_late = offer.kind == OfferKind::Hangar && self.progress.phase_age >= Offer::HANGAR_STEPS;
        for seat in 0..self.seats {
            let (presses, ship) = (self.presses(seat, turn), &mut self.progress.ships[seat]);
            ship.chosen |= ship.away;
            if ship.chosen {
                continue;
            }
            move_cursor(ship, &presses, offer.cards().count(), events);
            if presses.fired || is_late {
                self.take_card(seat, events);
            }
            if self.progress.phase != Phase::Offer {
                return;
            }
        }
        if self.ships().iter().all(|ship| ship.chosen) {
            match offer.kind {
                OfferKind::Hangar => self.go_to(GridPos::default(), events),
                _ => self.show_map(),
            }
        }
    }

    fn take_card(&mut self, seat: Seat, events: &mut Vec<Event>) {
        let (offer, ship, tuning) = (self.progress.offer, &mut self.progress.ships[seat], &*self.tuning);
        let index = usize::from(ship.cursor);
        let Some(card) = offer.cards().nth(index).filter(|_| offer.is_open_to(ship, index, tuning)) else {
            events.push(Event::Refused);
            return;
        };
        events.push(Event::Took(card));
        ship.scrap -= offer.price(card, tuning);
        // A repair may be taken again, and is then counted on a bit that no card has.
        ship.taken |= 1 << if ship.taken >> index & 1 == 0 { index } else { MAX_CARDS };
        ship.chosen = match offer.kind {
            OfferKind::Reward(picks) => ship.taken.count_ones() >= picks.into(),
            OfferKind::Trader => card == Card::Leave,
            OfferKind::Hangar | OfferKind::Hail => true,
        };
        match card {
            Card::Ship(class) => {
                ship.class = class;
                ship.shields = ship.max_shields(tuning);
            }
            Card::Upgrade(upgrade) => ship.take(upgrade, tuning),
            Card::Engage => self.start_fight(events),
            Card::PassBy => {
                for ship in &mut self.progress.ships {
                    ship.recharge(tuning.rest_shields, tuning);
                }
                self.show_map();
            }
            Card::Leave => {}
        }
    }

    pub(super) fn present_classic_upgrades(&mut self) {
        let rng = &mut self.rng(1);
        for ship in &mut self.progress.ships {
            ship.offer = Upgrade::classic_offer(&ship.levels, rng);
            // The cursor starts on the repair if that is needed.
            ship.cursor = u8::from(ship.shields > ship.max_shields(&self.tuning) / 2);
            ship.chosen = false;
        }
        self.begin(Phase::Upgrades);
    }

    pub(super) fn choose_classic_upgrades(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        for seat in 0..self.seats {
            let (presses, ship) = (self.presses(seat, turn), &mut self.progress.ships[seat]);
            if ship.chosen {
                continue;
            }
            move_cursor(ship, &presses, ship.offer.len(), events);
            if presses.fired || ship.away {
                let upgrade = ship.offer[usize::from(ship.cursor)];
                ship.take(upgrade, &self.tuning);
                ship.chosen = true;
                events.push(Event::Took(Card::Upgrade(upgrade)));
            }
        }
        if self.ships().iter().all(|ship| ship.chosen) {
            self.show_map();
        }
    }
}

fn move_cursor(ship: &mut Ship, presses: &Presses, cards: usize, events: &mut Vec<Event>) {
    let pushed_to = ship.cursor.saturating_add_signed(presses.pushed.0);
    let cursor = presses.pointed.unwrap_or(pushed_to).min(cards.saturating_sub(1) as u8);
    if cursor != ship.cursor {
        ship.cursor = cursor;
        events.push(Event::CursorMoved);
    }
}
