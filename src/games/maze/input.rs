//! One seat's controls for one step, in any of the three steering styles.

use serde::{Deserialize, Serialize};

use crate::sim::{Angle, Fixed, Vec2};

/// One seat's controls for one step. The default lets the arrow coast to a stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredInput", into = "StoredInput")]
pub struct Input {
    pub(super) control: Control,
    /// Whether the button that uses a pickup is down.
    pub(super) uses_item: bool,
    /// The percentage of speed that this player gives up under Party rules.
    pub(super) handicap: u8,
}

/// An input as it is stored and sent. The first three are [`Control`]'s, as in layout 1, and take at most four bytes.
#[derive(Serialize, Deserialize)]
enum StoredInput {
    Coast,
    Clockwise(i8, i8),
    Towards(u8, u8, i8),
    WithExtras(Control, bool, u8),
}

impl From<Input> for StoredInput {
    fn from(Input { control, uses_item, handicap }: Input) -> Self {
        match control {
            _ if uses_item || handicap > 0 => Self::WithExtras(control, uses_item, handicap),
            Control::Coast => Self::Coast,
            Control::Clockwise { turn, throttle } => Self::Clockwise(turn, throttle),
            Control::Towards { way, strength, throttle } => Self::Towards(way, strength, throttle),
        }
    }
}

impl From<StoredInput> for Input {
    fn from(stored: StoredInput) -> Self {
        match stored {
            StoredInput::Coast => Self::default(),
            StoredInput::Clockwise(turn, throttle) => Self::of(Control::Clockwise { turn, throttle }),
            StoredInput::Towards(way, strength, throttle) => Self::of(Control::Towards { way, strength, throttle }),
            StoredInput::WithExtras(control, uses_item, handicap) => Self { control, uses_item, handicap },
        }
    }
}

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
    fn of(control: Control) -> Self {
        Self { control, ..Self::default() }
    }

    pub fn using_item(self, uses_item: bool) -> Self {
        Self { uses_item, ..self }
    }

    pub fn with_handicap(self, percent: u8) -> Self {
        Self { handicap: percent, ..self }
    }

    /// The same with left and right changed over, if `is_mirrored`.
    pub(super) fn mirrored_if(self, is_mirrored: bool) -> Self {
        let control = match self.control {
            Control::Clockwise { turn, throttle } if is_mirrored => {
                Control::Clockwise { turn: -turn.signum(), throttle }
            }
            Control::Towards { way, strength, throttle } if is_mirrored => {
                let way = (DIRECTIONS / 2 - i32::from(way)).rem_euclid(DIRECTIONS) as u8;
                Control::Towards { way, strength, throttle }
            }
            control => control,
        };
        Self { control, ..self }
    }

    /// Left and right turn by the angle of one turn; up and down change the speed, which then stays.
    pub fn clockwise(held: HeldKeys) -> Self {
        Self::of(Control::Clockwise { turn: sign(held.right, held.left), throttle: sign(held.up, held.down) })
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
        Self::of(match (strength, throttle) {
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
