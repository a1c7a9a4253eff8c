//! The rules of a round.

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::arena::Arena;
use super::trail::{Stride, Trail, cell_of};
use super::{Cause, Crash, Effect, Input, Level, Maze, Pickup, Place, Power, Target, Teams, Tuning, Worm, spawn};
use crate::painted::Point;
use crate::painted::blob::gap_squared;
use crate::sim::{Name, Order, Outcome, Placing, Random, Refused, Seat, Setup, Sim, Tick, Turn, Vec2, checksum_of};

const MOST_WORMS: usize = 30;
const MOST_PICKUPS: usize = 8;
/// So that every round ends.
const MOST_WIPES: u8 = 2;
const OPEN_MILLIS: i32 = 8000;
const MOST_SAVED_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Another second of the countdown begins.
    Count,
    Go,
    Crashed(Seat),
    Appeared,
    Took(Seat, Pickup),
}

pub struct Worms {
    tuning: Tuning,
    teams: Rc<Teams>,
    names: Rc<[Name]>,
    /// Forecasts share it, and only read it.
    arena: Rc<RefCell<Arena>>,
    state: State,
    worms: Vec<Worm>,
    /// Only in a forecast, which paints nothing and so crashes only into what is certain.
    ahead: Option<Ahead>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct State {
    /// Steps of the countdown that are left.
    countdown: u16,
    tick: Tick,
    pickups: [Option<Pickup>; MOST_PICKUPS],
    until_pickup: u16,
    /// Steps for which a pickup keeps the border open.
    open_for: u16,
    wipes: u8,
    random: Random,
    /// Once it is over: whether it was played out.
    finished: Option<bool>,
}

#[derive(Default)]
struct Ahead {
    /// Past the arena's trails, in order.
    strides: Vec<(Seat, Stride)>,
    /// The arena's trails are as good as gone.
    wiped: bool,
}

type Strides = [Option<Stride>; MOST_WORMS];

impl Worms {
    /// As [`Sim::start`], from these places, one for each seat, instead of random ones.
    pub fn start_at(setup: &Setup<Self>, places: &[Place]) -> Result<Self, Refused> {
        Ok(Self::placed(setup, Self::bare_arena(setup)?, places))
    }

    fn bare_arena(setup: &Setup<Self>) -> Result<Arena, Refused> {
        let seats = setup.seats()?;
        setup.tuning.check()?;
        let walls = setup.level.maze.as_ref().map(Maze::walls).transpose()?;
        Ok(Arena::new(setup.level.size(&setup.tuning, seats), &setup.tuning, walls.as_ref()))
    }

    fn placed(setup: &Setup<Self>, mut arena: Arena, places: &[Place]) -> Self {
        let tuning = setup.tuning;
        let worms: Vec<Worm> = places.iter().map(|&place| Worm::new(place, &tuning, setup.seed)).collect();
        worms.iter().for_each(|worm| arena.add_trail(worm.at));
        let state = State {
            countdown: tuning.steps_in(if setup.round == 0 { 5000 } else { 2000 }) as u16,
            tick: 0,
            pickups: [None; MOST_PICKUPS],
            until_pickup: tuning.steps_in(1000) as u16,
            open_for: 0,
            wipes: 0,
            random: Random::stream(setup.seed, 1),
            finished: None,
        };
        let teams = Rc::new(Teams::new(&tuning, &setup.entrants));
        let names = setup.entrants.iter().map(|entrant| entrant.name.clone()).collect();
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

    pub fn size(&self) -> Point {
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
        self.tuning.wrap != 0 || self.state.open_for > 0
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

    /// What a forecast has added to a seat's trail.
    pub(super) fn strides_ahead(&self, seat: Seat) -> impl Iterator<Item = Stride> {
        self.ahead.iter().flat_map(|ahead| &ahead.strides).filter(move |(of, _)| *of == seat).map(|&(_, stride)| stride)
    }

    fn count_down(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        self.worms.iter_mut().enumerate().for_each(|(seat, worm)| worm.wait(turn.input(seat)));
        if (1..=5).any(|second| self.tuning.steps_in(1000 * second) == Tick::from(self.state.countdown)) {
            events.push(Event::Count);
        }
        self.state.countdown -= 1;
        events.extend((self.state.countdown == 0).then_some(Event::Go));
    }

    /// The first thing that a worm meets on a stride, and how far along.
    fn first_obstacle(&self, arena: &Arena, seat: Seat, stride: Stride) -> Option<(Cause, u16)> {
        let worm = &self.worms[seat];
        let ghost = worm.is(Effect::Ghost) || self.ahead.as_ref().is_some_and(|ahead| ahead.wiped);
        let radius = worm.radius(&self.tuning);
        let mut stops = stride.stops(worm.at, radius);
        stops.find_map(|(middle, gone)| Some((arena.obstacle(seat, middle, radius, stride.wraps, ghost)?, gone)))
    }

    /// Every head is tested against the old arena, then all are painted, then all are tested again. So the
    /// order of seats decides nothing.
    fn crawl(&mut self, turn: &Turn<Input>) -> [Option<Cause>; MOST_WORMS] {
        let (mut strides, mut causes): (Strides, [Option<Cause>; MOST_WORMS]) =
            ([None; MOST_WORMS], [None; MOST_WORMS]);
        let (wraps, arena) = (self.wraps(), &mut *self.arena.borrow_mut());
        for seat in 0..self.worms.len() {
            let worm = &mut self.worms[seat];
            if worm.is_alive() {
                worm.steer(turn.input(seat), &self.tuning);
                let radius = if worm.leaves_trail() { worm.radius(&self.tuning) as u8 } else { 0 };
                let stride = Stride { heading: worm.heading, length: worm.speed() as u16, radius, wraps };
                let met = self.first_obstacle(arena, seat, stride);
                causes[seat] = met.map(|(cause, _)| cause);
                strides[seat] = Some(Stride { length: met.map_or(stride.length, |(_, gone)| gone), ..stride });
            }
        }
        let moves = || strides.iter().enumerate().filter_map(|(seat, stride)| Some((seat, (*stride)?)));
        match &mut self.ahead {
            Some(ahead) => ahead.strides.extend(moves()),
            None => {
                arena.lay(&strides);
                for (seat, stride) in moves() {
                    causes[seat] = causes[seat].or_else(|| Some(self.first_obstacle(arena, seat, stride)?.0));
                }
            }
        }
        moves().for_each(|(seat, stride)| self.worms[seat].at = stride.end(self.worms[seat].at, arena.size));
        causes
    }

    /// Each crash pays every other side that still has a worm alive.
    fn settle(&mut self, causes: &[Option<Cause>], events: &mut Vec<Event>) {
        let crashes = || causes.iter().enumerate().filter_map(|(seat, cause)| Some((seat, (*cause)?)));
        if crashes().next().is_none() {
            return;
        }
        for (seat, cause) in crashes() {
            let cause = if cause == Cause::Tangle { self.head_beside(seat).unwrap_or(cause) } else { cause };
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
    fn head_beside(&self, seat: Seat) -> Option<Cause> {
        let gap = |other: &Seat| gap_squared(cell_of(self.worms[seat].at), cell_of(self.worms[*other].at));
        let reach = i64::from(4 * self.tuning.fattest() + self.tuning.top_speed() / 3);
        let nearest = (0..self.worms.len()).filter(|&other| other != seat).min_by_key(gap);
        nearest.filter(|other| gap(other) <= reach * reach).map(|other| Cause::Worm(other as u8))
    }

    /// One bit for each.
    fn living_sides(&self) -> u32 {
        let living = (0..self.worms.len()).filter(|&seat| self.worms[seat].is_alive());
        living.fold(0, |sides, seat| sides | 1 << self.teams.side(seat))
    }

    /// All who touch a pickup in the same step have it.
    fn take_pickups(&mut self, events: &mut Vec<Event>) {
        let (before, reach) = (self.worms.len(), self.pickup_radius() + self.tuning.radius);
        for slot in 0..MOST_PICKUPS {
            let Some(pickup) = self.state.pickups[slot] else { continue };
            for seat in 0..before {
                let worm = &self.worms[seat];
                if worm.is_alive() && gap_squared(cell_of(worm.at), pickup.at.map(i32::from)) <= i64::from(reach).pow(2)
                {
                    let is_first = self.state.pickups[slot].take().is_some();
                    self.apply(pickup.power, seat, is_first);
                    events.push(Event::Took(seat, pickup));
                }
            }
        }
    }

    fn apply(&mut self, power: Power, taker: Seat, is_first: bool) {
        match power.target() {
            Target::Taker(effect) => self.worms[taker].give(effect, &self.tuning),
            Target::Rivals(effect) => {
                let rivals = (0..self.worms.len()).filter(|&seat| self.teams.side(seat) != self.teams.side(taker));
                rivals.for_each(|seat| self.worms[seat].give(effect, &self.tuning));
            }
            Target::Arena if power == Power::Open => self.state.open_for = self.tuning.steps_in(OPEN_MILLIS) as u16,
            Target::Arena if is_first => {
                self.state.wipes = self.state.wipes.saturating_add(1);
                match &mut self.ahead {
                    Some(ahead) => ahead.wiped = true,
                    None => self.arena.borrow_mut().wipe(),
                }
            }
            Target::Arena => {}
        }
    }

    /// Tries one place a step, until one is clear.
    fn drop_pickup(&mut self, events: &mut Vec<Event>) {
        self.state.until_pickup = self.state.until_pickup.saturating_sub(1);
        let slots = (3 + self.worms.len() / 3).min(MOST_PICKUPS);
        let free = self.state.pickups[..slots].iter().position(Option::is_none);
        let Some(slot) = free.filter(|_| self.state.until_pickup == 0) else { return };
        let (size, radius) = (self.size(), self.pickup_radius());
        let at @ [x, y] = size.map(|side| self.state.random.between(0, side - 1));
        let power = Power::ALL[self.state.random.below(Power::ALL.len() as u32) as usize];
        let wipes_lying = self.pickups().filter(|pickup| pickup.power == Power::Wipe).count() as u8;
        let is_useful = match power {
            Power::Wipe => self.state.wipes.saturating_add(wipes_lying) < MOST_WIPES,
            Power::Open => self.tuning.wrap == 0,
            _ => self.worms.len() > 1 || matches!(power.target(), Target::Taker(_)),
        };
        let heads = self.worms.iter().map(|worm| cell_of(worm.at));
        let mut others = heads.chain(self.pickups().map(|pickup| pickup.at.map(i32::from)));
        let is_apart = others.all(|other| gap_squared(other, at) > i64::from(3 * radius).pow(2));
        drop(others);
        let mut around = (0..9).map(|index| [x + (index % 3 - 1) * radius, y + (index / 3 - 1) * radius]);
        if is_useful && is_apart && around.all(|point| self.arena().is_clear(point, false, 0)) {
            self.state.pickups[slot] = Some(Pickup { at: at.map(|along| along as u16), power });
            self.state.until_pickup = self.tuning.steps_in(self.state.random.between(1500, 4000)) as u16;
            events.push(Event::Appeared);
        }
    }

    /// Whether saved trails could have been played: the rest would panic, or take long to paint.
    fn could_hold(arena: &Arena, tuning: &Tuning, trails: &[Trail]) -> bool {
        let (slowest, fastest) = (tuning.speed_min * 3 / 5, tuning.top_speed() * 8 / 5);
        let strides = || trails.iter().flat_map(|trail| &trail.strides);
        let cover = |stride: &Stride| i64::from(stride.radius) * i64::from(i32::from(stride.length).max(slowest)) / 5;
        let necks = trails.len() as i64 * i64::from(tuning.fattest() * (arena.neck_length + fastest));
        trails.iter().all(|trail| is_near(trail.origin, arena.size))
            && strides()
                .all(|stride| i32::from(stride.radius) <= tuning.fattest() && i32::from(stride.length) <= fastest)
            && strides().map(cover).sum::<i64>() <= 6 * i64::from(arena.size[0] * arena.size[1]) + necks
    }
}

/// In the arena, or no further out than a crash can end.
fn is_near(at: Vec2, size: Point) -> bool {
    cell_of(at).into_iter().zip(size).all(|(along, side)| (-64..side + 64).contains(&along))
}

impl Sim for Worms {
    const NAME: &'static str = "worms";
    const RULES_VERSION: u16 = 1;
    const MOST_SEATS: usize = MOST_WORMS;

    type Level = Level;
    type Tuning = Tuning;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup<Self>) -> Result<Self, Refused> {
        let arena = Self::bare_arena(setup)?;
        let places = spawn::places(&arena, &setup.tuning, setup.entrants.len(), &mut Random::stream(setup.seed, 0))?;
        Ok(Self::placed(setup, arena, &places))
    }

    /// The worm of a player who has left goes straight on.
    fn step(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        if self.state.finished.is_some() {
            return;
        }
        if turn.orders.contains(&Order::End) {
            self.state.finished = Some(false);
        } else if self.state.countdown > 0 {
            self.count_down(turn, events);
        } else {
            self.state.tick = self.state.tick.saturating_add(1);
            let causes = self.crawl(turn);
            self.settle(&causes, events);
            self.state.open_for = self.state.open_for.saturating_sub(1);
            if self.tuning.pickups != 0 && self.state.finished.is_none() {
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
        let mut lasted = [0; MOST_WORMS];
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

    /// The cells are left out: [`Sim::load`] paints them again from the trails.
    fn save(&self) -> Vec<u8> {
        let bytes = postcard::to_stdvec(&(&self.state, &self.worms, &self.arena().trails)).expect("plain data");
        miniz_oxide::deflate::compress_to_vec(&bytes, 1)
    }

    fn load(setup: &Setup<Self>, saved: &[u8]) -> Result<Self, Refused> {
        let damaged = || Refused("the saved round is damaged".into());
        let bytes =
            miniz_oxide::inflate::decompress_to_vec_with_limit(saved, MOST_SAVED_BYTES).map_err(|_| damaged())?;
        let (state, worms, trails): (State, Vec<Worm>, Vec<Trail>) = postcard::from_bytes(&bytes)?;
        let (mut arena, seats) = (Self::bare_arena(setup)?, setup.entrants.len());
        let blames_a_seat = |worm: &Worm| !matches!(worm.crash, Some(Crash { cause: Cause::Worm(other), .. }) if usize::from(other) >= seats);
        if (worms.len(), trails.len()) != (seats, seats)
            || !worms.iter().all(blames_a_seat)
            || !Self::could_hold(&arena, &setup.tuning, &trails)
        {
            return Err(damaged());
        }
        trails.iter().for_each(|trail| arena.add_trail(trail.origin));
        for step in 0..trails.iter().map(|trail| trail.strides.len()).max().unwrap_or(0) {
            let strides: Strides = std::array::from_fn(|seat| trails.get(seat)?.strides.get(step).copied());
            arena.lay(&strides);
        }
        if !worms.iter().enumerate().all(|(seat, worm)| worm.at == arena.tip(seat) && is_near(worm.at, arena.size)) {
            return Err(damaged());
        }
        Ok(Self { state, worms, ..Self::placed(setup, arena, &[]) })
    }

    fn checksum(&self) -> u64 {
        checksum_of(&(&self.state, &self.worms, self.arena().hash))
    }

    fn forecast(&self) -> Self {
        let mut forecast = Self {
            teams: Rc::clone(&self.teams),
            names: Rc::clone(&self.names),
            arena: Rc::clone(&self.arena),
            worms: Vec::new(),
            // A second of guessing.
            ahead: Some(Ahead { strides: Vec::with_capacity(64 * self.worms.len()), wiped: false }),
            ..*self
        };
        self.forecast_into(&mut forecast);
        forecast
    }

    fn forecast_into(&self, forecast: &mut Self) {
        // After a repair the confirmed state has an arena of its own.
        forecast.arena.clone_from(&self.arena);
        forecast.state = self.state;
        forecast.worms.clone_from(&self.worms);
        let ahead = forecast.ahead.get_or_insert_default();
        ahead.strides.clear();
        ahead.strides.extend(self.ahead.iter().flat_map(|own| &own.strides));
        ahead.wiped = self.ahead.as_ref().is_some_and(|own| own.wiped);
    }
}
