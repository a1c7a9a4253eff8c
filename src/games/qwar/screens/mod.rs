//! Q War in the window.

mod battle;
mod blasts;
mod boards;
mod chart;
mod enemies;
mod hud;
mod hulls;
mod maps;
mod noise;
mod poster;
mod ranking;
mod sky;
mod sounds;
mod source;
mod sprites;
mod tables;
mod upgrades;
mod view;

use std::path::PathBuf;

use anyhow::Result;
use image::RgbImage;

pub use poster::poster;
pub use ranking::enter;
pub use tables::Tables;

use super::rules::Phase;
use super::{Campaign, Difficulty, Input, Map};
use crate::arcade::{Legend, LevelMenu, Playable, Presentation, RoundReport, SKILLS, SavedRecords};
use crate::controls::{Action, ActionState};
use crate::gfx::{Picture, Point};
use crate::play::{LocalRound, Stage};
use crate::prefs::{Prefs, Profile, Setting, Steering};
use crate::sim::{Angle, Fixed, Skill, Vec2};
use crate::store::Disk;
use crate::ui::{Context, Row, RowAction, Tip, link_row, setting_row, theme};
use source::{MAP, Source};

const WINGMAN: Setting = Setting::switch("qwar", "wingman", "Bot wingman", false)
    .with_help("A bot flies the second ship, if nobody else does. The score is then co-op, and marked.");
const SKILL: Setting =
    Setting::choice("qwar", "skill", "Wingman's skill", SKILLS, 2).with_help("How well the bot flies.");
const DIFFICULTY: Setting = Setting::choice("qwar", "difficulty", "Difficulty", Difficulty::NAMES, 1)
    .with_help("Harder enemies are worth more points.");
pub const SETTINGS: &[&Setting] = &[&MAP, &DIFFICULTY, &WINGMAN, &SKILL, &boards::BOARD];
/// A second stick aims and fires once it is pushed this far.
const AIMING: Fixed = Fixed::ratio(2, 5);

const TIPS: &[Tip] = &[
    ("Cross", "From the top left of the map to the bottom right, one sector at a time."),
    (
        "Fight",
        "Outlast asteroid belts, and destroy raiders and stations. The edges wrap. A station glows before it attacks.",
    ),
    ("Risk", "Shields carry over, but each fight won brings an upgrade or a repair."),
    ("Score", "Landing hits unhurt multiplies your points."),
    ("Revive", "Stay by a wrecked partner."),
    ("Aim", "A pad's second stick aims and fires. For turn-and-thrust, set your steering to clockwise."),
];

impl Playable for Campaign {
    type View = view::CampaignView;

    const PRESENTATION: &'static Presentation = &Presentation {
        round: "campaign",
        solo: None,
        bots: &WINGMAN,
        skill: &SKILL,
        match_rounds: None,
        demo_skill: Skill::Normal,
        results_time: None,
        fast_forwards: false,
        tips: TIPS,
    };

    fn input(actions: &ActionState, player: &Profile) -> Input {
        let (fire, brake) = (actions.holds(Action::Go), actions.holds(Action::Brake));
        if player.steering == Steering::Clockwise {
            return Input::turn_and_thrust(
                actions.axis(Action::Left, Action::Right),
                actions.axis(Action::Down, Action::Up) - i8::from(brake),
                fire,
            );
        }
        let vector = |(x, y): (f32, f32)| Vec2::new(Fixed((x * 65536.0) as i32), Fixed((y * 65536.0) as i32));
        let aim = Some(vector(actions.aim())).filter(|aim| !aim.is_within(AIMING)).map(Angle::of);
        Input::twin_stick(vector(actions.stick()), aim, fire || aim.is_some(), brake)
    }

    fn legend(player: &Profile) -> Legend {
        use Action::{Brake, Down, Go, Left, Right, Up};
        match player.steering {
            Steering::Clockwise => &[(&[Left, Right], "turn"), (&[Up], "thrust"), (&[Down], "brake"), (&[Go], "fire")],
            _ => &[(&[Up, Left, Down, Right], "fly"), (&[Go], "fire"), (&[Brake], "hold aim")],
        }
    }

    fn shows_controls(&self) -> bool {
        let is_first = self.sectors_won() == 0 && self.route().len() <= 2;
        is_first && (self.phase() == Phase::Map || (self.phase() == Phase::Fight && self.phase_age() < 150))
    }

    fn report(&self) -> RoundReport {
        let verdict = if matches!(self.phase(), Phase::Over { won: true, .. }) { "Victory!" } else { "Lost with" };
        let results = self.ships().iter().map(|ship| format!("{} points, {} shields", ship.score, ship.shields));
        RoundReport {
            headline: Some(format!("{verdict} {} points", self.score())),
            results: results.collect(),
            teams: Vec::new(),
        }
    }

    fn save_records(round: &LocalRound<Self>, stage: &Stage<Self>, cx: &mut Context) -> SavedRecords {
        if round.setup().players.iter().all(|player| player.bot.is_some()) {
            return SavedRecords::default();
        }
        let run = ranking::Run::of_round(round);
        SavedRecords {
            notes: vec![enter(&round.replay(stage), &cx.disk)],
            rows: Some(Box::new(move || ranking::rows(&run))),
        }
    }
}

impl LevelMenu for Campaign {
    fn rows(cx: &Context) -> Vec<Row<RowAction>> {
        vec![
            link_row("Map", maps::Maps::new)
                .with_value(Source::chosen(&cx.prefs).title())
                .with_help("Everyone has the same new map each week. There are others, and you can write your own."),
            setting_row(&DIFFICULTY, cx),
            link_row("High scores", |cx| Tables::own(None, cx))
                .with_help("Every score has been checked, and can be watched."),
        ]
    }

    fn choice(prefs: &Prefs) -> String {
        prefs.text(&MAP).to_owned()
    }

    fn chosen_stage(prefs: &Prefs, disk: &dyn Disk) -> Result<Stage<Self>> {
        Source::chosen(prefs).stage(disk)
    }

    fn tune(stage: &mut Stage<Self>, prefs: &Prefs) {
        stage.tuning = Difficulty::ALL[prefs.get(&DIFFICULTY) as usize].tuning();
    }

    fn preview(stage: &Stage<Self>, size: Point) -> RgbImage {
        picture_of(&stage.level, size)
    }

    fn facts(stage: &Stage<Self>) -> Vec<(&'static str, String)> {
        let difficulty =
            stage.tuning.difficulty().map_or("changed", |difficulty| Difficulty::NAMES[difficulty as usize]);
        vec![
            (DIFFICULTY.label, difficulty.to_owned()),
            ("Sectors", format!("{}x{}", stage.level.width(), stage.level.height())),
        ]
    }

    fn save_label(_stage: &Stage<Self>) -> Option<&'static str> {
        Some("Keep this map")
    }

    fn save_level(stage: &Stage<Self>, disk: &dyn Disk) -> Result<PathBuf> {
        source::keep(&stage.title, &stage.level, disk)
    }
}

/// The whole map, within `size` pixels.
pub fn picture_of(map: &Map, size: Point) -> RgbImage {
    let side = (size.0 / map.width() as i32).min(size.1 / map.height() as i32).max(1);
    let picture = Picture::filled((side * map.width() as i32, side * map.height() as i32), theme::PANEL);
    picture.paint(|canvas| chart::draw_overview(canvas, map));
    picture.to_image()
}
