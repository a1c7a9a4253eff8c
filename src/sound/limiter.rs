//! Keeping the mix within full scale without distorting it.

use super::bus::{BLOCK_MS, Bus};

const CEILING: f32 = 0.95;
/// How long the gain takes to come back from nothing.
const RECOVERY_MS: f32 = 400.0;

/// A look-ahead limiter. It holds each block back until it has seen the next, so the gain is down before a peak comes.
pub(super) struct Limiter {
    held: Bus,
    /// The most gain that the held block can take.
    allowed: f32,
    gain: f32,
}

impl Default for Limiter {
    fn default() -> Self {
        Self { held: Bus::SILENT, allowed: 1.0, gain: 1.0 }
    }
}

impl Limiter {
    /// Replaces `bus` by the block before it, turned down as far as either needs.
    pub fn apply(&mut self, bus: &mut Bus) {
        let allowed = CEILING / bus.peak().max(CEILING);
        let gain = (self.gain + BLOCK_MS / RECOVERY_MS).min(self.allowed).min(allowed);
        std::mem::swap(bus, &mut self.held);
        bus.ramp(self.gain, gain);
        self.allowed = allowed;
        self.gain = gain;
    }
}
