//! Giving large blocks of memory back to the system when they are freed.

/// Once a large block has been freed, glibc keeps the next ones in its heap, where they are seldom reused or
/// returned: fifty password hashes then hold 60 MiB. Any fixed threshold stops that.
pub fn return_large_blocks() {
    // SAFETY: the call takes two numbers, and only tunes the allocator.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}
