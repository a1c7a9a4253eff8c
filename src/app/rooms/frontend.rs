//! The room's types for this program's games.

use std::sync::Arc;
use std::time::Instant;

use crate::app::games::action_games;
use crate::net::{self, Frontend, LevelInfo, RoundRole};
use crate::platform::network;
use crate::registry::{ActionGame, AnyLevel, AnyRound};
use crate::sim::SimError;

/// The [`Frontend`] that covers every action game in the list.
pub struct AllGames;

/// A room that can play any of the games.
pub type Room = net::Room<AllGames>;
/// Such a room on its socket.
pub type RoomSocket = network::RoomSocket<AllGames>;
/// The gamemaster of such a room.
pub type Gamemaster<'a> = net::Gamemaster<'a, AllGames>;

/// The game that can play a room's level.
pub fn game_of(info: &LevelInfo) -> Option<&'static dyn ActionGame> {
    action_games().find(|game| game.plays(info))
}

impl Frontend for AllGames {
    type Level = dyn AnyLevel;
    type Round = dyn AnyRound;

    fn is_supported(info: &LevelInfo) -> bool {
        game_of(info).is_some()
    }

    fn built_in_blob(info: &LevelInfo) -> Option<Arc<[u8]>> {
        game_of(info)?.built_in_blob(info)
    }

    fn unpack(info: &LevelInfo, blob: Arc<[u8]>) -> Result<Box<dyn AnyLevel>, SimError> {
        game_of(info).ok_or_else(|| SimError("this Coinbox lacks that game".into()))?.unpack_level(info, blob)
    }

    fn start_round(level: &Self::Level, now: Instant, role: RoundRole) -> Result<Box<dyn AnyRound>, SimError> {
        level.start_round(now, role)
    }
}
