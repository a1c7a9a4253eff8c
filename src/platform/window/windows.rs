//! What minifb lacks on Windows: fullscreen, the Alt key and the screen saver.

use std::time::Instant;

use anyhow::{Result, ensure};
use minifb::Key;
use windows_sys::Win32::Foundation::{HWND, RECT};
use windows_sys::Win32::Graphics::Gdi::{GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow};
use windows_sys::Win32::System::Power::{ES_DISPLAY_REQUIRED, SetThreadExecutionState};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetAsyncKeyState, VIRTUAL_KEY, VK_F4, VK_MENU, VK_RETURN};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GWL_STYLE, GetForegroundWindow, GetWindowLongW, GetWindowRect, HWND_TOP, IsIconic, SWP_FRAMECHANGED,
    SetWindowLongW, SetWindowPos, WS_POPUP, WS_VISIBLE,
};

use super::{PendingEvents, sleep_until};
use crate::controls::Event;
use crate::gfx::Point;

/// The Win32 features that minifb lacks.
pub(super) struct Desktop {
    window: HWND,
    /// The style and place to go back to from fullscreen.
    windowed: Option<(i32, RECT)>,
    alt_enter: bool,
}

impl Desktop {
    pub fn attach(minifb: &mut minifb::Window, _whole_frames: bool) -> Option<Self> {
        Some(Self { window: minifb.get_window_handle(), windowed: None, alt_enter: false })
    }

    pub fn wait(&mut self, deadline: Instant, pending: &mut PendingEvents) -> bool {
        sleep_until(deadline);
        // SAFETY: these only read the state of the keyboard and of minifb's open window.
        let with_alt = |key: VIRTUAL_KEY| unsafe {
            GetForegroundWindow() == self.window
                && GetAsyncKeyState(VK_MENU.into()) < 0
                && GetAsyncKeyState(key.into()) < 0
        };
        // minifb swallows whatever is pressed with Alt.
        pending.closing |= with_alt(VK_F4);
        let alt_enter = with_alt(VK_RETURN);
        if std::mem::replace(&mut self.alt_enter, alt_enter) != alt_enter {
            pending.events.push(Event::Key(Key::F11, alt_enter));
        }
        // SAFETY: the window is open.
        pending.hidden = unsafe { IsIconic(self.window) } != 0;
        true
    }

    pub fn reports_mouse(&self) -> bool {
        false
    }

    pub fn size(&self) -> Option<Point> {
        None
    }

    pub fn is_behind(&self) -> bool {
        false
    }

    pub fn set_fullscreen(&mut self, on: bool) -> Result<()> {
        // SAFETY: the window is open, and each pointer is to a local of the type and size asked for.
        unsafe {
            let (style, place) = match (on, self.windowed) {
                (true, None) => {
                    let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..MONITORINFO::default() };
                    let mut place = RECT::default();
                    let found = GetMonitorInfoW(MonitorFromWindow(self.window, MONITOR_DEFAULTTONEAREST), &mut monitor);
                    ensure!(found != 0 && GetWindowRect(self.window, &mut place) != 0, "no monitor");
                    self.windowed = Some((GetWindowLongW(self.window, GWL_STYLE), place));
                    ((WS_POPUP | WS_VISIBLE) as i32, monitor.rcMonitor)
                }
                (false, Some(windowed)) => {
                    self.windowed = None;
                    windowed
                }
                _ => return Ok(()),
            };
            SetWindowLongW(self.window, GWL_STYLE, style);
            SetWindowPos(
                self.window,
                HWND_TOP,
                place.left,
                place.top,
                place.right - place.left,
                place.bottom - place.top,
                SWP_FRAMECHANGED,
            );
        }
        Ok(())
    }

    pub fn keep_awake(&self) {
        // SAFETY: it takes only a flag.
        unsafe { SetThreadExecutionState(ES_DISPLAY_REQUIRED) };
    }

    pub fn flush(&self) {}
}

pub(super) fn with_stdout_closed<T>(open: impl FnOnce() -> T) -> T {
    open()
}
