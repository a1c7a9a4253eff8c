//! Placing a start and a finish by hand, with the mouse, keys or a pad.

use crate::controls::{Nav, Press, Pressed};
use crate::games::maze::{Markers, Reading};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::sound::effects;
use crate::ui::{Context, theme};

/// In units. A held direction gathers speed up to the second.
const SLOWEST: f32 = 2.0;
const FASTEST: f32 = 9.0;

/// What a press did to the markers being placed.
pub enum EditorResult {
    NotYet,
    Cancelled,
    Both(Markers),
}

/// A cursor that places a start and then a finish on a picture.
pub struct MarkerEditor {
    /// These three are in the picture's pixels.
    size: Vec2f,
    cursor: Vec2f,
    start: Option<Vec2f>,
    stride: f32,
    /// Where the picture was last drawn.
    shown: Rect,
}

impl MarkerEditor {
    pub fn new(reading: &Reading) -> Self {
        let size = Vec2f::new(reading.width as f32, reading.height as f32);
        let cursor = reading.start.map_or(size * 0.5, |[x, y]| (x, y).into());
        Self { size, cursor, start: None, stride: SLOWEST, shown: Rect::default() }
    }

    pub fn prompt(&self) -> &'static str {
        match self.start {
            None => "Where does the race start? Click there, or move the cross. The picture itself is not changed.",
            Some(_) => "And where does it finish?",
        }
    }

    fn pixels_per_unit(&self) -> f32 {
        self.size.x / self.shown.w.max(1) as f32
    }

    pub fn press(&mut self, press: &Press, cx: &mut Context) -> EditorResult {
        self.stride = if press.repeat { (self.stride + 0.5).min(FASTEST) } else { SLOWEST };
        let mut shift =
            |x: f32, y: f32| self.cursor = self.cursor + Vec2f::new(x, y) * (self.stride * self.pixels_per_unit());
        match (press.what, press.nav) {
            (_, Some(Nav::Back)) => return EditorResult::Cancelled,
            (_, Some(Nav::Left)) => shift(-1.0, 0.0),
            (_, Some(Nav::Right)) => shift(1.0, 0.0),
            (_, Some(Nav::Up)) => shift(0.0, -1.0),
            (_, Some(Nav::Down)) => shift(0.0, 1.0),
            (Pressed::Pointer(at) | Pressed::Click(at), _) if self.shown.contains(at) => {
                self.cursor =
                    (Vec2f::from(at) - self.shown.corner().into() + Vec2f::new(0.5, 0.5)) * self.pixels_per_unit();
            }
            (_, Some(Nav::Accept)) => {}
            _ => return EditorResult::NotYet,
        }
        self.cursor =
            Vec2f::new(self.cursor.x.clamp(0.0, self.size.x - 0.5), self.cursor.y.clamp(0.0, self.size.y - 0.5));
        if press.nav != Some(Nav::Accept) && !matches!(press.what, Pressed::Click(_)) {
            return EditorResult::NotYet;
        }
        cx.play(effects::ACCEPT);
        let pixel = |at: Vec2f| [at.x as u32, at.y as u32];
        let start = self.start.replace(self.cursor);
        start.map_or(EditorResult::NotYet, |start| {
            EditorResult::Both(Markers { start: pixel(start), finish: pixel(self.cursor) })
        })
    }

    pub fn draw(&mut self, canvas: &mut Canvas, shown: Rect) {
        self.shown = shown;
        let place = |at: Vec2f| Vec2f::from(shown.corner()) + at * (1.0 / self.pixels_per_unit());
        let (x, y) = place(self.cursor).point();
        canvas.fill(Rect { y, h: 1, ..shown }, theme::PINK);
        canvas.fill(Rect { x, w: 1, ..shown }, theme::PINK);
        for (at, colour) in self.start.into_iter().chain([self.cursor]).zip([0xFF_00FF, 0x00_FFFF]) {
            canvas.shape(Sdf::ring(place(at), 6.0, 3.0, Colour::hex(colour)).outlined(1.0, Colour::BLACK));
        }
    }
}
