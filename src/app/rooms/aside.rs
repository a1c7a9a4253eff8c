//! Any screen that is opened from a room. It gives way when a round begins or the room ends.

use std::rc::Rc;

use super::session::Shared;
use super::setter::Setter;
use crate::controls::Press;
use crate::gfx::Canvas;
use crate::net::Status;
use crate::ui::{Context, Scene, Transition};

pub struct Aside {
    scene: Box<dyn Scene>,
    session: Shared,
    summons: u32,
    /// Of the room's own scene.
    depth: usize,
}

impl Aside {
    pub fn around(next: Transition, session: &Shared, depth: usize) -> Transition {
        let wrap = |scene: Box<dyn Scene>| Self {
            scene,
            session: Rc::clone(session),
            summons: session.borrow().summons,
            depth,
        };
        match next {
            Transition::Push(scene) => Transition::push(wrap(scene)),
            Transition::Replace(scene) => Transition::replace(wrap(scene)),
            other => other,
        }
    }
}

impl Scene for Aside {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        Self::around(self.scene.press(press, cx), &self.session, self.depth)
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        let is_over = matches!(self.session.borrow().room().status(), Status::Over(_));
        if is_over || self.session.borrow().summons != self.summons {
            return Transition::PopTo(self.depth);
        }
        Self::around(self.scene.update(cx), &self.session, self.depth)
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        self.scene.draw(canvas, cx);
    }

    fn covered(&mut self, cx: &mut Context) {
        self.scene.covered(cx);
    }

    fn uncovered(&mut self, cx: &mut Context) {
        self.session.borrow_mut().setter.iter_mut().for_each(Setter::reload);
        self.scene.uncovered(cx);
    }
}
