use coinbox::controls::Key;
use coinbox::games::worms::{CHALLENGES, Challenge, Input, WormBot, Worms};
use coinbox::play::{Medal, Replay, add_bots};
use coinbox::sim::{Bot, Rng, Setup, Sim, Skill};

use crate::desktop::Cabinet;
use crate::kit::*;

/// Plays the player's seat by `keys`, and then by a bot, adding its keys. It has only the inputs that a person has.
fn attempt(challenge: &Challenge, keys: &mut Vec<Input>, seed: u64) -> Option<u32> {
    let mut players = Vec::new();
    add_bots(&mut players, 1, Skill::Dummy);
    add_bots(&mut players, challenge.rivals.0, challenge.rivals.1);
    let setup = challenge.stage().setup(players, 0, 0);
    let skill = [Skill::Hard, Skill::Normal][seed as usize % 2];
    let mut player = WormBot::new(&Setup { seed, ..setup.clone() }, 0, skill);
    let (mut round, mut rivals) = (Worms::start(&setup).unwrap(), pilots(&setup));
    for step in 0.. {
        if round.outcome().is_some() {
            break;
        }
        if step == keys.len() && !round.is_out(0) {
            keys.push(player.input(&round));
        }
        let mut turn = rivals(&round);
        turn.inputs[0] = keys.get(step).copied().unwrap_or_default();
        round.step(&turn, &mut Vec::new());
    }
    challenge.score(&round)
}

/// Plays a part of the best run so far again and again, until a run reaches `goal`.
fn best_run(challenge: &Challenge, goal: u32, attempts: u64) -> Option<u32> {
    let (mut best, mut best_keys, mut random) = (None, Vec::new(), Rng::new(1));
    for seed in 0..attempts {
        let kept = random.below(best_keys.len() as u32).max(random.below(best_keys.len() as u32));
        let mut keys = best_keys[..if seed < 4 { 0 } else { kept as usize }].to_vec();
        let Some(score) = attempt(challenge, &mut keys, seed) else { continue };
        if best.is_none_or(|best| challenge.reaches(score, best)) {
            (best, best_keys) = (Some(score), keys);
        }
        if challenge.reaches(score, goal) {
            break;
        }
    }
    best
}

#[test]
fn every_medal_of_every_challenge_can_be_won() {
    for challenge in &CHALLENGES {
        let marks = Medal::ALL.map(|medal| challenge.mark(medal));
        assert!(marks.is_sorted_by(|&easier, &harder| !challenge.reaches(easier, harder)), "{}", challenge.key);
        let best = best_run(challenge, challenge.mark(Medal::Champion), 300);
        assert_eq!(best.and_then(|best| challenge.medal(best)), Some(Medal::Champion), "{}: {best:?}", challenge.key);
    }
}

#[test]
fn no_medal_is_won_by_going_straight_on() {
    for challenge in &CHALLENGES {
        let score = attempt(challenge, &mut vec![STRAIGHT; 10_000], 0);
        assert_eq!(score.and_then(|score| challenge.medal(score)), None, "{}", challenge.key);
    }
}

#[test]
fn the_medal_to_go_for_is_the_next_one_up_or_the_best_still_in_time() {
    let next = |index: usize, progress: [u32; 3]| progress.map(|progress| CHALLENGES[index].next_medal(progress));
    assert_eq!(next(0, [0, 901, 2201]), [Some(Medal::Champion), Some(Medal::Gold), None]);
    assert_eq!(next(1, [0, 1000, 2700]), [Some(Medal::Bronze), Some(Medal::Silver), None]);
}

#[test]
fn the_list_opens_on_the_challenge_that_was_played_last() {
    let mut cabinet = Cabinet::new("");
    ["Worm Race", "Challenges", "Tight Spot"].into_iter().for_each(|words| cabinet.click(words));
    cabinet.pass(9.0);
    cabinet.click("Next challenge");
    cabinet.keys(&[Key::Escape, Key::Up, Key::Enter]);
    cabinet.expect("Claim all that you can");
    cabinet.keys(&[Key::Escape]);
    cabinet.click("Challenges");
    cabinet.expect("Claim all that you can");
}

#[test]
fn a_run_is_kept_until_it_is_beaten_and_is_listed_in_records() {
    let mut cabinet = Cabinet::new("");
    ["Worm Race", "Challenges"].into_iter().for_each(|words| cabinet.click(words));
    cabinet.screen().assert_is_frame("worms-challenges");
    cabinet.click("Tight Spot");
    cabinet.pass(3.5);
    assert!(cabinet.expect("Bronze 10.00 s").shows("Alive for"));
    cabinet.pass(5.5);
    assert!(!cabinet.expect("Bronze needs 10.00 s").shows("A new record!"));
    let folder = cabinet.data.path().join("records/worms/tight-spot");
    let files = || Vec::from_iter(std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()));
    let [first] = &files()[..] else { panic!("one record") };
    let end = Replay::<Worms>::from_bytes(&std::fs::read(first).unwrap()).unwrap().verify().unwrap();
    assert!(first.ends_with(format!("{}.replay", CHALLENGES[1].score(&end).unwrap())));

    cabinet.keys(&[Key::Enter]);
    cabinet.pass(9.0);
    cabinet.expect("Your best is");
    assert_eq!(files(), std::slice::from_ref(first));
    cabinet.screen().assert_is_frame("worms-challenge-results");

    std::fs::rename(first, folder.join("1.replay")).unwrap();
    cabinet.keys(&[Key::Enter]);
    cabinet.pass(9.0);
    assert_eq!(files(), std::slice::from_ref(first));

    cabinet.keys(&[Key::Escape; 4]);
    ["Records", "Worm Race records", "Tight Spot"].into_iter().for_each(|words| cabinet.click(words));
    cabinet.expect("REPLAY");
}
