//! What a friend's cave reports to the window that visits it.

use std::time::Duration;

use coinbox::controls::{Event, Key};
use coinbox::games::cave::screens::{Connection, Terminal};
use coinbox::games::cave::wire::{Report, Request};
use coinbox::net::Code;
use coinbox::ui::SceneStack;

use crate::kit::{context, draw, joined, messages};

const MAX_MESSAGES: usize = 40;
const KEYS: [Key; 9] =
    [Key::Tab, Key::Enter, Key::Down, Key::Right, Key::Up, Key::Escape, Key::Backspace, Key::PageUp, Key::End];

/// Gives one report in each frame.
struct Script(std::vec::IntoIter<Option<Report>>);

impl Connection for Script {
    fn reconnect(&mut self, _: Option<Code>) {}

    fn send(&mut self, _: Request) {}

    fn poll_reports(&mut self) -> Vec<Report> {
        self.0.next().flatten().into_iter().collect()
    }
}

pub fn reports() -> Vec<Vec<u8>> {
    let view = r#"{"view":{"name":"Ann","score":12,"room":"The Mill","exits":["north"],"things":["lamp"],"carried":["rope"],"people":["Ζωή"],"verbs":["rub"],"lockers":true,"trial":false,"is_new":true,"can_build":true,"chart":[{"at":[0,1],"name":"Loft","ways":[[1,-1]],"up":true,"down":false,"lockers":true}]}}"#;
    let playing = r#"{"text":["title","The Mill\nIt turns."]}|0|2|1|1|{"text":["table","a  b"]}|7|l|0|{"question":{"secret":true,"choices":["yes"]}}|0|1|{"ended":false}|1|"needs_code"|x|1"#;
    let editing = r#"{"draft":{"source":"room a\n\t\"é\"","version":2,"show":true}}|{"verdict":{"good":false,"text":"No.\nHere.","marks":[{"line":1,"column":2,"letters":3,"message":"Why?","is_warning":true}]}}|x|2|6|{"conflict":{"editor":1,"version":3}}|3|1|{"source":"var x"}|5"#;
    let message = |line: &str| match serde_json::from_str::<Report>(line) {
        Ok(report) => postcard::to_stdvec(&report).unwrap(),
        Err(_) => line.into(),
    };
    [playing, editing]
        .map(|lines| joined(&Vec::from_iter([view].into_iter().chain(lines.split('|')).map(message))))
        .into()
}

/// Each message is a report, in postcard since that outlasts more mutations than JSON. Or it is one byte: a digit for
/// one of [`KEYS`], or else a letter that is typed.
pub fn visit(input: &[u8]) -> bool {
    let messages = Vec::from_iter(messages(input).take(MAX_MESSAGES));
    let reports = Vec::from_iter(messages.iter().map(|message| postcard::from_bytes(message).ok()));
    if messages.iter().zip(&reports).any(|(message, report)| message.len() > 1 && report.is_none()) {
        return false;
    }
    let mut cx = context();
    let mut scenes = SceneStack::new(vec![Box::new(Terminal::new(Box::new(Script(reports.into_iter()))))], &mut cx);
    for message in messages {
        cx.advance_to(cx.now + Duration::from_millis(300));
        let events = match *message {
            [digit @ b'0'..=b'8'] => [true, false].map(|down| Event::Key(KEYS[usize::from(digit - b'0')], down)).into(),
            [letter] => vec![Event::Letter(letter.into())],
            _ => Vec::new(),
        };
        for event in events {
            if let Some(press) = cx.apply(event) {
                scenes.press(press, &mut cx);
            }
        }
        scenes.update(&mut cx);
        draw(|canvas| scenes.draw(canvas, &cx));
    }
    true
}
