//! Computer drivers. They follow the course's routes with an analogue stick, each in a lane of its own.
//!
//! A weaker bot has a schedule. Whenever it is ahead of that, it spends the time as a beginner would: it explores a
//! wrong turning, clips a corner, steers too late or dawdles. So its skill means the same in every maze.

use super::flow_field::COST_PER_CELL;
use super::ground::Ground;
use super::input::{HeldKeys, Input};
use super::medals::MedalTimes;
use super::party::Item;
use super::race::Race;
use super::racer::Racer;
use super::terrain::Tile;
use crate::sim::{Angle, Bot, Fixed, Rng, Seat, Setup, Sim, Skill, cell_of, centre_of};

/// A computer player of Maze Race.
pub struct RaceBot {
    seat: Seat,
    /// `None` for a dummy.
    profile: Option<BotProfile>,
    rng: Rng,
    /// From -1 (left of the route) to 1, and where it is drifting.
    lane: Fixed,
    next_lane: Fixed,
    /// The microseconds that it means to take, if it has a schedule.
    schedule: Option<i64>,
    mistake: Mistake,
    /// Steps until the mistake ends, or another may begin.
    mistake_timer: u32,
    think_timer: u32,
    /// Steps for which it has held its item.
    item_timer: u32,
    input: Input,
}

/// How a bot of one skill drives. Times are at a speed factor of 100%.
#[derive(Clone, Copy)]
struct BotProfile {
    /// Sixths of top speed, on straights and in bends.
    straight: i32,
    bend: i32,
    /// How much of the room beside the route it uses.
    sway: Fixed,
    think_millis: u32,
    /// How many times as long as the hard bot it means to take, in thousandths.
    slowness: Option<i64>,
}

/// The mistake that a bot is making.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mistake {
    None,
    /// Follows a passage that leads away from the finish.
    Exploring,
    /// Heads for where the route comes out, whatever is in between.
    Clipping,
    /// Holds the stick where it is.
    Late,
}

/// The milliseconds in hand at which a bot will explore, at which it blunders, and at which it dawdles.
const EXPLORES_AT: i64 = 250;
const BLUNDERS_AT: i64 = 900;
const DAWDLES_AT: i64 = 1400;
/// The milliseconds behind its schedule at which it hurries.
const HURRIES_AT: i64 = 600;

impl BotProfile {
    fn of(skill: Skill) -> Option<Self> {
        let profile = |straight: i32, bend: i32, sway: i32, think_millis: u32, slowness: Option<i64>| {
            Some(Self { straight, bend, sway: Fixed::ratio(sway, 6), think_millis, slowness })
        };
        match skill {
            Skill::Dummy => None,
            Skill::Easy => profile(4, 3, 4, 83, Some(2350)),
            Skill::Normal => profile(5, 4, 3, 50, Some(1500)),
            Skill::Hard => profile(6, 5, 2, 33, None),
        }
    }
}

/// Converts between steps and milliseconds. Time is reckoned by the way covered at top speed, about 4 corridors a
/// second, to suit any tuning.
#[derive(Clone, Copy)]
struct Clock {
    step_micros: u32,
}

impl Clock {
    fn of(race: &Race) -> Self {
        Self { step_micros: (race.rates().stride / race.course().geometry.corridor).0 as u32 * 4 + 1 }
    }

    fn steps(self, millis: u32) -> u32 {
        (millis * 1000 / self.step_micros).max(1)
    }

    fn millis(self, steps: i64) -> i64 {
        steps.saturating_mul(self.step_micros.into()) / 1000
    }
}

impl Bot<Race> for RaceBot {
    fn new(setup: &Setup<Race>, seat: Seat, skill: Skill) -> Self {
        let mut rng = Rng::stream(setup.seed, seat as u64);
        let (lane, form) = (random_lane(&mut rng), i64::from(rng.below(240)) * 2 / 3 - 80);
        let profile = BotProfile::of(skill);
        // Twists that hinder only people cost a bot time too.
        let hindrance = if setup.tuning.is_mirrored || setup.tuning.is_dark { 350 } else { 0 };
        let schedule = profile.and_then(|profile| profile.slowness).and_then(|slowness| {
            let hard_bot = MedalTimes::of(&setup.level)?.hard_bot.as_millis() as i64;
            Some(hard_bot * slowness * (1000 + form + hindrance) / 1000)
        });
        Self {
            seat,
            profile,
            rng,
            lane,
            next_lane: lane,
            schedule,
            mistake: Mistake::None,
            mistake_timer: 0,
            think_timer: 0,
            item_timer: 0,
            input: Input::default(),
        }
    }

    fn input(&mut self, race: &Race) -> Input {
        let Some(racer) = race.racers().get(self.seat).filter(|racer| !racer.is_out()) else {
            return Input::default();
        };
        let Some(profile) = self.profile else {
            return Input::clockwise(HeldKeys { up: true, ..HeldKeys::default() });
        };
        self.mistake_timer = self.mistake_timer.saturating_sub(1);
        self.think_timer = self.think_timer.saturating_sub(1);
        if self.think_timer == 0 {
            self.think_timer = Clock::of(race).steps(profile.think_millis);
            self.input = self.think(race, racer, profile);
        }
        self.item_timer = if racer.kit.item.is_some() { self.item_timer + 1 } else { 0 };
        self.input.mirrored_if(race.tuning().is_mirrored).using_item(self.wants_item(race, racer, profile))
    }
}

impl RaceBot {
    fn think(&mut self, race: &Race, racer: &Racer, mut profile: BotProfile) -> Input {
        let (ground, clock) = (race.course().ground(racer.progress), Clock::of(race));
        let Some(in_hand) = self.millis_in_hand(race) else { return self.follow(race, racer, profile) };
        let exploring = Fixed::ratio(profile.bend, 6);
        if self.mistake_timer == 0 && self.mistake != Mistake::None {
            self.begin(Mistake::None, 900, clock);
        } else if self.mistake_timer == 0 && in_hand > EXPLORES_AT {
            if let Some(way) = wrong_turning(ground, racer) {
                self.begin(Mistake::Exploring, 500 + in_hand.min(4000) as u32 / 2, clock);
                self.think_timer = clock.steps(300);
                return Input::towards(way, exploring, 0);
            }
            if in_hand > BLUNDERS_AT && bend_ahead(ground, racer) > 30 {
                let mistake = if self.rng.chance(2, 3) { Mistake::Clipping } else { Mistake::Late };
                self.begin(mistake, 450, clock);
            }
        }
        let place = racer.arrow.place;
        let blunder = match self.mistake {
            Mistake::None => None,
            Mistake::Exploring => onward_way(ground, racer),
            Mistake::Clipping => Some(Angle::of(centre_of(ground.ahead(cell_of(place), 3 * ground.look())) - place)),
            Mistake::Late => Some(racer.arrow.heading),
        };
        // A wall is a fair price for a mistake, and a hazard or a teleporter is not.
        let reach = race.course().geometry.corridor / 4;
        let is_harmless = |way: &Angle| {
            (1..=4)
                .all(|nth| !matches!(ground.tile(place + way.direction() * (reach * nth)), Tile::Hazard | Tile::Pad(_)))
        };
        if let Some(way) = blunder.filter(is_harmless) {
            return Input::towards(way, exploring, 0);
        }
        if self.mistake != Mistake::None {
            self.mistake_timer = 0;
        }
        let haste = match in_hand {
            _ if in_hand < -HURRIES_AT => 1,
            _ if in_hand > 2 * DAWDLES_AT => -2,
            _ if in_hand > DAWDLES_AT => -1,
            _ => 0,
        };
        profile.straight += haste;
        profile.bend += haste;
        self.follow(race, racer, profile)
    }

    fn begin(&mut self, mistake: Mistake, mean_millis: u32, clock: Clock) {
        self.mistake = mistake;
        self.mistake_timer = clock.steps(mean_millis * 2 / 3 + self.rng.below(mean_millis * 2 / 3));
    }

    /// How far it is ahead of its schedule, if it has one. It begins with a second in hand, so as to end on time.
    fn millis_in_hand(&self, race: &Race) -> Option<i64> {
        let steps = self.schedule? / i64::from(race.rates().race_micros);
        let total = race.course().total_cost().max(1) as i64;
        let due = steps * (total - race.cost_left(self.seat) as i64) / total;
        Some(Clock::of(race).millis(due - i64::from(race.ticks())) + BLUNDERS_AT)
    }

    fn follow(&mut self, race: &Race, racer: &Racer, profile: BotProfile) -> Input {
        if self.rng.chance(1, 40) {
            self.next_lane = random_lane(&mut self.rng);
        }
        self.lane += (self.next_lane - self.lane) / 8;

        let (course, place) = (race.course(), racer.arrow.place);
        let (ground, here) = (course.ground(racer.progress), cell_of(place));
        let far = ground.ahead(here, ground.look());
        let along = centre_of(far) - centre_of(here);
        let room = Fixed::ratio(i32::from(course.routes().clearance.at(far)) - 2, 3).min(course.geometry.corridor / 2);
        let mut in_lane = centre_of(far) + along.rightward() * (room * self.lane * profile.sway / along.length());
        if !course.terrain.is_plain() && ground.tile(in_lane) != course.terrain.tile(far) {
            in_lane = centre_of(far);
        }
        let target = if ground.is_safe(place, in_lane) { in_lane } else { ground.target(place) };

        let sixths = if bend_ahead(ground, racer) < 30 { profile.straight } else { profile.bend };
        // It must get to decide again before it is past the target.
        let safe = (target - place).length() / (race.rates().stride * racer.pace * (self.think_timer as i32 + 2));
        let strength = Fixed::ratio(sixths, 6).min(safe).max(Fixed::ratio(1, 6));
        let heading = Angle::of(target - place);
        if ground.tile(place) != Tile::Ice && !race.tuning().is_icy {
            return Input::towards(heading, strength, 0);
        }
        // On ice it steers against its slide.
        let wanted = heading.direction() * strength;
        let against = wanted + (wanted - racer.velocity()) * Fixed::ratio(3, 2);
        Input::towards(Angle::of(against), against.length().min(strength + Fixed::ratio(1, 6)), 0)
    }

    /// It takes a moment to notice an item, and keeps a Turbo for a straight.
    fn wants_item(&self, race: &Race, racer: &Racer, profile: BotProfile) -> bool {
        let has_waited = |thoughts: u32| self.item_timer > Clock::of(race).steps(profile.think_millis * thoughts);
        match racer.kit.item {
            Some(Item::Turbo) if !has_waited(45) => {
                has_waited(8) && bend_ahead(race.course().ground(racer.progress), racer) < 10
            }
            Some(_) => has_waited(12),
            None => false,
        }
    }
}

fn random_lane(rng: &mut Rng) -> Fixed {
    Fixed(rng.between(-Fixed::ONE.0, Fixed::ONE.0))
}

/// The degrees between the arrow's heading and where the route is a little further on.
fn bend_ahead(ground: Ground, Racer { arrow, .. }: &Racer) -> i32 {
    let beyond = centre_of(ground.ahead(cell_of(arrow.place), 2 * ground.look()));
    (Angle::of(beyond - arrow.place) - arrow.heading).signed().abs() / Angle::DEGREE
}

/// The first of some turns after which the way is open for `reach` and leads away from the finish.
fn way_astray(ground: Ground, Racer { arrow, .. }: &Racer, turns: &[i32], reach: Fixed) -> Option<Angle> {
    let farther = ground.cost_left(cell_of(arrow.place)) + reach.floor() as u64 * u64::from(COST_PER_CELL) / 3;
    turns.iter().map(|&degrees| arrow.heading + Angle::degrees(degrees)).find(|way| {
        let end = arrow.place + way.direction() * reach;
        !ground.blocks(end) && ground.is_safe(arrow.place, end) && ground.cost_left(cell_of(end)) > farther
    })
}

/// A side passage that is not behind the arrow.
fn wrong_turning(ground: Ground, racer: &Racer) -> Option<Angle> {
    way_astray(ground, racer, &[0, 45, -45, 90, -90], ground.course.geometry.corridor * 3 / 2)
}

/// The least turn that leads deeper into a wrong passage. `None` at its end.
fn onward_way(ground: Ground, racer: &Racer) -> Option<Angle> {
    way_astray(ground, racer, &[0, 20, -20, 45, -45, 70, -70, 95, -95], ground.course.geometry.corridor * 2 / 3)
}
