//! Playing and watching, as a person would.

use coinbox::controls::{Event, Key, PadButton};
use coinbox::games::zappy::ENTRY;
use coinbox::games::zappy::screens::SETTINGS;
use coinbox::ui::SceneStack;

use crate::desktop::Cabinet;

fn cabinet() -> Cabinet {
    let mut cabinet = Cabinet::new("");
    let rivals = SETTINGS.iter().find(|setting| setting.key == "rivals").unwrap();
    cabinet.cx.prefs.set(rivals, 0);
    cabinet.stack = SceneStack::new(vec![(ENTRY.open)(&mut cabinet.cx)], &mut cabinet.cx);
    cabinet
}

#[test]
fn a_person_with_a_pad_is_counted_in_and_guided() {
    let mut cabinet = cabinet();
    cabinet.plug(0);
    cabinet.pad(0, &[PadButton::A]);
    assert!(!cabinet.expect("YOU").shows("plant your flag"));
    cabinet.pass(3.1);
    cabinet.expect("plant the flag here");
    cabinet.pad(0, &[PadButton::B]);
    cabinet.pass(0.5);
    cabinet.expect("You call your tribe");
    cabinet.pad(0, &[PadButton::Y]);
    cabinet.expect("You carry no stone.");
}

#[test]
fn the_console_pauses_a_watched_match_and_a_selected_players_lines_are_shown() {
    let mut cabinet = cabinet();
    cabinet.keys(&[Key::Down, Key::Enter]);
    cabinet.pass(0.1);
    cabinet.keys(&[Key::Tab]);
    cabinet.pass(0.6);
    "/pause".chars().for_each(|letter| cabinet.send(Event::Letter(letter)));
    cabinet.keys(&[Key::Enter]);
    assert!(cabinet.expect("Paused at").shows("Broadcast"));
}

#[test]
fn a_watched_match_is_saved_and_watched_again() {
    let mut cabinet = cabinet();
    cabinet.keys(&[Key::Down, Key::Enter, Key::Tab]);
    cabinet.expect("Level 1");
    for round in 0..2 {
        for _ in 0..7 {
            cabinet.send(Event::Letter('>'));
            cabinet.tick();
        }
        (0..200).for_each(|_| cabinet.tick());
        cabinet.expect("Comets won");
        if round == 0 {
            ["Save the recording", "Leave"].iter().for_each(|words| cabinet.click(words));
            cabinet.keys(&[Key::Up, Key::Up, Key::Up, Key::Enter, Key::Enter]);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs an X server"]
fn the_gui_follows_a_real_server_to_the_end() {
    let _machine = crate::machine();
    use crate::desktop::{Desktop, Process};
    use crate::sockets::{serve, zappy};

    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    let (_server, port) = serve(&mut zappy("server -p 0 -n Owls Bats -f 500"));
    let game = desktop.open(home.path(), &["zappy", "gui", "-p", &port]);
    game.expect("Bats");
    let _ai = Process(zappy(&format!("ai -p {port} -n Owls")).spawn().unwrap());
    game.write(">");
    game.expect("Owls won");
}
