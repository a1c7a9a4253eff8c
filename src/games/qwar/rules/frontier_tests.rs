//! Claims about Frontier's enemies and ships, each staged on a bare field.

use super::scaling::Scaling;
use super::tests::{fly, setup};
use super::*;
use crate::games::qwar::{Cell, GridPos, Map};
use crate::sim::{Angle, Rng, Setup, Sim, Turn, Vec2};

/// One ship in a sector to which nothing comes by itself.
struct Arena {
    tuning: Tuning,
    sector: Sector,
    ships: [Ship; 1],
    events: Vec<Event>,
}

impl Arena {
    fn new(upgrades: &[Upgrade]) -> Self {
        let tuning = Tuning { long_gun_damage: 0, ..Mode::Frontier.tuning(Difficulty::Normal) };
        let (mut sector, mut ships) = (Sector::empty(), [Ship::new(&tuning)]);
        let plan = *Chart::of(&Map::generate(1)).plan(GridPos(0, 0));
        sector.enter(Cell::default(), false, Some(plan), Rng::new(1), &mut ships, &Scaling::new(&tuning, 0, 1));
        sector.mission = Mission::default();
        ships[0].body = Body::still(Vec2::int(200, 200));
        ships[0].invulnerable = 0;
        for &upgrade in upgrades {
            ships[0].take(upgrade, &tuning);
        }
        Self { tuning, sector, ships, events: Vec::new() }
    }

    /// Adds an enemy that has arrived, level with the ship.
    fn with(mut self, kind: EnemyKind, x: i32) -> Self {
        self.sector.spawn_at(kind, Vec2::int(x, 200), &Scaling::new(&self.tuning, 0, 1)).unwrap().arriving = 0;
        self
    }

    /// Holds `input` until `done`, and says whether that came within `steps`.
    fn until(&mut self, input: Input, steps: u32, done: impl Fn(&Self) -> bool) -> bool {
        (0..steps).any(|_| {
            let turn = Turn { inputs: vec![input], commands: Vec::new() };
            self.sector.step(&mut self.ships, &turn, &Scaling::new(&self.tuning, 0, 1), &mut self.events);
            done(self)
        })
    }

    fn hold(&mut self, input: Input, steps: u32) {
        self.until(input, steps, |_| false);
    }

    fn count(&self, kind: EnemyKind) -> usize {
        self.sector.enemies.iter().filter(|enemy| enemy.kind == kind).count()
    }

    fn is_hurt(&self) -> bool {
        self.sector.took_damage
    }
}

fn flying(x: i32, y: i32) -> Input {
    Input::twin_stick(Vec2::int(x, y), None, false, false)
}

fn firing() -> Input {
    Input::twin_stick(Vec2::ZERO, None, true, false)
}

#[test]
fn every_attacker_warns_before_it_hurts_a_ship_that_does_nothing() {
    use EnemyKind::*;
    for kind in [Rammer, Sniper, Bulwark, Mortar, Spinner, Phantom] {
        let mut arena = Arena::new(&[]).with(kind, 480);
        assert!(arena.until(Input::default(), 4000, Arena::is_hurt), "{kind:?}");
        assert!(arena.events.iter().any(|event| matches!(event, Event::Warned { .. })), "{kind:?}");
        assert_eq!(arena.sector.tally.last_blow, Some(Cause::Enemy(kind)));
    }
}

#[test]
fn leaving_a_locked_line_escapes_a_sniper_and_stuns_a_rammer() {
    for kind in [EnemyKind::Sniper, EnemyKind::Rammer] {
        let mut arena = Arena::new(&[]).with(kind, 400);
        assert!(arena.until(Input::default(), 600, |arena| arena.sector.enemies[0].fighter().unwrap().is_locked()));
        arena.hold(flying(0, 1), 30);
        let is_stunned = arena.until(Input::default(), 70, |arena| arena.sector.enemies[0].is_in(Stage::Stunned));
        assert_eq!((arena.is_hurt(), is_stunned), (false, kind == EnemyKind::Rammer), "{kind:?}");
    }
}

#[test]
fn a_splitter_splits_and_a_minelayer_leaves_mines_that_need_not_be_cleared() {
    let mut arena = Arena::new(&[]).with(EnemyKind::Splitter, 450);
    assert!(arena.until(firing(), 400, |arena| arena.count(EnemyKind::Splinter) == 3));
    let mut arena = Arena::new(&[]).with(EnemyKind::Minelayer, 700);
    assert!(arena.until(Input::default(), 900, |arena| arena.count(EnemyKind::Mine) == 2));
    arena.sector.enemies.retain(|enemy| enemy.kind == EnemyKind::Mine);
    assert!(arena.sector.is_clear());
    arena.ships[0].body.at = arena.sector.enemies[0].body.at - Vec2::int(0, 100);
    assert!(arena.until(firing(), 200, |arena| arena.sector.tally.kills > 0));
    assert_eq!(arena.ships[0].score, 0, "what never runs out is worth nothing");
}

#[test]
fn a_warden_shields_its_neighbour_and_the_lock_goes_to_the_warden() {
    let mut arena = Arena::new(&[]).with(EnemyKind::Mortar, 500).with(EnemyKind::Warden, 540);
    assert!(arena.until(Input::default(), 300, |arena| arena.sector.enemies[0].is_warded));
    assert!(arena.until(firing(), 300, |arena| arena.count(EnemyKind::Warden) == 0));
    assert_eq!(arena.sector.enemies[0].hull, arena.sector.enemies[0].max_hull);
}

#[test]
fn a_bulwarks_plate_stops_all_but_piercing_shots() {
    for (upgrades, gets_through) in [(&[][..], false), (&[Upgrade::Pierce], true)] {
        let mut arena = Arena::new(upgrades).with(EnemyKind::Bulwark, 380);
        assert_eq!(arena.until(firing(), 50, |arena| arena.sector.enemies[0].since_hit == 0), gets_through);
    }
}

#[test]
fn a_dash_goes_through_a_shot_and_a_deflector_sends_it_back() {
    for (upgrades, returned) in [(&[][..], 0), (&[Upgrade::Deflector], 1)] {
        let mut arena = Arena::new(upgrades);
        let body = Body { at: Vec2::int(260, 200), velocity: Vec2::int(-3, 0) };
        arena.sector.enemy_shots.push(Shot::hostile(body, ShotKind::Orb, 10, 100));
        arena.hold(flying(1, 0).with_buttons(true, false), 20);
        assert!(!arena.is_hurt() && arena.ships[0].body.at.x.floor() > 290);
        assert_eq!(arena.sector.shots.len(), returned);
    }
}

#[test]
fn a_special_weapon_must_be_charged_and_each_destroys_what_is_ahead() {
    for class in ShipClass::ALL {
        let (mut arena, special) =
            (Arena::new(&[]).with(EnemyKind::Mortar, 380), Input::default().with_buttons(false, true));
        arena.ships[0].class = class;
        arena.hold(special, 5);
        assert!(!arena.events.iter().any(|event| matches!(event, Event::Special { .. })));
        arena.ships[0].charge = arena.tuning.special_charge;
        assert!(arena.until(special, 200, |arena| arena.sector.enemies.is_empty()), "{class:?}");
        assert_eq!(arena.ships[0].charge, 0, "{class:?}");
    }
}

#[test]
fn the_lock_keeps_the_guns_on_an_enemy_while_the_ship_flies_away() {
    let mut arena = Arena::new(&[]).with(EnemyKind::Splitter, 400);
    arena.hold(Input::twin_stick(Vec2::int(-1, 0), None, true, false), 40);
    assert!(arena.ships[0].body.at.x.floor() < 130 && arena.ships[0].heading.signed().abs() < 30 * Angle::DEGREE);
    assert!(arena.sector.enemies[0].hull < arena.sector.enemies[0].max_hull);
}

#[test]
fn every_upgrade_and_every_combination_changes_the_same_fight() {
    let outcome = |upgrades: &[Upgrade]| {
        let mut arena = Arena::new(upgrades);
        arena.sector.mission = Mission::new(&arena.sector.plan.unwrap(), &arena.tuning);
        arena.sector.plan.as_mut().unwrap().level = 6;
        arena.ships[0].shields = 60;
        let mut shields = Vec::new();
        for turn in 0..60 {
            let input = Input::twin_stick(Angle::degrees(turn * 100).direction(), None, turn % 4 > 0, false);
            arena.ships[0].shields = arena.ships[0].shields.max(30);
            arena.hold(input.with_buttons(true, true), 40);
            shields.push(arena.ships[0].shields);
        }
        (shields, arena.ships[0].max_shields(&arena.tuning), arena.events)
    };
    let plain = outcome(&[]);
    for upgrade in Upgrade::lasting() {
        assert!(outcome(&[upgrade]) != plain, "{upgrade:?}");
    }
    for combo in Combo::ALL {
        let [one, other] = combo.parts();
        assert_eq!(Arena::new(&[one]).ships[0].combo_made_by(other), Some(combo));
        assert!(outcome(&[one, other]) != outcome(&[one]), "{combo:?}");
    }
}

#[test]
fn a_boss_is_armoured_by_parts_that_grow_back_with_each_phase() {
    for kind in EnemyKind::BOSSES {
        let mut arena = Arena::new(&[Upgrade::HeavyShots, Upgrade::Spread, Upgrade::Seekers]);
        arena.sector.send_boss(kind, &arena.ships, &Scaling::new(&arena.tuning, 0, 1));
        let (part, count) = kind.spec().parts.unwrap();
        assert!(arena.count(part) == usize::from(count) && arena.sector.is_armoured(&arena.sector.enemies[0]));
        let mut grown = Vec::new();
        while !arena.sector.is_clear() {
            assert!(arena.sector.age < 30_000, "{kind:?}");
            arena.ships[0].shields = 100;
            arena.events.clear();
            arena.hold(firing(), 1);
            if arena.events.iter().any(|event| matches!(event, Event::PhaseEnded { .. })) {
                grown.push(arena.count(part));
            }
        }
        assert!(grown == [usize::from(count); 2] && arena.sector.tally.has_destroyed(part), "{kind:?}");
    }
}

#[test]
fn a_saved_state_plays_on_alike_and_a_damaged_one_never_panics() {
    let tuning = Mode::Frontier.tuning(Difficulty::Easy);
    let setup = Setup { tuning, ..setup(Map::generate(2), 4, 2) };
    let (campaign, rng) = (&mut Campaign::start(&setup).unwrap(), &mut Rng::new(5));
    let turn = Turn { inputs: vec![firing().with_buttons(true, true); 4], commands: Vec::new() };
    for moment in 1..=12 {
        fly(campaign, &setup, |campaign| campaign.ticks() >= moment * 2500);
        let saved = campaign.save();
        let mut copies = [Campaign::load(&setup, &saved).unwrap(), campaign.predict_copy()];
        for campaign in copies.iter_mut().chain([&mut *campaign]) {
            for _ in 0..50 {
                campaign.step(&turn, &mut Vec::new());
            }
        }
        assert_eq!(copies.map(|copy| copy.checksum()), [campaign.checksum(); 2]);
        for _ in 0..300 {
            let mut damaged = saved.clone();
            damaged[rng.below(saved.len() as u32) as usize] ^= 1 << rng.below(8);
            if let Ok(mut campaign) = Campaign::load(&setup, &damaged) {
                for _ in 0..20 {
                    campaign.step(&turn, &mut Vec::new());
                }
            }
        }
    }
}
