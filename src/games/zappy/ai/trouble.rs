//! The chief's answers to setbacks: pushing the team back, moving the camp, and saying why it is stuck.

use super::{Brain, Style};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{FOOD, RESOURCES, RITUAL_UNITS, Recipe, STONES, Stock, WINNERS, lacking, plus};

/// A team that has not risen for this long, which is three rituals, is stuck.
const STUCK_UNITS: u64 = 1000;

/// The stones are back on the tile this long before a ritual should end, since the chief's clock is rough.
const MARGIN_UNITS: u64 = 30;

/// A ritual that the chief saw begin less than this long ago cannot have ended.
const SURE_UNITS: u64 = 220;

/// What has gone wrong since the team last rose.
#[derive(Default)]
pub(super) struct Setbacks {
    /// The level that is being worked on, and since when.
    level: u8,
    since: u64,
    pushes: u32,
    was_robbed_here: bool,
    moved_at: u64,
    /// Whether the player has been pushed out of camp, and not come back.
    is_displaced: bool,
    /// Whether stones have ever gone from under a ritual.
    is_robbed: bool,
    /// When the ritual that is thought to be under way began.
    ritual_began_at: Option<u64>,
}

impl Setbacks {
    pub fn note_push(&mut self, was_in_camp: bool) {
        self.pushes += u32::from(was_in_camp);
        self.is_displaced |= was_in_camp;
    }

    /// One of the called has spoken, so they are not in a ritual.
    pub fn note_thaw(&mut self, level: u8, age: u64) {
        let has_ended = self.ritual_began_at.take().is_some_and(|began| age > began + SURE_UNITS);
        if has_ended && level == self.level && self.pushes == 0 {
            self.note_theft();
        }
    }

    fn note_theft(&mut self) {
        self.is_robbed = true;
        self.was_robbed_here = true;
    }

    /// Takes note of the level being worked on, and of whether the players and the stones for its ritual are there.
    pub fn update(&mut self, level: u8, age: u64, are_ready: bool, has_stones: bool) {
        if level != self.level {
            *self = Self {
                level,
                since: age,
                is_displaced: self.is_displaced,
                is_robbed: self.is_robbed,
                ..Self::default()
            };
        }
        self.ritual_began_at.take_if(|began| age > *began + u64::from(RITUAL_UNITS) + MARGIN_UNITS);
        if self.ritual_began_at.is_some_and(|began| age < began + SURE_UNITS) && !has_stones {
            self.note_theft();
        } else if are_ready && has_stones {
            self.ritual_began_at.get_or_insert(age);
        }
    }
}

impl Brain {
    /// Those in a ritual cannot walk, but rise if they are back on their tile at its end. So a chief who was pushed off
    /// with them pushes them home. False if there is no need.
    pub(super) fn push_back(&mut self) -> bool {
        self.setbacks.is_displaced &= !self.is_in_camp() && self.config.style == Style::Duellist;
        let Some(camp) = self.camp.filter(|_| self.setbacks.is_displaced) else { return false };
        let (ahead, right) = self.session.facing.relative(self.session.offset_to(camp));
        if ahead <= 0 {
            self.session.repeat(if right > 0 { Command::Right } else { Command::Left }, if right == 0 { 2 } else { 1 });
        }
        self.session.send(Command::Eject);
        self.session.send(Command::Forward);
        true
    }

    /// Whether the chief has the keeping of the stones, so that those in its pockets count as brought.
    pub(super) fn guards_stones(&self) -> bool {
        self.setbacks.is_robbed && self.config.style == Style::Duellist && !self.orders.called.contains(&self.id)
    }

    /// Stones need lie on the tile only at a ritual's two ends. So once it has been robbed, the chief pockets them, and
    /// puts them down at the last moment. False if there is nothing to move.
    pub(super) fn move_stones(&mut self) -> bool {
        let recipe = Recipe::from_level(self.setbacks.level).unwrap_or_default();
        let pile = self.orders.pile;
        let count: u64 = recipe.stones.iter().map(|&count| u64::from(count)).sum();
        let needed_at =
            self.setbacks.ritual_began_at.map(|began| began + u64::from(RITUAL_UNITS) - MARGIN_UNITS - 7 * count);
        let is_needed = match needed_at {
            Some(at) => self.session.age + 7 >= at,
            None => recipe.lies_in(&plus(pile, self.session.stock)),
        };
        let short = lacking(recipe.stones, pile);
        let mut has_moved = false;
        for kind in STONES.filter(|_| is_needed) {
            let count = short[kind].min(self.session.stock[kind]);
            self.session.repeat(Command::Set(kind), count);
            has_moved |= count > 0;
        }
        // A few at a time, and none so soon that the ritual might not have begun.
        let has_begun = self.setbacks.ritual_began_at.is_none_or(|began| self.session.age > began + MARGIN_UNITS);
        if !is_needed && has_begun && needed_at.is_none_or(|at| self.session.age + 40 < at) {
            for kind in STONES.rev().filter(|&kind| pile[kind] > 0).take(4) {
                self.session.send(Command::Take(kind));
            }
        }
        has_moved
    }

    /// Leaves a camp in which rivals let no ritual succeed.
    pub(super) fn move_camp_if_besieged(&mut self) {
        let Setbacks { since, pushes, was_robbed_here, moved_at, .. } = self.setbacks;
        let is_besieged = (pushes >= 8 || was_robbed_here) && self.session.age > since.max(moved_at) + 2 * STUCK_UNITS;
        if is_besieged && self.setbacks.ritual_began_at.is_none() && self.config.style == Style::Duellist {
            let (x, y) = self.session.place;
            self.camp = Some((x + self.rng.between(2, 4), y + self.rng.between(2, 4)));
            self.orders.camp = self.orders.camp.wrapping_add(1);
            self.orders.pile = Stock::default();
            self.setbacks.moved_at = self.session.age;
            self.setbacks.is_displaced = false;
        }
    }

    /// Why the team is stuck, if it is and this player is its chief.
    pub fn trouble(&self) -> Option<String> {
        let Setbacks { level, since, pushes, was_robbed_here, .. } = self.setbacks;
        if self.chief != Some(self.id) || self.session.age < since + STUCK_UNITS {
            return None;
        }
        let count = self.living_mates().count() + 1;
        let short = lacking(Recipe::from_level(level)?.stones, plus(self.orders.pile, self.session.stock));
        let missing: Vec<&str> = STONES.filter(|&kind| short[kind] > 0).map(|kind| RESOURCES[kind]).collect();
        let reason = if count < WINNERS && self.config.team_size < WINNERS {
            "it takes six players, and --players allows fewer; raise it, or start more processes".to_owned()
        } else if count < WINNERS {
            "it takes six players, and fewer are heard; they starve, or eggs or broadcasts do not work".to_owned()
        } else if pushes >= 2 {
            "rivals push the players out of their rituals".to_owned()
        } else if was_robbed_here {
            "rivals take the stones from the camp".to_owned()
        } else if !missing.is_empty() {
            format!("nobody has brought {}; the map has too little, or a rival hoards it", missing.join(" or "))
        } else if self.living_mates().any(|mate| mate.lost && self.orders.called.contains(&mate.id)) {
            "players cannot find the camp; the server's directions of sound may be wrong".to_owned()
        } else if self.orders.pile[FOOD] == 0 {
            "there is too little food to stand through a ritual".to_owned()
        } else {
            "the stones are there, but rituals do not raise six players; the server's -v may say why".to_owned()
        };
        Some(format!("stuck at level {level}: {reason}"))
    }
}
