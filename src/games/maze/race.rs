//! The rules of a round: the countdown, finishing, places, and when it is over.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::arrow::{Arrow, StepRates};
use super::course::Course;
use super::flow_field::FlowField;
use super::format1;
use super::input::Input;
use super::tuning::Tuning;
use crate::sim::{
    Angle, Fixed, Outcome, Placing, PositionalTuning, Seat, Setup, Sim, SimCommand, SimError, Tick, Tunable, Turn,
    Vec2, cell_of, checksum_of,
};

/// The rules of Maze Race: the state of one race.
#[derive(Clone)]
pub struct Race {
    course: Arc<Course>,
    tuning: Tuning,
    rates: StepRates,
    state: State,
    racers: Vec<Racer>,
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

/// One seat's state in a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Racer {
    pub arrow: Arrow,
    pub hits: u32,
    /// Milliseconds from the start to the finish, without penalties.
    pub finish_millis: Option<u32>,
    /// Its player has left the game.
    pub away: bool,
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
}

/// No race lasts longer, however large its course.
const MAX_SECONDS: u64 = 12 * 3600;

impl Racer {
    fn is_out(&self) -> bool {
        self.away || self.finish_millis.is_some()
    }
}

impl Race {
    pub fn course(&self) -> &Arc<Course> {
        &self.course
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
        self.cost_left(seat) as f32 * self.course.pixels(Fixed::ONE) / FlowField::COST_PER_CELL as f32
    }

    /// The place as things stand, from 1: finishers by time, then the rest by the way left, then by hits.
    pub fn place(&self, seat: Seat) -> u8 {
        let rank = |seat: Seat| {
            let racer = &self.racers[seat];
            let gone = racer.away && racer.finish_millis.is_none();
            (gone, self.time(seat).unwrap_or(Duration::MAX), self.cost_left(seat), racer.hits)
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

    fn cost_left(&self, seat: Seat) -> u32 {
        let racer = &self.racers[seat];
        if racer.finish_millis.is_some() { 0 } else { self.course.flow_field().cost(cell_of(racer.arrow.place)) }
    }

    fn has_finisher(&self) -> bool {
        self.racers.iter().any(|racer| racer.finish_millis.is_some())
    }

    fn apply_command(&mut self, command: SimCommand, events: &mut Vec<Event>) {
        match command {
            SimCommand::Left(seat) | SimCommand::CameBack(seat) => {
                if let Some(racer) = self.racers.get_mut(seat) {
                    racer.away = command == SimCommand::Left(seat);
                    racer.arrow.speed = Fixed::ZERO;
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
            racer.arrow.steer(turn.input(seat), &self.rates);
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
        let mut finishers = 0u32;
        for (seat, racer) in self.racers.iter_mut().enumerate().filter(|(_, racer)| !racer.is_out()) {
            racer.arrow.steer(turn.input(seat), &self.rates);
            let travel = racer.arrow.travel(&self.course, &self.rates);
            if let Some((away, force)) = travel.hit {
                racer.hits = racer.hits.saturating_add(1);
                events.push(Event::Hit { seat, at: racer.arrow.place, away, force });
            }
            if let Some(part) = travel.finished {
                let steps = (u64::from(self.state.ticks) << 16) + part.0 as u64;
                racer.finish_millis = Some(((steps * u64::from(self.tuning.step_micros)) >> 16).div_ceil(1000) as u32);
                racer.arrow.speed = Fixed::ZERO;
                finishers |= 1 << seat;
            }
        }
        self.state.ticks += 1;
        // Places are told after all have moved, so that seat order cannot pick the winner.
        for seat in (0..self.racers.len()).filter(|seat| finishers >> seat & 1 != 0) {
            events.push(Event::Finished { seat, place: self.place(seat) });
            let grace = steps_in(u64::from(self.tuning.closing_seconds) * 1000, &self.tuning).max(self.state.ticks);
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
        let racer = Racer { arrow: Arrow::new(course, &tuning), hits: 0, finish_millis: None, away: false };
        let rates = StepRates::new(course, &tuning, tuning.speed_percent);
        Ok(Self { course: Arc::clone(course), tuning, rates, state, racers: vec![racer; seats] })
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
            let points = if home { self.tuning.points_for(place) } else { 0 };
            Placing { place, won: home && place == 1, points }
        };
        self.state.over.then(|| Outcome {
            finished: self.has_finisher(),
            placings: self.racers.iter().enumerate().map(placing).collect(),
        })
    }

    fn save(&self) -> Vec<u8> {
        postcard::to_stdvec(&(&self.state, &self.racers)).expect("a race is plain data")
    }

    fn load(setup: &Setup<Self>, saved: &[u8]) -> Result<Self, SimError> {
        let fresh = Self::start(setup)?;
        let (state, racers): (State, Vec<Racer>) = postcard::from_bytes(saved)?;
        let possible = racers.len() == fresh.racers.len()
            && racers.iter().all(|racer| racer.arrow.is_valid(&fresh.course))
            && Tuning::SPEED_PERCENT.contains(&state.speed_percent)
            && state.countdown <= fresh.state.countdown
            && state.ticks.max(state.deadline) <= fresh.state.deadline;
        if !possible {
            return Err(SimError("the saved race does not fit its maze".into()));
        }
        Ok(Self { rates: StepRates::new(&fresh.course, &fresh.tuning, state.speed_percent), state, racers, ..fresh })
    }

    fn checksum(&self) -> u64 {
        checksum_of(&(&self.state, &self.racers))
    }

    fn predict_copy(&self) -> Self {
        self.clone()
    }

    fn predict_into(&self, predicted: &mut Self) {
        predicted.state = self.state;
        predicted.rates = self.rates;
        predicted.racers.clone_from(&self.racers);
    }
}
