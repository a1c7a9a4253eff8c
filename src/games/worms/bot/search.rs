//! Looking for a curve that stays clear, in moves of a few steps each.

use std::cell::Ref;

use crate::games::worms::arena::{Arena, neck_cell};
use crate::games::worms::ground::Ground;
use crate::games::worms::{Tuning, Worm, Worms};
use crate::sim::{Angle, Fixed, Seat, Sim, Tick, Vec2, cell_of};

/// The most moves that any bot looks ahead.
pub const MAX_DEPTH: usize = 24;
const MAX_RIVALS: usize = 4;
/// Rivals are taken to go straight on for this many moves.
const RIVAL_MOVES: i32 = 8;
/// The pixels that are kept from a mover and from a closing border.
const MARGIN: i32 = 5;

/// How a worm makes one move: about two of its widths long, and turning by about 24 degrees if it turns.
#[derive(Clone, Copy)]
pub struct MoveTiming {
    pub steps: i32,
    turns: i32,
    /// Steps from one turn to the next: 2 if the key must be let go between them.
    pace: i32,
}

impl MoveTiming {
    pub fn of(worm: &Worm, tuning: &Tuning) -> Self {
        let pace = if tuning.continuous_rotation { 1 } else { 2 };
        // A worm that turns slowly must look further.
        let length = (40 * tuning.radius).max(120).max(15 * pace * worm.speed(tuning) / tuning.rotation);
        let beats = (length / worm.speed(tuning).max(1) / pace).max(1);
        Self { steps: beats * pace, turns: (24 / tuning.rotation).clamp(1, beats), pace }
    }

    pub fn turns_at(self, step: i32) -> bool {
        step % self.pace == 0 && step / self.pace < self.turns
    }
}

/// One move to the left, straight on or to the right, for a worm that heads along x from the origin.
#[derive(Clone, Copy, Default)]
struct Move {
    end: Vec2,
    degrees: i32,
    /// Points that must be clear: along both flanks and the middle.
    probes: [Vec2; 12],
}

/// Where a worm is after some moves.
#[derive(Clone, Copy)]
pub struct Pose {
    pub at: Vec2,
    /// Degrees turned since the search began.
    pub bend: i32,
    pub moves: i32,
}

/// A curve that stays clear for so many moves.
#[derive(Clone, Copy, Default)]
pub struct Path {
    pub moves: i32,
    /// Which way each move turns: to the left if negative.
    pub turns: [i8; MAX_DEPTH],
    pub ends: [Vec2; MAX_DEPTH],
}

impl Path {
    /// Where it is after `moves`, or where it ends if that is sooner.
    pub fn after(&self, moves: usize) -> Vec2 {
        self.ends[moves.min(self.moves as usize).saturating_sub(1)]
    }
}

/// A depth-first search for a path that stays clear.
pub struct Search<'a> {
    round: &'a Worms,
    arena: &'a Arena,
    ground: Option<Ref<'a, Ground>>,
    seat: Seat,
    radius: i32,
    timing: MoveTiming,
    moves: [Move; 3],
    wraps: bool,
    depth: i32,
    /// For how many moves it sees trails. Beyond that it sees only the border and obstacles.
    pub trail_depth: i32,
    /// How many moves may be tried after each opening.
    budget: i32,
    /// Where each near rival is, its direction, and its pixels a move.
    rivals: [Option<(Vec2, Vec2, Fixed)>; MAX_RIVALS],
}

impl<'a> Search<'a> {
    pub fn new(round: &'a Worms, arena: &'a Arena, seat: Seat, timing: MoveTiming, depth: i32, budget: i32) -> Self {
        let (worm, tuning) = (&round.worms()[seat], round.tuning());
        let moves = [-1, 0, 1].map(|way| Move::new(way, timing, worm, tuning));
        // A border that a pickup opened may shut before the worm is through.
        let wraps = round.wraps() && (tuning.wrap || round.open_for().as_secs() >= 2);
        Self {
            round,
            arena,
            ground: round.ground(),
            seat,
            radius: worm.radius(tuning),
            timing,
            moves,
            wraps,
            depth,
            trail_depth: i32::MAX,
            budget,
            rivals: [None; MAX_RIVALS],
        }
    }

    pub fn track_rivals(&mut self) {
        let own = self.round.worms()[self.seat].at;
        let reach = self.moves[1].end.x * (2 * RIVAL_MOVES);
        let mut nearest = [(reach, None); MAX_RIVALS];
        for (_, rival) in
            self.round.worms().iter().enumerate().filter(|&(seat, worm)| seat != self.seat && worm.is_alive())
        {
            if let Some(slot) =
                nearest.iter_mut().max_by_key(|slot| slot.0).filter(|slot| (rival.at - own).is_within(slot.0))
            {
                let pace = Fixed::ratio(rival.speed(self.round.tuning()) * self.timing.steps, 10);
                *slot = ((rival.at - own).length(), Some((rival.at, rival.heading.direction(), pace)));
            }
        }
        self.rivals = nearest.map(|(_, rival)| rival);
    }

    /// True if any was minded.
    pub fn forget_rivals(&mut self) -> bool {
        std::mem::take(&mut self.rivals).iter().any(Option::is_some)
    }

    pub fn start(&self) -> Pose {
        Pose { at: self.round.worms()[self.seat].at, bend: 0, moves: 0 }
    }

    pub fn direction(&self, pose: Pose) -> Vec2 {
        (self.round.worms()[self.seat].heading + Angle::degrees(pose.bend)).direction()
    }

    pub fn move_length(&self) -> Fixed {
        self.moves[1].end.x
    }

    /// Makes the opening's moves, and then finds its own way.
    pub fn follow(&self, opening: &[i8]) -> Path {
        let start = self.start();
        let mut best = Path { ends: [start.at; MAX_DEPTH], ..Path::default() };
        self.explore(start, opening, &mut { best }, &mut { self.budget }, &mut best);
        best
    }

    /// Depth first. It goes straight where it can, but once it has had to turn it tries turning on first.
    fn explore(&self, pose: Pose, opening: &[i8], way: &mut Path, budget: &mut i32, best: &mut Path) {
        let made = pose.moves as usize;
        let last = way.turns[made.saturating_sub(1)];
        let side = if opening.first() == Some(&-1) { -1 } else { 1 };
        let turns: &[i8] = match opening.get(made) {
            Some(&turn) => &[turn],
            None if last == 0 || made == opening.len() => &[0, side, -side],
            None if made.is_multiple_of(4) => &[0, last],
            None => &[last, 0],
        };
        for &turn in turns {
            if best.moves.max(pose.moves) >= self.depth || *budget <= 0 {
                break;
            }
            *budget -= 1;
            if let Some(next) = self.after(pose, turn.into()).filter(|next| !self.meets_itself(next, way)) {
                way.turns[made] = turn;
                way.ends[made] = next.at;
                self.explore(next, opening, way, budget, best);
            }
        }
        if pose.moves > best.moves {
            *best = Path { moves: pose.moves, ..*way };
        }
    }

    /// The arena cannot tell of a trail that is not laid yet.
    fn meets_itself(&self, pose: &Pose, way: &Path) -> bool {
        let earlier = &way.ends[..(pose.moves as usize).saturating_sub(3)];
        pose.bend.abs() > 150 && earlier.iter().any(|&end| (end - pose.at).is_within(self.moves[1].end.x))
    }

    /// The pose after one more move, if that is clear.
    pub fn after(&self, pose: Pose, way: i32) -> Option<Pose> {
        let step = &self.moves[(way + 1) as usize];
        let along = self.direction(pose);
        let placed = |point: Vec2| pose.at + along * point.x + along.rightward() * point.y;
        let next = Pose { at: placed(step.end), bend: pose.bend + step.degrees, moves: pose.moves + 1 };
        let spared = if pose.moves < 2 { neck_cell(self.seat) } else { 0 };
        let mut probes = step.probes.iter().map(|&probe| cell_of(placed(probe)));
        let is_open = if pose.moves < self.trail_depth {
            probes.all(|pixel| self.arena.is_clear(pixel, self.wraps, spared))
        } else {
            !probes.any(|pixel| self.arena.is_wall(pixel, self.wraps))
        };
        let is_clear = is_open && (next.moves > RIVAL_MOVES || !self.is_cut_off(next)) && !self.is_swept(next);
        let meets_tail = |ground: &Ref<'_, Ground>| {
            step.probes.iter().any(|&probe| ground.is_on_own_tail(self.seat, cell_of(placed(probe))))
        };
        (is_clear && !self.ground.as_ref().is_some_and(meets_tail)).then_some(next)
    }

    /// Whether a mover or the closing border is at a pose at about the time that the worm is.
    fn is_swept(&self, pose: Pose) -> bool {
        let (at, steps) = (cell_of(pose.at), self.timing.steps as Tick);
        let tick = self.round.ticks().saturating_add(pose.moves as Tick * steps);
        let reach = self.radius + MARGIN;
        self.round.is_shut_out(at, reach, tick)
            || self.arena.touches_mover(at, reach, tick - steps / 2)
            || self.arena.touches_mover(at, reach, tick.saturating_add(steps / 2))
    }

    fn is_cut_off(&self, pose: Pose) -> bool {
        let margin = Fixed::int(2 * self.round.tuning().radius) + self.moves[1].end.x * (pose.moves.min(3) + 2) / 5;
        self.rivals.iter().flatten().any(|&(at, direction, pace)| {
            let gone = (pose.at - at).dot(direction).min(pace * (pose.moves + 1));
            gone > Fixed::ZERO && (pose.at - at - direction * gone).is_within(margin)
        })
    }
}

impl Move {
    fn new(way: i32, timing: MoveTiming, worm: &Worm, tuning: &Tuning) -> Self {
        let (mut made, radius) = (Self::default(), Fixed::int(worm.radius(tuning)));
        // In quarter steps, so that four rows of probes fall evenly however few steps there are.
        for quarter in 0..4 * timing.steps {
            if quarter % 4 == 0 && timing.turns_at(quarter / 4) {
                made.degrees += way * tuning.rotation;
            }
            let along = Angle::degrees(made.degrees).direction();
            made.end += along * worm.speed(tuning) / 40;
            if (quarter + 1) % timing.steps == 0 {
                let side = along.rightward() * (radius + Fixed::HALF);
                let flank = made.end + along * radius / 3;
                let row = [made.end + along * radius, flank + side, flank - side];
                made.probes[(quarter / timing.steps * 3) as usize..][..3].copy_from_slice(&row);
            }
        }
        made
    }
}
