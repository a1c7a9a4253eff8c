//! The first screen: a cabinet for each game, and what else the arcade offers.

use std::ops::Range;
use std::time::Duration;

use super::attract::Attract;
use super::{cup, library, rooms, settings};
use crate::controls::{self, Device, Key, Nav, Press, Pressed};
use crate::games::ALL as GAMES;
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::sound::effects;
use crate::ui::{Context, KeyHint, Scene, Transition, cycle_index, theme};

struct Button {
    label: &'static str,
    blurb: &'static str,
    open: fn(&mut Context) -> Transition,
}

const BUTTONS: &[Button] = &[
    Button {
        label: "The Cup",
        blurb: "All three action games for a party, with twists and a podium.",
        open: |cx| Transition::push(cup::line_up(cx)),
    },
    Button {
        label: "Play together",
        blurb: "Open a room or join one, at home or over the Internet.",
        open: |cx| Transition::push(rooms::MultiplayerMenu::new(cx)),
    },
    Button {
        label: "Records",
        blurb: "Best times, high scores and saved replays.",
        open: |_| Transition::push(library::page()),
    },
    Button {
        label: "Settings",
        blurb: "Sound, screen, players, keys and pads.",
        open: |cx| Transition::push(settings::page(cx)),
    },
    Button { label: "Quit", blurb: "Close Coinbox.", open: |_| Transition::Pop },
];
const ATTRACT_AFTER: Duration = Duration::from_secs(30);

fn item_count() -> usize {
    GAMES.len() + BUTTONS.len()
}

/// The title screen.
pub struct Title {
    /// Among the cabinets, and after them the buttons.
    cursor: usize,
    /// Where each item was last drawn.
    places: Vec<Rect>,
    /// When the last press came.
    last_press: Duration,
}

impl Default for Title {
    fn default() -> Self {
        Self { cursor: 0, places: vec![Rect::default(); item_count()], last_press: Duration::ZERO }
    }
}

impl Title {
    fn choose(&self, press: &Press, cx: &mut Context) -> Transition {
        cx.play(effects::ACCEPT);
        // Whoever presses first is the first player.
        if let (Some(device @ Device::Pad(_)), [_]) = (press.device, &cx.party.members[..]) {
            cx.party.claim(0, device);
        }
        match GAMES.get(self.cursor) {
            Some(cabinet) => Transition::Push((cabinet.open)(cx)),
            None => (BUTTONS[self.cursor - GAMES.len()].open)(cx),
        }
    }

    /// The items of the cursor's row, and those of the other.
    fn rows(&self) -> (Range<usize>, Range<usize>) {
        let (cabinets, buttons) = (0..GAMES.len(), GAMES.len()..item_count());
        if cabinets.contains(&self.cursor) { (cabinets, buttons) } else { (buttons, cabinets) }
    }

    /// A row wraps round, so that no item is far from its first.
    fn along(&self, way: i32) -> usize {
        let row = self.rows().0;
        row.start + cycle_index(self.cursor - row.start, way, row.len())
    }

    /// The nearest item in the other row.
    fn across(&self) -> usize {
        let apart = |&item: &usize| (self.places[item].centre().0 - self.places[self.cursor].centre().0).abs();
        self.rows().1.min_by_key(apart).unwrap_or(0)
    }

    fn draw_cabinets(&mut self, canvas: &mut Canvas, area: Rect, seconds: f32) {
        for (item, cabinet) in GAMES.iter().enumerate() {
            let chosen = item == self.cursor;
            self.places[item] = place_in_row(area, item, GAMES.len());
            let body = self.places[item].translated((0, if chosen { -4 } else { 0 }));
            theme::panel_edged(canvas, body, if chosen { theme::GOLD } else { theme::EDGE });
            let (marquee, rest) = body.inset(4, 4).split_top(22);
            let (screen, desk) = rest.split_top(92);
            let (top, foot, ink) = if chosen {
                (theme::GOLD, theme::ORANGE, theme::NIGHT)
            } else {
                (theme::EDGE, theme::RAISED, theme::INK)
            };
            canvas.gradient(marquee.split_bottom(2).0, top, foot);
            canvas.label(marquee.split_bottom(2).0, cabinet.title, theme::LABEL.coloured(ink).centred());
            canvas.within(screen, |canvas| (cabinet.poster)(canvas, seconds));
            draw_desk(canvas, desk.split_top(2).1);
        }
    }

    fn draw_buttons(&mut self, canvas: &mut Canvas, area: Rect) {
        for (index, button) in BUTTONS.iter().enumerate() {
            let (item, place) = (GAMES.len() + index, place_in_row(area, index, BUTTONS.len()));
            let (edge, ink) = if item == self.cursor { (theme::GOLD, theme::GOLD) } else { (theme::EDGE, theme::INK) };
            self.places[item] = place;
            theme::panel_edged(canvas, place, edge);
            canvas.label(place, button.label, theme::LABEL.coloured(ink).centred());
        }
    }
}

impl Scene for Title {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let before = self.cursor;
        self.last_press = cx.now;
        if let Some(game) = numbered_game(press) {
            self.cursor = game;
            return self.choose(press, cx);
        }
        match (press.what, press.nav) {
            (Pressed::Pointer(at) | Pressed::Click(at), _) => {
                let Some(item) = self.places.iter().position(|place| place.contains(at)) else {
                    return Transition::Stay;
                };
                self.cursor = item;
                if matches!(press.what, Pressed::Click(_)) {
                    return self.choose(press, cx);
                }
            }
            (_, Some(Nav::Accept)) => return self.choose(press, cx),
            (_, Some(Nav::Left)) => self.cursor = self.along(-1),
            (_, Some(Nav::Right)) => self.cursor = self.along(1),
            (_, Some(Nav::Up | Nav::Down)) => self.cursor = self.across(),
            (_, Some(Nav::Back)) => self.cursor = item_count() - 1,
            _ => {}
        }
        if self.cursor != before {
            cx.play(effects::MOVE);
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if cx.now >= self.last_press + ATTRACT_AFTER { Transition::push(Attract::default()) } else { Transition::Stay }
    }

    fn uncovered(&mut self, cx: &mut Context) {
        self.last_press = cx.now;
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        theme::backdrop(canvas);
        theme::footer(
            canvas,
            cx,
            &[
                (KeyHint::Text("←↑↓→"), "move"),
                (KeyHint::ACCEPT, "choose"),
                (KeyHint::Key(&format!("1-{}", GAMES.len())), "a game"),
                (KeyHint::Key("F11"), "fullscreen"),
                (KeyHint::Key("F12"), "screenshot"),
            ],
        );
        let room = canvas.area().split_bottom(theme::FOOTER).0;
        let room = room.centred(624, room.h.min(400));
        let (logo, rest) = room.split_top(room.h - 226);
        draw_logo(canvas, logo);
        let (cabinets, rest) = rest.split_top(146);
        let (blurb, buttons) = rest.split_top(34);
        self.draw_cabinets(canvas, cabinets, cx.menu_time());
        let words =
            GAMES.get(self.cursor).map_or_else(|| BUTTONS[self.cursor - GAMES.len()].blurb, |cabinet| cabinet.blurb);
        canvas.label(blurb, words, theme::PROSE.coloured(theme::INK).centred().shadowed());
        self.draw_buttons(canvas, buttons.centred(buttons.w, 26));
    }
}

/// The game whose digit has been typed, or pressed on the number row, where some layouts need Shift to type it.
fn numbered_game(press: &Press) -> Option<usize> {
    let digit = match press.what {
        Pressed::Letter(letter) => letter.to_digit(10)? as usize,
        Pressed::Button(controls::Button::Key(key)) if key <= Key::Key9 => key as usize,
        _ => return None,
    };
    digit.checked_sub(1).filter(|&game| game < GAMES.len())
}

fn place_in_row(row: Rect, index: usize, count: usize) -> Rect {
    row.centred(row.w.min(124 * count as i32), row.h).cell((count as i32, 1), index).inset(2, 0)
}

fn draw_logo(canvas: &mut Canvas, area: Rect) {
    let style = theme::HEADING.sized(6);
    let word = area.centred(style.width("COINBOX"), 48);
    for side in [Rect { x: 0, w: word.x - 14, ..word }, Rect { x: word.right() + 10, w: canvas.area().w, ..word }] {
        theme::stripes(canvas, side.inset(0, 15));
    }
    canvas.label(word.translated((3, 6)), "COINBOX", style.coloured(theme::PINK));
    canvas.label(word, "COINBOX", style);
}

/// A stick and two buttons.
fn draw_desk(canvas: &mut Canvas, desk: Rect) {
    canvas.gradient(desk, theme::RAISED, theme::PANEL);
    let at = |x: f32, y: f32| Vec2f::from(desk.corner()) + Vec2f::new(x, y);
    canvas.shape(Sdf::line(at(28.0, 16.0), at(28.0, 8.0), 3.0, theme::DIM));
    for (x, y, colour) in [(28.0, 7.0, theme::PINK), (70.0, 13.0, theme::CYAN), (86.0, 10.0, theme::GOLD)] {
        canvas.shape(Sdf::disc(at(x, y), 4.5, colour).outlined(1.0, colour.lerp(Colour::BLACK, 0.6)));
    }
}
