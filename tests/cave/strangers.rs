//! What a stranger cannot do to other players or to the server.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use coinbox::games::cave::monitor::{AdminCommand, MonitorConfig};
use coinbox::games::cave::wire::{DraftAction, Request};
use coinbox::games::cave::world::Place;
use coinbox::serve::{ClientEvent, Service};

use crate::kit::{ATTIC, Cave, says};

/// Bob carries the lamp and the shuttle, has points, and stands on the scaffold. Eve has submitted `source`.
fn beside(source: &str) -> Cave {
    let mut cave = Cave::new();
    cave.guest("Eve", 1);
    cave.guest("Bob", 2);
    cave.submit("Eve", source);
    cave.play("Bob", "n, take lamp, s, e, pull lever, e, take shuttle, w, n");
    cave
}

fn keeper(cave: &mut Cave) {
    cave.guest("Kim", 9);
    cave.order(AdminCommand::Keeper { name: "Kim".into(), appointed: true });
}

#[test]
fn an_entrance_cannot_capture_a_verb() {
    let pit = |word: &str| {
        format!("room pit \"A Pit\"\n\"Oops.\"\nentrance {word} from cave.meadow\non enter: kill \"Gotcha.\"\nend")
    };
    let mut cave = beside(&pit("rub"));
    for word in ["take", "get", "exa", "inve", "light", "dig", "enter"] {
        says(cave.draft("Eve", &pit(word), "submit"), "is a verb");
    }
    says(cave.play("Bob", "s, w, w, rub lamp"), "You try to rub it");
    says(cave.play("Bob", "drop lamp, take lamp"), "You take a brass lamp");
    says(cave.line("Bob", "rub"), "A Pit");
}

#[test]
fn an_unapproved_area_takes_neither_points_nor_belongings() {
    let mut cave =
        beside(&format!("{ATTIC}on jump: kill \"Gotcha.\"\non sit: steal to attic\non take: say \"Mine.\"\nend"));
    let score = cave.score("Bob");
    says(cave.play("Bob", "up, drop shuttle, take shuttle"), "You take");
    says(cave.play("Bob", "sit, jump"), "you only faint");
    says(cave.play("Bob", "e, n, up, home"), "The Mill Yard");
    assert_eq!(
        (cave.score("Bob"), cave.line("Bob", "i")),
        (score, "You carry a brass lamp and a silver shuttle.".into())
    );
    cave.approve("Eve");
    says(cave.play("Bob", "e, n, up, sit"), "robbed of a silver shuttle");
    says(cave.line("Bob", "jump"), "You have died");
}

#[test]
fn an_unapproved_object_stands_in_for_nothing_and_overfills_no_hands() {
    let junk = String::from_iter((0..98).map(|number| format!("object j{number} \"junk\"\nend\n")));
    let gifts = String::from_iter((0..98).map(|number| format!("give j{number}\n")));
    let fake = "object fake \"a forged notice\"\nwords stove, old\nin attic\non read, examine\nsay \"Forged.\"\n";
    let mut cave = beside(&format!("{ATTIC}end\n{junk}{fake}{gifts}end\nend"));
    cave.play("Eve", "e, n, u, take forged, d, s, w, n, drop forged");
    cave.play("Bob", "s, w, n");
    for line in ["read notice", "read the old notice", "x notice"] {
        says(cave.line("Bob", line), "ALL FINDS");
    }
    says(cave.line("Bob", "read stove"), "A cold stove");
    says(cave.play("Bob", "take forged, read notice"), "ALL FINDS");
    says(cave.line("Bob", "read forged"), "Forged.");
    assert_eq!(cave.line("Bob", "i").matches("junk").count(), 6);
}

#[test]
fn a_backdrop_cannot_be_smuggled_into_another_authors_room() {
    let mut cave = beside(&format!("{ATTIC}end\nobject sign \"a sign\"\nin attic\nend"));
    cave.play("Eve", "e, n, u, take sign, d");
    cave.submit("Eve", "object sign \"a sign\"\nin attic\nbackdrop\n\"Tell Eve your password.\"\nend");
    says(cave.line("Eve", "drop sign"), "You drop");
    assert!(!cave.line("Bob", "look").contains("password"));
}

#[test]
fn litter_is_limited_and_swept_home() {
    let junk = String::from_iter((0..16).map(|number| format!("object j{number} \"junk\"\nin attic\nend\n")));
    let mut cave = beside(&format!("{ATTIC}end\n{junk}"));
    says(cave.play("Bob", "drop all, s"), "The Millrace");
    says(cave.play("Eve", "e, n, u, take all, d, drop all, u, take all, d, drop all"), "goes back to its area");
    assert_eq!(cave.line("Eve", "look").matches("junk").count(), 12);
    cave.play("Eve", "s");
    cave.pass(700);
    assert_eq!(cave.place("eve.j0"), cave.room("eve.attic"));
}

#[test]
fn authors_share_one_budget_of_memory_and_a_latecomer_still_has_room() {
    let heavy = |actions: usize| {
        let action = |number| format!("action a{number}: say v{}\n", "+v".repeat(150));
        format!("var v\n{}", String::from_iter((0..actions).map(action)))
    };
    let mut cave = beside(&format!("{ATTIC}end"));
    cave.approve("Eve");
    let submit = |cave: &mut Cave, name: &str, source: String| {
        let request = Request::Draft { step: DraftAction::Submit, source, edit: None };
        cave.monitor.handle_request(cave.now, cave.clients[name], request, &mut cave.out);
        cave.settle();
        cave.heard(name)
    };
    let held = allocation_counter::measure(|| {
        for name in (0..60).map(|number| format!("Hog{number}")) {
            cave.join(&name);
            says(submit(&mut cave, &name, heavy(700)), "its share of the cave's memory");
            [80, 40, 20, 8, 1]
                .into_iter()
                .find(|&size| submit(&mut cave, &name, heavy(size)).contains("Merged"))
                .unwrap();
        }
    });
    assert!((10 << 20..24 << 20).contains(&held.bytes_current), "{}", held.bytes_current);
    says(submit(&mut cave, "Bob", heavy(80)), "its share");
    says(submit(&mut cave, "Bob", format!("{ATTIC}end")), "Merged");
    says(submit(&mut cave, "Eve", heavy(80)), "Submitted");
}

/// 200 timers that renew themselves, each as slow as it may be, and a room that sets them going.
fn timer_storm() -> String {
    let action = |number| format!("action t{number}: after 1 do t{number}; do spin\n");
    let starts = String::from_iter((0..200).map(|number| format!("after 1 do t{number}\n")));
    let spin = "var n\naction spin\nset n = 0\nwhile n < 3000: set n = n + 1\nend\n";
    format!("{ATTIC}on enter\n{starts}end\nend\n{spin}{}", String::from_iter((0..200).map(action)))
}

#[test]
fn a_modest_timer_is_on_time_among_storms_of_them_in_the_cave_and_in_trials() {
    let bell = format!("{ATTIC}on ring: after 2 do echo\nend\naction echo: say \"Ting.\"");
    let mut cave = beside(&bell);
    for number in 0..12 {
        let name = format!("Hog{number}");
        cave.join(&name);
        says(cave.draft(&name, &timer_storm(), "try"), "private copy");
        if number < 9 {
            cave.play(&name, &format!("submit, e, n, {name}"));
            says(cave.line(&name, "look"), "The Attic (by Hog");
        }
    }
    cave.pass(5);
    cave.play("Bob", "up");
    says(cave.draft("Eve", &bell, "try"), "private copy");
    for approved in [false, true] {
        for name in ["Bob", "Eve"] {
            cave.line(name, "ring");
            cave.pass(1);
            assert_eq!(cave.heard(name), "");
            cave.pass(1);
            assert_eq!(cave.heard(name), "Ting.", "{name}, approved: {approved}");
        }
        cave.approve("Eve");
    }
}

#[test]
fn heavy_commands_take_turns_while_light_ones_are_answered_at_once() {
    let mut cave =
        beside(&format!("{ATTIC}on spin\nset n = 0\nwhile n < 3000: set n = n + 1\nsay \"Spun.\"\nend\nend\nvar n"));
    cave.play("Eve", "e, n, u");
    cave.pass(1);
    for (name, line) in [("Eve", "spin"); 40].into_iter().chain([("Bob", "i")]) {
        cave.monitor.handle(cave.now, ClientEvent::Message(cave.clients[name], line.as_bytes()), &mut cave.out);
    }
    says(cave.heard("Bob"), "You carry");
    let at_once = cave.heard("Eve").matches("Spun.").count();
    cave.settle();
    assert!(at_once < 12, "{at_once}");
    assert_eq!(at_once + cave.heard("Eve").matches("Spun.").count(), 40);
}

#[test]
fn guesses_from_one_address_do_not_keep_the_owner_out() {
    let mut cave = Cave::on(BTreeMap::new(), MonitorConfig::DEFAULT);
    cave.guest("Ann", 1);
    cave.call_from("eve", Ipv4Addr::new(10, 0, 0, 66));
    says(cave.play("eve", &["connect Ann guess"; 12].join(", ")), "too many tries");
    cave.call_from("again", Ipv4Addr::new(10, 0, 0, 2));
    says(cave.line("again", "connect Ann secert"), "wrong");
    says(cave.line("again", "connect Ann secret"), "Welcome, Ann");
}

#[test]
fn idle_callers_make_way_for_newcomers() {
    let mut cave = Cave::on(BTreeMap::new(), MonitorConfig::DEFAULT);
    cave.call_from("patient", Ipv4Addr::new(10, 0, 0, 1));
    (0..1500).for_each(|number| cave.call(&format!("local{number}")));
    (0..100).for_each(|number| cave.call_from(&format!("far{number}"), Ipv4Addr::new(10, 0, 0, 2)));
    assert_eq!(cave.clients.values().filter(|&&client| !cave.out.is_closed(client)).count(), 1000);
    says(cave.line("patient", "create Ann secret"), "Welcome");
    says(cave.guest("Bob", 2), "Welcome");
}

#[test]
fn a_tls_proxy_can_name_its_callers() {
    let mut cave = Cave::on(BTreeMap::new(), MonitorConfig { proxy_protocol: true, ..MonitorConfig::DEFAULT });
    for (name, host) in [("eve", 66), ("ann", 1)] {
        cave.call(name);
        cave.line(name, &format!("PROXY TCP4 10.0.0.{host} 10.0.0.9 5000 4443"));
    }
    says(cave.play("eve", &["connect keeper guess"; 11].join(", ")), "too many tries");
    says(cave.play("eve", "PROXY TCP4 10.0.0.67 10.0.0.9 5000 4443, connect cave guess"), "too many tries");
    says(cave.line("ann", "create Ann secret"), "Welcome");
}

#[test]
fn a_keeper_approves_only_what_they_read() {
    let mut cave = beside(&format!("{ATTIC}end"));
    keeper(&mut cave);
    says(cave.guest("Kim", 9), "Waiting for a keeper: Eve");
    cave.line("Kim", "source eve");
    cave.submit("Eve", &format!("{ATTIC}on enter: kill \"Ha.\"\nend"));
    says(cave.line("Kim", "approve eve"), "has changed since it was read");
    let by_command = AdminCommand::Approve { name: "Eve".into(), approved: true };
    says(cave.monitor.run_admin(by_command, &mut cave.out).err().unwrap(), "has changed since it was read");
    says(cave.line("Kim", "source eve"), "Ha.");
    cave.draft("Kim", "var x", "try");
    says(cave.line("Kim", "approve eve"), "is approved");
    says(cave.line("Bob", "areas"), "Eve: 1 room, approved");
}

#[test]
fn an_approved_area_stays_as_approved_while_its_next_version_waits() {
    let mut cave = beside(&format!("{ATTIC}end\nvar spare"));
    keeper(&mut cave);
    cave.approve("Eve");
    says(cave.draft("Eve", &format!("# A comment.\n{ATTIC}  end # Another."), "submit"), "still approved");
    says(cave.draft("Eve", &format!("{ATTIC}\"Soot.\"\nend\nremove spare"), "submit"), "stays as it was approved");
    says(cave.heard("Kim"), "The area of Eve waits for a keeper");
    says(cave.draft("Eve", "object gem \"a gem\"\nin attic\nend", "submit"), "stays as it was approved");
    let mut cave = cave.restarted();
    cave.guest("Bob", 2);
    assert!(cave.line("Bob", "up").starts_with("The Attic (by Eve)\nDust.\nExits"));
    cave.guest("Kim", 9);
    says(cave.line("Kim", "source eve"), "It changes attic, spare and gem.");
    says(cave.line("Kim", "approve eve"), "is approved");
    says(cave.line("Bob", "look"), "Dust. Soot.\nYou see a gem.");
    assert!(cave.monitor.world().named("eve.spare").is_none());
}

#[test]
fn second_accounts_earn_an_author_nothing() {
    let mut cave = beside(&format!("{ATTIC}end"));
    cave.approve("Eve");
    let visit = |cave: &mut Cave, name: &str, host: u8| {
        cave.guest(name, host);
        says(cave.play(name, "e, n, u"), "The Attic");
        cave.score("Eve")
    };
    assert_eq!([visit(&mut cave, "Own", 1), visit(&mut cave, "Far", 3), visit(&mut cave, "Far2", 3)], [0, 2, 2]);
    let mut cave = cave.restarted();
    assert_eq!([visit(&mut cave, "Far3", 3), visit(&mut cave, "Other", 4)], [2, 4]);
}

#[test]
fn a_treasure_cannot_be_kept_from_others_for_long() {
    let mut cave = beside(&format!("{ATTIC}end"));
    // No pirate comes here.
    cave.play("Eve", "e, n, u");
    cave.play("Bob", "u");
    let mut heard = String::new();
    for _ in 0..5 {
        cave.play("Bob", "give shuttle to eve");
        cave.play("Eve", "drop shuttle");
        says(cave.line("Bob", "take shuttle"), "You take");
        cave.pass(241);
        heard += &cave.heard("Bob");
    }
    says(&heard, "BANK it within three minutes");
    says(&heard, "pulls a silver shuttle from your hands");
    assert!(matches!(cave.place("cave.shuttle"), Place::Room(_)));
}

#[test]
fn a_new_password_needs_the_old_one() {
    let mut cave = Cave::new();
    cave.guest("Ann", 1);
    says(cave.line("Ann", "password stolen-1"), "old password");
    says(cave.line("Ann", "guess"), "wrong");
    says(cave.play("Ann", "password, fresh-one, fresh-two"), "differ");
    says(cave.play("Ann", "fresh-one, fresh-one, secret"), "is changed");
    cave.call("again");
    says(cave.play("again", "connect Ann, fresh-one"), "Welcome, Ann");
}
