//! Computer players. All but the dummy try a few curves ahead and take the best; they differ in how far
//! they see and in what they weigh.

mod search;
mod space;

use search::{Gait, Search};
use space::Space;

use super::trail::cell_of;
use super::{Effect, Input, Worms};
use crate::painted::blob::gap_squared;
use crate::sim::{Bot, Random, Seat, Setup, Skill, Vec2};

/// How to begin: so many moves turning, to the left if negative.
const OPENINGS: [i32; 9] = [0, -1, 1, -2, 2, -4, 4, -7, 7];
/// One more move of life outweighs any amount of space.
const LIFE: i32 = 100_000;

pub struct Pilot {
    seat: Seat,
    skill: Skill,
    random: Random,
    /// The move under way: which way it turns, and its steps taken.
    way: i32,
    taken: i32,
    gait: Option<Gait>,
    /// The turn that it fancies, where nothing else decides.
    whim: i32,
}

impl Bot<Worms> for Pilot {
    fn new(setup: &Setup<Worms>, seat: Seat, skill: Skill) -> Self {
        Self {
            seat,
            skill,
            random: Random::stream(setup.seed, 100 + seat as u64),
            way: 0,
            taken: 0,
            gait: None,
            whim: 0,
        }
    }

    fn input(&mut self, round: &Worms) -> Input {
        let worm = &round.worms()[self.seat];
        if self.skill == Skill::Dummy || !worm.is_alive() || round.countdown_left().is_some() {
            return Input::default();
        }
        let gait = match self.gait {
            Some(gait) if self.taken < gait.steps => gait,
            // Bots begin out of step, so that they do not all think in the same frame.
            None => {
                let gait = Gait::of(worm, round.tuning());
                self.taken = self.seat as i32 % gait.steps;
                gait
            }
            Some(_) => {
                let gait = Gait::of(worm, round.tuning());
                (self.way, self.taken) = (self.choose(round, gait), 0);
                gait
            }
        };
        let turns = gait.turns_at(self.taken);
        (self.gait, self.taken) = (Some(gait), self.taken + 1);
        let swapped = worm.is(Effect::Reversed) && (self.skill > Skill::Easy || self.random.chance(3, 4));
        Input::turning(i32::from(turns) * if swapped { -self.way } else { self.way })
    }
}

impl Pilot {
    fn choose(&mut self, round: &Worms, gait: Gait) -> i32 {
        if self.random.chance(1, 5) {
            self.whim = self.random.between(-2, 2) / 2;
        }
        let (sight, effort) = match self.skill {
            Skill::Dummy | Skill::Easy if self.random.chance(1, 8) => return self.way,
            Skill::Dummy | Skill::Easy => (5, 5),
            Skill::Normal => (8, 12),
            Skill::Hard => (24, 70),
        };
        let arena = round.arena();
        let mut search = Search::new(round, &arena, self.seat, gait, sight, effort);
        let mut space = (self.skill == Skill::Hard).then(|| Space::around(round, &arena, self.seat));
        if self.skill > Skill::Easy {
            search.mind_rivals();
        }
        let mut best = self.best_opening(round, &search, space.as_mut());
        // What a rival may do is less sure than a wall.
        if best.0 < 3 * LIFE && search.forget_rivals() {
            best = self.best_opening(round, &search, space.as_mut());
        }
        best.1.signum()
    }

    /// Its score, and the opening.
    fn best_opening(&self, round: &Worms, search: &Search<'_>, mut space: Option<&mut Space>) -> (i32, i32) {
        let ways = OPENINGS.map(|opening| search.follow(opening));
        let longest = ways.iter().map(|way| way.moves).max().unwrap_or(0);
        let scored = OPENINGS.into_iter().zip(ways).filter(|(_, way)| way.moves == longest).map(|(opening, way)| {
            let liking = match &mut space {
                // A little for holding its course, or it would wobble after every square.
                Some(space) => {
                    space.worth(&way.early) + 10 * i32::from(opening == 0) - 16 * i32::from(opening * self.way < 0)
                }
                None => -4 * (opening - self.whim).abs(),
            };
            (way.moves * LIFE + LIFE / 2 + liking + lure(round, way.early[way.early.len() / 2]), opening)
        });
        scored.max().unwrap_or_default()
    }
}

/// Higher near a pickup.
fn lure(round: &Worms, at: Vec2) -> i32 {
    let gaps = round.pickups().map(|pickup| gap_squared(cell_of(at), pickup.at.map(i32::from)).isqrt() as i32);
    gaps.min().map_or(0, |gap| (160 - gap).max(0))
}
