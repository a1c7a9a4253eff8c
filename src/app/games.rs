//! The only list of games.

use crate::arcade::{Lineup, Playable};
use crate::games::{maze, qwar, worms};
use crate::gfx::Canvas;
use crate::play::{Game, game_of_replay};
use crate::prefs::{self, Setting};
use crate::sim::{Sim, SimError};
use crate::ui::{Context, Scene};

/// The action games: those with replays, bots and rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum GameId {
    Maze,
    Worms,
    Qwar,
}

/// Runs `$body` with `$game` standing for the [`Playable`] type of a [`GameId`].
#[macro_export]
macro_rules! with_game {
    ($id:expr, $game:ident => $body:expr) => {
        match $id {
            $crate::app::games::GameId::Maze => {
                type $game = $crate::games::maze::Race;
                $body
            }
            $crate::app::games::GameId::Worms => {
                type $game = $crate::games::worms::Worms;
                $body
            }
            $crate::app::games::GameId::Qwar => {
                type $game = $crate::games::qwar::Campaign;
                $body
            }
        }
    };
}

impl GameId {
    pub const ALL: &[Self] = &[Self::Maze, Self::Worms, Self::Qwar];

    /// As on the command line, in replays and on the wire.
    pub fn name(self) -> &'static str {
        with_game!(self, G => G::NAME)
    }

    pub fn title(self) -> &'static str {
        with_game!(self, G => G::TITLE)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|game| game.name() == name)
    }

    pub fn of_replay(bytes: &[u8]) -> Result<Self, SimError> {
        let name = game_of_replay(bytes)?;
        Self::named(name).ok_or_else(|| SimError(format!("a replay of {name:?}, which needs a newer Coinbox")))
    }
}

/// A game as the title screen shows it.
pub struct Cabinet {
    pub title: &'static str,
    pub blurb: &'static str,
    /// Draws the game in miniature on the whole canvas, about 110 by 88, as it is after so many seconds.
    pub poster: fn(&mut Canvas, f32),
    pub open: fn(&mut Context) -> Box<dyn Scene>,
}

impl Cabinet {
    const fn of<G: Playable>(blurb: &'static str, poster: fn(&mut Canvas, f32)) -> Self {
        Self { title: G::TITLE, blurb, poster, open: |cx| Box::new(Lineup::<G>::new(cx)) }
    }
}

pub const CABINETS: &[Cabinet] = &[
    Cabinet::of::<maze::Race>("Race through painted mazes, or paint your own.", maze::screens::poster),
    Cabinet::of::<worms::Worms>(
        "Curve, dodge and cut the others off. The last worm alive wins.",
        worms::screens::poster,
    ),
    Cabinet::of::<qwar::Campaign>("Fight across the week's star map, alone or with a wingman.", qwar::screens::poster),
    crate::games::zappy::remote::CABINET,
    crate::games::cave::screens::CABINET,
];

/// Every setting in the preferences.
pub fn settings() -> Vec<&'static Setting> {
    let games = GameId::ALL.iter().flat_map(|&game| with_game!(game, G => G::SETTINGS));
    let others = [crate::games::zappy::remote::SETTINGS, crate::games::cave::screens::SETTINGS, super::cup::SETTINGS]
        .into_iter()
        .flatten();
    prefs::SETTINGS.iter().chain(games).chain(others).copied().collect()
}

/// Takes up the settings that games keep in files of their own, and gives the faults in them.
pub fn read_own_files(cx: &mut Context) -> Vec<String> {
    worms::screens::read_files(cx)
}

/// Brings those files up to date. Call it before the preferences are saved, since it may change them.
pub fn save_own_files(cx: &mut Context) -> anyhow::Result<()> {
    worms::screens::save_files(cx)
}
