//! Racing alone: medals, the Tour's cups, the daily maze and challenges.

mod maze_kit;

use std::cmp::Reverse;
use std::time::Duration;

use coinbox::games::maze::screens::{CUPS, Challenge};
use coinbox::games::maze::{Daily, HeldKeys, Input, MedalTimes, Race, RaceBot, Tile};
use coinbox::maze_image::SHIPPED;
use coinbox::platform::disk::Files;
use coinbox::play::Medal;
use coinbox::play::{LocalRound, Replay, Stage, add_bots};
use coinbox::sim::{Bot, Sim, Skill};
use jiff::civil::date;
use maze_kit::*;

#[test]
fn the_tour_has_every_shipped_maze_once_with_terrain_and_circuits_among_them() {
    let mut titles = Vec::from_iter(CUPS.iter().flat_map(|cup| cup.mazes).copied());
    let mut shipped = Vec::from_iter(SHIPPED.iter().map(|maze| maze.title));
    titles.sort_unstable();
    shipped.sort_unstable();
    assert!(titles == shipped && titles.len() >= 24);
    let painted = Vec::from_iter(SHIPPED.iter().filter(|maze| maze.file_name.ends_with(".png")));
    let readings = Vec::from_iter(painted.iter().map(|maze| read_bytes(&maze.bytes())));
    assert!(painted.len() >= 10 && painted.iter().all(|maze| maze.bytes().len() < 60_000));
    assert!(readings.iter().all(|reading| reading.warnings.is_empty() && !reading.painting.areas.is_empty()));
    assert_eq!(readings.iter().filter(|reading| reading.course.as_ref().unwrap().terrain().laps() > 1).count(), 3);
}

/// A player who knows the way, and has only the four arrow keys, which they change at most ten times a second. They
/// hold whichever keys take a key, or else leave least to go once the hard bot has driven on from there for a moment.
fn time_by_keys(race: &mut Race, bot: impl Fn() -> RaceBot) -> Option<Duration> {
    let keys = |x: i32, y: i32| go(HeldKeys { left: x < 0, right: x > 0, up: y < 0, down: y > 0 });
    while race.outcome().is_none() && race.elapsed().as_secs() < 90 {
        let left_after = |&input: &Input| {
            let (mut trial, mut bot) = (race.clone(), bot());
            hold(&mut trial, &[input], 9);
            let keys_held = trial.racers()[0].progress.keys;
            for _ in 0..30 {
                let input = bot.input(&trial);
                hold(&mut trial, &[input], 1);
            }
            (Reverse(keys_held), trial.remaining(0) as u32, trial.time(0))
        };
        let best = (0..9).filter(|&nth| nth != 4).map(|nth| keys(nth % 3 - 1, nth / 3 - 1)).min_by_key(left_after)?;
        hold(race, &[best], 6);
    }
    race.time(0)
}

#[test]
fn gold_is_within_reach_by_keys_in_every_shipped_maze() {
    let mut missed = Vec::new();
    for maze in SHIPPED {
        let setup = setup(&maze.stage().unwrap().level, 1, no_countdown());
        let gold = MedalTimes::of(&setup.level).expect(maze.title).time(Medal::Gold);
        let time = time_by_keys(&mut Race::start(&setup).unwrap(), || RaceBot::new(&setup, 0, Skill::Hard));
        println!("{}: {time:.1?} by keys, and gold is {gold:.1?}", maze.title);
        // A person is to have a tenth to spare.
        missed.extend(time.is_none_or(|time| time > gold * 9 / 10).then_some(maze.title));
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn any_maze_has_medals_in_order() {
    let times = MedalTimes::of(&course_of(paint(&["############", "#S........F#", "############"], 30))).unwrap();
    assert!(Medal::ALL.is_sorted_by(|&a, &b| times.time(a) > times.time(b)));
    let gold = times.time(Medal::Gold);
    assert_eq!(
        [gold, gold + Duration::from_millis(1), gold * 9].map(|time| times.earned(time)),
        [Some(Medal::Gold), Some(Medal::Silver), None]
    );
    assert_eq!(
        [None, Some(gold), Some(gold / 2)].map(|best| times.next(best)),
        [Some(Medal::Bronze), Some(Medal::Champion), None]
    );
}

#[test]
fn each_day_has_one_maze_of_its_own_that_can_be_raced() {
    let days = Vec::from_iter((1..=20).map(|day| Daily(date(2027, 2, day)).stage().unwrap()));
    assert!(days.windows(2).all(|pair| pair[0].level != pair[1].level));
    assert!(days.iter().all(|stage| stage.level.terrain().has(Tile::Boost) && MedalTimes::of(&stage.level).is_some()));
    assert!(Daily(date(2027, 2, 1)).stage().unwrap().level == days[0].level);
    assert_eq!(Daily::of(&days[2]), Some(Daily(date(2027, 2, 3))));
}

#[test]
fn a_streak_lasts_until_a_whole_day_is_missed_and_old_mazes_do_not_mend_it() {
    let folder = tempfile::tempdir().unwrap();
    let disk = Files::new(Some(folder.path().into())).unwrap();
    let day = |day: i8| Daily(date(2027, 3, day));
    for (maze, today) in [(1, 1), (2, 2), (2, 2), (3, 4), (4, 9), (9, 9)] {
        day(maze).finish(day(today), &disk).unwrap();
    }
    assert_eq!([3, 4, 5, 9].map(|today| day(today).streak(&disk)), [3, 3, 0, 1]);
}

#[test]
fn a_challenge_holds_its_maze_and_a_forged_or_party_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (disk, path) = (Files::new(Some(folder.path().into())).unwrap(), folder.path().join("a.challenge"));
    let mut stage = SHIPPED[4].stage().unwrap();
    let mut replay_of = |bots: usize, tuning| {
        let mut players = Vec::new();
        add_bots(&mut players, bots, Skill::Normal);
        stage.tuning = tuning;
        let mut round = LocalRound::start(stage.setup(players, 1, 0)).unwrap();
        round.run_to_end();
        (round.replay(&stage), round.sim().time(0))
    };
    let open = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        Challenge::accept(&disk, &path).map_err(|error| format!("{error:#}"))
    };
    let (mut replay, time) = replay_of(1, no_countdown());
    let challenge = open(&replay.to_bytes()).unwrap();
    assert!(Some(challenge.trace.time) == time && &*challenge.name == "Bolt" && challenge.stage.source_image.is_some());
    assert!(Challenge::waiting(&disk, &SHIPPED[4].stage().unwrap()).unwrap().is_some());
    assert!(Challenge::waiting(&disk, &SHIPPED[5].stage().unwrap()).unwrap().is_none());

    replay.summary.ticks -= 60;
    assert!(open(&replay.to_bytes()).err().unwrap().contains("a.challenge: the recorded result is not"));
    assert!(open(&replay_of(2, party()).0.to_bytes()).err().unwrap().contains("Party"));
    assert!(open(b"hello").err().unwrap().contains("not a Coinbox replay"));
}

/// The replay of one bot's run.
fn run_of(stage: &Stage<Race>, skill: Skill) -> Vec<u8> {
    let mut players = Vec::new();
    add_bots(&mut players, 1, skill);
    let mut round = LocalRound::start(stage.setup(players, 1, 0)).unwrap();
    round.run_to_end();
    round.replay(stage).to_bytes()
}

#[test]
fn an_unbeaten_challenge_comes_back_when_a_later_one_is_beaten() {
    let folder = tempfile::tempdir().unwrap();
    let (disk, path) = (Files::new(Some(folder.path().into())).unwrap(), folder.path().join("a.challenge"));
    let stage = SHIPPED[4].stage().unwrap();
    let [first, second, _] = [Skill::Hard, Skill::Normal, Skill::Normal].map(|skill| {
        std::fs::write(&path, run_of(&stage, skill)).unwrap();
        Challenge::accept(&disk, &path).unwrap().trace.time
    });
    assert_ne!(first, second);
    for time in [Some(second), Some(first), None] {
        assert_eq!(Challenge::waiting(&disk, &stage).unwrap().map(|challenge| challenge.trace.time), time);
        Challenge::dismiss(&disk, &stage).unwrap();
    }
}

#[test]
fn a_replay_keeps_a_picture_of_some_megabytes() {
    let bytes = saved(paint(&["############", "#S........F#", "############"], 200), image::ImageFormat::Bmp);
    assert!(bytes.len() > 4 << 20);
    let stage = coinbox::games::maze::stage_of("Large", "large.bmp", bytes.into()).unwrap();
    let replay = Replay::<Race>::from_bytes(&run_of(&stage, Skill::Hard)).unwrap();
    assert!(replay.stage().source_image == stage.source_image);
}
