//! The numbers that a difficulty sets.

use serde::{Deserialize, Serialize};

use crate::sim::SimError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Easy,
    Normal,
    Hard,
}

/// All in percent, except where a name says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    pub damage_taken: u16,
    pub enemy_hulls: u16,
    /// How often enemies fire, and how thick a belt is.
    pub enemy_pace: u16,
    pub shot_speed: u16,
    pub points: u16,
    /// What each sector won adds to enemies' hulls and to points, and a third of it to their pace.
    pub alert: u16,
    pub belt_seconds: u16,
    pub repair_shields: u16,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];
    pub const NAMES: &[&str] = &["easy", "normal", "hard"];

    /// Scores count only under one of these three, so a released one must stay as it is.
    pub fn tuning(self) -> Tuning {
        let [damage_taken, enemy_hulls, enemy_pace, shot_speed, points, repair_shields] = match self {
            Self::Easy => [55, 75, 90, 90, 50, 60],
            Self::Normal => [100, 100, 130, 112, 100, 45],
            Self::Hard => [140, 125, 175, 132, 160, 40],
        };
        Tuning { damage_taken, enemy_hulls, enemy_pace, shot_speed, points, alert: 9, belt_seconds: 40, repair_shields }
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Difficulty::Normal.tuning()
    }
}

impl Tuning {
    /// `None` if it has been changed from all three.
    pub fn difficulty(&self) -> Option<Difficulty> {
        Difficulty::ALL.into_iter().find(|difficulty| difficulty.tuning() == *self)
    }

    pub(super) fn check(&self) -> Result<(), SimError> {
        let Self { damage_taken, enemy_hulls, enemy_pace, shot_speed, points, alert, belt_seconds, repair_shields } =
            *self;
        let all = [damage_taken, enemy_hulls, enemy_pace, shot_speed, points, alert, belt_seconds, repair_shields];
        match all.iter().all(|value| (1..=400).contains(value)) {
            true => Ok(()),
            false => Err(SimError("each tuning value must be from 1 to 400".into())),
        }
    }
}
