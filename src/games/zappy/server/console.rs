//! The console: commands that pause a match and change its world.

use anyhow::{Context as _, Result, bail, ensure};

use super::clock::{Clock, UNIT, units};
use super::world::Activity;
use super::{Server, wire};
use crate::games::zappy::command::quoted;
use crate::games::zappy::rules::{FREQUENCIES, Facing, Place, RESOURCES, TOP_LEVEL, resource_named};
use crate::serve::Outbox;

/// Each command with its arguments, and what it does.
pub const COMMANDS: [(&str, &str); 11] = [
    ("pause", "stops time"),
    ("resume", "lets it run"),
    ("step [UNITS]", "runs for 7 units, or so many, and pauses"),
    ("speed F", "sets the units a second"),
    ("teleport PLAYER X Y [N|E|S|W]", "moves a player, who is not told"),
    ("level PLAYER LEVEL", "sets a level; the player is told as after a ritual"),
    ("give PLAYER RESOURCE COUNT", "sets how many a player carries"),
    ("tile X Y [RESOURCE COUNT]...", "shows a tile, or sets what lies on it"),
    ("hunger on|off", "stops all meals, and starts them again"),
    ("players", "lists the players"),
    ("help", "lists the commands"),
];
const MAX_COUNT: u32 = 1000;
const MAX_STEP: u32 = 1_000_000;
const MAX_LISTED: usize = 100;

fn number(word: &str, what: &str, range: std::ops::RangeInclusive<u32>) -> Result<u32> {
    let number = word.parse().ok().filter(|number| range.contains(number));
    number.with_context(|| {
        format!("{what} is from {} to {}, not {}", range.start(), range.end(), quoted(word.as_bytes()))
    })
}

fn amount(name: &str, count: &str) -> Result<(usize, u32)> {
    let kind = resource_named(name.as_bytes())
        .with_context(|| format!("{} is none of {}", quoted(name.as_bytes()), RESOURCES.join(", ")))?;
    Ok((kind, number(count, "a count", 0..=MAX_COUNT)?))
}

impl Server {
    /// Carries out a line of the console, and gives its answer. A line that is refused changes nothing.
    pub fn console(&mut self, now: std::time::Instant, line: &str, out: &mut Outbox) -> Result<String> {
        self.catch_up(now, out);
        let line = line.to_lowercase();
        let words: Vec<&str> = line.split([' ', '\t', '\r', '\n', ',']).filter(|word| !word.is_empty()).collect();
        let answer = self.run_console(&words, out);
        self.publish(out);
        answer
    }

    fn run_console(&mut self, words: &[&str], out: &mut Outbox) -> Result<String> {
        ensure!(!self.is_over(), "the match is over");
        Ok(match *words {
            ["pause"] => {
                self.run_to(Some(self.time));
                format!("Paused at {}.", self.time / UNIT)
            }
            ["resume"] => {
                self.run_to(None);
                "Running.".to_owned()
            }
            ["step"] => self.step(7),
            ["step", count] => self.step(number(count, "a step", 1..=MAX_STEP)?),
            ["speed", frequency] => {
                self.set_frequency(number(frequency, "the speed", FREQUENCIES)?);
                format!("The speed is {}.", self.clock.frequency)
            }
            ["teleport", player, x, y, ref way @ ..] if way.len() <= 1 => {
                let slot = self.slot_named(player)?;
                let place = self.place_named(x, y)?;
                if let [way] = way {
                    let index = ["north", "east", "south", "west"].iter().position(|name| name.starts_with(way));
                    self.world.players[slot].facing = Facing::ALL[index.context("a facing is N, E, S or W")?];
                }
                self.world.move_to(slot, place);
                self.gui_feed.emit(|events| wire::ppo(events, &self.world.players[slot]));
                self.describe(slot)
            }
            ["level", player, level] => {
                let slot = self.slot_named(player)?;
                let level = number(level, "a level", 1..=TOP_LEVEL.into())? as u8;
                let player = &self.world.players[slot];
                ensure!(!matches!(player.activity, Activity::Frozen { .. }), "#{} is in a ritual", player.number);
                self.journal.send(player, b"Elevation underway\n", out);
                self.set_level(slot, level, out);
                self.check_victory(self.world.players[slot].team, out);
                self.describe(slot)
            }
            ["give", player, name, count] => {
                let slot = self.slot_named(player)?;
                let (kind, count) = amount(name, count)?;
                self.world.players[slot].stock[kind] = count;
                self.gui_feed.emit(|events| wire::pin(events, &self.world.players[slot]));
                self.describe(slot)
            }
            ["tile", x, y, ref pairs @ ..] if pairs.len().is_multiple_of(2) => {
                let place = self.place_named(x, y)?;
                for (kind, count) in pairs.chunks(2).map(|pair| amount(pair[0], pair[1])).collect::<Result<Vec<_>>>()? {
                    self.world.remove(place, kind, self.world.tile(place).stock[kind]);
                    self.world.put(place, kind, count);
                    self.plan_top_up();
                }
                self.gui_feed.emit(|events| wire::bct(events, &self.world, place));
                format!("Tile {},{} has {}.", place.0, place.1, wire::in_words(&self.world.tile(place).stock))
            }
            ["hunger", state @ ("on" | "off")] => {
                self.has_hunger = state == "on";
                format!("Hunger is {state}.")
            }
            ["players"] => {
                let slots = self.world.slots_by_number.values().take(MAX_LISTED);
                let lines: String = slots.map(|&slot| format!("\n{}", self.describe(slot))).collect();
                format!("{} alive at {}.{lines}", self.world.players.len(), self.time / UNIT)
            }
            [] | ["help"] => COMMANDS.map(|(usage, help)| format!("{usage}: {help}")).join("\n"),
            [verb, ..] => match COMMANDS.iter().find(|(usage, _)| usage.split(' ').next() == Some(verb)) {
                Some((usage, _)) => bail!("write it as: {usage}"),
                None => bail!("there is no command {}; try help", quoted(verb.as_bytes())),
            },
        })
    }

    /// Lets time run until `stop_at`, or with none for good.
    pub fn run_to(&mut self, stop_at: Option<super::GameTime>) {
        self.clock = Clock::starting(self.now, self.time, self.clock.frequency);
        self.stop_at = stop_at;
    }

    /// Time runs at its usual speed, so that players can answer on the way. Steps that are asked for at once add up.
    fn step(&mut self, count: u32) -> String {
        let until = self.stop_at.unwrap_or(self.time) + units(count);
        self.run_to(Some(until));
        format!("Running to {}.", until / UNIT)
    }

    fn slot_named(&self, word: &str) -> Result<usize> {
        let slot = word.trim_start_matches('#').parse().ok().and_then(|number| self.world.slots_by_number.get(&number));
        slot.copied().with_context(|| format!("there is no player {}; try players", quoted(word.as_bytes())))
    }

    fn place_named(&self, x: &str, y: &str) -> Result<Place> {
        let along = |word: &str, what: &str, side: i32| number(word, what, 0..=side as u32 - 1).map(|at| at as i32);
        Ok((along(x, "x", self.world.torus.width)?, along(y, "y", self.world.torus.height)?))
    }

    fn describe(&self, slot: usize) -> String {
        let player = &self.world.players[slot];
        let (x, y) = player.place;
        let team = &self.world.teams[player.team].name;
        let stock = wire::in_words(&player.stock);
        format!(
            "#{} of {team}, level {}, at {x},{y} facing {:?}, has {stock}.",
            player.number, player.level, player.facing
        )
    }
}
