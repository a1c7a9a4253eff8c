//! Working out where the beacon is from the directions in which it was heard.

use super::session::Session;
use crate::games::zappy::rules::{Facing, Place};

const REMEMBERED: usize = 8;
/// How far off places are considered. A beacon beyond that is approached in stages.
const REACH: i32 = 10;

#[derive(Clone, Copy, PartialEq)]
struct Bearing {
    from: Place,
    facing: Facing,
    direction: u8,
}

/// The latest bearings of the chief's broadcasts, from which the camp's place is estimated.
#[derive(Default)]
pub(super) struct Compass {
    /// Newest first.
    bearings: Vec<Bearing>,
    heard_at: u64,
}

impl Compass {
    pub fn add_bearing(&mut self, session: &Session, direction: u8) {
        self.bearings.retain(|bearing| bearing.from != session.place);
        self.bearings.truncate(REMEMBERED - 1);
        self.bearings.insert(0, Bearing { from: session.place, facing: session.facing, direction });
        self.heard_at = session.age;
    }

    /// The middle one of the places that fit the bearings, or `None` if the beacon has fallen silent.
    /// Old bearings that contradict newer ones are ignored, since servers differ a little in their angles.
    pub fn guess(&self, session: &Session) -> Option<Place> {
        let newest = self.bearings.first().filter(|_| session.age < self.heard_at + 60)?;
        let reach = (session.size.width.max(session.size.height) / 2).clamp(1, REACH);
        let around = |x: i32| (-reach..=reach).map(move |y| (newest.from.0 + x, newest.from.1 + y));
        let mut places: Vec<Place> = (-reach..=reach).flat_map(around).collect();
        places.retain(|&(x, y)| newest.facing.hears((x - newest.from.0, y - newest.from.1)) == newest.direction);
        for bearing in &self.bearings[1..] {
            let fits = |place: &Place| {
                // Exactly half way round the torus, the server may have gone either way.
                let there = session.period().offset(bearing.from, *place);
                let back = session.period().offset(*place, bearing.from);
                let ways = [there, (there.0, -back.1), (-back.0, there.1), (-back.0, -back.1)];
                ways.into_iter().any(|way| bearing.facing.hears(way) == bearing.direction)
            };
            if !places.iter().any(fits) {
                break;
            }
            places.retain(fits);
        }
        let count = places.len() as i32;
        let sum = places
            .iter()
            .fold((0, 0), |sum, place| (sum.0 + place.0 - session.place.0, sum.1 + place.1 - session.place.1));
        places.into_iter().min_by_key(|place| {
            ((place.0 - session.place.0) * count - sum.0).abs() + ((place.1 - session.place.1) * count - sum.1).abs()
        })
    }
}
