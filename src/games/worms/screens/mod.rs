//! Worm Race in the window.

mod arenas;
mod field;
mod hud;
mod icons;
mod mirror;
mod poster;
mod settings;
mod view;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result};
use image::RgbImage;

pub use mirror::{read_files, save_files};
pub use poster::poster;

use super::stage::{holds_picture, open_stage};
use super::{Cause, Input, Teams, Worms};
use crate::arcade::{Contest, Legend, Playable};
use crate::controls::{Action, ActionState};
use crate::gfx::Point;
use crate::play::{Game, Stage};
use crate::prefs::{Prefs, Profile, Setting};
use crate::sim::{Seat, Sim};
use crate::store::Disk;
use crate::ui::{Clock, Context, Row, RowAction, Tip, link_row, palette};

impl Playable for Worms {
    type View = view::WormsView;

    const ROUND: &'static str = "round";
    const SOLO: Option<(&'static str, &'static str)> = Some(("Training", "Play alone, until you crash."));
    const HOW_TO_PLAY: &'static [Tip] = &[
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
    const SETTINGS: &'static [&'static Setting] =
        &[&arenas::ARENA, &settings::BOTS, &settings::SKILL, &mirror::PLAYER_SEEN];
    const BOTS: &'static Setting = &settings::BOTS;
    const SKILL: &'static Setting = &settings::SKILL;
    const INTERVAL: Option<Duration> = Some(Duration::from_millis(2200));
    const HURRIES: bool = true;
    const KEEP: Option<&'static str> = Some("Keep this maze");

    /// Up and down do not change speed, since a thumb that turns on a pad brushes them.
    fn input(hand: &ActionState, _player: &Profile) -> Input {
        let keys = [
            (Input::LEFT, Action::Left),
            (Input::RIGHT, Action::Right),
            (Input::FASTER, Action::Go),
            (Input::SLOWER, Action::Brake),
        ];
        keys.into_iter().fold(Input::default(), |input, (key, action)| input.with(key, hand.holds(action)))
    }

    fn legend(_player: &Profile) -> Legend {
        &[(&[Action::Left, Action::Right], "turn"), (&[Action::Go], "faster"), (&[Action::Brake], "slower")]
    }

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

    fn keep(stage: &Stage<Self>, disk: &dyn Disk) -> Result<PathBuf> {
        let picture = stage.source_image.as_ref().context("this arena has no picture to keep")?;
        crate::maze_image::save_to_own_folder(&picture.file_name, &picture.bytes, disk)
    }

    fn match_is_over(contest: &Contest<Self>, _prefs: &Prefs) -> bool {
        Teams::new(&contest.stage.tuning, &contest.players).is_decided(&contest.standings)
    }

    /// By the colour that it wears.
    fn team(&self, seat: Seat) -> Option<&'static str> {
        let [fifth, sixth] =
            if palette::is_colour_blind() { ["White team", "Navy team"] } else { ["Orange team", "Violet team"] };
        let names = ["Red team", "Blue team", "Yellow team", "Green team", fifth, sixth];
        names.get(self.teams().side(seat)).copied().filter(|_| self.teams().are_formed())
    }

    fn result(&self, seat: Seat) -> String {
        let Some(crash) = self.worms()[seat].crash else { return "alive".to_owned() };
        let what = match crash.cause {
            Cause::Worm(other) if usize::from(other) != seat => self.name(other.into()),
            cause => hud::obstacle_name(cause),
        };
        format!("{} hit {what}", Clock(self.step_time() * crash.tick))
    }
}
