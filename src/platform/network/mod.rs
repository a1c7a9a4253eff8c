//! UDP sockets, name look-up, the router and the DHT.

pub mod addresses;
mod call;
mod dht;
mod internet_config;
mod lan_browser;
mod lan_responder;
mod peer_socket;
mod room_socket;
mod router;
mod socket;
mod transport_socket;

pub use call::{Call, InviteSearch};
pub use internet_config::InternetConfig;
pub use lan_browser::LanBrowser;
pub use lan_responder::LanResponder;
pub use peer_socket::PeerSocket;
pub use room_socket::RoomSocket;
pub use router::{Forwarding, PortOpener};
pub use socket::Socket;
pub use transport_socket::TransportSocket;
