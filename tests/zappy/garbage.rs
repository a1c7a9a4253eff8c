//! Seeded nonsense, made of each protocol's own words, for the parsers on both sides.

use coinbox::games::zappy::ai::{AiConfig, Brain, SessionState};
use coinbox::games::zappy::viewer::WorldView;
use coinbox::serve::LineSplitter;
use coinbox::sim::Rng;

use crate::Bench;

const VALUES: &str =
    "0 0 1 1 2 3 4 8 9 #0 #1 #-1 -1 4294967295 18446744073709551615 food linemate player a b , ] \u{e9} \0 \r";

fn nonsense(random: &mut Rng, verbs: &str) -> Vec<u8> {
    let (count, damaged) = ([0, 0, 1, 1, 2, 4, 6, 10][random.below(8) as usize], random.chance(1, 10));
    let mut pick = |words: &'_ str, between: char| {
        words.split(between).nth(random.below(words.split(between).count() as u32) as usize).unwrap().to_owned()
    };
    let mut line = pick(verbs, '|');
    (0..count).for_each(|_| line = format!("{line} {}", pick(VALUES, ' ')));
    let mut line = line.into_bytes();
    if damaged {
        line.insert(random.below(line.len() as u32) as usize, 128 + random.below(128) as u8);
    }
    line
}

#[test]
fn the_server_serves_on_whatever_clients_send() {
    let verbs = "a|b|GRAPHIC|Forward|Look|Take|Set|Fork|Eject|Incantation|Broadcast|Inventory|bct|ppo|pin|plv|mct|";
    let (mut bench, random) = (Bench::new((2, 2), 2000), &mut Rng::new(1));
    let mut clients: Vec<_> = (0..12).map(|_| bench.table.connect()).collect();
    for _ in 0..30_000 {
        let client = &mut clients[random.below(12) as usize];
        if random.chance(1, 100) {
            bench.table.disconnect(*client);
            *client = bench.table.connect();
        }
        bench.table.send(*client, &[nonsense(random, verbs), b"\n".to_vec()].concat());
        bench.pass(random.below(3).into());
        bench.heard(*client);
    }
    assert_eq!(bench.numbers("msz"), [2, 2]);
    assert!(bench.table.server.summary().teams[0].commands > 100);
}

#[test]
fn the_ai_plays_on_whatever_a_server_sends() {
    let verbs = "ok|ok|ko|[|[|[ food|message 1,|message|eject:|Elevation underway|Current level:|7|";
    for seed in 0..20 {
        let (mut brain, random) = (Brain::new(AiConfig::new("a", "", 16), seed), &mut Rng::new(seed));
        ["WELCOME", "3", ["10 10", "0 -4", "2147483647 7"][seed as usize % 3]]
            .iter()
            .for_each(|line| brain.handle_line(line.as_bytes()));
        let mut sent = 0;
        for _ in 0..3000 {
            sent += std::mem::take(brain.outgoing()).len();
            brain.handle_line(&nonsense(random, verbs));
        }
        assert!(brain.state() == SessionState::Alive && sent > 500);
    }
}

#[test]
fn the_mirror_keeps_its_counts_whatever_a_server_sends() {
    let verbs =
        "msz 9 9|msz|bct|tna|pnw|pnw #1 1 1 1|ppo|plv|pin|pex|pbc|pic|pie|pfk|pdr|pgt|pdi|enw|ebo|edi|sgt|smg eni";
    let (mut mirror, random) = (WorldView::default(), &mut Rng::new(2));
    for _ in 0..60_000 {
        mirror.handle_line(&nonsense(random, verbs));
        mirror.animate(0.1);
        assert_eq!(mirror.teams.iter().flat_map(|team| team.levels).sum::<usize>(), mirror.players.len());
    }
}

#[test]
fn the_mirror_reads_other_servers_dialects() {
    let mut mirror = WorldView::default();
    let lines = "msz 5 5\r|tna x|pnw 3 1 2 4 1 x|smg eni 7 4 4|eht 7|sst 40|pic 1 2 2 3|pie 1 2 2|plv 3 2|ppo  3 0 2 4";
    lines.split('|').for_each(|line| mirror.handle_line(line.as_bytes()));
    assert_eq!((mirror.players[&3].place, mirror.players[&3].level, mirror.eggs[&7].0), ((0, 2), 2, (4, 4)));
    assert!(mirror.frequency == 40 && mirror.rituals.is_empty() && mirror.log[0].0.contains("succeeds"));
}

#[test]
fn lines_are_the_same_however_the_bytes_are_cut() {
    let bytes = b"one\r\n\nfar too long a line\nlast\nunfinished";
    for size in 1..bytes.len() {
        let (mut splitter, mut lines) = (LineSplitter::default(), Vec::new());
        bytes.chunks(size).for_each(|piece| splitter.feed(piece, 10, &mut |line| lines.push(line.map(<[u8]>::to_vec))));
        assert_eq!(lines, [Some(b"one".to_vec()), Some(Vec::new()), None, Some(b"last".to_vec())]);
    }
}
