//! The authors' language. `docs/cave-authors.md` is its reference.
//!
//! Each definition is compiled alone, in one pass. Its bytecode names other definitions by their place in its own
//! list of [`NameUse`]s, which the world looks up and checks when it merges a submission.

mod code;
mod diagnostic;
mod disasm;
mod expression;
mod lex;
mod parse;
mod statement;

pub use code::*;
pub use diagnostic::SourceFile;
pub(super) use diagnostic::{Diagnostic, render};
pub use disasm::disassemble;
pub(super) use parse::{ParsedDef, parse};
