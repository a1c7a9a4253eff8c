//! Finding the pixels in which one frame can differ from the last.
//!
//! The two lists of marks are matched in order. A pixel that lies under matched marks alone has had the
//! same things painted on it in the same order, and so is as it was.

use super::command::{Kind, Mark};
use super::{Canvas, Point, Rect, Sdf};

/// Up to this many changed rectangles are used as they are; more are gathered on a grid of tiles.
const FEW: usize = 160;
/// One more rectangle costs about as much as painting and sending this many pixels.
const RECTANGLE_COST: i32 = 200;
/// In a longer list a mark is found through a sorted index.
const SHORT_LIST: usize = 96;

/// A mark of the last frame.
#[derive(Clone, Copy)]
struct Trace {
    bounds: Rect,
    /// For a long line or a wide ring, which leaves most of its bounds alone: an index into `sparse`.
    sparse: Option<u32>,
}

#[derive(Default)]
struct Frame {
    prints: Vec<u64>,
    traces: Vec<Trace>,
    sparse: Vec<Sdf>,
}

#[derive(Default)]
pub(super) struct Damage {
    now: Frame,
    before: Frame,
    index: Vec<(u64, usize)>,
    pieces: Vec<Rect>,
    tiles: Vec<bool>,
    side: i32,
    columns: usize,
}

impl Damage {
    /// For frames of this size, in which nothing has been drawn yet. `side` is a tile's.
    pub fn new((width, height): Point, side: i32) -> Self {
        // Room for a busy frame, so that play allocates nothing. Untouched pages are free.
        const MARKS: usize = 2048;
        let frame = || Frame {
            prints: Vec::with_capacity(MARKS),
            traces: Vec::with_capacity(MARKS),
            sparse: Vec::with_capacity(128),
        };
        let (columns, rows) = ((width as usize).div_ceil(side as usize), (height as usize).div_ceil(side as usize));
        let (index, pieces) = (Vec::with_capacity(MARKS), Vec::with_capacity(4 * MARKS));
        Self { now: frame(), before: frame(), index, pieces, tiles: vec![false; columns * rows], side, columns }
    }

    /// Fills `changed` with rectangles, which may overlap a little and pass the frame's edge.
    pub fn find(&mut self, canvas: &Canvas, changed: &mut Vec<Rect>) {
        std::mem::swap(&mut self.now, &mut self.before);
        let everything = canvas.marks.first().map(|ground| ground.bounds);
        let ground = canvas.marks.iter().rposition(|mark| Some(mark.bounds) == everything && mark.is_opaque());
        let marks = &canvas.marks[ground.unwrap_or(0)..];
        self.pieces.clear();
        self.take_down(marks, &canvas.letters);
        // Only now, since one picture may be shown in several places.
        for mark in marks {
            if let Kind::Picture(picture, _) = &mark.kind {
                picture.forget_edits();
            }
        }
        self.compare();
        changed.clear();
        let pixels: i64 = self.pieces.iter().map(|piece| i64::from(piece.area())).sum();
        if self.pieces.len() <= FEW && pixels < self.tiles.len() as i64 * i64::from(self.side * self.side) {
            self.merge(changed)
        } else {
            self.gather(changed)
        }
    }

    fn take_down(&mut self, marks: &[Mark], letters: &str) {
        let Frame { prints, traces, sparse } = &mut self.now;
        prints.clear();
        traces.clear();
        sparse.clear();
        for mark in marks {
            let mut trace = Trace { bounds: mark.bounds, sparse: None };
            match &mark.kind {
                Kind::Figure(figure) if figure.is_sparse() && mark.bounds.w.min(mark.bounds.h) > 3 * self.side => {
                    trace.sparse = Some(sparse.len() as u32);
                    sparse.push(*figure);
                }
                Kind::Picture(picture, blit) => {
                    let bitmap = picture.bitmap();
                    let edits =
                        bitmap.edits.iter().map(|&edit| blit.showing(edit, bitmap.size).intersection(mark.bounds));
                    self.pieces.extend(edits.filter(|edit| !edit.is_empty()));
                }
                _ => {}
            }
            prints.push(mark.fingerprint(letters));
            traces.push(trace);
        }
    }

    fn compare(&mut self) {
        let Self { now, before, index, pieces, side, .. } = self;
        let mut next = 0;
        index.clear();
        for (mark, &print) in now.prints.iter().enumerate() {
            let rest = &before.prints[next..];
            let found = if rest.len() <= SHORT_LIST || rest[0] == print {
                rest.iter().position(|&old| old == print).map(|skipped| next + skipped)
            } else {
                if index.is_empty() {
                    index.extend(rest.iter().copied().zip(next..));
                    index.sort_unstable();
                }
                index
                    .get(index.partition_point(|&old| old < (print, next)))
                    .filter(|old| old.0 == print)
                    .map(|old| old.1)
            };
            match found {
                Some(found) => {
                    (std::mem::replace(&mut next, found + 1)..found).for_each(|gone| before.add(gone, *side, pieces))
                }
                None => now.add(mark, *side, pieces),
            }
        }
        (next..before.prints.len()).for_each(|gone| before.add(gone, *side, pieces));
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
    fn gather(&mut self, changed: &mut Vec<Rect>) {
        self.tiles.fill(false);
        for span in self.pieces.iter().map(|&piece| tiles_under(piece, self.side)) {
            (span.y..span.bottom()).for_each(|row| {
                self.tiles[row as usize * self.columns + span.x as usize..][..span.w as usize].fill(true)
            });
        }
        for (row, tiles) in (0..).zip(self.tiles.chunks(self.columns)) {
            let mut end = 0;
            while let Some(start) = (end..tiles.len()).find(|&column| tiles[column]) {
                end = (start..tiles.len()).find(|&column| !tiles[column]).unwrap_or(tiles.len());
                let run = Rect::new(start as i32, row, (end - start) as i32, 1).scaled(self.side);
                match changed.iter_mut().rfind(|above| (above.x, above.w, above.bottom()) == (run.x, run.w, run.y)) {
                    Some(above) => above.h += run.h,
                    None => changed.push(run),
                }
            }
        }
    }
}

impl Frame {
    /// Adds what one of its marks touches to `pieces`.
    fn add(&self, mark: usize, side: i32, pieces: &mut Vec<Rect>) {
        let Trace { bounds, sparse } = self.traces[mark];
        let Some(figure) = sparse.map(|sparse| &self.sparse[sparse as usize]) else { return pieces.push(bounds) };
        let span = tiles_under(bounds, side);
        let tiles = (span.y..span.bottom())
            .flat_map(|y| (span.x..span.right()).map(move |x| Rect::new(x, y, 1, 1).scaled(side)));
        pieces.extend(tiles.filter(|&tile| !figure.misses(tile)).map(|tile| tile.intersection(bounds)));
    }
}

fn tiles_under(area: Rect, side: i32) -> Rect {
    let (x, y) = (area.x / side, area.y / side);
    Rect::new(x, y, (area.right() - 1) / side + 1 - x, (area.bottom() - 1) / side + 1 - y)
}
