//! Maze Race as a leg of the Cup.

use anyhow::{Context as _, Result};

use crate::arcade::{CupRules, Twist, TwistCard};
use crate::games::maze::{Race, Tile, Tuning};
use crate::play::{Game, Stage};
use crate::ui::theme;

/// Shipped tracks with nothing to learn but steering, for a Cup's first leg.
const TRACKS: &[&str] = &["Sunday Speedway", "Boost Beach", "Grand Prix"];
/// Shipped mazes that can be read at a glance, and take a newcomer from half a minute to a minute.
#[rustfmt::skip]
const MAZES: &[&str] = &[
    "Castle Keep", "Magma Ring", "Sky Islands", "Ant Hill", "Candy Vault", "Glacier Ring", "Space Station", "Star Lanes",
];

pub const RULES: CupRules<Race> = CupRules {
    goal,
    stage,
    twists: &[
        Twist { card: TwistCard::DARKNESS, apply: |tuning| tuning.is_dark = true },
        Twist { card: TwistCard::MIRROR, apply: |tuning| tuning.is_mirrored = true },
        Twist { card: TwistCard::ICE, apply: |tuning| tuning.is_icy = true },
        Twist { card: TwistCard::TURBO, apply: |tuning| tuning.top_speed = tuning.top_speed * 3 / 2 },
        Twist { card: TwistCard::PICKUP_RAIN, apply: |tuning| tuning.pickup_spacing = 3 },
        Twist { card: KNOCKOUT, apply: |tuning| tuning.mode = Tuning::KNOCKOUT },
        Twist { card: DODGEMS, apply: dodgems },
        Twist { card: ROCKETS, apply: rockets_only },
    ],
};

const KNOCKOUT: TwistCard = TwistCard {
    name: "Knockout",
    help: "Whoever is last through a red gate is out.",
    colour: theme::RED,
    icon: ".#######. ######### #..###..# #..###..# ####.#### .###.###. ..#####.. ..#.#.#.. ..#.#.#..",
};
const DODGEMS: TwistCard = TwistCard {
    name: "Dodgems",
    help: "The lightest touch sends both arrows flying.",
    colour: theme::GOLD,
    icon: "....#.... ..#.#.#.. ......... .##...##. ####.#### ####.#### .##...##. ......... ..#.#.#..",
};
const ROCKETS: TwistCard = TwistCard {
    name: "Rockets",
    help: "Every pickup is a rocket or a shield.",
    colour: theme::INK,
    icon: "....#.... ...###... ...#.#... ...###... ...###... ..#####.. .##.#.##. ......... ...#.#...",
};

fn goal(stage: &Stage<Race>) -> String {
    let terrain = stage.level.terrain();
    let has = |is_kind: fn(Tile) -> bool| terrain.spots().iter().any(|spot| is_kind(spot.tile));
    let mut goal = match terrain.laps() {
        1 => "Be first to the chequered flag.".to_owned(),
        laps => format!("Be first to the chequered flag, after {laps} laps."),
    };
    if has(|tile| matches!(tile, Tile::Door(_))) {
        goal.push_str(" A key opens the lock of its colour.");
    }
    if has(|tile| matches!(tile, Tile::Pad(_))) {
        goal.push_str(" Teleporters with the same letter are joined.");
    }
    if terrain.has(Tile::Hazard) {
        goal.push_str(" Hazards send you back.");
    }
    goal + " Drive through a ? for an item."
}

fn stage(seed: u64, is_first: bool) -> Result<Stage<Race>> {
    let titles = if is_first { TRACKS } else { MAZES };
    let title = titles[(seed % titles.len() as u64) as usize];
    let stage = Race::built_in_stage(title).with_context(|| format!("there is no maze called {title}"))?;
    let tuning = Tuning {
        mode: Tuning::PARTY,
        countdown_millis: 4000,
        closing_seconds: 15,
        last_racer_seconds: 10,
        time_limit_seconds: 60,
        ..stage.tuning
    };
    Ok(Stage { tuning, ..stage })
}

fn dodgems(tuning: &mut Tuning) {
    tuning.bump_percent = 200;
    tuning.bump_reach = 48;
    tuning.grip_millis = 260;
}

fn rockets_only(tuning: &mut Tuning) {
    *tuning = Tuning {
        pickup_spacing: 6,
        rocket_first: 4,
        turbo_first: 0,
        turbo_last: 0,
        oil_first: 0,
        storm_last: 0,
        comet_last: 0,
        ..*tuning
    };
}
