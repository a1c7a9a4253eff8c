//! Building without code, drafts, and what the compiler tells an author.

use coinbox::games::cave::wire::{DraftAction, Edit, Request};

use crate::kit::{ATTIC, Cave, says};

fn with_ann() -> Cave {
    let mut cave = Cave::new();
    cave.guest("Ann", 1);
    cave
}

#[test]
fn dig_describe_and_make_ask_their_questions_and_write_ordinary_source() {
    let mut cave = with_ann();
    says(cave.line("Ann", "dig"), "such as the scaffold");
    says(cave.play("Ann", "e, n, dig"), "Which way? Free: north, east");
    says(cave.line("Ann", "south"), "leads somewhere already");
    says(cave.line("Ann", "take"), "no verb");
    says(
        cave.play("Ann", "U, The Attic, Dust \"and\" a \\ lie here."),
        "The Attic (by Ann, not yet approved)\nDust \"and\" a \\ lie here.",
    );
    says(cave.play("Ann", "make, tin bell, It is dented., treasure"), "You see a tin bell");
    says(cave.play("Ann", "describe, Cobwebs."), "\nCobwebs.\n");
    says(cave.play("Ann", "describe bell, It is cracked., x bell"), "It is cracked.");
    says(cave.play("Ann", "dig hatch, The Attic, Another."), "Exits: out.");
    says(cave.play("Ann", "make a mess, cancel"), "Never mind");
    let source = cave.line("Ann", "source");
    says(
        &source,
        "room attic \"The Attic\"\n  \"Cobwebs.\"\n  entrance up from cave.scaffold\n  exit down to cave.scaffold\n  exit hatch to attic2\nend",
    );
    says(cave.draft("Ann", &source, "submit"), "Nothing has changed");
    says(cave.play("Ann", "out, down, describe"), "such as the scaffold");
    says(cave.play("Ann", "dig east, A Shed, Small., west, dig"), "all that you may from here");
}

#[test]
fn a_title_after_the_way_is_kept_even_if_the_way_is_taken() {
    let mut cave = with_ann();
    says(cave.play("Ann", "e, n, dig south Glass Room"), "leads somewhere already");
    says(cave.play("Ann", "up, All is clear."), "Glass Room (by Ann, not yet approved)\nAll is clear.");
    says(cave.play("Ann", "dig north Mirror Room, It gleams."), "there is Mirror Room.");
    says(cave.line("Ann", "dig down the hill"), "What is the new room called?");
}

#[test]
fn in_ones_own_cave_they_work_anywhere() {
    let mut cave = Cave::new();
    cave.join("Ann");
    says(cave.play("Ann", "describe, Ivy., describe, A cat sleeps here."), "is north.\nA cat sleeps here.\nExits");
    says(cave.play("Ann", "make a deck chair, Striped., fixed"), "You see a deck chair");
    says(cave.play("Ann", "dig down, The Drain, Wet."), "The Drain");
    let mut cave = cave.restarted();
    cave.pass(700);
    let yard = cave.guest("Bob", 2);
    ["A cat sleeps here.", "a deck chair", "down (Ann's area)"].into_iter().for_each(|words| says(&yard, words));
}

#[test]
fn an_approved_author_builds_on_in_private_and_the_draft_keeps_up() {
    let mut cave = with_ann();
    cave.submit("Ann", &format!("# Mine.\n{ATTIC}on jump: say \"Boing.\"\nend\n# The end."));
    cave.approve("Ann");
    says(cave.play("Ann", "e, n, u, dig north, The Roof, Slates."), "until a keeper approves");
    says(cave.play("Ann", "make a vane, Gilded., loose"), "You see a vane");
    cave.guest("Bob", 2);
    says(cave.play("Bob", "e, n, u"), "Exits: down.");
    cave.line("Ann", "submit");
    cave.approve("Ann");
    says(cave.play("Bob", "jump then north"), "Boing.\nThe Roof (by Ann)\nSlates.\nYou see a vane.");
    says(cave.line("Ann", "edit"), "# The end.");
}

#[test]
fn the_starter_room_works_for_every_author() {
    let mut cave = with_ann();
    cave.guest("Bob", 2);
    cave.submit("Ann", &format!("{ATTIC}end"));
    says(cave.draft("Bob", &format!("{ATTIC}end"), "submit"), "your entrance is called `bob`");
    let mut cave = cave.restarted();
    cave.guest("Cy", 3);
    says(cave.play("Cy", "e, n"), "up (Ann's area), bob (Bob's area)");
    says(cave.line("Cy", "bob"), "The Attic (by Bob");
}

#[test]
fn an_error_names_its_cause() {
    let mut cave = with_ann();
    for (lines, cause, line) in [
        ("  on jump\n    say 1\n  exit north to attic\nend", "this `on` is never closed", 5),
        ("on jump\nsay 1\non sit: say 2\nend", "this `on` is never closed", 5),
        ("  on jump\n    say 1\nend\nvar x", "this `on` is never closed", 5),
        ("  on jump\n    if true\n      say 1\n  end\nend", "this `if` is never closed", 6),
        ("  on jump\n    if true\n      say 1\n  end\n  dark\nend", "this `if` is never closed", 6),
        ("\"Soot.”\nexit north to attic\n“More.\"\nend", "closes with a curly one", 5),
        ("\"Soot.”\nend", "closes with a curly one", 5),
        ("“Soot.\nexit north to attic\nMore.”\nend", "swallows `exit north to attic`", 5),
        ("end\nvar attic", "`attic` is defined twice", 6),
    ] {
        let reply = cave.draft("Ann", &format!("{ATTIC}{lines}"), "submit");
        says(&reply, cause);
        says(&reply, &format!("draft:{line}:"));
    }
    cave.submit("Ann", &format!("{ATTIC}\"She said “go”\n  and went.\"\nend"));
}

#[test]
fn an_author_is_warned_of_an_unreachable_room_and_of_a_definition_that_is_still_there() {
    let mut cave = with_ann();
    let reply = cave.draft("Ann", &format!("{ATTIC}end\nroom cell \"A Cell\"\nexit out to attic\nend"), "submit");
    assert!(
        reply.contains("Merged") && reply.contains("nobody can reach `cell`") && !reply.contains("reach `attic`"),
        "{reply}"
    );
    says(cave.draft("Ann", &format!("{ATTIC}end"), "check"), "add the line `remove cell`");
    assert!(!cave.draft("Ann", &format!("{ATTIC}end\nremove cell"), "submit").contains("warning"));
}

#[test]
fn comments_after_the_last_definition_are_kept() {
    let mut cave = with_ann();
    cave.submit("Ann", "var spare");
    cave.submit("Ann", &format!("{ATTIC}end\nremove spare\n# To do: a roof.\n"));
    let mut cave = cave.restarted();
    cave.guest("Ann", 1);
    assert!(cave.line("Ann", "source").ends_with("end\n# To do: a roof."));
}

#[test]
fn a_draft_belongs_to_its_account_and_an_older_editor_cannot_overwrite_it() {
    let mut cave = with_ann();
    let mut send = |step, source: &str, editor, version| {
        let request = Request::Draft { step, source: source.into(), edit: Some(Edit { editor, version }) };
        cave.monitor.handle_request(cave.now, cave.clients["Ann"], request, &mut cave.out);
        cave.pass(400);
    };
    send(DraftAction::Save, "var first", 1, 0);
    send(DraftAction::Save, "var newer", 1, 0);
    send(DraftAction::Submit, "var older", 2, 0);
    assert!(!cave.out.is_closed(cave.clients["Ann"]), "editing is no idling");
    let mut cave = cave.restarted();
    cave.guest("Ann", 1);
    cave.guest("Bob", 2);
    says(cave.line("Ann", "edit"), "1 var newer");
    says(cave.line("Ann", "source"), "Nothing has been submitted");
    says(cave.line("Bob", "edit"), "1 room attic");
}
