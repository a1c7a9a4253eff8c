use coinbox::games::worms::{CrashCause, Input, Stat, Tuning, Worms};
use coinbox::sim::{Sim, Skill};

use crate::kit::*;

fn land() -> Tuning {
    Tuning { mode: Tuning::LAND_GRAB, ..square(600) }
}

#[test]
fn a_loop_is_claimed_with_all_inside_it_only_once_it_is_closed() {
    let mut round = placed(land(), &[(200, 200, 0)]);
    let home = round.ground_share(0);
    for (straight, turning) in [(80, 30), (60, 30), (60, 30)] {
        hold(&mut round, &[], straight);
        hold(&mut round, &[Input::RIGHT], turning);
    }
    assert_eq!(round.ground_share(0), home);
    hold(&mut round, &[], 75);
    let ground = round.ground().unwrap();
    assert_eq!([[280, 280], [420, 280]].map(|pixel| ground.owner_at(pixel)), [Some(0), None]);
    assert!(round.ground_share(0) > 8 * home && ground.tail(0).is_empty());
}

#[test]
fn crossing_a_tail_cuts_its_owner_who_loses_ground_and_comes_back() {
    let mut round = placed(land(), &[(100, 300, 0), (200, 100, 90)]);
    let home = round.ground().unwrap().count(0);
    hold(&mut round, &[], 125);
    assert_eq!([cause(&round, 0), cause(&round, 1)], [Some(CrashCause::Cut(1)), None]);
    assert!(round.ground().unwrap().count(0) < home && !round.is_out(0));
    assert_eq!(round.count_of(1, Stat::Traps), 1);
    hold(&mut round, &[], 120);
    assert!(round.worms()[0].is_alive() && round.ground().unwrap().count(0) >= home * 9 / 10);
}

#[test]
fn heads_that_meet_in_the_open_cut_each_other_but_team_mates_pass() {
    let places = [(100, 300, 0), (100, 100, 0), (400, 300, 180)];
    for (teams, causes) in [(0, [Some(CrashCause::Cut(2)), Some(CrashCause::Cut(0))]), (2, [None, None])] {
        let mut round = placed(Tuning { teams, ..land() }, &places);
        hold(&mut round, &[], 110);
        assert_eq!([cause(&round, 0), cause(&round, 2)], causes);
    }
}

#[test]
fn a_round_ends_on_time_is_won_by_the_most_ground_and_loads_as_it_was() {
    let setup = setup(&[Skill::Normal; 4], Tuning::default().as_land_grab(), 3);
    let (mut round, mut turn) = (Worms::start(&setup).unwrap(), pilots(&setup));
    (0..1500).for_each(|_| round.step(&turn(&round), &mut Vec::new()));
    let mut twin = Worms::load(&setup, &round.save()).unwrap();
    while round.outcome().is_none() {
        let turn = turn(&round);
        [&mut round, &mut twin].into_iter().for_each(|round| round.step(&turn, &mut Vec::new()));
        assert_eq!(round.checksum(), twin.checksum());
    }
    let most = (0..4).max_by_key(|&seat| round.ground_share(seat)).unwrap();
    let outcome = round.outcome().unwrap();
    assert_eq!(
        (round.ticks(), Vec::from_iter(outcome.winners()), outcome.placings[most].points),
        (2700, vec![most], 3)
    );
    assert_eq!(round.save(), twin.save());
}

#[test]
fn better_bots_claim_more() {
    let mut shares = [0; 3];
    for seed in 0..12 {
        let round = played(&setup(&[Skill::Easy, Skill::Normal, Skill::Hard], Tuning::default().as_land_grab(), seed));
        (0..3).for_each(|seat| shares[seat] += round.ground_share(seat) / 12);
    }
    assert!(shares.is_sorted() && shares[2] > 250, "{shares:?}");
}
