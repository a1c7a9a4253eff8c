//! The executable.

use std::process::ExitCode;

fn main() -> ExitCode {
    coinbox::platform::window::prepare_environment();
    coinbox::cli::run()
}
