//! Input as minifb reports it: keys through a callback, and all else only by polling.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use minifb::{InputCallback, Key, MouseButton, MouseMode, Window};

use super::{SharedState, WindowState, sleep_until};
use crate::controls::Event;
use crate::gfx::Point;

/// Short enough for a quick click to be seen.
const POLL_INTERVAL: Duration = Duration::from_millis(9);
/// macOS types the arrows and the function keys as these private characters.
const FUNCTION_KEY_CODES: RangeInclusive<u32> = 0xF700..=0xF8FF;

/// minifb's keyboard callback. Polling instead would lose a tap that fits inside one frame.
pub(super) struct KeyboardCallback(pub SharedState);

impl InputCallback for KeyboardCallback {
    fn add_char(&mut self, code: u32) {
        if !FUNCTION_KEY_CODES.contains(&code) {
            self.0.borrow_mut().events.extend(char::from_u32(code).map(Event::Letter));
        }
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        self.0.borrow_mut().events.push(Event::Key(key, down));
    }
}

/// The mouse as it was last polled, from which changes are turned into events.
#[derive(Default)]
pub(super) struct PolledInput {
    at: Option<Point>,
    left: bool,
    middle: bool,
    right: bool,
}

impl PolledInput {
    /// Polls until `deadline`.
    pub fn wait(&mut self, deadline: Instant, window: &mut Window, state: &SharedState) {
        loop {
            sleep_until(deadline.min(Instant::now() + POLL_INTERVAL));
            window.update();
            self.poll(window, &mut state.borrow_mut());
            if Instant::now() >= deadline {
                return;
            }
        }
    }

    /// Reads what minifb knows after it has handled its events.
    pub fn poll(&mut self, window: &mut Window, state: &mut WindowState) {
        let (width, height) = window.get_size();
        let size = (width as i32, height as i32);
        if width > 0 && height > 0 && size != state.size {
            state.size = size;
            state.moved = true;
        }
        // On macOS minifb gives the opposite.
        let focused = window.is_active() != cfg!(target_os = "macos");
        state.exposed |= focused && !state.focused;
        state.set_focused(focused);
        self.poll_mouse(window, state);
    }

    fn poll_mouse(&mut self, window: &Window, state: &mut WindowState) {
        if self.left && !window.get_mouse_down(MouseButton::Left) {
            self.left = false;
            state.events.push(Event::ClickEnded);
        }
        let Some((x, y)) = window.get_unscaled_mouse_pos(MouseMode::Discard) else { return };
        let at = (x as i32, y as i32);
        if self.at.replace(at).is_some_and(|before| before != at) {
            state.move_pointer(at);
        }
        let buttons = [
            (MouseButton::Left, &mut self.left, Event::Click(at)),
            (MouseButton::Middle, &mut self.middle, Event::MiddleClick),
            (MouseButton::Right, &mut self.right, Event::RightClick),
        ];
        for (button, held, click) in buttons {
            let down = window.get_mouse_down(button);
            if down && !*held {
                state.events.push(click);
            }
            *held = down;
        }
        // A notch has a different size on each platform.
        let turned = window.get_scroll_wheel().map(|(_, up)| up).filter(|&up| up != 0.0);
        state.events.extend(turned.map(|up| Event::Wheel(-up.signum() as i32)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_macs_arrow_key_types_nothing() {
        let mut callback = KeyboardCallback(SharedState::default());
        [0xF700, 0xE9, 0xF728].into_iter().for_each(|code| callback.add_char(code));
        assert_eq!(callback.0.borrow().events, [Event::Letter('é')]);
    }
}
