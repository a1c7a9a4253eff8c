//! Lines over TCP, for servers and their clients.
