//! Computer drivers. They follow the course's guide with an analogue stick, each in a lane of its own,
//! and the weaker ones now and then lose their way or their nerve.

use super::arrow::Arrow;
use super::course::Course;
use super::guide::Guide;
use super::input::{Held, Input};
use super::race::Race;
use crate::sim::{Angle, Bot, Fixed, Rng, Seat, Setup, Skill, cell_of, centre_of};

pub struct Driver {
    seat: Seat,
    /// `None` for a dummy.
    manner: Option<Manner>,
    random: Rng,
    /// From -1 (left of the route) to 1, and where it is drifting.
    lane: Fixed,
    next_lane: Fixed,
    lapse: Lapse,
    /// Steps until the lapse ends, or the next begins.
    lapse_in: u32,
    think_in: u32,
    input: Input,
}

/// Times are at a speed factor of 100%.
#[derive(Clone, Copy)]
struct Manner {
    /// Shares of top speed, on straights and in bends.
    straight: Fixed,
    bend: Fixed,
    /// How much of the room beside the route it uses.
    sway: Fixed,
    think_millis: u32,
    /// The mean time between lapses.
    steady_millis: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lapse {
    None,
    /// Will take the next wrong turning.
    Tempted,
    /// Takes whichever passage looks open.
    Lost,
    /// Holds the stick where it is.
    Late,
}

impl Manner {
    fn of(skill: Skill) -> Option<Self> {
        let manner = |straight: i32, bend: i32, sway: i32, think_millis: u32, steady_millis: Option<u32>| {
            let [straight, bend, sway] = [straight, bend, sway].map(|sixths| Fixed::ratio(sixths, 6));
            Some(Self { straight, bend, sway, think_millis, steady_millis })
        };
        match skill {
            Skill::Dummy => None,
            Skill::Easy => manner(3, 2, 4, 100, Some(4500)),
            Skill::Normal => manner(5, 3, 3, 66, Some(7000)),
            Skill::Hard => manner(6, 5, 2, 33, None),
        }
    }
}

impl Bot<Race> for Driver {
    fn new(setup: &Setup<Race>, seat: Seat, skill: Skill) -> Self {
        let mut random = Rng::stream(setup.seed, seat as u64);
        let (lane, lapse_in) = (any_lane(&mut random), 90 + random.below(240));
        let (manner, input) = (Manner::of(skill), Input::default());
        Self { seat, manner, random, lane, next_lane: lane, lapse: Lapse::None, lapse_in, think_in: 0, input }
    }

    fn input(&mut self, race: &Race) -> Input {
        let Some(racer) = race.racers().get(self.seat).filter(|racer| racer.finish_millis.is_none()) else {
            return Input::default();
        };
        let Some(manner) = self.manner else {
            return Input::clockwise(Held { up: true, ..Held::default() });
        };
        // Time is reckoned by the way covered at top speed, about 4 corridors a second, to suit any tuning.
        let step_micros = (race.rates().stride / race.course().plan.corridor).0 as u32 * 4 + 1;
        let steps = |millis: u32| (millis * 1000 / step_micros).max(1);
        if let (Some(steady), None) = (manner.steady_millis, race.countdown_left()) {
            self.lapse_in = self.lapse_in.saturating_sub(1);
            if self.lapse_in == 0 {
                let millis = self.next_lapse(steady);
                self.lapse_in = steps(millis);
            }
        }
        self.think_in = self.think_in.saturating_sub(1);
        if self.think_in == 0 {
            self.think_in = steps(manner.think_millis);
            if self.lapse == Lapse::Tempted
                && let Some(way) = wrong_turning(race.course(), &racer.arrow)
            {
                (self.lapse, self.lapse_in) = (Lapse::Lost, steps(700 + self.random.below(1200)));
                (self.input, self.think_in) = (Input::towards(way, manner.bend, 0), steps(350));
                return self.input;
            }
            self.input = match self.lapse {
                Lapse::None | Lapse::Tempted => self.follow(race, &racer.arrow, manner),
                Lapse::Lost => Input::towards(most_open_way(race.course(), &racer.arrow), manner.bend, 0),
                Lapse::Late => self.input,
            };
        }
        self.input
    }
}

impl Driver {
    /// Begins or ends a lapse, and says for how many milliseconds.
    fn next_lapse(&mut self, steady_millis: u32) -> u32 {
        let (lapse, mean) = match self.lapse {
            Lapse::None if self.random.chance(2, 3) => (Lapse::Tempted, 2500),
            Lapse::None => (Lapse::Late, 600),
            _ => (Lapse::None, steady_millis),
        };
        self.lapse = lapse;
        mean / 2 + self.random.below(mean)
    }

    fn follow(&mut self, race: &Race, arrow: &Arrow, manner: Manner) -> Input {
        if self.random.chance(1, 40) {
            self.next_lane = any_lane(&mut self.random);
        }
        self.lane += (self.next_lane - self.lane) / 8;

        let course = race.course();
        let (guide, here, corridor) = (course.guide(), cell_of(arrow.place), course.plan.corridor);
        let ahead = |cells: usize| guide.route(here).take(cells + 1).last().unwrap_or(here);
        let look = (corridor * Fixed::ratio(3, 4)).floor().max(1) as usize;
        let far = ahead(look);
        let along = centre_of(far) - centre_of(here);
        let room = Fixed::ratio(i32::from(guide.clearance.at(far)) - 2, 3).min(corridor / 2);
        let in_lane = centre_of(far) + along.rightward() * (room * self.lane * manner.sway / along.length());

        let nearer = [look, look / 2, look / 4, 1].into_iter().map(|cells| centre_of(ahead(cells.max(1))));
        let mut targets = std::iter::once(in_lane).chain(nearer);
        let target = targets.find(|&target| course.is_clear(arrow.place, target)).unwrap_or(centre_of(here));

        let heading = Angle::of(target - arrow.place);
        let bend = (Angle::of(centre_of(ahead(2 * look)) - arrow.place) - arrow.heading).signed().abs();
        let strength = if bend < 30 * Angle::DEGREE { manner.straight } else { manner.bend };
        // It must get to decide again before it is past the target.
        let safe = (target - arrow.place).length() / (race.rates().stride * (self.think_in as i32 + 2));
        Input::towards(heading, strength.min(safe).max(Fixed::ratio(1, 6)), 0)
    }
}

fn any_lane(random: &mut Rng) -> Fixed {
    Fixed(random.between(-Fixed::ONE.0, Fixed::ONE.0))
}

/// An open way, not behind the arrow, that leads well away from the finish.
fn wrong_turning(course: &Course, arrow: &Arrow) -> Option<Angle> {
    let (guide, corridor) = (course.guide(), course.plan.corridor);
    let farther =
        guide.effort(cell_of(arrow.place)).saturating_add((corridor.floor() as u32) * Guide::EFFORT_PER_CELL / 2);
    [0, 45, -45, 90, -90].into_iter().map(|degrees| arrow.heading + Angle::degrees(degrees)).find(|way| {
        let end = arrow.place + way.direction() * (corridor * 3 / 2);
        course.is_clear(arrow.place, end) && guide.effort(cell_of(end)) > farther
    })
}

/// Straight on if that is open, or else the least turn that is.
fn most_open_way(course: &Course, arrow: &Arrow) -> Angle {
    let mut ways = [0, 20, -20, 45, -45, 90, -90].into_iter().map(|degrees| arrow.heading + Angle::degrees(degrees));
    let is_open = |way: &Angle| course.is_clear(arrow.place, arrow.place + way.direction() * course.plan.corridor);
    ways.find(is_open).unwrap_or(arrow.heading)
}
