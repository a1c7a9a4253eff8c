//! Zappy: the server's transcripts, the geometry, the AI, the parsers, the screens and the commands.

#[path = "../desktop/mod.rs"]
mod desktop;

mod ai;
mod check;
mod contest;
mod garbage;
mod geometry;
mod screens;
mod sockets;
mod transcripts;
mod workbench;

use std::time::{Duration, Instant};

use coinbox::games::zappy::ai::AiConfig;
use coinbox::games::zappy::loopback::LoopbackMatch;
use coinbox::games::zappy::rules::Torus;
use coinbox::games::zappy::server::Setup;
use coinbox::serve::ClientId;

/// Teams `a` and `b`, at one time unit a millisecond.
fn setup((width, height): (i32, i32), eggs: u32, seed: u64) -> Setup {
    Setup { frequency: 1000, ..Setup::new(Torus { width, height }, &["a", "b"], eggs, seed) }
}

/// A server with a GUI, whose other clients are played by the test.
struct Bench {
    table: LoopbackMatch,
    gui: ClientId,
    greeting: String,
}

impl Bench {
    fn new(size: (i32, i32), eggs: u32) -> Self {
        Self::with(&setup(size, eggs, 1), Vec::new())
    }

    fn with(setup: &Setup, teams: Vec<AiConfig>) -> Self {
        let mut table = LoopbackMatch::new(setup, teams, Instant::now());
        let gui = table.connect();
        let mut bench = Self { table, gui, greeting: String::new() };
        bench.greeting = bench.ask(gui, "GRAPHIC", 0);
        bench
    }

    fn join(&mut self, team: &str) -> ClientId {
        let client = self.table.connect();
        assert_eq!(self.ask(client, team, 0).lines().count(), 3);
        client
    }

    fn pass(&mut self, units: u64) {
        self.table.advance(Duration::from_millis(units));
    }

    fn heard(&mut self, client: ClientId) -> String {
        String::from_utf8_lossy(&self.table.take_replies(client)).into_owned()
    }

    fn news(&mut self) -> String {
        self.heard(self.gui)
    }

    /// All that the client has heard, so many units after it sent these lines.
    fn ask(&mut self, client: ClientId, lines: &str, units: u64) -> String {
        self.table.send(client, format!("{lines}\n").as_bytes());
        self.pass(units);
        self.heard(client)
    }

    /// The numbers in the answer to a GUI's request.
    fn numbers(&mut self, request: &str) -> Vec<i32> {
        self.news();
        self.ask(self.gui, request, 0).split_whitespace().filter_map(|word| word.parse().ok()).collect()
    }
}

/// Held by each test that times a server or loads the machine, so that they run one at a time.
#[cfg(unix)]
fn machine() -> std::sync::MutexGuard<'static, ()> {
    static MACHINE: std::sync::Mutex<()> = std::sync::Mutex::new(());
    MACHINE.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
