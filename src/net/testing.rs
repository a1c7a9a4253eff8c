//! What the property tests of the decoders share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `COINBOX_STORMS=50` tries fifty times as many.
pub fn cases() -> ProptestConfig {
    let cases = 1000 * std::env::var("COINBOX_STORMS").map_or(1, |times| times.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() }
}

/// Mostly small bytes, since those make tags and lengths that decode.
pub fn junk() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop_oneof![4 => 0..3u8, 2 => 0..14u8, 1 => any::<u8>()], 0..200)
}
