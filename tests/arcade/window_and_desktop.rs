//! The real window among its neighbours: its size and place, odd screens, dropped files and the screen saver.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use coinbox::platform::screen_saver::Inhibitor;
use coinbox::ui::theme::GOLD;
use rustbus::connection::Timeout;
use rustbus::{RpcConn, standard_messages};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::{Desktop, Game, corner_maze, eventually};

#[test]
#[ignore = "needs an X server"]
fn the_window_suits_the_screen_and_then_opens_as_it_last_was() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    let open = || desktop.launch(&mut desktop.coinbox(home.path(), &["--mute"]));
    let stored = || fs::read_to_string(home.path().join("preferences.toml")).unwrap_or_default();
    let geometry = |game: &Game| {
        let report = desktop.xdotool(&format!("getwindowgeometry {}", game.window)).unwrap();
        report.split_once('\n').unwrap().1.to_owned()
    };
    let game = open();
    game.until("not 1280x720", |screen| screen.size() == (1280, 720));
    game.act("windowmove --sync WINDOW 111 77 windowsize --sync WINDOW 800 500");
    eventually("the size to be saved", || stored().find("width = 800"));
    let last = geometry(&game);
    game.keys("F11");
    eventually("fullscreen to be saved", || stored().find("fullscreen = true"));
    drop(game);
    fs::write(home.path().join("preferences.toml"), stored().replace("fullscreen = true", "fullscreen = false"))
        .unwrap();
    let game = open();
    eventually("the same size and place", || (geometry(&game) == last).then_some(()));
}

#[test]
#[ignore = "needs an X server"]
fn a_narrow_window_shows_the_whole_title_and_takes_clicks() {
    let (desktop, home) = (Desktop::without_manager(&[]), tempfile::tempdir().unwrap());
    let mut game = desktop.open(home.path(), &[]);
    game.expect("Quit");
    game.act("windowmove WINDOW 0 0 windowsize --sync WINDOW 470 1000 key Escape");
    // Esc chooses Quit, the last button, whose edge is then all that is gold below the cabinets.
    let quit = |screen: &crate::desktop::Screen| screen.middle_of(GOLD.rgb(), 590).filter(|&(x, y)| x > 390 && y < 700);
    let (x, y) = quit(&game.until("no Quit on screen", |screen| quit(screen).is_some())).unwrap();
    game.act(&format!("mousemove --window WINDOW {x} {y} click 1"));
    assert!(eventually("the exit", || game.process.0.try_wait().unwrap()).success());
}

#[test]
#[ignore = "needs an X server"]
fn thirty_bits_give_the_right_colours_and_sixteen_a_message() {
    let home = tempfile::tempdir().unwrap();
    let shallow = Desktop::without_manager(&["-screen", "0", "800x600x16"]);
    let output = shallow.coinbox(home.path(), &["--mute"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("has 16-bit colour, and Coinbox needs 24 bits"));

    let deep = Desktop::without_manager(&["-screen", "0", "800x600x30"]);
    let game = deep.open(home.path(), &[]);
    let (connection, _) = x11rb::connect(Some(deep.display())).unwrap();
    let gold = GOLD.rgb().map(u32::from);
    eventually("gold in ten bits a colour", || {
        let format = x11rb::protocol::xproto::ImageFormat::Z_PIXMAP;
        let image =
            connection.get_image(format, game.window.parse().unwrap(), 0, 0, 640, 480, !0).ok()?.reply().ok()?;
        let mut pixels = image.data.chunks(4).map(|bytes| u32::from_le_bytes(bytes.try_into().unwrap()));
        pixels.find(|pixel| [22, 12, 2].map(|shift| pixel >> shift & 0xFF) == gold)
    });
}

/// Drags a file onto the game, as a file manager does.
fn drop_file(desktop: &Desktop, game: &Game, file: &Path) {
    let (connection, screen) = x11rb::connect(Some(desktop.display())).unwrap();
    let atom = |name: &str| connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (source, target) = (connection.generate_id().unwrap(), game.window.parse().unwrap());
    let (root, class) = (connection.setup().roots[screen].root, WindowClass::INPUT_ONLY);
    connection.create_window(0, source, root, 0, 0, 1, 1, 0, class, 0, &CreateWindowAux::new()).unwrap();
    connection.set_selection_owner(source, atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
    let send = |kind: &str, data: [u32; 5]| {
        let message = ClientMessageEvent::new(32, target, atom(kind), data);
        connection.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    };
    let next = || eventually("the game's answer", || connection.poll_for_event().unwrap());
    let accepts = |kind: &str| matches!(next(), Event::ClientMessage(answer) if answer.type_ == atom(kind) && answer.data.as_data32()[1] & 1 == 1);
    send("XdndEnter", [source, 5 << 24, atom("text/uri-list"), 0, 0]);
    send("XdndPosition", [source, 0, 0, 0, atom("XdndActionCopy")]);
    assert!(accepts("XdndStatus"));
    send("XdndDrop", [source, 0, 0, 0, 0]);
    let Event::SelectionRequest(asked) = next() else { panic!("the file was not asked for") };
    let list = format!("file://{}\r\n", file.to_str().unwrap().replace(' ', "%20").replace('é', "%C3%A9"));
    connection.change_property8(PropMode::REPLACE, target, asked.property, asked.target, list.as_bytes()).unwrap();
    let ready = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        requestor: target,
        selection: asked.selection,
        target: asked.target,
        property: asked.property,
        ..SelectionNotifyEvent::default()
    };
    connection.send_event(false, target, EventMask::NO_EVENT, ready).unwrap().check().unwrap();
    assert!(accepts("XdndFinished"));
}

#[test]
#[ignore = "needs an X server"]
fn a_dropped_picture_challenge_or_replay_opens_and_any_other_file_is_named() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    let game = desktop.open(home.path(), &[]);
    game.expect("Settings");
    let picture = home.path().join("My café.png");
    corner_maze().save(&picture).unwrap();
    drop_file(&desktop, &game, &picture);
    game.expect("brake");
    let replays = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replays");
    drop_file(&desktop, &game, &replays.join("worms-classic.replay"));
    game.expect("REPLAY");
    game.keys("Escape");
    game.expect("Paused");
    let challenge = home.path().join("Ann.challenge");
    let record =
        ["simulate", "maze", picture.to_str().unwrap(), "--bots", "1", "--record", challenge.to_str().unwrap()];
    assert!(desktop.coinbox(home.path(), &record).output().unwrap().status.success());
    drop_file(&desktop, &game, &challenge);
    game.expect("brake");
    drop_file(&desktop, &game, &replays.join("../zappy/sample.zappy"));
    game.expect("speed");
    fs::write(home.path().join("notes.txt"), "hello").unwrap();
    drop_file(&desktop, &game, &home.path().join("notes.txt"));
    game.expect("notes.txt");
}

#[test]
#[ignore = "needs D-Bus"]
fn the_desktop_is_asked_not_to_blank_until_play_ends() {
    if std::env::var_os("COINBOX_ON_OWN_BUS").is_none() {
        let name = std::thread::current().name().unwrap().to_owned();
        let mut again = Command::new("dbus-run-session");
        again.arg(std::env::current_exe().unwrap()).args(["--ignored", "--exact", &name]);
        let output = again.env("COINBOX_ON_OWN_BUS", "1").output().expect("dbus-run-session");
        return assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    }
    let patience = Timeout::Duration(Duration::from_secs(30));
    let mut desktop = RpcConn::session_conn(patience).unwrap();
    let gone = "type='signal',member='NameOwnerChanged',arg2=''";
    for mut call in
        [standard_messages::request_name("org.freedesktop.ScreenSaver", 0), standard_messages::add_match(gone)]
    {
        let serial = desktop.send_message(&mut call).unwrap().write_all().ok().unwrap();
        desktop.wait_response(serial, patience).unwrap();
    }
    let mut inhibitor = Inhibitor::default();
    inhibitor.renew();
    let call = desktop.wait_call(patience).unwrap();
    assert_eq!((call.dynheader.member.as_deref(), call.get_sig()), (Some("Inhibit"), "ss"));
    let mut answer = call.dynheader.make_response();
    answer.body.push_param(1_u32).unwrap();
    desktop.send_message(&mut answer).unwrap().write_all().ok().unwrap();
    drop(inhibitor);
    while desktop.wait_signal(patience).unwrap().body.parser().get::<&str>().ok() != call.dynheader.sender.as_deref() {}
}
