//! `coinbox zappy check`: testing somebody's server against both protocols.
//!
//! Each point has a server of its own, so that one fault fails few points. Where the subject allows two forms, both pass.

mod gui_points;
mod link;
mod player_points;
mod ritual_points;
mod trial;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use serde_json::json;

use self::link::{Mismatch, Outcome};
use self::trial::Trial;
use crate::launch::Printer;
use crate::platform::children::kill_orphans;
use crate::platform::interrupt;

const TIME_LIMIT: Duration = Duration::from_secs(18);
/// The least time that is left after a point has passed, so that a server is not failed for being slow to start.
const TIME_AFTER_A_PASS: Duration = Duration::from_secs(8);
/// Trials spend nearly all their time waiting.
const TRIALS_AT_ONCE: usize = 12;

/// One named thing that a server must do.
struct Point {
    name: &'static str,
    /// The server's `-f`.
    frequency: u32,
    test: fn(&mut Trial) -> Outcome,
}

impl Point {
    const fn new(name: &'static str, test: fn(&mut Trial) -> Outcome) -> Self {
        Self { name, frequency: 200, test }
    }

    const fn at_frequency(self, frequency: u32) -> Self {
        Self { frequency, ..self }
    }
}

/// The arguments of `coinbox zappy check`.
#[derive(clap::Args)]
pub struct Args {
    /// Test only the points whose names hold this
    #[arg(long, value_name = "WORDS")]
    only: Option<String>,
    /// Print a line of JSON for each point, and one for the totals
    #[arg(long)]
    json: bool,
    /// The server's program and its own arguments. It is run many times, with -p -x -y -n -c -f appended
    #[arg(required = true, trailing_var_arg = true, value_name = "SERVER")]
    server: Vec<String>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let deadline = Instant::now() + TIME_LIMIT;
        let all = [player_points::POINTS, gui_points::POINTS, ritual_points::POINTS].into_iter().flatten();
        let points: Vec<&Point> = all.filter(|point| point.name.contains(self.only.as_deref().unwrap_or(""))).collect();
        ensure!(!points.is_empty(), "no point's name holds those words");
        interrupt::watch(|| {})?;
        let first =
            Trial::start(&self.server, 100, deadline).with_context(|| format!("cannot run {}", self.server[0]))?;
        let failures = match { first }.connect() {
            Ok(_) => self.try_twice(&points, deadline),
            Err(mismatch) => vec![Some(mismatch); points.len()],
        };
        kill_orphans();
        ensure!(!interrupt::has_come(), "stopped");

        let printer = Printer { json: self.json };
        let mut failed = Vec::new();
        for (Point { name, .. }, failure) in points.iter().zip(failures) {
            if let Some(Mismatch { expected, got }) = failure {
                printer.say(format_args!("FAIL  {name}\n        expected {expected}\n        got      {got}"));
                printer.event(&json!({ "name": name, "ok": false, "expected": expected, "got": got }));
                failed.push(name);
            } else {
                printer.say(format_args!("ok    {name}"));
                printer.event(&json!({ "name": name, "ok": true }));
            }
        }
        let passed = points.len() - failed.len();
        printer.say(format_args!("{passed} of {} points passed.", points.len()));
        printer.event(&json!({ "passed": passed, "failed": failed }));
        ensure!(failed.is_empty(), "{} of the points failed; --only WORDS tries some again", failed.len());
        Ok(())
    }

    /// Gives each point's failure. One that fails is tried again if there is time, since a busy computer upsets timing.
    fn try_twice(&self, points: &[&Point], deadline: Instant) -> Vec<Option<Mismatch>> {
        let untried = Mismatch::new("a trial", "no time for one, as the server was too slow on other points");
        let failures = Mutex::new(vec![Some(untried); points.len()]);
        // It is taken from the end, where the longest are.
        let queue = Mutex::new((0..points.len()).map(|index| (index, true)).collect::<Vec<(usize, bool)>>());
        let latest_deadline = Mutex::new(deadline);
        let work = || -> Option<()> {
            loop {
                let deadline = *latest_deadline.lock().ok()?;
                if Instant::now() >= deadline || interrupt::has_come() {
                    return None;
                }
                let (index, is_first) = queue.lock().ok()?.pop()?;
                let failure = match Trial::start(&self.server, points[index].frequency, deadline) {
                    Ok(mut trial) => (points[index].test)(&mut trial).err().map(|mismatch| trial.with_exit(mismatch)),
                    Err(error) => Some(Mismatch::new("the server to start", error)),
                };
                if failure.is_none() {
                    let mut latest = latest_deadline.lock().ok()?;
                    *latest = (*latest).max(Instant::now() + TIME_AFTER_A_PASS);
                } else if is_first {
                    queue.lock().ok()?.insert(0, (index, false));
                }
                if is_first || failure.is_none() {
                    failures.lock().ok()?[index] = failure;
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..TRIALS_AT_ONCE {
                scope.spawn(work);
            }
        });
        failures.into_inner().unwrap_or_default()
    }
}
