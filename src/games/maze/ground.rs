//! A course as one racer meets it, with the doors that are open to that racer.

use super::course::Course;
use super::terrain::{Progress, Tile};
use crate::maze_image::bitmap::GridPoint;
use crate::sim::{Fixed, Vec2, cell_of, centre_of};

/// A course and one racer's progress through it.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub course: &'a Course,
    pub progress: Progress,
}

/// One cell of a route.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub cell: GridPoint,
    /// The progress of a racer who has come this far.
    pub progress: Progress,
    /// Where the route teleports to from here.
    pub jump: Option<GridPoint>,
}

impl<'a> Ground<'a> {
    pub fn tile(self, place: Vec2) -> Tile {
        self.course.terrain.tile(cell_of(place))
    }

    #[inline]
    fn is_solid(self, cell: GridPoint) -> bool {
        self.course.is_wall(cell)
            || matches!(self.course.terrain.tile(cell), Tile::Door(key) if !self.progress.has_key(key))
    }

    /// Whether a wall or a shut door is in the way of an arrow at this place.
    #[inline]
    pub fn blocks(self, place: Vec2) -> bool {
        let margin = self.course.geometry.margin;
        if margin == Fixed::ZERO {
            return self.is_solid(cell_of(place));
        }
        let [left, top] = cell_of(place - Vec2::new(margin, margin));
        let [right, bottom] = cell_of(place + Vec2::new(margin, margin));
        [[left, top], [right, top], [left, bottom], [right, bottom]].into_iter().any(|cell| self.is_solid(cell))
    }

    /// Whether an arrow would, as far as a quick look can tell, get straight from one place to the other.
    pub fn is_clear(self, from: Vec2, to: Vec2) -> bool {
        along(from, to).all(|place| !self.blocks(place))
    }

    /// As [`Ground::is_clear`], and with no hazard or stray teleporter on the way.
    pub fn is_safe(self, from: Vec2, to: Vec2) -> bool {
        along(from, to).all(|place| match self.tile(place) {
            Tile::Hazard => false,
            pad @ Tile::Pad(_) if pad != self.tile(from) && pad != self.tile(to) => false,
            _ => !self.blocks(place),
        })
    }

    /// Takes the key, passes the checkpoint or ends the lap that is on a cell.
    #[inline]
    pub fn touch(&mut self, cell: GridPoint) {
        let (terrain, progress) = (&self.course.terrain, &mut self.progress);
        match terrain.tile(cell) {
            Tile::Key(key) => progress.keys |= 1 << key,
            Tile::Checkpoint(nth) if nth == progress.checkpoints => progress.checkpoints += 1,
            _ => {}
        }
        if progress.checkpoints == terrain.checkpoints() && self.course.finishes.get(cell) {
            progress.checkpoints = 0;
            progress.laps = (progress.laps + 1).min(terrain.laps());
        }
    }

    pub fn is_complete(self) -> bool {
        self.progress.laps >= self.course.terrain.laps()
    }

    /// The cost of the rest of the race from a cell, which must be in the course.
    pub fn cost_left(self, cell: GridPoint) -> u64 {
        let routes = self.course.routes();
        let later_laps = self.course.terrain.laps().saturating_sub(self.progress.laps + 1);
        u64::from(routes.cost(self.progress, cell)) + u64::from(later_laps) * u64::from(routes.lap_cost)
    }

    /// The best way from a cell, which must be in the course, to the end of the race.
    pub fn route(mut self, from: GridPoint) -> impl Iterator<Item = Waypoint> + use<'a> {
        let (course, routes) = (self.course, self.course.routes());
        self.touch(from);
        std::iter::successors(Some(Waypoint { cell: from, progress: self.progress, jump: None }), move |last| {
            let mut ground = course.ground(last.progress);
            if ground.is_complete() {
                return None;
            }
            let cell = last.jump.or_else(|| routes.next(last.progress, last.cell))?;
            ground.touch(cell);
            Some(Waypoint { cell, progress: ground.progress, jump: course.terrain.jump(last.cell, cell) })
        })
    }

    /// The cell that is so many along the route. It is a teleporter, the finish, a key or a checkpoint instead, if one
    /// comes sooner and going straight would miss it.
    pub fn ahead(self, from: GridPoint, cells: usize) -> GridPoint {
        let (mut reached, mut milestone) = (from, None);
        for waypoint in self.route(from).take(cells + 1) {
            reached = waypoint.cell;
            if waypoint.progress != self.progress {
                milestone.get_or_insert(reached);
            }
            if waypoint.jump.is_some() {
                break;
            }
        }
        let Some(milestone) = milestone else { return reached };
        let mut straight = self;
        for place in along(centre_of(from), centre_of(reached)) {
            straight.touch(cell_of(place));
        }
        if straight.progress == self.progress { milestone } else { reached }
    }

    /// How many cells of the route a driver looks ahead.
    pub fn look(self) -> usize {
        (self.course.geometry.corridor * Fixed::ratio(3, 4)).floor().max(1) as usize
    }

    /// A place a little way along the route, to which an arrow can go straight.
    pub fn target(self, place: Vec2) -> Vec2 {
        let (here, look) = (cell_of(place), self.look());
        let mut targets =
            [look, look / 2, look / 4, 1].into_iter().map(|cells| centre_of(self.ahead(here, cells.max(1))));
        targets.find(|&target| self.is_safe(place, target)).unwrap_or(centre_of(here))
    }
}

/// Places along a line, at most a cell apart, without its start.
fn along(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    let span = to - from;
    let looks = span.x.abs().max(span.y.abs()).floor().max(7) + 1;
    let stride = span / looks;
    (1..=looks).map(move |look| from + stride * look)
}
