//! The items that pickups give: who gets which, and what each does.

use serde::{Deserialize, Serialize};

use super::cost_of;
use crate::games::maze::race::{Event, Rules};
use crate::games::maze::racer::{Racer, Timer};
use crate::games::maze::tuning::Tuning;
use crate::sim::{Fixed, Rng, Seat, Vec2};

/// How long after one pickup the next can be taken, so that a row of them gives one item.
const PICKUP_WAIT_MILLIS: u16 = 800;

/// What a pickup gives, to be used with one button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Item {
    /// A burst of speed, even through mud.
    Turbo,
    /// Keeps off other items for a while, and wins bumps.
    Shield,
    /// A slick that spins the next rival to touch it.
    Oil,
    /// Flies over the walls to the racer just ahead, and spins them.
    Rocket,
    /// Slows everyone who is ahead.
    Storm,
    /// Drives along the route by itself, fast and unharmed.
    Comet,
}

/// A slick on the floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Oil {
    pub at: Vec2,
    pub life: Timer,
}

/// A rocket in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rocket {
    pub at: Vec2,
    /// A seat.
    pub target: u8,
}

impl Item {
    pub const ALL: [Self; 6] = [Self::Turbo, Self::Shield, Self::Oil, Self::Rocket, Self::Storm, Self::Comet];

    /// Its weight for the leader, and for a racer who is far behind.
    fn weights(self, tuning: &Tuning) -> [u32; 2] {
        match self {
            Self::Turbo => [tuning.turbo_first, tuning.turbo_last],
            Self::Shield => [tuning.shield_first, tuning.shield_last],
            Self::Oil => [tuning.oil_first, tuning.oil_last],
            Self::Rocket => [tuning.rocket_first, tuning.rocket_last],
            Self::Storm => [tuning.storm_first, tuning.storm_last],
            Self::Comet => [tuning.comet_first, tuning.comet_last],
        }
    }

    /// Draws an item for a racer who is `behind` by this percentage of far.
    fn draw(behind: u32, tuning: &Tuning, rng: &mut Rng) -> Option<Self> {
        let weight = |item: Self| item.weights(tuning)[0] * (100 - behind) + item.weights(tuning)[1] * behind;
        let mut lot = rng.below(Self::ALL.into_iter().map(weight).sum());
        for item in Self::ALL {
            if lot < weight(item) {
                return Some(item);
            }
            lot -= weight(item);
        }
        None
    }
}

pub(super) fn take_pickups(
    pickups: &[Vec2],
    racers: &mut [Racer],
    rng: &mut Rng,
    rules: Rules,
    events: &mut Vec<Event>,
) {
    let (course, reach) = (rules.course, rules.length(rules.tuning.pickup_reach));
    for seat in 0..racers.len() {
        let racer = &racers[seat];
        if racer.is_out()
            || racer.kit.item.is_some()
            || racer.kit.pickup_wait.is_running()
            || racer.kit.comet.is_running()
        {
            continue;
        }
        let is_taken = |&(nth, &at): &(u8, &Vec2)| {
            (at - racer.arrow.place).is_within(reach)
                && racer.kit.last_pickup != Some((nth, racer.progress.laps))
                && course.ground(racer.progress).is_clear(racer.arrow.place, at)
        };
        let Some((nth, _)) = (0..=u8::MAX).zip(pickups).find(is_taken) else { continue };

        // Half of being behind is the place, and half the distance to the leader.
        let own = racer.cost_left(course);
        let rivals = || racers.iter().filter(|other| !other.away && other.kit.knocked_out.is_none());
        let costs = || rivals().map(|other| other.cost_left(course));
        let by_place = 50 * costs().filter(|&cost| cost < own).count() / (rivals().count() - 1).max(1);
        let by_distance = 50 * (own - costs().min().unwrap_or(own)) / cost_of(rules.tuning.far_behind, course);
        let item = Item::draw(by_place as u32 + by_distance.min(50) as u32, rules.tuning, rng);

        let Racer { kit, progress, .. } = &mut racers[seat];
        kit.item = item;
        kit.last_pickup = Some((nth, progress.laps));
        kit.pickup_wait = Timer::millis(PICKUP_WAIT_MILLIS);
        events.extend(item.map(|item| Event::Took { seat, item }));
    }
}

pub(super) fn use_item(racers: &mut [Racer], seat: Seat, rules: Rules, events: &mut Vec<Event>) {
    let (Rules { course, tuning, .. }, own) = (rules, racers[seat]);
    let Some(item) = own.kit.item.filter(|_| !own.is_out() && !own.held.is_running()) else { return };
    let is_ahead = |other: &Racer| !other.is_out() && other.cost_left(course) < own.cost_left(course);
    racers[seat].kit.item = None;
    events.push(Event::Used { seat, item });
    match item {
        Item::Turbo => racers[seat].boost.extend(tuning.turbo_millis),
        Item::Shield => racers[seat].kit.shield.extend(tuning.shield_millis),
        Item::Comet => racers[seat].kit.comet.extend(tuning.comet_millis),
        Item::Oil => racers[seat].kit.oil = Some(Oil { at: own.arrow.place, life: Timer::millis(tuning.oil_millis) }),
        Item::Rocket => {
            // A racer who has taken the lead since picking it up fires it at the nearest pursuer.
            let rivals = (0..racers.len()).filter(|&other| other != seat && !racers[other].is_out());
            let gap = |other: &Racer| (!is_ahead(other), other.cost_left(course).abs_diff(own.cost_left(course)));
            let target = rivals.min_by_key(|&other| gap(&racers[other]));
            racers[seat].kit.rocket = target.map(|target| Rocket { at: own.arrow.place, target: target as u8 });
        }
        Item::Storm => {
            for (other, racer) in racers.iter_mut().enumerate().filter(|(_, racer)| is_ahead(racer)) {
                strike(racer, other, item, tuning, events);
            }
        }
    }
}

pub(super) fn move_rockets(racers: &mut [Racer], rules: Rules, events: &mut Vec<Event>) {
    let stride = rules.rates.stride * Fixed::ratio(rules.tuning.rocket_percent, 100);
    for seat in 0..racers.len() {
        let Some(rocket) = racers[seat].kit.rocket.take() else { continue };
        let target = &mut racers[usize::from(rocket.target)];
        let apart = target.arrow.place - rocket.at;
        if target.is_out() {
            continue;
        }
        if apart.is_within(stride + rules.length(rules.tuning.bump_reach) / 2) {
            strike(target, rocket.target.into(), Item::Rocket, rules.tuning, events);
        } else {
            let at = rocket.at + apart * (stride / apart.length());
            racers[seat].kit.rocket = Some(Rocket { at, ..rocket });
        }
    }
}

pub(super) fn slip_on_oil(racers: &mut [Racer], rules: Rules, events: &mut Vec<Event>) {
    let reach = rules.length(rules.tuning.oil_reach);
    for owner in 0..racers.len() {
        let Some(mut oil) = racers[owner].kit.oil.take() else { continue };
        oil.life.tick(rules.rates);
        let mut is_left = oil.life.is_running();
        for (seat, racer) in racers.iter_mut().enumerate() {
            if seat != owner && !racer.is_out() && (racer.arrow.place - oil.at).is_within(reach) {
                strike(racer, seat, Item::Oil, rules.tuning, events);
                is_left = false;
            }
        }
        racers[owner].kit.oil = is_left.then_some(oil);
    }
}

fn strike(racer: &mut Racer, seat: Seat, item: Item, tuning: &Tuning, events: &mut Vec<Event>) {
    let kit = &mut racer.kit;
    let is_spared = kit.shield.is_running() || kit.comet.is_running() || kit.mercy.is_running();
    events.push(Event::Struck { seat, item, is_spared });
    if is_spared {
        return;
    }
    kit.mercy = Timer::millis(tuning.mercy_millis);
    if item == Item::Storm {
        kit.storm = Timer::millis(tuning.storm_millis);
    } else {
        kit.spin = Timer::millis(tuning.spin_millis);
        racer.boost = Timer::default();
    }
}
