//! Requests and responses over the peer transport. `platform` implements these traits.

use anyhow::Result;

use super::transport::Protocol;

/// A way to connect to a request server, such as a score board. It blocks, so a scene uses it in a job.
pub trait RpcClient: Send + Sync {
    /// Connects to `address`, which is as a person typed it.
    fn connect(&self, address: &str, default_port: u16, protocol: Protocol) -> Result<Box<dyn RpcConnection>>;
}

/// An open connection to a request server. Dropping it closes the connection.
pub trait RpcConnection {
    /// Sends one request, and waits for its response.
    fn request(&mut self, request: &[u8]) -> Result<Vec<u8>>;
}
