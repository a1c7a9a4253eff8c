//! The menus and local play, through their scenes.

use coinbox::controls::PadButton::{A, B, Down, Left, Right, Start, Up, Y};
use coinbox::controls::{Action, Button, Event, Key};
use coinbox::prefs::Prefs;

use crate::desktop::{Cabinet, corner_maze};

const RED: [u8; 3] = [255, 64, 64];

/// In the line-up, with the corner maze chosen and these lines under `[maze]`.
fn at_the_corner(more: &str) -> Cabinet {
    let mut cabinet = Cabinet::new(&format!("[maze]\n{more}"));
    let mazes = cabinet.data.path().join("mazes");
    std::fs::create_dir(&mazes).unwrap();
    corner_maze().save(mazes.join("corner.png")).unwrap();
    cabinet.keys(&[
        Key::Enter,
        Key::Down,
        Key::Down,
        Key::Enter,
        Key::Left,
        Key::Left,
        Key::Left,
        Key::Left,
        Key::Enter,
    ]);
    cabinet.expect("Time trial");
    cabinet.keys(&[Key::Up, Key::Up]);
    cabinet
}

fn race_the_corner(cabinet: &mut Cabinet, dawdling: f32) {
    cabinet.await_depth(3);
    cabinet.pass(3.1 + dawdling);
    cabinet.hold(Key::Right, 2.0);
    cabinet.hold(Key::Down, 4.0);
}

#[test]
fn two_presses_lead_from_the_title_to_a_race() {
    let mut cabinet = Cabinet::new("");
    cabinet.keys(&[Key::Enter, Key::Enter]);
    cabinet.expect("brake");
    cabinet.pass(3.2);
    assert!(cabinet.screen().shows("0:00") && cabinet.screen().shows("Bolt"));
}

#[test]
fn a_press_shows_in_the_next_frame_even_at_the_longest_step() {
    let mut cabinet = at_the_corner("bots = 0\nstep_interval = 100");
    cabinet.keys(&[Key::Enter]);
    cabinet.expect("brake");
    cabinet.pass(4.0);
    let field = |cabinet: &mut Cabinet| cabinet.screen().0.into_raw().split_off(40 * 640 * 3);
    for _ in 0..6 {
        let before = field(&mut cabinet);
        if field(&mut cabinet) != before {
            cabinet.screen().fail("the arrow is not at rest");
        }
        cabinet.send(Event::Key(Key::Down, true));
        assert!(field(&mut cabinet) != before);
        cabinet.send(Event::Key(Key::Down, false));
        cabinet.hold(Key::Up, 0.3);
        cabinet.pass(2.0);
    }
}

#[test]
fn slow_frames_lose_no_game_time() {
    let mut cabinet = at_the_corner("bots = 0");
    cabinet.keys(&[Key::Enter]);
    cabinet.expect("brake");
    // The round's first frame counts no time, and a slow load may have put it off.
    cabinet.frame();
    for _ in 0..20 {
        cabinet.cx.advance_to(cabinet.cx.now + std::time::Duration::from_millis(520));
        cabinet.stack.update(&mut cabinet.cx);
    }
    assert!(cabinet.screen().shows("0:07"));
}

#[test]
fn a_record_brings_a_ghost_until_the_maze_is_repainted() {
    let mut cabinet = at_the_corner("bots = 0");
    cabinet.keys(&[Key::Enter]);
    race_the_corner(&mut cabinet, 4.0);
    cabinet.expect("sets the first record");
    cabinet.keys(&[Key::Enter]);
    race_the_corner(&mut cabinet, 0.0);
    assert!(cabinet.expect("New record!").shows("Record 0:0"));
    cabinet.keys(&[Key::Enter]);
    cabinet.send(Event::Letter('+'));
    race_the_corner(&mut cabinet, 0.0);
    cabinet.expect("this race sets no record");

    let folder = std::fs::read_dir(cabinet.data.path().join("records/maze")).unwrap().next().unwrap().unwrap().path();
    let records = Vec::from_iter(std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    let mut repainted = corner_maze();
    (60..100).flat_map(|y| [(200, y), (201, y)]).for_each(|(x, y)| repainted.put_pixel(x, y, image::Rgb([0; 3])));
    repainted.save(cabinet.data.path().join("mazes/corner.png")).unwrap();
    cabinet.keys(&[Key::Escape, Key::Escape, Key::Enter]);
    assert!(!cabinet.expect("brake").shows("Record"));
    cabinet.pass(3.5);
    assert!(!cabinet.screen().shows("Record"));
    assert_eq!(records.len(), 1);
    assert_cmd::cargo::cargo_bin_cmd!("coinbox").args(["replay", "--verify"]).arg(&records[0]).assert().success();
}

#[test]
fn one_press_restarts_a_time_trial_within_a_second() {
    let mut cabinet = at_the_corner("bots = 0");
    cabinet.keys(&[Key::Enter]);
    cabinet.expect("restart");
    cabinet.pass(8.5);
    assert!(cabinet.screen().shows("0:05"));
    cabinet.keys(&[Key::RightShift]);
    cabinet.pass(1.9);
    assert!(cabinet.screen().shows("0:01"));
}

#[test]
fn a_challenge_is_sent_from_the_results_and_raced_on_another_pc() {
    let mut sender = at_the_corner("bots = 0\n[player1]\nname = \"Ann\"");
    sender.keys(&[Key::Enter]);
    race_the_corner(&mut sender, 2.0);
    assert!(sender.expect("Splits").shows("Champion"));
    sender.click("Send a challenge");
    let file = std::fs::read_dir(sender.data.path().join("challenges")).unwrap().next().unwrap().unwrap().path();

    let mut friend = Cabinet::new("[maze]\nspeed = 50");
    friend.keys(&[Key::Enter]);
    let race = coinbox::games::maze::screens::challenge_scene(&file, &mut friend.cx).unwrap();
    friend.stack = coinbox::ui::SceneStack::new(vec![Box::new(race)], &mut friend.cx);
    friend.pass(3.1);
    assert!(friend.screen().shows("Ann 0:0"));
    friend.hold(Key::Right, 2.0);
    friend.hold(Key::Down, 4.0);
    friend.expect("You beat Ann");
}

#[test]
fn the_tour_starts_only_open_cups_and_the_daily_maze_starts_at_once() {
    let mut cabinet = Cabinet::new("");
    ["Maze Race", "The Tour"].into_iter().for_each(|words| cabinet.click(words));
    cabinet.keys(&[Key::Down, Key::Enter]);
    assert!(cabinet.expect("Win medals in 3 mazes").shows("Muddy Farm") && cabinet.cx.depth == 3);
    cabinet.keys(&[Key::Up, Key::Enter]);
    cabinet.pass(4.0);
    assert!(cabinet.screen().shows("Bronze 0:"));
    cabinet.keys(&[Key::Escape, Key::Up, Key::Enter, Key::Escape]);
    cabinet.click("Daily maze");
    cabinet.pass(4.0);
    assert!(cabinet.screen().shows("Daily"));
}

#[test]
fn the_picker_writes_a_blank_and_the_workshop_follows_its_painting() {
    let mut cabinet = Cabinet::new("");
    ["Maze Race", "Garden Path", "Paint a new maze"].into_iter().for_each(|words| cabinet.click(words));
    cabinet.expect("Open in my editor");
    cabinet.pass(20.0);
    let path = std::fs::read_dir(cabinet.data.path().join("mazes")).unwrap().next().unwrap().unwrap().path();
    let mut picture = image::open(&path).unwrap().into_rgb8();
    for (left, colour) in [(50, [255, 0, 255]), (300, [140, 50, 230]), (500, [0, 255, 255])] {
        (0..400).for_each(|at| picture.put_pixel(left + at % 20, 200 + at / 20, image::Rgb(colour)));
    }
    picture.save(&path).unwrap();
    cabinet.expect("Test drive");
    cabinet.expect("teleporter");
}

#[test]
fn a_friend_who_joins_a_party_takes_a_bots_seat() {
    let mut cabinet = Cabinet::new("[seats]\nplayers = 2");
    cabinet.keys(&[Key::Enter, Key::Enter]);
    cabinet.expect("item");
    cabinet.pass(3.2);
    assert!(cabinet.screen().shows("Pixel") && !cabinet.screen().shows("Widget"));
}

#[test]
fn a_match_runs_over_several_races_and_names_its_winner() {
    let mut cabinet = at_the_corner("mode = \"classic\"\nbots = 1\nskill = \"hard\"\nraces = 2");
    for ending in ["Bolt wins", "Bolt takes the match!"] {
        cabinet.keys(&[Key::Enter]);
        cabinet.await_depth(3);
        cabinet.pass(40.0);
        assert!(cabinet.expect(ending).shows("did not finish"));
    }
}

#[test]
fn a_replay_pauses_seeks_and_is_left_by_one_press() {
    let mut cabinet = at_the_corner("bots = 0");
    cabinet.keys(&[Key::Enter]);
    race_the_corner(&mut cabinet, 0.0);
    cabinet.keys(&[Key::Tab]);
    let start = cabinet.expect("REPLAY").middle_of(RED, 40).unwrap();
    cabinet.keys(&[Key::Right, Key::Enter]);
    let later = cabinet.expect("paused 0:05").middle_of(RED, 40).unwrap();
    cabinet.pass(1.0);
    assert!(later.0 > start.0 + 150, "{start:?} {later:?}");
    assert_eq!(cabinet.screen().middle_of(RED, 40), Some(later));
    cabinet.keys(&[Key::Enter, Key::Left, Key::Up]);
    assert_eq!(cabinet.expect("x2 0:00").middle_of(RED, 40), Some(start));
    cabinet.keys(&[Key::Escape]);
    cabinet.expect("Try again");
}

#[test]
fn a_pad_alone_enters_a_name_and_losing_it_pauses() {
    let mut cabinet = Cabinet::new("");
    cabinet.plug(0);
    cabinet.pad(0, &[A, Y, A, Down, Right, A, Right, A, Y, Left, Left, A, Start, B]);
    assert_eq!(&*cabinet.cx.prefs.players[0].name, "AL");
    cabinet.pad(0, &[Down, Up, A]);
    cabinet.expect("brake");
    cabinet.send(Event::PadLost(0));
    cabinet.expect("Pad lost");
    cabinet.plug(1);
    cabinet.pad(1, &[A]);
    cabinet.expect("Paused");
    cabinet.pad(1, &[Start]);
    cabinet.expect("brake");
}

#[test]
fn eight_people_join_by_their_own_buttons_and_a_ninth_cannot() {
    let mut cabinet = Cabinet::new("");
    cabinet.keys(&[Key::Enter, Key::E, Key::O, Key::NumPad9]);
    for pad in 0..5 {
        cabinet.plug(pad);
        cabinet.pad(pad, &[A]);
    }
    assert!(cabinet.expect("Player 8").shows("Start!") && cabinet.cx.party.members.len() == 8);
    cabinet.keys(&[Key::Q]);
    assert!(!cabinet.screen().shows("Player 2") && cabinet.cx.party.members.len() == 7);
}

#[test]
fn the_mouse_rebinds_a_key_sees_the_clash_and_restores_defaults() {
    let mut cabinet = Cabinet::new("[sound]\nmusic = 10");
    ["Settings", "Keys and pads", "Keys 2", "Brake"].into_iter().for_each(|words| cabinet.click(words));
    cabinet.keys(&[Key::Enter]);
    assert_eq!(cabinet.cx.prefs.bindings.keys[1][Action::Brake], [Button::Key(Key::Enter)]);
    cabinet.expect("Clash: Enter is also \"Go, fire\" of Keys 1.");
    ["back", "back", "Restore defaults", "Yes"].into_iter().for_each(|words| cabinet.click(words));
    assert_eq!(cabinet.cx.prefs, Prefs::default());
}

#[test]
fn the_workshop_takes_markers_by_hand_and_follows_the_editor() {
    let mut cabinet = Cabinet::new("");
    let mazes = cabinet.data.path().join("mazes");
    std::fs::create_dir(&mazes).unwrap();
    let mut drawing = corner_maze();
    drawing.pixels_mut().filter(|pixel| pixel.0 != [0; 3]).for_each(|pixel| pixel.0 = [255; 3]);
    drawing.save(mazes.join("drawing.png")).unwrap();
    std::fs::write(mazes.join("broken.png"), "no picture").unwrap();
    cabinet.keys(&[
        Key::Enter,
        Key::Down,
        Key::Down,
        Key::Enter,
        Key::Left,
        Key::Left,
        Key::Left,
        Key::Left,
        Key::Enter,
    ]);
    cabinet.click("Place start, finish");
    [(280, 150), (440, 250)].into_iter().for_each(|at| cabinet.send(Event::Click(at)));
    cabinet.expect("Ready to race");
    assert_eq!(image::open(mazes.join("drawing.png")).unwrap().into_rgb8(), drawing);
    (60..140)
        .flat_map(|y| (250..260).map(move |x| (x, y)))
        .for_each(|(x, y)| drawing.put_pixel(x, y, image::Rgb([0; 3])));
    drawing.save(mazes.join("drawing.png")).unwrap();
    cabinet.expect("No route from the start");
}

#[test]
fn a_guess_is_shown_to_be_mended_and_confirmed_before_it_is_chosen() {
    let mut cabinet = Cabinet::new("");
    let mazes = cabinet.data.path().join("mazes");
    std::fs::create_dir(&mazes).unwrap();
    std::fs::write(mazes.join("road.png"), include_bytes!("../pictures/black_road.png")).unwrap();
    cabinet.keys(&[
        Key::Enter,
        Key::Down,
        Key::Down,
        Key::Enter,
        Key::Left,
        Key::Left,
        Key::Left,
        Key::Left,
        Key::Enter,
    ]);
    cabinet.expect("Is this the race?");
    cabinet.click("Swap the ends");
    cabinet.expect("Ready to race");
    cabinet.click("Undo");
    cabinet.expect("Is this the race?");
    cabinet.click("Yes, that is right");
    cabinet.click("Start!");
    cabinet.await_depth(3);
}

#[test]
fn records_and_saved_replays_are_browsed_and_watched_in_one_place() {
    let mut cabinet = at_the_corner("bots = 0");
    cabinet.keys(&[Key::Enter]);
    race_the_corner(&mut cabinet, 0.0);
    ["Save the replay", "Leave", "back", "Records"].into_iter().for_each(|words| cabinet.click(words));
    std::fs::write(cabinet.data.path().join("replays/torn.replay"), "coinbox").unwrap();
    cabinet.pass(20.0);
    for (shelf, also) in [("Saved replays", "Cannot be read"), ("Maze Race records", "1 hit")] {
        cabinet.click(shelf);
        cabinet.expect(also);
        cabinet.click("corner");
        cabinet.expect("REPLAY");
        cabinet.keys(&[Key::Escape, Key::Escape]);
    }
}

#[test]
fn a_data_folder_that_cannot_be_written_is_named_and_play_goes_on() {
    let mut cabinet = at_the_corner("bots = 0");
    // Unlike a permission, a file in a folder's place stops root too.
    std::fs::write(cabinet.data.path().join("records"), "in the way").unwrap();
    cabinet.keys(&[Key::Enter]);
    race_the_corner(&mut cabinet, 0.0);
    assert!(cabinet.expect("Try again").shows("cannot save"));
    assert_eq!(std::fs::read_to_string(cabinet.data.path().join("records")).unwrap(), "in the way");
}

#[test]
fn the_colour_blind_palette_changes_only_how_players_are_drawn() {
    let mut cabinet = Cabinet::new("[screen]\ncolour_blind = true");
    cabinet.keys(&[Key::Enter, Key::Enter]);
    let race = cabinet.expect("brake");
    assert!(race.middle_of([0xE8, 0x6A, 0x10], 0).is_some() && race.middle_of(RED, 0).is_none());
    assert_eq!(cabinet.cx.prefs.players[0].colour, RED);
}

#[test]
fn each_game_teaches_the_players_own_buttons_from_its_first_screen() {
    let rebound = "[keys1]\nleft = [\"F2\"]\ngo = [\"F3\"]";
    for (game, caps) in
        [("Maze Race", "F2"), ("Worm Race", "F2"), ("Q War", "F3"), ("Zappy", "F2"), ("Red Thread", "PgUp")]
    {
        let mut cabinet = Cabinet::new(rebound);
        cabinet.size = (640, 360);
        [game, "How to play"].into_iter().for_each(|words| cabinet.click(words));
        assert!(cabinet.expect(&format!("How to play {game}")).shows(caps), "{game}");
    }
}

#[test]
fn records_has_the_caves_scores_and_zappys_recordings() {
    let mut cabinet = Cabinet::new("[player1]\nname = \"Zoe\"");
    ["Records", "Red Thread scores"].into_iter().for_each(|words| cabinet.click(words));
    cabinet.expect("Nobody has been down there yet.");
    assert!(!cabinet.data.path().join("cave").exists());
    ["back", "back", "Red Thread", "Enter the cave", "leave", "back"]
        .into_iter()
        .for_each(|words| cabinet.click(words));
    ["Zappy", "Watch the AI", "menu", "Save the recording", "Leave"].into_iter().for_each(|words| cabinet.click(words));
    cabinet.keys(&[Key::Escape]);
    cabinet.pass(15.0);
    ["Records", "Red Thread scores"].into_iter().for_each(|words| cabinet.click(words));
    cabinet.expect("Zoe");
    ["back", "Zappy recordings", "zappy-"].into_iter().for_each(|words| cabinet.click(words));
    cabinet.expect("Comets");
}

#[test]
fn the_colour_blind_palette_reaches_zappys_teams_and_keeps_worm_teams_together() {
    let mut cabinet = Cabinet::new("[screen]\ncolour_blind = true");
    ["Zappy", "Watch the AI"].into_iter().for_each(|words| cabinet.click(words));
    let screen = cabinet.expect("Novas");
    assert!(screen.middle_of([0x56, 0xB4, 0xE9], 0).is_some() && screen.middle_of([0x3D, 0xE0, 0xFF], 0).is_none());

    let mut cabinet = Cabinet::new("[screen]\ncolour_blind = true\n[worms]\nbots = 5");
    ["Worm Race", "Rules", "Teams", "Teams", "back", "Start!"].into_iter().for_each(|words| cabinet.click(words));
    let screen = cabinet.expect("slower");
    let worn = [
        [0xE8, 0x6A, 0x10],
        [0x56, 0xB4, 0xE9],
        [0xF0, 0xE4, 0x42],
        [0, 0x9E, 0x73],
        [0x2A, 0x68, 0xE0],
        [0xCC, 0x79, 0xA7],
    ];
    assert_eq!(worn.map(|colour| screen.middle_of(colour, 40).is_some()), [true, true, false, false, false, false]);
}
