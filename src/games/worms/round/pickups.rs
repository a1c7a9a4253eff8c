//! Pickups: their kinds, what each does, and dropping and taking them.

use serde::{Deserialize, Serialize};

use super::{Event, MAX_PICKUPS, Stat, Worms};
use crate::games::worms::Tuning;
use crate::maze_image::GridPoint;
use crate::maze_image::blob::distance_squared;
use crate::sim::{Rng, Seat, cell_of};

/// A pickup that lies in the arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pickup {
    pub at: [u16; 2],
    pub kind: PickupKind,
}

/// What a pickup does when it is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PickupAction {
    Taker(Effect),
    Rivals(Effect),
    WipeTrails,
    OpenBorder,
}

impl PickupAction {
    /// Whether it does anything under these rules.
    pub fn suits(self, tuning: &Tuning) -> bool {
        match self {
            Self::Taker(Effect::Thin | Effect::Fat) | Self::Rivals(Effect::Thin | Effect::Fat) | Self::WipeTrails => {
                !tuning.is_land_grab()
            }
            Self::OpenBorder => !tuning.is_land_grab() && !tuning.wrap,
            Self::Taker(_) | Self::Rivals(_) => true,
        }
    }
}

/// Declares [`PickupKind`] from its table.
macro_rules! pickup_kinds {
    ($($kind:ident: $action:expr, $weight:ident, $caption:literal, $meaning:literal;)*) => {
        /// A kind of pickup.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum PickupKind {
            $($kind,)*
        }

        impl PickupKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn action(self) -> PickupAction {
                match self {
                    $(Self::$kind => $action,)*
                }
            }

            fn weight(self, tuning: &Tuning) -> u32 {
                match self {
                    $(Self::$kind => tuning.$weight,)*
                }
            }

            /// What it does, in a few words.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$kind => $meaning,)*
                }
            }

            /// What is written where it was taken.
            pub fn caption(self) -> &'static str {
                match self {
                    $(Self::$kind => $caption,)*
                }
            }
        }
    };
}

// The kind, what it does, its weight in the tuning, and its words. The order decides the random draw, so a new kind
// goes last.
pickup_kinds! {
    Turbo: PickupAction::Taker(Effect::Fast), turbo_weight, "FAST", "You go fast";
    Brake: PickupAction::Taker(Effect::Slow), brake_weight, "SLOW", "You go slow";
    Thin: PickupAction::Taker(Effect::Thin), thin_weight, "THIN", "You get thin";
    Ghost: PickupAction::Taker(Effect::Ghost), ghost_weight, "GHOST", "You are a ghost";
    Rush: PickupAction::Rivals(Effect::Fast), rush_weight, "RIVALS FAST", "Rivals go fast";
    Freeze: PickupAction::Rivals(Effect::Slow), freeze_weight, "RIVALS SLOW", "Rivals go slow";
    Fatten: PickupAction::Rivals(Effect::Fat), fatten_weight, "RIVALS FAT", "Rivals get fat";
    Reverse: PickupAction::Rivals(Effect::Reversed), reverse_weight, "RIVALS REVERSED", "Rivals steer wrong";
    Wipe: PickupAction::WipeTrails, wipe_weight, "WIPE", "Trails are wiped";
    Open: PickupAction::OpenBorder, open_weight, "OPEN BORDER", "The border opens";
}

impl PickupKind {
    /// A kind drawn by the tuning's weights, or `None` if they are all 0.
    fn draw(tuning: &Tuning, rng: &mut Rng) -> Option<Self> {
        let mut roll = rng.below(Self::ALL.iter().map(|kind| kind.weight(tuning)).sum());
        for &kind in Self::ALL {
            if roll < kind.weight(tuning) {
                return Some(kind);
            }
            roll -= kind.weight(tuning);
        }
        None
    }
}

/// A timed change to a worm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Fast,
    Slow,
    Thin,
    Fat,
    /// It passes over trails, and leaves none. In a land grab its tail cannot be cut.
    Ghost,
    /// Left and right are swapped.
    Reversed,
}

impl Effect {
    pub const ALL: [Self; 6] = [Self::Fast, Self::Slow, Self::Thin, Self::Fat, Self::Ghost, Self::Reversed];

    fn millis(self, tuning: &Tuning) -> i32 {
        match self {
            Self::Fast => tuning.fast_millis,
            Self::Slow => tuning.slow_millis,
            Self::Thin => tuning.thin_millis,
            Self::Fat => tuning.fat_millis,
            Self::Ghost => tuning.ghost_millis,
            Self::Reversed => tuning.reversed_millis,
        }
    }
}

/// The effects that one worm is under: the steps left of each of [`Effect::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effects([u16; Effect::ALL.len()]);

impl Effects {
    pub fn steps_left(&self, effect: Effect) -> u16 {
        self.0[effect as usize]
    }

    pub fn has(&self, effect: Effect) -> bool {
        self.steps_left(effect) > 0
    }

    fn start(&mut self, effect: Effect, tuning: &Tuning) {
        self.0[effect as usize] = tuning.steps_in(effect.millis(tuning)) as u16;
    }

    pub(in crate::games::worms) fn step(&mut self) {
        for left in &mut self.0 {
            *left = left.saturating_sub(1);
        }
    }

    /// What they make of the speed that the keys have set. Opposite effects cancel out.
    pub(in crate::games::worms) fn speed(&self, base: i32, tuning: &Tuning) -> i32 {
        match (self.has(Effect::Fast), self.has(Effect::Slow)) {
            (true, false) => base * tuning.fast_percent / 100,
            (false, true) => base * tuning.slow_percent / 100,
            _ => base,
        }
    }

    pub(in crate::games::worms) fn radius(&self, tuning: &Tuning) -> i32 {
        match (self.has(Effect::Fat), self.has(Effect::Thin)) {
            (true, false) => tuning.max_radius(),
            (false, true) => (tuning.radius * tuning.thin_percent / 100).max(1),
            _ => tuning.radius,
        }
    }
}

impl Worms {
    /// Gives each pickup to every worm that touches it in this step.
    pub(super) fn take_pickups(&mut self, events: &mut Vec<Event>) {
        let reach = i64::from(self.pickup_radius() + self.tuning.radius);
        for slot in 0..MAX_PICKUPS {
            let Some(pickup) = self.state.pickups[slot] else { continue };
            if self.is_shut_out(pickup.at.map(i32::from), 0, self.state.tick) {
                self.state.pickups[slot] = None;
                continue;
            }
            for seat in 0..self.worms.len() {
                let worm = &self.worms[seat];
                if worm.is_alive() && distance_squared(cell_of(worm.at), pickup.at.map(i32::from)) <= reach.pow(2) {
                    let is_first = self.state.pickups[slot].take().is_some();
                    self.apply(pickup.kind.action(), seat, is_first);
                    self.count(seat, Stat::Pickups);
                    events.push(Event::Took(seat, pickup));
                }
            }
        }
    }

    /// `is_first` is false for the second worm to take one pickup in one step.
    fn apply(&mut self, action: PickupAction, taker: Seat, is_first: bool) {
        match action {
            PickupAction::Taker(effect) => self.worms[taker].effects.start(effect, &self.tuning),
            PickupAction::Rivals(effect) => {
                for (seat, worm) in self.worms.iter_mut().enumerate() {
                    if self.teams.side(seat) != self.teams.side(taker) {
                        worm.effects.start(effect, &self.tuning);
                    }
                }
            }
            PickupAction::WipeTrails if !is_first => {}
            PickupAction::WipeTrails => {
                self.state.wipes = self.state.wipes.saturating_add(1);
                match &mut self.ahead {
                    Some(ahead) => ahead.wiped = true,
                    None => self.arena.borrow_mut().wipe(),
                }
            }
            PickupAction::OpenBorder => self.state.open_for = self.tuning.steps_in(self.tuning.open_millis) as u16,
        }
    }

    /// When a pickup is due, tries one random place and kind in each step until both will do.
    pub(super) fn drop_pickup(&mut self, events: &mut Vec<Event>) {
        let pace = if self.tuning.pickup_rain { self.tuning.rain_factor } else { 1 };
        self.state.until_pickup = self.state.until_pickup.saturating_sub(pace as u16);
        if self.state.until_pickup > 0 {
            return;
        }
        let slots = (usize::from(self.tuning.pickup_slots) * pace as usize + self.worms.len() / 3).min(MAX_PICKUPS);
        let Some(slot) = self.state.pickups[..slots].iter().position(Option::is_none) else { return };
        let at = self.size().map(|side| self.state.rng.between(0, side - 1));
        let Some(kind) = PickupKind::draw(&self.tuning, &mut self.state.rng) else { return };
        if self.is_useful(kind.action()) && self.has_room_for_pickup(at) {
            self.state.pickups[slot] = Some(Pickup { at: at.map(|along| along as u16), kind });
            let Tuning { pickup_interval_min_millis: min, pickup_interval_max_millis: max, .. } = self.tuning;
            self.state.until_pickup = self.tuning.steps_in(self.state.rng.between(min, max)) as u16;
            events.push(Event::Appeared(at));
        }
    }

    fn is_useful(&self, action: PickupAction) -> bool {
        match action {
            _ if !action.suits(&self.tuning) => false,
            PickupAction::Taker(_) => true,
            PickupAction::Rivals(_) => self.worms.len() > 1,
            PickupAction::WipeTrails => {
                let lying = self.pickups().filter(|pickup| pickup.kind.action() == action).count() as u8;
                self.state.wipes.saturating_add(lying) < self.tuning.max_wipes
            }
            PickupAction::OpenBorder => !self.is_closing_at(self.state.tick),
        }
    }

    /// Whether a pickup there would lie on clear floor, and apart from every head and every other pickup.
    fn has_room_for_pickup(&self, at @ [x, y]: GridPoint) -> bool {
        let radius = self.pickup_radius();
        let heads = self.worms.iter().map(|worm| cell_of(worm.at));
        let mut others = heads.chain(self.pickups().map(|pickup| pickup.at.map(i32::from)));
        let mut around = (0..9).map(|index| [x + (index % 3 - 1) * radius, y + (index / 3 - 1) * radius]);
        others.all(|other| distance_squared(other, at) > i64::from(3 * radius).pow(2))
            && around.all(|point| self.arena().is_clear(point, false, 0))
            && !self.is_shut_out(at, 3 * radius, self.state.tick)
    }
}
