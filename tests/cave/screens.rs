//! The terminal in the game window.

use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::process::Stdio;
use std::time::{Duration, Instant};

use coinbox::app::Title;
use coinbox::app::rooms::JoinAttempt;
use coinbox::controls::{Event, Key, PadButton};
use coinbox::games::cave::screens::Terminal;
use coinbox::ui::{Scene, SceneStack};

use crate::desktop::{Cabinet, Desktop, Process, wait_for};
use crate::kit::coinbox;

pub fn open(cabinet: &mut Cabinet, scene: impl Scene + 'static) {
    cabinet.stack = SceneStack::new(vec![Box::new(Title::default()), Box::new(scene)], &mut cabinet.cx);
    cabinet.frame();
}

fn at_home() -> Cabinet {
    let mut cabinet = Cabinet::new("");
    let terminal = Terminal::at_home(None, &cabinet.cx).unwrap();
    open(&mut cabinet, terminal);
    cabinet
}

pub fn write(cabinet: &mut Cabinet, text: &str, keys: &[Key]) {
    text.chars().for_each(|letter| cabinet.send(Event::Letter(letter)));
    cabinet.keys(keys);
}

#[test]
fn a_renamed_player_is_told_of_the_earlier_name_and_can_go_on_under_it() {
    let mut cabinet = at_home();
    assert!(!cabinet.expect("Welcome, Player1").shows("This name is new"));
    let go_to_menu = |cabinet: &mut Cabinet| {
        open(cabinet, Title::default());
        cabinet.click("Red Thread");
    };
    cabinet.cx.prefs.players[0].name = coinbox::sim::Name::new("Ann");
    go_to_menu(&mut cabinet);
    cabinet.click("Enter the cave");
    assert!(cabinet.expect("This name is new").shows("Player1"));
    go_to_menu(&mut cabinet);
    cabinet.click("Play as");
    write(&mut cabinet, "Player1", &[Key::Enter]);
    cabinet.click("Enter the cave");
    cabinet.expect("Welcome, Player1");
}

#[test]
fn the_terminal_completes_remembers_and_scrolls() {
    let mut cabinet = at_home();
    write(&mut cabinet, "nor", &[Key::Tab, Key::Enter]);
    write(&mut cabinet, "take la", &[Key::Tab, Key::Enter]);
    cabinet.expect("You take a brass lamp");
    cabinet.keys(&[Key::Up, Key::Enter]);
    cabinet.expect("You have that already");
    write(&mut cabinet, "help", &[Key::Enter]);
    assert!(!cabinet.screen().shows("Welcome"));
    cabinet.keys(&[Key::PageUp, Key::PageUp]);
    cabinet.expect("Welcome");
}

#[test]
fn a_pad_alone_can_walk_and_take() {
    use PadButton::{A, Left, Right};
    let mut cabinet = at_home();
    cabinet.plug(0);
    cabinet.pad(0, &[A, A, Right, Right, A, Left, A]);
    cabinet.expect("You take a brass lamp");
}

#[test]
fn how_to_play_opens_from_the_terminal_by_key_and_by_pad() {
    use PadButton::{A, B, Left};
    let mut cabinet = at_home();
    cabinet.keys(&[Key::F1]);
    assert!(cabinet.expect("How to play Red Thread").shows("history"));
    cabinet.plug(0);
    cabinet.pad(0, &[B, A, Left, A]);
    assert!(cabinet.expect("How to play Red Thread").shows("command"));
}

/// A headless host, and its address.
fn host(home: &std::path::Path) -> (Process, String) {
    let flags = "host cave --headless --json --bind 127.0.0.1 --port 0 --code plum-fox";
    let mut host = Process(coinbox(home, &Vec::from_iter(flags.split(' '))).stdout(Stdio::piped()).spawn().unwrap());
    let opened = BufReader::new(host.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (host, format!("127.0.0.1:{}", serde_json::from_str::<serde_json::Value>(&opened).unwrap()["port"]))
}

#[test]
fn join_finds_a_hosted_cave_and_needs_its_code() {
    let home = tempfile::tempdir().unwrap();
    let (_host, address) = host(home.path());
    let mut cabinet = Cabinet::new("");
    open(&mut cabinet, JoinAttempt { address, code: None, watching: false }.begin());
    for (words, answer) in [("has a code", "plum-fox"), ("create NAME", "create Bob secret"), ("The Mill Yard", "")] {
        let look = || {
            cabinet.frame();
            cabinet.screen()
        };
        assert!(!wait_for(words, look, |screen| screen.shows(words)).shows("secret"));
        write(&mut cabinet, answer, &[Key::Enter]);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs an X server"]
fn the_real_window_plays_and_keeps_the_place() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    let game = desktop.open(home.path(), &["cave", "play"]);
    game.expect("The Mill Yard");
    game.write("north");
    game.keys("Return");
    game.expect("a brass lamp");
    drop(game);
    desktop.open(home.path(), &["cave", "play"]).expect("a brass lamp");
}

#[test]
fn the_window_builds_by_questions_and_edits_the_draft() {
    let mut cabinet = at_home();
    ["dig", "up", "The Roof", "Slates."].into_iter().for_each(|line| write(&mut cabinet, line, &[Key::Enter]));
    cabinet.expect("The Roof (by");
    write(&mut cabinet, "edit", &[Key::Enter]);
    cabinet.expect("entrance up from cave.yard");
    cabinet.keys(&[Key::Down, Key::End, Key::Enter]);
    write(&mut cabinet, "drak", &[Key::Tab, Key::Enter]);
    cabinet.expect("did you mean");
    write(&mut cabinet, "", &[Key::Delete, Key::End, Key::Backspace, Key::Backspace, Key::Backspace]);
    write(&mut cabinet, "dark", &[Key::Escape]);
    write(&mut cabinet, "submit", &[Key::Enter]);
    write(&mut cabinet, "look", &[Key::Enter]);
    cabinet.expect("too dark");
}

/// A friend with the lamp loses the line for each of these many seconds, and types a command meanwhile.
fn outlast_gaps(gaps: &[u64]) {
    let home = tempfile::tempdir().unwrap();
    let (_host, address) = host(home.path());
    let (relay, host, mut friend) = (UdpSocket::bind("127.0.0.1:0").unwrap(), address.parse().unwrap(), None);
    relay.set_nonblocking(true).unwrap();
    let mut cabinet = Cabinet::new("");
    open(
        &mut cabinet,
        Terminal::visiting(
            coinbox::platform::network::Call::direct(vec![relay.local_addr().unwrap()], "plum-fox".parse().ok())
                .unwrap(),
        ),
    );
    let mut turn = |cabinet: &mut Cabinet, is_cut: bool| {
        let mut buffer = [0; 2000];
        for _ in 0..10 {
            while let Ok((length, from)) = relay.recv_from(&mut buffer) {
                let to = if from == host { friend.unwrap() } else { (friend = Some(from), host).1 };
                if !is_cut {
                    relay.send_to(&buffer[..length], to).unwrap();
                }
            }
            cabinet.tick();
            std::thread::sleep(Duration::from_millis(5));
        }
        cabinet.frame();
        cabinet.screen()
    };
    for (line, words) in [("", "create NAME"), ("create Bob secret", "The Mill Yard"), ("n then take lamp", "You take")]
    {
        write(&mut cabinet, line, &[Key::Enter]);
        wait_for(words, || turn(&mut cabinet, false), |screen| screen.shows(words));
    }
    for gap in gaps {
        let end = Instant::now() + Duration::from_secs(*gap);
        write(&mut cabinet, &format!("say gap {gap}"), &[Key::Enter]);
        while Instant::now() < end {
            turn(&mut cabinet, true);
        }
        assert!(turn(&mut cabinet, true).shows("Waiting for the host"));
        write(&mut cabinet, "i", &[Key::Enter]);
        let said = format!("You say, \"gap {gap}\"");
        let screen =
            wait_for(&said, || turn(&mut cabinet, false), |it| it.shows(&said) && it.shows("You carry a brass lamp"));
        assert!(!screen.shows("Waiting for the host") && !screen.shows("Log in again"));
    }
    write(&mut cabinet, "score", &[Key::Enter]);
    wait_for("the score", || turn(&mut cabinet, false), |screen| screen.shows("You have 1 point"));
}

#[test]
fn a_friend_waits_out_a_short_gap() {
    outlast_gaps(&[3]);
}

#[test]
#[ignore = "slow"]
fn a_friend_comes_back_by_itself_after_a_long_gap() {
    outlast_gaps(&[31]);
}
