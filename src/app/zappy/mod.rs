//! Zappy in the window, joined to its sockets.
