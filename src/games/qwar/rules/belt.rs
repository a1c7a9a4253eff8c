//! Asteroid belts. Classic's thickens all over the field; Frontier's cross it in a shape.

use serde::{Deserialize, Serialize};

use super::scaling::Scaling;
use super::sector::{MAX_ROCKS, push_within};
use super::{Body, Event, Rock, Sector, Ship};
use crate::sim::{Angle, Fixed, Vec2};

/// A rock that is this far past a wall has left.
const OUTSIDE: i32 = 44;

/// The way in which a belt's rocks cross a Frontier sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BeltShape {
    /// Two banks of rocks with a winding channel between them.
    Canyon,
    /// One wall after another, each with a gap.
    Walls,
    /// Slanting volleys of small, fast rocks, from above and below by turns.
    Hail,
}

impl BeltShape {
    pub const ALL: [Self; 3] = [Self::Canyon, Self::Walls, Self::Hail];
}

impl Sector {
    pub(super) fn update_belt(&mut self, ships: &[Ship], scaling: &Scaling<'_>, events: &mut Vec<Event>) {
        let field = scaling.field();
        self.rocks.retain_mut(|rock| {
            rock.arriving = rock.arriving.saturating_sub(1);
            rock.since_hit = rock.since_hit.saturating_add(1);
            if field.wraps {
                field.drift(&mut rock.body);
                return true;
            }
            rock.body.at += rock.body.velocity;
            field.inside(rock.body.at, -OUTSIDE) == rock.body.at
        });
        self.belt_left = self.belt_left.saturating_sub(1);
        if self.belt_left == 0 {
            // Out of the belt: what is left of it crumbles, a rock at a time.
            if let Some(rock) = self.rocks.pop() {
                events.push(Event::RockBroke { at: rock.body.at, radius: rock.radius() });
            }
            return;
        }
        match self.plan.map(|plan| plan.belt) {
            None => self.thicken_belt(ships, scaling),
            Some(BeltShape::Canyon) => self.add_to_canyon(scaling),
            Some(BeltShape::Walls) => self.add_wall(scaling),
            Some(BeltShape::Hail) => self.add_hail(scaling),
        }
    }

    /// Classic's belt thickens as it goes on, and is thinner where there are enemies too.
    fn thicken_belt(&mut self, ships: &[Ship], scaling: &Scaling<'_>) {
        let has_enemies = self.cell.station || self.cell.ships > 0;
        let density = scaling.tuning.belt_density + (self.age / 150).min(16) as i32 + 6 * (scaling.ships - 1);
        let wanted = (density * scaling.pace() / if has_enemies { 220 } else { 100 }) as u32;
        if self.age.is_multiple_of(12) && self.rocks.iter().map(Rock::bulk).sum::<u32>() < wanted {
            let at = self.free_position(ships, 150, scaling.field());
            let speed = scaling.shot_speed(Fixed::ratio(self.rng.between(65, 175), 100));
            let body = Body::launched(at, Angle::degrees(self.rng.between(0, 359)), speed);
            let rock = Rock::new(body, Rock::LARGEST, scaling.tuning, &mut self.rng);
            push_within(&mut self.rocks, MAX_ROCKS, Rock { arriving: Rock::ARRIVAL_STEPS, ..rock });
        }
    }

    fn add_to_canyon(&mut self, scaling: &Scaling<'_>) {
        if !self.age.is_multiple_of(22) {
            return;
        }
        let field = scaling.field();
        let middle = field.height() / 2 + (Angle::degrees((self.age % 720) as i32 * 3 / 2).sin() * 75).floor();
        for side in [-1, 1] {
            let at = Vec2::int(field.width() + 36, middle + side * self.rng.between(105, 135));
            self.add_rock(at, 180, 24, Rock::LARGEST, scaling);
        }
    }

    fn add_wall(&mut self, scaling: &Scaling<'_>) {
        const PLACES: i32 = 9;
        if self.age % 170 != 20 {
            return;
        }
        let (field, gap) = (scaling.field(), self.rng.between(0, PLACES - 2));
        for place in (0..PLACES).filter(|place| !(gap..gap + 2).contains(place)) {
            let at = Vec2::int(field.width() + 36, field.height() * (2 * place + 1) / (2 * PLACES));
            self.add_rock(at, 180, 19, Rock::LARGEST, scaling);
        }
    }

    fn add_hail(&mut self, scaling: &Scaling<'_>) {
        if self.age % 270 >= 200 || !self.age.is_multiple_of(9) {
            return;
        }
        let field = scaling.field();
        let (y, degrees) = if (self.age / 270).is_multiple_of(2) { (-36, 115) } else { (field.height() + 36, 245) };
        let at = Vec2::int(self.rng.between(120, field.width() + 30), y);
        let size = self.rng.below(2) as u8;
        self.add_rock(at, degrees, 23, size, scaling);
    }

    fn add_rock(&mut self, at: Vec2, degrees: i32, tenths: i32, size: u8, scaling: &Scaling<'_>) {
        let body = Body::launched(at, Angle::degrees(degrees), scaling.shot_speed(Fixed::ratio(tenths, 10)));
        push_within(&mut self.rocks, MAX_ROCKS, Rock::new(body, size, scaling.tuning, &mut self.rng));
    }
}
