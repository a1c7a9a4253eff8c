//! What can be wrong with painted terrain, in a painter's words.

use crate::games::maze::course::Course;
use crate::games::maze::terrain::{KEYS, PADS, Tile};
use crate::maze_image::bitmap::Bitmap;
use crate::maze_image::paint_box::Well;
use crate::maze_image::reading::{Painting, flood};

/// A mistake in a painting. Numbers count from 1. It stops a race only if it leaves no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("key {0} is behind its own door; move it to where it can be reached without door {0}")]
    KeyBehindOwnDoor(u8),
    #[error("key {0} is behind doors whose keys cannot be reached either; move one of the keys")]
    KeyLockedIn(u8),
    #[error("door {0} has no key, so it never opens; paint a spot of key {0}")]
    NoKey(u8),
    #[error("key {0} has no door, so it opens nothing")]
    NoDoor(u8),
    #[error("teleport {0} is a lone teleporter, so it leads nowhere; paint a second spot of its colour")]
    LoneTeleporter(u8),
    #[error("teleport {0} has {1} spots, so it leads nowhere; a teleporter has exactly two")]
    ManyTeleporters(u8, usize),
    #[error("{0} cannot be reached from the start; open a way to it")]
    OutOfReach(Well),
    #[error("a hazard blocks the only way; leave a gap in it that is wide enough for an arrow")]
    HazardInTheWay,
    #[error("laps need two checkpoints or more, which show the way round")]
    LapsNeedCheckpoints,
}

impl Flaw {
    /// Whether it can be why there is no route.
    pub(super) fn may_block(self) -> bool {
        !matches!(self, Self::NoDoor(_) | Self::LapsNeedCheckpoints)
    }
}

/// What is out of reach on a course with terrain, and why.
pub(super) fn of_course(course: &Course, painting: &Painting) -> Vec<Flaw> {
    let terrain = &course.terrain;
    let links =
        Vec::from_iter((0..PADS).step_by(2).filter_map(|pad| Some([terrain.exit_of(pad)?, terrain.exit_of(pad + 1)?])));
    let reach_past = |is_shut: &dyn Fn(Tile) -> bool| {
        flood(&terrain.area(is_shut).or(&course.walls).inverse(), course.geometry.start, &links)
    };
    let has = |reach: &Bitmap, wanted: Tile| reach.intersects(&terrain.area(|tile| tile == wanted));

    let mut held = [false; KEYS as usize];
    let reach_with = |held: [bool; KEYS as usize]| {
        reach_past(&|tile| tile == Tile::Hazard || matches!(tile, Tile::Door(key) if !held[usize::from(key)]))
    };
    let mut reach = reach_with(held);
    while let Some(key) = (0..KEYS).find(|&key| !held[usize::from(key)] && has(&reach, Tile::Key(key))) {
        held[usize::from(key)] = true;
        reach = reach_with(held);
    }

    let with_open_doors = reach_with([true; KEYS as usize]);
    let mut flaws = Vec::new();
    for key in (0..KEYS).filter(|&key| !held[usize::from(key)] && painting.area(Well::Key(key)).is_some()) {
        flaws.push(if !has(&with_open_doors, Tile::Key(key)) {
            Flaw::OutOfReach(Well::Key(key))
        } else if has(&reach_past(&|tile| tile == Tile::Hazard || tile == Tile::Door(key)), Tile::Key(key)) {
            Flaw::KeyLockedIn(key + 1)
        } else {
            Flaw::KeyBehindOwnDoor(key + 1)
        });
    }
    for (nth, (well, _)) in (0..).zip(painting.checkpoints()) {
        if !has(&with_open_doors, Tile::Checkpoint(nth)) {
            flaws.push(if terrain.has(Tile::Checkpoint(nth)) { Flaw::HazardInTheWay } else { Flaw::OutOfReach(well) });
        }
    }
    if !with_open_doors.intersects(&course.finishes) {
        flaws.push(Flaw::HazardInTheWay);
    }
    flaws.sort_by_key(|flaw| !matches!(flaw, Flaw::KeyBehindOwnDoor(_)));
    flaws.dedup();
    flaws
}
