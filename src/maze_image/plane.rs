//! A picture of one channel, with the filters that find lines in it.

use image::RgbImage;
use wide::u8x16;

use super::bitmap::Bitmap;

/// An image of one byte a pixel.
#[derive(Clone)]
pub struct Plane {
    width: usize,
    values: Vec<u8>,
}

/// How often each value occurs in a sample of a plane.
pub struct Histogram([u32; 256]);

impl Plane {
    /// A weighted sum of the channels. The weights' magnitudes add up to at most 256.
    pub fn projected(picture: &RgbImage, [red, green, blue]: [i32; 3]) -> Self {
        let offset = -255 * (red.min(0) + green.min(0) + blue.min(0));
        let project = |&[r, g, b]: &[u8; 3]| {
            ((offset + red * i32::from(r) + green * i32::from(g) + blue * i32::from(b)) >> 8) as u8
        };
        Self { width: picture.width() as usize, values: picture.as_raw().as_chunks().0.iter().map(project).collect() }
    }

    pub fn inverse(mut self) -> Self {
        for value in &mut self.values {
            *value = !*value;
        }
        self
    }

    /// Each value becomes the highest within `radius` each way.
    pub fn dilated(mut self, radius: usize) -> Self {
        let mut before = self.values.clone();
        let mut reach = 0;
        while reach < radius {
            let by = (reach + 1).min(radius - reach);
            before.copy_from_slice(&self.values);
            for (row, before) in self.values.chunks_exact_mut(self.width).zip(before.chunks_exact(self.width)) {
                raise_both_ways(row, before, by);
            }
            before.copy_from_slice(&self.values);
            raise_both_ways(&mut self.values, &before, by * self.width);
            reach += by;
        }
        self
    }

    /// Each value becomes the lowest within `radius` each way.
    pub fn eroded(self, radius: usize) -> Self {
        self.inverse().dilated(radius).inverse()
    }

    /// Blurred by a 3x3 binomial kernel.
    pub fn smoothed(mut self) -> Self {
        for step in [1, self.width] {
            let before = self.values.clone();
            let around = before.iter().zip(before.iter().skip(step)).zip(before.iter().skip(2 * step));
            for (value, ((&last, &own), &next)) in self.values.iter_mut().skip(step).zip(around) {
                *value = ((u16::from(last) + 2 * u16::from(own) + u16::from(next) + 2) / 4) as u8;
            }
        }
        self
    }

    /// The lower quartile of the differences between neighbours, which is 0 in a picture without noise.
    pub fn noise(&self) -> u8 {
        let differences = self.values.windows(3).step_by(37).map(|three| three[0].abs_diff(three[2]));
        Histogram::of(differences).quantile(0.25)
    }

    /// How far each value is above that of `lower`, in 256ths of `light` plus `haze`, so that shadows do not lessen it.
    pub fn contrast(mut self, lower: &Self, light: &Self, haze: u32) -> Self {
        let scales: [u32; 256] = std::array::from_fn(|light| (255 << 8) / (light as u32 + haze));
        for ((value, &lower), &light) in self.values.iter_mut().zip(&lower.values).zip(&light.values) {
            *value = ((u32::from(value.saturating_sub(lower)) * scales[usize::from(light)]) >> 8).min(255) as u8;
        }
        self
    }

    pub fn histogram(&self) -> Histogram {
        let step = (self.values.len() / 30_000) | 1;
        Histogram::of(self.values.iter().step_by(step).copied())
    }

    pub fn histogram_within(&self, area: &Bitmap) -> Histogram {
        let points = area.points().step_by((self.values.len() / 60_000) | 1);
        Histogram::of(points.map(|[x, y]| self.values[y as usize * self.width + x as usize]))
    }

    /// The pixels whose value is over `threshold`.
    pub fn above(&self, threshold: u8) -> Bitmap {
        Bitmap::from_rows(self.width as i32, (self.values.len() / self.width) as i32, |y, flags| {
            for (flag, &value) in flags.iter_mut().zip(&self.values[y * self.width..]) {
                *flag = (value > threshold).into();
            }
        })
    }
}

/// Raises each value to those that were `by` places before and after it.
fn raise_both_ways(values: &mut [u8], before: &[u8], by: usize) {
    if let Some(length) = values.len().checked_sub(by) {
        raise(&mut values[..length], &before[by..]);
        raise(&mut values[by..], &before[..length]);
    }
}

fn raise(values: &mut [u8], floors: &[u8]) {
    let (sixteens, rest) = values.as_chunks_mut::<16>();
    let (floor_sixteens, floor_rest) = floors.as_chunks::<16>();
    for (values, floors) in sixteens.iter_mut().zip(floor_sixteens) {
        *values = u8x16::from_array(*values).max(u8x16::from_array(*floors)).to_array();
    }
    for (value, &floor) in rest.iter_mut().zip(floor_rest) {
        *value = floor.max(*value);
    }
}

impl Histogram {
    pub fn of(values: impl Iterator<Item = u8>) -> Self {
        let mut counts = [0; 256];
        for value in values {
            counts[usize::from(value)] += 1;
        }
        Self(counts)
    }

    /// The lowest value that `share` of the sample does not exceed.
    pub fn quantile(&self, share: f32) -> u8 {
        let wanted = (self.0.iter().sum::<u32>() as f32 * share).ceil() as u32;
        let mut seen = 0;
        for (value, count) in (0..=255).zip(self.0) {
            seen += count;
            if seen >= wanted {
                return value;
            }
        }
        u8::MAX
    }

    /// Otsu's threshold, moved to midway between the means of the two classes that it parts.
    pub fn split(&self) -> u8 {
        let count: f64 = self.0.iter().copied().map(f64::from).sum();
        let sum: f64 = (0..).zip(self.0).map(|(value, count)| f64::from(value) * f64::from(count)).sum();
        let mut low_count = 0.0;
        let mut low_sum = 0.0;
        let mut best = (0.0, u8::MAX);
        for (value, own) in (0..).zip(self.0) {
            low_count += f64::from(own);
            low_sum += f64::from(value) * f64::from(own);
            if low_count > 0.0 && low_count < count {
                let low = low_sum / low_count;
                let high = (sum - low_sum) / (count - low_count);
                let variance = low_count * (count - low_count) * (high - low).powi(2);
                if variance > best.0 {
                    best = (variance, low.midpoint(high) as u8);
                }
            }
        }
        best.1
    }

    /// A value that the noise of the background seldom exceeds, if most of the sample is background.
    pub fn noise_ceiling(&self) -> u8 {
        let low = self.quantile(0.1);
        let middle = self.quantile(0.35);
        middle.saturating_add((middle - low).saturating_mul(4))
    }
}
