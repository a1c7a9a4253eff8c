//! Compiling statements.

use std::ops::Range;

use super::lex::{ParseResult, Token};
use super::parse::Parser;
use super::{CodeOffset, Expected, MoveTarget, Op};

#[rustfmt::skip]
const STATEMENTS: [&str; 18] = [
    "say", "announce", "set", "if", "while", "go", "move", "give", "hide", "reveal", "kill", "steal", "wander", "do",
    "after", "cancel", "continue", "stop",
];

impl Parser<'_> {
    /// The code of a handler or an action.
    pub fn body(&mut self, opener: &Range<usize>) -> ParseResult<CodeOffset> {
        let entry = self.next_offset();
        self.block(opener)?;
        self.emit(Op::Stop)?;
        Ok(entry)
    }

    /// Statements up to an `end`, or after a colon up to the end of the line.
    fn block(&mut self, opener: &Range<usize>) -> ParseResult<()> {
        if self.inline_block()? {
            return Ok(());
        }
        while !self.eat_end_of_code(opener)? {
            self.line()?;
            self.tokens.expect_line_end()?;
        }
        Ok(())
    }

    /// Compiles a block of one line and says so, or passes on to the first line of a longer one.
    fn inline_block(&mut self) -> ParseResult<bool> {
        if self.tokens.eat(":") && !self.tokens.at_line_end() {
            self.line()?;
            return Ok(true);
        }
        if !self.tokens.at_line_end() {
            return self.tokens.expected("a colon or the end of the line", "if lit: say \"It glows.\"");
        }
        self.tokens.expect_line_end().map(|()| false)
    }

    fn line(&mut self) -> ParseResult<()> {
        loop {
            self.nested(Self::statement)?;
            if !self.tokens.eat(";") || self.tokens.at_line_end() {
                return Ok(());
            }
        }
    }

    fn statement(&mut self) -> ParseResult<()> {
        let Some(word) = STATEMENTS.into_iter().find(|word| self.tokens.word == *word) else {
            return match self.tokens.token {
                Token::Text => self.tokens.expected("`say` before the text", "say \"Hello.\""),
                _ => self.tokens.unknown("a statement", &[&STATEMENTS[..], &["end"]].concat()),
            };
        };
        let opener = self.tokens.span.clone();
        self.tokens.advance();
        let op = match word {
            "if" => return self.if_statement(&opener),
            "while" => {
                let top = self.next_offset();
                self.expression()?;
                let out = self.emit_jump(Op::JumpUnless)?;
                self.block(&opener)?;
                self.emit(Op::Jump(top))?;
                self.patch_jump(out);
                return Ok(());
            }
            "say" => {
                self.text_parts()?;
                Op::Say
            }
            "kill" => {
                self.text_parts()?;
                Op::Kill
            }
            "announce" => {
                let room = self.tokens.eat("in").then(|| self.name_use(Expected::OwnRoom)).transpose()?;
                self.text_parts()?;
                Op::Announce(room)
            }
            "set" => {
                let variable = self.name_use(Expected::Variable)?;
                self.tokens.expect("=", "set coins = coins + 1")?;
                self.expression()?;
                Op::Store(variable)
            }
            "go" => {
                self.tokens.eat("to");
                Op::Go(self.name_use(Expected::Room)?)
            }
            "move" => self.move_statement()?,
            "give" => Op::Move(self.name_use(Expected::Thing)?, MoveTarget::Player),
            "hide" => Op::Move(self.name_use(Expected::Thing)?, MoveTarget::Nowhere),
            "reveal" => Op::Reveal(self.name_use(Expected::Generic)?),
            "steal" => {
                self.tokens.expect("to", "steal to den")?;
                Op::Steal(self.name_use(Expected::OwnRoom)?)
            }
            "wander" => Op::Wander(self.name_use(Expected::Daemon)?),
            "do" => Op::Call(self.name_use(Expected::Action)?),
            "after" => {
                self.expression()?;
                self.tokens.eat("seconds");
                self.tokens.expect("do", "after 30 do close_gate")?;
                Op::After(self.name_use(Expected::Action)?)
            }
            "cancel" => Op::Cancel(self.name_use(Expected::Action)?),
            "continue" => Op::Continue,
            _ => Op::Stop,
        };
        self.emit(op)
    }

    fn if_statement(&mut self, opener: &Range<usize>) -> ParseResult<()> {
        self.expression()?;
        let mut skip = Some(self.emit_jump(Op::JumpUnless)?);
        let mut exit_jumps = Vec::new();
        if !self.inline_block()? {
            while !self.eat_end_of_code(opener)? {
                if let Some(failed) = skip.take_if(|_| self.tokens.eat("else")) {
                    exit_jumps.push(self.emit_jump(Op::Jump)?);
                    self.patch_jump(failed);
                    if self.tokens.eat("if") {
                        self.expression()?;
                        skip = Some(self.emit_jump(Op::JumpUnless)?);
                    }
                    self.tokens.eat(":");
                } else {
                    self.line()?;
                }
                self.tokens.expect_line_end()?;
            }
        }
        for jump in exit_jumps.into_iter().chain(skip) {
            self.patch_jump(jump);
        }
        Ok(())
    }

    fn move_statement(&mut self) -> ParseResult<Op> {
        let thing = self.name_use(Expected::Thing)?;
        self.tokens.expect("to", "move key to attic")?;
        let places = [("here", MoveTarget::Here), ("player", MoveTarget::Player), ("nowhere", MoveTarget::Nowhere)];
        Ok(match places.into_iter().find(|(word, _)| self.tokens.eat(word)) {
            Some((_, target)) => Op::Move(thing, target),
            None => Op::Move(thing, MoveTarget::Room(self.name_use(Expected::OwnRoom)?)),
        })
    }

    /// Texts, numbers and `player`, with commas between them.
    fn text_parts(&mut self) -> ParseResult<()> {
        loop {
            if self.tokens.token == Token::Text || self.tokens.at_line_end() {
                let text = self.tokens.text("say \"Hello.\"")?;
                self.def.texts.push(text);
                self.emit(Op::AddText(self.def.texts.len() as u16 - 1))?;
            } else if self.tokens.eat("player") {
                self.emit(Op::AddName)?;
            } else {
                self.expression()?;
                self.emit(Op::AddNumber)?;
            }
            if !self.tokens.eat(",") {
                return Ok(());
            }
        }
    }
}
