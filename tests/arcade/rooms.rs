//! A room's screens: in two real windows, and with no window for pads and the mouse.

use std::net::{Ipv4Addr, UdpSocket};
use std::path::Path;

use crate::desktop::{Cabinet, Desktop, corner_maze, wait_for};
use coinbox::app::Title;
use coinbox::app::rooms::{JoinAttempt, open_screen};
use coinbox::controls::PadButton::{A, B, Down, Right, Start, Up, Y};
use coinbox::controls::{Event, Key};
use coinbox::launch::HostOptions;
use coinbox::registry::GameEntry;
use coinbox::ui::{Scene, SceneStack};

fn free_port() -> u16 {
    UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[test]
#[ignore = "needs an X server"]
fn two_windows_host_join_chat_and_race_by_keys() {
    let (desktops, homes) = ([(); 2].map(|()| Desktop::start()), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let (maze, port) = (homes[0].path().join("corner.png"), free_port().to_string());
    corner_maze().save(&maze).unwrap();
    let arguments = ["host", "maze", maze.to_str().unwrap(), "--bind", "127.0.0.1", "--port", &port];
    let host = desktops[0].open(homes[0].path(), &arguments);
    let guest = desktops[1].open(homes[1].path(), &["join", &format!("127.0.0.1:{port}")]);

    guest.expect("Waiting for the gamemaster");
    host.expect("At the door");
    host.act("sleep 0.6");
    host.keys("Down Down Down Down Down Down Return");
    host.expect("Check number");
    host.keys("Down Return Up Up Up Up Up Up");
    guest.expect("corner");
    guest.act("sleep 0.6");
    guest.keys("Return Tab");
    guest.write("good luck");
    guest.keys("Return");
    host.expect("good luck");

    host.keys("Return");
    assert!(guest.expect("brake").shows("Player 2"));
    guest.until("the countdown never ends", |screen| !screen.shows("brake"));
    guest.act("keydown Right sleep 2.5 keyup Right keydown Down sleep 3 keyup Down");
    host.keys("Escape Up Up Return");
    host.expect("Player 2 wins");
    guest.expect("Player 2 wins");
}

/// A host and a guest, whose clocks move together.
struct Pair([Cabinet; 2]);

const HOST: usize = 0;
const GUEST: usize = 1;

impl Pair {
    fn new() -> Self {
        Self::in_a_maze("[maze]\nraces = 1")
    }

    fn in_a_maze(preferences: &str) -> Self {
        let host = Cabinet::new(preferences);
        let maze = host.data.path().join("corner.png");
        corner_maze().save(&maze).unwrap();
        Self::playing(&coinbox::games::maze::ENTRY, &maze, host)
    }

    /// The level's file must be called `corner`.
    fn playing(game: &GameEntry, level: &Path, host: Cabinet) -> Self {
        let (mut pair, port) = (Self([host, Cabinet::new("")]), free_port());
        let cx = &mut pair.0[HOST].cx;
        let options =
            HostOptions { bind: Some(Ipv4Addr::LOCALHOST.into()), port, open: true, ..HostOptions::default() };
        let game = game.action.unwrap();
        let room = open_screen(&options, game, game.named_level(Some(level), None, cx).unwrap(), 0, cx).unwrap();
        let visit = JoinAttempt { address: format!("127.0.0.1:{port}"), code: None, watching: false };
        pair.0[GUEST].plug(0);
        pair.0[GUEST].pad(0, &[Up]);
        for (cabinet, scene) in pair.0.iter_mut().zip([room, Box::new(visit.begin()) as Box<dyn Scene>]) {
            cabinet.stack = SceneStack::new(vec![Box::new(Title::default()), scene], &mut cabinet.cx);
        }
        pair.expect(GUEST, "corner");
        pair.pass(0.6);
        pair
    }

    fn pass(&mut self, seconds: f32) {
        (0..(seconds * 60.0) as u32).for_each(|_| self.0.iter_mut().for_each(Cabinet::tick));
    }

    #[track_caller]
    fn expect(&mut self, side: usize, words: &str) {
        let look = || {
            self.pass(0.05);
            self.0[1 - side].tick();
            self.0[side].screen()
        };
        wait_for(&format!("no {words:?} on screen"), look, |screen| screen.shows(words));
    }

    #[track_caller]
    fn click(&mut self, words: &[&str]) {
        for words in words {
            self.expect(HOST, words);
            self.pass(0.6);
            self.0[HOST].click(words);
        }
    }

    fn pad(&mut self, buttons: &[coinbox::controls::PadButton]) {
        for &button in buttons {
            self.0[GUEST].pad(0, &[button]);
            self.pass(0.1);
        }
    }

    fn hold(&mut self, button: coinbox::controls::PadButton, seconds: f32) {
        self.0[GUEST].send(Event::Pad(0, button, 1.0));
        self.pass(seconds);
        self.0[GUEST].send(Event::Pad(0, button, 0.0));
    }
}

#[test]
fn a_mouse_hosts_and_a_pad_chats_keeps_the_maze_pauses_and_wins() {
    let mut pair = Pair::new();
    pair.pad(&[Y, Down, Right, A, Right, A, Start]);
    pair.expect(HOST, "Player 2: ");
    pair.pad(&[Down, Down, A, Up, Up, A, Down, A]);
    assert!(pair.0[GUEST].data.path().join("mazes/corner.png").is_file());
    pair.expect(GUEST, "Speed factor");

    // The round takes the guest's screen back from the page that is open.
    pair.click(&["Start the round"]);
    pair.expect(GUEST, "brake");
    pair.expect(HOST, "brake");
    pair.pass(3.5);
    pair.pad(&[Start, Down, A]);
    pair.expect(HOST, "Paused by Player 2");
    let paused = coinbox::sound::Music::of(coinbox::sound::Tune::Maze).ducked_if(true);
    assert_eq!([HOST, GUEST].map(|pc| pair.0[pc].stack.music()), [paused; 2]);
    pair.pad(&[A]);
    pair.pass(2.5);
    pair.hold(Right, 2.0);
    pair.hold(Down, 4.0);
    pair.0[HOST].send(Event::RightClick);
    pair.click(&["100%"]);
    pair.expect(HOST, "110%");
    pair.click(&["End the round"]);
    pair.expect(GUEST, "Player 2 takes the match!");
    pair.click(&["to the lobby", "Save the replay"]);
    assert_eq!(std::fs::read_dir(pair.0[HOST].data.path().join("replays")).unwrap().count(), 1);

    pair.click(&["Guests and bots", "Remove Player 2", "Yes"]);
    pair.expect(GUEST, "The gamemaster removed you from the room.");
    pair.pad(&[B]);
    pair.expect(GUEST, "Play together");
}

#[test]
fn a_classic_race_sets_a_record_at_the_pc_of_its_racer() {
    let mut pair = Pair::in_a_maze("[maze]\nmode = \"classic\"");
    pair.pad(&[A]);
    pair.click(&["Start the round"]);
    pair.expect(GUEST, "brake");
    pair.pass(3.5);
    pair.hold(Right, 2.0);
    pair.hold(Down, 4.0);
    pair.pass(31.0);
    pair.expect(GUEST, "Player 2 wins");
    let has_records = pair.0.each_ref().map(|pc| pc.data.path().join("records/maze").is_dir());
    assert_eq!(has_records, [false, true]);
}

#[test]
fn a_campaign_is_ranked_by_a_host_with_no_ship_and_kept_by_its_guest() {
    let host = Cabinet::new("[qwar]\nmode = \"classic\"\ndifficulty = \"hard\"");
    let map = host.data.path().join("corner.txt");
    std::fs::write(&map, "x as2\nas2 as2").unwrap();
    let mut pair = Pair::playing(&coinbox::games::qwar::ENTRY, &map, host);
    pair.pad(&[A]);
    pair.click(&["Players here", "Only watch"]);
    pair.0[HOST].keys(&[Key::Escape]);
    pair.click(&["Start the round"]);
    pair.expect(GUEST, "more to the goal");
    let has = |pair: &Pair, pc: usize, folder: &str| pair.0[pc].data.path().join(folder).is_dir();
    for _ in 0..100 {
        if !has(&pair, GUEST, "replays") {
            pair.pad(&[A]);
            pair.pass(3.0);
        }
    }
    pair.pass(2.0);
    assert_eq!([HOST, GUEST].map(|pc| has(&pair, pc, "replays")), [false, true]);
    assert!(has(&pair, HOST, "scores"));
}

#[test]
fn a_guest_sees_a_new_rule_at_once_and_inherits_the_room() {
    let mut pair = Pair::new();
    pair.pad(&[A]);
    pair.expect(GUEST, "Wait for me");
    pair.click(&["Level and rules", "Rules", "Speed factor"]);
    pair.expect(GUEST, "I am ready");
    pair.pad(&[Down, A]);
    pair.expect(GUEST, "110%");
    pair.pad(&[B]);

    pair.0[HOST].keys(&[Key::Escape, Key::Escape, Key::Escape, Key::Down, Key::Enter]);
    pair.expect(GUEST, "Start the round");
    pair.expect(GUEST, "Player 2's room");
}

#[test]
fn a_cup_in_a_room_has_every_game_a_wheel_a_guests_pick_and_trophies_at_both_ends() {
    let mut pair = Pair::new();
    pair.0[HOST].cx.prefs.set(&coinbox::app::cup::LEGS, 3);
    pair.click(&["Guests and bots", "Add a bot"]);
    pair.0[HOST].send(Event::RightClick);
    pair.click(&["Begin a Cup"]);
    pair.expect(GUEST, "Leg 1 of 3");
    let look = || {
        pair.pass(0.2);
        pair.0[GUEST].screen()
    };
    wait_for("the leg's maze never comes", look, |screen| !screen.shows("corner"));
    pair.pass(3.0);
    pair.pad(&[A]);
    pair.expect(GUEST, "the gamemaster starts");
    pair.click(&["start the leg"]);
    // Nobody steers but the bot, and all else follows by itself.
    let until = |pair: &mut Pair, side: usize, words: &str| {
        let look = || {
            pair.pass(3.5);
            pair.0[side].screen()
        };
        wait_for(&format!("no {words:?} on screen"), look, |screen| screen.shows(words));
    };
    until(&mut pair, GUEST, "wins the leg");
    until(&mut pair, GUEST, "Leg 2 of 3");
    until(&mut pair, GUEST, "picks the twist");
    pair.pass(1.0);
    // The one who is not last presses in vain.
    pair.pad(&[Right, A]);
    pair.0[HOST].keys(&[Key::Right, Key::Enter]);
    pair.expect(HOST, "has picked");
    until(&mut pair, GUEST, "The final");
    pair.pass(78.0);
    until(&mut pair, GUEST, "the Cup!");
    for cabinet in &pair.0 {
        let trophies = coinbox::app::cup::Trophies::load(&*cabinet.cx.disk).unwrap();
        assert_eq!(Vec::from_iter(trophies.holders.iter().map(|holder| holder.cups)), [1, 1]);
    }
    pair.pass(3.0);
    pair.click(&["done"]);
    pair.expect(HOST, "Begin a Cup");
    pair.expect(HOST, "corner");
}

#[test]
fn a_page_that_plays_over_a_room_is_drawn_in_every_frame() {
    let mut pair = Pair::new();
    pair.click(&["Level and rules"]);
    pair.0[HOST].keys(&[Key::Enter]);
    pair.expect(HOST, "Rose Window");
    pair.0[HOST].keys(&[Key::Tab]);
    pair.expect(HOST, "Test drive");
    assert!(pair.0[HOST].stack.can_skip_draw(&pair.0[HOST].cx));
    pair.0[HOST].keys(&[Key::Enter]);
    pair.expect(HOST, "brake");
    assert!(!pair.0[HOST].stack.can_skip_draw(&pair.0[HOST].cx));
}

#[test]
fn a_late_press_does_nothing_and_starting_without_somebody_asks() {
    let mut pair = Pair::new();
    pair.click(&["Start the round"]);
    pair.expect(HOST, "Start without Player 2?");
    pair.0[HOST].keys(&[Key::Enter]);
    pair.pad(&[A]);
    pair.expect(HOST, "Everybody is ready.");
    pair.click(&["Start the round"]);
    pair.expect(GUEST, "brake");
    pair.0[HOST].send(Event::RightClick);
    pair.click(&["End the round"]);
    pair.expect(HOST, "to the lobby");
    pair.pass(20.0);
    pair.expect(HOST, "to the lobby");
    pair.0[HOST].keys(&[Key::Enter, Key::Enter]);
    pair.expect(HOST, "Not ready yet: Player 2.");
}

#[test]
fn a_pad_spells_an_invite_by_picking_words_and_is_told_of_a_wrong_one() {
    let mut cabinet = Cabinet::new("");
    cabinet.plug(0);
    let entry = Box::new(coinbox::app::rooms::InviteEntry::default());
    cabinet.stack = SceneStack::new(vec![Box::new(Title::default()), entry], &mut cabinet.cx);
    cabinet.tick();
    cabinet.pad(0, &[Right, A]);
    assert!(cabinet.screen().shows("amber"));
    // The second word that begins with an a, and then seven times the first.
    cabinet.pad(0, &[Right, A]);
    cabinet.pad(0, &[A; 14]);
    assert!(cabinet.screen().shows("One of the words is wrong"));
}
