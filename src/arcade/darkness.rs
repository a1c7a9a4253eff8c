//! Darkness over a play field, with a pool of light round each player.

use crate::gfx::{Canvas, Rect, Vec2f};
use crate::ui::theme;

/// How much of the dark covers a tile, from the middle of a pool outwards.
const SHADES: [f32; 4] = [0.0, 0.4, 0.75, 1.0];
/// The tiles in a pool's radius.
const TILES: f32 = 9.0;

/// Darkens `area` but for `radius` round each of `lights`. The dark is made of tiles, so that a light which moves
/// repaints only its rim.
pub fn draw_darkness(canvas: &mut Canvas, area: Rect, lights: impl Iterator<Item = Vec2f> + Clone, radius: f32) {
    let side = ((radius / TILES) as i32).max(2);
    for y in (area.y..area.bottom()).step_by(side as usize) {
        let middle = (y + side / 2) as f32;
        let is_row_lit = lights.clone().any(|light| (light.y - middle).abs() < radius);
        let shade_at = |x: i32| {
            let tile = Vec2f::new((x + side / 2) as f32, middle);
            let nearest = lights.clone().map(|light| (light - tile).dot(light - tile)).fold(f32::MAX, f32::min);
            [0.72, 0.86, 1.0].into_iter().filter(|rim| nearest >= (rim * radius).powi(2)).count()
        };
        let mut start = area.x;
        while start < area.right() {
            let shade = shade_at(start);
            let mut end = if is_row_lit { start + side } else { area.right() };
            while end < area.right() && shade_at(end) == shade {
                end += side;
            }
            if shade > 0 {
                let run = Rect::new(start, y, end - start, side);
                canvas.fill(run.intersection(area), theme::NIGHT.faded(SHADES[shade]));
            }
            start = end;
        }
    }
}
