//! The solo challenges: their rules, how a run is measured, and the marks for medals.
//!
//! Records are kept under a challenge's key and replays hold its number, so a new one goes last. A test has a bot reach
//! every mark.

use std::fmt::{self, Display};
use std::time::Duration;

use super::{ArenaKind, Stat, Tuning, Worms, open_stage};
use crate::play::{Medal, Stage};
use crate::sim::{Sim, Skill};

/// What a challenge is judged by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Hundredths of a second until the last star is taken. It alone is better when lower.
    TimeToStars,
    /// Hundredths of a second until the crash.
    TimeAlive,
    /// Thousandths of the ground.
    Ground,
    Pickups,
    RivalsOutlasted,
}

/// A score with its measure, which is displayed as players read it.
#[derive(Clone, Copy)]
pub struct Score(pub Measure, pub u32);

impl Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(measure, score) = *self;
        match measure {
            Measure::TimeToStars | Measure::TimeAlive => write!(out, "{}.{:02} s", score / 100, score % 100),
            Measure::Ground => write!(out, "{}.{}%", score / 10, score % 10),
            Measure::Pickups => write!(out, "{score} taken"),
            Measure::RivalsOutlasted => write!(out, "{score} beaten"),
        }
    }
}

/// One solo challenge.
pub struct Challenge {
    /// The name of its records' folder.
    pub key: &'static str,
    pub title: &'static str,
    pub task: &'static str,
    pub measure: Measure,
    /// The score for each of [`Medal::ALL`].
    marks: [u32; 4],
    pub rivals: (usize, Skill),
    /// Its rules, from the default ones.
    rules: fn(Tuning) -> Tuning,
}

const ALONE: (usize, Skill) = (0, Skill::Dummy);

fn stars(stars: u8, tuning: Tuning) -> Tuning {
    Tuning { stars, gaps: true, ..tuning }
}

fn land(seconds: i32, tuning: Tuning) -> Tuning {
    Tuning { mode: Tuning::LAND_GRAB, land_millis: 1000 * seconds, ..tuning }
}

/// The easiest come first.
#[rustfmt::skip]
pub static CHALLENGES: [Challenge; 18] = [
    Challenge {
        key: "first-stars", title: "First Stars", task: "Collect 5 stars, in any order. Speed up on the straights.",
        measure: Measure::TimeToStars, marks: [2200, 1500, 1100, 900], rivals: ALONE, rules: |usual| stars(5, usual),
    },
    Challenge {
        key: "tight-spot", title: "Tight Spot", task: "Stay alive in a small room. Keep to the wall, and spiral inwards.",
        measure: Measure::TimeAlive, marks: [1000, 1600, 2200, 2700], rivals: ALONE,
        rules: |usual| Tuning { width: 320, height: 240, ..usual },
    },
    Challenge {
        key: "homestead", title: "Homestead", task: "Claim all that you can in 30 seconds. A loop counts only once you are home.",
        measure: Measure::Ground, marks: [150, 280, 420, 600], rivals: ALONE, rules: |usual| land(30, usual),
    },
    Challenge {
        key: "stone-hunt", title: "Stone Hunt", task: "Collect 8 stars among the stones. Do not wall off the last one.",
        measure: Measure::TimeToStars, marks: [3000, 2100, 1550, 1220], rivals: ALONE,
        rules: |usual| stars(8, usual.in_arena(ArenaKind::StoneCircle)),
    },
    Challenge {
        key: "rush-hour", title: "Rush Hour", task: "Outlast 11 careless worms. Find some room, and let them crash.",
        measure: Measure::RivalsOutlasted, marks: [4, 7, 9, 11], rivals: (11, Skill::Easy),
        rules: |usual| Tuning { gaps: true, width: 800, height: 600, ..usual },
    },
    Challenge {
        key: "sweet-tooth", title: "Sweet Tooth", task: "It is raining pickups. Take all that you can before the border closes.",
        measure: Measure::Pickups, marks: [8, 15, 22, 30], rivals: ALONE,
        rules: |usual| Tuning { gaps: true, pickup_rain: true, closing_seconds: 15, ..usual },
    },
    Challenge {
        key: "windy-day", title: "Windy Day", task: "Collect 9 stars. Follow a sail round, and never meet one.",
        measure: Measure::TimeToStars, marks: [3600, 2500, 1900, 1500], rivals: ALONE,
        rules: |usual| stars(9, usual.in_arena(ArenaKind::Windmills)),
    },
    Challenge {
        key: "the-squeeze", title: "The Squeeze", task: "The border closes in from the start. Save the middle for last.",
        measure: Measure::TimeAlive, marks: [1200, 1900, 2500, 3000], rivals: ALONE,
        rules: |usual| Tuning { closing_seconds: 1, ..usual },
    },
    Challenge {
        key: "mirror", title: "Mirror", task: "Collect 7 stars, with left and right swapped.",
        measure: Measure::TimeToStars, marks: [4000, 2800, 2000, 1550], rivals: ALONE,
        rules: |usual| stars(7, Tuning { mirrored: true, ..usual.in_arena(ArenaKind::IceRink) }),
    },
    Challenge {
        key: "big-eater", title: "Big Eater", task: "Stay alive at four times the thickness. Every turn uses up room.",
        measure: Measure::TimeAlive, marks: [800, 1300, 1700, 2100], rivals: ALONE,
        rules: |usual| Tuning { radius: 12, width: 520, height: 390, ..usual.in_arena(ArenaKind::StoneCircle) },
    },
    Challenge {
        key: "star-chart", title: "Star Chart", task: "Collect 11 stars between the planets.",
        measure: Measure::TimeToStars, marks: [4600, 3200, 2400, 1950], rivals: ALONE,
        rules: |usual| stars(11, usual.in_arena(ArenaKind::Orbit)),
    },
    Challenge {
        key: "turf-war", title: "Turf War", task: "Claim ground against three rivals. Cut their tails, and keep yours short.",
        measure: Measure::Ground, marks: [80, 140, 210, 300], rivals: (3, Skill::Normal),
        rules: |usual| land(45, usual.in_arena(ArenaKind::Circuit)),
    },
    Challenge {
        key: "lights-out", title: "Lights Out", task: "Stay alive in the dark. Learn where the chips are during the countdown.",
        measure: Measure::TimeAlive, marks: [1200, 2200, 3300, 4400], rivals: ALONE,
        rules: |usual| Tuning { dark: true, width: 520, height: 390, ..usual.in_arena(ArenaKind::Circuit) },
    },
    Challenge {
        key: "bank-job", title: "Bank Job", task: "Collect 12 stars from four rooms. A laser glows before it fires.",
        measure: Measure::TimeToStars, marks: [4400, 3000, 2200, 1700], rivals: ALONE,
        rules: |usual| stars(12, usual.in_arena(ArenaKind::Vault)),
    },
    Challenge {
        key: "full-tilt", title: "Full Tilt", task: "Stay alive at twice the speed, with no brake.",
        measure: Measure::TimeAlive, marks: [900, 1700, 2800, 4000], rivals: ALONE,
        rules: |usual| Tuning { speed_min: 34, rotation: 5, gaps: true, width: 720, height: 540, ..usual.in_arena(ArenaKind::Pinball) },
    },
    Challenge {
        key: "hot-acres", title: "Hot Acres", task: "Claim the volcano in 40 seconds. Your ground does not keep lava off.",
        measure: Measure::Ground, marks: [150, 300, 450, 620], rivals: ALONE,
        rules: |usual| land(40, usual.in_arena(ArenaKind::Volcano)),
    },
    Challenge {
        key: "night-sky", title: "Night Sky", task: "Collect 14 stars in the dark. Remember where you have been.",
        measure: Measure::TimeToStars, marks: [5000, 3500, 2600, 2000], rivals: ALONE,
        rules: |usual| stars(14, Tuning { dark: true, ..usual.in_arena(ArenaKind::Orbit) }),
    },
    Challenge {
        key: "gauntlet", title: "Gauntlet", task: "Outlast 5 hard worms in a Party. They will try to shut you in.",
        measure: Measure::RivalsOutlasted, marks: [2, 3, 4, 5], rivals: (5, Skill::Hard),
        rules: |usual| Tuning { clear_start: false, ..usual.in_arena(ArenaKind::IceRink).as_party() },
    },
];

impl Challenge {
    /// The challenge that a round under this tuning is an attempt at.
    pub fn of(tuning: &Tuning) -> Option<&'static Self> {
        CHALLENGES.get(usize::from(tuning.challenge).checked_sub(1)?)
    }

    fn index(&self) -> usize {
        CHALLENGES.iter().position(|other| other.key == self.key).unwrap_or_default()
    }

    pub fn next(&self) -> Option<&'static Self> {
        CHALLENGES.get(self.index() + 1)
    }

    pub fn stage(&self) -> Stage<Worms> {
        let number = self.index() as u8 + 1;
        let usual =
            Tuning { challenge: number, fixed_seed: number.into(), first_countdown_millis: 3000, ..Tuning::default() };
        Stage { title: self.title.into(), tuning: (self.rules)(usual), ..open_stage() }
    }

    /// The first seat's score so far.
    pub fn progress(&self, round: &Worms) -> u32 {
        let hundredths = |time: Duration| (time.as_millis() / 10) as u32;
        match self.measure {
            Measure::TimeToStars | Measure::TimeAlive => hundredths(round.time_alive(0)),
            Measure::Ground => round.ground_share(0),
            Measure::Pickups => round.count_of(0, Stat::Pickups),
            Measure::RivalsOutlasted => round.worms()[0].points.into(),
        }
    }

    /// The first seat's score in a round that is over. `None` if it was given up, or a star was left.
    pub fn score(&self, round: &Worms) -> Option<u32> {
        (round.outcome()?.finished && round.stars().next().is_none()).then(|| self.progress(round))
    }

    pub fn mark(&self, medal: Medal) -> u32 {
        self.marks[medal as usize]
    }

    /// Whether `score` is as good as `other`, or better.
    pub fn reaches(&self, score: u32, other: u32) -> bool {
        if self.measure == Measure::TimeToStars { score <= other } else { score >= other }
    }

    /// The medal to go for in a run that has come to `progress`: against the clock the best that is still in reach,
    /// and otherwise the next one up.
    pub fn next_medal(&self, progress: u32) -> Option<Medal> {
        match self.measure {
            Measure::TimeToStars => self.medal(progress),
            _ => Medal::ALL.into_iter().find(|&medal| !self.reaches(progress, self.mark(medal))),
        }
    }

    /// The best medal that a score earns.
    pub fn medal(&self, score: u32) -> Option<Medal> {
        Medal::ALL.into_iter().rfind(|&medal| self.reaches(score, self.mark(medal)))
    }
}
