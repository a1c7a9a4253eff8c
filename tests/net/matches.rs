//! The match director's rules, as a room applies them.

use coinbox::net::*;

use crate::toy::{self, Walk};
use crate::world::*;

fn points(world: &World, pc: usize) -> Vec<u32> {
    world.pcs[pc].room.lobby().standings().iter().map(|(_, score)| score.points).collect()
}

fn play(world: &mut World, number: u32) {
    world.start_round();
    world.finish_round(number);
    world.settle();
}

#[test]
fn a_match_ends_on_every_pc_and_the_next_round_begins_a_new_one() {
    let mut world = World::of_people(LOSSY, 50, &["Ann"]);
    world.pcs[1].screen.held = 1;
    for number in 1..=3 {
        assert!(world.alive().all(|pc| pc.matches.is_empty()));
        play(&mut world, number);
    }
    assert!(world.alive().all(|pc| pc.matches == ["Ann"]));
    assert_eq!(points(&world, 1), [9, 3]);
    play(&mut world, 4);
    assert_eq!(points(&world, 1), [3, 1]);
}

#[test]
fn another_game_starts_from_no_points() {
    let mut world = World::of_people(FAIR, 50, &["Ann"]);
    play(&mut world, 1);
    play(&mut world, 2);
    world.gamemaster(0).set_level(packed(shipped_stage::<Walk<2>>())).unwrap();
    world.settle();
    assert_eq!(points(&world, 1), [6, 6]);
    world.start_round();
    assert_eq!((points(&world, 1), world.pcs[1].room.round().unwrap().start().round_of_match), (vec![0, 0], 0));
    world.finish_round(3);
    world.settle();
    assert!(world.alive().all(|pc| pc.matches.is_empty()));
}

#[test]
fn a_lone_player_earns_nothing_while_the_others_watch() {
    let mut world = World::of_people(FAIR, 50, &["Ann"]);
    world.act(0, |room, now| room.set_ready(now, true));
    world.gamemaster(0).start_round().unwrap();
    assert_eq!(world.finish_round(1).seats.len(), 1);
    world.settle();
    assert_eq!((points(&world, 1), world.pcs[1].room.lobby().state.director.rounds_scored()), (vec![0, 0], 0));
}

#[test]
fn only_the_last_player_picks_a_cups_twist_and_the_pick_outlives_the_host() {
    let mut world = World::of_people(FAIR, 50, &["Ann", "Bob"]);
    world.pcs[0].screen.held = 2;
    world.gamemaster(0).begin_cup(2);
    world.settle();
    world.start_round();
    world.finish_round(1);
    world.settle();
    assert_eq!(world.gamemaster(0).start_round().unwrap_err().0, "the twist is still being picked");
    // Ann and Bob are level, and she came first.
    let pick = |world: &World, pc: usize| world.pcs[pc].room.lobby().state.director.cup().unwrap().pick;
    for (pc, choice) in [(0, 1), (2, 1), (1, 3)] {
        world.act(pc, |room, now| room.pick_twist(now, choice));
    }
    world.settle();
    assert_eq!(pick(&world, 0), None);
    world.act(1, |room, now| room.pick_twist(now, 2));
    world.pcs[2].screen.held = 1;
    world.settle();
    world.act(0, |room, now| room.quit(now));
    world.until("a guest hosts", 3, |world| matches!(world.hosts()[..], [1 | 2]));
    world.pcs[0].dead = true;
    assert_eq!(pick(&world, 1), Some(2));
    world.finish_round(2);
    world.settle();
    // Bob has drawn level with the host, and did better in the final.
    assert_eq!(world.pcs[1].matches, ["Bob"]);
}

#[test]
fn a_cup_goes_on_when_the_last_player_does_not_pick() {
    let mut world = World::of_people(FAIR, 50, &["Ann"]);
    world.pcs[0].screen.held = 1;
    world.gamemaster(0).begin_cup(2);
    world.settle();
    world.start_round();
    world.finish_round(1);
    world.run(ms(20_000));
    assert!(world.pcs[1].room.lobby().state.director.awaits_pick());
    world.finish_round(2);
    world.settle();
    assert_eq!(points(&world, 1), [3, 0]);
}

#[test]
fn a_matchs_rounds_follow_by_themselves_without_those_who_sit_out_and_stop_at_its_end() {
    let mut world = World::of_people(LOSSY, 50, &["Ann", "Bob"]);
    world.start_round();
    world.act(2, |room, now| room.set_ready(now, false));
    assert_eq!(world.finish_round(1).seats.len(), 3);
    // The match moves on to another level, and nobody has to get ready again.
    world.gamemaster(0).set_level(packed(toy::stage(50, 20))).unwrap();
    assert_eq!(world.finish_round(2).seats.len(), 2);
    world.act(2, |room, now| room.set_ready(now, true));
    assert_eq!(world.finish_round(3).seats.len(), 3);
    world.run(ms(20_000));
    assert_eq!((world.pcs[0].results.len(), world.state(0, "Ann")), (3, Some(PlayerStatus::NotReady)));
    assert_eq!(
        Vec::from_iter(world.gamemaster(0).missing_players().iter().map(|name| name.to_string())),
        ["Ann", "Bob"]
    );
}
