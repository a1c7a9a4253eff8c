//! Computer players. All but the dummy try a few curves ahead and take the best; they differ in how far
//! they see and in what they weigh.

mod search;
mod territory;

use search::{MAX_DEPTH, MoveTiming, Path, Search};
use territory::Territory;

use super::{Effect, Input, Worms};
use crate::maze_image::blob::distance_squared;
use crate::sim::{Bot, Rng, Seat, Setup, Skill, Vec2, cell_of};

/// How to begin: so many moves turning, to the left if negative.
const OPENINGS: [(i8, usize); 9] = [(0, 1), (-1, 1), (1, 1), (-1, 2), (1, 2), (-1, 4), (1, 4), (-1, 7), (1, 7)];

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
        let swapped = worm.effects.has(Effect::Reversed) && (self.skill > Skill::Easy || self.rng.chance(3, 4));
        Input::turning(i32::from(turns) * i32::from(self.path.turns[0]) * if swapped { -1 } else { 1 })
    }
}

impl WormBot {
    fn choose(&mut self, round: &Worms, timing: MoveTiming) -> Path {
        if self.rng.chance(1, 5) {
            self.preferred_turn = self.rng.between(-2, 2) / 2;
        }
        let (depth, budget) = match self.skill {
            Skill::Dummy | Skill::Easy if self.rng.chance(1, 5) => return self.path,
            Skill::Dummy | Skill::Easy => (4, 4),
            Skill::Normal => (8, 12),
            Skill::Hard => (MAX_DEPTH as i32, 70),
        };
        let arena = round.arena();
        let mut search = Search::new(round, &arena, self.seat, timing, depth, budget);
        let mut territory = (self.skill == Skill::Hard).then(|| Territory::around(round, &arena, self.seat));
        if self.skill > Skill::Easy {
            search.track_rivals();
        }
        let mut best = self.best_opening(round, &search, territory.as_mut());
        // What a rival may do is less sure than a wall.
        if best.moves < 3 && search.forget_rivals() {
            best = self.best_opening(round, &search, territory.as_mut());
        }
        best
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
