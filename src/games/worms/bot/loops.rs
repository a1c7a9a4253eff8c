//! Playing a land grab: trying random loops, and keeping the one that wins ground fastest for its risk.

use super::search::{MoveTiming, Pose, Search};
use crate::games::worms::ground::Ground;
use crate::games::worms::{Effect, Worms};
use crate::sim::{Angle, Fixed, Rng, Seat, Skill, Vec2, cell_of, centre_of};

const MAX_MOVES: usize = 64;
/// A loop must leave room for this many more moves at its end.
const ESCAPE_MOVES: usize = 6;
/// The moves that are reckoned for getting from one loop to the next.
const MOVES_BETWEEN_LOOPS: i64 = 14;
/// What cutting a rival's tail is worth, in square pixels of ground.
const CUT_WORTH: i64 = 14_000;

/// How a bot of one skill plans.
struct Habits {
    /// New routes that it tries before each move.
    tries: usize,
    /// The longest leg of a route, in pixels.
    reach: i32,
    /// How much it minds each move by which a rival could beat it to its tail.
    caution: i64,
    /// It goes for a rival's tail that is within this many moves.
    hunts_within: i32,
}

/// Two places to pass, and then one on the worm's own ground.
#[derive(Clone, Copy)]
pub struct Route {
    places: [Vec2; 3],
    next: usize,
}

impl Route {
    /// Which way to turn for the next place, which is passed within `near`.
    fn steer(&mut self, at: Vec2, direction: Vec2, near: Fixed) -> i32 {
        while self.next < 2 && (self.places[self.next] - at).is_within(near) {
            self.next += 1;
        }
        let to = self.places[self.next] - at;
        let (ahead, aside) = (direction.dot(to), direction.rightward().dot(to));
        match aside.abs() < ahead / 5 {
            true => 0,
            false if aside < Fixed::ZERO => -1,
            false => 1,
        }
    }
}

/// One bot's view of a land grab, for one move.
pub struct Planner<'a> {
    round: &'a Worms,
    ground: &'a Ground,
    search: &'a Search<'a>,
    seat: Seat,
    side: usize,
    habits: Habits,
    /// The most moves that a loop may still take.
    horizon: i32,
}

impl<'a> Planner<'a> {
    pub fn new(
        round: &'a Worms,
        ground: &'a Ground,
        search: &'a Search<'a>,
        (seat, skill): (Seat, Skill),
        timing: MoveTiming,
    ) -> Self {
        let habits = match skill {
            Skill::Dummy | Skill::Easy => Habits { tries: 1, reach: 90, caution: 0, hunts_within: 0 },
            Skill::Normal => Habits { tries: 2, reach: 150, caution: 1, hunts_within: 6 },
            Skill::Hard => Habits { tries: 7, reach: 220, caution: 6, hunts_within: 12 },
        };
        let horizon = (round.land_steps_left() as i32 / timing.steps).min(MAX_MOVES as i32);
        Self { round, ground, search, seat, side: round.teams().side(seat), habits, horizon }
    }

    /// Changes `route` if it finds a better, and gives the way to turn. `None` if it knows no way home.
    pub fn plan(&self, route: &mut Option<Route>, rng: &mut Rng) -> Option<i32> {
        // A little for keeping to its plan, or it would never finish one.
        let mut best = route.and_then(|route| Some((self.value(route)? * 9 / 8, route)));
        let tries = if best.is_some() { self.habits.tries } else { self.habits.tries + 6 };
        for attempt in 0..=tries {
            let fresh = if attempt == 0 { self.hunt(rng) } else { Some(self.random_route(rng)) };
            if let Some((value, fresh)) = fresh.and_then(|fresh| Some((self.value(fresh)?, fresh)))
                && best.is_none_or(|(best, _)| value > best)
            {
                best = Some((value, fresh));
            }
        }
        *route = best.map(|(_, route)| route);
        Some(self.steer(route.as_mut()?, self.search.start()))
    }

    fn steer(&self, route: &mut Route, pose: Pose) -> i32 {
        route.steer(pose.at, self.search.direction(pose), self.search.move_length() * 2)
    }

    fn is_own(&self, at: Vec2) -> bool {
        self.ground.owner_at(cell_of(at)) == Some(self.side)
    }

    fn tail(&self, seat: Seat) -> impl Iterator<Item = Vec2> + Clone {
        self.ground.tail(seat).iter().step_by(3).map(|point| centre_of(point.map(i32::from)))
    }

    fn rivals(&self) -> impl Iterator<Item = Seat> {
        let round = self.round;
        (0..round.worms().len())
            .filter(move |&seat| round.worms()[seat].is_alive() && round.teams().side(seat) != self.side)
    }

    fn random_near(&self, at: Vec2, reach: i32, rng: &mut Rng) -> Vec2 {
        at + Angle::degrees(rng.between(0, 359)).direction() * rng.between(reach / 5, reach)
    }

    /// Some of the worm's own ground near `at`, or else where it left its ground.
    fn home_near(&self, at: Vec2, rng: &mut Rng) -> Vec2 {
        let near = (1..=8).map(|nth| self.random_near(at, 30 * nth, rng)).find(|&place| self.is_own(place));
        near.or(self.tail(self.seat).next()).unwrap_or(self.search.start().at)
    }

    /// A worm that is out already may leave out one place, or both.
    fn random_route(&self, rng: &mut Rng) -> Route {
        let (at, reach) = (self.search.start().at, self.habits.reach);
        let mut firsts = (0..4).map(|nth| self.random_near(at, reach + 40 * nth, rng));
        let first = firsts.find(|&place| !self.is_own(place)).unwrap_or(at);
        let next = if self.ground.tail(self.seat).is_empty() { 0 } else { rng.below(3) as usize };
        let second = self.random_near(if next == 0 { first } else { at }, reach, rng);
        Route { places: [first, second, self.home_near(if next == 2 { at } else { second }, rng)], next }
    }

    /// The route over the nearest rival's tail, if one is near enough.
    fn hunt(&self, rng: &mut Rng) -> Option<Route> {
        let (at, reach) = (self.search.start().at, self.search.move_length() * self.habits.hunts_within);
        let tails = self.rivals().flat_map(|seat| self.tail(seat)).filter(|&point| (point - at).is_within(reach));
        let prey = tails.min_by_key(|&point| (point - at).length())?;
        let beyond = prey + Angle::of(prey - at).direction() * self.search.move_length() * 3;
        Some(Route { places: [beyond, beyond, self.home_near(beyond, rng)], next: 1 })
    }

    fn cuts_a_tail(&self, from: Vec2, to: Vec2) -> bool {
        let tails =
            (1..=3).fold(0, |tails, third| tails | self.ground.tails_at(cell_of(from + (to - from) * third / 3)));
        tails != 0
            && self.rivals().any(|seat| tails >> seat & 1 != 0 && !self.round.worms()[seat].effects.has(Effect::Ghost))
    }

    /// What following a route gains in each move, less for its risk. `None` if it crashes or does not come home.
    fn value(&self, mut route: Route) -> Option<i64> {
        let (mut pose, mut prize) = (self.search.start(), 0);
        let (mut outside, mut count) = ([Vec2::ZERO; MAX_MOVES], 0);
        let drawn = self.ground.tail(self.seat).len() as i32 * self.ground.pitch;
        loop {
            let next =
                self.search.after(pose, self.steer(&mut route, pose)).filter(|next| next.moves <= self.horizon)?;
            if next.moves <= self.habits.hunts_within && self.cuts_a_tail(pose.at, next.at) {
                prize = CUT_WORTH;
            }
            pose = next;
            let is_crossed = |earlier: &Vec2| (*earlier - pose.at).is_within(self.search.move_length());
            if !self.is_own(pose.at) {
                if pose.bend.abs() > 150 && outside[..count.max(3) - 3].iter().any(is_crossed) {
                    return None;
                }
                outside[count] = pose.at;
                count += 1;
            } else if drawn > 0 || count > 0 || prize > 0 {
                break;
            }
        }
        let escapes = |way: i32| (0..ESCAPE_MOVES).try_fold(pose, |pose, _| self.search.after(pose, way)).is_some();
        if ![0, -1, 1].into_iter().any(escapes) {
            return None;
        }
        let outline = self.tail(self.seat).chain(outside[..count].iter().copied());
        let moves = i64::from(pose.moves + drawn / self.search.move_length().floor().max(1)) + MOVES_BETWEEN_LOOPS;
        let risk = 12 + self.habits.caution * self.exposure(&outside[..count], pose.moves);
        Some((self.gain(outline, pose.at) + prize) * 1200 / (moves * risk))
    }

    /// The square pixels within an outline that ends at `home`. Own ground counts for nothing, and a rival's for more.
    fn gain(&self, outline: impl Iterator<Item = Vec2> + Clone, home: Vec2) -> i64 {
        let from_home = |point: Vec2| cell_of(point - home).map(i64::from);
        let mut doubled = 0;
        for (one, other) in outline.clone().zip(outline.skip(1)) {
            let ([x, y], [next_x, next_y]) = (from_home(one), from_home(other));
            let halves = match self.ground.owner_at(cell_of((home + one + other) / 3)) {
                Some(side) if side == self.side => 0,
                Some(_) => 3,
                None => 2,
            };
            doubled += (x * next_y - y * next_x) * halves;
        }
        doubled.abs() / 4 + 1
    }

    /// By how many moves the nearest rival could reach the tail before a loop of `moves` closes.
    fn exposure(&self, outside: &[Vec2], moves: i32) -> i64 {
        if self.habits.caution == 0 {
            return 0;
        }
        let tail = || self.tail(self.seat).chain(outside.iter().copied()).step_by(3);
        let gaps = self.rivals().flat_map(|seat| {
            let head = self.round.worms()[seat].at;
            tail().map(move |point| cell_of(point - head).map(i64::from)).map(|[x, y]| x * x + y * y)
        });
        let length = i64::from(self.search.move_length().floor().max(1));
        gaps.min().map_or(0, |gap| (i64::from(moves) - gap.isqrt() / length).max(0))
    }
}
