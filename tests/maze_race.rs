//! The rules of Maze Race, and its bots.

mod maze_kit;

use std::sync::Arc;

use coinbox::games::maze::{Course, Event, HeldKeys, Input, Race, Tuning};
use coinbox::maze_image::SHIPPED;
use coinbox::sim::{Angle, Rng, Setup, Sim, SimCommand, Skill, Turn};
use image::{Rgb, RgbImage};
use maze_kit::*;

fn hall() -> Arc<Course> {
    course_of(paint(&["################", "#.S..........F.#", "################"], 30))
}

fn order(race: &mut Race, order: SimCommand) {
    race.step(&Turn { inputs: Vec::new(), commands: vec![order] }, &mut Vec::new());
}

fn any_input(random: &mut Rng) -> Input {
    loop {
        if let Ok(input) = postcard::from_bytes(&(random.bits() & !0xFC).to_le_bytes()) {
            return input;
        }
    }
}

#[test]
fn the_countdown_counts_aloud_holds_arrows_and_is_shorter_in_later_rounds() {
    for step_micros in [10_000, 16_667] {
        let first = setup(&hall(), 1, Tuning { step_micros, ..Tuning::default() });
        let mut race = Race::start(&first).unwrap();
        let events = hold(&mut race, &[go(RIGHT)], 3_000_000u32.div_ceil(step_micros));
        assert_eq!(events, [Event::Count(3), Event::Count(2), Event::Count(1), Event::Go]);
        assert_eq!((race.ticks(), race.racers()[0].arrow.place), (0, race.course().start()));
        assert_eq!(Race::start(&Setup { round: 1, ..first }).unwrap().countdown_left().unwrap().as_secs(), 2);
    }
}

#[test]
fn a_tap_is_exactly_one_turn_and_holding_repeats() {
    for step_micros in [4_000, 16_667, 100_000] {
        let mut race = start(&hall(), 1, Tuning { step_micros, ..no_countdown() });
        hold(&mut race, &[Input::clockwise(RIGHT)], 120_000 / step_micros);
        hold(&mut race, &[Input::clockwise(NONE)], 1);
        assert_eq!(race.racers()[0].arrow.heading, Angle::degrees(30));
        hold(&mut race, &[Input::clockwise(LEFT)], 500_000 / step_micros);
        assert!((-120..=-90).contains(&(race.racers()[0].arrow.heading.signed() / Angle::DEGREE)));
    }
}

#[test]
fn clockwise_speed_stays_and_literal_speed_fades() {
    let mut race = start(&hall(), 2, no_countdown());
    hold(&mut race, &[Input::clockwise(UP), go(RIGHT)], 20);
    let speed = race.racers()[0].arrow.speed;
    assert_eq!(race.racers()[1].arrow.speed, speed);
    hold(&mut race, &[Input::clockwise(NONE), go(NONE)], 30);
    assert_eq!([0, 1].map(|seat| race.racers()[seat].arrow.speed.0), [speed.0, 0]);
}

#[test]
fn a_trembling_stick_gives_one_input() {
    assert_eq!(Input::analogue([0.97, 0.03], false, false), Input::analogue([0.93, -0.04], false, false));
    assert_eq!(Input::analogue([0.1, -0.1], false, false), Input::default());
    assert_eq!(Input::analogue([f32::NAN, f32::NAN], false, false), Input::default());
}

#[test]
fn a_hit_stops_the_arrow_and_leaning_on_counts_no_more() {
    let mut race = start(&hall(), 1, no_countdown());
    while hold(&mut race, &[go(LEFT)], 1).is_empty() {}
    assert_eq!(race.racers()[0].arrow.speed.0, 0);
    assert_eq!(hold(&mut race, &[go(LEFT)], 200), []);
    hold(&mut race, &[go(RIGHT)], 50);
    let again = hold(&mut race, &[go(LEFT)], 200);
    assert!(matches!(again[..], [Event::Hit { seat: 0, away, .. }] if away.signed().abs() < 10 * Angle::DEGREE));
    assert_eq!(race.racers()[0].hits, 2);
}

#[test]
fn a_graze_is_no_hit_but_is_slower_than_steering() {
    let mut race = start(&hall(), 3, no_countdown());
    hold(&mut race, &[stick(0.0), stick(7.5), stick(45.0)], 1000);
    assert_eq!([0, 1, 2].map(|seat| (race.place(seat), race.racers()[seat].hits)), [(1, 0), (2, 0), (3, 1)]);
    assert!(race.time(1).unwrap() > race.time(0).unwrap().mul_f32(1.3) && race.time(2).is_some());
}

#[test]
fn an_arrow_slides_along_a_wall_of_any_slant() {
    for slope in [0.1, 0.3, 0.6, 1.0, 1.5] {
        let picture = RgbImage::from_fn(420, 700, |x, y| {
            let across = (y as f32 - 30.0 - x as f32 * slope) / slope.hypot(1.0);
            Rgb(match (x, across.abs() < 15.0) {
                (_, false) => BLACK,
                (10..16, _) => MAGENTA,
                (400.., _) => CYAN,
                _ => WHITE,
            })
        });
        let mut race = start(&course_of(picture), 1, no_countdown());
        hold(&mut race, &[go(RIGHT)], 25 * 60);
        assert!(race.time(0).is_some() && race.racers()[0].hits <= 1, "slope {slope}: {:?}", race.racers());
    }
}

#[test]
fn nothing_passes_a_one_pixel_diagonal_at_any_speed() {
    let mut random = Rng::new(7);
    for side in [24, 300] {
        // The diagonal stops short of one corner, or else all beyond it would be filled in as wall.
        let picture = RgbImage::from_fn(side, side, |x, y| {
            Rgb(match [x, y] {
                _ if x == y && x > side / 8 => BLACK,
                _ if [x, y] == [side * 3 / 4, side * 2 / 3] => MAGENTA,
                _ if [x, y] == [0, side - 1] => CYAN,
                _ => WHITE,
            })
        });
        let mut race =
            start(&course_of(picture), 30, Tuning { step_micros: 100_000, speed_percent: 300, ..no_countdown() });
        let mut hits = 0;
        for _ in 0..400 {
            let before: Vec<[f32; 2]> = (0..30).map(|seat| race.position(seat)).collect();
            let inputs: Vec<Input> = (0..30).map(|_| stick(random.between(40, 180) as f32)).collect();
            hits += hold(&mut race, &inputs, 1).len();
            for (seat, [x, y]) in before.into_iter().enumerate().filter(|(_, [x, y])| x > y) {
                let [new_x, new_y] = race.position(seat);
                assert!(new_x > new_y || x.min(y) < side as f32 / 4.0, "{x},{y} to {new_x},{new_y}");
            }
        }
        assert!(hits >= 30);
    }
}

#[test]
fn the_step_interval_and_the_size_of_the_picture_hardly_change_a_time() {
    let time = |square: u32, step_micros: u32| {
        let course = course_of(paint(&["################", "#.S..........F.#", "################"], square));
        let mut race = start(&course, 1, Tuning { step_micros, ..no_countdown() });
        hold(&mut race, &[go(RIGHT)], 5000);
        race.time(0).unwrap().as_millis()
    };
    let usual = time(30, 16_667);
    for (square, step_micros) in [(30, 4_000), (30, 100_000), (1, 16_667), (5, 16_667), (200, 16_667)] {
        assert!(time(square, step_micros).abs_diff(usual) < 60, "{square} {step_micros}");
    }
    assert!(time(1, 100_000) % 100 != 0, "a time falls between steps");
}

#[test]
fn a_dead_heat_shares_first_place_and_a_penalty_can_lose_a_race() {
    let mut race = start(&hall(), 2, no_countdown());
    hold(&mut race, &[go(RIGHT); 2], 500);
    assert_eq!(race.outcome().unwrap().winners().count(), 2);

    for (hit_penalty_millis, winner) in [(0, 0), (5000, 1)] {
        let mut race = start(&hall(), 2, Tuning { hit_penalty_millis, ..no_countdown() });
        hold(&mut race, &[go(UP), go(NONE)], 60);
        hold(&mut race, &[go(RIGHT), go(NONE)], 60);
        hold(&mut race, &[go(RIGHT); 2], 500);
        assert_eq!(Vec::from_iter(race.outcome().unwrap().winners()), [winner]);
        assert_eq!([0, 1].map(|seat| race.time(seat).is_some() && race.racers()[seat].hits == 0), [false, true]);
    }
}

#[test]
fn fewer_hits_break_a_tie() {
    let mut race = start(&hall(), 2, Tuning { turn_degrees: 90, ..no_countdown() });
    // Both run into the wall behind the start; the first then backs off and does it again.
    for (seats, steps) in [(2, 90), (1, 30), (1, 120)] {
        for (held, steps) in [(HeldKeys { down: true, ..NONE }, 30), (LEFT, 1), (NONE, 1), (LEFT, 1), (UP, steps)] {
            hold(&mut race, &vec![Input::clockwise(held); seats], steps);
        }
    }
    assert_eq!(race.remaining(0), race.remaining(1));
    assert_eq!([0, 1].map(|seat| race.place(seat)), [2, 1]);
}

#[test]
fn an_idle_player_cannot_hold_the_round_but_a_lone_one_has_time() {
    let mut race = start(&hall(), 2, no_countdown());
    hold(&mut race, &[go(RIGHT)], 10 * 60);
    assert!(race.outcome().is_none() && race.closing_left().is_some() && race.is_out(0) && !race.is_out(1));
    hold(&mut race, &[], 25 * 60);
    let placings = race.outcome().unwrap().placings;
    assert_eq!(Vec::from_iter(placings.iter().map(|placing| (placing.place, placing.points))), [(1, 10), (2, 0)]);

    let mut alone = start(&hall(), 1, no_countdown());
    hold(&mut alone, &[], 15 * 60 * 60);
    assert!(alone.outcome().is_none());
    hold(&mut alone, &[], 10 * 60 * 60);
    assert!(!alone.outcome().unwrap().finished);
}

#[test]
fn orders_change_speed_seats_and_the_end() {
    let mut race = start(&hall(), 2, no_countdown());
    (0..99).for_each(|_| order(&mut race, SimCommand::Slower));
    assert_eq!((race.speed_percent(), race.speed_changed()), (20, true));
    (0..8).for_each(|_| order(&mut race, SimCommand::Faster));
    assert_eq!((race.speed_percent(), race.speed_changed()), (100, true));
    [SimCommand::Left(1), SimCommand::Left(99)].into_iter().for_each(|left| order(&mut race, left));
    assert!(race.is_out(1) && !race.is_out(0));
    order(&mut race, SimCommand::CameBack(1));
    assert!(!race.is_out(1));
    order(&mut race, SimCommand::End);
    assert_eq!(race.outcome().map(|outcome| (outcome.finished, outcome.winners().count())), Some((false, 0)));
}

#[test]
fn saving_and_forecasting_lose_nothing_whatever_the_inputs() {
    let setup = setup(&SHIPPED[1].stage().unwrap().level, 4, Tuning::default());
    let (mut race, mut random) = (Race::start(&setup).unwrap(), Rng::new(3));
    let mut forecast = race.predict_copy();
    for _ in 0..300 {
        let mut loaded = Race::load(&setup, &race.save()).unwrap();
        race.predict_into(&mut forecast);
        let inputs: Vec<Input> = (0..4).map(|_| any_input(&mut random)).collect();
        let sums = [&mut race, &mut loaded, &mut forecast].map(|copy| {
            hold(copy, &inputs, 15);
            copy.checksum()
        });
        assert_eq!(sums, [sums[0]; 3]);
    }
    assert!(race.racers().iter().all(|racer| racer.hits > 0));
}

#[test]
fn a_damaged_course_or_state_is_refused_or_harmless() {
    let (course, mut random, mut refused) = (hall(), Rng::new(5), 0);
    let stored = postcard::to_stdvec(&course).unwrap();
    assert!(stored.len() < 400);
    assert_eq!(postcard::from_bytes::<Course>(&stored).unwrap().fingerprint(), course.fingerprint());
    let saved = start(&course, 2, no_countdown()).save();
    for _ in 0..1500 {
        let mut damaged = |bytes: &[u8]| {
            let mut bytes = bytes.to_vec();
            let at = random.below(bytes.len().min(50) as u32) as usize;
            bytes[at] = random.bits() as u8;
            bytes
        };
        let on_damaged_course = postcard::from_bytes(&damaged(&stored)).map(|course| start(&course, 2, no_countdown()));
        for race in [on_damaged_course.ok(), Race::load(&setup(&course, 2, no_countdown()), &damaged(&saved)).ok()] {
            let Some(mut race) = race else {
                refused += 1;
                continue;
            };
            hold(&mut race, &[go(UP), Input::clockwise(LEFT)], 30);
            order(&mut race, SimCommand::End);
            assert_eq!(race.outcome().unwrap().placings.len(), 2);
        }
    }
    assert!(refused > 1000);
}

#[test]
fn a_tuning_out_of_range_is_refused_by_name() {
    let refusal = Race::start(&setup(&hall(), 1, Tuning { turn_degrees: 0, ..no_countdown() })).err().unwrap();
    assert_eq!(refusal.0, "turn_angle is 0; it must be from 1 to 90");
}

#[test]
fn bots_finish_every_shipped_maze_in_order_of_skill_and_par_follows_the_hard_one() {
    assert!(SHIPPED.len() >= 12 && SHIPPED.iter().map(|maze| maze.bytes().len()).sum::<usize>() <= 3_000_000);
    assert!(SHIPPED.is_sorted_by_key(|maze| maze.difficulty));
    for maze in SHIPPED {
        let setup = setup(&maze.stage().unwrap().level, 4, no_countdown());
        let [easy, normal, hard] = [Skill::Easy, Skill::Normal, Skill::Hard].map(|skill| {
            let race = bot_race(&setup, skill);
            let times: Vec<f32> = (0..4).map(|seat| race.time(seat).expect(maze.title).as_secs_f32()).collect();
            assert!(times.iter().any(|&time| time != times[0]), "{}: all drove one line", maze.title);
            times.iter().sum::<f32>() / 4.0
        });
        assert!(easy > normal && normal > hard, "{}: {easy} {normal} {hard}", maze.title);
        assert!((2.0..=3.0).contains(&(easy / hard)), "{}: easy takes {} times as long", maze.title, easy / hard);
        assert!((maze.par.as_secs_f32() - hard * 1.5).abs() < 0.75, "{}: par should be {}", maze.title, hard * 1.5);
    }
}

#[test]
fn bots_finish_one_pixel_corridors_at_any_tuning() {
    let course = course_of(paint(&["#########", "#S#...#F#", "#.#.#.#.#", "#...#...#", "#########"], 1));
    for (step_micros, speed_percent) in [(4_000, 20), (16_667, 100), (100_000, 100), (100_000, 300)] {
        for skill in [Skill::Easy, Skill::Hard] {
            let race = bot_race(&setup(&course, 1, Tuning { step_micros, speed_percent, ..no_countdown() }), skill);
            assert!(race.time(0).is_some(), "{skill:?} {step_micros} {speed_percent}");
        }
    }
}

#[test]
fn bots_take_a_secret_passage_only_if_there_is_no_other_way() {
    let time = |far_end: &str| {
        let course = course_of(paint(&["##########", "#S.......#", far_end, "#F.......#", "##########"], 30));
        bot_race(&setup(&course, 1, no_countdown()), Skill::Hard).time(0).unwrap().as_secs_f32()
    };
    assert!(time("#?######.#") > 3.0 && time("#?########") < 1.0);
}
