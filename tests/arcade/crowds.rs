//! Many players in the smallest window.

use coinbox::controls::Key;
use coinbox::games::maze::{Size, Style, generate};
use coinbox::ui::colour_of;

use crate::desktop::Cabinet;

#[test]
fn the_bar_over_a_race_cuts_no_name() {
    for (people, name) in [(1, "Maximilian Wolfe"), (8, "Maximilian")] {
        let mut cabinet = Cabinet::new(&format!(
            "[seats]\nplayers = {people}\n[maze]\nmode = \"classic\"\nbots = 8\n[player1]\nname = {name:?}"
        ));
        cabinet.size = (640, 360);
        cabinet.keys(&[Key::Enter, Key::Enter]);
        cabinet.await_depth(3);
        cabinet.pass(4.0);
        let screen = cabinet.screen();
        assert!(screen.shows(name) && screen.shows(if people == 1 { "2nd" } else { "Player 8" }));
    }
}

#[test]
fn a_match_of_thirty_ends_on_a_podium_beside_its_menu() {
    let mut cabinet = Cabinet::new("[seats]\nplayers = 8\n[maze]\nmode = \"classic\"\nbots = 22\nraces = 1");
    cabinet.size = (640, 360);
    cabinet.keys(&[Key::Enter, Key::Enter]);
    cabinet.await_depth(3);
    cabinet.pass(120.0);
    let screen = cabinet.expect("the match!");
    assert!(screen.shows("Player 8") && screen.shows("Watch the replay"));
    // The bronze step shades from top to foot, and nothing else is of its hue.
    let is_bronze =
        |[red, green, blue]: [u8; 3]| red.abs_diff(0xD8) < 12 && green.abs_diff(0x88) < 12 && blue.abs_diff(0x50) < 12;
    assert!(screen.0.rows().any(|row| row.filter(|pixel| is_bronze(pixel.0)).count() > 100));
}

#[test]
fn in_a_very_fine_maze_everybody_has_a_camera() {
    let folder = tempfile::tempdir().unwrap();
    let (path, size) = (folder.path().join("fine.png"), Size { pixels: [1200, 840], pitch: 16 });
    std::fs::write(&path, generate(Style::Garden, size, 1, image::ImageFormat::Png).unwrap()).unwrap();
    for people in [1, 2, 3, 5, 6, 8] {
        let mut cabinet = Cabinet::new(&format!("[seats]\nplayers = {people}\n[maze]\nlast_maze = {path:?}"));
        cabinet.size = (640, 360);
        cabinet.keys(&[Key::Enter, Key::Enter]);
        cabinet.await_depth(3);
        cabinet.pass(4.0);
        let screen = cabinet.screen().0;
        for player in cabinet.cx.players() {
            // Only a camera's frame has a long row of its player's colour.
            let frame = colour_of(&player).visible().rgb();
            let has_frame = screen.rows().skip(32).any(|row| row.filter(|pixel| pixel.0 == frame).count() >= 120);
            assert!(has_frame, "{} of {people}", player.name);
        }
    }
}
