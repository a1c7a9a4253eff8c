//! Properties of the compiler and the machine.

use coinbox::games::cave::SHIPPED;
use coinbox::games::cave::lang::SourceFile;
use coinbox::games::cave::monitor::AdminCommand;
use coinbox::games::cave::world::{CAVE, Place, World};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::kit::{ATTIC, Cave};

/// An expression, and its value unless it faults.
fn expression() -> impl Strategy<Value = (String, Option<i32>)> {
    let number = prop_oneof![0..4, 0..i32::MAX].prop_map(|number: i32| (number.to_string(), Some(number)));
    number.prop_recursive(4, 16, 2, |inner| {
        let signs = select(&["+", "-", "*", "/", "%", "<", ">=", "=", "and", "or", "and not"][..]);
        (inner.clone(), signs, inner).prop_map(|((left, a), sign, (right, b))| {
            let value = a.and_then(|a| match sign {
                "and" | "and not" if a == 0 => Some(0),
                "or" if a != 0 => Some(1),
                "and" | "or" => b,
                "and not" => Some((b? == 0).into()),
                "+" => a.checked_add(b?),
                "-" => a.checked_sub(b?),
                "*" => a.checked_mul(b?),
                "/" => a.checked_div(b?),
                "%" => a.checked_rem(b?),
                "<" => Some((a < b?).into()),
                ">=" => Some((a >= b?).into()),
                _ => Some((a == b?).into()),
            });
            (format!("({left} {sign} {right})"), value)
        })
    })
}

#[rustfmt::skip]
fn code() -> impl Strategy<Value = String> {
    let deeds = select(&[
        "give coin", "hide coin", "move coin to here", "move coin to attic", "kill \"Oh.\"", "steal to attic", "do deed",
        "go attic", "go cave.scaffold", "after 1 do deed", "cancel deed", "wander imp", "move imp to here", "continue",
        "set count = count + 1", "set mine = 9 / count", "say player, count", "announce \"Boo.\"", "stop",
    ][..]);
    let guards = select(&["", "", "", "if chance 50: ", "if carrying coin: ", "while count < 3: ", "if not company: "][..]);
    prop::collection::vec((guards, deeds), 0..4).prop_map(|lines| lines.iter().map(|(guard, deed)| format!("{guard}{deed}\n")).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_source_is_refused_with_a_line_or_survives_storing(
        file in select(SHIPPED),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..40usize, "(end|if|\"|\n|room |:|\\(|é|“|\\\\|\\PC){0,3}"), 1..4),
    ) {
        let mut letters = Vec::from_iter(file.1.chars());
        for (at, length, new) in edits {
            let at = at.index(letters.len());
            letters.splice(at..(at + length).min(letters.len()), new.chars());
        }
        let mut world = World::load(&[], 1).unwrap();
        match world.plan(CAVE, &[SourceFile::new("mine.cave", &String::from_iter(letters))]) {
            Err(found) => prop_assert!(found.text.contains("mine.cave:") && found.text.contains("help: "), "{}", found.text),
            Ok(plan) => {
                world.merge(plan);
                let records = Vec::from_iter(world.changes().into_iter().filter_map(|(key, value)| Some((key, value?))));
                let mut loaded = World::load(&records, 1).unwrap();
                let exported = loaded.plan(CAVE, &[SourceFile::new("export", &world.source_of(CAVE))]).unwrap();
                prop_assert!(!loaded.merge(exported));
            }
        }
    }

    #[test]
    fn the_machine_calculates_as_rust_does((text, value) in expression()) {
        let mut cave = Cave::new();
        cave.join("Ann");
        cave.draft("Ann", &format!("{ATTIC}on sum: say {text}\nend"), "try");
        prop_assert_eq!(cave.line("Ann", "sum").parse().ok(), value);
    }

    #[test]
    fn no_code_hurts_a_player_elsewhere_and_the_disk_keeps_up(
        [enter, jump, rub, deed, turn] in [code(), code(), code(), code(), code()],
        moves in prop::collection::vec(select(&["up", "down", "jump", "rub coin", "take all", "drop all", "back", "wait"][..]), 20),
    ) {
        let mut cave = Cave::new();
        ["Ann", "Bob"].into_iter().for_each(|name| _ = cave.join(name));
        let source = format!("{ATTIC}on enter\n{enter}end\non jump\n{jump}end\nend\nvar count\npersonal mine\naction deed\n{deed}end
            object coin \"a coin\"\nin attic\nvalue 5\non rub\n{rub}end\nend\ndaemon imp \"an imp\"\nin attic\nevery 1\n{turn}end\nend");
        cave.order(AdminCommand::Compile { files: vec![SourceFile::new("mine", &source)], author: Some("Ann".into()), only_check: false });
        cave.play("Bob", "e, pull lever, e, take shuttle, w, n");
        cave.play("Ann", "e, n");
        for command in moves {
            cave.line("Ann", command);
            cave.pass(1);
            prop_assert!(cave.score("Ann") <= 2);
        }
        prop_assert_eq!((cave.score("Bob"), cave.line("Bob", "i")), (3, "You carry a silver shuttle.".into()));
        let stored = cave.restarted();
        cave.monitor.close(&mut cave.out);
        for thing in ["ann.coin", "ann.imp", "cave.shuttle"] {
            prop_assert!(cave.place(thing) == stored.place(thing) && !matches!(cave.place(thing), Place::Carried(_)));
        }
    }
}
