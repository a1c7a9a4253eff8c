//! The arcade's scenes with no window and a pretend clock.

use std::sync::Arc;
use std::time::Duration;

use coinbox::app::{Title, games};
use coinbox::controls::{Event, Key, PadButton, PadStyle};
use coinbox::gfx::{Colour, Renderer};
use coinbox::platform::disk::Files;
use coinbox::ui::{Context, SceneStack};
use image::{Rgb, RgbImage};

use super::Screen;

pub const FRAME: Duration = Duration::from_micros(16_667);

pub struct Cabinet {
    pub cx: Context,
    pub stack: SceneStack,
    pub size: (i32, i32),
    pub data: tempfile::TempDir,
    /// The text of the last frame that did not fit its place. Any fails the test, unless that is allowed.
    pub overflows: Vec<String>,
    pub allows_overflow: bool,
    renderer: Renderer,
    pixels: Vec<u32>,
}

impl Cabinet {
    /// At the title screen, with these preferences.
    pub fn new(preferences: &str) -> Self {
        let data = tempfile::tempdir().unwrap();
        std::fs::write(data.path().join("preferences.toml"), preferences).unwrap();
        let mut cx = Context::new(Arc::new(Files::new(Some(data.path().into())).unwrap()), games::settings(), 1);
        assert_eq!(cx.prefs_file.errors, [""; 0]);
        let stack = SceneStack::new(vec![Box::new(Title::default())], &mut cx);
        let mut cabinet = Self {
            cx,
            stack,
            size: (640, 480),
            data,
            overflows: Vec::new(),
            allows_overflow: false,
            renderer: Renderer::default(),
            pixels: Vec::new(),
        };
        cabinet.frame();
        cabinet
    }

    pub fn send(&mut self, event: Event) {
        if let Some(press) = self.cx.apply(event) {
            self.stack.press(press, &mut self.cx);
        }
    }

    /// A frame that is updated but not drawn.
    pub fn tick(&mut self) {
        self.cx.advance_to(self.cx.now + FRAME);
        self.stack.update(&mut self.cx);
        self.cx.cues.clear();
    }

    pub fn frame(&mut self) {
        self.tick();
        self.draw();
    }

    pub fn draw(&mut self) {
        self.pixels.resize((self.size.0 * self.size.1) as usize, 0);
        self.renderer.render(&mut self.pixels, self.size, |canvas| self.stack.draw(canvas, &self.cx));
        self.overflows = self.renderer.overflowing_text().map(str::to_owned).collect();
        if !self.overflows.is_empty() && !self.allows_overflow {
            self.drawn().fail(&format!("{:?} does not fit at {:?}", self.overflows, self.size));
        }
    }

    pub fn pass(&mut self, seconds: f32) {
        (1..(seconds * 60.0) as u32).for_each(|_| self.tick());
        self.frame();
    }

    pub fn keys(&mut self, keys: &[Key]) {
        for &key in keys {
            [true, false].into_iter().for_each(|down| self.send(Event::Key(key, down)));
            self.frame();
        }
    }

    pub fn hold(&mut self, key: Key, seconds: f32) {
        self.send(Event::Key(key, true));
        self.pass(seconds);
        self.send(Event::Key(key, false));
    }

    pub fn plug(&mut self, pad: usize) {
        self.send(Event::PadFound { pad, name: "Test pad".into(), style: PadStyle::Plain });
    }

    pub fn pad(&mut self, pad: usize, buttons: &[PadButton]) {
        for &button in buttons {
            [1.0, 0.0].into_iter().for_each(|push| self.send(Event::Pad(pad, button, push)));
            self.frame();
        }
    }

    /// In units of the interface.
    pub fn place_of(&mut self, words: &str) -> (i32, i32) {
        let ((x, y), zoom) = (self.expect(words).find(words).unwrap(), Renderer::zoom_for(self.size));
        (x as i32 / zoom, y as i32 / zoom)
    }

    pub fn click(&mut self, words: &str) {
        let at = self.place_of(words);
        self.send(Event::Click(at));
        self.frame();
    }

    pub fn screen(&mut self) -> Screen {
        self.frame();
        self.drawn()
    }

    fn drawn(&self) -> Screen {
        let (width, height) = (self.size.0 as u32, self.size.1 as u32);
        Screen(RgbImage::from_fn(width, height, |x, y| Rgb(Colour(self.pixels[(y * width + x) as usize]).rgb())))
    }

    /// Waits until this many scenes are open, as a round is once its stage has loaded.
    pub fn await_depth(&mut self, depth: usize) {
        super::eventually("a scene", || (self.frame(), self.cx.depth == depth).1.then_some(()));
    }

    /// Gives pictures that are being read beside the loop the time that they need.
    #[track_caller]
    pub fn expect(&mut self, words: &str) -> Screen {
        super::wait_for(&format!("no {words:?} on screen"), || self.screen(), |screen| screen.shows(words))
    }
}
