//! UDP sockets, name look-up and the router.

pub mod addresses;
mod beacon;
mod router;
mod scout;
mod socket;
mod station;
mod wire;

pub use beacon::LanResponder;
pub use router::{Forwarding, PortOpener};
pub use scout::LanBrowser;
pub use socket::Socket;
pub use station::RoomSocket;
pub use wire::TransportSocket;
