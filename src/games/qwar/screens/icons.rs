//! Line icons for upgrades, rewards and conditions.

use crate::games::qwar::rules::{Condition, Family, Reward, Ship, Upgrade};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::ui::theme;

/// Lines through points from -10 to 10. A line of one point is a dot.
type Strokes = &'static [&'static [(i8, i8)]];

/// A small picture in one colour.
#[derive(Clone, Copy)]
pub struct Icon {
    strokes: Strokes,
    pub colour: Colour,
}

impl Icon {
    pub const FIGHT: Self = Self {
        strokes: &[&[(-9, -9), (8, 8)], &[(9, -9), (-8, 8)], &[(3, 9), (9, 3)], &[(-3, 9), (-9, 3)]],
        colour: theme::RED,
    };
    pub const LEAVE: Self = Self { strokes: &[&[(-9, 0), (9, 0)], &[(3, -6), (9, 0), (3, 6)]], colour: theme::DIM };
    pub const AMBUSH: Self = Self {
        strokes: &[&[(0, -10), (11, 9), (-11, 9), (0, -10)], &[(0, -3), (0, 2)], &[(0, 6)]],
        colour: theme::RED,
    };
    pub const CRATE: Self = Self {
        strokes: &[
            &[(-9, -5), (0, -10), (9, -5), (9, 5), (0, 10), (-9, 5), (-9, -5), (0, 0), (9, -5)],
            &[(0, 0), (0, 10)],
        ],
        colour: theme::GREEN,
    };

    pub fn of_upgrade(upgrade: Upgrade) -> Self {
        #[rustfmt::skip]
        let strokes: Strokes = match upgrade {
            Upgrade::RapidFire => &[&[(-6, -3), (0, -9), (6, -3)], &[(-6, 3), (0, -3), (6, 3)], &[(-6, 9), (0, 3), (6, 9)]],
            Upgrade::Spread => &[&[(0, 8), (0, -9)], &[(-4, 8), (-9, -7)], &[(4, 8), (9, -7)]],
            Upgrade::HeavyShots => &[&[(0, -10), (6, -3), (6, 9), (-6, 9), (-6, -3), (0, -10)], &[(-6, 4), (6, 4)]],
            Upgrade::Seekers => &[&[(-8, 9), (-8, 1), (-3, -5), (8, -5)], &[(4, -9), (8, -5), (4, -1)], &[(5, 6)]],
            Upgrade::Capacitors => &[&[(0, -9), (8, -6), (7, 3), (0, 10), (-7, 3), (-8, -6), (0, -9)], &[(0, -4), (0, 4)]],
            Upgrade::Engines => &[&[(-4, -9), (4, -9), (7, -1), (-7, -1), (-4, -9)], &[(-4, 3), (0, 10), (4, 3)]],
            Upgrade::Pierce => &[&[(-10, 0), (10, 0)], &[(6, -4), (10, 0), (6, 4)], &[(-5, -8), (-5, 8)], &[(1, -8), (1, 8)]],
            Upgrade::Ricochet => &[&[(-9, 9), (9, 9)], &[(-9, -8), (0, 5), (8, -8)], &[(3, -8), (8, -8), (9, -3)]],
            Upgrade::Shrapnel => &[&[(0, 0)], &[(0, -5), (0, -10)], &[(5, -2), (9, -4)], &[(3, 4), (6, 9)], &[(-3, 4), (-6, 9)], &[(-5, -2), (-9, -4)]],
            Upgrade::Arc => &[&[(4, -10), (-6, 1), (5, -1), (-4, 10)]],
            Upgrade::TailGun => &[&[(0, -10), (5, -1), (-5, -1), (0, -10)], &[(-3, 3), (-6, 10)], &[(3, 3), (6, 10)]],
            Upgrade::Frost => &[&[(0, -10), (0, 10)], &[(-9, -5), (9, 5)], &[(-9, 5), (9, -5)], &[(-3, -9), (0, -6), (3, -9)], &[(-3, 9), (0, 6), (3, 9)]],
            Upgrade::Railgun => &[&[(-10, -5), (4, -5)], &[(-10, 5), (4, 5)], &[(-6, 0), (10, 0)]],
            Upgrade::Orbiter => &[&[(4, -9), (9, -4), (9, 4), (4, 9), (-4, 9), (-9, 4), (-9, -4), (-4, -9)], &[(0, 0)]],
            Upgrade::Prow => &[&[(0, -9), (10, 0), (0, 9), (0, -9)], &[(-10, -4), (-4, -4)], &[(-10, 4), (-4, 4)]],
            Upgrade::Deflector => &[&[(-5, -10), (-9, -4), (-9, 4), (-5, 10)], &[(9, -7), (-4, 0), (9, 7)], &[(5, 8), (9, 7), (7, 3)]],
            Upgrade::WakeBombs => &[&[(-2, -4), (3, -1), (3, 6), (-3, 9), (-9, 6), (-9, -1), (-2, -4)], &[(1, -3), (5, -8)], &[(9, -9)]],
            Upgrade::Overdrive => &[&[(-9, -8), (-1, 0), (-9, 8)], &[(1, -8), (9, 0), (1, 8)]],
            Upgrade::Backlash => &[&[(0, -10), (3, -3), (10, 0), (3, 3), (0, 10), (-3, 3), (-10, 0), (-3, -3), (0, -10)]],
            Upgrade::Afterburner => &[&[(-10, -6), (3, -6)], &[(-6, 0), (10, 0)], &[(-10, 6), (3, 6)], &[(6, -4), (10, 0), (6, 4)]],
            Upgrade::Dynamo => &[&[(-6, -7), (6, -7), (6, 10), (-6, 10), (-6, -7)], &[(-2, -10), (2, -10)], &[(1, -3), (-2, 2), (2, 2), (-1, 6)]],
            Upgrade::Magnet => &[&[(-7, -9), (-7, 4), (-3, 9), (3, 9), (7, 4), (7, -9)], &[(-10, -4), (-4, -4)], &[(4, -4), (10, -4)]],
            Upgrade::Siphon => &[&[(0, -10), (7, 2), (5, 8), (0, 10), (-5, 8), (-7, 2), (0, -10)], &[(0, 3)]],
            Upgrade::Repair => &[&[(0, -8), (0, 8)], &[(-8, 0), (8, 0)]],
            Upgrade::Salvage => &[&[(0, -10), (7, 0), (0, 10), (-7, 0), (0, -10)]],
        };
        let colour = match (upgrade, upgrade.spec().family) {
            (Upgrade::Repair, _) => theme::GREEN,
            (Upgrade::Salvage, _) => theme::GOLD,
            (_, Family::Guns) => theme::ORANGE,
            (_, Family::Systems) => theme::CYAN,
        };
        Self { strokes, colour }
    }

    pub fn of_reward(reward: Reward) -> Self {
        #[rustfmt::skip]
        const STAR: Strokes = &[&[(0, -10), (3, -3), (10, -3), (5, 2), (7, 10), (0, 5), (-7, 10), (-5, 2), (-10, -3), (-3, -3), (0, -10)]];
        match reward {
            Reward::Guns => Self::of_upgrade(Upgrade::Spread),
            Reward::Systems => Self::of_upgrade(Upgrade::Capacitors),
            Reward::Supplies => Self::of_upgrade(Upgrade::Repair),
            Reward::Prize => Self { strokes: STAR, colour: theme::GOLD },
        }
    }

    pub fn of_condition(condition: Condition) -> Self {
        #[rustfmt::skip]
        let strokes: Strokes = match condition {
            Condition::GravityWell => &[&[(0, 0), (3, -2), (4, 3), (-1, 6), (-6, 2), (-5, -5), (2, -9), (9, -4), (9, 5)]],
            Condition::Nebula => &[&[(-10, -5), (-4, -8), (3, -4), (10, -7)], &[(-10, 1), (-4, -2), (3, 2), (10, -1)], &[(-10, 7), (-4, 4), (3, 8), (10, 5)]],
            Condition::IonStorm => Self::of_upgrade(Upgrade::Arc).strokes,
        };
        Self { strokes, colour: Colour::hex(0xC8_98FF) }
    }

    /// It reaches `radius` from `centre`.
    pub fn draw(self, canvas: &mut Canvas, centre: Vec2f, radius: f32) {
        let place = |&(x, y): &(i8, i8)| centre + Vec2f::new(x.into(), y.into()) * (radius / 10.0);
        let width = (radius / 6.0).max(1.3);
        for stroke in self.strokes {
            if let [dot] = stroke {
                canvas.shape(Sdf::disc(place(dot), width, self.colour));
            }
            for ends in stroke.windows(2) {
                canvas.shape(Sdf::line(place(&ends[0]), place(&ends[1]), width, self.colour));
            }
        }
    }
}

/// Draws a ship's upgrades in a row from the left of `area`, each over a dot for each level.
pub fn draw_build(canvas: &mut Canvas, area: Rect, ship: &Ship) {
    let pitch = (area.w / (ship.build().count() as i32).max(1)).min(20);
    for (index, (upgrade, level)) in (0..).zip(ship.build()) {
        let (icon, x, y) = (Icon::of_upgrade(upgrade), area.x + pitch * index + pitch / 2, area.centre().1);
        icon.draw(canvas, (x, y - 2).into(), (pitch as f32 * 0.4).min(6.5));
        for dot in 0..i32::from(level) {
            canvas.fill(Rect::new(x + 4 * dot - 2 * i32::from(level) + 1, y + 7, 2, 2), icon.colour);
        }
    }
}
