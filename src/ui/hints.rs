//! The line that shows a screen's controls, as the keys or the pad buttons that are in use.

use std::fmt::{self, Display};

use super::{Context, theme};
use crate::controls::{Action, Button, Device, Nav};
use crate::gfx::{Canvas, Point, Rect};

/// A button and what it does.
pub type Hint<'a> = (Cap<'a>, &'a str);

#[derive(Clone, Copy)]
pub enum Cap<'a> {
    /// It can also be clicked.
    Nav(Nav),
    Pause,
    /// The first player's own button for [`Action::Go`].
    Go,

    /// Shown as it is, such as "↑↓".
    Text(&'a str),
    /// Shown only to those on the keyboard.
    Key(&'a str),
}

impl Cap<'_> {
    pub const ACCEPT: Self = Self::Nav(Nav::Accept);
    pub const BACK: Self = Self::Nav(Nav::Back);
    pub const MORE: Self = Self::Nav(Nav::More);
}

/// Centred in `area`, which is in units of the whole canvas.
pub fn draw_hints(canvas: &mut Canvas, cx: &Context, area: Rect, hints: &[Hint<'_>]) {
    const GAP: i32 = 14;
    let shown = || hints.iter().filter_map(|&(cap, text)| Some((cap, face(cap, cx)?, text)));
    let width: i32 = shown().map(|(_, face, text)| face.width() + 5 + theme::PROSE.width(text) + GAP).sum();
    let (mut x, y) = (area.x.max(area.centre().0 - (width - GAP) / 2), area.centre().1);
    for (cap, face, text) in shown() {
        let cap_width = draw_cap(canvas, (x, y - 7), face, face.width()) + 5;
        let width = cap_width + canvas.text((x + cap_width, y - 7), text, theme::PROSE);
        match cap {
            Cap::Nav(nav) => cx.add_shortcut(Rect::new(x, area.y, width, area.h), nav),
            Cap::Pause => cx.add_shortcut(Rect::new(x, area.y, width, area.h), Nav::Back),
            Cap::Go | Cap::Text(_) | Cap::Key(_) => {}
        }
        x += width + GAP;
    }
}

/// A key cap 14 high. Gives `width` back.
pub fn draw_cap(canvas: &mut Canvas, (x, y): Point, face: impl Display, width: i32) -> i32 {
    let cap = Rect::new(x, y, width, 14);
    theme::rounded(canvas, cap, theme::FAINT);
    theme::rounded(canvas, Rect { h: 12, ..cap }, theme::INK);
    canvas.label(Rect { h: 12, ..cap }.moved((1, 1)), face, theme::LABEL.coloured(theme::NIGHT).centred());
    width
}

#[derive(Clone, Copy)]
enum Face<'a> {
    Text(&'a str),
    Button(Button),
}

impl Face<'_> {
    fn width(self) -> i32 {
        struct Letters(i32);
        impl fmt::Write for Letters {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0 += theme::LABEL.width(text);
                Ok(())
            }
        }
        let mut letters = Letters(6);
        let _ = fmt::write(&mut letters, format_args!("{self}"));
        letters.0
    }
}

impl Display for Face<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(out),
            Self::Button(button) => button.fmt(out),
        }
    }
}

fn face<'a>(cap: Cap<'a>, cx: &Context) -> Option<Face<'a>> {
    let pad = cx.controls.pad_in_use().map(Device::Pad);
    let (key, action) = match cap {
        Cap::Text(text) => (text, None),
        Cap::Key(text) => return pad.is_none().then_some(Face::Text(text)),
        Cap::Go => {
            let device = pad.or(cx.party.members.first().map(|member| member.device))?;
            return cx.controls.buttons(device, Action::Go, &cx.prefs.bindings).next().map(Face::Button);
        }
        Cap::Pause => ("Esc", Some(Action::Pause)),
        Cap::Nav(Nav::Accept) => ("Enter", Some(Action::Go)),
        Cap::Nav(Nav::Back) => ("Esc", Some(Action::Brake)),
        Cap::Nav(Nav::More) => ("Tab", Some(Action::More)),
        Cap::Nav(Nav::Up) => ("↑", None),
        Cap::Nav(Nav::Down) => ("↓", None),
        Cap::Nav(Nav::Left) => ("←", None),
        Cap::Nav(Nav::Right) => ("→", None),
    };
    let button = pad.zip(action).and_then(|(pad, action)| cx.controls.buttons(pad, action, &cx.prefs.bindings).next());
    Some(button.map_or(Face::Text(key), Face::Button))
}
