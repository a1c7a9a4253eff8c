//! The limit on all that one endpoint sends, which keeps a host within a home's upload.

use std::time::Instant;

use super::Transmit;

/// The most that is sent at once after a quiet spell.
const MAX_CREDIT_BYTES: f64 = 2500.0;
/// Debt is not piled up beyond this, or unreliable messages could shut out the reliable ones for good.
const MAX_DEBT_BYTES: f64 = 8000.0;

/// A token bucket of bytes. Every datagram is counted, and only the reliable channels wait for it.
pub(super) struct UploadLimit {
    bytes_a_second: f64,
    credit: f64,
    refilled_at: Option<Instant>,
}

impl UploadLimit {
    pub fn new(bytes_a_second: u32) -> Self {
        Self { bytes_a_second: bytes_a_second.into(), credit: MAX_CREDIT_BYTES, refilled_at: None }
    }

    /// How many bytes may be sent now. It is negative while in debt.
    pub fn allowance(&mut self, now: Instant) -> isize {
        if let Some(before) = self.refilled_at.replace(now) {
            self.credit = MAX_CREDIT_BYTES.min(self.credit + (now - before).as_secs_f64() * self.bytes_a_second);
        }
        self.credit as isize
    }

    /// Counts a datagram with its IP and UDP headers.
    pub fn count(&mut self, (to, datagram): &Transmit) {
        let headers = if to.is_ipv4() { 28 } else { 48 };
        self.credit = (self.credit - (datagram.len() + headers) as f64).max(-MAX_DEBT_BYTES);
    }
}
