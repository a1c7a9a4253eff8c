//! What AIs and GUIs are sent, to the byte. A 1x1 map holds one of everything, and everyone.

use coinbox::games::zappy::server::Setup;
use coinbox::serve::ClientId;

use crate::{Bench, setup};

const ALL: &str = "food linemate deraumere sibur mendiane phiras thystame";

fn alone() -> (Bench, ClientId) {
    let mut bench = Bench::new((1, 1), 2);
    let player = bench.join("a");
    bench.news();
    (bench, player)
}

#[test]
fn the_handshake_counts_the_eggs_left_and_allows_another_try() {
    let mut bench = Bench::new((11, 12), 1);
    let (first, second) = (bench.table.connect(), bench.table.connect());
    assert_eq!(bench.ask(first, "nobody\na ", 0), "WELCOME\nko\n0\n11 12\n");
    assert_eq!(bench.ask(second, "a", 60_000), "WELCOME\nko\n");
    assert!(bench.table.out.is_closed(second));
}

#[test]
fn a_gui_is_greeted_and_then_told_of_a_birth() {
    let mut bench = Bench::new((1, 1), 1);
    let start = "WELCOME\nmsz 1 1\nsgt 1000\nbct 0 0 1 1 1 1 1 1 1\ntna b\ntna a\n";
    assert_eq!(bench.greeting, format!("{start}enw #0 #-1 0 0\nenw #1 #-1 0 0\n"));
    bench.join("b");
    let news = bench.news();
    let player = format!("pnw #0 0 0 {} 1 b\npin #0 0 0 9 0 0 0 0 0 0\n", bench.numbers("ppo 0")[2]);
    assert_eq!(news, format!("{player}ebo #1\n"));
    let late = bench.table.connect();
    assert_eq!(bench.ask(late, "GRAPHIC", 0), format!("{start}{player}plv #0 1\nenw #0 #-1 0 0\n"));
}

#[test]
fn every_command_is_answered_at_the_end_of_its_delay() {
    let tile = format!(" player {ALL} egg egg egg");
    let look = format!("[{tile},{tile},{tile},{tile} ]");
    let inventory = "[ food 9, linemate 0, deraumere 0, sibur 0, mendiane 0, phiras 0, thystame 0 ]";
    #[rustfmt::skip]
    let cases = [
        ("Forward", 7, "ok"), ("Right", 7, "ok"), ("Left", 7, "ok"), ("Look", 7, &look), ("Inventory", 1, inventory),
        ("Broadcast a b", 7, "ok"), ("Connect_nbr", 0, "1"), ("Fork", 42, "ok"), ("Eject", 7, "ok"),
        ("Take sibur", 7, "ok"), ("Set food", 7, "ok"), ("Set sibur", 7, "ko"), ("Take", 7, "ko"), ("Take zz", 7, "ko"),
        ("Forward x", 7, "ko"), ("Fork x", 42, "ko"), ("Broadcast", 7, "ko"), ("forward", 0, "ko"), ("", 0, "ko"),
        (" Right", 7, "ok"), ("Set\tfood", 7, "ok"), ("\tTake  sibur ", 7, "ok"), ("Left\r", 7, "ok"),
    ];
    for (command, delay, reply) in cases {
        let (mut bench, player) = alone();
        if delay > 0 {
            assert_eq!(bench.ask(player, command, delay - 1), "", "{command}");
            bench.pass(1);
        } else {
            bench.table.send(player, format!("{command}\n").as_bytes());
        }
        assert_eq!(bench.heard(player), format!("{reply}\n"), "{command}");
    }
}

#[test]
fn ten_commands_wait_their_turn_and_the_rest_are_dropped() {
    let (mut bench, player) = alone();
    assert_eq!(bench.ask(player, &format!("Left\nConnect_nbr\nwhat{}", "\nRight".repeat(12)), 6), "");
    bench.pass(100);
    assert_eq!(bench.heard(player), format!("ok\n1\nko\n{}", "ok\n".repeat(7)));
}

#[test]
fn walking_wraps_and_is_pushed_to_guis() {
    let mut bench = Bench::new((3, 3), 1);
    let player = bench.join("a");
    while bench.numbers("ppo #0")[2] != 1 {
        bench.ask(player, "Left", 7);
    }
    let [x, y, _] = bench.numbers("ppo #0")[..] else { panic!() };
    bench.ask(player, "Forward\nForward\nForward\nRight\nForward\nLeft", 42);
    let (north, east) = (|steps: i32| (y + 3 - steps) % 3, (x + 1) % 3);
    let places = [(x, north(1), 1), (x, north(2), 1), (x, y, 1), (x, y, 2), (east, y, 2), (east, y, 1)];
    assert_eq!(bench.news(), places.map(|(x, y, facing)| format!("ppo #0 {x} {y} {facing}\n")).concat());
}

#[test]
fn what_is_taken_grows_back_on_the_beat_and_a_surplus_stays() {
    let (mut bench, player) = alone();
    assert_eq!(bench.ask(player, "Take sibur\nTake sibur", 19), "ok\nko\n");
    assert_eq!(bench.news(), "pgt #0 3\npin #0 0 0 9 0 0 1 0 0 0\nbct 0 0 1 1 1 0 1 1 1\n");
    bench.pass(1);
    assert_eq!(bench.news(), "bct 0 0 1 1 1 1 1 1 1\n");
    bench.ask(player, "Set sibur", 60);
    assert_eq!(bench.news(), "pdr #0 3\npin #0 0 0 9 0 0 0 0 0 0\nbct 0 0 1 1 1 2 1 1 1\n");
}

#[test]
fn the_map_starts_at_its_targets_and_a_seed_repeats_it() {
    let greeting = |seed| Bench::with(&setup((11, 11), 1, seed), Vec::new()).greeting;
    let text = greeting(5);
    let tiles = || text.lines().filter(|line| line.starts_with("bct"));
    let total =
        |kind: usize| tiles().map(|line| line.split(' ').nth(3 + kind).unwrap().parse::<u32>().unwrap()).sum::<u32>();
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(total), [60, 36, 18, 12, 12, 9, 6]);
    assert!(tiles().nth(1).unwrap().starts_with("bct 0 1 ") && text == greeting(5) && text != greeting(6));
}

#[test]
fn a_broadcast_reaches_all_but_its_sender_and_stays_one_line() {
    let (mut bench, player) = alone();
    let rival = bench.join("b");
    bench.news();
    assert_eq!(bench.ask(player, "Broadcast \"a b\"\rdead", 7), "ok\n");
    assert_eq!([bench.heard(rival), bench.news()], ["message 0, \"a b\" dead\n", "pbc #0 \"a b\" dead\n"]);
}

#[test]
fn a_fork_lays_an_egg_and_an_eject_clears_the_tile() {
    let mut bench = Bench::new((40, 40), 1);
    let parent = bench.join("a");
    while bench.numbers("ppo 0")[2] != 1 {
        bench.ask(parent, "Left", 7);
    }
    let [x, y, _] = bench.numbers("ppo 0")[..] else { panic!() };
    assert_eq!(bench.ask(parent, "Eject\nFork", 7), "ok\n");
    assert_eq!(bench.news(), "pex #0\npfk #0\n");
    bench.pass(42);
    assert_eq!(bench.news(), format!("enw #2 #0 {x} {y}\n"));
    let child = bench.join("a");
    assert_eq!(bench.ask(parent, "Fork\nConnect_nbr", 42), "ok\nok\n1\n");
    let facing = bench.numbers("ppo 1")[2];
    assert_eq!(bench.ask(parent, "Eject\nConnect_nbr", 7), "ok\n0\n");
    assert_eq!(bench.heard(child), format!("eject: {}\n", [5, 7, 1, 3][facing as usize - 1]));
    assert_eq!(bench.news(), format!("ppo #1 {x} {} {facing}\nedi #3\npex #0\n", (y + 39) % 40));
}

#[test]
fn an_idle_player_dies_at_1260_whatever_the_speed_and_keeps_its_slot() {
    let (mut bench, player) = alone();
    bench.pass(126);
    assert_eq!(bench.news(), "pin #0 0 0 8 0 0 0 0 0 0\n");
    assert_eq!(bench.ask(bench.gui, "sst 500", 0), "sst 500\nsgt 500\n");
    bench.pass(2 * (1260 - 126) - 1);
    assert!(bench.heard(player).is_empty() && bench.news().ends_with("pin #0 0 0 0 0 0 0 0 0 0\n"));
    bench.pass(1);
    assert_eq!([bench.heard(player), bench.news()], ["dead\n", "pdi #0\n"]);
    assert!(bench.table.out.is_closed(player));
    let other = bench.join("a");
    assert_eq!(bench.ask(other, "Connect_nbr", 0), "0\n");
    bench.table.disconnect(other);
    assert!(bench.news().ends_with("\npdi #1\n"));
}

fn without_meals(news: String) -> String {
    news.split_inclusive('\n').filter(|line| !line.starts_with("pin")).collect()
}

#[test]
fn a_ritual_draws_in_and_freezes_bystanders_but_not_late_comers() {
    let (mut bench, player) = alone();
    let rival = bench.join("b");
    bench.ask(rival, "Connect_nbr\nSet sibur\nIncantation", 3);
    bench.news();
    assert_eq!(bench.ask(player, "Incantation", 0), "Elevation underway\n");
    assert_eq!(bench.news(), "pic 0 0 1 #0 #1\n");
    let late = bench.join("a");
    bench.news();
    bench.pass(299);
    assert_eq!(bench.heard(rival), "Elevation underway\n");
    bench.pass(1);
    assert_eq!(
        [player, rival, late].map(|client| bench.heard(client)),
        ["Current level: 2\n", "Current level: 2\n", ""]
    );
    assert_eq!(without_meals(bench.news()), "plv #0 2\nplv #1 2\npie 0 0 1\nbct 0 0 1 0 1 1 1 1 1\n");
    bench.pass(3);
    assert_eq!(bench.heard(rival), "");
    bench.pass(1);
    assert_eq!([bench.heard(rival), bench.news()], ["ko\nko\n", ""]);
}

#[test]
fn a_ritual_fails_only_at_its_end_if_its_stone_is_taken() {
    let (mut bench, player) = alone();
    bench.ask(player, "Incantation", 0);
    let thief = bench.join("b");
    bench.pass(285);
    bench.ask(thief, "Take linemate", 14);
    assert_eq!(bench.heard(player), "");
    bench.news();
    bench.pass(1);
    assert_eq!([bench.heard(player), bench.news()], ["ko\n", "pie 0 0 0\nbct 0 0 1 1 1 1 1 1 1\n"]);
}

#[test]
fn a_ritual_needs_its_players_at_both_ends() {
    let (mut bench, player) = alone();
    let friend = bench.join("a");
    bench.ask(player, "Incantation", 320);
    assert_eq!(bench.ask(player, "Incantation", 0), "Elevation underway\n");
    bench.table.disconnect(friend);
    assert_eq!(bench.ask(player, "Incantation", 300), "ko\nko\n");
}

#[test]
fn gui_requests_are_answered_or_refused() {
    let (mut bench, _) = alone();
    let tile = "bct 0 0 1 1 1 1 1 1 1";
    #[rustfmt::skip]
    let cases = [
        ("msz", "msz 1 1"), ("bct 0 0", tile), ("mct", tile), ("tna", "tna b\ntna a"), ("plv #0", "plv #0 1"),
        ("pin 0", "pin #0 0 0 9 0 0 0 0 0 0"), ("sgt", "sgt 1000"), ("", "suc"), ("hello", "suc"), ("msz 1", "sbp"),
        ("bct 0", "sbp"), ("bct 0 1", "sbp"), ("bct -1 0", "sbp"), ("ppo #1", "sbp"), ("sst 0", "sbp"), ("sst 10001", "sbp"),
    ];
    for (request, reply) in cases {
        assert_eq!(bench.ask(bench.gui, request, 0), format!("{reply}\n"), "{request}");
    }
}

#[test]
fn a_large_map_is_sent_only_as_fast_as_it_is_read() {
    let mut bench = Bench::new((300, 300), 1);
    let mut text = bench.greeting.clone() + &bench.ask(bench.gui, "sgt", 1000);
    assert!(text.len() < 600_000);
    for _ in 0..40 {
        bench.pass(50);
        text += &bench.news();
    }
    assert!(text.matches("bct").count() == 90_000 && text.ends_with("sgt 1000\n"));
}

#[test]
fn a_delay_that_is_no_whole_number_of_nanoseconds_does_not_drift() {
    let mut bench = Bench::with(&Setup { frequency: 7, ..setup((1, 1), 1, 1) }, Vec::new());
    let player = bench.join("a");
    assert_eq!(bench.ask(player, &["Inventory"; 7].join("\n"), 999).lines().count(), 6);
    bench.pass(1);
    assert_eq!(bench.heard(player).lines().count(), 1);
}

fn turbo(lockstep: bool) -> (Bench, ClientId, ClientId) {
    let mut bench = Bench::with(&Setup { frequency: 1, turbo: true, lockstep, ..setup((1, 1), 2, 1) }, Vec::new());
    let (quick, slow) = (bench.join("a"), bench.join("b"));
    (bench, quick, slow)
}

#[test]
fn lockstep_waits_for_a_thinking_player_but_not_for_ever() {
    let (mut bench, quick, slow) = turbo(true);
    assert_eq!(bench.ask(quick, "Left", 100), "");
    assert_eq!([bench.ask(slow, "Fork", 0), bench.heard(quick)], ["", "ok\n"]);
    bench.pass(499);
    assert_eq!(bench.heard(slow), "");
    bench.pass(1);
    assert_eq!(bench.heard(slow), "ok\n");
}

#[test]
fn turbo_keeps_to_2000_units_a_second_beside_a_player_who_only_listens() {
    let (mut bench, quick, _listener) = turbo(false);
    assert_eq!(bench.ask(quick, &["Fork"; 10].join("\n"), 200), "");
    bench.pass(209);
    assert_eq!(bench.heard(quick).lines().count(), 9);
    bench.pass(1);
    assert_eq!(bench.heard(quick), "ok\n");
}

#[test]
fn turbo_stands_still_for_a_team_that_asks_for_lockstep() {
    let (mut bench, quick, slow) = turbo(false);
    bench.ask(quick, "Fork", 0);
    assert_eq!(bench.ask(slow, "Broadcast lockstep", 4000), "ok\n");
    assert_eq!(bench.table.server.units(), 7);
}
