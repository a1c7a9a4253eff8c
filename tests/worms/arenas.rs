//! Obstacles, the closing border and the twists.

use coinbox::games::worms::{ArenaKind, CrashCause, Event, Input, Stat, Tuning, Worms};
use coinbox::sim::{Setup, Sim, Skill, Turn};

use crate::kit::*;

#[test]
fn in_every_arena_starts_are_fair_obstacles_kill_and_good_bots_avoid_them() {
    for kind in ArenaKind::ALL {
        let tuning = Tuning::default().in_arena(kind);
        let crashes = |skill: Skill, seed: u64| {
            let round = played(&setup(&[skill; 8], tuning, seed));
            Vec::from_iter(round.worms().iter().filter_map(|worm| worm.crash))
        };
        let is_obstacle = |cause: CrashCause| matches!(cause, CrashCause::Wall | CrashCause::Mover);
        let straight = Vec::from_iter((0..12).flat_map(|seed| crashes(Skill::Dummy, seed)));
        assert!(straight.iter().all(|crash| crash.tick >= 30), "{kind:?}");
        let by_movers = straight.iter().any(|crash| crash.cause == CrashCause::Mover);
        assert_eq!(by_movers, !kind.design().movers.is_empty(), "{kind:?}");
        let early = crashes(Skill::Normal, 0).into_iter().filter(|crash| crash.tick < 300 && is_obstacle(crash.cause));
        assert!(straight.iter().any(|crash| is_obstacle(crash.cause)) && early.count() <= 1, "{kind:?}");
    }
}

#[test]
fn in_a_party_every_worm_can_go_straight_on_for_two_seconds() {
    for kind in ArenaKind::ALL {
        for (seed, seats) in (0..24).zip([2, 4, 4, 8, 4, 30].into_iter().cycle()) {
            let tuning = Tuning::party().in_arena(kind);
            // A pickup can be steered round, but may hurry a rival on.
            let round = played(&setup(&vec![Skill::Dummy; seats], Tuning { pickups: false, ..tuning }, seed));
            let first = round.worms().iter().filter_map(|worm| worm.crash).map(|crash| crash.tick).min();
            assert!(first > Some(120), "{kind:?}, seed {seed}: {first:?}");
        }
    }
}

#[test]
fn a_mixed_match_visits_every_arena_and_none_twice_running() {
    let arena = |round: u32| {
        let setup = Setup { round, ..setup(&[Skill::Easy], Tuning::party(), round.into()) };
        Worms::start(&setup).unwrap().arena_kind().unwrap()
    };
    let arenas = Vec::from_iter((0..60).map(arena));
    assert!(
        arenas.windows(2).all(|pair| pair[0] != pair[1]) && ArenaKind::ALL.iter().all(|kind| arenas.contains(kind))
    );
}

#[test]
fn the_border_warns_and_then_closes_in_even_where_it_wrapped() {
    let mut round =
        placed(Tuning { closing_seconds: 3, closing_millis: 4000, wrap: true, ..square(2000) }, &[(100, 100, 0)]);
    let mut warned = Vec::new();
    while round.outcome().is_none() {
        let mut events = Vec::new();
        round.step(&Turn::idle(1), &mut events);
        warned.extend(events.contains(&Event::BorderClosing).then_some(round.ticks()));
    }
    assert_eq!(
        (warned, cause(&round, 0), round.ticks(), round.wraps()),
        (vec![60], Some(CrashCause::Border), 204, false)
    );
}

#[test]
fn mirrored_steering_swaps_the_keys_and_a_rain_drops_more() {
    let mut round = placed(Tuning { mirrored: true, ..square(400) }, &[(200, 200, 0)]);
    hold(&mut round, &[Input::LEFT], 5);
    assert_eq!(round.worms()[0].heading.signed() / 64, 15);
    let lying = |pickup_rain| {
        let mut round = placed(Tuning { pickups: true, pickup_rain, ..square(2000) }, &[(100, 100, 0)]);
        hold(&mut round, &[], 400);
        round.pickups().count()
    };
    assert!(lying(false) <= 3 && lying(true) == 8);
}

#[test]
fn a_long_scrape_is_one_near_miss_and_a_wide_berth_is_none() {
    for (gap, count) in [(8, 1), (20, 0)] {
        let mut round = placed(square(800), &[(120, 400, 0), (60, 400 + gap, 0)]);
        hold(&mut round, &[], 200);
        assert_eq!((round.is_out(1), round.count_of(1, Stat::NearMisses)), (false, count));
    }
}

#[test]
fn classic_switches_off_all_that_the_original_lacked() {
    let all = Tuning { mirrored: true, dark: true, pickup_rain: true, ..Tuning::default().as_land_grab() };
    assert_eq!(all.as_classic(), Tuning::default());
}
