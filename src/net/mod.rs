//! Peer-to-peer rooms: bytes and time in, bytes out.
