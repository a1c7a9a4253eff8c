//! Netplay: on a simulated network with a virtual clock, and between real processes.

mod commands;
mod door;
mod garbling;
mod lobby;
mod namespaces;
mod play;
mod process;
mod qwar;
mod steady;
#[cfg(unix)]
mod stopping;
mod storms;
mod takeover;
mod toy;
mod transport;
mod world;
