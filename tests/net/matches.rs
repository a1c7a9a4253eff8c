//! The match director's rules, as a room applies them.

use coinbox::net::*;
use coinbox::play::NextStage;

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
fn a_cup_takes_its_games_by_turns_and_each_games_levels_in_order() {
    let mut world = World::new(1, FAIR, headless(toy::stage(50, 10), 2, None));
    world.gamemaster(0).begin_cup(4);
    let mut legs = Vec::new();
    for number in 1..=4 {
        let Some(NextStage::Cup(leg)) = world.pcs[0].room.lobby().state.director.next_stage() else { panic!() };
        legs.push(leg.pick(&["maze", "worms"]).unwrap());
        if number == 1 {
            world.join(buddy("Ann"));
            world.join(buddy("Bob"));
        }
        world.finish_round(number);
    }
    let first = legs[0].1;
    assert_eq!(legs, [("maze", first), ("worms", first), ("maze", first + 1), ("worms", first + 1)]);
    assert_eq!(world.pcs[0].matches.len(), 1);
    assert!(world.pcs[0].room.lobby().state.director.cup().is_some());
    assert_eq!(world.status(1), RoomStatus::Joined);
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
