//! What is held on every device, and what each new press means to a menu.

use std::time::Duration;

use super::{
    Action, ActionState, Bindings, Button, Device, Event, Key, KeyCap, KeyLabels, Layout, MAX_LOCAL_PLAYERS, Mouse,
    Nav, PadButton, PadStyle, PasteSource, Press, Pressed,
};
use crate::sim::Name;

/// A stick counts as pressed past the first push and as let go under the second, so that it does not chatter.
const PRESS_THRESHOLD: f32 = 0.5;
const RELEASE_THRESHOLD: f32 = 0.35;
/// A stick this near its middle is at rest. Drivers leave that to the game, and a worn stick rests well off its middle.
const DEAD_ZONE: f32 = 0.2;
const REPEAT_DELAY: Duration = Duration::from_millis(380);
const REPEAT_INTERVAL: Duration = Duration::from_millis(70);
const MAX_PADS: usize = 64;

#[derive(Clone, Default)]
struct Buttons {
    /// Each button that is pushed at all: how far, and whether that counts as pressed.
    pushed: Vec<(Button, f32, bool)>,
}

impl Buttons {
    fn get(&self, button: Button) -> (f32, bool) {
        self.pushed.iter().find(|pushed| pushed.0 == button).map_or((0.0, false), |pushed| (pushed.1, pushed.2))
    }

    /// The share of a button's push that counts. A stick's dead zone is round, so that it keeps every angle, and its
    /// push grows from nothing at the zone's edge.
    fn live_share(&self, button: Button) -> f32 {
        let Button::Pad(button) = button else { return 1.0 };
        let Some(stick) = button.stick() else { return 1.0 };
        let tilt = stick.iter().map(|&way| self.get(Button::Pad(way)).0.powi(2)).sum::<f32>().sqrt().min(1.0);
        if tilt <= DEAD_ZONE { 0.0 } else { (tilt - DEAD_ZONE) / (1.0 - DEAD_ZONE) / tilt }
    }

    /// Records how far a button is pushed. Returns true if that pressed it.
    fn set(&mut self, button: Button, push: f32) -> bool {
        let was_down = self.get(button).1;
        let down = push > if was_down { RELEASE_THRESHOLD } else { PRESS_THRESHOLD };
        self.pushed.retain(|pushed| pushed.0 != button);
        if push > 0.0 {
            self.pushed.push((button, push, down));
        }
        down && !was_down
    }
}

#[derive(Clone, Default)]
struct Pad {
    name: String,
    style: PadStyle,
    present: bool,
    buttons: Buttons,
    presses: [u8; Action::COUNT],
}

/// The state of the keyboard, the mouse and the pads. It turns [`Event`]s into [`Press`]es.
#[derive(Default)]
pub struct Controls {
    pub mouse: Mouse,
    keys: Buttons,
    labels: KeyLabels,
    key_presses: [[u8; Action::COUNT]; MAX_LOCAL_PLAYERS],
    pads: Vec<Pad>,
    pad_in_use: Option<usize>,
    /// A pad's direction that is held in a menu, and when it next repeats.
    repeating: Option<(Press, Duration)>,
}

impl Controls {
    /// Takes in one event, and gives the press that it makes, if any.
    pub fn apply(&mut self, event: Event, now: Duration, bindings: &Bindings) -> Option<Press> {
        match event {
            Event::Key(key, down) => return self.handle_key(key, down, bindings),
            Event::Pad(pad, button, push) => return self.handle_pad(pad, Button::Pad(button), push, now, bindings),
            Event::Letter(letter) if Name::allows(letter) && !self.holds_ctrl() => {
                return Some(Press::of(Pressed::Letter(letter)));
            }
            Event::Letter(_) => {}
            Event::KeyLabels(labels) => self.labels = labels,
            Event::Pointer(at) => {
                // A knock against the desk must not take the aim from somebody who is firing by key.
                if !self.first_keys_hold_go(bindings) {
                    self.mouse.use_at(at);
                }
                return Some(Press::of(Pressed::Pointer(at)));
            }
            Event::Click(at) => {
                self.pad_in_use = None;
                self.mouse.use_at(at);
                if self.mouse.is_pointing() {
                    self.mouse.tap(Action::Go);
                    self.mouse.hold_go(true);
                }
                return Some(Press::of(Pressed::Click(at)));
            }
            Event::ClickEnded => self.mouse.hold_go(false),
            Event::MiddleClick => return Some(Press::of(Pressed::MiddleClick)),
            Event::RightClick if self.mouse.is_aiming() => self.mouse.tap(Action::Brake),
            Event::RightClick => return Some(Press::shortcut(Nav::Back)),
            Event::Wheel(notches) => return Some(Press::of(Pressed::Wheel(notches))),
            Event::FocusLost => {
                // The release will go to another window.
                self.keys.pushed.clear();
                self.mouse.hold_go(false);
                return Some(Press::of(Pressed::FocusLost));
            }
            Event::PadFound { pad, name, style } if pad < MAX_PADS => {
                self.pads.resize_with(self.pads.len().max(pad + 1), Pad::default);
                self.pads[pad] = Pad { name, style, present: true, ..std::mem::take(&mut self.pads[pad]) };
            }
            Event::PadFound { .. } => {}
            Event::PadLost(pad) => {
                // Unplugging sends no releases.
                let lost = self.pads.get_mut(pad)?;
                lost.buttons.pushed.clear();
                lost.present = false;
                self.pad_in_use.take_if(|in_use| *in_use == pad);
            }
        }
        None
    }

    /// The repeat of a pad's held direction, when one is due.
    pub fn repeat(&mut self, now: Duration) -> Option<Press> {
        let (press, due) = self.repeating?;
        let (Some(Device::Pad(pad)), Pressed::Button(button)) = (press.device, press.what) else { return None };
        if !self.pads[pad].buttons.get(button).1 {
            self.repeating = None;
        } else if now >= due {
            self.repeating = Some((press, now + REPEAT_INTERVAL));
            return Some(Press { repeat: true, ..press });
        }
        None
    }

    /// Whether Ctrl is held for a shortcut, or on a Mac Command. With Alt it is Windows's AltGr, which types.
    pub(crate) fn holds_ctrl(&self) -> bool {
        let command = cfg!(target_os = "macos") && self.holds_either(Key::LeftSuper, Key::RightSuper);
        command || self.holds_either(Key::LeftCtrl, Key::RightCtrl) && !self.holds_alt()
    }

    pub(crate) fn holds_alt(&self) -> bool {
        self.holds_either(Key::LeftAlt, Key::RightAlt)
    }

    fn holds_either(&self, left: Key, right: Key) -> bool {
        [left, right].into_iter().any(|key| self.keys.get(Button::Key(key)).1)
    }

    /// Whether a press is Ctrl with the key that bears `letter`'s name, wherever the layout has that.
    pub(crate) fn is_ctrl_with(&self, letter: Key, press: &Press) -> bool {
        self.holds_ctrl() && press.is_key(self.labels.place_of(letter))
    }

    /// What a press pastes, if it is Ctrl+V, Shift+Insert or the middle button.
    pub(crate) fn paste_source(&self, press: &Press) -> Option<PasteSource> {
        let is_shift_insert = press.is_key(Key::Insert) && self.holds_either(Key::LeftShift, Key::RightShift);
        match press.what {
            Pressed::MiddleClick => Some(PasteSource::Selection),
            _ if is_shift_insert || self.is_ctrl_with(Key::V, press) => Some(PasteSource::Clipboard),
            _ => None,
        }
    }

    /// A button's name as `device` prints it.
    pub(crate) fn key_cap(&self, device: Device, button: Button) -> KeyCap {
        match (button, device) {
            (Button::Key(key), _) => KeyCap::of_key(key, self.labels.legend(key)),
            (Button::Pad(button), Device::Pad(pad)) => KeyCap::of_pad_button(button, self.pads[pad].style),
            (Button::Pad(button), Device::Keys(_)) => KeyCap::of_pad_button(button, PadStyle::Plain),
        }
    }

    /// Whether the first set of keys, whose player the mouse is, holds Go.
    fn first_keys_hold_go(&self, bindings: &Bindings) -> bool {
        self.actions(Device::Keys(0), bindings).holds(Action::Go)
    }

    pub fn actions(&self, device: Device, bindings: &Bindings) -> ActionState {
        let (buttons, presses) = match device {
            Device::Keys(set) => (&self.keys, self.key_presses[set]),
            Device::Pad(pad) => (&self.pads[pad].buttons, self.pads[pad].presses),
        };
        let mut actions = ActionState { presses, ..ActionState::default() };
        for &(button, push, down) in &buttons.pushed {
            for index in self.layout(device, bindings).actions_of(button).map(|action| action as usize) {
                actions.held[index] |= down;
                actions.strengths[index] = actions.strengths[index].max(push * buttons.live_share(button));
            }
        }
        actions
    }

    /// The pads that are plugged in.
    pub fn pads(&self) -> impl Iterator<Item = usize> {
        self.known_pads().filter(|&pad| self.pads[pad].present)
    }

    pub(super) fn known_pads(&self) -> impl Iterator<Item = usize> + use<> {
        0..self.pads.len()
    }

    pub(crate) fn pad_name(&self, pad: usize) -> &str {
        &self.pads[pad].name
    }

    /// The pad that was pressed last, unless a key has been pressed since.
    pub(crate) fn pad_in_use(&self) -> Option<usize> {
        self.pad_in_use
    }

    pub(crate) fn layout<'a>(&self, device: Device, bindings: &'a Bindings) -> &'a Layout {
        match device {
            Device::Keys(set) => &bindings.keys[set],
            Device::Pad(pad) => bindings.pad(&self.pads[pad].name),
        }
    }

    /// The buttons for `action` that the device really has.
    pub fn buttons(&self, device: Device, action: Action, bindings: &Bindings) -> impl Iterator<Item = Button> {
        let numbered = matches!(device, Device::Pad(pad) if self.pads[pad].style == PadStyle::Numbered);
        let bound = &self.layout(device, bindings)[action];
        let is_numbered = |button: &Button| matches!(button, Button::Pad(PadButton::Numbered(_)));
        let mixed = bound.iter().any(is_numbered) && !bound.iter().all(is_numbered);
        bound.iter().copied().filter(move |button| !mixed || is_numbered(button) == numbered)
    }

    fn handle_key(&mut self, key: Key, down: bool, bindings: &Bindings) -> Option<Press> {
        let button = Button::Key(key);
        let fresh = self.keys.set(button, f32::from(down));
        if !down {
            return None;
        }
        self.pad_in_use = None;
        if fresh {
            for (set, action) in bindings.uses_of_key(button) {
                let presses = &mut self.key_presses[set][action as usize];
                *presses = presses.wrapping_add(1);
            }
        }
        let owner = bindings.uses_of_key(button).next();
        if owner == Some((0, Action::Go)) {
            self.mouse.put_aside();
        }
        let nav = match key {
            Key::Up => Some(Nav::Up),
            Key::Down => Some(Nav::Down),
            Key::Left => Some(Nav::Left),
            Key::Right => Some(Nav::Right),
            Key::Enter | Key::NumPadEnter | Key::Space if fresh => Some(Nav::Accept),
            Key::Escape if fresh => Some(Nav::Back),
            _ if fresh && (key == Key::Tab || matches!(owner, Some((_, Action::More)))) => Some(Nav::More),
            _ => None,
        };
        let (device, action) = owner.map(|(set, action)| (Device::Keys(set), action)).unzip();
        Some(Press { what: Pressed::Button(button), nav, device, action, repeat: !fresh })
    }

    fn handle_pad(
        &mut self,
        index: usize,
        button: Button,
        push: f32,
        now: Duration,
        bindings: &Bindings,
    ) -> Option<Press> {
        let pad = self.pads.get_mut(index)?;
        if !pad.buttons.set(button, push) {
            return None;
        }
        self.pad_in_use = Some(index);
        let layout = bindings.pad(&pad.name);
        for action in layout.actions_of(button) {
            pad.presses[action as usize] = pad.presses[action as usize].wrapping_add(1);
        }
        let action = layout.actions_of(button).next();
        let nav = match action {
            Some(Action::Up) => Some(Nav::Up),
            Some(Action::Down) => Some(Nav::Down),
            Some(Action::Left) => Some(Nav::Left),
            Some(Action::Right) => Some(Nav::Right),
            Some(Action::Go | Action::Pause) => Some(Nav::Accept),
            Some(Action::Brake) => Some(Nav::Back),
            Some(Action::More) => Some(Nav::More),
            _ => None,
        };
        let press =
            Press { what: Pressed::Button(button), nav, device: Some(Device::Pad(index)), action, repeat: false };
        let repeats = matches!(nav, Some(Nav::Up | Nav::Down | Nav::Left | Nav::Right));
        self.repeating = repeats.then_some((press, now + REPEAT_DELAY));
        Some(press)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn feed(controls: &mut Controls, events: impl IntoIterator<Item = Event>) -> Vec<Press> {
        events.into_iter().filter_map(|event| controls.apply(event, Duration::ZERO, &Bindings::default())).collect()
    }

    fn with_pad() -> Controls {
        let mut controls = Controls::default();
        feed(&mut controls, [Event::PadFound { pad: 0, name: "Pad".into(), style: PadStyle::Numbered }]);
        controls
    }

    #[test]
    fn auto_repeat_is_no_new_press_and_losing_focus_lets_go() {
        let controls = &mut Controls::default();
        let presses = feed(controls, [Event::Key(Key::Enter, true), Event::Key(Key::Enter, true)]);
        assert_eq!([presses[0].nav, presses[1].nav], [Some(Nav::Accept), None]);
        let actions = controls.actions(Device::Keys(0), &Bindings::default());
        assert!(actions.holds(Action::Go) && actions.presses[Action::Go as usize] == 1);
        feed(controls, [Event::FocusLost]);
        assert!(!controls.actions(Device::Keys(0), &Bindings::default()).holds(Action::Go));
    }

    #[test]
    fn a_wobbling_stick_presses_once_and_unplugging_lets_go() {
        let controls = &mut with_pad();
        let presses = feed(controls, [0.2, 0.55, 0.45, 0.6].map(|push| Event::Pad(0, PadButton::StickLeft, push)));
        assert_eq!(Vec::from_iter(presses.iter().map(|press| press.nav)), [Some(Nav::Left)]);
        let (x, y) = controls.actions(Device::Pad(0), &Bindings::default()).stick();
        assert!((x + 0.5).abs() < 1e-6 && y == 0.0, "{x} {y}");
        assert!(controls.repeat(REPEAT_DELAY).is_some_and(|press| press.repeat));
        feed(controls, [Event::PadLost(0)]);
        assert_eq!(controls.actions(Device::Pad(0), &Bindings::default()).stick(), (0.0, 0.0));
        assert_eq!(controls.repeat(REPEAT_DELAY * 2), None);
    }

    #[test]
    fn the_dead_zone_is_round_and_keeps_the_angle() {
        let stick = |right: f32, down: f32| {
            let controls = &mut with_pad();
            feed(controls, [Event::Pad(0, PadButton::StickRight, right), Event::Pad(0, PadButton::StickDown, down)]);
            controls.actions(Device::Pad(0), &Bindings::default()).stick()
        };
        assert_eq!(
            [stick(1.0 / 128.0, 1.0 / 128.0), stick(0.14, 0.14), stick(1.0, 0.0)],
            [(0.0, 0.0), (0.0, 0.0), (1.0, 0.0)]
        );
        let (x, y) = stick(0.8, 0.1);
        assert!((x / y - 8.0).abs() < 1e-3 && stick(0.16, 0.16).0 > 0.0);
    }

    #[test]
    fn a_pads_brake_goes_back_in_menus_but_does_not_pause() {
        let presses = feed(&mut with_pad(), [2, 10].map(|number| Event::Pad(0, PadButton::Numbered(number), 1.0)));
        assert_eq!((presses[0].nav, presses[0].pauses(), presses[1].pauses()), (Some(Nav::Back), false, true));
    }
}
