//! Where the race starts and ends: as placed by hand, as painted, or as mazes usually have it.

use image::RgbImage;

use super::outline::{self, Outline};
use super::spots::{ColourPair, Likeness, Paint};
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::{Blob, Connectivity, distance_squared};
use crate::maze_image::pixels::colour_at;

/// Where to look for the ends.
#[derive(Clone, Copy)]
pub(super) enum Clue<'a> {
    /// A start and a finish, and how they were come by.
    Points([GridPoint; 2], Origin),
    Paint(&'a Paint),
    Colours(ColourPair<'a>),
    Openings,
}

/// How the ends were come by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Hand,
    Paint,
    Colours,
    Openings,
    /// From the only opening to the centre.
    Centre,
    /// At words or marks in the maze.
    Labels,
    /// The two places that are farthest apart by the corridors.
    Farthest,
}

/// The start and the finishes that were found, and what had to be assumed.
pub(super) struct Ends {
    pub start: Option<GridPoint>,
    pub finishes: Vec<Blob>,
    pub origin: Origin,
    /// Floor that is shut, so that running round the outside cannot win.
    pub fence: Bitmap,
    pub warnings: Vec<String>,
    /// Whether arrows or words say that the race runs against the usual way.
    reversed: bool,
}

/// Scattered obstacles have more gaps all round than this, and the ground beyond them is part of the race.
pub(super) const MAX_OPENINGS: usize = 8;

impl Ends {
    /// Takes what a clue shows. Spots are cleared out of `walls`, since a dark marker is no obstacle.
    pub fn from_clue(clue: Clue, reversed: bool, picture: &RgbImage, walls: &mut Bitmap, corridor: f32) -> Self {
        let (origin, fence) = (Origin::Openings, walls.blank());
        let mut ends = Self { start: None, finishes: Vec::new(), origin, fence, warnings: Vec::new(), reversed };
        match clue {
            Clue::Points(points, origin) => ends.place(points, origin, walls, corridor),
            Clue::Paint(paint) => ends.take_painted(picture, paint, walls),
            Clue::Colours(pair) => ends.take_coloured(pair, walls),
            Clue::Openings => {}
        }
        ends
    }

    pub fn are_complete(&self) -> bool {
        self.start.is_some() && !self.finishes.is_empty()
    }

    /// The start, and the middle of the first finish.
    pub fn points(&self) -> Option<[GridPoint; 2]> {
        Some([self.start?, self.finishes.first()?.centre()])
    }

    fn place(&mut self, [start, finish]: [GridPoint; 2], origin: Origin, walls: &Bitmap, corridor: f32) {
        let floor = walls.inverse();
        let clear_floor = clear_floor(&floor, corridor);
        let [start, finish] = if self.reversed { [finish, start] } else { [start, finish] };
        self.start = clear_floor.nearest(start);
        self.finishes.extend(clear_floor.nearest(finish).and_then(|point| patch(&floor, point, corridor)));
        self.origin = origin;
        let warning = match origin {
            Origin::Labels => "There is no magenta or cyan, so the race runs between the maze's own marks.",
            Origin::Farthest => "There is no magenta or cyan, so the race runs between the two farthest places.",
            _ => "The start and the finish are where they were placed by hand.",
        };
        self.warnings.push(warning.into());
    }

    fn take_painted(&mut self, picture: &RgbImage, Paint { starts, finishes }: &Paint, walls: &mut Bitmap) {
        self.origin = Origin::Paint;
        for (spots, what, colour) in
            [(starts, "start", "magenta (255,0,255)"), (finishes, "finish", "cyan (0,255,255)")]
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
        self.take_spots(starts.blobs.first(), finishes.blobs.clone(), walls);
    }

    fn take_coloured(&mut self, pair: ColourPair, walls: &mut Bitmap) {
        let mut spots = [(pair.start, pair.start_colour), (pair.red, "red")];
        if self.reversed {
            spots.reverse();
        }
        let [(start, from), (finish, to)] = spots;
        self.origin = Origin::Colours;
        self.take_spots(Some(start), vec![finish.clone()], walls);
        self.warnings
            .push(format!("There is no magenta or cyan, so the race runs from the {from} spot to the {to} one."));
    }

    fn take_spots(&mut self, start: Option<&Blob>, finishes: Vec<Blob>, walls: &mut Bitmap) {
        for spot in start.into_iter().chain(&finishes) {
            spot.paint(walls, false);
        }
        self.start = start.map(Blob::centre);
        self.finishes = finishes;
    }

    /// Takes whichever end is still missing from the openings in the outer wall.
    pub fn take_openings(&mut self, outline: &Outline, corridor: f32) {
        let Outline { inside, openings, .. } = outline;
        let farthest = |from: GridPoint| openings.iter().max_by_key(|opening| distance_squared(opening.first(), from));
        let Some(topmost) = openings.first() else { return };
        // A step inside the door, so that the arrow stands clear of the fence behind it.
        let start_inside = |opening: &Blob| {
            let step = clear_floor(&patch_of(inside, opening.centre(), corridor.ceil() as i32), corridor * 1.5);
            step.nearest(opening.centre())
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
                self.origin = Origin::Centre;
                self.start = start_inside(topmost);
                self.finishes.extend(centre(inside, corridor).and_then(|centre| patch(inside, centre, corridor)));
                "There is no magenta or cyan, so the race runs from the opening in the outer wall to the centre.".into()
            }
            (None, None, count) => {
                let other = farthest(topmost.first()).unwrap_or(topmost);
                let [entrance, exit] = if self.reversed { [other, topmost] } else { [topmost, other] };
                self.start = start_inside(entrance);
                self.finishes.extend(finish_at(exit));
                let which = if count == 2 { "the".into() } else { format!("the top one and the farthest of {count}") };
                format!("There is no magenta or cyan, so the race runs between {which} openings in the outer wall.")
            }
        };
        self.warnings.push(warning);
    }

    /// A painted maze is raced as painted, unless its markers were dabbed at the two doors of a maze that
    /// has a margin to run round by.
    pub fn shut_outside_if_at_openings(&mut self, walls: &Bitmap, corridor: f32) {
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
            self.shut_outside(&outline, walls, corridor);
        }
    }

    /// Shuts the outside, except round markers that stand in it, unless the race needs it.
    pub fn shut_outside(&mut self, outline: &Outline, walls: &Bitmap, corridor: f32) {
        let Some(start) = self.start else { return };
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
pub(super) fn clear_floor(floor: &Bitmap, corridor: f32) -> Bitmap {
    let room = (corridor / 5.0) as i32;
    let off_the_edge = floor.shifted([room; 2]).and(&floor.shifted([-room; 2]));
    Some(floor.eroded(room).and(&off_the_edge))
        .filter(|clear_floor| !clear_floor.is_empty())
        .unwrap_or_else(|| floor.clone())
}

fn centre(inside: &Bitmap, corridor: f32) -> Option<GridPoint> {
    clear_floor(inside, corridor).nearest(inside.bounds()?.middle())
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
