//! Scaling the tuning's numbers to how far a campaign has come.

use super::{Field, Tuning};
use crate::sim::Fixed;

/// How hard and how rewarding a sector is, from the tuning, the sectors won and the number of ships.
#[derive(Clone, Copy)]
pub(super) struct Scaling<'a> {
    pub tuning: &'a Tuning,
    /// In percent of the first sector.
    pub alert: i32,
    pub ships: i32,
}

impl<'a> Scaling<'a> {
    pub fn new(tuning: &'a Tuning, sectors_won: u32, ships: usize) -> Self {
        let added = sectors_won.min(tuning.max_alert_sectors) * u32::from(tuning.alert);
        Self { tuning, alert: 100 + added as i32, ships: ships as i32 }
    }

    #[inline]
    pub fn field(&self) -> Field {
        self.tuning.field()
    }

    /// What the number of ships makes of the size of a wave, in percent. It is 100 in Classic, which has no waves.
    pub fn crowd(&self) -> i32 {
        100 + i32::from(self.tuning.frontier) * self.tuning.wave_per_partner * (self.ships - 1)
    }

    /// How often enemies fire and rocks come, in percent.
    pub fn pace(&self) -> i32 {
        (i32::from(self.tuning.enemy_pace) * (100 + (self.alert - 100) / 3) / 100).max(10)
    }

    /// A wait that would be `steps` long at a pace of 100%.
    pub fn delay(&self, steps: u16) -> u16 {
        (i32::from(steps) * 100 / self.pace()) as u16
    }

    pub fn shot_speed(&self, base: Fixed) -> Fixed {
        base * Fixed::ratio(self.tuning.shot_speed.into(), 100)
    }

    pub fn hull(&self, base: i32) -> i32 {
        let for_ships = 100 + self.tuning.hulls_per_partner * (self.ships - 1);
        percent_of(base.into(), [self.tuning.enemy_hulls.into(), self.alert, for_ships]).max(1) as i32
    }

    /// The damage of a special weapon or the like, which grows as enemies' hulls do.
    pub fn blow(&self, base: i32) -> i32 {
        percent_of(base.into(), [self.alert]) as i32
    }

    pub fn points(&self, base: u32) -> u32 {
        percent_of(base.into(), [self.tuning.points.into(), self.alert]).try_into().unwrap_or(u32::MAX)
    }
}

/// Takes each percentage in turn, rounding down each time.
fn percent_of<const N: usize>(base: i64, percentages: [i32; N]) -> i64 {
    percentages.into_iter().fold(base, |value, percent| value * i64::from(percent) / 100)
}
