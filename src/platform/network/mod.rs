//! UDP sockets, name look-up and the router.

pub mod addresses;
mod lan_browser;
mod lan_responder;
mod room_socket;
mod router;
mod socket;
mod transport_socket;

pub use lan_browser::LanBrowser;
pub use lan_responder::LanResponder;
pub use room_socket::RoomSocket;
pub use router::{Forwarding, PortOpener};
pub use socket::Socket;
pub use transport_socket::TransportSocket;
