//! What Maze Race stored in replay format 1, and the record keys that date from it. All of it is frozen.

use serde::{Serialize, Serializer};

use super::{Course, Racer, Tuning};
use crate::sim::{Tunable, checksum_of};

/// Racers as the first release checksummed them. A Classic race on a plain course changes no more of them than this.
pub(super) struct PlainRacers<'a>(pub &'a [Racer]);

impl Serialize for PlainRacers<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.iter().map(|racer| (racer.arrow, racer.hits, racer.finish_millis, racer.away)))
    }
}

/// The tuning's values, in the order in which format 1 stored them.
pub(super) const TUNING: [&str; 13] = [
    "turn_degrees",
    "step_micros",
    "speed_percent",
    "hit_penalty_millis",
    "countdown_millis",
    "closing_seconds",
    "top_speed",
    "acceleration_millis",
    "braking_millis",
    "coasting_millis",
    "turn_rate",
    "repeat_rate",
    "repeat_delay_millis",
];

/// The name of the folder that holds the records of a course under a tuning.
///
/// The first release hashed its rules version and [`TUNING`]. A later parameter is hashed after those, and only when
/// it is not at its legacy value, so adding one moves no record.
pub fn record_key(course: &Course, tuning: &Tuning) -> String {
    const FIRST_RULES_VERSION: u16 = 1;
    let mut first = [0u32; TUNING.len()];
    let mut later = Vec::new();
    for (param, value) in tuning.values().filter(|(param, _)| param.affects_records) {
        match TUNING.iter().position(|&name| name == param.name) {
            Some(index) => first[index] = value as u32,
            None if value != param.legacy => later.push((param.name, value)),
            None => {}
        }
    }
    later.sort_unstable();
    let rules = (FIRST_RULES_VERSION, first);
    let hash = if later.is_empty() { checksum_of(&rules) } else { checksum_of(&(rules, later)) };
    format!("{}-{hash:016x}", course_key(course))
}

/// What the [`record_key`]s of a course begin with.
pub(super) fn course_key(course: &Course) -> String {
    course.fingerprint().to_hex()[..24].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_key_is_the_first_releases_until_a_later_number_changes_the_race() {
        let course = crate::maze_image::SHIPPED[0].stage().unwrap().level;
        let key = |tuning: Tuning| record_key(&course, &tuning);
        let legacy = Tuning::legacy();
        assert!(key(legacy).ends_with("-a96dceebe146cfb9"), "{}", key(legacy));
        assert_eq!(key(Tuning { points_1st: 25, countdown_millis: 0, ..legacy }), key(legacy));
        assert_ne!(key(Tuning { scraping_percent: 80, ..legacy }), key(legacy));
    }
}
