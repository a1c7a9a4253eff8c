//! Smooth noise, for rock, fire and nebulae.

use crate::sim::Rng;

/// From 0 to 1, with features about 1 apart and finer ones on top. `x` and `y` must be over -1000.
pub fn cloud(seed: u32, x: f32, y: f32, octaves: u32) -> f32 {
    let layers = (0..octaves)
        .map(|octave| smooth(seed + octave, x * (1 << octave) as f32, y * (1 << octave) as f32) / (2 << octave) as f32);
    layers.sum::<f32>() / (1.0 - 1.0 / (1 << octaves) as f32)
}

fn smooth(seed: u32, x: f32, y: f32) -> f32 {
    let (x, y) = (x + 1000.0, y + 1000.0);
    let (column, row) = (x as u32, y as u32);
    let corner = |right: u32, down: u32| {
        Rng::new(u64::from(seed) << 40 | u64::from(column + right) << 20 | u64::from(row + down)).below(1 << 16) as f32
            / 65536.0
    };
    let ease = |share: f32| share * share * (3.0 - 2.0 * share);
    let (across, down) = (ease(x - column as f32), ease(y - row as f32));
    let along = |row: u32| corner(0, row) + (corner(1, row) - corner(0, row)) * across;
    along(0) + (along(1) - along(0)) * down
}
