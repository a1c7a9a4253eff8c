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
