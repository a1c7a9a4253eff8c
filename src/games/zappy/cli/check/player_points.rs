//! The points of the AI's protocol, but for rituals.

use std::time::{Duration, Instant};

use super::Point;
use super::link::{Link, Outcome, PATIENCE, numbers, require};
use super::trial::{EGGS, MAP, Player, Trial, inventory, list};
use crate::games::zappy::rules::{
    BEARINGS, FOOD, Facing, LINEMATE, MEAL_UNITS, PER_HUNDRED_TILES, RESOURCES, field_of_vision,
};

pub const POINTS: &[Point] = &[
    Point::new("handshake: WELCOME comes first", |trial| trial.connect()?.expect("WELCOME")),
    Point::new("handshake: the number of slots", slots),
    Point::new("handshake: the map's size", size),
    Point::new("handshake: an unknown team is refused", |trial| is_refused(trial.introduce("nobody")?)),
    Point::new("handshake: a full team is refused", full_team),
    Point::new("lines: an unknown command gets ko", |trial| trial.join("red")?.exchange("Dance", "ko")),
    Point::new("lines: a command may come in pieces", pieces),
    Point::new("lines: ten commands in one packet are answered in order", ten_commands),
    Point::new("lines: commands past the tenth are dropped", too_many_commands).at_frequency(50),
    Point::new("lines: a client may leave in mid-command", leaving),
    Point::new("time: Forward takes 7 units", |trial| takes(trial, "Forward", 7)).at_frequency(20),
    Point::new("time: Left takes 7 units", |trial| takes(trial, "Left", 7)).at_frequency(20),
    Point::new("time: Look takes 7 units", |trial| takes(trial, "Look", 7)).at_frequency(20),
    Point::new("time: Inventory takes 1 unit", |trial| takes(trial, "Inventory", 1)).at_frequency(20),
    Point::new("time: Fork takes 42 units", |trial| takes(trial, "Fork", 42)).at_frequency(100),
    Point::new("time: one player's commands run one after another", in_series).at_frequency(50),
    Point::new("time: a busy player holds up nobody else", side_by_side).at_frequency(20),
    Point::new("move: Forward goes the way that the player faces", forward),
    Point::new("move: Right turns clockwise", |trial| turns(trial, "Right", 1)),
    Point::new("move: Left turns anticlockwise", |trial| turns(trial, "Left", -1)),
    Point::new("move: the edges wrap round", wrapping).at_frequency(300),
    Point::new("look: level 1 sees four tiles", |trial| sees(&mut trial.join("red")?, 4)),
    Point::new("look: the player sees itself", |trial| sees_players(&mut trial.join("red")?, 0, 1)),
    Point::new("look: tiles are listed from left to right", view),
    Point::new("look: other players are seen", company),
    Point::new("inventory: a newborn has 9 or 10 food and no stone", newborn),
    Point::new("take: the item is then carried", take),
    Point::new("take: ko if the tile has none", take_absent),
    Point::new("take: ko for an unknown item", |trial| trial.join("red")?.exchange("Take cheese", "ko")),
    Point::new("set: the item then lies on the tile", set).at_frequency(100),
    Point::new("set: ko if the player has none", |trial| trial.join("red")?.exchange("Set sibur", "ko")),
    Point::new("connect_nbr: it counts the team's free slots", connect_nbr),
    Point::new("fork: the egg is one more slot", fork),
    Point::new("broadcast: other teams hear the text", broadcast_text),
    Point::new("broadcast: the direction is 0 on the same tile", broadcast_here),
    Point::new("broadcast: directions go anticlockwise from ahead", broadcast_around).at_frequency(300),
    Point::new("broadcast: sound takes the short way round", broadcast_wraps),
    Point::new("eject: alone it gets ok or ko", eject_alone),
    Point::new("eject: others are pushed the way that the player faces", eject_pushes),
    Point::new("eject: the victim is told where it came from", eject_tells).at_frequency(300),
    Point::new("resources: the map starts at the densities", densities),
    Point::new("resources: what is taken grows back", regrowth),
    Point::new("hunger: a food lasts 126 units", meals).at_frequency(250),
    Point::new("hunger: an idle player is dead at 1260 units", starving).at_frequency(500),
];

fn slots(trial: &mut Trial) -> Outcome {
    let line = trial.introduce("red")?.next("the number of slots")?;
    let fits = matches!(line.trim().parse::<i32>(), Ok(slots) if slots == EGGS || slots == EGGS - 1);
    require(fits, format_args!("{} or {EGGS}, with -c {EGGS}", EGGS - 1), line)
}

fn size(trial: &mut Trial) -> Outcome {
    let mut link = trial.introduce("red")?;
    link.next("the number of slots")?;
    let line = link.next("the map's size")?;
    require(numbers(&line) == [MAP.width, MAP.height], format_args!("\"{} {}\"", MAP.width, MAP.height), line)
}

/// The subject does not say how: by `ko`, by hanging up, or by offering 0 slots and no player.
fn is_refused(mut link: Link) -> Outcome {
    let Some(line) = link.next_within(PATIENCE) else {
        return require(!link.is_open, "\"ko\", or a closed connection", format_args!("nothing"));
    };
    if line.trim() == "0" {
        link.next_within(PATIENCE / 6);
        link.send("Inventory");
        let answer = link.next_within(PATIENCE / 6);
        return require(!answer.as_ref().is_some_and(|line| line.starts_with('[')), "no player", answer);
    }
    require(line.trim() == "ko", "\"ko\", or a closed connection", line)
}

fn fill_team(trial: &mut Trial) -> Outcome<Vec<Link>> {
    (0..EGGS).map(|_| trial.join("red")).collect()
}

fn full_team(trial: &mut Trial) -> Outcome {
    let _players = fill_team(trial)?;
    is_refused(trial.introduce("red")?)?;
    trial.join("blue").map(drop)
}

fn pieces(trial: &mut Trial) -> Outcome {
    let mut link = trial.join("red")?;
    link.write("For");
    let early = link.next_within(Duration::from_millis(150));
    require(early.is_none(), "no answer to \"For\" before its line ends", early)?;
    link.exchange("ward", "ok")
}

fn ten_commands(trial: &mut Trial) -> Outcome {
    let mut link = trial.join("red")?;
    link.send(&["Left\nSet sibur"; 5].join("\n"));
    ["ok", "ko"].repeat(5).into_iter().try_for_each(|reply| link.expect(reply))
}

/// They are sent one by one, since the school's server lets a burst through. The running one may count or not.
fn too_many_commands(trial: &mut Trial) -> Outcome {
    let mut link = trial.join("red")?;
    link.send("Fork");
    for _ in 0..15 {
        std::thread::sleep(Duration::from_millis(25));
        link.send("Inventory");
    }
    link.expect("ok")?;
    let answered = 1 + std::iter::from_fn(|| link.next_within(PATIENCE / 5)).take(20).count();
    require((10..=11).contains(&answered), "10 answers to 16 commands", answered)
}

fn leaving(trial: &mut Trial) -> Outcome {
    let mut stayer = trial.join("red")?;
    trial.join("blue")?.send("Left\nLook\nLook");
    trial.connect()?.write("re");
    (0..5).try_for_each(|_| stayer.exchange("Left", "ok"))
}

fn takes(trial: &mut Trial, command: &str, units: u32) -> Outcome {
    let mut link = trial.join("red")?;
    let began = Instant::now();
    link.ask(command)?;
    trial.require_duration(began, units)
}

fn in_series(trial: &mut Trial) -> Outcome {
    let mut link = trial.join("red")?;
    let began = Instant::now();
    link.send("Left\nLeft\nLeft\nLeft");
    (0..4).try_for_each(|_| link.expect("ok"))?;
    trial.require_duration(began, 28)
}

fn side_by_side(trial: &mut Trial) -> Outcome {
    let mut busy = trial.join("red")?;
    let mut other = trial.join("red")?;
    busy.send("Fork");
    let began = Instant::now();
    other.exchange("Left", "ok")?;
    require(began.elapsed() < trial.duration_of(30), "an answer while another player's Fork runs", began.elapsed())
}

fn forward(trial: &mut Trial) -> Outcome {
    let mut player = trial.walker("red")?;
    for way in Facing::ALL {
        trial.face(&mut player, way)?;
        let from = trial.pose(&player)?.0;
        player.link.exchange("Forward", "ok")?;
        let to = trial.pose(&player)?.0;
        let due = MAP.wrap(way.reach(from, 1, 0));
        require(to == due, format_args!("a step {way:?} to {:?}", trial.mirrored(due)), trial.mirrored(to))?;
    }
    Ok(())
}

fn turns(trial: &mut Trial, command: &str, quarters: i32) -> Outcome {
    let mut player = trial.player("red")?;
    for _ in 0..4 {
        let (place, facing) = trial.pose(&player)?;
        player.link.exchange(command, "ok")?;
        let due = (place, facing.turned(quarters));
        let pose = trial.pose(&player)?;
        require(pose == due, format_args!("{due:?} after {command} from {facing:?}"), pose)?;
    }
    Ok(())
}

fn wrapping(trial: &mut Trial) -> Outcome {
    let mut player = trial.walker("red")?;
    [(0, 0), (-1, 0), (-1, -1), (0, -1), (0, 0), (0, 1), (0, 0)]
        .into_iter()
        .try_for_each(|to| trial.walk(&mut player, to))
}

pub fn sees(link: &mut Link, count: usize) -> Outcome {
    let tiles = list(link, "Look")?;
    require(tiles.len() == count, format_args!("{count} tiles with commas between them"), tiles)
}

fn count_in(tile: Option<&String>, word: &str) -> u32 {
    tile.map_or(0, |tile| tile.split_whitespace().filter(|other| *other == word).count() as u32)
}

fn sees_players(link: &mut Link, tile: usize, count: u32) -> Outcome {
    let tiles = list(link, "Look")?;
    require(count_in(tiles.get(tile), "player") == count, format_args!("{count} of \"player\" in tile {tile}"), tiles)
}

/// Something may grow between the look and the maps before and after it.
pub fn view_matches_map(trial: &mut Trial, player: &mut Player, level: u8) -> Outcome {
    let (place, facing) = trial.pose(player)?;
    let before = trial.map()?;
    let tiles = list(&mut player.link, "Look")?;
    let after = trial.map()?;
    for (index, (ahead, right)) in field_of_vision(level).enumerate() {
        let at = MAP.index(facing.reach(place, ahead, right));
        for (kind, name) in RESOURCES.into_iter().enumerate() {
            let fits = (before[at][kind]..=after[at][kind]).contains(&count_in(tiles.get(index), name));
            require(
                fits,
                format_args!("{} {name} in tile {index}, facing {facing:?}, as bct says", before[at][kind]),
                &tiles,
            )?;
        }
    }
    Ok(())
}

fn view(trial: &mut Trial) -> Outcome {
    let mut player = trial.walker("red")?;
    for _ in 0..4 {
        view_matches_map(trial, &mut player, 1)?;
        player.link.exchange("Right", "ok")?;
    }
    Ok(())
}

fn company(trial: &mut Trial) -> Outcome {
    let (mut first, mut second, place) = trial.pair()?;
    sees_players(&mut first.link, 0, 2)?;
    let facing = trial.pose(&first)?.1;
    trial.walk(&mut second, facing.reach(place, 1, -1))?;
    sees_players(&mut first.link, 1, 1)
}

fn newborn(trial: &mut Trial) -> Outcome {
    let stock = inventory(&mut trial.join("red")?)?;
    require(matches!(stock, [9 | 10, 0, 0, 0, 0, 0, 0]), "food 9 or 10, and 0 of the rest", stock)
}

fn take(trial: &mut Trial) -> Outcome {
    let mut player = trial.walker("red")?;
    trial.fetch(&mut player, LINEMATE, None)?;
    let stock = inventory(&mut player.link)?;
    require(stock[LINEMATE] == 1, "linemate 1 in the inventory", stock[LINEMATE])
}

fn take_absent(trial: &mut Trial) -> Outcome {
    let mut link = trial.join("red")?;
    let tiles = list(&mut link, "Look")?;
    let absent = RESOURCES.into_iter().rfind(|name| count_in(tiles.first(), name) == 0);
    link.exchange(&format!("Take {}", absent.unwrap_or("cheese")), "ko")
}

fn set(trial: &mut Trial) -> Outcome {
    let mut link = trial.join("red")?;
    let carried = inventory(&mut link)?[FOOD];
    let lying = count_in(list(&mut link, "Look")?.first(), "food");
    link.exchange("Set food", "ok")?;
    let tiles = list(&mut link, "Look")?;
    require(count_in(tiles.first(), "food") > lying, format_args!("{} food on the tile", lying + 1), tiles)?;
    let left = inventory(&mut link)?[FOOD];
    require(left < carried, format_args!("less than {carried} food in the inventory"), left)
}

fn connect_nbr(trial: &mut Trial) -> Outcome {
    let mut first = trial.join("red")?;
    first.exchange("Connect_nbr", &(EGGS - 1).to_string())?;
    let _others = [trial.join("red")?, trial.join("blue")?];
    first.exchange("Connect_nbr", &(EGGS - 2).to_string())
}

fn fork(trial: &mut Trial) -> Outcome {
    let mut players = fill_team(trial)?;
    players[0].exchange("Fork", "ok")?;
    players[0].exchange("Connect_nbr", "1")?;
    trial.join("red")?.exchange("Left", "ok")
}

/// Gives the direction and the text that the listener gets. A sender may hear itself too.
pub fn shout(sender: &mut Link, listener: &mut Link) -> Outcome<(i32, String)> {
    let mut answer = sender.ask("Broadcast hello")?;
    if answer.starts_with("message") {
        answer = sender.next("\"ok\"")?;
    }
    require(answer.trim() == "ok", "\"ok\" after \"Broadcast hello\"", answer)?;
    let mut line = sender.ask("Connect_nbr")?;
    if line.starts_with("message") {
        sender.next("a number")?;
    }
    line = listener.next("another player's message")?;
    let parts = line.strip_prefix("message ").and_then(|rest| rest.split_once(','));
    let heard = parts.and_then(|(direction, text)| Some((direction.trim().parse().ok()?, text.trim().to_owned())));
    require(heard.is_some(), "\"message K, hello\"", &line)?;
    Ok(heard.unwrap_or_default())
}

fn broadcast_text(trial: &mut Trial) -> Outcome {
    let (_, text) = shout(&mut trial.join("red")?, &mut trial.join("blue")?)?;
    require(text == "hello", "\"hello\"", text)
}

fn hears_from(sender: &mut Player, listener: &mut Player, direction: usize) -> Outcome {
    let (heard, _) = shout(&mut sender.link, &mut listener.link)?;
    let (ahead, right) = BEARINGS[direction];
    require(heard == direction as i32, format_args!("{direction} from {ahead} ahead and {right} to the right"), heard)
}

fn broadcast_here(trial: &mut Trial) -> Outcome {
    let (mut listener, mut sender, _) = trial.pair()?;
    hears_from(&mut sender, &mut listener, 0)
}

fn broadcast_around(trial: &mut Trial) -> Outcome {
    let (mut listener, mut sender, place) = trial.pair()?;
    for (direction, (ahead, right)) in BEARINGS.into_iter().enumerate().skip(1) {
        trial.walk(&mut sender, Facing::North.reach(place, ahead, right))?;
        hears_from(&mut sender, &mut listener, direction)?;
    }
    for direction in [2, 4, 6] {
        listener.link.exchange("Right", "ok")?;
        hears_from(&mut sender, &mut listener, direction)?;
    }
    Ok(())
}

fn broadcast_wraps(trial: &mut Trial) -> Outcome {
    let mut listener = trial.walker("red")?;
    let mut sender = trial.walker("blue")?;
    trial.walk(&mut listener, (0, 3))?;
    trial.face(&mut listener, Facing::North)?;
    trial.walk(&mut sender, (-1, 3))?;
    hears_from(&mut sender, &mut listener, 3)
}

fn eject_alone(trial: &mut Trial) -> Outcome {
    let answer = trial.join("red")?.ask("Eject")?;
    require(matches!(answer.trim(), "ok" | "ko"), "\"ok\" or \"ko\"", answer)
}

fn eject_pushes(trial: &mut Trial) -> Outcome {
    let (mut pusher, victim, place) = trial.pair()?;
    trial.face(&mut pusher, Facing::East)?;
    pusher.link.exchange("Eject", "ok")?;
    let places = [trial.pose(&pusher)?.0, trial.pose(&victim)?.0].map(|place| trial.mirrored(place));
    let due = [place, (place.0 + 1, place.1)].map(|place| trial.mirrored(place));
    require(places == due, format_args!("the two at {due:?}"), places)
}

fn eject_tells(trial: &mut Trial) -> Outcome {
    let (mut pusher, mut victim, _) = trial.pair()?;
    for (way, direction) in [(Facing::North, 5), (Facing::East, 7), (Facing::South, 1), (Facing::West, 3)] {
        trial.face(&mut victim, way)?;
        pusher.link.exchange("Eject", "ok")?;
        let line = victim.link.next("\"eject: K\"")?;
        let fits = line.replace(' ', "") == format!("eject:{direction}");
        require(fits, format_args!("\"eject: {direction}\" for one who faces {way:?} and is pushed north"), line)?;
        pusher.link.exchange("Forward", "ok")?;
    }
    Ok(())
}

/// A server may round either way.
fn require_density(trial: &mut Trial, kind: usize, may_exceed: bool) -> Outcome {
    let total: u64 = trial.map()?.iter().map(|stock| u64::from(stock[kind])).sum();
    let due = MAP.tiles() as u64 * PER_HUNDRED_TILES[kind] / 100;
    let fits = total + 1 >= due && (may_exceed || total <= due + 1);
    require(fits, format_args!("{due} {} on {} tiles", RESOURCES[kind], MAP.tiles()), total)
}

fn densities(trial: &mut Trial) -> Outcome {
    (0..RESOURCES.len()).try_for_each(|kind| require_density(trial, kind, false))
}

fn regrowth(trial: &mut Trial) -> Outcome {
    let mut player = trial.walker("red")?;
    (0..3).try_for_each(|_| trial.fetch(&mut player, FOOD, None))?;
    std::thread::sleep(trial.duration_of(45));
    require_density(trial, FOOD, true)
}

fn meals(trial: &mut Trial) -> Outcome {
    let mut link = trial.join("red")?;
    let before = inventory(&mut link)?[FOOD];
    std::thread::sleep(trial.duration_of(MEAL_UNITS * 7 / 2));
    let after = inventory(&mut link)?[FOOD];
    require(
        (3..=4).contains(&before.saturating_sub(after)),
        format_args!("{before} food less 3 or 4 after 441 units"),
        after,
    )
}

fn starving(trial: &mut Trial) -> Outcome {
    let mut link = trial.join("red")?;
    let began = Instant::now();
    link.expect_after(trial.duration_of(10 * MEAL_UNITS), "dead")?;
    trial.require_duration(began, 10 * MEAL_UNITS)
}
