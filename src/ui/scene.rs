//! Anything on screen, and the stack of screens that lead to it.

use super::{Context, palette, theme};
use crate::controls::{Nav, Press, Pressed};
use crate::gfx::{Canvas, Rect};
use crate::prefs::COLOUR_BLIND;
use crate::sound::{Music, Tune, effects};

/// One screen. Each frame the top scene gets that frame's presses in order, then `update`, then `draw`.
pub trait Scene {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition;

    fn update(&mut self, _cx: &mut Context) -> Transition {
        Transition::Stay
    }

    /// Describes the whole picture. What is as it was a frame ago costs next to nothing.
    fn draw(&mut self, canvas: &mut Canvas, cx: &Context);

    /// True in play, which is drawn in every frame. A menu is drawn only after a press, and as
    /// [`Context::menu_time`] moves on.
    fn redraws_every_frame(&self) -> bool {
        false
    }

    /// The music of this moment. With `None`, the scene under this one chooses.
    fn music(&self) -> Option<Music> {
        None
    }

    /// Called instead of `update` while another scene is on top.
    fn covered(&mut self, _cx: &mut Context) {}

    /// Called when the scene on top has closed.
    fn uncovered(&mut self, _cx: &mut Context) {}
}

/// The change to the scene stack that a scene asks for.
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

/// The open scenes, of which the top one is shown. The program ends when the last one closes.
pub struct SceneStack {
    scenes: Vec<Box<dyn Scene>>,
    /// Since the last drawing there has been a press, or another scene has come to the top.
    dirty: bool,
    /// [`Context::menu_time`] at the last drawing.
    drawn_at: f32,
}

impl SceneStack {
    /// Opens `scenes`, with the last on top.
    pub fn new(scenes: Vec<Box<dyn Scene>>, cx: &mut Context) -> Self {
        cx.depth = scenes.len();
        Self { scenes, dirty: true, drawn_at: 0.0 }
    }

    /// Opens `scenes` over those that are open.
    pub fn push_all(&mut self, scenes: Vec<Box<dyn Scene>>, cx: &mut Context) {
        for scene in scenes {
            self.apply(Transition::Push(scene), cx);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.scenes.is_empty()
    }

    /// The music of the highest scene that wants any.
    pub fn music(&self) -> Music {
        self.scenes.iter().rev().find_map(|scene| scene.music()).unwrap_or(Music::of(Tune::Title))
    }

    /// Whether this frame need not be drawn.
    pub fn can_skip_draw(&self, cx: &Context) -> bool {
        !self.dirty
            && self.drawn_at == cx.menu_time()
            && self.scenes.last().is_some_and(|top| !top.redraws_every_frame())
    }

    pub fn press(&mut self, press: Press, cx: &mut Context) {
        self.dirty = true;
        let shortcut = if let Pressed::Click(at) = press.what { cx.click_target_at(at) } else { None };
        if let Some(top) = self.scenes.last_mut() {
            let press = shortcut.map_or(press, Press::shortcut);
            let transition = top.press(&press, cx);
            if press.nav == Some(Nav::Back) && matches!(transition, Transition::Pop) {
                cx.play(effects::BACK);
            }
            self.apply(transition, cx);
        }
    }

    pub fn update(&mut self, cx: &mut Context) {
        cx.room_colours.clear();
        if let Some((top, under)) = self.scenes.split_last_mut() {
            for scene in under.iter_mut() {
                scene.covered(cx);
            }
            let transition = top.update(cx);
            self.apply(transition, cx);
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        self.dirty = false;
        self.drawn_at = cx.menu_time();
        canvas.set_time(self.drawn_at);
        cx.clear_click_targets();
        cx.controls.mouse.point(None);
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

    fn apply(&mut self, transition: Transition, cx: &mut Context) {
        let before = self.scenes.len();
        match transition {
            Transition::Stay => return,
            Transition::Push(scene) => self.scenes.push(scene),
            Transition::Replace(scene) => self.scenes[before - 1] = scene,
            Transition::Pop => self.scenes.truncate(before - 1),
            Transition::PopTo(depth) => self.scenes.truncate(depth),
        }
        cx.depth = self.scenes.len();
        self.dirty = true;
        cx.clear_click_targets();
        if cx.depth < before
            && let Some(top) = self.scenes.last_mut()
        {
            top.uncovered(cx);
        }
    }
}
