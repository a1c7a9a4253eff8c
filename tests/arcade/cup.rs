//! The Cup's screens on the couch, and its trophy table.

use coinbox::app::cup::Trophies;
use coinbox::controls::Key;

use crate::desktop::Cabinet;

fn begin(preferences: &str, size: (i32, i32)) -> Cabinet {
    let mut cabinet = Cabinet::new(preferences);
    cabinet.size = size;
    cabinet.click("The Cup");
    cabinet
}

/// Starts the leg that is being previewed, and lets it run to its end with nobody at the keys.
fn sit_through_leg(cabinet: &mut Cabinet) {
    cabinet.pass(1.0);
    cabinet.keys(&[Key::Enter]);
    let mut frames_between = 0;
    for _ in 0..600 * 60 {
        cabinet.tick();
        frames_between = if cabinet.cx.depth > 3 { 0 } else { frames_between + 1 };
        if frames_between > 2 {
            return;
        }
    }
    panic!("the leg never ends");
}

#[test]
fn a_cup_goes_by_a_wheel_and_the_last_players_pick_to_a_ceremony_and_a_trophy_table() {
    let mut cabinet = begin("[cup]\nrounds = 3\nbots = 3", (640, 480));
    cabinet.expect("Start!").assert_is_frame("cup-line-up");
    cabinet.keys(&[Key::Down]);
    cabinet.expect("3 legs last");
    cabinet.keys(&[Key::Up]);
    cabinet.click("Start!");
    let briefing = cabinet.expect("Leg 1 of 3");
    assert!(briefing.shows("chequered") && briefing.shows("brake"));
    sit_through_leg(&mut cabinet);
    cabinet.pass(3.0);
    cabinet.expect("wins the leg").assert_is_frame("cup-standings");
    cabinet.keys(&[Key::Enter]);
    cabinet.pass(4.0);
    cabinet.screen().assert_is_frame("cup-wheel");
    cabinet.pass(2.0);
    cabinet.expect("Leg 2 of 3");
    sit_through_leg(&mut cabinet);
    cabinet.expect("1st in this leg");
    cabinet.pass(6.0);
    cabinet.keys(&[Key::Enter]);
    cabinet.pass(20.0);
    cabinet.keys(&[Key::Left]);
    cabinet.expect("Player 1 picks the twist").assert_is_frame("cup-pick");
    cabinet.keys(&[Key::Enter]);
    cabinet.pass(2.0);
    let briefing = cabinet.expect("The final");
    assert!(briefing.shows("special") && briefing.shows("is 2 points"));
    sit_through_leg(&mut cabinet);
    cabinet.pass(3.0);
    cabinet.expect("wins the final").assert_is_frame("cup-final-standings");
    cabinet.keys(&[Key::Escape, Key::Enter]);
    assert!(!cabinet.expect("And the Cup goes to").shows("takes the Cup"));
    cabinet.pass(7.0);
    cabinet.expect("the Cup!").assert_is_frame("cup-ceremony");
    cabinet.keys(&[Key::Enter]);
    assert!(cabinet.expect("Trophies").shows("Played"));
    let [holder] = &Trophies::load(&*cabinet.cx.disk).unwrap().holders[..] else { panic!("bots have no trophies") };
    assert_eq!((&*holder.name, holder.cups, holder.medals), ("Player 1", 1, [0; 3]));
    assert!(!cabinet.data.path().join("scores").exists(), "a sortie is not ranked");
}

#[test]
fn a_cup_of_thirty_fits_the_smallest_window_and_adds_to_the_stored_trophies() {
    let mut cabinet = begin("[seats]\nplayers = 8\n[cup]\nrounds = 3\nbots = 22\nskill = \"dummy\"", (640, 360));
    let stored = include_str!("../formats/trophies-1.json");
    std::fs::write(cabinet.data.path().join("trophies.json"), stored).unwrap();
    cabinet.click("Start!");
    for leg in 0..3 {
        sit_through_leg(&mut cabinet);
        cabinet.pass(7.0);
        if leg < 2 {
            let standings = cabinet.expect("Player 8");
            assert!(standings.shows("Player 1") && standings.shows("Relay"));
            for _ in 0..2 {
                cabinet.keys(&[Key::Enter]);
                cabinet.pass(1.0);
            }
            cabinet.pass(6.0);
        }
    }
    cabinet.keys(&[Key::Enter]);
    cabinet.pass(7.0);
    cabinet.expect("the Cup!");
    let holders = Trophies::load(&*cabinet.cx.disk).unwrap().holders;
    assert_eq!((holders.len(), &*holders[0].name, holders[0].medals), (9, "Ζωή", [3, 1, 0]));
    assert_eq!(holders.iter().find(|holder| &*holder.name == "player 1").unwrap().cups, 5);
}

#[test]
fn a_cup_is_given_up_only_by_choosing_to() {
    let mut cabinet = begin("", (640, 480));
    cabinet.click("Start!");
    cabinet.keys(&[Key::Escape; 3]);
    cabinet.expect("Give up the Cup?");
    cabinet.keys(&[Key::Enter]);
    cabinet.expect("Leg 1 of 9");
    cabinet.keys(&[Key::Escape, Key::Down, Key::Enter]);
    cabinet.expect("Start!");
}

#[test]
fn a_maze_leg_names_its_winner_and_a_worm_leg_shows_how_it_stands_between_rounds() {
    let mut cabinet = begin("[cup]\nrounds = 3\nbots = 1", (640, 360));
    let watch_for = |cabinet: &mut Cabinet, words: &str| {
        assert!((0..60).any(|_| (cabinet.pass(2.0), cabinet.screen().shows(words)).1), "{words}");
    };
    cabinet.click("Start!");
    cabinet.pass(1.0);
    cabinet.keys(&[Key::Enter]);
    watch_for(&mut cabinet, "wins!");
    watch_for(&mut cabinet, "wins the leg");
    cabinet.pass(3.0);
    cabinet.keys(&[Key::Enter]);
    watch_for(&mut cabinet, "Leg 2 of 3");
    cabinet.pass(1.0);
    cabinet.keys(&[Key::Enter]);
    watch_for(&mut cabinet, "After round 1 of 3");
    // Back does not throw the leg away.
    cabinet.keys(&[Key::Escape; 2]);
    watch_for(&mut cabinet, "After round 2 of 3");
}

#[test]
fn a_damaged_trophy_table_is_named_and_left_alone() {
    let mut cabinet = Cabinet::new("");
    let path = cabinet.data.path().join("trophies.json");
    std::fs::write(&path, "{\"version\": 2, \"holders\": []}").unwrap();
    cabinet.click("The Cup");
    assert!(cabinet.cx.notices().any(|notice| notice.contains("trophies.json") && notice.contains("newer")));
}
