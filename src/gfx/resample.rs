//! Scaling a painted picture to any size, once, so that it is sharp enlarged and loses no line reduced.

use image::RgbImage;

use super::{Colour, Picture, Point};

/// The source pixels under one target pixel, and each one's share out of 256.
struct Footprint {
    first: usize,
    shares: Vec<u32>,
}

impl Picture {
    /// Each pixel is the mean of the area that it covers, drawn towards the darkest pixel there when
    /// reducing, so that a thin wall stays plain to see.
    pub(crate) fn resampled(image: &RgbImage, (width, height): Point) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        if image.dimensions() == (width as u32, height as u32) || image.is_empty() {
            return Self::from_image(image);
        }
        let (across, down) = (footprints(image.width(), width), footprints(image.height(), height));
        let darkening = if image.width() > width as u32 * 5 / 4 { 0.3 } else { 0.0 };
        let stride = image.width() as usize * 3;
        let mut mean = vec![0u32; stride];
        let mut min = vec![0u8; stride];
        Self::from_fn((width, height), |x, y| {
            if x == 0 {
                mean.fill(0);
                min.fill(255);
                let rows = &down[y as usize];
                for (row, &share) in image.chunks_exact(stride).skip(rows.first).zip(&rows.shares) {
                    for (sum, &value) in mean.iter_mut().zip(row) {
                        *sum += u32::from(value) * share;
                    }
                    for (min, &value) in min.iter_mut().zip(row) {
                        *min = value.min(*min);
                    }
                }
            }
            let columns = &across[x as usize];
            let mut sum = [0; 3];
            let mut darkest = [255; 3];
            for (column, &share) in (columns.first..).zip(&columns.shares) {
                for channel in 0..3 {
                    sum[channel] += mean[column * 3 + channel] * share;
                    darkest[channel] = min[column * 3 + channel].min(darkest[channel]);
                }
            }
            Colour::from(sum.map(|sum| (sum >> 16) as u8)).lerp(darkest.into(), darkening)
        })
    }
}

fn footprints(source: u32, target: i32) -> Vec<Footprint> {
    // Places are in source pixels times `target`, so that every edge is a whole number.
    let source = u64::from(source);
    let target = target as u64;
    let footprint = |pixel: u64| {
        let start = pixel * source;
        let end = (pixel + 1) * source;
        let covered = |edge: u64| ((edge * target).clamp(start, end) - start) * 256 / source;
        let shares = (start / target..end.div_ceil(target)).map(|at| (covered(at + 1) - covered(at)) as u32);
        Footprint { first: (start / target) as usize, shares: shares.collect() }
    };
    (0..target).map(footprint).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hairline_survives_reduction_and_stays_sharp_enlarged() {
        let image = RgbImage::from_fn(100, 100, |x, _| image::Rgb([if x == 50 { 0 } else { 255 }; 3]));
        let row = |side: i32| {
            let picture = Picture::resampled(&image, (side, side));
            Vec::from_iter((0..side).map(|x| picture.colour_at((x, side - 1)).rgb()[0]).filter(|&red| red != 255))
        };
        assert!(matches!(row(10)[..], [grey] if grey < 170));
        assert_eq!(row(300), [0, 0, 0]);
    }
}
