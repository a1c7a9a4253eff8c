//! A Zappy server on a socket, with its recording and its logs.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, Write as _};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};

use super::flags::ServerFlags;
use crate::games::zappy::server::{Entry, Server, Setup, Topic};
use crate::launch::print_error;
use crate::platform::server::{Driver, LineLimits, Timing};
use crate::serve::Service as _;

const LIMITS: LineLimits = LineLimits {
    max_clients: 16_384,
    max_line_bytes: 8192,
    max_unsent_bytes: 16 << 20,
    max_unsent_bytes_in_all: 32 << 20,
    max_bytes_per_second: 1 << 20,
    max_bytes_per_turn: 8 << 10,
};
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
/// The logs are saved sooner when this much is waiting.
const MAX_UNSAVED_BYTES: usize = 4 << 20;

/// One match that is being served. If the disk fails, it goes on without its files.
pub struct Host {
    pub driver: Driver,
    pub server: Server,
    pub address: SocketAddr,
    teams: Vec<String>,
    is_verbose: bool,
    recording: Option<(PathBuf, File)>,
    log_dir: Option<PathBuf>,
    /// What is still to be added to each log, by the name of its file.
    unsaved_logs: BTreeMap<String, String>,
    unsaved_log_bytes: usize,
    saved_at: Instant,
    error: Option<anyhow::Error>,
}

impl Host {
    /// Begins to listen. No recording or log that exists already is written over.
    pub fn open(
        setup: &Setup,
        flags: &ServerFlags,
        port: u16,
        record: Option<&Path>,
        log_dir: Option<&Path>,
    ) -> Result<Self> {
        // At top speed a millisecond is ten time units. Under turbo, any delay would hold up the whole match.
        let mut driver = Driver::new(Timing { precise_timers: true, batch_turns: !setup.turbo })?;
        let address = driver.listen_tcp(SocketAddr::new(flags.bind, port), LIMITS)?;
        let mut server = Server::new(setup, Instant::now());
        server.journal.keeps_explanations = flags.verbose || log_dir.is_some();
        server.journal.keeps_lines = log_dir.is_some();
        if let Some(folder) = log_dir {
            let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
            let mut entries = entries.with_context(|| format!("cannot keep logs in {}", folder.display()))?.flatten();
            let has_logs = entries.any(|entry| entry.file_name().to_string_lossy().starts_with("player-"));
            ensure!(!has_logs, "{} holds the logs of another match; name another folder", folder.display());
        }
        let mut recording = None;
        if let Some(path) = record {
            let file = File::create_new(path).with_context(|| format!("cannot record in {}", path.display()))?;
            recording = Some((path.to_owned(), file));
            server.record();
        }
        Ok(Self {
            driver,
            server,
            address,
            teams: setup.teams.clone(),
            is_verbose: flags.verbose,
            recording,
            log_dir: log_dir.map(Path::to_owned),
            unsaved_logs: BTreeMap::new(),
            unsaved_log_bytes: 0,
            saved_at: Instant::now(),
            error: None,
        })
    }

    /// Runs one turn of the server, waiting at most `max_wait`.
    pub fn turn(&mut self, max_wait: Option<Duration>) -> Result<()> {
        let has_unsaved =
            self.unsaved_log_bytes > 0 || self.server.recording().as_ref().is_some_and(|bytes| !bytes.is_empty());
        self.driver.turn(&mut self.server, max_wait.into_iter().chain(has_unsaved.then_some(SAVE_INTERVAL)).min())?;
        self.read_journal();
        let has_files = self.recording.is_some() || self.log_dir.is_some();
        if has_files && (self.saved_at.elapsed() >= SAVE_INTERVAL || self.unsaved_log_bytes > MAX_UNSAVED_BYTES) {
            self.save();
        }
        Ok(())
    }

    /// Brings the match and its files up to date. The error is that of any file which was cut short.
    pub fn finish(&mut self) -> Result<()> {
        self.server.wake(Instant::now(), self.driver.outbox());
        self.read_journal();
        self.save();
        self.error.take().map_or(Ok(()), Err)
    }

    fn read_journal(&mut self) {
        let mut said = String::new();
        for Entry { unit, topic, player, text } in self.server.journal.take() {
            let mark = match topic {
                Topic::Explanation => "",
                Topic::Warning => "warning: ",
                Topic::Received => "> ",
                Topic::Sent => "< ",
            };
            // Writing to a string cannot fail.
            if topic == Topic::Warning || (topic == Topic::Explanation && self.is_verbose) {
                let who = player.map_or_else(String::new, |(number, team)| format!("#{number} {}: ", self.teams[team]));
                let _ = writeln!(said, "[{unit}] {mark}{who}{text}");
            }
            if self.log_dir.is_some() {
                let name = player.map_or("server.log".to_owned(), |(number, _)| format!("player-{number}.log"));
                let _ = writeln!(self.unsaved_logs.entry(name).or_default(), "[{unit}] {mark}{text}");
                self.unsaved_log_bytes += text.len() + 16;
            }
        }
        if !said.is_empty() {
            let _ = io::stderr().write_all(said.as_bytes());
        }
    }

    fn save(&mut self) {
        self.saved_at = Instant::now();
        if let Some(((path, file), bytes)) = self.recording.as_mut().zip(self.server.recording().as_mut())
            && let Err(error) = file.write_all(&std::mem::take(bytes))
        {
            self.error = Some(report_failure(path, error));
            *self.server.recording() = None;
        }
        self.unsaved_log_bytes = 0;
        for (name, text) in std::mem::take(&mut self.unsaved_logs) {
            let Some(path) = self.log_dir.as_ref().map(|folder| folder.join(name)) else { return };
            let file = File::options().append(true).create(true).open(&path);
            if let Err(error) = file.and_then(|mut file| file.write_all(text.as_bytes())) {
                self.error = Some(report_failure(&path, error));
                self.log_dir = None;
            }
        }
    }
}

fn report_failure(path: &Path, error: io::Error) -> anyhow::Error {
    print_error(format_args!("{}: {error}; the match goes on without it", path.display()));
    anyhow::Error::new(error).context(format!("{} was cut short", path.display()))
}
