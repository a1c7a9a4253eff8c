//! The rules of a round.

mod border;
mod land_grab;
mod pickups;
mod saving;
mod stars;
mod stats;

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use pickups::{Effect, Effects, Pickup, PickupAction, PickupKind};
use stats::Stats;
pub use stats::{AWARDS, Stat};

use super::arena::Arena;
use super::ground::Ground;
use super::trail::Segment;
use super::{ArenaKind, Crash, CrashCause, Input, Level, Maze, Spawn, Teams, Tuning, Worm, spawn, tuning};
use crate::maze_image::GridPoint;
use crate::maze_image::blob::distance_squared;
use crate::sim::{
    Name, Outcome, Placing, PositionalTuning, Rng, Seat, Setup, Sim, SimCommand, SimError, Tick, Tunable, Turn, Vec2,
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
    /// A pickup has fallen here.
    Appeared(GridPoint),
    Took(Seat, Pickup),
    TookStar(GridPoint),
    NearMiss(Seat),
    /// In each step of a near miss: on the worm's left if negative.
    Grazing(Seat, i32),
    /// A worm has something close on both sides.
    Threaded(Seat),
    /// The border is about to close in.
    BorderClosing,
    /// A loop has won so many thousandths of the ground.
    Claimed(Seat, u32),
    CameBack(Seat),
}

/// The rules of Worm Race: the state of one round.
pub struct Worms {
    tuning: Tuning,
    teams: Rc<Teams>,
    names: Rc<[Name]>,
    /// Predicted copies share it, and only read it.
    arena: Rc<RefCell<Arena>>,
    /// Only in a land grab. It is shared in the same way.
    ground: Option<Rc<RefCell<Ground>>>,
    size: GridPoint,
    /// The step after which the border closes in.
    closing: Option<Tick>,
    stars: Rc<[GridPoint]>,
    /// A bit for each of `stars`.
    stars_taken: u32,
    state: State,
    worms: Vec<Worm>,
    /// Where each worm started, or in a land grab will start again.
    homes: Vec<Spawn>,
    /// Empty in a predicted copy.
    stats: Vec<Stats>,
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
/// What each seat has crashed into in this step.
type Causes = [Option<CrashCause>; MAX_WORMS];

/// How the living worms moved in one step.
#[derive(Default)]
struct Moves {
    from: [Vec2; MAX_WORMS],
    segments: Segments,
}

impl Moves {
    fn iter(&self) -> impl Iterator<Item = (Seat, Vec2, Segment)> {
        self.segments.iter().enumerate().filter_map(|(seat, segment)| Some((seat, self.from[seat], (*segment)?)))
    }
}

/// The seed of all that is random in a round's rules.
fn seed_of(setup: &Setup<Worms>) -> u64 {
    if setup.tuning.fixed_seed == 0 { setup.seed } else { setup.tuning.fixed_seed.into() }
}

impl Worms {
    /// As [`Sim::start`], from these places, one for each seat, instead of random ones.
    pub fn start_at(setup: &Setup<Self>, places: &[Spawn]) -> Result<Self, SimError> {
        Ok(Self::placed(setup, Self::empty_arena(setup)?, places))
    }

    fn empty_arena(setup: &Setup<Self>) -> Result<Arena, SimError> {
        let seats = setup.seats()?;
        setup.tuning.check()?;
        let walls = setup.level.maze.as_ref().map(Maze::walls).transpose()?;
        let kind = ArenaKind::of_round(&setup.tuning, seed_of(setup), setup.round).filter(|_| walls.is_none());
        Ok(Arena::new(setup.level.size(&setup.tuning, seats), &setup.tuning, walls.as_ref(), kind))
    }

    fn placed(setup: &Setup<Self>, mut arena: Arena, places: &[Spawn]) -> Self {
        let (tuning, seed) = (setup.tuning, seed_of(setup));
        let worms: Vec<Worm> = places.iter().map(|&place| Worm::new(place, &tuning, seed)).collect();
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
            rng: Rng::stream(seed, 1),
            finished: None,
        };
        let round = Self {
            tuning,
            teams: Rc::new(Teams::new(&tuning, &setup.players)),
            names: setup.players.iter().map(|player| player.name.clone()).collect(),
            ground: tuning.is_land_grab().then(|| Rc::new(RefCell::new(Ground::new(&arena, setup.players.len())))),
            size: arena.size,
            closing: tuning.closing_tick(),
            stars: stars::scatter(&arena, &tuning, Rng::stream(seed, 2)).into(),
            stars_taken: 0,
            arena: Rc::new(RefCell::new(arena)),
            state,
            stats: vec![Stats::default(); worms.len()],
            worms,
            homes: places.to_vec(),
            ahead: None,
        };
        for seat in 0..places.len() {
            round.settle(seat);
        }
        round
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
        self.size
    }

    /// `None` in the open arena and in a maze.
    pub fn arena_kind(&self) -> Option<ArenaKind> {
        self.arena().kind
    }

    pub fn is_over(&self) -> bool {
        self.state.finished.is_some()
    }

    /// The time until a worm's crash, or until now.
    pub fn time_alive(&self, seat: Seat) -> Duration {
        self.step_time() * self.worms[seat].crash.map_or(self.state.tick, |crash| crash.tick)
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
        let obstacle = |middle: GridPoint| {
            let is_shut_out = self.is_shut_out(middle, radius - 1, self.state.tick);
            arena
                .obstacle(seat, middle, radius, segment.wraps, ghost)
                .or(is_shut_out.then_some(CrashCause::Border))
                .or_else(|| arena.touches_mover(middle, radius - 1, self.state.tick).then_some(CrashCause::Mover))
        };
        stops.find_map(|(middle, gone)| Some((obstacle(middle)?, gone)))
    }

    /// Every head is tested against the old arena, then all are painted, then all are tested again. So the
    /// order of seats decides nothing.
    fn move_worms(&mut self, turn: &Turn<Input>) -> (Moves, Causes) {
        let (mut moves, mut causes) = (Moves::default(), Causes::default());
        let (wraps, arena) = (self.wraps(), &mut *self.arena.borrow_mut());
        for (seat, crash) in causes.iter_mut().enumerate().take(self.worms.len()) {
            let worm = &mut self.worms[seat];
            if worm.is_alive() {
                worm.steer(turn.input(seat), &self.tuning);
                let radius = if worm.leaves_trail() { worm.radius(&self.tuning) as u8 } else { 0 };
                let segment = Segment { heading: worm.heading, length: worm.speed(&self.tuning) as u16, radius, wraps };
                let met = self.first_obstacle(arena, seat, segment);
                *crash = met.map(|(cause, _)| cause);
                moves.from[seat] = self.worms[seat].at;
                moves.segments[seat] =
                    Some(Segment { length: met.map_or(segment.length, |(_, gone)| gone), ..segment });
            }
        }
        match &mut self.ahead {
            Some(ahead) => ahead.segments.extend(moves.iter().map(|(seat, _, segment)| (seat, segment))),
            // A land grab's tails lie on its ground, and its arena stays bare.
            None if self.ground.is_some() => {}
            None => {
                arena.lay(&moves.segments);
                for (seat, _, segment) in moves.iter() {
                    causes[seat] = causes[seat].or_else(|| Some(self.first_obstacle(arena, seat, segment)?.0));
                }
            }
        }
        for (seat, from, segment) in moves.iter() {
            self.worms[seat].at = segment.end(from, arena.size);
        }
        (moves, causes)
    }

    fn crash(&mut self, seat: Seat, cause: CrashCause, events: &mut Vec<Event>) {
        self.worms[seat].crash = Some(Crash { tick: self.state.tick, cause });
        self.count_crash(seat, cause);
        events.push(Event::Crashed(seat));
    }

    /// Each crash pays every other side that still has a worm alive.
    fn resolve_crashes(&mut self, causes: &[Option<CrashCause>], events: &mut Vec<Event>) {
        let crashes = || causes.iter().enumerate().filter_map(|(seat, cause)| Some((seat, (*cause)?)));
        if crashes().next().is_none() {
            return;
        }
        for (seat, cause) in crashes() {
            let cause = if cause == CrashCause::Tangle { self.head_beside(seat).unwrap_or(cause) } else { cause };
            self.crash(seat, cause, events);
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

    /// The step of each side's last crash, or the greatest if it has a worm alive.
    fn lifetimes(&self) -> [Tick; MAX_WORMS] {
        let mut lasted = [0; MAX_WORMS];
        for (seat, worm) in self.worms.iter().enumerate() {
            let side = &mut lasted[self.teams.side(seat)];
            *side = worm.crash.map_or(Tick::MAX, |crash| crash.tick).max(*side);
        }
        lasted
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
        let places = spawn::places(&arena, &setup.tuning, setup.players.len(), &mut Rng::stream(seed_of(setup), 0))?;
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
            let (moves, causes) = self.move_worms(turn);
            if self.ground.is_some() {
                self.grab_land(&moves, causes, events);
            } else {
                self.resolve_crashes(&causes, events);
            }
            self.state.open_for = self.state.open_for.saturating_sub(1);
            if self.is_over() {
                return;
            }
            if self.tuning.has_pickups() {
                self.take_pickups(events);
                self.drop_pickup(events);
            }
            self.take_stars(events);
            self.find_near_misses(events);
            self.warn_of_border(events);
        }
    }

    fn step_time(&self) -> Duration {
        self.tuning.step_time()
    }

    fn ticks(&self) -> Tick {
        self.state.tick
    }

    fn is_out(&self, seat: Seat) -> bool {
        !self.worms.get(seat).is_some_and(|worm| worm.is_alive() || self.ground.is_some())
    }

    fn outcome(&self) -> Option<Outcome> {
        let (finished, seats) = (self.state.finished?, 0..self.worms.len());
        let merits = self.ground_counts().unwrap_or_else(|| self.lifetimes());
        let placing = |seat: Seat| {
            let own = merits[self.teams.side(seat)];
            let ahead = merits.iter().filter(|&&other| other > own).count();
            Placing {
                place: 1 + ahead as u8,
                won: finished && if self.ground.is_some() { ahead == 0 } else { own == Tick::MAX },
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

    /// Ground and stars add nothing where there are none, and the counts for awards nothing at all, so that the
    /// checksums in the first release's replays still hold.
    fn checksum(&self) -> u64 {
        let ground = self.ground().map_or(0, |ground| checksum_of(&(ground.hash(), &self.homes)));
        checksum_of(&(&self.state, &self.worms, self.arena().hash ^ ground ^ u64::from(self.stars_taken)))
    }

    fn predict_copy(&self) -> Self {
        let mut predicted = Self {
            teams: Rc::clone(&self.teams),
            names: Rc::clone(&self.names),
            arena: Rc::clone(&self.arena),
            ground: None,
            stars: Rc::clone(&self.stars),
            worms: Vec::new(),
            homes: Vec::new(),
            stats: Vec::new(),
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
        predicted.ground.clone_from(&self.ground);
        predicted.stars_taken = self.stars_taken;
        predicted.homes.clone_from(&self.homes);
        predicted.state = self.state;
        predicted.worms.clone_from(&self.worms);
        let ahead = predicted.ahead.get_or_insert_default();
        ahead.segments.clear();
        ahead.segments.extend(self.ahead.iter().flat_map(|own| &own.segments));
        ahead.wiped = self.ahead.as_ref().is_some_and(|own| own.wiped);
    }
}
