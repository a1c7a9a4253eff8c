//! How each style cuts a picture into cells.

use std::f32::consts::TAU;

use super::Style;
use crate::sim::Rng;

/// Names a cell.
pub(super) type CellKey = [i32; 2];

/// A style's division of a picture into cells.
pub(super) struct Tiling {
    style: Style,
    seed: u64,
    /// The margin, and the size of what lies within it.
    margin: f32,
    size: [f32; 2],
    /// Cells across and down.
    count: [i32; 2],
    pitch: f32,
}

impl Tiling {
    pub fn new(style: Style, size: [u32; 2], pitch: f32, seed: u64) -> Self {
        let margin = (pitch / 4.0).round();
        let size = size.map(|side| side as f32 - 2.0 * margin);
        Self { style, seed, margin, size, count: size.map(|side| ((side / pitch).round() as i32).max(2)), pitch }
    }

    /// The shortest stretch of wall that can become a door. Where there are few hexagons, they are squeezed to fit.
    pub fn min_door(&self) -> f32 {
        let squeezed = [0, 1].map(|axis| self.size[axis] / (self.count[axis] as f32 + 0.75));
        let cell =
            if self.style == Style::Honeycomb { squeezed.into_iter().fold(self.pitch, f32::min) } else { self.pitch };
        cell * 0.5 - 1.0
    }

    /// The cell at a pixel; `None` outside the maze.
    pub fn cell(&self, x: u32, y: u32) -> Option<CellKey> {
        let [u, v] = [0, 1].map(|axis| ([x, y][axis] as f32 + 0.5 - self.margin) / self.size[axis]);
        if !(0.0..1.0).contains(&u) || !(0.0..1.0).contains(&v) {
            return None;
        }
        let [across, down] = self.count.map(|count| count as f32);
        let (x, y) = (u * across, v * down);
        match self.style {
            Style::Garden => Some([x as i32, y as i32]),
            Style::Waves => {
                // The swell dies away at the edges, which stay straight.
                let calm = |along: f32, count: f32| (along.min(count - along) / 1.5).min(1.0) * 0.33;
                let bent = [x + calm(x, across) * (y * 1.4).sin(), y + calm(y, down) * (x * 1.4).sin()];
                Some(bent.map(|along| along as i32))
            }
            Style::Honeycomb => {
                let rows = (down * 1.155).round();
                let site = |[column, row]: CellKey| [column as f32 + 0.5 * (row & 1) as f32, row as f32 * 0.866];
                let (x, y) = (u * (across + 0.5) - 0.5, v * (rows * 0.866 + 0.29) - 0.578);
                let [column, row] = nearest([x, y], [x.round() as i32, (y / 0.866).round() as i32], site);
                ((0..self.count[0]).contains(&column) && (0..rows as i32).contains(&row)).then_some([column, row])
            }
            Style::Crystal => {
                let site = |[column, row]: CellKey| {
                    let bits = Rng::new(self.seed ^ ((column as u64) << 32) ^ u64::from(row as u32)).bits();
                    let jitter = |shift: u32| f32::from((bits >> shift) as u8) / 255.0 * 0.5 + 0.25;
                    [column as f32 + jitter(0) + 0.3 * (row & 1) as f32 - 0.15, row as f32 + jitter(8)]
                };
                let near = [(x as i32).min(self.count[0] - 2).max(1), (y as i32).min(self.count[1] - 2).max(1)];
                Some(nearest([x, y], near, site))
            }
            Style::Rings => self.ring(u, v),
        }
    }

    /// Round rings at each end of the long side, joined by straights, like a stadium.
    fn ring(&self, u: f32, v: f32) -> Option<CellKey> {
        let [mut long, mut short] = [(u - 0.5) * self.size[0], (v - 0.5) * self.size[1]];
        if self.size[1] > self.size[0] {
            std::mem::swap(&mut long, &mut short);
        }
        let radius = self.size[0].min(self.size[1]) / 2.0;
        let straight = (self.size[0] - self.size[1]).abs() / 2.0;
        let rings = (radius / self.pitch).round().max(2.0);
        let beyond = (long.abs() - straight).max(0.0);
        let ring = (beyond.hypot(short) / radius * rings).floor();
        let arc = (ring + 0.5) * radius / rings * TAU / 2.0;
        // The way along the middle of this ring, from the start of one straight round the bend after it.
        let (half, long, short) = if (beyond > 0.0 && long > 0.0) || (beyond == 0.0 && short < 0.0) {
            (0.0, long, short)
        } else {
            (1.0, -long, -short)
        };
        let along =
            if beyond > 0.0 { 2.0 * straight + beyond.atan2(-short) / TAU * 2.0 * arc } else { long + straight };
        let half_way = 2.0 * straight + arc;
        let cells = (2.0 * half_way / (self.pitch * 1.25)).round().max(1.0);
        (ring < rings).then_some([ring as i32, ((half + along / half_way) / 2.0 * cells) as i32 % cells as i32])
    }
}

/// Of the nine cells round `near`, the one whose site is nearest.
fn nearest([x, y]: [f32; 2], near: CellKey, site: impl Fn(CellKey) -> [f32; 2]) -> CellKey {
    let mut best = (f32::MAX, near);
    for key in (0..9).map(|nth| [near[0] + nth % 3 - 1, near[1] + nth / 3 - 1]) {
        let [site_x, site_y] = site(key);
        let gap = (site_x - x).powi(2) + (site_y - y).powi(2);
        if gap < best.0 {
            best = (gap, key);
        }
    }
    best.1
}
