//! The executable.

#![windows_subsystem = "windows"]

use std::process::ExitCode;

#[allow(unsafe_code)]
fn main() -> ExitCode {
    // SAFETY: this is the first statement of the program, so there is no other thread.
    unsafe { coinbox::platform::startup::prepare_process() };
    coinbox::cli::run()
}
