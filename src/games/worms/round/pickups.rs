//! Dropping pickups in the arena, and taking them.

use super::{Event, MAX_PICKUPS, Worms};
use crate::games::worms::{Pickup, Power, Target};
use crate::maze_image::blob::distance_squared;
use crate::sim::{Seat, cell_of};

/// So that every round ends.
const MAX_WIPES: u8 = 2;
const OPEN_MILLIS: i32 = 8000;

impl Worms {
    /// All who touch a pickup in the same step have it.
    pub(super) fn take_pickups(&mut self, events: &mut Vec<Event>) {
        let reach = self.pickup_radius() + self.tuning.radius;
        for slot in 0..MAX_PICKUPS {
            let Some(pickup) = self.state.pickups[slot] else { continue };
            for seat in 0..self.worms.len() {
                let worm = &self.worms[seat];
                if worm.is_alive()
                    && distance_squared(cell_of(worm.at), pickup.at.map(i32::from)) <= i64::from(reach).pow(2)
                {
                    let is_first = self.state.pickups[slot].take().is_some();
                    self.apply(pickup.power, seat, is_first);
                    events.push(Event::Took(seat, pickup));
                }
            }
        }
    }

    fn apply(&mut self, power: Power, taker: Seat, is_first: bool) {
        match power.target() {
            Target::Taker(effect) => self.worms[taker].give(effect, &self.tuning),
            Target::Rivals(effect) => {
                let rivals = (0..self.worms.len()).filter(|&seat| self.teams.side(seat) != self.teams.side(taker));
                rivals.for_each(|seat| self.worms[seat].give(effect, &self.tuning));
            }
            Target::Arena if power == Power::Open => self.state.open_for = self.tuning.steps_in(OPEN_MILLIS) as u16,
            Target::Arena if is_first => {
                self.state.wipes = self.state.wipes.saturating_add(1);
                match &mut self.ahead {
                    Some(ahead) => ahead.wiped = true,
                    None => self.arena.borrow_mut().wipe(),
                }
            }
            Target::Arena => {}
        }
    }

    /// Tries one place a step, until one is clear.
    pub(super) fn drop_pickup(&mut self, events: &mut Vec<Event>) {
        self.state.until_pickup = self.state.until_pickup.saturating_sub(1);
        let slots = (3 + self.worms.len() / 3).min(MAX_PICKUPS);
        let free = self.state.pickups[..slots].iter().position(Option::is_none);
        let Some(slot) = free.filter(|_| self.state.until_pickup == 0) else { return };
        let (size, radius) = (self.size(), self.pickup_radius());
        let at @ [x, y] = size.map(|side| self.state.random.between(0, side - 1));
        let power = Power::ALL[self.state.random.below(Power::ALL.len() as u32) as usize];
        let wipes_lying = self.pickups().filter(|pickup| pickup.power == Power::Wipe).count() as u8;
        let is_useful = match power {
            Power::Wipe => self.state.wipes.saturating_add(wipes_lying) < MAX_WIPES,
            Power::Open => self.tuning.wrap == 0,
            _ => self.worms.len() > 1 || matches!(power.target(), Target::Taker(_)),
        };
        let heads = self.worms.iter().map(|worm| cell_of(worm.at));
        let mut others = heads.chain(self.pickups().map(|pickup| pickup.at.map(i32::from)));
        let is_apart = others.all(|other| distance_squared(other, at) > i64::from(3 * radius).pow(2));
        drop(others);
        let mut around = (0..9).map(|index| [x + (index % 3 - 1) * radius, y + (index / 3 - 1) * radius]);
        if is_useful && is_apart && around.all(|point| self.arena().is_clear(point, false, 0)) {
            self.state.pickups[slot] = Some(Pickup { at: at.map(|along| along as u16), power });
            self.state.until_pickup = self.tuning.steps_in(self.state.random.between(1500, 4000)) as u16;
            events.push(Event::Appeared);
        }
    }
}
