//! What is counted for a match's awards, near misses among it. Nothing here changes how a round goes.

use serde::{Deserialize, Serialize};

use super::{Event, Worms};
use crate::games::worms::arena::neck_cell;
use crate::games::worms::{CrashCause, Effect};
use crate::play::{Award, Tally};
use crate::sim::{Seat, Tick, cell_of};

/// The pixels beyond a head's flank that are looked at. The first [`NEAR_PROBES`] make a near miss, and any of them on
/// both sides a threaded gap.
const PROBES: [i32; 4] = [2, 4, 7, 10];
const NEAR_PROBES: usize = 2;
/// A near miss or a threaded gap that follows within this many steps is still the same one.
const SAME_FOR: Tick = 30;

/// One of the counts in a [`Tally`].
#[derive(Clone, Copy)]
pub enum Stat {
    Traps,
    NearMisses,
    Loops,
    OwnTrail,
    Pickups,
    Threads,
    Walls,
    Seconds,
}

/// In the order of [`Stat`], which is the order in which they are handed out.
pub const AWARDS: &[Award] = &[
    Award { title: "Trapper", counts: ["rival caught", "rivals caught"] },
    Award { title: "Daredevil", counts: ["near miss", "near misses"] },
    Award { title: "Land baron", counts: ["loop closed", "loops closed"] },
    Award { title: "Tail biter", counts: ["bite of itself", "bites of itself"] },
    Award { title: "Collector", counts: ["pickup", "pickups"] },
    Award { title: "Needle", counts: ["gap threaded", "gaps threaded"] },
    Award { title: "Wall magnet", counts: ["wall hit", "walls hit"] },
    Award { title: "Survivor", counts: ["second alive", "seconds alive"] },
];

/// One seat's counts in this round.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Stats {
    tally: Tally,
    /// The steps from which a near miss, and a threaded gap, are new ones.
    next_near_miss: Tick,
    next_thread: Tick,
}

impl Stats {
    pub fn add(&mut self, stat: Stat) {
        self.tally[stat as usize] = self.tally[stat as usize].saturating_add(1);
    }
}

impl Worms {
    pub(in crate::games::worms) fn tally_of(&self, seat: Seat) -> Tally {
        let mut tally = self.stats[seat].tally;
        if self.ground.is_none() {
            tally[Stat::Seconds as usize] = self.time_alive(seat).as_secs() as u32;
        }
        tally
    }

    pub fn count_of(&self, seat: Seat, stat: Stat) -> u32 {
        self.tally_of(seat)[stat as usize]
    }

    /// A predicted copy counts nothing.
    pub(super) fn count(&mut self, seat: Seat, stat: Stat) {
        if let Some(stats) = self.stats.get_mut(seat) {
            stats.add(stat);
        }
    }

    pub(super) fn count_crash(&mut self, seat: Seat, cause: CrashCause) {
        match cause.seat() {
            Some(other) if other == seat => self.count(seat, Stat::OwnTrail),
            Some(other) if self.teams.side(other) != self.teams.side(seat) => self.count(other, Stat::Traps),
            None if cause != CrashCause::Tangle => self.count(seat, Stat::Walls),
            _ => {}
        }
    }

    pub(super) fn find_near_misses(&mut self, events: &mut Vec<Event>) {
        let (wraps, tick, arena) = (self.wraps(), self.state.tick, self.arena.borrow());
        for (seat, (worm, stats)) in self.worms.iter().zip(&mut self.stats).enumerate() {
            if !worm.is_alive() || worm.effects.has(Effect::Ghost) {
                continue;
            }
            let (across, radius) = (worm.heading.direction().rightward(), worm.radius(&self.tuning));
            let nearest = [-1, 1].map(|way| {
                let mut probes = PROBES.into_iter().map(|gap| cell_of(worm.at + across * (way * (radius + gap))));
                probes.position(|at| !arena.is_clear(at, wraps, neck_cell(seat)) || arena.touches_mover(at, 0, tick))
            });
            let is_new = |next: &mut Tick| std::mem::replace(next, tick.saturating_add(SAME_FOR)) <= tick;
            if nearest.iter().all(Option::is_some) && is_new(&mut stats.next_thread) {
                stats.add(Stat::Threads);
                events.push(Event::Threaded(seat));
            }
            for (way, probe) in [-1, 1].into_iter().zip(nearest) {
                if probe.is_some_and(|probe| probe < NEAR_PROBES) {
                    if is_new(&mut stats.next_near_miss) {
                        stats.add(Stat::NearMisses);
                        events.push(Event::NearMiss(seat));
                    }
                    events.push(Event::Grazing(seat, way));
                }
            }
        }
    }
}
