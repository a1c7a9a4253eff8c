//! UDP sockets, name look-up and the router.

pub mod addresses;
mod router;
mod scout;
mod socket;
mod station;

pub use router::{Forwarding, PortOpener};
pub use scout::Scout;
pub use socket::Socket;
pub use station::Station;
