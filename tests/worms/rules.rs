use std::collections::BTreeSet;
use std::sync::Arc;

use coinbox::games::worms::{CrashCause, Event, Input, Level, Maze, PickupAction, PickupKind, Teams, Tuning, Worms};
use coinbox::maze_image::SHIPPED;
use coinbox::sim::{Setup, Sim, SimCommand, Skill, Turn};

use crate::kit::*;

#[test]
fn the_countdown_is_five_seconds_and_then_shorter() {
    let later = setup(&[Skill::Easy], Tuning::default(), 1);
    let seconds = |setup: &Setup<Worms>| Worms::start(setup).unwrap().countdown_left().unwrap().as_secs_f32().round();
    assert_eq!([seconds(&Setup { round: 0, ..later.clone() }), seconds(&later)], [5.0, 2.0]);
}

#[test]
fn a_head_on_crash_kills_both_and_nobody_wins() {
    for distance in 100..108 {
        let mut round = placed(square(400), &[(100, 200, 0), (100 + distance, 200, 180)]);
        hold(&mut round, &[], 100);
        assert_eq!([cause(&round, 0), cause(&round, 1)], [Some(CrashCause::Worm(1)), Some(CrashCause::Worm(0))]);
        assert!(round.outcome().unwrap().placings.iter().all(|placing| !placing.won && placing.points == 0));
    }
}

#[test]
fn every_crash_pays_the_survivors_and_the_last_wins() {
    let mut round = placed(square(400), &[(300, 100, 0), (100, 200, 0), (200, 300, 0)]);
    hold(&mut round, &[], 300);
    let placings = round.outcome().unwrap().placings;
    let found = Vec::from_iter(placings.iter().map(|placing| (placing.place, placing.points, placing.won)));
    assert_eq!(found, [(3, 0, false), (1, 2, true), (2, 1, false)]);
}

#[test]
fn a_team_wins_as_one() {
    let places = [(350, 50, 0), (300, 100, 0), (50, 200, 0), (200, 300, 0)];
    let mut round = placed(Tuning { teams: 2, ..square(400) }, &places);
    hold(&mut round, &[], 300);
    let outcome = round.outcome().unwrap();
    assert_eq!(Vec::from_iter(outcome.winners()), [0, 2]);
    assert_eq!(Vec::from_iter(outcome.placings.iter().map(|placing| placing.points)), [2, 1, 2, 1]);
}

#[test]
fn a_match_never_ends_on_a_tie() {
    let players = setup(&[Skill::Easy; 4], Tuning::default(), 1).players;
    let decided = |teams, standings: [u32; 4]| {
        Teams::new(&Tuning { target: 10, teams, ..Tuning::default() }, &players).is_decided(&standings)
    };
    assert!(!decided(0, [9, 1, 1, 1]) && !decided(0, [12, 3, 12, 0]) && decided(0, [12, 3, 11, 0]));
    assert!(decided(2, [12, 3, 12, 3]) && !decided(2, [12; 4]));
}

#[test]
fn a_lone_worm_trains_until_it_crashes_or_the_round_is_ended() {
    let mut round = placed(square(400), &[(50, 200, 0)]);
    hold(&mut round, &[], 150);
    assert_eq!(round.outcome(), None);
    round.step(&Turn { inputs: Vec::new(), commands: vec![SimCommand::End] }, &mut Vec::new());
    assert!(!round.outcome().unwrap().finished);
}

#[test]
fn keys_act_at_each_step_or_once_a_press() {
    for (mode, degrees, speed) in [(true, 50, 30), (false, 10, 24)] {
        let tuning = Tuning { rotation: 10, acceleration: 4, speed_min: 20, speed_max: 30, ..square(400) };
        let mut round =
            placed(Tuning { continuous_rotation: mode, continuous_acceleration: mode, ..tuning }, &[(200, 200, 0)]);
        hold(&mut round, &[Input::RIGHT.with(Input::FASTER, true)], 5);
        assert_eq!((round.worms()[0].heading.signed() / 64, round.worms()[0].speed(&tuning)), (degrees, speed));
    }
}

#[test]
fn speed_is_in_tenths_of_a_pixel_and_the_minimum_wins() {
    let mut round = placed(Tuning { speed_min: 50, speed_max: 20, ..square(400) }, &[(100, 200, 0)]);
    hold(&mut round, &[Input::FASTER], 10);
    assert_eq!(round.worms()[0].at.x.floor(), 150);
}

#[test]
fn a_worm_wraps_round_and_meets_its_own_tail() {
    let mut round = placed(Tuning { wrap: true, ..square(300) }, &[(200, 1, 0)]);
    hold(&mut round, &[], 300);
    assert_eq!(cause(&round, 0), Some(CrashCause::Worm(0)));
    assert!((190..200).contains(&round.worms()[0].at.x.floor()));
}

#[test]
fn only_a_gap_lets_a_worm_through() {
    let crossings = |gaps| {
        let crosses = |&x: &i32| {
            let mut round = placed(Tuning { gaps, ..square(800) }, &[(20, 600, 0), (x, 50, 90)]);
            hold(&mut round, &[], 345);
            !round.is_out(1)
        };
        (40..440).step_by(5).filter(crosses).count()
    };
    assert_eq!(crossings(false), 0);
    assert!((1..12).contains(&crossings(true)));
}

#[test]
fn every_pickup_turns_up_and_acts_on_whom_it_says() {
    let mut seen = BTreeSet::new();
    for seed in 0..16 {
        let setup = setup(&[Skill::Hard; 4], Tuning::party(), seed);
        let (mut round, mut turn, mut events) = (Worms::start(&setup).unwrap(), pilots(&setup), Vec::new());
        while round.outcome().is_none() {
            let wipes = round.wipes();
            round.step(&turn(&round), &mut events);
            for event in events.drain(..) {
                let Event::Took(seat, pickup) = event else { continue };
                seen.insert(pickup.kind as u8);
                assert!(match pickup.kind.action() {
                    PickupAction::Taker(effect) => round.worms()[seat].effects.has(effect),
                    PickupAction::Rivals(effect) =>
                        (0..4).all(|other| other == seat || round.worms()[other].effects.has(effect)),
                    PickupAction::OpenBorder => round.wraps(),
                    PickupAction::WipeTrails => round.wipes() > wipes && round.save().len() < 600,
                });
                assert_eq!(Worms::load(&setup, &round.save()).unwrap().checksum(), round.checksum());
            }
        }
    }
    assert_eq!(seen.len(), PickupKind::ALL.len());
}

#[test]
fn a_small_starting_area_widens_and_a_small_arena_is_refused() {
    assert!(Worms::start(&setup(&[Skill::Easy; 30], Tuning { start_middle: 10, ..square(400) }, 1)).is_ok());
    let refused = Worms::start(&setup(&[Skill::Easy; 30], Tuning { radius: 50, ..square(400) }, 1)).err().unwrap();
    assert!(refused.0.starts_with("30 worms do not fit in an area of 400x400"), "{refused}");
    let refused = Worms::start(&setup(&[Skill::Easy], Tuning { step_micros: 0, ..square(400) }, 1)).err().unwrap();
    assert!(refused.0.contains("MovementIntervalUsec"), "{refused}");
}

#[test]
fn in_every_shipped_maze_worms_start_on_the_one_floor_and_walls_kill() {
    for shipped in SHIPPED {
        let maze = Maze::read(&shipped.bytes()).unwrap();
        let floor = maze.walls().unwrap().inverse();
        let level = Arc::new(Level { maze: Some(maze), has_own_rules: false });
        let setup = Setup { level, ..setup(&[Skill::Dummy; 30], Tuning::default(), 1) };
        let round = Worms::start(&setup).unwrap();
        let spots = round.worms().iter().map(|worm| {
            [worm.at.x.floor() * floor.width() / round.size()[0], worm.at.y.floor() * floor.height() / round.size()[1]]
        });
        let spots = Vec::from_iter(spots);
        let reach = floor.flood_fill(spots[0]);
        assert!(spots.iter().all(|&spot| reach.get(spot)), "{}", shipped.title);
        let last = played(&setup);
        assert!((0..30).any(|seat| cause(&last, seat) == Some(CrashCause::Wall)), "{}", shipped.title);
    }
}

#[test]
fn the_thirty_colours_stand_apart_and_show_on_a_dark_floor() {
    let lab = |seat: usize| {
        let [r, g, b] =
            coinbox::play::seat_colour(seat).map(|value| ((f32::from(value) / 255.0 + 0.055) / 1.055).powf(2.4));
        let [x, y, z] = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]
            .map(|row: [f32; 3]| (row[0] * r + row[1] * g + row[2] * b).cbrt());
        [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
    };
    for seat in 0..30 {
        let apart = |other: usize| lab(seat).iter().zip(lab(other)).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
        assert!(lab(seat)[0] > 40.0 && (0..seat).all(|other| apart(other) > 19.0), "{seat}");
    }
}
