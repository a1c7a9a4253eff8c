//! The executable.

use std::process::ExitCode;

fn main() -> ExitCode {
    coinbox::platform::window::prepare_environment();
    coinbox::platform::memory::return_large_blocks();
    coinbox::cli::run()
}
