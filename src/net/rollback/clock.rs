//! Where in a round this PC's players are: ahead of the host, so that their inputs arrive in time.

use std::time::{Duration, Instant};

use crate::net::transport::Ping;
use crate::sim::Tick;

/// The clock runs at most this much fast or slow to reach its target, which nobody notices.
const SLEW: f64 = 0.06;
/// If it is further behind than this, it jumps.
const JUMP: Duration = Duration::from_millis(200);
/// Prediction stops this far past the confirmed state.
const MAX_AHEAD: Duration = Duration::from_millis(800);
/// Time for a lost input to be sent once more.
const MARGIN: Duration = Duration::from_millis(30);

/// How far past the newest turn that it has heard of a PC must play.
pub fn input_lead(ping: Ping) -> Duration {
    ping.mean + ping.jitter * 2 + MARGIN
}

/// The step for which this PC samples its inputs, kept a little ahead of the host's.
pub struct InputClock {
    step_time: Duration,
    position: f64,
    /// Where it ought to be.
    target: f64,
    read_at: Instant,
    pub paused: bool,
}

impl InputClock {
    pub fn new(now: Instant, step: Tick, step_time: Duration) -> Self {
        Self { step_time, position: step.into(), target: step.into(), read_at: now, paused: false }
    }

    pub fn steps_in(&self, time: Duration) -> f64 {
        time.div_duration_f64(self.step_time)
    }

    /// Sets the target to `lead` past `step` as of `now`.
    pub fn aim_at(&mut self, now: Instant, step: f64, lead: Duration) {
        self.target = step + self.steps_in(lead) - self.elapsed_steps(now);
    }

    /// The steps that have gone by since the last advance.
    pub fn elapsed_steps(&self, now: Instant) -> f64 {
        if self.paused { 0.0 } else { self.steps_in(now - self.read_at) }
    }

    pub fn advance(&mut self, now: Instant, confirmed: Tick) {
        let elapsed = self.elapsed_steps(now);
        let behind = self.target - self.position;
        let jumps = behind > self.steps_in(JUMP) && !self.paused;
        // Far ahead, as after a stall, it goes at half speed.
        let slowest = if -behind > self.steps_in(JUMP) { 0.5 } else { SLEW };
        self.position += elapsed + if jumps { behind } else { behind.clamp(-elapsed * slowest, elapsed * SLEW) };
        self.position = self.position.min(f64::from(confirmed) + self.steps_in(MAX_AHEAD));
        self.target += elapsed;
        self.read_at = now;
    }

    pub fn keep_up_with(&mut self, confirmed: Tick) {
        self.position = self.position.max(confirmed.into());
    }

    pub fn step(&self) -> Tick {
        self.position as Tick
    }

    pub fn blend(&self) -> f32 {
        self.position.fract() as f32
    }

    pub fn until_next_step(&self) -> Duration {
        self.step_time.mul_f64(1.0 - self.position.fract())
    }
}
