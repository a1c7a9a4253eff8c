//! What becomes of a room when its host goes.

use coinbox::net::*;

use crate::toy;
use crate::world::{Room, *};

fn hosts(world: &World) -> Vec<usize> {
    (0..world.pcs.len()).filter(|&pc| !world.pcs[pc].dead && world.pcs[pc].room.is_host()).collect()
}

fn is_taken_over(world: &World) -> bool {
    world.alive().all(|pc| pc.room.status() == RoomStatus::Joined && pc.room.lobby().state.term == 1)
}

#[test]
fn a_guest_takes_over_within_five_seconds_with_the_scores_and_the_round_restarts() {
    for weather in [FAIR, LOSSY, Weather { delay_ms: 150, ..FAIR }] {
        let mut world = World::of_people(weather, 200, &["Ann", "Bob", "Cy"]);
        world.pcs[2].screen.held = 1;
        world.start_round();
        world.finish_round(1);
        world.settle();
        world.start_round();
        world.run(ms(1000));
        world.pcs[0].dead = true;
        world.until("all play again", 5, |world| {
            is_taken_over(world) && world.alive().all(|pc| pc.room.round().is_some())
        });
        assert_eq!(hosts(&world), [1]);
        let result = world.finish_round(2);
        assert_eq!((result.seats.len(), result.summary.ticks), (3, 200));
        world.settle();
        let best = world.pcs[3].room.lobby().standings()[0];
        assert_eq!((&*best.0.name, best.1.points, world.state(3, "Host")), ("Bob", 6, Some(PlayerStatus::Away)));
    }
}

#[test]
fn a_host_that_leaves_hands_over_even_to_a_single_guest_and_newcomers_use_the_same_code() {
    let mut world = World::of_people(LOSSY, 200, &["Ann"]);
    world.act(0, Room::quit);
    world.until("Ann hosts", 2, |world| hosts(world) == [1]);
    let bob = world.join(JoinConfig { addresses: vec![address(1)], ..person("Bob") });
    world.until("Bob is in", 3, |world| world.status(bob) == RoomStatus::Joined);
}

#[test]
fn a_room_survives_a_host_that_dies_while_sending_a_level() {
    let mut world = World::of_people(LOSSY, 200, &["Ann", "Bob"]);
    world.gamemaster(0).set_level(packed(toy::stage(200, 2_000_000))).unwrap();
    world.run(ms(700));
    world.pcs[0].dead = true;
    world.until("all have a level", 5, |world| {
        is_taken_over(world) && world.alive().all(|pc| pc.room.level().is_some())
    });
    assert!(world.alive().all(|pc| pc.room.level_of::<toy::Walk>().unwrap().stage().level.len() == 10));
}

#[test]
fn a_host_that_was_cut_off_or_frozen_rejoins_as_a_guest_with_its_score() {
    for frozen in [false, true] {
        let mut world = World::of_people(LOSSY, 600, &["Ann", "Bob"]);
        world.start_round();
        world.finish_round(1);
        world.settle();
        world.start_round();
        (world.pcs[0].island, world.pcs[0].dead) = (1, frozen);
        world.run(ms(6000));
        (world.pcs[0].island, world.pcs[0].dead) = (0, false);
        world.until("all are in one room", 4, is_taken_over);
        assert_eq!((hosts(&world), world.finish_round(2).seats.len()), (vec![1], 2));
        assert_eq!(
            world.pcs[1]
                .room
                .lobby()
                .state
                .director
                .score(PlayerId { member: world.pcs[0].room.me(), index: 0 })
                .points,
            3
        );
    }
}

#[test]
fn the_heir_is_one_whom_all_can_reach() {
    let mut world = World::of_people(LOSSY, 200, &["Ann", "Bob", "Cy"]);
    // The first two are behind strict NATs: towards anybody but the host they have other addresses.
    world.pcs[0].dead = true;
    for pc in [1, 2] {
        (world.pcs[pc].nat, world.pcs[pc].address) = (Some(Default::default()), address(100 + pc));
    }
    world.until("all have a host", 5, is_taken_over);
    assert_eq!(hosts(&world), [3]);
}

#[test]
fn people_inherit_before_programs_and_the_room_can_change_hands_twice() {
    let mut world = World::new(1, LOSSY, headless(toy::stage(100, 10), 9, None));
    for joining in [buddy("Ann"), buddy("Bob"), person("Cy")] {
        world.join(joining);
        world.run(ms(1500));
    }
    world.pcs[0].dead = true;
    world.until("all have a host", 5, is_taken_over);
    assert_eq!(hosts(&world), [3]);
    world.settle();
    world.pcs[3].dead = true;
    assert_eq!(world.finish_round(1).seats.len(), 2);
    assert_eq!(hosts(&world), [1]);
}

#[test]
fn if_nobody_can_be_reached_all_are_told_and_keep_the_standings() {
    let mut world = World::of_people(FAIR, 50, &["Ann", "Bob"]);
    world.start_round();
    world.finish_round(1);
    world.settle();
    (world.pcs[0].dead, world.pcs[1].island) = (true, 1);
    world.run(ms(5100));
    assert!(world.alive().all(|pc| pc.lines.last().unwrap().starts_with("The host cannot be reached")));
    world.until("they give up", 20, |world| {
        world.alive().all(|pc| pc.room.status() == RoomStatus::Over(CloseReason::HostLost))
    });
    assert!(world.alive().all(|pc| pc.room.lobby().standings().iter().map(|(_, score)| score.points).eq([3, 3, 3])));
}

#[test]
fn a_room_that_was_closed_or_does_not_pass_on_is_not_taken_over() {
    let mut world = World::of_people(FOUL, 50, &["Ann", "Bob"]);
    world.act(0, Room::close);
    world.run(ms(6000));
    assert!(world.alive().all(|pc| pc.room.status() == RoomStatus::Over(CloseReason::Closed)));

    let mut opening = opening(toy::stage(50, 10));
    opening.config.migrates = false;
    let mut world = World::new(1, FAIR, opening);
    world.join(person("Ann"));
    world.join(person("Bob"));
    world.run(ms(1000));
    world.pcs[0].dead = true;
    world.until("they give up", 25, |world| {
        world.alive().all(|pc| pc.room.status() == RoomStatus::Over(CloseReason::HostLost))
    });
}
