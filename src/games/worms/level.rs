//! What is played on: an open arena or a maze's floor, and how large it is.

use serde::{Deserialize, Serialize};

use super::Tuning;
use super::tuning::LONGEST_SIDE;
use crate::maze_image::{Bitmap, GridPoint};
use crate::sim::SimError;

/// What a round is played on: an open arena or a maze.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Level {
    pub maze: Option<Maze>,
    /// Its tuning came from a file that was named, so the player's own settings leave it alone.
    pub has_own_rules: bool,
}

/// The walls of a picture, as they were read once and on one machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Maze {
    pub(super) size: [u16; 2],
    /// The usual width of a corridor.
    pub(super) corridor: u16,
    /// Deflated. Scenery that the corridors do not reach counts as wall.
    pub(super) walls: Vec<u8>,
}

impl Maze {
    pub fn walls(&self) -> Result<Bitmap, SimError> {
        let damaged = || SimError("the maze is damaged".into());
        let [width, height] = self.size.map(i32::from);
        if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            return Err(damaged());
        }
        let length = (width as usize).div_ceil(64) * 8 * height as usize;
        let bytes = miniz_oxide::inflate::decompress_to_vec_with_limit(&self.walls, length).map_err(|_| damaged())?;
        Ok(Bitmap::from_bytes(width, height, &bytes))
    }

    /// In the picture's proportions. Left to itself, large enough for a worm to turn round in a corridor.
    fn size(&self, tuning: &Tuning, open: GridPoint) -> GridPoint {
        let [width, height] = self.size.map(|side| i32::from(side).max(1));
        let turning_circle = tuning.speed_min * 23 / (2 * tuning.rotation);
        let wanted = (turning_circle * 3 / 2).max(tuning.travel_in(400)) + 4 * tuning.radius;
        let fitting = |[across, down]: GridPoint| (across * 1000 / width).min(down * 1000 / height);
        let room = fitting([tuning.width, tuning.height].map(|side| if side == 0 { LONGEST_SIDE } else { side }));
        let thousandths = match (tuning.width, tuning.height) {
            (0, 0) => (wanted * 1000 / i32::from(self.corridor).max(1)).max(fitting(open)).min(room),
            _ => room,
        };
        [width, height].map(|side| (side * thousandths / 1000).max(1))
    }
}

impl Level {
    /// The arena's width and height for so many worms. The tuning must have passed its check.
    pub fn size(&self, tuning: &Tuning, seats: usize) -> GridPoint {
        // Area grows with the crowd; fat or fast worms need longer sides too.
        let crowd = (1_000_000 * (seats.max(2) as i32 + 4) / 6).isqrt();
        let bulk = 100.max(100 * tuning.radius / 6).max(tuning.travel_in(1000) * 2 / 3);
        let open = [640, 480].map(|side| (side * crowd / 1000 * bulk / 100).min(LONGEST_SIDE));
        let given = [tuning.width, tuning.height];
        match &self.maze {
            Some(maze) => maze.size(tuning, open),
            None => [0, 1].map(|axis| if given[axis] == 0 { open[axis] } else { given[axis] }),
        }
    }
}
