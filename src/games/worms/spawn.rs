//! Fair places to start from: every worm has the same time to react before it can meet anything.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Tuning;
use super::arena::Arena;
use super::obstacle::Capsule;
use crate::maze_image::GridPoint;
use crate::maze_image::blob::distance_squared;
use crate::sim::{Angle, Rng, SimError, Tick, Vec2, cell_of};

/// Times to react, in milliseconds. A shorter one is taken only if the whole arena has no room for a longer.
const REACTIONS: [i32; 5] = [600, 400, 250, 120, 0];
/// A heading with a clear run of this many milliseconds is as good as any.
const AMPLE_RUN: i32 = 2000;
const HEADINGS: i32 = 24;
const CANDIDATES_PER_WORM: usize = 60;
/// Looking for a heading is the slow part, so a hopeless arena is given up after so many.
const HEADING_SEARCHES_PER_WORM: usize = 4;
/// No mover comes within this many pixels of a worm's first run, at any of these steps from its start.
const MOVER_MARGIN: i32 = 12;
const MOVER_STEPS: [Tick; 5] = [0, 20, 40, 60, 80];
/// The pixels that a clear start's lane keeps from walls, and from every other lane.
const LANE_MARGIN: i32 = 8;
const LANE_GAP: i32 = 30;

/// Where a worm starts, and its heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spawn {
    pub at: GridPoint,
    pub degrees: i32,
}

pub fn places(arena: &Arena, tuning: &Tuning, seats: usize, rng: &mut Rng) -> Result<Vec<Spawn>, SimError> {
    if tuning.clear_start {
        let run = tuning.travel_in(tuning.clear_start_millis);
        let mut percents = (tuning.start_middle..100).step_by(10).chain([100]);
        let clear =
            percents.find_map(|percent| SpawnArea { arena, tuning, run, percent, tick: 0 }.fill_lanes(seats, rng));
        if let Some(places) = clear {
            return Ok(places);
        }
    }
    let found = REACTIONS.into_iter().find_map(|millis| {
        let run = tuning.travel_in(millis).max(tuning.speed_min / 5);
        let mut fill = |percent: i32| SpawnArea { arena, tuning, run, percent, tick: 0 }.fill(seats, rng);
        // All of the arena comes first, since if that is too small so is every part.
        let anywhere = fill(100)?;
        (tuning.start_middle..100).step_by(10).find_map(fill).or(Some(anywhere))
    });
    let [width, height] = arena.size;
    found.ok_or_else(|| {
        let worms = if seats == 1 { "1 worm does".to_owned() } else { format!("{seats} worms do") };
        SimError(format!(
            "{worms} not fit in an area of {width}x{height} at WormWidth {} and SpeedMin {}; \
             enlarge the area, or play with fewer, thinner or slower worms",
            tuning.radius, tuning.speed_min
        ))
    })
}

/// A start at a given place and step, if a worm has time to react there.
pub fn place_at(arena: &Arena, tuning: &Tuning, at: GridPoint, tick: Tick, rng: &mut Rng) -> Option<Spawn> {
    let area = SpawnArea { arena, tuning, run: tuning.travel_in(REACTIONS[0]), percent: 100, tick };
    if area.is_blocked(at) {
        return None;
    }
    area.heading(at, rng).map(|degrees| Spawn { at, degrees })
}

struct SpawnArea<'a> {
    arena: &'a Arena,
    tuning: &'a Tuning,
    /// The pixels that each worm must be able to go straight on.
    run: i32,
    percent: i32,
    /// The step at which they start.
    tick: Tick,
}

impl SpawnArea<'_> {
    /// The columns and the rows in which worms may start, unless there are none.
    fn ranges(&self) -> Option<[Range<i32>; 2]> {
        let margins = self.arena.size.map(|side| (side * (100 - self.percent) / 200).max(self.tuning.radius));
        let ranges = [0, 1].map(|axis| margins[axis]..self.arena.size[axis] - margins[axis]);
        (!ranges.iter().any(Range::is_empty)).then_some(ranges)
    }

    /// Gives each worm a lane of its own, along which it meets nothing while all go straight on.
    fn fill_lanes(&self, seats: usize, rng: &mut Rng) -> Option<Vec<Spawn>> {
        let ranges = self.ranges()?;
        let spacing = i64::from(2 * (self.tuning.radius + self.tuning.travel_in(REACTIONS[0])));
        let (mut places, mut lanes) = (Vec::<Spawn>::new(), Vec::new());
        for _ in 0..CANDIDATES_PER_WORM * (seats + 4) {
            let at = ranges.clone().map(|range| rng.between(range.start, range.end - 1));
            let place = Spawn { at, degrees: rng.between(0, 359) };
            if places.iter().all(|other| distance_squared(other.at, at) >= spacing.pow(2))
                && let Some(lane) = self.lane(place, &lanes)
            {
                places.push(place);
                lanes.push(lane);
            }
            if places.len() == seats {
                // The first picks had the most room.
                rng.shuffle(&mut places);
                return Some(places);
            }
        }
        None
    }

    /// The lane ahead of a place, if no wall, mover or other lane is in its way.
    fn lane(&self, Spawn { at: [x, y], degrees }: Spawn, others: &[Capsule]) -> Option<Capsule> {
        let (radius, from, direction) = (self.tuning.radius, Vec2::int(x, y), Angle::degrees(degrees).direction());
        let (length, flank) = (self.run + radius + LANE_MARGIN, direction.rightward() * (radius + LANE_MARGIN));
        let is_clear = |gone: i32| {
            let (middle, tick) = (from + direction * gone, (10 * gone / self.tuning.speed_min) as Tick);
            [middle + flank, middle - flank].into_iter().all(|side| self.arena.is_clear(cell_of(side), false, 0))
                && self.arena.obstacle(0, cell_of(middle), radius, false, false).is_none()
                && !self.arena.touches_mover(cell_of(middle), radius + MOVER_MARGIN, tick)
                && !others.iter().any(|other| other.touches(cell_of(middle), radius + LANE_GAP))
        };
        // The far end comes first, since most lanes fail there.
        let is_open = (0..=length).rev().step_by((radius as usize / 2).max(1)).all(is_clear);
        is_open.then(|| Capsule { from, to: from + direction * length, radius })
    }

    fn fill(&self, seats: usize, rng: &mut Rng) -> Option<Vec<Spawn>> {
        let spacing = 2 * (self.tuning.radius + self.run + 2);
        let [xs, ys] = self.ranges()?;
        let random_point = |_| [rng.between(xs.start, xs.end - 1), rng.between(ys.start, ys.end - 1)];
        let candidates: Vec<GridPoint> = (0..CANDIDATES_PER_WORM * (seats + 4)).map(random_point).collect();
        let mut places = self.pick(candidates, spacing, seats, rng).or_else(|| {
            // Rows pack a crowd more tightly than chance does.
            let columns = || xs.clone().step_by(spacing as usize);
            let mut rows: Vec<GridPoint> =
                ys.step_by(spacing as usize).flat_map(|y| columns().map(move |x| [x, y])).collect();
            rng.shuffle(&mut rows);
            self.pick(rows, spacing, seats, rng)
        })?;
        // The first picks had the most room.
        rng.shuffle(&mut places);
        Some(places)
    }

    fn pick(&self, spots: Vec<GridPoint>, spacing: i32, seats: usize, rng: &mut Rng) -> Option<Vec<Spawn>> {
        let mut places: Vec<Spawn> = Vec::new();
        let mut searches_left = HEADING_SEARCHES_PER_WORM * (seats + 4);
        for at in spots {
            let is_apart = places.iter().all(|other| distance_squared(other.at, at) >= i64::from(spacing).pow(2));
            if is_apart && !self.is_blocked(at) {
                searches_left = searches_left.checked_sub(1)?;
                places.extend(self.heading(at, rng).map(|degrees| Spawn { at, degrees }));
            }
            if places.len() == seats {
                return Some(places);
            }
        }
        None
    }

    fn is_blocked(&self, at: GridPoint) -> bool {
        let radius = self.tuning.radius;
        let is_swept =
            |later: Tick| self.arena.touches_mover(at, radius + MOVER_MARGIN, self.tick.saturating_add(later));
        self.arena.obstacle(0, at, radius, false, false).is_some() || MOVER_STEPS.into_iter().any(is_swept)
    }

    /// A random heading among those with the longest clear run, if that is long enough.
    fn heading(&self, [x, y]: GridPoint, rng: &mut Rng) -> Option<i32> {
        let radius = self.tuning.radius;
        let (ample, first) = (self.tuning.travel_in(AMPLE_RUN), rng.between(0, 359));
        let mut best = (0, first);
        // Seven shares no factor with the count, so the order hops round the compass and misses none.
        for degrees in (0..HEADINGS).map(|index| (first + index * 7 * 360 / HEADINGS) % 360) {
            let direction = Angle::degrees(degrees).direction();
            let ahead = |gone: i32| cell_of(Vec2::int(x, y) + direction * gone);
            // The run that is owed is tested with the whole head, and the rest with its nose.
            let mut owed = (0..self.run).step_by((radius as usize / 2).max(1)).chain([self.run]);
            let blocked = owed
                .find(|&gone| self.is_blocked(ahead(gone)))
                .or_else(|| (self.run + 1..ample).find(|&gone| !self.arena.is_clear(ahead(gone + radius), false, 0)));
            let Some(run) = blocked else { return Some(degrees) };
            best = best.max((run, degrees));
        }
        (best.0 > self.run).then_some(best.1)
    }
}
