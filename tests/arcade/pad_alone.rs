//! No screen is a dead end for somebody who has only a pad.

use std::cmp::Ordering;

use coinbox::controls::PadButton::{A, B, Down, Left, Right, Start, Up, Y};
use coinbox::controls::{Action, Button, Device, Key};
use coinbox::maze_image::SHIPPED;
use coinbox::sim::Rng;

use crate::desktop::Cabinet;

fn with_a_pad(preferences: &str) -> Cabinet {
    let mut cabinet = Cabinet::new(preferences);
    cabinet.size = (640, 360);
    cabinet.plug(0);
    cabinet
}

/// By whichever button it has been rebound to.
fn act(cabinet: &mut Cabinet, action: Action) {
    let button = cabinet.cx.controls.buttons(Device::Pad(0), action, &cabinet.cx.prefs.bindings).next();
    let Some(Button::Pad(button)) = button else { panic!("no button is left for {action:?}") };
    cabinet.pad(0, &[button]);
}

#[test]
fn after_any_presses_a_pad_finds_its_way_back_to_the_title() {
    // The presses stay under the last of these words, where they reach neither the network nor the user's own folders.
    let ways: [&[&str]; 11] = [
        &["Worm Race"],
        &["Q War"],
        &["The Cup"],
        &["Records"],
        &["Settings"],
        &["Maze Race", "Start!"],
        &["Maze Race", "Rules"],
        &["Maze Race", SHIPPED[0].title, "Random"],
        &["Zappy", "Play"],
        &["Zappy", "Watch the AI"],
        &["Red Thread", "Enter the cave"],
    ];
    for (seed, way) in (0..3 * ways.len() as u64).zip(ways.into_iter().cycle()) {
        let (cabinet, random) = (&mut with_a_pad(""), &mut Rng::new(seed));
        cabinet.pad(0, &[Left, Right]);
        for (depth, words) in (2..).zip(way) {
            cabinet.click(words);
            cabinet.await_depth(depth);
        }
        for _ in 0..60 {
            if cabinet.cx.depth > way.len() {
                cabinet.pad(0, &[[A, A, Up, Down, Down, Down, Left, Right, Y, Start, B][random.below(11) as usize]]);
            }
        }
        for attempt in 1..60 {
            let depth = cabinet.cx.depth;
            if depth > 1 {
                act(cabinet, Action::Brake);
            }
            // The way out is the last row of the question that Back asks, or in play, where it is the brake, of the pause menu.
            let way_out: &[Action] = match cabinet.cx.depth.cmp(&depth) {
                Ordering::Greater => &[Action::Up, Action::Go],
                Ordering::Equal if attempt % 4 == 0 => &[Action::Pause, Action::Up, Action::Go],
                _ => &[],
            };
            for &action in way_out {
                if cabinet.cx.depth > way.len() {
                    act(cabinet, action);
                }
            }
        }
        if cabinet.cx.depth != 1 {
            cabinet.screen().fail(&format!("stuck under {way:?}, with seed {seed}"));
        }
    }
}

#[test]
fn a_pad_changes_a_races_speed_from_the_pause_menu() {
    let mut cabinet = with_a_pad("");
    cabinet.pad(0, &[A, A]);
    cabinet.await_depth(3);
    // Put back, it counts as no change.
    cabinet.pad(0, &[Start, Down, Down, Right, Left, B]);
    cabinet.pass(4.0);
    assert!(!cabinet.screen().shows("Speed"));
    cabinet.pad(0, &[Start, Down, Down]);
    cabinet.pad(0, &[Left; 12]);
    cabinet.pad(0, &[Right, B]);
    cabinet.pass(0.1);
    cabinet.expect("Speed 30%");
}

#[test]
fn a_pad_leaves_a_line_up_that_keys_have_the_first_seats_of() {
    for (players, presses) in [(2, 3), (8, 1)] {
        let mut cabinet = with_a_pad(&format!("[seats]\nplayers = {players}"));
        cabinet.send(coinbox::controls::Event::PadLost(0));
        cabinet.keys(&[Key::Enter]);
        cabinet.plug(0);
        cabinet.pad(0, &vec![B; presses]);
        assert_eq!((cabinet.cx.depth, cabinet.cx.party.members.len()), (1, players));
    }
}
