//! Which part of the torus is in view, and how large.

use super::art::TILE;
use crate::games::zappy::rules::{Place, Torus};
use crate::gfx::{Point, Vec2f};

/// A tile's side in pixels. From [`TILE`] up they are whole multiples of the art.
const CELLS: [i32; 13] = [1, 2, 4, 6, 10, 20, 40, 60, 80, 100, 120, 160, 240];

/// The part of the torus that is in view, and its scale.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub torus: Torus,
    /// In tiles; a whole number is a tile's middle.
    pub centre: Vec2f,
    pub cell: i32,
    /// In pixels.
    pub size: Point,
}

impl Camera {
    /// Shows all of a small map, and a good piece of a large one.
    pub fn new(torus: Torus, size: Point, zoom: i32) -> Self {
        let fitting = (size.0 / torus.width).min(size.1 / torus.height).clamp(TILE * zoom, 2 * TILE * zoom);
        let cell = CELLS.into_iter().rfind(|&cell| cell <= (fitting + 9).max(2 * TILE)).unwrap_or(TILE);
        Self { torus, centre: Vec2f::from((torus.width - 1, torus.height - 1)) * 0.5, cell, size }
    }

    /// Zooms in for 1 and out for -1, but no further out than shows the whole map. Returns false if it could not.
    pub fn zoom(&mut self, way: i32) -> bool {
        let shows_all = self.cell * self.torus.width <= self.size.0 && self.cell * self.torus.height <= self.size.1;
        let next = match way {
            1.. => CELLS.into_iter().find(|&cell| cell > self.cell && cell <= self.size.1 / 3),
            _ => CELLS.into_iter().rfind(|&cell| cell < self.cell && !shows_all),
        };
        let Some(cell) = next else { return false };
        self.cell = cell;
        true
    }

    fn period(&self) -> Vec2f {
        Vec2f::from((self.torus.width, self.torus.height))
    }

    pub fn pan(&mut self, by: Vec2f) {
        let to = self.centre + by;
        let period = self.period();
        self.centre = Vec2f::new(to.x.rem_euclid(period.x), to.y.rem_euclid(period.y));
    }

    /// The shortest way from the centre to `spot`.
    pub fn way_to(&self, spot: Vec2f) -> Vec2f {
        let shortest = |distance: f32, side: f32| (distance + side / 2.0).rem_euclid(side) - side / 2.0;
        Vec2f::new(shortest(spot.x - self.centre.x, self.period().x), shortest(spot.y - self.centre.y, self.period().y))
    }

    /// The pixel at the corner of tile 0,0.
    pub fn origin(&self) -> Point {
        let (x, y) = ((self.centre + Vec2f::new(0.5, 0.5)) * self.cell as f32).point();
        (self.size.0 / 2 - x, self.size.1 / 2 - y)
    }

    /// Not wrapped.
    pub fn place_under(&self, (x, y): Point) -> Place {
        let origin = self.origin();
        ((x - origin.0).div_euclid(self.cell), (y - origin.1).div_euclid(self.cell))
    }

    /// Every pixel at which `spot` shows, or comes within `margin` tiles of showing.
    pub fn copies(&self, spot: Vec2f, margin: i32) -> impl Iterator<Item = Point> + use<> {
        let origin = self.origin();
        let at = ((spot + Vec2f::new(0.5, 0.5)) * self.cell as f32).point();
        let cell = self.cell;
        let margin = margin * self.cell;
        let along = move |at: i32, side: i32, size: i32| {
            ((at + margin).rem_euclid(side * cell) - margin..size + margin).step_by((side * cell) as usize)
        };
        let rows = along(origin.1 + at.1, self.torus.height, self.size.1);
        along(origin.0 + at.0, self.torus.width, self.size.0).flat_map(move |x| rows.clone().map(move |y| (x, y)))
    }
}
