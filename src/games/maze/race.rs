//! The rules of a round: the countdown, finishing, places, and when it is over.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::arrow::{Arrow, StepRates};
use super::course::Course;
use super::flow_field::COST_PER_CELL;
use super::format1;
use super::input::Input;
use super::party::{Item, Party};
use super::racer::Racer;
use super::terrain::Tile;
use super::tuning::Tuning;
use crate::sim::{
    Angle, AtMost, Fixed, Layout, Outcome, Placing, PositionalTuning, Rng, Seat, Setup, Sim, SimCommand, SimError,
    Tick, Tunable, Turn, Vec2, checksum_of,
};

/// The rules of Maze Race: the state of one race.
#[derive(Clone)]
pub struct Race {
    course: Arc<Course>,
    tuning: Tuning,
    rates: StepRates,
    state: State,
    racers: Vec<Racer>,
    /// `None` under Classic rules.
    party: Option<Arc<Party>>,
    /// Only Party rules draw from it.
    rng: Rng,
}

/// The parts of a race that one step does not change.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub course: &'a Course,
    pub tuning: &'a Tuning,
    pub rates: &'a StepRates,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct State {
    /// Steps until the start.
    countdown: Tick,
    ticks: Tick,
    /// The tick at which the race closes.
    deadline: Tick,
    speed_percent: u32,
    speed_changed: bool,
    given_up: bool,
    over: bool,
}

/// Something that happened in a step, for sounds and effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// This many whole seconds of the countdown are left.
    Count(u32),
    Go,
    /// `away` points out of the wall, and `force` is the share of top speed that was lost.
    Hit {
        seat: Seat,
        at: Vec2,
        away: Angle,
        force: Fixed,
    },
    Finished {
        seat: Seat,
        place: u8,
    },
    /// The new speed factor, in percent.
    Speed(u32),
    /// An arrow has run on to mud, ice or a boost, taken a key or passed a checkpoint.
    Entered {
        seat: Seat,
        tile: Tile,
    },
    /// A lap is done, and another begins.
    Lap {
        seat: Seat,
    },
    /// A hazard has sent an arrow back.
    Fell {
        seat: Seat,
        at: Vec2,
    },
    Teleported {
        seat: Seat,
        from: Vec2,
    },
    Bumped {
        seats: [Seat; 2],
        at: Vec2,
    },
    Took {
        seat: Seat,
        item: Item,
    },
    Used {
        seat: Seat,
        item: Item,
    },
    /// Another's item has reached an arrow, which may have been spared.
    Struck {
        seat: Seat,
        item: Item,
        is_spared: bool,
    },
    KnockedOut {
        seat: Seat,
    },
}

/// No race lasts longer, however large its course.
const MAX_SECONDS: u64 = 12 * 3600;

impl Race {
    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// The pickups and the gates, under Party rules.
    pub fn party(&self) -> Option<&Party> {
        self.party.as_deref()
    }

    /// One for each seat.
    pub fn racers(&self) -> &[Racer] {
        &self.racers
    }

    /// In the picture's pixels.
    pub fn position(&self, seat: Seat) -> [f32; 2] {
        self.course.in_picture(self.racers[seat].arrow.place)
    }

    /// `None` once the race has begun.
    pub fn countdown_left(&self) -> Option<Duration> {
        (self.state.countdown > 0).then(|| self.step_time() * self.state.countdown)
    }

    pub fn elapsed(&self) -> Duration {
        self.step_time() * self.state.ticks
    }

    /// How long those still racing have, once someone has finished or in the last minute.
    pub fn closing_left(&self) -> Option<Duration> {
        let left = self.step_time() * self.state.deadline.saturating_sub(self.state.ticks);
        (!self.state.over && (self.has_finisher() || left.as_secs() < 60)).then_some(left)
    }

    /// The finishing time with its penalties.
    pub fn time(&self, seat: Seat) -> Option<Duration> {
        let millis = self.racers[seat].finish_millis?;
        Some(Duration::from_millis(millis.into()) + self.penalty(seat))
    }

    pub fn penalty(&self, seat: Seat) -> Duration {
        Duration::from_millis(self.tuning.hit_penalty_millis.into()) * self.racers[seat].hits
    }

    /// About how many of the picture's pixels are left along the route. It only falls along the route,
    /// so it compares two arrows truly.
    pub fn remaining(&self, seat: Seat) -> f32 {
        self.cost_left(seat) as f32 * self.course.pixels(Fixed::ONE) / COST_PER_CELL as f32
    }

    /// How much of the route a seat has put behind it, from 0 to 100.
    pub fn percent_done(&self, seat: Seat) -> u32 {
        let total = self.course.total_cost().max(1);
        (total.saturating_sub(self.cost_left(seat)) * 100 / total) as u32
    }

    /// The place as things stand, from 1: finishers by time, then the rest by the way left, then by hits.
    /// Those who were knocked out come after them, the first to go last.
    pub fn place(&self, seat: Seat) -> u8 {
        let rank = |seat: Seat| {
            let racer = &self.racers[seat];
            let gone = racer.away && racer.finish_millis.is_none();
            (gone, racer.kit.knocked_out, self.time(seat).unwrap_or(Duration::MAX), self.cost_left(seat), racer.hits)
        };
        let own = rank(seat);
        1 + (0..self.racers.len()).filter(|&other| other != seat && rank(other) < own).count() as u8
    }

    pub fn speed_percent(&self) -> u32 {
        self.state.speed_percent
    }

    /// Whether the speed factor was changed in this race, which then sets no record.
    pub fn speed_changed(&self) -> bool {
        self.state.speed_changed
    }

    pub(super) fn rates(&self) -> &StepRates {
        &self.rates
    }

    pub(super) fn cost_left(&self, seat: Seat) -> u64 {
        self.racers[seat].cost_left(&self.course)
    }

    /// Under Party rules, those who do not finish get as much of their place's points as they did of the route.
    fn points(&self, seat: Seat, place: u8) -> u32 {
        let (racer, points) = (&self.racers[seat], self.tuning.points_for(place));
        let is_called_off = self.state.given_up && !self.has_finisher();
        if racer.finish_millis.is_some() {
            points
        } else if self.party.is_none() || racer.away || is_called_off {
            0
        } else if racer.kit.knocked_out.is_some() {
            points
        } else {
            (points * self.percent_done(seat)).div_ceil(100)
        }
    }

    fn has_finisher(&self) -> bool {
        self.racers.iter().any(|racer| racer.finish_millis.is_some())
    }

    fn apply_command(&mut self, command: SimCommand, events: &mut Vec<Event>) {
        match command {
            SimCommand::Left(seat) | SimCommand::CameBack(seat) => {
                if let Some(racer) = self.racers.get_mut(seat) {
                    racer.away = command == SimCommand::Left(seat);
                    racer.stop();
                }
            }
            SimCommand::Faster => self.change_speed(self.state.speed_percent + Tuning::SPEED_NOTCH, events),
            SimCommand::Slower => self.change_speed(self.state.speed_percent - Tuning::SPEED_NOTCH, events),
            SimCommand::End => self.state.given_up = true,
        }
    }

    fn change_speed(&mut self, percent: u32, events: &mut Vec<Event>) {
        let percent = percent.clamp(*Tuning::SPEED_PERCENT.start(), *Tuning::SPEED_PERCENT.end());
        self.state.speed_changed |= percent != self.state.speed_percent;
        self.state.speed_percent = percent;
        self.rates = StepRates::new(&self.course, &self.tuning, percent);
        events.push(Event::Speed(percent));
    }

    /// Players may turn on the spot, which also shows them which arrow is theirs.
    fn count_down(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        for (seat, racer) in self.racers.iter_mut().enumerate() {
            racer.arrow.steer(turn.input(seat).mirrored_if(self.tuning.is_mirrored), &self.rates);
            racer.arrow.speed = Fixed::ZERO;
        }
        let seconds = |steps: Tick| (u64::from(steps) * u64::from(self.tuning.step_micros) / 1_000_000) as u32 + 1;
        let before = seconds(self.state.countdown);
        self.state.countdown -= 1;
        match seconds(self.state.countdown) {
            _ if self.state.countdown == 0 => events.push(Event::Go),
            left if left < before => events.push(Event::Count(left)),
            _ => {}
        }
    }

    fn run(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        let rules = Rules { course: &self.course, tuning: &self.tuning, rates: &self.rates };
        if let Some(party) = &self.party {
            party.before_moving(&mut self.racers, turn, rules, events);
        }
        let mut finishers = 0u32;
        for (seat, racer) in self.racers.iter_mut().enumerate().filter(|(_, racer)| !racer.is_out()) {
            if let Some(part) = racer.drive(seat, turn.input(seat), rules, events) {
                let steps = (u64::from(self.state.ticks) << 16) + part.0 as u64;
                racer.finish_millis = Some(((steps * u64::from(self.tuning.step_micros)) >> 16).div_ceil(1000) as u32);
                finishers |= 1 << seat;
            }
        }
        if let Some(party) = &self.party {
            party.after_moving(&mut self.racers, &mut self.rng, rules, events);
        }
        self.state.ticks += 1;
        // Places are told after all have moved, so that seat order cannot pick the winner.
        for seat in (0..self.racers.len()).filter(|seat| finishers >> seat & 1 != 0) {
            events.push(Event::Finished { seat, place: self.place(seat) });
            let grace = steps_in(u64::from(self.tuning.closing_seconds) * 1000, &self.tuning).max(self.state.ticks);
            self.state.deadline = self.state.deadline.min(self.state.ticks + grace);
        }
        let racing = self.racers.iter().filter(|racer| !racer.is_out());
        if self.tuning.last_racer_seconds > 0 && self.has_finisher() && racing.count() == 1 {
            let grace = steps_in(u64::from(self.tuning.last_racer_seconds) * 1000, &self.tuning);
            self.state.deadline = self.state.deadline.min(self.state.ticks + grace);
        }
    }
}

fn steps_in(millis: u64, tuning: &Tuning) -> Tick {
    (millis * 1000).div_ceil(tuning.step_micros.into()) as Tick
}

impl Sim for Race {
    const NAME: &'static str = "maze";
    const RULES_VERSION: u16 = 1;
    const MAX_SEATS: usize = 30;
    /// A level and an input of layout 1 have the same bytes in layout 2.
    const LAYOUT: Layout = Layout { level: 2, input: 2, state: 1 };
    const FORMAT_1_TUNING: PositionalTuning = PositionalTuning::Unsigned(&format1::TUNING);

    type Level = Course;
    type Tuning = Tuning;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup<Self>) -> Result<Self, SimError> {
        let (seats, course, tuning) = (setup.seats()?, &setup.level, setup.tuning);
        tuning.check()?;
        let countdown_millis = u64::from(tuning.countdown_millis) * if setup.round == 0 { 3 } else { 2 } / 3;
        let area = (course.walls.width() * course.walls.height()) as u64;
        let seconds =
            u64::from(tuning.time_limit_seconds) + area / (course.geometry.corridor.floor().max(1) as u64).pow(2);
        let state = State {
            countdown: steps_in(countdown_millis, &tuning),
            ticks: 0,
            deadline: steps_in(seconds.min(MAX_SECONDS) * 1000, &tuning),
            speed_percent: tuning.speed_percent,
            speed_changed: false,
            given_up: false,
            over: false,
        };
        let mut rng = Rng::new(setup.seed);
        let (party, racers) = if tuning.mode == Tuning::CLASSIC || seats == 1 {
            (None, vec![Racer::new(Arrow::new(course.start(), course.geometry.heading, &tuning)); seats])
        } else {
            let (party, racers) = Party::start(course, &tuning, seats, &mut rng);
            (Some(Arc::new(party)), racers)
        };
        let rates = StepRates::new(course, &tuning, tuning.speed_percent);
        Ok(Self { course: Arc::clone(course), tuning, rates, state, racers, party, rng })
    }

    fn step(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        if self.state.over {
            return;
        }
        for &command in &turn.commands {
            self.apply_command(command, events);
        }
        if self.state.countdown > 0 {
            self.count_down(turn, events);
        } else {
            self.run(turn, events);
        }
        let State { given_up, ticks, deadline, .. } = self.state;
        self.state.over = given_up || ticks >= deadline || self.racers.iter().all(Racer::is_out);
    }

    fn step_time(&self) -> Duration {
        Duration::from_micros(self.tuning.step_micros.into())
    }

    fn ticks(&self) -> Tick {
        self.state.ticks
    }

    fn is_out(&self, seat: Seat) -> bool {
        self.state.over || self.racers.get(seat).is_none_or(Racer::is_out)
    }

    /// A race counts as finished if anyone got home, even if the rest were not waited for.
    fn outcome(&self) -> Option<Outcome> {
        let placing = |(seat, racer): (Seat, &Racer)| {
            let (place, home) = (self.place(seat), racer.finish_millis.is_some());
            Placing { place, won: home && place == 1, points: self.points(seat, place) }
        };
        self.state.over.then(|| Outcome {
            finished: self.has_finisher(),
            placings: self.racers.iter().enumerate().map(placing).collect(),
        })
    }

    fn save(&self) -> Vec<u8> {
        postcard::to_stdvec(&(&self.state, &self.racers, &self.rng)).expect("a race is plain data")
    }

    fn load(setup: &Setup<Self>, saved: &[u8]) -> Result<Self, SimError> {
        let fresh = Self::start(setup)?;
        let (state, AtMost(racers), rng): (State, AtMost<Racer, { Self::MAX_SEATS }>, Rng) =
            postcard::from_bytes(saved)?;
        let possible = racers.len() == fresh.racers.len()
            && racers.iter().all(|racer| racer.is_valid(&fresh.course, racers.len()))
            && Tuning::SPEED_PERCENT.contains(&state.speed_percent)
            && state.countdown <= fresh.state.countdown
            && state.ticks.max(state.deadline) <= fresh.state.deadline;
        if !possible {
            return Err(SimError("the saved race does not fit its maze".into()));
        }
        Ok(Self {
            rates: StepRates::new(&fresh.course, &fresh.tuning, state.speed_percent),
            state,
            racers,
            rng,
            ..fresh
        })
    }

    fn checksum(&self) -> u64 {
        if self.party.is_none() && self.course.terrain.is_plain() {
            return checksum_of(&(&self.state, format1::PlainRacers(&self.racers)));
        }
        checksum_of(&(&self.state, &self.racers, &self.rng))
    }

    fn predict_copy(&self) -> Self {
        self.clone()
    }

    fn predict_into(&self, predicted: &mut Self) {
        predicted.state = self.state;
        predicted.rates = self.rates;
        predicted.rng = self.rng;
        predicted.racers.clone_from(&self.racers);
    }
}
