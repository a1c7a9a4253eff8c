//! Times and places as people write them.

use std::fmt::{self, Display};
use std::time::Duration;

/// A time as minutes and seconds. The precision gives the decimals: `{:.2}` is `1:07.25`.
#[derive(Clone, Copy)]
pub struct Clock(pub Duration);

impl Display for Clock {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{:02}", self.0.as_secs() / 60, self.0.as_secs() % 60)?;
        match out.precision() {
            Some(digits @ 1..=3) => write!(out, ".{:0digits$}", self.0.subsec_millis() / 10u32.pow(3 - digits as u32)),
            _ => Ok(()),
        }
    }
}

/// A place, displayed as 1st, 2nd, 3rd and so on.
#[derive(Clone, Copy)]
pub struct Ordinal(pub u8);

impl Display for Ordinal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ending = match (self.0 / 10 % 10, self.0 % 10) {
            (1, _) | (_, 0 | 4..) => "th",
            (_, last) => ["st", "nd", "rd"][usize::from(last) - 1],
        };
        write!(out, "{}{ending}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_places_read_as_people_write_them() {
        let time = Clock(Duration::from_millis(67_059));
        assert_eq!(format!("{time} {time:.1} {time:.2}"), "1:07 1:07.0 1:07.05");
        assert_eq!(
            [1, 2, 3, 4, 11, 22, 30].map(|place| Ordinal(place).to_string()).join(" "),
            "1st 2nd 3rd 4th 11th 22nd 30th"
        );
    }
}
