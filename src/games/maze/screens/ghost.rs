//! The runs that are shown beside a time trial: a challenger's, the record's and the next medal's.

use std::time::Duration;

use anyhow::{Context as _, Result};

use super::challenge::Challenge;
use super::records::Records;
use super::scenery::in_picture;
use crate::arcade::medals;
use crate::games::maze::medals::medal_run;
use crate::games::maze::{MedalTimes, Race, Trace};
use crate::gfx::{Colour, Vec2f};
use crate::play::Stage;
use crate::sim::{Angle, Seat};
use crate::ui::{Context, theme};

/// A move of more corridors than this in one step is a teleport, and is not smoothed.
const LEAP: f32 = 2.5;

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

    pub fn towards(self, next: Self, blend: f32, corridor: f32) -> Self {
        if (next.at - self.at).length() > corridor * LEAP {
            return self;
        }
        let turn = (next.heading - self.heading).signed() as f32 * blend;
        Self { at: self.at.lerp(next.at, blend), heading: self.heading + Angle::units(turn as i32) }
    }
}

/// A run to be shown beside a time trial.
pub struct Ghost {
    /// Whose it is, or what it earns.
    pub label: String,
    pub colour: Colour,
    pub trace: Trace,
}

impl Ghost {
    /// Those that there are for a stage, the one to beat first. A file that cannot be read is reported and left out.
    pub fn all(stage: &Stage<Race>, cx: &mut Context) -> Vec<Self> {
        let challenge = Challenge::waiting(&*cx.disk, stage);
        let challenger = cx.report(challenge).flatten().map(|challenge| Self {
            label: challenge.name.to_string(),
            colour: theme::PINK,
            trace: challenge.trace,
        });
        let record = Self::of_record(stage, cx);
        let record = cx.report(record).flatten();
        let medal = Self::of_next_medal(stage, record.as_ref().map(|record| record.trace.time));
        [challenger, record, medal].into_iter().flatten().collect()
    }

    pub fn of_record(stage: &Stage<Race>, cx: &Context) -> Result<Option<Self>> {
        let records = Records::of(&*cx.disk, &stage.level, &stage.tuning);
        let Some(record) = records.fastest() else { return Ok(None) };
        let trace = Trace::of_replay(&record.replay(&*cx.disk, stage)?, record.seat);
        let trace = trace.with_context(|| record.path.display().to_string())?;
        Ok(Some(Self { label: "Record".into(), colour: Colour::WHITE, trace }))
    }

    fn of_next_medal(stage: &Stage<Race>, best: Option<Duration>) -> Option<Self> {
        let medal = stage.tuning.is_usual().then(|| MedalTimes::of(&stage.level))??.next(best)?;
        Some(Self {
            label: medal.name().into(),
            colour: medals::colour_of(medal),
            trace: medal_run(&stage.level, medal)?,
        })
    }

    pub fn pose(&self, from: &Race, to: &Race, blend: f32) -> Pose {
        let [before, after] = [from, to].map(|race| race.elapsed().as_secs_f32());
        let (points, blend) = self.trace.around(before + (after - before) * blend);
        let [last, next] =
            points.map(|point| Pose { at: in_picture(from.course(), point.place), heading: point.heading });
        last.towards(next, blend, from.course().corridor_width())
    }

    /// Seconds by which `seat` is behind the ghost at the same point of the route; ahead is negative.
    pub fn gap(&self, race: &Race, seat: Seat) -> f32 {
        match race.time(seat) {
            Some(time) => time.as_secs_f32() - self.trace.time.as_secs_f32(),
            None => race.elapsed().as_secs_f32() - self.trace.seconds_to(race.remaining(seat)),
        }
    }
}
