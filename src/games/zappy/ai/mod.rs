//! The AI. A [`Brain`] plays one player from the lines of its own connection, and nothing else.
//!
//! The team elects a chief, who stands in camp and broadcasts: that is both the beacon and the list of what is
//! needed. Six are called to camp and go from ritual to ritual. The rest gather and bring them stones and food.

mod body;
mod chief;
mod compass;
mod follower;
mod forage;
mod hand;
mod report;

use std::collections::BTreeMap;

pub use hand::HumanOrder;
pub use report::Key;

use self::body::{Body, News};
use self::compass::Compass;
use self::report::{Id, Orders, Report};
use super::command::Command;
use super::rules::{LINEMATE, MAX_SIDE, Place, Torus};
use crate::sim::Rng;

/// A teammate that is silent for this long is taken for dead. It is longer than a ritual.
const SILENCE: u64 = 650;
const MAX_TEAMMATES: usize = 10_000;

/// What a player is told before it is born. It is the same for the whole team.
#[derive(Clone)]
pub struct AiConfig {
    pub team: String,
    pub key: Key,
    /// The size to which the team grows by laying eggs.
    pub team_size: usize,
    /// Time units to let pass between rituals, to give people a chance.
    pub rest: u64,
}

impl AiConfig {
    pub const DEFAULT_TEAM_SIZE: usize = 16;

    pub fn new(team: &str, secret: &str, team_size: usize) -> Self {
        Self { team: team.to_owned(), key: Key::new(team, secret), team_size, rest: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionState {
    Calling,
    Named,
    /// With the number of eggs left.
    Counted(u32),
    Alive,
    Refused,
    Dead,
}

pub struct Brain {
    upbringing: AiConfig,
    state: SessionState,
    body: Body,
    random: Rng,
    id: Id,
    /// The latest report of each teammate, and when it was heard.
    mates: BTreeMap<Id, (Report, u64)>,
    /// The last own report, and when it was sent.
    told: (Report, u64),
    chief: Option<Id>,
    chief_heard_at: u64,
    orders: Orders,
    camp: Option<Place>,
    compass: Compass,
    hungry: bool,
    next_egg_at: u64,
    rose_at: u64,
    /// When the called last changed or had their stones.
    progress_at: u64,
    /// When the chief last made way for a ritual.
    stepped_aside_at: Option<u64>,
    egg_to_hatch: bool,
    hand: Option<hand::Hand>,
}

impl Brain {
    pub fn new(upbringing: AiConfig, seed: u64) -> Self {
        let mut random = Rng::new(seed);
        Self {
            upbringing,
            state: SessionState::Calling,
            body: Body::new(Torus { width: 1, height: 1 }, 0),
            id: random.bits() as Id,
            random,
            mates: BTreeMap::new(),
            told: Default::default(),
            chief: None,
            chief_heard_at: 0,
            orders: Orders::default(),
            camp: None,
            compass: Compass::default(),
            hungry: false,
            next_egg_at: 0,
            rose_at: 0,
            progress_at: 0,
            stepped_aside_at: None,
            egg_to_hatch: false,
            hand: None,
        }
    }

    pub fn stage(&self) -> SessionState {
        self.state
    }

    pub fn level(&self) -> u8 {
        self.body.level
    }

    /// Whether the player has learned of an egg since the last call, so that a new connection is worth trying.
    pub fn take_egg_available(&mut self) -> bool {
        std::mem::take(&mut self.egg_to_hatch)
    }

    /// What is to be sent. Call it once all the lines at hand have been heard; the caller removes what it sends.
    pub fn outgoing(&mut self) -> &mut Vec<u8> {
        if self.state == SessionState::Alive && self.body.is_idle() {
            if self.hand.is_some() {
                self.obey();
            } else {
                self.plan();
                self.body.round_off();
            }
        }
        &mut self.body.outgoing
    }

    pub fn handle_line(&mut self, line: &[u8]) {
        let Ok(line) = str::from_utf8(line.trim_ascii()) else { return };
        let mut numbers = line.split_ascii_whitespace().map(|word| word.parse::<i32>().ok());
        match (self.state, line) {
            (SessionState::Calling, "WELCOME") => {
                self.body.outgoing.extend_from_slice(format!("{}\n", self.upbringing.team).as_bytes());
                self.state = SessionState::Named;
            }
            (SessionState::Named, _) => self.state = line.parse().map_or(SessionState::Refused, SessionState::Counted),
            (SessionState::Counted(eggs), _) => {
                let Some((width, height)) = numbers.next().flatten().zip(numbers.next().flatten()) else { return };
                let [width, height] = [width, height].map(|side| side.clamp(1, 10 * MAX_SIDE));
                (self.state, self.body) = (SessionState::Alive, Body::new(Torus { width, height }, eggs));
                self.egg_to_hatch = eggs > 0;
            }
            (SessionState::Alive, "dead") => self.state = SessionState::Dead,
            (SessionState::Alive, _) => self.live(line),
            _ => {}
        }
    }

    fn live(&mut self, line: &str) {
        let level = self.body.level;
        match self.body.hear(line) {
            Some(News::Message { direction, text }) => {
                self.upbringing.key.open(text).into_iter().for_each(|report| self.listen(report, direction));
            }
            Some(News::Pushed) => self.mates.values_mut().for_each(|(mate, _)| mate.ready = false),
            Some(News::Laid) => self.egg_to_hatch = true,
            None if self.body.level != level => self.rose_at = self.body.age,
            None => {}
        }
    }

    fn listen(&mut self, mut report: Report, direction: usize) {
        let known = self.mates.get(&report.id).map(|(last, _)| last.serial);
        let is_echo = report.id == self.id || known.is_some_and(|last| report.serial <= last);
        if is_echo || (known.is_none() && self.mates.len() >= MAX_TEAMMATES) {
            return;
        }
        self.infer_risings(&report);
        match report.orders.take() {
            Some(orders) if self.accepts_as_chief(&report) => self.take_orders(&report, orders, direction),
            None if self.chief == Some(report.id) => self.follow(None),
            _ => {}
        }
        self.mates.insert(report.id, (report, self.body.age));
    }

    /// The first to report after a ritual speaks for all who stood ready with it, so that nobody plans for a split team.
    fn infer_risings(&mut self, report: &Report) {
        let stood = |mate: &Report| {
            mate.ready && mate.level.checked_add(1) == Some(report.level) && self.orders.called.contains(&mate.id)
        };
        if self.mates.get(&report.id).is_some_and(|(before, _)| stood(before)) {
            for (mate, _) in self.mates.values_mut().filter(|(mate, _)| stood(mate)) {
                (mate.level, mate.ready) = (report.level, false);
            }
        }
    }

    /// Of two chiefs the one who has said much more stays, and between equals the lower number.
    fn accepts_as_chief(&self, other: &Report) -> bool {
        let own = self.told.0.serial;
        match self.chief {
            Some(chief) if chief != self.id => chief == other.id,
            Some(_) if self.hand.is_some() => false,
            Some(_) if other.serial.abs_diff(own) > 8 => other.serial > own,
            Some(_) => other.id < self.id,
            None => true,
        }
    }

    fn follow(&mut self, chief: Option<Id>) {
        (self.chief, self.chief_heard_at) = (chief, self.body.age);
        (self.camp, self.compass, self.orders) = (None, Compass::default(), Orders::default());
    }

    fn take_orders(&mut self, chief: &Report, orders: Orders, direction: usize) {
        if self.chief != Some(chief.id) || orders.camp != self.orders.camp {
            self.follow(Some(chief.id));
        }
        if orders.dismissed == Some(self.id) {
            self.state = SessionState::Dead;
        }
        (self.orders, self.chief_heard_at) = (orders, self.body.age);
        if !chief.in_camp {
            return;
        }
        if direction == 0 {
            self.camp = Some(self.body.place);
        } else if self.is_in_camp() {
            self.camp = None;
        }
        self.compass.note(&self.body, direction as u8);
    }

    fn living_mates(&self) -> impl Iterator<Item = &Report> {
        self.mates.values().filter(|(_, heard_at)| self.body.age < heard_at + SILENCE).map(|(mate, _)| mate)
    }

    fn is_in_camp(&self) -> bool {
        self.camp.is_some_and(|camp| self.body.is_at(camp))
    }

    fn is_called(&self) -> bool {
        self.orders.muster && self.orders.called.contains(&self.id)
    }

    fn report(&mut self, ready: bool) {
        let report = Report {
            id: self.id,
            serial: self.told.0.serial + 1,
            level: self.body.level,
            stock: self.body.stock,
            lost: self.camp.is_none(),
            in_camp: self.is_in_camp(),
            ready,
            orders: (self.chief == Some(self.id)).then(|| self.orders.clone()),
        };
        self.body.send(Command::Broadcast(self.upbringing.key.seal(&report)));
        self.told = (report, self.body.age);
    }

    fn plan(&mut self) {
        if self.told.0.serial == 0 {
            self.report(false);
            return self.body.send(Command::Look);
        }
        let unled = self.body.age - self.chief_heard_at;
        if self.chief.is_some_and(|chief| chief != self.id) && unled > SILENCE {
            self.follow(None);
        } else if self.chief.is_none() && (unled > 60 || self.living_mates().all(|mate| mate.id > self.id)) {
            self.follow(Some(self.id));
            // A tile with linemate on it has all that the first ritual needs.
            let stocked = self.body.view.iter().find(|tile| tile.stock[LINEMATE] > 0);
            self.camp = Some(stocked.map_or(self.body.place, |tile| tile.place));
        }
        self.mind_hunger();
        if self.chief == Some(self.id) { self.lead() } else { self.serve() }
    }
}
