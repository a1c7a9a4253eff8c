//! The AI. A [`Brain`] plays one player from the lines of its own connection, and nothing else.
//!
//! The team elects a chief, who stands in camp and broadcasts: that is both the beacon and the list of what is
//! needed. Six are called to camp and go from ritual to ritual. The rest gather and bring them stones and food.

mod chief;
mod compass;
mod follower;
mod forage;
mod opening;
mod raid;
mod report;
mod session;
mod trouble;

use std::collections::BTreeMap;

pub use report::{TeamKey, in_plain_words};

use self::compass::Compass;
use self::report::{Id, Orders, Report};
use self::session::{ServerEvent, Session};
use super::command::Command;
use super::rules::{LINEMATE, LOCKSTEP, MAX_SIDE, Place, Torus};
use crate::sim::Rng;

/// A teammate that is silent for this long is taken for dead. It is longer than a ritual.
const TEAMMATE_TIMEOUT: u64 = 650;
const MAX_TEAMMATES: usize = 10_000;

/// How a team treats its rivals. All but the first two are sparring partners, which do not defend themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// Raids rivals' camps, and defends its own
    Duellist,
    /// Leaves rivals alone
    Peaceful,
    /// Empties rivals' piles
    Thief,
    /// Heaps every stone that it finds in its camp, so that none grows back
    Hoarder,
    /// Pushes rivals out of their rituals
    Ejector,
    /// Repeats and alters rivals' broadcasts
    Echo,
}

/// The settings that all of a team's players share.
#[derive(Clone)]
pub struct AiConfig {
    pub team: String,
    pub key: TeamKey,
    /// The size to which the team grows by laying eggs.
    pub team_size: usize,
    /// Time units to let pass between rituals, to give people a chance.
    pub rest: u64,
    /// Whether to ask a server under `--turbo` for lockstep.
    pub lockstep: bool,
    pub style: Style,
    /// The resources that the team leaves for a person to carry.
    pub leaves: [bool; 7],
}

impl AiConfig {
    pub const DEFAULT_TEAM_SIZE: usize = 16;

    pub fn new(team: &str, secret: &str, team_size: usize) -> Self {
        Self {
            team: team.to_owned(),
            key: TeamKey::new(team, secret),
            team_size,
            rest: 0,
            lockstep: false,
            style: Style::Duellist,
            leaves: [false; 7],
        }
    }
}

/// How far a player has got with the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionState {
    /// Waiting for `WELCOME`.
    AwaitingWelcome,
    /// The team's name has been sent.
    AwaitingSlots,
    /// The number of eggs left has come, and the map's size is awaited.
    AwaitingSize(u32),
    Alive,
    Refused,
    Dead,
}

/// The AI of one player: lines from the server go in, and commands come out.
pub struct Brain {
    pub(crate) config: AiConfig,
    state: SessionState,
    session: Session,
    rng: Rng,
    id: Id,
    /// The latest report of each teammate, and when it was heard.
    mates: BTreeMap<Id, (Report, u64)>,
    /// The player's own last report.
    last_report: Report,
    reported_at: u64,
    chief: Option<Id>,
    chief_heard_at: u64,
    /// When the chief was last heard from camp, or leaving it.
    beacon_at: u64,
    orders: Orders,
    camp: Option<Place>,
    compass: Compass,
    hungry: bool,
    /// Whether the team had no chief when the player was born.
    is_founder: bool,
    /// Whether it has laid its last egg before the first ritual.
    has_laid_last: bool,
    next_egg_at: u64,
    levelled_up_at: u64,
    /// When the called last changed or had their stones.
    progress_at: u64,
    /// When the chief last made way for a ritual.
    stepped_aside_at: Option<u64>,
    egg_available: bool,
    /// How many of the chief's next reports may have been made before a push, and so misplace the camp.
    stale_beacons: u8,
    rivals: raid::Rivals,
    setbacks: trouble::Setbacks,
    /// A camp that a person has chosen, which takes the place of the chief's choice and of the beacon.
    flag: Option<Place>,
}

impl Brain {
    pub fn new(config: AiConfig, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            config,
            state: SessionState::AwaitingWelcome,
            session: Session::new(Torus { width: 1, height: 1 }, 0),
            id: rng.bits() as Id,
            rng,
            mates: BTreeMap::new(),
            last_report: Report::default(),
            reported_at: 0,
            chief: None,
            chief_heard_at: 0,
            beacon_at: 0,
            orders: Orders::default(),
            camp: None,
            compass: Compass::default(),
            hungry: false,
            is_founder: false,
            has_laid_last: false,
            next_egg_at: 0,
            levelled_up_at: 0,
            progress_at: 0,
            stepped_aside_at: None,
            egg_available: false,
            stale_beacons: 0,
            rivals: raid::Rivals::default(),
            setbacks: trouble::Setbacks::default(),
            flag: None,
        }
    }

    pub fn state(&self) -> SessionState {
        self.state
    }

    /// Whether the handshake is still under way.
    pub fn is_joining(&self) -> bool {
        !matches!(self.state, SessionState::Alive | SessionState::Refused | SessionState::Dead)
    }

    pub fn level(&self) -> u8 {
        self.session.level
    }

    /// Whether the player has learned of an egg since the last call, so that a new connection is worth trying. It says
    /// so only when it is idle, since a server in lockstep is then waiting for it.
    pub fn take_egg_available(&mut self) -> bool {
        self.session.is_idle() && std::mem::take(&mut self.egg_available)
    }

    /// Tells the player where a person has put the camp: so far ahead, and so far to the right.
    pub(crate) fn set_flag(&mut self, (ahead, right): (i32, i32)) {
        let place = self.session.facing.reach(self.session.place, ahead, right);
        if self.flag.is_none_or(|flag| self.session.period().offset(flag, place) != (0, 0)) {
            self.flag = Some(place);
            self.camp = self.flag;
            self.orders.pile = Default::default();
        }
    }

    /// Plans if the player is idle, and returns the bytes to send. Call it once all the lines at hand have been
    /// handled; the caller removes what it sends.
    pub fn outgoing(&mut self) -> &mut Vec<u8> {
        if self.state == SessionState::Alive && self.session.is_idle() {
            self.plan();
            self.session.end_plan();
        }
        &mut self.session.outgoing
    }

    pub fn handle_line(&mut self, line: &[u8]) {
        let Ok(line) = str::from_utf8(line.trim_ascii()) else { return };
        let mut numbers = line.split_ascii_whitespace().map(|word| word.parse::<i32>().ok());
        match (self.state, line) {
            (SessionState::AwaitingWelcome, "WELCOME") => {
                self.session.outgoing.extend_from_slice(format!("{}\n", self.config.team).as_bytes());
                self.state = SessionState::AwaitingSlots;
            }
            (SessionState::AwaitingSlots, _) => {
                self.state = line.parse().map_or(SessionState::Refused, SessionState::AwaitingSize)
            }
            (SessionState::AwaitingSize(eggs), _) => {
                let Some((width, height)) = numbers.next().flatten().zip(numbers.next().flatten()) else { return };
                let [width, height] = [width, height].map(|side| side.clamp(1, 10 * MAX_SIDE));
                self.state = SessionState::Alive;
                self.session = Session::new(Torus { width, height }, eggs);
                self.egg_available = eggs > 0;
            }
            (SessionState::Alive, "dead") => self.state = SessionState::Dead,
            (SessionState::Alive, _) => self.handle_game_line(line),
            _ => {}
        }
    }

    fn handle_game_line(&mut self, line: &str) {
        let level = self.session.level;
        let was_in_camp = self.is_in_camp();
        match self.session.handle_line(line) {
            Some(ServerEvent::Message { direction, text }) => {
                let text = text.trim_matches('"').trim_start_matches(LOCKSTEP);
                match self.config.key.verify(text.trim_start_matches(raid::TRUCE)) {
                    Some(report) => self.handle_report(report, direction),
                    None => self.hear_rival(text, direction),
                }
            }
            Some(ServerEvent::Pushed) => {
                self.forget_readiness();
                self.stale_beacons = 2;
                self.setbacks.note_push(was_in_camp);
            }
            Some(ServerEvent::RitualFailed) => self.forget_readiness(),
            Some(ServerEvent::EggAvailable) => self.egg_available = true,
            None if self.session.level != level => self.levelled_up_at = self.session.age,
            None => {}
        }
    }

    fn forget_readiness(&mut self) {
        for (mate, _) in self.mates.values_mut() {
            mate.ready = false;
        }
        self.last_report.ready = false;
    }

    fn handle_report(&mut self, mut report: Report, direction: usize) {
        let known = self.mates.get(&report.id).map(|(last, _)| last.serial);
        let is_echo = report.id == self.id || known.is_some_and(|last| report.serial <= last);
        if is_echo || (known.is_none() && self.mates.len() >= MAX_TEAMMATES) {
            return;
        }
        self.infer_level_ups(&report);
        if self.orders.called.contains(&report.id) {
            self.setbacks.note_thaw(report.level, self.session.age);
        }
        match report.orders.take() {
            Some(orders) if self.accepts_as_chief(&report) => self.take_orders(&report, orders, direction),
            None if self.chief == Some(report.id) => self.follow(None),
            // A newborn knows by this that it has hatched in camp, though the chief may be busy laying.
            None if self.chief.is_none() && self.flag.is_none() && report.in_camp && direction == 0 => {
                self.camp = Some(self.session.place)
            }
            _ => {}
        }
        self.mates.insert(report.id, (report, self.session.age));
    }

    /// The first to report after a ritual speaks for all who stood ready with it, who need then say nothing.
    fn infer_level_ups(&mut self, report: &Report) {
        let stood = |mate: &Report| {
            mate.ready && mate.level.checked_add(1) == Some(report.level) && self.orders.called.contains(&mate.id)
        };
        if self.mates.get(&report.id).is_some_and(|(before, _)| stood(before)) {
            for (mate, heard_at) in self.mates.values_mut().filter(|(mate, _)| stood(mate)) {
                mate.level = report.level;
                *heard_at = self.session.age;
            }
        }
    }

    /// Of two chiefs the one who has said much more stays, and between equals the lower number.
    fn accepts_as_chief(&self, other: &Report) -> bool {
        let own = self.last_report.serial;
        match self.chief {
            Some(chief) if chief != self.id => chief == other.id,
            Some(_) if other.serial.abs_diff(own) > 8 => other.serial > own,
            Some(_) => other.id < self.id,
            None => true,
        }
    }

    fn follow(&mut self, chief: Option<Id>) {
        self.chief = chief;
        self.chief_heard_at = self.session.age;
        self.camp = self.flag;
        self.compass = Compass::default();
        self.orders = Orders::default();
    }

    fn take_orders(&mut self, chief: &Report, orders: Orders, direction: usize) {
        if self.chief != Some(chief.id) || orders.camp != self.orders.camp {
            self.follow(Some(chief.id));
        }
        if orders.dismissed == Some(self.id) {
            self.state = SessionState::Dead;
        }
        self.orders = orders;
        self.chief_heard_at = self.session.age;
        if self.mates.get(&chief.id).is_some_and(|(before, _)| before.in_camp) {
            self.beacon_at = self.session.age;
        }
        let is_stale = self.stale_beacons > 0;
        self.stale_beacons = if chief.in_camp { self.stale_beacons.saturating_sub(1) } else { 0 };
        if !chief.in_camp || is_stale || self.flag.is_some() {
            return;
        }
        if direction == 0 {
            self.camp = Some(self.session.place);
        } else if self.is_in_camp() {
            self.camp = None;
        }
        self.compass.add_bearing(&self.session, direction as u8);
    }

    fn living_mates(&self) -> impl Iterator<Item = &Report> {
        self.mates.values().filter(|(_, heard_at)| self.session.age < heard_at + TEAMMATE_TIMEOUT).map(|(mate, _)| mate)
    }

    fn is_in_camp(&self) -> bool {
        self.camp.is_some_and(|camp| self.session.is_at(camp))
    }

    fn is_called(&self) -> bool {
        self.orders.muster && self.orders.called.contains(&self.id)
    }

    fn report(&mut self, ready: bool) {
        self.report_from(self.is_in_camp(), ready);
    }

    /// `in_camp` is where the player will be when the report is heard.
    fn report_from(&mut self, in_camp: bool, ready: bool) {
        let report = Report {
            id: self.id,
            serial: self.last_report.serial + 1,
            level: self.session.level,
            stock: self.session.stock,
            lost: self.camp.is_none(),
            in_camp,
            ready,
            orders: (self.chief == Some(self.id)).then(|| self.orders.clone()),
        };
        let request = if self.config.lockstep && report.serial == 1 { LOCKSTEP } else { "" };
        let offer = if self.config.style == Style::Duellist { raid::TRUCE } else { "" };
        self.session.send(Command::Broadcast(
            [request.as_bytes(), offer.as_bytes(), &self.config.key.sign(&report)].concat().into(),
        ));
        self.last_report = report;
        self.reported_at = self.session.age;
    }

    fn plan(&mut self) {
        if self.last_report.serial == 0 {
            self.introduce();
            return;
        }
        let unled = self.session.age - self.chief_heard_at;
        if self.chief.is_some_and(|chief| chief != self.id) && unled > TEAMMATE_TIMEOUT {
            self.follow(None);
        } else if self.chief.is_none() && (unled > 60 || self.living_mates().all(|mate| mate.id > self.id && mate.lost))
        {
            self.follow(Some(self.id));
            // A tile with linemate on it has all that the first ritual needs.
            let stocked = self.session.view.iter().find(|tile| tile.stock[LINEMATE] > 0);
            self.camp = self.flag.or(Some(stocked.map_or(self.session.place, |tile| tile.place)));
        }
        self.update_hunger();
        self.note_rival_camp();
        if self.chief == Some(self.id) { self.plan_as_chief() } else { self.plan_as_follower() }
    }
}
