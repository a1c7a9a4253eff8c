//! From the walls of a picture to the course that arrows run on.

use crate::games::maze::arrow::nearest_multiple;
use crate::games::maze::clearance::{Clearance, NEIGHBOURS};
use crate::games::maze::course::{Course, Geometry};
use crate::games::maze::terrain::{MAX_SPOTS, StoredTerrain, Terrain, Tile};
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::Connectivity;
use crate::maze_image::corridor;
use crate::maze_image::paint_box::Well;
use crate::maze_image::reading::{Gaps, Painting, flood};
use crate::sim::{Angle, Fixed, centre_of};

/// A maze in the picture's pixels, in which the start reaches a finish.
pub(super) struct Layout<'a> {
    /// All the floor that the start reaches.
    pub reach: &'a Bitmap,
    pub start: GridPoint,
    pub finishes: &'a Bitmap,
    pub secrets: &'a Bitmap,
    pub painting: &'a Painting,
    pub gaps: Gaps,
}

/// A larger picture is reduced towards this many cells, as long as corridors stay this wide.
const AMPLE_CELLS: f32 = 600_000.0;
const AMPLE_CORRIDOR: f32 = 16.0;
/// An arrow's radius, in corridors.
const BODY: f32 = 0.15;

/// `None` if the maze has too many cells at any scale that keeps its route open.
pub(super) fn course(layout: &Layout) -> Option<Course> {
    let (width, height) = (layout.reach.width(), layout.reach.height());
    let corridor = match layout.painting.area(Well::Hazard) {
        Some(hazard) => corridor::width(&layout.reach.clone().without(hazard)),
        None => corridor::width(layout.reach),
    };
    let fits = |scale: &i32| {
        let [across, down] = [width, height].map(|side| (side + scale - 1) / scale);
        across.max(down) <= Course::LONGEST_SIDE && i64::from(across * down) <= Course::MAX_CELLS
    };
    let min = (1..).find(fits)?;
    let ample = ((width * height) as f32 / AMPLE_CELLS).sqrt().ceil().min(corridor / AMPLE_CORRIDOR) as i32;
    (min..=ample.max(min)).rev().find_map(|scale| at_scale(layout, corridor / scale as f32, scale))
}

fn at_scale(layout: &Layout, corridor: f32, scale: i32) -> Option<Course> {
    let start = layout.start.map(|along| along / scale);
    let finishes = layout.finishes.downsampled(scale);
    let mut walls = layout.reach.inverse().downsampled(scale);
    let layers =
        layout.painting.layers().into_iter().map(|(tile, area)| (tile, area.and(layout.reach).downsampled(scale)));
    let layers: Vec<(Tile, Bitmap)> = layers.filter(|(_, area)| !area.is_empty()).collect();
    let links =
        Vec::from_iter(layout.painting.links().into_iter().map(|link| link.map(|end| end.map(|along| along / scale))));
    let milestones =
        || layers.iter().filter(|(tile, _)| matches!(tile, Tile::Key(_) | Tile::Pad(_) | Tile::Checkpoint(_)));
    let reach_between = |walls: &Bitmap| {
        let reach = flood(&walls.inverse(), start, &links);
        (reach.intersects(&finishes) && milestones().all(|(_, area)| reach.intersects(area))).then_some(reach)
    };
    let body = corridor * BODY;
    let clearance = Clearance::new(&walls);
    if scale > 1 {
        walls = reach_between(&walls)?.inverse();
    }
    // A pen or a JPEG leaves flaws in walls, which are not meant as short cuts.
    let pinhole = (body / 2.0).ceil() as i32;
    let seals = match layout.gaps {
        Gaps::Pinholes if body >= 1.0 => vec![pinhole],
        Gaps::Cracks if body >= 1.0 => vec![body as i32, pinhole],
        _ => Vec::new(),
    };
    if let Some(reach) = seals.into_iter().find_map(|radius| reach_between(&walls.dilated(radius))) {
        walls = reach.inverse();
    }
    let finishes = finishes.without(&walls);
    let mut spared = finishes.clone();
    spared.set(start);
    for patch in
        milestones().flat_map(|(_, area)| area.clone().without(&walls).blobs(Connectivity::Four).take(MAX_SPOTS))
    {
        spared.set(patch.centre());
    }
    pad(&mut walls, &clearance, (body * 3.0).min(240.0) as u8, &spared);

    let fixed = |cells: f32| Fixed((cells * 65536.0) as i32);
    let geometry = Geometry {
        picture: [layout.reach.width() as u16, layout.reach.height() as u16],
        pixels_per_cell: scale as u8,
        start,
        heading: Angle::default(),
        corridor: fixed(corridor.clamp(1.0, Course::WIDEST_CORRIDOR as f32)),
        margin: fixed(if body < 1.0 { body.min(0.4) } else { 0.0 }),
    };
    let secrets = layout.secrets.downsampled(scale).without(&walls);
    let mut open = walls.inverse().without(&finishes);
    open.paint_disc(start, 0, false);
    let terrain = terrain(layout.painting, &layers, &open, body)?;
    let mut course = Some(Course::new(geometry, walls, finishes, secrets, terrain)).filter(Course::do_routes_fit)?;
    course.geometry.heading = first_heading(&course);
    Some(course)
}

/// Lays the painted tiles on the `open` cells. `body` is an arrow's radius.
fn terrain(painting: &Painting, layers: &[(Tile, Bitmap)], open: &Bitmap, body: f32) -> Option<Terrain> {
    let checkpoints = painting.checkpoints().count() as u8;
    if layers.is_empty() && checkpoints == 0 {
        return Some(Terrain::default());
    }
    let mut tiles = vec![Tile::Floor; (open.width() * open.height()) as usize];
    // A square of this radius stays within a wall's padding, so nothing grows through a wall.
    let radius = (body * 0.7) as i32;
    for (tile, area) in layers {
        let area = match tile {
            // Lines that are drawn on a surface, such as cracks in ice, are no holes in it.
            Tile::Mud | Tile::Ice | Tile::Boost | Tile::Hazard => area.dilated(radius.min(2)).eroded(radius.min(2)),
            Tile::Floor | Tile::Pickup => area.clone(),
            // These are met by the arrow's body, and not by its middle.
            Tile::Pad(_) | Tile::Key(_) | Tile::Door(_) | Tile::Checkpoint(_) => area.dilated(radius),
        };
        for [x, y] in area.and(open).points() {
            tiles[(y * open.width() + x) as usize] = *tile;
        }
    }
    let laps = if checkpoints < 2 { 1 } else { painting.laps };
    Terrain::new([open.width(), open.height()], StoredTerrain { laps, checkpoints, tiles })
}

/// Grows the walls by `thirds` of a cell, nearest cells first, but never across a passage.
fn pad(walls: &mut Bitmap, clearance: &Clearance, thirds: u8, spared: &Bitmap) {
    #[derive(Clone, Copy, PartialEq)]
    enum Cell {
        Wall,
        Floor,
        /// Floor that stays only because a passage needs it, for now.
        Needed,
    }
    if thirds < 3 {
        return;
    }
    let bare_floor = walls.inverse();
    let mut layers = vec![Vec::new(); usize::from(thirds) + 1];
    let mut cells = vec![Cell::Wall; clearance.thirds.len()];
    for cell in bare_floor.points() {
        cells[clearance.index(cell)] = Cell::Floor;
        if let Some(layer) = layers.get_mut(usize::from(clearance.at(cell))).filter(|_| !spared.get(cell)) {
            layer.push(cell);
        }
    }
    let offsets = clearance.offsets();
    let mut due: Vec<GridPoint> = layers.into_iter().flatten().rev().collect();
    while let Some([x, y]) = due.pop() {
        let at = clearance.index([x, y]);
        let around = offsets.map(|offset| cells[at.wrapping_add(offset)]);
        // The floor round the cell must be one piece without it (Yokoi's connectivity number).
        let open = |way: usize| around[way % 8] != Cell::Wall;
        if [0, 2, 4, 6].into_iter().filter(|&way| open(way) && !(open(way + 1) && open(way + 2))).count() > 1 {
            cells[at] = Cell::Needed;
            continue;
        }
        cells[at] = Cell::Wall;
        walls.set([x, y]);
        for way in (0..8).filter(|&way| around[way] == Cell::Needed) {
            cells[at.wrapping_add(offsets[way])] = Cell::Floor;
            due.push([x + NEIGHBOURS[way][0], y + NEIGHBOURS[way][1]]);
        }
    }
    // What is left of a narrow passage is a thread, which nobody could steer into.
    let floor = walls.inverse();
    let threads = floor.clone().without(&floor.eroded(1).dilated(3));
    *walls = threads.dilated(2).and(&bare_floor).or(&floor).inverse();
}

/// Along the route, and square to the picture if that way is open.
fn first_heading(course: &Course) -> Angle {
    let start = course.start();
    let corridor = course.geometry.corridor;
    let ground = course.fresh_ground();
    let heading = Angle::of(centre_of(ground.ahead(course.geometry.start, corridor.floor() as usize)) - start);
    let square = nearest_multiple(heading, 90);
    if ground.is_clear(start, start + square.direction() * corridor) { square } else { heading }
}
