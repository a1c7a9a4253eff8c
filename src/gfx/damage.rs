//! Finding the pixels in which one frame can differ from the last.
//!
//! The two lists of draw commands are matched in order. A pixel that lies under matched commands alone has had
//! the same things painted on it in the same order, and so is as it was.

use super::command::{DrawCommand, Primitive};
use super::{Canvas, Point, Rect, Sdf};

/// Up to this many changed rectangles are used as they are; more are gathered on a grid of tiles.
const MAX_MERGED_RECTS: usize = 160;
/// One more rectangle costs about as much as painting and sending this many pixels.
const RECTANGLE_COST: i32 = 200;
/// In a longer list a command is found through a sorted index.
const SHORT_LIST: usize = 96;

/// Where a command painted.
#[derive(Clone, Copy)]
struct Footprint {
    bounds: Rect,
    /// For a long line or a wide ring, which leaves most of its bounds alone: an index into `sparse`.
    sparse: Option<u32>,
}

/// What is remembered of one frame's commands.
#[derive(Default)]
struct FrameRecord {
    fingerprints: Vec<u64>,
    footprints: Vec<Footprint>,
    sparse: Vec<Sdf>,
}

/// The damage tracker: it compares each frame's commands with the last frame's.
#[derive(Default)]
pub(super) struct Damage {
    current: FrameRecord,
    previous: FrameRecord,
    index: Vec<(u64, usize)>,
    pieces: Vec<Rect>,
    tiles: Vec<bool>,
    tile_side: i32,
    columns: usize,
}

impl Damage {
    /// For frames of this size, in which nothing has been drawn yet.
    pub fn new((width, height): Point, tile_side: i32) -> Self {
        // Room for a busy frame, so that play allocates nothing. Untouched pages are free.
        const COMMANDS: usize = 2048;
        let frame = || FrameRecord {
            fingerprints: Vec::with_capacity(COMMANDS),
            footprints: Vec::with_capacity(COMMANDS),
            sparse: Vec::with_capacity(128),
        };
        let (columns, rows) =
            ((width as usize).div_ceil(tile_side as usize), (height as usize).div_ceil(tile_side as usize));
        let index = Vec::with_capacity(COMMANDS);
        let pieces = Vec::with_capacity(4 * COMMANDS);
        Self {
            current: frame(),
            previous: frame(),
            index,
            pieces,
            tiles: vec![false; columns * rows],
            tile_side,
            columns,
        }
    }

    /// Fills `changed` with rectangles, which may overlap a little and pass the frame's edge.
    pub fn find(&mut self, canvas: &Canvas, changed: &mut Vec<Rect>) {
        std::mem::swap(&mut self.current, &mut self.previous);
        let everything = canvas.commands.first().map(|ground| ground.bounds);
        let ground =
            canvas.commands.iter().rposition(|command| Some(command.bounds) == everything && command.is_opaque());
        let commands = &canvas.commands[ground.unwrap_or(0)..];
        self.pieces.clear();
        self.record(commands, &canvas.text_buffer);
        // Only now, since one picture may be shown in several places.
        for command in commands {
            if let Primitive::Picture(picture, _) = &command.primitive {
                picture.forget_edits();
            }
        }
        self.compare();
        changed.clear();
        let pixels: i64 = self.pieces.iter().map(|piece| i64::from(piece.area())).sum();
        if self.pieces.len() <= MAX_MERGED_RECTS
            && pixels < self.tiles.len() as i64 * i64::from(self.tile_side * self.tile_side)
        {
            self.merge(changed)
        } else {
            self.merge_tiles(changed)
        }
    }

    /// Records this frame's commands, and adds the edits of its pictures to `pieces`.
    fn record(&mut self, commands: &[DrawCommand], text_buffer: &str) {
        let FrameRecord { fingerprints, footprints, sparse } = &mut self.current;
        fingerprints.clear();
        footprints.clear();
        sparse.clear();
        for command in commands {
            let mut footprint = Footprint { bounds: command.bounds, sparse: None };
            match &command.primitive {
                Primitive::Shape(shape)
                    if shape.is_sparse() && command.bounds.w.min(command.bounds.h) > 3 * self.tile_side =>
                {
                    footprint.sparse = Some(sparse.len() as u32);
                    sparse.push(*shape);
                }
                Primitive::Picture(picture, blit) => {
                    let buffer = picture.buffer();
                    let edits =
                        buffer.edits.iter().map(|&edit| blit.target_of(edit, buffer.size).intersection(command.bounds));
                    self.pieces.extend(edits.filter(|edit| !edit.is_empty()));
                }
                _ => {}
            }
            fingerprints.push(command.fingerprint(text_buffer));
            footprints.push(footprint);
        }
    }

    /// Adds the commands that came or went to `pieces`.
    fn compare(&mut self) {
        let Self { current, previous, index, pieces, tile_side, .. } = self;
        let mut next = 0;
        index.clear();
        for (command, &fingerprint) in current.fingerprints.iter().enumerate() {
            let rest = &previous.fingerprints[next..];
            let found = if rest.len() <= SHORT_LIST || rest[0] == fingerprint {
                rest.iter().position(|&old| old == fingerprint).map(|skipped| next + skipped)
            } else {
                if index.is_empty() {
                    index.extend(rest.iter().copied().zip(next..));
                    index.sort_unstable();
                }
                index
                    .get(index.partition_point(|&old| old < (fingerprint, next)))
                    .filter(|old| old.0 == fingerprint)
                    .map(|old| old.1)
            };
            match found {
                Some(found) => {
                    for gone in next..found {
                        previous.add(gone, *tile_side, pieces);
                    }
                    next = found + 1;
                }
                None => current.add(command, *tile_side, pieces),
            }
        }
        for gone in next..previous.fingerprints.len() {
            previous.add(gone, *tile_side, pieces);
        }
    }

    /// Joins pieces where one rectangle is cheaper than two.
    fn merge(&self, changed: &mut Vec<Rect>) {
        for &piece in &self.pieces {
            let mut joined = piece;
            while let Some(other) = changed
                .iter()
                .position(|other| other.union(joined).area() <= other.area() + joined.area() + RECTANGLE_COST)
            {
                joined = joined.union(changed.swap_remove(other));
            }
            changed.push(joined);
        }
    }

    /// Joins the tiles that pieces touch into runs, and equal runs in neighbouring rows into rectangles.
    fn merge_tiles(&mut self, changed: &mut Vec<Rect>) {
        self.tiles.fill(false);
        for span in self.pieces.iter().map(|&piece| tiles_under(piece, self.tile_side)) {
            for row in span.y..span.bottom() {
                self.tiles[row as usize * self.columns + span.x as usize..][..span.w as usize].fill(true);
            }
        }
        for (row, tiles) in (0..).zip(self.tiles.chunks(self.columns)) {
            let mut end = 0;
            while let Some(start) = (end..tiles.len()).find(|&column| tiles[column]) {
                end = (start..tiles.len()).find(|&column| !tiles[column]).unwrap_or(tiles.len());
                let run = Rect::new(start as i32, row, (end - start) as i32, 1).scaled(self.tile_side);
                match changed.iter_mut().rfind(|above| (above.x, above.w, above.bottom()) == (run.x, run.w, run.y)) {
                    Some(above) => above.h += run.h,
                    None => changed.push(run),
                }
            }
        }
    }
}

impl FrameRecord {
    /// Adds what one of its commands touches to `pieces`.
    fn add(&self, command: usize, tile_side: i32, pieces: &mut Vec<Rect>) {
        let Footprint { bounds, sparse } = self.footprints[command];
        let Some(shape) = sparse.map(|sparse| &self.sparse[sparse as usize]) else {
            pieces.push(bounds);
            return;
        };
        let span = tiles_under(bounds, tile_side);
        let tiles = (span.y..span.bottom())
            .flat_map(|y| (span.x..span.right()).map(move |x| Rect::new(x, y, 1, 1).scaled(tile_side)));
        pieces.extend(tiles.filter(|&tile| !shape.misses(tile)).map(|tile| tile.intersection(bounds)));
    }
}

fn tiles_under(area: Rect, tile_side: i32) -> Rect {
    let (x, y) = (area.x / tile_side, area.y / tile_side);
    Rect::new(x, y, (area.right() - 1) / tile_side + 1 - x, (area.bottom() - 1) / tile_side + 1 - y)
}
