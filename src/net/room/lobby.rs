//! What everybody in a room sees. The host owns it, and guests hold a copy.

use serde::{Deserialize, Serialize};

use crate::net::Offer;
use crate::sim::{Name, Outcome, PlayerInfo};

/// Bots included.
pub const MAX_PLAYERS: usize = 30;
/// PCs and bots. Those beyond the players can only watch.
pub const MAX_MEMBERS: usize = 40;
pub const MAX_PLAYERS_AT_ONE_PC: usize = 8;

/// Stays the same when a member drops and comes back, and when the room changes hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberId(pub(super) u32);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lobby {
    pub head: Head,
    pub offer: Offer,
    /// In order of arrival.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    pub host: MemberId,
    /// How often the room has changed hands.
    pub epoch: u32,
    /// Whether a guest takes over if the host goes.
    pub passes_on: bool,
    pub admission: Admission,
    /// `Some` if rounds start by themselves, with no gamemaster at a screen.
    pub plan: Option<Plan>,
    /// Goes up with each change of game or settings.
    pub revision: u32,
    pub rounds_played: u32,
    /// Of those, how many the scores are from.
    pub rounds_scored: u32,
    /// The scores are final, and are cleared when the next round starts.
    pub match_is_over: bool,
    /// If the match is a Cup, how many rounds it has. Its rounds are scored by place.
    pub cup: Option<u32>,
    /// Those with a seat in the round under way; empty between rounds.
    pub playing: Vec<MemberId>,
    pub pause: Option<Pause>,
}

impl Head {
    /// What the rounds add up to.
    pub fn prize(&self) -> &'static str {
        if self.cup.is_some() { "Cup" } else { "match" }
    }

    /// An outcome with the points that it is worth in this match.
    pub fn worth(&self, outcome: &Outcome) -> Outcome {
        if self.cup.is_some() { outcome.clone().scored_by_place() } else { outcome.clone() }
    }

    /// The admission in force: with no gamemaster at a screen, nobody can be asked.
    pub fn entry(&self) -> Admission {
        if self.admission == Admission::Ask && self.plan.is_some() { Admission::CodeOnly } else { self.admission }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// A round starts whenever this many PCs are ready.
    pub start_at: u8,
    /// The room closes after this many.
    pub rounds: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pause {
    pub by: Name,
    /// Play goes on in a moment.
    pub ending: bool,
}

/// A PC with its players, or one of the room's bots.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub id: MemberId,
    pub sort: Sort,
    /// Never empty: a member that only watches is shown as the first.
    pub players: Vec<Player>,
    pub watching: bool,
    pub ready: bool,
    pub always_ready: bool,
    pub away: bool,
    pub supply: Supply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sort {
    /// A PC with a screen.
    People,
    /// A PC without one: a buddy, or a headless host.
    Program,
    /// Played by whoever is the host.
    Bot,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub info: PlayerInfo,
    pub points: u32,
    pub wins: u32,
}

/// Whether a member has the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Supply {
    Fetching { percent: u8 },
    Has,
    Unusable,
}

/// What the lobby says of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    NotReady,
    Ready,
    Playing,
    /// Out of the round, and watching it.
    Zombie,
    Watching,
    Away,
    Fetching {
        percent: u8,
    },
    LacksLevel,
}

impl Member {
    pub fn name(&self) -> Name {
        self.players.first().map_or_else(|| Name::new(""), |player| player.info.name.clone())
    }

    /// Leaving the round under way aside.
    pub fn state(&self) -> State {
        match self.supply {
            _ if self.away => State::Away,
            Supply::Fetching { percent } => State::Fetching { percent: percent.min(100) },
            Supply::Unusable => State::LacksLevel,
            Supply::Has if self.watching => State::Watching,
            Supply::Has if self.ready || self.always_ready => State::Ready,
            Supply::Has => State::NotReady,
        }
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

    pub fn is_playing(&self) -> bool {
        !self.head.playing.is_empty()
    }

    /// Everybody who plays or has scored, best first.
    pub fn standings(&self) -> Vec<&Player> {
        let players = self.members.iter().flat_map(|member| member.players.iter().map(move |player| (member, player)));
        let mut players: Vec<&Player> = players
            .filter(|(member, player)| !member.watching || player.points > 0)
            .map(|(_, player)| player)
            .collect();
        players.sort_by_key(|player| std::cmp::Reverse((player.points, player.wins)));
        players
    }
}
