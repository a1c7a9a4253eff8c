//! One racer's run, kept as its places, for ghosts and split times.

use std::time::Duration;

use super::race::Race;
use crate::play::{Playback, Replay};
use crate::sim::{Angle, Seat, Sim, SimError, Vec2};

/// Where a racer was at one tick.
#[derive(Clone, Copy)]
pub struct TracePoint {
    pub place: Vec2,
    pub heading: Angle,
    /// The least [`Race::remaining`] so far.
    pub remaining: f32,
}

/// A run that reached the finish.
#[derive(Clone)]
pub struct Trace {
    /// With its penalties.
    pub time: Duration,
    step: Duration,
    /// One for each tick, from the start.
    points: Vec<TracePoint>,
}

impl Trace {
    /// The parts into which split times cut a run.
    pub const SECTORS: usize = 4;

    /// Begins to follow a seat of a race that has not started.
    pub(super) fn begin(race: &Race, seat: Seat) -> Self {
        let mut trace = Self { time: Duration::ZERO, step: race.step_time(), points: Vec::new() };
        trace.follow(race, seat);
        trace
    }

    /// Takes in the race after a step.
    pub(super) fn follow(&mut self, race: &Race, seat: Seat) {
        if race.ticks() as usize == self.points.len() && self.time.is_zero() {
            let arrow = race.racers()[seat].arrow;
            let remaining = self.points.last().map_or(f32::MAX, |last| last.remaining).min(race.remaining(seat));
            self.points.push(TracePoint { place: arrow.place, heading: arrow.heading, remaining });
            self.time = race.time(seat).unwrap_or_default();
        }
    }

    /// The run of one seat of a replay. It is an error if that did not finish.
    pub fn of_replay(replay: &Replay<Race>, seat: Seat) -> Result<Self, SimError> {
        let mut playback = Playback::<Race, _>::start(replay)?;
        let mut trace = Self::begin(playback.sim(), seat);
        while !playback.is_over() && trace.time.is_zero() {
            playback.step()?;
            trace.follow(playback.sim(), seat);
        }
        if trace.time.is_zero() { Err(SimError("its run does not reach the finish".into())) } else { Ok(trace) }
    }

    /// The same run, slowed down evenly to take this long.
    pub fn stretched_to(&self, time: Duration) -> Self {
        Self { time, step: self.step.mul_f64(time.div_duration_f64(self.time)), points: self.points.clone() }
    }

    /// The points before and after a moment, and how far that is between them.
    pub fn around(&self, seconds: f32) -> ([TracePoint; 2], f32) {
        let ticks = seconds / self.step.as_secs_f32();
        let point = |tick: usize| self.points[tick.min(self.points.len() - 1)];
        ([point(ticks as usize), point((ticks as usize).saturating_add(1))], ticks.fract())
    }

    /// The seconds that it took to have no more than this left.
    pub fn seconds_to(&self, remaining: f32) -> f32 {
        self.points.partition_point(|point| point.remaining > remaining) as f32 * self.step.as_secs_f32()
    }

    /// The [`Race::remaining`] at the end of a sector, counted from 1.
    pub fn sector_end(&self, sector: usize) -> f32 {
        self.points[0].remaining * (Self::SECTORS - sector) as f32 / Self::SECTORS as f32
    }
}
