//! Compiling expressions. Every value is a whole number, and any but 0 is true.

use super::lex::{ParseResult, Token};
use super::parse::Parser;
use super::{BinaryOp, Expected, Op};

/// No definition may have one of these as its name.
#[rustfmt::skip]
pub const KEYWORDS: [&str; 24] = [
    "and", "or", "not", "true", "false", "chance", "random", "carrying", "near", "held", "visited", "valuables",
    "company", "score", "player", "self", "here", "nowhere", "in", "to", "if", "else", "do", "end",
];

/// From the loosest to the tightest.
const PRECEDENCE_LEVELS: [&[(&str, BinaryOp)]; 3] = [
    &[
        ("=", BinaryOp::Equal),
        ("==", BinaryOp::Equal),
        ("!=", BinaryOp::Unequal),
        ("<>", BinaryOp::Unequal),
        ("<", BinaryOp::Less),
        ("<=", BinaryOp::AtMost),
        (">", BinaryOp::More),
        (">=", BinaryOp::AtLeast),
    ],
    &[("+", BinaryOp::Add), ("-", BinaryOp::Subtract)],
    &[("*", BinaryOp::Multiply), ("/", BinaryOp::Divide), ("%", BinaryOp::Remainder)],
];

impl Parser<'_> {
    pub fn expression(&mut self) -> ParseResult<()> {
        self.conjunction()?;
        while self.tokens.eat("or") {
            let other = self.emit_jump(Op::JumpUnless)?;
            self.emit(Op::Number(1))?;
            let out = self.emit_jump(Op::Jump)?;
            self.patch_jump(other);
            self.conjunction()?;
            self.patch_jump(out);
        }
        Ok(())
    }

    fn conjunction(&mut self) -> ParseResult<()> {
        self.negation()?;
        while self.tokens.eat("and") {
            let failed = self.emit_jump(Op::JumpUnless)?;
            self.negation()?;
            let out = self.emit_jump(Op::Jump)?;
            self.patch_jump(failed);
            self.emit(Op::Number(0))?;
            self.patch_jump(out);
        }
        Ok(())
    }

    fn negation(&mut self) -> ParseResult<()> {
        if !self.tokens.eat("not") {
            return self.binary(0);
        }
        self.nested(Self::negation)?;
        self.emit(Op::Not)
    }

    fn binary(&mut self, level: usize) -> ParseResult<()> {
        let Some(operators) = PRECEDENCE_LEVELS.get(level) else { return self.nested(Self::primary) };
        self.binary(level + 1)?;
        while let Some(&(_, binary)) = operators.iter().find(|(sign, _)| self.tokens.eat(sign)) {
            self.binary(level + 1)?;
            self.emit(Op::Binary(binary))?;
        }
        Ok(())
    }

    fn primary(&mut self) -> ParseResult<()> {
        #[rustfmt::skip]
        const PREFIXES: [&str; 14] = [
            "(", "-", "true", "false", "chance", "random", "carrying", "near", "held", "visited", "valuables",
            "company", "score", "player",
        ];
        let op = match PREFIXES.into_iter().find(|word| self.tokens.eat(word)) {
            Some("(") => return self.expression().and_then(|()| self.tokens.expect(")", "(coins + 1) * 2")),
            Some("-") => {
                self.emit(Op::Number(0))?;
                self.nested(Self::primary)?;
                Op::Binary(BinaryOp::Subtract)
            }
            Some("true") => Op::Number(1),
            Some("false") => Op::Number(0),
            Some("chance") => {
                self.nested(Self::primary)?;
                Op::Chance
            }
            Some("random") => {
                self.nested(Self::primary)?;
                Op::Random
            }
            Some("carrying") => Op::Carrying(self.name_use(Expected::Thing)?),
            Some("near") => Op::Near(self.name_use(Expected::Thing)?),
            Some("held") => Op::Held(self.name_use(Expected::Thing)?),
            Some("visited") => Op::Visited(self.name_use(Expected::Room)?),
            Some("valuables") => Op::Valuables,
            Some("company") => Op::Company,
            Some("score") => Op::Score,
            Some(_) => {
                self.tokens.expect("in", "player in attic")?;
                Op::PlayerIn(self.name_use(Expected::Room)?)
            }
            None if self.tokens.token == Token::Number => Op::Number(self.tokens.number("")?),
            None if self.tokens.token == Token::Word => {
                let name = self.name_use(Expected::Variable)?;
                if self.tokens.eat("in") {
                    self.def.name_uses[usize::from(name)].expected = Expected::Thing;
                    Op::ThingIn(name, self.name_use(Expected::Room)?)
                } else {
                    Op::Load(name)
                }
            }
            None => return self.tokens.expected("a number or a condition", "coins > 2 and carrying lamp"),
        };
        self.emit(op)
    }
}
