//! Q War: its commands, its screens, and a board in a process of its own.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};

use coinbox::controls::{Event, Key};
use coinbox::games::qwar::{Campaign, Week};
use coinbox::play::Replay;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::commands::coinbox;
use crate::desktop::{Cabinet, Desktop, Process, Screen};

const MARKUP: &str = "<img/src=x>&lt;";

struct Board {
    address: String,
    web: String,
    _log: BufReader<ChildStdout>,
    _process: Process,
}

impl Board {
    /// Its map is `map.txt` in `home`, if there is one.
    fn start(home: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_coinbox"));
        command.args(["qwar", "board", "--port", "0", "--http-port", "0", "--data-dir"]).arg(home);
        if home.join("map.txt").exists() {
            command.arg("--map").arg(home.join("map.txt"));
        }
        let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let (mut log, mut line) = (BufReader::new(process.0.stdout.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        let mut addresses = line.split([' ', ',', '/']).filter(|word| word.starts_with("127.0.0.1:")).map(String::from);
        Self { address: addresses.next().unwrap(), web: addresses.next().unwrap(), _log: log, _process: process }
    }

    fn get(&self, request: &str) -> String {
        let (mut stream, mut reply) = (TcpStream::connect(&self.web).unwrap(), Vec::new());
        write!(stream, "{request} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_end(&mut reply).unwrap();
        String::from_utf8_lossy(&reply).into_owned()
    }
}

const SHORT: &str = "x x\nx 1";

/// A keeper's data folder, for a board that flies this map.
fn club_on(map: &str) -> TempDir {
    let home = tempdir().unwrap();
    fs::write(home.path().join("map.txt"), map).unwrap();
    home
}

/// A data folder that holds `run.replay`, a short run of its own player's.
fn player() -> TempDir {
    let home = tempdir().unwrap();
    fs::write(home.path().join("short.txt"), SHORT).unwrap();
    assert_eq!(coinbox(home.path(), "simulate qwar short.txt --bots 1 --record run.replay").0, 0);
    home
}

#[test]
fn check_reads_the_weekly_map_back_and_names_a_fault() {
    let home = tempdir().unwrap();
    let week = coinbox(home.path(), "qwar map --week 2027-W01").1;
    assert_eq!(week, include_str!("../formats/week-2027-W01.txt"));
    fs::write(
        home.path().join("week.txt"),
        Vec::from_iter(format!("\u{FEFF}{week}").encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    let read: Value = serde_json::from_str(&coinbox(home.path(), "qwar check week.txt --json").1).unwrap();
    assert_eq!((&read["width"], &read["height"], &read["cells"][3][5]["ships"]), (&json!(6), &json!(4), &json!(2)));
    assert_eq!(read["cells"][0][0], json!({"asteroids": false, "station": false, "ships": 0}));
    fs::write(home.path().join("bad.txt"), "x a\nx z").unwrap();
    let (status, out, error) = coinbox(home.path(), "qwar check bad.txt --json");
    assert!(status == 1 && out.is_empty() && error.contains("bad.txt: row 2, column 2"), "{error}");
}

/// `tests/formats/club` is a board's data folder as the released build wrote it.
#[test]
fn a_stored_board_opens_whole_and_its_runs_verify_and_rank_the_same() {
    let (club, member) = (tempdir().unwrap(), tempdir().unwrap());
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/club");
    for (path, bytes) in crate::formats::contents(&stored) {
        let copy = club.path().join(path.strip_prefix(&stored).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, bytes).unwrap();
    }
    let board = Board::start(club.path());
    let page = board.get("GET /tuesday/");
    assert!(page.contains("<td>1</td><td><bdi>&lt;Ann&gt;</bdi></td><td>49952</td>"), "{page}");
    assert!(page.contains("<td>2</td><td><bdi>Bob</bdi></td><td>46440</td>"), "{page}");

    // A fetch runs every entry again.
    let fetch = |name: &str| coinbox(member.path(), &format!("qwar fetch {}/{name}", board.address)).1;
    assert!(fetch("main").contains("4 new scores, 0 refused"));
    assert_eq!(fetch("tuesday"), "# tuesday: 2 new scores, 0 refused\n[[\"xxx\",\"a1x\"],\n[\"xsx\",\"as2\"]]\n");
    let ranking = |line: &str| {
        let table: Value = serde_json::from_str(line).unwrap();
        let entries = table["entries"].as_array().unwrap().iter();
        Vec::from_iter(entries.map(|entry| format!("{} {}", entry["name"].as_str().unwrap(), entry["score"])))
            .join(", ")
    };
    let mut tables = Vec::from_iter(coinbox(member.path(), "qwar scores --json").1.lines().map(ranking));
    tables.sort();
    assert_eq!(tables, ["<Ann> 49952, Bob 46440", "Ann and Bob 34715", "Bob 20500, Ann 19897, Ζωή 14329"]);
}

#[test]
fn a_board_keeps_an_honest_run_through_a_kill_and_refuses_the_rest() {
    let (club, ann, bob) = (club_on(SHORT), player(), player());
    let board = Board::start(club.path());
    let submit = |home: &TempDir, file: &Path| {
        coinbox(
            home.path(),
            &format!("qwar submit {} --to {} --board Tuesday --name {MARKUP}", file.display(), board.address),
        )
    };
    let run = ann.path().join("run.replay");
    assert!(submit(&ann, &run).1.contains("number 1 of 1") && submit(&ann, &run).1.contains("number 1 of 1"));
    assert!(submit(&bob, &run).2.contains("somebody else's run"));
    let mut retuned = Replay::<Campaign>::from_bytes(&fs::read(&run).unwrap()).unwrap();
    retuned.setup.tuning.damage_taken = 1;
    fs::write(&run, retuned.to_bytes()).unwrap();
    assert!(submit(&ann, &run).2.contains("changed tuning"));

    drop(board);
    fs::write(club.path().join("boards/tuesday/map.txt"), "x a\ns s2").unwrap();
    let board = Board::start(club.path());
    let fetched = coinbox(bob.path(), &format!("qwar fetch {}/tuesday", board.address)).1;
    assert!(fetched.contains("1 new scores, 0 refused") && fetched.contains("[\"xsx\",\"xs2\"]]"), "{fetched}");
    let table: Value = serde_json::from_str(&coinbox(bob.path(), "qwar scores --json").1).unwrap();
    assert_eq!((&table["entries"][0]["name"], &table["entries"][0]["bot"]), (&json!(MARKUP), &json!(true)));

    let file = Path::new(table["entries"][0]["file"].as_str().unwrap());
    assert_eq!(coinbox(bob.path(), &format!("replay {} --verify", file.display())).0, 0);
    let mut forged = fs::read(file).unwrap();
    forged[17] ^= 1;
    fs::write(&run, forged).unwrap();
    let refusal = coinbox(bob.path(), &format!("qwar submit {} --to {}", run.display(), board.address));
    assert!(refusal.0 == 1 && refusal.2.contains("the board refused it: its signature does not match"), "{refusal:?}");

    assert!(
        board.get(&format!("GET /tuesday/{}/", table["map"].as_str().unwrap())).contains("&lt;img/src=x&gt;&amp;lt;")
            && board.get("GET /tuesday/map.txt").contains("\"xs2\"")
    );
    for (request, status) in [
        ("POST /", "405"),
        ("GET /../player.key", "404"),
        ("GET /tuesday/../../player.key", "404"),
        ("GET /map.png", "200"),
    ] {
        assert!(board.get(request).starts_with(&format!("HTTP/1.0 {status}")), "{request}");
    }
}

#[test]
#[ignore = "needs Chromium"]
#[cfg(target_os = "linux")]
fn a_browser_shows_the_boards_tables_and_map_with_names_as_text() {
    let (club, ann) = (club_on(SHORT), player());
    let board = Board::start(club.path());
    assert_eq!(coinbox(ann.path(), &format!("qwar submit run.replay --to {} --name {MARKUP}", board.address)).0, 0);
    let (shot, mut browser) = (club.path().join("page.png"), Command::new("chromium"));
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args([
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]);
    browser.args(
        (std::os::unix::fs::MetadataExt::uid(&fs::metadata(club.path()).unwrap()) == 0).then_some("--no-sandbox"),
    );
    browser
        .arg(format!("--user-data-dir={}/browser", club.path().display()))
        .arg(format!("--screenshot={}", shot.display()));
    let dom = String::from_utf8(
        browser
            .args(["--window-size=800,1100", "--dump-dom", &format!("http://{}/", board.web)])
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    assert!(
        dom.contains("<bdi>&lt;img/src=x&gt;&amp;lt;</bdi>")
            && dom.contains("with a bot")
            && dom.matches("<img").count() == 1,
        "{dom}"
    );
    // The goal's golden frame, low on the right of the map.
    let goal = Screen(image::open(&shot).unwrap().into_rgb8()).middle_of([0xFF, 0xD2, 0x3F], 300);
    assert!(goal.is_some_and(|(x, _)| x > 550), "{goal:?}");
}

/// In the line-up, on this map.
fn at_the_map(map: &str, home: &TempDir) -> Cabinet {
    let path = home.path().join("own.txt");
    fs::write(&path, map).unwrap();
    let mut cabinet = Cabinet::new(&format!(
        "[qwar]\nmode = \"classic\"\nmap = {path:?}\nwingman = true\nskill = \"hard\"\ndifficulty = \"easy\""
    ));
    cabinet.click("Q War");
    cabinet
}

fn jump(cabinet: &mut Cabinet, way: Key) {
    cabinet.pass(0.6);
    cabinet.keys(&[way]);
    cabinet.pass(0.1);
    cabinet.keys(&[Key::Enter]);
}

#[test]
fn a_campaign_is_left_at_the_map_resumed_won_named_and_watched() {
    let home = tempdir().unwrap();
    let cabinet = &mut at_the_map("x 1\na x", &home);
    cabinet.keys(&[Key::Enter]);
    assert!(cabinet.expect("One raider").shows("tougher enemies"));
    jump(cabinet, Key::Right);
    cabinet.pass(40.0);
    assert!(cabinet.expect("Choose one").shows("Repair"));
    jump(cabinet, Key::Left);
    cabinet.expect("The last sector.");
    cabinet.keys(&[Key::Escape, Key::Up, Key::Enter]);
    cabinet.click("Resume");
    cabinet.click("own");
    assert!(cabinet.expect("The last sector.").shows("109%"));
    jump(cabinet, Key::Down);
    cabinet.pass(20.0);
    assert!(cabinet.expect("The best co-op score on this map!").shows("Victory!"));

    cabinet.click("Enter your name");
    "Ζωή".chars().for_each(|letter| cabinet.send(Event::Letter(letter)));
    cabinet.keys(&[Key::Enter]);
    cabinet.click("High scores");
    assert!(cabinet.expect("Ζωή").shows("bot"));
    cabinet.keys(&[Key::Enter, Key::Enter]);
    cabinet.expect("REPLAY");
    cabinet.keys(&[Key::Escape; 5]);
    assert!(!cabinet.expect("Bot wingman").shows("Resume"));
}

#[test]
fn the_results_send_a_run_to_a_board() {
    let (home, club) = (tempdir().unwrap(), club_on("x x\nx x"));
    let (board, cabinet) = (Board::start(club.path()), &mut at_the_map("x x\nx x", &home));
    cabinet.cx.rpc = Some(std::sync::Arc::new(coinbox::platform::rpc::UdpRpcClient));
    cabinet.keys(&[Key::Enter]);
    cabinet.await_depth(3);
    for way in [Key::Right, Key::Down] {
        jump(cabinet, way);
        cabinet.pass(15.0);
    }
    cabinet.click("Send to a board");
    board.address.chars().for_each(|letter| cabinet.send(Event::Letter(letter)));
    cabinet.keys(&[Key::Enter]);
    cabinet.expect("Accepted: number 1 of 1");
    assert!(board.get("GET /").contains("Player 1"));
}

#[test]
fn the_manuals_example_lands_on_the_weeks_table_and_the_front_page_points_to_it() {
    let (club, home) = (tempdir().unwrap(), tempdir().unwrap());
    let board = Board::start(club.path());
    for rules in ["classic", "frontier"] {
        let simulate = format!("simulate qwar --bots 2 --skill easy --rules {rules} --record run.replay");
        assert_eq!(coinbox(home.path(), &simulate).0, 0);
        let sent = coinbox(home.path(), &format!("qwar submit run.replay --to {} --board tuesday", board.address));
        assert!(sent.1.contains("number 1 of 1"), "{sent:?}");
    }
    let (page, front, week) = (board.get("GET /tuesday/"), board.get("GET /"), Week::now());
    assert!(page.contains(&format!("{week}</bdi>, Frontier, co-op")) && page.contains("Classic, co-op"), "{page}");
    assert!(!page.contains("Nobody") && !front.contains("Nobody") && front.contains("tuesday</a>: 2 runs"), "{front}");
    coinbox(home.path(), &format!("qwar fetch {}/tuesday", board.address));
    assert!(coinbox(home.path(), "qwar scores").1.contains(&format!("{week}, Frontier, co-op")));
}

#[test]
fn a_frontier_run_is_lost_summed_up_and_sent_from_the_window() {
    let club = tempdir().unwrap();
    let (board, cabinet) = (Board::start(club.path()), &mut Cabinet::new(""));
    cabinet.cx.rpc = Some(std::sync::Arc::new(coinbox::platform::rpc::UdpRpcClient));
    cabinet.click("Q War");
    cabinet.keys(&[Key::Enter]);
    cabinet.expect("Choose your ship");
    jump(cabinet, Key::Right);
    cabinet.pass(60.0);
    let summary = cabinet.expect("Lost to");
    assert!(summary.shows("Wasp") && summary.shows("Feats: 0 of"));
    cabinet.click("Send to a board");
    board.address.chars().for_each(|letter| cabinet.send(Event::Letter(letter)));
    cabinet.keys(&[Key::Enter]);
    cabinet.expect("Accepted: number 1 of 1");
    assert!(board.get("GET /").contains(&format!("{}</bdi>, Frontier, solo", Week::now())));
}

#[test]
#[ignore = "needs an X server"]
fn keys_fly_a_real_window_into_a_fight_and_shoot_a_rock() {
    let (desktop, home) = (Desktop::start(), tempdir().unwrap());
    let map = home.path().join("rocks.txt");
    fs::write(&map, "x x\na x").unwrap();
    let game = desktop.open(home.path(), &["qwar", "play", map.to_str().unwrap(), "--seed", "1", "--rules", "classic"]);
    game.expect("Quiet, with salvage adrift");
    game.act("sleep 0.6 key Down");
    game.expect("An asteroid belt");
    game.act("keydown Return");
    game.expect("Survive");
    let score = |screen: &Screen| image::imageops::crop_imm(&screen.0, 200, 2, 200, 24).to_image();
    let before =
        score(&game.until("the controls stay up", |screen| screen.shows("Survive") && !screen.shows("hold aim")));
    game.act("keydown Right");
    game.until("nothing was shot", |screen| score(screen) != before);
}
