//! The rules of a land grab. A worm draws a tail outside its own ground, and claims what the tail surrounds when it
//! comes home. Crossing a tail is safe for whoever crosses, and a crash for whoever drew it.

use std::cell::Ref;
use std::time::Duration;

use super::{Causes, Event, MAX_WORMS, Moves, Stat, Worms};
use crate::games::worms::ground::Ground;
use crate::games::worms::trail::Segment;
use crate::games::worms::{Crash, CrashCause, Effect, Spawn, Worm, spawn};
use crate::maze_image::GridPoint;
use crate::sim::{Seat, Tick, Vec2, cell_of};

/// How many places on its own ground, and then anywhere, are tried for a worm's comeback.
const TRIES_AT_HOME: usize = 12;
const TRIES_ANYWHERE: usize = 60;
/// A smaller claim, in squares, is a worm that only brushed its own edge.
const SMALLEST_LOOP: u32 = 12;
/// So many of the last seconds are counted down.
const COUNTED_SECONDS: i32 = 5;

/// The pixels along a move. Each differs from the last in one direction only, so that no tail can be slipped through
/// at a corner.
fn walk(from: Vec2, segment: Segment) -> impl Iterator<Item = GridPoint> {
    let mut last = cell_of(from);
    segment.stops(from, 4).flat_map(move |(stop, _)| [[stop[0], std::mem::replace(&mut last, stop)[1]], stop])
}

impl Worms {
    /// `None` unless this is a land grab.
    pub fn ground(&self) -> Option<Ref<'_, Ground>> {
        self.ground.as_ref().map(|ground| ground.borrow())
    }

    /// The share of the ground that a seat's side owns, in thousandths.
    pub fn ground_share(&self, seat: Seat) -> u32 {
        self.ground().map_or(0, |ground| ground.thousandths(ground.count(self.teams.side(seat))))
    }

    pub fn land_steps_left(&self) -> Tick {
        self.tuning.steps_in(self.tuning.land_millis).saturating_sub(self.state.tick)
    }

    /// Where a worm that has crashed in a land grab will start again, and in how long.
    pub fn comeback(&self, seat: Seat) -> Option<(Spawn, Duration)> {
        let crash = self.worms[seat].crash.filter(|_| self.ground.is_some() && !self.is_over())?;
        let left = self.comeback_tick(crash).saturating_sub(self.state.tick);
        Some((self.homes[seat], self.tuning.step_time() * left))
    }

    fn comeback_tick(&self, crash: Crash) -> Tick {
        crash.tick.saturating_add(self.tuning.steps_in(self.tuning.comeback_millis))
    }

    /// The rest of a step, after the heads have moved. A predicted copy leaves the ground alone.
    pub(super) fn grab_land(&mut self, moves: &Moves, mut causes: Causes, events: &mut Vec<Event>) {
        if self.ahead.is_none() {
            let is_home = self.draw_tails(moves, &mut causes);
            self.cut_tails(moves, &mut causes);
            self.claim_loops(is_home, &mut causes, events);
        }
        for (seat, cause) in causes.into_iter().enumerate().take(self.worms.len()) {
            if let Some(cause) = cause {
                self.crash(seat, cause, events);
                self.lose_tail(seat, cause);
            } else if self.worms[seat].crash.is_some_and(|crash| self.state.tick >= self.comeback_tick(crash)) {
                self.come_back(seat, events);
            }
        }
        let left = self.land_steps_left();
        if (1..=COUNTED_SECONDS).any(|second| self.tuning.steps_in(1000 * second) == left) {
            events.push(Event::Count);
        }
        if left == 0 {
            self.pay_for_ground();
        }
    }

    /// Gives a bit for each seat that has come home with a tail.
    fn draw_tails(&self, moves: &Moves, causes: &mut Causes) -> u32 {
        let Some(mut ground) = self.ground.as_ref().map(|ground| ground.borrow_mut()) else { return 0 };
        let mut is_home = 0;
        for (seat, from, segment) in moves.iter() {
            for pixel in walk(from, segment) {
                if ground.owner_at(pixel) != Some(self.teams.side(seat)) {
                    if ground.is_on_own_tail(seat, pixel) {
                        causes[seat] = causes[seat].or(Some(CrashCause::Worm(seat as u8)));
                    }
                    ground.extend_tail(seat, pixel);
                } else if !ground.tail(seat).is_empty() {
                    is_home |= 1 << seat;
                    break;
                }
            }
        }
        is_home
    }

    /// All tails are drawn first, so two heads that meet in the open cut each other.
    fn cut_tails(&self, moves: &Moves, causes: &mut Causes) {
        let Some(ground) = self.ground() else { return };
        for (seat, from, segment) in moves.iter() {
            let crossed = walk(from, segment).fold(0, |tails, pixel| tails | ground.tails_at(pixel));
            for other in (0..self.worms.len()).filter(|other| crossed >> other & 1 != 0) {
                if self.teams.side(other) != self.teams.side(seat) && !self.worms[other].effects.has(Effect::Ghost) {
                    causes[other] = causes[other].or(Some(CrashCause::Cut(seat as u8)));
                }
            }
        }
    }

    /// Seats take turns at being first, in case two loops close round the same ground in one step.
    fn claim_loops(&mut self, is_home: u32, causes: &mut Causes, events: &mut Vec<Event>) {
        let Some(mut ground) = self.ground.as_ref().map(|ground| ground.borrow_mut()) else { return };
        let seats = self.worms.len();
        for seat in (0..seats).map(|nth| (nth + self.state.tick as usize) % seats) {
            if is_home >> seat & 1 == 0 || causes[seat].is_some() {
                continue;
            }
            let squares = ground.claim(seat, self.teams.side(seat));
            if squares >= SMALLEST_LOOP {
                self.stats[seat].add(Stat::Loops);
                events.push(Event::Claimed(seat, ground.thousandths(squares)));
            }
            for (other, worm) in self.worms.iter().enumerate() {
                if worm.is_alive() && ground.count(self.teams.side(other)) == 0 {
                    causes[other] = causes[other].or(Some(CrashCause::Cut(seat as u8)));
                }
            }
        }
    }

    /// Takes a crashed worm's tail, and the edge of its ground if a rival did it, and chooses where it comes back.
    fn lose_tail(&mut self, seat: Seat, cause: CrashCause) {
        let Some(ground) = self.ground.as_ref().filter(|_| self.ahead.is_none()) else { return };
        let (mut ground, arena, side) = (ground.borrow_mut(), self.arena.borrow(), self.teams.side(seat));
        ground.drop_tail(seat);
        if matches!(cause, CrashCause::Cut(_)) {
            for _ in 0..self.tuning.crumbling {
                ground.crumble(side);
            }
        }
        let tick = self.comeback_tick(Crash { tick: self.state.tick, cause });
        let rng = &mut self.state.rng;
        let found = (0..TRIES_AT_HOME + TRIES_ANYWHERE).find_map(|attempt| {
            let at = match attempt {
                ..TRIES_AT_HOME => ground.somewhere_in(side, rng)?,
                _ => arena.size.map(|side| rng.between(0, side - 1)),
            };
            spawn::place_at(&arena, &self.tuning, at, tick, rng)
        });
        self.homes[seat] = found.unwrap_or(self.homes[seat]);
    }

    fn come_back(&mut self, seat: Seat, events: &mut Vec<Event>) {
        self.worms[seat] = Worm::new(self.homes[seat], &self.tuning, 0);
        if self.ahead.is_none() {
            self.settle(seat);
        }
        events.push(Event::CameBack(seat));
    }

    /// Gives a seat's side the ground round its home.
    pub(super) fn settle(&self, seat: Seat) {
        if let Some(ground) = &self.ground {
            ground.borrow_mut().settle(self.teams.side(seat), self.homes[seat].at, self.tuning.home_radius);
        }
    }

    /// The squares that each side owns.
    pub(super) fn ground_counts(&self) -> Option<[u32; MAX_WORMS]> {
        let ground = self.ground()?;
        Some(std::array::from_fn(|side| if side < self.worms.len() { ground.count(side) } else { 0 }))
    }

    /// Ends the round. Each rival that has less ground is a point.
    fn pay_for_ground(&mut self) {
        let counts = self.ground_counts().unwrap_or_default();
        let seats = self.worms.len();
        for (seat, worm) in self.worms.iter_mut().enumerate() {
            let own = counts[self.teams.side(seat)];
            worm.points = (0..seats).filter(|&other| counts[self.teams.side(other)] < own).count() as u16;
        }
        self.state.finished = Some(true);
    }
}
