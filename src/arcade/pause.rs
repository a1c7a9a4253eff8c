//! The pause menu of a local round.

use super::{Seating, player_page, seats, speed};
use crate::controls::{Nav, Press};
use crate::gfx::Canvas;
use crate::prefs::{EFFECTS_VOLUME, FULLSCREEN, MUSIC_VOLUME};
use crate::ui::{Context, HowToPlay, KeyHint, Menu, Page, Row, RowAction, link_row, setting_row, theme};

/// The round's [`Game::speed_after`](crate::play::Game::speed_after).
type Speeds<'a> = &'a dyn Fn(i32) -> Option<u32>;

/// What was chosen in the pause menu.
pub(super) enum Choice {
    /// With the speed changed by so many notches.
    Resume(i32),
    Restart,
    Leave,
    Other(RowAction),
}

enum Item {
    Speed,
    Choice(Choice),
}

/// The menu of a paused local round.
pub(super) struct Pause {
    /// What a round is called.
    round: &'static str,
    help: HowToPlay,
    /// Only the sum is ordered, so a speed that is put back costs no record.
    notches: i32,
    menu: Menu,
}

impl Pause {
    pub fn new(round: &'static str, help: HowToPlay) -> Self {
        Self { round, help, notches: 0, menu: Menu::default() }
    }

    fn rows(&self, speeds: Speeds<'_>, cx: &Context) -> Vec<Row<Item>> {
        let help = self.help;
        let players = cx.party.members.iter().map(|member| member.player).collect::<Vec<usize>>();
        let edit = move |cx: &Context| {
            let row = |&player: &usize| {
                link_row(&*cx.prefs.players[player].name, move |_| player_page(player, Seating::Fixed))
            };
            players.iter().map(row).collect()
        };
        let others = [
            link_row("How to play", move |_| help),
            link_row("Steering and buttons", |_| Page::new("Players", edit)),
            setting_row(&EFFECTS_VOLUME, cx),
            setting_row(&MUSIC_VOLUME, cx),
            setting_row(&FULLSCREEN, cx),
        ];
        let row = |choice: Choice, label: &str| Row::new(Item::Choice(choice), label);
        let mut rows = vec![
            row(Choice::Resume(self.notches), "Resume"),
            row(Choice::Restart, &format!("Restart the {}", self.round)),
        ];
        rows.extend(speeds(self.notches).map(|percent| speed::row(Item::Speed, percent)));
        rows.extend(others.map(|row| row.map(|act| Item::Choice(Choice::Other(act)))));
        rows.push(row(Choice::Leave, "Leave"));
        rows
    }

    pub fn press(&mut self, press: &Press, speeds: Speeds<'_>, cx: &mut Context) -> Option<(Choice, i32)> {
        if seats::reclaim(press, cx) {
            return None;
        }
        if press.pauses() || press.nav == Some(Nav::Back) {
            return Some((Choice::Resume(self.notches), 0));
        }
        match self.menu.press(press, self.rows(speeds, cx), cx)? {
            (Item::Choice(choice), way) => Some((choice, way)),
            (Item::Speed, way) => {
                if speeds(self.notches + way) != speeds(self.notches) {
                    self.notches += way;
                }
                None
            }
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, speeds: Speeds<'_>, cx: &Context) {
        theme::veil(canvas);
        let hints = [
            (KeyHint::Text("↑↓"), "move"),
            (KeyHint::Text("←→"), "change"),
            (KeyHint::ACCEPT, "choose"),
            (KeyHint::BACK, "resume"),
        ];
        theme::footer(canvas, cx, &hints);
        let rows = self.rows(speeds, cx);
        let lost = seats::stranded(cx);
        let note = lost.map(|name| {
            format!("{name}'s pad was unplugged. Plug it in and press its Go button, or take another pad or keys.")
        });
        let note_height = if note.is_some() { 3 * theme::PROSE.line_pitch() + 8 } else { 0 };
        let panel = canvas.area().centred(340, 56 + note_height + rows.len() as i32 * Menu::ROW);
        theme::panel(canvas, panel);
        let (title, rest) = panel.inset(10, 10).split_top(36);
        canvas.label(
            title.split_top(28).0,
            if note.is_some() { "Pad lost" } else { "Paused" },
            theme::HEADING.centred(),
        );
        let (told, list) = rest.split_top(note_height);
        canvas.paragraph(told, &note.unwrap_or_default(), theme::PROSE.coloured(theme::ORANGE).centred());
        self.menu.draw(canvas, list, &rows);
    }
}
