//! The course of a Cup: which game, level and twist each leg has.

use serde::{Deserialize, Serialize};

use crate::sim::Rng;

/// How far a Cup has come. It is a match across several games, which take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cup {
    pub legs: u8,
    pub legs_played: u8,
    /// The rounds of the present leg that have been played.
    pub heats_played: u8,
    /// Which of the leg's choices has been picked.
    pub pick: Option<u8>,
    /// It decides the levels and the twists.
    pub(super) seed: u32,
}

/// How a leg gets its twist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwistDraw {
    /// The first leg has none.
    Plain,
    Wheel,
    /// Whoever is last picks one of [`Cup::CHOICES`].
    Pick,
}

/// One leg of a Cup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CupLeg {
    /// An index into the games.
    pub game: usize,
    pub level_seed: u64,
    /// Whether it opens the Cup.
    pub is_first: bool,
    /// The twists that are offered, as indices into the game's own. The wheel stops at the first.
    pub choices: [usize; Cup::CHOICES],
    /// `None` in a plain leg, and until a pick has been made.
    pub twist: Option<usize>,
}

impl Cup {
    pub const MAX_LEGS: u8 = 20;
    pub const CHOICES: usize = 3;
    /// What the final multiplies its points by.
    pub const FINAL_FACTOR: u32 = 2;

    pub fn is_at_final(self) -> bool {
        self.legs_played.checked_add(1) == Some(self.legs)
    }

    /// How the leg that is due or under way gets its twist.
    pub fn twist_draw(self) -> TwistDraw {
        self.twist_draw_of(self.legs_played.into())
    }

    fn twist_draw_of(self, leg: usize) -> TwistDraw {
        match leg {
            0 => TwistDraw::Plain,
            _ if leg.is_multiple_of(2) || leg + 1 == usize::from(self.legs) => TwistDraw::Pick,
            _ => TwistDraw::Wheel,
        }
    }

    /// The leg that is due or under way, among games that have so many twists each. `None` if there are no games.
    pub fn leg(self, twist_counts: &[usize]) -> Option<CupLeg> {
        let played = usize::from(self.legs_played);
        let turn = played.checked_div(twist_counts.len())?;
        let game = played % twist_counts.len();
        // A game's twists are dealt from one deck, so that none comes again before it must.
        let mut deck: Vec<usize> = (0..twist_counts[game].max(1)).collect();
        Rng::stream(self.seed.into(), game as u64).shuffle(&mut deck);
        let cards = |leg: usize| match self.twist_draw_of(leg) {
            TwistDraw::Plain => 0,
            TwistDraw::Wheel => 1,
            TwistDraw::Pick => Self::CHOICES,
        };
        let dealt: usize = (game..played).step_by(twist_counts.len()).map(cards).sum();
        let choices = std::array::from_fn(|choice| deck[(dealt + choice) % deck.len()]);
        let twist = match self.twist_draw() {
            TwistDraw::Plain => None,
            TwistDraw::Wheel => Some(choices[0]),
            TwistDraw::Pick => self.pick.and_then(|pick| choices.get(usize::from(pick)).copied()),
        };
        Some(CupLeg { game, level_seed: u64::from(self.seed) + turn as u64, is_first: played == 0, choices, twist })
    }
}
