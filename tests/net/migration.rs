//! What becomes of a room when its host goes.

use coinbox::net::*;

use crate::toy;
use crate::world::{Room, *};

fn is_taken_over(world: &World) -> bool {
    world.alive().all(|pc| pc.room.status() == RoomStatus::Joined && pc.room.lobby().state.term == 1)
}

#[test]
fn a_guest_takes_over_after_ten_seconds_with_the_scores_and_the_round_goes_on() {
    for weather in [FAIR, LOSSY, Weather { delay_ms: 150, ..FAIR }] {
        let mut world = World::of_people(weather, 200, &["Ann", "Bob", "Cy"]);
        world.pcs[2].screen.held = 1;
        world.start_round();
        world.finish_round(1);
        world.settle();
        world.start_round();
        world.run(ms(1000));
        // Only the others get the last turns, so Ann must have them from those.
        world.pcs[1].island = 1;
        world.run(ms(400));
        (world.pcs[0].dead, world.pcs[1].island) = (true, 2);
        world.run(ms(400));
        world.pcs[1].island = 0;
        let newest = world.step(2).max(world.step(3));
        assert!(world.step(1) < newest);
        let waited =
            world.until("all play again", 13, |world| is_taken_over(world) && !world.pcs[1].takeovers.is_empty());
        assert!(waited > ms(9000));
        assert_eq!((world.hosts(), &world.pcs[1].takeovers), (vec![1], &vec![Some(newest)]));
        let result = world.finish_round(2);
        assert_eq!((result.seats.len(), result.summary.ticks), (4, 200));
        assert!(
            world.pcs[2].seen.events[200..].is_sorted_by(|earlier, later| earlier < later),
            "an event played twice"
        );
        world.settle();
        let best = world.pcs[3].room.lobby().standings()[0];
        assert_eq!((&*best.0.name, best.1.points, world.state(3, "Host")), ("Bob", 6, Some(PlayerStatus::Away)));
    }
}

#[test]
fn a_host_that_leaves_in_mid_round_is_replaced_at_once_and_gets_its_seat_back_from_a_new_program() {
    let mut world = World::of_people(LOSSY, 900, &["Ann", "Bob"]);
    world.start_round();
    world.run(ms(1000));
    world.act(0, Room::quit);
    world.until("Ann hosts", 2, |world| !world.pcs[1].takeovers.is_empty());
    world.pcs[0].dead = true;
    let again = world.join(JoinConfig { addresses: vec![address(1)], ..person("Host") });
    world.pcs[again].screen.held = 1;
    assert_eq!(world.finish_round(1).winner().unwrap(), "Host");
}

#[test]
fn a_guest_that_was_away_during_a_takeover_comes_back_to_its_name_and_points() {
    let mut world = World::of_people(LOSSY, 50, &["Ann", "Bob"]);
    world.pcs[2].screen.held = 1;
    world.start_round();
    world.finish_round(1);
    world.gamemaster(0).hold_match();
    world.pcs[2].dead = true;
    world.run(ms(5000));
    world.pcs[0].dead = true;
    world.until("Ann hosts", 12, |world| world.hosts() == [1]);
    let bob = world.join(JoinConfig { addresses: vec![address(1)], ..person("Bob") });
    world.until("Bob is in", 3, |world| world.status(bob) == RoomStatus::Joined);
    let (lobby, me) = (world.pcs[bob].room.lobby(), world.pcs[bob].room.me());
    assert_eq!((&*lobby.name_of(me), lobby.state.director.score(PlayerId { member: me, index: 0 }).points), ("Bob", 3));
}

#[test]
fn a_headless_host_that_comes_back_has_its_room_again_and_keeps_it_when_all_have_left() {
    for guests in [1, 3] {
        let mut world = World::new(1, LOSSY, headless(toy::stage(3000, 10), guests, None));
        (0..guests).for_each(|guest| _ = world.join(buddy(&format!("Guest {guest}"))));
        world.run(ms(4000));
        world.pcs[0].frozen = Some(Vec::new());
        world.run(ms(20_000));
        let step = world.step(1);
        world.thaw(0);
        world.until("it is the host again", 4, |world| world.hosts() == [0] && !world.pcs[0].takeovers.is_empty());
        assert!(world.step(0) >= step && step > 300);
        let late = world.join(person("Late"));
        world.until("a latecomer is in", 3, |world| world.status(late) == RoomStatus::Joined);
        world.finish_round(1);
        (1..=late).for_each(|pc| world.act(pc, Room::leave));
        world.run(ms(70_000));
        assert_eq!(world.status(0), RoomStatus::Joined);
    }
}

#[test]
fn a_host_that_leaves_hands_over_even_to_a_single_guest_and_newcomers_use_the_same_code() {
    let mut world = World::of_people(LOSSY, 200, &["Ann"]);
    world.act(0, Room::quit);
    world.until("Ann hosts", 2, |world| world.hosts() == [1]);
    let bob = world.join(JoinConfig { addresses: vec![address(1)], ..person("Bob") });
    world.until("Bob is in", 3, |world| world.status(bob) == RoomStatus::Joined);
}

#[test]
fn a_room_survives_a_host_that_dies_while_sending_a_level() {
    let mut world = World::of_people(LOSSY, 200, &["Ann", "Bob"]);
    world.gamemaster(0).set_level(packed(toy::stage(200, 2_000_000))).unwrap();
    world.run(ms(700));
    world.pcs[0].dead = true;
    world.until("all have a level", 13, |world| {
        is_taken_over(world) && world.alive().all(|pc| pc.room.level().is_some())
    });
    assert!(world.alive().all(|pc| pc.room.level_of::<toy::Walk>().unwrap().stage().level.len() == 10));
}

#[test]
fn a_host_that_was_cut_off_or_frozen_rejoins_as_a_guest_with_its_score() {
    for frozen in [false, true] {
        let mut world = World::of_people(LOSSY, 900, &["Ann", "Bob"]);
        world.start_round();
        world.finish_round(1);
        world.settle();
        world.start_round();
        (world.pcs[0].island, world.pcs[0].dead) = (1, frozen);
        world.run(ms(16_000));
        (world.pcs[0].island, world.pcs[0].dead) = (0, false);
        world.until("all are in one room", 4, is_taken_over);
        assert_eq!((world.hosts(), world.finish_round(2).seats.len()), (vec![1], 3));
        assert_eq!(
            world.pcs[1]
                .room
                .lobby()
                .state
                .director
                .score(PlayerId { member: world.pcs[0].room.me(), index: 0 })
                .points,
            6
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
    world.until("all have a host", 13, is_taken_over);
    assert_eq!(world.hosts(), [3]);
}

#[test]
fn people_inherit_before_programs_and_the_room_can_change_hands_twice() {
    let mut world = World::new(1, LOSSY, headless(toy::stage(100, 10), 9, None));
    for joining in [buddy("Ann"), buddy("Bob"), person("Cy")] {
        world.join(joining);
        world.run(ms(1500));
    }
    world.pcs[0].dead = true;
    world.until("all have a host", 13, is_taken_over);
    assert_eq!(world.hosts(), [3]);
    world.settle();
    world.pcs[3].dead = true;
    assert_eq!(world.finish_round(1).seats.len(), 2);
    assert_eq!(world.hosts(), [1]);
}

#[test]
fn if_nobody_can_be_reached_all_are_told_and_keep_the_standings() {
    let mut world = World::of_people(FAIR, 50, &["Ann", "Bob"]);
    world.start_round();
    world.finish_round(1);
    world.settle();
    (world.pcs[0].dead, world.pcs[1].island) = (true, 1);
    world.run(ms(14_100));
    assert!(world.alive().all(|pc| pc.lines.last().unwrap().starts_with("The host cannot be reached")));
    world.until("they give up", 80, |world| {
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
    world.until("they give up", 95, |world| {
        world.alive().all(|pc| pc.room.status() == RoomStatus::Over(CloseReason::HostLost))
    });
}
