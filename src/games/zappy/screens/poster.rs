//! Zappy in miniature: four gather from the corners, and rise.

use crate::games::zappy::rules::{Facing, Stock};
use crate::games::zappy::viewer::art::{self, TILE};
use crate::gfx::{Canvas, Rect, Sdf, Vec2f};
use crate::sim::Rng;
use crate::ui::theme;

pub fn poster(canvas: &mut Canvas, seconds: f32) {
    let area = canvas.area();
    let rng = &mut Rng::new(7);
    let (x, y) = area.centre();
    for (column, row) in (-3..=3).flat_map(|row| (-5..=5).map(move |column| (column, row))) {
        let stock: Stock = std::array::from_fn(|kind| rng.chance(if kind == 0 { 4 } else { 1 }, 12).into());
        let ground = rng.below(art::GROUNDS / 2) * 2 + (column + row + 8) as u32 % 2;
        canvas.picture(&art::tile(ground, &stock), (x + column * TILE - TILE / 2, y + row * TILE - TILE / 2));
    }
    let time = seconds % 5.0;
    let centre = Vec2f::from((x, y));
    if time > 2.0 {
        canvas.shape(Sdf::glow(centre, 44.0, theme::CYAN.faded((time - 2.0) / 4.0).as_light()));
        canvas.shape(Sdf::ring(centre, 30.0, 1.0, theme::CYAN));
    }
    if time > 4.0 {
        canvas.shape(Sdf::ring(centre, 30.0 + 60.0 * (time - 4.0), 3.0, theme::GOLD.faded(5.0 - time)));
    }
    for facing in [Facing::South, Facing::East, Facing::West, Facing::North] {
        let (distance, pose) =
            if time < 2.0 { (18.0 + 14.0 * (2.0 - time), 1 + (time * 8.0) as usize % 2) } else { (18.0, 0) };
        let (x, y) = facing.reach((x, y), -distance as i32, 0);
        canvas.stretched(&art::walker(0, facing, pose), Rect::new(x - 10, y - 11, 20, 22), 1.0);
    }
}
