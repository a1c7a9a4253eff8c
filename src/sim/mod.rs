//! The contract of an action game's rules, and the arithmetic that keeps them equal on every machine.

mod angle;
mod bounded;
mod checksum;
mod fixed;
mod outcome;
mod player;
mod rng;
mod tuning;
mod version;

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use angle::Angle;
pub use bounded::{AtMost, at_most};
pub use checksum::checksum_of;
pub use fixed::{Fixed, Vec2, cell_of, centre_of};
pub use outcome::{Outcome, Placing};
pub use player::{Name, PlayerInfo, Rgb, Shape, Skill};
pub use rng::Rng;
pub use tuning::{MenuOption, NamedValues, Param, ParamValue, Tunable, Widget};
pub use version::{Layout, PositionalTuning, check_version};

/// A count of steps.
pub type Tick = u32;
/// An index into [`Setup::players`].
pub type Seat = usize;
/// The most seats that a file or a packet may list. It is more than any game has, so that [`Setup::seats`] can say
/// what is wrong.
pub(crate) const MAX_DECODED_SEATS: usize = 256;

/// A value that can be stored in a replay and sent to a peer.
pub trait Data: Clone + PartialEq + Debug + Serialize + DeserializeOwned + Send + Sync + 'static {}
impl<T: Clone + PartialEq + Debug + Serialize + DeserializeOwned + Send + Sync + 'static> Data for T {}

/// The rules of an action game. Equal setups and turns give equal states on every machine, so rules
/// use no floats, clocks, globals or hash-map order.
pub trait Sim: Sized + 'static {
    /// The game's name on the command line, in replays and on the wire.
    const NAME: &'static str;
    /// The version of the rules. New rules come as tuning that is off in old setups, so every lower version still plays.
    const RULES_VERSION: u16;
    const MAX_SEATS: usize;
    /// The versions of the level, the input and the state, which replays store.
    const LAYOUT: Layout = Layout::FIRST;
    /// How replay format 1 stored the tuning. A game that is newer than that format needs none.
    const FORMAT_1_TUNING: PositionalTuning = PositionalTuning::Signed(&[]);

    /// What is played on. It may be large: it is shared, and travels once.
    type Level: Data;
    /// Every number that a setting or a later release may change.
    type Tuning: Tunable;
    /// One seat's controls for one step. Any value that decodes must be harmless.
    type Input: Data + Copy + Eq + Default;
    /// Something that happened in a step, for sounds and effects. The rules never read these back.
    type Event;

    /// The most seats under this tuning, which is never more than [`Sim::MAX_SEATS`].
    fn max_seats(_tuning: &Self::Tuning) -> usize {
        Self::MAX_SEATS
    }

    /// Decodes a level of layout `version` from the start of `bytes`, and gives the rest. A game that raises
    /// [`Layout::level`] keeps a frozen copy of the old type, and converts it here.
    fn take_level(_version: u16, bytes: &[u8]) -> Result<(Self::Level, &[u8]), SimError> {
        Ok(postcard::take_from_bytes(bytes)?)
    }

    /// As [`Sim::take_level`], for an input.
    fn take_input(_version: u16, bytes: &[u8]) -> Result<(Self::Input, &[u8]), SimError> {
        Ok(postcard::take_from_bytes(bytes)?)
    }

    /// The state before the first step. Refuses a setup that is out of range, since one may come from a file or a
    /// peer.
    fn start(setup: &Setup<Self>) -> Result<Self, SimError>;
    /// Advances by one step. Does nothing once there is an outcome.
    fn step(&mut self, turn: &Turn<Self::Input>, events: &mut Vec<Self::Event>);
    /// How much real time one step stands for. It is constant through a round.
    fn step_time(&self) -> Duration;
    /// Steps played, leaving out the countdown.
    fn ticks(&self) -> Tick;
    /// Whether this seat's round is over, so that its player only watches.
    fn is_out(&self, seat: Seat) -> bool;
    fn outcome(&self) -> Option<Outcome>;

    /// The state as bytes, for late joiners, desync repair and seeking. They are never stored in a file.
    fn save(&self) -> Vec<u8>;
    /// The state that [`Sim::save`] gave. `saved` is untrusted: whatever loads must step without a panic.
    fn load(setup: &Setup<Self>, saved: &[u8]) -> Result<Self, SimError>;
    /// A hash of everything that `step` can change. It is cheap enough for every step.
    fn checksum(&self) -> u64;

    /// A cheap copy to step ahead on guessed turns. Stepping it never changes `self`. It is good only
    /// until `self` steps, and is never saved or checksummed.
    fn predict_copy(&self) -> Self;
    /// As [`Sim::predict_copy`], reusing the memory of an earlier copy of the same round.
    fn predict_into(&self, copy: &mut Self);
}

/// A computer player. It sees the state that people see, and answers with the input that they give.
pub trait Bot<S: Sim> {
    fn new(setup: &Setup<S>, seat: Seat, skill: Skill) -> Self;
    fn input(&mut self, sim: &S) -> S::Input;
}

/// Everything that a round starts from.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Setup<S: Sim> {
    pub seed: u64,
    /// How many rounds of the same match came before this one.
    pub round: u32,
    #[serde(deserialize_with = "at_most::<_, _, MAX_DECODED_SEATS>")]
    pub players: Vec<PlayerInfo>,
    pub level: Arc<S::Level>,
    pub tuning: S::Tuning,
}

impl<S: Sim> Setup<S> {
    /// The number of seats, if the game can have that many. Every [`Sim::start`] begins with this check.
    pub fn seats(&self) -> Result<usize, SimError> {
        let max = S::max_seats(&self.tuning);
        match self.players.len() {
            seats if (1..=max).contains(&seats) => Ok(seats),
            seats => Err(SimError(format!("{seats} players; {} takes 1 to {max}", S::NAME))),
        }
    }
}

impl<S: Sim> Clone for Setup<S> {
    fn clone(&self) -> Self {
        Self { players: self.players.clone(), level: Arc::clone(&self.level), tuning: self.tuning.clone(), ..*self }
    }
}

/// One step's worth of everything that comes from outside the rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn<I> {
    /// One for each seat.
    pub inputs: Vec<I>,
    pub commands: Vec<SimCommand>,
}

impl<I: Copy + Default> Turn<I> {
    pub fn idle(seats: usize) -> Self {
        Self { inputs: vec![I::default(); seats], commands: Vec::new() }
    }

    pub fn input(&self, seat: Seat) -> I {
        self.inputs.get(seat).copied().unwrap_or_default()
    }
}

/// Something in a turn that is no seat's input. Rules ignore a command for a seat that does not exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SimCommand {
    Left(Seat),
    CameBack(Seat),
    Faster,
    Slower,
    /// The round is given up: it has an outcome after this step.
    End,
}

/// Why a setup or a saved state cannot be played, in words for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SimError(pub String);

impl From<postcard::Error> for SimError {
    fn from(cause: postcard::Error) -> Self {
        Self(format!("damaged data ({cause})"))
    }
}
