//! A button's name as its own keyboard or pad prints it.

use std::fmt;

use super::{Button, Key, PadButton};

/// The names that a pad's maker gives its buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PadStyle {
    /// Those of [`PadButton`].
    #[default]
    Plain,
    /// The pad does not say which button is which.
    Numbered,
    /// Linux reports an Xbox pad's X as the top button, and its Y as the left one.
    Xbox {
        swaps_x_and_y: bool,
    },
    PlayStation,
    Nintendo,
}

impl PadStyle {
    /// An Xbox pad as this system reports it.
    pub const XBOX: Self = Self::Xbox { swaps_x_and_y: !cfg!(windows) };

    fn name_of(self, button: PadButton) -> Option<&'static str> {
        let [xbox, play_station, nintendo] = match button {
            PadButton::X if self == (Self::Xbox { swaps_x_and_y: true }) => return Some("Y"),
            PadButton::Y if self == (Self::Xbox { swaps_x_and_y: true }) => return Some("X"),
            PadButton::A => ["A", "Cross", "B"],
            PadButton::B => ["B", "Circle", "A"],
            PadButton::X => ["X", "Square", "Y"],
            PadButton::Y => ["Y", "Triangle", "X"],
            PadButton::L1 => ["LB", "L1", "L"],
            PadButton::R1 => ["RB", "R1", "R"],
            PadButton::L2 => ["LT", "L2", "ZL"],
            PadButton::R2 => ["RT", "R2", "ZR"],
            PadButton::L3 => ["LS", "L3", "LS"],
            PadButton::R3 => ["RS", "R3", "RS"],
            PadButton::Select => ["View", "Share", "-"],
            PadButton::Start => ["Menu", "Options", "+"],
            _ => return None,
        };
        match self {
            Self::Xbox { .. } => Some(xbox),
            Self::PlayStation => Some(play_station),
            Self::Nintendo => Some(nintendo),
            Self::Plain | Self::Numbered => None,
        }
    }
}

/// A button of one device. It displays as its name, cut to fit a key cap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KeyCap {
    button: Button,
    legend: Option<char>,
    pad_name: Option<&'static str>,
}

impl KeyCap {
    pub(super) fn of_key(key: Key, legend: Option<char>) -> Self {
        Self { button: Button::Key(key), legend, pad_name: None }
    }

    pub(super) fn of_pad_button(button: PadButton, style: PadStyle) -> Self {
        Self { button: Button::Pad(button), legend: None, pad_name: style.name_of(button) }
    }

    /// The name where there is room for all of it.
    pub(crate) fn full_name(self) -> String {
        if self.legend.is_some() || self.pad_name.is_some() { self.to_string() } else { self.button.to_string() }
    }
}

impl fmt::Display for KeyCap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Button::Pad;
        if let Some(legend) = self.legend {
            return legend.fmt(out);
        }
        if let Some(name) = self.pad_name {
            return name.fmt(out);
        }
        out.write_str(match self.button {
            Button::Key(Key::Up) | Pad(PadButton::Up) => "↑",
            Button::Key(Key::Down) | Pad(PadButton::Down) => "↓",
            Button::Key(Key::Left) | Pad(PadButton::Left) => "←",
            Button::Key(Key::Right) | Pad(PadButton::Right) => "→",
            Button::Key(Key::PageUp) => "PgUp",
            Button::Key(Key::PageDown) => "PgDn",
            Button::Key(Key::Delete) => "Del",
            Button::Key(Key::Insert) => "Ins",
            Button::Key(key) if (Key::NumPad0..=Key::NumPad9).contains(&key) => {
                return write!(out, "Num{}", key as u8 - Key::NumPad0 as u8);
            }
            Pad(PadButton::AimUp) => "Aim↑",
            Pad(PadButton::AimDown) => "Aim↓",
            Pad(PadButton::AimLeft) => "Aim←",
            Pad(PadButton::AimRight) => "Aim→",
            Pad(PadButton::Numbered(number)) => return write!(out, "{number}"),
            button => return button.fmt(out),
        })
    }
}
