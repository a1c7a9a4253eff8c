//! The mouse where minifb alone reports it, which is only by polling.

use minifb::{MouseButton, MouseMode, Window};

use crate::controls::Event;
use crate::gfx::Point;

/// The mouse as it was last polled, from which changes are turned into events.
#[derive(Default)]
pub(super) struct PolledMouse {
    at: Option<Point>,
    left: bool,
    right: bool,
}

impl PolledMouse {
    pub fn poll(&mut self, window: &Window, events: &mut Vec<Event>) {
        if self.left && !window.get_mouse_down(MouseButton::Left) {
            self.left = false;
            events.push(Event::ClickEnded);
        }
        let Some((x, y)) = window.get_unscaled_mouse_pos(MouseMode::Discard) else { return };
        let at = (x as i32, y as i32);
        if self.at.replace(at).is_some_and(|before| before != at) {
            events.push(Event::Pointer(at));
        }
        let buttons = [
            (MouseButton::Left, &mut self.left, Event::Click(at)),
            (MouseButton::Right, &mut self.right, Event::RightClick),
        ];
        for (button, held, click) in buttons {
            let down = window.get_mouse_down(button);
            if down && !*held {
                events.push(click);
            }
            *held = down;
        }
        // A notch has a different size on each platform.
        let turned = window.get_scroll_wheel().map(|(_, up)| up).filter(|&up| up != 0.0);
        events.extend(turned.map(|up| Event::Wheel(-up.signum() as i32)));
    }
}
