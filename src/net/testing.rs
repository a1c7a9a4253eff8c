//! What the property tests of the decoders share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn cases() -> ProptestConfig {
    ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() }
}

/// Mostly small bytes, since those make tags and lengths that decode.
pub fn junk() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop_oneof![4 => 0..3u8, 2 => 0..14u8, 1 => any::<u8>()], 0..200)
}
