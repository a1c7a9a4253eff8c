//! Maze Race.
