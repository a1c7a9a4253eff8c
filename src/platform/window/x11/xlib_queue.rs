//! The events on minifb's Xlib connection. They are read here instead of by minifb, which names keys by their letters,
//! composes only Latin-1, drops other programs' messages, and makes a round trip to the server each time it is asked.

use std::ffi::{CStr, c_char, c_int, c_uint, c_ulong, c_void};
use std::os::fd::BorrowedFd;
use std::ptr::null_mut;

use anyhow::{Context as _, Result, bail, ensure};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{self, XEvent, XKeyEvent, Xlib};

use super::super::WindowState;
use super::keys::{KEYCODE_OFFSET, accent_of, key_of};
use crate::controls::{Event, KeyLabels};

/// `XkbUseCoreKbd`.
const CORE_KEYBOARD: c_uint = 0x100;
/// A key event's state holds the layout in use from this bit on.
const GROUP_SHIFT: u32 = 13;

/// What another program has sent to the window.
pub(super) enum Message {
    Client {
        kind: u32,
        data: [u32; 5],
    },
    /// The selection that was asked for is in the window's property, or has been refused.
    SelectionReady,
}

/// minifb's connection, which outlives this, and an input method on it.
///
/// Every Xlib call here is on that open display and its window, from the thread that opened them.
pub(super) struct XlibQueue {
    xlib: Box<Xlib>,
    display: *mut xlib::Display,
    window: c_ulong,
    input_method: xlib::XIM,
    input_context: xlib::XIC,
    /// Whether the layout may have changed since its labels were reported.
    are_labels_stale: bool,
}

impl XlibQueue {
    pub fn take_over(minifb: &minifb::Window) -> Result<Self> {
        let Ok(RawDisplayHandle::Xlib(handle)) = minifb.display_handle().map(|handle| handle.as_raw()) else {
            bail!("the window is not on the X server");
        };
        let display: *mut xlib::Display = handle.display.context("no X display")?.as_ptr().cast();
        let window = minifb.get_window_handle() as c_ulong;
        let xlib = Box::new(Xlib::open()?);
        // SAFETY: see the type. `XCreateIC` is given names and values of the types that it documents, and then a null.
        unsafe {
            // Only one client may listen for a window's clicks, and that is to be our own connection.
            (xlib.XSelectInput)(display, window, xlib::KeyPressMask | xlib::KeyReleaseMask | xlib::FocusChangeMask);
            let (state_notify, group) = (xlib::XkbStateNotify as c_uint, xlib::XkbGroupStateMask);
            (xlib.XkbSelectEventDetails)(display, CORE_KEYBOARD, state_notify, group, group);
            let keymaps = xlib::XkbNewKeyboardNotifyMask | xlib::XkbMapNotifyMask;
            (xlib.XkbSelectEvents)(display, CORE_KEYBOARD, keymaps, keymaps);
            (xlib.XSync)(display, xlib::False);

            let input_method = open_input_method(&xlib, display).context("cannot open X's input method")?;
            let input_context = (xlib.XCreateIC)(
                input_method,
                xlib::XNInputStyle_0.as_ptr(),
                (xlib::XIMPreeditNothing | xlib::XIMStatusNothing) as c_ulong,
                xlib::XNClientWindow_0.as_ptr(),
                window,
                null_mut::<c_void>(),
            );
            ensure!(!input_context.is_null(), "cannot make an X input context");
            // The context that took the focus last is the one that composes, so minifb's is now idle.
            (xlib.XSetICFocus)(input_context);
            Ok(Self { xlib, display, window, input_method, input_context, are_labels_stale: true })
        }
    }

    pub fn socket(&self) -> BorrowedFd<'_> {
        // SAFETY: the socket is open for as long as the display is.
        unsafe { BorrowedFd::borrow_raw((self.xlib.XConnectionNumber)(self.display)) }
    }

    /// Whether there is something to read, even if the socket is quiet.
    pub fn has_queued(&self) -> bool {
        // SAFETY: see the type. The call only reads a field.
        self.are_labels_stale || unsafe { (self.xlib.XQLength)(self.display) > 0 }
    }

    /// Sends what minifb has buffered, such as a change of cursor.
    pub fn flush(&self) {
        // SAFETY: see the type.
        unsafe { (self.xlib.XFlush)(self.display) };
    }

    /// Adds keys and letters to `state`, and returns the messages that came among them.
    pub fn read(&mut self, state: &mut WindowState) -> Vec<Message> {
        let mut messages = Vec::new();
        // A window manager's grab takes the focus and gives it back at once, so only the last word counts.
        let mut focused = state.focused;
        while let Some(mut event) = self.next_event() {
            match event.get_type() {
                xlib::KeyPress | xlib::KeyRelease => self.handle_key(&mut event, &mut state.events),
                xlib::FocusIn => focused = true,
                xlib::FocusOut => focused = false,
                xlib::ClientMessage => {
                    let message = xlib::XClientMessageEvent::from(event);
                    let data = std::array::from_fn(|index| message.data.get_long(index) as u32);
                    messages.push(Message::Client { kind: message.message_type as u32, data });
                }
                xlib::SelectionNotify => messages.push(Message::SelectionReady),
                // XKB's events are the only ones of an extension that are asked for.
                xlib::MappingNotify | xlib::LASTEvent.. => self.are_labels_stale = true,
                _ => {}
            }
        }
        state.set_focused(focused);
        if std::mem::take(&mut self.are_labels_stale) {
            state.events.push(Event::KeyLabels(self.labels()));
            // Events may have come with the server's replies.
            messages.extend(self.read(state));
        }
        messages
    }

    fn next_event(&mut self) -> Option<XEvent> {
        let mut event = XEvent { pad: [0; 24] };
        // SAFETY: see the type. With an event pending, `XNextEvent` does not block.
        unsafe {
            if (self.xlib.XPending)(self.display) == 0 {
                return None;
            }
            (self.xlib.XNextEvent)(self.display, &mut event);
        }
        Some(event)
    }

    fn handle_key(&mut self, event: &mut XEvent, events: &mut Vec<Event>) {
        let (mut key, is_down) = (XKeyEvent::from(*event), event.get_type() == xlib::KeyPress);
        // SAFETY: see the type.
        let symbol = unsafe { (self.xlib.XLookupKeysym)(&mut key, 0) };
        events.extend(key_of(key.keycode, symbol as u32).map(|key| Event::Key(key, is_down)));
        // The input method keeps the keys of an accented letter, and then queues a press that types it.
        // SAFETY: see the type.
        let is_kept = unsafe { (self.xlib.XFilterEvent)(event, 0) } != 0;
        if is_down && !is_kept {
            events.extend(self.look_up(key).0.chars().map(Event::Letter));
        }
    }

    /// The text that a press types, and its symbol.
    fn look_up(&self, mut press: XKeyEvent) -> (String, u32) {
        let mut text = [0_u8; 64];
        let (mut symbol, mut status) = (0, 0);
        let (start, room) = (text.as_mut_ptr().cast::<c_char>(), text.len() as c_int);
        // SAFETY: see the type. At most `room` bytes are written.
        let length = unsafe {
            (self.xlib.Xutf8LookupString)(self.input_context, &mut press, start, room, &mut symbol, &mut status)
        };
        (String::from_utf8_lossy(text.get(..length as usize).unwrap_or_default()).into_owned(), symbol as u32)
    }

    fn labels(&self) -> KeyLabels {
        // SAFETY: see the type. Zeros are valid in both of these plain structures.
        let (group, blank): (u8, XKeyEvent) = unsafe {
            let mut keyboard: xlib::XkbStateRec = std::mem::zeroed();
            (self.xlib.XkbGetState)(self.display, CORE_KEYBOARD, &mut keyboard);
            (keyboard.group, std::mem::zeroed())
        };
        KeyLabels::read(|scancode, is_shifted| {
            let press = XKeyEvent {
                type_: xlib::KeyPress,
                display: self.display,
                window: self.window,
                keycode: scancode + KEYCODE_OFFSET,
                state: c_uint::from(group) << GROUP_SHIFT | if is_shifted { xlib::ShiftMask } else { 0 },
                ..blank
            };
            let (text, symbol) = self.look_up(press);
            accent_of(symbol).or(text.chars().next())
        })
    }
}

impl Drop for XlibQueue {
    fn drop(&mut self) {
        // SAFETY: both are ours, and are not used again.
        unsafe {
            (self.xlib.XDestroyIC)(self.input_context);
            (self.xlib.XCloseIM)(self.input_method);
        }
    }
}

/// Opens Xlib's own input method, which composes by the table of the locale. Only a UTF-8 locale's has every alphabet.
///
/// # Safety
///
/// `display` must be open.
unsafe fn open_input_method(xlib: &Xlib, display: *mut xlib::Display) -> Option<xlib::XIM> {
    [c"", c"C.UTF-8", c"C"].into_iter().find_map(|locale| {
        // SAFETY: the strings end in zeros, and no other thread of ours sets or reads the C locale.
        unsafe {
            if libc::setlocale(libc::LC_CTYPE, locale.as_ptr()).is_null() || (xlib.XSupportsLocale)() == 0 {
                return None;
            }
            if locale.is_empty() && CStr::from_ptr(libc::nl_langinfo(libc::CODESET)) != c"UTF-8" {
                return None;
            }
            (xlib.XSetLocaleModifiers)(c"".as_ptr());
            Some((xlib.XOpenIM)(display, null_mut(), null_mut(), null_mut())).filter(|method| !method.is_null())
        }
    })
}
