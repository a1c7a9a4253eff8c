//! Caves that the released build stored. Every later version must open them whole.

use std::fs;

use coinbox::games::cave::monitor::MonitorConfig;
use coinbox::platform::database::Database;
use tempfile::TempDir;

use crate::kit::{Cave, Server, run, says};

/// The server was killed while Bob stood in Ann's approved attic, with two timers pending. Bob's own shed is not
/// approved. Ζωή is a keeper, whose connection had dropped.
fn cave_with_authors() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    let file = miniz_oxide::inflate::decompress_to_vec_zlib(include_bytes!("format-1-authors.redb.zlib")).unwrap();
    fs::create_dir(home.path().join("cave")).unwrap();
    fs::write(home.path().join("cave/world.redb"), file).unwrap();
    home
}

#[test]
fn stored_accounts_areas_and_scores_open_whole() {
    let home = cave_with_authors();
    let server = Server::start(home.path());
    let mut zoe = server.call();
    says(zoe.ask("connect Ζωή plum-fox").unwrap(), "That password is wrong");
    let welcome = zoe.ask("connect Ζωή pear-hare").unwrap();
    says(&welcome, "Last time your connection dropped, which cost you 1 point.");
    says(&welcome, "The Millrace");
    says(zoe.ask("source Bob").unwrap(), "on enter: after 300 seconds do drip");
    let areas = zoe.ask("areas").unwrap();
    says(&areas, "Ann: 2 rooms, approved. Open to links: ann.roof.");
    says(&areas, "Bob: 1 room, waiting for a keeper.");
    let scores = zoe.ask("scores").unwrap();
    says(Vec::from_iter(scores.split_whitespace()).join(" "), "1 Bob 12 0 2 Ann 5 4 3 Ζωή 0 0");
    let mut ann = server.call();
    says(ann.ask("connect Ann plum-fox").unwrap(), "The Porter's Lodge");
    assert!(!ann.ask("source").unwrap().contains("spare"), "a removed name stays removed");
}

#[test]
fn stored_things_variables_and_timers_go_on_where_they_stopped() {
    let records = Database::peek(&cave_with_authors().path().join("cave/world.redb")).unwrap();
    let mut cave =
        Cave::on(records.into_iter().collect(), MonitorConfig { rate_limits: false, ..MonitorConfig::DEFAULT });
    cave.call("Bob");
    let attic = cave.line("Bob", "connect Bob fig-and-owl");
    says(&attic, "Daylight falls through a trapdoor.");
    says(&attic, "You see a bell rope, a gilded cockerel, a jackdaw, a golden nail and a brass lamp.");
    says(cave.line("Bob", "rub rope"), "Rub number 3.");
    let world = cave.monitor.world();
    assert_eq!(world.player(world.player_named("Bob").unwrap()).banked["a café bell"], (1, 7));

    cave.pass(85);
    assert_eq!(cave.heard("Bob"), "");
    cave.pass(6);
    assert_eq!(cave.heard("Bob"), "The trapdoor bangs shut.\nYou pulled that rope, Bob.");
    says(cave.line("Bob", "up"), "The trapdoor is shut.");
    // A daemon announces to all but the one player for whom its turn runs.
    cave.join("Eve");
    cave.play("Eve", "e, n, u");
    cave.pass(200);
    says(cave.heard("Bob") + &cave.heard("Eve"), "The jackdaw caws.");
    assert_eq!(cave.place("bob.nail"), cave.room("ann.attic"));
    cave.pass(10);
    assert_eq!(cave.place("bob.nail"), cave.room("bob.shed"));
    says(cave.line("Bob", "pull rope"), "Pull number 42.");
}

/// Eve's pit has `entrance take from cave.meadow`, kills whoever enters, and has a text that swallows an exit.
#[test]
fn an_area_that_breaks_a_new_rule_is_kept_and_its_author_is_told() {
    let home = tempfile::tempdir().unwrap();
    let file = miniz_oxide::inflate::decompress_to_vec_zlib(include_bytes!("format-1-pit.redb.zlib")).unwrap();
    fs::write(home.path().join("world"), file).unwrap();
    let records = Database::peek(&home.path().join("world")).unwrap();
    let mut cave = Cave::on(records.into_iter().collect(), MonitorConfig::DEFAULT).restarted();
    let welcome = cave.guest("Eve", 1);
    ["players type GO take", "take nothing until it is approved", "closes with a curly one"]
        .into_iter()
        .for_each(|words| says(&welcome, words));
    says(cave.line("Eve", "source"), "entrance take from cave.meadow");
    cave.guest("Bob", 2);
    says(cave.play("Bob", "n, take lamp, s, w"), "go take (Eve's area)");
    says(cave.play("Bob", "drop lamp, take lamp"), "You take a brass lamp");
    says(cave.line("Bob", "take"), "What do you want to take?");
    says(cave.line("Bob", "go take"), "you only faint");
}

#[test]
fn the_first_command_that_converts_a_cave_keeps_a_copy_of_format_1() {
    let home = cave_with_authors();
    let records = |name: &str| Database::peek(&home.path().join("cave").join(name)).ok();
    let released = records("world.redb");
    for name in ["Ann", "Bob"] {
        assert_eq!(run(home.path(), &["cave", "keeper", name]).0, 0);
    }
    assert!(records("world.redb") != released && records("before-format-2.redb") == released);
    assert_eq!(records("before-format-2-2.redb"), None);
}
