//! Worm Race's options and balance numbers.

use std::time::Duration;

use super::ArenaKind;
use crate::sim::{Param, PositionalTuning, Tick, Widget};

pub(super) const LONGEST_SIDE: i32 = 2000;
/// How many of the options, from the first, the original game had.
pub(super) const ORIGINAL_OPTIONS: usize = 12;
const TEAM_CHOICES: &[&str] = &["none", "people v bots", "two", "three", "four", "five", "six"];
const MODE_CHOICES: &[&str] = &["last worm", "land grab"];
/// The open arena, a different one in each round, and then each of [`ArenaKind::ALL`].
const ARENA_CHOICES: &[&str] =
    &["open", "mixed", "stone circle", "circuit", "windmills", "orbit", "vault", "ice rink", "pinball", "volcano"];
pub(super) const MAX_STARS: usize = 24;

crate::tuning! {
    /// The numbers of a round that a setting or a later release may change. An option's key is its name in
    /// `game.settings`, and its help says what it is.
    pub struct Tuning {
        speed_min: i32 = Param::new(10..=255, 17).option("SpeedMin", "Speed min", Widget::number(1, ""),
            "The speed at which worms start, in tenths of a pixel a step. It wins over a lower SpeedMax."),
        speed_max: i32 = Param::new(10..=255, 36).option("SpeedMax", "Speed max", Widget::number(1, ""),
            "The top speed, in tenths of a pixel a step."),
        acceleration: i32 = Param::new(1..=255, 1).option("Acceleration", "Acceleration", Widget::number(1, ""),
            "How much the speed changes at a time."),
        continuous_acceleration: bool = Param::switch(true).option(
            "AccelerationMode", "Accelerate continuously", Widget::Switch,
            "On: the speed changes at every step while the key is held. Off: once for each press."),
        rotation: i32 = Param::new(1..=90, 3).option("RotationSpeed", "Rotation", Widget::number(1, "°"),
            "How many degrees a worm turns at a time."),
        continuous_rotation: bool = Param::switch(true).option("RotationMode", "Rotate continuously", Widget::Switch,
            "On: a worm turns at every step while the key is held. Off: once for each press."),
        radius: i32 = Param::new(1..=50, 3).option("WormWidth", "Worm fatness", Widget::number(1, ""),
            "The radius of a worm's body, in pixels."),
        width: i32 = Param::new(0..=LONGEST_SIDE, 0).option("GameAreaWidth", "Area width", Widget::number(50, ""),
            "The arena's width in pixels. 0 sizes it for the players, or for the maze."),
        height: i32 = Param::new(0..=LONGEST_SIDE, 0).option("GameAreaHeight", "Area height", Widget::number(50, ""),
            "The arena's height in pixels. 0 sizes it for the players, or for the maze."),
        start_middle: i32 = Param::new(10..=100, 75).option(
            "StartMiddlePercent", "Starting area", Widget::number(5, "%"),
            "Worms start in this middle share of the width and height. It widens if they do not fit."),
        step_micros: i32 = Param::new(10_000..=100_000, 16_667).option(
            "MovementIntervalUsec", "Step interval", Widget::number(1000, " µs"),
            "Microseconds between steps. Longer is slower."),
        authorize: bool = Param::switch(true).option("AuthorizeNewPlayers", "Authorize new players", Widget::Switch,
            "On: a room's gamemaster is asked about a newcomer who has no code. Off: only the code admits."),

        teams: i32 = Param::new(0..=TEAM_CHOICES.len() as i32 - 1, 0).option(
            "Teams", "Teams", Widget::Choice(TEAM_CHOICES),
            "Seats are dealt to teams in turn. A team scores and wins as one, but every trail kills."),
        wrap: bool = Param::switch(false).option("WrapAround", "Wrap-around border", Widget::Switch,
            "A worm that leaves by one side comes back by the other."),
        gaps: bool = Param::switch(false).option("Gaps", "Gaps in trails", Widget::Switch,
            "Trails break now and then, leaving a way through."),
        pickups: bool = Param::switch(false).option("Pickups", "Pickups", Widget::Switch,
            "Green ones act on you, red ones on your rivals, blue ones on the arena."),
        target: i32 = Param::new(0..=1000, 0).option("TargetScore", "Target score", Widget::number(5, ""),
            "A match ends when one side leads alone with this many points. 0 is five for each rival, or two in \
             a land grab."),
        mode: u8 = Param::new(0..=1, 0).option("Mode", "Goal", Widget::Choice(MODE_CHOICES),
            "Be the last worm alive, or claim the most ground by drawing loops round it."),
        arena: u8 = Param::new(0..=ARENA_CHOICES.len() as i32 - 1, 0).option(
            "Arena", "Arena", Widget::Choice(ARENA_CHOICES),
            "The obstacles, unless a maze is played in. Mixed is another arena in each round."),
        closing_seconds: i32 = Param::new(0..=600, 0).option(
            "ClosingBorder", "Border closes after", Widget::number(5, " s"),
            "The border begins to close in once a round has lasted so many seconds. At 0 it never does."),
        pickup_rain: bool = Param::switch(false).option("PickupRain", "Pickup rain", Widget::Switch,
            "Pickups fall six times as often."),
        mirrored: bool = Param::switch(false).option("Mirrored", "Mirrored steering", Widget::Switch,
            "Left turns right and right turns left, for everybody."),
        dark: bool = Param::switch(false).option("Darkness", "Darkness", Widget::Switch,
            "Only what is near a head can be seen."),
        clear_start: bool = Param::switch(false).option("ClearStart", "Clear start", Widget::Switch,
            "Every worm starts with two seconds of clear way ahead, where the arena has the room."),

        /// The time for which a worm can go straight on from a clear start.
        clear_start_millis: i32 = Param::new(0..=5000, 2000),
        /// The target score for each rival, when `target` is 0.
        target_per_rival: u32 = Param::new(1..=100, 5),
        /// Unless it is 0, the match is of so many rounds and has no target score.
        match_rounds: u32 = Param::new(0..=100, 0),
        first_countdown_millis: i32 = Param::new(0..=10_000, 5000),
        later_countdown_millis: i32 = Param::new(0..=10_000, 2000),
        /// The least and the most pixels of trail between gaps, to which 16 radii are added.
        gap_spacing_min: i32 = Param::new(0..=1000, 100),
        gap_spacing_max: i32 = Param::new(0..=1000, 300),
        /// A gap's length. Its round ends take two radii, so 7 leaves two and a half widths to pass through.
        gap_radii: i32 = Param::new(2..=20, 7),

        /// The time in which the border closes altogether.
        closing_millis: i32 = Param::new(1000..=120_000, 40_000),

        /// The length of a land grab, its target score for each rival, and the time that a crash costs in it.
        land_millis: i32 = Param::new(5000..=600_000, 45_000),
        land_target_per_rival: u32 = Param::new(1..=100, 2),
        comeback_millis: i32 = millis(2000),
        /// The radius of the ground that a worm starts on, in pixels.
        home_radius: i32 = Param::new(12..=100, 30),
        /// How many squares of its edge a side's ground loses when a rival cuts a tail.
        crumbling: u8 = Param::new(0..=10, 2),

        /// How many stars lie in the arena. The round ends when the last is taken.
        stars: u8 = Param::new(0..=MAX_STARS as i32, 0),
        /// Unless it is 0, this replaces the round's seed, so that every attempt at a challenge begins alike.
        fixed_seed: u16 = Param::new(0..=65_535, 0),
        /// The challenge that is being played, counted from 1. The rules do not read it.
        challenge: u8 = Param::new(0..=255, 0),

        /// How many times as often pickups fall in a pickup rain.
        rain_factor: i32 = Param::new(1..=20, 6),
        first_pickup_millis: i32 = millis(1000),
        pickup_interval_min_millis: i32 = millis(1500),
        pickup_interval_max_millis: i32 = millis(4000),
        /// How many pickups can lie in the arena, before one is added for every three worms.
        pickup_slots: u8 = Param::new(1..=8, 3),
        /// The most wipes in a round, so that every round ends.
        max_wipes: u8 = Param::new(0..=10, 2),
        fast_percent: i32 = Param::new(100..=200, 160),
        slow_percent: i32 = Param::new(30..=100, 60),
        fat_percent: i32 = Param::new(100..=200, 200),
        thin_percent: i32 = Param::new(10..=100, 50),
        fast_millis: i32 = millis(3500),
        slow_millis: i32 = millis(5000),
        thin_millis: i32 = millis(10_000),
        fat_millis: i32 = millis(6000),
        ghost_millis: i32 = millis(5000),
        reversed_millis: i32 = millis(3500),
        open_millis: i32 = millis(8000),

        turbo_weight: u32 = weight(1),
        brake_weight: u32 = weight(1),
        thin_weight: u32 = weight(1),
        ghost_weight: u32 = weight(1),
        rush_weight: u32 = weight(1),
        freeze_weight: u32 = weight(1),
        fatten_weight: u32 = weight(1),
        reverse_weight: u32 = weight(1),
        wipe_weight: u32 = weight(1),
        open_weight: u32 = weight(1),
    }
}

const fn millis(legacy: i32) -> Param {
    Param::new(100..=60_000, legacy)
}

/// How often a pickup appears, against the others. A new pickup's legacy weight is 0, which keeps it out of old replays.
const fn weight(legacy: i32) -> Param {
    Param::new(0..=100, legacy)
}

/// The values in the order in which replay format 1 stored them. It is frozen.
#[rustfmt::skip]
pub(super) const FORMAT_1: PositionalTuning = PositionalTuning::Signed(&[
    "speed_min", "speed_max", "acceleration", "continuous_acceleration", "rotation", "continuous_rotation", "radius",
    "width", "height", "start_middle", "step_micros", "authorize", "gaps", "pickups", "wrap", "teams", "target",
]);

impl Tuning {
    /// The values of `mode`.
    pub const LAST_WORM: u8 = 0;
    pub const LAND_GRAB: u8 = 1;
    /// The values of `arena` that name no one arena.
    pub const OPEN_ARENA: u8 = 0;
    pub const MIXED_ARENAS: u8 = 1;

    /// The default rules as a Party.
    pub fn party() -> Self {
        Self::default().as_party()
    }

    /// These rules with gaps, pickups, obstacles, clear starts and a closing border.
    pub fn as_party(self) -> Self {
        Self {
            mode: Self::LAST_WORM,
            gaps: true,
            pickups: true,
            clear_start: true,
            arena: self.arena.max(Self::MIXED_ARENAS),
            closing_seconds: if self.closing_seconds == 0 { 25 } else { self.closing_seconds },
            ..self
        }
    }

    /// A Party that is played for ground.
    pub fn as_land_grab(self) -> Self {
        Self { mode: Self::LAND_GRAB, ..self.as_party() }
    }

    /// These rules with nothing that the original lacked.
    pub fn as_classic(self) -> Self {
        Self {
            mode: Self::LAST_WORM,
            gaps: false,
            pickups: false,
            wrap: false,
            teams: 0,
            arena: Self::OPEN_ARENA,
            closing_seconds: 0,
            pickup_rain: false,
            mirrored: false,
            dark: false,
            clear_start: false,
            ..self
        }
    }

    /// These rules in one arena.
    pub fn in_arena(self, kind: ArenaKind) -> Self {
        Self { arena: Self::MIXED_ARENAS + 1 + kind as u8, ..self }
    }

    /// The arena that `arena` names, if it names one.
    pub fn named_arena(&self) -> Option<ArenaKind> {
        ArenaKind::ALL.into_iter().find(|&kind| self.in_arena(kind).arena == self.arena)
    }

    pub fn is_land_grab(&self) -> bool {
        self.mode == Self::LAND_GRAB
    }

    pub fn has_pickups(&self) -> bool {
        self.pickups || self.pickup_rain
    }

    /// The step after which the border closes in, if it ever does.
    pub fn closing_tick(&self) -> Option<Tick> {
        (self.closing_seconds > 0 && !self.is_land_grab()).then(|| self.steps_in(1000 * self.closing_seconds))
    }

    pub fn step_time(&self) -> Duration {
        Duration::from_micros(self.step_micros as u64)
    }

    /// The whole number of steps that is nearest to a time.
    pub fn steps_in(&self, millis: i32) -> Tick {
        ((millis * 1000 + self.step_micros / 2) / self.step_micros) as Tick
    }

    /// The pixels that a worm covers in a time, at its starting speed.
    pub fn travel_in(&self, millis: i32) -> i32 {
        self.speed_min * self.steps_in(millis) as i32 / 10
    }

    pub fn top_speed(&self) -> i32 {
        self.speed_max.max(self.speed_min)
    }

    /// The largest radius that a worm can have.
    pub fn max_radius(&self) -> i32 {
        if self.has_pickups() { self.radius * self.fat_percent / 100 } else { self.radius }
    }
}
