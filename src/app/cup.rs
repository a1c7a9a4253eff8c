//! The Cup: one party through maze and worm rounds by turns, with standings and a podium.

use std::cell::Cell;
use std::rc::Rc;

use anyhow::Result;

use super::games::GameId;
use crate::arcade::{
    Contest, PartyMenu, Playable, RoundScene, SKILLS, Scoreboard, Standing, players_row, seats, skill_of,
};
use crate::controls::{Nav, Press};
use crate::gfx::Canvas;
use crate::play::add_bots;
use crate::prefs::Setting;
use crate::sim::{Outcome, PlayerInfo};
use crate::sound::effects;
use crate::ui::{Context, KeyHint, Ordinal, Scene, Transition, link_row, setting_row, theme};
use crate::with_game;

pub const ROUNDS: Setting = Setting::number("cup", "rounds", "Rounds", 2..=20, 6)
    .in_steps_of(2)
    .with_help("Maze Race and Worm Race by turns. Each player that you beat in a round is a point.");
const BOTS: Setting =
    Setting::number("cup", "bots", "Bots", 0..=22, 3).with_help("How many computer players take part.");
const SKILL: Setting = Setting::choice("cup", "skill", "Bot skill", SKILLS, 1).with_help("How well they play.");
pub const SETTINGS: &[&Setting] = &[&ROUNDS, &BOTS, &SKILL];

/// The game of a Cup's round, counted from 0.
pub fn game_of(round: u32) -> GameId {
    [GameId::Maze, GameId::Worms][round as usize % 2]
}

/// The screen on which it is settled who takes part.
pub fn line_up(cx: &mut Context) -> PartyMenu {
    seats::tidy(cx);
    let rows = |cx: &Context| {
        let help = "Friends join by pressing their own button. In a room, the gamemaster starts a Cup from the lobby.";
        vec![
            link_row("Start!", Cup::new).coloured(theme::GREEN).with_help(help),
            setting_row(&ROUNDS, cx),
            setting_row(&BOTS, cx),
            setting_row(&SKILL, cx),
            players_row(cx),
        ]
    };
    PartyMenu::new("The Cup", rows, || true)
}

/// The standings, between rounds.
struct Cup {
    players: Vec<PlayerInfo>,
    totals: Vec<u32>,
    played: u32,
    rounds: u32,
    seed: u64,
    /// Where a round leaves its outcome as it closes.
    outcome: Rc<Cell<Option<Outcome>>>,
    table: Scoreboard,
    /// Back has been pressed once.
    leaving: bool,
}

impl Cup {
    fn new(cx: &mut Context) -> Self {
        let mut players = cx.players();
        let bots = cx.prefs.get(&BOTS).max(2 - players.len() as i32);
        add_bots(&mut players, bots as usize, skill_of(&SKILL, &cx.prefs));
        let (totals, rounds, seed) = (vec![0; players.len()], cx.prefs.get(&ROUNDS) as u32, cx.rng.bits() % 1000);
        let mut cup = Self {
            players,
            totals,
            played: 0,
            rounds,
            seed,
            outcome: Rc::default(),
            table: Scoreboard::default(),
            leaving: false,
        };
        cup.tabulate(None);
        cup
    }

    fn tabulate(&mut self, last: Option<&Outcome>) {
        let line = |(seat, player): (usize, &PlayerInfo)| {
            let placing = last.and_then(|outcome| outcome.placings.get(seat));
            let result = placing.map_or(String::new(), |placing| format!("{} last round", Ordinal(placing.place)));
            Standing {
                player: player.clone(),
                team: None,
                place: 1,
                result,
                gained: placing.map_or(0, |placing| placing.points),
                total: self.totals[seat],
            }
        };
        self.table = Scoreboard {
            lines: self.players.iter().enumerate().map(line).collect(),
            ranked: true,
            ..Scoreboard::default()
        };
        self.table.conclude("Cup");
        if self.played < self.rounds {
            (self.table.headline, self.table.podium) =
                (format!("Round {} of {}: {}", self.played + 1, self.rounds, game_of(self.played).title()), false);
        }
    }

    /// A lamp for each round, in the header: lit once it is played.
    fn draw_rounds(&self, canvas: &mut Canvas) {
        let (count, bar) = (self.rounds as i32, canvas.area().split_top(theme::HEADER - 6).0.inset(14, 10));
        for round in 0..self.rounds {
            let lamp = bar.split_right(18 * count).1.cell((count, 1), round as usize).inset(2, 0);
            theme::rounded(canvas, lamp, if round <= self.played { theme::GOLD } else { theme::EDGE });
            theme::rounded(canvas, lamp.inset(2, 2), if round < self.played { theme::GOLD } else { theme::NIGHT });
        }
    }

    /// On the games' own levels, with mazes in their order.
    fn round<G: Playable>(&self, cx: &mut Context) -> Result<Transition> {
        let stage = G::stage(&*cx.disk, None, self.seed + u64::from(self.played / 2))?;
        let contest = Contest::new(stage, self.players.clone(), cx.rng.bits());
        Ok(Transition::push(RoundScene::start(contest, cx)?.handing_to(Rc::clone(&self.outcome))))
    }
}

impl Scene for Cup {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        match press.nav {
            Some(Nav::Accept | Nav::Back) if self.played == self.rounds => Transition::Pop,
            Some(Nav::Back) if std::mem::replace(&mut self.leaving, true) => Transition::Pop,
            Some(Nav::Accept) => {
                self.leaving = false;
                let round = with_game!(game_of(self.played), G => self.round::<G>(cx));
                cx.report(round).unwrap_or(Transition::Stay)
            }
            _ => Transition::Stay,
        }
    }

    fn uncovered(&mut self, cx: &mut Context) {
        let Some(outcome) = self.outcome.take().map(Outcome::scored_by_place) else { return };
        self.totals.iter_mut().zip(&outcome.placings).for_each(|(total, placing)| *total += placing.points);
        self.played += 1;
        self.tabulate(Some(&outcome));
        if self.played == self.rounds {
            cx.play(effects::FANFARE);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let hints: &[_] = match self.played < self.rounds {
            true => &[
                (KeyHint::ACCEPT, "play"),
                (KeyHint::BACK, if self.leaving { "again to give up the Cup" } else { "leave" }),
            ],
            false => &[(KeyHint::ACCEPT, "done")],
        };
        let body = theme::page(canvas, cx, "The Cup", hints);
        self.draw_rounds(canvas);
        self.table.draw(canvas, body, 0);
    }
}
