//! The way to the finish from every cell, for every set of keys and every next checkpoint. Bots and rankings share it.

use super::clearance::{Clearance, NEIGHBOURS};
use super::course::Course;
use super::flow_field::{FlowField, Search, UNREACHED};
use super::terrain::{KEYS, Progress, Tile};
use crate::maze_image::bitmap::GridPoint;

const KEY_SETS: usize = 1 << KEYS;

/// The flow fields of a course. A plain course has one.
#[derive(Clone)]
pub struct Routes {
    /// The distance from walls and hazards.
    pub(super) clearance: Clearance,
    /// No lap costs more than this.
    pub(super) lap_cost: u32,
    useful_keys: u8,
    /// By checkpoints passed, and then by useful keys held. Each leads to the end of the lap.
    fields: Vec<FlowField>,
}

impl Routes {
    pub(super) fn new(course: &Course) -> Self {
        let terrain = &course.terrain;
        let clearance = if terrain.has(Tile::Hazard) {
            Clearance::new(&terrain.area(|tile| tile == Tile::Hazard).or(&course.walls))
        } else {
            Clearance::new(&course.walls)
        };
        let search = Search::new(course, &clearance);
        let fields = vec![FlowField::default(); (usize::from(terrain.checkpoints()) + 1) * KEY_SETS];
        let mut routes = Self { clearance, lap_cost: 0, useful_keys: terrain.useful_keys(), fields };

        // A field leads to the cells at which progress is made, and goes on with the costs of a later field.
        let milestones =
            Vec::from_iter(terrain.painted().filter(|(_, tile)| matches!(tile, Tile::Key(_) | Tile::Checkpoint(_))));
        for checkpoints in (0..=terrain.checkpoints()).rev() {
            for keys in (0..KEY_SETS as u8).rev().filter(|keys| keys & !terrain.useful_keys() == 0) {
                let progress = Progress { keys, checkpoints, laps: 0 };
                let mut goals = Vec::new();
                if checkpoints == terrain.checkpoints() {
                    goals.extend(course.finishes.points().map(|cell| (cell, 0)));
                }
                for &(cell, tile) in &milestones {
                    let next = match tile {
                        Tile::Key(key) => Progress { keys: keys | 1 << key, ..progress },
                        _ if tile == Tile::Checkpoint(checkpoints) => {
                            Progress { checkpoints: checkpoints + 1, ..progress }
                        }
                        _ => progress,
                    };
                    if routes.index(next) != routes.index(progress) {
                        goals.push((cell, routes.cost(next, cell)));
                    }
                }
                let index = routes.index(progress);
                routes.fields[index] = search.field(&routes.clearance, &goals, progress);
            }
        }
        if terrain.laps() > 1 {
            let costs = course.finishes.points().map(|cell| routes.cost(Progress::default(), cell));
            routes.lap_cost = costs.filter(|&cost| cost != UNREACHED).max().unwrap_or(0);
        }
        routes
    }

    fn index(&self, progress: Progress) -> usize {
        usize::from(progress.checkpoints) * KEY_SETS + usize::from(progress.keys & self.useful_keys)
    }

    /// The cost of getting to the end of the lap, or [`UNREACHED`].
    pub(super) fn cost(&self, progress: Progress, cell: GridPoint) -> u32 {
        self.fields[self.index(progress)].costs[self.clearance.index(cell)]
    }

    /// The next cell on the way.
    pub(super) fn next(&self, progress: Progress, [x, y]: GridPoint) -> Option<GridPoint> {
        let direction = self.fields[self.index(progress)].directions[self.clearance.index([x, y])];
        let [right, down] = NEIGHBOURS.get(usize::from(direction))?;
        Some([x + right, y + down])
    }
}
