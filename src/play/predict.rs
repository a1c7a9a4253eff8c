//! Running ahead of the confirmed state on guessed turns.
