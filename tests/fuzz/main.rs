//! A fuzz target for each parser. `tests/fuzz/run` searches with libFuzzer; `cargo test` only runs the seeds, and the
//! inputs in `faults/`, each of which once caused a panic.

#![allow(unexpected_cfgs)]

mod cave;
mod cup;
#[allow(dead_code)]
#[path = "../net/frontend.rs"]
mod frontend;
mod internet;
mod kit;
mod pictures;
mod rooms;
mod rounds;
mod scores;
#[cfg(fuzzing)]
mod search;
mod stores;
mod terminal;
mod texts;
#[allow(dead_code)]
#[path = "../net/toy.rs"]
mod toy;
mod zappy;

use std::fs;
use std::path::Path;

use coinbox::games::maze::Race;
use coinbox::games::qwar::Campaign;
use coinbox::games::worms::Worms;

struct Target {
    name: &'static str,
    /// Says whether the input was accepted, and so got past the parser.
    run: fn(&[u8]) -> bool,
    seeds: fn() -> Vec<Vec<u8>>,
}

macro_rules! targets {
    ($($name:ident: $run:expr, $seeds:expr;)*) => {
        const TARGETS: &[Target] = &[$(Target { name: stringify!($name), run: $run, seeds: $seeds }),*];
    };
}

targets! {
    maze_replay: rounds::replay::<Race>, rounds::replays::<Race>;
    worms_replay: rounds::replay::<Worms>, rounds::replays::<Worms>;
    qwar_replay: rounds::replay::<Campaign>, rounds::replays::<Campaign>;
    challenge: rounds::challenge, rounds::challenges;
    maze_state: rounds::state::<Race>, rounds::states::<Race>;
    worms_state: rounds::state::<Worms>, rounds::states::<Worms>;
    qwar_state: rounds::state::<Campaign>, rounds::states::<Campaign>;
    maze_room: rooms::room::<Race>, rooms::conversations::<Race>;
    worms_room: rooms::room::<Worms>, rooms::conversations::<Worms>;
    qwar_room: rooms::room::<Campaign>, rooms::conversations::<Campaign>;
    datagrams: rooms::datagrams, rooms::greetings;
    invite: internet::invite, internet::pastings;
    cards: internet::cards, internet::card_files;
    stun_and_turn: internet::servers, internet::server_replies;
    cup: cup::director, cup::directors;
    trophies: cup::trophies, cup::trophy_files;
    stores: stores::file, stores::files;
    picture: pictures::picture, pictures::picture_files;
    painting: pictures::painting, pictures::plain_paintings;
    paint_box: pictures::painting, pictures::boxed_paintings;
    mends: pictures::mends, pictures::mends_files;
    entry: scores::entry, scores::lines;
    board: scores::board, scores::talks;
    preferences: texts::preferences, texts::preference_files;
    worm_settings: texts::worm_settings, texts::worm_files;
    map: texts::map, texts::maps;
    tune: texts::tune, texts::tunes;
    typed: texts::typed, texts::typings;
    zappy_server: zappy::server, zappy::requests;
    zappy_ai: zappy::ai, zappy::replies;
    zappy_viewer: zappy::viewer, zappy::recordings;
    cave_source: cave::source, cave::sources;
    cave_commands: cave::commands, cave::sessions;
    cave_store: cave::store, cave::stores;
    cave_reports: terminal::visit, terminal::reports;
    telnet: cave::telnet, cave::negotiations;
}

#[test]
fn every_seed_gets_past_its_parser() {
    let mut refused = Vec::new();
    for Target { name, run, seeds } in TARGETS {
        let accepted = Vec::from_iter(seeds().iter().map(|seed| run(seed)));
        if accepted.is_empty() || accepted.contains(&false) {
            refused.push((name, accepted));
        }
    }
    assert!(refused.is_empty(), "{refused:?}");
}

#[test]
fn no_input_that_once_caused_a_panic_does_so_again() {
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/faults")).unwrap() {
        let path = file.unwrap().path();
        let target = TARGETS.iter().find(|target| path.extension().is_some_and(|ending| ending == target.name));
        if let Some(target) = target {
            let input = fs::read(&path).unwrap();
            assert!(std::panic::catch_unwind(|| (target.run)(&input)).is_ok(), "{}", path.display());
        }
    }
}
