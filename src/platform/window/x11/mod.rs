//! The window on an X server. minifb opens it, and its Xlib connection carries the keys and other programs' messages.
//! A second connection carries the frames, the mouse and the window's state.

mod connection;
mod file_drop;
mod frame;
mod keys;
mod manager;
mod xlib_queue;

use std::os::fd::{AsFd, BorrowedFd};
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::stdio::dup2_stdout;
use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask, ScreenSaver};
use x11rb::wrapper::ConnectionExt as _;

use super::{SharedState, TITLE, WindowRequest, WindowState, open_minifb, sleep_until};
use crate::controls::Event;
use crate::gfx::{Point, Rect};
use connection::{XConnection, connect};
use file_drop::FileDrop;
use frame::{Frame, PixelFormat};
use xlib_queue::{Message, XlibQueue};

/// minifb fills a buffer of the size at which it opens, though it presents nothing here. So it opens small.
const OPENING_SIZE: Point = (160, 90);

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        WM_PROTOCOLS,
        WM_DELETE_WINDOW,
        _NET_WM_ICON,
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_MAXIMIZED_HORZ,
        XdndActionCopy,
        XdndAware,
        XdndDrop,
        XdndFinished,
        XdndPosition,
        XdndSelection,
        XdndStatus,
        URI_LIST: b"text/uri-list",
    }
}

/// Our own connection, and the window on it.
struct XWindow {
    connection: XConnection,
    root: u32,
    id: u32,
    atoms: Atoms,
}

/// The X11 features that minifb lacks.
pub(super) struct Desktop {
    window: XWindow,
    xlib: XlibQueue,
    frame: Frame,
    file_drop: FileDrop,
    state: SharedState,
    /// Whether a reply was awaited, during which events may have been read and queued.
    may_have_queued: bool,
    had_input: bool,
}

impl Desktop {
    /// Opens the window. Returns `None` if there is no X server.
    pub fn open(request: &WindowRequest, state: &SharedState) -> Result<Option<(minifb::Window, Self)>> {
        let Ok((connection, screen)) = connect().inspect_err(|error| log::info!("no X connection: {error:#}")) else {
            return Ok(None);
        };
        let screen = connection.setup().roots[screen].clone();
        let format = PixelFormat::of(connection.setup(), &screen)?;
        let place = request.place_among(&manager::monitors(&connection, &screen));
        let atoms = Atoms::new(&connection)?.reply()?;

        // It gets its title once it has its size.
        let mut minifb = open_minifb("", OPENING_SIZE, state)?;
        let xlib = XlibQueue::take_over(&minifb)?;
        let window = XWindow { connection, root: screen.root, id: minifb.get_window_handle() as usize as u32, atoms };
        let mask = EventMask::EXPOSURE
            | EventMask::STRUCTURE_NOTIFY
            | EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::POINTER_MOTION;
        window.connection.change_window_attributes(window.id, &ChangeWindowAttributesAux::new().event_mask(mask))?;
        window.introduce(place)?;
        let file_drop = FileDrop::offer(&window)?;
        let frame = Frame::new(&window, format, request.whole_frames)?;
        window.connection.sync()?;
        minifb.set_title(TITLE);
        xlib.flush();
        state.borrow_mut().size = place.size();
        let state = Rc::clone(state);
        Ok(Some((minifb, Self { window, xlib, frame, file_drop, state, may_have_queued: true, had_input: false })))
    }

    /// Sleeps until `deadline`, and then reads what has come. With no input that is one system call.
    pub fn wait(&mut self, deadline: Instant) {
        let sockets = [self.window.connection.stream().as_fd(), self.xlib.socket()];
        // While input streams in, as from a moving mouse, waking for it would only add to the wake-ups.
        if self.had_input {
            sleep_until(deadline);
        }
        let mut ready = readable(sockets, deadline);
        if Instant::now() < deadline {
            sleep_until(deadline);
            ready = readable(sockets, deadline);
        }
        let [ours, xlibs] = ready;
        let state = Rc::clone(&self.state);
        let state = &mut *state.borrow_mut();
        if xlibs || self.xlib.has_queued() {
            for message in self.xlib.read(state) {
                self.handle_message(message, state);
            }
        }
        if std::mem::take(&mut self.may_have_queued) || ours {
            self.read_events(state);
        }
        self.had_input = !state.events.is_empty();
    }

    pub fn is_behind(&self) -> bool {
        self.frame.is_behind()
    }

    /// The frame, to be painted in place.
    pub fn pixels(&mut self, size: Point) -> Option<&mut [u32]> {
        if self.frame.size() != size {
            self.may_have_queued = true;
            self.frame.resize(&self.window, size);
        }
        Some(self.frame.pixels())
    }

    pub fn present(&mut self, changed: &[Rect]) {
        self.may_have_queued |= !self.frame.is_shared();
        // A broken connection shows when events are next read.
        let _ = self.frame.present(&self.window, changed);
    }

    pub fn sync(&mut self) {
        self.may_have_queued = true;
        let _ = self.window.connection.sync();
    }

    /// The window's inside on the desktop, unless it fills a screen.
    pub fn place(&mut self) -> Option<Rect> {
        self.may_have_queued = true;
        self.window.place().ok().flatten()
    }

    pub fn set_fullscreen(&mut self, on: bool) -> Result<()> {
        self.window.set_fullscreen(on)
    }

    pub fn show_cursor(&self, on: bool, minifb: &mut minifb::Window) {
        minifb.set_cursor_visibility(on);
        self.xlib.flush();
    }

    pub fn keep_awake(&self) {
        let _ = self.window.connection.force_screen_saver(ScreenSaver::RESET);
        let _ = self.window.connection.flush();
    }

    fn handle_message(&mut self, message: Message, state: &mut WindowState) {
        self.may_have_queued = true;
        let atoms = &self.window.atoms;
        match message {
            Message::Client { kind, data } if kind == atoms.WM_PROTOCOLS => {
                state.closing |= data[0] == atoms.WM_DELETE_WINDOW;
            }
            _ => match self.file_drop.handle(message, &self.window) {
                Ok(file) => state.dropped_file = state.dropped_file.take().or(file),
                Err(error) => log::warn!("a drop failed: {error:#}"),
            },
        }
    }

    fn read_events(&mut self, state: &mut WindowState) {
        loop {
            match self.window.connection.poll_for_event() {
                Ok(Some(event)) => self.handle_event(event, state),
                Ok(None) => return,
                Err(error) => {
                    log::warn!("the X connection is lost: {error}");
                    state.closing = true;
                    return;
                }
            }
        }
    }

    fn handle_event(&mut self, event: XEvent, state: &mut WindowState) {
        match event {
            XEvent::Expose(_) => state.exposed = true,
            XEvent::ConfigureNotify(now) if now.width > 0 && now.height > 0 => {
                state.size = (now.width.into(), now.height.into());
                state.moved = true;
            }
            XEvent::UnmapNotify(_) => state.hidden = true,
            XEvent::MapNotify(_) => state.hidden = false,
            XEvent::DestroyNotify(_) => state.closing = true,
            XEvent::ShmCompletion(_) | XEvent::Error(_) => self.frame.on_receipt(),
            XEvent::MotionNotify(moved) => state.move_pointer((moved.event_x.into(), moved.event_y.into())),
            XEvent::ButtonPress(press) => state.events.extend(match press.detail {
                1 => Some(Event::Click((press.event_x.into(), press.event_y.into()))),
                2 => Some(Event::MiddleClick),
                3 => Some(Event::RightClick),
                4 => Some(Event::Wheel(-1)),
                5 => Some(Event::Wheel(1)),
                _ => None,
            }),
            XEvent::ButtonRelease(release) if release.detail == 1 => state.events.push(Event::ClickEnded),
            _ => {}
        }
    }
}

/// Waits until a socket can be read or the deadline has come, and says which can.
fn readable(sockets: [BorrowedFd<'_>; 2], deadline: Instant) -> [bool; 2] {
    let timeout = Timespec::try_from(deadline.saturating_duration_since(Instant::now())).unwrap_or_default();
    let mut watched = sockets.map(|socket| PollFd::from_borrowed_fd(socket, PollFlags::IN));
    // A signal ends the wait early, and the caller then sleeps for the rest.
    let _ = poll(&mut watched, Some(&timeout));
    watched.map(|socket| !socket.revents().is_empty())
}

/// Sets the environment variables that minifb reads.
///
/// # Safety
///
/// No other thread may exist, since it could be reading the environment.
pub(in crate::platform) unsafe fn prepare_environment() {
    // SAFETY: the caller promises that this is the only thread.
    unsafe {
        // minifb crashes if this names an input method that is not running.
        std::env::set_var("XMODIFIERS", "@im=none");
        // XWayland has title bars, fullscreen and partial updates, and minifb's own Wayland has none.
        if std::env::var_os("WAYLAND_DISPLAY").is_none() || connect().is_ok() {
            std::env::set_var("WAYLAND_DISPLAY", "/nonexistent");
        }
    }
}

/// Runs `open` with stdout shut: minifb prints there when a Wayland desktop draws no title bars.
pub(super) fn with_stdout_closed<T>(open: impl FnOnce() -> T) -> T {
    let kept = std::io::stdout().as_fd().try_clone_to_owned();
    let (Ok(kept), Ok(nowhere)) = (kept, std::fs::File::create("/dev/null")) else { return open() };
    let _ = dup2_stdout(&nowhere);
    let opened = open();
    let _ = dup2_stdout(&kept);
    opened
}
