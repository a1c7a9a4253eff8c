//! Claims about the rules, played out.

use std::sync::{Arc, LazyLock};

use super::scaling::Scaling;
use super::*;
use crate::games::qwar::{Cell, GridPos, Map, ShipBot};
use crate::play::add_bots;
use crate::sim::{Bot, Rng, Setup, Sim, SimCommand, Skill, Tunable, Turn, Vec2};

pub(super) fn setup(map: Map, seats: usize, seed: u64) -> Setup<Campaign> {
    let mut players = Vec::new();
    add_bots(&mut players, seats, Skill::Hard);
    Setup { seed, round: 0, players, level: Arc::new(map), tuning: Tuning::default() }
}

/// It starts in a sector that holds `cell`.
fn starting_in(cell: &str, seats: usize) -> Setup<Campaign> {
    setup(format!("{cell} x\nx s2").parse().unwrap(), seats, 3)
}

/// Lets bots fly until `done`, and gives every event.
pub(super) fn fly(
    campaign: &mut Campaign,
    setup: &Setup<Campaign>,
    mut done: impl FnMut(&Campaign) -> bool,
) -> Vec<Event> {
    let seats = setup.players.iter().enumerate();
    let mut pilots = Vec::from_iter(seats.map(|(seat, player)| ShipBot::new(setup, seat, player.bot.unwrap())));
    let mut events = Vec::new();
    while !done(campaign) && campaign.outcome().is_none() {
        let inputs = pilots.iter_mut().map(|pilot| pilot.input(campaign)).collect();
        campaign.step(&Turn { inputs, commands: Vec::new() }, &mut events);
        assert!(campaign.ticks() < 120_000);
    }
    events
}

/// A bare field that stays in its fight.
fn arena() -> (Sector, [Ship; 2], Scaling<'static>) {
    static TUNING: LazyLock<Tuning> = LazyLock::new(Tuning::default);
    let (mut sector, mut ships, scaling) = (Sector::empty(), [Ship::new(&TUNING); 2], Scaling::new(&TUNING, 0, 2));
    sector.enter(Cell { ships: 1, ..Cell::default() }, false, None, Rng::new(1), &mut ships, &scaling);
    sector.enemies.clear();
    for (ship, x) in ships.iter_mut().zip([100, 160]) {
        ship.body = Body { at: Vec2::int(x, 100), velocity: Vec2::ZERO };
        ship.invulnerable = 0;
    }
    (sector, ships, scaling)
}

fn firing() -> Turn<Input> {
    Turn { inputs: vec![Input::turn_and_thrust(0, 0, true)], commands: Vec::new() }
}

#[test]
fn each_of_the_twelve_kinds_of_sector_holds_what_it_says_and_can_be_won() {
    for kind in
        ["x", "a"].iter().flat_map(|a| ["x", "s"].map(|s| ["x", "1", "2"].map(|n| format!("{a}{s}{n}")))).flatten()
    {
        let setup = setup(format!("x {kind}\nx x\nx x").parse().unwrap(), 2, 3);
        let campaign = &mut Campaign::start(&setup).unwrap();
        for step in 0..40 {
            campaign.step(&if step == 30 { firing() } else { Turn::idle(2) }, &mut Vec::new());
        }
        let (sector, cell) = (campaign.sector(), setup.level.cell(GridPos(1, 0)).unwrap());
        assert_eq!((campaign.phase(), campaign.place()), (Phase::Fight, GridPos(1, 0)));
        assert_eq!(
            (sector.belt_left > 0, sector.boss().is_some(), sector.escorts()),
            (cell.asteroids, cell.station, cell.ships.into())
        );
        let events = fly(campaign, &setup, |campaign| campaign.phase() != Phase::Fight);
        assert_eq!(campaign.phase(), Phase::Closing { won: true }, "{kind}");
        let count = |is: fn(&Event) -> bool| events.iter().filter(|event| is(event)).count();
        assert_eq!(count(|event| matches!(event, Event::RockBroke { .. })) > 0, cell.asteroids, "{kind}");
        assert_eq!(count(|event| matches!(event, Event::PhaseEnded { .. })), 2 * usize::from(cell.station), "{kind}");
        assert!(!cell.asteroids || campaign.sector().age >= 40 * 60, "{kind}");
        fly(campaign, &setup, |campaign| !matches!(campaign.phase(), Phase::Closing { .. }));
        assert_eq!(campaign.phase(), if cell.is_empty() { Phase::Map } else { Phase::Upgrades });
    }
}

#[test]
fn shots_pass_through_a_partner_and_split_the_rock_behind() {
    let (mut sector, mut ships, scaling) = arena();
    sector.belt_left = 11;
    sector.rocks.push(Rock::new(
        Body { at: Vec2::int(250, 100), velocity: Vec2::ZERO },
        2,
        scaling.tuning,
        &mut Rng::new(1),
    ));
    while sector.rocks.len() == 1 {
        sector.belt_left = 9;
        sector.age = 1;
        sector.step(&mut ships, &firing(), &scaling, &mut Vec::new());
    }
    assert_eq!((Vec::from_iter(sector.rocks.iter().map(|rock| rock.size)), ships[1].shields), (vec![1, 1], 100));
    assert!(ships[0].score > 0 && ships[1].score == 0);
}

#[test]
fn a_partner_who_stays_close_revives_a_wreck() {
    for (x, revived) in [(130, true), (200, false)] {
        let (mut sector, mut ships, scaling) = arena();
        ships[0].shields = 0;
        ships[1].body.at = Vec2::int(x, 100);
        for _ in 0..scaling.tuning.revival_steps {
            sector.step(&mut ships, &Turn::idle(2), &scaling, &mut Vec::new());
        }
        assert_eq!(ships[0].is_flying(), revived);
    }
}

#[test]
fn a_ship_leaves_by_one_edge_and_comes_in_by_the_other() {
    let (mut sector, mut ships, scaling) = arena();
    let up = Turn { inputs: vec![Input::twin_stick(Vec2::int(0, -1), None, false, false)], commands: Vec::new() };
    for _ in 0..60 {
        sector.step(&mut ships, &up, &scaling, &mut Vec::new());
    }
    assert!((380..448).contains(&ships[0].body.at.y.floor()) && ships[0].heading == crate::sim::Angle::degrees(270));
}

#[test]
fn a_raider_sidesteps_a_shot_and_a_flanker_leaves_the_line_of_fire() {
    let (mut sector, mut ships, scaling) = arena();
    ships[1].away = true;
    sector.enemies.push(Enemy::new(EnemyKind::Flanker, Vec2::int(260, 100), 9999, &mut Rng::new(1)));
    sector.enemies[0].arriving = 0;
    for _ in 0..12 {
        sector.step(&mut ships, &firing(), &scaling, &mut Vec::new());
    }
    assert!(sector.enemies[0].body.velocity.y.abs().floor() >= 2);
    for _ in 0..150 {
        ships[0].invulnerable = 9;
        sector.step(&mut ships, &Turn::idle(2), &scaling, &mut Vec::new());
    }
    assert!(Field::CLASSIC.delta(ships[0].body.at, sector.enemies[0].body.at).x.floor() < 40);
}

#[test]
fn a_ship_that_does_nothing_is_lost_and_shields_carry_over_for_one_that_wins() {
    let setup = starting_in("s2", 1);
    let idle = &mut Campaign::start(&setup).unwrap();
    for _ in 0..9000 {
        idle.step(&Turn::idle(1), &mut Vec::new());
    }
    assert_eq!(idle.phase(), Phase::Over { won: false, finished: true });

    let campaign = &mut Campaign::start(&setup).unwrap();
    while campaign.ships()[0].shields > 70 {
        campaign.step(&Turn::idle(1), &mut Vec::new());
    }
    fly(campaign, &setup, |campaign| campaign.phase() == Phase::Map);
    let shields = campaign.ships()[0].shields;
    fly(campaign, &setup, |campaign| campaign.phase() == Phase::Fight);
    assert_eq!((campaign.phase(), campaign.ships()[0].shields, campaign.route().len()), (Phase::Fight, shields, 2));
}

#[test]
fn a_wingman_leaves_the_route_to_its_partner_until_that_one_is_gone() {
    let mut setup = starting_in("x", 2);
    setup.players[1].bot = None;
    let (campaign, mut pilot) = (&mut Campaign::start(&setup).unwrap(), ShipBot::new(&setup, 0, Skill::Hard));
    for (orders, phase) in [(vec![], Phase::Map), (vec![SimCommand::Left(1)], Phase::Fight)] {
        for _ in 0..150 {
            campaign.step(&Turn { inputs: vec![pilot.input(campaign)], commands: orders.clone() }, &mut Vec::new());
        }
        assert_eq!(campaign.phase(), phase);
    }
}

#[test]
fn two_of_the_best_bots_usually_win_on_normal() {
    let won = |seed: &u64| {
        let setup = setup(Map::generate(*seed), 2, *seed);
        let campaign = &mut Campaign::start(&setup).unwrap();
        fly(campaign, &setup, |_| false);
        campaign.phase() == Phase::Over { won: true, finished: true }
    };
    assert!((100..110).filter(won).count() >= 7);
}

#[test]
fn a_saved_state_plays_on_alike_and_a_damaged_one_never_panics() {
    let setup = starting_in("as2", 2);
    let campaign = &mut Campaign::start(&setup).unwrap();
    fly(campaign, &setup, |campaign| campaign.ticks() == 1500);
    let (saved, rng) = (campaign.save(), &mut Rng::new(5));
    let mut copies = [Campaign::load(&setup, &saved).unwrap(), campaign.predict_copy()];
    for campaign in copies.iter_mut().chain([&mut *campaign]) {
        for _ in 0..200 {
            campaign.step(&firing(), &mut Vec::new());
        }
    }
    assert_eq!(copies.map(|copy| copy.checksum()), [campaign.checksum(); 2]);
    for _ in 0..3000 {
        let mut damaged = saved.clone();
        for _ in 0..2 {
            damaged[rng.below(saved.len() as u32) as usize] ^= 1 << rng.below(8);
        }
        if let Ok(mut campaign) = Campaign::load(&setup, &damaged) {
            let input =
                postcard::from_bytes(&[rng.bits() as u8, rng.bits() as u8, 1, 2, rng.bits() as u8, 1, 1, 0]).unwrap();
            for _ in 0..20 {
                campaign.step(&Turn { inputs: vec![input; 2], commands: Vec::new() }, &mut Vec::new());
            }
        }
    }
}

#[test]
fn any_tuning_within_its_ranges_plays_without_overflow() {
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let tuning = Tuning::from_fn(|param| match seed {
            0 => param.min,
            1 => param.max,
            _ => [param.min, param.max, param.legacy][rng.below(3) as usize],
        });
        let setup = Setup { tuning, ..setup("as2 1\n2 as2".parse().unwrap(), 2, seed) };
        let campaign = &mut Campaign::start(&setup).unwrap();
        fly(campaign, &setup, |campaign| campaign.ticks() == 2500);
        assert_eq!(Campaign::load(&setup, &campaign.save()).unwrap().checksum(), campaign.checksum());
    }
}
