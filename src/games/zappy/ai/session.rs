//! One player's end of the protocol, and what it knows of itself from the replies.

use std::collections::VecDeque;

use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{
    BEARINGS, Facing, MAX_UNANSWERED, NEWBORN_FOOD, Place, RITUAL_UNITS, Stock, TOP_LEVEL, Torus, field_of_vision,
    resource_named,
};

/// One tile of a `Look` reply.
#[derive(Clone, Copy, Default)]
pub(super) struct SeenTile {
    pub place: Place,
    pub stock: Stock,
    /// The players on it, leaving out the one who looks.
    pub others: u32,
}

/// A line from the server that the [`super::Brain`] must act on.
pub(super) enum ServerEvent<'a> {
    Message { direction: usize, text: &'a str },
    Pushed,
    RitualFailed,
    EggAvailable,
}

/// One player's session with the server: its unanswered commands, and its state as the replies imply it. Places and
/// facings are reckoned from birth, in a frame of the player's own, and never wrapped.
pub(super) struct Session {
    pub place: Place,
    pub facing: Facing,
    pub level: u8,
    pub stock: Stock,
    /// Time units spent on commands and rituals: all the clock that a player has.
    pub age: u64,
    pub in_ritual: bool,
    /// From the last `Look`, own tile first. Empty once the player has moved.
    pub view: Vec<SeenTile>,
    pub eggs: u32,
    pub size: Torus,
    inventory_at: u64,
    unanswered: VecDeque<Command>,
    pub outgoing: Vec<u8>,
}

impl Session {
    pub fn new(size: Torus, eggs: u32) -> Self {
        Self {
            place: (0, 0),
            facing: Facing::North,
            level: 1,
            stock: [NEWBORN_FOOD, 0, 0, 0, 0, 0, 0],
            age: 0,
            in_ritual: false,
            view: Vec::new(),
            eggs,
            size,
            inventory_at: 0,
            unanswered: VecDeque::new(),
            outgoing: Vec::new(),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.unanswered.is_empty() && !self.in_ritual
    }

    /// Returns how many more commands fit, keeping two places for a `Look` and an `Inventory`.
    fn free_slots(&self) -> usize {
        (MAX_UNANSWERED - 2).saturating_sub(self.unanswered.len())
    }

    /// Queues a command. It does nothing if the pipeline is full, so a long plan is cut short and made afresh.
    pub fn send(&mut self, command: Command) {
        if self.free_slots() > 0 || matches!(command, Command::Look | Command::Inventory) {
            command.encode(&mut self.outgoing);
            self.unanswered.push_back(command);
        }
    }

    pub fn repeat(&mut self, command: Command, times: u32) {
        for _ in 0..times.min(MAX_UNANSWERED as u32) {
            self.send(command.clone());
        }
    }

    /// Asks for the inventory if it is stale, or if the plan might take no time. That reply is a list: a `ko` can be
    /// misread, but a list always puts the count right again.
    pub fn end_plan(&mut self) {
        let may_be_instant =
            self.unanswered.back().is_none_or(|last| matches!(last, Command::Incantation | Command::ConnectNbr));
        if may_be_instant || self.age > self.inventory_at + 50 {
            self.send(Command::Inventory);
        }
    }

    /// Returns the torus on which the player's own frame repeats. Which of the map's sides is which is unknown, so only
    /// a square map is known to repeat at its own size.
    pub fn period(&self) -> Torus {
        let Torus { width, height } = self.size;
        let side = if width == height { width } else { width * height };
        Torus { width: side, height: side }
    }

    pub fn offset_to(&self, place: Place) -> Place {
        self.period().offset(self.place, place)
    }

    pub fn is_at(&self, place: Place) -> bool {
        self.offset_to(place) == (0, 0)
    }

    pub fn walk_to(&mut self, place: Place) {
        let (ahead, right) = self.facing.relative(self.offset_to(place));
        let turn = if right > 0 { Command::Right } else { Command::Left };
        self.repeat(Command::Forward, ahead.max(0) as u32);
        self.repeat(turn.clone(), u32::from(right != 0 || ahead < 0));
        self.repeat(Command::Forward, right.unsigned_abs());
        self.repeat(turn, u32::from(ahead < 0));
        self.repeat(Command::Forward, (-ahead).max(0) as u32);
    }

    pub fn handle_line<'a>(&mut self, line: &'a str) -> Option<ServerEvent<'a>> {
        let direction = |text: &str| text.trim().parse().ok().filter(|&direction| direction < BEARINGS.len());
        if let Some(rest) = line.strip_prefix("message") {
            let (from, text) = rest.split_once(',')?;
            return Some(ServerEvent::Message { direction: direction(from)?, text: text.trim() });
        } else if let Some(from) = line.strip_prefix("eject:") {
            let (ahead, right) = BEARINGS[direction(from)?];
            self.place = self.facing.reach(self.place, -ahead, -right);
            self.view.clear();
            return Some(ServerEvent::Pushed);
        } else if let Some(list) = line.strip_prefix('[') {
            self.read_list(list.trim_end_matches(']'));
        } else if line.starts_with("Elevation") {
            self.in_ritual = true;
            self.age += u64::from(RITUAL_UNITS);
            if self.unanswered.front() == Some(&Command::Incantation) {
                self.unanswered.pop_front();
            }
            // It is answered after the ritual, and tells how many meals that took.
            if self.unanswered.back() != Some(&Command::Inventory) {
                self.send(Command::Inventory);
            }
        } else if let Some(level) = line.strip_prefix("Current level:") {
            self.level = level.trim().parse().unwrap_or(self.level).clamp(1, TOP_LEVEL);
            self.end_ritual();
        } else if line == "ko" && self.in_ritual {
            self.end_ritual();
            return Some(ServerEvent::RitualFailed);
        } else if line == "ok" || line == "ko" {
            return self.handle_result(line == "ok");
        } else if let Ok(eggs) = line.parse() {
            self.eggs = eggs;
            self.handle_result(true);
            return (eggs > 0).then_some(ServerEvent::EggAvailable);
        }
        None
    }

    fn end_ritual(&mut self) {
        self.in_ritual = false;
        self.view.clear();
    }

    fn handle_result(&mut self, done: bool) -> Option<ServerEvent<'static>> {
        if matches!(self.unanswered.front(), Some(Command::Look | Command::Inventory)) {
            return None;
        }
        let command = self.unanswered.pop_front()?;
        self.age += u64::from(if command == Command::Incantation { 0 } else { command.units() });
        match command {
            Command::Forward => {
                self.place = self.facing.reach(self.place, 1, 0);
                self.view.clear();
            }
            Command::Right => self.facing = self.facing.turned(1),
            Command::Left => self.facing = self.facing.turned(-1),
            Command::Take(kind) | Command::Set(kind) => {
                let gain = i32::from(done) * if command == Command::Take(kind) { 1 } else { -1 };
                self.stock[kind] = self.stock[kind].saturating_add_signed(gain);
                if let Some(here) = self.view.first_mut() {
                    here.stock[kind] = if done { here.stock[kind].saturating_add_signed(-gain) } else { 0 };
                }
            }
            Command::Fork if done => return Some(ServerEvent::EggAvailable),
            _ => {}
        }
        None
    }

    fn read_list(&mut self, list: &str) {
        while let Some(command) = self.unanswered.pop_front() {
            self.age += u64::from(command.units());
            match command {
                Command::Look => self.read_view(list),
                Command::Inventory => self.read_inventory(list),
                _ => continue,
            }
            return;
        }
    }

    fn read_view(&mut self, list: &str) {
        self.view.clear();
        for (words, (ahead, right)) in list.split(',').zip(field_of_vision(self.level)) {
            let mut seen = SeenTile { place: self.facing.reach(self.place, ahead, right), ..SeenTile::default() };
            for word in words.split_ascii_whitespace() {
                seen.others += u32::from(word == "player");
                if let Some(kind) = resource_named(word.as_bytes()) {
                    seen.stock[kind] += 1;
                }
            }
            seen.others = seen.others.saturating_sub(self.is_at(seen.place).into());
            self.view.push(seen);
        }
    }

    fn read_inventory(&mut self, list: &str) {
        self.inventory_at = self.age;
        for (name, count) in list.split(',').filter_map(|entry| entry.trim().split_once(' ')) {
            if let Some((kind, count)) = resource_named(name.as_bytes()).zip(count.trim().parse::<u16>().ok()) {
                self.stock[kind] = count.into();
            }
        }
    }
}
