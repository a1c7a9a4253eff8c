//! Peer-to-peer rooms: bytes and time in, bytes out. `docs/protocol.md` describes what is sent.
//!
//! [`transport`] is the encrypted transport, and can be used alone. A [`Room`] runs over it, and plays
//! [`Round`]s of whatever [`Level`] its gamemaster sets.

mod bytes;
pub mod discovery;
mod level;
mod rate_limit;
pub mod rendezvous;
mod rollback;
mod room;
mod rpc;
#[cfg(test)]
mod testing;
mod text;
pub mod transport;
mod words;

pub use bytes::random_bytes;
pub use level::{DynLevel, Frontend, Level, LevelInfo};
pub use rate_limit::{RateLimiter, rate_limit_key};
pub use rollback::{DynRound, Round, RoundObserver, RoundRole, SeatAssignment};
pub use room::*;
pub use rpc::{RpcClient, RpcConnection};
pub use text::Text;
pub use words::{Code, all_words};

/// Of a room, unless its host picks another.
pub const DEFAULT_PORT: u16 = 5000;
