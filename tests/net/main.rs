//! Netplay: on a simulated network with a virtual clock, and between real processes.

mod door;
mod link;
mod lobby;
mod play;
mod storms;
mod takeover;
mod toy;
mod world;
