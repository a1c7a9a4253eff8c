//! Who plays with whom, and when a match is won.

use super::Tuning;
use crate::sim::{PlayerInfo, Seat};

/// Each seat's side. With no teams, every seat is a side of its own.
#[derive(Clone, Debug)]
pub struct Teams {
    sides: Vec<usize>,
    target: u32,
}

impl Teams {
    pub fn new(tuning: &Tuning, players: &[PlayerInfo]) -> Self {
        let side = |(seat, player): (Seat, &PlayerInfo)| match tuning.teams {
            1 => usize::from(player.bot.is_some()),
            teams @ 2.. => seat % teams as usize,
            _ => seat,
        };
        let mut sides: Vec<usize> = players.iter().enumerate().map(side).collect();
        if sides.iter().all(|&side| side == sides[0]) {
            sides = (0..players.len()).collect();
        }
        let rivals = sides.iter().map(|side| sides.iter().filter(|&other| other != side).count()).min();
        let per_rival = if tuning.is_land_grab() { tuning.land_target_per_rival } else { tuning.target_per_rival };
        let default_value = per_rival * rivals.unwrap_or(0) as u32;
        Self { sides, target: if tuning.target > 0 { tuning.target as u32 } else { default_value } }
    }

    /// Less than the number of seats.
    pub fn side(&self, seat: Seat) -> usize {
        self.sides[seat]
    }

    /// Whether any two seats share a side.
    pub fn are_formed(&self) -> bool {
        !self.sides.iter().copied().eq(0..self.sides.len())
    }

    pub fn target(&self) -> u32 {
        self.target
    }

    /// Whether one side leads alone, at or past the target.
    pub fn is_decided(&self, standings: &[u32]) -> bool {
        let best = standings.iter().copied().max().unwrap_or(0);
        let mut leaders = self.sides.iter().zip(standings).filter(|&(_, &points)| points == best);
        best >= self.target && leaders.next().is_some_and(|(first, _)| leaders.all(|(side, _)| side == first))
    }
}
