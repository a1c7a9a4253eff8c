//! Computer players. All but the dummy try a few curves ahead and take the best; they differ in how far
//! they see and in what they weigh.

mod search;
mod space;

use search::{FAR, Gait, Search, Way};
use space::Space;

use super::{Effect, Input, Worms};
use crate::maze_image::blob::distance_squared;
use crate::sim::{Bot, Rng, Seat, Setup, Skill, Vec2, cell_of};

/// How to begin: so many moves turning, to the left if negative.
const OPENINGS: [(i8, usize); 9] = [(0, 1), (-1, 1), (1, 1), (-1, 2), (1, 2), (-1, 4), (1, 4), (-1, 7), (1, 7)];

pub struct Pilot {
    seat: Seat,
    skill: Skill,
    random: Rng,
    /// What it means to do. Its first move is under way, with so many steps taken.
    way: Way,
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
            random: Rng::stream(setup.seed, 100 + seat as u64),
            way: Way::default(),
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
        let swapped = worm.effects.has(Effect::Reversed) && (self.skill > Skill::Easy || self.random.chance(3, 4));
        Input::turning(i32::from(turns) * i32::from(self.way.turns[0]) * if swapped { -1 } else { 1 })
    }
}

impl Pilot {
    fn choose(&mut self, round: &Worms, gait: Gait) -> Way {
        if self.random.chance(1, 5) {
            self.whim = self.random.between(-2, 2) / 2;
        }
        let (sight, effort) = match self.skill {
            Skill::Dummy | Skill::Easy if self.random.chance(1, 5) => return self.way,
            Skill::Dummy | Skill::Easy => (4, 4),
            Skill::Normal => (8, 12),
            Skill::Hard => (FAR as i32, 70),
        };
        let arena = round.arena();
        let mut search = Search::new(round, &arena, self.seat, gait, sight, effort);
        let mut space = (self.skill == Skill::Hard).then(|| Space::around(round, &arena, self.seat));
        if self.skill > Skill::Easy {
            search.mind_rivals();
        }
        let mut best = self.best_opening(round, &search, space.as_mut());
        // What a rival may do is less sure than a wall.
        if best.moves < 3 && search.forget_rivals() {
            best = self.best_opening(round, &search, space.as_mut());
        }
        best
    }

    /// The longest way; among those, the one that it likes best.
    fn best_opening(&self, round: &Worms, search: &Search<'_>, mut space: Option<&mut Space>) -> Way {
        // A way through a tight place may not be found twice, so a hard bot tries the rest of its last.
        let rest = &self.way.turns[1..(self.way.moves as usize).saturating_sub(4).max(1)];
        let kept = (self.skill == Skill::Hard).then(|| search.follow(rest));
        let fresh = OPENINGS.map(|(turn, moves)| search.follow(&[turn; FAR][..moves]));
        let ways = || fresh.iter().chain(&kept);
        let longest = ways().map(|way| way.moves).max().unwrap_or(0);
        let liking = |way: &&Way| {
            let (turn, last) = (i32::from(way.turns[0]), i32::from(self.way.turns[0]));
            lure(round, way.after(4))
                + match &mut space {
                    // A little for holding its course, or it would wobble after every square.
                    Some(space) => space.worth(way) + 6 * i32::from(turn == 0) - 8 * i32::from(turn * last < 0),
                    None => -4 * (way.turns[..4].iter().map(|&turn| i32::from(turn)).sum::<i32>() - self.whim).abs(),
                }
        };
        ways().filter(|way| way.moves == longest).max_by_key(liking).copied().unwrap_or_default()
    }
}

/// Higher near a pickup.
fn lure(round: &Worms, at: Vec2) -> i32 {
    let gaps = round.pickups().map(|pickup| distance_squared(cell_of(at), pickup.at.map(i32::from)).isqrt() as i32);
    gaps.min().map_or(0, |gap| (160 - gap).max(0))
}
