//! A second connection to the X server, for all that minifb's own does not give: exposure, every
//! click, fullscreen, the screen saver, a class and an icon, and shared memory.

use std::io::Cursor;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::time::Instant;

use anyhow::Result;
use image::ImageDecoder;
use image::codecs::png::PngDecoder;
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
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

use super::News;
use super::connection::{Link, connect};
use super::shared_frame::{Frame, SharedFrame};
use crate::controls::Event;
use crate::gfx::Point;

x11rb::atom_manager! {
    Atoms: AtomsCookie { _NET_WM_STATE, _NET_WM_STATE_FULLSCREEN, _NET_WM_ICON, }
}

pub struct Desktop {
    connection: Link,
    root: u32,
    window: u32,
    atoms: Atoms,
    xlib: Box<Xlib>,
    /// minifb's connection, which outlives this.
    display: *mut xlib::Display,
    their_socket: RawFd,
    shared: Option<SharedFrame>,
    size: Point,
    /// Whether a reply was awaited, during which events may have been read and queued.
    may_have_queued: bool,
}

impl Desktop {
    /// `None` on Wayland.
    pub fn attach(minifb: &mut minifb::Window, whole_frames: bool) -> Option<Self> {
        let RawDisplayHandle::Xlib(handle) = minifb.display_handle().ok()?.as_raw() else { return None };
        Self::connect(handle.display?.as_ptr().cast(), minifb.get_window_handle() as usize as u32, whole_frames).ok()
    }

    fn connect(display: *mut xlib::Display, window: u32, whole_frames: bool) -> Result<Self> {
        let (connection, screen) = connect()?;
        let xlib = Box::new(Xlib::open()?);
        let atoms = Atoms::new(&connection)?.reply()?;
        // SAFETY: the display and its socket are minifb's, open, and used by this thread alone.
        let theirs = unsafe { BorrowedFd::borrow_raw((xlib.XConnectionNumber)(display)) };
        let (socket, their_socket) = (SockRef::from(&theirs), theirs.as_raw_fd());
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
        let (root, depth) = (screen.root, screen.root_depth);
        let shared = if whole_frames { None } else { SharedFrame::new(&connection, window, depth).ok() };
        let mut desktop = Self {
            connection,
            root,
            window,
            atoms,
            xlib,
            display,
            their_socket,
            shared,
            size: (0, 0),
            may_have_queued: true,
        };
        desktop.share_out_events()?;
        Ok(desktop)
    }

    /// Only one client may listen for a window's clicks, and minifb loses the quick ones. Nor is it told of
    /// resizing while it presents nothing, since it would grow a buffer of its own to the window's size.
    fn share_out_events(&mut self) -> Result<()> {
        let resizing = if self.shared.is_some() { 0 } else { xlib::StructureNotifyMask };
        let theirs = resizing | xlib::KeyPressMask | xlib::KeyReleaseMask | xlib::FocusChangeMask;
        // SAFETY: as in `connect`, and the window is open.
        unsafe {
            (self.xlib.XSelectInput)(self.display, self.window.into(), theirs);
            (self.xlib.XSync)(self.display, xlib::False);
        }
        let ours =
            EventMask::EXPOSURE | EventMask::STRUCTURE_NOTIFY | EventMask::BUTTON_PRESS | EventMask::POINTER_MOTION;
        self.connection
            .change_window_attributes(self.window, &ChangeWindowAttributesAux::new().event_mask(ours))?
            .check()?;
        let GetGeometryReply { width, height, .. } = self.connection.get_geometry(self.window)?.reply()?;
        self.size = (width.into(), height.into());
        // minifb may have missed a resizing.
        let (response_type, window) = (CONFIGURE_NOTIFY_EVENT, self.window);
        let news = ConfigureNotifyEvent { response_type, event: window, window, width, height, ..Default::default() };
        Ok(self.connection.send_event(false, window, EventMask::STRUCTURE_NOTIFY, news)?.check()?)
    }

    /// The window's, while minifb does not know it.
    pub fn size(&self) -> Option<Point> {
        self.shared.as_ref().map(|_| self.size)
    }

    /// Sleeps until `deadline` or until either connection has news. True if minifb's has: asking it
    /// costs a round trip to the server, so it is asked only then.
    pub fn wait(&mut self, deadline: Instant, news: &mut News) -> bool {
        // SAFETY: as in `connect`. The call only reads a field.
        let queued = unsafe { (self.xlib.XQLength)(self.display) > 0 };
        let hurried = queued || self.may_have_queued;
        let [ours, theirs] = readable(
            [self.connection.stream().as_fd().as_raw_fd(), self.their_socket],
            if hurried { Instant::now() } else { deadline },
        );
        if std::mem::take(&mut self.may_have_queued) || ours {
            self.read_events(news);
        }
        theirs || queued
    }

    pub fn reports_the_mouse(&self) -> bool {
        true
    }

    pub fn is_behind(&self) -> bool {
        self.shared.as_ref().is_some_and(SharedFrame::is_behind)
    }

    /// `None` if the server shares no memory with us, as when it is on another machine.
    pub(super) fn shared_frame(&mut self, size: Point) -> Option<Frame<'_>> {
        if self.shared.as_ref()?.size() != size {
            self.may_have_queued = true;
            if self.shared.take_if(|shared| shared.resize(&self.connection, size).is_err()).is_some() {
                self.share_out_events().ok()?;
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

    pub fn finish(&mut self) {
        self.may_have_queued = true;
        let _ = self.connection.sync();
    }

    /// Sends what minifb has buffered, such as a change of cursor.
    pub fn flush(&self) {
        // SAFETY: as in `connect`.
        unsafe { (self.xlib.XFlush)(self.display) };
    }

    fn read_events(&mut self, news: &mut News) {
        loop {
            match self.connection.poll_for_event() {
                Ok(None) => return,
                Err(_) => return news.closing = true,
                Ok(Some(XEvent::Expose(_))) => news.exposed = true,
                Ok(Some(XEvent::ConfigureNotify(now))) => self.size = (now.width.into(), now.height.into()),
                Ok(Some(XEvent::UnmapNotify(_))) => news.hidden = true,
                Ok(Some(XEvent::MapNotify(_))) => news.hidden = false,
                Ok(Some(XEvent::DestroyNotify(_))) => news.closing = true,
                Ok(Some(XEvent::ShmCompletion(_) | XEvent::Error(_))) => {
                    self.shared.iter_mut().for_each(SharedFrame::caught_up)
                }
                Ok(Some(XEvent::MotionNotify(moved))) => {
                    news.events.pop_if(|last| matches!(last, Event::Pointer(_)));
                    news.events.push(Event::Pointer((moved.event_x.into(), moved.event_y.into())));
                }
                Ok(Some(XEvent::ButtonPress(press))) => news.events.extend(match press.detail {
                    1 => Some(Event::Click((press.event_x.into(), press.event_y.into()))),
                    3 => Some(Event::RightClick),
                    4 => Some(Event::Wheel(-1)),
                    5 => Some(Event::Wheel(1)),
                    _ => None,
                }),
                Ok(Some(_)) => {}
            }
        }
    }
}

/// Waits until a socket can be read or the deadline has come, and says which can.
fn readable(sockets: [RawFd; 2], deadline: Instant) -> [bool; 2] {
    let left = deadline.saturating_duration_since(Instant::now());
    let mut watched = sockets.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
    // SAFETY: a `timespec` is plain numbers, and both pointers are to locals of the stated length.
    unsafe {
        let mut timeout: libc::timespec = std::mem::zeroed();
        (timeout.tv_sec, timeout.tv_nsec) = (left.as_secs() as _, left.subsec_nanos() as _);
        libc::ppoll(watched.as_mut_ptr(), 2, &timeout, std::ptr::null());
    }
    watched.map(|socket| socket.revents != 0)
}

/// Width, height and pixels, as `_NET_WM_ICON` wants them.
fn icon() -> Result<Vec<u32>> {
    let icon = PngDecoder::new(Cursor::new(include_bytes!("../../../res/icon.png")))?;
    let ((width, height), mut rgba) = (icon.dimensions(), vec![0; icon.total_bytes() as usize]);
    icon.read_image(&mut rgba)?;
    let pixels = rgba.as_chunks().0.iter().map(|&pixel| u32::from_be_bytes(pixel).rotate_right(8));
    Ok([width, height].into_iter().chain(pixels).collect())
}

/// Runs `open` with stdout shut: minifb prints there when a Wayland desktop draws no title bars.
pub fn quietly<T>(open: impl FnOnce() -> T) -> T {
    let kept = std::io::stdout().as_fd().try_clone_to_owned();
    let (Ok(kept), Ok(nowhere)) = (kept, std::fs::File::create("/dev/null")) else { return open() };
    // SAFETY: both descriptors are open, and stdout is put back before anything else can print.
    let redirect = |to: RawFd| unsafe { libc::dup2(to, libc::STDOUT_FILENO) };
    redirect(nowhere.as_raw_fd());
    let opened = open();
    redirect(kept.as_raw_fd());
    opened
}
