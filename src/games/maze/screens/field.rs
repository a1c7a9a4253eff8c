//! The maze on the screen: whole where it can be seen whole, and else through cameras with a minimap.

use std::io::Cursor;
use std::time::Duration;

use image::RgbImage;

use crate::arcade::scrolled;
use crate::games::maze::terrain::KEYS;
use crate::games::maze::{Course, Progress, Race, Tile, background, plain_picture};
use crate::gfx::{Canvas, Colour, Picture, Point, Rect, Sdf, Vec2f};
use crate::job::Job;
use crate::maze_image::pixels::usual_colour;
use crate::play::Stage;
use crate::ui::theme;

/// In units of the interface: a corridor narrower than the first is followed by a camera, which shows
/// it as wide as the second.
const FINEST_CORRIDOR: f32 = 6.5;
const FOLLOWED_CORRIDOR: f32 = 22.0;
const MAX_CRUMBS: usize = 1 << 14;
/// A camera draws its crumbs afresh each frame, so only the newest.
const CRUMBS_IN_CAMERA: usize = 1500;

/// The mapping from a picture's pixels to the screen.
#[derive(Clone, Copy)]
pub struct Camera {
    pub scale: f32,
    corner: Vec2f,
}

impl Camera {
    pub fn place(self, at: Vec2f) -> Vec2f {
        self.corner + at * self.scale
    }
}

/// The maze's picture, as it is drawn under a race.
pub struct Field {
    image: RgbImage,
    /// The painted picture, while a plain one stands in for it.
    loading: Option<Job<RgbImage>>,
    /// The size of the picture that the rules know, of which `image` may be a reduction.
    size: Point,
    corridor: f32,
    /// The whole maze at the size last asked for, and how many crumbs have been painted on it.
    fitted: Option<(Picture, usize)>,
    full: Option<Picture>,
    /// The keys whose doors have been painted out of `image`, and that as it was before.
    opened: Option<(u8, RgbImage)>,
    /// Where arrows have been.
    crumbs: Vec<(Vec2f, Colour)>,
}

impl Field {
    pub fn new(stage: &Stage<Race>) -> Self {
        let (course, painted) = (stage.level.clone(), stage.source_image.clone());
        let job = Job::start(move || {
            // A course from a replay or a host has no guide yet, and a large one takes a while.
            course.routes();
            let decoded = painted.and_then(|file| background(Cursor::new(file.bytes), &file.file_name, &course).ok());
            decoded.unwrap_or_else(|| plain_picture(&course))
        });
        let (image, loading) = match job.wait_timeout(Duration::from_millis(250)) {
            Some(image) => (image, None),
            None => (plain_picture(&stage.level), Some(job)),
        };
        let [width, height] = stage.level.picture_size().map(|side| side as i32);
        let corridor = stage.level.corridor_width();
        Self {
            image,
            loading,
            size: (width, height),
            corridor,
            fitted: None,
            full: None,
            opened: None,
            crumbs: Vec::with_capacity(MAX_CRUMBS),
        }
    }

    pub fn drop_crumb(&mut self, at: Vec2f, colour: Colour) {
        if self.crumbs.len() < MAX_CRUMBS {
            self.crumbs.push((at, colour));
        }
    }

    pub fn sweep(&mut self) {
        if !self.crumbs.is_empty() {
            self.crumbs.clear();
            self.fitted = None;
        }
    }

    /// Shows floor in place of the doors that are open to a racer with this progress.
    pub fn open_doors(&mut self, course: &Course, progress: Progress) {
        if self.opened.as_ref().map_or(0, |(keys, _)| *keys) == progress.keys {
            return;
        }
        let shut = self.opened.take().map_or_else(|| self.image.clone(), |(_, shut)| shut);
        self.image.clone_from(&shut);
        let (terrain, cells) = (course.terrain(), course.walls());
        let pixel = |cell: i32, side: u32, of: i32| {
            (i64::from(cell) * i64::from(side) / i64::from(of)).min(i64::from(side) - 1) as i32
        };
        let corner =
            |[x, y]: [i32; 2]| [pixel(x, shut.width(), cells.width()), pixel(y, shut.height(), cells.height())];
        for key in (0..KEYS).filter(|&key| progress.has_key(key) && terrain.has(Tile::Door(key))) {
            let door = terrain.area(|tile| tile == Tile::Door(key));
            let beside = door.dilated(2).without(&door).without(cells);
            let floor = usual_colour(&shut, &Vec::from_iter(beside.points().map(corner)));
            for [x, y] in door.points() {
                let ([left, top], [right, bottom]) = (corner([x, y]), corner([x + 1, y + 1]));
                for (x, y) in (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))) {
                    self.image.put_pixel(x as u32, y as u32, image::Rgb(floor));
                }
            }
        }
        self.opened = Some((progress.keys, shut));
        self.fitted = None;
        self.full = None;
    }

    /// `area` is in pixels, of which `zoom` make a unit.
    pub fn needs_cameras(&self, area: Rect, zoom: f32) -> bool {
        self.corridor * area.fit(self.size).w as f32 / (self.size.0 as f32) < FINEST_CORRIDOR * zoom
    }

    /// In the picture's pixels.
    pub fn size(&self) -> Point {
        self.size
    }

    /// Where [`Field::draw_whole`] would put the maze.
    pub fn fit(&self, area: Rect) -> Rect {
        area.fit(self.size)
    }

    /// Draws all of the maze on `onto`, which [`Field::fit`] gave.
    pub fn draw_whole(&mut self, canvas: &mut Canvas, onto: Rect) -> Camera {
        if let Some(image) = Job::take_finished(&mut self.loading) {
            self.image = image;
            self.opened = None;
            self.fitted = None;
            self.full = None;
        }
        let scale = onto.w as f32 / self.size.0 as f32;
        self.fitted.take_if(|(picture, _)| picture.size() != onto.size());
        let (picture, painted) = self.fitted.get_or_insert_with(|| (Picture::resampled(&self.image, onto.size()), 0));
        for &(at, colour) in &self.crumbs[std::mem::replace(painted, self.crumbs.len())..] {
            picture.paint(|canvas| canvas.shape(crumb(at * scale, self.corridor * scale, colour)));
        }
        canvas.picture(picture, onto.corner());
        Camera { scale, corner: onto.corner().into() }
    }

    /// Fills the canvas with the maze around `focus`.
    pub fn draw_around(&mut self, canvas: &mut Canvas, focus: Vec2f, zoom: f32) -> Camera {
        // Whole screen pixels to one of the picture's keep thin walls even, and let none vanish.
        let reduction = self.size.0 as f32 / self.image.width() as f32;
        let wanted = FOLLOWED_CORRIDOR * zoom / self.corridor * reduction;
        let magnified = wanted.round().clamp(1.0, 128.0) as i32;
        let (scale, area) = (magnified as f32 / reduction, canvas.area());
        let picture = self.full.get_or_insert_with(|| Picture::from_image(&self.image));
        let whole = Rect::sized(picture.size()).scaled(magnified);
        let edge = |focus: f32, length: i32, room: i32| scrolled((focus * scale) as i32, length, room);
        let onto = whole.translated((edge(focus.x, whole.w, area.w), edge(focus.y, whole.h, area.h)));
        canvas.fill(area, theme::NIGHT);
        canvas.stretched(picture, onto, 1.0);
        let camera = Camera { scale, corner: onto.corner().into() };
        for &(at, colour) in self.crumbs.iter().rev().take(CRUMBS_IN_CAMERA) {
            if area.contains(camera.place(at).point()) {
                canvas.shape(crumb(camera.place(at), self.corridor * scale, colour));
            }
        }
        camera
    }
}

fn crumb(at: Vec2f, corridor: f32, colour: Colour) -> Sdf {
    Sdf::disc(at, (corridor / 22.0).max(0.9), colour.lerp(Colour::BLACK, 0.2).faded(0.8))
}
