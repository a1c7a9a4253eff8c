//! Compiling statements.

use std::ops::Range;

use super::lex::{Parsed, Token};
use super::parse::Parser;
use super::{Entry, Need, Op, Target};

#[rustfmt::skip]
const STATEMENTS: [&str; 18] = [
    "say", "announce", "set", "if", "while", "go", "move", "give", "hide", "reveal", "kill", "steal", "wander", "do",
    "after", "cancel", "continue", "stop",
];

impl Parser<'_> {
    /// The code of a handler or an action.
    pub fn body(&mut self, opener: &Range<usize>) -> Parsed<Entry> {
        let entry = self.here();
        self.block(opener)?;
        self.emit(Op::Stop).map(|()| entry)
    }

    /// Statements up to an `end`, or after a colon up to the end of the line.
    fn block(&mut self, opener: &Range<usize>) -> Parsed<()> {
        if self.rest_of_line()? {
            return Ok(());
        }
        while !self.closes(opener)? {
            self.line()?;
            self.read.end_line()?;
        }
        Ok(())
    }

    /// Compiles a block of one line and says so, or passes on to the first line of a longer one.
    fn rest_of_line(&mut self) -> Parsed<bool> {
        if self.read.eat(":") && !self.read.at_line_end() {
            return self.line().map(|()| true);
        }
        if !self.read.at_line_end() {
            return self.read.expected("a colon or the end of the line", "if lit: say \"It glows.\"");
        }
        self.read.end_line().map(|()| false)
    }

    fn line(&mut self) -> Parsed<()> {
        loop {
            self.nested(Self::statement)?;
            if !self.read.eat(";") || self.read.at_line_end() {
                return Ok(());
            }
        }
    }

    fn statement(&mut self) -> Parsed<()> {
        let Some(word) = STATEMENTS.into_iter().find(|word| self.read.word == *word) else {
            return match self.read.token {
                Token::Text => self.read.expected("`say` before the text", "say \"Hello.\""),
                _ => self.read.unknown("a statement", &[&STATEMENTS[..], &["end"]].concat()),
            };
        };
        let opener = self.read.span.clone();
        self.read.advance();
        let op = match word {
            "if" => return self.choice(&opener),
            "while" => {
                let top = self.here();
                self.expression()?;
                let out = self.leap(Op::JumpUnless)?;
                self.block(&opener)?;
                self.emit(Op::Jump(top))?;
                self.land(out);
                return Ok(());
            }
            "say" => self.sentence().map(|()| Op::Say)?,
            "kill" => self.sentence().map(|()| Op::Kill)?,
            "announce" => {
                let room = self.read.eat("in").then(|| self.name(Need::OwnRoom)).transpose()?;
                self.sentence().map(|()| Op::Announce(room))?
            }
            "set" => {
                let variable = self.name(Need::Variable)?;
                self.read.expect("=", "set coins = coins + 1")?;
                self.expression().map(|()| Op::Store(variable))?
            }
            "go" => {
                self.read.eat("to");
                Op::Go(self.name(Need::Room)?)
            }
            "move" => self.movement()?,
            "give" => Op::Move(self.name(Need::Thing)?, Target::Player),
            "hide" => Op::Move(self.name(Need::Thing)?, Target::Nowhere),
            "reveal" => Op::Reveal(self.name(Need::Generic)?),
            "steal" => {
                self.read.expect("to", "steal to den")?;
                Op::Steal(self.name(Need::OwnRoom)?)
            }
            "wander" => Op::Wander(self.name(Need::Daemon)?),
            "do" => Op::Call(self.name(Need::Action)?),
            "after" => {
                self.expression()?;
                self.read.eat("seconds");
                self.read.expect("do", "after 30 do close_gate")?;
                Op::After(self.name(Need::Action)?)
            }
            "cancel" => Op::Cancel(self.name(Need::Action)?),
            "continue" => Op::Continue,
            _ => Op::Stop,
        };
        self.emit(op)
    }

    fn choice(&mut self, opener: &Range<usize>) -> Parsed<()> {
        self.expression()?;
        let mut skip = Some(self.leap(Op::JumpUnless)?);
        let mut outs = Vec::new();
        if !self.rest_of_line()? {
            while !self.closes(opener)? {
                if let Some(failed) = skip.take_if(|_| self.read.eat("else")) {
                    outs.push(self.leap(Op::Jump)?);
                    self.land(failed);
                    if self.read.eat("if") {
                        self.expression()?;
                        skip = Some(self.leap(Op::JumpUnless)?);
                    }
                    self.read.eat(":");
                } else {
                    self.line()?;
                }
                self.read.end_line()?;
            }
        }
        outs.into_iter().chain(skip).for_each(|leap| self.land(leap));
        Ok(())
    }

    fn movement(&mut self) -> Parsed<Op> {
        let thing = self.name(Need::Thing)?;
        self.read.expect("to", "move key to attic")?;
        let places = [("here", Target::Here), ("player", Target::Player), ("nowhere", Target::Nowhere)];
        Ok(match places.into_iter().find(|(word, _)| self.read.eat(word)) {
            Some((_, target)) => Op::Move(thing, target),
            None => Op::Move(thing, Target::Room(self.name(Need::OwnRoom)?)),
        })
    }

    /// Texts, numbers and `player`, with commas between them.
    fn sentence(&mut self) -> Parsed<()> {
        loop {
            if self.read.token == Token::Text || self.read.at_line_end() {
                let text = self.read.text("say \"Hello.\"")?;
                self.def.texts.push(text);
                self.emit(Op::AddText(self.def.texts.len() as u16 - 1))?;
            } else if self.read.eat("player") {
                self.emit(Op::AddName)?;
            } else {
                self.expression()?;
                self.emit(Op::AddNumber)?;
            }
            if !self.read.eat(",") {
                return Ok(());
            }
        }
    }
}
