//! Blocks of samples. All that varies slowly, such as an envelope or a pitch, is worked out once a block, and the
//! samples themselves eight at a time.

use wide::f32x8;

/// The one rate that every sound card and sound server takes as it is.
pub const SAMPLE_RATE: u32 = 48_000;
/// A block lasts 2 ms. Levels change by a ramp over a whole block, which is too slow to click.
pub(super) const BLOCK_FRAMES: usize = 96;
pub(super) const BLOCK_MS: f32 = BLOCK_FRAMES as f32 * 1000.0 / SAMPLE_RATE as f32;
pub(super) const LANES: usize = 8;

/// One channel's samples for one block.
pub(super) type Block = [f32x8; BLOCK_FRAMES / LANES];

pub(super) const SILENT: Block = [f32x8::ZERO; BLOCK_FRAMES / LANES];

/// A block of stereo, to which voices add themselves.
#[derive(Clone)]
pub(super) struct Bus {
    pub left: Block,
    pub right: Block,
}

impl Bus {
    pub const SILENT: Self = Self { left: SILENT, right: SILENT };

    /// `pan` runs from -1 (left) to 1.
    pub fn add_panned(&mut self, samples: &Block, pan: f32) {
        let [left, right] = [1.0 - pan, 1.0 + pan].map(|side| side.clamp(0.2, 1.0));
        add(&mut self.left, samples, left);
        add(&mut self.right, samples, right);
    }

    /// Scales both channels by a gain that goes evenly from `from` to `to`.
    pub fn ramp(&mut self, from: f32, to: f32) {
        ramp(&mut self.left, from, to);
        ramp(&mut self.right, from, to);
    }

    pub fn peak(&self) -> f32 {
        let mut peak = f32x8::ZERO;
        for (left, right) in self.left.iter().zip(&self.right) {
            peak = peak.fast_max(left.abs().fast_max(right.abs()));
        }
        peak.to_array().into_iter().fold(0.0, f32::max)
    }
}

#[inline]
pub(super) fn add(sum: &mut Block, samples: &Block, gain: f32) {
    let gain = f32x8::splat(gain);
    for (sum, &samples) in sum.iter_mut().zip(samples) {
        *sum += samples * gain;
    }
}

/// Scales the samples by a gain that goes evenly from `from` to `to`.
#[inline]
pub(super) fn ramp(samples: &mut Block, from: f32, to: f32) {
    let slope = (to - from) / BLOCK_FRAMES as f32;
    let mut gain = f32x8::from_array([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]) * slope + from;
    for samples in samples {
        *samples *= gain;
        gain += f32x8::splat(slope * LANES as f32);
    }
}
