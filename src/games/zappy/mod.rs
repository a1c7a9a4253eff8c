//! Zappy.
