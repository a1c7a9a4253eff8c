//! From a decoded picture to its walls and ends: by the manual's rules if it is painted, and else by search.

use image::RgbImage;

use super::attempt::Attempt;
use super::crop;
use super::doubt::Doubt;
use super::ends::{Clue, Ends, Origin};
use super::mends::Mends;
use super::page::Page;
use super::painting::{self, Painting};
use super::search::Choice;
use super::spots::Paint;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::{Blob, Connectivity};
use crate::maze_image::decode::Decoded;
use crate::maze_image::frame::Frame;
use crate::maze_image::ink::Ink;
use crate::maze_image::paint_box::PaintBox;
use crate::maze_image::walls::{self, Compression, WallScan};
use crate::maze_image::{corridor, pixels};

/// A maze that has been read, and has no course yet. Points and bitmaps are in the pixels of `picture`.
pub struct Draft {
    pub picture: RgbImage,
    pub frame: Frame,
    pub walls: Bitmap,
    pub secrets: Bitmap,
    /// All the floor that the start reaches.
    pub reach: Bitmap,
    pub start: Option<GridPoint>,
    pub finishes: Vec<Blob>,
    pub painting: Painting,
    pub corridor: f32,
    pub gaps: Gaps,
    pub ink: Ink,
    pub inks: Vec<Ink>,
    pub is_painted: bool,
    pub is_cropped: bool,
    pub warnings: Vec<String>,
    pub doubts: Vec<Doubt>,
    /// What the course's own route has still to be checked against, if the reading was searched for.
    pub check: Option<RouteCheck>,
}

/// What small gaps in the walls are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gaps {
    /// Passages that the painter meant.
    Meant,
    /// Flaws, if they are narrower than an arrow's radius.
    Pinholes,
    /// Flaws, if they are narrower than an arrow.
    Cracks,
}

/// What the search saw of a route.
pub struct RouteCheck {
    pub route: Vec<GridPoint>,
    /// Whether there are other ways round, so that a missed wall would not have shown.
    pub has_loops: bool,
}

/// A picture with more pixels is searched at a reduced size, as long as its lines stay this far apart.
const AMPLE_PIXELS: f32 = 1_500_000.0;
const AMPLE_PITCH: u32 = 12;
/// Above these, a lossy and any other picture is reduced however fine its lines are.
const MAX_LOSSY_PIXELS: f32 = 4_200_000.0;
const MAX_PIXELS: f32 = 17_000_000.0;

/// Reads a picture with its mends.
pub fn draft(Decoded { picture, paint_box, is_lossy }: Decoded, mends: &Mends) -> Draft {
    if let Some(paint_box) = paint_box {
        return by_paint_box(picture, is_lossy, &paint_box, mends);
    }
    // The walls of a large photograph are not needed at full size, and take long to find.
    let mut scan = (!is_lossy).then(|| walls::find(&picture, false));
    let paint = Paint::find(&picture, scan.as_ref().map_or(Compression::Lossy, |scan| scan.compression));
    let mut full_scan = || scan.take().unwrap_or_else(|| walls::find(&picture, is_lossy));
    let is_left_to_the_rules =
        mends.ink.is_none_or(|ink| ink == Ink::Plain) && mends.samples.is_none() && mends.crop != Some(true);
    let mut scanned = None;
    if paint.is_by_the_rules() && is_left_to_the_rules {
        let scan = scanned.insert(full_scan());
        let page = Page::new(&picture, 1, scan, &paint, mends);
        if let Some(found) = as_painted(&page) {
            return found.on(picture);
        }
    }
    let mut full_scan = || scanned.take().unwrap_or_else(&mut full_scan);
    let reduction = reduction(&picture, is_lossy);
    if reduction == 1 {
        let scan = full_scan();
        let page = Page::new(&picture, 1, &scan, &paint, mends);
        return Found::chosen(&page, &page.choose()).on(picture);
    }

    let small = pixels::reduced(&picture, reduction);
    let small_scan = walls::find(&small, is_lossy);
    let small_paint = Paint::find(&small, small_scan.compression);
    let page = Page::new(&small, reduction, &small_scan, &small_paint, mends);
    let choice = page.choose();
    let found = Found::chosen(&page, &choice);
    if found.crop.is_none() && is_left_to_the_rules {
        let scan = full_scan();
        let full_page = Page::new(&picture, 1, &scan, &paint, mends);
        if let Some(found) = plain_at_full_size(&full_page, &choice, reduction) {
            return found.on(picture);
        }
    }
    let size = [picture.width(), picture.height()];
    drop(picture);
    let mut draft = found.on(small.clone());
    draft.frame = draft.frame.onto_original(reduction, size);
    draft
}

/// Reads a picture that has a paint box. Nothing is guessed.
fn by_paint_box(picture: RgbImage, is_lossy: bool, paint_box: &PaintBox, mends: &Mends) -> Draft {
    let (scan, paint, painting) = painting::read(&picture, is_lossy, paint_box);
    let page = Page::new(&picture, 1, &scan, &paint, mends);
    let mut walls = scan.walls.clone().or(&page.bars());
    let corridor = corridor::width(&walls.inverse());
    let ends = Ends::from_clue(page.placed().unwrap_or(Clue::Paint(&paint)), false, &picture, &mut walls, corridor);
    let mut found = Found::new(&page, Ink::Plain, walls, &ends, corridor);
    let draft = &mut found.draft;
    if let Some(start) = draft.start {
        draft.reach = painting::flood(&draft.walls.inverse(), start, &painting.links());
    }
    if paint_box.is_smudged {
        draft.warnings.push("The paint box is damaged along its edge, but its wells can still be read.".into());
    }
    draft.painting = painting;
    found.on(picture)
}

fn reduction(picture: &RgbImage, is_lossy: bool) -> u32 {
    let excess = |pixels: f32| (picture.width() as f32 * picture.height() as f32 / pixels).sqrt().ceil() as u32;
    if excess(AMPLE_PIXELS) <= 1 {
        return 1;
    }
    let least = excess(if is_lossy { MAX_LOSSY_PIXELS } else { MAX_PIXELS });
    excess(AMPLE_PIXELS).min(pixels::line_pitch(picture) / AMPLE_PITCH).max(least)
}

/// Reads a picture that has both markers by the manual's rules. Gives `None` if they seem not to have been meant.
fn as_painted(page: &Page) -> Option<Found> {
    let mut walls = page.scan.walls.clone().or(&page.bars());
    let corridor = corridor::width(&walls.inverse());
    if let Some(placed) = page.placed() {
        let attempt = Attempt::new(page.picture, Ink::Plain, walls, placed, false);
        return Some(Found::new(page, Ink::Plain, attempt.walls, &attempt.ends, corridor));
    }
    let mut ends = Ends::from_clue(Clue::Paint(page.paint), false, page.picture, &mut walls, corridor);
    ends.shut_outside_if_at_openings(&walls, corridor);
    let mut found = Found::new(page, Ink::Plain, walls, &ends, corridor);
    let draft = &mut found.draft;
    draft.doubts.extend(page.paint.has_rival_starts().then_some(Doubt::Ends));
    // On a dark floor the start is walled in, and pink and turquoise scenery has the run of the margin.
    let is_buried = page.scan.walls.count() > page.scan.walls.inverse().count()
        && !draft.reach.intersects(&draft.walls.only(&draft.finishes));
    let is_scenery = !page.paint.is_exact() && draft.reach.get([0, 0]);
    (!is_buried && !is_scenery).then_some(found)
}

/// The reading by the manual's rules of a picture that was searched at a reduced size, if it is as good.
fn plain_at_full_size(page: &Page, choice: &Choice, reduction: u32) -> Option<Found> {
    let inked = page.scan.walls.clone().or(&page.bars());
    let is_same_kind = |clue: &Clue| std::mem::discriminant(clue) == std::mem::discriminant(&choice.attempt.clue);
    let clue = page.clues(&inked).into_iter().find(is_same_kind)?;
    let attempt = Attempt::new(page.picture, Ink::Plain, inked, clue, choice.reversed);
    let has_only_route = choice.attempt.shape.route.is_empty() && !attempt.shape.route.is_empty();
    if !has_only_route && page.mends.ink.is_none() && !attempt.matches_reduced(&choice.attempt, reduction as i32) {
        return None;
    }
    let mut found = Found::of_attempt(page, &attempt);
    found.draft.doubts = if has_only_route { vec![Doubt::Rival] } else { choice.doubts.clone() };
    found.draft.inks = choice.inks.clone();
    found.draft.inks.retain(|&ink| ink != Ink::Plain && ink != choice.attempt.ink);
    found.draft.inks.insert(0, Ink::Plain);
    Some(found)
}

/// A draft that is still without its picture, and what is to be done to that.
struct Found {
    draft: Draft,
    bars: Bitmap,
    crop: Option<Frame>,
}

impl Found {
    fn new(page: &Page, ink: Ink, walls: Bitmap, ends: &Ends, corridor: f32) -> Self {
        let WallScan { secrets, exact, compression, .. } = page.scan;
        let mut warnings = ends.warnings.clone();
        let gaps = match ink {
            Ink::Plain if *exact => Gaps::Meant,
            Ink::Plain => Gaps::Pinholes,
            _ => Gaps::Cracks,
        };
        if walls.is_empty() {
            warnings.push("There are no walls; paint them in black (0,0,0).".into());
        } else if gaps == Gaps::Cracks {
            warnings.push(format!("The walls are {}.", ink.description()));
        } else if gaps == Gaps::Pinholes {
            let is_lossy = *compression == Compression::Lossy;
            let cause = if is_lossy { "The file keeps no exact colours" } else { "The walls are not crisp black" };
            warnings.push(format!("{cause}, so all that is dark is wall, and secret passages are closed."));
        }
        let floor = walls.clone().or(&ends.fence).inverse();
        let draft = Draft {
            picture: RgbImage::default(),
            frame: Frame::whole([page.picture.width(), page.picture.height()]),
            secrets: if ink == Ink::Plain { secrets.clone() } else { walls.blank() },
            reach: ends.start.map_or_else(|| walls.blank(), |start| floor.flood_fill(start)),
            start: ends.start,
            finishes: ends.finishes.clone(),
            painting: Painting::default(),
            inks: vec![ink],
            is_painted: ends.origin == Origin::Paint && page.paint.is_by_the_rules(),
            is_cropped: false,
            doubts: Vec::new(),
            check: None,
            walls,
            corridor,
            gaps,
            ink,
            warnings,
        };
        Self { draft, bars: page.bars(), crop: None }
    }

    fn of_attempt(page: &Page, attempt: &Attempt) -> Self {
        let mut found = Self::new(page, attempt.ink, attempt.walls.clone(), &attempt.ends, attempt.corridor);
        let has_loops = attempt.shape.loops > 0 && attempt.ends.origin != Origin::Paint;
        found.draft.check = Some(RouteCheck { route: attempt.shape.route.clone(), has_loops });
        found
    }

    fn chosen(page: &Page, Choice { attempt, look, doubts, inks, .. }: &Choice) -> Self {
        let mut found = Self::of_attempt(page, attempt);
        found.draft.doubts = doubts.clone();
        found.draft.inks = inks.clone();
        let is_painted = attempt.ink == Ink::Plain && attempt.ends.origin == Origin::Paint;
        let may_crop = page.mends.crop.unwrap_or(!is_painted && !page.is_exact(attempt.ink));
        if may_crop && !attempt.shape.route.is_empty() {
            let is_wanted = page.mends.crop.is_some() || look.is_photograph;
            let is_lossy = page.scan.compression != Compression::Lossless;
            let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
            let is_small = |frame: Frame| attempt.ink != Ink::Plain && area(frame.size) * 3 < area(frame.source_size);
            let crop =
                crop::find(attempt).filter(|crop| is_wanted || (crop.is_askew && is_lossy) || is_small(crop.frame));
            found.crop = crop.map(|crop| crop.frame);
        }
        found
    }

    /// Gives the draft its picture, with the bars painted on it, and crops both.
    fn on(self, mut picture: RgbImage) -> Draft {
        let Self { mut draft, bars, crop } = self;
        if !bars.is_empty() {
            let colour = pixels::usual_colour(&picture, &draft.walls.sample(200));
            pixels::fill(&mut picture, &bars, colour);
        }
        draft.picture = picture;
        if let Some(frame) = crop {
            draft.crop(frame);
        }
        draft
    }
}

impl Draft {
    /// Crops everything to a frame, unless that would cut the route.
    fn crop(&mut self, frame: Frame) -> Option<()> {
        let to_frame = frame.inverse();
        // A wall of one pixel could fall between the samples, so the floor keeps a pixel further from it.
        let mut floor = self.reach.clone();
        for by in [[1, 0], [0, 1]] {
            floor = floor.shifted(by).and(&floor);
        }
        let floor = frame.bitmap(&floor);
        let start = floor.nearest(to_frame.pixel_in_source(self.start?))?;
        let reach = floor.flood_fill(start);
        let finishes = frame.bitmap(&self.walls.only(&self.finishes)).and(&reach);
        if finishes.is_empty() {
            return None;
        }
        self.picture = frame.picture(&self.picture);
        self.walls = frame.bitmap(&self.walls);
        self.secrets = reach.blank();
        self.finishes = finishes.blobs(Connectivity::Eight).collect();
        self.start = Some(start);
        self.reach = reach;
        self.frame = frame;
        self.gaps = Gaps::Cracks;
        self.is_cropped = true;
        for point in self.check.iter_mut().flat_map(|check| &mut check.route) {
            *point = to_frame.pixel_in_source(*point);
        }
        self.warnings.push("The picture is cropped to the maze.".into());
        Some(())
    }
}
