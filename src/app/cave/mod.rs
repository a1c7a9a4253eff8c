//! The cave in the window, joined to its database and sockets.
