//! The record's run, replayed beside a time trial.

use anyhow::{Context as _, Result};

use super::records::{Record, Records};
use crate::games::maze::Race;
use crate::gfx::Vec2f;
use crate::play::{Playback, Stage};
use crate::sim::{Angle, Seat, Sim};
use crate::store::Disk;

/// Where an arrow is drawn, and which way it points.
#[derive(Clone, Copy)]
pub struct Pose {
    pub at: Vec2f,
    pub heading: Angle,
}

impl Pose {
    pub fn of(race: &Race, seat: Seat) -> Self {
        let [x, y] = race.position(seat);
        Self { at: Vec2f::new(x, y), heading: race.racers()[seat].arrow.heading }
    }

    pub fn towards(self, next: Self, blend: f32) -> Self {
        let turn = (next.heading - self.heading).signed() as f32 * blend;
        Self { at: self.at.lerp(next.at, blend), heading: self.heading + Angle::units(turn as i32) }
    }
}

/// A record's run, to be shown beside a time trial.
pub struct Ghost {
    pub record: Record,
    /// For each tick of the race: the pose, and the least way that was left so far.
    track: Vec<(Pose, f32)>,
}

impl Ghost {
    /// `None` if there is no record yet.
    pub fn load(disk: &dyn Disk, stage: &Stage<Race>) -> Result<Option<Self>> {
        let Some(record) = Records::of(disk, &stage.level, &stage.tuning).fastest().cloned() else { return Ok(None) };
        let (seat, name) = (record.seat, || record.path.display().to_string());
        let mut playback = Playback::<Race>::start(record.replay(disk, stage)?).with_context(name)?;
        let mut min = playback.sim().remaining(seat);
        let mut track = vec![(Pose::of(playback.sim(), seat), min)];
        let whole = playback.sim().step_time() * playback.replay().steps();
        let follow = |race: &Race, _: &[_]| {
            if race.ticks() as usize == track.len() {
                min = min.min(race.remaining(seat));
                track.push((Pose::of(race, seat), min));
            }
        };
        playback.advance(whole, follow).with_context(name)?;
        Ok(Some(Self { record, track }))
    }

    pub fn pose(&self, from: &Race, to: &Race, blend: f32) -> Pose {
        let at = |race: &Race| self.track[(race.ticks() as usize).min(self.track.len() - 1)].0;
        at(from).towards(at(to), blend)
    }

    /// Seconds by which `seat` is behind the ghost at the same point of the route; ahead is negative.
    pub fn gap(&self, race: &Race, seat: Seat) -> f32 {
        if let Some(time) = race.time(seat) {
            return time.as_secs_f32() - self.record.time.as_secs_f32();
        }
        let left = race.remaining(seat);
        let passed_here = self.track.partition_point(|&(_, min)| min > left);
        (race.ticks() as f32 - passed_here as f32) * race.step_time().as_secs_f32()
    }
}
