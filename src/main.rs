//! The executable.

use std::process::ExitCode;

fn main() -> ExitCode {
    coinbox::cli::run()
}
