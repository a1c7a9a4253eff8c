//! One seat's controls for one step, in any of the three steering styles.

use serde::{Deserialize, Serialize};

use crate::sim::{Angle, Fixed, Vec2};

/// One seat's controls for one step, in at most four bytes. The default lets the arrow coast to a stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input(pub(super) Control);

/// An input in one of the steering styles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Control {
    #[default]
    Coast,
    /// Only the signs count: clockwise and faster are positive.
    Clockwise { turn: i8, throttle: i8 },
    /// A strength of 0 means no direction.
    Towards { way: u8, strength: u8, throttle: i8 },
}

/// Which of the four directions are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeldKeys {
    pub left: bool,
    pub right: bool,
    pub up: bool,
    pub down: bool,
}

/// Directions and strengths are coarse, so that a trembling thumb seldom changes the input.
const DIRECTIONS: i32 = 48;
const DIRECTION_UNITS: i32 = Angle::TURN / DIRECTIONS;
const STRENGTHS: i32 = 6;

impl Input {
    /// Left and right turn by the angle of one turn; up and down change the speed, which then stays.
    pub fn clockwise(held: HeldKeys) -> Self {
        Self(Control::Clockwise { turn: sign(held.right, held.left), throttle: sign(held.up, held.down) })
    }

    /// The arrow turns towards the held direction, and speeds up once it faces that way.
    pub fn literal(held: HeldKeys, accelerate: bool, brake: bool) -> Self {
        let direction = Vec2::int(sign(held.right, held.left).into(), sign(held.down, held.up).into());
        let strength = if direction == Vec2::ZERO { Fixed::ZERO } else { Fixed::ONE };
        Self::towards(Angle::of(direction), strength, sign(accelerate, brake))
    }

    /// A stick, from -1 to 1 each way with y downwards. Its dead zone is applied here.
    pub fn analogue([x, y]: [f32; 2], accelerate: bool, brake: bool) -> Self {
        let fixed = |share: f32| Fixed((share.clamp(-1.0, 1.0) * 65536.0) as i32);
        let stick = Vec2::new(fixed(x), fixed(y));
        // Many sticks never reach 1, and none rests at 0.
        let strength = (stick.length() - Fixed::ratio(15, 100)) / Fixed::ratio(75, 100);
        Self::towards(Angle::of(stick), strength, sign(accelerate, brake))
    }

    pub(super) fn towards(heading: Angle, strength: Fixed, throttle: i8) -> Self {
        let strength = (strength * STRENGTHS + Fixed::HALF).floor().clamp(0, STRENGTHS) as u8;
        let way = ((i32::from(u16::from(heading)) + DIRECTION_UNITS / 2) / DIRECTION_UNITS % DIRECTIONS) as u8;
        Self(match (strength, throttle) {
            (0, 0) => Control::Coast,
            (0, _) => Control::Towards { way: 0, strength, throttle },
            _ => Control::Towards { way, strength, throttle },
        })
    }
}

/// The heading and the share of top speed that a [`Control::Towards`] asks for.
pub(super) fn aim(way: u8, strength: u8) -> (Angle, Fixed) {
    (Angle::units(i32::from(way) * DIRECTION_UNITS), Fixed::ratio(i32::from(strength).min(STRENGTHS), STRENGTHS))
}

fn sign(more: bool, less: bool) -> i8 {
    i8::from(more) - i8::from(less)
}
