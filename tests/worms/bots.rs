use coinbox::games::worms::{CrashCause, Tuning};
use coinbox::sim::{Sim, Skill};

use crate::kit::*;

fn hard_wins_against(other: Skill) -> usize {
    let wins = |&seed: &u64| {
        let (mut skills, seat) = ([other; 2], seed as usize % 2);
        skills[seat] = Skill::Hard;
        played(&setup(&skills, Tuning::default(), seed)).outcome().unwrap().placings[seat].won
    };
    (0..200).filter(wins).count()
}

#[test]
fn hard_wins_nine_duels_in_ten_against_easy() {
    let wins = hard_wins_against(Skill::Easy);
    assert!(wins >= 180, "{wins}");
}

#[test]
fn hard_wins_seven_duels_in_ten_against_normal() {
    let wins = hard_wins_against(Skill::Normal);
    assert!(wins >= 140, "{wins}");
}

#[test]
fn in_a_party_easy_bots_keep_off_the_walls_and_still_lose_to_normal_ones() {
    let (mut early_walls, mut easy_wins) = (0, 0);
    for seed in 0..100 {
        let round = played(&setup(&[Skill::Easy; 4], Tuning::party(), seed));
        let early = round.worms().iter().filter_map(|worm| worm.crash).filter(|crash| crash.tick < 300);
        early_walls += early.filter(|crash| matches!(crash.cause, CrashCause::Border | CrashCause::Wall)).count();
        let duel = played(&setup(&[Skill::Easy, Skill::Normal], Tuning::party(), seed));
        easy_wins += usize::from(duel.outcome().unwrap().placings[0].won);
    }
    assert!(early_walls <= 12 && easy_wins <= 30, "{early_walls} of 400 hit a wall, and {easy_wins} of 100 won");
}

#[test]
fn a_dummy_goes_straight_to_the_border() {
    assert_eq!(cause(&played(&setup(&[Skill::Dummy], Tuning::default(), 3)), 0), Some(CrashCause::Border));
}

#[test]
fn bots_outlast_a_dummy_by_unusual_rules() {
    let usual = Tuning::default();
    let unusual = [
        Tuning { rotation: 90, continuous_rotation: false, ..usual },
        Tuning { rotation: 15, continuous_rotation: false, ..usual },
        Tuning { speed_min: 80, rotation: 10, step_micros: 50_000, ..usual },
        Tuning { radius: 1, ..usual },
        Tuning { radius: 20, speed_min: 10, ..usual },
    ];
    for tuning in unusual {
        let lasts = |skill| (0..3).map(|seed| played(&setup(&[skill], tuning, seed)).ticks()).sum::<u32>();
        assert!(lasts(Skill::Hard) > 3 * lasts(Skill::Dummy), "{tuning:?}");
    }
}
