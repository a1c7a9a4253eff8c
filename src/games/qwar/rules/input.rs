//! One seat's controls for one step, in flight and on the screens between sectors alike.

use serde::{Deserialize, Serialize};

use crate::sim::{Angle, Fixed, SimError, Vec2};

const FULL: i8 = 4;
const AIMS: i32 = 120;

/// One seat's controls for one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Coarse, so that a trembling thumb seldom changes the input.
    pub(super) x: i8,
    pub(super) y: i8,
    pub(super) fire: bool,
    pub(super) mode: ControlMode,
    pub(super) dash: bool,
    pub(super) special: bool,
    /// The card or the sector that the mouse is on.
    pub(super) pointed: Option<u8>,
}

/// How the stick steers a ship.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum ControlMode {
    /// The ship goes the way of the stick, and faces that way.
    #[default]
    Direct,
    /// The same, but it keeps facing as it does. Frontier has a dash on that button instead.
    Strafing,
    /// The same, but it faces this way.
    Aimed(u8),
    /// Left and right turn; up thrusts and down brakes.
    Thrust,
}

impl Input {
    pub fn turn_and_thrust(turn: i8, thrust: i8, fire: bool) -> Self {
        Self { x: turn.signum() * FULL, y: -thrust.signum() * FULL, fire, mode: ControlMode::Thrust, ..Self::default() }
    }

    /// `push` is at most 1 each way. With an `aim` the ship faces that way, whichever way it moves.
    pub fn twin_stick(push: Vec2, aim: Option<Angle>, fire: bool, strafe: bool) -> Self {
        let notch =
            |along: Fixed| (along * i32::from(FULL) + Fixed::HALF).floor().clamp((-FULL).into(), FULL.into()) as i8;
        let way = |aim: Angle| {
            ControlMode::Aimed(((i32::from(u16::from(aim)) * AIMS + Angle::TURN / 2) / Angle::TURN % AIMS) as u8)
        };
        Self {
            x: notch(push.x),
            y: notch(push.y),
            fire,
            mode: aim.map_or(if strafe { ControlMode::Strafing } else { ControlMode::Direct }, way),
            ..Self::default()
        }
    }

    /// The same, with Frontier's two further buttons.
    pub fn with_buttons(self, dash: bool, special: bool) -> Self {
        Self { dash, special, ..self }
    }

    /// The same, with the mouse on a card or on one of [`Map::WAYS`](crate::games::qwar::Map::WAYS).
    pub fn pointing_at(self, pointed: Option<u8>) -> Self {
        Self { pointed, ..self }
    }

    /// Decodes an input of layout 1, which had only the first four fields.
    pub(super) fn take_layout_1(bytes: &[u8]) -> Result<(Self, &[u8]), SimError> {
        let ((x, y, fire, mode), rest) = postcard::take_from_bytes(bytes)?;
        Ok((Self { x, y, fire, mode, ..Self::default() }, rest))
    }

    /// The same, with the ship facing the way that it flies even while Brake is held.
    pub(super) fn without_strafing(self) -> Self {
        Self { mode: if self.mode == ControlMode::Strafing { ControlMode::Direct } else { self.mode }, ..self }
    }

    /// The same with left and right changed over, if `is_mirrored`. Its aim stays as it is.
    pub fn mirrored_if(self, is_mirrored: bool) -> Self {
        Self { x: if is_mirrored { self.x.saturating_neg() } else { self.x }, ..self }
    }

    /// Whether its player has a second stick or a mouse to aim with.
    pub(super) fn is_aimed(self) -> bool {
        matches!(self.mode, ControlMode::Aimed(_))
    }

    /// At most 1 long.
    pub(super) fn push(self) -> Vec2 {
        let push = Vec2::int(self.x.into(), self.y.into()) / FULL.into();
        if push.is_within(Fixed::ONE) { push } else { push * (Fixed::ONE / push.length()) }
    }

    /// The way that it asks the ship to face.
    pub(super) fn facing(self) -> Option<Angle> {
        match self.mode {
            ControlMode::Aimed(way) => Some(Angle::units(i32::from(way) * Angle::TURN / AIMS)),
            ControlMode::Direct if (self.x, self.y) != (0, 0) => Some(Angle::of(self.push())),
            _ => None,
        }
    }

    /// The one direction that it means on a menu.
    pub(super) fn pointing(self) -> (i8, i8) {
        match (self.x.unsigned_abs(), self.y.unsigned_abs()) {
            (0..2, 0..2) => (0, 0),
            (x, y) if x >= y => (self.x.signum(), 0),
            _ => (0, self.y.signum()),
        }
    }
}
