//! Computer drivers. They follow the course's flow field with an analogue stick, each in a lane of its own,
//! and the weaker ones now and then lose their way or their nerve.

use super::arrow::Arrow;
use super::course::Course;
use super::flow_field::FlowField;
use super::input::{HeldKeys, Input};
use super::race::Race;
use crate::sim::{Angle, Bot, Fixed, Rng, Seat, Setup, Skill, cell_of, centre_of};

/// A computer player of Maze Race.
pub struct RaceBot {
    seat: Seat,
    /// `None` for a dummy.
    profile: Option<BotProfile>,
    rng: Rng,
    /// From -1 (left of the route) to 1, and where it is drifting.
    lane: Fixed,
    next_lane: Fixed,
    mistake: Mistake,
    /// Steps until the mistake ends, or the next begins.
    mistake_timer: u32,
    think_timer: u32,
    input: Input,
}

/// How a bot of one skill drives. Times are at a speed factor of 100%.
#[derive(Clone, Copy)]
struct BotProfile {
    /// Shares of top speed, on straights and in bends.
    straight: Fixed,
    bend: Fixed,
    /// How much of the room beside the route it uses.
    sway: Fixed,
    think_millis: u32,
    /// The mean time between mistakes.
    mistake_interval_millis: Option<u32>,
}

/// The mistake that a bot is making.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mistake {
    None,
    /// Will take the next wrong turning.
    Tempted,
    /// Takes whichever passage looks open.
    Lost,
    /// Holds the stick where it is.
    Late,
}

impl BotProfile {
    fn of(skill: Skill) -> Option<Self> {
        let profile = |straight: i32, bend: i32, sway: i32, think_millis: u32, mistake_interval_millis: Option<u32>| {
            let [straight, bend, sway] = [straight, bend, sway].map(|sixths| Fixed::ratio(sixths, 6));
            Some(Self { straight, bend, sway, think_millis, mistake_interval_millis })
        };
        match skill {
            Skill::Dummy => None,
            Skill::Easy => profile(3, 2, 4, 100, Some(4500)),
            Skill::Normal => profile(5, 3, 3, 66, Some(7000)),
            Skill::Hard => profile(6, 5, 2, 33, None),
        }
    }
}

impl Bot<Race> for RaceBot {
    fn new(setup: &Setup<Race>, seat: Seat, skill: Skill) -> Self {
        let mut rng = Rng::stream(setup.seed, seat as u64);
        let (lane, mistake_timer) = (random_lane(&mut rng), 90 + rng.below(240));
        let (profile, input) = (BotProfile::of(skill), Input::default());
        Self { seat, profile, rng, lane, next_lane: lane, mistake: Mistake::None, mistake_timer, think_timer: 0, input }
    }

    fn input(&mut self, race: &Race) -> Input {
        let Some(racer) = race.racers().get(self.seat).filter(|racer| racer.finish_millis.is_none()) else {
            return Input::default();
        };
        let Some(profile) = self.profile else {
            return Input::clockwise(HeldKeys { up: true, ..HeldKeys::default() });
        };
        // Time is reckoned by the way covered at top speed, about 4 corridors a second, to suit any tuning.
        let step_micros = (race.rates().stride / race.course().geometry.corridor).0 as u32 * 4 + 1;
        let steps = |millis: u32| (millis * 1000 / step_micros).max(1);
        if let (Some(steady), None) = (profile.mistake_interval_millis, race.countdown_left()) {
            self.mistake_timer = self.mistake_timer.saturating_sub(1);
            if self.mistake_timer == 0 {
                let millis = self.next_mistake(steady);
                self.mistake_timer = steps(millis);
            }
        }
        self.think_timer = self.think_timer.saturating_sub(1);
        if self.think_timer == 0 {
            self.think_timer = steps(profile.think_millis);
            if self.mistake == Mistake::Tempted
                && let Some(way) = wrong_turning(race.course(), &racer.arrow)
            {
                self.mistake = Mistake::Lost;
                self.mistake_timer = steps(700 + self.rng.below(1200));
                self.input = Input::towards(way, profile.bend, 0);
                self.think_timer = steps(350);
                return self.input;
            }
            self.input = match self.mistake {
                Mistake::None | Mistake::Tempted => self.follow(race, &racer.arrow, profile),
                Mistake::Lost => Input::towards(most_open_way(race.course(), &racer.arrow), profile.bend, 0),
                Mistake::Late => self.input,
            };
        }
        self.input
    }
}

impl RaceBot {
    /// Begins or ends a mistake, and says for how many milliseconds.
    fn next_mistake(&mut self, mistake_interval_millis: u32) -> u32 {
        let (mistake, mean) = match self.mistake {
            Mistake::None if self.rng.chance(2, 3) => (Mistake::Tempted, 2500),
            Mistake::None => (Mistake::Late, 600),
            _ => (Mistake::None, mistake_interval_millis),
        };
        self.mistake = mistake;
        mean / 2 + self.rng.below(mean)
    }

    fn follow(&mut self, race: &Race, arrow: &Arrow, profile: BotProfile) -> Input {
        if self.rng.chance(1, 40) {
            self.next_lane = random_lane(&mut self.rng);
        }
        self.lane += (self.next_lane - self.lane) / 8;

        let course = race.course();
        let (flow_field, here, corridor) = (course.flow_field(), cell_of(arrow.place), course.geometry.corridor);
        let ahead = |cells: usize| flow_field.route(here).take(cells + 1).last().unwrap_or(here);
        let look = (corridor * Fixed::ratio(3, 4)).floor().max(1) as usize;
        let far = ahead(look);
        let along = centre_of(far) - centre_of(here);
        let room = Fixed::ratio(i32::from(flow_field.clearance.at(far)) - 2, 3).min(corridor / 2);
        let in_lane = centre_of(far) + along.rightward() * (room * self.lane * profile.sway / along.length());

        let nearer = [look, look / 2, look / 4, 1].into_iter().map(|cells| centre_of(ahead(cells.max(1))));
        let mut targets = std::iter::once(in_lane).chain(nearer);
        let target = targets.find(|&target| course.is_clear(arrow.place, target)).unwrap_or(centre_of(here));

        let heading = Angle::of(target - arrow.place);
        let bend = (Angle::of(centre_of(ahead(2 * look)) - arrow.place) - arrow.heading).signed().abs();
        let strength = if bend < 30 * Angle::DEGREE { profile.straight } else { profile.bend };
        // It must get to decide again before it is past the target.
        let safe = (target - arrow.place).length() / (race.rates().stride * (self.think_timer as i32 + 2));
        Input::towards(heading, strength.min(safe).max(Fixed::ratio(1, 6)), 0)
    }
}

fn random_lane(rng: &mut Rng) -> Fixed {
    Fixed(rng.between(-Fixed::ONE.0, Fixed::ONE.0))
}

/// An open way, not behind the arrow, that leads well away from the finish.
fn wrong_turning(course: &Course, arrow: &Arrow) -> Option<Angle> {
    let (flow_field, corridor) = (course.flow_field(), course.geometry.corridor);
    let farther =
        flow_field.cost(cell_of(arrow.place)).saturating_add((corridor.floor() as u32) * FlowField::COST_PER_CELL / 2);
    [0, 45, -45, 90, -90].into_iter().map(|degrees| arrow.heading + Angle::degrees(degrees)).find(|way| {
        let end = arrow.place + way.direction() * (corridor * 3 / 2);
        course.is_clear(arrow.place, end) && flow_field.cost(cell_of(end)) > farther
    })
}

/// Straight on if that is open, or else the least turn that is.
fn most_open_way(course: &Course, arrow: &Arrow) -> Angle {
    let mut ways = [0, 20, -20, 45, -45, 90, -90].into_iter().map(|degrees| arrow.heading + Angle::degrees(degrees));
    let is_open = |way: &Angle| course.is_clear(arrow.place, arrow.place + way.direction() * course.geometry.corridor);
    ways.find(is_open).unwrap_or(arrow.heading)
}
