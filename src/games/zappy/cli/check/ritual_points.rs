//! The points about rituals and victory, in both protocols. The longest come last.

use std::time::{Duration, Instant};

use super::Point;
use super::link::{Mismatch, Outcome, numbers, require};
use super::player_points::{sees, view_matches_map};
use super::trial::{Player, Trial};
use crate::games::zappy::ai::AiConfig;
use crate::games::zappy::cli::ai::Team;
use crate::games::zappy::rules::{FOOD, LINEMATE, Place, RITUAL_UNITS, TOP_LEVEL, WINNERS};

const DERAUMERE: usize = 2;
const SIBUR: usize = 3;
const UNDERWAY: &str = "Elevation underway";

pub const POINTS: &[Point] = &[
    Point::new("ritual: ko without the stone", without_stone),
    Point::new("ritual: a carried stone does not count", carried_stone),
    Point::new("gui: pic tells of a ritual", announced),
    Point::new("ritual: it takes 300 units and gives level 2", first_ritual).at_frequency(300),
    Point::new("ritual: the player is frozen", frozen).at_frequency(300),
    Point::new("ritual: the stones are used up", consumed).at_frequency(300),
    Point::new("ritual: level 2 sees nine tiles", wider_view).at_frequency(300),
    Point::new("gui: pie and plv tell of its success", concluded).at_frequency(300),
    Point::new("ritual: the stones are checked again at the end", robbed).at_frequency(300),
    Point::new("ritual: all of the level on the tile rise to 2", all_rise_to_two).at_frequency(300),
    Point::new("ritual: level 3 needs a second player of level 2", too_few).at_frequency(300),
    Point::new("ritual: more players than the recipe needs all rise to 3", all_rise_to_three).at_frequency(300),
    Point::new("game: a team reaches level 8, and seg names it", whole_game).at_frequency(600),
];

/// A player on a tile with this much linemate.
fn player_on(trial: &mut Trial, linemate: u32) -> Outcome<(Player, Place)> {
    let mut player = trial.walker("red")?;
    let place = trial.walk_to_nearest(&mut player, |_, stock| stock[LINEMATE] == linemate)?;
    Ok((player, place))
}

fn begun(trial: &mut Trial) -> Outcome<(Player, Place)> {
    let (mut player, place) = player_on(trial, 1)?;
    player.link.exchange("Incantation", UNDERWAY)?;
    Ok((player, place))
}

fn risen(trial: &mut Trial) -> Outcome<(Player, Place)> {
    let (mut player, place) = begun(trial)?;
    player.link.expect_after(trial.duration_of(RITUAL_UNITS), "Current level: 2")?;
    Ok((player, place))
}

/// Some servers refuse at once, and some after the delay.
fn is_refused(trial: &Trial, player: &mut Player) -> Outcome {
    player.link.send("Incantation");
    player.link.expect_after(trial.duration_of(RITUAL_UNITS), "ko")
}

fn without_stone(trial: &mut Trial) -> Outcome {
    let (mut player, _) = player_on(trial, 0)?;
    is_refused(trial, &mut player)
}

fn carried_stone(trial: &mut Trial) -> Outcome {
    let (mut player, _) = player_on(trial, 1)?;
    player.link.exchange("Take linemate", "ok")?;
    trial.walk_to_nearest(&mut player, |_, stock| stock[LINEMATE] == 0)?;
    is_refused(trial, &mut player)
}

/// The level may be the present one or the next.
fn announced(trial: &mut Trial) -> Outcome {
    let (player, place) = begun(trial)?;
    let (x, y) = trial.mirrored(place);
    let line = trial.event("pic")?;
    let fits = [1, 2].iter().any(|&level| numbers(&line) == [x, y, level, player.number]);
    require(fits, format_args!("pic {x} {y} 1 #{}", player.number), line)
}

fn first_ritual(trial: &mut Trial) -> Outcome {
    let (mut player, _) = begun(trial)?;
    let began = Instant::now();
    player.link.expect_after(trial.duration_of(RITUAL_UNITS), "Current level: 2")?;
    trial.require_duration(began, RITUAL_UNITS)
}

fn frozen(trial: &mut Trial) -> Outcome {
    let (mut player, place) = begun(trial)?;
    player.link.send("Forward");
    std::thread::sleep(trial.duration_of(40));
    let at = trial.pose(&player)?.0;
    require(at == place, format_args!("the player to stay at {:?}", trial.mirrored(place)), trial.mirrored(at))
}

fn consumed(trial: &mut Trial) -> Outcome {
    let (mut player, _) = risen(trial)?;
    player.link.exchange("Take linemate", "ko")
}

fn wider_view(trial: &mut Trial) -> Outcome {
    let (mut player, _) = risen(trial)?;
    sees(&mut player.link, 9)?;
    view_matches_map(trial, &mut player, 2)
}

/// Success may be written as 1, as the level, or as `ok`.
fn concluded(trial: &mut Trial) -> Outcome {
    let (player, place) = risen(trial)?;
    let (x, y) = trial.mirrored(place);
    let line = trial.event("pie")?;
    let fits = ["1", "2", "ok"].iter().any(|result| line.trim() == format!("pie {x} {y} {result}"));
    require(fits, format_args!("pie {x} {y} 1"), line)?;
    let level = trial.ask_about("plv", &player, 1)?[0];
    require(level == 2, "level 2 from plv", level)
}

fn robbed(trial: &mut Trial) -> Outcome {
    let (mut player, place) = player_on(trial, 1)?;
    let mut thief = trial.walker("blue")?;
    trial.walk(&mut thief, (place.0, place.1 + 1))?;
    player.link.exchange("Incantation", UNDERWAY)?;
    trial.walk(&mut thief, place)?;
    // A server that locks the stones, or uses them up at the start, lets the ritual succeed.
    let end = if thief.link.ask("Take linemate")?.trim() == "ok" { "ko" } else { "Current level: 2" };
    player.link.expect_after(trial.duration_of(RITUAL_UNITS), end)
}

/// The first begins a ritual, and all must rise. The others need not be told that it is under way.
fn rise_together(trial: &Trial, players: &mut [Player], level: u8) -> Outcome {
    players[0].link.exchange("Incantation", UNDERWAY)?;
    let due = format!("Current level: {level}");
    players[0].link.expect_after(trial.duration_of(RITUAL_UNITS), &due)?;
    let count = players.len();
    for player in &mut players[1..] {
        let mut lines = std::iter::from_fn(|| player.link.next_within(Duration::from_millis(400)));
        let line = lines.find(|line| line.trim() != UNDERWAY).unwrap_or_default();
        require(line.trim() == due, format_args!("{due:?} for each of the {count} players on the tile"), line)?;
    }
    Ok(())
}

fn all_rise_to_two(trial: &mut Trial) -> Outcome {
    let (first, place) = player_on(trial, 1)?;
    let mut players = [first, trial.walker("red")?, trial.walker("red")?];
    players.iter_mut().try_for_each(|player| trial.walk(player, place))?;
    rise_together(trial, &mut players, 2)
}

/// Brings the stones for level 3 to `place`.
fn lay_stones(trial: &mut Trial, player: &mut Player, place: Place) -> Outcome {
    [LINEMATE, DERAUMERE, SIBUR].into_iter().try_for_each(|kind| trial.fetch(player, kind, Some(place)))?;
    trial.walk(player, place)?;
    ["Set linemate", "Set deraumere", "Set sibur"].into_iter().try_for_each(|line| player.link.exchange(line, "ok"))
}

fn too_few(trial: &mut Trial) -> Outcome {
    let (mut player, place) = risen(trial)?;
    (0..2).try_for_each(|_| trial.fetch(&mut player, FOOD, None))?;
    lay_stones(trial, &mut player, place)?;
    let mut beginner = trial.walker("red")?;
    trial.walk(&mut beginner, place)?;
    is_refused(trial, &mut player)
}

/// Each rises to 2 alone, so that this point does not rest on the one before.
fn all_rise_to_three(trial: &mut Trial) -> Outcome {
    let mut players = Vec::new();
    let mut places = Vec::new();
    let mut porter = trial.walker("blue")?;
    let camp = trial.walk_to_nearest(&mut porter, |_, stock| stock[FOOD] > 0)?;
    lay_stones(trial, &mut porter, camp)?;
    for _ in 0..3 {
        let mut player = trial.walker("red")?;
        trial.fetch(&mut player, FOOD, None)?;
        let is_free = |place: Place| place != camp && !places.contains(&place);
        let place = trial.walk_to_nearest(&mut player, |place, stock| stock[LINEMATE] > 0 && is_free(place))?;
        places.push(place);
        players.push(player);
    }
    players.iter_mut().try_for_each(|player| player.link.exchange("Incantation", UNDERWAY))?;
    for player in &mut players {
        player.link.expect_after(trial.duration_of(RITUAL_UNITS), "Current level: 2")?;
        trial.walk(player, camp)?;
    }
    rise_together(trial, &mut players, 3)
}

/// Coinbox's AI plays, while the GUI keeps reading.
fn whole_game(trial: &mut Trial) -> Outcome {
    trial.gui()?;
    let config = AiConfig::new("red", "", AiConfig::DEFAULT_TEAM_SIZE);
    let mut team =
        Team::connect("127.0.0.1", trial.port, config, 1).map_err(|error| Mismatch::new("a player", error))?;
    let mut until = trial.deadline.min(Instant::now() + trial.duration_of(6000));
    let mut ending = None;
    while ending.is_none() && Instant::now() < until {
        let is_playing = team.turn(Duration::from_millis(2)).unwrap_or(false);
        if team.best_level == TOP_LEVEL || !is_playing {
            until = until.min(Instant::now() + Duration::from_secs(1));
            std::thread::sleep(Duration::from_millis(5));
        }
        ending = trial.gui()?.drain().find(|line| line.starts_with("seg"));
    }
    match ending {
        Some(line) => require(line.trim() == "seg red" && team.best_level >= 7, "\"seg red\" at level 8", line),
        None => Err(Mismatch::new(
            format_args!("\"seg red\" once {WINNERS} players of Coinbox's AI are at level 8"),
            format_args!("no seg, with the best of {} players at level {}", team.born, team.best_level),
        )),
    }
}
