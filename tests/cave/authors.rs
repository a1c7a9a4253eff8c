//! The language, and what authors may and may not do.

use coinbox::games::cave::monitor::AdminCommand;
use coinbox::games::cave::world::Place;

use crate::kit::{ATTIC, Cave, says};

/// Ann has written an attic with these lines in it and these definitions after it. Bob stands in it.
fn attic(lines: &str, rest: &str) -> Cave {
    let mut cave = Cave::new();
    cave.join("Ann");
    cave.join("Bob");
    cave.submit("Ann", &format!("{ATTIC}{lines}\nend\n{rest}"));
    says(cave.play("Bob", "e, n, up"), "The Attic");
    cave
}

#[test]
fn every_example_in_the_manual_compiles() {
    let (manual, mut cave) = (include_str!("../../docs/cave-authors.md").replace('\r', ""), Cave::new());
    cave.join("Ann");
    cave.order(AdminCommand::Keeper { name: "Ann".into(), appointed: true });
    let examples = Vec::from_iter(manual.split("```cave\n").skip(1).map(|rest| rest.split("```").next().unwrap()));
    assert!(examples.len() >= 5 && examples[0].lines().count() == 5);
    examples.iter().for_each(|example| cave.submit("Ann", example));
    let page = include_str!("../../res/cave/page.html");
    cave.submit("Ann", page.split("<pre>").nth(1).unwrap().split("</pre>").next().unwrap());
}

#[test]
fn a_mistake_shows_its_line_and_a_fix_and_nothing_is_merged() {
    let mut cave = Cave::new();
    cave.guest("Ann", 1);
    let before = cave.stored_world();
    for (lines, fix) in [
        ("exit west to atic\nend", "did you mean `attic`?"),
        ("exit west to meadow\nend", "did you mean `cave.meadow`?"),
        ("exti west to attic\nend", "did you mean `exit`?"),
        ("north to attic\nend", "exit north to hall"),
        ("exit west to cave.lodge\nend", "is not open to links"),
        ("entrance south from cave.scaffold\nend", "already leads somewhere"),
        ("on jump: hide cave.shuttle\nend", "belongs to another author"),
        ("on jump: set score = 9\nend", "there is no variable"),
        ("on quit: say \"No.\"\nend", "means the same everywhere"),
        ("on jump: say \"Wheee\nend", "close it with"),
        ("on jump\nsay \"Wheee\"", "add a line with `end`"),
    ] {
        let reply = cave.draft("Ann", &format!("{ATTIC}{lines}"), "submit");
        says(&reply, fix);
        says(&reply, &format!("5 | {}", lines.lines().next().unwrap()));
    }
    says(cave.draft("Ann", "room cave.yard \"Mine\"\nend", "submit"), "only your own names");
    says(cave.draft("Ann", "object a1 \"a key\"\ngeneric\nend", "submit"), "only keepers");
    says(cave.draft("Ann", &format!("action a1: say {}1", "(".repeat(900)), "submit"), "nested too deeply");
    let rooms = String::from_iter((0..201).map(|number| format!("room r{number} \"R\"\nend\n")));
    says(cave.draft("Ann", &rooms, "submit"), "your quota is 200");
    assert_eq!(cave.stored_world(), before);
}

#[test]
fn a_command_that_faults_is_undone_and_its_author_is_told() {
    for (code, cause) in [
        ("while true: set count = count", "30,000 steps"),
        ("do deeper", "50 calls deep"),
        ("say 1 / (count - 1)", "divides by zero"),
        ("set count = 2147483647 + count", "too large"),
        (&format!("while true: say \"{}\"", "la".repeat(200)), "16 KiB"),
        ("go cave.meadow; kill \"Ha.\"", "kills a player who is outside"),
        ("go cave.meadow; steal to attic", "robs a player who is outside"),
        ("go cave.meadow; hide coin", "takes an object from a player"),
        ("go cave.meadow; go attic", "moves a player who is outside"),
    ] {
        let lines = format!("on jump\nset count = 1; give coin; after 1 do deeper; say \"Done.\"\n{code}\nend");
        let mut cave = attic(&lines, "var count\naction deeper: do deeper\nobject coin \"a coin\"\nin attic\nend");
        let (before, reply) = (cave.stored_world(), cave.line("Bob", "jump"));
        assert!(reply.starts_with("The thread snags"), "{reply}");
        says(cave.heard("Ann"), cause);
        cave.pass(2);
        assert_eq!((cave.stored_world(), cave.place("ann.coin")), (before, cave.room("ann.attic")));
        says(cave.line("Bob", "look"), "The Attic");
    }
}

#[test]
fn an_object_cannot_cling_and_a_room_cannot_trap() {
    let mut cave = attic("on down: say \"No.\"", "object burr \"a burr\"\nin attic\non drop: say \"It clings.\"\nend");
    assert_eq!(cave.play("Bob", "take burr, drop burr"), "It clings.");
    says(cave.play("Bob", "down, home"), "The Mill Yard");
    cave.submit("Ann", &format!("{ATTIC}end"));
    says(cave.play("Bob", "e, n, u, take burr, d, drop burr"), "You drop a burr");
}

#[test]
fn a_daemon_that_keeps_faulting_is_put_to_sleep() {
    let mut cave = attic("", "daemon imp \"an imp\"\nin attic\nevery 1: say 1 / 0\nend");
    cave.pass(10);
    let heard = cave.heard("Ann");
    assert_eq!(heard.matches("divides by zero").count(), 3);
    says(heard, "sleeps until you change it");
}

#[test]
fn an_area_counts_only_while_approved_and_never_for_its_author() {
    let gems = String::from_iter(
        ["ruby", "opal", "jade"].map(|gem| format!("object {gem} \"a {gem}\"\nin attic\nvalue 9\nend\n")),
    );
    let mut cave = attic("on jump: kill \"Splat.\"", &gems);
    let attic = cave.monitor.world().named("ann.attic").unwrap();
    says(cave.play("Bob", "take ruby, d, s, w, n, bank ruby"), "until a keeper approves");
    assert!(cave.score("Ann") == 0 && !cave.monitor.world().hiding_places().contains(&attic));
    says(cave.line("Bob", "approve ann"), "Only keepers");
    cave.approve("Ann");
    says(cave.play("Bob", "s, e, n, u, d, u, take opal, d, s, w, n, bank"), "9 points");
    assert!(cave.score("Ann") == 2 && cave.monitor.world().hiding_places().contains(&attic));
    says(cave.play("Ann", "e, n, u, take jade, d, s, w, n, bank jade"), "you wrote it");
    says(cave.play("Ann", "s, e, n, u, jump"), "Splat");
    assert_eq!((cave.score("Ann"), cave.restarted().place("ann.jade") == Place::Nowhere), (2, false));
    says(cave.draft("Ann", "var more", "submit"), "until a keeper approves");
}

#[test]
fn a_new_definition_replaces_the_old_and_those_in_a_removed_room_are_moved() {
    let mut cave = attic("open", "");
    cave.submit("Bob", "room attic \"Bob's Attic\"\nentrance hatch from ann.attic\nexit out to ann.attic\nend");
    cave.submit("Ann", &format!("{ATTIC}open\n\"Newer.\"\nend"));
    says(cave.play("Bob", "hatch, out"), "Dust. Newer.");
    cave.play("Bob", "d, s, pull lever, e, take shuttle, w, n, u, drop shuttle");
    cave.submit("Ann", "remove attic");
    says(cave.heard("Bob"), "The Mill Yard");
    let mut cave = cave.restarted();
    says(cave.join("Bob"), "a silver shuttle");
    says(cave.play("Bob", "e, n, up"), "cannot go that way");
}

#[test]
fn a_trial_is_private_and_leaves_no_mark() {
    let mut cave = Cave::new();
    cave.join("Ann");
    cave.join("Bob");
    let before = cave.stored_world();
    says(cave.draft("Ann", &format!("{ATTIC}end"), "try"), "The Attic");
    says(cave.play("Ann", "d, s, pull lever, e, take shuttle, w, w, n, bank"), "15 points");
    says(cave.line("Ann", "quit"), "With you: Bob");
    assert_eq!(cave.stored_world(), before);
    says(cave.play("Bob", "e, n, up"), "cannot go that way");
}
