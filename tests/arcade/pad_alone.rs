//! No screen is a dead end for somebody who has only a pad.

use coinbox::controls::PadButton::{A, B, Down, Left, Right, Start, Up, Y};
use coinbox::controls::{Action, Button, Device, Key};
use coinbox::sim::Random;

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
    // Those that reach neither the network nor the user's own folders.
    for (seed, door) in (0..15).zip(["Worm Race", "Q War", "The Cup", "Records", "Settings"].into_iter().cycle()) {
        let (cabinet, random) = (&mut with_a_pad(""), &mut Random::new(seed));
        cabinet.pad(0, &[Left, Right]);
        cabinet.click(door);
        for _ in 0..60 {
            if cabinet.cx.depth > 1 {
                cabinet.pad(0, &[[A, A, Up, Down, Down, Down, Left, Right, Y, Start, B][random.below(11) as usize]]);
            }
        }
        for attempt in 1..60 {
            let depth = cabinet.cx.depth;
            if depth > 1 {
                act(cabinet, Action::Brake);
            }
            // In play Back is the brake, and the way out is the pause menu's last row.
            if cabinet.cx.depth == depth && depth > 1 && attempt % 4 == 0 {
                [Action::Pause, Action::Up, Action::Go].into_iter().for_each(|action| act(cabinet, action));
            }
        }
        if cabinet.cx.depth != 1 {
            cabinet.screen().fail(&format!("stuck under {door}, with seed {seed}"));
        }
    }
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
