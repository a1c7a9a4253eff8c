//! The executable.

use std::process::ExitCode;

use coinbox::platform::{diagnostics, memory, window};

#[allow(unsafe_code)]
fn main() -> ExitCode {
    // SAFETY: this is the first statement of the program, so there is no other thread.
    unsafe { window::prepare_environment() };
    memory::return_large_blocks();
    diagnostics::init_log();
    coinbox::cli::run()
}
