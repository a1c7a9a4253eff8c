//! The rules of a round.

mod pickups;
mod saving;

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use pickups::{Effect, Effects, Pickup, PickupAction, PickupKind};

use super::arena::Arena;
use super::trail::Segment;
use super::{Crash, CrashCause, Input, Level, Maze, Spawn, Teams, Tuning, Worm, spawn, tuning};
use crate::maze_image::GridPoint;
use crate::maze_image::blob::distance_squared;
use crate::sim::{
    Name, Outcome, Placing, PositionalTuning, Rng, Seat, Setup, Sim, SimCommand, SimError, Tick, Tunable, Turn,
    cell_of, checksum_of,
};

const MAX_WORMS: usize = 30;
const MAX_PICKUPS: usize = 8;

/// Something that happened in a step, for sounds and effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Another second of the countdown begins.
    Count,
    Go,
    Crashed(Seat),
    Appeared,
    Took(Seat, Pickup),
}

/// The rules of Worm Race: the state of one round.
pub struct Worms {
    tuning: Tuning,
    teams: Rc<Teams>,
    names: Rc<[Name]>,
    /// Predicted copies share it, and only read it.
    arena: Rc<RefCell<Arena>>,
    state: State,
    worms: Vec<Worm>,
    /// Only in a predicted copy, which paints nothing and so crashes only into what is certain.
    ahead: Option<PredictedTrails>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct State {
    /// Steps of the countdown that are left.
    countdown: u16,
    tick: Tick,
    pickups: [Option<Pickup>; MAX_PICKUPS],
    until_pickup: u16,
    /// Steps for which a pickup keeps the border open.
    open_for: u16,
    wipes: u8,
    rng: Rng,
    /// Once it is over: whether it was played out.
    finished: Option<bool>,
}

/// What a predicted copy has added to the trails, without painting it.
#[derive(Default)]
struct PredictedTrails {
    /// Past the arena's trails, in order.
    segments: Vec<(Seat, Segment)>,
    /// The arena's trails are as good as gone.
    wiped: bool,
}

type Segments = [Option<Segment>; MAX_WORMS];

impl Worms {
    /// As [`Sim::start`], from these places, one for each seat, instead of random ones.
    pub fn start_at(setup: &Setup<Self>, places: &[Spawn]) -> Result<Self, SimError> {
        Ok(Self::placed(setup, Self::empty_arena(setup)?, places))
    }

    fn empty_arena(setup: &Setup<Self>) -> Result<Arena, SimError> {
        let seats = setup.seats()?;
        setup.tuning.check()?;
        let walls = setup.level.maze.as_ref().map(Maze::walls).transpose()?;
        Ok(Arena::new(setup.level.size(&setup.tuning, seats), &setup.tuning, walls.as_ref()))
    }

    fn placed(setup: &Setup<Self>, mut arena: Arena, places: &[Spawn]) -> Self {
        let tuning = setup.tuning;
        let worms: Vec<Worm> = places.iter().map(|&place| Worm::new(place, &tuning, setup.seed)).collect();
        for worm in worms.iter() {
            arena.add_trail(worm.at);
        }
        let state = State {
            countdown: tuning.steps_in(if setup.round == 0 {
                tuning.first_countdown_millis
            } else {
                tuning.later_countdown_millis
            }) as u16,
            tick: 0,
            pickups: [None; MAX_PICKUPS],
            until_pickup: tuning.steps_in(tuning.first_pickup_millis) as u16,
            open_for: 0,
            wipes: 0,
            rng: Rng::stream(setup.seed, 1),
            finished: None,
        };
        let teams = Rc::new(Teams::new(&tuning, &setup.players));
        let names = setup.players.iter().map(|player| player.name.clone()).collect();
        Self { tuning, teams, names, arena: Rc::new(RefCell::new(arena)), state, worms, ahead: None }
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    pub fn teams(&self) -> &Teams {
        &self.teams
    }

    pub fn worms(&self) -> &[Worm] {
        &self.worms
    }

    pub fn name(&self, seat: Seat) -> &str {
        &self.names[seat]
    }

    pub fn size(&self) -> GridPoint {
        self.arena().size
    }

    pub fn pickups(&self) -> impl Iterator<Item = Pickup> {
        self.state.pickups.iter().flatten().copied()
    }

    /// Larger in a large arena, which is seen from further off.
    pub fn pickup_radius(&self) -> i32 {
        let [width, height] = self.size();
        (width.max(height) / 55).max(12)
    }

    pub fn countdown_left(&self) -> Option<Duration> {
        (self.state.countdown > 0).then(|| self.step_time() * self.state.countdown.into())
    }

    pub fn wraps(&self) -> bool {
        self.tuning.wrap || self.state.open_for > 0
    }

    /// How long a pickup will keep the border open.
    pub fn open_for(&self) -> Duration {
        self.step_time() * self.state.open_for.into()
    }

    pub fn wipes(&self) -> u8 {
        self.state.wipes
    }

    pub(super) fn arena(&self) -> Ref<'_, Arena> {
        self.arena.borrow()
    }

    /// What a predicted copy has added to a seat's trail.
    pub(super) fn predicted_segments(&self, seat: Seat) -> impl Iterator<Item = Segment> {
        self.ahead
            .iter()
            .flat_map(|ahead| &ahead.segments)
            .filter(move |(of, _)| *of == seat)
            .map(|&(_, segment)| segment)
    }

    fn count_down(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        for (seat, worm) in self.worms.iter_mut().enumerate() {
            worm.wait(turn.input(seat));
        }
        if (1..=10).any(|second| self.tuning.steps_in(1000 * second) == Tick::from(self.state.countdown)) {
            events.push(Event::Count);
        }
        self.state.countdown -= 1;
        if self.state.countdown == 0 {
            events.push(Event::Go);
        }
    }

    /// The first thing that a worm meets on a segment, and how far along.
    fn first_obstacle(&self, arena: &Arena, seat: Seat, segment: Segment) -> Option<(CrashCause, u16)> {
        let worm = &self.worms[seat];
        let ghost = worm.effects.has(Effect::Ghost) || self.ahead.as_ref().is_some_and(|ahead| ahead.wiped);
        let radius = worm.radius(&self.tuning);
        let mut stops = segment.stops(worm.at, radius);
        stops.find_map(|(middle, gone)| Some((arena.obstacle(seat, middle, radius, segment.wraps, ghost)?, gone)))
    }

    /// Every head is tested against the old arena, then all are painted, then all are tested again. So the
    /// order of seats decides nothing.
    fn move_worms(&mut self, turn: &Turn<Input>) -> [Option<CrashCause>; MAX_WORMS] {
        let (mut segments, mut causes): (Segments, [Option<CrashCause>; MAX_WORMS]) =
            ([None; MAX_WORMS], [None; MAX_WORMS]);
        let (wraps, arena) = (self.wraps(), &mut *self.arena.borrow_mut());
        for seat in 0..self.worms.len() {
            let worm = &mut self.worms[seat];
            if worm.is_alive() {
                worm.steer(turn.input(seat), &self.tuning);
                let radius = if worm.leaves_trail() { worm.radius(&self.tuning) as u8 } else { 0 };
                let segment = Segment { heading: worm.heading, length: worm.speed(&self.tuning) as u16, radius, wraps };
                let met = self.first_obstacle(arena, seat, segment);
                causes[seat] = met.map(|(cause, _)| cause);
                segments[seat] = Some(Segment { length: met.map_or(segment.length, |(_, gone)| gone), ..segment });
            }
        }
        let moves = || segments.iter().enumerate().filter_map(|(seat, segment)| Some((seat, (*segment)?)));
        match &mut self.ahead {
            Some(ahead) => ahead.segments.extend(moves()),
            None => {
                arena.lay(&segments);
                for (seat, segment) in moves() {
                    causes[seat] = causes[seat].or_else(|| Some(self.first_obstacle(arena, seat, segment)?.0));
                }
            }
        }
        for (seat, segment) in moves() {
            self.worms[seat].at = segment.end(self.worms[seat].at, arena.size);
        }
        causes
    }

    /// Each crash pays every other side that still has a worm alive.
    fn resolve_crashes(&mut self, causes: &[Option<CrashCause>], events: &mut Vec<Event>) {
        let crashes = || causes.iter().enumerate().filter_map(|(seat, cause)| Some((seat, (*cause)?)));
        if crashes().next().is_none() {
            return;
        }
        for (seat, cause) in crashes() {
            let cause = if cause == CrashCause::Tangle { self.head_beside(seat).unwrap_or(cause) } else { cause };
            self.worms[seat].crash = Some(Crash { tick: self.state.tick, cause });
            events.push(Event::Crashed(seat));
        }
        let living = self.living_sides();
        for (seat, worm) in self.worms.iter_mut().enumerate() {
            let side = self.teams.side(seat);
            let rivals = crashes().filter(|&(crashed, _)| self.teams.side(crashed) != side).count();
            worm.points = worm.points.saturating_add(if living >> side & 1 != 0 { rivals as u16 } else { 0 });
        }
        if living.count_ones() < self.worms.len().min(2) as u32 {
            self.state.finished = Some(true);
        }
    }

    /// The nearest other head, if it is near enough to be to blame.
    fn head_beside(&self, seat: Seat) -> Option<CrashCause> {
        let gap = |other: &Seat| distance_squared(cell_of(self.worms[seat].at), cell_of(self.worms[*other].at));
        let reach = i64::from(4 * self.tuning.max_radius() + self.tuning.top_speed() / 3);
        let nearest = (0..self.worms.len()).filter(|&other| other != seat).min_by_key(gap);
        nearest.filter(|other| gap(other) <= reach * reach).map(|other| CrashCause::Worm(other as u8))
    }

    /// One bit for each.
    fn living_sides(&self) -> u32 {
        let living = (0..self.worms.len()).filter(|&seat| self.worms[seat].is_alive());
        living.fold(0, |sides, seat| sides | 1 << self.teams.side(seat))
    }
}

impl Sim for Worms {
    const NAME: &'static str = "worms";
    const RULES_VERSION: u16 = 1;
    const MAX_SEATS: usize = MAX_WORMS;
    const FORMAT_1_TUNING: PositionalTuning = tuning::FORMAT_1;

    type Level = Level;
    type Tuning = Tuning;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup<Self>) -> Result<Self, SimError> {
        let arena = Self::empty_arena(setup)?;
        let places = spawn::places(&arena, &setup.tuning, setup.players.len(), &mut Rng::stream(setup.seed, 0))?;
        Ok(Self::placed(setup, arena, &places))
    }

    /// The worm of a player who has left goes straight on.
    fn step(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        if self.state.finished.is_some() {
            return;
        }
        if turn.commands.contains(&SimCommand::End) {
            self.state.finished = Some(false);
        } else if self.state.countdown > 0 {
            self.count_down(turn, events);
        } else {
            self.state.tick = self.state.tick.saturating_add(1);
            let causes = self.move_worms(turn);
            self.resolve_crashes(&causes, events);
            self.state.open_for = self.state.open_for.saturating_sub(1);
            if self.tuning.pickups && self.state.finished.is_none() {
                self.take_pickups(events);
                self.drop_pickup(events);
            }
        }
    }

    fn step_time(&self) -> Duration {
        self.tuning.step_time()
    }

    fn ticks(&self) -> Tick {
        self.state.tick
    }

    fn is_out(&self, seat: Seat) -> bool {
        !self.worms.get(seat).is_some_and(Worm::is_alive)
    }

    fn outcome(&self) -> Option<Outcome> {
        let (finished, seats) = (self.state.finished?, 0..self.worms.len());
        let mut lasted = [0; MAX_WORMS];
        for (seat, worm) in self.worms.iter().enumerate() {
            let side = &mut lasted[self.teams.side(seat)];
            *side = worm.crash.map_or(Tick::MAX, |crash| crash.tick).max(*side);
        }
        let placing = |seat: Seat| {
            let own = lasted[self.teams.side(seat)];
            let ahead = lasted.iter().filter(|&&other| other > own).count();
            Placing {
                place: 1 + ahead as u8,
                won: finished && own == Tick::MAX,
                points: self.worms[seat].points.into(),
            }
        };
        Some(Outcome { finished, placings: seats.map(placing).collect() })
    }

    fn save(&self) -> Vec<u8> {
        self.to_saved()
    }

    fn load(setup: &Setup<Self>, saved: &[u8]) -> Result<Self, SimError> {
        Self::from_saved(setup, saved)
    }

    fn checksum(&self) -> u64 {
        checksum_of(&(&self.state, &self.worms, self.arena().hash))
    }

    fn predict_copy(&self) -> Self {
        let mut predicted = Self {
            teams: Rc::clone(&self.teams),
            names: Rc::clone(&self.names),
            arena: Rc::clone(&self.arena),
            worms: Vec::new(),
            // A second of guessing.
            ahead: Some(PredictedTrails { segments: Vec::with_capacity(64 * self.worms.len()), wiped: false }),
            ..*self
        };
        self.predict_into(&mut predicted);
        predicted
    }

    fn predict_into(&self, predicted: &mut Self) {
        // After a repair the confirmed state has an arena of its own.
        predicted.arena.clone_from(&self.arena);
        predicted.state = self.state;
        predicted.worms.clone_from(&self.worms);
        let ahead = predicted.ahead.get_or_insert_default();
        ahead.segments.clear();
        ahead.segments.extend(self.ahead.iter().flat_map(|own| &own.segments));
        ahead.wiped = self.ahead.as_ref().is_some_and(|own| own.wiped);
    }
}
