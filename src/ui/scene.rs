//! Anything on screen, and the stack of screens that lead to it.

use super::{Context, palette, theme};
use crate::controls::{Nav, Press, Pressed};
use crate::gfx::{Canvas, Rect};
use crate::prefs::COLOUR_BLIND;
use crate::sound::effects;

/// Each frame the top scene gets that frame's presses in order, then `update`, then `draw`.
pub trait Scene {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition;

    fn update(&mut self, _cx: &mut Context) -> Transition {
        Transition::Stay
    }

    /// Describes the whole picture. What is as it was a frame ago costs next to nothing.
    fn draw(&mut self, canvas: &mut Canvas, cx: &Context);

    /// True in play, which is drawn in every frame. A menu is drawn only after a press, and as
    /// [`Context::calm_seconds`] moves on.
    fn redraws_every_frame(&self) -> bool {
        false
    }

    /// Called instead of `update` while another scene is on top.
    fn covered(&mut self, _cx: &mut Context) {}

    /// The scene on top has closed.
    fn uncovered(&mut self, _cx: &mut Context) {}
}

#[must_use]
pub enum Transition {
    Stay,
    Push(Box<dyn Scene>),
    Replace(Box<dyn Scene>),
    Pop,
    /// Closes the scenes on top of this many.
    PopTo(usize),
}

impl Transition {
    pub fn push(scene: impl Scene + 'static) -> Self {
        Self::Push(Box::new(scene))
    }

    pub fn replace(scene: impl Scene + 'static) -> Self {
        Self::Replace(Box::new(scene))
    }
}

/// The program ends when the last scene closes.
pub struct SceneStack {
    scenes: Vec<Box<dyn Scene>>,
    /// Since the last drawing there has been a press, or another scene has come to the top.
    stirred: bool,
    /// The calm clock at the last drawing.
    drawn: f32,
}

impl SceneStack {
    /// The last is on top.
    pub fn new(scenes: Vec<Box<dyn Scene>>, cx: &mut Context) -> Self {
        cx.depth = scenes.len();
        Self { scenes, stirred: true, drawn: 0.0 }
    }

    pub fn is_empty(&self) -> bool {
        self.scenes.is_empty()
    }

    /// Whether this frame need not be drawn.
    pub fn can_skip_draw(&self, cx: &Context) -> bool {
        !self.stirred
            && self.drawn == cx.menu_time()
            && self.scenes.last().is_some_and(|top| !top.redraws_every_frame())
    }

    pub fn press(&mut self, press: Press, cx: &mut Context) {
        self.stirred = true;
        let shortcut = if let Pressed::Click(at) = press.what { cx.shortcut_at(at) } else { None };
        if let Some(top) = self.scenes.last_mut() {
            let press = shortcut.map_or(press, Press::shortcut);
            let next = top.press(&press, cx);
            if press.nav == Some(Nav::Back) && matches!(next, Transition::Pop) {
                cx.play(effects::BACK);
            }
            self.follow(next, cx);
        }
    }

    pub fn update(&mut self, cx: &mut Context) {
        if let Some((top, under)) = self.scenes.split_last_mut() {
            under.iter_mut().for_each(|scene| scene.covered(cx));
            let next = top.update(cx);
            self.follow(next, cx);
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        (self.stirred, self.drawn) = (false, cx.menu_time());
        cx.forget_shortcuts();
        palette::set_colour_blind(cx.prefs.is_on(&COLOUR_BLIND));
        if let Some(top) = self.scenes.last_mut() {
            top.draw(canvas, cx);
        }
        let mut room = canvas.area().inset(40, theme::FOOTER + 4);
        for notice in cx.notices().rev() {
            let lines = theme::PROSE.wrap(notice, room.w - 20).count().min(6) as i32;
            let (rest, panel) = room.split_bottom(lines * theme::PROSE.line_pitch() + 12);
            theme::panel_edged(canvas, panel, theme::GOLD);
            canvas.paragraph(panel.inset(10, 6), notice, theme::PROSE.coloured(theme::INK).centred());
            room = Rect { h: rest.h - 4, ..rest };
        }
    }

    fn follow(&mut self, next: Transition, cx: &mut Context) {
        let before = self.scenes.len();
        match next {
            Transition::Stay => return,
            Transition::Push(scene) => self.scenes.push(scene),
            Transition::Replace(scene) => self.scenes[before - 1] = scene,
            Transition::Pop => self.scenes.truncate(before - 1),
            Transition::PopTo(depth) => self.scenes.truncate(depth),
        }
        (cx.depth, self.stirred) = (self.scenes.len(), true);
        cx.forget_shortcuts();
        if let Some(top) = self.scenes.last_mut().filter(|_| cx.depth < before) {
            top.uncovered(cx);
        }
    }
}
