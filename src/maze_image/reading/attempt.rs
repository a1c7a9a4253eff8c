//! One way of reading a picture, and the measures of how like a maze it is.

use image::RgbImage;

use super::ends::{Clue, Ends, MAX_OPENINGS, Origin};
use super::outline::{self, Outline};
use super::pieces::{Tidied, tidy};
use super::walk;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::{Blob, Connectivity, distance_squared};
use crate::maze_image::corridor;
use crate::maze_image::ink::Ink;
use crate::maze_image::pixels::{colour_at, colour_distance, select_among, usual_colour};

/// The walls that one ink gives, with the ends that one clue gives.
pub(super) struct Attempt<'a> {
    pub ink: Ink,
    pub clue: Clue<'a>,
    pub walls: Bitmap,
    pub corridor: f32,
    pub ends: Ends,
    pub outline: Option<Outline>,
    pub shape: Shape,
}

/// What the floor of an attempt is like, once the cracks in its walls are sealed.
pub(super) struct Shape {
    /// The floor within the outer wall that the race can reach.
    pub floor: Bitmap,
    /// Its area, in squares of a corridor's width.
    pub squares: f32,
    /// Its share of all the floor within the outer wall.
    pub connected: f32,
    /// Its share that is far from any wall.
    pub halls: f32,
    /// How many walls stand free in it. A perfect maze has none, and a missed wall makes one.
    pub loops: usize,
    /// The share of the maze that is wall.
    pub solid: f32,
    /// A rough route, or none.
    pub route: Vec<GridPoint>,
    /// The route's share that is outside the outer wall.
    pub outside: f32,
    /// Whether the only route is through a crack.
    pub squeezed: bool,
}

/// The radius by which walls are grown to seal their cracks, in corridors.
const SEAL: f32 = 0.12;

impl<'a> Attempt<'a> {
    /// `inked` is all that `ink` takes for wall. If `reversed`, the race runs against the usual way.
    pub fn new(picture: &RgbImage, ink: Ink, mut inked: Bitmap, clue: Clue<'a>, reversed: bool) -> Self {
        let is_plain = ink == Ink::Plain;
        let (mut walls, corridor, mut ends, outline);
        if is_plain {
            corridor = corridor::width(&inked.inverse());
            ends = Ends::from_clue(clue, reversed, picture, &mut inked, corridor);
            outline = outline::find(&inked, corridor);
            walls = inked;
        } else {
            erase_spots(picture, clue, &mut inked);
            Tidied { walls, corridor, outline } = tidy(inked);
            ends = Ends::from_clue(clue, reversed, picture, &mut walls, corridor);
        }
        if is_plain && ends.origin == Origin::Paint && ends.are_complete() {
            ends.shut_outside_if_at_openings(&walls, corridor);
        } else if let Some(outline) = &outline {
            if !ends.are_complete() && !matches!(clue, Clue::Points(..)) {
                ends.take_openings(outline, corridor);
            }
            if !is_plain || outline.openings.len() <= MAX_OPENINGS {
                ends.shut_outside(outline, &walls, corridor);
            }
        }
        let shape = Shape::measure(&walls, corridor, &ends, outline.as_ref());
        Self { ink, clue, walls, corridor, ends, outline, shape }
    }

    pub fn openings(&self) -> &[Blob] {
        self.outline.as_ref().map_or(&[], |outline| &outline.openings)
    }

    /// Whether there is an outer wall, with no opening much wider than a corridor.
    pub fn is_walled_in(&self) -> bool {
        let is_door = |opening: &Blob| opening.bounds().extent() as f32 <= self.corridor * 5.0 + 2.0;
        self.outline.is_some() && self.openings().iter().all(is_door)
    }

    /// Whether the race is between doors that are side by side, or narrower than the corridors, as flaws are.
    pub fn has_odd_doors(&self) -> bool {
        let is_narrow = |opening: &Blob| (opening.bounds().extent() as f32) < self.corridor * 0.45;
        let are_close =
            |[start, finish]: [GridPoint; 2]| distance_squared(start, finish).isqrt() as f32 <= self.corridor * 3.0;
        self.ends.origin == Origin::Openings
            && (self.openings().iter().any(is_narrow) || self.ends.points().is_some_and(are_close))
    }

    /// Whether the finish is in a chamber that is wider than the corridors, as the goal of a maze with one door is.
    pub fn ends_in_a_room(&self) -> bool {
        let Some([_, finish]) = self.ends.points() else { return false };
        let mut around = self.walls.blank();
        around.paint_disc(finish, self.corridor as i32, true);
        around.intersects(&self.shape.floor.eroded((self.corridor * 0.55).ceil() as i32))
    }

    pub fn races_like(&self, other: &Self) -> bool {
        walk::are_alike(&self.shape.route, &other.shape.route, self.corridor.max(other.corridor))
    }

    /// Whether it has the same race on much the same floor.
    pub fn resembles(&self, other: &Self) -> bool {
        let shared = self.shape.floor.count_shared(&other.shape.floor);
        self.races_like(other) && shared * 3 >= self.shape.floor.count().max(other.shape.floor.count()) * 2
    }

    /// Whether it has the same race as a better attempt, in a maze that is as whole.
    pub fn matches(&self, better: &Self) -> bool {
        self.resembles(better) && self.matches_reduced(better, 1)
    }

    /// Whether it has the same race as another, and whole walls that the other lacks.
    pub fn completes(&self, other: &Self) -> bool {
        let is_wall = |blob: Blob| {
            let length = blob.bounds().extent() as f32;
            length >= self.corridor * 0.5 && blob.area() as f32 <= length * (self.corridor * 0.25).max(3.0)
        };
        let added = || {
            let clear = other.shape.floor.clone().without(&other.walls.dilated((self.corridor * 0.2) as i32 + 2));
            clear.and(&self.walls).blobs(Connectivity::Eight)
        };
        self.matches_reduced(other, 1)
            && !self.shape.squeezed
            && self.shape.connected >= other.shape.connected - 0.005
            && added().any(is_wall)
    }

    /// As [`Attempt::matches`], for a better attempt on a picture that is smaller by a factor.
    pub fn matches_reduced(&self, better: &Self, reduction: i32) -> bool {
        let route = Vec::from_iter(self.shape.route.iter().map(|point| point.map(|along| along / reduction)));
        self.ends.origin == better.ends.origin
            && walk::are_alike(&route, &better.shape.route, better.corridor)
            && self.shape.loops <= better.shape.loops + better.shape.loops / 8
            && self.shape.connected >= better.shape.connected - 0.1
            && (self.openings().len() <= better.openings().len() || self.ends.origin != Origin::Openings)
    }

    /// The walls without the marks among them, or those that are joined to them from outside.
    pub fn maze(&self) -> Bitmap {
        let walls = if self.ink == Ink::Plain { tidy(self.walls.clone()).walls } else { self.walls.clone() };
        let reach = (self.corridor * 0.8).max(corridor::width(&walls) * 2.5) + self.corridor * SEAL;
        self.shape.floor.dilated(reach as i32).and(&walls)
    }

    /// Its measures, for the log.
    pub fn summary(&self) -> String {
        let Shape { squares, connected, halls, loops, solid, outside, squeezed, .. } = self.shape;
        format!(
            "{:?}, corridor {:.0}, {} openings, walled in {}, route {}, squares {squares:.0}, connected {connected:.2}, \
             halls {halls:.2}, loops {loops}, solid {solid:.2}, outside {outside:.2}, squeezed {squeezed}",
            self.ends.origin,
            self.corridor,
            self.openings().len(),
            self.is_walled_in(),
            walk::length(&self.shape.route),
        )
    }

    /// How much of the picture's detail is the walls of this floor, and how much lies across the floor instead.
    pub fn detail(&self, edges: &Bitmap) -> Detail {
        let blur = 2 + (self.corridor / 10.0) as i32;
        let near_walls = self.walls.dilated(blur);
        let near_floor = self.shape.floor.dilated(blur + (self.corridor * SEAL) as i32 + 1);
        let explained = near_floor.and(&near_walls).count_shared(edges) as f32;
        let missed = self.shape.floor.clone().without(&near_walls).count_shared(edges) as f32;
        Detail { explained: explained / edges.count().max(1) as f32, missed: missed / (explained + missed).max(1.0) }
    }

    /// How like a maze it is, from 0 to about 1.
    pub fn score(&self, detail: Detail) -> f32 {
        let Shape { squares, connected, halls, loops, solid, outside, squeezed, .. } = self.shape;
        let loops = if loops == 0 { 1.0 } else { 0.9 / (1.0 + 4.0 * loops as f32 / squares.max(1.0)) };
        // The walls of any maze make a closed maze of thin paths, when wall and floor are swapped.
        let is_closed = self.ink != Ink::Plain && !self.ends.are_complete();
        let thickness = 1.0 - (solid - 0.5).max(0.0) * if is_closed { 1.9 } else { 0.6 };
        let route = (1.0 - 0.8 * outside) * if squeezed { 0.8 } else { 1.0 };
        detail.explained * connected.sqrt() * (1.0 - halls) * loops * thickness * route * self.ends_score()
    }

    fn ends_score(&self) -> f32 {
        let doors = self.openings().len();
        let outer_wall = match (self.is_walled_in(), doors) {
            (true, 0..=2) => 1.0,
            (true, _) => 0.75 * (3.0 / doors as f32).powf(0.3),
            (false, _) => 0.45,
        };
        let ends = match (self.clue, self.ends.points()) {
            (Clue::Points(..), _) if self.shape.route.is_empty() => 0.1,
            (Clue::Points(placed, _), _) if self.ink != Ink::Plain && placed.iter().all(|&end| self.walls.get(end)) => {
                0.02
            }
            // An end that had to be moved far was placed on what this ink takes for wall.
            (Clue::Points(placed, _), Some(settled)) => {
                let is_moved = |end: usize| !self.shape.floor.get(placed[end]) && self.walls.get(placed[end]);
                let is_far = |end: usize| distance_squared(placed[end], settled[end]).isqrt() as f32 > self.corridor;
                (0..2)
                    .map(|end| {
                        if !is_moved(end) {
                            1.0
                        } else if is_far(end) {
                            0.5
                        } else {
                            0.8
                        }
                    })
                    .product()
            }
            (_, None) => 0.7,
            _ if self.shape.route.is_empty() => 0.4,
            (Clue::Paint(paint), _) if !paint.is_by_the_rules() => 1.05,
            (Clue::Paint(_), _) => 1.5,
            (Clue::Colours(_), _) => 1.15,
            _ if self.ends.origin == Origin::Centre && self.ends_in_a_room() => 0.97,
            _ if self.ends.origin == Origin::Centre => 0.75,
            _ if self.has_odd_doors() => 0.8,
            _ => 1.0,
        };
        let is_short = self.ends.origin != Origin::Hand
            && !self.shape.route.is_empty()
            && walk::length(&self.shape.route) < self.corridor * 6.0;
        outer_wall * ends * if is_short { 0.7 } else { 1.0 }
    }
}

/// How an attempt accounts for the edges in a picture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detail {
    /// The share of all edges that are its walls.
    pub explained: f32,
    /// The share of the edges in the maze that are not.
    pub missed: f32,
}

impl Shape {
    fn measure(walls: &Bitmap, corridor: f32, ends: &Ends, outline: Option<&Outline>) -> Self {
        let within = outline.map_or_else(|| walls.blank().inverse(), |outline| outline.outside.inverse());
        let finishes = walls.only(&ends.finishes);
        let reach_with = |seal: i32| {
            let open = walls.dilated(seal).or(&ends.fence).inverse();
            let Some(start) = ends.start.and_then(|start| open.nearest(start)) else {
                let open = open.and(&within);
                return (walls.only(&open.clone().largest_blob()), open, Vec::new());
            };
            let reach = open.flood_fill(start);
            let goal = finishes.dilated(seal);
            let is_joined = reach.intersects(&goal);
            let route = if is_joined { walk::route(&reach, start, Some(&goal), corridor) } else { Vec::new() };
            (reach, open, route)
        };
        let seal = (corridor * SEAL + 0.25) as i32;
        let (mut reach, mut open, mut route) = reach_with(seal);
        let mut squeezed = false;
        if route.is_empty() && seal > 0 && ends.are_complete() {
            (reach, open, route) = reach_with(0);
            squeezed = !route.is_empty();
        }
        let floor = reach.and(&within);
        let area = floor.count().max(1) as f32;
        let rim = [floor.width() - 1, floor.height() - 1];
        let is_island = |blob: &Blob| {
            let bounds = blob.bounds();
            let is_at_rim = (0..2).any(|axis| bounds.low[axis] == 0 || bounds.high[axis] == rim[axis]);
            !is_at_rim && (bounds.extent() - 2 * seal) as f32 >= corridor * 0.85
        };
        let outside = route.iter().filter(|&&point| !within.get(point)).count() as f32 / route.len().max(1) as f32;
        // An end may stand a little way outside its door.
        let allowance = corridor * 6.0 / walk::length(&route).max(1.0);
        Self {
            squares: area / (corridor * corridor),
            connected: area / open.count_shared(&within).max(1) as f32,
            halls: floor.eroded(corridor.ceil() as i32).count() as f32 / area,
            loops: floor.inverse().blobs(Connectivity::Eight).filter(is_island).count(),
            solid: walls.count_shared(&within) as f32 / within.count().max(1) as f32,
            outside: if outside > allowance.min(0.5) { outside } else { 0.0 },
            floor,
            route,
            squeezed,
        }
    }
}

/// Takes a clue's spots out of the walls, with the blurred rims that would stay behind as rings.
fn erase_spots(picture: &RgbImage, clue: Clue, inked: &mut Bitmap) {
    let spots = match clue {
        Clue::Paint(paint) => paint.starts.blobs.iter().take(1).chain(paint.finishes.blobs.iter().take(8)).collect(),
        Clue::Colours(pair) => vec![pair.start, pair.red],
        Clue::Points(..) | Clue::Openings => return,
    };
    let wall = usual_colour(picture, &inked.sample(100));
    let floor = usual_colour(picture, &inked.inverse().sample(100));
    for spot in spots {
        let own = colour_at(picture, spot.centre());
        let blend = [0, 1, 2].map(|channel| own[channel].midpoint(floor[channel]));
        let rim = select_among(picture, &inked.only([spot]).dilated(3), |colour| {
            [own, blend, floor].iter().any(|&other| colour_distance(colour, other) < colour_distance(colour, wall))
        });
        *inked = inked.clone().without(&rim);
        spot.paint(inked, false);
    }
}
