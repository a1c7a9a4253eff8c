//! Q War as a leg of the Cup, which is a sortie.

use anyhow::Result;
use image::RgbImage;

use super::hulls::Hull;
use super::sky::sky;
use super::sprites::{Sprite, Sprites};
use crate::arcade::{CupRules, Twist, TwistCard};
use crate::games::qwar::rules::{Condition, ShipClass};
use crate::games::qwar::{Campaign, GridPos, Map, Tuning, stage_of};
use crate::gfx::{Colour, Point, Rect, Sdf, Vec2f};
use crate::play::{Stage, seat_colour};
use crate::ui::theme;

pub const RULES: CupRules<Campaign> = CupRules {
    goal: |_| {
        "Score the most in 70 seconds. Hold fire to lock on. Hits without being hurt multiply your points.".into()
    },
    stage,
    twists: &[
        Twist { card: TwistCard::DARKNESS, apply: |tuning| set_condition(tuning, Condition::Nebula) },
        Twist { card: TwistCard::MIRROR, apply: |tuning| tuning.is_mirrored = true },
        Twist { card: TwistCard::ICE, apply: ice },
        Twist { card: BLACK_HOLE, apply: |tuning| set_condition(tuning, Condition::GravityWell) },
        Twist { card: ION_STORM, apply: ion_storm },
        Twist { card: ROCK_HAIL, apply: |tuning| tuning.sortie_rocks = true },
        Twist { card: OVERCHARGE, apply: |tuning| tuning.special_charge /= 5 },
    ],
};

const BLACK_HOLE: TwistCard = TwistCard {
    name: "Black hole",
    help: "It pulls ships to the middle, and bends shots.",
    colour: theme::RED,
    icon: "..#####.. .#.....#. #..###..# #.#...#.# #.#.#.#.# #.#..#..# #..#...#. .#..###.. ..#......",
};
const ION_STORM: TwistCard = TwistCard {
    name: "Ion storm",
    help: "Lightning strikes wherever a circle shows.",
    colour: theme::GOLD,
    icon: "....####. ...####.. ..####... .#######. ....###.. ...###... ..###.... ..##..... .#.......",
};
const ROCK_HAIL: TwistCard = TwistCard {
    name: "Rock hail",
    help: "Asteroids pour in. They hurt, and they score.",
    colour: theme::ORANGE,
    icon: ".......#. ...#..#.. ..#..#..# ..###..#. .#####... ###.###.# #######.. .####.#.. ..###....",
};
const OVERCHARGE: TwistCard = TwistCard {
    name: "Overcharge",
    help: "Your special weapon charges five times as fast.",
    colour: theme::GREEN,
    icon: "#...#...# .#..#..#. ...###... ..#####.. ######### ..#####.. ...###... .#..#..#. #...#...#",
};

/// A sortie reads nothing from its map.
fn stage(seed: u64, _is_first: bool) -> Result<Stage<Campaign>> {
    Ok(Stage { tuning: Tuning::sortie(), ..stage_of("Sortie", Map::generate(seed)) })
}

fn set_condition(tuning: &mut Tuning, condition: Condition) {
    tuning.sortie_condition = condition as u8 + 1;
}

fn ice(tuning: &mut Tuning) {
    tuning.ship_drag = 24;
    tuning.ship_thrust = 13;
}

fn ion_storm(tuning: &mut Tuning) {
    set_condition(tuning, Condition::IonStorm);
    tuning.storm_interval = 35;
}

/// A picture of four rivals at the start of a sortie, within `size` pixels.
pub fn preview(tuning: &Tuning, size: Point) -> RgbImage {
    let area = Rect::sized(size).fit((tuning.field().width(), tuning.field().height()));
    let (picture, unit) = (sky(area.size(), GridPos(2, 0), false), area.h as f32 / 150.0);
    let (mut sprites, middle) = (Sprites::default(), Vec2f::from(Rect::sized(area.size()).centre()));
    sprites.set_scale(unit);
    picture.paint(|canvas| {
        for (seat, angle) in [0.3, 2.7, 3.55, 5.9].into_iter().enumerate() {
            let along = |distance: f32| middle + Vec2f::from_angle(angle) * (distance * unit);
            let colour = Colour::from(seat_colour(seat));
            sprites.draw(canvas, Sprite::ship(Hull::Player(ShipClass::Kestrel), angle, colour), along(38.0), 1.0);
            for shot in [60.0, 82.0] {
                canvas.shape(Sdf::line(along(shot), along(shot + 9.0), unit, Colour::WHITE).outlined(unit, colour));
            }
            sprites.draw(canvas, Sprite::Rock { shape: seat as u8 % 2, radius: 13, turn: 0 }, along(118.0), 1.0);
        }
    });
    picture.to_image()
}
