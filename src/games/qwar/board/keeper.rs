//! The board's side: named sets of tables, and its answers. Checking a run is handed out as a
//! [`Submission`], to be done beside the loop.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};

use super::wire::{Answer, BoardName, Question};
use crate::games::qwar::scores::{Entry, Shelf, Table, best_of};
use crate::games::qwar::{Map, Week, read_map};
use crate::net::{RateLimiter, rate_limit_key};
use crate::sim::Name;
use crate::store::Disk;

const MAX_BOARDS: usize = 64;
const MAX_WAITING: usize = 16;
const MAX_ADDRESSES: usize = 4096;
/// From one address: so many at once, and then one in this time.
const SUBMISSIONS: (u32, Duration) = (10, Duration::from_secs(6));
const QUESTIONS: (u32, Duration) = (600, Duration::from_millis(100));

pub struct Keeper {
    disk: Arc<dyn Disk>,
    /// The map of every board that has no `map.txt` of its own; if none, the week's.
    map: Option<(Name, Map)>,
    boards: BTreeMap<BoardName, Vec<Table>>,
    /// What each address may still ask and submit, and when it was last heard.
    allowances: HashMap<IpAddr, ([RateLimiter; 2], Instant)>,
    waiting: usize,
}

pub struct Submission {
    board: BoardName,
    shelf: Shelf,
    entry: Entry,
    /// The board would be new, and there is no room for it.
    is_one_too_many: bool,
}

pub struct Checked {
    board: BoardName,
    entry: Entry,
    table: Result<Table>,
}

impl Submission {
    /// Takes up to a second. The entry is on the disk before this says that it was accepted.
    pub fn check(self) -> Checked {
        let admit = || {
            ensure!(!self.is_one_too_many, "there are {MAX_BOARDS} boards already");
            self.shelf.admit(&self.entry)?;
            Ok(self.shelf.table(&self.entry.score.map, self.entry.score.coop))
        };
        Checked { table: admit(), board: self.board, entry: self.entry }
    }
}

impl Keeper {
    /// Also gives the files that do not count, each with its cause.
    pub fn open(disk: &Arc<dyn Disk>, map: Option<(Name, Map)>) -> Result<(Self, Vec<String>)> {
        let mut keeper =
            Self { disk: Arc::clone(disk), map, boards: BTreeMap::new(), allowances: HashMap::new(), waiting: 0 };
        let folders = disk
            .list(&disk.data_folder().join("boards"))
            .unwrap_or_default()
            .into_iter()
            .filter(|entry| entry.is_folder);
        let names = folders.filter_map(|folder| folder.path.file_name()?.to_str()?.parse().ok());
        for name in names.chain([BoardName::default()]) {
            keeper.map(&name)?;
            if !keeper.boards.contains_key(&name) {
                keeper.boards.insert(name.clone(), keeper.shelf(&name)?.tables());
            }
        }
        let errors = keeper.boards.values().flatten().flat_map(|table| table.errors.clone()).collect();
        Ok((keeper, errors))
    }

    pub fn names(&self) -> impl Iterator<Item = &BoardName> {
        self.boards.keys()
    }

    /// The most lately played first. `None` if there is no such board.
    pub fn tables(&self, board: &BoardName) -> Option<&[Table]> {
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

    /// The answer to send, or else a run to check and then hand to [`Keeper::checked`].
    pub fn hear(&mut self, now: Instant, from: IpAddr, message: &[u8]) -> Result<Vec<u8>, Box<Submission>> {
        match self.consider(now, from, message) {
            Ok(heard) => heard.map(|answer| answer.to_bytes()),
            Err(why) => Ok(public(&why).to_bytes()),
        }
    }

    /// Gives the answer to send, and a line for the keeper.
    pub fn checked(&mut self, Checked { board, entry, table }: Checked) -> (Vec<u8>, String) {
        self.waiting -= 1;
        let run = format!("{}'s {} on {board}", entry.score.name, entry.score.points);
        let table = match table {
            Ok(table) => table,
            Err(why) => return (public(&why).to_bytes(), format!("Refused {run}: {why:#}")),
        };
        let (rank, of) = (table.rank_of(entry.score.run).unwrap_or(0) as u32, table.scores.len() as u32);
        let tables = self.boards.entry(board).or_default();
        tables.retain(|other| (&other.map, other.coop) != (&table.map, table.coop));
        tables.insert(0, table);
        (Answer::Accepted { rank, of }.to_bytes(), format!("Accepted {run}: number {rank} of {of}"))
    }

    fn consider(&mut self, now: Instant, from: IpAddr, message: &[u8]) -> Result<Result<Answer, Box<Submission>>> {
        let (board, question): (BoardName, Question<'_>) =
            postcard::from_bytes(message).context("the question is damaged")?;
        self.ration(now, from, matches!(question, Question::Submit(_)))?;
        let tables = self.tables(&board).with_context(|| format!("there is no board called {board}"));
        Ok(Ok(match question {
            Question::Index => {
                let (runs, (title, map)) =
                    (best_of(tables?), self.map(&board).ok().context("its keeper's map cannot be read")?);
                Answer::Index { title, map, runs }
            }
            Question::Entry(listed) => Answer::Entry(
                self.shelf(&board)?.listed(&listed).ok().context("there is no such run")?.bytes().to_vec(),
            ),
            Question::Submit(bytes) => {
                ensure!(self.waiting < MAX_WAITING, "it is busy checking other runs; try again in a moment");
                let (entry, is_one_too_many) =
                    (Entry::from_bytes(bytes.to_vec())?, tables.is_err() && self.boards.len() >= MAX_BOARDS);
                let submission = Submission { shelf: self.shelf(&board)?, board, entry, is_one_too_many };
                self.waiting += 1;
                return Ok(Err(Box::new(submission)));
            }
        }))
    }

    fn ration(&mut self, now: Instant, from: IpAddr, submits: bool) -> Result<()> {
        let from = rate_limit_key(from);
        if self.allowances.len() >= MAX_ADDRESSES {
            self.allowances.retain(|_, (_, heard)| now - *heard < SUBMISSIONS.1 * SUBMISSIONS.0);
        }
        ensure!(
            self.allowances.len() < MAX_ADDRESSES || self.allowances.contains_key(&from),
            "it is busy; try again in a minute"
        );
        let fresh = || ([QUESTIONS, SUBMISSIONS].map(|(max, every)| RateLimiter::new(max, every)), now);
        let (allowances, heard) = self.allowances.entry(from).or_insert_with(fresh);
        *heard = now;
        ensure!(allowances[usize::from(submits)].try_acquire(now), "too many at once; try again in a few seconds");
        Ok(())
    }

    fn folder(&self, board: &BoardName) -> PathBuf {
        self.disk.data_folder().join("boards").join(board.to_string())
    }

    fn shelf(&self, board: &BoardName) -> Result<Shelf> {
        Shelf::at(&self.disk, &self.folder(board))
    }
}

/// A stranger is not told the keeper's paths.
fn public(why: &anyhow::Error) -> Answer {
    if why.is::<std::io::Error>() { Answer::refusal("it cannot use its disk") } else { Answer::refusal(why) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::qwar::scores::testing::Player;

    fn ask(keeper: &mut Keeper, now: Instant, last: u8, question: Question) -> Result<Answer, Box<Submission>> {
        let message = postcard::to_stdvec(&("club", question)).unwrap();
        keeper.hear(now, [127, 0, 0, last].into(), &message).map(|answer| postcard::from_bytes(&answer).unwrap())
    }

    #[test]
    fn submissions_are_rationed_and_questions_are_answered_while_they_wait() {
        let (ann, now) = (Player::new(), Instant::now());
        let (keeper, entry) = (&mut Keeper::open(&Player::new().disk, None).unwrap().0, ann.entry("Ann", 1));
        let first = ask(keeper, now, 1, Question::Submit(entry.bytes())).unwrap_err();
        assert!(keeper.checked(first.check()).1.starts_with("Accepted Ann's"));
        let mut waiting =
            |from| (0..20).filter(|_| ask(keeper, now, from, Question::Submit(entry.bytes())).is_err()).count();
        assert_eq!([waiting(1), waiting(2)], [9, MAX_WAITING - 9]);
        assert!(matches!(ask(keeper, now, 1, Question::Index), Ok(Answer::Index { runs, .. }) if runs.len() == 1));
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
