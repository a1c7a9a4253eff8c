//! Worm Race as a leg of the Cup.

use anyhow::Result;

use crate::arcade::{CupRules, Twist, TwistCard};
use crate::games::worms::stage::{open_stage, tuned};
use crate::games::worms::{Tuning, Worms};
use crate::play::{Game, Stage};
use crate::ui::theme;

pub const RULES: CupRules<Worms> = CupRules {
    goal,
    stage,
    twists: &[
        Twist { card: FAT_WORMS, apply: |tuning| tuning.radius = 6 },
        Twist { card: TwistCard::TURBO, apply: turbo },
        Twist { card: TwistCard::PICKUP_RAIN, apply: |tuning| tuning.pickup_rain = true },
        Twist { card: NO_WALLS, apply: |tuning| tuning.wrap = true },
        Twist { card: THIN_WORMS, apply: |tuning| tuning.radius = 1 },
        Twist { card: TwistCard::DARKNESS, apply: |tuning| tuning.dark = true },
        Twist { card: TwistCard::MIRROR, apply: |tuning| tuning.mirrored = true },
        Twist { card: THE_SQUEEZE, apply: |tuning| tuning.closing_seconds = 1 },
        Twist { card: LAND_GRAB, apply: land_grab },
    ],
};

const FAT_WORMS: TwistCard = TwistCard {
    name: "Fat worms",
    help: "Every worm is twice as wide.",
    colour: theme::GOLD,
    icon: "....####. ...###.## ...###### ..######. .#####... .####.... .#####... #####.... ####.....",
};
const THIN_WORMS: TwistCard = TwistCard {
    name: "Thin worms",
    help: "Every worm is a thread.",
    colour: theme::INK,
    icon: "......##. .....#... .....#... ....#.... ....#.... ...#..... ...#..... ..#...... ##.......",
};
const NO_WALLS: TwistCard = TwistCard {
    name: "No walls",
    help: "Leave by one side, and come back by the other.",
    colour: theme::CYAN,
    icon: "###...### #.......# #....#..# .....##.. ########. .....##.. #....#..# #.......# ###...###",
};
const THE_SQUEEZE: TwistCard = TwistCard {
    name: "The squeeze",
    help: "The border closes in from the start.",
    colour: theme::RED,
    icon: "#.......# #.......# #.#...#.# #..#.#..# ####.#### #..#.#..# #.#...#.# #.......# #.......#",
};
const LAND_GRAB: TwistCard = TwistCard {
    name: "Land grab",
    help: "This leg is played for ground. A crash only costs you time.",
    colour: theme::GREEN,
    icon: "..#...... ..#####.. ..######. ..#####.. ..#...... ..#...... ..#...... .#####... #########",
};

fn goal(stage: &Stage<Worms>) -> String {
    if stage.tuning.is_land_grab() {
        "Claim the most ground, three times over. Draw a loop and come home to claim it. Cross a rival's tail to cut it."
            .into()
    } else {
        "Outlive the other worms, three times over. Slip through the gaps in trails, and take the pickups.".into()
    }
}

fn stage(_seed: u64, _is_first: bool) -> Result<Stage<Worms>> {
    Ok(tuned(open_stage(), Tuning { match_rounds: Worms::CUP_HEATS, ..Tuning::party() }))
}

fn turbo(tuning: &mut Tuning) {
    tuning.speed_min = 27;
    tuning.speed_max = 45;
    tuning.rotation = 4;
}

fn land_grab(tuning: &mut Tuning) {
    tuning.mode = Tuning::LAND_GRAB;
    tuning.land_millis = 25_000;
}
