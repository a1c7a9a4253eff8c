//! The arena at the window's own resolution: its floor, with the confirmed trails and ground painted on it once.

use std::io::Cursor as Reader;

use image::{GrayImage, Luma, RgbImage, imageops};

use super::scenery::{self, OPEN};
use crate::games::worms::ground::Ground;
use crate::games::worms::trail::Cursor;
use crate::games::worms::{Level, Worms};
use crate::gfx::{Canvas, Colour, Picture, Point, Rect, Vec2f};
use crate::maze_image::{GridPoint, thumbnail};
use crate::play::SourceImage;
use crate::sim::{Seat, Sim, Tick, Vec2, centre_of};
use crate::ui::theme;

pub const FLOOR: Colour = OPEN.floor;
const WALL: Colour = Colour::hex(0x3A_3280);
const WALL_RIM: Colour = Colour::hex(0xB4_AAFF);
/// What lies over all that the border has shut out.
const SHUT_OUT: Colour = Colour(0xB4_38_04_10);
/// Shades from a trail's middle to the end of its glow.
const SHADES: usize = 64;
/// How strongly ground is tinted with its owner's colour, and its edge.
const GROUND_TINT: f32 = 0.3;
const EDGE_TINT: f32 = 0.7;

/// Which part of the arena a picture shows, and how large.
#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    /// The place in the arena that is at the picture's top left.
    pub origin: Vec2f,
    /// Window pixels to one of the arena's.
    pub scale: f32,
}

impl Camera {
    /// All of the arena, in a picture of its proportions.
    pub fn whole(round: &Worms, (width, _): Point) -> Self {
        Self { origin: Vec2f::default(), scale: width as f32 / round.size()[0] as f32 }
    }

    pub fn place(self, at: Vec2f) -> Vec2f {
        (at - self.origin) * self.scale
    }

    /// The window pixels from one corner up to another.
    pub fn area(self, low: GridPoint, high: GridPoint) -> Rect {
        let [(x, y), (right, bottom)] =
            [low, high].map(|[x, y]| (self.place((x, y).into()) + Vec2f::new(0.5, 0.5)).point());
        Rect::new(x, y, right - x, bottom - y)
    }

    /// What the closing border has left at a step.
    pub fn open_area(self, round: &Worms, tick: Tick) -> Rect {
        let inset = round.border_inset(tick);
        self.area(inset, [0, 1].map(|axis| round.size()[axis] - inset[axis]))
    }
}

/// A maze as it is shown: its picture, nearly dark on the floor so that trails stand out, with lit walls.
pub fn backdrop(level: &Level, scenery: Option<&SourceImage>, (width, height): Point) -> Option<RgbImage> {
    let (walls, (width, height)) = (level.maze.as_ref()?.walls().ok()?, (width as u32, height as u32));
    let mask = GrayImage::from_fn(walls.width() as u32, walls.height() as u32, |x, y| {
        Luma([255 * u8::from(walls.get([x as i32, y as i32]))])
    });
    let mask = imageops::resize(&mask, width, height, imageops::Triangle);
    let near = imageops::fast_blur(&mask, (width.max(height) as f32 / 640.0).max(1.0));
    let painted = scenery.and_then(|scenery| thumbnail(Reader::new(&scenery.bytes), "", width, height).ok());
    Some(RgbImage::from_fn(width, height, |x, y| {
        let paint = painted.as_ref().map_or(WALL, |painted| {
            painted.get_pixel(x * painted.width() / width, y * painted.height() / height).0.into()
        });
        let [wall, near] = [&mask, &near].map(|image| f32::from(image.get_pixel(x, y).0[0]) / 255.0);
        let solid = WALL.lerp(paint, 0.45).lerp(FLOOR, 0.2).lerp(WALL_RIM, (1.0 - near) * 4.0);
        FLOOR.lerp(paint, 0.07).lerp(solid, wall).rgb().into()
    }))
}

/// The arena's picture, at the window's resolution.
pub struct Field {
    pub picture: Picture,
    pub camera: Camera,
    /// No trail is drawn thinner, however far the arena is reduced.
    min_radius: f32,
    /// Each seat's, as last painted.
    colours: Vec<Colour>,
    /// How far each trail is painted; empty when all is to be painted afresh.
    painted: Vec<Cursor>,
    wipes: u8,
    shades: Vec<Shades>,
    /// What has not been painted as shut out.
    open: Rect,
    /// In a land grab: each square's owner as painted, and the ground's count of changes then.
    owners: Vec<Option<u8>>,
    changes: u32,
    tails: Vec<PaintedTail>,
}

/// How much of a land grab's tail is on the picture.
#[derive(Clone, Copy, Default)]
struct PaintedTail {
    /// How many of the seat's tails had gone before it.
    serial: u32,
    points: usize,
    bounds: Option<Rect>,
}

/// A trail's colours by distance from its middle, for one radius.
struct Shades {
    radius: u8,
    reach: f32,
    colours: [Colour; SHADES],
}

impl Field {
    pub fn new(size: Point, round: &Worms, zoom: i32) -> Self {
        let seats = round.worms().len();
        Self {
            picture: Picture::filled(size, FLOOR),
            camera: Camera::whole(round, size),
            min_radius: 0.7 + 0.3 * zoom as f32,
            colours: vec![Colour::CLEAR; seats],
            painted: Vec::with_capacity(seats),
            wipes: 0,
            shades: (0..seats).map(|_| Shades::UNMADE).collect(),
            open: Rect::default(),
            owners: round
                .ground()
                .map_or_else(Vec::new, |ground| vec![None; (ground.size[0] * ground.size[1]) as usize]),
            changes: 0,
            tails: vec![PaintedTail::default(); seats],
        }
    }

    /// Makes the next [`Field::catch_up`] paint everything.
    pub fn forget(&mut self) {
        self.painted.clear();
    }

    pub fn aim(&mut self, camera: Camera) {
        if camera != self.camera {
            self.camera = camera;
            self.forget();
        }
    }

    pub fn place(&self, at: Vec2) -> Vec2f {
        self.camera.place(at.into())
    }

    pub fn radius(&self, radius: i32) -> f32 {
        (radius as f32 * self.camera.scale).max(self.min_radius)
    }

    /// Paints whatever `round` had at step `tick` that the picture lacks. `maze` is a maze's [`backdrop`].
    pub fn catch_up(&mut self, round: &Worms, tick: Tick, maze: Option<&RgbImage>, colour_of: impl Fn(Seat) -> Colour) {
        let is_wiped = std::mem::replace(&mut self.wipes, round.wipes()) != round.wipes();
        let mut stale = None;
        if is_wiped || self.painted.is_empty() || self.colours[0] != colour_of(0) {
            self.painted.clear();
            self.painted.extend(round.arena().trails.iter().map(|trail| trail.start()));
            for (seat, (colour, shades)) in self.colours.iter_mut().zip(&mut self.shades).enumerate() {
                *colour = colour_of(seat);
                *shades = Shades::UNMADE;
            }
            self.open = self.camera.area([0, 0], round.size());
            stale = Some(Rect::sized(self.picture.size()));
        }
        if let Some(ground) = round.ground() {
            stale = stale.into_iter().chain(self.find_changes(&ground)).reduce(Rect::union);
        }
        if let Some(stale) = stale {
            self.paint_floor(stale, round, maze);
        }
        match round.ground() {
            Some(ground) => self.paint_tails(&ground, round.tuning().radius as u8, stale),
            None => self.paint_trails(round, tick),
        }
        self.shut_out(self.camera.open_area(round, tick));
    }

    /// Paints all that lies under the trails afresh, within `area`.
    fn paint_floor(&self, area: Rect, round: &Worms, maze: Option<&RgbImage>) {
        if let Some(maze) = maze {
            let shrink = maze.width() as f32 / round.size()[0] as f32;
            self.picture.rewrite(area, |x, y, _| {
                let at = self.camera.origin + Vec2f::new(x as f32 + 0.5, y as f32 + 0.5) * (1.0 / self.camera.scale);
                let (x, y) = (at * shrink).point();
                maze.get_pixel_checked(x as u32, y as u32).map_or(theme::NIGHT, |pixel| pixel.0.into())
            });
        }
        self.picture.paint_within(area, |canvas| {
            if maze.is_none() {
                canvas.fill(area, theme::NIGHT);
                scenery::draw_floor(canvas, round, self.camera);
            }
            if let Some(ground) = round.ground() {
                self.draw_ground(canvas, &ground, round);
            }
            scenery::draw_walls(canvas, round, self.camera);
        });
    }

    /// Where a seat's head was `blend` past a step that is at or after the one last painted.
    pub fn head_at(&self, round: &Worms, seat: Seat, (tick, blend): (Tick, f32)) -> Vec2f {
        let (arena, mut cursor) = (round.arena(), self.painted[seat]);
        let (trail, laid) = (&arena.trails[seat], segments_at(round, seat, tick));
        while cursor.passed < laid && cursor.advance(trail, arena.size).is_some() {}
        let shift = trail.segments.get(laid).map(|next| Vec2f::from(next.shift()) * blend);
        self.camera.place(Vec2f::from(cursor.at) + shift.unwrap_or_default())
    }

    fn paint_trails(&mut self, round: &Worms, tick: Tick) {
        let arena = round.arena();
        for (seat, trail) in arena.trails.iter().enumerate() {
            let segments = &trail.segments[..segments_at(round, seat, tick)];
            let is_growing = round.worms()[seat].crash.is_none_or(|crash| crash.tick > tick);
            while self.painted[seat].passed < segments.len() {
                let mut cursor = self.painted[seat];
                let Some((from, segment)) = cursor.advance(trail, arena.size) else { break };
                let mut along = segment.shift();
                // Short segments are painted in pairs, at half the cost. The head hides one that waits.
                if Vec2f::from(along).length() * self.camera.scale < 0.7 * self.radius(segment.radius.into()) {
                    match segments.get(cursor.passed) {
                        None if is_growing => break,
                        Some(next) if (next.radius, next.wraps) == (segment.radius, segment.wraps) => {
                            along += next.shift();
                            cursor.advance(trail, arena.size);
                        }
                        _ => {}
                    }
                }
                self.painted[seat] = cursor;
                let laps = i32::from(segment.wraps);
                for across in (-laps..=laps).filter(|_| segment.radius > 0) {
                    for down in -laps..=laps {
                        let lap = Vec2::int(across * arena.size[0], down * arena.size[1]);
                        self.lay(seat, from + lap, along, segment.radius);
                    }
                }
            }
        }
    }

    /// Tints what the border has taken since the last time.
    fn shut_out(&mut self, open: Rect) {
        let before = std::mem::replace(&mut self.open, open);
        if before != open {
            let beside = Rect { y: open.y, h: open.h, ..before };
            let strips = [
                before.split_top(open.y - before.y).0,
                before.split_top(open.bottom() - before.y).1,
                beside.split_left(open.x - before.x).0,
                beside.split_left(open.right() - before.x).1,
            ];
            self.picture.paint(|canvas| {
                for strip in strips {
                    canvas.fill(strip, SHUT_OUT);
                }
            });
        }
    }

    fn square(&self, ground: &Ground, [column, row]: GridPoint, columns: i32) -> Rect {
        self.camera
            .area([column, row].map(|at| at * ground.pitch), [column + columns, row + 1].map(|at| at * ground.pitch))
    }

    /// Takes note of the squares that have changed hands and the tails that have gone, and gives a box round them.
    fn find_changes(&mut self, ground: &Ground) -> Option<Rect> {
        let mut stale: Option<Rect> = None;
        let mut add = |area: Rect| stale = Some(stale.map_or(area, |stale| stale.union(area)));
        if std::mem::replace(&mut self.changes, ground.changes) != ground.changes {
            for index in 0..self.owners.len() {
                let owner = ground.owner(index).map(|side| side as u8);
                if std::mem::replace(&mut self.owners[index], owner) != owner {
                    // Its neighbours gain or lose an edge.
                    let square = self.square(ground, [index as i32 % ground.size[0], index as i32 / ground.size[0]], 1);
                    add(square.inset(-square.w - 1, -square.h - 1));
                }
            }
        }
        for (tail, &serial) in self.tails.iter_mut().zip(&ground.tails_gone) {
            if tail.serial != serial
                && let Some(bounds) = std::mem::replace(tail, PaintedTail { serial, ..Default::default() }).bounds
            {
                add(bounds);
            }
        }
        stale
    }

    /// Tints each run of squares that one side owns, and draws the edges of its ground.
    fn draw_ground(&self, canvas: &mut Canvas, ground: &Ground, round: &Worms) {
        let ([columns, rows], edge) = (ground.size, (1.4 * self.camera.scale).round().max(1.0) as i32);
        let owner = |column: i32, row: i32| {
            ((0..columns).contains(&column) && (0..rows).contains(&row))
                .then(|| ground.owner((row * columns + column) as usize))?
        };
        for row in 0..rows {
            let mut end = 0;
            while let Some((start, side)) = (end..columns).find_map(|column| Some((column, owner(column, row)?))) {
                end = (start..columns).find(|&column| owner(column, row) != Some(side)).unwrap_or(columns);
                let first = (0..self.colours.len()).find(|&seat| round.teams().side(seat) == side);
                let (run, colour) = (self.square(ground, [start, row], end - start), self.colours[first.unwrap_or(0)]);
                let rim = FLOOR.lerp(colour, EDGE_TINT);
                canvas.fill(run, colour.faded(GROUND_TINT));
                canvas.fill(run.split_left(edge).0, rim);
                canvas.fill(run.split_right(edge).1, rim);
                for column in start..end {
                    if owner(column, row - 1) != Some(side) {
                        canvas.fill(self.square(ground, [column, row], 1).split_top(edge).0, rim);
                    }
                    if owner(column, row + 1) != Some(side) {
                        canvas.fill(self.square(ground, [column, row], 1).split_bottom(edge).1, rim);
                    }
                }
            }
        }
    }

    /// Paints what is new of each tail, and all of one that may have been painted over within `stale`.
    fn paint_tails(&mut self, ground: &Ground, radius: u8, stale: Option<Rect>) {
        for seat in 0..self.tails.len() {
            let (points, mut tail) = (ground.tail(seat), self.tails[seat]);
            let is_spoilt = stale.zip(tail.bounds).is_some_and(|(stale, bounds)| stale.overlaps(bounds));
            for pair in points.windows(2).skip(if is_spoilt { 0 } else { tail.points.saturating_sub(1) }) {
                let [from, to] = [pair[0], pair[1]].map(|point| centre_of(point.map(i32::from)));
                let area = self.lay(seat, from, to - from, radius);
                tail.bounds = Some(tail.bounds.map_or(area, |bounds| bounds.union(area)));
            }
            self.tails[seat] = PaintedTail { points: points.len(), ..tail };
        }
    }

    /// Paints a piece of a trail, and gives the area that it touched.
    fn lay(&mut self, seat: Seat, from: Vec2, along: Vec2, radius: u8) -> Rect {
        if self.shades[seat].radius != radius {
            self.shades[seat] = Shades::new(radius, self.radius(radius.into()), self.colours[seat]);
        }
        self.stroke(seat, self.place(from), Vec2f::from(along) * self.camera.scale)
    }

    /// Each channel takes the brighter of old and new. Strokes that overlap then leave no seam, and edges
    /// stay smooth however many there are.
    fn stroke(&self, seat: Seat, from: Vec2f, along: Vec2f) -> Rect {
        let (shades, to) = (&self.shades[seat], from + along);
        let low = Vec2f::new(from.x.min(to.x) - shades.reach, from.y.min(to.y) - shades.reach);
        let high = Vec2f::new(from.x.max(to.x) + shades.reach, from.y.max(to.y) + shades.reach);
        let (measure, spread) = (along * (1.0 / along.dot(along).max(1e-6)), SHADES as f32 / shades.reach);
        self.picture.rewrite(Rect::around(low, high), |x, y, old| {
            let offset = Vec2f::new(x as f32 + 0.5, y as f32 + 0.5) - from;
            let distance = (offset - along * offset.dot(measure).clamp(0.0, 1.0)).length();
            shades.colours.get((distance * spread) as i32 as usize).map_or(old, |&new| old.lightened(new))
        });
        Rect::around(low, high)
    }
}

/// How many of the segments in a seat's trail had been laid at a step.
pub fn segments_at(round: &Worms, seat: Seat, tick: Tick) -> usize {
    let last = round.worms()[seat].crash.map_or(round.ticks(), |crash| crash.tick);
    round.arena().trails[seat].segments.len().saturating_sub(last.saturating_sub(tick) as usize)
}

impl Shades {
    const UNMADE: Self = Self { radius: 0, reach: 0.0, colours: [Colour::CLEAR; SHADES] };

    /// A tube with a bright core, in a faint glow.
    fn new(radius: u8, shown: f32, colour: Colour) -> Self {
        let glow = (0.9 * shown).clamp(1.0, 8.0);
        let reach = shown + glow;
        let shine = (0.16 * (shown - 1.0)).clamp(0.0, 0.4);
        let colours = std::array::from_fn(|shade| {
            let distance = (shade as f32 + 0.5) * reach / SHADES as f32;
            let body = colour.lerp(Colour::WHITE, shine * (1.0 - distance / (0.7 * shown)));
            let halo = Colour::BLACK.lerp(colour, 0.34 * ((reach - distance) / glow).min(1.0));
            halo.lerp(body, shown + 0.5 - distance)
        });
        Self { radius, reach, colours }
    }
}
