//! Whatever is fired.

use serde::{Deserialize, Serialize};

use super::{Body, EnemyKind, Field};
use crate::sim::{Fixed, Seat, Vec2};

/// How a shot flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShotKind {
    /// Fast and straight.
    Bolt,
    /// Slow, and part of a pattern. It ends at the edge, so that none comes from behind.
    Orb,
    /// It homes, and an enemy's can be shot down.
    Seeker,
    /// A sniper's or a railgun's: very fast, and heavy.
    Slug,
}

/// Something that a ship or an enemy has fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot {
    pub body: Body,
    pub kind: ShotKind,
    /// The seat that fired it; `None` for an enemy.
    pub owner: Option<u8>,
    /// The kind of enemy that fired it, if one did.
    pub(super) source: Option<EnemyKind>,
    pub damage: u8,
    /// Steps left.
    pub life: u16,
    /// How many more enemies it can pass through, and how many more walls it can bounce off.
    pub(super) pierces: u8,
    pub(super) bounces: u8,
    pub(super) has_bounced: bool,
    /// The id of the enemy that it is passing through.
    pub(super) last_hit: Option<u16>,
}

impl Shot {
    pub const RADIUS: i32 = 3;

    pub(super) fn hostile(body: Body, kind: ShotKind, damage: u8, life: u16) -> Self {
        Self {
            body,
            kind,
            owner: None,
            source: None,
            damage,
            life,
            pierces: 0,
            bounces: 0,
            has_bounced: false,
            last_hit: None,
        }
    }

    pub(super) fn friendly(seat: Seat, body: Body, kind: ShotKind, damage: u8, life: u16) -> Self {
        Self { owner: Some(seat as u8), ..Self::hostile(body, kind, damage, life) }
    }

    pub(super) fn fly(&mut self, field: Field, target: impl FnOnce(Vec2) -> Option<Vec2>) {
        if self.kind == ShotKind::Seeker
            && let Some(target) = target(self.body.at)
        {
            let way = field.delta(self.body.at, target);
            let (force, drag) = match (self.owner, field.wraps) {
                (None, _) => (Fixed::ratio(6, 100), 28),
                (Some(_), true) => (Fixed::ratio(4, 10), 70),
                // Frontier's enemies are smaller and quicker.
                (Some(_), false) => (Fixed::ratio(9, 10), 110),
            };
            self.body.push(way * (force / way.length()), drag);
        }
        let has_left = if field.wraps {
            field.drift(&mut self.body) && self.kind == ShotKind::Orb
        } else {
            self.fly_between_walls(field)
        };
        self.life = if has_left { 0 } else { self.life.saturating_sub(1) };
    }

    /// True if it has ended at a wall.
    fn fly_between_walls(&mut self, field: Field) -> bool {
        self.body.at += self.body.velocity;
        let inside = field.inside(self.body.at, 0);
        if inside == self.body.at || self.kind == ShotKind::Seeker {
            return false;
        }
        if self.bounces == 0 {
            return true;
        }
        if inside.x != self.body.at.x {
            self.body.velocity.x = -self.body.velocity.x;
        }
        if inside.y != self.body.at.y {
            self.body.velocity.y = -self.body.velocity.y;
        }
        self.body.at = inside;
        self.bounces -= 1;
        self.has_bounced = true;
        self.last_hit = None;
        false
    }
}
