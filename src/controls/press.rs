//! What the platform reports, and the presses that scenes get.

use std::time::Duration;

use super::{Action, Button, Key, KeyLabels, PadButton, PadStyle};
use crate::gfx::Point;

/// A raw input event from the platform.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Down or up. Auto-repeat comes as more downs.
    Key(Key, bool),
    Letter(char),
    /// The keyboard's layout, at the start and whenever it changes.
    KeyLabels(KeyLabels),
    FocusLost,
    PadFound {
        pad: usize,
        name: String,
        style: PadStyle,
    },
    PadLost(usize),
    /// How far it is pushed, from 0 to 1.
    Pad(usize, PadButton, f32),
    /// In units of the interface, as is the place of a click.
    Pointer(Point),
    Click(Point),
    /// The left button has been let go.
    ClickEnded,
    MiddleClick,
    RightClick,
    /// Notches towards the user.
    Wheel(i32),
}

/// Where pasted text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PasteSource {
    Clipboard,
    /// The text that was last selected, on X11. Elsewhere it is the clipboard.
    Selection,
}

/// A request that a pad should shake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rumble {
    pub pad: usize,
    /// From 0 to 1.
    pub strength: f32,
    pub length: Duration,
}

/// What one player plays with: a set of keys or a pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// One of the sets of keys.
    Keys(usize),
    Pad(usize),
}

/// What a press means in a menu. The keys for these are fixed, since they work on every layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nav {
    Up,
    Down,
    Left,
    Right,
    Accept,
    Back,
    /// The screen's extra command.
    More,
}

/// The input that made a [`Press`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pressed {
    Button(Button),
    /// Follows the press of the key that typed it. Never a control code.
    Letter(char),
    Pointer(Point),
    Click(Point),
    MiddleClick,
    Wheel(i32),
    /// The mouse asked for the press's `nav`.
    Shortcut,
    /// The window lost the keyboard.
    FocusLost,
}

/// One input as a scene gets it, with its meanings in a menu and in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Press {
    pub what: Pressed,
    pub nav: Option<Nav>,
    /// Whose button it is. Every button of a pad is that pad's.
    pub device: Option<Device>,
    pub action: Option<Action>,
    /// Made by holding the button.
    pub repeat: bool,
}

impl Press {
    pub(super) fn of(what: Pressed) -> Self {
        Self { what, nav: None, device: None, action: None, repeat: false }
    }

    pub(crate) fn shortcut(nav: Nav) -> Self {
        Self { nav: Some(nav), ..Self::of(Pressed::Shortcut) }
    }

    pub(crate) fn is_key(&self, key: Key) -> bool {
        self.what == Pressed::Button(Button::Key(key))
    }

    /// Whether it asks for a pause in play, where a pad's Back button is the brake.
    pub(crate) fn pauses(&self) -> bool {
        let back = self.nav == Some(Nav::Back) && self.action.is_none();
        !self.repeat && (back || self.action == Some(Action::Pause) || self.is_key(Key::Pause))
    }
}
