//! How a round feels, and what happens to it when guests come and go.

use coinbox::net::*;
use coinbox::play::Replay;
use coinbox::sim::SimCommand;

use crate::toy::{self, STEP, Walk};
use crate::world::*;

const FAR: Weather = Weather { delay_ms: 150, ..FAIR };

fn steps_ahead(world: &mut World, pc: usize) -> u32 {
    use coinbox::sim::Sim;
    let moment = world.round(pc).render_state();
    moment.from.ticks() - moment.confirmed.ticks()
}

#[test]
fn a_press_shows_in_the_next_frame_at_any_ping_and_is_never_taken_back() {
    let mut world = World::of_people(FAR, 400, &["Ann"]);
    world.start_round();
    world.run(ms(2000));
    for pc in [0, 1] {
        world.pcs[pc].screen.held = 1;
        world.frame();
        let moment = world.round(pc).render_state();
        assert!(moment.to.places[pc] > 0 && moment.confirmed.places[pc] == 0);
        world.run(ms(1000));
        assert!(world.pcs[pc].seen.corrections.iter().all(|(old, new)| old.places[pc] == new.places[pc]));
    }
    // The other's press could not be foreseen, and comes as a correction of one and the same step.
    let (old, new) = &world.pcs[1].seen.corrections[0];
    assert!(old.places[0] < new.places[0] && coinbox::sim::Sim::ticks(old) == coinbox::sim::Sim::ticks(new));
}

#[test]
fn on_a_lossy_link_nearly_every_press_lands_on_its_step_and_the_picture_moves_evenly() {
    use coinbox::sim::Sim;
    let mut world = World::of_people(LOSSY, 9000, &["Ann"]);
    world.start_round();
    world.run(ms(3000));
    let mut shown = Vec::new();
    for press in 0..500 {
        world.pcs[1].screen.held = i8::from(press % 2 == 1);
        for _ in 0..25 {
            world.frame();
            let moment = world.round(1).render_state();
            shown.push(f64::from(moment.from.ticks()) + f64::from(moment.blend));
        }
    }
    let late = world.pcs[1].seen.corrections.iter().filter(|(old, new)| old.places[1] != new.places[1]).count();
    assert!(late <= 5, "{late} of 500 presses came late");
    let even = FRAME.div_duration_f64(STEP);
    assert!(shown.windows(2).all(|pair| ((pair[1] - pair[0]) / even - 1.0).abs() < 0.07));
}

#[test]
fn the_host_plays_as_far_from_the_truth_as_its_guests() {
    let mut world = World::of_people(FAR, 900, &["Ann", "Bob"]);
    world.start_round();
    world.run(ms(5000));
    let (host, guest) = (steps_ahead(&mut world, 0), steps_ahead(&mut world, 1));
    assert!(guest >= 15 && host.abs_diff(guest) <= 2, "{host} and {guest} steps of {STEP:?}");
}

#[test]
fn no_tap_is_lost_and_each_event_plays_once_in_foul_weather() {
    let mut world = World::of_people(FOUL, 1000, &["Ann"]);
    world.start_round();
    for _ in 0..60 {
        world.pcs[1].screen.tap = Some(1);
        world.run(ms(250));
    }
    world.finish_round(1);
    assert!(world.round(0).confirmed().places[1] >= 60);
    assert!(world.alive().all(|pc| pc.seen.events == Vec::from_iter(0..1000)));
}

#[test]
fn players_go_from_ready_through_playing_and_zombie_and_stay_ready_for_the_matchs_next_round() {
    let mut world = World::of_people(LOSSY, 200, &["Ann"]);
    world.act(0, |room, now| room.set_party(now, PartyInfo { always_ready: true, ..party("Host", None) }));
    world.start_round();
    assert_eq!(world.state(0, "Ann"), Some(PlayerStatus::Playing));
    world.pcs[1].screen.held = -1;
    world.run(ms(3000));
    assert_eq!(
        [world.state(1, "Host"), world.state(1, "Ann")],
        [Some(PlayerStatus::Playing), Some(PlayerStatus::Zombie)]
    );
    assert_eq!(world.finish_round(1).winner().unwrap(), "Host");
    world.settle();
    assert_eq!([world.state(1, "Host"), world.state(1, "Ann")], [Some(PlayerStatus::Ready); 2]);
    assert_eq!(Vec::from_iter(world.pcs[1].room.lobby().standings().iter().map(|(_, score)| score.points)), [3, 1]);
}

#[test]
fn a_newcomer_watches_the_round_and_plays_the_next() {
    let mut world = World::new(1, LOSSY, headless(toy::stage(300, 10), 1, None));
    world.join(buddy("Ann"));
    world.run(ms(3000));
    world.join(buddy("Bob"));
    assert_eq!([world.finish_round(1).seats.len(), world.finish_round(2).seats.len()], [1, 2]);
}

#[test]
fn a_silent_guest_stalls_nobody_and_comes_back_to_its_seat_and_score() {
    let mut world = World::of_people(LOSSY, 800, &["Ann", "Bob"]);
    world.start_round();
    world.finish_round(1);
    world.settle();
    world.start_round();
    world.pcs[1].island = 1;
    let before = world.round(2).step();
    world.run(ms(8000));
    assert!(world.round(2).step() - before >= 390);
    assert_eq!((world.state(2, "Ann"), world.status(1)), (Some(PlayerStatus::Away), RoomStatus::Reconnecting));

    (world.pcs[1].island, world.pcs[1].screen.held) = (0, 1);
    assert_eq!(world.finish_round(2).winner().unwrap(), "Ann");
    assert_eq!(world.round(1).confirmed().orders, [SimCommand::Left(1), SimCommand::CameBack(1)]);
    assert_eq!(world.pcs[0].room.lobby().standings()[0].1.points, 6);
}

#[test]
fn a_guest_whose_program_was_started_anew_gets_its_seat_back() {
    let mut world = World::of_people(LOSSY, 400, &["Ann"]);
    world.start_round();
    world.pcs[1].dead = true;
    let again = world.join(person("Ann"));
    world.pcs[again].screen.held = 1;
    assert_eq!(world.finish_round(1).winner().unwrap(), "Ann");
    assert_eq!(world.pcs[0].room.lobby().members.len(), 2);
}

#[test]
fn a_mismatch_is_reported_saved_and_repaired() {
    // The second fault comes after the last check that the round itself carries.
    for error_at in [50, 195] {
        let mut world = World::of_people(LOSSY, 209, &["Ann", "Bob"]);
        world.start_round();
        world.until("it is time", 9, |world| world.pcs[1].room.round().unwrap().step() >= error_at);
        world.pcs[1].faulty = true;
        world.run(ms(100));
        world.pcs[1].faulty = false;
        world.finish_round(1);
        world.settle();
        assert!(world.pcs[2].lines.iter().any(|line| line.starts_with("Ann's game differed")));
        let verifies = |pc: usize| Replay::<Walk>::from_bytes(&world.pcs[pc].mismatches[0]).unwrap().verify().is_ok();
        assert_eq!((verifies(0), verifies(1), world.pcs[2].mismatches.len()), (true, false, 0));
    }
}

#[test]
fn two_rounds_with_one_seed_are_both_scored() {
    let mut world = World::of_people(FAIR, 50, &["Ann"]);
    for number in 1..=2 {
        world.gamemaster(0).set_next_seed(7);
        world.start_round();
        assert_eq!(world.finish_round(number).number, number);
    }
}
