//! The title screen, and how little the menus draw.

use coinbox::controls::Event;
use coinbox::controls::Key::{Down, Enter, Left, Right};

use crate::desktop::Cabinet;

#[test]
fn every_game_is_three_presses_away_and_has_a_number() {
    let games: [(&[_], &str); 5] = [
        (&[Enter], "Time trial"),
        (&[Right, Enter], "Training"),
        (&[Right, Right, Enter], "Bot wingman"),
        (&[Left, Left, Enter], "Watch the AI"),
        (&[Left, Enter], "Enter the cave"),
    ];
    for (digit, (keys, row)) in ('1'..).zip(games) {
        let mut cabinet = Cabinet::new("");
        cabinet.keys(keys);
        cabinet.expect(row);
        let mut cabinet = Cabinet::new("");
        "06".chars().chain([digit]).for_each(|digit| cabinet.send(Event::Letter(digit)));
        cabinet.expect(row);
    }
}

#[test]
fn the_row_of_buttons_wraps_within_itself() {
    let mut cabinet = Cabinet::new("");
    cabinet.keys(&[Down, Left, Left, Enter]);
    cabinet.expect("Restore defaults");
}

#[test]
fn menus_are_drawn_fifteen_times_a_second_and_play_sixty() {
    let ways: [(&[&str], u32); 8] = [
        (&[], 15),
        (&["Zappy"], 15),
        (&["Red Thread"], 15),
        (&["Q War"], 15),
        (&["Zappy", "Play"], 60),
        (&["Red Thread", "Enter the cave"], 60),
        (&["Worm Race", "Start!"], 60),
        (&["Maze Race", "Start!"], 60),
    ];
    for (way, rate) in ways {
        let mut cabinet = Cabinet::new("");
        way.iter().for_each(|words| cabinet.click(words));
        cabinet.await_depth(way.len() + 1);
        let mut drawn = 0;
        for _ in 0..60 {
            cabinet.tick();
            if !cabinet.stack.can_skip_draw(&cabinet.cx) {
                cabinet.draw();
                drawn += 1;
            }
        }
        assert_eq!(drawn, rate, "{way:?}");
    }
}

#[test]
fn the_title_falls_into_a_silent_demo_of_each_game_until_a_press() {
    let mut cabinet = Cabinet::new("");
    cabinet.pass(29.0);
    assert!(cabinet.screen().shows("Settings"));
    for game in ["Demo: Maze Race", "Demo: Worm Race", "Demo: Q War"] {
        assert!((0..8).any(|_| (cabinet.pass(5.0), cabinet.screen().shows(game)).1), "{game}");
    }
    cabinet.keys(&[Enter]);
    assert!(cabinet.screen().shows("Settings"));
}
