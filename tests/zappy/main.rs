//! Zappy: the server's transcripts, the geometry, the AI, the parsers, the screens and the commands.

mod ai;
