//! Painting only what changed since the last frame.

use super::damage::Damage;
use super::simd::magnify;
use super::surface::Surface;
use super::{Canvas, Colour, Point, Rect};

/// The interface is laid out for at least this many units.
const MIN_UNITS: Point = (640, 360);
/// A tile's side in units.
const TILE: i32 = 16;

/// Paints a [`Canvas`] into a framebuffer, only where it differs from the last frame.
#[derive(Default)]
pub struct Renderer {
    canvas: Canvas,
    size: Point,
    damage: Damage,
    changed: Vec<Rect>,
    touching: Vec<usize>,
    /// The frame at one pixel a unit, in low resolution.
    low_resolution: Option<Vec<u32>>,
}

impl Renderer {
    /// Returns the pixels to a unit of the interface in a window of this size.
    pub fn zoom_for((width, height): Point) -> i32 {
        (width / MIN_UNITS.0).min(height / MIN_UNITS.1).max(1)
    }

    /// Returns the text of the last frame that did not fit its place, even in the smallest letters.
    pub fn overflowing_text(&self) -> impl Iterator<Item = &str> {
        self.canvas.overflowing_text()
    }

    /// Makes the next frame paint everything, as after the buffer was replaced.
    pub(crate) fn invalidate(&mut self) {
        self.size = (0, 0);
    }

    /// Low resolution: play fields are drawn with a pixel for each unit too, and then enlarged.
    pub(crate) fn set_low_resolution(&mut self, low_resolution: bool) {
        if low_resolution != self.low_resolution.is_some() {
            self.low_resolution = low_resolution.then(Vec::new);
            self.invalidate();
        }
    }

    /// Brings `pixels`, which hold the last frame, up to what `draw` describes, on black. Gives the
    /// rectangles that changed.
    pub fn render(&mut self, pixels: &mut [u32], size: Point, draw: impl FnOnce(&mut Canvas)) -> &[Rect] {
        let upscale_by = if self.low_resolution.is_some() { Self::zoom_for(size) } else { 1 };
        let drawn = ((size.0 + upscale_by - 1) / upscale_by, (size.1 + upscale_by - 1) / upscale_by);
        let zoom = Self::zoom_for(size) / upscale_by;
        let mut small = self.low_resolution.as_mut().filter(|_| upscale_by > 1);
        if self.size != size {
            self.size = size;
            self.damage = Damage::new(drawn, TILE * zoom);
            self.changed.reserve(1024);
            self.touching.reserve(2048);
            if let Some(small) = &mut small {
                small.resize(drawn.0 as usize * drawn.1 as usize, 0);
            }
        }
        self.canvas.begin(drawn, zoom);
        self.canvas.fill(self.canvas.area(), Colour::BLACK);
        draw(&mut self.canvas);
        self.damage.find(&self.canvas, &mut self.changed);
        for area in &mut self.changed {
            *area = area.intersection(Rect::sized(drawn));
            let target = small.as_mut().map_or(&mut *pixels, |small| small.as_mut_slice());
            self.canvas.paint(&mut Surface { pixels: target, width: drawn.0, clip: *area }, &mut self.touching);
            if let Some(small) = &small {
                *area = upscale(small, drawn.0, *area, upscale_by, pixels, size);
            }
        }
        &self.changed
    }
}

/// Copies `area` of `small` to `large`, `zoom` times the size, and gives the pixels that it covered.
fn upscale(small: &[u32], small_width: i32, area: Rect, zoom: i32, large: &mut [u32], size: Point) -> Rect {
    let onto = area.scaled(zoom).intersection(Rect::sized(size));
    let stride = size.0 as usize;
    let width = onto.w as usize;
    for y in onto.y..onto.bottom() {
        let start = y as usize * stride + onto.x as usize;
        if y % zoom == 0 {
            let row = &small[(y / zoom * small_width + area.x) as usize..];
            magnify(&mut large[start..start + width], row, zoom as usize, 0);
        } else {
            large.copy_within(start - stride..start - stride + width, start);
        }
    }
    onto
}

impl Canvas {
    /// `touching` is scratch space.
    fn paint(&self, surface: &mut Surface<'_>, touching: &mut Vec<usize>) {
        let area = surface.clip;
        touching.clear();
        for (index, command) in
            self.commands.iter().enumerate().rev().filter(|(_, command)| command.bounds.overlaps(area))
        {
            touching.push(index);
            if command.bounds.intersection(area) == area && command.is_opaque() {
                break;
            }
        }
        for command in touching.iter().rev().map(|&index| &self.commands[index]) {
            surface.clip = command.bounds.intersection(area);
            command.paint(&self.text_buffer, surface);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gfx::{Font, Picture, Sdf, Style, Vec2f};
    use crate::sim::Rng;

    fn scribble(canvas: &mut Canvas, seed: u64, pictures: &[Picture]) {
        let rng = &mut Rng::new(seed);
        let (w, h) = canvas.area().size();
        let mut spot = || Vec2f::new(rng.between(-400, w * 10) as f32, rng.between(-400, h * 10) as f32) * 0.1;
        let (a, b, c) = (spot(), spot(), spot());
        let area = Rect::new(a.x as i32, a.y as i32, rng.between(-5, 150), rng.between(-5, 150));
        let colour = Colour::hex(rng.bits() as u32).faded([1.0, 0.6][rng.below(2) as usize]);
        match rng.below(if pictures.is_empty() { 8 } else { 11 }) {
            0 => canvas.fill(area, colour),
            1 => canvas.gradient(area, colour, Colour::WHITE),
            2 => canvas.shape(Sdf::line(a, b, 3.0, colour).outlined(1.0, Colour::WHITE)),
            3 => canvas.shape(Sdf::ring(a, b.x.abs() / 3.0, 4.0, colour)),
            4 => canvas.shape(Sdf::glow(a, 30.0, colour.as_light())),
            5 => canvas.shape(Sdf::polygon([a, a.lerp(b, 0.2), a.lerp(c, 0.2)], colour)),
            6 => _ = canvas.label(area, format_args!("Йq {seed}"), Style::new(Font::Prose, 1, colour).shadowed()),
            7 => canvas.in_pixels(area, |field| scribble(field, rng.bits(), pictures)),
            8 => canvas.picture(&pictures[rng.below(2) as usize], area.corner()),
            _ => canvas.stretched(&pictures[rng.below(2) as usize], area, 1.0),
        }
    }

    #[test]
    fn painting_what_changed_equals_painting_everything() {
        for (seed, size) in [(1, (640, 360)), (2, (333, 217)), (3, (1283, 725)), (4, (1283, 725))] {
            let rng = &mut Rng::new(seed);
            let pictures = [Picture::filled((90, 70), Colour::hex(0x203040)), Picture::filled((40, 50), Colour::CLEAR)];
            let count = if seed == 2 { 200 } else { 30 };
            let mut seeds: Vec<u64> = (0..count).map(|_| rng.bits()).collect();
            let (mut renderer, mut shown) = (Renderer::default(), vec![0; (size.0 * size.1) as usize]);
            let mut pixels = shown.clone();
            renderer.set_low_resolution(seed == 4);
            for frame in 0..60 {
                let (one, other) = (rng.below(count) as usize, rng.below(count) as usize);
                match rng.below(3) {
                    0 => seeds[one] = rng.bits(),
                    1 => seeds.swap(one, other),
                    _ => pictures[one % 2].paint(|canvas| scribble(canvas, rng.bits(), &[])),
                }
                let draw = |canvas: &mut Canvas| seeds.iter().for_each(|&seed| scribble(canvas, seed, &pictures));
                for area in renderer.render(&mut pixels, size, draw) {
                    for start in (area.y..area.bottom()).map(|y| (y * size.0 + area.x) as usize) {
                        shown[start..][..area.w as usize].copy_from_slice(&pixels[start..][..area.w as usize]);
                    }
                }
                let mut whole = vec![0; shown.len()];
                Renderer { low_resolution: (seed == 4).then(Vec::new), ..Renderer::default() }
                    .render(&mut whole, size, draw);
                assert!(shown == whole, "seed {seed}, frame {frame}");
            }
        }
    }

    #[test]
    fn a_still_frame_paints_nothing_and_a_moving_dot_only_where_it_was_and_is() {
        let (mut renderer, mut pixels) = (Renderer::default(), vec![0; 640 * 480]);
        let mut frame = |x: f32| {
            let dot = Sdf::disc(Vec2f::new(x, 40.0), 3.0, Colour::WHITE);
            renderer.render(&mut pixels, (640, 480), |canvas| canvas.shape(dot)).to_vec()
        };
        assert_eq!(frame(40.0), [Rect::new(0, 0, 640, 480)]);
        assert_eq!(frame(40.0), []);
        assert_eq!(frame(56.0), [Rect::new(37, 37, 23, 7)]);
    }
}
