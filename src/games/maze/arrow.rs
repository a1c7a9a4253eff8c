//! How one arrow answers its player, and what walls do to it.

use serde::{Deserialize, Serialize};

use super::course::Course;
use super::ground::Ground;
use super::input::{Control, Input, aim};
use super::terrain::Tile;
use super::tuning::Tuning;
use crate::maze_image::bitmap::GridPoint;
use crate::sim::{Angle, Fixed, Vec2, cell_of};

/// One racer's position and motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrow {
    /// In cells; see [`Course::in_picture`].
    pub place: Vec2,
    pub heading: Angle,
    /// The share of top speed, from 0 to 1.
    pub speed: Fixed,
    /// The turn key that is down, and the microseconds until it turns again.
    turning: i8,
    repeat_in: i32,
    /// After a hit, how far the arrow must go untouched before it can hit again.
    hit_cooldown: Fixed,
}

/// The tuning converted to amounts for one step, at the current speed factor.
#[derive(Clone, Copy)]
pub(super) struct StepRates {
    micros: i32,
    /// The same, as the race feels it: more at a higher speed factor.
    pub race_micros: u32,
    /// Cells at top speed.
    pub stride: Fixed,
    acceleration: Fixed,
    braking: Fixed,
    coasting: Fixed,
    /// Units of angle.
    turn_rate: i32,
    turn_degrees: i32,
    repeat_delay: i32,
    repeat_every: i32,
    graze: Fixed,
    scraping_speed: Fixed,
}

/// What happened to an arrow in one step.
#[derive(Default)]
pub(super) struct MoveResult {
    /// The heading away from the wall, and the speed that was lost.
    pub hit: Option<(Angle, Fixed)>,
    /// How much of the step had passed when it crossed into a finish.
    pub finished: Option<Fixed>,
    /// The unit vector away from a wall that it touched, however lightly.
    pub wall: Option<Vec2>,
    /// Whether it stopped in a hazard.
    pub fell: bool,
    /// Where the pad on which it stopped teleports to.
    pub jump: Option<GridPoint>,
}

impl StepRates {
    pub fn new(course: &Course, tuning: &Tuning, speed_percent: u32) -> Self {
        let (micros, percent) = (i64::from(tuning.step_micros), i64::from(speed_percent));
        // A faster race is the same race in less time; a slower one keeps its controls as sharp.
        let control_micros = micros * percent.max(100) / 100;
        let share = |millis: u16| Fixed::ratio(control_micros as i32, i32::from(millis) * 1000);
        let per_second = i64::from(course.geometry.corridor.0) * i64::from(tuning.top_speed) * percent / 10_000;
        Self {
            micros: micros as i32,
            race_micros: (micros * percent / 100) as u32,
            stride: Fixed((per_second * micros / 1_000_000) as i32),
            acceleration: share(tuning.acceleration_millis),
            braking: share(tuning.braking_millis),
            coasting: share(tuning.coasting_millis),
            turn_rate: (i64::from(tuning.turn_rate) * i64::from(Angle::DEGREE) * control_micros / 1_000_000) as i32,
            turn_degrees: tuning.turn_degrees as i32,
            repeat_delay: i32::from(tuning.repeat_delay_millis) * 1000,
            repeat_every: (tuning.turn_degrees * 1_000_000 / u32::from(tuning.repeat_rate)) as i32,
            graze: Fixed::ratio(tuning.graze_percent, 100),
            scraping_speed: Fixed::ratio(tuning.scraping_percent, 100),
        }
    }

    /// The share of so many milliseconds of the race that one step takes, up to 1.
    pub fn share_of(&self, millis: u16) -> Fixed {
        Fixed::ratio(self.race_micros as i32, i32::from(millis) * 1000).min(Fixed::ONE)
    }
}

impl Arrow {
    /// At rest, a whole number of turns from an axis, so that it can line up with square corridors.
    pub(super) fn new(place: Vec2, heading: Angle, tuning: &Tuning) -> Self {
        let axis = nearest_multiple(heading, 90);
        let heading = axis + nearest_multiple(heading - axis, tuning.turn_degrees as i32);
        Self { place, heading, ..Self::default() }
    }

    /// Its own motion, in shares of top speed.
    pub fn velocity(&self) -> Vec2 {
        self.heading.direction() * self.speed
    }

    /// Makes the next wall that it meets close by a scrape, and no hit.
    pub(super) fn excuse(&mut self, course: &Course) {
        self.hit_cooldown = course.geometry.corridor / 2;
    }

    /// Whether it has hit a wall and is not yet clear of it.
    pub fn is_touching_wall(&self) -> bool {
        self.hit_cooldown > Fixed::ZERO
    }

    pub(super) fn is_valid(&self, course: &Course) -> bool {
        !course.is_wall(cell_of(self.place)) && (Fixed::ZERO..=Fixed::ONE).contains(&self.speed) && self.repeat_in >= 0
    }

    pub(super) fn steer(&mut self, Input { control, .. }: Input, rates: &StepRates) {
        self.turn_by_key(if let Control::Clockwise { turn, .. } = control { turn.signum() } else { 0 }, rates);
        let (wanted, slowing) = match control {
            Control::Coast => (Fixed::ZERO, rates.coasting),
            Control::Clockwise { throttle, .. } => (target_speed(throttle, self.speed), rates.braking),
            Control::Towards { strength: 0, throttle, .. } => (target_speed(throttle, Fixed::ZERO), rates.braking),
            Control::Towards { way, strength, throttle } => {
                let (goal, share) = aim(way, strength);
                self.heading = self.heading.towards(goal, rates.turn_rate);
                let degrees_off = (goal - self.heading).signed().abs() / Angle::DEGREE;
                let unaided = match degrees_off {
                    0..=25 => share,
                    26..=60 => share.min(self.speed),
                    _ => Fixed::ZERO,
                };
                // Turning about must fit in a corridor.
                (target_speed(throttle, unaided), rates.braking * if degrees_off > 100 { 2 } else { 1 })
            }
        };
        self.speed = wanted.clamp(self.speed - slowing, self.speed + rates.acceleration);
    }

    fn turn_by_key(&mut self, turn: i8, rates: &StepRates) {
        let one_turn = Angle::degrees(i32::from(turn) * rates.turn_degrees);
        if turn != self.turning {
            self.turning = turn;
            self.repeat_in = rates.repeat_delay.max(rates.repeat_every);
            self.heading = self.heading + one_turn;
        } else if turn != 0 {
            self.repeat_in -= rates.micros;
            while self.repeat_in < 0 {
                self.repeat_in += rates.repeat_every;
                self.heading = self.heading + one_turn;
            }
        }
    }

    /// Goes one step, in hops of under a cell, so that no wall, door or tile is jumped at any speed.
    pub(super) fn travel(
        &mut self,
        ground: &mut Ground,
        direction: Vec2,
        distance: Fixed,
        rates: &StepRates,
    ) -> MoveResult {
        let (mut travel, course) = (MoveResult::default(), ground.course);
        if distance == Fixed::ZERO {
            return travel;
        }
        let hops = (distance * 2).floor() + 1;
        let ahead = direction * (distance / hops);
        let mut slide = None;
        for hop in 0..hops {
            let from = self.place;
            if !self.hop(*ground, ahead) {
                if slide.is_none() {
                    let away = self.away_from_wall(*ground, direction);
                    travel.wall = Some(away);
                    if !self.is_touching_wall() && -direction.dot(away) > rates.graze {
                        travel.hit = Some((Angle::of(away), self.speed));
                    }
                    // A little lift carries it over the steps of a slanting wall.
                    let along = ahead - away * ahead.dot(away);
                    slide = Some(along + away * (along.length() / 4));
                }
                // On a square wall the free half of the hop was the slide already.
                if let (None, Some(slide)) = (travel.hit, slide)
                    && (self.place - from).is_within(slide.length() / 2)
                {
                    self.place = from;
                    self.hop(*ground, slide);
                    if (self.place - from).is_within(ahead.length() / 8) {
                        self.sidestep(*ground, direction, ahead);
                    }
                }
            }
            ground.touch(cell_of(self.place));
            if ground.is_complete() {
                travel.finished = Some((Fixed::int(hop) + crossing(course, from, self.place)) / hops);
                travel.hit = None;
                return travel;
            }
            travel.fell = ground.tile(self.place) == Tile::Hazard;
            travel.jump = course.terrain.jump(cell_of(from), cell_of(self.place));
            if travel.fell || travel.jump.is_some() {
                travel.hit = None;
                return travel;
            }
            if travel.hit.is_some() {
                self.speed = Fixed::ZERO;
                break;
            }
        }
        if slide.is_none() {
            self.hit_cooldown = (self.hit_cooldown - distance).max(Fixed::ZERO);
        } else {
            self.speed = self.speed.min(rates.scraping_speed.max(self.speed - rates.braking - rates.acceleration));
            if travel.hit.is_some() || self.is_touching_wall() {
                self.excuse(course);
            }
        }
        travel
    }

    /// Moves across and then down, never both at once, so that a diagonal line of cells is a wall too.
    /// False if either move was blocked.
    fn hop(&mut self, ground: Ground, by: Vec2) -> bool {
        let mut whole = true;
        for part in [Vec2::new(by.x, Fixed::ZERO), Vec2::new(Fixed::ZERO, by.y)] {
            if ground.blocks(self.place + part) {
                whole = false;
            } else {
                self.place += part;
            }
        }
        whole
    }

    /// Edges round a snag that the arrow all but clears, such as the tip of a wall.
    fn sidestep(&mut self, ground: Ground, direction: Vec2, ahead: Vec2) {
        let unit = (ground.course.geometry.corridor / 12).min(Fixed::ONE);
        let is_open = |&side: &i32| {
            let beside = self.place + direction.rightward() * (unit * side);
            !ground.blocks(beside) && !ground.blocks(beside + direction * unit)
        };
        if let Some(side) = [1, -1, 2, -2].into_iter().find(is_open) {
            self.hop(ground, ahead.rightward() * side.signum());
        }
    }

    /// The unit vector away from the wall that it touches, judged by feeling all round.
    fn away_from_wall(&self, ground: Ground, direction: Vec2) -> Vec2 {
        let reach = (ground.course.geometry.corridor / 5).min(Fixed::int(5));
        let feelers = (0..24).map(|nth| Angle::degrees(nth * 15).direction());
        let away =
            feelers.filter(|&way| ground.blocks(self.place + way * reach)).fold(Vec2::ZERO, |sum, way| sum - way);
        if away.is_within(Fixed::HALF) { -direction } else { away * (Fixed::ONE / away.length()) }
    }
}

fn target_speed(throttle: i8, otherwise: Fixed) -> Fixed {
    match throttle {
        ..0 => Fixed::ZERO,
        0 => otherwise,
        1.. => Fixed::ONE,
    }
}

/// How much of the hop from `from` to `to`, which is in a finish, lay before that finish.
fn crossing(course: &Course, from: Vec2, to: Vec2) -> Fixed {
    let (mut before, mut after) = (Fixed::ZERO, Fixed::ONE);
    for _ in 0..10 {
        let middle = (before + after) / 2;
        if course.finishes.get(cell_of(from + (to - from) * middle)) {
            after = middle;
        } else {
            before = middle;
        }
    }
    after
}

pub(super) fn nearest_multiple(angle: Angle, degrees: i32) -> Angle {
    let units = degrees * Angle::DEGREE;
    Angle::units((angle.signed() + units / 2).div_euclid(units) * units)
}
