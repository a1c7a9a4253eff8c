//! Who can hold up a round, and for how long.

use coinbox::net::*;
use coinbox::sim::Name;

use crate::world::*;

#[test]
fn a_pause_names_who_asked_and_a_guests_does_not_last() {
    let mut world = World::of_people(LOSSY, 200, &["Ann", "Bob"]);
    world.start_round();
    world.act(1, |room, now| room.set_paused(now, true));
    world.run(ms(1000));
    let step = world.round(2).step();
    world.run(ms(30_000));
    assert_eq!(world.round(2).step(), step);
    assert_eq!(world.pcs[2].room.lobby().state.pause, Some(Pause::RequestedBy(Name::new("Ann"))));
    assert!(world.finish_round(1).summary.finished());
}

#[test]
fn the_gamemaster_can_force_the_end_even_in_a_pause() {
    let mut world = World::of_people(LOSSY, 9000, &["Ann"]);
    world.start_round();
    world.act(0, |room, now| room.set_paused(now, true));
    world.run(ms(500));
    world.gamemaster(0).end_round();
    assert!(!world.finish_round(1).summary.finished());
}

#[test]
fn a_watcher_can_neither_pause_nor_end_a_pause() {
    let mut world = World::of_people(FAIR, 9000, &["Ann"]);
    world.start_round();
    let late = world.join(person("Late"));
    world.run(ms(1000));
    world.act(late, |room, now| room.set_paused(now, true));
    world.run(ms(500));
    assert!(!world.pcs[0].room.is_paused());
    world.act(1, |room, now| room.set_paused(now, true));
    world.run(ms(500));
    world.act(late, |room, now| room.set_paused(now, false));
    world.run(ms(5000));
    assert!(world.pcs[0].room.is_paused());
}

#[test]
fn one_guests_pauses_are_limited_in_all_even_if_it_joins_again() {
    let mut world = World::of_people(FAIR, 900_000, &["Ann", "Bob"]);
    world.start_round();
    let (mut ann, mut paused_for) = (1, 0);
    for second in 0..400 {
        if second % 50 == 20 {
            world.act(ann, |room, now| room.leave(now));
            ann = world.join(person("Ann"));
        }
        world.act(ann, |room, now| room.set_paused(now, true));
        world.run(ms(1000));
        paused_for += u32::from(world.pcs[0].room.is_paused());
    }
    assert!((90..=125).contains(&paused_for), "{paused_for} s");
    assert!(!world.pcs[0].room.is_paused() && world.pcs[ann].lines.last().unwrap().contains("used up your pauses"));
}

#[test]
fn a_silent_host_is_waited_for_by_name_and_play_goes_on_with_nothing_changed() {
    let mut world = World::of_people(LOSSY, 600, &["Ann", "Bob"]);
    world.start_round();
    world.run(ms(1000));
    world.pcs[0].island = 1;
    world.run(ms(4000));
    assert_eq!(world.act(1, |room, now| room.patience_left(now)).map(|left| left.as_secs()), Some(6));
    world.run(ms(6000));
    world.pcs[0].island = 0;
    world.until("all count down", 2, |world| {
        world.alive().all(|pc| matches!(pc.room.lobby().state.pause, Some(Pause::Countdown { .. })))
    });
    world.finish_round(1);
    assert_eq!((world.hosts(), world.round(1).confirmed().orders.len()), (vec![0], 0));
}

#[test]
fn a_gamemaster_whose_only_guest_is_silent_can_go_on_without_them() {
    let mut world = World::of_people(FAIR, 200, &["Ann"]);
    world.start_round();
    world.pcs[1].dead = true;
    world.run(ms(5000));
    assert_eq!(world.pcs[0].room.lobby().state.pause, Some(Pause::WaitingFor { name: Name::new("Ann"), seconds: 35 }));
    world.act(0, |room, now| room.set_paused(now, false));
    world.until("the round ends", 7, |world| !world.pcs[0].results.is_empty());
}
