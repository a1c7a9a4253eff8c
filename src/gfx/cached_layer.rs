//! A part of a screen that seldom changes, such as a scoreboard, kept as a picture.

use std::hash::{Hash, Hasher};

use super::command::Fingerprint;
use super::{Canvas, Colour, Picture, Rect};

/// A picture that is drawn again only when its key changes. Recording a few dozen draw commands each frame costs as
/// much as the play that goes on under them.
#[derive(Default)]
pub struct CachedLayer {
    cached: Option<(u64, Picture)>,
    /// A line that is too long for its place, if there is one. It slides, so the picture then changes with the time.
    overflow: String,
}

impl CachedLayer {
    /// Shows on `area` what `draw` draws on a canvas of that size, on black. `draw` is called only when
    /// `key` has changed, so `key` must hold all that it depends on.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, key: impl Hash, draw: impl FnOnce(&mut Canvas)) {
        let (zoom, time) = (canvas.zoom(), canvas.time);
        let mut hasher = Fingerprint::default();
        (key, zoom, (!self.overflow.is_empty()).then_some(time.to_bits())).hash(&mut hasher);
        let size = area.scaled(zoom).size();
        self.cached.take_if(|(_, picture)| picture.size() != size);
        let (cached_key, picture) =
            self.cached.get_or_insert_with(|| (!hasher.finish(), Picture::filled(size, Colour::BLACK)));
        if *cached_key != hasher.finish() {
            *cached_key = hasher.finish();
            picture.paint(|canvas| {
                canvas.fill(canvas.area(), Colour::BLACK);
                canvas.set_time(time);
                canvas.magnified(canvas.area(), zoom, draw);
                self.overflow.clear();
                self.overflow.extend(canvas.overflowing_text().next());
            });
        }
        if !self.overflow.is_empty() {
            let text = canvas.keep(&self.overflow);
            canvas.overflows.push(text);
        }
        canvas.stretched(picture, area, 1.0);
    }
}
