//! Look and the direction of sound, against the protocol's own formulas.

use coinbox::games::zappy::rules::RESOURCES;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Bench, setup};

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sound_comes_the_shortest_way(width in 1..45, height in 1..45, seed: u64) {
        let mut bench = Bench::with(&setup((width, height), 1, seed), Vec::new());
        let (sender, listener) = (bench.join("a"), bench.join("b"));
        let (from, at) = (bench.numbers("ppo 0"), bench.numbers("ppo 1"));
        let wrap = |distance: i32, side: i32| [-side, 0, side].map(|lap| distance + lap).into_iter().find(|way| (-side..side).contains(&(2 * way))).unwrap();
        let (dx, dy) = (wrap(from[0] - at[0], width), wrap(from[1] - at[1], height));
        let (ahead, left) = [(-dy, -dx), (dx, -dy), (dy, dx), (-dx, dy)][at[2] as usize - 1];
        let eighths = (f64::from(left).atan2(ahead.into()).to_degrees() / 45.0).round() as i32;
        let direction = if (dx, dy) == (0, 0) { 0 } else { 1 + eighths.rem_euclid(8) };
        bench.ask(sender, "Broadcast x", 7);
        prop_assert_eq!(bench.heard(listener), format!("message {direction}, x\n"));
    }

    #[test]
    fn a_look_lists_the_tiles_ahead_from_left_to_right(width in 1..9, height in 1..9, seed: u64) {
        let mut bench = Bench::with(&setup((width, height), 1, seed), Vec::new());
        let player = bench.join("a");
        bench.ask(player, "Incantation", 340);
        let (at, level) = (bench.numbers("ppo 0"), bench.numbers("plv 0")[0]);
        let look = bench.ask(player, "Look", 7).replace(" egg", "");
        let mut tiles = Vec::new();
        for (ahead, right) in (0..=level).flat_map(|ahead| (-ahead..=ahead).map(move |right| (ahead, right))) {
            let (dx, dy) = [(right, -ahead), (ahead, right), (-right, ahead), (-ahead, -right)][at[2] as usize - 1];
            let (x, y) = ((at[0] + dx).rem_euclid(width), (at[1] + dy).rem_euclid(height));
            let counts = bench.numbers(&format!("bct {x} {y}"));
            let items: String = RESOURCES.iter().zip(&counts[2..]).map(|(name, &count)| format!(" {name}").repeat(count as usize)).collect();
            tiles.push(" player".repeat(usize::from([x, y] == at[..2])) + &items);
        }
        prop_assert_eq!(look, format!("[{} ]\n", tiles.join(",")));
    }
}
