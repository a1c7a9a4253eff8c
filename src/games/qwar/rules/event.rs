//! What a step of a campaign tells its view.

use super::{EnemyKind, PickupKind, Upgrade};
use crate::sim::{Angle, Seat, Vec2};

/// Something that happened in a step, for sounds and effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Event {
    Fired { seat: Seat },
    EnemyFired { at: Vec2, kind: EnemyKind },
    /// A shot landed and destroyed nothing.
    Struck { at: Vec2, heading: Angle },
    RockBroke { at: Vec2, radius: i32 },
    Exploded { at: Vec2, radius: i32 },
    Scored { at: Vec2, seat: Seat, points: u32 },
    Hurt { seat: Seat },
    Revived { seat: Seat },
    Collected { seat: Seat, kind: PickupKind },
    /// A boss has begun its next phase.
    PhaseEnded { at: Vec2 },
    /// The ships have warped into a sector.
    Entered,
    Cleared,
    /// The cursor has moved, on the map or among the upgrades.
    CursorMoved,
    Took(Upgrade),
}
