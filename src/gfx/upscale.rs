//! Enlarging a frame that was drawn at one pixel a unit.

use super::simd::magnify;
use super::{Point, Rect};

/// Copies `area` of `small` to `large`, `zoom` times the size, and gives the pixels that it covered.
pub(super) fn upscale(small: &[u32], small_width: i32, area: Rect, zoom: i32, large: &mut [u32], size: Point) -> Rect {
    let onto = area.scaled(zoom).intersection(Rect::sized(size));
    let stride = size.0 as usize;
    let width = onto.w as usize;
    for y in onto.y..onto.bottom() {
        let start = y as usize * stride + onto.x as usize;
        if y % zoom == 0 {
            let row = &small[(y / zoom * small_width + area.x) as usize..];
            magnify(&mut large[start..start + width], row, zoom as usize, 0);
        } else {
            large.copy_within(start - stride..start - stride + width, start);
        }
    }
    onto
}
