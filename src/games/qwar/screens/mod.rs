//! Q War in the window.

mod battle;
mod blasts;
mod boards;
mod chart;
mod dock;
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
mod view;

use std::path::PathBuf;

use anyhow::Result;
use image::RgbImage;

pub use poster::poster;
pub use ranking::enter;
pub use tables::Tables;

use super::rules::Phase;
use super::{Campaign, Difficulty, Input, Map};
use crate::arcade::{Contest, Legend, Playable, SKILLS};
use crate::controls::{Action, ActionState};
use crate::gfx::{Picture, Point};
use crate::play::{LocalRound, Stage};
use crate::prefs::{Prefs, Profile, Setting, Steering};
use crate::sim::{Angle, Fixed, Seat, Vec2};
use crate::store::Disk;
use crate::ui::{Context, Row, RowAction, Tip, link_row, setting_row, theme};
use source::{MAP, Source};

const WINGMAN: Setting = Setting::switch("qwar", "wingman", "Bot wingman", false)
    .with_help("A bot flies the second ship, if nobody else does. The score is then co-op, and marked.");
const SKILL: Setting =
    Setting::choice("qwar", "skill", "Wingman's skill", SKILLS, 2).with_help("How well the bot flies.");
const DIFFICULTY: Setting = Setting::choice("qwar", "difficulty", "Difficulty", Difficulty::NAMES, 1)
    .with_help("Harder enemies are worth more points.");
/// A second stick aims and fires once it is pushed this far.
const AIMING: Fixed = Fixed::ratio(2, 5);

impl Playable for Campaign {
    type View = view::CampaignView;

    const ROUND: &'static str = "campaign";
    const SOLO: Option<(&'static str, &'static str)> = None;
    const HOW_TO_PLAY: &'static [Tip] = &[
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
    const SETTINGS: &'static [&'static Setting] = &[&MAP, &DIFFICULTY, &WINGMAN, &SKILL, &boards::BOARD];
    const BOTS: &'static Setting = &WINGMAN;
    const SKILL: &'static Setting = &SKILL;
    const COOPERATIVE: bool = true;
    const KEEP: Option<&'static str> = Some("Keep this map");

    fn input(hand: &ActionState, player: &Profile) -> Input {
        let (fire, brake) = (hand.holds(Action::Go), hand.holds(Action::Brake));
        if player.steering == Steering::Clockwise {
            return Input::turn_and_thrust(
                hand.axis(Action::Left, Action::Right),
                hand.axis(Action::Down, Action::Up) - i8::from(brake),
                fire,
            );
        }
        let vector = |(x, y): (f32, f32)| Vec2::new(Fixed((x * 65536.0) as i32), Fixed((y * 65536.0) as i32));
        let aim = Some(vector(hand.aim())).filter(|aim| !aim.is_within(AIMING)).map(Angle::of);
        Input::twin_stick(vector(hand.stick()), aim, fire || aim.is_some(), brake)
    }

    fn legend(player: &Profile) -> Legend {
        use Action::{Brake, Down, Go, Left, Right, Up};
        match player.steering {
            Steering::Clockwise => &[(&[Left, Right], "turn"), (&[Up], "thrust"), (&[Down], "brake"), (&[Go], "fire")],
            _ => &[(&[Up, Left, Down, Right], "fly"), (&[Go], "fire"), (&[Brake], "hold aim")],
        }
    }

    fn shows_controls(&self) -> bool {
        let is_first = self.sectors_won() == 0 && self.way().len() <= 2;
        is_first && (self.phase() == Phase::Map || (self.phase() == Phase::Fight && self.phase_age() < 150))
    }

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

    fn keep(stage: &Stage<Self>, disk: &dyn Disk) -> Result<PathBuf> {
        source::keep(&stage.title, &stage.level, disk)
    }

    fn match_is_over(_: &Contest<Self>, _: &Prefs) -> bool {
        true
    }

    fn headline(&self) -> Option<String> {
        Some(format!(
            "{} {} points",
            if matches!(self.phase(), Phase::Over { won: true, .. }) { "Victory!" } else { "Lost with" },
            self.score()
        ))
    }

    fn result(&self, seat: Seat) -> String {
        format!("{} points, {} shields", self.ships()[seat].score, self.ships()[seat].shields)
    }

    fn is_at_checkpoint(&self) -> bool {
        self.phase() == Phase::Map && self.way().len() > 1 && self.phase_age() == 0
    }

    fn keep_records(round: &LocalRound<Self>, stage: &Stage<Self>, cx: &mut Context) -> Vec<String> {
        let has_people = round.setup().players.iter().any(|player| player.bot.is_none());
        Vec::from_iter(has_people.then(|| enter(&round.replay(stage), &cx.disk)))
    }

    fn result_rows(round: &LocalRound<Self>) -> Vec<Row<RowAction>> {
        ranking::rows(round)
    }
}

/// The whole map, within `size` pixels.
pub fn picture_of(map: &Map, size: Point) -> RgbImage {
    let side = (size.0 / map.width() as i32).min(size.1 / map.height() as i32).max(1);
    let picture = Picture::filled((side * map.width() as i32, side * map.height() as i32), theme::PANEL);
    picture.paint(|canvas| chart::draw_overview(canvas, map));
    picture.to_image()
}
