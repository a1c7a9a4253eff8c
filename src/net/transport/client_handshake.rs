//! The connecting side of the handshake.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use snow::HandshakeState;

use super::cipher::Cipher;
use super::handshake::{self, Attempt, CODE_SLOT, HandshakePacket, Header, NO_CODE, Pake};
use super::{ConnectError, Identity, PeerInfo, PublicKey, Transmit, VERSION};
use crate::net::bytes::random_bytes;
use crate::net::words::Code;

/// How often the latest packet is sent again.
const RESEND_INTERVAL: Duration = Duration::from_millis(150);
/// How long each step of the handshake may take.
const STEP_TIMEOUT: Duration = Duration::from_secs(4);

/// Where to connect, and what to expect there.
#[derive(Clone, Debug, Default)]
pub struct ConnectOptions {
    /// All are tried at once, and the first to answer is kept.
    pub addresses: Vec<SocketAddr>,
    /// The code to prove, if the server has one.
    pub code: Option<Code>,
    /// The key that the server must prove, if it has been met before.
    pub key: Option<PublicKey>,
}

/// One attempt to connect.
pub(super) struct ClientHandshake {
    options: ConnectOptions,
    protocol: &'static str,
    is_second_try: bool,
    attempt: Attempt,
    state: Awaiting,
    /// The packet that is sent until it is answered.
    request: Vec<u8>,
    resend_at: Instant,
    deadline: Instant,
}

/// What the client is waiting for.
enum Awaiting {
    Cookie,
    Answer {
        noise: Box<HandshakeState>,
        pake: Option<Box<Pake>>,
        reveal: [u8; 32],
    },
    /// The first datagram that this cipher decrypts shows that the server knows the code too.
    FirstDatagram(Box<Cipher>, PeerInfo),
}

impl ClientHandshake {
    pub fn new(now: Instant, options: ConnectOptions, protocol: &'static str) -> Self {
        let attempt = random_bytes();
        let request = HandshakePacket::Hello { protocol }.write(attempt);
        Self {
            options,
            protocol,
            is_second_try: false,
            attempt,
            state: Awaiting::Cookie,
            request,
            resend_at: now,
            deadline: now + STEP_TIMEOUT,
        }
    }

    pub fn flush(&mut self, now: Instant, transmits: &mut VecDeque<Transmit>) -> Result<(), ConnectError> {
        if now >= self.deadline {
            // A server whose first encrypted datagrams were all lost has given this attempt up.
            if self.is_second_try || !matches!(self.state, Awaiting::FirstDatagram(..)) {
                return Err(ConnectError::NoAnswer);
            }
            *self = Self { is_second_try: true, ..Self::new(now, self.options.clone(), self.protocol) };
        }
        if now >= self.resend_at {
            self.resend_at = now + RESEND_INTERVAL;
            transmits.extend(self.options.addresses.iter().map(|&address| (address, self.request.clone())));
        }
        Ok(())
    }

    pub fn handle_packet(
        &mut self,
        now: Instant,
        from: SocketAddr,
        (header, packet): (Header, Option<HandshakePacket>),
        identity: &Identity,
    ) -> Result<(), ConnectError> {
        if header.attempt != self.attempt {
            return Ok(());
        }
        if header.version != VERSION {
            return Err(ConnectError::OtherVersion(header.version));
        }
        let next = match (packet, &self.state) {
            (Some(HandshakePacket::Refusal(error)), _) => return Err(error),
            (Some(HandshakePacket::Cookie(cookie)), Awaiting::Cookie) => {
                self.options.addresses = vec![from];
                self.offer(cookie, identity)
            }
            (Some(HandshakePacket::Answer { pake, noise }), Awaiting::Answer { .. }) => self.prove(pake, noise),
            _ => return Ok(()),
        };
        self.request = next.ok_or(ConnectError::Impostor)?;
        self.resend_at = now;
        self.deadline = now + STEP_TIMEOUT;
        Ok(())
    }

    fn offer(&mut self, cookie: handshake::Cookie, identity: &Identity) -> Option<Vec<u8>> {
        let (pake, ours) = self.options.code.as_ref().map(|code| handshake::start_pake(code, true)).unzip();
        let mut noise = handshake::start_noise(identity, self.protocol, true)?;
        let reveal = random_bytes();
        let message = handshake::write_noise(&mut noise, blake3::hash(&reveal).as_bytes())?;
        self.state = Awaiting::Answer { noise: Box::new(noise), pake: pake.map(Box::new), reveal };
        let by_invite = self.options.code.as_ref().is_some_and(Code::is_of_invite);
        Some(HandshakePacket::Offer { cookie, by_invite, pake: ours.as_deref(), noise: &message }.write(self.attempt))
    }

    fn prove(&mut self, theirs: Option<&[u8]>, message: &[u8]) -> Option<Vec<u8>> {
        let Awaiting::Answer { mut noise, pake, reveal } = std::mem::replace(&mut self.state, Awaiting::Cookie) else {
            return None;
        };
        handshake::read_noise(&mut noise, message)?;
        let key: PublicKey = noise.get_remote_static()?.try_into().ok()?;
        if self.options.key.is_some_and(|expected| expected != key) {
            return None;
        }
        let info = PeerInfo {
            key,
            address: *self.options.addresses.first()?,
            knew_code: pake.is_some(),
            check_number: handshake::check_number(noise.get_handshake_hash(), &reveal),
        };
        let shared = match pake {
            Some(pake) => pake.finish(theirs?).ok()?,
            None => NO_CODE.to_vec(),
        };
        noise.set_psk(CODE_SLOT, &shared).ok()?;
        let message = handshake::write_noise(&mut noise, &reveal)?;
        self.state = Awaiting::FirstDatagram(Box::new(Cipher::new(*noise)?), info);
        Some(HandshakePacket::Proof { noise: &message }.write(self.attempt))
    }

    /// Ends the handshake if `encrypted` comes from the server.
    pub fn finish(&mut self, from: SocketAddr, encrypted: &[u8]) -> Option<(Cipher, PeerInfo)> {
        let Awaiting::FirstDatagram(cipher, info) = &self.state else { return None };
        if info.address != from || !cipher.can_decrypt(encrypted) {
            return None;
        }
        match std::mem::replace(&mut self.state, Awaiting::Cookie) {
            Awaiting::FirstDatagram(cipher, info) => Some((*cipher, info)),
            _ => None,
        }
    }
}
