//! The diagnostic log, and the report that a panic leaves.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use coinbox::platform::diagnostics::install_panic_hook;
use coinbox::platform::disk::Files;

const CRASH_IN: &str = "COINBOX_TEST_CRASH_IN";

#[inline(never)]
fn function_that_panics() {
    panic!("a peer said \x1b[2J");
}

/// Runs `test` again in a process of its own, in which it panics here, and returns that process's stderr.
fn stderr_of_crash(test: &str, data: &Path) -> String {
    if let Some(data) = env::var_os(CRASH_IN) {
        install_panic_hook(Arc::new(Files::new(Some(data.into())).unwrap()));
        // Were the process to go on without this thread, the test would pass and exit with 0.
        let _ = std::thread::spawn(function_that_panics).join();
        std::process::exit(0);
    }
    let mut child = Command::new(env::current_exe().unwrap());
    let output =
        child.args([test, "--nocapture"]).env(CRASH_IN, data).current_dir(data.parent().unwrap()).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_panic_leaves_a_report_with_a_backtrace_and_says_where() {
    let home = tempfile::tempdir().unwrap();
    let crashes = home.path().join("data/crashes");
    fs::create_dir_all(&crashes).unwrap();
    for number in 10..40 {
        fs::write(crashes.join(format!("crash-1999-{number}.txt")), "").unwrap();
    }
    let stderr = stderr_of_crash("a_panic_leaves_a_report", &home.path().join("data"));
    let path = Path::new(stderr.split_once("A report is in ").unwrap().1.trim());
    let report = fs::read_to_string(path).unwrap();
    assert_eq!(path.parent().unwrap(), crashes);
    for part in [env!("CARGO_PKG_VERSION"), "diagnostics.rs:", "a peer said \\u{1b}[2J", "::function_that_panics"] {
        assert!(report.contains(part), "{part} is not in {report}");
    }
    assert!(!stderr.contains('\x1b'));
    assert_eq!(fs::read_dir(&crashes).unwrap().count(), 20);
    assert!(crashes.join("crash-1999-39.txt").exists());
}

#[test]
fn a_report_that_cannot_be_saved_goes_to_stderr() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("data"), "not a folder").unwrap();
    let stderr = stderr_of_crash("a_report_that_cannot_be_saved", &home.path().join("data"));
    assert!(stderr.contains("::function_that_panics") && stderr.contains("cannot save"), "{stderr}");
}

#[test]
#[cfg(unix)]
fn the_log_is_off_by_default_keeps_out_of_stdout_and_escapes_names() {
    let home = tempfile::tempdir().unwrap();
    let simulate = |filter: Option<&str>| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_coinbox"));
        command.current_dir(home.path()).env_remove("COINBOX_LOG").envs(filter.map(|filter| ("COINBOX_LOG", filter)));
        command.args([
            "--data-dir",
            "da\x1b\nta",
            "simulate",
            "worms",
            "--bots",
            "2",
            "--json",
            "--record",
            "a.replay",
        ]);
        let output = command.output().unwrap();
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(simulate(None), "");
    let log = simulate(Some("debug"));
    assert!(log.contains("da\\u{1b}\\nta") && log.contains("DEBUG coinbox::platform::disk: saving a.replay"), "{log}");
}
