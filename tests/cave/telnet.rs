//! The line port as telnet.

use coinbox::serve::Service;

use crate::kit::{Cave, says};

/// Sends bytes one at a time, and gives the answer with each byte as one letter.
fn send(cave: &mut Cave, bytes: &[u8]) -> String {
    let (client, mut answer) = (cave.clients["Ann"], Vec::new());
    for byte in bytes {
        assert!(cave.monitor.handle_stream(cave.now, client, &[*byte], &mut cave.out));
        cave.settle();
        answer.extend(cave.commit(Some(client)));
    }
    answer.into_iter().map(char::from).collect()
}

fn at_the_door() -> Cave {
    let mut cave = Cave::new();
    cave.call("Ann");
    cave
}

#[test]
fn any_line_end_ends_one_line_and_a_script_gets_plain_text() {
    let mut cave = at_the_door();
    let heard = send(&mut cave, b"create Ann secret\r\0say 1\r\nsay 2\nsay 3\rsay 4\r\0");
    assert_eq!((heard.matches("You say").count(), heard.matches("\n> ").count()), (4, 5));
    assert!(heard.is_ascii() && !heard.contains('\x1b'));
}

#[test]
fn ctrl_c_is_answered_and_drops_the_question_and_the_half_typed_line() {
    let mut cave = at_the_door();
    let heard = send(&mut cave, b"connect\r\nhalf\xff\xf4\xff\xfd\x06");
    says(&heard, "Never mind");
    says(&heard, "\u{ff}\u{fc}\u{6}");
    says(send(&mut cave, b"create Ann secret\r\n"), "Welcome, Ann");
}

#[test]
fn a_telnet_client_gets_hidden_passwords_its_own_width_marked_prompts_and_colour() {
    let mut cave = at_the_door();
    let asked = send(&mut cave, b"\xff\xfb\x1f\xff\xfa\x1f\x00\x28\x00\x18\xff\xf0\xff\xfb\x18\xff\xfd\x19");
    assert_eq!(asked, "\u{ff}\u{fa}\u{18}\u{1}\u{ff}\u{f0}", "it is asked its kind, and nothing is said twice");
    let prompt = send(&mut cave, b"\xff\xfa\x18\x00XTERM\xff\xf0create Ann\r\n");
    assert!(prompt.ends_with("> \u{ff}\u{fb}\u{1}\u{ff}\u{ef}"), "{prompt:?}");
    let welcome = send(&mut cave, b"\xff\xfd\x01secret\r\n\xff\xfe\x01\xff\xfd\x01secret\r\n\xff\xfe\x01");
    assert_eq!(welcome.matches("\u{ff}\u{fc}\u{1}").count(), 2);
    says(&welcome, "\x1b[1;33mThe Mill Yard\x1b[0m\r\nGrass grows between the cobbles of a\r\nmill");
    assert!(send(&mut cave, b"\xff\xfe\x19i\r\n").ends_with("> \u{ff}\u{f9}"), "without EOR, a prompt ends in GA");
}

#[test]
#[ignore = "needs telnet and TinTin++"]
fn debians_telnet_and_tintin_play() {
    crate::kit::script("terminals.py", "");
}
