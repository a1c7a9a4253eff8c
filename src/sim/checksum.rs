//! The checksum of game states: XXH64 with seed 0 over the postcard encoding. Replays depend on it.

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use xxhash_rust::xxh64::Xxh64;

/// Allocates nothing, and gives the same result on 32-bit and 64-bit machines.
pub fn checksum_of(state: &impl Serialize) -> u64 {
    postcard::serialize_with_flavor(state, Hashing(Xxh64::new(0))).expect("game states are plain data")
}

struct Hashing(Xxh64);

impl Flavor for Hashing {
    type Output = u64;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.update(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0.digest())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checksum_is_xxh64_of_the_encoding() {
        assert_eq!(checksum_of(&()), 0xEF46_DB37_51D8_E999);
        assert_eq!(checksum_of(&(300usize, true)), xxhash_rust::xxh64::xxh64(&[0xAC, 0x02, 1], 0));
    }
}
