//! Making glibc's allocator give freed memory back to the system. Other allocators are left as they are.

/// Has large blocks given back as they are freed. Once such a block has been freed, glibc keeps the next ones in its
/// heap, where they are seldom reused or returned: fifty password hashes then hold 60 MiB. Any fixed threshold stops
/// that.
pub(super) fn return_large_blocks() {
    // SAFETY: the call takes two numbers, and only tunes the allocator.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}

/// Gives back the free pages that lie between blocks in use.
pub(crate) fn return_free_pages() {
    // SAFETY: the call takes a number, and touches no memory that is in use.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
