//! Sockets, name look-up and port opening.
