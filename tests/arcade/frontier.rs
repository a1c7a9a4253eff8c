//! Q War's Frontier: whole runs, and its controls in the window.

use std::collections::BTreeSet;

use coinbox::arcade::Playable;
use coinbox::controls::{Event, Key, PadButton};
use coinbox::games::qwar::rules::{Chart, Condition, Encounter, EnemyKind, Phase};
use coinbox::games::qwar::{Campaign, Difficulty, Feat, Feats, Input, Map, Mode, ShipBot, stage_of};
use coinbox::play::add_bots;
use coinbox::sim::{Bot, Setup, Sim, Skill, Turn, Vec2};
use coinbox::sound::{Music, Tune};
use serde_json::Value;

use crate::commands::coinbox;
use crate::desktop::Cabinet;

fn setup(map: u64, ships: usize, seed: u64) -> Setup<Campaign> {
    let mut players = Vec::new();
    add_bots(&mut players, ships, Skill::Hard);
    let tuning = Mode::Frontier.tuning(Difficulty::Normal);
    Setup { tuning, ..stage_of("Map", Map::generate(map)).setup(players, seed, 0) }
}

/// Lets a bot fly a whole run, and shows `watch` each state.
fn fly(setup: &Setup<Campaign>, skill: Skill, mut watch: impl FnMut(&Campaign)) -> Campaign {
    let (mut run, mut bot) = (Campaign::start(setup).unwrap(), ShipBot::new(setup, 0, skill));
    while run.outcome().is_none() {
        run.step(&Turn { inputs: vec![bot.input(&run)], commands: Vec::new() }, &mut Vec::new());
        assert!(run.ticks() < 100_000);
        watch(&run);
    }
    run
}

fn hold(run: &mut Campaign, input: Input, done: impl Fn(&Campaign) -> bool) {
    let turn = Turn { inputs: vec![input; run.ships().len()], commands: Vec::new() };
    while !done(run) {
        run.step(&turn, &mut Vec::new());
        assert!(run.phase_age() < 30_000);
    }
}

fn is_won(run: &Campaign) -> bool {
    matches!(run.phase(), Phase::Over { won: true, .. })
}

#[test]
fn a_run_has_music_for_its_map_its_fights_and_its_boss() {
    let mut heard = Vec::new();
    for map in 0..3 {
        fly(&setup(map, 1, map), Skill::Hard, |run| heard.push(run.music()));
    }
    heard.dedup();
    let [chart, patrol, deep, boss] =
        [Tune::QwarChart, Tune::QwarPatrol, Tune::QwarDeep, Tune::QwarBoss].map(Music::of);
    assert!([chart, patrol, deep].iter().all(|music| heard.contains(music)));
    assert!(heard.windows(2).any(|pair| pair == [boss, boss.climax_if(true)]));
}

/// The manual has the figures over 200 maps.
#[test]
fn skill_decides_runs_which_meet_everything_and_standing_still_loses() {
    let (mut met, mut minutes, mut fights, mut lost_still, mut easy_wins) = (BTreeSet::new(), Vec::new(), 0, 0, 0);
    for map in 0..20 {
        let end = fly(&setup(map, 1, map), Skill::Hard, |run| {
            if (run.phase(), run.phase_age()) == (Phase::Fight, 0) {
                let still = &mut run.predict_copy();
                hold(still, Input::twin_stick(Vec2::ZERO, None, true, false), |run| run.phase() != Phase::Fight);
                fights += 1;
                lost_still += u32::from(still.phase() == Phase::Closing { won: false });
            }
        });
        assert!(end.route().len() <= 13, "the front allows two detours");
        met.extend(end.log().met());
        minutes.extend(is_won(&end).then_some(end.ticks() / 3600));
        easy_wins += u32::from(is_won(&fly(&setup(map, 1, map), Skill::Easy, |_| {})));
    }
    minutes.sort();
    assert!((10..=18).contains(&minutes.len()) && easy_wins < 7, "{minutes:?} {easy_wins}");
    assert!(
        (10..15).contains(&minutes[minutes.len() / 2]) && lost_still * 10 >= fights * 9,
        "{minutes:?} {lost_still}"
    );
    let all = EnemyKind::ALL.map(|kind| kind.spec().name).into_iter();
    for name in all.chain(Encounter::EVENTS.map(Encounter::name)).chain(Condition::ALL.map(Condition::name)) {
        assert!(met.contains(name), "{name}");
    }
}

#[test]
fn a_fight_comes_within_twenty_seconds_and_is_the_same_for_every_seed_but_larger_for_four() {
    let first_wave = |ships: usize, seed: u64| {
        let run = &mut Campaign::start(&setup(7, ships, seed)).unwrap();
        hold(run, Input::default(), |run| run.sector().enemies.iter().any(|enemy| enemy.has_arrived()));
        assert!(run.ticks() < 20 * 60);
        Vec::from_iter(run.sector().enemies.iter().map(|enemy| enemy.kind))
    };
    assert_eq!(first_wave(1, 1), first_wave(1, 2));
    assert!(first_wave(4, 1).len() >= 2 * first_wave(1, 1).len() - 1);
}

#[test]
fn every_cell_keeps_its_promise_and_an_empty_one_is_a_choice_or_a_reward() {
    for seed in 0..50 {
        let map = Map::generate(seed);
        let chart = Chart::of(&map);
        for (place, cell) in map.places().skip(1).filter(|&(place, _)| place != map.goal()) {
            let plan = chart.plan(place);
            assert_eq!(plan.is_optional || !plan.encounter.is_fight(), cell.is_empty(), "{seed} {place:?}");
        }
        assert!(chart.plan(map.goal()).boss.is_some());
    }
    fly(&setup(3, 1, 1), Skill::Hard, |run| {
        if (run.phase(), run.phase_age()) == (Phase::Fight, 0) {
            let (sector, cell) = (run.sector(), run.map().cell(run.place()).unwrap());
            let found = (sector.belt_left > 0, sector.boss().is_some(), sector.escorts());
            assert_eq!(found, (cell.asteroids, cell.station, cell.ships.into()));
        }
    });
}

#[test]
fn four_ships_fly_frontier_and_two_classic_and_the_json_says_what_they_met() {
    let home = tempfile::tempdir().unwrap();
    let simulated =
        coinbox(home.path(), "simulate qwar --rules frontier --bots 4 --seed 1 --json --record run.replay").1;
    let result: Value = serde_json::from_str(&simulated).unwrap();
    assert!(result["met"].as_array().unwrap().contains(&"Mite".into()) && result["ships"][3]["ship"].is_string());
    assert_eq!(coinbox(home.path(), "replay run.replay --verify --json").1, simulated);
    assert!(coinbox(home.path(), "simulate qwar --bots 3").2.contains("takes 1 to 2 bots"));
}

#[test]
fn feats_are_stored_once_and_a_damaged_file_is_left_alone() {
    let cabinet = Cabinet::new("");
    let (disk, path) = (&*cabinet.cx.disk, cabinet.data.path().join("qwar-feats.json"));
    let run = (0..).map(|map| fly(&setup(map, 1, map), Skill::Hard, |_| {})).find(is_won).unwrap();
    let record = || Feats::record(&run, &run.ships()[0], disk);
    let ace = format!("{} ace", run.ships()[0].class.name());
    assert!(record().unwrap().iter().any(|feat| feat.name == ace) && record().unwrap().is_empty());
    assert!(Feats::load(disk).unwrap().has(Feat::ALL.iter().find(|feat| feat.name == ace).unwrap()));
    std::fs::write(&path, "{").unwrap();
    assert!(record().is_err() && std::fs::read(path).unwrap() == b"{");
}

fn in_the_hangar(preferences: &str) -> Cabinet {
    let mut cabinet = Cabinet::new(preferences);
    cabinet.click("Q War");
    cabinet.keys(&[Key::Enter]);
    cabinet.expect("Choose your ship");
    cabinet.pass(0.6);
    cabinet
}

#[test]
fn the_mouse_takes_a_card_aims_fires_and_dashes_without_pausing() {
    let cabinet = &mut in_the_hangar("");
    let card = cabinet.place_of("Slow and tough");
    cabinet.send(Event::Pointer(card));
    cabinet.frame();
    [Event::Click(card), Event::ClickEnded].into_iter().for_each(|event| cabinet.send(event));
    cabinet.pass(1.0);
    // The ship is at the left, level with the middle, and nothing but its shots is bright under it.
    let bright_below = |cabinet: &mut Cabinet| {
        let screen = cabinet.screen().0;
        (40..130).flat_map(|x| (300..410).map(move |y| (x, y))).filter(|&(x, y)| screen[(x, y)][1] > 235).count()
    };
    cabinet.send(Event::Pointer((76, 470)));
    cabinet.pass(0.3);
    assert_eq!(bright_below(cabinet), 0);
    cabinet.send(Event::Click((76, 470)));
    cabinet.pass(0.2);
    assert!(bright_below(cabinet) > 0);
    cabinet.send(Event::RightClick);
    assert!(!cabinet.screen().shows("Resume"));
    cabinet.send(Event::ClickEnded);
    cabinet.pass(60.0);
    assert!(cabinet.expect("Lost to").shows("Ox"));
}

#[test]
fn a_hit_rumbles_the_pad_unless_shake_or_rumble_is_off() {
    for (preferences, rumbles) in
        [("", true), ("[screen]\nshake_and_flashes = false", false), ("[screen]\nrumble = false", false)]
    {
        let cabinet = &mut in_the_hangar(preferences);
        cabinet.plug(0);
        cabinet.pad(0, &[PadButton::A]);
        cabinet.pass(8.0);
        assert_eq!(!cabinet.cx.rumbles.is_empty(), rumbles, "{preferences}");
    }
}
