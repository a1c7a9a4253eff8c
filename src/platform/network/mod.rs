//! UDP sockets, name look-up and the router.

pub mod addresses;
mod beacon;
mod router;
mod scout;
mod socket;
mod station;
mod wire;

pub use beacon::Beacon;
pub use router::{Forwarding, PortOpener};
pub use scout::Scout;
pub use socket::Socket;
pub use station::Station;
pub use wire::Wire;
