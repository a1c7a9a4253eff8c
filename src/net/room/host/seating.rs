//! Who gets which seat in a round.

use super::Gamemaster;
use crate::net::room::{MemberId, MemberKind, PlayerId, PlayerStatus};
use crate::net::{Frontend, SeatAssignment};
use crate::sim::PlayerInfo;

impl<F: Frontend> Gamemaster<'_, F> {
    /// The players who are ready: people before bots, and those who have waited longest first.
    pub(super) fn ready_players(&self) -> Vec<SeatAssignment> {
        let mut ready =
            Vec::from_iter(self.common.lobby.members.iter().filter(|member| member.status() == PlayerStatus::Ready));
        ready.sort_by_key(|member| {
            (member.kind == MemberKind::Bot, self.host.queue.iter().position(|&id| id == member.id))
        });
        let players = ready.into_iter().flat_map(|member| member.player_ids().zip(&member.players));
        players.map(|(id, info)| SeatAssignment { id, info: info.clone() }).collect()
    }
}

/// Seats the first of `ready`, in the order in which their PCs arrived.
pub(super) fn new_seats(mut ready: Vec<SeatAssignment>, max_seats: usize) -> Vec<SeatAssignment> {
    ready.truncate(max_seats);
    ready.sort_by_key(|seat| seat.id.member);
    ready
}

/// Gives each seat of a suspended round to the player of the same name, or else to the first who has none.
pub(super) fn resumed_seats(mut ready: Vec<SeatAssignment>, former: &[PlayerInfo]) -> Vec<SeatAssignment> {
    let mut namesakes: Vec<Option<SeatAssignment>> = Vec::new();
    for player in former {
        let namesake = ready.iter().position(|seat| seat.info.name == player.name);
        namesakes.push(namesake.map(|index| ready.remove(index)));
    }
    let mut others = ready.into_iter();
    let vacant = |player: &PlayerInfo| SeatAssignment {
        id: PlayerId { member: MemberId::NOBODY, index: 0 },
        info: player.clone(),
    };
    let seats = namesakes.into_iter().zip(former);
    seats.map(|(namesake, player)| namesake.or_else(|| others.next()).unwrap_or_else(|| vacant(player))).collect()
}
