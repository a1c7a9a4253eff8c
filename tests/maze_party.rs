//! Party rules: the grid, contact, items, Knockout, handicaps, and how fair it all is.

mod maze_kit;

use std::sync::{Arc, LazyLock};

use coinbox::games::maze::{Course, Event, Input, Item, Race, RaceBot, Tuning};
use coinbox::maze_image::SHIPPED;
use coinbox::sim::{Bot, Setup, Sim, SimCommand, Skill, Turn};
use maze_kit::*;

static COURSES: LazyLock<Vec<Arc<Course>>> =
    LazyLock::new(|| SHIPPED.iter().map(|maze| maze.stage().unwrap().level).collect());

fn hall() -> Arc<Course> {
    course_of(paint(&[&"#".repeat(40), &format!("#S{}F#", ".".repeat(36)), &"#".repeat(40)], 24))
}

/// A Party race in each shipped maze by turns.
fn shipped_setup(seed: u64, seats: usize) -> Setup<Race> {
    Setup { seed, ..setup(&COURSES[seed as usize % COURSES.len()], seats, party()) }
}

#[test]
fn the_grid_is_fair_and_a_lead_is_not_safe() {
    let (mut slot_wins, mut seat_wins, mut leads_lost) = ([0; 4], [0; 4], 0);
    let mut items = [[0; Item::ALL.len()]; 2];
    for seed in 0..400 {
        let mut half_way_leader = None;
        let race = watched_race(&shipped_setup(seed, 4), &[Skill::Hard; 4], |race, events| {
            half_way_leader =
                half_way_leader.or_else(|| (0..4).find(|&seat| race.percent_done(seat) >= 50 && race.place(seat) == 1));
            for event in events {
                if let &Event::Took { seat, item } = event
                    && let place @ (1 | 4) = race.place(seat)
                {
                    items[usize::from(place / 4)][item as usize] += 1;
                }
            }
        });
        assert!((0..4).all(|seat| race.time(seat).is_some()), "seed {seed}");
        let winner = race.outcome().unwrap().winners().next().unwrap();
        slot_wins[usize::from(race.racers()[winner].kit.slot)] += 1;
        seat_wins[winner] += 1;
        leads_lost += usize::from(half_way_leader != Some(winner));
    }
    println!("wins by slot {slot_wins:?} and by seat {seat_wins:?}; {leads_lost} leads lost; items {items:?}");
    assert!(slot_wins.iter().chain(&seat_wins).all(|wins| (72..=128).contains(wins)));
    assert!(leads_lost * 3 >= 400);
    let strong =
        |items: [i32; 6]| [Item::Rocket, Item::Storm, Item::Comet].map(|item| items[item as usize]).iter().sum::<i32>();
    assert!(strong(items[1]) > 10 * strong(items[0]));
}

#[test]
fn a_hard_bot_beats_three_easy_ones() {
    let skills = [Skill::Hard, Skill::Easy, Skill::Easy, Skill::Easy];
    let wins = (0..100).filter(|&seed| watched_race(&shipped_setup(seed, 4), &skills, |_, _| ()).place(0) == 1).count();
    println!("{wins} of 100");
    assert!(wins >= 90);
}

#[test]
fn four_arrows_start_apart_and_thirty_all_start_on_the_floor() {
    for seed in 0..COURSES.len() as u64 {
        let race = Race::start(&shipped_setup(seed, 4)).unwrap();
        for (one, other) in (0..4).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let ([a, b], [x, y]) = (race.position(one), race.position(other));
            assert!((a - x).hypot(b - y) > race.course().corridor_width() / 5.0, "{}", SHIPPED[seed as usize].title);
        }
        assert!(!race.party().unwrap().pickups.is_empty());
        let crowd = shipped_setup(seed, 30);
        assert!(Race::load(&crowd, &Race::start(&crowd).unwrap().save()).is_ok());
    }
}

#[test]
fn arrows_that_stand_still_or_push_back_block_nobody() {
    let narrow = course_of(paint(&[&"#".repeat(30), &format!("#S{}F#", ".".repeat(26)), &"#".repeat(30)], 4));
    for (course, blocker) in [(hall(), go(NONE)), (hall(), go(LEFT)), (narrow, go(LEFT))] {
        let mut race = start(&course, 12, party());
        let last = (0..12).find(|&seat| race.racers()[seat].kit.slot == 0).unwrap();
        let inputs =
            Vec::from_iter((0..12).map(|seat| if seat == last { go(RIGHT).with_handicap(60) } else { blocker }));
        let events = hold(&mut race, &inputs, 60 * 60);
        assert!(race.time(last).is_some() && events.iter().any(|event| matches!(event, Event::Bumped { .. })));
    }
}

#[test]
fn a_slipstream_and_a_handicap_change_speed_only_under_party_rules() {
    let times = |tuning: Tuning, inputs: [Input; 2], wait: u32| {
        let mut race = start(&hall(), 2, tuning);
        hold(&mut race, &[inputs[0], go(NONE)], wait);
        hold(&mut race, &inputs, 3000);
        [0, 1].map(|seat| race.time(seat).unwrap().as_secs_f32())
    };
    let towed = times(party(), [go(RIGHT); 2], 25)[1];
    assert!(towed < times(Tuning { slipstream_percent: 0, ..party() }, [go(RIGHT); 2], 25)[1] - 0.2);
    let inputs = [go(RIGHT).with_handicap(30), go(RIGHT)];
    let [parent, child] = times(party(), inputs, 0);
    assert!(parent > child * 1.3);
    let [parent, child] = times(no_countdown(), inputs, 0);
    assert_eq!(parent, child);
}

/// The times of a leader and a follower in a hall where only this item is given, and only `user` uses it.
fn times_with(item: Option<Item>, user: usize, shielded: bool) -> [f32; 2] {
    let weight = |own: Item| u32::from(item == Some(own));
    let [turbo_first, oil_first] = [Item::Turbo, Item::Oil].map(weight);
    let [rocket_last, storm_last, comet_last] = [Item::Rocket, Item::Storm, Item::Comet].map(weight);
    let tuning = Tuning {
        turbo_first,
        turbo_last: 0,
        shield_first: shielded.into(),
        shield_last: 0,
        oil_first,
        rocket_last,
        storm_last,
        comet_last,
        far_behind: 1,
        oil_reach: 60,
        slipstream_percent: 0,
        ..party()
    };
    let mut race = start(&hall(), 2, tuning);
    let inputs = [go(RIGHT).using_item(user == 0 || shielded), go(RIGHT).using_item(user == 1)];
    hold(&mut race, &[inputs[0], go(NONE)], 40);
    hold(&mut race, &inputs, 3000);
    [0, 1].map(|seat| race.time(seat).unwrap().as_secs_f32())
}

#[test]
fn each_item_does_what_it_says() {
    let [leader, follower] = times_with(None, 0, false);
    assert!(times_with(Some(Item::Turbo), 0, false)[0] < leader - 0.5);
    assert!(times_with(Some(Item::Oil), 0, false)[1] > follower + 0.5);
    assert!(times_with(Some(Item::Comet), 1, false)[1] < follower - 0.5);
    for item in [Item::Rocket, Item::Storm] {
        assert!(times_with(Some(item), 1, false)[0] > leader + 0.5, "{item:?}");
        assert!(times_with(Some(item), 1, true)[0] < leader + 0.01, "{item:?} through a shield");
    }
}

#[test]
fn knockout_puts_the_last_out_at_each_gate_until_one_is_left() {
    for (seed, seats) in [(2, 2), (8, 4), (16, 7), (1, 30)] {
        let mut setup = shipped_setup(seed, seats);
        setup.tuning.mode = Tuning::KNOCKOUT;
        let mut order = Vec::new();
        let race = watched_race(&setup, &vec![Skill::Normal; seats], |race, events| {
            for event in events {
                if let &Event::KnockedOut { seat } = event {
                    assert!(
                        (0..seats).all(|other| order.contains(&other) || race.remaining(other) <= race.remaining(seat))
                    );
                    order.push(seat);
                }
            }
        });
        assert_eq!(
            Vec::from_iter(order.iter().map(|&seat| usize::from(race.place(seat)))),
            Vec::from_iter((2..=seats).rev())
        );
        assert_eq!(race.outcome().unwrap().winners().count(), 1);
    }
}

#[test]
fn those_who_do_not_finish_are_placed_and_paid_by_how_far_they_got() {
    let mut race = start(&hall(), 4, party());
    hold(&mut race, &[go(RIGHT), go(RIGHT), go(RIGHT)], 150);
    hold(&mut race, &[go(RIGHT), go(RIGHT)], 280);
    let mut given_up = race.clone();
    hold(&mut race, &[go(RIGHT)], 3000);
    let placings = race.outcome().unwrap().placings;
    assert_eq!(Vec::from_iter(placings.iter().map(|placing| placing.place)), [1, 2, 3, 4]);
    assert!(
        placings.is_sorted_by(|a, b| a.points > b.points) && placings[1].points < 8 && placings[2].points > 0,
        "{placings:?}"
    );

    given_up.step(&Turn { inputs: Vec::new(), commands: vec![SimCommand::End] }, &mut Vec::new());
    assert!(!given_up.outcome().unwrap().counts());
}

#[test]
fn weaker_bots_take_wrong_turns_and_hit_walls() {
    let setup = setup(&COURSES[SHIPPED.iter().position(|maze| maze.title == "Ant Hill").unwrap()], 1, no_countdown());
    let [easy, normal, hard] = [Skill::Easy, Skill::Normal, Skill::Hard].map(|skill| {
        let (mut astray, mut hits) = (0.0f32, 0);
        for seed in 0..5 {
            let setup = Setup { seed, ..setup.clone() };
            let (mut race, mut bot) = (Race::start(&setup).unwrap(), RaceBot::new(&setup, 0, skill));
            let mut least = f32::MAX;
            while race.outcome().is_none() {
                let input = bot.input(&race);
                hold(&mut race, &[input], 1);
                least = least.min(race.remaining(0));
                astray = astray.max((race.remaining(0) - least) / race.course().corridor_width());
            }
            hits += race.racers()[0].hits;
        }
        (astray, hits)
    });
    println!("{easy:?} {normal:?} {hard:?}");
    assert!(easy.0 > 1.5 && normal.0 > 1.5 && hard.0 < 0.5 && easy.1 > hard.1 && normal.1 > hard.1);
}
