//! The diagnostic log on stderr, and the report that a panic leaves in the data folder.

use std::backtrace::Backtrace;
use std::env::consts::{ARCH, OS};
use std::fmt::Display;
use std::io::{self, Write};
use std::panic::PanicHookInfo;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::sim::Name;
use crate::store::Disk;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// In the data folder.
const CRASH_FOLDER: &str = "crashes";
/// Older reports are removed, so that a server that is restarted after each crash cannot fill the disk.
const MAX_CRASH_REPORTS: usize = 20;

/// Sends the `log` macros' output to stderr, as filtered by `COINBOX_LOG`. Without that variable nothing is logged.
///
/// Each record is one line with its control characters escaped, so users' and peers' text may be logged as it is.
/// Room codes, keys, passwords and the command line must never be logged.
pub(super) fn init_log() {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("COINBOX_LOG", "off"))
        .format(|out, record| {
            let time = jiff::ZonedDateTime::now().strftime("%H:%M:%S%.3f");
            writeln!(out, "{time} {:5} {}: {}", record.level(), record.target(), escaped(record.args()))
        })
        .init();
    log::info!("Coinbox {VERSION} on {OS} {ARCH}");
}

/// Makes a panic on any thread save a crash report on `disk`, say on stderr where it is, and abort the process.
pub fn install_panic_hook(disk: Arc<dyn Disk>) {
    std::panic::set_hook(Box::new(move |panic| {
        let summary = summarise(panic);
        let report = format!("Coinbox {VERSION} on {OS} {ARCH}\n{summary}\n\n{}", Backtrace::force_capture());
        let message = match save_report(&*disk, &report) {
            Ok(path) => format!("coinbox: {summary}\nThis is a bug. A report is in {}", escaped(path.display())),
            Err(error) => format!("{report}\nThis is a bug. {}", escaped(format_args!("{error:#}"))),
        };
        let _ = writeln!(io::stderr(), "{message}");
        super::console::show_if_unheard(message);
        std::process::abort();
    }));
}

fn summarise(panic: &PanicHookInfo<'_>) -> String {
    let thread = std::thread::current();
    let location = panic.location().map(ToString::to_string).unwrap_or_default();
    let message = escaped(panic.payload_as_str().unwrap_or_default());
    format!("thread '{}' panicked at {location}: {message}", thread.name().unwrap_or("unnamed"))
}

fn save_report(disk: &dyn Disk, report: &str) -> Result<PathBuf> {
    // The names hold the date, so the oldest come first.
    let mut earlier = disk.list(&disk.data_folder().join(CRASH_FOLDER)).unwrap_or_default();
    earlier.retain(|entry| entry.path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("crash-")));
    for old in earlier.iter().rev().skip(MAX_CRASH_REPORTS - 1) {
        let _ = disk.remove(&old.path);
    }
    let path = disk.dated_path(CRASH_FOLDER, "crash", "txt");
    disk.create_private(&path, report.as_bytes())?;
    Ok(path)
}

/// Returns `text` as one line that cannot steer a terminal.
fn escaped(text: impl Display) -> String {
    let mut line = String::new();
    for letter in text.to_string().chars() {
        if Name::allows(letter) {
            line.push(letter);
        } else {
            line.extend(letter.escape_default());
        }
    }
    line
}
