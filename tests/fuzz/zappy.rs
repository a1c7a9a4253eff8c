//! Zappy's lines: to the server, to the AI, and to the viewer by way of a recording.

use std::time::{Duration, Instant};

use coinbox::games::zappy::ai::{AiConfig, Brain, SessionState};
use coinbox::games::zappy::loopback::LoopbackMatch;
use coinbox::games::zappy::recording::Recording;
use coinbox::games::zappy::rules::Torus;
use coinbox::games::zappy::server::Setup;
use coinbox::games::zappy::viewer::{Playback, Viewer};
use coinbox::ui::Scene;

use crate::kit::{context, disk, draw, joined, messages};

fn team() -> AiConfig {
    AiConfig::new("a", "", 3)
}

/// A time unit is a millisecond.
fn table(teams: Vec<AiConfig>, strict: bool) -> LoopbackMatch {
    let setup = Setup { frequency: 1000, strict, ..Setup::new(Torus { width: 4, height: 3 }, &["a", "b"], 4, 1) };
    LoopbackMatch::new(&setup, teams, Instant::now())
}

pub fn requests() -> Vec<Vec<u8>> {
    let lines = "0a|1a|2b|3GRAPHIC|0Forward|1Look|2Take linemate|2Set food|0Fork|1Eject|2Incantation|0Broadcast hi there|\
        1Inventory|2Connect_nbr|0Left|1Right|3msz|3bct 1 2|3mct|3tna|3ppo #0|3plv #1|3pin 2|3sgt|3sst 900|3dbg #0|3con teleport 0 1 1 n|3con level 1 3|3con tile 1 1 sibur 2|3con step|3con resume|p|0b";
    vec![lines.replace('|', "\n").into()]
}

/// Each line's first byte picks one of four clients, and how long passes. A line with no more hangs up.
/// An input of odd length meets a strict server.
pub fn server(input: &[u8]) -> bool {
    let mut table = table(Vec::new(), input.len() % 2 == 1);
    let mut clients = [(); 4].map(|()| table.connect());
    for line in input.split(|&byte| byte == b'\n') {
        let [label, line @ ..] = line else { continue };
        let client = &mut clients[usize::from(label % 4)];
        if line.is_empty() || table.out.is_closed(*client) {
            table.disconnect(*client);
            *client = table.connect();
        }
        table.send(*client, line);
        table.advance(Duration::from_millis((label / 4).into()));
    }
    table.server.summary().teams[0].commands > 0
}

/// What one player of a team of three hears in a real match. A teammate's report is a byte for its bearing, under 9,
/// and then its postcard bytes: a rival who knows the team's name can seal anything.
pub fn replies() -> Vec<Vec<u8>> {
    let heard = |seed: u64, units: u32| {
        let (mut table, mut brain) =
            (table(vec![AiConfig { team_size: 2, ..team() }], false), Brain::new(team(), seed));
        let (client, mut heard) = (table.connect(), Vec::new());
        for _ in 0..units {
            table.advance(Duration::from_millis(1));
            for line in String::from_utf8(table.take_replies(client)).unwrap().lines() {
                brain.handle_line(line.as_bytes());
                let report = line
                    .strip_prefix("message ")
                    .map(|rest| (rest.as_bytes()[0] - b'0', team().key.verify(rest[3..].trim_start_matches('t'))));
                heard.push(report.map_or(line.into(), |(bearing, report)| {
                    postcard::to_stdvec(&(bearing, report.unwrap())).unwrap()
                }));
            }
            table.send(client, &std::mem::take(brain.outgoing()));
        }
        [vec![seed as u8], joined(&heard)].concat()
    };
    (0..6).map(|seed| heard(seed, if seed < 3 { 200 } else { 1000 })).collect()
}

pub fn ai(input: &[u8]) -> bool {
    let [seed, input @ ..] = input else { return false };
    let team = team();
    let (key, mut brain) = (team.key, Brain::new(team, (*seed).into()));
    for line in messages(input) {
        match line {
            [bearing @ ..9, report @ ..] => {
                let sealed = postcard::from_bytes(report).map(|report| key.sign(&report)).unwrap_or_default();
                brain.handle_line(&[format!("message {bearing}, ").as_bytes(), &sealed].concat());
            }
            _ => brain.handle_line(line),
        }
        brain.outgoing().clear();
    }
    brain.state() == SessionState::Alive
}

pub fn recordings() -> Vec<Vec<u8>> {
    let lines = "coinbox zappy recording 1|msz 5 4|sgt 100|tna a|bct 1 1 9 1 0 0 0 0 2|pnw #1 1 1 1 1 a|pnw #2 4 3 2 7 b|\
        enw #0 #1 2 2|pic 1 1 1 #1 #2|pbc #1 hi|@4|ppo #1 2 1 2|pin #1 2 1 9 0 0 0 0 0 0|pgt #1 3|pdr #1 0|pex #2|pfk #1|\
        smg eni 7 0 0|@7|plv #1 2|pie 1 1 1|ebo #0|pdi #2|msz 30 40|seg a|";
    vec![lines.replace('|', "\n").into(), include_bytes!("../zappy/sample.zappy").into()]
}

pub fn viewer(input: &[u8]) -> bool {
    let Ok(recording) = Recording::open(&*disk(&[("match", input)]), "match".as_ref()) else { return false };
    let mut cx = context();
    let mut viewer = Viewer::new(Box::new(Playback::new(recording)), &mut cx);
    for _ in 0..3 {
        cx.advance_to(cx.now + Duration::from_millis(30));
        let _ = viewer.update(&mut cx);
        draw(|canvas| viewer.draw(canvas, &cx));
    }
    cx.notices().count() == 0
}
