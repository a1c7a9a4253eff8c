//! Q War's board, on a pretend clock and calendar, with strangers at pretend addresses.

use std::fs;
use std::net::IpAddr;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use coinbox::games::qwar::board::{Address, Boards, Outcome, Site};
use coinbox::games::qwar::scores::{Entry, ScoreStore};
use coinbox::games::qwar::{Difficulty, Map, Mode, Week, stage_of};
use coinbox::net::transport::Protocol;
use coinbox::net::{RpcClient, RpcConnection};
use coinbox::platform::disk::Files;
use coinbox::play::{LocalRound, Stage, add_bots};
use coinbox::sim::{Name, Skill};
use coinbox::store::Disk;
use tempfile::{TempDir, tempdir};

const KEEPER: [u8; 4] = [127, 0, 0, 1];
const STRANGER: [u8; 4] = [192, 0, 2, 7];
const MEMBER: [u8; 4] = [192, 0, 2, 8];

fn disk(home: &Path) -> Arc<dyn Disk> {
    Arc::new(Files::new(Some(home.into())).unwrap())
}

fn week(number: u8) -> Week {
    format!("2026-W{number}").parse().unwrap()
}

struct Player(TempDir);

impl Player {
    fn new() -> Self {
        Self(tempdir().unwrap())
    }

    fn store(&self) -> ScoreStore {
        ScoreStore::own(&disk(self.0.path())).unwrap()
    }

    /// A run that is soon lost, under a file's name.
    fn run(&self, map: &Map, skill: Skill, seed: u64) -> Entry {
        let tuning = Mode::Frontier.tuning(Difficulty::Hard);
        let (stage, mut players, store) = (Stage { tuning, ..stage_of("week", map.clone()) }, Vec::new(), self.store());
        add_bots(&mut players, 1, skill);
        let mut round = LocalRound::start(stage.setup(players, store.key().seed(seed), 0)).unwrap();
        round.run_to_end();
        Entry::sign(&round.replay(&stage), Name::new("Ann"), 0, store.key()).unwrap()
    }
}

/// A server, and the address from which it is being called.
#[derive(Clone)]
struct Server {
    state: Arc<Mutex<(Boards, Instant)>>,
    from: IpAddr,
}

impl RpcClient for Server {
    fn connect(&self, _: &str, _: u16, _: Protocol) -> Result<Box<dyn RpcConnection>> {
        Ok(Box::new(self.clone()))
    }
}

impl RpcConnection for Server {
    fn request(&mut self, request: &[u8]) -> Result<Vec<u8>> {
        let (boards, now) = &mut *self.state.lock().unwrap();
        // A patient stranger is never stopped by a rate limit.
        *now += Duration::from_secs(10);
        Ok(match boards.handle_request(*now, self.from, request) {
            Outcome::Respond(response) => response.to_bytes(),
            Outcome::Check(submission) => boards.finish_submission(submission.check()).to_bytes(),
        })
    }
}

impl Server {
    fn open(home: &TempDir, week: Week) -> Self {
        let boards = Boards::open(&disk(home.path()), None, week).unwrap();
        Self { state: Arc::new(Mutex::new((boards, Instant::now()))), from: MEMBER.into() }
    }

    /// Gives the refusal, or the rank.
    fn send(&self, from: [u8; 4], board: &str, entry: &Entry) -> String {
        let (address, caller): (Address, _) =
            (format!("club/{board}").parse().unwrap(), Self { from: from.into(), ..self.clone() });
        address.submit(entry, &caller).map_or_else(|error| error.to_string(), |(rank, of)| format!("{rank} of {of}"))
    }

    fn page(&self, path: &str) -> String {
        let page = Site::new(5100).render(&mut self.state.lock().unwrap().0, "club.example", path);
        String::from_utf8_lossy(&page.unwrap().body).into_owned()
    }
}

#[test]
fn only_the_keepers_own_pc_makes_a_board_and_only_on_its_map() {
    let (home, ann) = (tempdir().unwrap(), Player::new());
    let server = Server::open(&home, week(10));
    let (honest, tiny) =
        (ann.run(&week(10).map(), Skill::Dummy, 1), ann.run(&"x x\nx x".parse().unwrap(), Skill::Dummy, 1));
    assert!(server.send(STRANGER, "junk", &honest).contains("only the keeper can make one"));
    assert!(server.send(KEEPER, "junk", &tiny).contains("its own maps alone, and flies 2026-W10 now"));
    assert!(server.send(STRANGER, "main", &tiny).contains("its own maps alone"));
    assert!(!home.path().join("boards/junk").exists());
    assert_eq!(server.send(KEEPER, "tuesday", &honest), "1 of 1");
    fs::create_dir(home.path().join("boards/friday")).unwrap();
    assert_eq!(server.send(STRANGER, "friday", &honest), "1 of 1");
}

#[test]
fn a_board_crosses_a_change_of_week_and_keeps_the_earlier_ones_in_order() {
    let (home, ann, bob) = (tempdir().unwrap(), Player::new(), Player::new());
    let run = |number: u8| ann.run(&week(number).map(), Skill::Dummy, 1);
    let server = Server::open(&home, week(10));
    assert_eq!(server.send(MEMBER, "main", &run(10)), "1 of 1");
    assert!([9, 11].iter().all(|&number| server.send(MEMBER, "main", &run(number)).contains("its own maps alone")));

    server.state.lock().unwrap().0.set_week(week(11));
    assert_eq!(server.send(MEMBER, "main", &run(11)), "1 of 1");
    let fetched = "club".parse::<Address>().unwrap().fetch(&bob.store(), &server).unwrap();
    assert_eq!((&*fetched.title, fetched.map, fetched.added), ("2026-W11", week(11).map(), 2));
    let mut titles = Vec::from_iter(bob.store().tables().iter().map(|table| table.title()));
    titles.sort();
    assert_eq!(titles, ["2026-W10", "2026-W11"]);

    // It is off for a while, and a late run still counts.
    let server = Server::open(&home, week(14));
    assert_eq!(server.send(MEMBER, "main", &run(12)), "1 of 1");
    let page = server.page("/");
    let (present, index) = page.split_once("Earlier weeks").unwrap();
    let places = ["2026-W13", "2026-W12", "2026-W11", "2026-W10"].map(|title| index.find(title).unwrap());
    assert!(
        places.is_sorted() && present.contains("2026-W14") && present.contains("qwar fetch club.example/main"),
        "{page}"
    );
    let folder = format!("/main/{}/", week(10).map().fingerprint());
    assert!(
        index.contains(&format!("{folder}map.png")) && server.page(&folder).contains("2026-W10</bdi>, Frontier, solo")
    );
    assert_eq!(server.page(&format!("{folder}map.txt")).parse(), Ok(week(10).map()));
}

#[test]
fn no_key_and_no_address_takes_more_than_its_share_even_over_a_restart() {
    let (home, ann, map) = (tempdir().unwrap(), Player::new(), week(10).map());
    let mut runs = Vec::from_iter((0..5).map(|seed| ann.run(&map, Skill::Easy, seed)));
    runs.sort_by_key(|entry| entry.score.points);
    let server = Server::open(&home, week(10));
    let answers = [1, 2, 3, 0, 4].map(|index| server.send(STRANGER, "main", &runs[index]));
    assert!(answers[2] == "1 of 3" && answers[3].contains("best 3 runs") && answers[4] == "1 of 3", "{answers:?}");

    let newcomer = || Player::new().run(&map, Skill::Dummy, 0);
    assert!((0..15).all(|_| server.send(STRANGER, "main", &newcomer()).contains(" of ")));
    let server = Server::open(&home, week(10));
    assert!(
        server.send(STRANGER, "main", &newcomer()).contains("16 players have entered this table from your address")
    );
    assert!(server.send(MEMBER, "main", &newcomer()).ends_with("of 19"));
}

#[test]
fn a_fetch_brings_the_present_table_past_many_newer_ones_and_into_a_full_folder() {
    let (home, ann, bob) = (tempdir().unwrap(), Player::new(), Player::new());
    let server = Server::open(&home, week(10));
    server.send(MEMBER, "main", &ann.run(&week(10).map(), Skill::Dummy, 0));
    for table in 0..1000 {
        fs::create_dir_all(bob.0.path().join(format!("scores/{table:016x}-solo"))).unwrap();
    }
    let file = home.path().join("boards/main/map.txt");
    for rows in 2..6 {
        fs::write(&file, "x a\n".repeat(rows)).unwrap();
        assert_eq!(
            server.send(MEMBER, "main", &ann.run(&"x a\n".repeat(rows).parse().unwrap(), Skill::Dummy, 0)),
            "1 of 1"
        );
    }
    fs::remove_file(file).unwrap();
    assert_eq!("club".parse::<Address>().unwrap().fetch(&bob.store(), &server).unwrap().added, 1);
    assert!(bob.store().tables().iter().any(|table| table.scores.len() == 1 && table.title() == "2026-W10"));
}

#[test]
fn a_typo_in_a_boards_map_is_named_on_its_page_and_once_in_the_log() {
    let home = tempdir().unwrap();
    let (server, file) = (Server::open(&home, week(10)), home.path().join("boards/main/map.txt"));
    fs::write(&file, "x a\nx z").unwrap();
    for path in ["/", "/main/map.txt"] {
        let page = server.page(path);
        assert!(page.contains("map.txt: row 2, column 2") && !page.contains(home.path().to_str().unwrap()), "{page}");
    }
    let log = server.state.lock().unwrap().0.take_log();
    assert!(log.len() == 1 && log[0].contains("map.txt: row 2, column 2"), "{log:?}");
    fs::write(&file, "x a\nx s2").unwrap();
    assert!(server.page("/").contains("The map: <bdi>main"));
}
