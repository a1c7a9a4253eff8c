//! The picture on the Play together screen: three homes that are playing with each other.

use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::play::seat_colour;
use crate::sim::Shape;
use crate::ui::{badge, theme};

const SHAPES: [Shape; 3] = [Shape::Circle, Shape::Square, Shape::Triangle];
/// The dots of the link between two homes.
const DOTS: u8 = 14;

/// Draws it as it is after so many seconds.
pub fn draw(canvas: &mut Canvas, area: Rect, seconds: f32) {
    let (sky, ground) = area.split_bottom(6);
    canvas.gradient(sky, theme::NIGHT, theme::DUSK);
    canvas.fill(ground, theme::RAISED);
    let side = (sky.h * 2 / 5).min(sky.w / 5);
    let walls = [0, 1, 2].map(|home| sky.cell((3, 1), home).split_bottom(side).1.centred(side, side));
    let aerials = walls.map(|wall| Vec2f::from((wall.centre().0, wall.y - side / 2 - 4)));
    for (index, (from, to)) in [(0, 1), (2, 1), (1, 0), (1, 2)].into_iter().enumerate() {
        let rise = (aerials[from].y - sky.y as f32 - 6.0) * if index < 2 { 3.6 } else { 1.6 };
        let lit = (seconds * 7.5 + 5.0 * index as f32) as u32 % u32::from(DOTS + 4);
        for dot in 1..DOTS {
            let share = f32::from(dot) / f32::from(DOTS);
            let (x, y) =
                (aerials[from].lerp(aerials[to], share) - Vec2f::new(0.0, rise * share * (1.0 - share))).point();
            match u32::from(dot) == lit {
                true => canvas.fill(Rect::new(x - 2, y - 2, 5, 5), seat_colour(from).into()),
                false => canvas.fill(Rect::new(x, y, 2, 2), theme::EDGE),
            }
        }
    }
    for (home, wall) in walls.into_iter().enumerate() {
        let colour = Colour::from(seat_colour(home));
        let eaves =
            [(wall.x - side / 6, wall.y), (wall.centre().0, wall.y - side / 2), (wall.right() + side / 6, wall.y)];
        canvas.fill(wall, theme::EDGE);
        canvas.shape(Sdf::polygon(eaves.map(Vec2f::from), colour.lerp(theme::NIGHT, 0.35)));
        let window = wall.inset(side / 6, side / 5);
        canvas.fill(window, theme::NIGHT);
        canvas.shape(badge::shape(SHAPES[home], window.centre().into(), side as f32 / 5.5, colour));
    }
}
