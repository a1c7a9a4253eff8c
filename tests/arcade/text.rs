//! Text is large enough to read, and is never cut. `Cabinet` checks every frame that any test draws for text that does
//! not fit; these tests bring it the longest names.

use coinbox::controls::Key;
use coinbox::games::maze::{Size, Style as MazeStyle, generate};
use coinbox::gfx::{Colour, Font, Picture, Style};

use crate::desktop::Cabinet;

const NAMES: [&str; 4] = ["WWWWWWWWWWWWWWWW", "ЖЩЖЩЖЩЖЩЖЩЖЩЖЩЖЩ", "Maximilian Wolfe", "MMMMMMMMMMMMMMMM"];

fn ink(font: Font, letter: char) -> Vec<(i32, i32)> {
    let picture = Picture::filled((24, 24), Colour::BLACK);
    picture.paint(|canvas| _ = canvas.text((0, 4), letter, Style::new(font, 1, Colour::WHITE)));
    (0..24).flat_map(|y| (0..24).map(move |x| (x, y))).filter(|&at| picture.colour_at(at) == Colour::WHITE).collect()
}

fn party(people: usize, settings: &str) -> Cabinet {
    let names = String::from_iter((1..).zip(NAMES).map(|(nth, name)| format!("[player{nth}]\nname = \"{name}\"\n")));
    Cabinet::new(&format!("[seats]\nplayers = {people}\n{names}{settings}"))
}

#[test]
fn no_font_has_capitals_under_seven_pixels() {
    for font in Font::ALL {
        for letter in ('A'..='Z').chain('0'..='9').chain("ŁΩΞЖЯЇ".chars()) {
            let ink = ink(font, letter);
            assert!(ink[ink.len() - 1].1 - ink[0].1 + 1 >= 7, "{font:?} {letter}");
        }
    }
}

#[test]
fn eight_and_nine_differ_in_every_font() {
    for font in Font::ALL {
        let (eight, nine) = (ink(font, '8'), ink(font, '9'));
        let only_in = |one: &[(i32, i32)], other: &[(i32, i32)]| one.iter().filter(|at| !other.contains(at)).count();
        assert!(only_in(&eight, &nine) + only_in(&nine, &eight) >= 3, "{font:?}");
    }
}

#[test]
fn the_longest_names_fit_from_the_line_up_to_the_results() {
    let settings = "[maze]\nraces = 1\nbots = 3\n[worms]\nbots = 5";
    for (game, people) in [('1', 1), ('1', 4), ('2', 3), ('3', 2)] {
        let mut cabinet = party(people, settings);
        (1..game as u8 - b'0').for_each(|_| cabinet.keys(&[Key::Right]));
        cabinet.keys(&[Key::Enter]);
        cabinet.click("How to play");
        cabinet.expect(NAMES[0]);
        cabinet.keys(&[Key::Escape]);
        cabinet.click("Start!");
        cabinet.await_depth(3);
        cabinet.pass(4.0);
        cabinet.expect(NAMES[people - 1]);
        (0..40).for_each(|_| cabinet.pass(2.0));
        cabinet.expect(NAMES[0]);
    }
}

#[test]
fn a_name_too_long_for_its_place_slides_to_show_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Grandmother's labyrinth behind the old windmill.png");
    let size = Size { pixels: [640, 448], pitch: 64 };
    std::fs::write(&path, generate(MazeStyle::Garden, size, 1, image::ImageFormat::Png).unwrap()).unwrap();
    let mut cabinet = Cabinet::new(&format!("[maze]\nlast_maze = {path:?}"));
    cabinet.allows_overflow = true;
    cabinet.keys(&[Key::Enter, Key::Enter]);
    cabinet.await_depth(3);
    let screens = Vec::from_iter((0..10).map(|_| (cabinet.pass(1.2), cabinet.screen()).1));
    assert_eq!(cabinet.overflows.len(), 1);
    for word in ["Grandmother", "indmill"] {
        assert!(screens.iter().any(|screen| screen.shows(word)), "{word}");
    }
}
