//! What a frame of play may allocate: nothing.

use coinbox::controls::{Event, Key};

use crate::desktop::Cabinet;

/// Allocations in two seconds of this game's first round, with Left held. Q War makes each sprite when
/// it is first needed, so the count begins after `warm_up` seconds.
fn allocations(game: &str, preferences: &str, warm_up: u32) -> u64 {
    let mut cabinet = Cabinet::new(preferences);
    cabinet.click(game);
    cabinet.keys(&[Key::Enter]);
    cabinet.await_depth(3);
    [Key::Left, Key::Enter].into_iter().for_each(|key| cabinet.send(Event::Key(key, true)));
    (0..60 * warm_up).for_each(|_| cabinet.frame());
    let counted = allocation_counter::measure(|| (0..120).for_each(|_| cabinet.frame()));
    assert!(!cabinet.screen().shows("Watch the replay"), "the round ended too soon");
    counted.count_total
}

#[test]
fn a_steady_frame_allocates_nothing() {
    assert_eq!(allocations("Maze Race", "", 6), 0);
    assert_eq!(allocations("Worm Race", "[worms]\nskill = \"hard\"", 8), 0);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("map"), "s x\nx x").unwrap();
    let qwar = format!(
        "[qwar]\nmode = \"classic\"\nmap = {:?}\ndifficulty = \"easy\"\n[player1]\nsteering = \"clockwise\"",
        folder.path().join("map")
    );
    assert_eq!(allocations("Q War", &qwar, 14), 0);
}
