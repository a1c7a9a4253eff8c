//! Maps made by chance, as the original's server made one each week.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{ISOWeekDate, Weekday};
use jiff::tz::TimeZone;

use super::{Cell, Map};
use crate::sim::Rng;

/// Where the original's four belts lie: a row is six bits, the leftmost sector highest.
const BELTS: [[u8; 4]; 4] = [
    [0b011000, 0b111100, 0b100100, 0b110000],
    [0b010000, 0b111110, 0b001111, 0b000011],
    [0b011011, 0b111011, 0b001001, 0b001101],
    [0b001111, 0b100011, 0b111000, 0b111100],
];

/// An ISO week in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Week {
    year: i16,
    number: i8,
}

impl Week {
    pub fn now() -> Self {
        Self::at(Timestamp::now())
    }

    pub fn at(time: Timestamp) -> Self {
        let date = TimeZone::UTC.to_datetime(time).date().iso_week_date();
        Self { year: date.year(), number: date.week() }
    }

    /// This week and those before it, latest first.
    pub fn and_earlier(self) -> impl Iterator<Item = Self> {
        let monday = ISOWeekDate::new(self.year, self.number, Weekday::Monday).ok();
        let mondays = std::iter::successors(monday, |monday| monday.yesterday().ok()?.first_of_week().ok());
        mondays.map(|monday| Self { year: monday.year(), number: monday.week() })
    }

    /// The week, from 2001 to five years from now, whose map has this fingerprint.
    pub fn of_map(fingerprint: &str) -> Option<Self> {
        static WEEKS: LazyLock<HashMap<String, Week>> = LazyLock::new(|| {
            let now = Week::now();
            let weeks = Week { year: now.year + 5, number: 52 }.and_earlier().take_while(|week| week.year >= 2001);
            // Should two weeks have one map, the nearer to today is put in last, and stays.
            let mut weeks: Vec<Week> = weeks.collect();
            weeks.sort_by_key(|week| std::cmp::Reverse(week.year.abs_diff(now.year)));
            weeks.into_iter().map(|week| (week.map().fingerprint(), week)).collect()
        });
        WEEKS.get(fingerprint).copied()
    }

    pub fn map(self) -> Map {
        Map::generate((i64::from(self.year) * 100 + i64::from(self.number)) as u64)
    }
}

impl Display for Week {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}-W{:02}", self.year, self.number)
    }
}

impl FromStr for Week {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .trim()
            .split_once(['W', 'w'])
            .map(|(year, number)| (year.trim_end_matches('-').parse(), number.parse()));
        let Some((Ok(year), Ok(number))) = parts else { return Err("write a week as in 2027-W01".into()) };
        ISOWeekDate::new(year, number, Weekday::Monday)
            .map(|_| Self { year, number })
            .map_err(|_| format!("{year} has no week {number}"))
    }
}

impl Map {
    /// 6 by 4. Everyone's weekly map depends on this never changing.
    pub fn generate(seed: u64) -> Self {
        let rng = &mut Rng::new(seed);
        let belts = BELTS[rng.below(4) as usize];
        let mut cell = |column: usize, row: usize| {
            let (station, ships) = match (column, row, rng.below(24)) {
                (0, 0, _) => (false, 0),
                (5, 3, _) => (true, 2),
                (.., 0..3) => (false, 1),
                (.., 3..5) => (false, 2),
                (.., 5) => (true, 0),
                (.., 6) => (true, 1),
                _ => (false, 0),
            };
            Cell { asteroids: belts[row] >> (5 - column) & 1 == 1, station, ships }
        };
        let rows: Vec<Vec<Cell>> = (0..4).map(|row| (0..6).map(|column| cell(column, row)).collect()).collect();
        rows.try_into().expect("6 by 4 is within the limits")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::qwar::GridPos;

    #[test]
    fn the_week_turns_on_monday_in_utc() {
        let week = |time: &str| Week::at(time.parse().unwrap());
        assert_eq!(week("2027-01-04T00:30:00+01:00").to_string(), "2026-W53");
        assert_eq!(Ok(week("2027-01-04T00:00:00Z")), "2027-w1".parse());
        assert_eq!(week("2027-01-04T00:00:00Z").and_earlier().nth(1), "2026-W53".parse().ok());
        assert!("2027-W53".parse::<Week>().is_err());
    }

    #[test]
    fn maps_have_the_originals_ends_and_odds() {
        let mut counts = [[0; 3]; 2];
        for map in (0..6000).map(Map::generate) {
            let last = map.cell(map.goal()).unwrap();
            assert!(
                map.cell(GridPos(0, 0)).unwrap().is_empty()
                    && last.station
                    && last.ships == 2
                    && map.goal() == GridPos(5, 3)
            );
            for cell in map.rows().concat()[1..23].iter() {
                counts[usize::from(cell.station)][usize::from(cell.ships)] += 1;
            }
        }
        assert_eq!(counts.map(|row| row.map(|count| (count * 24 + 66_000) / 132_000)), [[17, 3, 2], [1, 1, 0]]);
    }
}
