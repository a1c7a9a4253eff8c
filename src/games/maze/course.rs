//! What the rules know of a maze, and its stored form.

use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize, Serializer};

use super::flow_field::UNREACHED;
use super::ground::Ground;
use super::routes::Routes;
use super::terrain::{Progress, Terrain};
use super::trace::Trace;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::Connectivity;
use crate::sim::{Angle, Fixed, SimError, Vec2, centre_of, check_version};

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
    pub(super) terrain: Terrain,
    routes: OnceLock<Routes>,
    /// The run that its medals are measured by.
    pub(super) champion: OnceLock<Option<Trace>>,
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
    /// Walls, finishes, secrets and, from version 2, the terrain, as one zlib stream.
    bitmaps: Vec<u8>,
}

/// A course with no terrain is still stored as version 1.
const VERSION: u8 = 2;

impl Course {
    pub const MAX_CELLS: i64 = 1 << 24;
    /// The limit on the cells of all its flow fields together.
    pub(super) const MAX_ROUTE_CELLS: i64 = 1 << 25;
    /// Leaves room for sums of places in a [`Fixed`].
    pub const LONGEST_SIDE: i32 = 1 << 14;
    pub(super) const WIDEST_CORRIDOR: i32 = 128;

    pub(super) fn new(geometry: Geometry, walls: Bitmap, finishes: Bitmap, secrets: Bitmap, terrain: Terrain) -> Self {
        Self { geometry, walls, finishes, secrets, terrain, routes: OnceLock::new(), champion: OnceLock::new() }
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

    pub fn terrain(&self) -> &Terrain {
        &self.terrain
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
    pub fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(self))
    }

    /// The course as it is for a racer with this progress.
    pub(super) fn ground(&self, progress: Progress) -> Ground<'_> {
        Ground { course: self, progress }
    }

    /// The course as it is at the start of a race.
    pub(super) fn fresh_ground(&self) -> Ground<'_> {
        self.ground(Progress::default())
    }

    /// The cost of the whole race, from the start.
    pub(super) fn total_cost(&self) -> u64 {
        self.fresh_ground().cost_left(self.geometry.start)
    }

    pub(super) fn has_route(&self) -> bool {
        self.routes().cost(Progress::default(), self.geometry.start) != UNREACHED
    }

    /// Whether its flow fields keep to [`Course::MAX_ROUTE_CELLS`].
    pub(super) fn do_routes_fit(&self) -> bool {
        i64::from(self.walls.width() * self.walls.height()) * self.terrain.field_count() <= Self::MAX_ROUTE_CELLS
    }

    #[inline]
    pub(super) fn is_wall(&self, cell: GridPoint) -> bool {
        !self.walls.in_bounds(cell) || self.walls.get(cell)
    }

    fn bitmap_bytes(&self) -> Vec<u8> {
        let bytes = [&self.walls, &self.finishes, &self.secrets].into_iter().flat_map(Bitmap::bytes).collect();
        if self.terrain.is_plain() {
            return bytes;
        }
        postcard::to_extend(self.terrain.stored(), bytes).expect("a terrain is plain data")
    }
}

impl Serialize for Course {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let bitmaps = miniz_oxide::deflate::compress_to_vec_zlib(&self.bitmap_bytes(), 4);
        let version = if self.terrain.is_plain() { 1 } else { VERSION };
        StoredCourse { version, geometry: self.geometry, bitmaps }.serialize(out)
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
        let terrain_limit = if version == 1 { 0 } else { 2 * (width * height) as usize + 16 };
        let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&bitmaps, 3 * each + terrain_limit);
        let bytes = bytes.unwrap_or_default();
        check(bytes.len() >= 3 * each, "is damaged")?;
        let [walls, finishes, secrets] = [0, 1, 2].map(|nth| Bitmap::from_bytes(width, height, &bytes[nth * each..]));
        let terrain = match version {
            1 => Some(Terrain::default()),
            _ => Terrain::new([width, height], postcard::from_bytes(&bytes[3 * each..])?),
        };
        let terrain = terrain.ok_or_else(|| SimError("the maze has impossible terrain".into()))?;
        let course = Self::new(geometry, walls, finishes, secrets, terrain);
        check(!course.is_wall(geometry.start) && !course.finishes.is_empty(), "lacks a start or a finish")?;
        let is_floor = |cell: GridPoint| !course.is_wall(cell) && !course.finishes.get(cell);
        check(course.terrain.painted().all(|(cell, _)| is_floor(cell)), "has terrain in a wall or a finish")?;
        check(course.do_routes_fit(), "is too large for its keys and checkpoints")?;
        Ok(course)
    }
}

impl PartialEq for Course {
    fn eq(&self, other: &Self) -> bool {
        (self.geometry, &self.walls, &self.finishes, &self.secrets, &self.terrain)
            == (other.geometry, &other.walls, &other.finishes, &other.secrets, &other.terrain)
    }
}

impl fmt::Debug for Course {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Course").field("plan", &self.geometry).finish_non_exhaustive()
    }
}
