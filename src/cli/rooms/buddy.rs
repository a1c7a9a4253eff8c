//! `coinbox buddy`: a bot guest, with the flags of Net Worm Race's netbuddy.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::ArgAction;

use super::headless;
use crate::app::rooms;
use crate::launch::Printer;
use crate::net::rendezvous::{Invite, Progress};
use crate::net::{CloseReason, Code, DEFAULT_PORT, MemberKind, PartyInfo};
use crate::platform::interrupt;
use crate::platform::network::addresses::look_up;
use crate::platform::network::{Call, InternetConfig, InviteSearch};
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
    /// Join by an invite, in place of an address and a code
    #[arg(long, value_name = "INVITE", conflicts_with_all = ["host", "port", "code"])]
    invite: Option<String>,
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
        let printer = Printer { json: self.json };
        let internet = InternetConfig::load(&**disk)?;
        let colour = [self.red, self.green, self.blue];
        let player = PlayerInfo { name: Name::new(&self.name), colour, shape: Shape::Circle, bot: Some(self.skill) };
        let party = PartyInfo { players: vec![player], watching: false, always_ready: true };
        interrupt::watch(|| {})?;
        let call = match &self.invite {
            Some(invite) => find(invite.parse()?, &internet, printer)?,
            None => Some(Call::direct(look_up(&self.host, self.port)?, self.code)?),
        };
        let Some(call) = call else { return Ok(()) };
        let mut socket = rooms::connect(&**disk, call, party, MemberKind::Program, internet);
        match headless::run(&mut socket, disk, printer, |_| {}) {
            CloseReason::Closed => printer.say("The room was closed."),
            CloseReason::Left => {}
            reason if self.invite.is_some() => bail!(reason),
            reason => bail!("{}: {reason}", self.host.escape_debug()),
        }
        Ok(())
    }
}

/// Follows an invite, telling each stage. Returns `None` at Ctrl-C.
fn find(invite: Invite, config: &InternetConfig, printer: Printer) -> Result<Option<Call>> {
    let mut search = InviteSearch::begin(invite, config)?;
    let mut told = None;
    while !interrupt::has_come() {
        let progress = search.poll(Instant::now());
        if let Progress::Failed(failure) = progress {
            bail!(failure);
        }
        if told.replace(progress.clone()).as_ref() != Some(&progress) {
            printer.say(&progress);
        }
        if let Progress::Found(route) = progress {
            return Ok(Some(search.into_call(&route)));
        }
        search.wait();
    }
    Ok(None)
}
