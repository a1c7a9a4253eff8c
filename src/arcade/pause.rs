//! The pause menu, and showing the party its own controls.

use super::{Playable, Seating, player_page, seats};
use crate::controls::{Nav, Press};
use crate::gfx::{Canvas, Rect};
use crate::prefs::{EFFECTS_VOLUME, FULLSCREEN};
use crate::sim::Entrant;
use crate::ui::{Act, Cap, Context, Lesson, Menu, Page, Row, badge, draw_cap, draw_hints, opens, setting_row, theme};

const LINE: i32 = 16;

pub(super) enum Choice {
    Resume,
    Restart,
    Leave,
    Other(Act),
}

#[derive(Default)]
pub(super) struct Pause {
    menu: Menu,
}

impl Pause {
    fn rows<G: Playable>(cx: &Context) -> Vec<Row<Choice>> {
        let players = cx.party.members.iter().map(|member| member.player).collect::<Vec<usize>>();
        let edit = move |cx: &Context| {
            let row =
                |&player: &usize| opens(&*cx.prefs.players[player].name, move |_| player_page(player, Seating::Fixed));
            players.iter().map(row).collect()
        };
        let others = [
            opens("How to play", |_| how_to_play::<G>()),
            opens("Steering and buttons", |_| Page::new("Players", edit)),
            setting_row(&EFFECTS_VOLUME, cx),
            setting_row(&FULLSCREEN, cx),
        ];
        let mut rows =
            vec![Row::new(Choice::Resume, "Resume"), Row::new(Choice::Restart, format!("Restart the {}", G::ROUND))];
        rows.extend(others.map(|row| row.map(Choice::Other)));
        rows.push(Row::new(Choice::Leave, "Leave"));
        rows
    }

    pub fn press<G: Playable>(&mut self, press: &Press, cx: &mut Context) -> Option<(Choice, i32)> {
        if seats::reclaim(press, cx) {
            return None;
        }
        if press.pauses() || press.nav == Some(Nav::Back) {
            return Some((Choice::Resume, 0));
        }
        self.menu.press(press, Self::rows::<G>(cx), cx)
    }

    pub fn draw<G: Playable>(&mut self, canvas: &mut Canvas, cx: &Context) {
        theme::veil(canvas);
        theme::footer(canvas, cx, &[(Cap::Text("↑↓"), "move"), (Cap::ACCEPT, "choose"), (Cap::BACK, "resume")]);
        let rows = Self::rows::<G>(cx);
        let lost = seats::stranded(cx);
        let note = lost.map(|name| {
            format!("{name}'s pad was unplugged. Plug it in and press its Go button, or take another pad or keys.")
        });
        let note_height = if note.is_some() { 3 * theme::PROSE.line_pitch() + 8 } else { 0 };
        let panel = canvas.area().middle(340, 56 + note_height + rows.len() as i32 * Menu::ROW);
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

/// A bar along the top that reminds `people`, who are the party in its order, of their buttons, two at a time.
pub fn draw_reminder<G: Playable>(canvas: &mut Canvas, people: &[Entrant], cx: &Context) {
    let bar = canvas.area().split_top(2 * LINE).0;
    let first = 2 * (cx.now.as_secs() as usize % people.len().div_ceil(2).max(1));
    let shown = &people[first..people.len().min(first + 2)];
    canvas.fill(bar, theme::PANEL);
    canvas.fill(bar.split_bottom(1).1, theme::EDGE);
    let (lines, pause) = bar.inset(8, 0).split_right(90);
    draw_controls::<G>(canvas, lines.middle(lines.w, shown.len() as i32 * LINE - 2), shown, first, cx);
    draw_hints(canvas, cx, pause, &[(Cap::Pause, "pause")]);
}

/// One line for each of `people`, who are the party from its `first` member on. Gives the height used.
fn draw_controls<G: Playable>(canvas: &mut Canvas, area: Rect, people: &[Entrant], first: usize, cx: &Context) -> i32 {
    let widest = people.iter().map(|entrant| theme::LABEL.width(&entrant.name)).max().unwrap_or(0);
    let names = 20 + widest.clamp(72, 96);
    for (line, (entrant, member)) in (0..).zip(people.iter().zip(cx.party.members.iter().skip(first))) {
        let player = &cx.prefs.players[member.player];
        let (name, rest) = Rect { y: area.y + line * LINE, h: 14, ..area }.split_left(names);
        badge::name(canvas, entrant, name);
        let mut x = rest.x + 4;
        for &(actions, meaning) in G::legend(player) {
            let first = x;
            for button in actions
                .iter()
                .filter_map(|&action| cx.controls.buttons(member.device, action, &cx.prefs.bindings).next())
            {
                x += draw_cap(canvas, (x, rest.y), button.cap()) + 2;
            }
            if x > first {
                x += canvas.label(Rect { x: x + 2, w: rest.right() - x, ..rest }, meaning, theme::PROSE) + 12;
            }
        }
    }
    people.len() as i32 * LINE
}

pub fn how_to_play<G: Playable>() -> Lesson {
    Lesson { game: G::TITLE, teach: teach::<G> }
}

fn teach<G: Playable>(canvas: &mut Canvas, area: Rect, cx: &Context) {
    let people = cx.entrants();
    let controls = draw_controls::<G>(canvas, area, &people[..people.len().min(G::MOST_SEATS)], 0, cx);
    Lesson::draw_tips(canvas, area.split_top(controls).1, G::HOW_TO_PLAY);
}
