//! A line client's end of telnet. A client that never negotiates, such as a script, gets plain lines and a plain prompt.

use std::borrow::Cow;

use libmudtelnet::Parser;
use libmudtelnet::compatibility::{CompatibilityEntry, CompatibilityTable};
use libmudtelnet::events::TelnetEvents;
use libmudtelnet::telnet::op_command::{self, DO, GA, IAC, IS, NOP, SB, SE, SEND, WILL, WONT};
use libmudtelnet::telnet::op_option::{ECHO, EOR, NAWS, TTYPE};

use crate::games::cave::wire::{MAX_LINE_BYTES, Tone};
use crate::serve::LineSplitter;

/// The commands of two bytes from Data Mark to Erase Line, and two of them.
const SHORT_COMMANDS: std::ops::RangeInclusive<u8> = 242..=248;
const BREAK: u8 = 243;
const INTERRUPT: u8 = 244;
/// A longer subnegotiation is thrown away.
const MAX_UNPARSED_BYTES: usize = 16 << 10;
const MIN_WIDTH: usize = 20;

/// What a client has typed.
pub(super) enum Input {
    Line(String),
    TooLong,
    /// Ctrl-C.
    Interrupt,
}

/// The state of one line client.
#[derive(Default)]
pub(super) struct Telnet {
    /// Made when the client first sends a telnet command.
    parser: Option<Parser>,
    unparsed_bytes: usize,
    is_after_iac: bool,
    splitter: LineSplitter,
    is_after_return: bool,
    width: Option<usize>,
    has_colour: bool,
    hides_typing: bool,
    has_offered_echo: bool,
}

/// A line as text, with its backspaces obeyed.
pub(super) fn line_of(bytes: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(bytes);
    if !text.contains(['\u{8}', '\u{7F}']) {
        return text;
    }
    let mut kept = String::new();
    for letter in text.chars() {
        if matches!(letter, '\u{8}' | '\u{7F}') {
            kept.pop();
        } else {
            kept.push(letter);
        }
    }
    kept.into()
}

fn new_parser() -> Parser {
    let mut options = CompatibilityTable::new();
    // The parser passes on a subnegotiation only for an option that is on at this end.
    options.set_option(NAWS, CompatibilityEntry::new(true, true, true, false));
    options.set_option(TTYPE, CompatibilityEntry::new(true, true, true, false));
    options.set_option(EOR, CompatibilityEntry::new(true, false, true, false));
    Parser::with_support(options)
}

fn colour_of(tone: Tone) -> Option<&'static str> {
    match tone {
        Tone::Title => Some("\x1b[1;33m"),
        Tone::Exits => Some("\x1b[36m"),
        Tone::Gain => Some("\x1b[1;32m"),
        Tone::Loss => Some("\x1b[1;31m"),
        _ => None,
    }
}

impl Telnet {
    /// What every client is sent first: it is asked for its width and its kind, and offered marked prompts.
    pub const OFFERS: [u8; 9] = [IAC, DO, NAWS, IAC, DO, TTYPE, IAC, WILL, EOR];

    /// Takes in bytes from the client, and appends to `answers` what its negotiation calls for.
    pub fn receive(&mut self, bytes: &[u8], answers: &mut Vec<u8>) -> Vec<Input> {
        let mut inputs = Vec::new();
        if self.parser.is_none() && !bytes.contains(&IAC) {
            self.receive_text(bytes, &mut inputs);
            return inputs;
        }
        // The parser would take the byte after a short command for its option, so it is given a no-op in its place.
        let mut bytes = bytes.to_vec();
        let mut is_interrupted = false;
        for byte in &mut bytes {
            if self.is_after_iac && SHORT_COMMANDS.contains(byte) {
                is_interrupted |= matches!(*byte, BREAK | INTERRUPT);
                *byte = NOP;
            }
            self.is_after_iac = *byte == IAC && !self.is_after_iac;
        }
        let events = self.parser.get_or_insert_with(new_parser).receive(&bytes);
        self.unparsed_bytes = if events.is_empty() { self.unparsed_bytes + bytes.len() } else { 0 };
        if self.unparsed_bytes > MAX_UNPARSED_BYTES {
            self.parser = Some(new_parser());
        }
        for event in events {
            match event {
                TelnetEvents::DataReceive(text) => self.receive_text(&text, &mut inputs),
                // An agreement to what was offered needs no answer.
                TelnetEvents::DataSend(answer) if Self::OFFERS.chunks(3).any(|offer| *offer == *answer) => {}
                // Echo goes off and on again faster than the client can agree, and answering each time would never end.
                TelnetEvents::DataSend(answer) if self.has_offered_echo && *answer == [IAC, WONT, ECHO] => {}
                TelnetEvents::DataSend(answer) => answers.extend_from_slice(&answer),
                TelnetEvents::Negotiation(it) if (it.command, it.option) == (WILL, TTYPE) => {
                    answers.extend([IAC, SB, TTYPE, SEND, IAC, SE]);
                }
                TelnetEvents::Subnegotiation(it) => self.set_option(it.option, &Parser::unescape_iac(it.buffer)),
                _ => {}
            }
        }
        if is_interrupted {
            self.splitter = LineSplitter::default();
            self.show_typing(answers);
            inputs.push(Input::Interrupt);
        }
        inputs
    }

    fn set_option(&mut self, option: u8, value: &[u8]) {
        match (option, value) {
            (NAWS, &[high, low, _, _]) => {
                self.width = Some(usize::from(u16::from_be_bytes([high, low]))).filter(|&width| width >= MIN_WIDTH);
            }
            (TTYPE, [IS, name @ ..]) => {
                let name = String::from_utf8_lossy(name).to_lowercase();
                self.has_colour = !matches!(name.as_str(), "" | "dumb" | "unknown" | "network" | "vt52");
            }
            _ => {}
        }
    }

    /// A line ends with CR LF, with CR NUL, or with CR or LF alone.
    fn receive_text(&mut self, text: &[u8], inputs: &mut Vec<Input>) {
        let mut each =
            |line: Option<&[u8]>| inputs.push(line.map_or(Input::TooLong, |it| Input::Line(line_of(it).into())));
        for mut piece in text.split_inclusive(|&byte| byte == b'\r') {
            if self.is_after_return && matches!(piece[0], b'\n' | 0) {
                piece = &piece[1..];
            }
            self.is_after_return = piece.ends_with(b"\r");
            self.splitter.feed(piece.strip_suffix(b"\r").unwrap_or(piece), MAX_LINE_BYTES, &mut each);
            if self.is_after_return {
                self.splitter.feed(b"\n", MAX_LINE_BYTES, &mut each);
            }
        }
    }

    /// Writes text as lines, wrapped and coloured as far as the client has said that it can take. UTF-8 never has the
    /// byte that begins a command, so nothing needs escaping.
    pub fn write(&self, tone: Tone, text: &str, out: &mut Vec<u8>) {
        let colour = colour_of(tone).filter(|_| self.has_colour);
        let mut write_row = |row: &str| {
            match colour {
                Some(colour) => out.extend([colour, row, "\x1b[0m"].concat().bytes()),
                None => out.extend_from_slice(row.as_bytes()),
            }
            out.extend_from_slice(b"\r\n");
        };
        for line in text.split('\n') {
            match self.width.filter(|&width| tone != Tone::Table && line.len() >= width) {
                // Some terminals begin a new row by themselves when the last column is filled.
                Some(width) => {
                    for row in textwrap::wrap(line, width - 1) {
                        write_row(&row);
                    }
                }
                None => write_row(line),
            }
        }
    }

    /// Writes the prompt and marks it as one. For a `secret` answer, the client is asked not to show what is typed.
    pub fn write_prompt(&mut self, secret: bool, out: &mut Vec<u8>) {
        out.extend_from_slice(b"> ");
        let Some(parser) = &self.parser else { return };
        if secret && !self.hides_typing {
            self.hides_typing = true;
            self.has_offered_echo = true;
            out.extend([IAC, WILL, ECHO]);
        }
        out.extend([IAC, if parser.options.get_option(EOR).local_state { op_command::EOR } else { GA }]);
    }

    /// Lets the client show what is typed again, and ends the line that it did not show.
    pub fn show_typing(&mut self, out: &mut Vec<u8>) {
        if std::mem::take(&mut self.hides_typing) {
            out.extend([IAC, WONT, ECHO]);
            out.extend_from_slice(b"\r\n");
        }
    }
}
