//! Maze Race in the window.

mod browser;
mod field;
mod ghost;
mod hud;
mod mender;
mod picker;
mod poster;
mod random;
mod records;
mod settings;
mod source;
mod view;
mod workshop;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use image::RgbImage;

pub use poster::poster;
pub use records::all_records;
pub use settings::ALL as SETTINGS;
pub use workshop::Workshop;

use super::{HeldKeys, Input, Race, plain_picture};
use crate::arcade::{Legend, LevelMenu, Playable, Presentation, RoundReport, SavedRecords};
use crate::controls::{Action, ActionState};
use crate::gfx::Point;
use crate::maze_image::{fitted, thumbnail};
use crate::play::{Game, LocalRound, Stage};
use crate::prefs::{Prefs, Profile, Steering};
use crate::sim::{Seat, Skill};
use crate::store::Disk;
use crate::ui::{Clock, Context, Row, RowAction, Tip, link_row, setting_row};
use source::Source;

const TIPS: &[Tip] = &[
    ("Race", "Steer from the start to a chequered flag. The first there wins, and the rest race on for places."),
    ("Walls", "A wall stops you and counts as a hit. Fewer hits break a tie, and a run with none earns a star."),
    ("Secrets", "Not every wall is as solid as it looks."),
    ("Speed", "The + and - keys, or the pause menu, change everyone's speed, but then no record is set."),
];

impl Playable for Race {
    type View = view::RaceView;

    const PRESENTATION: &'static Presentation = &Presentation {
        round: "race",
        solo: Some(("Time trial", "Race alone, against the ghost of this maze's record.")),
        bots: &settings::BOTS,
        skill: &settings::SKILL,
        match_rounds: Some(&settings::RACES),
        // The best all take one line, and never hit a wall.
        demo_skill: Skill::Easy,
        results_time: None,
        fast_forwards: false,
        tips: TIPS,
    };

    fn input(actions: &ActionState, profile: &Profile) -> Input {
        let [left, right, up, down, go, brake] =
            [Action::Left, Action::Right, Action::Up, Action::Down, Action::Go, Action::Brake]
                .map(|action| actions.holds(action));
        match profile.steering {
            Steering::Literal => Input::literal(HeldKeys { left, right, up, down }, go, brake),
            Steering::Clockwise => Input::clockwise(HeldKeys { left, right, up: up || go, down: down || brake }),
            Steering::Stick => Input::analogue(actions.stick().into(), go, brake),
        }
    }

    fn legend(profile: &Profile) -> Legend {
        use Action::{Brake, Down, Go, Left, Right, Up};
        match profile.steering {
            Steering::Clockwise => &[(&[Left, Right], "turn"), (&[Up], "faster"), (&[Down], "slower")],
            Steering::Literal | Steering::Stick => {
                &[(&[Up, Left, Down, Right], "go"), (&[Go], "faster"), (&[Brake], "brake")]
            }
        }
    }

    fn report(&self) -> RoundReport {
        let result = |seat: Seat| match self.time(seat) {
            Some(time) => format!("{:.2} {}", Clock(time), records::Hits(self.racers()[seat].hits)),
            None => "did not finish".to_owned(),
        };
        RoundReport { headline: None, results: (0..self.racers().len()).map(result).collect(), teams: Vec::new() }
    }

    fn save_records(round: &LocalRound<Self>, stage: &Stage<Self>, cx: &mut Context) -> SavedRecords {
        let saved = records::keep(round, stage, &*cx.disk);
        let mut notes = cx.report(saved).unwrap_or_default();
        notes.extend(records::par_note(round, stage));
        SavedRecords { notes, rows: None }
    }
}

impl LevelMenu for Race {
    fn rows(cx: &Context) -> Vec<Row<RowAction>> {
        let source = Source::chosen(&cx.prefs);
        let help = "Choose from the mazes that come with Coinbox, your own pictures, or a random one.";
        vec![
            link_row("Maze", picker::Picker::new).with_value(source.title()).with_help(help),
            setting_row(&settings::RACES, cx),
            link_row("Rules", |_| settings::page()).with_help("Speed, the angle of one turn, and a penalty for hits."),
        ]
    }

    fn choice(prefs: &Prefs) -> String {
        prefs.text(&settings::LAST_MAZE).to_owned()
    }

    fn chosen_stage(prefs: &Prefs, disk: &dyn Disk) -> Result<Stage<Self>> {
        Source::chosen(prefs).stage(disk)
    }

    fn named_stage(file: Option<&Path>, seed: Option<u64>, cx: &mut Context) -> Result<Stage<Self>> {
        match (file, seed) {
            (Some(path), _) => Self::stage(&*cx.disk, file, 0).inspect(|_| Source::file(path).choose(&mut cx.prefs)),
            (None, Some(seed)) => Self::stage(&*cx.disk, None, seed),
            (None, None) => {
                let last = Self::chosen_stage(&cx.prefs, &*cx.disk);
                cx.report(last).map_or_else(|| Source::Shipped(0).stage(&*cx.disk), Ok)
            }
        }
    }

    fn tune(stage: &mut Stage<Self>, prefs: &Prefs) {
        stage.tuning = settings::tuning(prefs);
    }

    fn preview(stage: &Stage<Self>, (width, height): Point) -> RgbImage {
        let (width, height) = (width as u32, height as u32);
        let painted = stage
            .source_image
            .as_ref()
            .and_then(|scenery| thumbnail(Cursor::new(&scenery.bytes), "", width, height).ok());
        painted.unwrap_or_else(|| fitted(plain_picture(&stage.level), width, height))
    }

    fn facts(stage: &Stage<Self>) -> Vec<(&'static str, String)> {
        settings::facts(&stage.tuning)
    }

    fn save_label(stage: &Stage<Self>) -> Option<&'static str> {
        stage.source_image.is_some().then_some("Keep this maze")
    }

    fn save_level(stage: &Stage<Self>, disk: &dyn Disk) -> Result<PathBuf> {
        let picture = stage.source_image.as_ref().context("the host sent no picture of this maze")?;
        crate::maze_image::save_to_own_folder(&picture.file_name, &picture.bytes, disk)
    }
}
