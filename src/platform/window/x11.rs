//! A second connection to the X server, for all that minifb's own does not give: exposure, every
//! click, fullscreen, the screen saver, a class and an icon, and shared memory.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Instant;

use anyhow::Result;
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::stdio::dup2_stdout;
use socket2::SockRef;
use x11_dl::xlib::{self, Xlib};
use x11rb::connection::Connection;
use x11rb::properties::WmSizeHints;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xproto::{
    AtomEnum, CONFIGURE_NOTIFY_EVENT, ChangeWindowAttributesAux, ClientMessageEvent, ConfigureNotifyEvent,
    ConnectionExt, EventMask, GetGeometryReply, PropMode, ScreenSaver,
};
use x11rb::wrapper::ConnectionExt as _;

use super::PendingEvents;
use super::connection::{XConnection, connect};
use super::shared_frame::{FrameGuard, SharedFrame};
use crate::controls::Event;
use crate::gfx::Point;

x11rb::atom_manager! {
    Atoms: AtomsCookie { _NET_WM_STATE, _NET_WM_STATE_FULLSCREEN, _NET_WM_ICON, }
}

/// The X11 features that minifb lacks.
pub(super) struct Desktop {
    connection: XConnection,
    root: u32,
    window: u32,
    atoms: Atoms,
    xlib: Box<Xlib>,
    /// minifb's connection, which outlives this.
    display: *mut xlib::Display,
    /// A duplicate of that connection's socket, to wait on.
    minifb_socket: OwnedFd,
    shared: Option<SharedFrame>,
    size: Point,
    /// Whether a reply was awaited, during which events may have been read and queued.
    may_have_queued: bool,
}

impl Desktop {
    /// Connects to the X server that has minifb's window. Returns `None` on Wayland.
    pub fn attach(minifb: &mut minifb::Window, whole_frames: bool) -> Option<Self> {
        let RawDisplayHandle::Xlib(handle) = minifb.display_handle().ok()?.as_raw() else { return None };
        Self::connect(handle.display?.as_ptr().cast(), minifb.get_window_handle() as usize as u32, whole_frames)
            .inspect_err(|error| log::warn!("no second X connection: {error:#}"))
            .ok()
    }

    fn connect(display: *mut xlib::Display, window: u32, whole_frames: bool) -> Result<Self> {
        let (connection, screen) = connect()?;
        let xlib = Box::new(Xlib::open()?);
        let atoms = Atoms::new(&connection)?.reply()?;
        // SAFETY: the display and its socket are minifb's, open, and used by this thread alone.
        let theirs = unsafe { BorrowedFd::borrow_raw((xlib.XConnectionNumber)(display)) };
        let minifb_socket = theirs.try_clone_to_owned()?;
        let socket = SockRef::from(&theirs);
        if socket.local_addr()?.is_unix() {
            // With the usual room, a whole frame takes six turns of waiting for the server.
            socket.set_send_buffer_size(4 << 20)?;
        }
        connection.change_property8(
            PropMode::REPLACE,
            window,
            AtomEnum::WM_CLASS,
            AtomEnum::STRING,
            b"coinbox\0Coinbox\0",
        )?;
        connection.change_property32(PropMode::REPLACE, window, atoms._NET_WM_ICON, AtomEnum::CARDINAL, &icon()?)?;
        WmSizeHints { min_size: Some((640, 360)), ..WmSizeHints::new() }.set_normal_hints(&connection, window)?;
        let screen = &connection.setup().roots[screen];
        let root = screen.root;
        let depth = screen.root_depth;
        let shared = if whole_frames {
            None
        } else {
            SharedFrame::new(&connection, window, depth)
                .inspect_err(|error| log::info!("no shared memory: {error:#}"))
                .ok()
        };
        log::info!(
            "X11, depth {depth}; presenting {}",
            if shared.is_some() { "through shared memory" } else { "whole frames" }
        );
        let mut desktop = Self {
            connection,
            root,
            window,
            atoms,
            xlib,
            display,
            minifb_socket,
            shared,
            size: (0, 0),
            may_have_queued: true,
        };
        desktop.select_events()?;
        Ok(desktop)
    }

    /// Only one client may listen for a window's clicks, and minifb loses the quick ones. Nor is it told of
    /// resizing while it presents nothing, since it would grow a buffer of its own to the window's size.
    fn select_events(&mut self) -> Result<()> {
        let resizing = if self.shared.is_some() { 0 } else { xlib::StructureNotifyMask };
        let theirs = resizing | xlib::KeyPressMask | xlib::KeyReleaseMask | xlib::FocusChangeMask;
        // SAFETY: as in `connect`, and the window is open.
        unsafe {
            (self.xlib.XSelectInput)(self.display, self.window.into(), theirs);
            (self.xlib.XSync)(self.display, xlib::False);
        }
        let ours = EventMask::EXPOSURE
            | EventMask::STRUCTURE_NOTIFY
            | EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::POINTER_MOTION;
        self.connection
            .change_window_attributes(self.window, &ChangeWindowAttributesAux::new().event_mask(ours))?
            .check()?;
        let GetGeometryReply { width, height, .. } = self.connection.get_geometry(self.window)?.reply()?;
        self.size = (width.into(), height.into());
        // minifb may have missed a resizing.
        let response_type = CONFIGURE_NOTIFY_EVENT;
        let window = self.window;
        let resized =
            ConfigureNotifyEvent { response_type, event: window, window, width, height, ..Default::default() };
        Ok(self.connection.send_event(false, window, EventMask::STRUCTURE_NOTIFY, resized)?.check()?)
    }

    /// Returns the window's size, if minifb is not told of resizing.
    pub fn size(&self) -> Option<Point> {
        self.shared.as_ref().map(|_| self.size)
    }

    /// Sleeps until `deadline` or until either connection has events. Returns true if minifb's has: asking minifb costs
    /// a round trip to the server, so it is asked only then.
    pub fn wait(&mut self, deadline: Instant, pending: &mut PendingEvents) -> bool {
        // SAFETY: as in `connect`. The call only reads a field.
        let queued = unsafe { (self.xlib.XQLength)(self.display) > 0 };
        let has_queued = queued || self.may_have_queued;
        let [ours, theirs] = readable(
            [self.connection.stream().as_fd(), self.minifb_socket.as_fd()],
            if has_queued { Instant::now() } else { deadline },
        );
        if std::mem::take(&mut self.may_have_queued) || ours {
            self.read_events(pending);
        }
        theirs || queued
    }

    pub fn reports_mouse(&self) -> bool {
        true
    }

    pub fn is_behind(&self) -> bool {
        self.shared.as_ref().is_some_and(SharedFrame::is_behind)
    }

    /// `None` if the server shares no memory with us, as when it is on another machine.
    pub(super) fn shared_frame(&mut self, size: Point) -> Option<FrameGuard<'_>> {
        if self.shared.as_ref()?.size() != size {
            self.may_have_queued = true;
            log::debug!("resizing the shared frame to {size:?}");
            if let Err(error) = self.shared.as_mut()?.resize(&self.connection, size) {
                log::warn!("shared memory failed, so whole frames are presented: {error:#}");
                self.shared = None;
                self.select_events().ok()?;
            }
        }
        self.shared.as_mut()?.frame(&self.connection)
    }

    pub fn set_fullscreen(&mut self, on: bool) -> Result<()> {
        let request = [on.into(), self.atoms._NET_WM_STATE_FULLSCREEN, 0, 1, 0];
        let message = ClientMessageEvent::new(32, self.window, self.atoms._NET_WM_STATE, request);
        self.connection.send_event(
            false,
            self.root,
            EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY,
            message,
        )?;
        Ok(self.connection.flush()?)
    }

    pub fn keep_awake(&self) {
        let _ = self.connection.force_screen_saver(ScreenSaver::RESET);
        let _ = self.connection.flush();
    }

    pub fn sync(&mut self) {
        self.may_have_queued = true;
        let _ = self.connection.sync();
    }

    /// Sends what minifb has buffered, such as a change of cursor.
    pub fn flush(&self) {
        // SAFETY: as in `connect`.
        unsafe { (self.xlib.XFlush)(self.display) };
    }

    fn read_events(&mut self, pending: &mut PendingEvents) {
        loop {
            match self.connection.poll_for_event() {
                Ok(None) => return,
                Err(error) => {
                    log::warn!("the X connection is lost: {error}");
                    pending.closing = true;
                    return;
                }
                Ok(Some(XEvent::Expose(_))) => pending.exposed = true,
                Ok(Some(XEvent::ConfigureNotify(now))) => self.size = (now.width.into(), now.height.into()),
                Ok(Some(XEvent::UnmapNotify(_))) => pending.hidden = true,
                Ok(Some(XEvent::MapNotify(_))) => pending.hidden = false,
                Ok(Some(XEvent::DestroyNotify(_))) => pending.closing = true,
                Ok(Some(XEvent::ShmCompletion(_) | XEvent::Error(_))) => {
                    if let Some(shared) = &mut self.shared {
                        shared.on_receipt();
                    }
                }
                Ok(Some(XEvent::MotionNotify(moved))) => {
                    pending.events.pop_if(|last| matches!(last, Event::Pointer(_)));
                    pending.events.push(Event::Pointer((moved.event_x.into(), moved.event_y.into())));
                }
                Ok(Some(XEvent::ButtonPress(press))) => pending.events.extend(match press.detail {
                    1 => Some(Event::Click((press.event_x.into(), press.event_y.into()))),
                    3 => Some(Event::RightClick),
                    4 => Some(Event::Wheel(-1)),
                    5 => Some(Event::Wheel(1)),
                    _ => None,
                }),
                Ok(Some(XEvent::ButtonRelease(release))) if release.detail == 1 => {
                    pending.events.push(Event::ClickEnded);
                }
                Ok(Some(_)) => {}
            }
        }
    }
}

/// Waits until a socket can be read or the deadline has come, and says which can.
fn readable(sockets: [BorrowedFd<'_>; 2], deadline: Instant) -> [bool; 2] {
    let timeout = Timespec::try_from(deadline.saturating_duration_since(Instant::now())).unwrap_or_default();
    let mut watched = sockets.map(|socket| PollFd::from_borrowed_fd(socket, PollFlags::IN));
    // A signal ends the wait early, and the caller then waits again.
    let _ = poll(&mut watched, Some(&timeout));
    watched.map(|socket| !socket.revents().is_empty())
}

/// Width, height and pixels, as `_NET_WM_ICON` wants them.
fn icon() -> Result<Vec<u32>> {
    let icon = image::load_from_memory(include_bytes!("../../../res/icon.png"))?.into_rgba8();
    let (width, height) = icon.dimensions();
    let pixels = icon.pixels().map(|pixel| u32::from_be_bytes(pixel.0).rotate_right(8));
    Ok([width, height].into_iter().chain(pixels).collect())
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
