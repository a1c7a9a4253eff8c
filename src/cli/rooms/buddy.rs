//! `coinbox buddy`: a bot guest, with the flags of Net Worm Race's netbuddy.

use std::sync::Arc;

use anyhow::{Result, bail};
use clap::ArgAction;

use super::headless;
use crate::app::rooms;
use crate::launch::Printer;
use crate::net::{CloseReason, Code, DEFAULT_PORT, MemberKind, PartyInfo};
use crate::platform::interrupt;
use crate::platform::network::addresses::look_up;
use crate::sim::{Name, PlayerInfo, Shape, Skill};
use crate::store::Disk;

/// The arguments of `coinbox buddy`.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Buddy {
    /// The red in its colour, from 0 to 255
    #[arg(short, long, default_value_t = 0, value_name = "N")]
    red: u8,
    /// The green in its colour
    #[arg(short, long, default_value_t = 0, value_name = "N")]
    green: u8,
    /// The blue in its colour
    #[arg(short, long, default_value_t = 0, value_name = "N")]
    blue: u8,
    /// Its name
    #[arg(short, long, default_value = "Dummy")]
    name: String,
    /// The host's name or address, with or without a port
    #[arg(short, long, default_value = "localhost")]
    host: String,
    /// The room's port
    #[arg(short, long, default_value_t = DEFAULT_PORT, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
    /// The room's code
    #[arg(long, value_name = "WORDS")]
    code: Option<Code>,
    /// How well it plays; a dummy goes straight on
    #[arg(long, value_enum, default_value = "dummy")]
    skill: Skill,
    /// Print each round's result as a line of JSON
    #[arg(long)]
    json: bool,
    /// Print help
    #[arg(long, action = ArgAction::Help)]
    help: Option<bool>,
}

impl Buddy {
    pub fn run(self, disk: &Arc<dyn Disk>) -> Result<()> {
        let addresses = look_up(&self.host, self.port)?;
        let colour = [self.red, self.green, self.blue];
        let player = PlayerInfo { name: Name::new(&self.name), colour, shape: Shape::Circle, bot: Some(self.skill) };
        let party = PartyInfo { players: vec![player], watching: false, always_ready: true };
        interrupt::watch(|| {})?;
        let mut socket = rooms::connect(&**disk, addresses, self.code, party, MemberKind::Program)?;
        let printer = Printer { json: self.json };
        match headless::run(&mut socket, disk, printer, |_| {}) {
            CloseReason::Closed => printer.say("The room was closed."),
            CloseReason::Left => {}
            reason => bail!("{}: {reason}", self.host.escape_debug()),
        }
        Ok(())
    }
}
