//! Maze Race in miniature, for the title screen.

use super::ghost::Pose;
use super::view::{draw_arrow, flag};
use crate::gfx::{Canvas, Colour, Picture, Rect, Sdf, Vec2f};
use crate::prefs::Profile;
use crate::sim::{Angle, Fixed, Vec2};

const CELL: i32 = 22;
/// In cells.
const WALLS: [Rect; 7] = [
    Rect::new(1, 1, 0, 3),
    Rect::new(1, 1, 1, 0),
    Rect::new(3, 0, 0, 2),
    Rect::new(2, 2, 1, 0),
    Rect::new(2, 2, 0, 1),
    Rect::new(3, 3, 1, 0),
    Rect::new(4, 1, 0, 3),
];
#[rustfmt::skip]
const ROUTE: [(i32, i32); 19] = [
    (0, 3), (0, 2), (0, 1), (0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (1, 2), (1, 3),
    (2, 3), (2, 2), (3, 2), (3, 1), (3, 0), (4, 0), (4, 1), (4, 2), (4, 3),
];

pub fn poster(canvas: &mut Canvas, seconds: f32) {
    thread_local!(static FLAG: Picture = flag());
    let field = canvas.area().centred(5 * CELL, 4 * CELL);
    canvas.gradient(canvas.area(), Colour::hex(0xF6_E7B0), Colour::hex(0xA8_DC88));
    for wall in WALLS {
        canvas.fill(wall.scaled(CELL).translated(field.corner()).inset(-2, -2), Colour::hex(0x14_2A1C));
    }
    let middle = |(x, y): (i32, i32)| Vec2f::from((field.x + x * CELL + CELL / 2, field.y + y * CELL + CELL / 2));
    let along = |cells: f32| {
        let cells = cells.clamp(0.0, ROUTE.len() as f32 - 1.001);
        middle(ROUTE[cells as usize]).lerp(middle(ROUTE[cells as usize + 1]), cells.fract())
    };
    canvas.shape(Sdf::disc(middle(ROUTE[0]), 7.0, Colour::hex(0xFF_00FF)));
    canvas.shape(Sdf::disc(middle(ROUTE[18]), 7.0, Colour::hex(0x00_FFFF)));
    FLAG.with(|flag| canvas.picture(flag, (middle(ROUTE[18]) - Vec2f::new(3.0, 11.0)).point()));
    for (player, lead) in [(1, 3.0), (0, 7.4)] {
        let cells = (seconds * 3.0 + lead) % ROUTE.len() as f32;
        let (behind, ahead) = (along(cells - 0.4), along(cells + 0.4));
        let way = (ahead - behind) * 256.0;
        let pose = Pose {
            at: behind.lerp(ahead, 0.5),
            heading: Angle::of(Vec2::new(Fixed(way.x as i32), Fixed(way.y as i32))),
        };
        draw_arrow(canvas, pose.at, pose, 14.0, &Profile::default_for_seat(player).info());
    }
}
