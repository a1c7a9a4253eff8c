//! Any screen that is opened from a room. It gives way when a round begins or the room ends.

use std::rc::Rc;

use super::session::SharedSession;
use crate::controls::Press;
use crate::gfx::Canvas;
use crate::net::RoomStatus;
use crate::sound::Music;
use crate::ui::{Context, Scene, Transition};

/// A wrapper round a scene that covers the room's own.
pub struct RoomSubScene {
    scene: Box<dyn Scene>,
    session: SharedSession,
    foreground_serial: u32,
    /// Of the room's own scene.
    depth: usize,
}

impl RoomSubScene {
    pub fn around(next: Transition, session: &SharedSession, depth: usize) -> Transition {
        let wrap = |scene: Box<dyn Scene>| Self {
            scene,
            session: Rc::clone(session),
            foreground_serial: session.borrow().foreground_serial,
            depth,
        };
        match next {
            Transition::Push(scene) => Transition::push(wrap(scene)),
            Transition::Replace(scene) => Transition::replace(wrap(scene)),
            other => other,
        }
    }
}

impl Scene for RoomSubScene {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        Self::around(self.scene.press(press, cx), &self.session, self.depth)
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        let is_over = matches!(self.session.borrow().room().status(), RoomStatus::Over(_));
        if is_over || self.session.borrow().foreground_serial != self.foreground_serial {
            return Transition::PopTo(self.depth);
        }
        Self::around(self.scene.update(cx), &self.session, self.depth)
    }

    fn music(&self) -> Option<Music> {
        self.scene.music()
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        self.scene.draw(canvas, cx);
    }

    fn redraws_every_frame(&self) -> bool {
        self.scene.redraws_every_frame()
    }

    fn covered(&mut self, cx: &mut Context) {
        self.scene.covered(cx);
    }

    fn uncovered(&mut self, cx: &mut Context) {
        if let Some(level_choice) = &mut self.session.borrow_mut().level_choice {
            level_choice.reload();
        }
        self.scene.uncovered(cx);
    }
}
