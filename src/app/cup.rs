//! The Cup: one party through maze and worm rounds by turns, with standings and a podium.

use std::rc::Rc;

use anyhow::{Context as _, Result};

use super::games::cup_games;
use crate::arcade::{OutcomeSlot, PartyMenu, SKILLS, ScoreLine, Scoreboard, players_row, seats, skill_of};
use crate::controls::{Nav, Press};
use crate::gfx::Canvas;
use crate::play::{MatchDirector, NextStage, add_bots};
use crate::prefs::Setting;
use crate::registry::ActionGame;
use crate::sim::{Outcome, PlayerInfo, Seat};
use crate::sound::Fanfare;
use crate::ui::{Context, KeyHint, Ordinal, Scene, Transition, link_row, setting_row, theme};

pub const ROUNDS: Setting = Setting::number("cup", "rounds", "Rounds", 2..=20, 6)
    .in_steps_of(2)
    .with_help("Maze Race and Worm Race by turns. Each player that you beat in a round is a point.");
const BOTS: Setting =
    Setting::number("cup", "bots", "Bots", 0..=22, 3).with_help("How many computer players take part.");
const SKILL: Setting = Setting::choice("cup", "skill", "Bot skill", SKILLS, 1).with_help("How well they play.");
pub const SETTINGS: &[&Setting] = &[&ROUNDS, &BOTS, &SKILL];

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

/// The scene between a Cup's rounds, which shows the standings.
struct Cup {
    players: Vec<PlayerInfo>,
    director: MatchDirector<Seat>,
    rounds: u32,
    outcome: OutcomeSlot,
    scoreboard: Scoreboard,
    /// Whether Back has been pressed once.
    is_leaving: bool,
}

impl Cup {
    fn new(cx: &mut Context) -> Self {
        let mut players = cx.players();
        let bots = cx.prefs.get(&BOTS).max(2 - players.len() as i32);
        add_bots(&mut players, bots as usize, skill_of(&SKILL, &cx.prefs));
        let rounds = cx.prefs.get(&ROUNDS) as u32;
        let mut director = MatchDirector::default();
        director.begin_cup(rounds, cx.rng.below(1000));
        let mut cup = Self {
            players,
            director,
            rounds,
            outcome: OutcomeSlot::default(),
            scoreboard: Scoreboard::default(),
            is_leaving: false,
        };
        cup.update_scoreboard(None);
        cup
    }

    /// The game of the next round, and the seed of its level.
    fn next_leg(&self) -> Option<(&'static dyn ActionGame, u64)> {
        let Some(NextStage::Cup(leg)) = self.director.next_stage() else { return None };
        leg.pick(&cup_games())
    }

    fn update_scoreboard(&mut self, last: Option<&Outcome>) {
        let line = |(seat, player): (Seat, &PlayerInfo)| {
            let placing = last.and_then(|outcome| outcome.placings.get(seat));
            ScoreLine {
                player: player.clone(),
                team: None,
                place: 1,
                result: placing.map_or(String::new(), |placing| format!("{} last round", Ordinal(placing.place))),
                gained: placing.map_or(0, |placing| placing.points),
                total: self.director.score(seat).points,
            }
        };
        let lines = self.players.iter().enumerate().map(line).collect();
        self.scoreboard = Scoreboard { lines, ranked: true, ..Scoreboard::default() };
        self.scoreboard.conclude(self.director.prize());
        if let Some((game, _)) = self.next_leg() {
            let number = self.director.rounds_scored() + 1;
            self.scoreboard.headline = format!("Round {number} of {}: {}", self.rounds, game.title());
            self.scoreboard.podium = false;
        }
    }

    /// A lamp for each round, in the header: lit once it is played.
    fn draw_rounds(&self, canvas: &mut Canvas) {
        let (count, bar) = (self.rounds as i32, canvas.area().split_top(theme::HEADER - 6).0.inset(14, 10));
        for round in 0..self.rounds {
            let lamp = bar.split_right(18 * count).1.cell((count, 1), round as usize).inset(2, 0);
            theme::rounded(
                canvas,
                lamp,
                if round <= self.director.rounds_scored() { theme::GOLD } else { theme::EDGE },
            );
            theme::rounded(
                canvas,
                lamp.inset(2, 2),
                if round < self.director.rounds_scored() { theme::GOLD } else { theme::NIGHT },
            );
        }
    }

    fn start_round(&self, cx: &mut Context) -> Result<Transition> {
        let (game, level_seed) = self.next_leg().context("there is no game for a Cup")?;
        Ok(Transition::Push(game.single_round(self.players.clone(), level_seed, Rc::clone(&self.outcome), cx)?))
    }
}

impl Scene for Cup {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        match press.nav {
            Some(Nav::Accept | Nav::Back) if self.director.is_over() => Transition::Pop,
            Some(Nav::Back) if std::mem::replace(&mut self.is_leaving, true) => Transition::Pop,
            Some(Nav::Accept) => {
                self.is_leaving = false;
                let round = self.start_round(cx);
                cx.report(round).unwrap_or(Transition::Stay)
            }
            _ => Transition::Stay,
        }
    }

    fn uncovered(&mut self, cx: &mut Context) {
        let Some(outcome) = self.outcome.take() else { return };
        let seats: Vec<Seat> = (0..self.players.len()).collect();
        self.director.score_cup_round(&seats, &outcome);
        self.update_scoreboard(Some(&self.director.worth(&outcome)));
        if self.director.is_over() {
            cx.fanfare(Fanfare::Champion);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let hints: &[_] = match !self.director.is_over() {
            true => &[
                (KeyHint::ACCEPT, "play"),
                (KeyHint::BACK, if self.is_leaving { "again to give up the Cup" } else { "leave" }),
            ],
            false => &[(KeyHint::ACCEPT, "done")],
        };
        let body = theme::page(canvas, cx, "The Cup", hints);
        self.draw_rounds(canvas);
        self.scoreboard.draw(canvas, body, 0);
    }
}
