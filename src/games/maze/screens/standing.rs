//! How the player stands in a maze: the best time under the usual rules, and the medals' times.
//!
//! Medals are never stored. They follow from the records, so those of earlier releases earn them too.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::records::Records;
use super::source::Source;
use crate::games::maze::{Course, MedalTimes, Tuning, record_key};
use crate::maze_image::SHIPPED;
use crate::play::Medal;
use crate::store::Disk;

/// The medals of one maze, and the player's best time there.
#[derive(Clone, Copy)]
pub struct Standing {
    pub times: MedalTimes,
    pub best: Option<Duration>,
}

/// A course's record key under the usual rules, and its medals.
type Targets = Option<(String, MedalTimes)>;

fn targets(course: &Arc<Course>) -> Targets {
    Some((record_key(course, &Tuning::default()), MedalTimes::of(course)?))
}

impl Standing {
    /// `None` for a maze that cannot be raced. It reads the maze and runs a bot in it; for a shipped one only once.
    pub fn of(source: &Source, disk: &dyn Disk) -> Option<Self> {
        static KNOWN: [OnceLock<Targets>; SHIPPED.len()] = [const { OnceLock::new() }; SHIPPED.len()];
        let read = || targets(&source.stage(disk).ok()?.level);
        let (key, times) = match source {
            Source::Shipped(index) => KNOWN[*index].get_or_init(read).clone(),
            _ => read(),
        }?;
        Some(Self { times, best: Records::under(disk, &key).fastest().map(|record| record.time) })
    }

    pub fn medal(self) -> Option<Medal> {
        self.times.earned(self.best?)
    }
}
