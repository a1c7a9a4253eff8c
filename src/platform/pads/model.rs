//! What a pad's buttons and axes are. gilrs takes them all for a wired Xbox pad's on Linux, and for one kind of HID
//! pad's on Windows.

use gilrs::ev::Code;
use gilrs::{Axis, Button, EventType, Gamepad};

use crate::controls::{PadButton, PadStyle};

const MICROSOFT: u16 = 0x045E;
const SONY: u16 = 0x054C;
const NINTENDO: u16 = 0x057E;
const LOGITECH: u16 = 0x046D;
/// Hori, PowerA and PDP.
const SWITCH_PAD_MAKERS: [u16; 3] = [0x0F0D, 0x20D6, 0x0E6F];
/// The common copy of the Super Nintendo's pad.
const RETRO_PAD: (u16, u16) = (0x0079, 0x0011);

/// The upper half of an axis's code.
const AXIS_KIND: u32 = if cfg!(windows) { 1 } else { 3 };
/// The codes of a joystick's first button, and of a gamepad's.
const FIRST_NUMBERED: u32 = if cfg!(target_os = "linux") { 288 } else { 0 };
const FIRST_ORDERED: u32 = if cfg!(target_os = "linux") { 304 } else { 0 };

/// The order of most pads that have no driver of their own but are made for a console.
#[rustfmt::skip]
const HID_ORDER: [PadButton; 12] = {
    use PadButton::*;
    [X, A, B, Y, L1, R1, L2, R2, Select, Start, L3, R3]
};

/// What an axis works.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// The buttons of its low and high ends. Up is low.
    Ends(PadButton, PadButton),
    Trigger(PadButton),
    Unused,
}

const MOVE_X: Role = Role::Ends(PadButton::StickLeft, PadButton::StickRight);
const MOVE_Y: Role = Role::Ends(PadButton::StickUp, PadButton::StickDown);
const AIM_X: Role = Role::Ends(PadButton::AimLeft, PadButton::AimRight);
const AIM_Y: Role = Role::Ends(PadButton::AimUp, PadButton::AimDown);

/// The right stick on Z and RZ. Any triggers are buttons too, or are Linux's gas and brake.
const STICK_ON_Z: &[(u32, Role)] = &[
    (2, AIM_X),
    (5, AIM_Y),
    (3, Role::Unused),
    (4, Role::Unused),
    (9, Role::Trigger(PadButton::R2)),
    (10, Role::Trigger(PadButton::L2)),
];
/// Windows numbers only the axes that a pad has, so here Z and RZ are the third and fourth.
const FOUR_AXES: &[(u32, Role)] = &[(2, AIM_X), (3, AIM_Y), (4, Role::Unused)];
/// It reports three axes that never move before its d-pad's two, of which Linux keeps only the last.
const RETRO_AXES: &[(u32, Role)] = &[(2, Role::Unused), (3, MOVE_X), (4, MOVE_Y)];

/// Where the names of a pad's buttons come from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Naming {
    Driver,
    HidOrder,
    Numbers,
}

/// A kind of pad.
#[derive(Clone, Copy, Debug)]
pub(super) struct Model {
    pub style: PadStyle,
    naming: Naming,
    /// The axes that are not what gilrs calls them, by number.
    axes: &'static [(u32, Role)],
}

impl Model {
    pub fn of(pad: &Gamepad<'_>) -> Self {
        let id = (pad.vendor_id().unwrap_or(0), pad.product_id().unwrap_or(0));
        // gilrs gives no UUID to the pads that Windows itself knows as gamepads.
        if cfg!(windows) && pad.uuid() != [0; 16] {
            return Self::of_raw_windows_pad(id, pad.axis_code(Axis::RightStickY).is_some());
        }
        let has_button = |button: Button| pad.button_code(button).is_some();
        let has_axis = |axis: Axis| pad.axis_code(axis).is_some();
        let has_z = cfg!(target_os = "linux") && has_axis(Axis::LeftZ) && has_axis(Axis::RightZ);
        // Linux names a plain HID pad's 13 or 14 buttons in turn. One with 15 has gaps that make the names right.
        let is_in_turn = has_button(Button::C) && has_button(Button::Mode) && !has_button(Button::RightThumb);
        let (style, naming) = match id.0 {
            _ if !has_button(Button::South) => (PadStyle::Numbered, Naming::Numbers),
            MICROSOFT => (PadStyle::XBOX, Naming::Driver),
            _ if has_z && is_in_turn => (hid_style(id.0, has_axis(Axis::RightStickY)), Naming::HidOrder),
            SONY => (PadStyle::PlayStation, Naming::Driver),
            NINTENDO => (PadStyle::Nintendo, Naming::Driver),
            _ => (PadStyle::XBOX, Naming::Driver),
        };
        let has_stick_on_z = has_z && (naming == Naming::HidOrder || !has_axis(Axis::RightStickX));
        Self { style, naming, axes: if has_stick_on_z { STICK_ON_Z } else { &[] } }
    }

    fn of_raw_windows_pad(id: (u16, u16), has_six_axes: bool) -> Self {
        let axes = match id {
            RETRO_PAD => RETRO_AXES,
            _ if has_six_axes => STICK_ON_Z,
            _ => FOUR_AXES,
        };
        if [SONY, LOGITECH].contains(&id.0) || SWITCH_PAD_MAKERS.contains(&id.0) {
            Self { style: hid_style(id.0, has_six_axes), naming: Naming::HidOrder, axes }
        } else {
            Self { style: PadStyle::Numbered, naming: Naming::Numbers, axes }
        }
    }

    /// Whether its buttons have other names than Linux gives them.
    pub fn is_reordered(&self) -> bool {
        cfg!(target_os = "linux") && self.naming == Naming::HidOrder
    }

    pub fn in_drivers_order(self) -> Self {
        Self { style: PadStyle::Plain, naming: Naming::Driver, axes: &[] }
    }

    /// Calls `push` with each button that an event moves, and how far that is now pushed.
    pub fn translate(&self, event: EventType, mut push: impl FnMut(PadButton, f32)) {
        let (role, value) = match event {
            EventType::ButtonPressed(button, code) | EventType::ButtonReleased(button, code) => {
                if self.role_of(code).is_none() {
                    let is_down = matches!(event, EventType::ButtonPressed(..));
                    push(self.button(button, code.into_u32() & 0xFFFF), f32::from(is_down));
                }
                return;
            }
            // An axis that gilrs takes for a trigger, and so gives from 0 to 1.
            EventType::ButtonChanged(_, value, code) => (self.role_of(code), 2.0 * value - 1.0),
            EventType::AxisChanged(axis, value, code) => {
                let is_flipped = matches!(axis, Axis::LeftStickY | Axis::RightStickY | Axis::DPadY);
                (self.role_of(code).or(role_by_name(axis)), if is_flipped { -value } else { value })
            }
            _ => return,
        };
        match role {
            Some(Role::Ends(low, high)) => {
                push(low, (-value).max(0.0));
                push(high, value.max(0.0));
            }
            // Triggers rest at -1, but some rest in the middle, so only the upper half is a push.
            Some(Role::Trigger(button)) => push(button, value.max(0.0)),
            Some(Role::Unused) | None => {}
        }
    }

    fn role_of(&self, code: Code) -> Option<Role> {
        let is_it = |number: u32| code.into_u32() == AXIS_KIND << 16 | number;
        self.axes.iter().find(|&&(number, _)| is_it(number)).map(|&(_, role)| role)
    }

    fn button(&self, button: Button, code: u32) -> PadButton {
        let named = match self.naming {
            Naming::Driver => button_by_name(button),
            Naming::HidOrder => HID_ORDER.get(code.wrapping_sub(FIRST_ORDERED) as usize).copied(),
            // Linux knows a d-pad's buttons even here, but on Windows gilrs names every button by its number.
            Naming::Numbers => button_by_name(button).filter(|_| button.is_dpad()),
        };
        named.unwrap_or(PadButton::Numbered((code.wrapping_sub(FIRST_NUMBERED) % 255) as u8 + 1))
    }
}

/// The names on a pad in [`HID_ORDER`]. Only those for a PlayStation have triggers that are axes too.
fn hid_style(vendor: u16, has_trigger_axes: bool) -> PadStyle {
    match vendor {
        _ if vendor == SONY || has_trigger_axes => PadStyle::PlayStation,
        _ if SWITCH_PAD_MAKERS.contains(&vendor) => PadStyle::Nintendo,
        _ => PadStyle::Plain,
    }
}

fn role_by_name(axis: Axis) -> Option<Role> {
    Some(match axis {
        Axis::LeftStickX => MOVE_X,
        Axis::LeftStickY => MOVE_Y,
        Axis::RightStickX => AIM_X,
        Axis::RightStickY => AIM_Y,
        Axis::DPadX => Role::Ends(PadButton::Left, PadButton::Right),
        Axis::DPadY => Role::Ends(PadButton::Up, PadButton::Down),
        Axis::LeftZ => Role::Trigger(PadButton::L2),
        Axis::RightZ => Role::Trigger(PadButton::R2),
        Axis::Unknown => return None,
    })
}

fn button_by_name(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::A,
        Button::East => PadButton::B,
        Button::West => PadButton::X,
        Button::North => PadButton::Y,
        Button::LeftTrigger => PadButton::L1,
        Button::RightTrigger => PadButton::R1,
        Button::LeftTrigger2 => PadButton::L2,
        Button::RightTrigger2 => PadButton::R2,
        Button::LeftThumb => PadButton::L3,
        Button::RightThumb => PadButton::R3,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::C | Button::Z | Button::Mode | Button::Unknown => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_cheap_pad_has_the_numbers_that_it_has_on_linux() {
        let retro = Model::of_raw_windows_pad(RETRO_PAD, false);
        // gilrs calls its bottom button, which is the third, East.
        assert_eq!(retro.button(Button::East, FIRST_NUMBERED + 2), PadButton::Numbered(3));
        assert!(retro.axes.contains(&(3, MOVE_X)) && retro.axes.contains(&(4, MOVE_Y)));
        let hori = Model::of_raw_windows_pad((0x0F0D, 0x00C1), false);
        assert_eq!((hori.button(Button::South, FIRST_ORDERED + 1), hori.style), (PadButton::A, PadStyle::Nintendo));
        assert!(hori.axes.contains(&(3, AIM_Y)));
    }
}
