//! Being asked to stop: Ctrl-C, or on Unix also `kill` and the closing of the terminal.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context as _, Result};

/// What a shell reports of a program that Ctrl-C killed.
const KILLED: i32 = 130;

static ASKED: AtomicBool = AtomicBool::new(false);

/// From now on, being asked to stop sets [`has_come`] and calls `wake`. Being asked again ends the program at once.
pub fn watch(wake: impl Fn() + Send + 'static) -> Result<()> {
    let handler = move || if ASKED.swap(true, Ordering::SeqCst) { std::process::exit(KILLED) } else { wake() };
    ctrlc::set_handler(handler).context("cannot watch for Ctrl-C")?;
    #[cfg(unix)]
    treat_like_ctrl_c([libc::SIGTERM, libc::SIGHUP]);
    Ok(())
}

pub fn has_come() -> bool {
    ASKED.load(Ordering::SeqCst)
}

/// A signal that is ignored stays so. ctrlc's own `termination` feature would end a server run under `nohup`.
#[cfg(unix)]
fn treat_like_ctrl_c(signals: [libc::c_int; 2]) {
    // SAFETY: zeros are a valid `sigaction`, each pointer is null or to a live local, and ctrlc's handler takes any signal.
    unsafe {
        let (mut ctrl_c, mut own): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        libc::sigaction(libc::SIGINT, std::ptr::null(), &mut ctrl_c);
        for signal in signals {
            libc::sigaction(signal, std::ptr::null(), &mut own);
            if own.sa_sigaction != libc::SIG_IGN {
                libc::sigaction(signal, &ctrl_c, std::ptr::null_mut());
            }
        }
    }
}
