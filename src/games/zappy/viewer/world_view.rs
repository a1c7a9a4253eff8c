//! The world as a GUI knows it, from the lines of any Zappy server. A line that makes no sense is skipped.

use std::collections::{BTreeMap, VecDeque};

use crate::games::zappy::rules::{
    FOOD, FREQUENCIES, Facing, MAX_SIDE, MEAL_UNITS, NEWBORN_FOOD, Place, Stock, TOP_LEVEL, Torus, WINNERS,
};
use crate::gfx::Vec2f;

const MAX_ENTITIES: usize = 100_000;
const MAX_TEAMS: usize = 256;
const MAX_RITUALS: usize = 1024;
const MAX_EFFECTS: usize = 64;
const LOG_LINES: usize = 48;
/// A report of the AI fits.
const MAX_LETTERS: usize = 300;

/// A player as the viewer knows it.
pub struct Player {
    pub team: usize,
    pub place: Place,
    pub facing: Facing,
    pub level: u8,
    pub stock: Stock,
    /// The last broadcast, cut short.
    pub said: String,
    /// The server's latest explanation of something that went wrong for it.
    pub trouble: String,
    /// How far from its place it is drawn, while it walks there.
    pub lag: Vec2f,
    ate_at: f64,
    last_ripple: f32,
}

/// A team as the viewer knows it.
pub struct Team {
    pub name: String,
    /// Living players by level, from 1.
    pub levels: [usize; TOP_LEVEL as usize],
}

impl Team {
    /// The levels of its best six, best first, and 0 for each that it lacks.
    pub(crate) fn best(&self) -> impl Iterator<Item = u8> {
        let all =
            (1..=TOP_LEVEL).rev().flat_map(|level| std::iter::repeat_n(level, self.levels[usize::from(level) - 1]));
        all.chain(std::iter::repeat(0)).take(WINNERS)
    }
}

/// An incantation that is under way.
pub struct Ritual {
    pub place: Place,
    pub players: Vec<u64>,
    pub began: f64,
}

/// The kind of an [`Effect`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectKind {
    Broadcast,
    Eject(Facing),
    Take(usize),
    Hatch,
    Death,
    RitualBegun,
    RitualSucceeded,
    RitualFailed,
}

/// Something that a player did, which is animated and sounded for a moment.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub kind: EffectKind,
    pub place: Place,
    pub team: usize,
    pub player: u64,
    /// In seconds.
    pub at: f32,
}

/// A copy of the server's world, kept up to date from the GRAPHIC protocol.
#[derive(Default)]
pub struct WorldView {
    pub torus: Option<Torus>,
    pub tiles: Vec<Stock>,
    pub teams: Vec<Team>,
    pub players: BTreeMap<u64, Player>,
    /// Each with its team, if its parent is known.
    pub eggs: BTreeMap<u64, (Place, Option<usize>)>,
    pub rituals: Vec<Ritual>,
    pub frequency: u32,
    pub winner: Option<String>,
    /// Time units since watching began. The protocol has no clock, so whoever feeds the view keeps this.
    pub units: f64,
    pub seconds: f32,
    pub effects: VecDeque<Effect>,
    /// Newest first, each with the team that it concerns.
    pub log: VecDeque<(String, Option<usize>)>,
    /// The latest lines of the player that the server was asked about, newest first, each with the player's number.
    pub trace: VecDeque<(u64, String)>,
    /// The console's latest answers, oldest first.
    pub answers: VecDeque<String>,
    pub awaits_answer: bool,
    /// Whether the console has stopped the server's time.
    pub is_paused: bool,
}

/// The rest of a protocol line, which is parsed word by word.
struct LineParser<'a>(&'a str);

impl<'a> LineParser<'a> {
    fn word(&mut self) -> &'a str {
        let text = self.0.trim_start();
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        self.0 = rest;
        word
    }

    fn number(&mut self) -> Option<u64> {
        self.word().trim_start_matches('#').parse().ok()
    }

    fn number_u32(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    fn place(&mut self, torus: Option<Torus>) -> Option<Place> {
        Some((self.number_u32()? as i32, self.number_u32()? as i32))
            .filter(|&place| torus.is_some_and(|torus| torus.holds(place)))
    }

    fn facing(&mut self) -> Option<Facing> {
        Facing::ALL.get(self.number_u32()?.checked_sub(1)? as usize).copied()
    }

    fn level(&mut self) -> Option<u8> {
        Some(self.number_u32()?.clamp(1, TOP_LEVEL.into()) as u8)
    }

    fn stock(&mut self) -> Option<Stock> {
        let mut stock = Stock::default();
        for count in &mut stock {
            *count = self.number_u32()?;
        }
        Some(stock)
    }

    /// The rest of the line, fit to be shown.
    fn text(&self) -> String {
        self.0.trim().chars().filter(|letter| !letter.is_control()).take(MAX_LETTERS).collect()
    }
}

impl WorldView {
    pub fn handle_line(&mut self, line: &[u8]) {
        self.apply(LineParser(&String::from_utf8_lossy(line.trim_ascii())));
    }

    pub(crate) fn stock_at(&self, place: Place) -> Stock {
        self.torus.map_or_else(Stock::default, |torus| self.tiles[torus.index(place)])
    }

    pub(crate) fn players_at(&self, place: Place) -> impl Iterator<Item = (&u64, &Player)> {
        self.players.iter().filter(move |(_, player)| player.place == place)
    }

    /// The time units that a player has left, if it eats no more.
    pub(crate) fn life_of(&self, player: &Player) -> f64 {
        let meal = f64::from(MEAL_UNITS);
        f64::from(player.stock[FOOD]) * meal + (meal - (self.units - player.ate_at)).clamp(0.0, meal)
    }

    /// Adds a line to the log.
    pub(crate) fn note(&mut self, text: String, team: Option<usize>) {
        self.log.truncate(LOG_LINES);
        self.log.push_front((text, team));
    }

    fn apply(&mut self, mut words: LineParser<'_>) -> Option<()> {
        match words.word() {
            "msz" => self.resize(words.number_u32()?, words.number_u32()?),
            "bct" => {
                let index = self.torus?.index(words.place(self.torus)?);
                self.tiles[index] = words.stock()?;
            }
            "tna" => _ = self.team_named(words.text()),
            "sgt" | "sst" => self.frequency = words.number_u32()?.clamp(1, 10 * FREQUENCIES.end()),
            "pnw" => self.add_player(words)?,
            "pic" => self.begin_ritual(words)?,
            "pie" => self.end_ritual(words.place(self.torus)?, !matches!(words.word(), "0" | "ko"))?,
            "enw" => {
                let egg = words.number()?;
                let parent = words.number().and_then(|parent| self.players.get(&parent));
                self.add_egg(egg, words.place(self.torus)?, parent.map(|parent| parent.team));
            }
            "suc" if self.awaits_answer => self.add_answer("This server has no console.".to_owned()),
            "ebo" | "edi" => _ = self.eggs.remove(&words.number()?),
            "seg" => self.winner = Some(words.text()),
            "smg" if words.0.starts_with("eni ") => {
                words.word();
                self.add_egg(words.number()?, words.place(self.torus)?, None);
            }
            "smg" => self.read_message(words),
            verb => self.change_player(verb, words.number()?, words)?,
        }
        Some(())
    }

    /// Free text from the server. Coinbox's own marks what it says of a player, and the console's answers.
    fn read_message(&mut self, mut words: LineParser<'_>) {
        let whole = words.text();
        if let Some(answer) = whole.strip_prefix("= ") {
            self.add_answer(answer.to_owned());
            return;
        }
        let player = words.number().and_then(|number| Some((number, self.players.get_mut(&number)?)));
        let rest = words.text();
        match (player, words.word()) {
            (Some((number, player)), mark @ ("!" | ">" | "<")) => {
                if mark == "!" {
                    player.trouble = words.text();
                } else if !rest.starts_with("< message") {
                    self.trace.truncate(LOG_LINES);
                    self.trace.push_front((number, rest));
                }
            }
            _ => self.note(whole, None),
        }
    }

    pub(crate) fn add_answer(&mut self, answer: String) {
        self.awaits_answer = false;
        if answer.starts_with("Paused") || answer.starts_with("Running") {
            self.is_paused = answer != "Running.";
            // The answer to a pause or a step ends in the time at which the server stops.
            self.units = answer
                .trim_end_matches('.')
                .rsplit(' ')
                .next()
                .and_then(|time| time.parse::<u32>().ok())
                .map_or(self.units, f64::from);
        }
        if self.answers.len() >= LOG_LINES {
            self.answers.pop_front();
        }
        self.answers.push_back(answer);
    }

    fn resize(&mut self, width: u32, height: u32) {
        let torus = Torus { width: width as i32, height: height as i32 };
        if ![torus.width, torus.height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            self.note(format!("A {width}x{height} map cannot be shown"), None);
        } else if self.torus.replace(torus) != Some(torus) {
            self.tiles = vec![Stock::default(); torus.tiles()];
        }
    }

    fn team_named(&mut self, name: String) -> Option<usize> {
        if !self.teams.iter().any(|team| team.name == name) && self.teams.len() < MAX_TEAMS {
            // Teams are listed newest first. Their order may change only while nothing refers to it.
            let is_listing = self.players.is_empty() && self.log.is_empty();
            self.teams
                .insert(if is_listing { 0 } else { self.teams.len() }, Team { name: name.clone(), levels: [0; 8] });
        }
        self.teams.iter().position(|team| team.name == name)
    }

    fn add_egg(&mut self, egg: u64, place: Place, team: Option<usize>) {
        if self.eggs.len() < MAX_ENTITIES {
            self.eggs.insert(egg, (place, team));
        }
    }

    fn add_player(&mut self, mut words: LineParser<'_>) -> Option<()> {
        let number = words.number()?;
        let place = words.place(self.torus)?;
        let facing = words.facing()?;
        let level = words.level()?;
        let team = self.team_named(words.text()).filter(|_| self.players.len() < MAX_ENTITIES)?;
        self.remove_player(number);
        let stock = [NEWBORN_FOOD, 0, 0, 0, 0, 0, 0];
        let said = String::new();
        let lag = Vec2f::default();
        let player = Player {
            team,
            place,
            facing,
            level,
            stock,
            said,
            trouble: String::new(),
            lag,
            ate_at: self.units,
            last_ripple: -9.0,
        };
        self.players.insert(number, player);
        self.teams[team].levels[usize::from(level) - 1] += 1;
        self.note(format!("#{number} hatches"), Some(team));
        self.add_effect(EffectKind::Hatch, number)
    }

    fn remove_player(&mut self, number: u64) {
        if let Some(player) = self.players.remove(&number) {
            self.teams[player.team].levels[usize::from(player.level) - 1] -= 1;
        }
    }

    fn change_player(&mut self, verb: &str, number: u64, mut words: LineParser<'_>) -> Option<()> {
        let torus = self.torus?;
        let player = self.players.get_mut(&number)?;
        let team = player.team;
        let facing = player.facing;
        match verb {
            "ppo" => {
                let place = words.place(self.torus)?;
                let facing = words.facing()?;
                let lag = player.lag + Vec2f::from(torus.offset(place, player.place));
                player.place = place;
                player.facing = facing;
                player.lag = if lag.length() < 2.5 { lag } else { Vec2f::default() };
            }
            "plv" => {
                let was = player.level;
                let level = words.level()?;
                player.level = level;
                self.teams[team].levels[usize::from(was) - 1] -= 1;
                self.teams[team].levels[usize::from(level) - 1] += 1;
            }
            "pin" => {
                let place = words.place(self.torus)?;
                let stock = words.stock()?;
                if stock[FOOD] < player.stock[FOOD] {
                    player.ate_at = self.units;
                }
                player.place = place;
                player.stock = stock;
            }
            "pbc" => {
                player.said = words.text();
                if self.seconds > player.last_ripple + 1.2 {
                    player.last_ripple = self.seconds;
                    self.add_effect(EffectKind::Broadcast, number);
                }
            }
            "pgt" => {
                _ = self.add_effect(EffectKind::Take(words.number_u32().filter(|&kind| kind < 7)? as usize), number)
            }
            // Counted now, so that the inventory which follows is not taken for a meal.
            "pdr" if words.number_u32()? == 0 => player.stock[FOOD] = player.stock[FOOD].saturating_sub(1),
            "pfk" => self.note(format!("#{number} lays an egg"), Some(team)),
            "pex" => {
                self.note(format!("#{number} ejects"), Some(team));
                self.add_effect(EffectKind::Eject(facing), number);
            }
            "pdi" => {
                self.note(format!("#{number} is gone"), Some(team));
                self.add_effect(EffectKind::Death, number);
                self.remove_player(number);
            }
            _ => {}
        }
        Some(())
    }

    fn begin_ritual(&mut self, mut words: LineParser<'_>) -> Option<()> {
        let place = words.place(self.torus)?;
        let _level = words.word();
        let players: Vec<u64> = std::iter::from_fn(|| words.number()).take(64).collect();
        let first = *players.first().filter(|_| self.rituals.len() < MAX_RITUALS)?;
        let Player { team, level, .. } = *self.players.get(&first)?;
        self.note(format!("Ritual of {} for level {}", players.len(), level + 1), Some(team));
        self.rituals.push(Ritual { place, players, began: self.units });
        self.add_effect(EffectKind::RitualBegun, first)
    }

    fn end_ritual(&mut self, place: Place, succeeded: bool) -> Option<()> {
        let ritual = self.rituals.remove(self.rituals.iter().position(|ritual| ritual.place == place)?);
        let first = *ritual.players.iter().find(|number| self.players.contains_key(number))?;
        let text = if succeeded {
            format!("A ritual of {} succeeds", ritual.players.len())
        } else {
            "A ritual fails".to_owned()
        };
        self.note(format!("{text} at {},{}", place.0, place.1), Some(self.players[&first].team));
        self.add_effect(if succeeded { EffectKind::RitualSucceeded } else { EffectKind::RitualFailed }, first)
    }

    fn add_effect(&mut self, kind: EffectKind, number: u64) -> Option<()> {
        let Player { place, team, .. } = *self.players.get(&number)?;
        let is_minor = matches!(kind, EffectKind::Broadcast | EffectKind::Take(_));
        if self.effects.len() < if is_minor { MAX_EFFECTS / 2 } else { MAX_EFFECTS } {
            self.effects.push_back(Effect { kind, place, team, player: number, at: self.seconds });
        }
        Some(())
    }

    /// Lets walkers catch up, and forgets what has been shown.
    pub fn animate(&mut self, seconds: f32) {
        self.seconds += seconds;
        while self.effects.front().is_some_and(|oldest| self.seconds > oldest.at + 1.0) {
            self.effects.pop_front();
        }
        let stride = seconds * (self.frequency as f32 / 7.0).clamp(3.0, 30.0);
        for player in self.players.values_mut().filter(|player| player.lag != Vec2f::default()) {
            player.lag = player.lag * (1.0 - stride / player.lag.length()).max(0.0);
        }
    }
}
