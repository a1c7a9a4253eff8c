//! The stars that a challenge asks to be collected.

use super::{Event, Worms};
use crate::games::worms::Tuning;
use crate::games::worms::arena::Arena;
use crate::maze_image::GridPoint;
use crate::maze_image::blob::distance_squared;
use crate::sim::{Rng, cell_of};

/// In pixels: from the border, from any wall, and from each other.
const BORDER_GAP: i32 = 55;
const WALL_GAP: i32 = 30;
const SPACING: i64 = 70;
const TRIES: usize = 500;

/// Places for the tuning's stars. An arena that is too small gets fewer.
pub(super) fn scatter(arena: &Arena, tuning: &Tuning, mut rng: Rng) -> Vec<GridPoint> {
    let mut stars: Vec<GridPoint> = Vec::new();
    for _ in 0..TRIES {
        if stars.len() == usize::from(tuning.stars) {
            break;
        }
        let at @ [x, y] = arena.size.map(|side| rng.between(BORDER_GAP, (side - BORDER_GAP).max(BORDER_GAP)));
        let mut around = (0..25).map(|index| [x + (index % 5 - 2) * WALL_GAP / 2, y + (index / 5 - 2) * WALL_GAP / 2]);
        // As a ghost, since a round that is loaded has trails already.
        if around.all(|point| arena.obstacle(0, point, 1, false, true).is_none())
            && stars.iter().all(|&other| distance_squared(other, at) >= SPACING * SPACING)
        {
            stars.push(at);
        }
    }
    stars
}

impl Worms {
    /// The stars that are still to be taken.
    pub fn stars(&self) -> impl Iterator<Item = GridPoint> {
        self.stars.iter().enumerate().filter(|(index, _)| self.stars_taken >> index & 1 == 0).map(|(_, &at)| at)
    }

    /// How many stars have been taken, and how many there were.
    pub fn star_count(&self) -> (usize, usize) {
        (self.stars.len() - self.stars().count(), self.stars.len())
    }

    pub(super) fn take_stars(&mut self, events: &mut Vec<Event>) {
        let reach = i64::from(self.pickup_radius() + self.tuning.radius);
        for (index, &at) in self.stars.iter().enumerate() {
            let mut heads = self.worms.iter().filter(|worm| worm.is_alive()).map(|worm| cell_of(worm.at));
            if self.stars_taken >> index & 1 == 0 && heads.any(|head| distance_squared(head, at) <= reach * reach) {
                self.stars_taken |= 1 << index;
                events.push(Event::TookStar(at));
            }
        }
        if !self.stars.is_empty() && self.stars().next().is_none() {
            self.state.finished = Some(true);
        }
    }
}
