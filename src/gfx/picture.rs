//! Pictures in memory: backgrounds, sprites, and layers that are painted on as a game goes.

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use image::RgbImage;

use super::surface::Surface;
use super::{Canvas, Colour, Point, Rect};

/// Past this many edits in a frame, the whole picture counts as changed.
const MAX_EDITS: usize = 256;

/// An image in memory. It is a shared handle: a clone is the same picture.
#[derive(Clone)]
pub struct Picture(Rc<RefCell<PixelBuffer>>);

/// A picture's pixels, and what has changed in them.
pub(super) struct PixelBuffer {
    pub pixels: Vec<u32>,
    pub size: Point,
    /// An opaque picture is copied rather than blended.
    pub opaque: bool,
    /// Unique among pictures. While it stays the same, the pixels change only within `edits`.
    pub identity: u64,
    pub edits: Vec<Rect>,
}

fn new_identity() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Canvas {
    /// Paints every command on a surface that holds all of them.
    fn paint_all(&self, surface: &mut Surface<'_>) {
        for command in &self.commands {
            surface.clip = command.bounds;
            command.paint(&self.text_buffer, surface);
        }
    }
}

impl Picture {
    /// A picture of one colour: a sprite if that is [`Colour::CLEAR`], a background if it is opaque.
    pub fn filled(size: Point, colour: Colour) -> Self {
        Self::from_fn(size, |_, _| colour)
    }

    pub fn from_fn((width, height): Point, mut colour_at: impl FnMut(i32, i32) -> Colour) -> Self {
        let size = (width.max(1), height.max(1));
        let mut pixels = Vec::with_capacity(size.0 as usize * size.1 as usize);
        for y in 0..size.1 {
            pixels.extend((0..size.0).map(|x| colour_at(x, y).0));
        }
        let opaque = Colour(pixels.iter().fold(u32::MAX, |all, pixel| all & pixel)).is_opaque();
        Self(Rc::new(RefCell::new(PixelBuffer { pixels, size, opaque, identity: new_identity(), edits: Vec::new() })))
    }

    pub(crate) fn from_image(image: &RgbImage) -> Self {
        let at =
            |x: i32, y: i32| image.get_pixel_checked(x as u32, y as u32).map_or(Colour::BLACK, |pixel| pixel.0.into());
        Self::from_fn((image.width() as i32, image.height() as i32), at)
    }

    /// Pixel art: one character a pixel, coloured by `palette`, and clear where that has none.
    pub(crate) fn from_art(rows: &[&str], palette: &[(char, Colour)]) -> Self {
        let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        Self::from_fn((width as i32, rows.len() as i32), |x, y| {
            let letter =
                rows.get(y as usize).and_then(|row| row.as_bytes().get(x as usize)).map(|&byte| char::from(byte));
            palette.iter().find(|&&(name, _)| Some(name) == letter).map_or(Colour::CLEAR, |&(_, colour)| colour)
        })
    }

    /// Returns the picture without its clear margins, and where that part lay in it.
    pub(crate) fn trimmed(&self) -> (Self, Point) {
        let (width, height) = self.size();
        let inked =
            (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).filter(|&at| self.colour_at(at) != Colour::CLEAR);
        let ink = inked.map(|(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union).unwrap_or_default();
        (Self::from_fn(ink.size(), |x, y| self.colour_at((ink.x + x, ink.y + y))), ink.corner())
    }

    pub fn to_image(&self) -> RgbImage {
        let (width, height) = self.size();
        RgbImage::from_fn(width as u32, height as u32, |x, y| self.colour_at((x as i32, y as i32)).rgb().into())
    }

    pub fn size(&self) -> Point {
        self.buffer().size
    }

    /// Clear outside the picture.
    pub fn colour_at(&self, (x, y): Point) -> Colour {
        let buffer = self.buffer();
        let inside = Rect::sized(buffer.size).contains((x, y));
        if inside { Colour(buffer.pixels[(y * buffer.size.0 + x) as usize]) } else { Colour::CLEAR }
    }

    /// Draws on the picture for good. Wherever it is shown, only what was drawn on is painted again.
    /// It cannot be drawn on itself.
    pub fn paint(&self, draw: impl FnOnce(&mut Canvas)) {
        self.with_canvas(draw, |canvas| {
            for command in &canvas.commands {
                self.edit(command.bounds, |surface| command.paint(&canvas.text_buffer, surface));
            }
        });
    }

    /// As [`Picture::paint`], clipped to `area`, which counts as one edit however much is drawn.
    pub(crate) fn paint_within(&self, area: Rect, draw: impl FnOnce(&mut Canvas)) {
        self.with_canvas(
            |canvas| canvas.clipped(area, draw),
            |canvas| self.edit(area, |surface| canvas.paint_all(surface)),
        );
    }

    fn with_canvas(&self, draw: impl FnOnce(&mut Canvas), paint: impl FnOnce(&Canvas)) {
        thread_local!(static SPARE: RefCell<Vec<Canvas>> = const { RefCell::new(Vec::new()) });
        let mut canvas = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        canvas.begin(self.size(), 1);
        draw(&mut canvas);
        paint(&canvas);
        canvas.commands.clear();
        SPARE.with_borrow_mut(|spare| spare.push(canvas));
    }

    /// Replaces each pixel of `area`, given its place and its colour. An opaque picture must stay so.
    pub(crate) fn rewrite(&self, area: Rect, mut colour_at: impl FnMut(i32, i32, Colour) -> Colour) {
        self.edit(area, |surface| {
            let area = surface.clip;
            for y in area.y..area.bottom() {
                for (x, pixel) in (area.x..).zip(surface.row(y, area.x, area.right())) {
                    *pixel = colour_at(x, y, Colour(*pixel)).0;
                }
            }
        });
    }

    fn edit(&self, area: Rect, change: impl FnOnce(&mut Surface<'_>)) {
        let buffer = &mut *self.0.borrow_mut();
        let clip = area.intersection(Rect::sized(buffer.size));
        if clip.is_empty() {
            return;
        }
        change(&mut Surface { pixels: &mut buffer.pixels, width: buffer.size.0, clip });
        if buffer.edits.len() >= MAX_EDITS {
            buffer.edits.clear();
            buffer.identity = new_identity();
        }
        buffer.edits.reserve(if buffer.opaque { MAX_EDITS - buffer.edits.len() } else { 1 });
        buffer.edits.push(clip);
    }

    pub(super) fn buffer(&self) -> Ref<'_, PixelBuffer> {
        self.0.borrow()
    }

    pub(super) fn forget_edits(&self) {
        self.0.borrow_mut().edits.clear();
    }
}
