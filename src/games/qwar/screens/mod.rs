//! Q War in the window.

mod battle;
mod blasts;
mod boards;
mod briefing;
mod captions;
mod cards;
mod chart;
mod cup;
mod enemies;
mod hud;
mod hulls;
mod icons;
mod maps;
mod models;
mod noise;
mod poster;
mod ranking;
mod scenery;
mod ships;
mod side_panel;
mod sky;
mod sounds;
mod source;
mod sprites;
mod summary;
mod tables;
mod upgrades;
mod view;
mod words;

use std::path::PathBuf;

use anyhow::Result;
use image::RgbImage;

pub use poster::poster;
pub use ranking::enter;
pub use tables::Tables;

use super::rules::{Chart, OfferKind, Phase};
use super::{Campaign, Difficulty, Feats, Input, Map, Mode, Tuning};
use crate::arcade::{
    CupRules, DrawSummary, Legend, LevelMenu, Playable, Presentation, RoundReport, SKILLS, SavedRecords,
};
use crate::controls::{Action, ActionState, Pointing};
use crate::gfx::{Picture, Point};
use crate::play::{LocalRound, Stage};
use crate::prefs::{Prefs, Profile, Setting, Steering};
use crate::sim::{Angle, Fixed, PlayerInfo, Skill, Vec2};
use crate::sound::{Fanfare, Music, Tune};
use crate::store::Disk;
use crate::ui::{Context, Row, RowAction, Tip, link_row, setting_row, theme};
use source::{MAP, Source};

const WINGMAN: Setting = Setting::switch("qwar", "wingman", "Bot wingman", false)
    .with_help("A bot flies one more ship, if there is a seat for it. The score is then co-op, and marked.");
const SKILL: Setting =
    Setting::choice("qwar", "skill", "Wingman's skill", SKILLS, 2).with_help("How well the bot flies.");
const DIFFICULTY: Setting = Setting::choice("qwar", "difficulty", "Difficulty", Difficulty::NAMES, 1)
    .with_help("Harder enemies are worth more points.");
const MODE: Setting = Setting::choice("qwar", "mode", "Mode", Mode::NAMES, 1)
    .with_help("Frontier has waves, bosses and a dash, for up to four. Classic is the original's game, for two.");
pub const SETTINGS: &[&Setting] = &[&MODE, &MAP, &DIFFICULTY, &WINGMAN, &SKILL, &boards::BOARD];
/// A second stick aims and fires once it is pushed this far.
const AIMING: Fixed = Fixed::ratio(2, 5);

const TIPS: &[Tip] = &[
    ("Cross", "Reach the bottom right of the map, ahead of the red front. Each sector shows its risk and its reward."),
    (
        "Aim",
        "Hold fire to lock on while you fly. Let go, point and fire to pick another. Or use the mouse, or a second stick.",
    ),
    ("Dash", "Nothing can hurt you in a dash. Keep moving, or be shelled."),
    ("Special", "Damage charges it. Landing hits unhurt multiplies your points."),
    ("Revive", "Stay by a wrecked partner."),
    ("Classic", "Its edges wrap, and the dash button holds your aim."),
];

impl Playable for Campaign {
    type View = view::CampaignView;

    const TUNE: Tune = Tune::QwarChart;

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

    const CUP: &'static CupRules<Self> = &cup::RULES;

    fn input(actions: &ActionState, player: &Profile) -> Input {
        let (fire, brake) = (actions.holds(Action::Go), actions.holds(Action::Brake));
        let vector = |(x, y): (f32, f32)| Vec2::new(Fixed((x * 65536.0) as i32), Fixed((y * 65536.0) as i32));
        let (mouse_aim, pointed) = match actions.pointing {
            Some(Pointing::Aim(x, y)) => (Some(Angle::of(vector((x, y)))), None),
            Some(Pointing::Choice(index)) => (None, Some(index)),
            None => (None, None),
        };
        let input = if player.steering == Steering::Clockwise {
            let thrust = actions.axis(Action::Down, Action::Up) - i8::from(brake);
            Input::turn_and_thrust(actions.axis(Action::Left, Action::Right), thrust, fire)
        } else {
            let stick_aim = Some(vector(actions.aim())).filter(|aim| !aim.is_within(AIMING)).map(Angle::of);
            Input::twin_stick(vector(actions.stick()), stick_aim.or(mouse_aim), fire || stick_aim.is_some(), brake)
        };
        input.with_buttons(brake, actions.holds(Action::Special) || actions.holds(Action::More)).pointing_at(pointed)
    }

    fn legend(player: &Profile) -> Legend {
        use Action::{Brake, Down, Go, Left, Right, Special, Up};
        match player.steering {
            Steering::Clockwise => {
                &[(&[Left, Up, Right], "fly"), (&[Go], "fire"), (&[Brake], "dash"), (&[Special], "special")]
            }
            _ => &[(&[Up, Left, Down, Right], "fly"), (&[Go], "fire"), (&[Brake], "dash"), (&[Special], "special")],
        }
    }

    fn round_legend(&self) -> fn(&Profile) -> Legend {
        if self.tuning().frontier { Self::legend } else { classic_legend }
    }

    fn shows_controls(&self) -> bool {
        let is_first = self.sectors_won() == 0 && self.route().len() <= 2;
        match self.phase() {
            Phase::Map => is_first,
            Phase::Offer => self.offer().kind == OfferKind::Hangar,
            // The reminder covers the shields, which matter more from the first hit on.
            Phase::Fight if self.sector().took_damage => false,
            Phase::Fight => is_first && self.phase_age() < if self.tuning().frontier { 240 } else { 150 },
            _ => false,
        }
    }

    fn summary(&self, players: &[PlayerInfo]) -> Option<DrawSummary> {
        (self.tuning().frontier && !self.tuning().is_sortie()).then(|| summary::of(self, players))
    }

    fn music(&self) -> Music {
        sounds::music(self)
    }

    fn closing_fanfare(&self) -> Option<Fanfare> {
        Some(if matches!(self.phase(), Phase::Over { won: true, .. }) { Fanfare::Match } else { Fanfare::Defeat })
    }

    fn report(&self) -> RoundReport {
        if self.tuning().is_sortie() {
            let results = self.ships().iter().map(|ship| format!("scored {}", ship.score));
            return RoundReport { headline: None, results: results.collect(), teams: Vec::new() };
        }
        let verdict = if matches!(self.phase(), Phase::Over { won: true, .. }) { "Victory!" } else { "Lost with" };
        let results = self.ships().iter().map(|ship| format!("{} points, {} shields", ship.score, ship.shields));
        RoundReport {
            headline: Some(format!("{verdict} {} points", self.score())),
            results: results.collect(),
            teams: Vec::new(),
        }
    }

    fn save_records(round: &LocalRound<Self>, stage: &Stage<Self>, cx: &mut Context) -> SavedRecords {
        if round.sim().tuning().is_sortie() || round.setup().players.iter().all(|player| player.bot.is_some()) {
            return SavedRecords::default();
        }
        let run = ranking::Run::of_round(round);
        let mut notes = vec![enter(&round.replay(stage), &cx.disk)];
        if round.sim().tuning().frontier {
            notes.insert(0, Feats::load(&*cx.disk).map_or_else(|error| format!("{error:#}"), |feats| feats.progress()));
        }
        SavedRecords { notes, rows: Some(Box::new(move || ranking::rows(&run))) }
    }
}

fn classic_legend(player: &Profile) -> Legend {
    use Action::{Brake, Down, Go, Left, Right, Up};
    match player.steering {
        Steering::Clockwise => &[(&[Left, Right], "turn"), (&[Up], "thrust"), (&[Down], "brake"), (&[Go], "fire")],
        _ => &[(&[Up, Left, Down, Right], "fly"), (&[Go], "fire"), (&[Brake], "hold aim")],
    }
}

fn chosen_tuning(prefs: &Prefs) -> Tuning {
    Mode::ALL[prefs.get(&MODE) as usize].tuning(Difficulty::ALL[prefs.get(&DIFFICULTY) as usize])
}

impl LevelMenu for Campaign {
    fn rows(cx: &Context) -> Vec<Row<RowAction>> {
        vec![
            setting_row(&MODE, cx),
            link_row("Map", maps::Maps::new)
                .with_value(Source::chosen(&cx.prefs).title())
                .with_help("Everyone has the same new map each week. There are others, and you can write your own."),
            setting_row(&DIFFICULTY, cx),
            link_row("High scores", |cx| Tables::own(None, cx))
                .with_help("Every score has been checked, and can be watched."),
            link_row("Feats", summary::feats_page).with_help("Things to try in Frontier, and which you have done."),
        ]
    }

    /// The mode is part of it, since the preview shows it.
    fn choice(prefs: &Prefs) -> String {
        format!("{} {}", prefs.get(&MODE), prefs.text(&MAP))
    }

    fn chosen_stage(prefs: &Prefs, disk: &dyn Disk) -> Result<Stage<Self>> {
        Ok(Stage { tuning: chosen_tuning(prefs), ..Source::chosen(prefs).stage(disk)? })
    }

    fn tune(stage: &mut Stage<Self>, prefs: &Prefs) {
        stage.tuning = chosen_tuning(prefs);
    }

    fn preview(stage: &Stage<Self>, size: Point) -> RgbImage {
        if stage.tuning.is_sortie() {
            return cup::preview(&stage.tuning, size);
        }
        picture_of(&stage.level, stage.tuning.frontier.then(|| Chart::of(&stage.level)).as_ref(), size)
    }

    fn facts(stage: &Stage<Self>) -> Vec<(&'static str, String)> {
        let difficulty =
            stage.tuning.difficulty().map_or("changed", |difficulty| Difficulty::NAMES[difficulty as usize]);
        vec![
            (MODE.label, stage.tuning.mode().title().to_owned()),
            (DIFFICULTY.label, difficulty.to_owned()),
            ("Sectors", format!("{}x{}", stage.level.width(), stage.level.height())),
        ]
    }

    fn save_label(stage: &Stage<Self>) -> Option<&'static str> {
        (!stage.tuning.is_sortie()).then_some("Keep this map")
    }

    fn save_level(stage: &Stage<Self>, disk: &dyn Disk) -> Result<PathBuf> {
        source::keep(&stage.title, &stage.level, disk)
    }
}

/// The whole map, within `size` pixels. With a `chart` it is as Frontier has it.
pub fn picture_of(map: &Map, chart: Option<&Chart>, size: Point) -> RgbImage {
    let side = (size.0 / map.width() as i32).min(size.1 / map.height() as i32).max(1);
    let picture = Picture::filled((side * map.width() as i32, side * map.height() as i32), theme::PANEL);
    picture.paint(|canvas| chart::draw_overview(canvas, map, chart));
    picture.to_image()
}
