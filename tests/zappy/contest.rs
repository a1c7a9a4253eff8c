//! The game that a person plays, with people of several kinds.

use std::time::Duration;

use coinbox::controls::Action;
use coinbox::games::zappy::contest::{self, Contest, RIVALRIES, way_towards};
use coinbox::games::zappy::rules::Torus;
use coinbox::games::zappy::screens::BestTimes;
use coinbox::games::zappy::server::Setup;
use coinbox::games::zappy::viewer::{LineSource, LocalMatch, WorldView};
use coinbox::platform::disk::Files;

const TORUS: Torus = Torus { width: 12, height: 12 };
const FRAME: Duration = Duration::from_millis(50);

/// Plays the default game, with a press every `frames`. Gives whether the person won, and the world at the end.
fn play(
    rivalry: usize,
    seed: u64,
    frames: usize,
    person: impl Fn(usize, &Contest, &WorldView) -> Option<Action>,
) -> (bool, WorldView) {
    let (names, rivalry) = (["ours", "theirs"], Some(&RIVALRIES[rivalry]));
    let setup = Setup { frequency: 40, ..Setup::new(TORUS, &names, contest::EGGS, seed) };
    let (mut local, mut world) = (LocalMatch::new(&setup, contest::teams(&names, rivalry)), WorldView::default());
    local.contest = Contest::new(&mut local.game, "ours", rivalry);
    for frame in 0..20 * 600 {
        local.advance(FRAME, false, &mut world).unwrap();
        world.animate(FRAME.as_secs_f32());
        let contest = local.contest.as_mut().unwrap();
        if let Some(winner) = &world.winner {
            eprintln!("{} seed {seed}: {winner} in {:.0?}", rivalry.unwrap().name, contest.time);
            return (winner == "ours", world);
        }
        if let Some(action) = (frame % frames == 0).then(|| person(frame / frames, contest, &world)).flatten() {
            contest.order(action);
        }
    }
    panic!("nobody won in ten minutes, with seed {seed}: {}", local.game.server.summary());
}

fn follows_advice(_: usize, contest: &Contest, world: &WorldView) -> Option<Action> {
    let (advice, here) = (contest.advice(world), world.players[&contest.leader()].place);
    let step = |to| [Action::Up, Action::Right, Action::Down, Action::Left][way_towards(TORUS, here, to) as usize];
    advice.press.map(|(action, _)| action).or(advice.target.map(step))
}

#[test]
fn cycling_the_buttons_without_a_step_loses_and_does_not_starve() {
    for seed in 0..10 {
        let (won, world) = play(0, seed, 6, |press, _, _| Some([Action::Brake, Action::Go, Action::More][press % 3]));
        assert!(!won && world.players.contains_key(&0), "seed {seed}");
    }
}

#[test]
fn slow_play_beats_sleepy_rivals_and_only_quick_play_beats_ruthless_ones() {
    let wins = |rivalry, frames| (0..6).filter(|&seed| play(rivalry, seed, frames, follows_advice).0).count();
    let results = [wins(0, 16), wins(1, 8), wins(2, 16), wins(2, 4)];
    assert!(matches!(results, [6, 5..=6, 0..=1, 4..=6]), "{results:?}");
}

#[test]
fn only_a_better_time_is_kept_and_a_damaged_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let disk = Files::new(Some(folder.path().into())).unwrap();
    let offer = |seconds| BestTimes::offer(&disk, "12x12, 1 keen rival", Duration::from_secs(seconds));
    assert_eq!([90, 95, 80].map(|seconds| offer(seconds).unwrap()), [true, false, true]);
    let path = folder.path().join("zappy/best-times.json");
    std::fs::write(&path, include_str!("best-times.json")).unwrap();
    assert_eq!(BestTimes::load(&disk).unwrap().get("12x12, 1 keen rival"), Some(Duration::from_millis(80_250)));
    std::fs::write(&path, "{").unwrap();
    assert!(offer(1).is_err() && std::fs::read(&path).unwrap() == b"{");
}
