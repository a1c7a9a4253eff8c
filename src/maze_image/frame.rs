//! The part of a picture that is raced on: all of it, reduced, or a quadrilateral of it made square.

use image::RgbImage;

use super::bitmap::{Bitmap, GridPoint};
use super::pixels::row;

/// A place in a picture. The middle of the first pixel is (0.5, 0.5).
pub type Place = [f32; 2];

/// A perspective mapping between a framed picture and its source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub size: [u32; 2],
    pub source_size: [u32; 2],
    /// The homography from the framed picture to the source.
    matrix: [[f32; 3]; 3],
}

impl Frame {
    pub fn whole(size: [u32; 2]) -> Self {
        Self { size, source_size: size, matrix: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]] }
    }

    /// Maps a rectangle of `size` onto a convex quadrilateral, whose corners run clockwise from the top left.
    pub fn of_corners(corners: [Place; 4], size: [u32; 2], source_size: [u32; 2]) -> Self {
        let [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] = corners;
        let [skew_x, skew_y] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
        let determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
        let g = (skew_x * (y3 - y2) - (x3 - x2) * skew_y) / determinant;
        let h = ((x1 - x2) * skew_y - skew_x * (y1 - y2)) / determinant;
        let unit = [[x1 - x0 + g * x1, x3 - x0 + h * x3, x0], [y1 - y0 + g * y1, y3 - y0 + h * y3, y0], [g, h, 1.0]];
        let matrix = unit.map(|[a, b, c]| [a / size[0] as f32, b / size[1] as f32, c]);
        Self { size, source_size, matrix }
    }

    /// The same mapping, for another rectangle of the framed plane.
    pub fn recut(self, [left, top]: Place, size: [u32; 2]) -> Self {
        Self { size, matrix: self.matrix.map(|[a, b, c]| [a, b, a * left + b * top + c]), ..self }
    }

    /// The same frame, onto the picture of which its source is a reduction.
    pub fn onto_original(self, reduction: u32, source_size: [u32; 2]) -> Self {
        let [x, y, depth] = self.matrix;
        let [x, y] = [x, y].map(|row| row.map(|factor| factor * reduction as f32));
        Self { source_size, matrix: [x, y, depth], ..self }
    }

    pub fn is_whole(&self) -> bool {
        *self == Self::whole(self.size)
    }

    /// The mapping from the source to the framed picture.
    pub fn inverse(&self) -> Self {
        let at = |row: usize, column: usize| f64::from(self.matrix[row % 3][column % 3]);
        let cofactor = |r: usize, c: usize| at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
        let matrix = [0, 1, 2].map(|row| [0, 1, 2].map(|column| cofactor(column, row) as f32));
        Self { size: self.source_size, source_size: self.size, matrix }
    }

    #[inline]
    pub fn place_in_source(&self, [x, y]: Place) -> Place {
        let [across, down, depth] = &self.matrix;
        let scale = 1.0 / (depth[0] * x + depth[1] * y + depth[2]);
        [(across[0] * x + across[1] * y + across[2]) * scale, (down[0] * x + down[1] * y + down[2]) * scale]
    }

    /// The source's pixel that is nearest to one of the framed picture.
    pub fn pixel_in_source(&self, pixel: GridPoint) -> GridPoint {
        let place = self.place_in_source(middle(pixel));
        [0, 1].map(|axis| (place[axis] as i32).clamp(0, self.source_size[axis] as i32 - 1))
    }

    /// The framed part of a picture, interpolated. The source's edges are drawn out to fill what lies beyond them.
    pub fn picture(&self, source: &RgbImage) -> RgbImage {
        let [last_x, last_y] = self.source_size.map(|side| side as usize - 1);
        RgbImage::from_fn(self.size[0], self.size[1], |x, y| {
            let [x, y] = self.place_in_source([x as f32 + 0.5, y as f32 + 0.5]);
            // In 256ths of a pixel.
            let x = (((x - 0.5) * 256.0) as u32).min(last_x as u32 * 256);
            let y = (((y - 0.5) * 256.0) as u32).min(last_y as u32 * 256);
            let (left, top) = (x as usize / 256, y as usize / 256);
            let right = last_x.min(left + 1);
            let (upper, lower) = (row(source, top), row(source, last_y.min(top + 1)));
            let blend = |channel: usize| {
                let along = |row: &[[u8; 3]]| {
                    u32::from(row[left][channel]) * (256 - x % 256) + u32::from(row[right][channel]) * (x % 256)
                };
                ((along(upper) * (256 - y % 256) + along(lower) * (y % 256)) >> 16) as u8
            };
            image::Rgb([blend(0), blend(1), blend(2)])
        })
    }

    /// The framed part of a bitmap, by the nearest pixel.
    pub fn bitmap(&self, source: &Bitmap) -> Bitmap {
        let [width, height] = self.size.map(|side| side as i32);
        if source.is_empty() {
            return Bitmap::new(width, height);
        }
        Bitmap::from_rows(width, height, |y, flags| {
            for (x, flag) in flags.iter_mut().enumerate() {
                let [x, y] = self.place_in_source([x as f32 + 0.5, y as f32 + 0.5]);
                *flag = (x >= 0.0 && y >= 0.0 && source.get([x as i32, y as i32])).into();
            }
        })
    }
}

/// The middle of a pixel.
pub fn middle(pixel: GridPoint) -> Place {
    pixel.map(|along| along as f32 + 0.5)
}

pub fn distance(a: Place, b: Place) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// Twice the area of a triangle: positive if its corners run clockwise on the screen.
pub fn turn(a: Place, b: Place, c: Place) -> f32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The area of a polygon: positive if its corners run clockwise on the screen.
pub fn signed_area(corners: &[Place]) -> f32 {
    corners.windows(2).map(|pair| turn(corners[0], pair[0], pair[1])).sum::<f32>() / 2.0
}
