//! A screen's controls, shown as the keys or the pad buttons that are in use.

use std::fmt::{self, Display};

use super::{Context, theme};
use crate::controls::{Action, Button, Device, KeyCap, Nav, PadButton};
use crate::gfx::{Canvas, Point, Rect, Style};

const GAP: i32 = 14;

/// A button and what it does.
pub type Hint<'a> = (KeyHint<'a>, &'a str);

/// The button in a [`Hint`], which is shown as a key or as a pad's button by what is in use.
#[derive(Clone, Copy)]
pub enum KeyHint<'a> {
    /// A menu button. Its hint can also be clicked.
    Nav(Nav),
    Pause,
    /// The first player's own buttons for up to four actions.
    Own(&'a [Action]),
    /// As [`KeyHint::Own`], shown only to those on a pad.
    Pad(&'a [Action]),
    /// Up to four buttons that cannot be rebound, shown only to those on a pad.
    PadButtons(&'a [PadButton]),
    /// Shown as it is, such as "↑↓".
    Text(&'a str),
    /// Shown only to those on the keyboard.
    Key(&'a str),
}

impl KeyHint<'_> {
    pub(crate) const ACCEPT: Self = Self::Nav(Nav::Accept);
    pub(crate) const BACK: Self = Self::Nav(Nav::Back);
    pub(crate) const MORE: Self = Self::Nav(Nav::More);
    pub(crate) const GO: Self = Self::Own(&[Action::Go]);
    pub(crate) const BRAKE: Self = Self::Own(&[Action::Brake]);
    pub(crate) const STEER: Self = Self::Own(&[Action::Left, Action::Up, Action::Down, Action::Right]);
}

/// Draws hints in one line, centred in `area`, which is in units of the whole canvas.
pub fn draw_hints(canvas: &mut Canvas, cx: &Context, area: Rect, hints: &[Hint<'_>]) {
    let width = |style: Style| {
        shown(hints, cx).map(|(_, face, text)| cap_width(face) + 5 + style.width(text) + GAP).sum::<i32>() - GAP
    };
    // Some pads' buttons have long names.
    let style = theme::PROSE.shrunk_until(|style| width(style) <= area.w);
    let mut x = area.x.max(area.centre().0 - width(style) / 2);
    let y = area.centre().1;
    for (cap, face, text) in shown(hints, cx) {
        let used = draw_cap(canvas, (x, y - 7), face) + 5;
        let width = used + canvas.label(Rect::new(x + used, y - 7, style.width(text), 14), text, style);
        match cap {
            KeyHint::Nav(nav) => cx.add_click_target(Rect::new(x, area.y, width, area.h), nav),
            KeyHint::Pause => cx.add_click_target(Rect::new(x, area.y, width, area.h), Nav::Back),
            KeyHint::Own(_) | KeyHint::Pad(_) | KeyHint::PadButtons(_) | KeyHint::Text(_) | KeyHint::Key(_) => {}
        }
        x += width + GAP;
    }
}

/// Draws hints one under another, from the top of `area`, `pitch` apart.
pub fn list_hints(canvas: &mut Canvas, cx: &Context, area: Rect, pitch: i32, hints: &[Hint<'_>]) {
    let widest = shown(hints, cx).map(|(_, face, _)| cap_width(face)).max().unwrap_or(0);
    for (line, (_, face, text)) in (0..).zip(shown(hints, cx)) {
        let row = Rect { y: area.y + line * pitch, h: 14, ..area };
        draw_cap(canvas, (row.x + widest - cap_width(face), row.y), face);
        canvas.label(row.split_left(widest + 8).1, text, theme::PROSE);
    }
}

/// Draws a key cap 14 high, and returns its width.
pub fn draw_cap(canvas: &mut Canvas, (x, y): Point, face: impl Display) -> i32 {
    let cap = Rect::new(x, y, cap_width(&face), 14);
    theme::rounded(canvas, cap, theme::FAINT);
    theme::rounded(canvas, Rect { h: 12, ..cap }, theme::INK);
    canvas.label(Rect { h: 12, ..cap }.translated((1, 1)), face, theme::LABEL.coloured(theme::NIGHT).centred());
    cap.w
}

pub fn cap_width(face: impl Display) -> i32 {
    struct Letters(i32);
    impl fmt::Write for Letters {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += theme::LABEL.width(text);
            Ok(())
        }
    }
    let mut letters = Letters(6);
    let _ = fmt::write(&mut letters, format_args!("{face}"));
    letters.0
}

/// What is written on a key cap.
#[derive(Clone, Copy)]
enum Face<'a> {
    Text(&'a str),
    Buttons([Option<KeyCap>; 4]),
}

impl Display for Face<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let caps = match self {
            Self::Text(text) => return text.fmt(out),
            Self::Buttons(buttons) => buttons.iter().flatten(),
        };
        let gap = if caps.clone().all(|cap| cap_width(cap) == cap_width('↑')) { "" } else { " " };
        for (index, cap) in caps.enumerate() {
            write!(out, "{}{cap}", if index > 0 { gap } else { "" })?;
        }
        Ok(())
    }
}

fn shown<'a>(hints: &[Hint<'a>], cx: &Context) -> impl Iterator<Item = (KeyHint<'a>, Face<'a>, &'a str)> {
    hints.iter().filter_map(|&(cap, text)| Some((cap, face(cap, cx)?, text)))
}

fn face<'a>(cap: KeyHint<'a>, cx: &Context) -> Option<Face<'a>> {
    let pad = cx.controls.pad_in_use().map(Device::Pad);
    let buttons = |device: Device, actions: &[Action]| {
        let first = |index: usize| cx.key_cap(device, *actions.get(index)?);
        Some(std::array::from_fn(first)).filter(|buttons| *buttons != [None; 4]).map(Face::Buttons)
    };
    let (key, action) = match cap {
        KeyHint::Text(text) => (text, None),
        KeyHint::Key(text) => return pad.is_none().then_some(Face::Text(text)),
        KeyHint::Pad(actions) => return buttons(pad?, actions),
        KeyHint::PadButtons(fixed) => {
            let pad = pad?;
            let cap = |index: usize| Some(cx.controls.key_cap(pad, Button::Pad(*fixed.get(index)?)));
            return Some(Face::Buttons(std::array::from_fn(cap)));
        }
        KeyHint::Own(actions) => {
            let mut keys = cx.party.members.iter().map(|member| member.device);
            let keys = keys.find(|device| matches!(device, Device::Keys(_))).unwrap_or(Device::Keys(0));
            return buttons(pad.unwrap_or(keys), actions);
        }
        KeyHint::Pause => ("Esc", Some(Action::Pause)),
        KeyHint::Nav(Nav::Accept) => ("Enter", Some(Action::Go)),
        KeyHint::Nav(Nav::Back) => ("Esc", Some(Action::Brake)),
        KeyHint::Nav(Nav::More) => ("Tab", Some(Action::More)),
        KeyHint::Nav(Nav::Up) => ("↑", None),
        KeyHint::Nav(Nav::Down) => ("↓", None),
        KeyHint::Nav(Nav::Left) => ("←", None),
        KeyHint::Nav(Nav::Right) => ("→", None),
    };
    Some(pad.zip(action).and_then(|(pad, action)| buttons(pad, &[action])).unwrap_or(Face::Text(key)))
}
