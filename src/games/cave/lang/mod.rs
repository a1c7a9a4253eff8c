//! The authors' language. `docs/cave-authors.md` is its reference.
//!
//! Each definition is compiled alone, in one pass. Its bytecode names other definitions by their place in its own
//! list of [`NameUse`]s, which the world looks up and checks when it merges a submission.

mod blocks;
mod code;
mod diagnostic;
mod disasm;
pub(super) mod edit;
mod expression;
mod lex;
mod parse;
mod statement;

pub use code::*;
pub(super) use diagnostic::{Diagnostic, render};
pub use diagnostic::{Findings, SourceFile};
pub use disasm::disassemble;
pub(super) use lex::is_same_code;
pub(super) use parse::{ParsedDef, parse, parse_stored};
