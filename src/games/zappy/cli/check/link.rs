//! One connection to the server under test, and what it is for an answer to be wrong.

use std::collections::VecDeque;
use std::fmt::{Debug, Display};
use std::time::{Duration, Instant};

use crate::platform::interrupt;
use crate::platform::line_client::LineClient;

/// How long an answer may take beyond its delay.
pub const PATIENCE: Duration = Duration::from_millis(1800);
const MAX_SHOWN_LETTERS: usize = 200;

/// The way in which a point failed.
#[derive(Clone)]
pub struct Mismatch {
    pub expected: String,
    pub got: String,
}

/// The result of one step of a check.
pub type Outcome<T = ()> = Result<T, Mismatch>;

impl Mismatch {
    pub fn new(expected: impl Display, got: impl Display) -> Self {
        Self { expected: expected.to_string(), got: got.to_string().chars().take(MAX_SHOWN_LETTERS).collect() }
    }
}

/// Fails unless `holds`. What was got is shown with its control codes spelt out.
pub fn require(holds: bool, expected: impl Display, got: impl Debug) -> Outcome {
    if holds { Ok(()) } else { Err(Mismatch::new(expected, format_args!("{got:?}"))) }
}

/// The numbers in a line, with or without their `#`.
pub fn numbers(line: &str) -> Vec<i32> {
    line.split_whitespace().filter_map(|word| word.trim_start_matches('#').parse().ok()).collect()
}

/// A connection that is read a line at a time.
pub struct Link {
    client: LineClient,
    lines: VecDeque<String>,
    pub is_open: bool,
    /// Nothing is waited for past this.
    deadline: Instant,
    last_sent: String,
}

impl Link {
    pub fn open(port: u16, deadline: Instant) -> Option<Self> {
        let client = LineClient::connect("127.0.0.1", port, 1).ok()?;
        Some(Self { client, lines: VecDeque::new(), is_open: true, deadline, last_sent: "connecting".to_owned() })
    }

    pub fn write(&mut self, text: &str) {
        self.client.send(0, &mut text.as_bytes().to_vec());
    }

    pub fn send(&mut self, line: &str) {
        self.last_sent = format!("{line:?}");
        self.write(&format!("{line}\n"));
    }

    /// The next line, if one comes by `until`.
    pub fn next_by(&mut self, until: Instant) -> Option<String> {
        let left = until.min(self.deadline).checked_duration_since(Instant::now());
        let until = Instant::now() + left.filter(|_| !interrupt::has_come())?;
        while self.lines.is_empty() && self.is_open {
            self.read(until.checked_duration_since(Instant::now())?);
        }
        self.lines.pop_front()
    }

    fn read(&mut self, max_wait: Duration) {
        if self.is_open && self.client.wait(max_wait).is_ok_and(|ready| !ready.is_empty()) {
            let lines = &mut self.lines;
            self.is_open = self.client.read(0, &mut |line| lines.push_back(String::from_utf8_lossy(line).into()));
        }
    }

    /// The lines that have come, without waiting.
    pub fn drain(&mut self) -> impl Iterator<Item = String> {
        self.read(Duration::ZERO);
        self.lines.drain(..)
    }

    pub fn next_within(&mut self, time: Duration) -> Option<String> {
        self.next_by(Instant::now() + time)
    }

    /// The failure of a line to come.
    pub fn silence(&self, expected: impl Display) -> Mismatch {
        let got = if !self.is_open {
            "a closed connection"
        } else if Instant::now() >= self.deadline {
            "nothing before the check's time ran out"
        } else {
            "nothing"
        };
        Mismatch::new(format_args!("{expected} after {}", self.last_sent), got)
    }

    pub fn next(&mut self, expected: impl Display) -> Outcome<String> {
        self.next_within(PATIENCE).ok_or_else(|| self.silence(expected))
    }

    /// The next line must be this, after at most `delay`.
    pub fn expect_after(&mut self, delay: Duration, expected: &str) -> Outcome {
        let line = self.next_within(delay + PATIENCE).ok_or_else(|| self.silence(format_args!("{expected:?}")))?;
        require(line.trim_end() == expected, format_args!("{expected:?} after {}", self.last_sent), line)
    }

    pub fn expect(&mut self, expected: &str) -> Outcome {
        self.expect_after(Duration::ZERO, expected)
    }

    pub fn ask(&mut self, line: &str) -> Outcome<String> {
        self.send(line);
        self.next("an answer")
    }

    /// Sends a line whose answer must be this.
    pub fn exchange(&mut self, line: &str, expected: &str) -> Outcome {
        self.send(line);
        self.expect(expected)
    }
}
