//! What the executable sets up before anything else runs.

use super::{allocator, diagnostics};

/// Sets up the console, the environment, the allocator and the log.
///
/// # Safety
///
/// No other thread may exist, since it could be reading the environment.
pub unsafe fn prepare_process() {
    #[cfg(windows)]
    super::console::attach();
    // SAFETY: the caller makes the same promise.
    #[cfg(target_os = "linux")]
    unsafe {
        super::window::prepare_environment();
    }
    // The UPnP client obeys `http_proxy` and has no switch for it, though a router is never behind a proxy.
    // SAFETY: as above.
    unsafe { std::env::set_var("no_proxy", "*") };
    allocator::return_large_blocks();
    diagnostics::init_log();
}
