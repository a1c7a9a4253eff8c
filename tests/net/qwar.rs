//! Q War in a room.

use std::sync::Arc;

use coinbox::games::qwar::scores::{Entry, ScoreStore, ScoreSync};
use coinbox::games::qwar::{Campaign, Tuning, stage_of};
use coinbox::net::SuspendedRound;
use coinbox::platform::disk::Files;
use coinbox::play::{LocalRound, Replay, Stage};
use coinbox::sim::{Name, Skill};
use coinbox::store::Disk;

use crate::world::*;

pub fn short_map() -> Stage<Campaign> {
    stage_of("Short", "x 1\n1 1".parse().unwrap())
}

#[test]
fn two_guests_win_a_campaign_over_a_foul_link_and_its_replay_verifies() {
    let mut world = World::new(1, FOUL, headless(short_map(), 2, None));
    ["Ann", "Bob"].into_iter().for_each(|name| _ = world.join(buddy(name)));
    world.until("the campaign ends", 300, |world| world.pcs[0].results.len() == 1);
    let replay = Replay::<Campaign>::from_bytes(&world.pcs[0].room.round().unwrap().replay().unwrap()).unwrap();
    let result = world.finish_round(1);
    assert!(result.winner().is_some_and(|winners| winners.contains("Ann") && winners.contains("Bob")), "{result:?}");
    assert!(
        replay.verify().is_ok()
            && replay.summary == result.summary
            && world.pcs.iter().all(|pc| pc.mismatches.is_empty())
    );
}

#[test]
fn four_guests_fly_frontier_over_a_lossy_link_and_agree() {
    let stage = stage_of("Short", "x 1\n1 1".parse().unwrap()).with_rules(Some("frontier")).unwrap();
    let stage = Stage { tuning: Tuning { waves: 2, last_boss_hull: 20, ..stage.tuning }, ..stage };
    let mut world = World::new(1, LOSSY, headless(stage, 4, None));
    ["Ann", "Bob", "Cat", "Dan"].into_iter().for_each(|name| _ = world.join(buddy(name)));
    world.until("the campaign ends", 400, |world| world.pcs[0].results.len() == 1);
    let result = world.finish_round(1);
    assert!(
        result.seats.len() == 4 && result.summary.finished() && world.pcs.iter().all(|pc| pc.mismatches.is_empty())
    );
}

#[test]
fn everybody_in_a_room_ends_up_with_everybodys_scores() {
    let mut world = World::new(1, LOSSY, opening(short_map()));
    ["Ann", "Bob"].into_iter().for_each(|name| _ = world.join(person(name)));
    let homes = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let shelves = homes.each_ref().map(|home| {
        let shelf =
            ScoreStore::own(&(Arc::new(Files::new(Some(home.path().into())).unwrap()) as Arc<dyn Disk>)).unwrap();
        let mut round =
            LocalRound::start(short_map().setup(party("Bot", Some(Skill::Hard)).players, shelf.key().seed(1), 0))
                .unwrap();
        round.run_to_end();
        shelf.admit(&Entry::sign(&round.replay(&short_map()), Name::new("Own"), 0, shelf.key()).unwrap()).unwrap();
        shelf
    });
    let (mut swaps, began) = (shelves.clone().map(ScoreSync::new), std::time::Instant::now());
    while shelves.iter().any(|shelf| shelf.tables()[0].scores.len() < 3) {
        assert!(began.elapsed() < crate::process::PATIENCE);
        world.frame();
        (0..3).for_each(|pc| world.act(pc, |room, now| swaps[pc].update(room, now)));
    }
    let runs = shelves.map(|shelf| Vec::from_iter(shelf.tables().remove(0).scores.into_iter().map(|(score, _)| score)));
    assert!(runs[0] == runs[1] && runs[0] == runs[2]);
}

#[test]
fn every_pc_saves_a_campaign_and_any_can_resume_it_in_a_room() {
    let map = || stage_of("Longer", "x 1 1\n1 1 1".parse().unwrap());
    let mut world = World::new(1, LOSSY, headless(map(), 2, None));
    ["Ann", "Bob"].into_iter().for_each(|name| _ = world.join(buddy(name)));
    world.until("all have saved", 200, |world| world.pcs.iter().all(|pc| pc.saved.is_some()));
    let bytes = world.pcs[2].saved.clone().unwrap();
    let saved = Replay::<Campaign>::from_bytes(&bytes).unwrap();
    let score = saved.verify().unwrap().score();
    assert!(score > 0);

    // Bob comes first this time and keeps his ship, and Cy takes Ann's.
    let mut opening = opening(saved.stage());
    opening.config.party.watching = true;
    let mut world = World::new(2, LOSSY, opening);
    ["Bob", "Cy"].into_iter().for_each(|name| _ = world.join(buddy(name)));
    world.until("all have the level", 9, |world| world.alive().all(|pc| pc.room.level().is_some()));
    let players = saved.setup.players.clone();
    let bobs_seat = players.iter().position(|player| &*player.name == "Bob").unwrap();
    world.gamemaster(0).resume_next(SuspendedRound {
        seed: saved.setup.seed,
        round_of_match: 0,
        players,
        replay: bytes,
    });
    world.start_round();
    assert!(world.pcs[2].room.round_of::<Campaign>().unwrap().confirmed().score() >= score);
    let result = world.finish_round(1);
    assert_eq!([&*result.seats[bobs_seat].info.name, &*result.seats[1 - bobs_seat].info.name], ["Bob", "Cy"]);
    for pc in &world.pcs {
        let whole = Replay::<Campaign>::from_bytes(&pc.room.round().unwrap().replay().unwrap()).unwrap();
        assert!(whole.verify().is_ok() && whole.summary == result.summary && pc.saved.is_none());
    }
}
