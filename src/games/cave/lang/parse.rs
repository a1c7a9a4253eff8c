//! Compiling definitions and their properties.

use std::ops::Range;

use super::lex::{ParseResult, Token, TokenReader, is_same_code};
use super::{CodeOffset, Def, DefKind, Diagnostic, Exit, Expected, Handler, NameIndex, NameUse, Op, expression};
use crate::games::cave::words;

const MAX_NESTING: usize = 32;
const MAX_OPS: usize = 10_000;
const MAX_LINES_OF_A_KIND: usize = 64;
const MAX_TITLE_LETTERS: usize = 60;
const MAX_VALUE: i32 = 100;

/// A definition, and where it stood in its file.
pub struct ParsedDef {
    pub def: Def,
    pub file: usize,
    /// Where its `source` begins.
    pub start: usize,
    pub name_span: Range<usize>,
}

/// A one-pass compiler, with the definition that it is building.
pub(super) struct Parser<'a> {
    pub tokens: TokenReader<'a>,
    pub def: Def,
    start: usize,
    name_span: Range<usize>,
    nesting: usize,
    /// The first block of this definition whose `end` stood further left than it did, and so was meant for another.
    pub suspect: Option<Range<usize>>,
}

/// Compiles every definition that it can, and adds the reasons for the rest to `diagnostics`. It stops early once the
/// definitions take more than `max_bytes` of memory.
pub fn parse(source: &str, file: usize, max_bytes: usize, diagnostics: &mut Vec<Diagnostic>) -> Vec<ParsedDef> {
    let mut items = parse_tokens(TokenReader::new(source, true), file, max_bytes, diagnostics);
    // Comments at the end have no definition below them, so they are kept with the last one.
    let end = items.last().map_or(0, |last| last.start + last.def.source.len());
    let comments = source[end..].trim();
    if is_same_code(comments, "")
        && !comments.is_empty()
        && let Some(last) = items.iter_mut().rfind(|item| item.def.kind != DefKind::Removed)
    {
        last.def.source = format!("{}\n\n{comments}", last.def.source);
    }
    items
}

/// Compiles source that was accepted before, by this version or an earlier one.
pub fn parse_stored(source: &str) -> Vec<ParsedDef> {
    parse_tokens(TokenReader::new(source, false), 0, usize::MAX, &mut Vec::new())
}

fn parse_tokens(
    tokens: TokenReader<'_>,
    file: usize,
    max_bytes: usize,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<ParsedDef> {
    let source = tokens.source();
    let mut parser = Parser { tokens, def: Def::default(), start: 0, name_span: 0..0, nesting: 0, suspect: None };
    let mut bytes = 0;
    let mut items = Vec::new();
    parser.tokens.skip_empty_lines();
    while parser.tokens.token != Token::EndOfFile && !Diagnostic::limit_reached(diagnostics) && bytes <= max_bytes {
        parser.suspect = None;
        parser.start = source.len() - source[parser.start..].trim_start().len();
        let began = parser.tokens.span.start;
        let outcome = parser.definition();
        let mut def = std::mem::take(&mut parser.def);
        let end = parser.tokens.span.start.max(parser.start);
        match outcome {
            Ok(()) => {
                def.source = source[parser.start..end].trim_end().to_owned();
                def.shrink_to_fit();
                bytes += if def.kind == DefKind::Removed { 0 } else { def.memory_bytes() };
                items.push(ParsedDef { def, file, start: parser.start, name_span: parser.name_span.clone() });
                parser.start = end;
                parser.tokens.skip_empty_lines();
            }
            Err(diagnostic) => {
                diagnostics.push(Diagnostic { file, ..*diagnostic });
                parser.skip_to_definition(began);
            }
        }
    }
    items
}

impl Parser<'_> {
    pub fn peek_kind(&self) -> Option<DefKind> {
        DefKind::KEYWORDS.iter().find(|(word, _)| self.tokens.word == *word).map(|&(_, kind)| kind)
    }

    fn skip_to_definition(&mut self, failed_at: usize) {
        loop {
            let starts_line =
                &self.tokens.source()[self.tokens.previous.clone()] == "\n" && self.tokens.span.start > failed_at;
            if self.tokens.token == Token::EndOfFile || starts_line && self.peek_kind().is_some() {
                self.start = self.tokens.span.start;
                self.nesting = 0;
                return;
            }
            self.tokens.advance();
        }
    }

    fn definition(&mut self) -> ParseResult<()> {
        let opener = self.tokens.span.clone();
        let Some(kind) = self.peek_kind() else {
            return self.tokens.unknown("a definition", &DefKind::KEYWORDS.map(|(word, _)| word));
        };
        self.tokens.advance();
        let name = self.tokens.expect_word("a name", &format!("{} attic", kind.keyword()))?;
        self.name_span = self.tokens.previous.clone();
        if name.contains('.') {
            return self
                .tokens
                .error_at_previous("you can define only your own names", "leave out the author and the dot");
        }
        if expression::KEYWORDS.contains(&name.as_str()) {
            return self
                .tokens
                .error_at_previous(format!("`{name}` is a word of the language"), format!("call it `my_{name}`"));
        }
        self.def.kind = kind;
        self.def.name = name;
        match kind {
            DefKind::Removed => {}
            DefKind::Variable | DefKind::Personal if self.tokens.eat("=") => {
                let sign = if self.tokens.eat("-") { -1 } else { 1 };
                self.def.value = sign * self.tokens.number("var coins = 3")?;
            }
            DefKind::Variable | DefKind::Personal => {}
            DefKind::Action => {
                self.body(&opener)?;
            }
            DefKind::Room | DefKind::Object | DefKind::Daemon => self.described_definition(&opener)?,
        }
        if self.tokens.at_line_end() { Ok(()) } else { self.tokens.expect_line_end() }
    }

    fn described_definition(&mut self, opener: &Range<usize>) -> ParseResult<()> {
        let is_room = self.def.kind == DefKind::Room;
        let title =
            self.tokens.text(if is_room { "room attic \"The Attic\"" } else { "object key \"an iron key\"" })?;
        if !self.tokens.at_line_end() {
            self.tokens.expect_line_end()?;
        }
        if title.trim().is_empty() || title.contains('\n') || title.chars().count() > MAX_TITLE_LETTERS {
            return self
                .tokens
                .error_at_previous("this will not do as a title", format!("use 1 to {MAX_TITLE_LETTERS} letters"));
        }
        self.tokens.expect_line_end()?;
        while !self.eat_end(opener)? {
            self.property(is_room)?;
            let Def { description, exits, entrances, handlers, nouns, .. } = &self.def;
            if description.len().max(exits.len() + entrances.len()).max(handlers.len()).max(nouns.len())
                > MAX_LINES_OF_A_KIND
            {
                let help = format!("have at most {MAX_LINES_OF_A_KIND} each of texts, exits, words and `on` blocks");
                return self.tokens.error_at_previous("this definition is too large", help);
            }
            self.tokens.expect_line_end()?;
        }
        if !is_room {
            // "a ring of keys" is called "keys" and "ring".
            let lower = title.to_lowercase();
            let own = lower.rsplit(|letter: char| !letter.is_alphanumeric());
            let own = own.filter(|word| word.chars().count() > 1 && !words::FILLERS.contains(word));
            self.def.nouns.extend(own.chain([self.def.name.as_str()]).map(str::to_owned));
            self.def.fixed |= self.def.scenery || self.def.kind == DefKind::Daemon;
        }
        if self.def.generic && self.def.home.is_some() {
            let help = "leave out `in`, and write `reveal` where a player should find it";
            return Err(Diagnostic::new(self.name_span.clone(), "a generic object starts hidden", help).into());
        }
        self.def.title = title;
        Ok(())
    }

    fn property(&mut self, is_room: bool) -> ParseResult<()> {
        if self.tokens.token == Token::Text {
            let sentence = (self.tokens.text("")?, self.optional_condition()?);
            self.def.description.push(sentence);
            return Ok(());
        }
        let choices: &[&str] = match self.def.kind {
            DefKind::Room => &["exit", "entrance", "on", "dark", "open", "lockers", "end"],
            DefKind::Object => {
                &["in", "words", "value", "on", "fixed", "scenery", "backdrop", "generic", "light", "end"]
            }
            _ => &["in", "words", "on", "every", "light", "end"],
        };
        let Some(&word) = choices.iter().find(|word| self.tokens.word == **word) else {
            return match words::direction(&self.tokens.word).filter(|_| is_room) {
                Some(way) => self.tokens.expected("`exit` before the direction", &format!("exit {way} to hall")),
                None => self.tokens.unknown("a property, or a description in quotes", choices),
            };
        };
        let opener = self.tokens.span.clone();
        self.tokens.advance();
        match word {
            "exit" => self.exit()?,
            "entrance" => {
                const EXAMPLE: &str = "entrance up from cave.scaffold";
                let word = self.command_word(EXAMPLE)?;
                self.tokens.expect("from", EXAMPLE)?;
                let from = self.name_use(Expected::Room)?;
                self.def.entrances.push((word, from));
            }
            "on" => self.handler(&opener, is_room)?,
            "every" => {
                let seconds = self.tokens.number("every 30")?;
                if seconds < 1 || self.def.every.is_some() {
                    return self
                        .tokens
                        .error_at_previous("a daemon has one `every`, of a second or more", "write: every 30");
                }
                self.tokens.eat("seconds");
                self.def.every = Some((seconds as u32, self.body(&opener)?));
            }
            "in" => self.def.home = Some(self.name_use(Expected::OwnRoom)?),
            "words" => {
                let nouns = self.word_list("words lamp, lantern")?;
                self.def.nouns.extend(nouns);
            }
            "value" => {
                self.def.value = self.tokens.number("value 20")?;
                if self.def.value > MAX_VALUE {
                    return self
                        .tokens
                        .error_at_previous("no treasure is worth so much", format!("the most is {MAX_VALUE}"));
                }
            }
            "light" => {
                self.def.light = self.optional_condition()?;
                if self.def.light.is_none() {
                    // With no condition, it gets one that is always true.
                    self.def.light = Some(self.next_offset());
                    self.emit(Op::Number(1))?;
                    self.emit(Op::Stop)?;
                }
            }
            "dark" => self.def.dark = true,
            "open" => self.def.open = true,
            "lockers" => self.def.lockers = true,
            "fixed" => self.def.fixed = true,
            "scenery" => self.def.scenery = true,
            "backdrop" => {
                self.def.backdrop = true;
                self.def.scenery = true;
            }
            _ => self.def.generic = true,
        }
        Ok(())
    }

    fn exit(&mut self) -> ParseResult<()> {
        const EXAMPLE: &str = "exit north to hall";
        let word = self.command_word(EXAMPLE)?;
        if self.def.exits.iter().any(|exit| exit.word == word && exit.condition.is_none()) {
            return self
                .tokens
                .error_at_previous(format!("this room already has an exit `{word}`"), "choose another direction");
        }
        self.tokens.expect("to", EXAMPLE)?;
        let to = self.name_use(Expected::Room)?;
        let condition = self.optional_condition()?;
        let refuses = condition.is_some() && self.tokens.eat("else");
        let refusal = refuses.then(|| self.tokens.text("else \"The gate is shut.\"")).transpose()?;
        self.def.exits.push(Exit { word, to, condition, refusal });
        Ok(())
    }

    fn handler(&mut self, opener: &Range<usize>, is_room: bool) -> ParseResult<()> {
        const EXAMPLE: &str = "on pull, push lever";
        if is_room && self.tokens.eat("enter") {
            if self.def.on_enter.is_some() {
                return self.tokens.error_at_previous("this room already has an `on enter`", "join the two");
            }
            self.def.on_enter = Some(self.body(opener)?);
            return Ok(());
        }
        let mut verbs = vec![self.command_word(EXAMPLE)?];
        while self.tokens.eat(",") && verbs.len() < MAX_LINES_OF_A_KIND {
            verbs.push(self.command_word(EXAMPLE)?);
        }
        let nouns = if self.tokens.token == Token::Word { self.word_list(EXAMPLE)? } else { Vec::new() };
        let entry = self.body(opener)?;
        self.def.handlers.push(Handler { verbs, nouns, entry });
        Ok(())
    }

    /// A verb or a direction, by its usual name.
    fn command_word(&mut self, example: &str) -> ParseResult<String> {
        let word = self.tokens.expect_word("a verb or a direction", example)?;
        if words::is_reserved(&word) {
            return self
                .tokens
                .error_at_previous(format!("`{word}` means the same everywhere in the cave"), "choose another word");
        }
        Ok(words::known(&word).map_or(word, str::to_owned))
    }

    fn word_list(&mut self, example: &str) -> ParseResult<Vec<String>> {
        let mut list = vec![self.tokens.expect_word("a word", example)?];
        while self.tokens.eat(",") && list.len() < MAX_LINES_OF_A_KIND {
            list.push(self.tokens.expect_word("a word", example)?);
        }
        Ok(list)
    }

    fn optional_condition(&mut self) -> ParseResult<Option<CodeOffset>> {
        if !self.tokens.eat("if") {
            return Ok(None);
        }
        let entry = self.next_offset();
        self.expression()?;
        self.emit(Op::Stop)?;
        Ok(Some(entry))
    }

    /// Reads a name that must stand for something of a certain sort.
    pub fn name_use(&mut self, expected: Expected) -> ParseResult<NameIndex> {
        if self.tokens.token != Token::Word {
            return self.tokens.expected(&format!("the {}'s name", expected.noun()), "one word, with no quotes");
        }
        let name = self.tokens.expect_word("", "")?;
        let name = if name == "self" { self.def.name.clone() } else { name };
        let span = self.tokens.previous.start - self.start..self.tokens.previous.end - self.start;
        self.def.name_uses.push(NameUse { name, expected, span });
        Ok((self.def.name_uses.len() - 1) as NameIndex)
    }

    /// Where the next op will go.
    pub fn next_offset(&self) -> CodeOffset {
        self.def.ops.len() as CodeOffset
    }

    pub fn emit(&mut self, op: Op) -> ParseResult<()> {
        if self.def.ops.len() == MAX_OPS {
            return self
                .tokens
                .error_at_previous("this definition has too much code", "move some of it into an `action`");
        }
        self.def.ops.push(op);
        self.def.source_offsets.push((self.tokens.previous.start - self.start) as u32);
        Ok(())
    }

    /// Emits a jump whose target [`Parser::patch_jump`] will set.
    pub fn emit_jump(&mut self, jump: fn(CodeOffset) -> Op) -> ParseResult<usize> {
        self.emit(jump(0))?;
        Ok(self.def.ops.len() - 1)
    }

    /// Points an earlier jump at the next op.
    pub fn patch_jump(&mut self, jump: usize) {
        let here = self.next_offset();
        if let Op::Jump(to) | Op::JumpUnless(to) = &mut self.def.ops[jump] {
            *to = here;
        }
    }

    pub fn nested(&mut self, inner: impl FnOnce(&mut Self) -> ParseResult<()>) -> ParseResult<()> {
        if self.nesting == MAX_NESTING {
            return self.tokens.error("this is nested too deeply", format!("use at most {MAX_NESTING} levels"));
        }
        self.nesting += 1;
        inner(self)?;
        self.nesting -= 1;
        Ok(())
    }
}
