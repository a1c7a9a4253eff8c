//! Trying every ink on a picture, and choosing the attempt that is most like a maze.

use std::cell::OnceCell;

use image::RgbImage;

use super::attempt::{Attempt, Detail};
use super::doubt::{self, Doubt};
use super::ends::{Clue, Origin};
use super::look::Look;
use super::signs::{self, Meaning, Sign};
use super::spots::{ColouredSpots, Paint};
use super::walk;
use crate::games::maze::mends::{Mends, Pixel};
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::distance_squared;
use crate::maze_image::corridor;
use crate::maze_image::frame::{middle, signed_area};
use crate::maze_image::ink::{Gauge, Ink, Separator, Strength};
use crate::maze_image::pixels::{colour_at, colour_distance};
use crate::maze_image::walls::{Compression, WallScan};

/// A picture, perhaps reduced, with all that is known of it before any ink is tried.
pub(super) struct Page<'a> {
    pub picture: &'a RgbImage,
    /// How many of the file's pixels make one of the picture's, each way.
    pub reduction: u32,
    pub scan: &'a WallScan,
    pub paint: &'a Paint,
    pub mends: &'a Mends,
    spots: OnceCell<ColouredSpots>,
}

/// The attempt that was chosen.
pub(super) struct Choice<'a> {
    pub attempt: Attempt<'a>,
    pub look: Look,
    pub doubts: Vec<Doubt>,
    /// Whether signs turned the race round.
    pub reversed: bool,
    /// One ink for each distinct reading, the likeliest first. The chosen one is among them.
    pub inks: Vec<Ink>,
}

struct Scored<'a> {
    attempt: Attempt<'a>,
    detail: Detail,
    score: f32,
}

impl Scored<'_> {
    fn is_flawless(&self) -> bool {
        let Self { attempt, detail, score } = self;
        let has_ends = attempt.openings().len() == 2 || attempt.ends.origin == Origin::Colours;
        *score >= 0.88 && detail.missed < 0.02 && attempt.shape.loops == 0 && attempt.shape.connected > 0.98 && has_ends
    }
}

const MAX_READINGS: usize = 6;

impl<'a> Page<'a> {
    pub fn new(picture: &'a RgbImage, reduction: u32, scan: &'a WallScan, paint: &'a Paint, mends: &'a Mends) -> Self {
        Self { picture, reduction, scan, paint, mends, spots: OnceCell::new() }
    }

    /// The picture's pixel for one of the file's.
    pub fn point(&self, [x, y]: Pixel) -> GridPoint {
        let inside = |along: u32, side: u32| (along / self.reduction).min(side - 1) as i32;
        [inside(x, self.picture.width()), inside(y, self.picture.height())]
    }

    /// The walls that the player drew across gaps.
    pub fn bars(&self) -> Bitmap {
        let mut bars = self.scan.walls.blank();
        for bar in &self.mends.bars {
            let [from, to] = bar.map(|pixel| self.point(pixel));
            bars.paint_line(from, to, (distance_squared(from, to).isqrt() as i32 / 12).clamp(1, 8));
        }
        bars
    }

    pub fn placed(&self) -> Option<Clue<'_>> {
        let markers = self.mends.markers?;
        Some(Clue::Points([markers.start, markers.finish].map(|pixel| self.point(pixel)), Origin::Hand))
    }

    /// The clues that are worth trying with some walls.
    pub fn clues(&self, inked: &Bitmap) -> Vec<Clue<'_>> {
        if let Some(placed) = self.placed() {
            return vec![placed];
        }
        let mut clues = Vec::new();
        if !self.paint.is_absent() {
            clues.push(Clue::Paint(self.paint));
            if self.paint.has_exact_spot() {
                return clues;
            }
        }
        let spots = self.spots.get_or_init(|| ColouredSpots::find(self.picture));
        if spots.has_red() {
            clues.extend(spots.pair(corridor::width(&inked.inverse())).map(Clue::Colours));
        }
        clues.push(Clue::Openings);
        clues
    }

    fn inked(&self, separator: &Separator, ink: Ink) -> Bitmap {
        let walls = if ink == Ink::Plain { self.scan.walls.clone() } else { separator.walls(ink) };
        walls.or(&self.bars())
    }

    /// The wall and the floor that were pointed at. A thin wall is easily missed, so it is sought close by.
    fn samples(&self) -> Option<[GridPoint; 2]> {
        let samples = self.mends.samples?;
        let floor = self.point(samples.floor);
        let pointed = self.point(samples.wall);
        let mut around = self.scan.walls.blank();
        around.paint_disc(pointed, (around.width().max(around.height()) / 160).max(1), true);
        let contrast = |at: GridPoint| colour_distance(colour_at(self.picture, at), colour_at(self.picture, floor));
        let boldest = around.points().max_by_key(|&at| contrast(at))?;
        Some([if contrast(pointed) >= contrast(boldest) / 2 { pointed } else { boldest }, floor])
    }

    /// Every distinct attempt, the best first. There is at least one.
    fn attempts(&self, separator: &Separator) -> Vec<Scored<'_>> {
        let mut inks = separator.inks();
        let samples = self.samples();
        if let Some([wall, floor]) = samples.map(|points| points.map(|point| colour_at(self.picture, point))) {
            inks.extend([Ink::Nearer { wall, floor }, Ink::Like(wall), Ink::Unlike(floor)]);
        }
        inks.extend(self.mends.ink.filter(|ink| !inks.contains(ink)));
        let edges = separator.edges();
        let mut tried: Vec<Bitmap> = Vec::new();
        let mut attempts: Vec<Scored> = Vec::new();
        for ink in inks {
            let is_required = ink == Ink::Plain || Some(ink) == self.mends.ink;
            // Once a maze is flawless, all that is left to ask is whether a door of it is a faded wall.
            let flawless = attempts.iter().find(|it| it.is_flawless()).map(|it| it.attempt.ink);
            if !is_required && flawless.is_some_and(|flawless| Some(ink) != flawless.fainter()) {
                continue;
            }
            let inked = self.inked(separator, ink);
            let agrees = samples.is_none_or(|[wall, floor]| inked.get(wall) && !inked.get(floor));
            if !is_required && (!agrees || inked.is_empty() || tried.iter().any(|other| are_twins(&inked, other))) {
                continue;
            }
            for clue in self.clues(&inked) {
                let attempt = Attempt::new(self.picture, ink, inked.clone(), clue, false);
                let detail = attempt.detail(&edges);
                let score = attempt.score(detail) * self.favour(ink) * if agrees { 1.0 } else { 0.0 };
                log::debug!("{ink:?}, {}, {detail:.2?}: {score:.3}", attempt.summary());
                attempts.push(Scored { attempt, detail, score });
            }
            if ink != Ink::Plain {
                tried.push(inked);
            }
        }
        attempts.sort_by(|a, b| b.score.total_cmp(&a.score));
        attempts
    }

    /// How much likelier an ink is than its looks say.
    fn favour(&self, ink: Ink) -> f32 {
        match ink {
            Ink::Plain if self.mends.placed_on_plain || self.paint.is_by_the_rules() => 1.6,
            Ink::Lines(_, _, Strength::Pale) => 0.98,
            Ink::Lines(_, _, Strength::Faint) => 0.96,
            Ink::Lines(_, Gauge::Fine, _) => 0.99,
            _ => 1.0,
        }
    }

    /// Whether only black is wall in an ink's reading, or the ink is as crisp.
    pub fn is_exact(&self, ink: Ink) -> bool {
        let is_clean = self.scan.compression == Compression::Lossless && matches!(ink, Ink::Areas(_));
        self.scan.exact && (ink == Ink::Plain || is_clean)
    }

    pub fn choose(&self) -> Choice<'_> {
        let separator = Separator::new(self.picture, self.scan.compression);
        let mut attempts = self.attempts(&separator);
        // The manual's rule is kept wherever it does as well, since records belong to the course that it gives.
        let is_as_good =
            |it: &Scored| it.attempt.ink == Ink::Plain && it.score > 0.0 && it.attempt.matches(&attempts[0].attempt);
        if let Some(plain) = attempts.iter().position(is_as_good) {
            attempts[..=plain].rotate_right(1);
        }
        let picked = attempts.iter().position(|it| Some(it.attempt.ink) == self.mends.ink);
        let inks = distinct_inks(&attempts, picked);
        let Scored { mut attempt, detail, score } = attempts.remove(picked.unwrap_or(0));
        let ink = attempt.ink;
        let has_rival = attempts.iter().any(|other| is_rival(other, &attempt, score));
        drop(attempts);

        let look = Look::of(self.picture, &attempt, self.is_exact(ink));
        let retry = |clue, reversed: bool| Attempt::new(self.picture, ink, self.inked(&separator, ink), clue, reversed);
        let mut doubts = Vec::new();
        let mut reversed = false;
        if matches!(attempt.clue, Clue::Openings | Clue::Colours(_)) {
            let inked = separator.walls(Ink::Lines(look.shade, Gauge::Broad, Strength::Bold));
            let signs = signs::find(self.picture, look, inked, &attempt.maze(), attempt.corridor);
            log::debug!("{look:?}, {signs:?}");
            if let Some(clue) = clue_within(&attempt, &signs) {
                attempt = retry(clue, false);
            }
            match direction(&attempt, &signs) {
                Direction::Forwards => {}
                Direction::Unmarked if attempt.ends.origin != Origin::Labels => {}
                Direction::Unclear if attempt.ends.origin == Origin::Colours => {}
                Direction::Backwards if attempt.ends.origin != Origin::Centre => {
                    reversed = true;
                    attempt = retry(attempt.clue, true);
                    attempt.ends.warnings.push("Its arrows or words say which way the race runs.".into());
                }
                _ => doubts.push(Doubt::Direction),
            }
        }
        doubts.splice(..0, doubt::of(&attempt, detail, look, self.is_exact(ink)));
        doubts.extend(has_rival.then_some(Doubt::Rival));
        Choice { attempt, look, doubts, reversed, inks }
    }
}

/// Whether two inks differ only in how thick they make the same walls.
fn are_twins(one: &Bitmap, other: &Bitmap) -> bool {
    let shared = one.count_shared(other);
    let (thin, thick) = if one.count() <= other.count() { (one, other) } else { (other, one) };
    if shared == thick.count() {
        return true;
    }
    let fringe = thick.clone().without(thin);
    // What only one of them has lies along the other's walls, and closes no gap between them.
    shared == thin.count()
        && shared * 10 >= thick.count() * 9
        && fringe.clone().without(&thin.dilated(1)).is_empty()
        && {
            let bridges =
                |by: GridPoint| thin.shifted(by).and(&thin.shifted(by.map(|along| -along))).intersects(&fringe);
            !bridges([1, 0]) && !bridges([0, 1])
        }
}

fn distinct_inks(attempts: &[Scored], picked: Option<usize>) -> Vec<Ink> {
    let mut distinct: Vec<&Attempt> = Vec::new();
    for (nth, Scored { attempt, score, .. }) in attempts.iter().enumerate() {
        let is_repeat = distinct.iter().any(|other| other.ink == attempt.ink || attempt.resembles(other));
        let is_offered = !is_repeat && distinct.len() < MAX_READINGS && *score > 0.0;
        if nth == 0 || is_offered || (Some(nth) == picked && distinct.iter().all(|other| other.ink != attempt.ink)) {
            distinct.push(attempt);
        }
    }
    distinct.iter().map(|attempt| attempt.ink).collect()
}

/// Whether another attempt is about as good as the chosen one, and is another race.
fn is_rival(other: &Scored, chosen: &Attempt, score: f32) -> bool {
    let Scored { attempt, .. } = other;
    // A door that a fainter ink shuts, with no other harm to the maze, may be a faded wall.
    let shuts_a_door = chosen.ends.origin == Origin::Openings
        && Some(attempt.ink) == chosen.ink.fainter()
        && attempt.is_walled_in()
        && attempt.openings().len() < chosen.openings().len()
        && other.score >= score * 0.68;
    // Spots in a maze that has doors say more than the doors do.
    let is_outranked = attempt.ink == chosen.ink && chosen.ends.origin != Origin::Openings;
    let is_close = other.score >= score * 0.92 && !is_outranked && !attempt.shape.route.is_empty();
    shuts_a_door || (is_close && !attempt.races_like(chosen))
}

/// The ends of a maze with fewer than two openings: its signs, or else its farthest places.
fn clue_within(attempt: &Attempt, signs: &[Sign]) -> Option<Clue<'static>> {
    if attempt.ends.origin == Origin::Colours || attempt.openings().len() >= 2 {
        return None;
    }
    let Attempt { shape, corridor, .. } = attempt;
    let door = attempt.ends.start;
    let is_within = |sign: &&Sign| {
        let is_on_floor = shape.floor.nearest(sign.bounds.middle()).is_some_and(|floor| sign.distance(floor) == 0.0);
        is_on_floor && door.is_none_or(|door| sign.distance(door) > corridor * 3.0)
    };
    let mut within: Vec<&Sign> = signs.iter().filter(is_within).take(20).collect();
    if within.len() + usize::from(door.is_some()) > 2 {
        within.retain(|sign| matches!(sign.meaning, Meaning::Start | Meaning::Finish));
    }
    let mut points: Vec<GridPoint> = door.into_iter().chain(within.iter().map(|sign| sign.bounds.middle())).collect();
    if door.is_none() && points.len() != 2 {
        points = signs::blots(&attempt.walls, &shape.floor, *corridor);
    }
    if let Ok(points) = points.try_into() {
        return Some(Clue::Points(points, Origin::Labels));
    }
    if door.is_some() {
        return None;
    }
    let farthest_from = |from: GridPoint| walk::route(&shape.floor, from, None, *corridor);
    let mut route = farthest_from(*farthest_from(shape.floor.points().next()?).last()?);
    let (first, last) = (*route.first()?, *route.last()?);
    // A lap of a track is run anticlockwise, and anything else from the top.
    let is_lap = (distance_squared(first, last).isqrt() as f32) < corridor * 3.0;
    let is_clockwise = || signed_area(&Vec::from_iter(route.iter().copied().map(middle))) > 0.0;
    if if is_lap { is_clockwise() } else { first[1] > last[1] } {
        route.reverse();
    }
    let points = [route[0], route[route.len() - 1]];
    (walk::length(&route) >= corridor * 15.0).then_some(Clue::Points(points, Origin::Farthest))
}

/// What the signs at an attempt's ends say of its direction.
enum Direction {
    Unmarked,
    Forwards,
    Backwards,
    Unclear,
}

fn direction(attempt: &Attempt, signs: &[Sign]) -> Direction {
    let Attempt { shape, corridor, walls, .. } = attempt;
    let (Some(ends), Some(last)) = (attempt.ends.points(), shape.route.len().checked_sub(1)) else {
        return Direction::Unmarked;
    };
    let near = (corridor * 2.5).max(walls.width().max(walls.height()) as f32 * 0.05);
    let steps = ((corridor * 0.6 * last as f32 / walk::length(&shape.route).max(1.0)).ceil() as usize).min(last);
    let aheads = [shape.route[steps], shape.route[last - steps]];
    let mut votes = Vec::new();
    for sign in signs {
        let end = usize::from(sign.distance(ends[1]) < sign.distance(ends[0]));
        if sign.distance(ends[end]) <= near {
            votes.push(sign.says_start(ends[end], aheads[end], *corridor).map(|is_start| is_start == (end == 0)));
        }
    }
    match (votes.contains(&Some(true)), votes.contains(&Some(false))) {
        (true, false) => Direction::Forwards,
        (false, true) => Direction::Backwards,
        _ if votes.is_empty() => Direction::Unmarked,
        _ => Direction::Unclear,
    }
}
