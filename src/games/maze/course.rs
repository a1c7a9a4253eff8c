//! What the rules know of a maze, and its stored form.

use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize, Serializer};

use super::flow_field::FlowField;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::Connectivity;
use crate::sim::{Angle, Fixed, SimError, Vec2, cell_of, centre_of, check_version};

/// A maze as a grid of cells, each a square of the picture's pixels. Places are in cells.
#[derive(Clone, Deserialize)]
#[serde(try_from = "StoredCourse")]
pub struct Course {
    pub(super) geometry: Geometry,
    /// Where an arrow's centre cannot be.
    pub(super) walls: Bitmap,
    pub(super) finishes: Bitmap,
    /// Floor that looks like wall. Bots keep out of it if there is another way.
    pub(super) secrets: Bitmap,
    flow_field: OnceLock<FlowField>,
}

/// A course's measurements: all of it but its bitmaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Geometry {
    pub picture: [u16; 2],
    pub pixels_per_cell: u8,
    pub start: GridPoint,
    pub heading: Angle,
    /// In cells.
    pub corridor: Fixed,
    /// Half the side of the square that an arrow keeps clear, where corridors are too few cells wide
    /// for the walls to have been grown instead. Under half a cell, so that it closes no passage.
    pub margin: Fixed,
}

/// A course as replays store it and peers send it.
#[derive(Serialize, Deserialize)]
struct StoredCourse {
    version: u8,
    geometry: Geometry,
    /// Walls, finishes and secrets, as one zlib stream.
    bitmaps: Vec<u8>,
}

const VERSION: u8 = 1;

impl Course {
    pub const MAX_CELLS: i64 = 1 << 24;
    /// Leaves room for sums of places in a [`Fixed`].
    pub const LONGEST_SIDE: i32 = 1 << 14;
    pub(super) const WIDEST_CORRIDOR: i32 = 128;

    pub(super) fn new(geometry: Geometry, walls: Bitmap, finishes: Bitmap, secrets: Bitmap) -> Self {
        Self { geometry, walls, finishes, secrets, flow_field: OnceLock::new() }
    }

    /// Width and height of the upright picture.
    pub fn picture_size(&self) -> [u32; 2] {
        self.geometry.picture.map(u32::from)
    }

    pub fn pixels_per_cell(&self) -> u32 {
        self.geometry.pixels_per_cell.into()
    }

    /// A place in the picture's pixels; the middle of the first pixel is (0.5, 0.5). For drawing only.
    pub fn in_picture(&self, place: Vec2) -> [f32; 2] {
        [place.x, place.y].map(|along| self.pixels(along))
    }

    pub(super) fn pixels(&self, cells: Fixed) -> f32 {
        cells.to_f32() * f32::from(self.geometry.pixels_per_cell)
    }

    /// The usual width of a corridor, in the picture's pixels.
    pub fn corridor_width(&self) -> f32 {
        self.pixels(self.geometry.corridor)
    }

    /// How long to draw an arrow, in the picture's pixels.
    pub fn arrow_length(&self) -> f32 {
        self.corridor_width() * 0.55
    }

    pub fn start(&self) -> Vec2 {
        centre_of(self.geometry.start)
    }

    /// One bit a cell.
    pub fn walls(&self) -> &Bitmap {
        &self.walls
    }

    /// One bit a cell.
    pub fn finishes(&self) -> &Bitmap {
        &self.finishes
    }

    /// The middle of each finish that can be reached, in the picture's pixels. It searches the whole course.
    pub fn finish_middles(&self) -> Vec<[f32; 2]> {
        let finishes = self.finishes.clone().blobs(Connectivity::Eight);
        finishes.map(|finish| self.in_picture(centre_of(finish.centre()))).collect()
    }

    /// Equal for courses that race alike, however they were compressed.
    pub fn fingerprint(&self) -> blake3::Hash {
        let geometry = postcard::to_stdvec(&self.geometry).expect("a plan is plain data");
        blake3::Hasher::new().update(&geometry).update(&self.bitmap_bytes()).finalize()
    }

    /// The way to the finish from everywhere. The first call builds it, which is best done off the
    /// game's thread; a course that was just read from a picture has it already.
    pub fn flow_field(&self) -> &FlowField {
        self.flow_field.get_or_init(|| FlowField::new(self))
    }

    #[inline]
    pub(super) fn is_wall(&self, cell: GridPoint) -> bool {
        !self.walls.in_bounds(cell) || self.walls.get(cell)
    }

    #[inline]
    pub(super) fn blocks(&self, place: Vec2) -> bool {
        let margin = self.geometry.margin;
        if margin == Fixed::ZERO {
            return self.is_wall(cell_of(place));
        }
        let [left, top] = cell_of(place - Vec2::new(margin, margin));
        let [right, bottom] = cell_of(place + Vec2::new(margin, margin));
        [[left, top], [right, top], [left, bottom], [right, bottom]].into_iter().any(|cell| self.is_wall(cell))
    }

    /// Whether an arrow would, as far as a quick look can tell, get straight from one place to the other.
    pub(super) fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let span = to - from;
        let looks = span.x.abs().max(span.y.abs()).floor().max(7) + 1;
        let stride = span / looks;
        (1..=looks).all(|look| !self.blocks(from + stride * look))
    }

    fn bitmap_bytes(&self) -> Vec<u8> {
        [&self.walls, &self.finishes, &self.secrets].into_iter().flat_map(Bitmap::bytes).collect()
    }
}

impl Serialize for Course {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let bitmaps = miniz_oxide::deflate::compress_to_vec_zlib(&self.bitmap_bytes(), 4);
        StoredCourse { version: VERSION, geometry: self.geometry, bitmaps }.serialize(out)
    }
}

impl TryFrom<StoredCourse> for Course {
    type Error = SimError;

    fn try_from(StoredCourse { version, geometry, bitmaps }: StoredCourse) -> Result<Self, SimError> {
        let check = |holds: bool, error: &str| if holds { Ok(()) } else { Err(SimError(format!("the maze {error}"))) };
        check_version("course version", version.into(), 1..=VERSION.into())?;
        check(geometry.pixels_per_cell > 0, "has no scale")?;
        let [width, height] = geometry.picture.map(|side| i32::from(side.div_ceil(geometry.pixels_per_cell.into())));
        let sides_fit = [width, height].iter().all(|side| (1..=Self::LONGEST_SIDE).contains(side));
        check(sides_fit && i64::from(width * height) <= Self::MAX_CELLS, "is too large")?;
        let corridor_fits = (Fixed::HALF..=Fixed::int(Self::WIDEST_CORRIDOR)).contains(&geometry.corridor);
        check(corridor_fits && (Fixed::ZERO..Fixed::HALF).contains(&geometry.margin), "has impossible corridors")?;

        let each = (width as usize).div_ceil(64) * 8 * height as usize;
        let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&bitmaps, 3 * each).unwrap_or_default();
        check(bytes.len() == 3 * each, "is damaged")?;
        let [walls, finishes, secrets] = [0, 1, 2].map(|nth| Bitmap::from_bytes(width, height, &bytes[nth * each..]));
        let course = Self::new(geometry, walls, finishes, secrets);
        check(!course.is_wall(geometry.start) && !course.finishes.is_empty(), "lacks a start or a finish")?;
        Ok(course)
    }
}

impl PartialEq for Course {
    fn eq(&self, other: &Self) -> bool {
        (self.geometry, &self.walls, &self.finishes, &self.secrets)
            == (other.geometry, &other.walls, &other.finishes, &other.secrets)
    }
}

impl fmt::Debug for Course {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Course").field("plan", &self.geometry).finish_non_exhaustive()
    }
}
