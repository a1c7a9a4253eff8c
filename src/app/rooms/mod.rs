//! The screens of a room, and the ways into one that they share with the command line.

mod aside;
mod booth;
mod door;
mod doorstep;
mod gate;
mod journal;
mod lobby;
mod memory;
mod mismatch;
mod pages;
mod roster;
mod round;
mod scores;
mod screen;
mod session;
mod setter;
mod visit;

use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use anyhow::{Result, ensure};

use super::games::GameId;
use crate::arcade::{Playable, seats, skill_of};
use crate::net::{Admission, Code, Joining, Kind, Laid, MAX_PLAYERS, Opening, Party, Plan, Sort, Table, random_bytes};
use crate::platform::network::RoomSocket;
use crate::play::{Game as _, Stage};
use crate::prefs::PORT;
use crate::sim::Skill;
use crate::store::Disk;
use crate::ui::{Context, Scene};
use crate::with_game;
use memory::Memory;
pub use mismatch::save_mismatch;
use screen::RoomScreen;
use session::Session;
pub use visit::Visit;

/// The screen from which rooms are opened and joined.
pub fn menu(cx: &mut Context) -> impl Scene + use<> {
    gate::Gate::new(cx)
}

fn kinds() -> Vec<Kind> {
    GameId::ALL.iter().map(|&game| with_game!(game, G => Kind::of::<G>())).collect()
}

/// Begins to join the room at `addresses`.
pub fn call(
    disk: &dyn Disk,
    addresses: Vec<SocketAddr>,
    code: Option<Code>,
    party: Party,
    sort: Sort,
) -> Result<RoomSocket> {
    // Without the file a room can still be joined; only a seat cannot be won back after a restart.
    let keepsake = Memory::load(disk).map_or_else(|_| random_bytes(), |memory| memory.keepsake);
    let seed = u64::from_le_bytes(random_bytes());
    RoomSocket::join(
        Instant::now(),
        Joining { addresses, own_addresses: Vec::new(), code, party, sort, kinds: kinds(), keepsake, seed },
    )
}

/// How a room is to be opened.
pub struct Hosting {
    pub bind: Option<IpAddr>,
    pub port: u16,
    /// One is made up if there is none, unless the room is open.
    pub code: Option<Code>,
    pub open: bool,
    pub bots: usize,
    pub upnp: bool,
}

impl Hosting {
    pub fn usual(cx: &Context) -> Self {
        Self { bind: None, port: cx.prefs.get(&PORT) as u16, code: None, open: false, bots: 0, upnp: false }
    }

    pub fn station(&self, table: Box<dyn Table>, party: Party, plan: Option<Plan>, skill: Skill) -> Result<RoomSocket> {
        let code = self.code.clone().or_else(|| (!self.open).then(Code::generate));
        let admission = if self.open { Admission::Open } else { Admission::Ask };
        let (now, seed) = (Instant::now(), u64::from_le_bytes(random_bytes()));
        let opening = Opening { party, table, code, admission, plan, passes_on: true, kinds: kinds(), seed };
        let mut station = RoomSocket::host(now, self.bind, self.port, opening)?;
        if let Some(mut gamemaster) = station.room.gamemaster(now) {
            let added = (0..self.bots).take_while(|_| gamemaster.add_bot(skill)).count();
            ensure!(added == self.bots, "a room has {MAX_PLAYERS} places, so this one holds {added} bots");
        }
        Ok(station)
    }

    /// The lobby of a new room, with the party in it.
    pub fn open<G: Playable>(&self, mut stage: Stage<G>, cx: &mut Context) -> Result<Box<dyn Scene>> {
        seats::tidy(cx);
        G::tune(&mut stage, &cx.prefs);
        let station =
            self.station(Laid::table(stage)?, session::party(false, cx), None, skill_of(G::SKILL, &cx.prefs))?;
        let session = Session::share(station, false, cx);
        session.borrow_mut().set_port_open(self.upnp);
        Ok(Box::new(RoomScreen::new(session, None)))
    }

    /// On the level that the game's rows have chosen, or on its usual one if that cannot be read.
    pub fn open_chosen(&self, game: GameId, cx: &mut Context) -> Result<Box<dyn Scene>> {
        with_game!(game, G => {
            let chosen = G::chosen_stage(&cx.prefs, &*cx.disk);
            let stage = cx.report(chosen).map_or_else(|| G::stage(&*cx.disk, None, 0), Ok)?;
            self.open(stage, cx)
        })
    }
}
