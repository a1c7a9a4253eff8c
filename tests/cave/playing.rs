//! Transcripts, and the rules of leaving, dying, banking and saving.

use std::collections::BTreeMap;
use std::fmt::Write;

use coinbox::games::cave::lang::DefKind;
use coinbox::games::cave::monitor::MonitorConfig;
use coinbox::games::cave::world::Place;

use crate::kit::{Cave, says};

/// Plays the lines `NAME> COMMAND` and `~ SECONDS`, and holds the rest of the file to what was heard.
/// With `BLESS=1` it writes the file instead.
fn transcript(name: &str) -> Cave {
    let path = format!("{}/tests/cave/transcripts/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let (expected, mut cave, mut played) =
        (std::fs::read_to_string(&path).unwrap().replace('\r', ""), Cave::new(), String::new());
    for line in expected.lines().filter(|line| !line.starts_with(' ')) {
        writeln!(played, "{line}").unwrap();
        let mut heard = Vec::new();
        match line.split_once("> ") {
            Some((player, "(joins)")) => heard.push((String::new(), cave.join(player))),
            Some((player, command)) => heard.push((String::new(), cave.line(player, command))),
            None => cave.pass(line.strip_prefix("~ ").map_or(0, |seconds| seconds.parse().unwrap())),
        }
        heard.extend(
            Vec::from_iter(cave.clients.keys().cloned()).iter().map(|name| (format!("[{name}] "), cave.heard(name))),
        );
        heard.iter().for_each(|(who, text)| text.lines().for_each(|line| writeln!(played, "  {who}{line}").unwrap()));
    }
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, &played).unwrap();
    } else {
        played.lines().zip(expected.lines()).for_each(|(played, expected)| assert_eq!(played, expected));
        assert_eq!(played.len(), expected.len());
    }
    cave
}

#[test]
fn every_treasure_can_be_won() {
    let cave = transcript("every-treasure");
    let world = cave.monitor.world();
    let mut treasures = Vec::from_iter(world.definitions().filter(|(_, def)| def.value > 0).map(|(_, def)| &def.title));
    treasures.sort();
    assert_eq!(Vec::from_iter(world.player(world.player_named("Ann").unwrap()).banked.keys()), treasures);
    assert!(treasures.len() >= 12);
    let rooms = world.definitions().filter(|(_, def)| def.kind == DefKind::Room && !def.lockers).count();
    assert!(rooms >= 60 && world.hiding_places().len() == rooms, "every room can be reached");
}

#[test]
fn two_players_see_each_other_talk_and_compete() {
    transcript("two-players");
}

#[test]
fn an_author_and_a_visitor_meet_in_a_new_room() {
    transcript("building");
}

fn with_the_shuttle() -> Cave {
    let mut cave = Cave::new();
    cave.join("Ann");
    says(cave.play("Ann", "e, pull lever, e, take shuttle"), "You take");
    cave
}

#[test]
fn only_passing_the_idle_limit_costs_points_and_all_leaving_drops_things() {
    for (way, cost) in [("quit", 0), ("crash", 0), ("close", 0), ("drop", 3), ("idle", 3)] {
        let mut cave = with_the_shuttle();
        cave.play("Ann", "w, w, n, bank, s, e, pull lever, e");
        let before = cave.score("Ann");
        match way {
            "quit" => _ = cave.line("Ann", "quit"),
            "close" => cave.monitor.close(&mut cave.out),
            "drop" => {
                cave.hang_up("Ann");
                cave.pass(600);
            }
            "idle" => {
                cave.pass(599);
                assert!(!cave.out.is_closed(cave.clients["Ann"]));
                cave.pass(1);
            }
            _ => {}
        }
        cave.settle();
        let mut cave = cave.restarted();
        says(cave.join("Ann"), "Inside the Wheel");
        assert_eq!(before - cave.score("Ann"), cost, "{way}");
    }
    let mut cave = with_the_shuttle();
    cave.play("Ann", "w, quit");
    assert_eq!(cave.place("cave.shuttle"), cave.room("cave.millrace"));
}

#[test]
fn death_takes_objects_and_points() {
    let mut cave = with_the_shuttle();
    says(cave.play("Ann", "d, e, s, jump"), "The Mill Yard");
    assert_eq!((cave.score("Ann"), cave.place("cave.shuttle")), (0, cave.room("cave.chasm")));
}

#[test]
fn the_pirate_and_the_young_troll_steal_valuables() {
    let mut cave = with_the_shuttle();
    cave.play("Ann", "d, e, e, s, d, s");
    for _ in 0..100 {
        cave.line("Ann", "wait");
        cave.pass(30);
    }
    assert!([cave.room("cave.den"), cave.room("cave.larder")].contains(&cave.place("cave.shuttle")));
}

#[test]
fn a_lamp_that_is_left_in_the_dark_is_not_lost() {
    let mut cave = Cave::new();
    cave.join("Ann");
    says(cave.line("Ann", "n"), "You notice a brass lamp");
    says(cave.play("Ann", "take lamp, s, s, d, e, drop lamp, take lamp"), "You take");
    says(cave.play("Ann", "drop lamp, home, n, take lamp"), "You take");
}

#[test]
fn a_timer_outlives_a_restart() {
    let mut cave = with_the_shuttle().restarted();
    cave.join("Ann");
    says(cave.line("Ann", "w"), "hangs still");
    cave.pass(45);
    says(cave.heard("Ann"), "The catch slips");
}

#[test]
fn what_changes_nothing_writes_nothing() {
    let mut cave = with_the_shuttle();
    let before = cave.commits;
    cave.play("Ann", "look, i, say hello, score, scores, x shuttle, north, take shuttle, xyzzy, help");
    assert_eq!(cave.commits, before);
    let mut empty = Cave::new();
    empty.pass(1000);
    assert_eq!(empty.commits, 1);
}

#[test]
fn a_full_disk_is_reported_and_nothing_is_acknowledged_until_it_is_saved() {
    let mut cave = with_the_shuttle();
    cave.play("Ann", "w, w, n");
    cave.disk_is_full = true;
    let reply = cave.line("Ann", "bank");
    assert!(reply.contains("No space left") && !reply.contains("earns"), "{reply}");
    says(cave.line("Ann", "s"), "cannot be saved");
    assert_eq!((cave.restarted().score("Ann"), cave.restarted().place("cave.shuttle")), (3, cave.room("cave.lodge")));
    cave.disk_is_full = false;
    cave.pass(3);
    says(cave.heard("Ann"), "play goes on");
    assert_eq!(cave.restarted().score("Ann"), 18);
    assert!(
        matches!(cave.place("cave.shuttle"), Place::Room(room) if cave.monitor.world().hiding_places().contains(&room))
    );
}

#[test]
fn names_are_unique_and_logins_and_commands_are_rationed() {
    let mut cave = Cave::on(BTreeMap::new(), MonitorConfig::DEFAULT);
    cave.call("one");
    cave.call("two");
    says(cave.line("one", "create Åsa open sesame"), "Welcome, Åsa");
    assert!(!cave.disk.values().any(|value| value.windows(6).any(|bytes| bytes == b"sesame")));
    says(cave.line("two", "create åSA another"), "is taken");
    says(cave.line("two", "create <b> another"), "A name is");
    says(cave.line("two", "connect keeper anything"), "wrong");
    says(cave.play("two", &["connect åsa guess"; 10].join(", ")), "too many tries");
    says(cave.play("one", &["look"; 70].join(", ")), "Slow down");
    cave.pass(30);
    says(cave.line("two", "connect ÅSA open sesame"), "Welcome, Åsa");
    says(cave.heard("one"), "somewhere else");
    assert_eq!(cave.line("two", "say \x1b[2Ja\u{202e}\u{9b}b"), "You say, \"[2Jab\"");
}

#[test]
fn passing_something_changes_no_password() {
    let mut cave = Cave::new();
    cave.join("Ann");
    says(cave.line("Ann", "pass the troll"), "I don't know \"pass\"");
    says(cave.line("Ann", "PASSW new-secret"), "Your password is changed.");
}
