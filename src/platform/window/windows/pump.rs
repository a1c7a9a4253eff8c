//! Dispatching messages without ever being held up by them.
//!
//! While the window is dragged, or its menu is open, Windows runs a loop of its own inside `DispatchMessageW`. That
//! would stop the game, and with it a room. So messages are dispatched on a fiber, which is a second stack on the same
//! thread. A timer's message still gets through that modal loop, and its handler switches back to the game's stack.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

use anyhow::{Result, ensure};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::System::Threading::{
    ConvertFiberToThread, ConvertThreadToFiber, CreateFiber, DeleteFiber, SwitchToFiber,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    DispatchMessageW, KillTimer, MSG, PM_REMOVE, PeekMessageW, SetTimer, TranslateMessage, USER_TIMER_MINIMUM,
};

const TIMER: usize = 1;

thread_local! {
    /// The game's fiber, while the pump's is the one that runs.
    static WAITING_GAME: Cell<Option<*mut c_void>> = const { Cell::new(None) };
    static IS_IN_MODAL_LOOP: Cell<bool> = const { Cell::new(false) };
}

/// The fiber that dispatches this thread's messages.
pub(super) struct MessagePump {
    game: *mut c_void,
    own: *mut c_void,
}

impl MessagePump {
    pub fn new() -> Result<Self> {
        // SAFETY: neither call is given a pointer, and `dispatch` never returns, as a fiber's function must not.
        let (game, own) = unsafe { (ConvertThreadToFiber(null()), CreateFiber(0, Some(dispatch), null())) };
        ensure!(!game.is_null() && !own.is_null(), "cannot make a fiber: {}", std::io::Error::last_os_error());
        Ok(Self { game, own })
    }

    /// Dispatches messages until there are none or, in a modal loop, until the timer's next tick.
    pub fn run(&mut self) {
        WAITING_GAME.set(Some(self.game));
        // SAFETY: the fiber is this thread's, and is not the one that is running.
        unsafe { SwitchToFiber(self.own) };
    }

    /// Whether the last [`MessagePump::run`] left off inside a modal loop.
    pub fn is_in_modal_loop(&self) -> bool {
        IS_IN_MODAL_LOOP.get()
    }
}

impl Drop for MessagePump {
    fn drop(&mut self) {
        // SAFETY: this runs on the game's fiber, and the pump's is never switched to again.
        unsafe {
            DeleteFiber(self.own);
            ConvertFiberToThread();
        }
    }
}

/// Starts or stops the timer, as a modal loop begins or ends.
pub(super) fn set_ticking(window: HWND, on: bool) {
    log::debug!("in a modal loop: {on}");
    // SAFETY: the calls take only a handle and numbers.
    unsafe {
        if on {
            SetTimer(window, TIMER, USER_TIMER_MINIMUM, None);
        } else {
            KillTimer(window, TIMER);
        }
    }
}

/// Lets the game run a frame from inside a modal loop.
pub(super) fn on_tick() {
    IS_IN_MODAL_LOOP.set(true);
    switch_to_game();
    IS_IN_MODAL_LOOP.set(false);
}

/// Does nothing if the message was dispatched by minifb, on the game's own fiber.
fn switch_to_game() {
    if let Some(game) = WAITING_GAME.take() {
        // SAFETY: the fiber is this thread's, and is waiting in `run`.
        unsafe { SwitchToFiber(game) };
    }
}

unsafe extern "system" fn dispatch(_: *mut c_void) {
    let mut message = MSG::default();
    loop {
        // SAFETY: the pointers are to a local.
        unsafe {
            while PeekMessageW(&mut message, null_mut(), 0, 0, PM_REMOVE) != 0 {
                TranslateMessage(&message);
                DispatchMessageW(&message);
            }
        }
        switch_to_game();
    }
}
