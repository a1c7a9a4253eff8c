//! The Cup's rules: its points, its twists, and its legs as bots play them.

use std::collections::BTreeSet;
use std::time::Duration;

use coinbox::app::cup::Leg;
use coinbox::arcade::Playable;
use coinbox::games::maze::{self, HeldKeys, Race};
use coinbox::games::qwar::{self, Campaign};
use coinbox::games::worms::Worms;
use coinbox::play::{Cup, LocalRound, MatchDirector, Replay, Stage, add_bots};
use coinbox::sim::*;

fn outcome(places: &[u8]) -> Outcome {
    Outcome {
        finished: true,
        placings: places.iter().map(|&place| Placing { place, won: place == 1, points: 9 }).collect(),
    }
}

fn play(director: &mut MatchDirector<usize>, places: &[u8], heats: u32) {
    director.pick_twist(0);
    director.begin_round("any");
    director.score_heat(&Vec::from_iter(0..places.len()), &outcome(places), heats);
}

fn cup_of(legs: u8, seed: u32) -> MatchDirector<usize> {
    let mut director = MatchDirector::default();
    director.begin_cup(legs, seed);
    director
}

fn points(director: &MatchDirector<usize>, count: usize) -> Vec<u32> {
    (0..count).map(|seat| director.score(seat).points).collect()
}

#[test]
fn a_leg_of_three_rounds_is_worth_as_much_as_one_of_one_and_the_final_double() {
    let mut director = cup_of(3, 0);
    play(&mut director, &[1, 2, 3], 1);
    for places in [[3, 1, 2], [3, 2, 1]] {
        play(&mut director, &places, 3);
        assert_eq!((points(&director, 3), director.next_stage()), (vec![2, 1, 0], None));
    }
    play(&mut director, &[1, 2, 3], 3);
    assert_eq!((points(&director, 3), director.picker()), (vec![2, 3, 1], Some(2)));
    play(&mut director, &[2, 3, 1], 1);
    assert_eq!((points(&director, 3), director.is_over()), (vec![4, 3, 5], true));
}

#[test]
fn a_tie_for_the_cup_goes_to_whoever_did_better_in_the_final() {
    let mut director = cup_of(3, 0);
    play(&mut director, &[1, 2], 1);
    play(&mut director, &[1, 2], 1);
    play(&mut director, &[2, 1], 1);
    assert_eq!((points(&director, 2), Vec::from_iter(director.leaders())), (vec![2, 2], vec![1]));
}

#[test]
fn a_briefing_tells_of_what_its_leg_has_and_the_first_leg_is_a_plain_track() {
    let mut seen = BTreeSet::new();
    for (seed, is_first) in (0..8).map(|seed| (seed, false)).chain((0..3).map(|seed| (seed, true))) {
        let stage = (Race::CUP.stage)(seed, is_first).unwrap();
        let (goal, terrain) = ((Race::CUP.goal)(&stage), stage.level.terrain());
        let features = [
            ("key", (0..3).any(|key| terrain.has(maze::Tile::Key(key)))),
            ("Teleporters", (0..6).any(|pad| terrain.has(maze::Tile::Pad(pad)))),
            ("Hazards", terrain.has(maze::Tile::Hazard)),
        ];
        for (word, is_there) in features {
            assert_eq!(goal.contains(word), is_there, "{}: {goal}", stage.title);
            assert!(!(is_first && is_there), "{}", stage.title);
            seen.extend(is_there.then_some(word));
        }
        let mut round = LocalRound::start(stage.setup(bots(4), seed, 0)).unwrap();
        round.run_to_end();
        assert!(round.sim().outcome().unwrap().finished, "{}", stage.title);
    }
    assert_eq!(seen.len(), 3);
    assert!(Leg::of(cup_of(3, 0).cup().unwrap()).unwrap().plan.is_first);
    let goal = |twist: &str| (Worms::CUP.goal)(&twisted::<Worms>(0, twist));
    assert!(goal("Land grab").starts_with("Claim") && goal("Turbo").starts_with("Outlive"));
}

#[test]
fn a_maze_leg_closes_ten_seconds_after_only_one_racer_is_left() {
    let mut players = bots(3);
    players[0].bot = None;
    let mut round = LocalRound::start((Race::CUP.stage)(0, true).unwrap().setup(players, 1, 0)).unwrap();
    round.run_to_end();
    let last_home = round.sim().time(1).unwrap().max(round.sim().time(2).unwrap());
    assert_eq!((round.sim().elapsed() - last_home).as_secs_f32().round(), 10.0);
}

#[test]
fn whoever_wins_the_final_while_the_leader_comes_last_is_at_least_level_with_the_leader() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let (count, legs) = (rng.between(2, 12) as usize, rng.between(2, 12) as u8);
        let (mut director, mut places) = (cup_of(legs, 0), Vec::from_iter(1..=count as u8));
        for _ in 1..legs {
            if rng.chance(1, 3) {
                rng.shuffle(&mut places);
            }
            play(&mut director, &places, 1);
        }
        let (before, last) = (points(&director, count), director.picker().unwrap());
        let earned = |seat: usize| before[seat] - director.score(seat).caught_up;
        assert!(
            (0..count).all(|one| (0..count).all(|other| earned(one) < earned(other) || before[one] >= before[other]))
        );
        let leader = (0..count).filter(|&seat| seat != last).max_by_key(|&seat| before[seat]).unwrap();
        let mut order = Vec::from_iter((0..count).filter(|&seat| seat != last && seat != leader));
        order.insert(0, last);
        order.push(leader);
        let places =
            Vec::from_iter((0..count).map(|seat| 1 + order.iter().position(|&other| other == seat).unwrap() as u8));
        play(&mut director, &places, 1);
        assert!(director.score(last).points >= director.score(leader).points, "seed {seed}");
    }
}

#[test]
fn a_cup_has_all_three_games_and_no_game_has_one_twist_twice() {
    let mut all = BTreeSet::new();
    for seed in 0..40 {
        let (mut director, mut legs) = (cup_of(9, seed), Vec::new());
        while !director.is_over() {
            director.pick_twist((seed % 3) as u8);
            let leg = Leg::of(director.cup().unwrap()).unwrap();
            assert_eq!(BTreeSet::from(leg.plan.choices).len(), Cup::CHOICES);
            legs.push((leg.game.name(), leg.twist().map(|card| card.name)));
            play(&mut director, &[1, 2], 1);
        }
        assert_eq!(Vec::from_iter(legs.iter().map(|leg| leg.0)), ["maze", "worms", "qwar"].repeat(3));
        assert!(legs[0].1.is_none() && legs[1..].iter().all(|leg| leg.1.is_some()));
        assert!(BTreeSet::from_iter(&legs).len() == 9, "{legs:?}");
        all.extend(legs.iter().filter_map(|leg| leg.1));
    }
    assert!(all.len() >= 10, "{all:?}");
}

fn bots(count: usize) -> Vec<PlayerInfo> {
    let mut players = Vec::new();
    add_bots(&mut players, count, Skill::Normal);
    players
}

fn twisted<G: Playable>(seed: u64, name: &str) -> Stage<G> {
    let mut stage = (G::CUP.stage)(seed, false).unwrap();
    (G::CUP.twists.iter().find(|twist| twist.card.name == name).unwrap().apply)(&mut stage.tuning);
    stage
}

/// Plays a leg under each twist, and gives their mean length.
fn mean_leg<G: Playable>(seeds: u64) -> Duration {
    let mut total = Duration::ZERO;
    for (seed, twist) in (0..seeds).zip(G::CUP.twists.iter().cycle()) {
        let stage = twisted::<G>(seed, twist.card.name);
        assert_ne!(stage.tuning, (G::CUP.stage)(seed, false).unwrap().tuning, "{}", twist.card.name);
        assert_eq!(Vec::from_iter(twist.card.icon.split(' ').map(str::len)), [9; 9], "{}", twist.card.name);
        let mut round = LocalRound::start(stage.setup(bots(4), seed, 0)).unwrap();
        round.run_to_end();
        let replayed = Replay::<G>::from_bytes(&round.replay(&stage).to_bytes()).unwrap().verify().unwrap();
        let outcome = replayed.outcome().unwrap();
        assert!(outcome.finished && outcome.placings.iter().any(|placing| placing.place > 1), "{}", twist.card.name);
        total += round.sim().step_time() * round.sim().ticks() * G::CUP_HEATS;
    }
    total / seeds as u32
}

#[test]
fn bots_play_every_twist_to_a_result_and_nine_legs_hold_seven_to_twelve_minutes_of_play() {
    let play = (mean_leg::<Race>(10) + mean_leg::<Worms>(8) + mean_leg::<Campaign>(7)) * 3;
    assert!((7 * 60..12 * 60).contains(&play.as_secs()), "{play:?}");
}

/// The state after the first seat has held `input` for so many steps.
fn after<G: Playable>(stage: &Stage<G>, input: G::Input, steps: u32) -> G {
    let mut sim = G::start(&stage.setup(bots(2), 1, 0)).unwrap();
    let turn = Turn { inputs: vec![input, G::Input::default()], commands: Vec::new() };
    (0..steps).for_each(|_| sim.step(&turn, &mut Vec::new()));
    sim
}

#[test]
fn in_a_mirror_left_does_what_right_did() {
    let keys = |left: bool| maze::Input::literal(HeldKeys { left, right: !left, down: true, up: false }, false, false);
    let plain = after(&(Race::CUP.stage)(0, false).unwrap(), keys(false), 330);
    assert_eq!(after(&twisted::<Race>(0, "Mirror"), keys(true), 330).position(0), plain.position(0));
    assert_ne!(after(&twisted::<Race>(0, "Mirror"), keys(false), 330).position(0), plain.position(0));

    let stick = |x: i32| qwar::Input::twin_stick(Vec2::int(x, 0), None, false, false);
    let plain = after(&(Campaign::CUP.stage)(0, false).unwrap(), stick(1), 40);
    assert_eq!(after(&twisted::<Campaign>(0, "Mirror"), stick(-1), 40).ships()[0].body, plain.ships()[0].body);
}

#[test]
fn in_a_sortie_a_wreck_flies_again_and_a_storm_pays_nobody() {
    let stage = twisted::<Campaign>(0, "Ion storm");
    let mut sortie = Campaign::start(&stage.setup(bots(2), 1, 0)).unwrap();
    let (mut events, turn) = (Vec::new(), Turn::idle(2));
    while sortie.outcome().is_none() {
        sortie.step(&turn, &mut events);
    }
    use qwar::rules::Event;
    assert!(
        events.contains(&Event::Revived { seat: 0 })
            && events.iter().any(|event| matches!(event, Event::Destroyed { .. }))
    );
    // Ships that only sit score nothing but the scrap that drifts to them.
    let gems =
        events.iter().filter(|event| matches!(event, Event::Collected { kind: qwar::rules::PickupKind::Gem, .. }));
    assert_eq!(sortie.score(), gems.count() as u32 * stage.tuning.gem_points);
    assert_eq!(sortie.ticks(), 70 * 60);
}
