//! Worm Race in the window.

mod arenas;
mod challenges;
mod cup;
mod effects;
mod field;
mod finale;
mod hud;
mod icons;
mod poster;
mod records;
mod scenery;
mod settings;
mod settings_sync;
mod sounds;
mod view;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result};
use image::RgbImage;

pub use poster::poster;
pub use records::{all_records, medal_of};
pub use settings_sync::{read_files, save_files};

use super::stage::{holds_picture, open_stage, tuned};
use super::{Challenge, Input, Measure, Score, Tuning, Worms};
use crate::arcade::{
    CupRules, DrawSummary, Guide, Legend, LevelMenu, Playable, Presentation, RoundReport, SavedRecords,
};
use crate::controls::{Action, ActionState};
use crate::gfx::Point;
use crate::play::{Game, LocalRound, Stage};
use crate::prefs::{Prefs, Profile, Setting};
use crate::sim::{PlayerInfo, Seat, Sim, Skill};
use crate::sound::{Fanfare, Music, Tune};
use crate::store::Disk;
use crate::ui::{Clock, Context, Row, RowAction, Tip, link_row, palette};

pub const SETTINGS: &[&Setting] =
    &[&arenas::ARENA, &settings::BOTS, &settings::SKILL, &settings_sync::PLAYER_SEEN, &challenges::LAST_PLAYED];

const TIPS: &[Tip] = &[
    (
        "Survive",
        "A head that meets the border, an obstacle or any trail is out. Slip through the gaps. The last worm alive wins.",
    ),
    ("Score", "Each crash pays a point to those still alive. Lead alone at the target score to take the match."),
    (
        "Land",
        "In a land grab, draw a loop and come home to claim it. Cross a rival's tail to cut it. The most ground wins.",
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
        results_time: Some(Duration::from_millis(3500)),
        fast_forwards: true,
        tips: TIPS,
    };

    const QUICK_RETRY: Option<fn(&mut Tuning)> = Some(|tuning| {
        tuning.first_countdown_millis = 1000;
        tuning.later_countdown_millis = 1000;
    });
    const GUIDE: Option<Guide> = Some(Guide { height: icons::GUIDE_HEIGHT, draw: icons::draw_guide });
    const RESULTS_BESIDE: bool = true;
    const FINALE: Duration = finale::LENGTH;

    fn solo_rows(_cx: &Context) -> Vec<Row<RowAction>> {
        vec![
            link_row("Challenges", challenges::Challenges::new)
                .with_help("Win medals alone: collect stars, survive, and claim ground."),
        ]
    }

    /// It builds for a last duel, a closing border, a land grab's last ten seconds and the last two stars.
    fn music(&self) -> Music {
        let (alive, (taken, stars)) = (self.worms().iter().filter(|worm| worm.is_alive()).count(), self.star_count());
        let is_tense = match self.tuning().is_land_grab() {
            true => self.land_steps_left() < self.tuning().steps_in(10_000),
            false => {
                alive == 2 && self.worms().len() > 2
                    || self.is_closing_at(self.ticks())
                    || taken > 0 && taken + 2 >= stars
            }
        };
        Music::of(Self::TUNE).climax_if(is_tense)
    }

    /// Training has no winner, and a challenge plays its own for a new medal.
    fn closing_fanfare(&self) -> Option<Fanfare> {
        (self.worms().len() > 1 && Challenge::of(self.tuning()).is_none()).then_some(Fanfare::Match)
    }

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

    fn round_legend(&self) -> fn(&Profile) -> Legend {
        if self.worms().len() > 1 && Challenge::of(self.tuning()).is_none() {
            return Self::legend;
        }
        use Action::{Brake, Go, Left, Right, Special};
        |_| &[(&[Left, Right], "turn"), (&[Go], "faster"), (&[Brake], "slower"), (&[Special], "restart")]
    }

    fn match_target(&self) -> Option<u32> {
        let is_match = self.worms().len() > 1 && Challenge::of(self.tuning()).is_none();
        (is_match && self.tuning().match_rounds == 0).then(|| self.teams().target())
    }

    fn summary(&self, _players: &[PlayerInfo]) -> Option<DrawSummary> {
        Challenge::of(self.tuning()).map(|challenge| challenges::summary(challenge, self))
    }

    fn save_records(round: &LocalRound<Self>, stage: &Stage<Self>, cx: &mut Context) -> SavedRecords {
        let challenge = Challenge::of(&stage.tuning);
        challenge.map(|challenge| challenges::conclude(challenge, round, stage, cx)).unwrap_or_default()
    }

    fn report(&self) -> RoundReport {
        let seats = 0..self.worms().len();
        let teams = seats.clone().filter(|_| self.teams().are_formed()).map_while(|seat| team_name(self, seat));
        RoundReport {
            headline: Challenge::of(self.tuning()).map(|challenge| challenges::headline(challenge, self)),
            teams: teams.collect(),
            results: seats.map(|seat| result(self, seat)).collect(),
        }
    }
}

impl LevelMenu for Worms {
    fn rows(cx: &Context) -> Vec<Row<RowAction>> {
        vec![
            settings::preset_row(cx),
            arenas::row(cx),
            link_row("Rules", settings::page).with_help("Teams, pickups, the border, twists and the target score."),
        ]
    }

    /// The rules are part of it, since the preview shows them.
    fn choice(prefs: &Prefs) -> String {
        format!("{} {:?}", prefs.text(&arenas::ARENA), settings::tuning(prefs))
    }

    fn chosen_stage(prefs: &Prefs, disk: &dyn Disk) -> Result<Stage<Self>> {
        Ok(tuned(arenas::stage(prefs, disk)?, settings::tuning(prefs)))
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
            *stage = tuned(stage.clone(), settings::tuning(prefs));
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
    match round.worms()[seat].crash {
        _ if round.tuning().is_land_grab() => {
            format!("{} of the ground", Score(Measure::Ground, round.ground_share(seat)))
        }
        Some(crash) => {
            let (verb, what) = hud::crash_words(round, seat, crash.cause);
            format!("{} {verb} {what}", Clock(round.time_alive(seat)))
        }
        None => "alive".to_owned(),
    }
}
