//! Who gets into a room.

use coinbox::net::transport::ConnectError;
use coinbox::net::*;
use coinbox::sim::Skill;

use crate::toy;
use crate::world::{Room, *};

fn stranger(name: &str) -> JoinConfig {
    JoinConfig { code: None, ..person(name) }
}

fn outcome(world: &mut World, joining: JoinConfig) -> RoomStatus {
    let pc = world.join(joining);
    world.until("the call is answered", 5, |world| world.status(pc) != RoomStatus::Connecting);
    world.status(pc)
}

#[test]
fn the_gamemaster_accepts_or_refuses_those_without_the_code() {
    let mut world = World::of_people(LOSSY, 100, &[]);
    for (name, accept, expected) in
        [("Ann", true, RoomStatus::Joined), ("Bob", false, RoomStatus::Over(CloseReason::Refused))]
    {
        let RoomStatus::Waiting { phrase } = outcome(&mut world, stranger(name)) else { panic!("not asked") };
        let pc = world.pcs.len() - 1;
        world.run(ms(8000));
        assert!(world.pcs[pc].room.lobby().members.is_empty() && world.state(0, name).is_none());
        let request = world.pcs[0].room.join_requests().next().unwrap();
        assert_eq!((&request.peer_info.phrase, &*request.players()[0].name), (&phrase, name));
        let peer = request.peer;
        world.gamemaster(0).answer(peer, accept);
        world.until("the answer arrives", 2, |world| world.status(pc) == expected);
    }
}

#[test]
fn each_way_of_being_kept_out_has_its_own_ending() {
    let mut world = World::new(1, FAIR, headless(toy::stage(100, 10), 99, None));
    let wrong = JoinConfig { code: "plum box".parse().ok(), ..person("Ann") };
    assert_eq!(outcome(&mut world, wrong), RoomStatus::Over(CloseReason::Failed(ConnectError::WrongCode)));
    assert_eq!(outcome(&mut world, stranger("Ann")), RoomStatus::Over(CloseReason::NeedsCode));
    let nowhere = JoinConfig { addresses: vec![address(200)], ..person("Ann") };
    assert_eq!(outcome(&mut world, nowhere), RoomStatus::Over(CloseReason::Failed(ConnectError::NoAnswer)));

    assert_eq!((0..40).filter(|_| world.gamemaster(0).add_bot(Skill::Easy)).count(), MAX_PLAYERS);
    assert_eq!(outcome(&mut world, person("Ann")), RoomStatus::Over(CloseReason::Full));
    let watcher = JoinConfig { party: PartyInfo { watching: true, ..party("Ann", None) }, ..person("Ann") };
    assert_eq!(outcome(&mut world, watcher), RoomStatus::Joined);
}

#[test]
fn an_open_room_admits_anyone() {
    let mut opening = headless(toy::stage(100, 10), 9, None);
    (opening.config.admission, opening.config.code) = (Admission::Open, None);
    let mut world = World::new(1, FAIR, opening);
    assert_eq!(outcome(&mut world, stranger("Ann")), RoomStatus::Joined);
    assert_eq!(outcome(&mut world, person("Bob")), RoomStatus::Over(CloseReason::Failed(ConnectError::HasNoCode)));
}

#[test]
fn sparing_the_gamemaster_the_question_still_needs_the_code() {
    let mut stage = toy::stage(100, 10);
    stage.tuning.code_only = true;
    let mut world = World::new(1, FAIR, opening(stage));
    assert_eq!(outcome(&mut world, stranger("Ann")), RoomStatus::Over(CloseReason::NeedsCode));
    assert_eq!(outcome(&mut world, person("Ann")), RoomStatus::Joined);
}

#[test]
fn a_removed_guest_is_told_and_must_ask_to_come_back() {
    let mut world = World::of_people(FAIR, 100, &["Ann", "Bob"]);
    let ann = world.pcs[1].room.me();
    world.gamemaster(0).remove(ann);
    world.settle();
    assert_eq!((world.status(1), world.state(2, "Ann")), (RoomStatus::Over(CloseReason::Removed), None));
    assert!(matches!(outcome(&mut world, person("Ann")), RoomStatus::Waiting { .. }));
}

#[test]
fn a_new_code_shuts_out_the_old_one_but_not_a_guest_who_drops() {
    let mut world = World::of_people(FAIR, 100, &["Ann"]);
    world.gamemaster(0).set_code(Code::generate());
    assert_eq!(outcome(&mut world, person("Bob")), RoomStatus::Over(CloseReason::Failed(ConnectError::WrongCode)));
    world.pcs[1].island = 1;
    world.run(ms(6000));
    world.pcs[1].island = 0;
    world.until("Ann is back", 2, |world| world.status(1) == RoomStatus::Joined);
}

#[test]
fn a_guest_has_none_of_the_gamemasters_powers_and_cannot_take_a_name() {
    let mut world = World::of_people(FAIR, 100, &["host"]);
    assert!(world.act(1, |room, now| room.gamemaster(now).is_none() && room.code().is_none()));
    world.act(1, |room, now| room.say(now, "I am the host"));
    world.act(1, Room::close);
    world.settle();
    assert_eq!(world.status(0), RoomStatus::Joined);
    assert!(world.pcs[0].lines.contains(&"host 2: I am the host".into()), "{:?}", world.pcs[0].lines);
}
