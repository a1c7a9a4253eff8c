//! The table of Frontier's waves, and where their enemies come in.

use super::EnemyKind::{self, Bulwark, Minelayer, Mite, Mortar, Phantom, Rammer, Sniper, Spinner, Splitter, Warden};
use super::scaling::Scaling;
use super::sector::nearest_ship;
use super::{Behaviour, Encounter, Enemy, Plan, Sector, Ship};
use crate::sim::{Angle, Rng, Vec2};
use Formation::{Corners, Knot, Line, Pincer, Ring};

/// Nothing comes in closer to a ship than this.
const CLEAR_OF_SHIPS: i32 = 110;

/// Where a group comes in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Formation {
    /// Along the side that is further from the ships.
    Line,
    /// Along both sides.
    Pincer,
    Corners,
    /// Close together, far from the ships.
    Knot,
    /// Round a ship.
    Ring,
}

/// A kind of enemy, how many come at level 0, and how.
type Group = (EnemyKind, i32, Formation);

/// The lowest level at which it comes, and its groups. It is built round the first of them.
type Wave = (u8, &'static [Group]);

const WAVES: &[Wave] = &[
    (0, &[(Rammer, 2, Pincer), (Mite, 6, Line)]),
    (0, &[(Rammer, 3, Line), (Mite, 4, Corners)]),
    (0, &[(Splitter, 2, Pincer), (Mite, 5, Knot)]),
    (0, &[(Splitter, 1, Knot), (Mite, 12, Ring)]),
    (0, &[(Spinner, 1, Knot), (Mite, 10, Pincer)]),
    (1, &[(Sniper, 2, Corners), (Mite, 8, Line), (Splitter, 1, Knot)]),
    (1, &[(Minelayer, 2, Pincer), (Mite, 6, Ring), (Rammer, 1, Knot)]),
    (1, &[(Spinner, 2, Pincer), (Mite, 6, Corners)]),
    (2, &[(Bulwark, 2, Line), (Mite, 8, Pincer), (Sniper, 1, Line)]),
    (2, &[(Warden, 1, Knot), (Splitter, 2, Knot), (Rammer, 2, Knot)]),
    (2, &[(Mortar, 2, Corners), (Mite, 10, Knot), (Rammer, 1, Line)]),
    (3, &[(Phantom, 3, Corners), (Mite, 8, Ring)]),
    (3, &[(Sniper, 3, Corners), (Rammer, 3, Pincer)]),
    (3, &[(Minelayer, 2, Corners), (Rammer, 3, Line), (Mite, 5, Knot)]),
    (3, &[(Splitter, 4, Ring), (Mortar, 1, Corners)]),
    (4, &[(Warden, 1, Knot), (Spinner, 2, Knot), (Mite, 10, Pincer)]),
    (4, &[(Bulwark, 2, Pincer), (Mortar, 2, Corners), (Mite, 6, Ring)]),
    (4, &[(Rammer, 5, Ring), (Mite, 8, Corners)]),
    (5, &[(Phantom, 3, Line), (Minelayer, 2, Pincer), (Mite, 6, Knot)]),
    (5, &[(Mortar, 2, Corners), (Spinner, 1, Knot), (Splitter, 2, Pincer)]),
    (5, &[(Warden, 1, Knot), (Sniper, 2, Knot), (Bulwark, 1, Knot), (Mite, 8, Ring)]),
    (6, &[(Spinner, 2, Corners), (Phantom, 2, Pincer), (Mite, 12, Line)]),
    (6, &[(Sniper, 2, Corners), (Bulwark, 2, Line), (Rammer, 2, Pincer), (Mite, 8, Ring)]),
];

/// One of the waves that may come at `level`, and that `suits`.
fn pick(level: u8, rng: &mut Rng, suits: impl Fn(&Wave) -> bool) -> &'static [Group] {
    let mut fitting = WAVES.iter().filter(|wave| wave.0 <= level && suits(wave));
    let index = rng.below(fitting.clone().count() as u32);
    fitting.nth(index as usize).unwrap_or(&WAVES[0]).1
}

/// An enemy for a sector of this level to be built round. Those that have lately become possible are favoured.
pub(super) fn featured_at(level: u8, rng: &mut Rng) -> EnemyKind {
    pick(level, rng, |wave| wave.0 + 4 >= level)[0].0
}

impl Sector {
    /// Brings in the wave of this number. What it holds follows from the plan, and where it comes from the ships.
    pub(super) fn send_wave(&mut self, plan: &Plan, number: u8, ships: &[Ship], scaling: &Scaling<'_>) {
        let rng = &mut Rng::stream(plan.seed, number.into());
        let groups = pick(plan.level, rng, |wave| (wave.1[0].0 == plan.featured) == number.is_multiple_of(2));
        // Waves grow through a fight too, and are smaller where they share the field.
        let growth = 100 + scaling.tuning.wave_per_level * (i32::from(plan.level) + i32::from(number) / 2);
        let share = if self.belt_left > 0 || self.boss().is_some() { 55 } else { 100 };
        let percent = growth * share / 100 * scaling.crowd() / 100;
        let field = scaling.field();
        let ship = nearest_ship(field, ships, field.centre()).map_or(field.centre(), |ship| ship.body.at);
        let turn = rng.between(0, 359);
        for &(kind, count, formation) in groups {
            let formation = if plan.encounter == Encounter::Ambush { Ring } else { formation };
            let count = ((count * percent + 40) / 100).max(1);
            for index in 0..count {
                let at = field.inside(formation.place(index, count, turn + 40 * kind as i32, ship, field.size), 24);
                let is_clear = ships.iter().all(|ship| !field.is_near(ship.body.at, at, CLEAR_OF_SHIPS));
                let at = if is_clear { at } else { self.free_position(ships, 2 * CLEAR_OF_SHIPS, field) };
                if let Some(Enemy { behaviour: Behaviour::Fighter(fighter), .. }) = self.spawn_at(kind, at, scaling) {
                    fighter.heading = Angle::of(ship - at);
                }
            }
        }
    }
}

impl Formation {
    /// Where one of a group of `count` comes in. `turn` varies it, in degrees.
    fn place(self, index: i32, count: i32, turn: i32, ship: Vec2, size: Vec2) -> Vec2 {
        let (width, height) = (size.x.floor(), size.y.floor());
        let far_side = |margin: i32| if ship.x < size.x / 2 { width - margin } else { margin };
        let side = |index: i32| if index % 2 == 0 { 30 } else { width - 30 };
        let round = |radius: i32| Angle::degrees(turn + 360 * index / count).direction() * radius;
        match self {
            Line => Vec2::int(far_side(30 + turn % 3 * 25), height * (2 * index + 1) / (2 * count)),
            Pincer => Vec2::int(side(index), height * (index / 2 + 1) / ((count + 1) / 2 + 1)),
            Corners => {
                let corner = index + turn;
                Vec2::int(side(corner), if corner / 2 % 2 == 0 { 30 } else { height - 30 }) + round(index / 4 * 30)
            }
            Knot => Vec2::int(far_side(110), height / 2) + round(30 + 2 * count),
            Ring => ship + round(185),
        }
    }
}
