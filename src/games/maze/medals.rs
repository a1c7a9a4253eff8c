//! Medals. Every course has them, since their times are measured by a run of the hard bot.

use std::sync::Arc;
use std::time::Duration;

use super::bot::RaceBot;
use super::course::Course;
use super::flow_field::COST_PER_CELL;
use super::race::Race;
use super::trace::Trace;
use super::tuning::Tuning;
use crate::play::{Medal, add_bots};
use crate::sim::{Bot, Setup, Sim, Skill, Turn};

/// Each medal's time, in percent of the hard bot's.
const PERCENTS: [u32; Medal::ALL.len()] = [230, 165, 130, 105];

/// The time for each medal on one course.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MedalTimes {
    pub(super) hard_bot: Duration,
}

impl MedalTimes {
    /// `None` if the hard bot does not finish the course. The first call for a course runs it.
    pub fn of(course: &Arc<Course>) -> Option<Self> {
        Some(Self { hard_bot: champion(course)?.time })
    }

    /// Rounded up to a tenth of a second.
    pub fn time(self, medal: Medal) -> Duration {
        Duration::from_millis((self.hard_bot * PERCENTS[medal as usize] / 100).as_millis().next_multiple_of(100) as u64)
    }

    /// The best medal that a time earns.
    pub fn earned(self, time: Duration) -> Option<Medal> {
        Medal::ALL.into_iter().rfind(|&medal| time <= self.time(medal))
    }

    /// The first medal that a best time has not earned.
    pub fn next(self, best: Option<Duration>) -> Option<Medal> {
        Medal::ALL.into_iter().find(|&medal| best.is_none_or(|best| best > self.time(medal)))
    }
}

/// The run of a ghost that just earns a medal.
pub fn medal_run(course: &Arc<Course>, medal: Medal) -> Option<Trace> {
    Some(champion(course)?.stretched_to(MedalTimes::of(course)?.time(medal)))
}

fn champion(course: &Arc<Course>) -> Option<&Trace> {
    course.champion.get_or_init(|| hard_run(course)).as_ref()
}

fn hard_run(course: &Arc<Course>) -> Option<Trace> {
    /// A bot that takes this many times as long as the route at top speed is stuck.
    const PATIENCE: u64 = 6;
    let mut players = Vec::new();
    add_bots(&mut players, 1, Skill::Hard);
    let tuning = Tuning { countdown_millis: 0, ..Tuning::default() };
    let setup = Setup { seed: 0, round: 0, players, level: Arc::clone(course), tuning };
    let mut race = Race::start(&setup).ok().filter(|_| course.has_route())?;
    let steps = (course.total_cost() << 16) / (race.rates().stride.0.max(1) as u64 * u64::from(COST_PER_CELL));
    let (mut bot, mut trace) = (RaceBot::new(&setup, 0, Skill::Hard), Trace::begin(&race, 0));
    let (mut turn, mut events) = (Turn::idle(1), Vec::new());
    while !race.is_out(0) && u64::from(race.ticks()) < PATIENCE * steps + 600 {
        turn.inputs[0] = bot.input(&race);
        events.clear();
        race.step(&turn, &mut events);
        trace.follow(&race, 0);
    }
    race.time(0).map(|_| trace)
}
