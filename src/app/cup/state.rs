//! A Cup as its screens see it, with the director's numbers turned into games, twists and players.

use std::cmp::Reverse;

use anyhow::Result;

use crate::app::games::action_games;
use crate::arcade::TwistCard;
use crate::play::{Cup, CupLeg, MatchDirector, Score};
use crate::registry::{ActionGame, AnyLevel};
use crate::sim::PlayerInfo;

/// The leg that a Cup has come to.
pub struct Leg {
    pub game: &'static dyn ActionGame,
    /// All of the game's twists.
    pub twists: Vec<&'static TwistCard>,
    pub plan: CupLeg,
}

impl Leg {
    /// `None` if the program has no action game.
    pub fn of(cup: Cup) -> Option<Self> {
        let twist_counts: Vec<usize> = action_games().map(|game| game.twists().len()).collect();
        let plan = cup.leg(&twist_counts)?;
        let game = action_games().nth(plan.game)?;
        Some(Self { game, twists: game.twists(), plan })
    }

    pub fn twist(&self) -> Option<&'static TwistCard> {
        self.plan.twist.map(|index| self.twists[index])
    }

    pub fn load(&self) -> Result<Box<dyn AnyLevel>> {
        self.game.cup_level(&self.plan)
    }
}

/// One player in a Cup.
pub struct Entrant {
    pub player: PlayerInfo,
    pub score: Score,
    /// See [`MatchDirector::merit`].
    pub merit: (u32, u32),
}

/// How a Cup stands.
pub struct CupState {
    pub cup: Cup,
    pub leg: Leg,
    /// Best first.
    pub entrants: Vec<Entrant>,
    pub is_over: bool,
    /// Who picks, or has picked, the leg's twist.
    pub picker: Option<PlayerInfo>,
    /// Whether a person at this PC has still to pick it.
    pub picks_here: bool,
}

impl CupState {
    /// `None` if `director` has no Cup. `is_here` says which players are at this PC.
    pub fn of<'a, P: Copy + Eq>(
        director: &MatchDirector<P>,
        players: impl Iterator<Item = (P, &'a PlayerInfo)>,
        is_here: impl Fn(P) -> bool,
    ) -> Option<Self> {
        let cup = director.cup()?;
        let mut entrants = Vec::new();
        let mut picker = None;
        for (id, player) in players {
            entrants.push(Entrant { player: player.clone(), score: director.score(id), merit: director.merit(id) });
            if director.picker() == Some(id) {
                picker = Some(player.clone());
            }
        }
        entrants.sort_by_key(|entrant| Reverse(entrant.merit));
        let picks_here = director.awaits_pick() && director.picker().is_some_and(is_here);
        Some(Self { cup, leg: Leg::of(cup)?, entrants, is_over: director.is_over(), picker, picks_here })
    }

    /// From 1. Those who tie share a place.
    pub fn place(&self, entrant: &Entrant) -> u8 {
        1 + self.entrants.iter().filter(|other| other.merit > entrant.merit).count() as u8
    }

    /// An entrant's place in the leg that has just been played.
    pub fn place_in_leg(&self, entrant: &Entrant) -> u8 {
        1 + self.entrants.iter().filter(|other| other.score.heat_points > entrant.score.heat_points).count() as u8
    }
}
