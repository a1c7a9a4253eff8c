//! Worm Race in the window.

mod arenas;
mod cup;
mod field;
mod hud;
mod icons;
mod poster;
mod settings;
mod settings_sync;
mod view;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result};
use image::RgbImage;

pub use poster::poster;
pub use settings_sync::{read_files, save_files};

use super::stage::{holds_picture, open_stage};
use super::{CrashCause, Input, Worms};
use crate::arcade::{CupRules, Legend, LevelMenu, Playable, Presentation, RoundReport};
use crate::controls::{Action, ActionState};
use crate::gfx::Point;
use crate::play::{Game, Stage};
use crate::prefs::{Prefs, Profile, Setting};
use crate::sim::{Seat, Sim, Skill};
use crate::sound::Tune;
use crate::store::Disk;
use crate::ui::{Clock, Context, Row, RowAction, Tip, link_row, palette};

pub const SETTINGS: &[&Setting] = &[&arenas::ARENA, &settings::BOTS, &settings::SKILL, &settings_sync::PLAYER_SEEN];

const TIPS: &[Tip] = &[
    (
        "Survive",
        "Your worm never stops growing. A head that meets the border or any worm dies, and the last one alive wins the round.",
    ),
    ("Score", "Every crash pays a point to those still alive. Lead alone at the target score to take the match."),
    (
        "Party",
        "Slip through the gaps in trails. Round green pickups act on you, square red ones on your rivals, blue ones on the arena.",
    ),
];

impl Playable for Worms {
    const CUP: &'static CupRules<Self> = &cup::RULES;
    type View = view::WormsView;

    const TUNE: Tune = Tune::Worms;

    const PRESENTATION: &'static Presentation = &Presentation {
        round: "round",
        solo: Some(("Training", "Play alone, until you crash.")),
        bots: &settings::BOTS,
        skill: &settings::SKILL,
        match_rounds: None,
        demo_skill: Skill::Normal,
        results_time: Some(Duration::from_millis(2200)),
        fast_forwards: true,
        tips: TIPS,
    };

    /// Up and down do not change speed, since a thumb that turns on a pad brushes them.
    fn input(actions: &ActionState, _player: &Profile) -> Input {
        let keys = [
            (Input::LEFT, Action::Left),
            (Input::RIGHT, Action::Right),
            (Input::FASTER, Action::Go),
            (Input::SLOWER, Action::Brake),
        ];
        keys.into_iter().fold(Input::default(), |input, (key, action)| input.with(key, actions.holds(action)))
    }

    fn legend(_player: &Profile) -> Legend {
        &[(&[Action::Left, Action::Right], "turn"), (&[Action::Go], "faster"), (&[Action::Brake], "slower")]
    }

    fn report(&self) -> RoundReport {
        let seats = 0..self.worms().len();
        let teams = seats.clone().filter(|_| self.teams().are_formed()).map_while(|seat| team_name(self, seat));
        RoundReport { headline: None, teams: teams.collect(), results: seats.map(|seat| result(self, seat)).collect() }
    }
}

impl LevelMenu for Worms {
    fn rows(cx: &Context) -> Vec<Row<RowAction>> {
        vec![
            settings::preset_row(cx),
            arenas::row(cx),
            link_row("Rules", settings::page)
                .with_help("Teams, the border, the target score, speed, turning and the rest."),
        ]
    }

    /// The rules are part of it, since the preview shows them.
    fn choice(prefs: &Prefs) -> String {
        format!("{} {:?}", prefs.text(&arenas::ARENA), settings::tuning(prefs))
    }

    fn chosen_stage(prefs: &Prefs, disk: &dyn Disk) -> Result<Stage<Self>> {
        Ok(Stage { tuning: settings::tuning(prefs), ..arenas::stage(prefs, disk)? })
    }

    fn named_stage(file: Option<&Path>, seed: Option<u64>, cx: &mut Context) -> Result<Stage<Self>> {
        match file {
            Some(path) if holds_picture(&*cx.disk, path) => arenas::choose_file(path, cx),
            Some(_) => Self::stage(&*cx.disk, file, 0),
            None if seed.is_some() => Ok(open_stage()),
            None => {
                let last = Self::chosen_stage(&cx.prefs, &*cx.disk);
                Ok(cx.report(last).unwrap_or_else(open_stage))
            }
        }
    }

    fn tune(stage: &mut Stage<Self>, prefs: &Prefs) {
        if !stage.level.has_own_rules {
            stage.tuning = settings::tuning(prefs);
        }
    }

    fn preview(stage: &Stage<Self>, size: Point) -> RgbImage {
        poster::preview(stage, size)
    }

    fn facts(stage: &Stage<Self>) -> Vec<(&'static str, String)> {
        settings::facts(&stage.tuning)
    }

    fn save_label(stage: &Stage<Self>) -> Option<&'static str> {
        stage.source_image.is_some().then_some("Keep this maze")
    }

    fn save_level(stage: &Stage<Self>, disk: &dyn Disk) -> Result<PathBuf> {
        let picture = stage.source_image.as_ref().context("this arena has no picture to keep")?;
        crate::maze_image::save_to_own_folder(&picture.file_name, &picture.bytes, disk)
    }
}

/// A seat's team, by the colour that it wears.
fn team_name(round: &Worms, seat: Seat) -> Option<&'static str> {
    let [fifth, sixth] =
        if palette::is_colour_blind() { ["White team", "Navy team"] } else { ["Orange team", "Violet team"] };
    ["Red team", "Blue team", "Yellow team", "Green team", fifth, sixth].get(round.teams().side(seat)).copied()
}

fn result(round: &Worms, seat: Seat) -> String {
    let Some(crash) = round.worms()[seat].crash else { return "alive".to_owned() };
    let what = match crash.cause {
        CrashCause::Worm(other) if usize::from(other) != seat => round.name(other.into()),
        cause => hud::obstacle_name(cause),
    };
    format!("{} hit {what}", Clock(round.step_time() * crash.tick))
}
