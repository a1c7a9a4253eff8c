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
fn a_person_with_a_pad_calls_the_team_and_leads_it_to_victory() {
    let mut cabinet = cabinet();
    cabinet.plug(0);
    cabinet.pad(0, &[PadButton::A]);
    cabinet.expect("then call your team");
    cabinet.pad(0, &[PadButton::Left, PadButton::B]);
    for _ in 0..3 {
        cabinet.send(Event::Letter('>'));
        cabinet.tick();
    }
    for _ in 0..60 {
        (0..60).for_each(|_| cabinet.tick());
        let screen = cabinet.screen();
        if screen.shows("VICTORY") {
            return;
        } else if screen.shows("All is ready") {
            cabinet.pad(0, &[PadButton::Y]);
        }
    }
    cabinet.screen().fail("no victory");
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
