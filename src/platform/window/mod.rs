//! The window. minifb opens it everywhere, and `desktop` adds what minifb lacks.

#[cfg_attr(target_os = "linux", path = "x11/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(not(any(target_os = "linux", windows)), path = "fallback.rs")]
mod desktop;
mod minifb_input;
mod painter;
mod request;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use minifb::{ScaleMode, UseGPU, WindowOptions};

use crate::controls::Event;
use crate::gfx::{Canvas, Point, Rect};
use desktop::Desktop;
#[cfg(target_os = "linux")]
pub(super) use desktop::prepare_environment;
use minifb_input::PolledInput;
use painter::Painter;
pub use request::WindowRequest;

const TITLE: &str = "Coinbox";
/// Where nothing tells us that the window was uncovered, it is sent again this often.
const REFRESH_INTERVAL: Duration = Duration::from_millis(300);
const CURSOR_TIMEOUT: Duration = Duration::from_secs(3);

/// The input events that are waiting to be taken, and the window's state as the desktop last reported it.
#[derive(Default)]
struct WindowState {
    events: Vec<Event>,
    dropped_file: Option<PathBuf>,
    size: Point,
    /// It has been moved or resized since [`Window::take_new_place`].
    moved: bool,
    /// It has lost what was on it.
    exposed: bool,
    focused: bool,
    hidden: bool,
    closing: bool,
}

/// The state is shared with the callbacks through which minifb and Windows report.
type SharedState = Rc<RefCell<WindowState>>;

impl WindowState {
    fn set_focused(&mut self, focused: bool) {
        if self.focused && !focused {
            self.events.push(Event::FocusLost);
        }
        self.focused = focused;
    }

    /// Of several moves in a row, only the last is kept.
    fn move_pointer(&mut self, to: Point) {
        self.events.pop_if(|last| matches!(last, Event::Pointer(_)));
        self.events.push(Event::Pointer(to));
    }
}

/// The game's window, with its framebuffer and its renderer.
pub struct Window {
    // Dropped in this order: the desktop uses minifb's window, and on Windows minifb keeps a pointer to `pixels`.
    /// `None` where minifb is all that there is: on macOS, and on Wayland without XWayland.
    desktop: Option<Desktop>,
    minifb: minifb::Window,
    /// The frame, where minifb presents it.
    pixels: Vec<u32>,
    painter: Painter,
    state: SharedState,
    polled: PolledInput,
    presented_at: Instant,
    /// When the mouse last moved, while its cursor shows.
    pointer_moved_at: Option<Instant>,
}

impl Window {
    pub fn open(request: &WindowRequest) -> Result<Self> {
        let state = SharedState::default();
        let (minifb, desktop) = match Desktop::open(request, &state)? {
            Some((minifb, desktop)) => (minifb, Some(desktop)),
            None => (open_minifb(TITLE, request.place_among(&[]).size(), &state)?, None),
        };
        log::info!("opened a window of {}x{}", state.borrow().size.0, state.borrow().size.1);
        Ok(Self {
            desktop,
            minifb,
            pixels: Vec::new(),
            painter: Painter::default(),
            state,
            polled: PolledInput::default(),
            presented_at: Instant::now(),
            pointer_moved_at: Some(Instant::now()),
        })
    }

    pub(crate) fn is_open(&self) -> bool {
        self.minifb.is_open() && !self.state.borrow().closing
    }

    /// Sleeps until `deadline`, then adds all that has happened to `events`.
    pub fn wait(&mut self, deadline: Instant, events: &mut Vec<Event>) {
        match &mut self.desktop {
            Some(desktop) => desktop.wait(deadline),
            None => self.polled.wait(deadline, &mut self.minifb, &self.state),
        }
        let had_cursor = self.pointer_moved_at.is_some();
        for mut event in self.state.borrow_mut().events.drain(..) {
            if let Event::Pointer(at) | Event::Click(at) = &mut event {
                *at = self.painter.to_units(*at);
                self.pointer_moved_at = Some(deadline);
            }
            events.push(event);
        }
        self.pointer_moved_at.take_if(|moved| deadline > *moved + CURSOR_TIMEOUT);
        if self.pointer_moved_at.is_some() != had_cursor {
            match &self.desktop {
                Some(desktop) => desktop.show_cursor(!had_cursor, &mut self.minifb),
                None => self.minifb.set_cursor_visibility(!had_cursor),
            }
        }
    }

    /// Draws a frame and presents what changed. A frame that nobody could see, or that the display
    /// has no time for, is dropped.
    pub(crate) fn show(&mut self, draw: impl FnOnce(&mut Canvas)) {
        if self.state.borrow().hidden || self.desktop.as_ref().is_some_and(Desktop::is_behind) {
            return;
        }
        let size = self.state.borrow().size;
        let exposed = std::mem::take(&mut self.state.borrow_mut().exposed);
        if let Some(desktop) = &mut self.desktop
            && let Some(pixels) = desktop.pixels(size)
        {
            let changed = self.painter.paint(pixels, size, draw);
            let whole = [Rect::sized(size)];
            desktop.present(if exposed { &whole } else { changed });
            return;
        }
        let (width, height) = (size.0 as usize, size.1 as usize);
        self.pixels.resize(width * height, 0);
        let changed = !self.painter.paint(&mut self.pixels, size, draw).is_empty();
        if changed || exposed || (self.desktop.is_none() && self.presented_at.elapsed() > REFRESH_INTERVAL) {
            self.presented_at = Instant::now();
            // It fails only for a buffer of the wrong size.
            let _ = self.minifb.update_with_buffer(&self.pixels, width, height);
            if self.desktop.is_none() {
                self.polled.poll(&mut self.minifb, &mut self.state.borrow_mut());
            }
        }
    }

    pub(crate) fn set_low_resolution(&mut self, on: bool) {
        self.painter.renderer.set_low_resolution(on);
    }

    /// Waits until the display has taken all that was sent, so that its work can be timed.
    pub fn sync(&mut self) {
        if let Some(desktop) = &mut self.desktop {
            desktop.sync();
        }
    }

    /// Returns the pixels on screen, and their size.
    pub(crate) fn screenshot(&mut self) -> (Vec<u32>, Point) {
        let size = self.painter.size();
        let own = self.desktop.as_mut().and_then(|desktop| desktop.pixels(size));
        (own.unwrap_or(&mut self.pixels).to_vec(), size)
    }

    /// Enters or leaves fullscreen. Returns false where only the desktop's own key can do that.
    pub(crate) fn set_fullscreen(&mut self, on: bool) -> bool {
        log::debug!("fullscreen: {on}");
        self.desktop.as_mut().is_some_and(|desktop| desktop.set_fullscreen(on).is_ok())
    }

    /// Tells the screen saver that somebody is playing. It cannot see pads by itself.
    pub(crate) fn keep_awake(&self) {
        if let Some(desktop) = &self.desktop {
            desktop.keep_awake();
        }
    }

    /// The file that has been dropped on the window since the last call. Of several, it is the first.
    pub(crate) fn take_dropped_file(&mut self) -> Option<PathBuf> {
        self.state.borrow_mut().dropped_file.take()
    }

    pub(crate) fn has_moved(&self) -> bool {
        self.state.borrow().moved
    }

    /// The window's inside on the desktop, if it has moved since the last call and neither fills a screen nor is hidden.
    pub(crate) fn take_new_place(&mut self) -> Option<Rect> {
        if !std::mem::take(&mut self.state.borrow_mut().moved) || self.state.borrow().hidden {
            return None;
        }
        match &mut self.desktop {
            Some(desktop) => desktop.place(),
            None => Some(Rect::sized(self.state.borrow().size)),
        }
    }
}

/// Opens minifb's window, whose keys then go to `state`.
fn open_minifb(title: &str, size: Point, state: &SharedState) -> Result<minifb::Window> {
    let options = WindowOptions {
        resize: true,
        scale_mode: ScaleMode::UpperLeft,
        use_gpu: UseGPU::Disabled,
        ..WindowOptions::default()
    };
    let open = || minifb::Window::new(title, size.0 as usize, size.1 as usize, options);
    #[cfg(target_os = "linux")]
    let open = || desktop::with_stdout_closed(open);
    let mut minifb =
        open().map_err(|error| anyhow!("cannot open a window ({error:?}); is there a desktop, with DISPLAY set?"))?;
    // minifb's own limiter sleeps from the last wake-up, and so always runs slow.
    minifb.set_target_fps(0);
    minifb.set_input_callback(Box::new(minifb_input::KeyboardCallback(Rc::clone(state))));
    state.borrow_mut().size = size;
    Ok(minifb)
}

fn sleep_until(deadline: Instant) {
    std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
}
