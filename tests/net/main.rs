//! Netplay: on a simulated network with a virtual clock, and between real processes.

mod admission;
mod commands;
mod frontend;
mod gaps;
mod garbling;
#[cfg(target_os = "linux")]
mod internet;
mod invites;
mod lobby;
mod matches;
mod maze;
mod migration;
mod namespaces;
mod pauses;
mod play;
mod process;
mod qwar;
mod steady;
#[cfg(unix)]
mod stopping;
mod storms;
mod toy;
mod transport;
mod world;
