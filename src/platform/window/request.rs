//! Where a new window goes, and how large it is.

use crate::gfx::{Point, Rect};

/// The least canvas, of which a first window is a whole multiple.
pub(super) const MIN_SIZE: Point = (640, 360);
/// The size where the screen is unknown, or has no room for twice [`MIN_SIZE`].
const SMALL_SIZE: Point = (640, 480);
/// A larger first window would cost a modest PC more than it shows.
const MAX_FIRST_MULTIPLE: i32 = 3;
/// What a first window leaves free for its frame, its title bar and the desktop's panels.
const MARGIN: Point = (32, 96);

/// What is asked of a new window.
#[derive(Clone, Copy, Debug, Default)]
pub struct WindowRequest {
    /// It comes before `remembered`. With neither, the size suits the screen.
    pub size: Option<Point>,
    /// The inside of the last window.
    pub remembered: Option<Rect>,
    /// Present whole frames, even where only what changed could be presented.
    pub whole_frames: bool,
}

impl WindowRequest {
    /// Returns the window's inside. The first of `monitors` is the main one.
    pub(super) fn place_among(&self, monitors: &[Rect]) -> Rect {
        let Some(&main) = monitors.first() else {
            return Rect::sized(self.size.or(self.remembered.map(Rect::size)).unwrap_or(SMALL_SIZE));
        };
        if let Some((width, height)) = self.size {
            return keep_corner_on(main, main.centred(width, height));
        }
        if let Some(last) = self.remembered
            && let Some(&monitor) = monitors.iter().find(|monitor| monitor.contains(last.centre()))
            && last.w <= monitor.w
            && last.h <= monitor.h
        {
            return keep_corner_on(monitor, last);
        }
        let multiple = ((main.w - MARGIN.0) / MIN_SIZE.0).min((main.h - MARGIN.1) / MIN_SIZE.1);
        let (width, height) = match multiple.min(MAX_FIRST_MULTIPLE) {
            ..2 if main.h < SMALL_SIZE.1 + MARGIN.1 => MIN_SIZE,
            ..2 => SMALL_SIZE,
            multiple => (MIN_SIZE.0 * multiple, MIN_SIZE.1 * multiple),
        };
        keep_corner_on(main, main.centred(width, height))
    }
}

fn keep_corner_on(monitor: Rect, window: Rect) -> Rect {
    Rect { x: window.x.max(monitor.x), y: window.y.max(monitor.y), ..window }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_window_is_a_whole_multiple_that_fits_the_screen() {
        let screens = [(800, 480), (1366, 768), (1600, 900), (1920, 1080), (2560, 1440), (3840, 2160)];
        let sizes = screens.map(|screen| WindowRequest::default().place_among(&[Rect::sized(screen)]).size());
        assert_eq!(sizes, [(640, 360), (640, 480), (1280, 720), (1280, 720), (1920, 1080), (1920, 1080)]);
    }

    #[test]
    fn a_place_on_a_monitor_that_has_gone_is_forgotten() {
        let (main, second, last) =
            (Rect::sized((1920, 1080)), Rect::new(1920, 0, 1280, 1024), Rect::new(2000, 50, 800, 600));
        let request = WindowRequest { remembered: Some(last), ..WindowRequest::default() };
        assert_eq!(request.place_among(&[main, second]), last);
        assert_eq!(request.place_among(&[main]), Rect::new(320, 180, 1280, 720));
    }
}
