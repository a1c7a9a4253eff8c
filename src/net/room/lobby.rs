//! What everybody in a room sees. The host owns it, and guests hold a copy.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::device::DeviceKey;
use crate::net::rendezvous::{Invite, RelayLogin};
use crate::net::{Code, LevelInfo};
use crate::play::{MatchDirector, Score};
use crate::sim::{Name, PlayerInfo, at_most};

/// The places in a room, bots included.
pub const MAX_PLAYERS: usize = 30;
/// The limit on PCs and bots. Those beyond the players can only watch.
pub const MAX_MEMBERS: usize = 40;
pub const MAX_PLAYERS_AT_ONE_PC: usize = 8;
pub(super) const MAX_BANS: usize = 64;

/// A member's number. It stays the same when a member drops and comes back, and when the room changes hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberId(pub(super) u32);

impl MemberId {
    /// The holder of a seat of a resumed round that nobody has taken.
    pub(super) const NOBODY: Self = Self(u32::MAX);
}

/// One of a member's players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerId {
    pub member: MemberId,
    /// An index into [`Member::players`].
    pub index: u8,
}

/// The replicated state of a room.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lobby {
    pub state: RoomState,
    pub level: LevelInfo,
    /// In order of arrival.
    pub members: Vec<Member>,
    pub(super) access: Access,
}

/// Who may come in. Guests hold it only so that it outlives a change of host.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub code: Option<Code>,
    pub invitation: Option<Invitation>,
    /// The oldest first.
    #[serde(deserialize_with = "at_most::<_, _, MAX_BANS>")]
    pub bans: Vec<Ban>,
}

/// What a host needs in order to keep a room on the Internet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    pub invite: Invite,
    pub relay: Option<RelayLogin>,
}

/// A guest that the gamemaster has removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ban {
    pub name: Name,
    pub(super) device: DeviceKey,
    /// The address that it called from, which its whole household may share.
    pub(super) address: Option<IpAddr>,
}

/// The part of the lobby that is about the room as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomState {
    pub host: MemberId,
    /// It goes up when the room changes hands. Of two parts of a room that has split, the later is kept.
    pub term: u32,
    /// Whether a guest takes over if the host goes.
    pub migrates: bool,
    pub admission: Admission,
    /// `Some` if rounds start by themselves, with no gamemaster at a screen.
    pub auto_start: Option<AutoStart>,
    /// The headless host that opened the room, with its schedule. It has the room again whenever it comes back.
    pub dedicated_host: Option<(MemberId, AutoStart)>,
    /// Goes up with each change of game or settings.
    pub revision: u32,
    pub rounds_played: u32,
    pub director: MatchDirector<PlayerId>,
    /// Those with a seat in the round under way; empty between rounds.
    pub playing: Vec<MemberId>,
    pub pause: Option<Pause>,
    /// Whether the match's next round follows by itself, with those who are still ready.
    pub continues: bool,
}

impl RoomState {
    /// The admission in force: with no gamemaster at a screen, nobody can be asked.
    pub fn effective_admission(&self) -> Admission {
        if self.admission == Admission::Ask && self.auto_start.is_some() { Admission::CodeOnly } else { self.admission }
    }
}

/// Who gets in. Whoever knows the code always does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Admission {
    /// The gamemaster is asked about the others.
    #[default]
    Ask,
    CodeOnly,
    Open,
}

/// The schedule of a room whose rounds start by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AutoStart {
    /// A round starts whenever this many PCs are ready.
    pub start_at: u8,
    /// The room closes after this many.
    pub rounds: Option<u32>,
}

/// The reason why the round under way stands still.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pause {
    RequestedBy(Name),
    /// A player is out of touch. Play goes on without them after so many seconds.
    WaitingFor {
        name: Name,
        seconds: u8,
    },
    /// Play goes on in so many seconds.
    Countdown {
        seconds: u8,
    },
}

/// A PC with its players, or one of the room's bots.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub id: MemberId,
    pub kind: MemberKind,
    /// Never empty: a member that only watches is shown as the first.
    pub players: Vec<PlayerInfo>,
    pub watching: bool,
    pub ready: bool,
    pub always_ready: bool,
    pub away: bool,
    pub level_status: LevelStatus,
}

/// What kind of thing a member is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MemberKind {
    /// A PC with a screen.
    People,
    /// A PC without one: a buddy, or a headless host.
    Program,
    /// Played by whoever is the host.
    Bot,
}

/// Whether a member has the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LevelStatus {
    Downloading { percent: u8 },
    Loaded,
    Unusable,
}

/// What the lobby says of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerStatus {
    NotReady,
    Ready,
    Playing,
    /// Out of the round, and watching it.
    Zombie,
    Watching,
    Away,
    Downloading {
        percent: u8,
    },
    LacksLevel,
}

impl Member {
    pub fn name(&self) -> Name {
        self.players.first().map_or_else(|| Name::new(""), |player| player.name.clone())
    }

    /// The member's status, leaving the round under way aside.
    pub fn status(&self) -> PlayerStatus {
        match self.level_status {
            _ if self.away => PlayerStatus::Away,
            LevelStatus::Downloading { percent } => PlayerStatus::Downloading { percent: percent.min(100) },
            LevelStatus::Unusable => PlayerStatus::LacksLevel,
            LevelStatus::Loaded if self.watching => PlayerStatus::Watching,
            LevelStatus::Loaded if self.ready || self.always_ready => PlayerStatus::Ready,
            LevelStatus::Loaded => PlayerStatus::NotReady,
        }
    }

    pub fn player_ids(&self) -> impl Iterator<Item = PlayerId> + use<> {
        let member = self.id;
        (0..self.players.len() as u8).map(move |index| PlayerId { member, index })
    }

    /// How many of the room's places it takes.
    pub fn places(&self) -> usize {
        if self.watching { 0 } else { self.players.len() }
    }
}

impl Lobby {
    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    pub(super) fn member_mut(&mut self, id: MemberId) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.id == id)
    }

    pub fn name_of(&self, id: MemberId) -> Name {
        self.member(id).map_or_else(|| Name::new(""), Member::name)
    }

    /// The PCs that are here, the host's included.
    pub(super) fn present_pcs(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| !member.away && member.kind != MemberKind::Bot)
    }

    pub fn is_playing(&self) -> bool {
        !self.state.playing.is_empty()
    }

    pub fn player(&self, id: PlayerId) -> Option<&PlayerInfo> {
        self.member(id.member)?.players.get(usize::from(id.index))
    }

    /// Everybody who plays or has scored, best first.
    pub fn standings(&self) -> Vec<(&PlayerInfo, Score)> {
        let mut standings = Vec::new();
        for member in &self.members {
            for (id, player) in member.player_ids().zip(&member.players) {
                let score = self.state.director.score(id);
                if !member.watching || score.points > 0 {
                    standings.push((player, score));
                }
            }
        }
        standings.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
        standings
    }

    /// The names of those who have the most points.
    pub fn leaders(&self) -> String {
        let players = self.state.director.leaders().filter_map(|id| self.player(id));
        players.map(|player| &*player.name).collect::<Vec<&str>>().join(" and ")
    }
}
