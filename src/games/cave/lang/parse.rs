//! Compiling definitions and their properties.

use std::ops::Range;

use super::lex::{Parsed, Reader, Token};
use super::{Def, Entry, Exit, Handler, Kind, Mistake, Need, Op, Ref, Want, expression};
use crate::games::cave::words;

const MAX_NESTING: usize = 32;
const MAX_OPS: usize = 10_000;
const MAX_LINES_OF_A_KIND: usize = 64;
const MAX_TITLE_LETTERS: usize = 60;
const MAX_VALUE: i32 = 100;

/// A definition, and where it stood in its file.
pub struct Item {
    pub def: Def,
    pub file: usize,
    /// Where its `source` begins.
    pub start: usize,
    pub name_span: Range<usize>,
}

pub(super) struct Parser<'a> {
    pub read: Reader<'a>,
    pub def: Def,
    start: usize,
    name_span: Range<usize>,
    nesting: usize,
}

/// Compiles every definition that it can, and adds the reasons for the rest to `mistakes`.
pub fn parse(source: &str, file: usize, mistakes: &mut Vec<Mistake>) -> Vec<Item> {
    let mut parser = Parser { read: Reader::new(source), def: Def::default(), start: 0, name_span: 0..0, nesting: 0 };
    let mut items = Vec::new();
    parser.read.skip_empty_lines();
    while parser.read.token != Token::FileEnd && !Mistake::are_enough(mistakes) {
        parser.start = source.len() - source[parser.start..].trim_start().len();
        let began = parser.read.span.start;
        let outcome = parser.definition();
        let (mut def, end) = (std::mem::take(&mut parser.def), parser.read.span.start.max(parser.start));
        match outcome {
            Ok(()) => {
                def.source = source[parser.start..end].trim_end().to_owned();
                items.push(Item { def, file, start: parser.start, name_span: parser.name_span.clone() });
                parser.start = end;
                parser.read.skip_empty_lines();
            }
            Err(mistake) => {
                mistakes.push(Mistake { file, ..*mistake });
                parser.skip_to_definition(began);
            }
        }
    }
    items
}

impl Parser<'_> {
    fn kind_ahead(&self) -> Option<Kind> {
        Kind::KEYWORDS.iter().find(|(word, _)| self.read.word == *word).map(|&(_, kind)| kind)
    }

    fn skip_to_definition(&mut self, failed_at: usize) {
        loop {
            let starts_line = &self.read.source()[self.read.last.clone()] == "\n" && self.read.span.start > failed_at;
            if self.read.token == Token::FileEnd || starts_line && self.kind_ahead().is_some() {
                (self.start, self.nesting) = (self.read.span.start, 0);
                return;
            }
            self.read.advance();
        }
    }

    fn definition(&mut self) -> Parsed<()> {
        let opener = self.read.span.clone();
        let Some(kind) = self.kind_ahead() else {
            return self.read.unknown("a definition", &Kind::KEYWORDS.map(|(word, _)| word));
        };
        self.read.advance();
        let name = self.read.any_word("a name", &format!("{} attic", kind.keyword()))?;
        self.name_span = self.read.last.clone();
        if name.contains('.') {
            return self.read.regret("you can define only your own names", "leave out the author and the dot");
        }
        if expression::KEYWORDS.contains(&name.as_str()) {
            return self.read.regret(format!("`{name}` is a word of the language"), format!("call it `my_{name}`"));
        }
        (self.def.kind, self.def.name) = (kind, name);
        match kind {
            Kind::Removed => {}
            Kind::Variable | Kind::Personal if self.read.eat("=") => {
                let sign = if self.read.eat("-") { -1 } else { 1 };
                self.def.value = sign * self.read.number("var coins = 3")?;
            }
            Kind::Variable | Kind::Personal => {}
            Kind::Action => _ = self.body(&opener)?,
            Kind::Room | Kind::Object | Kind::Daemon => self.described(&opener)?,
        }
        if self.read.at_line_end() { Ok(()) } else { self.read.end_line() }
    }

    fn described(&mut self, opener: &Range<usize>) -> Parsed<()> {
        let is_room = self.def.kind == Kind::Room;
        let title = self.read.text(if is_room { "room attic \"The Attic\"" } else { "object key \"an iron key\"" })?;
        if !self.read.at_line_end() {
            self.read.end_line()?;
        }
        if title.trim().is_empty() || title.contains('\n') || title.chars().count() > MAX_TITLE_LETTERS {
            return self.read.regret("this will not do as a title", format!("use 1 to {MAX_TITLE_LETTERS} letters"));
        }
        self.read.end_line()?;
        while !self.closes(opener)? {
            self.property(is_room)?;
            let Def { prose, exits, entrances, handlers, nouns, .. } = &self.def;
            if prose.len().max(exits.len() + entrances.len()).max(handlers.len()).max(nouns.len()) > MAX_LINES_OF_A_KIND
            {
                let fix = format!("have at most {MAX_LINES_OF_A_KIND} each of texts, exits, words and `on` blocks");
                return self.read.regret("this definition is too large", fix);
            }
            self.read.end_line()?;
        }
        if !is_room {
            // "a ring of keys" is called "keys" and "ring".
            let lower = title.to_lowercase();
            let own = lower.rsplit(|letter: char| !letter.is_alphanumeric());
            let own = own.filter(|word| word.chars().count() > 1 && !words::FILLERS.contains(word));
            self.def.nouns.extend(own.chain([self.def.name.as_str()]).map(str::to_owned));
            self.def.fixed |= self.def.scenery || self.def.kind == Kind::Daemon;
        }
        if self.def.generic && self.def.home.is_some() {
            let fix = "leave out `in`, and write `reveal` where a player should find it";
            return Err(Mistake::new(self.name_span.clone(), "a generic object starts hidden", fix).into());
        }
        self.def.title = title;
        Ok(())
    }

    /// Passes the `end` of the block that `opener` began, if it is next.
    pub fn closes(&mut self, opener: &Range<usize>) -> Parsed<bool> {
        if self.read.token == Token::FileEnd || self.kind_ahead().is_some() {
            let message = format!("this `{}` is never closed", &self.read.source()[opener.clone()]);
            return Err(Mistake::new(opener.clone(), message, "add a line with `end` where it should stop").into());
        }
        Ok(self.read.eat("end"))
    }

    fn property(&mut self, is_room: bool) -> Parsed<()> {
        if self.read.token == Token::Text {
            let sentence = (self.read.text("")?, self.optional_condition()?);
            self.def.prose.push(sentence);
            return Ok(());
        }
        let choices: &[&str] = match self.def.kind {
            Kind::Room => &["exit", "entrance", "on", "dark", "open", "lockers", "end"],
            Kind::Object => &["in", "words", "value", "on", "fixed", "scenery", "generic", "light", "end"],
            _ => &["in", "words", "on", "every", "light", "end"],
        };
        let Some(&word) = choices.iter().find(|word| self.read.word == **word) else {
            return match words::direction(&self.read.word).filter(|_| is_room) {
                Some(way) => self.read.expected("`exit` before the direction", &format!("exit {way} to hall")),
                None => self.read.unknown("a property, or a description in quotes", choices),
            };
        };
        let opener = self.read.span.clone();
        self.read.advance();
        match word {
            "exit" => self.exit()?,
            "entrance" => {
                const EXAMPLE: &str = "entrance up from cave.scaffold";
                let word = self.command_word(EXAMPLE)?;
                self.read.expect("from", EXAMPLE)?;
                let from = self.name(Need::Room)?;
                self.def.entrances.push((word, from));
            }
            "on" => self.handler(&opener, is_room)?,
            "every" => {
                let seconds = self.read.number("every 30")?;
                if seconds < 1 || self.def.every.is_some() {
                    return self.read.regret("a daemon has one `every`, of a second or more", "write: every 30");
                }
                self.read.eat("seconds");
                self.def.every = Some((seconds as u32, self.body(&opener)?));
            }
            "in" => self.def.home = Some(self.name(Need::OwnRoom)?),
            "words" => {
                let nouns = self.word_list("words lamp, lantern")?;
                self.def.nouns.extend(nouns);
            }
            "value" => {
                self.def.value = self.read.number("value 20")?;
                if self.def.value > MAX_VALUE {
                    return self.read.regret("no treasure is worth so much", format!("the most is {MAX_VALUE}"));
                }
            }
            "light" => {
                self.def.light = self.optional_condition()?.or(Some(self.here()));
                if self.def.light == Some(self.here()) {
                    self.emit(Op::Number(1))?;
                    self.emit(Op::Stop)?;
                }
            }
            "dark" => self.def.dark = true,
            "open" => self.def.open = true,
            "lockers" => self.def.lockers = true,
            "fixed" => self.def.fixed = true,
            "scenery" => self.def.scenery = true,
            _ => self.def.generic = true,
        }
        Ok(())
    }

    fn exit(&mut self) -> Parsed<()> {
        const EXAMPLE: &str = "exit north to hall";
        let word = self.command_word(EXAMPLE)?;
        if self.def.exits.iter().any(|exit| exit.word == word && exit.condition.is_none()) {
            return self.read.regret(format!("this room already has an exit `{word}`"), "choose another direction");
        }
        self.read.expect("to", EXAMPLE)?;
        let (to, condition) = (self.name(Need::Room)?, self.optional_condition()?);
        let refuses = condition.is_some() && self.read.eat("else");
        let refusal = refuses.then(|| self.read.text("else \"The gate is shut.\"")).transpose()?;
        self.def.exits.push(Exit { word, to, condition, refusal });
        Ok(())
    }

    fn handler(&mut self, opener: &Range<usize>, is_room: bool) -> Parsed<()> {
        const EXAMPLE: &str = "on pull, push lever";
        if is_room && self.read.eat("enter") {
            if self.def.on_enter.is_some() {
                return self.read.regret("this room already has an `on enter`", "join the two");
            }
            self.def.on_enter = Some(self.body(opener)?);
            return Ok(());
        }
        let mut verbs = vec![self.command_word(EXAMPLE)?];
        while self.read.eat(",") && verbs.len() < MAX_LINES_OF_A_KIND {
            verbs.push(self.command_word(EXAMPLE)?);
        }
        let nouns = if self.read.token == Token::Word { self.word_list(EXAMPLE)? } else { Vec::new() };
        let entry = self.body(opener)?;
        self.def.handlers.push(Handler { verbs, nouns, entry });
        Ok(())
    }

    /// A verb or a direction, by its usual name.
    fn command_word(&mut self, example: &str) -> Parsed<String> {
        let word = self.read.any_word("a verb or a direction", example)?;
        if words::is_reserved(&word) {
            return self.read.regret(format!("`{word}` means the same everywhere in the cave"), "choose another word");
        }
        Ok(words::known(&word).map_or(word, str::to_owned))
    }

    fn word_list(&mut self, example: &str) -> Parsed<Vec<String>> {
        let mut list = vec![self.read.any_word("a word", example)?];
        while self.read.eat(",") && list.len() < MAX_LINES_OF_A_KIND {
            list.push(self.read.any_word("a word", example)?);
        }
        Ok(list)
    }

    fn optional_condition(&mut self) -> Parsed<Option<Entry>> {
        if !self.read.eat("if") {
            return Ok(None);
        }
        let entry = self.here();
        self.expression()?;
        self.emit(Op::Stop)?;
        Ok(Some(entry))
    }

    /// Reads a name that must stand for something of a certain sort.
    pub fn name(&mut self, need: Need) -> Parsed<Ref> {
        if self.read.token != Token::Word {
            return self.read.expected(&format!("the {}'s name", need.noun()), "one word, with no quotes");
        }
        let name = self.read.any_word("", "")?;
        let name = if name == "self" { self.def.name.clone() } else { name };
        let span = self.read.last.start - self.start..self.read.last.end - self.start;
        self.def.wants.push(Want { name, need, span });
        Ok((self.def.wants.len() - 1) as Ref)
    }

    /// Where the next op will go.
    pub fn here(&self) -> Entry {
        self.def.ops.len() as Entry
    }

    pub fn emit(&mut self, op: Op) -> Parsed<()> {
        if self.def.ops.len() == MAX_OPS {
            return self.read.regret("this definition has too much code", "move some of it into an `action`");
        }
        self.def.ops.push(op);
        self.def.spots.push((self.read.last.start - self.start) as u32);
        Ok(())
    }

    /// Emits a jump whose end [`Parser::land`] will give.
    pub fn leap(&mut self, jump: fn(Entry) -> Op) -> Parsed<usize> {
        self.emit(jump(0)).map(|()| self.def.ops.len() - 1)
    }

    pub fn land(&mut self, leap: usize) {
        let here = self.here();
        if let Op::Jump(to) | Op::JumpUnless(to) = &mut self.def.ops[leap] {
            *to = here;
        }
    }

    pub fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.nesting == MAX_NESTING {
            return self.read.mistake("this is nested too deeply", format!("use at most {MAX_NESTING} levels"));
        }
        self.nesting += 1;
        inner(self).map(|()| self.nesting -= 1)
    }
}
