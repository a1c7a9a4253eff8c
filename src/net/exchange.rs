//! A short errand over the peer link: questions, each with one answer. `platform` carries them.

use anyhow::Result;

use super::transport::Protocol;

/// Its calls block, so a scene makes them in a job.
pub trait RpcClient: Send + Sync {
    /// `address` is as a person typed it.
    fn connect(&self, address: &str, default_port: u16, purpose: Protocol) -> Result<Box<dyn RpcConnection>>;
}

/// Dropping it says goodbye.
pub trait RpcConnection {
    fn request(&mut self, question: &[u8]) -> Result<Vec<u8>>;
}
