//! The floor at the window's own resolution, with the confirmed trails painted on it once.

use std::io::Cursor as Reader;

use image::{GrayImage, Luma, RgbImage, imageops};

use crate::games::worms::trail::{Cursor, Segment};
use crate::games::worms::{Level, Worms};
use crate::gfx::{Colour, Picture, Point, Rect, Vec2f};
use crate::maze_image::thumbnail;
use crate::play::SourceImage;
use crate::sim::Vec2;

pub const FLOOR: Colour = Colour::hex(0x07_0716);
const GRID: Colour = Colour::hex(0x11_102C);
const WALL: Colour = Colour::hex(0x3A_3280);
const WALL_RIM: Colour = Colour::hex(0xB4_AAFF);
/// In the arena's pixels.
const GRID_PITCH: f32 = 40.0;
/// Shades from a trail's middle to the end of its glow.
const SHADES: usize = 64;

/// A maze as it is shown: its picture, nearly dark on the floor so that trails stand out, with lit walls.
pub fn backdrop(level: &Level, scenery: Option<&SourceImage>, (width, height): Point) -> Option<RgbImage> {
    let (walls, (width, height)) = (level.maze.as_ref()?.walls().ok()?, (width as u32, height as u32));
    let mask = GrayImage::from_fn(walls.width() as u32, walls.height() as u32, |x, y| {
        Luma([255 * u8::from(walls.get([x as i32, y as i32]))])
    });
    let mask = imageops::resize(&mask, width, height, imageops::Triangle);
    let near = imageops::fast_blur(&mask, (width.max(height) as f32 / 640.0).max(1.0));
    let painted = scenery.and_then(|scenery| thumbnail(Reader::new(&scenery.bytes), "", width, height).ok());
    Some(RgbImage::from_fn(width, height, |x, y| {
        let paint = painted.as_ref().map_or(WALL, |painted| {
            painted.get_pixel(x * painted.width() / width, y * painted.height() / height).0.into()
        });
        let [wall, near] = [&mask, &near].map(|image| f32::from(image.get_pixel(x, y).0[0]) / 255.0);
        let solid = WALL.lerp(paint, 0.45).lerp(FLOOR, 0.2).lerp(WALL_RIM, (1.0 - near) * 4.0);
        FLOOR.lerp(paint, 0.07).lerp(solid, wall).rgb().into()
    }))
}

/// The arena's picture, at the window's resolution.
pub struct Field {
    pub picture: Picture,
    /// Window pixels to one of the arena's.
    pub scale: f32,
    /// No trail is drawn thinner, however far the arena is reduced.
    min_radius: f32,
    backdrop: Option<RgbImage>,
    /// How far each trail is painted; empty when all is to be painted afresh.
    painted: Vec<Cursor>,
    wipes: u8,
    shades: Vec<Shades>,
}

/// A trail's colours by distance from its middle, for one radius.
struct Shades {
    radius: u8,
    reach: f32,
    colours: [Colour; SHADES],
}

impl Field {
    pub fn new(size: Point, round: &Worms, zoom: i32) -> Self {
        let unmade = || Shades { radius: 0, reach: 0.0, colours: [Colour::CLEAR; SHADES] };
        Self {
            picture: Picture::filled(size, FLOOR),
            scale: size.0 as f32 / round.size()[0] as f32,
            min_radius: 0.7 + 0.3 * zoom as f32,
            backdrop: None,
            painted: Vec::with_capacity(round.worms().len()),
            wipes: 0,
            shades: round.worms().iter().map(|_| unmade()).collect(),
        }
    }

    /// One that was made for another size is dropped.
    pub fn set_backdrop(&mut self, backdrop: RgbImage) {
        self.backdrop =
            Some(backdrop).filter(|image| (image.width() as i32, image.height() as i32) == self.picture.size());
        self.forget();
    }

    pub fn has_backdrop(&self) -> bool {
        self.backdrop.is_some()
    }

    pub fn forget(&mut self) {
        self.painted.clear();
    }

    pub fn place(&self, at: Vec2) -> Vec2f {
        Vec2f::from(at) * self.scale
    }

    pub fn radius(&self, radius: i32) -> f32 {
        (radius as f32 * self.scale).max(self.min_radius)
    }

    /// Paints whatever `round` has that the picture lacks.
    pub fn catch_up(&mut self, round: &Worms, colour_of: impl Fn(usize) -> Colour) {
        let arena = round.arena();
        if std::mem::replace(&mut self.wipes, round.wipes()) != self.wipes || self.painted.is_empty() {
            self.sweep();
            self.painted.clear();
            self.painted.extend(arena.trails.iter().map(|trail| trail.start()));
        }
        for (seat, trail) in arena.trails.iter().enumerate() {
            let is_growing = round.worms()[seat].is_alive();
            loop {
                let mut cursor = self.painted[seat];
                let Some((from, segment)) = cursor.advance(trail, arena.size) else { break };
                let mut along = segment.shift();
                // Short segments are painted in pairs, at half the cost. The head hides one that waits.
                if self.place(along).length() < 0.7 * self.radius(segment.radius.into()) {
                    match trail.segments.get(cursor.passed) {
                        None if is_growing => break,
                        Some(next) if (next.radius, next.wraps) == (segment.radius, segment.wraps) => {
                            along += next.shift();
                            cursor.advance(trail, arena.size);
                        }
                        _ => {}
                    }
                }
                self.painted[seat] = cursor;
                if segment.radius > 0 {
                    self.lay(seat, from, along, segment, colour_of(seat));
                }
            }
        }
    }

    fn sweep(&mut self) {
        let all = Rect::sized(self.picture.size());
        if let Some(backdrop) = &self.backdrop {
            let at = |x: i32, y: i32, _: Colour| {
                backdrop.get_pixel_checked(x as u32, y as u32).map_or(FLOOR, |pixel| pixel.0.into())
            };
            self.picture.rewrite(all, at);
            return;
        }
        let pitch = (GRID_PITCH * self.scale).max(16.0) as usize;
        self.picture.paint(|canvas| {
            canvas.fill(all, FLOOR);
            for x in (all.w / 2 % pitch as i32..all.w).step_by(pitch) {
                canvas.fill(Rect { x, w: 1, ..all }, GRID);
            }
            for y in (all.h / 2 % pitch as i32..all.h).step_by(pitch) {
                canvas.fill(Rect { y, h: 1, ..all }, GRID);
            }
        });
    }

    fn lay(&mut self, seat: usize, from: Vec2, along: Vec2, segment: Segment, colour: Colour) {
        if self.shades[seat].radius != segment.radius {
            self.shades[seat] = Shades::new(segment.radius, self.radius(segment.radius.into()), colour);
        }
        let (from, along, (width, height)) = (self.place(from), self.place(along), self.picture.size());
        let laps = if segment.wraps { -1..=1 } else { 0..=0 };
        for across in laps.clone() {
            for down in laps.clone() {
                self.stroke(seat, from + (across * width, down * height).into(), along);
            }
        }
    }

    /// Each channel takes the brighter of old and new. Strokes that overlap then leave no seam, and edges
    /// stay smooth however many there are.
    fn stroke(&self, seat: usize, from: Vec2f, along: Vec2f) {
        let (shades, to) = (&self.shades[seat], from + along);
        let low = Vec2f::new(from.x.min(to.x) - shades.reach, from.y.min(to.y) - shades.reach);
        let high = Vec2f::new(from.x.max(to.x) + shades.reach, from.y.max(to.y) + shades.reach);
        let (measure, spread) = (along * (1.0 / along.dot(along).max(1e-6)), SHADES as f32 / shades.reach);
        self.picture.rewrite(Rect::around(low, high), |x, y, old| {
            let offset = Vec2f::new(x as f32 + 0.5, y as f32 + 0.5) - from;
            let distance = (offset - along * offset.dot(measure).clamp(0.0, 1.0)).length();
            shades.colours.get((distance * spread) as i32 as usize).map_or(old, |&new| old.lightened(new))
        });
    }
}

impl Shades {
    /// A tube with a bright core, in a faint glow.
    fn new(radius: u8, shown: f32, colour: Colour) -> Self {
        let glow = (0.9 * shown).clamp(1.0, 8.0);
        let reach = shown + glow;
        let shine = (0.16 * (shown - 1.0)).clamp(0.0, 0.4);
        let colours = std::array::from_fn(|shade| {
            let distance = (shade as f32 + 0.5) * reach / SHADES as f32;
            let body = colour.lerp(Colour::WHITE, shine * (1.0 - distance / (0.7 * shown)));
            let halo = Colour::BLACK.lerp(colour, 0.34 * ((reach - distance) / glow).min(1.0));
            halo.lerp(body, shown + 0.5 - distance)
        });
        Self { radius, reach, colours }
    }
}
