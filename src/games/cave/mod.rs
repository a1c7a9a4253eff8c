//! The Red Thread cave.
