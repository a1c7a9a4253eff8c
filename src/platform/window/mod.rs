//! The window: minifb owns it and its keyboard everywhere. `desktop` adds what minifb lacks.

#[cfg(target_os = "linux")]
mod connection;
#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "linux", windows)), path = "fallback.rs")]
mod desktop;
mod polled_mouse;
#[cfg(target_os = "linux")]
mod shared_frame;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use minifb::{InputCallback, Key, ScaleMode, UseGPU, WindowOptions};

use crate::controls::Event;
use crate::gfx::{Canvas, Point, Renderer};
use desktop::Desktop;
use polled_mouse::PolledMouse;

/// Where nothing tells us that the window was uncovered, it is sent again this often.
const REFRESH_INTERVAL: Duration = Duration::from_millis(300);
const CURSOR_TIMEOUT: Duration = Duration::from_secs(3);

/// Sets the environment variables that minifb reads.
///
/// # Safety
///
/// No other thread may exist, since it could be reading the environment.
pub(super) unsafe fn prepare_environment() {
    // SAFETY: the caller promises that this is the only thread.
    #[cfg(target_os = "linux")]
    unsafe {
        // minifb crashes if this names an input method that is not running.
        std::env::set_var("XMODIFIERS", "@im=none");
        // XWayland has title bars, fullscreen and partial updates, and minifb's own Wayland has none.
        if std::env::var_os("WAYLAND_DISPLAY").is_none() || connection::connect().is_ok() {
            std::env::set_var("WAYLAND_DISPLAY", "/nonexistent");
        }
    }
}

/// The input events that are waiting to be taken, and the window's state as the desktop last reported it.
#[derive(Default)]
struct PendingEvents {
    events: Vec<Event>,
    /// The window has lost what was on it.
    exposed: bool,
    hidden: bool,
    closing: bool,
}

/// The game's window, with its framebuffer and its renderer.
pub struct Window {
    // Dropped in this order: on Windows minifb keeps a pointer to `pixels`.
    desktop: Option<Desktop>,
    minifb: minifb::Window,
    pixels: Vec<u32>,
    renderer: Renderer,
    pending: Rc<RefCell<PendingEvents>>,
    mouse: PolledMouse,
    size: Point,
    focused: bool,
    presented_at: Instant,
    /// When the mouse last moved, while its cursor shows.
    pointer_moved_at: Option<Instant>,
}

impl Window {
    /// Opens the window. With `whole_frames`, minifb presents even where shared memory could.
    pub fn open((width, height): Point, whole_frames: bool) -> Result<Self> {
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            use_gpu: UseGPU::Disabled,
            ..WindowOptions::default()
        };
        let opened =
            desktop::with_stdout_closed(|| minifb::Window::new("Coinbox", width as usize, height as usize, options));
        let mut minifb = opened
            .map_err(|error| anyhow!("cannot open a window ({error:?}); is there a desktop, with DISPLAY set?"))?;
        log::info!("opened a window of {width}x{height}");
        // minifb's own limiter sleeps from the last wake-up, and so always runs slow.
        minifb.set_target_fps(0);
        let pending = Rc::new(RefCell::new(PendingEvents::default()));
        minifb.set_input_callback(Box::new(KeyboardCallback(Rc::clone(&pending))));
        Ok(Self {
            desktop: Desktop::attach(&mut minifb, whole_frames),
            minifb,
            pixels: Vec::new(),
            renderer: Renderer::default(),
            pending,
            mouse: PolledMouse::default(),
            size: (width, height),
            focused: false,
            presented_at: Instant::now(),
            pointer_moved_at: Some(Instant::now()),
        })
    }

    pub(crate) fn is_open(&self) -> bool {
        self.minifb.is_open() && !self.pending.borrow().closing
    }

    /// Sleeps until `deadline`, then adds all that has happened to `events`.
    pub fn wait(&mut self, deadline: Instant, events: &mut Vec<Event>) {
        loop {
            let minifb_has_events = match &mut self.desktop {
                Some(desktop) => desktop.wait(deadline, &mut self.pending.borrow_mut()),
                None => sleep_until(deadline),
            };
            if minifb_has_events {
                self.minifb.update();
                self.sync_state();
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        self.size = self.desktop.as_ref().and_then(Desktop::size).unwrap_or(self.size);
        let zoom = Renderer::zoom_for(self.size);
        let had_cursor = self.pointer_moved_at.is_some();
        for mut event in self.pending.borrow_mut().events.drain(..) {
            if let Event::Pointer((x, y)) | Event::Click((x, y)) = &mut event {
                *x /= zoom;
                *y /= zoom;
                self.pointer_moved_at = Some(deadline);
            }
            events.push(event);
        }
        self.pointer_moved_at.take_if(|moved| deadline > *moved + CURSOR_TIMEOUT);
        if self.pointer_moved_at.is_some() != had_cursor {
            self.minifb.set_cursor_visibility(!had_cursor);
            if let Some(desktop) = &self.desktop {
                desktop.flush();
            }
        }
    }

    /// Draws a frame and presents what changed. A frame that nobody could see, or that the display
    /// has no time for, is dropped.
    pub(crate) fn show(&mut self, draw: impl FnOnce(&mut Canvas)) {
        if self.pending.borrow().hidden || self.desktop.as_ref().is_some_and(Desktop::is_behind) {
            return;
        }
        let exposed = std::mem::take(&mut self.pending.borrow_mut().exposed);
        #[cfg(target_os = "linux")]
        if let Some(mut frame) = self.desktop.as_mut().and_then(|desktop| desktop.shared_frame(self.size)) {
            let changed = self.renderer.render(frame.pixels(), self.size, draw);
            let whole = [crate::gfx::Rect::sized(self.size)];
            frame.present(if exposed { &whole } else { changed });
            return;
        }
        let (width, height) = (self.size.0 as usize, self.size.1 as usize);
        if self.pixels.len() != width * height {
            log::debug!("resizing the frame to {width}x{height}");
            self.pixels = vec![0; width * height];
            self.renderer.invalidate();
        }
        let changed = !self.renderer.render(&mut self.pixels, self.size, draw).is_empty();
        if changed || exposed || (self.desktop.is_none() && self.presented_at.elapsed() > REFRESH_INTERVAL) {
            self.presented_at = Instant::now();
            // It fails only for a buffer of the wrong size.
            let _ = self.minifb.update_with_buffer(&self.pixels, width, height);
            self.sync_state();
        }
    }

    pub(crate) fn set_low_resolution(&mut self, on: bool) {
        self.renderer.set_low_resolution(on);
    }

    /// Waits until the display has taken all that was sent, so that its work can be timed.
    pub fn sync(&mut self) {
        #[cfg(target_os = "linux")]
        if let Some(desktop) = &mut self.desktop {
            desktop.sync();
        }
    }

    /// Returns the pixels on screen, and their size.
    pub(crate) fn screenshot(&mut self) -> (Vec<u32>, Point) {
        #[cfg(target_os = "linux")]
        if let Some(mut frame) = self.desktop.as_mut().and_then(|desktop| desktop.shared_frame(self.size)) {
            return (frame.pixels().to_vec(), self.size);
        }
        (self.pixels.clone(), self.size)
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

    /// Reads what minifb knows after it has handled its events.
    fn sync_state(&mut self) {
        let (width, height) = self.minifb.get_size();
        let pending = &mut *self.pending.borrow_mut();
        if width > 0 && height > 0 && self.desktop.as_ref().and_then(Desktop::size).is_none() {
            self.size = (width as i32, height as i32);
        }
        let focused = self.minifb.is_active();
        if self.focused && !focused {
            pending.events.push(Event::FocusLost);
        }
        if focused && !self.focused {
            pending.exposed = true;
        }
        self.focused = focused;
        if !self.desktop.as_ref().is_some_and(Desktop::reports_mouse) {
            self.mouse.poll(&self.minifb, &mut pending.events);
        }
    }
}

/// Sleeps a little towards `deadline`, on desktops that cannot say whether input is waiting, and returns that it may
/// be. Short sleeps let the polled mouse see a quick click.
fn sleep_until(deadline: Instant) -> bool {
    std::thread::sleep(deadline.saturating_duration_since(Instant::now()).min(Duration::from_millis(9)));
    true
}

/// minifb's keyboard callback. Polling instead would lose a tap that fits inside one frame.
struct KeyboardCallback(Rc<RefCell<PendingEvents>>);

impl InputCallback for KeyboardCallback {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().events.extend(char::from_u32(code).map(Event::Letter));
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        self.0.borrow_mut().events.push(Event::Key(key, down));
    }
}
