//! The window: minifb owns it and its keyboard everywhere. `desktop` adds what minifb lacks.

#[cfg(target_os = "linux")]
mod connection;
#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "linux", windows)), path = "elsewhere.rs")]
mod desktop;
mod polled;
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
use polled::PolledMouse;

/// Where nothing tells us that the window was uncovered, it is sent again this often.
const REFRESH: Duration = Duration::from_millis(300);
const CURSOR_LINGERS: Duration = Duration::from_secs(3);

/// Sets what minifb reads from the environment. Call it first, while there is only one thread.
pub fn prepare_environment() {
    // SAFETY: no other thread exists yet, so none can be reading the environment.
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

/// What the desktop has to say besides input.
#[derive(Default)]
struct News {
    events: Vec<Event>,
    /// The window has lost what was on it.
    exposed: bool,
    hidden: bool,
    closing: bool,
}

pub struct Window {
    // Dropped in this order: on Windows minifb keeps a pointer to `pixels`.
    desktop: Option<Desktop>,
    minifb: minifb::Window,
    pixels: Vec<u32>,
    renderer: Renderer,
    news: Rc<RefCell<News>>,
    mouse: PolledMouse,
    size: Point,
    focused: bool,
    presented: Instant,
    /// When the mouse last moved, while its cursor shows.
    pointed: Option<Instant>,
}

impl Window {
    /// With `whole_frames`, minifb presents even where shared memory could.
    pub fn open((width, height): Point, whole_frames: bool) -> Result<Self> {
        let options = WindowOptions {
            resize: true,
            scale_mode: ScaleMode::UpperLeft,
            use_gpu: UseGPU::Disabled,
            ..WindowOptions::default()
        };
        let opened = desktop::quietly(|| minifb::Window::new("Coinbox", width as usize, height as usize, options));
        let mut minifb = opened
            .map_err(|error| anyhow!("cannot open a window ({error:?}); is there a desktop, with DISPLAY set?"))?;
        // minifb's own limiter sleeps from the last wake-up, and so always runs slow.
        minifb.set_target_fps(0);
        let news = Rc::new(RefCell::new(News::default()));
        minifb.set_input_callback(Box::new(Keyboard(Rc::clone(&news))));
        Ok(Self {
            desktop: Desktop::attach(&mut minifb, whole_frames),
            minifb,
            pixels: Vec::new(),
            renderer: Renderer::default(),
            news,
            mouse: PolledMouse::default(),
            size: (width, height),
            focused: false,
            presented: Instant::now(),
            pointed: Some(Instant::now()),
        })
    }

    pub fn is_open(&self) -> bool {
        self.minifb.is_open() && !self.news.borrow().closing
    }

    /// Sleeps until `deadline`, then adds all that has happened to `events`.
    pub fn wait(&mut self, deadline: Instant, events: &mut Vec<Event>) {
        loop {
            let keyboard_has_news = match &mut self.desktop {
                Some(desktop) => desktop.wait(deadline, &mut self.news.borrow_mut()),
                None => sleep_until(deadline),
            };
            if keyboard_has_news {
                self.minifb.update();
                self.take_stock();
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        self.size = self.desktop.as_ref().and_then(Desktop::size).unwrap_or(self.size);
        let zoom = Renderer::zoom_for(self.size);
        let had_cursor = self.pointed.is_some();
        for mut event in self.news.borrow_mut().events.drain(..) {
            if let Event::Pointer((x, y)) | Event::Click((x, y)) = &mut event {
                (*x, *y) = (*x / zoom, *y / zoom);
                self.pointed = Some(deadline);
            }
            events.push(event);
        }
        self.pointed.take_if(|moved| deadline > *moved + CURSOR_LINGERS);
        if self.pointed.is_some() != had_cursor {
            self.minifb.set_cursor_visibility(!had_cursor);
            self.desktop.iter().for_each(Desktop::flush);
        }
    }

    /// Draws a frame and presents what changed. A frame that nobody could see, or that the display
    /// has no time for, is dropped.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas)) {
        if self.news.borrow().hidden || self.desktop.as_ref().is_some_and(Desktop::is_behind) {
            return;
        }
        let exposed = std::mem::take(&mut self.news.borrow_mut().exposed);
        #[cfg(target_os = "linux")]
        if let Some(mut frame) = self.desktop.as_mut().and_then(|desktop| desktop.shared_frame(self.size)) {
            let changed = self.renderer.render(frame.pixels(), self.size, draw);
            let whole = [crate::gfx::Rect::sized(self.size)];
            return frame.present(if exposed { &whole } else { changed });
        }
        let (width, height) = (self.size.0 as usize, self.size.1 as usize);
        if self.pixels.len() != width * height {
            self.pixels = vec![0; width * height];
            self.renderer.invalidate();
        }
        let changed = !self.renderer.render(&mut self.pixels, self.size, draw).is_empty();
        if changed || exposed || (self.desktop.is_none() && self.presented.elapsed() > REFRESH) {
            self.presented = Instant::now();
            // It fails only for a buffer of the wrong size.
            let _ = self.minifb.update_with_buffer(&self.pixels, width, height);
            self.take_stock();
        }
    }

    pub fn set_low_resolution(&mut self, coarse: bool) {
        self.renderer.set_low_resolution(coarse);
    }

    /// Waits until the display has taken all that was sent, so that its work can be timed.
    pub fn sync(&mut self) {
        #[cfg(target_os = "linux")]
        self.desktop.iter_mut().for_each(Desktop::finish);
    }

    /// The pixels on screen, and their size.
    pub fn screenshot(&mut self) -> (Vec<u32>, Point) {
        #[cfg(target_os = "linux")]
        if let Some(mut frame) = self.desktop.as_mut().and_then(|desktop| desktop.shared_frame(self.size)) {
            return (frame.pixels().to_vec(), self.size);
        }
        (self.pixels.clone(), self.size)
    }

    /// False where only the desktop's own key can do it.
    pub fn set_fullscreen(&mut self, on: bool) -> bool {
        self.desktop.as_mut().is_some_and(|desktop| desktop.set_fullscreen(on).is_ok())
    }

    /// Tells the screen saver that somebody is playing. It cannot see pads by itself.
    pub fn keep_awake(&self) {
        self.desktop.iter().for_each(Desktop::keep_awake);
    }

    /// Reads what minifb knows after it has handled its events.
    fn take_stock(&mut self) {
        let (width, height) = self.minifb.get_size();
        let news = &mut *self.news.borrow_mut();
        if width > 0 && height > 0 && self.desktop.as_ref().and_then(Desktop::size).is_none() {
            self.size = (width as i32, height as i32);
        }
        let focused = self.minifb.is_active();
        match (std::mem::replace(&mut self.focused, focused), focused) {
            (true, false) => news.events.push(Event::FocusLost),
            (false, true) => news.exposed = true,
            _ => {}
        }
        if !self.desktop.as_ref().is_some_and(Desktop::reports_the_mouse) {
            self.mouse.poll(&self.minifb, &mut news.events);
        }
    }
}

/// For desktops that cannot say whether input is waiting: so it always may be. The short naps let the
/// polled mouse see a quick click.
fn sleep_until(deadline: Instant) -> bool {
    std::thread::sleep(deadline.saturating_duration_since(Instant::now()).min(Duration::from_millis(9)));
    true
}

/// Keys come from the callback, since polling loses a tap that fits inside one frame.
struct Keyboard(Rc<RefCell<News>>);

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().events.extend(char::from_u32(code).map(Event::Letter));
    }

    fn set_key_state(&mut self, key: Key, down: bool) {
        self.0.borrow_mut().events.push(Event::Key(key, down));
    }
}
