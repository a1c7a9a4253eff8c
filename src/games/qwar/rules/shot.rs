//! Whatever is fired.

use serde::{Deserialize, Serialize};

use super::{Body, wrapped_delta};
use crate::sim::{Fixed, Vec2};

/// How a shot flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShotKind {
    /// Fast and straight.
    Bolt,
    /// Slow, and part of a pattern. It ends at the edge, so that none comes from behind.
    Orb,
    /// It homes, and an enemy's can be shot down.
    Seeker,
}

/// Something that a ship or an enemy has fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot {
    pub body: Body,
    pub kind: ShotKind,
    /// The seat that fired it; `None` for an enemy.
    pub owner: Option<u8>,
    pub damage: u8,
    /// Steps left.
    pub life: u16,
}

impl Shot {
    pub const RADIUS: i32 = 3;

    pub(super) fn fly(&mut self, target: impl FnOnce(Vec2) -> Option<Vec2>) {
        if self.kind == ShotKind::Seeker
            && let Some(target) = target(self.body.at)
        {
            let way = wrapped_delta(self.body.at, target);
            let (force, drag) =
                if self.owner.is_some() { (Fixed::ratio(4, 10), 70) } else { (Fixed::ratio(6, 100), 28) };
            self.body.push(way * (force / way.length()), drag);
        }
        let left = self.body.drift() && self.kind == ShotKind::Orb;
        self.life = if left { 0 } else { self.life.saturating_sub(1) };
    }
}
