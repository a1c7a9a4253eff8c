//! The awards at a match's end, each for whoever did the most of something.

use std::cmp::Reverse;

use crate::sim::Seat;

/// A player's count for each of a game's awards, in their order.
pub type Tally = [u32; 8];

/// A title for whoever did the most of something.
pub struct Award {
    pub title: &'static str,
    /// What is counted: the words for one, and for more.
    pub counts: [&'static str; 2],
}

/// An award that has been handed out.
pub struct Honour {
    pub award: &'static Award,
    pub seat: Seat,
    pub count: u32,
}

/// Hands out at most `most` awards, each to a seat with the highest count. Those that go to a seat with none yet are
/// preferred, so that they are spread.
pub fn hand_out(awards: &'static [Award], tallies: &[Tally], most: usize) -> Vec<Honour> {
    let mut honours: Vec<Honour> = Vec::new();
    for allowed in 0..most {
        for (index, award) in awards.iter().enumerate() {
            let held = |seat: Seat| honours.iter().filter(|honour| honour.seat == seat).count();
            let best = (0..tallies.len()).min_by_key(|&seat| (Reverse(tallies[seat][index]), held(seat)));
            let is_given = honours.iter().any(|honour| honour.award.title == award.title);
            if let Some(seat) = best.filter(|&seat| !is_given && tallies[seat][index] > 0 && held(seat) <= allowed) {
                honours.push(Honour { award, seat, count: tallies[seat][index] });
            }
        }
    }
    honours.truncate(most);
    honours
}
