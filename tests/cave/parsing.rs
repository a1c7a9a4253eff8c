//! Understanding what players type, and keeping what they have.

use coinbox::games::cave::lang::DefKind;

use crate::kit::{Cave, says};

/// Ann stands in the lodge with the lamp, the rope and the shuttle.
fn laden() -> Cave {
    let mut cave = Cave::new();
    cave.guest("Ann", 1);
    cave.play("Ann", "s, e, u, take rope, d, n, pull lever, e, take shuttle, w, w, n, take lamp");
    cave
}

#[test]
fn all_except_spares_what_it_names() {
    for (line, left) in [
        ("drop all except lamp", "a brass lamp"),
        ("DROP EVERYTHING BUT the lantern and rope", "a brass lamp and a coil of rope"),
        ("drop all except lamp, shuttle", "a brass lamp and a silver shuttle"),
        ("put down all apart from it", "a brass lamp"),
        ("drop all except lmap", "a brass lamp, a coil of rope and a silver shuttle"),
        ("bank all except shuttle", "a brass lamp, a coil of rope and a silver shuttle"),
        ("put all in locker", "a brass lamp and a coil of rope"),
        ("drop rope and shuttle", "a brass lamp"),
        ("drop all then take all except rope", "a brass lamp and a silver shuttle"),
    ] {
        let mut cave = laden();
        cave.line("Ann", line);
        assert_eq!(cave.line("Ann", "i"), format!("You carry {left}."), "{line}");
    }
}

#[test]
fn it_and_then_and_turn_on_are_understood() {
    let mut cave = Cave::new();
    cave.guest("Ann", 1);
    says(cave.line("Ann", "take it"), "I don't know what \"it\" is");
    says(cave.line("Ann", "north and take it and turn it on"), "You take a brass lamp.\nThe wick catches");
    for (line, answer) in
        [("switch off the lamp", "pinch out"), ("turn on lamp", "wick"), ("put out lamp", "pinch out")]
    {
        says(cave.line("Ann", line), answer);
    }
    says(cave.line("Ann", "s, e, then pull lever. e; take shuttle"), "You take a silver shuttle");
    assert_eq!(cave.line("Ann", "north then drop all"), "You cannot go that way.");
    assert_eq!(cave.line("Ann", "say hide and seek, then tea"), "You say, \"hide and seek, then tea\"");
    cave.guest("Bob", 2);
    cave.line("Bob", "tell ann, hello and goodbye");
    assert_eq!(cave.heard("Ann"), "Bob tells you, \"hello and goodbye\"");
}

#[test]
fn whatever_a_description_mentions_answers() {
    let mut cave = laden();
    says(cave.play("Ann", "s, s, pull thread"), "pulls back");
    says(cave.line("Ann", "push the door"), "You try to push the door");
    says(cave.line("Ann", "x stairs"), "goes down the cellar stairs");
    says(cave.line("Ann", "x flame"), "a detail of a brass lamp");
    says(cave.line("Ann", "x giraffe"), "no such thing");

    // Every long word of every room, on the walk that wins the game.
    let (mut cave, mut tried) = (Cave::new(), std::collections::BTreeSet::new());
    cave.join("Ann");
    for line in
        include_str!("transcripts/every-treasure.txt").lines().filter_map(|line| line.strip_prefix("Ann> ")).skip(1)
    {
        cave.line("Ann", line);
        let world = cave.monitor.world();
        let here = world.player(world.player_named("Ann").unwrap()).room;
        let (_, room) = world.definitions().find(|(id, def)| *id == here && def.kind == DefKind::Room).unwrap();
        let text = room.description[0].0.to_lowercase();
        if tried.insert(here) && !cave.line("Ann", "look").starts_with("Darkness") {
            for word in
                text.split(|letter: char| !letter.is_alphabetic()).filter(|word| word.len() > 5 && *word != "except")
            {
                assert!(!cave.line("Ann", &format!("x {word}")).contains("no such thing"), "{word} in {text}");
            }
        }
    }
    assert!(tried.len() > 55);
}

#[test]
fn hints_know_what_you_carry() {
    let mut cave = Cave::new();
    cave.join("Ann");
    says(cave.play("Ann", "n, hint"), "TAKE LAMP");
    says(cave.play("Ann", "take lamp, hint"), "LIGHT the LAMP");
    says(cave.play("Ann", "s, s, d, e, hint"), "You have a light with you");
    says(cave.play("Ann", "light lamp, s, hint"), "There is a rope");
    says(laden().play("Ann", "light lamp, hint"), "You carry a silver shuttle. BANK it here.");
    says(laden().play("Ann", "light lamp, s, s, d, e, s, hint"), "TIE the ROPE");
}

#[test]
fn a_lost_connection_keeps_place_hands_and_points_until_the_idle_limit() {
    let mut cave = laden();
    let score = cave.score("Ann");
    cave.hang_up("Ann");
    cave.pass(590);
    cave.guest("Bob", 2);
    says(cave.line("Bob", "tell ann hello"), "They are away");
    let back = cave.guest("Ann", 1);
    ["Bob tells you", "The Porter's Lodge", "You still carry a brass lamp, a coil"]
        .into_iter()
        .for_each(|words| says(&back, words));
    assert_eq!(cave.score("Ann"), score);
    cave.hang_up("Ann");
    cave.pass(601);
    let back = cave.guest("Ann", 1);
    says(&back, "idle or away for 10 minutes. You dropped a brass lamp, a coil of rope and a silver shuttle");
    says(&back, "It cost you 3 points.");
}

#[test]
fn whenever_things_are_dropped_the_player_is_told() {
    says(laden().line("Ann", "quit"), "You dropped a brass lamp");
    says(laden().line("Ann", "home"), "You dropped a silver shuttle (The Porter's Lodge)");
    says(laden().restarted().guest("Ann", 1), "The cave stopped while you were in it. You dropped a brass lamp");
    let mut cave = laden();
    cave.pass(600);
    says(cave.heard("Ann"), "and are logged out. You dropped a brass lamp");
    let mut cave = laden();
    cave.draft("Ann", "var x", "try");
    says(cave.line("Ann", "quit"), "You still carry a brass lamp");
}
