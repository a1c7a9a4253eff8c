//! Netplay: on a simulated network with a virtual clock, and between real processes.

mod admission;
mod commands;
mod frontend;
mod garbling;
mod lobby;
mod matches;
mod migration;
mod namespaces;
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
