//! Mending a reading by pointing at its picture, with the mouse, keys or a pad.

use anyhow::{Context as _, Result};

use crate::controls::{Nav, Press, Pressed};
use crate::games::maze::{Markers, Mends, Reading, Samples};
use crate::gfx::{Canvas, Colour, Point, Rect, Sdf, Vec2f};
use crate::sound::effects;
use crate::ui::{Context, theme};

/// In units. A held direction gathers speed up to the second.
const SLOWEST: f32 = 2.0;
const FASTEST: f32 = 9.0;
/// How near to an end a click picks it up, in units.
const GRASP: f32 = 9.0;
const START: Colour = Colour::hex(0xFF_00FF);
const FINISH: Colour = Colour::hex(0x00_FFFF);

/// What is being pointed at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    BothEnds,
    Start,
    Finish,
    WallAndFloor,
    Gap,
}

impl Tool {
    /// The prompt and the cursor's colour for each place that it asks for.
    fn steps(self) -> &'static [(&'static str, Colour)] {
        const FROM: (&str, Colour) =
            ("Where does the race start? Click there, or move the cross. The picture itself is not changed.", START);
        const TO: (&str, Colour) = ("Where does the race finish? Click there, or move the cross.", FINISH);
        match self {
            Self::BothEnds => &[FROM, TO],
            Self::Start => &[FROM],
            Self::Finish => &[TO],
            Self::WallAndFloor => &[
                ("Point at a wall. Click on it, or move the cross.", theme::ORANGE),
                ("Now point at the floor, in the middle of a corridor.", theme::GREEN),
            ],
            Self::Gap => &[("Point at the middle of a gap that should be wall.", theme::GOLD)],
        }
    }
}

/// What a press did to a mender.
pub enum Progress {
    NotYet,
    Cancelled,
    Done,
}

/// A cursor that points at the places which a tool asks for.
pub struct Mender {
    tool: Tool,
    /// These three are in the pixels of the reading's picture.
    size: Vec2f,
    cursor: Vec2f,
    places: Vec<Vec2f>,
    stride: f32,
}

impl Mender {
    pub fn new(tool: Tool, reading: &Reading) -> Self {
        let size = Vec2f::new(reading.width as f32, reading.height as f32);
        let end = match tool {
            Tool::BothEnds | Tool::Start => reading.start,
            Tool::Finish => reading.finishes.first().copied(),
            Tool::WallAndFloor | Tool::Gap => None,
        };
        let cursor = end.map_or(size * 0.5, |[x, y]| (x, y).into());
        Self { tool, size, cursor, places: Vec::new(), stride: SLOWEST }
    }

    /// A mender that moves the end under a click, if one is there. `shown` is where the picture is drawn.
    pub fn picking_up(click: Point, shown: Rect, reading: &Reading) -> Option<Self> {
        reading.markers()?;
        let menders = [Tool::Start, Tool::Finish].map(|tool| Self::new(tool, reading));
        menders.into_iter().find(|it| (it.on_screen(it.cursor, shown) - click.into()).length() <= GRASP)
    }

    fn step(&self) -> (&'static str, Colour) {
        self.tool.steps()[self.places.len()]
    }

    pub fn prompt(&self) -> &'static str {
        self.step().0
    }

    /// Whether the player has to see the picture's own colours.
    pub fn needs_painting(&self) -> bool {
        self.tool == Tool::WallAndFloor
    }

    fn pixels_per_unit(&self, shown: Rect) -> f32 {
        self.size.x / shown.w.max(1) as f32
    }

    fn on_screen(&self, place: Vec2f, shown: Rect) -> Vec2f {
        Vec2f::from(shown.corner()) + place * (1.0 / self.pixels_per_unit(shown))
    }

    pub fn press(&mut self, press: &Press, shown: Rect, cx: &mut Context) -> Progress {
        self.stride = if press.repeat { (self.stride + 0.5).min(FASTEST) } else { SLOWEST };
        let scale = self.pixels_per_unit(shown);
        let shifted = |x: f32, y: f32| self.cursor + Vec2f::new(x, y) * (self.stride * scale);
        let cursor = match (press.what, press.nav) {
            (_, Some(Nav::Back)) => return Progress::Cancelled,
            (_, Some(Nav::Left)) => shifted(-1.0, 0.0),
            (_, Some(Nav::Right)) => shifted(1.0, 0.0),
            (_, Some(Nav::Up)) => shifted(0.0, -1.0),
            (_, Some(Nav::Down)) => shifted(0.0, 1.0),
            (Pressed::Pointer(at) | Pressed::Click(at), _) if shown.contains(at) => {
                (Vec2f::from(at) - shown.corner().into() + Vec2f::new(0.5, 0.5)) * scale
            }
            (_, Some(Nav::Accept)) => self.cursor,
            _ => return Progress::NotYet,
        };
        self.cursor = Vec2f::new(cursor.x.clamp(0.0, self.size.x - 0.5), cursor.y.clamp(0.0, self.size.y - 0.5));
        if press.nav != Some(Nav::Accept) && !matches!(press.what, Pressed::Click(_)) {
            return Progress::NotYet;
        }
        cx.play(effects::ACCEPT);
        if self.places.len() + 1 == self.tool.steps().len() {
            return Progress::Done;
        }
        self.places.push(self.cursor);
        Progress::NotYet
    }

    /// Some mends with this one added, once it is done.
    pub fn mended(&self, mends: &Mends, reading: &Reading) -> Result<Mends> {
        let pixel = |place: Vec2f| reading.pixel_in_file([place.x as i32, place.y as i32]);
        let last = pixel(self.cursor);
        let first = self.places.first().copied().map_or(last, pixel);
        let markers = || reading.markers().context("It has no ends to move.");
        let mut mends = mends.clone();
        match self.tool {
            Tool::BothEnds => mends.place(Markers { start: first, finish: last }),
            Tool::Start => mends.place(Markers { start: last, ..markers()? }),
            Tool::Finish => mends.place(Markers { finish: last, ..markers()? }),
            Tool::WallAndFloor => mends.sample(Samples { wall: first, floor: last }),
            Tool::Gap => {
                mends.close(reading.bar_across(last).context("That is not a gap between two walls.")?, reading.ink);
            }
        }
        Ok(mends)
    }

    pub fn draw(&self, canvas: &mut Canvas, shown: Rect) {
        let (x, y) = self.on_screen(self.cursor, shown).point();
        canvas.fill(Rect { y, h: 1, ..shown }, theme::PINK);
        canvas.fill(Rect { x, w: 1, ..shown }, theme::PINK);
        for (&place, &(_, colour)) in self.places.iter().chain([&self.cursor]).zip(self.tool.steps()) {
            canvas.shape(Sdf::ring(self.on_screen(place, shown), 6.0, 3.0, colour).outlined(1.0, Colour::BLACK));
        }
    }
}
