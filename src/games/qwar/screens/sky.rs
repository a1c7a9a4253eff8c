//! What lies behind a sector: a nebula, stars and perhaps a world. Each place has its own.

use super::hulls::LIGHT;
use super::noise::cloud;
use crate::games::qwar::GridPos;
use crate::gfx::{Colour, Picture, Point, Rect, Sdf, Vec2f};
use crate::sim::Rng;

/// The nebula is worked out on a coarse grid, and smoothed between.
const GRID: Point = (64, 46);
/// Dim, so that no cloud can be taken for a shot.
const HUES: [[u32; 2]; 6] = [
    [0x14_2C64, 0x48_1C58],
    [0x0C_3C48, 0x1C_2468],
    [0x44_1838, 0x24_1C60],
    [0x14_3830, 0x30_2C50],
    [0x3C_2418, 0x38_1848],
    [0x20_1C68, 0x10_4058],
];
const LAST_SECTOR_HUES: [u32; 2] = [0x5C_1420, 0x38_1448];

pub fn sky((width, height): Point, GridPos(column, row): GridPos, is_last: bool) -> Picture {
    let seed = 100 + 32 * (u32::from(column) * 32 + u32::from(row));
    let rng = &mut Rng::new(seed.into());
    let [one, other] =
        if is_last { LAST_SECTOR_HUES } else { HUES[rng.below(HUES.len() as u32) as usize] }.map(Colour::hex);
    let grid = Picture::from_fn((GRID.0 + 1, GRID.1 + 1), |x, y| {
        let (x, y) = (x as f32 / 19.0, y as f32 / 19.0);
        let glow = one.lerp(other, cloud(seed + 8, x * 0.7, y * 0.7, 2) * 3.0 - 1.0);
        Colour::hex(0x03_030C).lerp(glow, (cloud(seed, x + 0.6 * cloud(seed + 16, x, y, 2), y, 4) - 0.36) * 2.6)
    });
    let mut line = vec![Colour::BLACK; GRID.0 as usize + 1];
    let sky = Picture::from_fn((width, height), |x, y| {
        if x == 0 {
            let down = (y * GRID.1) as f32 / height as f32;
            let between =
                |x: i32| grid.colour_at((x, down as i32)).lerp(grid.colour_at((x, down as i32 + 1)), down.fract());
            for (x, colour) in (0..).zip(&mut line) {
                *colour = between(x);
            }
        }
        let wrapped_delta = (x * GRID.0) as f32 / width as f32;
        line[wrapped_delta as usize]
            .lerp(line[wrapped_delta as usize + 1], wrapped_delta - (wrapped_delta as usize) as f32)
    });
    let scale = (height as f32 / 448.0).max(0.7);
    sky.paint(|canvas| {
        for star in 0..(width * height / (900.0 * scale * scale) as i32).min(400) {
            let at = Vec2f::from((rng.between(0, width), rng.between(0, height))) + Vec2f::new(0.5, 0.5);
            let colour = Colour::hex([0xFF_FFFF, 0xB0_C8FF, 0xFF_D8B0][rng.below(3) as usize])
                .faded(rng.between(15, 75) as f32 / 100.0);
            canvas.shape(Sdf::disc(at, 0.6 * scale, colour.as_light()));
            if star % 40 == 0 {
                canvas.shape(Sdf::glow(at, 6.0 * scale, colour.faded(0.6).as_light()));
            }
        }
    });
    if rng.chance(3, 5) {
        let radius = height * rng.between(9, 24) / 100;
        let place = Rect::new(rng.between(0, width) - radius, rng.between(0, height) - radius, 2 * radius, 2 * radius);
        sky.paint(|canvas| canvas.picture(&world(radius, seed, one, other), place.corner()));
    }
    sky
}

fn world(radius: i32, seed: u32, one: Colour, other: Colour) -> Picture {
    Picture::from_fn((2 * radius, 2 * radius), |x, y| {
        let at = Vec2f::from((x - radius, y - radius)) * (1.0 / radius as f32);
        if at.dot(at) >= 1.0 {
            return Colour::CLEAR;
        }
        let height = (1.0 - at.dot(at)).sqrt();
        let band = cloud(seed + 24, at.x * 0.9, (at.y + at.x * 0.3 - height * 0.2) * 6.0, 2);
        let ground = one.lerp(other, band * 2.0 - 0.5).lerp(Colour::hex(0x90_A0D0), 0.1 + 0.25 * (1.0 - height));
        let day = at.x * LIGHT[0] + at.y * LIGHT[1] + height * 0.3;
        Colour::hex(0x03_030C).lerp(ground, day * 1.4 + 0.08).faded((1.0 - at.length()) * radius as f32)
    })
}
