//! Running other people's programs so that none of their processes is left behind.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// A program and the processes that it starts. All are killed when this is dropped.
pub struct ProcessGroup(Child);

impl ProcessGroup {
    /// Starts the program. On Linux it also dies with the thread that calls this, however that ends.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(target_os = "linux")]
        {
            use rustix::process::{Signal, getpid, set_child_subreaper, set_parent_process_death_signal};
            // Processes that leave the group become this program's children, for `kill_orphans` to find.
            set_child_subreaper(Some(getpid()))?;
            let die_with_parent = || Ok(set_parent_process_death_signal(Some(Signal::KILL))?);
            // SAFETY: the closure makes one system call, and neither allocates nor locks.
            unsafe { std::os::unix::process::CommandExt::pre_exec(command, die_with_parent) };
        }
        command.spawn().map(Self)
    }

    /// How the program itself ended, if it has.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.0.try_wait().ok().flatten()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Each call fails only if the processes have ended already.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        #[cfg(windows)]
        let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &self.0.id().to_string()]).output();
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The command that has the system's shell run `line`, with the arguments that are added to it appended.
pub fn shell_command(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(command.arg("/C"), line);
    #[cfg(not(windows))]
    command.args(["-c", &format!("{} \"$@\"", line.trim_end()), "sh"]);
    command
}

/// On Linux, kills the processes that had left their groups. Call it when every [`ProcessGroup`] has been dropped.
pub fn kill_orphans() {
    #[cfg(target_os = "linux")]
    while let orphans @ [_, ..] = &own_children()[..] {
        use rustix::process::{Signal, WaitOptions, kill_process, waitpid};
        for &orphan in orphans {
            if kill_process(orphan, Signal::KILL).and_then(|()| waitpid(Some(orphan), WaitOptions::empty())).is_err() {
                return;
            }
        }
    }
}

#[cfg(target_os = "linux")]
fn own_children() -> Vec<rustix::process::Pid> {
    let child = |entry: std::fs::DirEntry| {
        let pid: i32 = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read_to_string(entry.path().join("stat")).ok()?;
        // After the name in brackets come the state and the parent.
        let parent: u32 = stat.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()?;
        rustix::process::Pid::from_raw(pid).filter(|_| parent == std::process::id())
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}
