//! The text field, and the names of keys and buttons on screen.

use coinbox::app::rooms::InviteEntry;
use coinbox::controls::{Event, Key, KeyLabels, PadButton, PadStyle};
use coinbox::ui::{Scene, SceneStack, TextField};

use crate::desktop::Cabinet;

/// Types into a field. `<` and `>` are the arrows, `[` and `]` Home and End, `-` and `~` Backspace and Delete, `*` is
/// Ctrl+V, and `^` holds Ctrl for the next key.
fn typed(mut field: TextField, script: &str) -> (String, Vec<String>) {
    let cx = &mut Cabinet::new("").cx;
    cx.read_clipboard = Some(|_| Ok(" one\r\ntwo\u{202E}\u{1B}\n".into()));
    for sign in script.replace('*', "^V").chars() {
        let keys = [Key::Left, Key::Right, Key::Home, Key::End, Key::Backspace, Key::Delete, Key::V];
        let events = match "<>[]-~V".find(sign) {
            Some(index) => {
                vec![Event::Key(keys[index], true), Event::Key(keys[index], false), Event::Key(Key::LeftCtrl, false)]
            }
            None if sign == '^' => vec![Event::Key(Key::LeftCtrl, true)],
            None => vec![Event::Letter(sign)],
        };
        for event in events {
            if let Some(press) = cx.apply(event) {
                field.press(&press, cx);
            }
        }
    }
    (field.take(), cx.notices().map(String::from).collect())
}

#[test]
fn the_caret_edits_anywhere_in_any_alphabet() {
    for (script, wanted) in [
        (" čň<<ж>ά]!", "жčάň!"),
        ("abc[~]-", "b"),
        ("<-~>a>>b", "ab"),
        ("red old thread^<^-^>!", "red thread!"),
        ("()<*", "(one two)"),
    ] {
        assert_eq!(typed(TextField::new(20), script), (wanted.into(), vec![]), "{script}");
    }
}

#[test]
fn an_offer_is_replaced_by_typing_or_pasting_and_kept_by_moving() {
    for (script, wanted) in [(" x", "x"), ("*", "one two"), ("<x", "Anxn"), ("-a", "Ana"), ("~", "")] {
        assert_eq!(typed(TextField::new(20).offering("Ann"), script).0, wanted, "{script}");
    }
}

#[test]
fn a_field_keeps_to_its_limit_and_says_so_of_a_paste() {
    assert_eq!(typed(TextField::new(3), "жжжж[a").0, "жжж");
    assert_eq!(typed(TextField::of_bytes(5), "жжжab").0, "жжa");
    assert_eq!(typed(TextField::new(5), "!<*"), ("one !".into(), vec!["Not all of that fits here.".into()]));
}

#[test]
fn a_wrong_word_in_the_middle_of_an_invite_is_mended_in_place() {
    let mut cabinet = Cabinet::new("");
    let entry: Box<dyn Scene> = Box::new(InviteEntry::default());
    cabinet.stack = SceneStack::new(vec![entry], &mut cabinet.cx);
    let words = Vec::from_iter(coinbox::net::all_words().step_by(40).take(3));
    let write = |cabinet: &mut Cabinet, text: &str| text.chars().for_each(|letter| cabinet.send(Event::Letter(letter)));
    write(&mut cabinet, &format!("{} {} ", words[0], words[1]));
    cabinet.keys(&[Key::Home]);
    cabinet.keys(&vec![Key::Delete; words[0].len()]);
    write(&mut cabinet, &format!("{} ", words[2]));
    cabinet.keys(&[Key::End]);
    let screen = cabinet.screen();
    assert!(screen.find(words[2]).unwrap().0 < screen.find(words[1]).unwrap().0 && !screen.shows(words[0]));
}

#[test]
fn a_layout_that_the_fonts_lack_keeps_the_american_legends() {
    let mut cabinet = Cabinet::new("");
    cabinet.send(Event::KeyLabels(KeyLabels::read(|_, _| Some('ש'))));
    cabinet.keys(&[Key::Key1]);
    cabinet.expect("W A S D");
}

#[test]
fn each_pad_shows_its_own_names() {
    for (style, names) in [
        (PadStyle::PlayStation, ["Cross", "Options"]),
        (PadStyle::XBOX, ["RB", "Menu"]),
        (PadStyle::Nintendo, ["ZR", "ZL"]),
    ] {
        let mut cabinet = Cabinet::new("");
        cabinet.send(Event::PadFound { pad: 0, name: "Pad".into(), style });
        for words in ["Settings", "Keys and pads", "Pad 1"] {
            cabinet.click(words);
        }
        let screen = cabinet.screen();
        assert!(names.iter().all(|name| screen.shows(name)), "{style:?}");
        cabinet.pad(0, &[PadButton::Down]);
        assert_eq!(cabinet.screen().shows("Circle"), style == PadStyle::PlayStation);
    }
}
