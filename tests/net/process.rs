//! A running program and what it prints.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const COINBOX: &str = env!("CARGO_BIN_EXE_coinbox");
/// Only a guard against a hang: nothing here is timed.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// It is killed when dropped.
pub struct Process {
    pub child: Child,
    lines: Receiver<String>,
    /// Of stdout and stderr, so far.
    pub printed: Vec<String>,
    _data: TempDir,
}

fn forward(stream: impl Read + Send + 'static, lines: Sender<String>) {
    std::thread::spawn(move || {
        BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| lines.send(line))
    });
}

impl Process {
    pub fn coinbox(arguments: &str) -> Self {
        Self::start(Command::new(COINBOX).args(arguments.split_whitespace()))
    }

    pub fn start(command: &mut Command) -> Self {
        let data = tempfile::tempdir().unwrap();
        command.current_dir(env!("CARGO_TARGET_TMPDIR"));
        command.env("COINBOX_DATA_DIR", data.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, (sender, lines)) = (command.spawn().unwrap(), mpsc::channel());
        forward(child.stdout.take().unwrap(), sender.clone());
        forward(child.stderr.take().unwrap(), sender);
        Self { child, lines, printed: Vec::new(), _data: data }
    }

    /// The first line that holds `words`, whenever it is or was printed.
    #[track_caller]
    pub fn line(&mut self, words: &str) -> String {
        let give_up_at = Instant::now() + PATIENCE;
        loop {
            if let Some(line) = self.printed.iter().find(|line| line.contains(words)) {
                return line.clone();
            }
            match self.lines.recv_timeout(give_up_at.saturating_duration_since(Instant::now())) {
                Ok(line) => self.printed.push(line),
                Err(_) => panic!("never printed {words:?}: {:#?}", self.printed),
            }
        }
    }

    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        serde_json::from_str(&self.line(&format!(r#""event":"{name}""#))).unwrap()
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> i32 {
        let give_up_at = Instant::now() + PATIENCE;
        while let Ok(line) = self.lines.recv_timeout(give_up_at.saturating_duration_since(Instant::now())) {
            self.printed.push(line);
        }
        assert!(Instant::now() < give_up_at, "never ended: {:#?}", self.printed);
        self.child.wait().unwrap().code().unwrap()
    }

    #[track_caller]
    pub fn fails_with(mut self, words: &str) {
        assert_eq!(self.exit_code(), 1, "{:#?}", self.printed);
        self.line(words);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
