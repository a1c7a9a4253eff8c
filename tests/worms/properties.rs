//! Claims that hold over the whole range of every setting.

use coinbox::games::worms::{CrashCause, Input, Tuning, Worms};
use coinbox::sim::{Param, Tunable};
use coinbox::sim::{Rng, Sim, Skill};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::kit::*;

/// Each setting is at one end of its range as often as between them.
fn any_tuning() -> impl Strategy<Value = Tuning> {
    let value =
        |setting: &Param| prop_oneof![1 => Just(setting.min), 1 => Just(setting.max), 2 => setting.min..=setting.max];
    Vec::from_iter(Tuning::PARAMS.iter().map(value)).prop_map(|values| {
        let mut values = values.into_iter();
        Tuning::from_fn(|_| values.next().unwrap())
    })
}

/// Any handling, in a plain wide arena.
fn any_handling() -> impl Strategy<Value = Tuning> {
    any_tuning().prop_map(|tuning| Tuning {
        width: 2000,
        height: 2000,
        gaps: false,
        pickups: false,
        pickup_rain: false,
        teams: 0,
        mode: Tuning::LAST_WORM,
        arena: Tuning::OPEN_ARENA,
        closing_seconds: 0,
        stars: 0,
        ..tuning
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_round_is_refused_or_starts_fairly_and_plays_alike_after_loading(tuning in any_tuning(), seats in 1..=30usize, seed: u64) {
        let skills = Vec::from_iter([Skill::Hard, Skill::Easy, Skill::Normal, Skill::Dummy].into_iter().cycle().take(seats));
        let setup = setup(&skills, tuning, seed);
        let mut round = match Worms::start(&setup) {
            Ok(round) => round,
            Err(refused) => {
                prop_assert!(refused.0.contains("not fit") && (tuning.width, tuning.height) != (0, 0), "{}", refused);
                return Ok(());
            }
        };
        while round.ticks() == 0 {
            step(&mut round, &[]);
        }
        prop_assert!((0..seats).all(|seat| !round.is_out(seat)));
        let mut turn = pilots(&setup);
        (0..40).for_each(|_| round.step(&turn(&round), &mut Vec::new()));
        let mut twin = Worms::load(&setup, &round.save()).unwrap();
        for _ in 0..40 {
            let (turn, before) = (turn(&round), round.checksum());
            let mut forecast = round.predict_copy();
            forecast.step(&turn, &mut Vec::new());
            prop_assert_eq!(round.checksum(), before);
            round.step(&turn, &mut Vec::new());
            twin.step(&turn, &mut Vec::new());
            prop_assert_eq!(round.checksum(), twin.checksum());
            prop_assert!(round.worms().iter().zip(forecast.worms()).all(|(real, guess)| real.at == guess.at));
        }
    }

    #[test]
    fn seat_order_decides_nothing(tuning in any_handling(), gaps: bool, seed: u64) {
        let (tuning, random) = (Tuning { gaps, ..tuning }, &mut Rng::new(seed));
        let ring = 4 * tuning.radius + tuning.speed_min;
        let mut places = [(-ring, 0, 0), (0, -ring, 90), (ring, 0, 180), (0, ring, 270)]
            .map(|(x, y, degrees)| (1000 + x + random.between(-2, 2), 1000 + y + random.between(-2, 2), degrees));
        let mut one = placed(tuning, &places);
        places.reverse();
        let mut other = placed(tuning, &places);
        for _ in 0..150 {
            let mut inputs = [(); 4].map(|()| Input(if random.chance(1, 8) { random.below(16) as u8 } else { 0 }));
            step(&mut one, &inputs);
            inputs.reverse();
            step(&mut other, &inputs);
        }
        let fate = |worm: &coinbox::games::worms::Worm| (worm.at, worm.crash.map(|crash| crash.tick), worm.points);
        prop_assert!(one.worms().iter().map(fate).eq(other.worms().iter().rev().map(fate)));
    }

    #[test]
    fn no_worm_jumps_a_trail(radius in prop_oneof![Just(1), 1..=50], speed in 100..=255, slant in 0..90, offset in 0..26) {
        let tuning = Tuning { radius, speed_min: speed, ..square(2000) };
        let from = |degrees: i32, distance: i32| {
            let (sin, cos) = (degrees as f32).to_radians().sin_cos();
            (1000 - (cos * distance as f32) as i32, 1000 - (sin * distance as f32) as i32, degrees)
        };
        let mut round = placed(tuning, &[from(slant, 150), from(slant + 90, 500 + offset)]);
        hold(&mut round, &[], 100);
        prop_assert_eq!(cause(&round, 1), Some(CrashCause::Worm(0)));
    }

    #[test]
    fn no_worm_dies_on_its_neck_in_a_corner(tuning in any_handling(), degrees in 0..360) {
        let tuning = Tuning { speed_min: tuning.speed_min.min(30), ..tuning };
        let mut round = placed(tuning, &[(1000, 1000, degrees)]);
        hold(&mut round, &[], 2500 / tuning.speed_min as u32);
        for _ in 0..90 / tuning.rotation {
            step(&mut round, &[Input::LEFT]);
            hold(&mut round, &[STRAIGHT], u32::from(!tuning.continuous_rotation));
        }
        hold(&mut round, &[], 2500 / tuning.speed_min as u32);
        prop_assert_eq!(cause(&round, 0), None);
    }

    #[test]
    fn no_worm_lives_by_spinning(tuning in any_handling(), gaps: bool) {
        // A worm whose gaps are less than a step apart draws nothing that it could meet.
        let [gap_spacing_min, gap_spacing_max] = [tuning.gap_spacing_min, tuning.gap_spacing_max].map(|pixels| pixels.max(60));
        let tuning = Tuning { gap_spacing_min, gap_spacing_max, ..tuning };
        let mut round = placed(Tuning { gaps, continuous_rotation: true, ..tuning }, &[(1000, 1000, 0)]);
        hold(&mut round, &[Input::RIGHT], 1000);
        prop_assert!(round.is_out(0));
    }

    #[test]
    fn a_damaged_state_is_refused_or_harmless(changes in proptest::collection::vec((0..400usize, any::<u8>()), 1..4)) {
        let setup = setup(&[Skill::Normal; 3], Tuning::party(), 5);
        let (mut round, mut turn) = (Worms::start(&setup).unwrap(), pilots(&setup));
        (0..140).for_each(|_| round.step(&turn(&round), &mut Vec::new()));
        let mut bytes = miniz_oxide::inflate::decompress_to_vec(&round.save()).unwrap();
        let length = bytes.len();
        changes.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
        if let Ok(mut loaded) = Worms::load(&setup, &miniz_oxide::deflate::compress_to_vec(&bytes, 1)) {
            (0..100).for_each(|_| loaded.step(&turn(&loaded), &mut Vec::new()));
            prop_assert!(Worms::load(&setup, &loaded.save()).is_ok());
        }
    }
}
