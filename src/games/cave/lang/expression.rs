//! Compiling expressions. Every value is a whole number, and any but 0 is true.

use super::lex::{Parsed, Token};
use super::parse::Parser;
use super::{Binary, Need, Op};

/// No definition may have one of these as its name.
#[rustfmt::skip]
pub const KEYWORDS: [&str; 24] = [
    "and", "or", "not", "true", "false", "chance", "random", "carrying", "near", "held", "visited", "valuables",
    "company", "score", "player", "self", "here", "nowhere", "in", "to", "if", "else", "do", "end",
];

/// From the loosest to the tightest.
const LEVELS: [&[(&str, Binary)]; 3] = [
    &[
        ("=", Binary::Equal),
        ("==", Binary::Equal),
        ("!=", Binary::Unequal),
        ("<>", Binary::Unequal),
        ("<", Binary::Less),
        ("<=", Binary::AtMost),
        (">", Binary::More),
        (">=", Binary::AtLeast),
    ],
    &[("+", Binary::Add), ("-", Binary::Subtract)],
    &[("*", Binary::Multiply), ("/", Binary::Divide), ("%", Binary::Remainder)],
];

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed<()> {
        self.conjunction()?;
        while self.read.eat("or") {
            let other = self.leap(Op::JumpUnless)?;
            self.emit(Op::Number(1))?;
            let out = self.leap(Op::Jump)?;
            self.land(other);
            self.conjunction()?;
            self.land(out);
        }
        Ok(())
    }

    fn conjunction(&mut self) -> Parsed<()> {
        self.negation()?;
        while self.read.eat("and") {
            let failed = self.leap(Op::JumpUnless)?;
            self.negation()?;
            let out = self.leap(Op::Jump)?;
            self.land(failed);
            self.emit(Op::Number(0))?;
            self.land(out);
        }
        Ok(())
    }

    fn negation(&mut self) -> Parsed<()> {
        if !self.read.eat("not") {
            return self.binary(0);
        }
        self.nested(Self::negation)?;
        self.emit(Op::Not)
    }

    fn binary(&mut self, level: usize) -> Parsed<()> {
        let Some(signs) = LEVELS.get(level) else { return self.nested(Self::value) };
        self.binary(level + 1)?;
        while let Some(&(_, binary)) = signs.iter().find(|(sign, _)| self.read.eat(sign)) {
            self.binary(level + 1)?;
            self.emit(Op::Binary(binary))?;
        }
        Ok(())
    }

    fn value(&mut self) -> Parsed<()> {
        #[rustfmt::skip]
        const OPENERS: [&str; 14] = [
            "(", "-", "true", "false", "chance", "random", "carrying", "near", "held", "visited", "valuables",
            "company", "score", "player",
        ];
        let op = match OPENERS.into_iter().find(|word| self.read.eat(word)) {
            Some("(") => return self.expression().and_then(|()| self.read.expect(")", "(coins + 1) * 2")),
            Some("-") => {
                self.emit(Op::Number(0))?;
                self.nested(Self::value).map(|()| Op::Binary(Binary::Subtract))?
            }
            Some("true") => Op::Number(1),
            Some("false") => Op::Number(0),
            Some("chance") => self.nested(Self::value).map(|()| Op::Chance)?,
            Some("random") => self.nested(Self::value).map(|()| Op::Random)?,
            Some("carrying") => Op::Carrying(self.name(Need::Thing)?),
            Some("near") => Op::Near(self.name(Need::Thing)?),
            Some("held") => Op::Held(self.name(Need::Thing)?),
            Some("visited") => Op::Visited(self.name(Need::Room)?),
            Some("valuables") => Op::Valuables,
            Some("company") => Op::Company,
            Some("score") => Op::Score,
            Some(_) => {
                self.read.expect("in", "player in attic")?;
                Op::PlayerIn(self.name(Need::Room)?)
            }
            None if self.read.token == Token::Number => Op::Number(self.read.number("")?),
            None if self.read.token == Token::Word => {
                let name = self.name(Need::Variable)?;
                if self.read.eat("in") {
                    self.def.wants[usize::from(name)].need = Need::Thing;
                    Op::ThingIn(name, self.name(Need::Room)?)
                } else {
                    Op::Load(name)
                }
            }
            None => return self.read.expected("a number or a condition", "coins > 2 and carrying lamp"),
        };
        self.emit(op)
    }
}
