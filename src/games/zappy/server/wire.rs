//! The text of the server's longer lines.

use std::fmt::Arguments;
use std::io::Write as _;

use super::Ending;
use super::world::{Egg, Player, World};
use crate::games::zappy::rules::{Place, RESOURCES, Stock, field_of_vision};

pub fn line(out: &mut Vec<u8>, text: Arguments<'_>) {
    // Writing to memory cannot fail.
    let _ = out.write_fmt(text);
    out.push(b'\n');
}

fn numbers(out: &mut Vec<u8>, start: &[u8], (x, y): Place, stock: &Stock) {
    out.extend_from_slice(start);
    for &number in [x as u32, y as u32].iter().chain(stock) {
        out.push(b' ');
        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
    out.push(b'\n');
}

pub fn look(out: &mut Vec<u8>, world: &World, player: &Player, shows_eggs: bool) {
    out.push(b'[');
    for (ahead, right) in field_of_vision(player.level) {
        let tile = world.tile(player.facing.reach(player.place, ahead, right));
        let mut repeat = |word: &str, count: u32| {
            for _ in 0..count {
                out.push(b' ');
                out.extend_from_slice(word.as_bytes());
            }
        };
        repeat("player", tile.players.into());
        for (name, count) in RESOURCES.into_iter().zip(tile.stock) {
            repeat(name, count);
        }
        repeat("egg", if shows_eggs { tile.eggs.into() } else { 0 });
        out.push(b',');
    }
    out.pop();
    out.extend_from_slice(b" ]\n");
}

pub fn inventory(out: &mut Vec<u8>, stock: &Stock) {
    out.push(b'[');
    for (name, &count) in RESOURCES.iter().zip(stock) {
        for part in [" ", name, " ", itoa::Buffer::new().format(count), ","] {
            out.extend_from_slice(part.as_bytes());
        }
    }
    out.pop();
    out.extend_from_slice(b" ]\n");
}

/// A stock for people to read.
pub fn in_words(stock: &Stock) -> String {
    let held = RESOURCES.iter().zip(stock).filter(|(_, count)| **count > 0);
    let words: Vec<String> = held.map(|(name, count)| format!("{count} {name}")).collect();
    if words.is_empty() { "nothing".to_owned() } else { words.join(", ") }
}

pub fn bct(out: &mut Vec<u8>, world: &World, place: Place) {
    numbers(out, b"bct", place, &world.tile(place).stock);
}

pub fn pin(out: &mut Vec<u8>, player: &Player) {
    out.extend_from_slice(b"pin #");
    numbers(out, itoa::Buffer::new().format(player.number).as_bytes(), player.place, &player.stock);
}

pub fn ppo(out: &mut Vec<u8>, Player { number, place: (x, y), facing, .. }: &Player) {
    line(out, format_args!("ppo #{number} {x} {y} {}", facing.code()));
}

pub fn plv(out: &mut Vec<u8>, player: &Player) {
    line(out, format_args!("plv #{} {}", player.number, player.level));
}

pub fn pnw(out: &mut Vec<u8>, world: &World, Player { number, place: (x, y), facing, level, team, .. }: &Player) {
    line(out, format_args!("pnw #{number} {x} {y} {} {level} {}", facing.code(), world.teams[*team].name));
}

pub fn enw(out: &mut Vec<u8>, Egg { number, parent, place: (x, y) }: &Egg) {
    line(out, format_args!("enw #{number} #{} {x} {y}", parent.map_or(-1, |parent| parent as i64)));
}

pub fn msz(out: &mut Vec<u8>, world: &World) {
    line(out, format_args!("msz {} {}", world.torus.width, world.torus.height));
}

pub fn tna(out: &mut Vec<u8>, world: &World) {
    for team in world.teams.iter().rev() {
        line(out, format_args!("tna {}", team.name));
    }
}

pub(super) fn ending(out: &mut Vec<u8>, world: &World, ending: Ending) {
    match ending {
        Ending::Won(team) => line(out, format_args!("seg {}", world.teams[team].name)),
        Ending::Extinct => line(out, format_args!("smg The match is over: no player and no egg is left")),
        Ending::TimeUp => line(out, format_args!("smg The match is over: the time is up")),
    }
}

/// What a new GUI is told, with or without the tiles.
pub fn greeting(out: &mut Vec<u8>, world: &World, frequency: u32, with_tiles: bool) {
    msz(out, world);
    line(out, format_args!("sgt {frequency}"));
    if with_tiles {
        for index in 0..world.tiles.len() {
            bct(out, world, world.torus.place(index));
        }
    }
    tna(out, world);
    for player in world.slots_by_number.values().rev().map(|&slot| &world.players[slot]) {
        pnw(out, world, player);
        pin(out, player);
        plv(out, player);
    }
    let mut eggs: Vec<&Egg> = world.teams.iter().flat_map(|team| &team.eggs).collect();
    eggs.sort_by_key(|egg| egg.number);
    for egg in eggs {
        enw(out, egg);
    }
}
