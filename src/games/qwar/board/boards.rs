//! The server's side: its boards, and the responses to games' requests.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use super::club::{BoardMap, Club};
use super::quota;
use super::wire::{BoardName, Request, Response};
use crate::games::qwar::scores::{Entry, ScoreStore, ScoreTable};
use crate::games::qwar::{Map, Week};
use crate::net::{RateLimiter, rate_limit_key};
use crate::store::Disk;

/// Runs that wait to be checked: in all, and from one address.
const MAX_PENDING_CHECKS: usize = 16;
const MAX_PENDING_FROM_ONE: usize = 2;
const MAX_ADDRESSES: usize = 4096;
/// For one address: the burst, and the interval after it.
const SUBMISSION_RATE: (u32, Duration) = (10, Duration::from_secs(6));
const REQUEST_RATE: (u32, Duration) = (600, Duration::from_millis(100));

/// All the boards in a data folder.
pub struct Boards {
    disk: Arc<dyn Disk>,
    /// The map of every board that has no `map.txt` of its own; if none, the week's.
    common_map: Option<BoardMap>,
    week: Week,
    clubs: BTreeMap<BoardName, Club>,
    limiters: HashMap<IpAddr, AddressLimiters>,
    /// The sender of each run that is being checked.
    pending: Vec<IpAddr>,
    /// Lines for the keeper.
    log: Vec<String>,
}

/// What one address may still ask and submit.
struct AddressLimiters {
    requests: RateLimiter,
    submissions: RateLimiter,
    last_request: Instant,
}

/// What follows from a request.
pub enum Outcome {
    Respond(Response),
    /// A run to check on another thread, and then hand to [`Boards::finish_submission`].
    Check(Box<Submission>),
}

/// A run that a game has sent, before it is checked.
pub struct Submission {
    board: BoardName,
    from: IpAddr,
    disk: Arc<dyn Disk>,
    store: ScoreStore,
    entry: Entry,
}

/// A run that has been refused, or has passed and is on the disk.
pub struct CheckedSubmission {
    submission: Submission,
    table: Result<ScoreTable>,
}

impl Submission {
    /// Runs the replay, which takes up to a second, and stores the entry if it passes.
    pub fn check(self) -> CheckedSubmission {
        let admitted = quota::admit(&*self.disk, &self.store, &self.entry, self.from);
        CheckedSubmission { table: admitted.map(|()| self.store.table(&self.entry.score.table())), submission: self }
    }
}

impl Boards {
    /// Reads the boards. `common_map` is the map of `--map`, with its title.
    pub fn open(disk: &Arc<dyn Disk>, common_map: Option<(&str, Map)>, week: Week) -> Result<Self> {
        let mut boards = Self {
            disk: Arc::clone(disk),
            common_map: common_map.map(|(title, map)| BoardMap::new(title, map)),
            week,
            clubs: BTreeMap::new(),
            limiters: HashMap::new(),
            pending: Vec::new(),
            log: Vec::new(),
        };
        boards.load(&BoardName::default())?;
        boards.refresh_all();
        Ok(boards)
    }

    /// Says which week it is. Each board moves on to that week's map when it is next asked about.
    pub fn set_week(&mut self, week: Week) {
        self.week = week;
    }

    /// Takes the lines that the keeper has not been shown yet.
    pub fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log)
    }

    pub(super) fn clubs(&self) -> &BTreeMap<BoardName, Club> {
        &self.clubs
    }

    /// Takes up the folders that the keeper has made, and brings every board's map up to date.
    pub(super) fn refresh_all(&mut self) {
        let entries = self.disk.list(&self.disk.data_folder().join("boards")).unwrap_or_default();
        let folders =
            entries.iter().filter(|entry| entry.is_folder).filter_map(|entry| entry.path.file_name()?.to_str());
        let names =
            folders.filter_map(|folder| folder.parse::<BoardName>().ok().filter(|name| name.to_string() == folder));
        for name in names.chain([BoardName::default()]) {
            self.refresh(&name);
        }
    }

    /// The board of this name, up to date, if the keeper has made one.
    fn refresh(&mut self, name: &BoardName) -> Option<&mut Club> {
        if !self.clubs.contains_key(name) && self.disk.list(&self.folder(name)).is_ok() {
            self.load(name).unwrap_or_else(|error| self.log.push(format!("{error:#}")));
        }
        let club = self.clubs.get_mut(name)?;
        club.settle(&name.to_string(), self.common_map.as_ref(), self.week, &mut self.log);
        Some(club)
    }

    fn load(&mut self, name: &BoardName) -> Result<()> {
        let club = Club::open(&self.disk, &self.folder(name), self.week, &mut self.log)?;
        self.clubs.insert(name.clone(), club);
        Ok(())
    }

    /// Handles one message from a game.
    pub fn handle_request(&mut self, now: Instant, from: IpAddr, message: &[u8]) -> Outcome {
        self.try_handle_request(now, from, message).unwrap_or_else(|error| {
            log::debug!("refused a request from {from}: {error:#}");
            Outcome::Respond(refusal(&error))
        })
    }

    /// Puts a checked run in its table, and gives the response to send.
    pub fn finish_submission(&mut self, CheckedSubmission { submission, table }: CheckedSubmission) -> Response {
        let Submission { board, from, entry, .. } = submission;
        if let Some(index) = self.pending.iter().position(|&sender| sender == from) {
            self.pending.swap_remove(index);
        }
        let run = format!("{}'s {} on {board}", entry.score.name, entry.score.points);
        let table = match table {
            Ok(table) => table,
            Err(error) => {
                self.log.push(format!("Refused {run}: {error:#}"));
                return refusal(&error);
            }
        };
        let (rank, of) = (table.rank_of(entry.score.run).unwrap_or(0) as u32, table.scores.len() as u32);
        if let Some(club) = self.refresh(&board) {
            club.tables.retain(|other| other.id != table.id);
            club.tables.insert(0, table);
        }
        self.log.push(format!("Accepted {run}: number {rank} of {of}"));
        Response::Accepted { rank, of }
    }

    fn try_handle_request(&mut self, now: Instant, from: IpAddr, message: &[u8]) -> Result<Outcome> {
        let (board, request): (BoardName, Request<'_>) =
            postcard::from_bytes(message).context("the question is damaged")?;
        self.check_rate(now, from, matches!(request, Request::Submit(_)))?;
        let club = self.refresh(&board).with_context(|| format!("there is no board called {board}"));
        Ok(Outcome::Respond(match request {
            Request::Index => {
                let club = club?;
                let present = club.present().map_err(|cause| anyhow!("its keeper's map cannot be read: {cause}"))?;
                Response::Index { title: present.title.clone(), map: present.map.clone(), runs: club.listing(present) }
            }
            Request::Entry(listed) => {
                Response::Entry(club?.store.listed(&listed).ok().context("there is no such run")?.bytes().to_vec())
            }
            Request::Submit(bytes) => return self.begin_submission(board, from, Entry::from_bytes(bytes.to_vec())?),
        }))
    }

    fn begin_submission(&mut self, board: BoardName, from: IpAddr, entry: Entry) -> Result<Outcome> {
        if let Err(error) = self.check_map(&board, from, &entry.score.map) {
            self.log.push(format!("Refused {}'s {} on {board}: {error:#}", entry.score.name, entry.score.points));
            return Err(error);
        }
        let from = rate_limit_key(from);
        let waiting = self.pending.iter().filter(|&&sender| sender == from).count();
        ensure!(
            self.pending.len() < MAX_PENDING_CHECKS && waiting < MAX_PENDING_FROM_ONE,
            "it is busy checking other runs; try again in a moment"
        );
        let (disk, store) = (Arc::clone(&self.disk), ScoreStore::at(&self.disk, &self.folder(&board))?);
        self.pending.push(from);
        Ok(Outcome::Check(Box::new(Submission { board, from, disk, store, entry })))
    }

    /// Refuses a run on a map that was never the board's, and a new board from any PC but the keeper's.
    fn check_map(&self, board: &BoardName, from: IpAddr, fingerprint: &str) -> Result<()> {
        let present = match self.clubs.get(board) {
            Some(club) if club.map(fingerprint).is_some_and(|map| map.takes_runs) => return Ok(()),
            Some(club) => club.present().map_err(|cause| anyhow!("its keeper's map cannot be read: {cause}"))?.clone(),
            None if from.to_canonical().is_loopback() => {
                self.common_map.clone().unwrap_or_else(|| BoardMap::of_week(self.week))
            }
            None => bail!("there is no board called {board}, and only the keeper can make one, on the board's own PC"),
        };
        ensure!(
            present.fingerprint == fingerprint,
            "the board {board} takes runs on its own maps alone, and flies {} now; fetch the board to get that map",
            present.title
        );
        Ok(())
    }

    fn check_rate(&mut self, now: Instant, from: IpAddr, submits: bool) -> Result<()> {
        let from = rate_limit_key(from);
        if self.limiters.len() >= MAX_ADDRESSES {
            self.limiters.retain(|_, limiters| now - limiters.last_request < SUBMISSION_RATE.1 * SUBMISSION_RATE.0);
        }
        ensure!(
            self.limiters.len() < MAX_ADDRESSES || self.limiters.contains_key(&from),
            "it is busy; try again in a minute"
        );
        let limiters = self.limiters.entry(from).or_insert(AddressLimiters {
            requests: RateLimiter::new(REQUEST_RATE.0, REQUEST_RATE.1),
            submissions: RateLimiter::new(SUBMISSION_RATE.0, SUBMISSION_RATE.1),
            last_request: now,
        });
        limiters.last_request = now;
        let limiter = if submits { &mut limiters.submissions } else { &mut limiters.requests };
        ensure!(limiter.try_acquire(now), "too many at once; try again in a few seconds");
        Ok(())
    }

    fn folder(&self, board: &BoardName) -> PathBuf {
        self.disk.data_folder().join("boards").join(board.to_string())
    }
}

/// Makes a refusal that does not give away the server's paths.
fn refusal(error: &anyhow::Error) -> Response {
    if error.is::<std::io::Error>() { Response::refusal("it cannot use its disk") } else { Response::refusal(error) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::qwar::scores::testing::Player;

    fn ask(boards: &mut Boards, now: Instant, last: u8, request: Request) -> Result<Response, Box<Submission>> {
        let message = postcard::to_stdvec(&("club", request)).unwrap();
        match boards.handle_request(now, [127, 0, 0, last].into(), &message) {
            Outcome::Respond(response) => Ok(response),
            Outcome::Check(submission) => Err(submission),
        }
    }

    #[test]
    fn submissions_are_rationed_and_questions_are_answered_while_they_wait() {
        let (ann, keeper, now) = (Player::new(), Player::new(), Instant::now());
        let map = (*ann.run(1).setup.level).clone();
        let boards = &mut Boards::open(&keeper.disk, Some(("Short", map)), Week::now()).unwrap();
        let entry = ann.entry("Ann", 1);
        for _ in 0..SUBMISSION_RATE.0 {
            let submission = ask(boards, now, 1, Request::Submit(entry.bytes())).unwrap_err();
            boards.finish_submission(submission.check());
        }
        assert!(boards.take_log()[0].starts_with("Accepted Ann's"));
        let waiting =
            |from| (0..20).filter(|_| ask(boards, now, from, Request::Submit(entry.bytes())).is_err()).count();
        assert_eq!(Vec::from_iter((1..=10).map(waiting)), [0, 2, 2, 2, 2, 2, 2, 2, 2, 0]);
        assert!(matches!(ask(boards, now, 1, Request::Index), Ok(Response::Index { runs, .. }) if runs.len() == 1));
    }

    #[test]
    fn a_name_that_is_no_plain_word_is_refused() {
        assert_eq!("Tuesday Club".parse::<BoardName>().unwrap().to_string(), "tuesday-club");
        assert!(
            ["", "..", "a/b", "<b>", "nul", "é"]
                .iter()
                .all(|name| postcard::from_bytes::<BoardName>(&postcard::to_stdvec(name).unwrap()).is_err())
        );
    }
}
