//! What a step of a campaign tells its view.

use super::{Card, Cause, EnemyKind, PickupKind, ShipClass};
use crate::sim::{Angle, Seat, Vec2};

/// Something that happened in a step, for sounds and effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Event {
    Fired { seat: Seat },
    Dashed { seat: Seat },
    /// A ship's special weapon has become ready.
    Charged { seat: Seat },
    Special { seat: Seat, class: ShipClass },
    /// An enemy has begun to warn of an attack.
    Warned { at: Vec2, kind: EnemyKind },
    EnemyFired { at: Vec2, kind: EnemyKind },
    /// A shot landed and destroyed nothing.
    Struck { at: Vec2, heading: Angle },
    /// A shot was stopped by a shield.
    Blocked { at: Vec2 },
    Arced { from: Vec2, to: Vec2 },
    RockBroke { at: Vec2, radius: i32 },
    Exploded { at: Vec2, radius: i32 },
    Destroyed { at: Vec2, kind: EnemyKind },
    /// A place has been marked for a blast.
    Marked { at: Vec2, cause: Cause },
    /// A blast or a shock wave has gone off. A ship's own has no `cause`.
    Detonated { at: Vec2, radius: i32, cause: Option<Cause> },
    Scored { at: Vec2, seat: Seat, points: u32 },
    Hurt { seat: Seat },
    Revived { seat: Seat },
    Collected { seat: Seat, kind: PickupKind },
    /// A boss has begun its next phase.
    PhaseEnded { at: Vec2 },
    WaveCame,
    BossCame(EnemyKind),
    HatchOpened { at: Vec2 },
    /// The ships have warped into a sector.
    Entered,
    Cleared,
    /// The cursor has moved, on the map or among the upgrades.
    CursorMoved,
    Took(Card),
    /// A card or a sector was chosen that cannot be.
    Refused,
}
