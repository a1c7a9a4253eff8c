//! `host --headless` and `buddy` as real processes, on loopback.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Once;
use std::time::Instant;

use crate::process::{PATIENCE, Process};
use crate::world::{LOSSY, Wires, ms};

/// A maze that hard bots finish in a few seconds.
pub fn quick_game() -> String {
    let path = format!("{}/net-corridor.png", env!("CARGO_TARGET_TMPDIR"));
    static PAINTED: Once = Once::new();
    PAINTED.call_once(|| {
        let colour = |x: u32, y: u32| match (x, y) {
            (40..60, 50..70) => [255, 0, 255],
            (260..280, 30..90) => [0, 255, 255],
            (20..300, 30..90) => [255; 3],
            _ => [0; 3],
        };
        image::RgbImage::from_fn(320, 120, |x, y| image::Rgb(colour(x, y))).save(&path).unwrap();
    });
    "maze net-corridor.png".into()
}

/// The host and its port.
pub fn host(game: &str, arguments: &str) -> (Process, u64) {
    let mut host = Process::coinbox(&format!("host {game} --headless --json --port 0 {arguments}"));
    let port = host.event("open")["port"].as_u64().unwrap();
    (host, port)
}

#[test]
fn buddies_play_a_round_with_a_made_up_code_and_all_exit_when_the_room_closes() {
    let (mut host, port) = host(&quick_game(), "--bind 127.0.0.1 --start-at 2 --rounds 1 --bots 1");
    let code = host.event("open")["code"].as_str().unwrap().to_uppercase();
    let mut buddies = [
        Process::coinbox(&format!("buddy -p {port} --code {code} --json --skill hard")),
        Process::coinbox(&format!(
            "buddy -r 100 -g 20 -b 80 -n Bohous -h 127.0.0.1:{port} --code {code} --json --skill hard"
        )),
    ];
    assert_eq!(host.exit_code(), 0);
    host.line("Dummy joined.");
    host.line("Bohous joined.");
    let round = host.event("round");
    assert_eq!((&round["round"], &round["players"]), (&1.into(), &3.into()));
    for buddy in &mut buddies {
        assert_eq!((buddy.exit_code(), buddy.event("round")), (0, round.clone()));
    }
}

#[test]
fn each_failure_has_its_own_message() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unanswered = Process::coinbox(&format!("buddy -h {}", silent.local_addr().unwrap()));
    let (_host, port) = host(&quick_game(), "--bind 127.0.0.1 --code plum --bots 29");
    let buddy = |arguments: &str| Process::coinbox(&format!("buddy -h 127.0.0.1 -p {port} {arguments}"));
    buddy("--code pear").fails_with("wrong code");
    buddy("").fails_with("only those who know its code");
    let mut last = buddy("--code plum");
    last.line("Dummy joined.");
    buddy("--code plum").fails_with("the room is full");
    Process::coinbox(&format!("host maze --headless --bind 127.0.0.1 --port {port}")).fails_with("is in use");
    Process::coinbox("host maze missing.bmp --headless --bind 127.0.0.1 --port 0").fails_with("missing.bmp");
    unanswered.fails_with("no answer");
}

#[test]
fn a_room_can_be_joined_over_ipv6() {
    if UdpSocket::bind("[::1]:0").is_err() {
        return eprintln!("this machine has no IPv6");
    }
    let (mut host, port) = host(&quick_game(), "--bind ::1 --open --start-at 9");
    let _buddy = Process::coinbox(&format!("buddy -h [::1]:{port} -n Six"));
    host.line("Six joined.");
}

/// Carries datagrams between guests at `front` and the host, through bad weather, until `is_done`.
fn relay(front: &UdpSocket, host: SocketAddr, mut is_done: impl FnMut() -> bool) {
    let (mut wires, began, mut buffer) = (Wires::new(1, LOSSY), Instant::now(), [0; 1500]);
    let mut backs: BTreeMap<SocketAddr, UdpSocket> = BTreeMap::new();
    front.set_nonblocking(true).unwrap();
    while !is_done() && began.elapsed() < PATIENCE {
        wires.now = Instant::now();
        while let Ok((length, guest)) = front.recv_from(&mut buffer) {
            backs
                .entry(guest)
                .or_insert_with(|| UdpSocket::bind("127.0.0.1:0").unwrap())
                .set_nonblocking(true)
                .unwrap();
            wires.send(guest, host, buffer[..length].to_vec());
        }
        for (&guest, back) in &backs {
            while let Ok(length) = back.recv(&mut buffer) {
                wires.send(host, guest, buffer[..length].to_vec());
            }
        }
        while let Some((from, to, datagram)) = wires.arrival() {
            backs.get(&from).unwrap_or(front).send_to(&datagram, to).unwrap();
        }
        std::thread::sleep(ms(2));
    }
}

#[test]
#[ignore = "runs 31 processes"]
fn thirty_buddies_finish_a_round_with_the_hosts_checksum_over_a_lossy_link() {
    let (mut host, port) = host("worms", "--bind 127.0.0.1 --code plum --start-at 30 --rounds 1");
    let front = UdpSocket::bind("127.0.0.1:0").unwrap();
    let buddy = format!("buddy -h {} --code plum --json", front.local_addr().unwrap());
    let mut buddies = Vec::from_iter((0..30).map(|_| Process::coinbox(&buddy)));
    relay(&front, ([127, 0, 0, 1], port as u16).into(), || host.child.try_wait().unwrap().is_some());
    let round = host.event("round");
    assert_eq!((host.exit_code(), &round["players"]), (0, &30.into()));
    for buddy in &mut buddies {
        assert_eq!((buddy.exit_code(), buddy.event("round")), (0, round.clone()));
    }
}

fn events(process: &Process, name: &str) -> Vec<serde_json::Value> {
    let lines = process.printed.iter().filter(|line| line.contains(&format!(r#""event":"{name}""#)));
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_headless_worm_match_ends_at_its_target_score() {
    let settings = format!("{}/net-short.settings", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&settings, "TargetScore = 1\nGameAreaWidth = 300\nGameAreaHeight = 300\n").unwrap();
    let (mut host, port) = host("worms net-short.settings", "--bind 127.0.0.1 --open --bots 1");
    let mut buddy = Process::coinbox(&format!("buddy -h 127.0.0.1:{port} --json"));
    assert_eq!(host.event("match"), buddy.event("match"));
    assert_eq!(host.event("match")["winner"], events(&host, "round").last().unwrap()["winner"]);
}

#[test]
fn a_headless_maze_host_moves_on_to_the_next_maze() {
    let mut host = Process::coinbox("host maze --headless --json --port 0 --bind 127.0.0.1 --start-at 0 --bots 2");
    let next = host.line("Next: Maze Race");
    assert!(!next.contains(host.event("round")["level"].as_str().unwrap()), "{next}");
}
