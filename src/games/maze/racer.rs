//! One seat's state in a race, and what the terrain does to it.

use serde::{Deserialize, Serialize};

use super::arrow::{Arrow, StepRates};
use super::course::Course;
use super::input::Input;
use super::party::Kit;
use super::race::{Event, Rules};
use super::terrain::{KEYS, Progress, Tile};
use crate::sim::{Angle, Fixed, Seat, Vec2, cell_of, centre_of};

/// Limits that keep a step short, in shares of top speed.
const MAX_DRIFT: Fixed = Fixed::int(2);
const MAX_PACE: Fixed = Fixed::int(4);

/// One seat's state in a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Racer {
    pub arrow: Arrow,
    pub hits: u32,
    /// Milliseconds from the start to the finish, without penalties.
    pub finish_millis: Option<u32>,
    /// Its player has left the game.
    pub away: bool,
    pub progress: Progress,
    /// Motion that is not the arrow's own, from ice or a bump, in shares of top speed.
    pub drift: Vec2,
    /// What the terrain and Party rules multiply its speed by.
    pub pace: Fixed,
    pub boost: Timer,
    /// While it runs the arrow can turn but not move.
    pub held: Timer,
    /// Where a hazard sends it back to.
    respawn: Vec2,
    pub kit: Kit,
}

/// The microseconds of the race that something has left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer(u32);

impl Timer {
    pub(super) fn millis(millis: u16) -> Self {
        Self(u32::from(millis) * 1000)
    }

    pub fn is_running(self) -> bool {
        self.0 > 0
    }

    /// For drawing only.
    pub fn seconds(self) -> f32 {
        self.0 as f32 / 1e6
    }

    pub(super) fn tick(&mut self, rates: &StepRates) {
        self.0 = self.0.saturating_sub(rates.race_micros);
    }

    /// Makes it run for at least this long.
    pub(super) fn extend(&mut self, millis: u16) {
        self.0 = self.0.max(Self::millis(millis).0);
    }
}

impl Racer {
    pub(super) fn new(arrow: Arrow) -> Self {
        Self {
            arrow,
            hits: 0,
            finish_millis: None,
            away: false,
            progress: Progress::default(),
            drift: Vec2::ZERO,
            pace: Fixed::ONE,
            boost: Timer::default(),
            held: Timer::default(),
            respawn: arrow.place,
            kit: Kit::default(),
        }
    }

    pub fn is_out(&self) -> bool {
        self.away || self.finish_millis.is_some() || self.kit.knocked_out.is_some()
    }

    /// All of its motion, in shares of top speed, before its pace.
    pub fn velocity(&self) -> Vec2 {
        self.arrow.velocity() + self.drift
    }

    /// The cost of the rest of its race.
    pub(super) fn cost_left(&self, course: &Course) -> u64 {
        if self.finish_millis.is_some() { 0 } else { course.ground(self.progress).cost_left(cell_of(self.arrow.place)) }
    }

    pub(super) fn is_valid(&self, course: &Course, seats: usize) -> bool {
        let Progress { keys, checkpoints, laps } = self.progress;
        self.arrow.is_valid(course)
            && !course.is_wall(cell_of(self.respawn))
            && (keys < 1 << KEYS && checkpoints <= course.terrain.checkpoints() && laps <= course.terrain.laps())
            && self.drift.is_within(MAX_DRIFT * 2)
            && (Fixed::ZERO..=MAX_PACE).contains(&self.pace)
            && self.kit.is_valid(seats)
    }

    pub(super) fn shove(&mut self, by: Vec2) {
        self.drift += by;
        if !self.drift.is_within(MAX_DRIFT) {
            self.drift = self.drift * (MAX_DRIFT / self.drift.length());
        }
    }

    /// Steers and moves for one step. Gives how much of the step had passed if it finished.
    pub(super) fn drive(&mut self, seat: Seat, input: Input, rules: Rules, events: &mut Vec<Event>) -> Option<Fixed> {
        let Rules { course, tuning, rates } = rules;
        let mut ground = course.ground(self.progress);
        let tile = ground.tile(self.arrow.place);
        self.steer(input.mirrored_if(tuning.is_mirrored), tile, rules);
        if self.held.is_running() {
            self.held.tick(rates);
            self.stop();
            return None;
        }
        self.set_pace(tile, rules);

        let (direction, speed) = self.motion();
        let travel = self.arrow.travel(&mut ground, direction, rates.stride * speed * self.pace, rates);
        if let Some(away) = travel.wall {
            self.drift -= away * self.drift.dot(away).min(Fixed::ZERO);
        }
        if let Some((away, _)) = travel.hit {
            self.hits = self.hits.saturating_add(1);
            self.drift = Vec2::ZERO;
            events.push(Event::Hit { seat, at: self.arrow.place, away, force: speed.min(Fixed::ONE) });
        }
        let before = std::mem::replace(&mut self.progress, ground.progress);
        if travel.finished.is_some() {
            self.stop();
            return travel.finished;
        }
        self.note_progress(seat, before, travel.fell, events);
        let from = self.arrow.place;
        if travel.fell {
            self.put_at(self.respawn, tuning.respawn_millis, rules);
            events.push(Event::Fell { seat, at: from });
        } else if let Some(exit) = travel.jump {
            self.put_at(centre_of(exit), tuning.teleport_millis, rules);
            events.push(Event::Teleported { seat, from });
        } else if let entered @ (Tile::Mud | Tile::Ice | Tile::Boost) = ground.tile(from)
            && entered != tile
        {
            events.push(Event::Entered { seat, tile: entered });
        }
        None
    }

    fn steer(&mut self, input: Input, tile: Tile, Rules { course, tuning, rates }: Rules) {
        if self.kit.comet.is_running() {
            self.arrow.heading = Angle::of(course.ground(self.progress).target(self.arrow.place) - self.arrow.place);
            self.arrow.speed = Fixed::ONE;
            self.arrow.excuse(course);
            self.drift = Vec2::ZERO;
            return;
        }
        let before = self.arrow;
        self.arrow.steer(if self.kit.spin.is_running() { Input::default() } else { input }, rates);
        // On ice the arrow goes on as it was going, and only slowly takes up what its player asks for.
        let is_on_ice = tile == Tile::Ice || tuning.is_icy;
        if is_on_ice {
            self.shove(before.velocity() - self.arrow.velocity());
        }
        self.drift -= self.drift * rates.share_of(if is_on_ice { tuning.ice_grip_millis } else { tuning.grip_millis });
        if self.drift.is_within(Fixed::ratio(1, 256)) {
            self.drift = Vec2::ZERO;
        }
    }

    fn set_pace(&mut self, tile: Tile, Rules { tuning, rates, .. }: Rules) {
        self.boost.tick(rates);
        if tile == Tile::Boost {
            self.boost.extend(tuning.boost_millis);
        }
        let percent = match tile {
            _ if self.kit.comet.is_running() => tuning.comet_percent,
            _ if self.boost.is_running() => tuning.boost_percent,
            Tile::Mud => tuning.mud_percent,
            _ => 100,
        };
        let wanted = (Fixed::ratio(percent, 100) * self.kit.pace(tuning)).min(MAX_PACE);
        let change = rates.share_of(tuning.pace_millis);
        self.pace = wanted.clamp(self.pace - change, self.pace + change);
    }

    /// The direction in which it moves, and its share of top speed.
    fn motion(&self) -> (Vec2, Fixed) {
        if self.drift == Vec2::ZERO {
            return (self.arrow.heading.direction(), self.arrow.speed);
        }
        let (velocity, speed) = (self.velocity(), self.velocity().length());
        if speed < Fixed::ratio(1, 256) { (Vec2::ZERO, Fixed::ZERO) } else { (velocity * (Fixed::ONE / speed), speed) }
    }

    fn note_progress(&mut self, seat: Seat, before: Progress, fell: bool, events: &mut Vec<Event>) {
        let now = self.progress;
        for key in (0..KEYS).filter(|&key| now.has_key(key) && !before.has_key(key)) {
            events.push(Event::Entered { seat, tile: Tile::Key(key) });
        }
        if now.laps > before.laps {
            events.push(Event::Lap { seat });
        } else if now.checkpoints > before.checkpoints {
            events.push(Event::Entered { seat, tile: Tile::Checkpoint(now.checkpoints - 1) });
        } else {
            return;
        }
        if !fell {
            self.respawn = self.arrow.place;
        }
    }

    /// Sets it down facing along the route, and holds it there for a moment.
    fn put_at(&mut self, place: Vec2, millis: u16, Rules { course, tuning, .. }: Rules) {
        self.arrow = Arrow::new(place, Angle::of(course.ground(self.progress).target(place) - place), tuning);
        self.arrow.excuse(course);
        self.held = Timer::millis(millis);
        self.boost = Timer::default();
        self.stop();
    }

    pub(super) fn stop(&mut self) {
        self.arrow.speed = Fixed::ZERO;
        self.drift = Vec2::ZERO;
    }
}
