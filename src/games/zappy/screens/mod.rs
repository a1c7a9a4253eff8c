//! Zappy's first menu, and the match that it sets up.

mod best_times;
mod help;
mod poster;
mod recordings;

pub use best_times::{BestTimes, best_times};
pub use help::HOW_TO_PLAY;
pub use poster::poster;
pub use recordings::{RECORDINGS, recordings};

use super::contest::{self, RIVALRIES};
use super::rules::Torus;
use super::server::Setup;
use super::viewer::{LocalMatch, Viewer};
use crate::prefs::Setting;
use crate::sound::Tune;
use crate::ui::{Context, Page, Row, RowAction, link_row, setting_row};

const SIDE: Setting = Setting::number("zappy", "side", "Map size", 8..=40, 12)
    .in_steps_of(2)
    .with_help("Tiles along each side. The edges wrap round.");
const RIVALS: Setting =
    Setting::number("zappy", "rivals", "Rival teams", 0..=3, 1).with_help("AI teams that race yours to level 8.");
const RIVAL_SKILL: Setting = Setting::choice("zappy", "skill", "Rivals are", &["sleepy", "keen", "ruthless"], 0)
    .with_help("Sleepy rivals rest long and seldom raid. Ruthless ones never rest, and their raider pushes.");
const SPEED: Setting = Setting::number("zappy", "speed", "Speed", 10..=200, 40)
    .in_steps_of(10)
    .with_help("Time units a second. A step takes 7, a meal lasts 126, a ritual takes 300.");
pub const SETTINGS: &[&Setting] = &[&SIDE, &RIVALS, &RIVAL_SKILL, &SPEED];

const TEAMS: [&str; 4] = ["Comets", "Novas", "Quasars", "Pulsars"];

/// A match as the preferences have it, with or without a player for the person.
pub fn start_match(playing: bool, cx: &mut Context) -> Viewer {
    let side = cx.prefs.get(&SIDE);
    let names = &TEAMS[..=cx.prefs.get(&RIVALS) as usize];
    let mut setup = Setup::new(Torus { width: side, height: side }, names, contest::EGGS, cx.rng.bits());
    setup.frequency = cx.prefs.get(&SPEED) as u32;
    let rivalry = playing.then(|| &RIVALRIES[cx.prefs.get(&RIVAL_SKILL) as usize]);
    let mut viewer = Viewer::new(Box::new(LocalMatch::new(&setup, contest::teams(names, rivalry))), cx);
    if let Some(rivalry) = rivalry {
        let rivals = match names.len() - 1 {
            0 => "no rival".to_owned(),
            1 => format!("1 {} rival", rivalry.name),
            count => format!("{count} {} rivals", rivalry.name),
        };
        viewer.begin_game(TEAMS[0], rivalry, format!("{side}x{side}, {rivals}"), cx);
    }
    viewer
}

/// `watch_server` makes the row that needs a socket.
pub fn first_page(watch_server: fn() -> Row<RowAction>) -> Page {
    Page::new("Zappy", move |cx| {
        let mut rows = vec![
            link_row("Play", |cx| start_match(true, cx)).with_help("Lead a tribe. The first with six at level 8 wins."),
            link_row("Watch the AI", |cx| start_match(false, cx))
                .with_help("The AI teams play each other, and do their best."),
            link_row("How to play", |_| HOW_TO_PLAY).with_help("The rituals, and your buttons."),
        ];
        rows.extend(SETTINGS.iter().map(|setting| setting_row(setting, cx)));
        rows.extend([
            link_row("Best times", best_times).with_help("Your fastest win on each map, against each kind of rival."),
            link_row("Recordings", recordings).with_help("Matches saved from the menu in play."),
            watch_server(),
        ]);
        rows
    })
    .with_tune(Tune::Zappy)
    .with_poster(poster, "Plant your flag, fetch the rare stones, and keep raiders away.")
}
