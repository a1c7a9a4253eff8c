//! What is remembered of each person.

use super::Setting;
use crate::play::seat_colour;
use crate::sim::{Name, PlayerInfo, Rgb, Shape};

/// One local player's name, looks and steering.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    pub name: Name,
    pub colour: Rgb,
    pub shape: Shape,
    pub steering: Steering,
    /// The percentage of speed that this player gives up in a Party race.
    pub handicap: u8,
}

/// How a player's directions steer an arrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steering {
    /// Go the way that is held.
    Literal,
    /// Left and right turn; up and down change speed.
    Clockwise,
    /// Follow a stick to any angle, as fast as it is pushed.
    Stick,
}

impl Steering {
    pub const ALL: [Self; 3] = [Self::Literal, Self::Clockwise, Self::Stick];
    pub(crate) const NAMES: [&str; 3] = ["literal", "clockwise", "stick"];
}

impl Profile {
    pub(crate) const HANDICAP: Setting = Setting::number("", "handicap", "Handicap", 0..=60, 0)
        .in_steps_of(5)
        .with_unit("%")
        .with_help("The speed that you give up in Maze Race's Party and Knockout, so that a beginner can win.");
    pub(crate) const SHAPE_NAMES: [&str; 8] =
        ["circle", "square", "triangle", "diamond", "star", "cross", "ring", "heart"];

    pub(crate) fn default_for_seat(index: usize) -> Self {
        Self {
            name: Name::new(&format!("Player {}", index + 1)),
            colour: seat_colour(index),
            shape: Shape::ALL[index % Shape::ALL.len()],
            steering: Steering::Literal,
            handicap: 0,
        }
    }

    pub fn info(&self) -> PlayerInfo {
        PlayerInfo { name: self.name.clone(), colour: self.colour, shape: self.shape, bot: None }
    }
}
