//! The room between rounds.

use coinbox::net::*;
use coinbox::sim::Skill;

use crate::toy::{self, Rules, Walk};
use crate::world::*;

#[test]
fn a_change_of_settings_reaches_all_and_clears_ready_marks_without_resending_the_level() {
    let mut world = World::new(1, LOSSY, opening(toy::stage(100, 200_000)));
    let (ann, _) = (world.join(person("Ann")), world.join(buddy("Bob")));
    world.until("both have the level", 9, |world| world.alive().all(|pc| pc.room.level().is_some()));
    world.act(ann, |room, now| room.set_ready(now, true));
    world.until("Ann is ready", 2, |world| world.state(2, "Ann") == Some(PlayerStatus::Ready));

    world.wires.sent_bytes.clear();
    let table =
        world.pcs[0].room.level_of::<Walk>().unwrap().with_tuning(Rules { steps: 77, code_only: false }).unwrap();
    world.gamemaster(0).set_level(Box::new(table)).unwrap();
    // She has not seen the change yet.
    world.act(ann, |room, now| room.set_ready(now, true));
    world.settle();
    assert!(world.alive().all(|pc| pc.room.level_of::<Walk>().unwrap().stage().tuning.steps == 77));
    assert_eq!(
        [world.state(2, "Ann"), world.state(2, "Bob")],
        [Some(PlayerStatus::NotReady), Some(PlayerStatus::Ready)]
    );
    assert!(world.wires.sent_bytes[&address(0)] < 10_000);
}

#[test]
fn a_large_level_comes_with_progress_that_all_can_see() {
    let mut world = World::of_people(LOSSY, 100, &["Ann"]);
    // At 800 kbit/s a megabyte takes ten seconds.
    for bytes in [900_000, 10, 1_000_000] {
        world.gamemaster(0).set_level(packed(toy::stage(100, bytes))).unwrap();
        world.run(ms(60));
    }
    world.until("it is half way", 8, |world| {
        matches!(world.state(0, "Ann"), Some(PlayerStatus::Downloading { percent: 40..80 }))
    });
    assert!(matches!(world.pcs[1].room.level_status(), LevelStatus::Downloading { percent: 40.. }));
    world.until("it has come", 9, |world| world.state(0, "Ann") == Some(PlayerStatus::NotReady));
    assert_eq!(world.pcs[1].room.level_of::<Walk>().unwrap().stage().level, toy::stage(100, 1_000_000).level);
}

#[test]
fn a_guest_that_refuses_the_level_says_why_and_sits_out() {
    let mut world = World::of_people(FAIR, 100, &["Ann"]);
    world.pcs[1].faulty = true;
    world.gamemaster(0).set_level(packed(toy::stage(100, 13))).unwrap();
    let old = world.join(buddy("Old"));
    world.pcs[old].outdated = true;
    world.run(ms(1000));
    assert_eq!([world.state(0, "Ann"), world.state(0, "Old")], [Some(PlayerStatus::LacksLevel); 2]);
    assert!(world.pcs[1].lines.contains(&"Cannot play Line: unlucky level.".into()));
    assert!(world.pcs[2].lines.iter().any(|line| line.contains("another version")));
    assert_eq!(world.gamemaster(0).start_round().unwrap_err().0, "nobody is ready");
}

#[test]
fn chat_stays_text_and_a_flood_is_cut_short() {
    let mut world = World::of_people(FAIR, 100, &["Ann", "Bob"]);
    world.act(1, |room, now| room.say(now, "\u{1b}[2Jhi\r\nHost: you lose"));
    (0..100).for_each(|_| world.act(1, |room, now| room.say(now, &"x".repeat(999))));
    world.settle();
    let said = Vec::from_iter(world.pcs[2].lines.iter().filter_map(|line| line.strip_prefix("Ann: ")));
    assert_eq!((said[0], said[1].len(), said.len()), ("[2JhiHost: you lose", Text::MAX_LETTERS, 12));
}

#[test]
fn a_pc_brings_several_players_the_host_adds_bots_and_all_look_different() {
    let mut world = World::of_people(LOSSY, 60, &["Ann"]);
    let mut couch = party("Ann", None);
    couch.players.extend([couch.players[0].clone(), couch.players[0].clone()]);
    world.act(1, |room, now| room.set_party(now, couch));
    assert!(world.gamemaster(0).add_bot(Skill::Hard));
    world.settle();
    world.start_round();
    let seats = world.finish_round(1).seats;
    assert_eq!(
        Vec::from_iter(seats.iter().map(|assignment| &*assignment.info.name)),
        ["Host", "Ann", "Ann 2", "Ann 3", "Bolt"]
    );
    assert_eq!(std::collections::BTreeSet::from_iter(seats.iter().map(|assignment| assignment.info.colour)).len(), 5);
}

#[test]
fn the_game_can_change_and_those_who_waited_longest_get_its_few_seats() {
    let mut world = World::new(1, LOSSY, headless(toy::stage(100, 10), 3, None));
    for name in ["Ann", "Bob", "Cy"] {
        let pc = world.join(buddy(name));
        world.until("it is in", 5, |world| world.status(pc) == RoomStatus::Joined);
    }
    assert_eq!(world.finish_round(1).seats.len(), 3);
    world.gamemaster(0).set_level(packed(shipped_stage::<Walk<2>>())).unwrap();
    let mut names = |round| {
        Vec::from_iter(world.finish_round(round).seats.iter().map(|assignment| assignment.info.name.to_string()))
    };
    assert_eq!([names(2), names(3), names(4)], [["Ann", "Bob"], ["Ann", "Cy"], ["Bob", "Cy"]]);
}

#[test]
fn the_lobby_shows_each_guests_ping() {
    let mut world = World::of_people(Weather { delay_ms: 60, ..FAIR }, 100, &["Ann", "Bob"]);
    world.run(ms(3000));
    let ping = world.pcs[2].room.ping(world.pcs[1].room.me()).unwrap();
    assert!((ms(120)..ms(140)).contains(&ping), "{ping:?}");
}

#[test]
fn a_headless_room_plays_its_rounds_and_closes() {
    let mut world = World::new(1, FOUL, headless(toy::stage(100, 10), 3, Some(2)));
    world.join(buddy("Dummy"));
    world.join(buddy("Dummy"));
    world.run(ms(9000));
    assert!(!world.pcs[0].room.lobby().is_playing() && world.pcs[0].results.is_empty());
    world.join(buddy("Dummy"));
    assert_eq!([world.finish_round(1).seats.len(), world.finish_round(2).seats.len()], [3, 3]);
    world.until("it closes", 9, |world| world.alive().all(|pc| pc.room.is_done()));
    assert!(world.alive().all(|pc| pc.room.status() == RoomStatus::Over(CloseReason::Closed) && pc.results.len() == 2));
}
