//! Sleeping between frames. `std::thread::sleep` would make and close a timer each time, which doubles its system calls.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::ptr::null;
use std::time::Instant;

use windows_sys::Win32::System::Threading::{
    CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, CreateWaitableTimerExW, INFINITE, SetWaitableTimer, TIMER_ALL_ACCESS,
    WaitForSingleObject,
};

/// Windows counts time in units of this many nanoseconds.
const TICK_NANOS: u128 = 100;

/// A high-resolution waitable timer. Windows 10 has none before version 1803, and there the usual sleep stands in.
pub(super) struct FrameTimer(Option<OwnedHandle>);

impl FrameTimer {
    pub fn new() -> Self {
        // SAFETY: both pointers may be null, and the result is null or a handle that nothing else owns.
        let handle = unsafe {
            let flags = CREATE_WAITABLE_TIMER_HIGH_RESOLUTION;
            HandleOrNull::from_raw_handle(CreateWaitableTimerExW(null(), null(), flags, TIMER_ALL_ACCESS))
        };
        Self(handle.try_into().ok())
    }

    pub fn sleep_until(&self, deadline: Instant) {
        let Some(left) = deadline.checked_duration_since(Instant::now()) else { return };
        // A negative time counts from now.
        let due = -(left.as_nanos().div_ceil(TICK_NANOS) as i64);
        // SAFETY: the handle is an open timer's, and the only pointer that is not null is to a local.
        unsafe {
            match self.0.as_ref().map(AsRawHandle::as_raw_handle) {
                Some(timer) if SetWaitableTimer(timer, &due, 0, None, null(), 0) != 0 => {
                    WaitForSingleObject(timer, INFINITE);
                }
                _ => std::thread::sleep(left),
            }
        }
    }
}
