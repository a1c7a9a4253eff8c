//! Peer-to-peer rooms: bytes and time in, bytes out. `docs/protocol.md` describes what is sent.
//!
//! [`link`] is the encrypted transport, and can be used alone. A [`Room`] runs over it, and plays
//! [`Round`]s of whatever [`Table`] its gamemaster lays.

mod allowance;
mod bytes;
pub mod discovery;
mod exchange;
pub mod link;
mod room;
mod round;
mod table;
#[cfg(test)]
mod testing;
mod text;
mod words;

pub use allowance::{Allowance, household};
pub use bytes::secret;
pub use exchange::{Caller, Exchange};
pub use room::*;
pub use round::{AnyRound, Chair, Onlooker, Round};
pub use table::{Kind, Laid, Offer, Table};
pub use text::Text;
pub use words::Code;

/// Of a room, unless its host picks another.
pub const DEFAULT_PORT: u16 = 5000;
