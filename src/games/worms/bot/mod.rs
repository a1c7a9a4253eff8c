//! Computer players. All but the dummy try a few curves ahead and take the best; they differ in how far
//! they see and in what they weigh.

mod loops;
mod search;
mod territory;

use loops::{Planner, Route};
use search::{MAX_DEPTH, MoveTiming, Path, Search};
use territory::Territory;

use super::{Input, Worms};
use crate::maze_image::blob::distance_squared;
use crate::sim::{Bot, Rng, Seat, Setup, Skill, Vec2, cell_of, centre_of};

/// How to begin: so many moves turning, to the left if negative.
const OPENINGS: [(i8, usize); 9] = [(0, 1), (-1, 1), (1, 1), (-1, 2), (1, 2), (-1, 4), (1, 4), (-1, 7), (1, 7)];
/// The moves that a bot sees ahead in the dark, which is about as far as its light reaches.
const DARK_DEPTH: i32 = 7;
/// The moves for which an easy bot sees trails, and those for which it sees the border and obstacles.
const EASY_DEPTH: i32 = 4;
const EASY_WALL_DEPTH: i32 = 7;
/// In a land grab speed is ground, so a hard bot goes this much faster than it starts.
const LAND_SPEED_PERCENT: i32 = 180;

/// A computer player of Worm Race.
pub struct WormBot {
    seat: Seat,
    skill: Skill,
    rng: Rng,
    /// What it means to do. Its first move is under way, with so many steps taken.
    path: Path,
    taken: i32,
    timing: Option<MoveTiming>,
    /// The turn that it fancies, where nothing else decides.
    preferred_turn: i32,
    /// The loop that it is drawing in a land grab.
    route: Option<Route>,
}

impl Bot<Worms> for WormBot {
    fn new(setup: &Setup<Worms>, seat: Seat, skill: Skill) -> Self {
        Self {
            seat,
            skill,
            rng: Rng::stream(setup.seed, 100 + seat as u64),
            path: Path::default(),
            taken: 0,
            timing: None,
            preferred_turn: 0,
            route: None,
        }
    }

    fn input(&mut self, round: &Worms) -> Input {
        let worm = &round.worms()[self.seat];
        if self.skill == Skill::Dummy || !worm.is_alive() || round.countdown_left().is_some() {
            return Input::default();
        }
        let timing = match self.timing {
            Some(timing) if self.taken < timing.steps => timing,
            // Bots begin out of step, so that they do not all think in the same frame.
            None => {
                let timing = MoveTiming::of(worm, round.tuning());
                self.taken = self.seat as i32 % timing.steps;
                timing
            }
            Some(_) => {
                let timing = MoveTiming::of(worm, round.tuning());
                self.path = self.choose(round, timing);
                self.taken = 0;
                timing
            }
        };
        let turns = timing.turns_at(self.taken);
        self.timing = Some(timing);
        self.taken += 1;
        let swapped = worm.is_reversed(round.tuning())
            && (self.skill > Skill::Easy || round.tuning().mirrored || self.rng.chance(3, 4));
        let turn = Input::turning(i32::from(turns) * i32::from(self.path.turns[0]) * if swapped { -1 } else { 1 });
        let cruise = round.tuning().speed_min * LAND_SPEED_PERCENT / 100;
        let hurries = self.skill == Skill::Hard && round.tuning().is_land_grab() && worm.base_speed() < cruise;
        turn.with(Input::FASTER, hurries && self.taken == 1)
    }
}

impl WormBot {
    fn choose(&mut self, round: &Worms, timing: MoveTiming) -> Path {
        if self.rng.chance(1, 5) {
            self.preferred_turn = self.rng.between(-2, 2) / 2;
        }
        let (depth, budget) = match self.skill {
            Skill::Dummy | Skill::Easy if round.tuning().is_land_grab() => (6, 8),
            // A challenge's marks are set against easy rivals who are as careless of walls as of trails.
            Skill::Dummy | Skill::Easy if round.tuning().challenge == 0 => return self.choose_easily(round, timing),
            Skill::Dummy | Skill::Easy if self.rng.chance(1, 5) => return self.path,
            Skill::Dummy | Skill::Easy => (EASY_DEPTH, EASY_DEPTH),
            Skill::Normal => (8, 12),
            Skill::Hard => (MAX_DEPTH as i32, 70),
        };
        let depth = if round.tuning().dark { depth.min(DARK_DEPTH) } else { depth };
        let arena = round.arena();
        let mut search = Search::new(round, &arena, self.seat, timing, depth, budget);
        if self.skill > Skill::Easy {
            search.track_rivals();
        }
        if let Some(ground) = round.ground() {
            let planner = Planner::new(round, &ground, &search, (self.seat, self.skill), timing);
            if let Some(turn) = planner.plan(&mut self.route, &mut self.rng) {
                return Path { turns: [turn as i8; MAX_DEPTH], ..Path::default() };
            }
        }
        let judges_space = self.skill == Skill::Hard && depth > DARK_DEPTH && round.stars().next().is_none();
        let mut territory = judges_space.then(|| Territory::around(round, &arena, self.seat));
        let mut best = self.best_opening(round, &search, territory.as_mut());
        // What a rival may do is less sure than a wall.
        if best.moves < 3 && search.forget_rivals() {
            best = self.best_opening(round, &search, territory.as_mut());
        }
        best
    }

    /// An easy bot sees trails late, and in a lapse not at all. But it does not drive into a wall.
    fn choose_easily(&mut self, round: &Worms, timing: MoveTiming) -> Path {
        let arena = round.arena();
        let mut search = Search::new(round, &arena, self.seat, timing, EASY_WALL_DEPTH, EASY_WALL_DEPTH);
        if self.rng.chance(1, 4) {
            search.trail_depth = 0;
            let onward = search.follow(&self.path.turns[..1]);
            if onward.moves == EASY_WALL_DEPTH {
                return onward;
            }
        }
        search.trail_depth = EASY_DEPTH;
        self.best_opening(round, &search, None)
    }

    /// The longest path; among those, the one that it likes best.
    fn best_opening(&self, round: &Worms, search: &Search<'_>, mut territory: Option<&mut Territory>) -> Path {
        // A path through a tight place may not be found twice, so a hard bot tries the rest of its last.
        let rest = &self.path.turns[1..(self.path.moves as usize).saturating_sub(4).max(1)];
        let kept = (self.skill == Skill::Hard).then(|| search.follow(rest));
        let fresh = OPENINGS.map(|(turn, moves)| search.follow(&[turn; MAX_DEPTH][..moves]));
        let paths = || fresh.iter().chain(&kept);
        let longest = paths().map(|path| path.moves).max().unwrap_or(0);
        let score = |path: &&Path| {
            let (turn, last) = (i32::from(path.turns[0]), i32::from(self.path.turns[0]));
            pickup_attraction(round, path.after(4))
                + star_attraction(round, path)
                + match &mut territory {
                    // A little for holding its course, or it would wobble after every square.
                    Some(territory) => {
                        territory.value(path) + 6 * i32::from(turn == 0) - 8 * i32::from(turn * last < 0)
                    }
                    None => {
                        -4 * (path.turns[..4].iter().map(|&turn| i32::from(turn)).sum::<i32>() - self.preferred_turn)
                            .abs()
                    }
                }
        };
        paths().filter(|path| path.moves == longest).max_by_key(score).copied().unwrap_or_default()
    }
}

/// Higher near a pickup.
fn pickup_attraction(round: &Worms, at: Vec2) -> i32 {
    let gaps = round.pickups().map(|pickup| distance_squared(cell_of(at), pickup.at.map(i32::from)).isqrt() as i32);
    gaps.min().map_or(0, |gap| (160 - gap).max(0))
}

/// Higher for a path that reaches a star sooner, or passes closer to one.
fn star_attraction(round: &Worms, path: &Path) -> i32 {
    let detours = round.stars().flat_map(|star| {
        let gaps = path.ends[..path.moves as usize].iter().map(move |&end| (end - centre_of(star)).length().floor());
        gaps.zip(0..).map(|(gap, moves)| 4 * (gap - round.pickup_radius() / 2).max(0) + 24 * moves)
    });
    -4 * detours.min().unwrap_or(0)
}
