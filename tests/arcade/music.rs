//! The music follows what is on screen.

use coinbox::controls::Key;
use coinbox::sound::{Intensity, Music, Tune};

use crate::desktop::Cabinet;

/// Each change of music until `is_done`, or for three minutes.
fn changes(cabinet: &mut Cabinet, is_done: impl Fn(&[Music]) -> bool) -> Vec<Music> {
    let mut heard = Vec::new();
    for _ in 0..180 * 60 {
        cabinet.tick();
        heard.push(cabinet.stack.music());
        heard.dedup();
        if is_done(&heard) {
            break;
        }
    }
    heard
}

#[test]
fn each_cabinet_has_its_own_tune_and_the_title_gets_its_own_back() {
    let mut cabinet = Cabinet::new("");
    for tune in [Tune::Maze, Tune::Worms, Tune::QwarChart, Tune::Zappy, Tune::Cave] {
        assert_eq!(cabinet.stack.music(), Music::of(Tune::Title));
        cabinet.keys(&[Key::Enter]);
        assert_eq!(cabinet.stack.music(), Music::of(tune).calm());
        cabinet.keys(&[Key::Escape, Key::Right]);
    }
}

#[test]
fn a_race_builds_ducks_for_a_pause_and_is_heard_again_in_its_replay() {
    let mut cabinet = Cabinet::new("[maze]\nmode = \"classic\"\nbots = 2\nraces = 1");
    let race = Music::of(Tune::Maze);
    let (course, has_ended) = ([race.calm(), race, race.climax_if(true), race.calm()], |heard: &[Music]| {
        heard.len() > 1 && heard[heard.len() - 1].intensity == Intensity::Calm
    });
    cabinet.keys(&[Key::Enter, Key::Enter]);
    cabinet.await_depth(3);
    cabinet.pass(4.0);
    cabinet.keys(&[Key::Escape]);
    assert_eq!(cabinet.stack.music(), race.ducked_if(true));
    cabinet.click("How to play");
    assert_eq!(cabinet.stack.music(), race.ducked_if(true));
    cabinet.keys(&[Key::Escape, Key::Escape]);
    assert_eq!(changes(&mut cabinet, has_ended), course[1..]);
    cabinet.pass(5.0);
    cabinet.click("Watch the replay");
    assert_eq!(changes(&mut cabinet, has_ended), course);
}

#[test]
fn a_title_that_is_left_alone_plays_its_tune_out_and_falls_silent() {
    let heard = changes(&mut Cabinet::new(""), |heard| heard.len() == 2);
    assert_eq!(heard, [Music::of(Tune::Title), Music::SILENCE]);
}
