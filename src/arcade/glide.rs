//! Hiding a corrected prediction.

use std::time::Duration;

use crate::gfx::Vec2f;

/// What is left after `passed` of the gap between where a thing is drawn and where it is.
pub fn glided(error: Vec2f, passed: Duration) -> Vec2f {
    if error.length() < 0.01 { Vec2f::default() } else { error * (1.0 - passed.as_secs_f32() * 12.0).max(0.0) }
}
