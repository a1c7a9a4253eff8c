//! One seat's wish for one step, in any of the three steering styles.

use serde::{Deserialize, Serialize};

use crate::sim::{Angle, Fixed, Vec2};

/// At most four bytes. The default lets the arrow roll to a stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input(pub(super) Wish);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Wish {
    #[default]
    Roll,
    /// Only the signs count: clockwise and faster are positive.
    Clockwise { turn: i8, pedal: i8 },
    /// A strength of 0 means no direction.
    Towards { way: u8, strength: u8, pedal: i8 },
}

/// Which of the four directions are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held {
    pub left: bool,
    pub right: bool,
    pub up: bool,
    pub down: bool,
}

/// Directions and strengths are coarse, so that a trembling thumb seldom changes the input.
const WAYS: i32 = 48;
const WAY: i32 = Angle::TURN / WAYS;
const STRENGTHS: i32 = 6;

impl Input {
    /// Left and right turn by the angle of one turn; up and down change the speed, which then stays.
    pub fn clockwise(held: Held) -> Self {
        Self(Wish::Clockwise { turn: sign(held.right, held.left), pedal: sign(held.up, held.down) })
    }

    /// The arrow turns towards the held direction, and speeds up once it faces that way.
    pub fn literal(held: Held, accelerate: bool, brake: bool) -> Self {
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

    pub(super) fn towards(heading: Angle, strength: Fixed, pedal: i8) -> Self {
        let strength = (strength * STRENGTHS + Fixed::HALF).floor().clamp(0, STRENGTHS) as u8;
        let way = ((i32::from(u16::from(heading)) + WAY / 2) / WAY % WAYS) as u8;
        Self(match (strength, pedal) {
            (0, 0) => Wish::Roll,
            (0, _) => Wish::Towards { way: 0, strength, pedal },
            _ => Wish::Towards { way, strength, pedal },
        })
    }
}

/// The heading and the share of top speed that a [`Wish::Towards`] asks for.
pub(super) fn aim(way: u8, strength: u8) -> (Angle, Fixed) {
    (Angle::units(i32::from(way) * WAY), Fixed::ratio(i32::from(strength).min(STRENGTHS), STRENGTHS))
}

fn sign(more: bool, less: bool) -> i8 {
    i8::from(more) - i8::from(less)
}
