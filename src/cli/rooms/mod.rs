//! Playing together: `host`, `join` and `buddy`.

mod buddy;
mod headless;
mod host;
mod join;

use anyhow::Result;

use crate::launch::Launch;
pub use join::open as join;

/// The subcommands for rooms.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Open a room as its gamemaster
    Host(host::Host),
    /// Join a room, or list those on the LAN
    Join(join::Join),
    /// Join a room as a bot with no window, always ready
    Buddy(buddy::Buddy),
}

impl Command {
    pub fn run(self, launch: &Launch) -> Result<()> {
        match self {
            Self::Host(host) => host.run(launch),
            Self::Join(join) => join.run(launch),
            Self::Buddy(buddy) => buddy.run(&launch.disk),
        }
    }
}
