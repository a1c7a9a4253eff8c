//! Q War's entries, and both sides of its board.

use std::collections::VecDeque;
use std::net::Ipv4Addr;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Instant;

use anyhow::{Context as _, Result};
use coinbox::games::qwar::board::{Address, Boards, Outcome, Site};
use coinbox::games::qwar::scores::{Entry, PlayerKey, ScoreStore};
use coinbox::games::qwar::{Difficulty, Mode, Week, stage_of};
use coinbox::net::transport::Protocol;
use coinbox::net::{RpcClient, RpcConnection};
use coinbox::play::{LocalRound, add_bots};
use coinbox::sim::{Name, Skill};
use coinbox::store::Disk;
use ed25519_dalek::{Signer as _, SigningKey};

use crate::kit::{disk, joined, messages};

const MAP: &str = "as2 x\nx x";

fn boards_on(disk: &Arc<dyn Disk>) -> Boards {
    Boards::open(disk, Some(("Short", MAP.parse().unwrap())), Week::now()).unwrap()
}

/// A short run, which ends in defeat.
static ENTRY: LazyLock<Entry> = LazyLock::new(|| {
    let (key, mut players) = (PlayerKey::of(&*disk(&[])).unwrap(), Vec::new());
    add_bots(&mut players, 1, Skill::Dummy);
    let mut stage = stage_of("Short", MAP.parse().unwrap());
    stage.tuning = Mode::Classic.tuning(Difficulty::Hard);
    let mut round = LocalRound::start(stage.setup(players, key.seed(0), 0)).unwrap();
    round.run_to_end();
    Entry::sign(&round.replay(&stage), Name::new("Ann"), 0, &key).unwrap()
});

pub fn lines() -> Vec<Vec<u8>> {
    const FORMAT_1: &[u8] = include_bytes!(
        "../formats/data/scores/beefc1075ddcdb18-solo/5000-aa41c97f641d4586-d7b76407a8cff5b84edff66d.score"
    );
    [ENTRY.bytes(), FORMAT_1].map(|entry| entry[..entry.len() - 64].to_vec()).into()
}

/// The input is signed, as its forger would sign it.
pub fn entry(input: &[u8]) -> bool {
    static KEY: LazyLock<SigningKey> = LazyLock::new(|| {
        let secret = include_str!("../formats/data/player.key").lines().nth(1).unwrap();
        SigningKey::from_bytes(blake3::Hash::from_hex(secret).unwrap().as_bytes())
    });
    let (disk, bytes) = (disk(&[]), [input, &KEY.sign(input).to_bytes()].concat());
    let shelf = ScoreStore::at(&disk, "boards/main".as_ref()).unwrap();
    Entry::from_bytes(bytes).is_ok_and(|entry| shelf.admit(&entry).is_ok())
        && Site::new(1).render(&mut boards_on(&disk), "club", "/").is_some()
}

fn answer(boards: &mut Boards, question: &[u8]) -> Vec<u8> {
    let response = match boards.handle_request(Instant::now(), Ipv4Addr::LOCALHOST.into(), question) {
        Outcome::Respond(response) => response,
        Outcome::Check(run) => boards.finish_submission(run.check()),
    };
    response.to_bytes()
}

type Board = dyn FnMut(&[u8]) -> Option<Vec<u8>> + Send;

#[derive(Clone)]
struct Line(Arc<Mutex<Board>>);

impl RpcClient for Line {
    fn connect(&self, _: &str, _: u16, _: Protocol) -> Result<Box<dyn RpcConnection>> {
        Ok(Box::new(self.clone()))
    }
}

impl RpcConnection for Line {
    fn request(&mut self, question: &[u8]) -> Result<Vec<u8>> {
        self.0.lock().unwrap()(question).context("no answer")
    }
}

/// Sends a run and fetches the tables. True if a run came back.
fn visit(board: impl FnMut(&[u8]) -> Option<Vec<u8>> + Send + 'static) -> bool {
    let line = Line(Arc::new(Mutex::new(board)));
    let address: Address = "club/tuesday".parse().unwrap();
    let _ = address.submit(&ENTRY, &line);
    address.fetch(&ScoreStore::own(&disk(&[])).unwrap(), &line).is_ok_and(|fetched| fetched.added > 0)
}

pub fn talks() -> Vec<Vec<u8>> {
    let (mut boards, said) = (boards_on(&disk(&[])), Arc::new(Mutex::new(Vec::new())));
    let log = Arc::clone(&said);
    visit(move |question| {
        let answer = answer(&mut boards, question);
        log.lock().unwrap().extend([question.to_vec(), answer.clone()]);
        Some(answer)
    });
    vec![joined(&said.lock().unwrap())]
}

/// Questions, which a real board gets, by turns with answers, which a real game gets.
pub fn board(input: &[u8]) -> bool {
    let mut boards = boards_on(&disk(&[]));
    messages(input).step_by(2).for_each(|question| _ = answer(&mut boards, question));
    Site::new(1).render(&mut boards, "club", "/tuesday/");
    let mut answers = VecDeque::from_iter(messages(input).skip(1).step_by(2).map(<[u8]>::to_vec));
    visit(move |_| answers.pop_front())
}

/// Sends a run to a table that has this `senders.json`.
pub fn senders(bytes: &[u8]) -> bool {
    let disk = disk(&[]);
    let folder = ScoreStore::at(&disk, "boards/tuesday".as_ref()).unwrap().table_folder(&ENTRY.score.table());
    disk.write(&folder.join("senders.json"), bytes).unwrap();
    let mut boards = boards_on(&disk);
    visit(move |question| Some(answer(&mut boards, question)))
}
