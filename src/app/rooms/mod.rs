//! The screens of a room, and the ways into one that they share with the command line.

mod browser;
mod chat_log;
mod connection;
mod cup;
mod frontend;
mod homes;
mod internet;
mod invite;
mod invite_entry;
mod join;
mod level_choice;
mod level_loader;
mod lobby;
mod mismatch;
mod notice;
mod pages;
mod recent;
mod roster;
mod round;
mod screen;
mod session;
mod sub_scene;

use std::time::Instant;

use anyhow::{Result, ensure};

use crate::arcade::{seats, skill_of};
use crate::launch::{HostOptions, print_error};
use crate::net::{
    Admission, AutoStart, DeviceSecret, HostConfig, JoinConfig, MAX_PLAYERS, MemberKind, PartyInfo, random_bytes,
};
use crate::platform::network::{Call, InternetConfig};
use crate::registry::{ActionGame, AnyLevel};
use crate::sim::Skill;
use crate::store::Disk;
use crate::ui::{Context, Scene};
pub use browser::{HIDDEN_ROOMS_HINT, MultiplayerMenu};
pub use frontend::{Room, RoomSocket};
pub use invite_entry::InviteEntry;
pub use join::JoinAttempt;
pub use level_loader::LevelLoader;
pub use mismatch::save_mismatch;
pub use recent::{RecentRoom, RecentRooms};
use screen::RoomScreen;
use session::Session;

/// Without `rooms.json` a room can still be joined; only a seat cannot be won back after a restart.
fn device_secret(disk: &dyn Disk) -> DeviceSecret {
    match RecentRooms::load(disk) {
        Ok(recent) => recent.device_secret,
        Err(error) => {
            print_error(error);
            random_bytes()
        }
    }
}

/// Begins to join a room. `internet` is for keeping it findable, should this PC come to host it.
pub fn connect(
    disk: &dyn Disk,
    mut call: Call,
    party: PartyInfo,
    kind: MemberKind,
    internet: InternetConfig,
) -> RoomSocket {
    let own_addresses = call.own_addresses();
    let Call { socket, addresses, code } = call;
    let seed = u64::from_le_bytes(random_bytes());
    let config = JoinConfig { addresses, own_addresses, code, party, kind, device_secret: device_secret(disk), seed };
    let mut socket = RoomSocket::join(Instant::now(), socket, config);
    socket.internet = internet;
    socket
}

/// Opens a room on `level`, with `party` as its host.
pub fn open(
    disk: &dyn Disk,
    options: &HostOptions,
    level: Box<dyn AnyLevel>,
    party: PartyInfo,
    auto_start: Option<AutoStart>,
) -> Result<RoomSocket> {
    let admission = if options.open { Admission::Open } else { Admission::Ask };
    let seed = u64::from_le_bytes(random_bytes());
    let code = options.choose_code();
    let config =
        HostConfig { party, code, admission, auto_start, migrates: true, device_secret: device_secret(disk), seed };
    let mut socket = RoomSocket::host(Instant::now(), options.bind, options.port, config, level)?;
    socket.internet.relay.clone_from(&options.relay);
    Ok(socket)
}

/// Adds `count` bots to a room that has just been opened.
pub fn add_bots(socket: &mut RoomSocket, count: usize, skill: Skill) -> Result<()> {
    if let Some(mut gamemaster) = socket.room.gamemaster(Instant::now()) {
        let added = (0..count).take_while(|_| gamemaster.add_bot(skill)).count();
        ensure!(added == count, "a room has {MAX_PLAYERS} places, so this one holds {added} bots");
    }
    Ok(())
}

/// Opens a room with the party and `bots` in it, and returns its screen.
pub fn open_screen(
    options: &HostOptions,
    game: &dyn ActionGame,
    level: Box<dyn AnyLevel>,
    bots: usize,
    cx: &mut Context,
) -> Result<Box<dyn Scene>> {
    seats::tidy(cx);
    let mut socket = open(&*cx.disk, options, level, session::party(false, cx), None)?;
    add_bots(&mut socket, bots, skill_of(game.presentation().skill, &cx.prefs))?;
    let mut session = Session::new(socket, false, cx);
    session.set_port_open(options.upnp);
    if options.internet {
        session.invite(cx)?;
    }
    session.as_gamemaster(|gamemaster| gamemaster.set_match_rounds(game.presentation().match_rounds(&cx.prefs)));
    Ok(Box::new(RoomScreen::new(session, None)))
}
