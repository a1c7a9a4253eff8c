//! The synthesiser and its music, judged from the samples that come out.

mod format;
mod listen;
mod mixing;
mod tunes;
