//! The points of the GUI's protocol, but for rituals. Numbers may come with or without their `#`.

use std::time::Instant;

use super::Point;
use super::link::{Outcome, numbers, require};
use super::player_points::shout;
use super::trial::{MAP, Trial};
use crate::games::zappy::rules::LINEMATE;

pub const POINTS: &[Point] = &[
    Point::new("gui: msz gives the size", |trial| answers(trial, "msz", &[MAP.width, MAP.height])),
    Point::new("gui: bct gives one tile", tile),
    Point::new("gui: mct gives every tile", |trial| trial.map().map(drop)),
    Point::new("gui: tna gives every team", teams),
    Point::new("gui: sgt gives the frequency", |trial| answers(trial, "sgt", &[200])),
    Point::new("gui: sst changes the frequency", speed),
    Point::new("gui: ppo gives a position", position),
    Point::new("gui: plv gives a level", level),
    Point::new("gui: pin gives an inventory", inventory),
    Point::new("gui: suc answers an unknown request", |trial| trial.request("dance", &["suc"]).map(drop)),
    Point::new("gui: sbp answers a tile off the map", |trial| trial.request("bct 12 3", &["sbp"]).map(drop)),
    Point::new("gui: sbp answers a missing argument", |trial| trial.request("bct 1", &["sbp"]).map(drop)),
    Point::new("gui: sbp answers an unknown player", |trial| trial.request("ppo #999", &["sbp"]).map(drop)),
    Point::new("gui: pnw tells of a birth", birth),
    Point::new("gui: a second GUI is told too", second_gui),
    Point::new("gui: pgt tells of a Take", taking),
    Point::new("gui: pdr tells of a Set", dropping),
    Point::new("gui: pbc tells of a broadcast", broadcast),
    Point::new("gui: pex tells of an Eject", ejection),
    Point::new("gui: pfk tells of a Fork", laying),
    Point::new("gui: enw tells of the egg", egg),
    Point::new("gui: ebo tells of a hatching", hatching),
    Point::new("gui: pdi tells of a death", death).at_frequency(1000),
];

fn answers(trial: &mut Trial, request: &str, due: &[i32]) -> Outcome {
    let line = trial.request(request, &[request])?;
    require(numbers(&line) == due, format_args!("{request} with {due:?}"), line)
}

fn tells(trial: &mut Trial, verb: &str, due: &[i32]) -> Outcome {
    let line = trial.event(verb)?;
    require(numbers(&line) == due, format_args!("{verb} with {due:?}"), line)
}

fn tile(trial: &mut Trial) -> Outcome {
    let line = trial.request("bct 11 3", &["bct", "sbp"])?;
    require(numbers(&line).len() == 9 && numbers(&line).starts_with(&[11, 3]), "bct 11 3 and seven counts", line)
}

fn teams(trial: &mut Trial) -> Outcome {
    let mut lines = [trial.request("tna", &["tna"])?, trial.gui_line(&["tna"])?].map(|line| line.trim().to_owned());
    lines.sort();
    require(lines == ["tna blue", "tna red"], "\"tna red\" and \"tna blue\"", lines)
}

/// The protocol sheet answers with `sst`, and the school's server with `sgt`.
fn speed(trial: &mut Trial) -> Outcome {
    let line = trial.request("sst 20", &["sst", "sgt"])?;
    require(numbers(&line) == [20], "\"sst 20\" or \"sgt 20\"", line)?;
    answers(trial, "sgt", &[20])?;
    let mut link = trial.join("red")?;
    let began = Instant::now();
    link.exchange("Left", "ok")?;
    require(began.elapsed().as_millis() >= 250, "Left to take 350 ms after \"sst 20\"", began.elapsed())
}

fn position(trial: &mut Trial) -> Outcome {
    let player = trial.player("red")?;
    trial.pose(&player).map(drop)
}

fn level(trial: &mut Trial) -> Outcome {
    let player = trial.player("red")?;
    let level = trial.ask_about("plv", &player, 1)?[0];
    require(level == 1, "level 1", level)
}

fn inventory(trial: &mut Trial) -> Outcome {
    let mut player = trial.walker("red")?;
    trial.fetch(&mut player, LINEMATE, None)?;
    let place = trial.pose(&player)?.0;
    let (x, y) = trial.mirrored(place);
    let found = trial.ask_about("pin", &player, 9)?;
    let fits = found[..2] == [x, y] && found[2] > 0 && found[3..] == [1, 0, 0, 0, 0, 0];
    require(fits, format_args!("{x} {y}, some food, 1 linemate and no other stone"), found)
}

fn birth(trial: &mut Trial) -> Outcome {
    trial.gui()?;
    let _player = trial.join("blue")?;
    let line = trial.event("pnw")?;
    let fits = matches!(numbers(&line)[..], [_, x, y, 1..=4, 1] if MAP.holds((x, y))) && line.trim().ends_with(" blue");
    require(fits, "pnw #n X Y O 1 blue", line)
}

fn second_gui(trial: &mut Trial) -> Outcome {
    trial.gui()?;
    let mut second = trial.open_gui()?;
    let _player = trial.player("red")?;
    while !second.next("pnw")?.starts_with("pnw") {}
    Ok(())
}

fn taking(trial: &mut Trial) -> Outcome {
    let mut player = trial.walker("red")?;
    trial.fetch(&mut player, LINEMATE, None)?;
    tells(trial, "pgt", &[player.number, 1])
}

fn dropping(trial: &mut Trial) -> Outcome {
    let mut player = trial.player("red")?;
    player.link.exchange("Set food", "ok")?;
    tells(trial, "pdr", &[player.number, 0])
}

fn broadcast(trial: &mut Trial) -> Outcome {
    let mut sender = trial.player("red")?;
    shout(&mut sender.link, &mut trial.join("red")?)?;
    let line = trial.event("pbc")?;
    let fits = numbers(&line) == [sender.number] && line.trim().ends_with(" hello");
    require(fits, format_args!("pbc #{} hello", sender.number), line)
}

/// Servers name either the one who pushes or the one who is pushed.
fn ejection(trial: &mut Trial) -> Outcome {
    let (mut pusher, victim, _) = trial.pair()?;
    pusher.link.exchange("Eject", "ok")?;
    let line = trial.event("pex")?;
    let fits = [[pusher.number], [victim.number]].iter().any(|due| numbers(&line) == due);
    require(fits, format_args!("pex #{} or #{}", pusher.number, victim.number), line)
}

fn laying(trial: &mut Trial) -> Outcome {
    let mut player = trial.player("red")?;
    player.link.exchange("Fork", "ok")?;
    tells(trial, "pfk", &[player.number])
}

fn egg(trial: &mut Trial) -> Outcome {
    let mut player = trial.player("red")?;
    player.link.exchange("Fork", "ok")?;
    let (x, y) = trial.pose(&player)?.0;
    let line = trial.event("enw")?;
    let fits = numbers(&line).get(1..) == Some(&[player.number, x, y]);
    require(fits, format_args!("enw #e #{} {x} {y}", player.number), line)
}

/// The whole team is hatched, since a server need not tell of the eggs that it began with.
fn hatching(trial: &mut Trial) -> Outcome {
    let mut parent = trial.player("red")?;
    parent.link.exchange("Fork", "ok")?;
    let _team = (0..super::trial::EGGS).map(|_| trial.join("red")).collect::<Outcome<Vec<_>>>()?;
    let line = trial.event("ebo")?;
    require(numbers(&line).len() == 1, "ebo #e", line)
}

fn death(trial: &mut Trial) -> Outcome {
    let mut player = trial.player("red")?;
    player.link.expect_after(trial.duration_of(1260), "dead")?;
    tells(trial, "pdi", &[player.number])
}
