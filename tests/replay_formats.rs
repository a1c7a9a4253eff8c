//! Released replays give the results that the release gave, and the format can carry later changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use coinbox::games::maze::Race;
use coinbox::games::qwar::scores::Entry;
use coinbox::games::qwar::{Campaign, Difficulty};
use coinbox::games::worms::{self, Worms};
use coinbox::play::{Game, LocalRound, Replay, Summary};
use coinbox::sim::{Layout, Outcome, PositionalTuning, Seat, Setup, Sim, SimError, Tick, Tunable, Turn};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib;
use serde_json::{Value, json};

fn sample_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name)
}

fn sample(name: &str) -> Vec<u8> {
    fs::read(sample_path("rounds").join(name)).unwrap()
}

fn error_of<S: Sim>(bytes: &[u8]) -> String {
    Replay::<S>::from_bytes(bytes).and_then(|replay| replay.verify()).err().unwrap().0
}

/// The result of a sample as `results.jsonl` has it, which must also survive being written in the current format.
fn result_of<S: Sim>(file: &str) -> Value {
    let lifted = Replay::<S>::from_bytes(&sample(file)).unwrap();
    let rewritten = Replay::<S>::from_bytes(&lifted.to_bytes()).unwrap();
    let end = Summary::of(&lifted.verify().unwrap());
    assert_eq!(Summary::of(&rewritten.verify().unwrap()), end);
    let placings = end.outcome.clone().map(|outcome| outcome.placings).unwrap_or_default();
    json!({
        "file": file,
        "steps": lifted.steps(),
        "ticks": end.ticks,
        "places": end.places(),
        "points": Vec::from_iter(placings.iter().map(|placing| placing.points)),
        "won": Vec::from_iter(placings.iter().map(|placing| placing.won)),
        "checksum": format!("{:016x}", rewritten.summary.checksum),
    })
}

#[test]
fn every_released_replay_gives_the_released_result() {
    let results = String::from_utf8(sample("results.jsonl")).unwrap();
    assert_eq!(results.lines().count(), 11);
    for line in results.lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let file = expected["file"].as_str().unwrap();
        let found = match coinbox::play::game_of_replay(&sample(file)).unwrap() {
            "maze" => result_of::<Race>(file),
            "worms" => result_of::<Worms>(file),
            _ => result_of::<Campaign>(file),
        };
        assert_eq!(found, expected);
    }
}

#[test]
fn a_released_record_is_still_in_the_folder_of_its_course_and_tuning() {
    let folder = fs::read_dir(sample_path("rounds/records/maze")).unwrap().next().unwrap().unwrap();
    let file = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let setup = Replay::<Race>::from_bytes(&fs::read(file).unwrap()).unwrap().setup;
    assert_eq!(folder.file_name().to_str().unwrap(), coinbox::games::maze::record_key(&setup.level, &setup.tuning));
}

#[test]
fn a_released_suspended_campaign_goes_on_and_records_a_replay_that_verifies() {
    let replay = Replay::<Campaign>::from_bytes(&sample("qwar-suspended.replay")).unwrap();
    let mut round = LocalRound::resume(&replay).unwrap();
    assert_eq!((round.sim().route().len(), round.sim().sectors_won(), round.sim().score()), (3, 3, 13_475));
    round.advance(Duration::from_secs(2), &mut (), |_, _| {});
    let longer = Replay::<Campaign>::from_bytes(&round.replay(&replay.stage()).to_bytes()).unwrap();
    assert!(longer.steps() > replay.steps());
    assert_eq!(longer.verify().unwrap().json_fields()[..2], [("score", json!(13_475)), ("won", json!(false))]);
}

#[test]
fn a_released_score_keeps_its_bytes_and_still_ranks() {
    let folder = sample_path("data/scores/beefc1075ddcdb18-solo");
    let bytes = fs::read(fs::read_dir(folder).unwrap().next().unwrap().unwrap().path()).unwrap();
    let entry = Entry::from_bytes(bytes.clone()).unwrap();
    assert_eq!((entry.check(), entry.bytes(), entry.score.points), (Ok(()), &bytes[..], 5000));
    let mut tuning = entry.replay().unwrap().setup.tuning;
    assert_eq!(tuning.difficulty(), Some(Difficulty::Normal));
    tuning.station_hull -= 1;
    assert_eq!(tuning.difficulty(), None);
}

#[test]
fn a_wrong_result_is_refused_even_where_the_checksums_are_of_an_older_state() {
    let mut replay = Replay::<Campaign>::from_bytes(&sample("qwar-hard-two-ships.replay")).unwrap();
    replay.summary.outcome.as_mut().unwrap().placings[0].points += 1;
    assert!(error_of::<Campaign>(&replay.to_bytes()).contains("not what the inputs give"));
}

/// Replays leave out legacy values, so a changed name or legacy value would change what they mean.
#[test]
fn no_released_parameter_loses_its_name_or_its_legacy_value() {
    fn lines<S: Sim>() -> Vec<String> {
        assert_eq!((S::Tuning::legacy().check(), S::Tuning::default().check()), (Ok(()), Ok(())));
        S::Tuning::PARAMS.iter().map(|param| format!("{} {} {}", S::NAME, param.name, param.legacy)).collect()
    }
    let current = [lines::<Race>(), lines::<Worms>(), lines::<Campaign>()].concat();
    for line in fs::read_to_string(sample_path("legacy-tuning.txt")).unwrap().lines() {
        assert!(current.iter().any(|kept| kept == line), "{line}");
    }
}

#[test]
fn only_a_higher_version_or_an_unknown_option_needs_a_newer_coinbox() {
    const FORMAT_AT: usize = "coinbox replay\n".len();
    const RULES_AT: usize = FORMAT_AT + 2 + "worms".len();
    let mut replay = Replay::<Worms>::from_bytes(&sample("worms-pickups-2.replay")).unwrap();
    replay.setup.tuning.max_wipes = 9;
    let bytes = replay.to_bytes();
    let with = |bytes: &[u8], at: usize, version: u8| [&bytes[..at], &[version], &bytes[at + 1..]].concat();
    let (header, body) = (&bytes[..=RULES_AT], decompress_to_vec_zlib(&bytes[RULES_AT + 1..]).unwrap());
    let with_body = |at: usize, byte: u8| [header, &compress_to_vec_zlib(&with(&body, at, byte), 1)].concat();
    let score = |version: u8| Entry::from_bytes([b"coinbox score\n", &[version][..]].concat()).unwrap_err().0;
    for (version, is_newer) in [(0, false), (9, true)] {
        let files = [
            with(&bytes, FORMAT_AT, version),
            with(&bytes, RULES_AT, version),
            with_body(0, version),
            with_body(1, version),
        ];
        for error in files.iter().map(|file| error_of::<Worms>(file)).chain([score(version)]) {
            assert_eq!((error.contains("newer Coinbox"), error.contains("older")), (is_newer, !is_newer), "{error}");
        }
    }
    let renamed = with_body(memchr::memmem::find(&body, b"max_wipes").unwrap(), b't');
    assert_eq!(error_of::<Worms>(&renamed), "it uses the option \"tax_wipes\", which needs a newer Coinbox");
}

/// Worm Race as a later release might have it: its level, its input and its state have each gained a field.
struct LaterWorms(Worms);

impl Sim for LaterWorms {
    const NAME: &'static str = Worms::NAME;
    const RULES_VERSION: u16 = Worms::RULES_VERSION + 1;
    const MAX_SEATS: usize = Worms::MAX_SEATS;
    const LAYOUT: Layout = Layout { level: 100, input: 100, state: 100 };
    const FORMAT_1_TUNING: PositionalTuning = Worms::FORMAT_1_TUNING;
    type Level = (worms::Level, String);
    type Tuning = worms::Tuning;
    type Input = (worms::Input, bool);
    type Event = worms::Event;

    fn take_level(version: u16, bytes: &[u8]) -> Result<(Self::Level, &[u8]), SimError> {
        match version {
            100 => Ok(postcard::take_from_bytes(bytes)?),
            _ => Worms::take_level(version, bytes).map(|(level, rest)| ((level, String::new()), rest)),
        }
    }

    fn take_input(version: u16, bytes: &[u8]) -> Result<(Self::Input, &[u8]), SimError> {
        match version {
            100 => Ok(postcard::take_from_bytes(bytes)?),
            _ => Worms::take_input(version, bytes).map(|(input, rest)| ((input, false), rest)),
        }
    }

    fn start(setup: &Setup<Self>) -> Result<Self, SimError> {
        let Setup { seed, round, players, level, tuning } = setup.clone();
        Worms::start(&Setup { seed, round, players, level: level.0.clone().into(), tuning }).map(Self)
    }

    fn step(&mut self, turn: &Turn<Self::Input>, events: &mut Vec<Self::Event>) {
        let inputs = turn.inputs.iter().map(|input| input.0).collect();
        self.0.step(&Turn { inputs, commands: turn.commands.clone() }, events);
    }

    fn step_time(&self) -> Duration {
        self.0.step_time()
    }

    fn ticks(&self) -> Tick {
        self.0.ticks()
    }

    fn is_out(&self, seat: Seat) -> bool {
        self.0.is_out(seat)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    fn load(_: &Setup<Self>, _: &[u8]) -> Result<Self, SimError> {
        Err(SimError("this test never seeks".into()))
    }

    fn checksum(&self) -> u64 {
        !self.0.checksum()
    }

    fn predict_copy(&self) -> Self {
        Self(self.0.predict_copy())
    }

    fn predict_into(&self, copy: &mut Self) {
        self.0.predict_into(&mut copy.0);
    }
}

#[test]
fn a_game_whose_level_input_and_state_have_grown_still_plays_both_formats() {
    let file = "worms-people-v-bots-in-a-maze.replay";
    assert_eq!(result_of::<LaterWorms>(file), result_of::<Worms>(file));
    let later =
        Replay::<LaterWorms>::from_bytes(&Replay::<Worms>::from_bytes(&sample(file)).unwrap().to_bytes()).unwrap();
    assert!(later.verify().is_ok());
    assert!(error_of::<Worms>(&later.to_bytes()).contains("newer Coinbox"));
}
