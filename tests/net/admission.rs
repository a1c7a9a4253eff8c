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
        let RoomStatus::Waiting { check_number } = outcome(&mut world, stranger(name)) else { panic!("not asked") };
        let pc = world.pcs.len() - 1;
        world.run(ms(8000));
        assert!(world.pcs[pc].room.lobby().members.is_empty() && world.state(0, name).is_none());
        let request = world.pcs[0].room.join_requests().next().unwrap();
        assert_eq!((&request.peer_info.check_number, &*request.players()[0].name), (&check_number, name));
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
    assert_eq!(outcome(&mut world, buddy("Ann")), RoomStatus::Over(CloseReason::Full));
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
fn a_removed_guest_stays_out_under_any_name_and_any_host_until_it_is_allowed_back() {
    let mut world = World::of_people(FAIR, 100, &["Ann", "Bob", "Cy"]);
    let ann = world.pcs[1].room.me();
    world.gamemaster(0).remove(ann);
    world.settle();
    assert_eq!((world.status(1), world.state(2, "Ann")), (RoomStatus::Over(CloseReason::Removed), None));
    world.act(0, Room::leave);
    world.until("Bob hosts", 3, |world| world.hosts() == [2]);
    let again = |name: &str| JoinConfig { addresses: vec![address(2)], device_secret: device("Ann"), ..person(name) };
    for name in ["Ann", "Nan"] {
        assert_eq!(outcome(&mut world, again(name)), RoomStatus::Over(CloseReason::Removed));
    }

    // With a new data folder she is told from a housemate only by the gamemaster.
    let pc = world.join(JoinConfig { addresses: vec![address(2)], ..person("Nan") });
    world.pcs[pc].address = (address(1).ip(), 6000).into();
    world.until("she is at the door", 2, |world| matches!(world.status(pc), RoomStatus::Waiting { .. }));
    assert_eq!(world.pcs[2].room.join_requests().next().unwrap().same_address_as.as_deref(), Some("Ann"));

    let ban = world.pcs[2].room.bans()[0].clone();
    world.gamemaster(2).lift_ban(&ban);
    assert_eq!(outcome(&mut world, again("Ann")), RoomStatus::Joined);
}

#[test]
fn guests_that_were_killed_leave_their_places_free() {
    let mut world = World::new(1, FAIR, headless(toy::stage(9000, 10), 25, None));
    for guest in 0..25 {
        world.join(buddy(&format!("First {guest}")));
    }
    world.until("they play", 9, |world| world.pcs[0].room.lobby().is_playing());
    world.pcs[8..].iter_mut().for_each(|pc| pc.dead = true);
    world.run(ms(4000));
    for guest in 0..150 {
        assert_eq!(outcome(&mut world, buddy(&format!("Guest {guest}"))), RoomStatus::Joined, "guest {guest}");
        let pc = world.pcs.len() - 1;
        if guest % 2 == 0 {
            world.pcs[pc].dead = true
        } else {
            world.act(pc, Room::leave)
        }
        world.run(ms(150));
    }
}

#[test]
fn a_new_code_shuts_out_the_old_one_but_not_a_guest_who_drops() {
    let mut world = World::of_people(FAIR, 100, &["Ann", "Cy"]);
    world.gamemaster(0).set_code(Code::generate());
    assert_eq!(outcome(&mut world, person("Bob")), RoomStatus::Over(CloseReason::Failed(ConnectError::WrongCode)));
    world.pcs[1].island = 1;
    world.run(ms(16_000));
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
