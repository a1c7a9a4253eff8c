//! Everything that can be bound, and its name in the preferences.

use std::fmt;

pub use minifb::Key;

/// A key or a pad's button: anything that can be bound to an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Key(Key),
    Pad(PadButton),
}

/// A button, or one direction of a stick. Face buttons are named as on an Xbox pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    A,
    B,
    X,
    Y,
    L1,
    R1,
    L2,
    R2,
    L3,
    R3,
    Select,
    Start,
    Up,
    Down,
    Left,
    Right,
    StickUp,
    StickDown,
    StickLeft,
    StickRight,
    AimUp,
    AimDown,
    AimLeft,
    AimRight,
    /// On a pad that does not say which button is which. Counted from 1.
    Numbered(u8),
}

/// Escape, F11 and F12 are left out: they always pause, go fullscreen and take a screenshot.
#[rustfmt::skip]
const KEYS: &[Key] = {
    use Key::*;
    &[
        Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q,
        R, S, T, U, V, W, X, Y, Z, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F13, F14, F15, Down, Left, Right, Up,
        Apostrophe, Backquote, Backslash, Comma, Equal, LeftBracket, Minus, Period, RightBracket, Semicolon, Slash,
        Backspace, Delete, End, Enter, Home, Insert, Menu, PageDown, PageUp, Pause, Space, Tab, NumLock, CapsLock,
        ScrollLock, LeftShift, RightShift, LeftCtrl, RightCtrl, NumPad0, NumPad1, NumPad2, NumPad3, NumPad4, NumPad5,
        NumPad6, NumPad7, NumPad8, NumPad9, NumPadDot, NumPadSlash, NumPadAsterisk, NumPadMinus, NumPadPlus,
        NumPadEnter, LeftAlt, RightAlt, LeftSuper, RightSuper,
    ]
};

#[rustfmt::skip]
const NAMED_PAD_BUTTONS: &[PadButton] = {
    use PadButton::*;
    &[
        A, B, X, Y, L1, R1, L2, R2, L3, R3, Select, Start, Up, Down, Left, Right, StickUp, StickDown, StickLeft,
        StickRight, AimUp, AimDown, AimLeft, AimRight,
    ]
};

impl PadButton {
    /// The four directions of the stick that this is one of.
    pub(super) fn stick(self) -> Option<[Self; 4]> {
        use PadButton::*;
        [[StickUp, StickDown, StickLeft, StickRight], [AimUp, AimDown, AimLeft, AimRight]]
            .into_iter()
            .find(|stick| stick.contains(&self))
    }
}

impl Button {
    pub fn keys() -> impl Iterator<Item = Self> {
        KEYS.iter().copied().map(Self::Key)
    }

    pub(crate) fn pad_buttons() -> impl Iterator<Item = Self> {
        NAMED_PAD_BUTTONS.iter().copied().chain((1..=u8::MAX).map(PadButton::Numbered)).map(Self::Pad)
    }

    /// Whether `name` is this button's name, whatever the letter case and spacing.
    pub(crate) fn is_named(self, name: &str) -> bool {
        name.replace([' ', '_'], "").eq_ignore_ascii_case(&self.to_string())
    }
}

impl fmt::Display for Button {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Key(key) if key <= Key::Key9 => write!(out, "{}", key as u8),
            Self::Key(key) => write!(out, "{key:?}"),
            Self::Pad(PadButton::Numbered(number)) => write!(out, "Button{number}"),
            Self::Pad(button) => write!(out, "{button:?}"),
        }
    }
}
