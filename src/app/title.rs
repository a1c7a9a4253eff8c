//! The first screen: a cabinet for each game, and what else the arcade offers.

use std::time::Duration;

use super::attract::Attract;
use super::games::CABINETS;
use super::{cup, library};
use super::{rooms, settings};
use crate::controls::{Device, Nav, Press, Pressed};
use crate::gfx::{Canvas, Colour, Figure, Rect, Spot};
use crate::sound::{Cue, effects};
use crate::ui::{Cap, Context, Next, Scene, theme, turned};

struct Button {
    label: &'static str,
    blurb: &'static str,
    open: fn(&mut Context) -> Next,
}

const BUTTONS: &[Button] = &[
    Button {
        label: "The Cup",
        blurb: "A run of mazes and worms for a party, with a podium.",
        open: |cx| Next::push(cup::Entries::new(cx)),
    },
    Button {
        label: "Play together",
        blurb: "Open a room or join one, at home or over the Internet.",
        open: |cx| Next::push(rooms::menu(cx)),
    },
    Button {
        label: "Records",
        blurb: "Best times, high scores and saved replays.",
        open: |_| Next::push(library::page()),
    },
    Button {
        label: "Settings",
        blurb: "Sound, screen, players, keys and pads.",
        open: |cx| Next::push(settings::page(cx)),
    },
    Button { label: "Quit", blurb: "Close Coinbox.", open: |_| Next::Pop },
];
const ITEMS: usize = CABINETS.len() + BUTTONS.len();
/// The posters move at this many frames a second, which keeps the screen under 1% of a core.
const POSTER_RATE: f32 = 15.0;

const ATTRACT_AFTER: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Title {
    /// Among the cabinets, and after them the buttons.
    cursor: usize,
    places: [Rect; ITEMS],
    greeted: bool,
    /// When somebody last stirred.
    stirred: Duration,
    /// The posters' frame when they were last drawn.
    drawn: f32,
}

impl Title {
    fn choose(&self, press: &Press, cx: &mut Context) -> Next {
        cx.play(effects::ACCEPT);
        cx.cues.push(Cue::StopTune);
        // Whoever presses first is the first player.
        if let (Some(device @ Device::Pad(_)), [_]) = (press.device, &cx.party.members[..]) {
            cx.party.claim(0, device);
        }
        match CABINETS.get(self.cursor) {
            Some(cabinet) => Next::Push((cabinet.open)(cx)),
            None => (BUTTONS[self.cursor - CABINETS.len()].open)(cx),
        }
    }

    /// The nearest item in the other row.
    fn across(&self) -> usize {
        let others = if self.cursor < CABINETS.len() { CABINETS.len()..ITEMS } else { 0..CABINETS.len() };
        others
            .min_by_key(|&item| (self.places[item].centre().0 - self.places[self.cursor].centre().0).abs())
            .unwrap_or(0)
    }
}

impl Scene for Title {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Next {
        let before = self.cursor;
        self.stirred = cx.now;
        match (press.what, press.nav) {
            (Pressed::Pointer(at) | Pressed::Click(at), _) => {
                let Some(item) = self.places.iter().position(|place| place.contains(at)) else { return Next::Stay };
                self.cursor = item;
                if matches!(press.what, Pressed::Click(_)) {
                    return self.choose(press, cx);
                }
            }
            (_, Some(Nav::Accept)) => return self.choose(press, cx),
            (_, Some(Nav::Left)) => self.cursor = turned(before, -1, ITEMS),
            (_, Some(Nav::Right)) => self.cursor = turned(before, 1, ITEMS),
            (_, Some(Nav::Up | Nav::Down)) => self.cursor = self.across(),
            (_, Some(Nav::Back)) => self.cursor = ITEMS - 1,
            _ => {}
        }
        if self.cursor != before {
            cx.play(effects::MOVE);
        }
        Next::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Next {
        if !std::mem::replace(&mut self.greeted, true) {
            cx.cues.push(Cue::StartTune);
        }
        if cx.now >= self.stirred + ATTRACT_AFTER { Next::push(Attract::default()) } else { Next::Stay }
    }

    fn is_still(&self, cx: &Context) -> bool {
        self.drawn == poster_frame(cx)
    }

    fn uncovered(&mut self, cx: &mut Context) {
        self.stirred = cx.now;
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        theme::backdrop(canvas);
        theme::footer(
            canvas,
            cx,
            &[
                (Cap::Text("←↑↓→"), "move"),
                (Cap::ACCEPT, "choose"),
                (Cap::Key("F11"), "fullscreen"),
                (Cap::Key("F12"), "screenshot"),
            ],
        );
        let room = canvas.area().split_bottom(theme::FOOTER).0;
        let room = room.middle(624, room.h.min(400));
        let (logo, rest) = room.split_top(room.h - 226);
        draw_logo(canvas, logo);
        let (cabinets, rest) = rest.split_top(146);
        let (blurb, buttons) = rest.split_top(34);
        self.drawn = poster_frame(cx);
        let (count, seconds) = (CABINETS.len() as i32, self.drawn / POSTER_RATE);
        for (item, cabinet) in CABINETS.iter().enumerate() {
            let chosen = item == self.cursor;
            self.places[item] = cabinets.middle(124 * count, cabinets.h).cell((count, 1), item).inset(2, 0);
            let body = self.places[item].moved((0, if chosen { -4 } else { 0 }));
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
        let words = CABINETS
            .get(self.cursor)
            .map_or_else(|| BUTTONS[self.cursor - CABINETS.len()].blurb, |cabinet| cabinet.blurb);
        canvas.label(blurb, words, theme::PROSE.coloured(theme::INK).centred().shadowed());
        let count = BUTTONS.len() as i32;
        for (index, button) in BUTTONS.iter().enumerate() {
            let (item, place) =
                (CABINETS.len() + index, buttons.middle(124 * count, 26).cell((count, 1), index).inset(2, 0));
            let chosen = item == self.cursor;
            self.places[item] = place;
            theme::panel_edged(canvas, place, if chosen { theme::GOLD } else { theme::EDGE });
            canvas.label(
                place,
                button.label,
                theme::LABEL.coloured(if chosen { theme::GOLD } else { theme::INK }).centred(),
            );
        }
    }
}

fn poster_frame(cx: &Context) -> f32 {
    (cx.now.as_secs_f32() * POSTER_RATE + 0.1).floor()
}

fn draw_logo(canvas: &mut Canvas, area: Rect) {
    let style = theme::HEADING.sized(6);
    let word = area.middle(style.width("COINBOX"), 48);
    for side in [Rect { x: 0, w: word.x - 14, ..word }, Rect { x: word.right() + 10, w: canvas.area().w, ..word }] {
        theme::stripes(canvas, side.inset(0, 15));
    }
    canvas.label(word.moved((3, 6)), "COINBOX", style.coloured(theme::PINK));
    canvas.label(word, "COINBOX", style);
}

/// A stick and two buttons.
fn draw_desk(canvas: &mut Canvas, desk: Rect) {
    canvas.gradient(desk, theme::RAISED, theme::PANEL);
    let at = |x: f32, y: f32| Spot::from(desk.corner()) + Spot::new(x, y);
    canvas.figure(Figure::line(at(28.0, 16.0), at(28.0, 8.0), 3.0, theme::DIM));
    for (x, y, colour) in [(28.0, 7.0, theme::PINK), (70.0, 13.0, theme::CYAN), (86.0, 10.0, theme::GOLD)] {
        canvas.figure(Figure::disc(at(x, y), 4.5, colour).outlined(1.0, colour.mixed(Colour::BLACK, 0.6)));
    }
}
