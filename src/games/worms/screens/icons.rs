//! How pickups look: the colour and the outline say whom one acts on, and the icon what it does.

use crate::games::worms::{Effect, Power, Target};
use crate::gfx::{Canvas, Colour, Picture, Rect, Sdf, Vec2f};
use crate::sim::Shape;
use crate::ui::{badge, theme};

const SIDE: i32 = 11;

/// In the order of [`Effect::ALL`], then the wipe and the open border.
#[rustfmt::skip]
const ART: [[&str; SIDE as usize]; 8] = [
    [".....####..", "....####...", "...####....", "..####.....", ".#########.", ".########..", "....####...", "...####....", "...###.....", "..##.......", "..#........"],
    ["...........", "...........", "..####..#.#", ".##..##.#.#", "##.##.#..#.", "##.#..#.###", "##.####.###", ".##....###.", "##########.", "#########..", "..........."],
    ["...........", ".....#.....", "#....#....#", "##...#...##", "###..#..###", "####.#.####", "###..#..###", "##...#...##", "#....#....#", ".....#.....", "..........."],
    ["....###....", "....###....", "....###....", "..#.###.#..", ".##.###.##.", "###.###.###", ".##.###.##.", "..#.###.#..", "....###....", "....###....", "....###...."],
    ["...#####...", "..#######..", ".#########.", ".##..#..##.", ".##..#..##.", ".#########.", ".#########.", ".#########.", ".#########.", ".##.###.##.", ".#...#...#."],
    ["...#.......", "..##.......", ".#########.", "..##.......", "...#.......", "...........", ".......#...", ".......##..", ".#########.", ".......##..", ".......#..."],
    [".........##", "........##.", ".......##..", "......##...", "...#.##....", "..####.....", ".######....", "######.....", "#.####.....", ".#.##......", "..#.#......"],
    ["####...####", "#.........#", "#.....#...#", "......##...", ".########..", ".#########.", ".########..", "......##...", "#.....#...#", "#.........#", "####...####"],
];

pub fn colour(power: Power) -> Colour {
    match power.target() {
        Target::Taker(_) => theme::GREEN,
        Target::Rivals(_) => theme::RED,
        Target::Arena => theme::CYAN,
    }
}

pub fn caption(power: Power) -> &'static str {
    match power {
        Power::Turbo => "FAST",
        Power::Brake => "SLOW",
        Power::Thin => "THIN",
        Power::Ghost => "GHOST",
        Power::Rush => "RIVALS FAST",
        Power::Freeze => "RIVALS SLOW",
        Power::Fatten => "RIVALS FAT",
        Power::Reverse => "RIVALS REVERSED",
        Power::Wipe => "WIPE",
        Power::Open => "OPEN BORDER",
    }
}

pub struct Icons([Picture; 8]);

impl Default for Icons {
    fn default() -> Self {
        Self(ART.map(|rows| Picture::from_art(&rows, &[('#', Colour::WHITE)])))
    }
}

impl Icons {
    pub fn pickup(&self, canvas: &mut Canvas, power: Power, at: Vec2f, radius: f32) {
        let index = match power.target() {
            Target::Taker(effect) | Target::Rivals(effect) => effect as usize,
            Target::Arena => Effect::ALL.len() + usize::from(power == Power::Open),
        };
        let (at, rim) = (at.point().into(), (radius / 7.0).max(1.0));
        let fill = colour(power).lerp(theme::NIGHT, 0.6);
        let body = match power.target() {
            Target::Rivals(_) => badge::shape(Shape::Square, at, radius, fill),
            Target::Taker(_) | Target::Arena => Sdf::disc(at, radius - rim, fill),
        };
        canvas.shape(body.outlined(rim, colour(power)));
        self.draw(canvas, index, at, ((radius * 1.35) as i32 / SIDE).max(1));
    }

    pub fn effect(&self, canvas: &mut Canvas, effect: Effect, at: Vec2f, zoom: i32) {
        self.draw(canvas, effect as usize, at, zoom);
    }

    fn draw(&self, canvas: &mut Canvas, index: usize, at: Vec2f, zoom: i32) {
        let ((x, y), side) = (at.point(), SIDE * zoom);
        canvas.stretched(&self.0[index], Rect::new(x - side / 2, y - side / 2, side, side), 1.0);
    }
}
