//! What lies behind a sector: a nebula, stars and perhaps a world. Each place has its own.

use super::hulls::{Hull, LIGHT};
use super::noise::cloud;
use super::scenery::VIOLET;
use crate::games::qwar::GridPos;
use crate::games::qwar::rules::{Condition, Encounter, Field, Plan, Sector};
use crate::gfx::{Canvas, Colour, Picture, Point, Rect, Sdf, Vec2f};
use crate::sim::Rng;
use crate::ui::theme;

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
        let across = (x * GRID.0) as f32 / width as f32;
        line[across as usize].lerp(line[across as usize + 1], across - (across as usize) as f32)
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

/// Paints Frontier's `field` on a sky: its grid and its walls, and whatever in the sector never moves.
pub fn paint_arena(sky: &Picture, field: Rect, plan: &Plan) {
    const SQUARE: f32 = 50.0;
    let (scale, centre) = (field.w as f32 / Field::FRONTIER.width() as f32, Vec2f::from(field.centre()));
    let has_well = plan.condition == Some(Condition::GravityWell);
    // A well draws the grid in towards itself.
    let place = |x: f32, y: f32| {
        let offset = Vec2f::new(x, y) * SQUARE;
        let drawn_in = if has_well { 0.75 * (1.0 - offset.length() / 330.0).max(0.0).powi(2) } else { 0.0 };
        centre + offset * ((1.0 - drawn_in) * scale)
    };
    sky.paint(|canvas| {
        let (above, rest) = canvas.area().split_top(field.y);
        let (beside, below) = rest.split_top(field.h);
        for outside in [above, below, beside.split_left(field.x).0, beside.split_left(field.right()).1] {
            canvas.fill(outside, theme::NIGHT.faded(0.75));
        }
        canvas.clipped(field, |canvas| {
            if plan.condition == Some(Condition::Nebula) {
                paint_mist(canvas, field);
            }
            let grid = Colour::hex(0x12_163C).as_light();
            for (line, piece) in (-8..=8).flat_map(|line| (-16..16).map(move |piece| (line as f32, piece as f32 / 2.0)))
            {
                // Each piece stops short of the next, so that no pixel is lit twice.
                canvas.shape(Sdf::line(place(line, piece), place(line, piece + 0.48), 1.0, grid));
                canvas.shape(Sdf::line(place(piece, line), place(piece + 0.48, line), 1.0, grid));
            }
            if has_well {
                let core = Sector::WELL_CORE as f32 * scale;
                canvas.shape(Sdf::glow(centre, 5.0 * core, VIOLET.faded(0.7).as_light()));
                canvas.shape(Sdf::disc(centre, core, Colour::BLACK).outlined(2.0 * scale, Colour::hex(0xFF_E0FF)));
            }
            if plan.encounter == Encounter::Derelict {
                Hull::Derelict.draw(canvas, centre, 6.5 * scale, 0.12, Colour::CLEAR);
                canvas.fill(field, theme::NIGHT.faded(0.55));
            }
        });
        for (inset, strength) in (0..).zip([1.0, 0.5, 0.25, 0.12]) {
            canvas.border(field.inset(inset, inset), 1, theme::EDGE.lerp(theme::CYAN, 0.3).faded(strength));
        }
    });
}

fn paint_mist(canvas: &mut Canvas, field: Rect) {
    let rng = &mut Rng::new(5);
    for puff in 0..36 {
        let at = Vec2f::from((field.x + rng.between(0, field.w), field.y + rng.between(0, field.h)));
        let colour = Colour::hex([0x1C_5058, 0x38_3070][puff % 2]).faded(0.55);
        canvas.shape(Sdf::glow(at, (field.h * rng.between(25, 55) / 100) as f32, colour));
    }
}
