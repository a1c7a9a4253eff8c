//! What the executable sets up before anything else runs.

use super::diagnostics;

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
    return_large_blocks();
    diagnostics::init_log();
}

/// Makes the allocator give large blocks back to the system. Once such a block has been freed, glibc keeps the next
/// ones in its heap, where they are seldom reused or returned: fifty password hashes then hold 60 MiB. Any fixed
/// threshold stops that.
fn return_large_blocks() {
    // SAFETY: the call takes two numbers, and only tunes the allocator.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}
