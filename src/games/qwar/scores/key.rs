//! A player's own key. It signs their entries, and the seed of each of their runs follows from it, so
//! that nobody can enter another's run as their own.

use anyhow::{Context as _, Result};
use ed25519_dalek::{Signer, SigningKey};

use crate::net::random_bytes;
use crate::sim::check_version;
use crate::store::Disk;

const HEADING: &str = "coinbox player key ";
const VERSION: u32 = 1;
/// The rest of a seed is free, so that each run is different.
const BOUND_BITS: u32 = 48;

/// An Ed25519 public key, by which a player is known.
pub type PublicKey = [u8; 32];

/// A player's secret Ed25519 key.
#[derive(Clone)]
pub struct PlayerKey(SigningKey);

impl PlayerKey {
    /// The key in the data folder, which is made if there is none. A damaged one is never replaced.
    pub fn of(disk: &dyn Disk) -> Result<Self> {
        let path = disk.data_folder().join("player.key");
        if disk.stamp(&path).is_none() {
            disk.create_private(
                &path,
                format!("{HEADING}{VERSION}\n{}\n", blake3::Hash::from(random_bytes())).as_bytes(),
            )?;
        }
        let text = Vec::from_iter(disk.read_text(&path, 1024)?.split_whitespace()).join(" ");
        let damaged = || format!("{}: damaged; move it away to get a new key", path.display());
        let (version, digits) =
            text.strip_prefix(HEADING).and_then(|rest| rest.split_once(' ')).with_context(damaged)?;
        check_version("key version", version.parse().with_context(damaged)?, 1..=VERSION)
            .with_context(|| path.display().to_string())?;
        let secret = blake3::Hash::from_hex(digits).ok().with_context(damaged)?;
        Ok(Self(SigningKey::from_bytes(secret.as_bytes())))
    }

    pub fn public(&self) -> PublicKey {
        self.0.verifying_key().to_bytes()
    }

    pub(super) fn sign(&self, message: &[u8]) -> [u8; 64] {
        self.0.sign(message).to_bytes()
    }

    /// A mark that only this key's holder can make, and that shows nothing of the key.
    pub fn mark(&self, bytes: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(&blake3::derive_key("coinbox 2027 checked score", self.0.as_bytes()), bytes)
    }

    /// A seed of this player's own, picked by `chance`.
    pub fn seed(&self, rng: u64) -> u64 {
        seed_of(&self.public(), rng as u16)
    }
}

fn seed_of(key: &PublicKey, free: u16) -> u64 {
    let hash =
        blake3::Hasher::new_derive_key("coinbox 2027 ranked seed").update(key).update(&free.to_le_bytes()).finalize();
    let bound = hash.as_bytes()[..BOUND_BITS as usize / 8].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    u64::from(free) << BOUND_BITS | bound
}

pub fn owns_seed(key: &PublicKey, seed: u64) -> bool {
    seed_of(key, (seed >> BOUND_BITS) as u16) == seed
}
