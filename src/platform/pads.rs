//! Gamepads, through gilrs.

use std::collections::BTreeMap;

use gilrs::ev::Code;
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Gamepad, Gilrs, GilrsBuilder};

use crate::controls::{Event, PadButton, Rumble};
use crate::sim::Name;

/// The gamepads. Having none, or no way to look for them, is a normal state.
pub struct Pads {
    gilrs: Option<Gilrs>,
    /// Each pad's latest rumble, which would stop if it were dropped.
    rumbles: BTreeMap<usize, Effect>,
    can_rumble: bool,
}

impl Pads {
    /// Starts watching for pads, and adds those that are already plugged in to `events`. Being able to rumble wakes a
    /// thread 20 times a second.
    pub fn open(events: &mut Vec<Event>, can_rumble: bool) -> Self {
        // SDL's mappings stay out: gilrs drops half of each split axis in them, and with it left and up
        // on many cheap pads.
        let builder =
            GilrsBuilder::new().add_included_mappings(false).add_env_mappings(false).with_force_feedback(can_rumble);
        let gilrs = builder.build().inspect_err(|error| log::warn!("cannot look for pads: {error}")).ok();
        events.extend(gilrs.iter().flat_map(Gilrs::gamepads).map(|(_, pad)| pad_found(&pad)));
        Self { gilrs, rumbles: BTreeMap::new(), can_rumble }
    }

    /// Shakes a pad, if it has motors.
    pub fn rumble(&mut self, Rumble { pad, strength, length }: Rumble) {
        let Some(gilrs) = self.gilrs.as_mut().filter(|_| self.can_rumble) else { return };
        let found = gilrs.gamepads().find(|(id, gamepad)| usize::from(*id) == pad && gamepad.is_ff_supported());
        let Some((id, _)) = found else { return };
        let (magnitude, play_for) =
            ((strength * f32::from(u16::MAX)) as u16, Ticks::from_ms(length.as_millis() as u32));
        let mut builder = EffectBuilder::new();
        for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
            builder.add_effect(BaseEffect {
                kind,
                scheduling: Replay { play_for, ..Replay::default() },
                ..BaseEffect::default()
            });
        }
        let effect = builder.repeat(Repeat::For(play_for)).gamepads(&[id]).finish(gilrs);
        match effect.and_then(|effect| effect.play().map(|()| effect)) {
            Ok(effect) => _ = self.rumbles.insert(pad, effect),
            Err(error) => log::debug!("pad {pad} cannot rumble: {error}"),
        }
    }

    /// Adds what the pads have done to `events`. Call it every frame, even when idle: gilrs holds back a connection
    /// that shares a poll with another.
    pub fn poll(&mut self, events: &mut Vec<Event>) {
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(gilrs::Event { id, event, .. }) = gilrs.next_event() {
            let mut push = |button: PadButton, push: f32| events.push(Event::Pad(id.into(), button, push.max(0.0)));
            match event {
                EventType::ButtonPressed(button, code) => push(pad_button(button, code), 1.0),
                EventType::ButtonReleased(button, code) => push(pad_button(button, code), 0.0),
                // Triggers rest at -1, so only their upper half is a push.
                EventType::AxisChanged(Axis::LeftZ, value, _) => push(PadButton::L2, value),
                EventType::AxisChanged(Axis::RightZ, value, _) => push(PadButton::R2, value),
                EventType::AxisChanged(axis, value, _) => {
                    if let Some((less, more)) = directions(axis) {
                        push(less, -value);
                        push(more, value);
                    }
                }
                EventType::Connected => events.push(pad_found(&gilrs.gamepad(id))),
                EventType::Disconnected => {
                    log::info!("pad {id} was unplugged");
                    events.push(Event::PadLost(id.into()));
                }
                _ => {}
            }
        }
    }
}

fn pad_found(pad: &Gamepad<'_>) -> Event {
    let name: String = pad.os_name().chars().filter(|&letter| Name::allows(letter)).collect();
    let numbered = pad.button_code(Button::South).is_none();
    log::info!("pad {} is {name:?}; its buttons are {}", pad.id(), if numbered { "numbered" } else { "named" });
    Event::PadFound { pad: pad.id().into(), name: name.trim().to_owned(), numbered }
}

/// The buttons for an axis's low and high ends. Up is high.
fn directions(axis: Axis) -> Option<(PadButton, PadButton)> {
    match axis {
        Axis::LeftStickX => Some((PadButton::StickLeft, PadButton::StickRight)),
        Axis::LeftStickY => Some((PadButton::StickDown, PadButton::StickUp)),
        Axis::RightStickX => Some((PadButton::AimLeft, PadButton::AimRight)),
        Axis::RightStickY => Some((PadButton::AimDown, PadButton::AimUp)),
        Axis::DPadX => Some((PadButton::Left, PadButton::Right)),
        Axis::DPadY => Some((PadButton::Down, PadButton::Up)),
        _ => None,
    }
}

fn pad_button(button: Button, code: Code) -> PadButton {
    match button {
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
        _ => {
            // Linux counts a joystick's buttons from 288, and Windows from 0.
            let first = if cfg!(target_os = "linux") { 288 } else { 0 };
            PadButton::Numbered((((code.into_u32() & 0xFFFF).wrapping_sub(first)) % 255) as u8 + 1)
        }
    }
}
