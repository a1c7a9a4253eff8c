//! Where the race starts and ends: as placed by hand, as painted, or as mazes usually have it.

use image::RgbImage;

use super::outline::{self, Outline};
use super::spots::{self, Likeness, Spots};
use crate::games::maze::markers::Markers;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::{Blob, Connectivity, distance_squared};
use crate::maze_image::pixels::colour_at;
use crate::maze_image::walls::Compression;

/// The start and the finishes that were found, and what had to be assumed.
pub(super) struct Ends {
    pub start: Option<GridPoint>,
    pub finishes: Vec<Blob>,
    /// Floor that is shut, so that running round the outside cannot win.
    pub fence: Bitmap,
    pub warnings: Vec<String>,
}

const MAX_OPENINGS: usize = 8;

/// Finds the start and the finishes. It also clears them out of `walls`, since a dark marker is no obstacle.
pub(super) fn find(
    picture: &RgbImage,
    compression: Compression,
    walls: &mut Bitmap,
    corridor: f32,
    placed: Option<Markers>,
) -> Ends {
    let mut ends = Ends { start: None, finishes: Vec::new(), fence: walls.blank(), warnings: Vec::new() };
    if let Some(placed) = placed {
        ends.place(placed, walls, corridor);
    } else {
        ends.take_painted(picture, spots::magenta(picture, compression), spots::cyan(picture, compression), walls);
        if ends.are_complete() {
            ends.shut_outside_if_at_openings(walls, corridor);
            return ends;
        }
        if ends.start.is_none() && ends.finishes.is_empty() {
            ends.take_coloured(picture, walls, corridor);
        }
    }
    if let Some(outline) = outline::find(walls, corridor) {
        if placed.is_none() && !ends.are_complete() {
            ends.take_openings(&outline, corridor);
        }
        ends.shut_outside(outline, walls, corridor);
    }
    ends
}

impl Ends {
    fn are_complete(&self) -> bool {
        self.start.is_some() && !self.finishes.is_empty()
    }

    fn place(&mut self, placed: Markers, walls: &Bitmap, corridor: f32) {
        let floor = walls.inverse();
        let clear_floor = clear_floor(&floor, corridor);
        let settle = |[x, y]: [u32; 2]| {
            let point = [x.min(walls.width() as u32 - 1) as i32, y.min(walls.height() as u32 - 1) as i32];
            if clear_floor.get(point) { Some(point) } else { nearest(&clear_floor, point) }
        };
        self.start = settle(placed.start);
        self.finishes.extend(settle(placed.finish).and_then(|point| patch(&floor, point, corridor)));
        self.warnings.push("The start and the finish are where they were placed by hand.".into());
    }

    fn take_painted(&mut self, picture: &RgbImage, starts: Spots, finishes: Spots, walls: &mut Bitmap) {
        for (spots, what, colour) in
            [(&starts, "start", "magenta (255,0,255)"), (&finishes, "finish", "cyan (0,255,255)")]
        {
            if let (Likeness::Guess, Some(spot)) = (spots.likeness, spots.blobs.first()) {
                let [x, y] = spot.centre();
                let [r, g, b] = colour_at(picture, spot.centre());
                self.warnings.push(format!("Nothing is {colour}, so the ({r},{g},{b}) spot at {x},{y} is the {what}."));
            }
        }
        if let (Likeness::Near | Likeness::Guess, count @ 2..) = (starts.likeness, starts.blobs.len()) {
            self.warnings.push(format!("{count} spots look like a start; the leftmost is used."));
        }
        if let (Likeness::Near | Likeness::Guess, count @ 2..) = (finishes.likeness, finishes.blobs.len()) {
            self.warnings.push(format!("{count} spots look like a finish, and all of them count."));
        }
        self.take_spots(starts.blobs.first(), finishes.blobs, walls);
    }

    fn take_coloured(&mut self, picture: &RgbImage, walls: &mut Bitmap, corridor: f32) {
        let [red, green, blue] = [0, 1, 2].map(|channel| spots::lone(picture, channel, corridor));
        let (start, finish, warning) = match (red, green, blue) {
            (Some(red), Some(green), _) => (green, red, "the green spot to the red one"),
            (Some(red), None, Some(blue)) => (blue, red, "the blue spot to the red one"),
            _ => return,
        };
        self.take_spots(Some(&start), vec![finish], walls);
        self.warnings.push(format!("There is no magenta or cyan, so the race runs from {warning}."));
    }

    fn take_spots(&mut self, start: Option<&Blob>, finishes: Vec<Blob>, walls: &mut Bitmap) {
        for spot in start.into_iter().chain(&finishes) {
            spot.paint(walls, false);
        }
        self.start = start.map(Blob::centre);
        self.finishes = finishes;
    }

    fn take_openings(&mut self, outline: &Outline, corridor: f32) {
        let Outline { inside, openings, .. } = outline;
        let farthest = |from: GridPoint| openings.iter().max_by_key(|opening| distance_squared(opening.first(), from));
        let Some(topmost) = openings.first() else { return };
        // A step inside the door, so that the arrow stands clear of the fence behind it.
        let start_inside = |opening: &Blob| {
            let step = clear_floor(&patch_of(inside, opening.centre(), corridor.ceil() as i32), corridor * 1.5);
            nearest(&step, opening.centre())
        };
        let finish_at = |opening: &Blob| {
            let deep = inside.only([opening]).dilated((corridor / 3.0) as i32).and(inside);
            deep.flood_fill(opening.first()).blobs(Connectivity::Four).next()
        };
        let warning = match (self.start, self.finishes.first().map(Blob::centre), openings.len()) {
            (Some(start), _, _) => {
                self.finishes.extend(farthest(start).and_then(finish_at));
                "There is no cyan, so the race ends at an opening in the outer wall.".into()
            }
            (None, Some(finish), _) => {
                self.start = farthest(finish).and_then(start_inside);
                "There is no magenta, so the race starts at an opening in the outer wall.".into()
            }
            (None, None, 1) => {
                self.start = start_inside(topmost);
                self.finishes.extend(centre(inside, corridor).and_then(|centre| patch(inside, centre, corridor)));
                "There is no magenta or cyan, so the race runs from the opening in the outer wall to the centre.".into()
            }
            (None, None, count) => {
                self.start = start_inside(topmost);
                self.finishes.extend(farthest(topmost.first()).and_then(finish_at));
                let which = if count == 2 { "the".into() } else { format!("the top one and the farthest of {count}") };
                format!("There is no magenta or cyan, so the race runs between {which} openings in the outer wall.")
            }
        };
        self.warnings.push(warning);
    }

    /// A painted maze is raced as painted, unless its markers were dabbed at the two doors of a maze that
    /// has a margin to run round by.
    fn shut_outside_if_at_openings(&mut self, walls: &Bitmap, corridor: f32) {
        let (Some(start), [finish]) = (self.start, &self.finishes[..]) else { return };
        let at_openings = |outline: &Outline| {
            let is_near = |marker: GridPoint, opening: &Blob| {
                distance_squared(opening.centre(), marker).isqrt() as f32 <= corridor * 3.0
            };
            let at_opening = |marker: GridPoint| outline.openings.iter().any(|opening| is_near(marker, opening));
            outline.openings.len() == 2 && at_opening(start) && at_opening(finish.centre())
        };
        if walls.inverse().flood_fill(start).get([0, 0])
            && let Some(outline) = outline::find(walls, corridor).filter(at_openings)
        {
            self.shut_outside(outline, walls, corridor);
        }
    }

    /// Shuts the outside, except round markers that stand in it, unless the race needs it.
    fn shut_outside(&mut self, outline: Outline, walls: &Bitmap, corridor: f32) {
        // Scattered obstacles have gaps all round, and the ground beyond them is part of the race.
        let Some(start) = self.start.filter(|_| outline.openings.len() <= MAX_OPENINGS) else { return };
        let mut fence = outline.outside.clone();
        for marker in self.finishes.iter().map(Blob::centre).chain([start]).filter(|&at| outline.outside.get(at)) {
            let to_opening =
                outline.openings.iter().map(|opening| distance_squared(opening.centre(), marker).isqrt()).min();
            fence.paint_disc(marker, (to_opening.unwrap_or(0) as i32 + corridor.ceil() as i32).min(1 << 14), false);
        }
        let reach = fence.clone().or(walls).inverse().flood_fill(start);
        if reach.intersects(&walls.only(&self.finishes)) {
            if walls.inverse().flood_fill(start).and(&fence).count() as f32 > corridor * corridor * 4.0 {
                self.warnings.push("The outside is shut, so that nobody wins by running round the maze.".into());
            }
            self.fence = fence;
        }
    }
}

/// The part of a floor that is well clear of its edges, or all of it if none is.
fn clear_floor(floor: &Bitmap, corridor: f32) -> Bitmap {
    let room = (corridor / 5.0) as i32;
    let off_the_edge = floor.shifted([room; 2]).and(&floor.shifted([-room; 2]));
    Some(floor.eroded(room).and(&off_the_edge))
        .filter(|clear_floor| !clear_floor.is_empty())
        .unwrap_or_else(|| floor.clone())
}

fn nearest(area: &Bitmap, to: GridPoint) -> Option<GridPoint> {
    let nearest_of_runs = area.runs().map(|run| [to[0].clamp(run.xs.start, run.xs.end - 1), run.y]);
    nearest_of_runs.min_by_key(|&point| distance_squared(point, to))
}

fn centre(inside: &Bitmap, corridor: f32) -> Option<GridPoint> {
    let (low, high) = inside.runs().fold(([i32::MAX; 2], [0; 2]), |(low, high), run| {
        ([low[0].min(run.xs.start), low[1].min(run.y)], [high[0].max(run.xs.end - 1), run.y])
    });
    nearest(&clear_floor(inside, corridor), [0, 1].map(|axis| low[axis].midpoint(high[axis])))
}

/// A finish round a point, which does not reach through a wall.
fn patch(floor: &Bitmap, middle: GridPoint, corridor: f32) -> Option<Blob> {
    patch_of(floor, middle, (corridor * 0.45) as i32).blobs(Connectivity::Four).next()
}

fn patch_of(floor: &Bitmap, middle: GridPoint, radius: i32) -> Bitmap {
    let mut disc = floor.blank();
    disc.paint_disc(middle, radius, true);
    disc.and(floor).flood_fill(middle)
}
