//! Party rules: a starting grid, contact, pickups, handicaps and Knockout's gates.

mod contact;
mod grid;
mod items;

use serde::{Deserialize, Serialize};

pub use items::{Item, Oil, Rocket};

use super::course::Course;
use super::flow_field::COST_PER_CELL;
use super::input::Input;
use super::race::{Event, Rules};
use super::racer::{Racer, Timer};
use super::terrain::Tile;
use super::tuning::Tuning;
use crate::sim::{Angle, Fixed, Rng, Turn, Vec2, centre_of};

/// The most speed that a player can give up, in percent.
const MAX_HANDICAP: u8 = 60;
const MAX_PICKUPS: usize = 200;
/// The part of the route that has no gate, in percent, so that the start does not settle who is out.
const GATELESS_PERCENT: u64 = 20;

/// What Party rules put on a course for one race.
pub struct Party {
    /// Where items are taken. Each is there for everyone.
    pub pickups: Vec<Vec2>,
    /// In Knockout, one for each racer but the winner. The last is the finish.
    pub gates: Vec<Gate>,
}

/// A point of the route at which the last racer is out.
#[derive(Clone, Copy)]
pub struct Gate {
    pub at: Vec2,
    /// Along the route.
    pub heading: Angle,
    /// A racer with no more than this left to go has passed it.
    cost: u64,
}

/// One racer's state under Party rules. Under Classic it stays the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kit {
    /// Its place on the grid, from the back.
    pub slot: u8,
    /// The cells that it is still owed for starting behind the front row.
    deficit: Fixed,
    /// The percentage of speed that its player gives up.
    pub handicap: u8,
    pub is_in_slipstream: bool,
    bump_wait: Timer,
    pub item: Option<Item>,
    /// The pickup that it took last and the lap in which it did, so that waiting on one earns nothing.
    last_pickup: Option<(u8, u8)>,
    pickup_wait: Timer,
    pub shield: Timer,
    pub comet: Timer,
    pub storm: Timer,
    pub spin: Timer,
    /// While it runs, nothing spins the arrow again.
    mercy: Timer,
    /// What it has dropped, and what it has fired.
    pub oil: Option<Oil>,
    pub rocket: Option<Rocket>,
    /// How many racers were still in once it was out.
    pub knocked_out: Option<u8>,
}

impl Kit {
    /// What it multiplies its racer's speed by.
    pub(super) fn pace(&self, tuning: &Tuning) -> Fixed {
        let bonus = |applies: bool, percent: i32| if applies { percent } else { 0 };
        let percent = 100
            + bonus(self.is_in_slipstream, tuning.slipstream_percent)
            + bonus(self.deficit > Fixed::ZERO, tuning.launch_percent);
        let storm = if self.storm.is_running() { tuning.storm_percent } else { 100 };
        Fixed::ratio(percent * storm, 10_000) * Fixed::ratio(100 - i32::from(self.handicap), 100)
    }

    pub(super) fn is_valid(&self, seats: usize) -> bool {
        self.handicap <= MAX_HANDICAP && self.rocket.is_none_or(|rocket| usize::from(rocket.target) < seats)
    }
}

impl Rules<'_> {
    /// So many hundredths of a corridor, in cells.
    fn length(self, hundredths: i32) -> Fixed {
        self.course.geometry.corridor * hundredths / 100
    }
}

impl Party {
    /// Lays out a race, and gives its racers on the grid.
    pub(super) fn start(course: &Course, tuning: &Tuning, seats: usize, rng: &mut Rng) -> (Self, Vec<Racer>) {
        let gates = if tuning.mode == Tuning::KNOCKOUT { gates(course, seats as u64 - 1) } else { Vec::new() };
        (Self { pickups: pickups(course, tuning), gates }, grid::line_up(course, tuning, seats, rng))
    }

    /// The gate at which the next racer will be out.
    pub fn next_gate(&self, racers: &[Racer]) -> Option<&Gate> {
        self.gates.get(racers.iter().filter(|racer| racer.kit.knocked_out.is_some()).count())
    }

    pub(super) fn before_moving(
        &self,
        racers: &mut [Racer],
        turn: &Turn<Input>,
        rules: Rules,
        events: &mut Vec<Event>,
    ) {
        for (seat, racer) in racers.iter_mut().enumerate() {
            let gained = rules.rates.stride * racer.arrow.speed * rules.tuning.launch_percent / 100;
            let kit = &mut racer.kit;
            kit.deficit = (kit.deficit - gained).max(Fixed::ZERO);
            // A player who lets go of everything, as in a menu, keeps their handicap.
            if turn.input(seat) != Input::default() {
                kit.handicap = turn.input(seat).handicap.min(MAX_HANDICAP);
            }
            let Kit { bump_wait, pickup_wait, shield, comet, storm, spin, mercy, .. } = kit;
            for timer in [bump_wait, pickup_wait, shield, comet, storm, spin, mercy] {
                timer.tick(rules.rates);
            }
        }
        for seat in (0..racers.len()).filter(|&seat| turn.input(seat).uses_item) {
            items::use_item(racers, seat, rules, events);
        }
        contact::find_slipstreams(racers, rules);
    }

    pub(super) fn after_moving(&self, racers: &mut [Racer], rng: &mut Rng, rules: Rules, events: &mut Vec<Event>) {
        contact::bump(racers, rules, events);
        items::take_pickups(&self.pickups, racers, rng, rules, events);
        items::move_rockets(racers, rules, events);
        items::slip_on_oil(racers, rules, events);
        self.close_gate(racers, rules.course, events);
    }

    /// Puts the last racer out once all the others have passed the next gate.
    fn close_gate(&self, racers: &mut [Racer], course: &Course, events: &mut Vec<Event>) {
        let Some(gate) = self.next_gate(racers) else { return };
        let still_in = || racers.iter().enumerate().filter(|(_, racer)| racer.kit.knocked_out.is_none());
        let passed = still_in().filter(|(_, racer)| racer.cost_left(course) <= gate.cost).count();
        let present = still_in().filter(|(_, racer)| !racer.away).count();
        let unfinished = still_in().filter(|(_, racer)| racer.finish_millis.is_none());
        let last = unfinished.max_by_key(|(_, racer)| (racer.away, racer.cost_left(course), racer.kit.slot));
        let others = still_in().count() - 1;
        if let Some((seat, _)) = last.filter(|_| passed > 0 && passed >= others.min(present)) {
            racers[seat].kit.knocked_out = Some(others as u8);
            racers[seat].stop();
            events.push(Event::KnockedOut { seat });
        }
    }
}

/// The painted pickups, or else some along the first lap of the route.
fn pickups(course: &Course, tuning: &Tuning) -> Vec<Vec2> {
    let painted = course.terrain.spots().iter().filter(|spot| spot.tile == Tile::Pickup);
    let mut pickups: Vec<Vec2> = painted.map(|spot| centre_of(spot.cell)).collect();
    if !pickups.is_empty() {
        return pickups;
    }
    let (ground, corridor) = (course.fresh_ground(), course.geometry.corridor);
    let lap = Vec::from_iter(ground.route(course.geometry.start).take_while(|waypoint| waypoint.progress.laps == 0));
    let spacing = (corridor * tuning.pickup_spacing as i32).floor().max(1) as usize;
    let count = (lap.len() / spacing).clamp(1, MAX_PICKUPS);
    for nth in 0..count {
        let mut onwards =
            lap[(nth * 10 + 6) * lap.len() / (count * 10 + 2)..].iter().map(|waypoint| centre_of(waypoint.cell));
        let is_apart = |at: Vec2, other: Vec2| !(other - at).is_within(corridor);
        let is_open = |&at: &Vec2| course.terrain.spots().iter().all(|spot| is_apart(at, centre_of(spot.cell)));
        let open = onwards.find(|at| is_open(at) && ground.tile(*at) < Tile::Hazard);
        pickups.extend(open.filter(|&at| pickups.iter().all(|&other| is_apart(at, other))));
    }
    pickups
}

fn gates(course: &Course, count: u64) -> Vec<Gate> {
    let gated = course.total_cost() * (100 - GATELESS_PERCENT) / 100;
    let mut costs = (0..count).rev().map(|later| gated * later / count).peekable();
    let mut gates = Vec::new();
    for waypoint in course.fresh_ground().route(course.geometry.start) {
        let (ground, at) = (course.ground(waypoint.progress), centre_of(waypoint.cell));
        let left = if ground.is_complete() { 0 } else { ground.cost_left(waypoint.cell) };
        while let Some(cost) = costs.next_if(|&cost| left <= cost) {
            gates.push(Gate { at, heading: Angle::of(ground.target(at) - at), cost });
        }
    }
    gates
}

/// The cost of so many corridors of open floor.
fn cost_of(corridors: u32, course: &Course) -> u64 {
    (course.geometry.corridor * corridors as i32).floor().max(1) as u64 * u64::from(COST_PER_CELL)
}
