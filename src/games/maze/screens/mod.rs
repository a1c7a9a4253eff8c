//! Maze Race in the window.

mod browser;
mod challenge;
mod cup;
mod effects;
mod field;
mod ghost;
mod hud;
mod icons;
mod mender;
mod picker;
mod poster;
mod random;
mod records;
mod scenery;
mod settings;
mod side_panel;
mod solo;
mod sounds;
mod source;
mod standing;
mod tour;
mod view;
mod workshop;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use image::RgbImage;

pub use challenge::Challenge;
pub use poster::poster;
pub use records::all_records;
pub use settings::ALL as SETTINGS;
pub use solo::challenge_scene;
pub use tour::CUPS;
pub use workshop::Workshop;

use super::{HeldKeys, Input, Race, Tuning, plain_picture};
use crate::arcade::{CupRules, DrawSummary, Legend, LevelMenu, Playable, Presentation, RoundReport, SavedRecords};
use crate::controls::{Action, ActionState};
use crate::gfx::Point;
use crate::maze_image::{fitted, thumbnail};
use crate::net::Round;
use crate::play::{Game, LocalRound, Stage};
use crate::prefs::{Prefs, Profile, Steering};
use crate::sim::{PlayerInfo, Seat, Skill};
use crate::sound::{Fanfare, Music, Tune};
use crate::store::Disk;
use crate::ui::{Clock, Context, Row, RowAction, Tip, link_row};
use source::Source;

const TIPS: &[Tip] = &[
    ("Race", "Steer from the start to a chequered flag. The first there wins, and the rest race on for places."),
    ("Walls", "A wall stops you and counts as a hit. Fewer hits break a tie, and a run with none earns a star."),
    (
        "Ground",
        "Mud bubbles, ice glints, arrows boost and flames send you back. Keys open doors. Pass checkpoints in order.",
    ),
    ("Party", "Drive through a ? for an item; those behind get the best. Follow closely for a tow, or barge past."),
    ("Secrets", "Not every wall is as solid as it looks."),
    ("Speed", "The + and - keys, or the pause menu, change everyone's speed, but then no record is set."),
];

/// The legend of a player's steering, and of any other buttons.
macro_rules! legend {
    ($profile:expr $(, $other:expr)*) => {{
        use Action::{Brake, Down, Go, Left, Right, Up};
        match $profile.steering {
            Steering::Clockwise => &[(&[Left, Right], "turn"), (&[Up], "faster"), (&[Down], "slower") $(, $other)*],
            Steering::Literal | Steering::Stick => {
                &[(&[Up, Left, Down, Right], "go"), (&[Go], "faster"), (&[Brake], "brake") $(, $other)*]
            }
        }
    }};
}

impl Playable for Race {
    type View = view::RaceView;

    const TUNE: Tune = Tune::Maze;

    const PRESENTATION: &'static Presentation = &Presentation {
        round: "race",
        solo: Some(("Time trial", "Race alone, against the ghosts of this maze's record and of its next medal.")),
        bots: &settings::BOTS,
        skill: &settings::SKILL,
        match_rounds: Some(&settings::RACES),
        // The best all take one line, and never hit a wall.
        demo_skill: Skill::Easy,
        results_time: None,
        fast_forwards: true,
        tips: TIPS,
    };
    const CUP: &'static CupRules<Self> = &cup::RULES;
    const QUICK_RETRY: Option<fn(&mut Tuning)> = Some(|tuning| tuning.countdown_millis = 750);

    fn input(actions: &ActionState, profile: &Profile) -> Input {
        let [left, right, up, down, go, brake] =
            [Action::Left, Action::Right, Action::Up, Action::Down, Action::Go, Action::Brake]
                .map(|action| actions.holds(action));
        let steering = match profile.steering {
            Steering::Literal => Input::literal(HeldKeys { left, right, up, down }, go, brake),
            Steering::Clockwise => Input::clockwise(HeldKeys { left, right, up: up || go, down: down || brake }),
            Steering::Stick => Input::analogue(actions.stick().into(), go, brake),
        };
        steering.using_item(actions.holds(Action::Special)).with_handicap(profile.handicap)
    }

    fn legend(profile: &Profile) -> Legend {
        legend!(profile, (&[Action::Special], "item"))
    }

    fn round_legend(&self) -> fn(&Profile) -> Legend {
        match self.racers().len() {
            1 => |profile| legend!(profile, (&[Action::Special], "restart")),
            _ if self.party().is_some() => Self::legend,
            _ => |profile| legend!(profile),
        }
    }

    fn solo_rows(cx: &Context) -> Vec<Row<RowAction>> {
        solo::rows(cx)
    }

    fn bots_beside(people: usize, bots: usize, tuning: &Tuning) -> usize {
        if tuning.mode == Tuning::CLASSIC { bots } else { bots.saturating_sub(people.saturating_sub(1)) }
    }

    fn music(&self) -> Music {
        sounds::music(self)
    }

    fn closing_fanfare(&self) -> Option<Fanfare> {
        (self.racers().len() > 1).then_some(Fanfare::Match)
    }

    fn report(&self) -> RoundReport {
        let result = |seat: Seat| match (self.time(seat), &self.racers()[seat]) {
            (Some(time), racer) => format!("{:.2}, {}", Clock(time), records::Hits(racer.hits)),
            (None, racer) if racer.kit.knocked_out.is_some() => "knocked out".to_owned(),
            (None, _) if self.party().is_some() => format!("{}% of the way", self.percent_done(seat)),
            (None, _) => "did not finish".to_owned(),
        };
        RoundReport { headline: None, results: (0..self.racers().len()).map(result).collect(), teams: Vec::new() }
    }

    fn summary(&self, players: &[PlayerInfo]) -> Option<DrawSummary> {
        (players.len() == 1).then(|| solo::summary(self))?
    }

    fn save_records(round: &LocalRound<Self>, stage: &Stage<Self>, cx: &mut Context) -> SavedRecords {
        let is_time_trial = matches!(&round.setup().players[..], [player] if player.bot.is_none());
        let before = is_time_trial.then(|| solo::Before::of(stage, cx));
        let seats = Vec::from_iter(0..round.setup().players.len());
        let saved = records::keep(round.sim(), &round.replay(stage), &seats, &*cx.disk);
        let kept = cx.report(saved).unwrap_or_default();
        let mut records = match before {
            Some(before) => before.conclude(round, stage, cx),
            None => SavedRecords { notes: Vec::from_iter(records::par_note(round, stage)), rows: None },
        };
        // The results stack their notes upwards, and the record goes on top.
        records.notes.reverse();
        records.notes.extend(kept);
        records
    }

    fn save_room_records(round: &Round<Self>, cx: &mut Context) -> Vec<String> {
        let Some(replay) = round.recording() else { return Vec::new() };
        let saved = records::keep(round.confirmed(), &replay, &round.local_seats(), &*cx.disk);
        cx.report(saved).unwrap_or_default()
    }
}

impl LevelMenu for Race {
    fn rows(cx: &Context) -> Vec<Row<RowAction>> {
        let source = Source::chosen(&cx.prefs);
        let help = "Choose from the mazes that come with Coinbox, your own pictures, or a random one.";
        vec![
            link_row("Maze", picker::Picker::new).with_value(source.title()).with_help(help),
            link_row("Rules", |_| settings::page())
                .with_value(settings::MODE.format_value(cx.prefs.get(&settings::MODE)))
                .with_help("Party, knockout or classic; the races in a match; speed, turning and a penalty for hits."),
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
