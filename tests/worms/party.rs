//! A Party on the screen, from a first run to the awards.

use std::fs;

use coinbox::controls::Key;
use coinbox::games::worms::screens::{read_files, save_files};
use coinbox::games::worms::{PickupKind, Tuning, Worms};
use coinbox::play::{Game, hand_out};

use crate::desktop::Cabinet;

/// At the line-up, with this `game.settings` or none.
fn line_up(settings: Option<&str>, preferences: &str) -> Cabinet {
    let mut cabinet = Cabinet::new(preferences);
    settings.into_iter().for_each(|text| fs::write(cabinet.data.path().join("game.settings"), text).unwrap());
    read_files(&mut cabinet.cx);
    cabinet.click("Worm Race");
    cabinet
}

fn start(cabinet: &mut Cabinet) {
    cabinet.click("Start!");
    cabinet.await_depth(3);
}

fn stored(cabinet: &mut Cabinet) -> Tuning {
    save_files(&mut cabinet.cx).unwrap();
    Worms::stage(&*cabinet.cx.disk, None, 0).unwrap().tuning
}

#[test]
fn a_first_run_is_a_party_and_stays_one_but_a_file_means_what_it_did() {
    let mut first = line_up(None, "");
    first.expect("Party");
    assert_eq!(stored(&mut first), Tuning::party());
    let saved = fs::read_to_string(first.data.path().join("game.settings")).unwrap();
    assert_eq!(stored(&mut line_up(Some(&saved), "")), Tuning::party());
    assert_eq!(stored(&mut line_up(Some(""), "")), Tuning::default());
    let old_party = Tuning { gaps: true, pickups: true, ..Tuning::default() };
    assert_eq!(stored(&mut line_up(Some("Gaps = 1\nPickups = 1"), "")), old_party);
}

#[test]
fn classic_that_is_chosen_before_any_file_is_saved_stays_chosen() {
    let mut cabinet = line_up(None, "");
    ["Party", "Land grab", "Rules"].into_iter().for_each(|words| cabinet.click(words));
    assert!(!cabinet.screen().shows("Step interval"));
    cabinet.click("Fine tuning");
    cabinet.expect("Step interval");
    assert_eq!(stored(&mut cabinet), Tuning::default());
}

#[test]
fn how_to_play_shows_every_pickup_even_to_eight_people_in_the_lowest_window() {
    for (people, size) in [(8, (640, 360)), (1, (640, 480))] {
        let mut cabinet = line_up(None, &format!("[seats]\nplayers = {people}"));
        cabinet.click("How to play");
        cabinet.size = size;
        let screen = cabinet.screen();
        assert!(PickupKind::ALL.iter().all(|kind| screen.shows(kind.meaning())));
        if people == 1 {
            screen.assert_is_frame("worms-how-to-play");
        }
    }
}

#[test]
fn the_deciding_crash_is_shown_again_beside_the_results_and_a_match_ends_with_awards() {
    let mut cabinet =
        line_up(Some("Gaps=1\nPickups=1\nArena=orbit\nClosingBorder=5\nTargetScore=3"), "[worms]\nskill = \"normal\"");
    start(&mut cabinet);
    cabinet.size = (1280, 720);
    cabinet.pass(8.5);
    cabinet.screen().assert_is_frame("worms-party-wide");
    cabinet.size = (640, 480);
    assert!((0..200).any(|_| (cabinet.pass(0.25), cabinet.screen().shows("SLOW MOTION")).1));
    cabinet.pass(1.8);
    cabinet.screen().assert_is_frame("worms-slow-motion");
    cabinet.pass(2.0);
    assert!(!cabinet.screen().shows("SLOW MOTION"));
    ["takes the match!", "Daredevil", "Wall magnet"].into_iter().for_each(|words| _ = cabinet.expect(words));
}

#[test]
fn a_land_grab_shows_its_ground_and_survives_a_resize() {
    let mut cabinet = line_up(Some("Mode = land grab\nArena = circuit"), "[worms]\nskill = \"normal\"");
    start(&mut cabinet);
    (0..120).for_each(|_| cabinet.pass(0.25));
    let (built_up, size) = (cabinet.screen(), cabinet.size);
    assert!(built_up.shows("Round 1, first to 6"));
    built_up.assert_is_frame("worms-land-grab");
    cabinet.size = (800, 500);
    cabinet.draw();
    cabinet.size = size;
    let afresh = cabinet.screen();
    // One step has passed, so only the heads and what is round them may differ.
    let differing = built_up.0.pixels().zip(afresh.0.pixels()).filter(|(one, other)| one != other).count();
    assert!(differing < 2500, "{differing}");
    cabinet.pass(22.0);
    let results = cabinet.expect("of the ground");
    assert!(results.shows("First to 6") && results.shows("in 3"));
    results.assert_is_frame("worms-round-results");
}

#[test]
fn thirty_worms_fit_the_score_bar_and_the_results() {
    for size in [(640, 360), (640, 480), (1100, 400)] {
        let mut cabinet = line_up(Some("TargetScore = 1\nDarkness = 1"), "[worms]\nbots = 29\nskill = \"dummy\"");
        start(&mut cabinet);
        cabinet.size = size;
        (0..20).for_each(|_| cabinet.pass(1.0));
        cabinet.expect("Watch the replay");
    }
}

#[test]
fn awards_go_to_the_highest_count_and_are_spread() {
    let tallies = [[5, 9, 0, 0, 4, 0, 0, 0], [1, 2, 0, 0, 0, 0, 3, 0], [0; 8]];
    let given =
        hand_out(Worms::AWARDS, &tallies, 3).into_iter().map(|honour| (honour.award.title, honour.seat, honour.count));
    assert_eq!(Vec::from_iter(given), [("Trapper", 0, 5), ("Wall magnet", 1, 3), ("Daredevil", 0, 9)]);
}

#[test]
fn colours_have_names_and_those_that_are_taken_are_skipped() {
    let mut cabinet = line_up(None, "[seats]\nplayers = 3");
    cabinet.keys(&[Key::Tab, Key::Down]);
    cabinet.expect("red");
    cabinet.keys(&[Key::Right]);
    cabinet.expect("green");
    assert!(!cabinet.screen().shows("literal"));
    cabinet.cx.room_colours.push(coinbox::play::seat_colour(4));
    cabinet.keys(&[Key::Right]);
    cabinet.expect("violet");
    cabinet.cx.prefs.players[2] = cabinet.cx.prefs.players[1].clone();
    let players = cabinet.cx.players();
    assert!(players[1].colour != players[2].colour && players[1].shape != players[2].shape);
}

#[test]
fn left_and_right_change_a_players_own_colour_unless_they_change_the_menus_row() {
    let mut cabinet = line_up(None, "[seats]\nplayers = 2");
    let colours = |cabinet: &Cabinet| {
        Vec::from_iter(cabinet.cx.players().iter().map(|player| coinbox::play::colour_name(player.colour).unwrap()))
    };
    cabinet.keys(&[Key::Right]);
    assert_eq!(colours(&cabinet), ["yellow", "blue"]);
    cabinet.keys(&[Key::A]);
    assert_eq!(colours(&cabinet), ["yellow", "red"]);
    cabinet.keys(&[Key::Down, Key::Down, Key::Down, Key::Right]);
    cabinet.expect("A ring of eight stones");
    assert_eq!(colours(&cabinet), ["yellow", "red"]);
}
