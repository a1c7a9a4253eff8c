//! The viewer's menu, which is also its victory screen.

use super::art::{self, team_colour};
use super::{LocalMatch, Viewer};
use crate::controls::{Nav, Press};
use crate::games::zappy::recording::EXTENSION;
use crate::games::zappy::rules::{RESOURCES, WINNERS};
use crate::games::zappy::screens::{self, HOW_TO_PLAY};
use crate::gfx::{Canvas, Rect};
use crate::ui::{Clock, Context, Menu, Row, Transition, cycle_index, theme};

const SKIP_UNITS: f64 = 300.0;

/// A row of the viewer's menu.
#[derive(Clone)]
pub enum Choice {
    Resume,
    Again,
    Speed,
    Zoom,
    Skip,
    Console,
    /// A line for the console.
    Tell(&'static str),
    Hatch,
    Drop,
    Save,
    Help,
    Leave,
}

impl Viewer {
    pub(super) fn rows(&mut self) -> Vec<Row<Choice>> {
        let over = self.world.winner.is_some();
        let local = self.source.local().is_some();
        let mut rows = Vec::new();
        if over && local {
            rows.push(Row::new(Choice::Again, "Play again"));
        }
        if local && !over && self.own.is_none() {
            rows.push(Row::new(Choice::Hatch, "Take a player"));
        }
        rows.insert(usize::from(over && local), Row::new(Choice::Resume, if over { "Look around" } else { "Resume" }));
        if !over {
            rows.push(Row::new(Choice::Speed, "Speed").with_adjustable_value(self.world.frequency));
            rows.push(
                Row::new(Choice::Zoom, "Zoom").with_adjustable_value(self.camera.map_or(0, |camera| camera.cell)),
            );
        }
        if self.source.playback().is_some() {
            rows.push(Row::new(Choice::Skip, "Time").with_adjustable_value(self.world.units as u64));
        }
        if self.has_console() && !over {
            let (line, label) = if self.world.is_paused { ("resume", "Let time run") } else { ("pause", "Stop time") };
            rows.push(Row::new(Choice::Tell(line), label));
            rows.push(Row::new(Choice::Tell("step"), "Step 7 units"));
            rows.push(Row::new(Choice::Console, "Console").with_value("/"));
        }
        if self.own.is_some() {
            rows.push(Row::new(Choice::Drop, "Put down").with_adjustable_value(RESOURCES[self.to_drop]));
        }
        if local {
            rows.push(Row::new(Choice::Save, "Save the recording"));
        }
        if !over {
            rows.push(Row::new(Choice::Help, "How to play"));
        }
        rows.push(Row::new(Choice::Leave, "Leave"));
        rows
    }

    pub(super) fn press_in_menu(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let rows = self.rows();
        let backs_out = press.pauses() || press.nav == Some(Nav::Back);
        let chosen = if backs_out {
            Some((Choice::Resume, 0))
        } else {
            self.menu.as_mut().and_then(|menu| menu.press(press, rows, cx))
        };
        let Some((choice, way)) = chosen else { return Transition::Stay };
        let onwards = if way < 0 { -1 } else { 1 };
        match choice {
            Choice::Resume => self.menu = None,
            Choice::Again => return Transition::replace(screens::start_match(self.has_played, cx)),
            Choice::Speed => self.change_speed(onwards),
            Choice::Zoom => self.zoom(onwards),
            Choice::Skip => {
                if let Some(playback) = self.source.playback() {
                    cx.report(playback.skip(SKIP_UNITS * f64::from(onwards), &mut self.world));
                }
                self.ended = false;
            }
            Choice::Console => self.open_console(),
            Choice::Tell(line) => {
                self.send_to_console(line);
                self.menu = None;
            }
            Choice::Hatch => {
                let team = self.world.teams.first().map(|team| team.name.clone()).unwrap_or_default();
                if self.join(&team, None) {
                    self.menu = None;
                } else {
                    cx.notify("The team has no egg left.");
                }
            }
            Choice::Drop if way != 0 => self.to_drop = cycle_index(self.to_drop, way, RESOURCES.len()),
            Choice::Drop => {
                if let Some(LocalMatch { game, contest: Some(contest), .. }) = self.source.local() {
                    contest.put_down(game, self.to_drop);
                }
                self.menu = None;
            }
            Choice::Save => {
                if let Some(local) = self.source.local() {
                    cx.save_dated(screens::RECORDINGS, "zappy", EXTENSION, &local.tape);
                    if local.is_tape_full() {
                        cx.notify("The match outgrew its recording, so only its first part is in the file.");
                    }
                }
            }
            Choice::Help => return Transition::push(HOW_TO_PLAY),
            Choice::Leave => return Transition::Pop,
        }
        Transition::Stay
    }

    pub(super) fn draw_menu(&mut self, canvas: &mut Canvas, field: Rect) {
        let rows = self.rows();
        let time = self.contest().map(|contest| contest.time).filter(|_| self.has_own_team_won());
        let Some(menu) = &mut self.menu else { return };
        let crown = if self.world.winner.is_some() { 130 } else { 0 };
        let (top, panel) = field.centred(290, rows.len() as i32 * Menu::ROW + 16 + crown).split_top(crown);
        if let Some(winner) = &self.world.winner {
            canvas.fill(field, theme::NIGHT.faded(0.7));
            let team = self.world.teams.iter().position(|team| team.name == *winner).unwrap_or(0);
            let (words, stage) = Rect { x: field.x + 8, w: field.w - 16, ..top }.split_top(56);
            let verdict = if self.has_played && team != 0 { "GAME OVER" } else { "VICTORY" };
            theme::banner(canvas, words.split_top(30).0, verdict, theme::HEADING.sized(3));
            canvas.label(
                words.split_top(34).1,
                format_args!("{winner} won"),
                theme::LABEL.sized(2).coloured(team_colour(team)).centred(),
            );
            let (result, stage) = stage.split_top(20);
            if let Some((race, time)) = self.race.as_ref().zip(time) {
                let best = match race.best {
                    Some(best) if !race.is_new_best => format!("Your best is {:.1}.", Clock(best)),
                    _ => "That is your best!".to_owned(),
                };
                canvas.label(
                    result,
                    format_args!("It took {:.1}. {best}", Clock(time)),
                    theme::LABEL.coloured(theme::GOLD).centred(),
                );
            }
            for index in 0..WINNERS {
                let hop = ((self.world.seconds * 6.0 + index as f32).sin().max(0.0) * 8.0) as i32;
                let spot =
                    stage.centred(270, 44).cell((WINNERS as i32, 1), index).centred(30, 33).translated((0, 2 - hop));
                canvas.stretched(&art::winner(team), spot, 1.0);
            }
        }
        theme::panel(canvas, panel);
        menu.draw(canvas, panel.inset(8, 8), &rows);
    }
}
