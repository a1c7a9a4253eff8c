//! The server's side: named sets of score tables, and the responses to games' requests.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};

use super::wire::{BoardName, Request, Response};
use crate::games::qwar::scores::{Entry, ScoreStore, ScoreTable, best_of};
use crate::games::qwar::{Map, Week, read_map};
use crate::net::{RateLimiter, rate_limit_key};
use crate::sim::Name;
use crate::store::Disk;

const MAX_BOARDS: usize = 64;
const MAX_PENDING_CHECKS: usize = 16;
const MAX_ADDRESSES: usize = 4096;
/// For one address: the burst, and the interval after it.
const SUBMISSION_RATE: (u32, Duration) = (10, Duration::from_secs(6));
const REQUEST_RATE: (u32, Duration) = (600, Duration::from_millis(100));

/// All the boards in a data folder.
pub struct Boards {
    disk: Arc<dyn Disk>,
    /// The map of every board that has no `map.txt` of its own; if none, the week's.
    map: Option<(Name, Map)>,
    boards: BTreeMap<BoardName, Vec<ScoreTable>>,
    limiters: HashMap<IpAddr, AddressLimiters>,
    pending_checks: usize,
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
    shelf: ScoreStore,
    entry: Entry,
    /// The board would be new, and there is no room for it.
    is_one_too_many: bool,
}

/// A run that has been refused, or has passed and is on the disk.
pub struct CheckedSubmission {
    board: BoardName,
    entry: Entry,
    table: Result<ScoreTable>,
}

impl Submission {
    /// Runs the replay, which takes up to a second, and stores the entry if it passes.
    pub fn check(self) -> CheckedSubmission {
        let admit = || {
            ensure!(!self.is_one_too_many, "there are {MAX_BOARDS} boards already");
            self.shelf.admit(&self.entry)?;
            Ok(self.shelf.table(&self.entry.score.map, self.entry.score.coop))
        };
        CheckedSubmission { table: admit(), board: self.board, entry: self.entry }
    }
}

impl Boards {
    /// Reads the boards. Also gives the files that do not count, each with its cause.
    pub fn open(disk: &Arc<dyn Disk>, map: Option<(Name, Map)>) -> Result<(Self, Vec<String>)> {
        let mut boards =
            Self { disk: Arc::clone(disk), map, boards: BTreeMap::new(), limiters: HashMap::new(), pending_checks: 0 };
        let folders = disk
            .list(&disk.data_folder().join("boards"))
            .unwrap_or_default()
            .into_iter()
            .filter(|entry| entry.is_folder);
        let names = folders.filter_map(|folder| folder.path.file_name()?.to_str()?.parse().ok());
        for name in names.chain([BoardName::default()]) {
            boards.map(&name)?;
            if !boards.boards.contains_key(&name) {
                boards.boards.insert(name.clone(), boards.shelf(&name)?.tables());
            }
        }
        let errors = boards.boards.values().flatten().flat_map(|table| table.errors.clone()).collect();
        Ok((boards, errors))
    }

    pub fn names(&self) -> impl Iterator<Item = &BoardName> {
        self.boards.keys()
    }

    /// The most lately played first. `None` if there is no such board.
    pub fn tables(&self, board: &BoardName) -> Option<&[ScoreTable]> {
        self.boards.get(board).map(Vec::as_slice)
    }

    /// The map that the board's players should fly now, and its title.
    pub fn map(&self, board: &BoardName) -> Result<(Name, Map)> {
        let own = self.folder(board).join("map.txt");
        match self.disk.stamp(&own) {
            Some(_) => Ok((Name::new(&board.to_string()), read_map(&*self.disk, &own)?)),
            None => Ok(self.map.clone().unwrap_or_else(|| (Name::new(&Week::now().to_string()), Week::now().map()))),
        }
    }

    /// Handles one message from a game.
    pub fn handle_request(&mut self, now: Instant, from: IpAddr, message: &[u8]) -> Outcome {
        self.try_handle_request(now, from, message).unwrap_or_else(|error| {
            log::debug!("refused a request from {from}: {error:#}");
            Outcome::Respond(refusal(&error))
        })
    }

    /// Puts a checked run in its table. Gives the response to send, and a line for the operator.
    pub fn finish_submission(
        &mut self,
        CheckedSubmission { board, entry, table }: CheckedSubmission,
    ) -> (Response, String) {
        self.pending_checks -= 1;
        let run = format!("{}'s {} on {board}", entry.score.name, entry.score.points);
        let table = match table {
            Ok(table) => table,
            Err(error) => return (refusal(&error), format!("Refused {run}: {error:#}")),
        };
        let rank = table.rank_of(entry.score.run).unwrap_or(0) as u32;
        let of = table.scores.len() as u32;
        let tables = self.boards.entry(board).or_default();
        tables.retain(|other| (&other.map, other.coop) != (&table.map, table.coop));
        tables.insert(0, table);
        (Response::Accepted { rank, of }, format!("Accepted {run}: number {rank} of {of}"))
    }

    fn try_handle_request(&mut self, now: Instant, from: IpAddr, message: &[u8]) -> Result<Outcome> {
        let (board, request): (BoardName, Request<'_>) =
            postcard::from_bytes(message).context("the question is damaged")?;
        self.check_rate(now, from, matches!(request, Request::Submit(_)))?;
        let tables = self.tables(&board).with_context(|| format!("there is no board called {board}"));
        Ok(Outcome::Respond(match request {
            Request::Index => {
                let runs = best_of(tables?);
                let (title, map) = self.map(&board).ok().context("its keeper's map cannot be read")?;
                Response::Index { title, map, runs }
            }
            Request::Entry(listed) => Response::Entry(
                self.shelf(&board)?.listed(&listed).ok().context("there is no such run")?.bytes().to_vec(),
            ),
            Request::Submit(bytes) => {
                ensure!(
                    self.pending_checks < MAX_PENDING_CHECKS,
                    "it is busy checking other runs; try again in a moment"
                );
                let entry = Entry::from_bytes(bytes.to_vec())?;
                let is_one_too_many = tables.is_err() && self.boards.len() >= MAX_BOARDS;
                let submission = Submission { shelf: self.shelf(&board)?, board, entry, is_one_too_many };
                self.pending_checks += 1;
                return Ok(Outcome::Check(Box::new(submission)));
            }
        }))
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

    fn shelf(&self, board: &BoardName) -> Result<ScoreStore> {
        ScoreStore::at(&self.disk, &self.folder(board))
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
        let ann = Player::new();
        let now = Instant::now();
        let boards = &mut Boards::open(&Player::new().disk, None).unwrap().0;
        let entry = ann.entry("Ann", 1);
        let first = ask(boards, now, 1, Request::Submit(entry.bytes())).unwrap_err();
        assert!(boards.finish_submission(first.check()).1.starts_with("Accepted Ann's"));
        let mut waiting =
            |from| (0..20).filter(|_| ask(boards, now, from, Request::Submit(entry.bytes())).is_err()).count();
        assert_eq!([waiting(1), waiting(2)], [9, MAX_PENDING_CHECKS - 9]);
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
