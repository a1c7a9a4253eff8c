//! The screens of a room: joining, the lobby and a round.
