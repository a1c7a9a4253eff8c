//! Version numbers of stored data, and what to say when one cannot be read.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::SimError;

/// The version of each of a game's types whose bytes a replay depends on. A field that is added raises it; a variant
/// added at the end of an enum does too, so that an older release can say why it cannot read the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// [`Sim::take_level`](super::Sim::take_level) reads every version up to this.
    pub level: u16,
    /// [`Sim::take_input`](super::Sim::take_input) reads every version up to this.
    pub input: u16,
    /// What [`Sim::checksum`](super::Sim::checksum) covers. Checksums of another version are not compared.
    pub state: u16,
}

impl Layout {
    /// The layout of every replay of format 1.
    pub const FIRST: Self = Self { level: 1, input: 1, state: 1 };
}

/// The frozen layout of a game's tuning in replay format 1, which stored it by position.
pub enum PositionalTuning {
    /// Each of these was a `u16` or a `u32`, which postcard writes alike.
    Unsigned(&'static [&'static str]),
    /// Each of these was an `i32`.
    Signed(&'static [&'static str]),
}

/// Refuses a version that this release does not read. `what` is its name in the message, such as "replay format".
pub fn check_version(what: &str, found: u32, readable: RangeInclusive<u32>) -> Result<(), SimError> {
    if found > *readable.end() {
        Err(SimError(format!("{what} {found} needs a newer Coinbox")))
    } else if found < *readable.start() {
        Err(SimError(format!("{what} {found} is older than any that was released, so the file is damaged")))
    } else {
        Ok(())
    }
}
