//! The window procedure, which stands in front of minifb's.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::rc::Rc;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    MAPVK_VSC_TO_VK, MapVirtualKeyW, ReleaseCapture, SetCapture, ToUnicode, VK_F4, VK_MENU, VK_SHIFT,
};
use windows_sys::Win32::UI::Shell::{DragFinish, DragQueryFileW, HDROP};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::super::SharedState;
use super::super::request::MIN_SIZE;
use super::{inside_of, outside_of, pump};
use crate::controls::{Event, Key, KeyLabels};
use crate::gfx::Point;

/// In a key message's `LPARAM`: the key is the right-hand one of a pair.
const EXTENDED_KEY: LPARAM = 1 << 24;
/// For `ToUnicode`: a dead key is not to be remembered.
const KEEP_KEYBOARD_STATE: u32 = 1 << 2;

thread_local! {
    static HANDLER: RefCell<Option<Rc<MessageHandler>>> = const { RefCell::new(None) };
}

/// What the window procedure needs. It may be entered again from any Win32 call, so no borrow is held across one.
pub(super) struct MessageHandler {
    state: SharedState,
    minifb_procedure: WNDPROC,
    paints_in_place: Cell<bool>,
    shows_cursor: Cell<bool>,
    is_cursor_inside: Cell<bool>,
    /// Windows repeats the pointer's place when nothing has moved.
    pointer: Cell<Option<Point>>,
    /// The part of a notch that a fine wheel has turned.
    wheel: Cell<i32>,
}

impl MessageHandler {
    pub fn install(window: HWND, state: &SharedState) -> Rc<Self> {
        state.borrow_mut().events.push(Event::KeyLabels(key_labels()));
        // SAFETY: the value that is replaced is a window procedure, and no message comes before `HANDLER` is set.
        let minifb_procedure = unsafe {
            std::mem::transmute::<isize, WNDPROC>(
                SetWindowLongPtrW(window, GWLP_WNDPROC, procedure as *const () as _) as _
            )
        };
        let handler = Rc::new(Self {
            state: Rc::clone(state),
            minifb_procedure,
            paints_in_place: Cell::new(false),
            shows_cursor: Cell::new(true),
            is_cursor_inside: Cell::new(false),
            pointer: Cell::new(None),
            wheel: Cell::new(0),
        });
        HANDLER.set(Some(Rc::clone(&handler)));
        handler
    }

    /// Gives the window back to minifb.
    pub fn remove(&self, window: HWND) {
        if let Some(procedure) = self.minifb_procedure {
            // SAFETY: it is the procedure that the window had.
            unsafe { SetWindowLongPtrW(window, GWLP_WNDPROC, procedure as *const () as _) };
        }
        HANDLER.set(None);
    }

    pub fn set_paints_in_place(&self, on: bool) {
        self.paints_in_place.set(on);
    }

    pub fn show_cursor(&self, on: bool) {
        self.shows_cursor.set(on);
        if self.is_cursor_inside.get() {
            // SAFETY: the cursor is one of the system's, or none.
            unsafe { SetCursor(if on { LoadCursorW(null_mut(), IDC_ARROW) } else { null_mut() }) };
        }
    }

    fn push(&self, event: Event) {
        self.state.borrow_mut().events.push(event);
    }

    /// Handles a message, and says who else is to have it.
    ///
    /// # Safety
    ///
    /// The arguments must be those of a real message.
    unsafe fn handle(&self, window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> Next {
        let (low, high) = (i32::from(lparam as i16), i32::from((lparam >> 16) as i16));
        match message {
            WM_KEYDOWN | WM_SYSKEYDOWN | WM_KEYUP | WM_SYSKEYUP => {
                self.handle_key(message, wparam as u16, lparam);
                return Next::Minifb;
            }
            WM_CHAR => return Next::Minifb,
            // With Alt a key types nothing, and Windows would beep for want of a menu.
            WM_SYSCHAR => return Next::Nobody,
            WM_INPUTLANGCHANGE => self.push(Event::KeyLabels(key_labels())),
            WM_SETFOCUS | WM_KILLFOCUS => self.state.borrow_mut().set_focused(message == WM_SETFOCUS),
            WM_MOUSEFIRST..=WM_MOUSELAST => self.handle_mouse(window, message, wparam, (low, high)),
            WM_SETCURSOR => {
                self.is_cursor_inside.set(low == HTCLIENT as i32);
                if self.is_cursor_inside.get() {
                    self.show_cursor(self.shows_cursor.get());
                    return Next::Nobody;
                }
            }
            WM_PAINT if self.paints_in_place.get() => self.state.borrow_mut().exposed = true,
            WM_PAINT => return Next::Minifb,
            WM_MOVE => self.state.borrow_mut().moved = true,
            WM_SIZE => {
                let state = &mut *self.state.borrow_mut();
                state.hidden = wparam == SIZE_MINIMIZED as usize || low <= 0 || high <= 0;
                if !state.hidden {
                    state.size = (low, high);
                    state.moved = true;
                }
                return Next::Minifb;
            }
            WM_GETMINMAXINFO => {
                let (inside, outside) = (inside_of(window), outside_of(window));
                // SAFETY: this message's `LPARAM` points to the limits.
                let least = unsafe { &mut (*(lparam as *mut MINMAXINFO)).ptMinTrackSize };
                least.x = MIN_SIZE.0 + outside.w - inside.w;
                least.y = MIN_SIZE.1 + outside.h - inside.h;
            }
            WM_CLOSE => {
                self.state.borrow_mut().closing = true;
                return Next::Nobody;
            }
            WM_DROPFILES => {
                // SAFETY: this message's `WPARAM` is the drop, which is ours to finish.
                let file = unsafe { take_first_file(wparam as HDROP) };
                self.state.borrow_mut().dropped_file = file;
            }
            WM_NCLBUTTONDOWN if wparam == HTCAPTION as usize => {
                // Windows would otherwise wait half a second for the mouse to move, with no timers.
                // SAFETY: the message holds only numbers.
                unsafe { PostMessageW(window, WM_MOUSEMOVE, 0, 0) };
            }
            WM_ENTERSIZEMOVE | WM_ENTERMENULOOP => pump::set_ticking(window, true),
            WM_EXITSIZEMOVE | WM_EXITMENULOOP => pump::set_ticking(window, false),
            WM_TIMER => pump::on_tick(),
            _ => {}
        }
        Next::Windows
    }

    /// Adds what minifb's table of keys lacks.
    fn handle_key(&self, message: u32, virtual_key: u16, lparam: LPARAM) {
        let is_down = matches!(message, WM_KEYDOWN | WM_SYSKEYDOWN);
        match virtual_key {
            VK_MENU if lparam & EXTENDED_KEY == 0 => self.push(Event::Key(Key::LeftAlt, is_down)),
            VK_MENU => self.push(Event::Key(Key::RightAlt, is_down)),
            VK_F4 if message == WM_SYSKEYDOWN => self.state.borrow_mut().closing = true,
            // Of two Shift keys that are held, only the one that is let go last is reported.
            VK_SHIFT if !is_down => {
                self.push(Event::Key(Key::LeftShift, false));
                self.push(Event::Key(Key::RightShift, false));
            }
            _ => {}
        }
    }

    fn handle_mouse(&self, window: HWND, message: u32, wparam: WPARAM, at: Point) {
        match message {
            WM_MOUSEMOVE if self.pointer.replace(Some(at)).is_some_and(|before| before != at) => {
                self.state.borrow_mut().move_pointer(at);
            }
            WM_LBUTTONDOWN => {
                self.push(Event::Click(at));
                // The release is then reported even outside the window.
                // SAFETY: it takes only a handle.
                unsafe { SetCapture(window) };
            }
            WM_LBUTTONUP => {
                self.push(Event::ClickEnded);
                // SAFETY: it takes nothing.
                unsafe { ReleaseCapture() };
            }
            WM_MBUTTONDOWN => self.push(Event::MiddleClick),
            WM_RBUTTONDOWN => self.push(Event::RightClick),
            WM_MOUSEWHEEL => {
                let turned = self.wheel.get() - i32::from((wparam >> 16) as i16);
                self.wheel.set(turned % WHEEL_DELTA as i32);
                if turned.abs() >= WHEEL_DELTA as i32 {
                    self.push(Event::Wheel(turned / WHEEL_DELTA as i32));
                }
            }
            _ => {}
        }
    }
}

/// Who gets a message after us.
enum Next {
    Nobody,
    /// Never for one that can start a modal loop, as minifb holds its state while it waits.
    Minifb,
    Windows,
}

unsafe extern "system" fn procedure(window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
    let Some(handler) = HANDLER.with_borrow(Clone::clone) else { return 0 };
    // SAFETY: the arguments are passed on as Windows gave them.
    unsafe {
        match handler.handle(window, message, wparam, lparam) {
            Next::Nobody => 1,
            Next::Minifb => CallWindowProcW(handler.minifb_procedure, window, message, wparam, lparam),
            Next::Windows => DefWindowProcW(window, message, wparam, lparam),
        }
    }
}

fn key_labels() -> KeyLabels {
    KeyLabels::read(|scancode, is_shifted| {
        let mut held = [0_u8; 256];
        held[usize::from(VK_SHIFT)] = if is_shifted { 0x80 } else { 0 };
        let mut text = [0_u16; 8];
        // SAFETY: the pointers are to locals of the lengths that the call expects or is told.
        let length = unsafe {
            let virtual_key = MapVirtualKeyW(scancode, MAPVK_VSC_TO_VK);
            ToUnicode(virtual_key, scancode, held.as_ptr(), text.as_mut_ptr(), text.len() as i32, KEEP_KEYBOARD_STATE)
        };
        // A dead key gives -1, and its accent.
        char::from_u32(text[0].into()).filter(|_| length != 0)
    })
}

/// # Safety
///
/// `files` must be the handle of a `WM_DROPFILES`, and is not to be used again.
unsafe fn take_first_file(files: HDROP) -> Option<PathBuf> {
    // SAFETY: the first call gives the length, and the second is told the room.
    unsafe {
        let length = DragQueryFileW(files, 0, null_mut(), 0);
        let mut path = vec![0; length as usize + 1];
        DragQueryFileW(files, 0, path.as_mut_ptr(), length + 1);
        DragFinish(files);
        (length > 0).then(|| OsString::from_wide(&path[..length as usize]).into())
    }
}
