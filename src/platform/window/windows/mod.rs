//! The window on Windows. minifb opens it and reads most keys, and all else goes through Win32.

mod bitmap;
mod messages;
mod pump;
mod timer;

use std::ptr::null_mut;
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use windows_sys::Win32::Foundation::{HWND, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::{
    ClientToScreen, GdiFlush, GetDC, GetMonitorInfoW, HDC, HMONITOR, MONITOR_DEFAULTTONEAREST,
    MONITOR_DEFAULTTOPRIMARY, MONITORINFO, MonitorFromPoint, MonitorFromWindow,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::System::Power::{ES_DISPLAY_REQUIRED, SetThreadExecutionState};
use windows_sys::Win32::UI::HiDpi::{DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext};
use windows_sys::Win32::UI::Shell::DragAcceptFiles;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GWL_STYLE, GetClientRect, GetForegroundWindow, GetWindowLongW, GetWindowRect, HWND_TOP, ICON_BIG, IsZoomed,
    LoadIconW, SWP_FRAMECHANGED, SendMessageW, SetWindowLongW, SetWindowPos, WM_SETICON, WS_POPUP, WS_VISIBLE,
};

use super::{SharedState, TITLE, WindowRequest, open_minifb};
use crate::gfx::{Point, Rect};
use bitmap::Bitmap;
use messages::MessageHandler;
use pump::MessagePump;
use timer::FrameTimer;

/// The number under which `build.rs` puts the icon into the executable.
const ICON_RESOURCE: usize = 1;

/// The Win32 features that minifb lacks.
///
/// Every call here is on minifb's window, which outlives this, from the thread that opened it.
pub(super) struct Desktop {
    window: HWND,
    /// The window's own device context, which needs no releasing.
    surface: HDC,
    handler: Rc<MessageHandler>,
    pump: MessagePump,
    timer: FrameTimer,
    bitmap: Option<Bitmap>,
    /// Whether minifb presents.
    whole_frames: bool,
    /// The style and the outside to go back to from fullscreen.
    windowed: Option<(i32, Rect)>,
}

impl Desktop {
    pub fn open(request: &WindowRequest, state: &SharedState) -> Result<Option<(minifb::Window, Self)>> {
        // Otherwise Windows stretches the window on a screen that is set to 125%, which blurs it.
        // SAFETY: it takes only a constant.
        unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
        let places = [(0, 0)].into_iter().chain(request.remembered.map(Rect::centre));
        // SAFETY: it takes only numbers.
        let monitors = places.map(|(x, y)| unsafe { MonitorFromPoint(POINT { x, y }, MONITOR_DEFAULTTOPRIMARY) });
        let place = request.place_among(&Vec::from_iter(monitors.filter_map(area_of)));

        let mut minifb = open_minifb(TITLE, place.size(), state)?;
        // minifb handles no message before its first update.
        minifb.update();
        let window: HWND = minifb.get_window_handle();
        // SAFETY: see the type. An icon that is not there is null, which means none.
        let surface = unsafe {
            let icon = LoadIconW(GetModuleHandleW(null_mut()), std::ptr::without_provenance(ICON_RESOURCE));
            SendMessageW(window, WM_SETICON, ICON_BIG as usize, icon as isize);
            DragAcceptFiles(window, 1);
            state.borrow_mut().focused = GetForegroundWindow() == window;
            GetDC(window)
        };
        let desktop = Self {
            window,
            surface,
            handler: MessageHandler::install(window, state),
            pump: MessagePump::new()?,
            timer: FrameTimer::new(),
            bitmap: None,
            whole_frames: request.whole_frames,
            windowed: None,
        };
        let (inside, outside) = (inside_of(window), outside_of(window));
        let frame = Rect::new(outside.x - inside.x, outside.y - inside.y, outside.w - inside.w, outside.h - inside.h);
        desktop.move_to(Rect::new(place.x + frame.x, place.y + frame.y, place.w + frame.w, place.h + frame.h));
        state.borrow_mut().size = inside_of(window).size();
        log::info!("Windows; presenting {}", if request.whole_frames { "whole frames" } else { "what changes" });
        Ok(Some((minifb, desktop)))
    }

    /// Sleeps until `deadline`, and then handles the messages that have come.
    pub fn wait(&mut self, deadline: Instant) {
        loop {
            // During a drag the pump does the waiting, so that the window follows the mouse.
            if !self.pump.is_in_modal_loop() {
                self.timer.sleep_until(deadline);
            }
            self.pump.run();
            if Instant::now() >= deadline {
                return;
            }
        }
    }

    /// minifb takes messages when it presents, and would take the end of a drag from the loop that awaits it.
    pub fn is_behind(&self) -> bool {
        self.whole_frames && self.pump.is_in_modal_loop()
    }

    /// The frame, to be painted in place, or `None` if minifb is to present it.
    pub fn pixels(&mut self, size: Point) -> Option<&mut [u32]> {
        if !self.whole_frames && self.bitmap.as_ref().is_none_or(|bitmap| bitmap.size() != size) {
            let made = Bitmap::new(self.surface, size);
            self.bitmap = made.inspect_err(|error| log::warn!("whole frames are presented: {error:#}")).ok();
            self.whole_frames = self.bitmap.is_none();
            self.handler.set_paints_in_place(self.bitmap.is_some());
        }
        self.bitmap.as_mut().map(Bitmap::pixels)
    }

    pub fn present(&mut self, changed: &[Rect]) {
        if let Some(bitmap) = &self.bitmap {
            bitmap.copy_to(self.surface, changed);
        }
    }

    pub fn sync(&mut self) {
        // SAFETY: it takes nothing.
        unsafe { GdiFlush() };
    }

    /// The window's inside on the desktop, unless it fills a screen.
    pub fn place(&mut self) -> Option<Rect> {
        // SAFETY: see the type.
        let is_maximised = unsafe { IsZoomed(self.window) } != 0;
        (self.windowed.is_none() && !is_maximised).then(|| inside_of(self.window))
    }

    pub fn set_fullscreen(&mut self, on: bool) -> Result<()> {
        ensure!(on == self.windowed.is_none(), "it is so already");
        let (style, outside) = match self.windowed.take() {
            Some(windowed) => windowed,
            None => {
                // SAFETY: see the type.
                let (monitor, style) = unsafe {
                    (MonitorFromWindow(self.window, MONITOR_DEFAULTTONEAREST), GetWindowLongW(self.window, GWL_STYLE))
                };
                let monitor = area_of(monitor).context("no monitor")?;
                self.windowed = Some((style, outside_of(self.window)));
                ((WS_POPUP | WS_VISIBLE) as i32, monitor)
            }
        };
        // SAFETY: see the type.
        unsafe { SetWindowLongW(self.window, GWL_STYLE, style) };
        self.move_to(outside);
        Ok(())
    }

    /// minifb's way would hide the cursor over the title bar too.
    pub fn show_cursor(&self, on: bool, _: &mut minifb::Window) {
        self.handler.show_cursor(on);
    }

    pub fn keep_awake(&self) {
        // SAFETY: it takes only a flag.
        unsafe { SetThreadExecutionState(ES_DISPLAY_REQUIRED) };
    }

    fn move_to(&self, outside: Rect) {
        // SAFETY: see the type.
        unsafe { SetWindowPos(self.window, HWND_TOP, outside.x, outside.y, outside.w, outside.h, SWP_FRAMECHANGED) };
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.handler.remove(self.window);
    }
}

fn rect_of(rect: RECT) -> Rect {
    Rect::new(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top)
}

fn area_of(monitor: HMONITOR) -> Option<Rect> {
    let mut info = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..MONITORINFO::default() };
    // SAFETY: the pointer is to a local that gives its own size.
    (unsafe { GetMonitorInfoW(monitor, &mut info) } != 0).then(|| rect_of(info.rcMonitor))
}

/// The window without its frame, on the desktop.
fn inside_of(window: HWND) -> Rect {
    let (mut rect, mut corner) = (RECT::default(), POINT::default());
    // SAFETY: the pointers are to locals.
    unsafe {
        GetClientRect(window, &mut rect);
        ClientToScreen(window, &mut corner);
    }
    rect_of(rect).translated((corner.x, corner.y))
}

/// The window with its frame, on the desktop.
fn outside_of(window: HWND) -> Rect {
    let mut rect = RECT::default();
    // SAFETY: the pointer is to a local.
    unsafe { GetWindowRect(window, &mut rect) };
    rect_of(rect)
}
