//! PCs on a simulated network, with a virtual clock.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use coinbox::net::*;
use coinbox::play::{Game, InputSource, Stage};
use coinbox::sim::*;

pub use crate::frontend::{Room, *};
use crate::toy::{self, FAULTY, Walk};

pub const FRAME: Duration = Duration::from_millis(8);
pub const CODE: &str = "plum fox";

/// `COINBOX_STORMS=50` runs fifty times as many seeds.
pub fn storms() -> u32 {
    std::env::var("COINBOX_STORMS").map_or(1, |times| times.parse().unwrap())
}

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// The same in each direction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    pub loss_percent: u32,
    /// The chance that a loss is followed by another.
    pub burst_percent: u32,
    pub double_percent: u32,
    pub delay_ms: u32,
    pub jitter_ms: u32,
    /// Of each sender, behind a queue of a quarter of a second. 0 is no limit.
    pub kbits: u32,
}

pub const FAIR: Weather =
    Weather { loss_percent: 0, burst_percent: 0, double_percent: 0, delay_ms: 10, jitter_ms: 0, kbits: 0 };
pub const LOSSY: Weather = Weather { loss_percent: 5, delay_ms: 40, jitter_ms: 10, ..FAIR };
pub const FOUL: Weather =
    Weather { loss_percent: 15, burst_percent: 40, double_percent: 10, delay_ms: 120, jitter_ms: 60, kbits: 0 };

/// Datagrams on their way.
pub struct Wires {
    pub weather: Weather,
    pub now: Instant,
    /// Headers included.
    pub sent_bytes: BTreeMap<SocketAddr, usize>,
    random: Rng,
    in_burst: BTreeSet<(SocketAddr, SocketAddr)>,
    busy_until: BTreeMap<SocketAddr, Instant>,
    flying: BTreeMap<(Instant, u64), (SocketAddr, SocketAddr, Vec<u8>)>,
}

impl Wires {
    pub fn new(seed: u64, weather: Weather) -> Self {
        let (sent_bytes, in_burst, busy_until, flying) = Default::default();
        Self { weather, now: Instant::now(), sent_bytes, random: Rng::new(seed), in_burst, busy_until, flying }
    }

    pub fn send(&mut self, from: SocketAddr, to: SocketAddr, datagram: Vec<u8>) {
        let Weather { loss_percent, burst_percent, double_percent, delay_ms, jitter_ms, kbits } = self.weather;
        assert!(datagram.len() <= transport::MAX_DATAGRAM_BYTES);
        *self.sent_bytes.entry(from).or_default() += datagram.len() + 28;
        let mut leaves = self.now;
        if kbits > 0 {
            let busy_until = self.busy_until.entry(from).or_insert(self.now);
            leaves = self.now.max(*busy_until) + ms(8) * (datagram.len() as u32 + 28) / kbits;
            if leaves > self.now + ms(250) {
                return;
            }
            *busy_until = leaves;
        }
        let odds = if self.in_burst.remove(&(from, to)) { burst_percent.max(loss_percent) } else { loss_percent };
        if self.random.chance(odds, 100) {
            self.in_burst.insert((from, to));
            return;
        }
        for _ in 0..1 + u32::from(self.random.chance(double_percent, 100)) {
            let due = leaves + ms((delay_ms + self.random.below(jitter_ms + 1)).into());
            self.flying.insert((due, self.random.bits()), (from, to, datagram.clone()));
        }
    }

    /// The sender, the receiver and the bytes of a datagram that is due.
    pub fn arrival(&mut self) -> Option<(SocketAddr, SocketAddr, Vec<u8>)> {
        self.flying.first_entry().filter(|first| first.key().0 <= self.now).map(|first| first.remove())
    }
}

/// What a screen would hold and see.
#[derive(Default)]
pub struct Screen {
    pub held: i8,
    /// Lasts until a step takes it.
    pub tap: Option<i8>,
}

impl InputSource<Walk> for Screen {
    fn input(&self, _: Seat) -> i8 {
        self.tap.unwrap_or(self.held)
    }

    fn stepped(&mut self) {
        self.tap = None;
    }
}

#[derive(Default)]
pub struct Seen {
    pub events: Vec<Tick>,
    pub corrections: Vec<(Walk, Walk)>,
}

impl RoundObserver<Walk> for Seen {
    fn stepped(&mut self, _: &Walk, events: &[Tick]) {
        self.events.extend(events);
    }

    fn corrected(&mut self, old: &Walk, new: &Walk) {
        self.corrections.push((old.clone(), new.clone()));
    }
}

pub struct Pc {
    pub room: Room,
    pub address: SocketAddr,
    /// PCs reach each other only on the same island.
    pub island: u8,
    pub dead: bool,
    /// While it is frozen: the datagrams that wait in its socket.
    pub frozen: Option<Vec<(SocketAddr, Vec<u8>)>>,
    pub faulty: bool,
    pub outdated: bool,
    /// For a PC behind a NAT: those to whom it has sent, and whose datagrams get in.
    pub nat: Option<BTreeSet<SocketAddr>>,
    pub screen: Screen,
    pub seen: Seen,
    pub lines: Vec<String>,
    pub results: Vec<RoundResult>,
    /// The winners of matches.
    pub matches: Vec<String>,
    pub mismatches: Vec<Vec<u8>>,
    pub takeovers: Vec<Option<Tick>>,
    /// The replay of the campaign that it could resume.
    pub saved: Option<Vec<u8>>,
}

pub struct World {
    pub wires: Wires,
    pub pcs: Vec<Pc>,
    /// Datagrams to addresses at which there is no PC, each with its sender.
    pub strays: BTreeMap<SocketAddr, Vec<(SocketAddr, Vec<u8>)>>,
}

pub fn address(pc: usize) -> SocketAddr {
    SocketAddr::from(([192, 0, 2, pc as u8 + 1], 5000))
}

pub fn party(name: &str, bot: Option<Skill>) -> PartyInfo {
    let player = PlayerInfo { name: Name::new(name), colour: [255, 0, 0], shape: Shape::Circle, bot };
    PartyInfo { players: vec![player], watching: false, always_ready: bot.is_some() }
}

/// What a game plays when nothing is chosen.
pub fn shipped_stage<G: Game>() -> Stage<G> {
    let folder = tempfile::tempdir().unwrap();
    G::stage(&coinbox::platform::disk::Files::new(Some(folder.path().into())).unwrap(), None, 1).unwrap()
}

/// How a room is opened.
pub struct Opening {
    pub config: HostConfig,
    pub level: Box<dyn TestLevel>,
}

/// A person's room.
pub fn opening<G: Game>(stage: Stage<G>) -> Opening {
    let (party, code) = (party("Host", None), CODE.parse().ok());
    let config = HostConfig {
        party,
        code,
        admission: Admission::Ask,
        auto_start: None,
        migrates: true,
        device_secret: device("Host"),
        seed: 7,
    };
    Opening { config, level: packed(stage) }
}

pub fn headless<G: Game>(stage: Stage<G>, start_at: u8, rounds: Option<u32>) -> Opening {
    let mut opening = opening(stage);
    opening.config.party.watching = true;
    opening.config.auto_start = Some(AutoStart { start_at, rounds });
    opening
}

pub fn device(name: &str) -> DeviceSecret {
    blake3::hash(name.as_bytes()).into()
}

pub fn person(name: &str) -> JoinConfig {
    JoinConfig {
        addresses: vec![address(0)],
        own_addresses: Vec::new(),
        code: CODE.parse().ok(),
        party: party(name, None),
        kind: MemberKind::People,
        device_secret: device(name),
        seed: checksum_of(&name),
    }
}

pub fn buddy(name: &str) -> JoinConfig {
    JoinConfig { party: party(name, Some(Skill::Hard)), kind: MemberKind::Program, ..person(name) }
}

impl World {
    pub fn new(seed: u64, weather: Weather, opening: Opening) -> Self {
        let mut world = Self { wires: Wires::new(seed, weather), pcs: Vec::new(), strays: BTreeMap::new() };
        world.add(Room::open(world.now(), opening.config, opening.level));
        world
    }

    /// A host and these guests, all people, who have the level of a round of `steps`.
    pub fn of_people(weather: Weather, steps: Tick, names: &[&str]) -> Self {
        let mut world = Self::new(1, weather, opening(toy::stage(steps, 10)));
        for name in names {
            let pc = world.join(person(name));
            world.until("the guest is in", 10, |world| world.pcs[pc].room.level().is_some());
        }
        world.settle();
        world
    }

    pub fn now(&self) -> Instant {
        self.wires.now
    }

    fn add(&mut self, room: Room) -> usize {
        let (screen, seen, lines, results, mismatches) = Default::default();
        let address = address(self.pcs.len());
        let (island, dead, faulty, nat) = (0, false, false, None);
        self.pcs.push(Pc {
            room,
            address,
            island,
            dead,
            faulty,
            outdated: false,
            frozen: None,
            takeovers: Vec::new(),
            saved: None,
            matches: Vec::new(),
            nat,
            screen,
            seen,
            lines,
            results,
            mismatches,
        });
        self.pcs.len() - 1
    }

    pub fn join(&mut self, joining: JoinConfig) -> usize {
        self.add(Room::join(self.now(), joining))
    }

    pub fn act<T>(&mut self, pc: usize, act: impl FnOnce(&mut Room, Instant) -> T) -> T {
        act(&mut self.pcs[pc].room, self.wires.now)
    }

    pub fn gamemaster(&mut self, pc: usize) -> Gamemaster<'_, TestGames> {
        self.pcs[pc].room.gamemaster(self.wires.now).unwrap()
    }

    pub fn round(&mut self, pc: usize) -> &mut Round<Walk> {
        self.pcs[pc].room.round_of().unwrap()
    }

    pub fn status(&self, pc: usize) -> RoomStatus {
        self.pcs[pc].room.status()
    }

    /// What `pc`'s lobby says of the player called `name`.
    pub fn state(&self, pc: usize, name: &str) -> Option<PlayerStatus> {
        let room = &self.pcs[pc].room;
        room.lobby().members.iter().find(|member| &*member.name() == name).map(|member| room.player_status(member, 0))
    }

    pub fn alive(&self) -> impl Iterator<Item = &Pc> {
        self.pcs.iter().filter(|pc| !pc.dead)
    }

    pub fn frame(&mut self) {
        self.wires.now += FRAME;
        let now = self.now();
        while let Some((from, to, datagram)) = self.wires.arrival() {
            if self.pcs.iter().all(|pc| pc.address != to) {
                self.strays.entry(to).or_default().push((from, datagram.clone()));
            }
            let island = self.pcs.iter().find(|pc| pc.address == from).map(|pc| pc.island);
            let reaches = |pc: &&mut Pc| {
                pc.address == to && Some(pc.island) == island && pc.nat.as_ref().is_none_or(|nat| nat.contains(&from))
            };
            for pc in self.pcs.iter_mut().filter(reaches) {
                match &mut pc.frozen {
                    Some(waiting) => waiting.extend((waiting.len() < 300).then(|| (from, datagram.clone()))),
                    None => pc.room.handle_datagram(now, from, &datagram),
                }
            }
        }
        for pc in self.pcs.iter_mut().filter(|pc| !pc.dead && pc.frozen.is_none()) {
            FAULTY.set(pc.faulty);
            OUTDATED.set(pc.outdated);
            pc.room.handle_events(now);
            let has_screen = pc.room.lobby().member(pc.room.me()).is_some_and(|me| me.kind == MemberKind::People);
            if let Some(round) = pc.room.round_of::<Walk>().filter(|_| has_screen) {
                round.advance(now, &mut pc.screen, &mut pc.seen);
            } else {
                pc.room.advance_headless(now);
            }
            pc.room.flush(now);
            FAULTY.set(false);
            while let Some((to, datagram)) = pc.room.poll_transmit() {
                pc.nat.iter_mut().for_each(|nat| nat.extend([to]));
                self.wires.send(pc.address, to, datagram);
            }
            while let Some(event) = pc.room.poll_event() {
                match event {
                    RoomEvent::Chat(ChatLine { speaker: Some(who), text }) => {
                        pc.lines.push(format!("{}: {text}", who.name))
                    }
                    RoomEvent::Chat(line) => pc.lines.push(line.text.to_string()),
                    RoomEvent::RoundOver(result) => pc.results.push(result),
                    RoomEvent::MatchOver { winner } => pc.matches.push(winner),
                    RoomEvent::TookOver { tick } => pc.takeovers.push(tick),
                    RoomEvent::Checkpoint(checkpoint) => pc.saved = checkpoint.replay,
                    RoomEvent::Mismatch { replay } => pc.mismatches.push(replay),
                }
            }
        }
    }

    pub fn thaw(&mut self, pc: usize) {
        for (from, datagram) in self.pcs[pc].frozen.take().unwrap_or_default() {
            self.pcs[pc].room.handle_datagram(self.wires.now + FRAME, from, &datagram);
        }
        self.frame();
    }

    pub fn step(&self, pc: usize) -> Tick {
        self.pcs[pc].room.round().map_or(0, |round| round.step())
    }

    pub fn hosts(&self) -> Vec<usize> {
        (0..self.pcs.len()).filter(|&pc| !self.pcs[pc].dead && self.pcs[pc].room.is_host()).collect()
    }

    pub fn run(&mut self, time: Duration) {
        let end = self.now() + time;
        while self.now() < end {
            self.frame();
        }
    }

    /// Runs until `holds`, and gives the time that it took.
    #[track_caller]
    pub fn until(&mut self, what: &str, max_seconds: u64, holds: impl Fn(&Self) -> bool) -> Duration {
        let began = self.now();
        while !holds(self) {
            let tale = |pc: &Pc| format!("{} {:?} {:?}", pc.address, pc.room.status(), pc.lines);
            let story = || Vec::from_iter(self.alive().map(tale)).join("\n");
            assert!(self.now() - began < Duration::from_secs(max_seconds), "never: {what}\n{}", story());
            self.frame();
        }
        self.now() - began
    }

    /// Runs until all who are in the room see the same lobby.
    #[track_caller]
    pub fn settle(&mut self) {
        self.run(ms(u64::from(self.wires.weather.delay_ms) * 8 + 100));
        self.until("all see the same lobby", 15, |world| {
            let inside = Vec::from_iter(world.alive().filter(|pc| pc.room.status() == RoomStatus::Joined));
            inside.iter().all(|pc| pc.room.lobby() == inside[0].room.lobby())
        });
    }

    /// Everybody gets ready, and the gamemaster starts.
    pub fn start_round(&mut self) {
        (0..self.pcs.len()).for_each(|pc| self.act(pc, |room, now| room.set_ready(now, true)));
        self.until("all are ready", 10, |world| {
            world.pcs[0]
                .room
                .lobby()
                .members
                .iter()
                .all(|member| member.status() == PlayerStatus::Ready || member.watching)
        });
        self.gamemaster(0).start_round().unwrap();
        self.until("all play", 10, |world| {
            world.alive().all(|pc| pc.room.round().is_some_and(|round| round.summary().is_none()))
        });
    }

    /// Runs until all have the result of round `number`, which must be the same.
    #[track_caller]
    pub fn finish_round(&mut self, number: u32) -> RoundResult {
        let result = |pc: &Pc| pc.results.iter().rfind(|result| result.number == number).cloned();
        self.until("all finish the round", 400, |world| world.alive().all(|pc| result(pc).is_some()));
        let results = Vec::from_iter(self.alive().filter_map(result));
        let story = || {
            Vec::from_iter(self.alive().map(|pc| format!("{:?} {:?}", result(pc).unwrap().summary.checksum, pc.lines)))
        };
        assert!(results.iter().all(|result| *result == results[0]), "{}", story().join("\n"));
        results[0].clone()
    }
}
