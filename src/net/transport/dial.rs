//! The calling side of the handshake.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use snow::HandshakeState;

use super::greeting::{self, Attempt, CODE_SLOT, Greeting, Heading, NO_CODE, Pake};
use super::seal::Seal;
use super::{ConnectError, Identity, PeerInfo, PublicKey, Transmit, VERSION};
use crate::net::bytes::random_bytes;
use crate::net::words::Code;

const REPEAT: Duration = Duration::from_millis(150);
/// For each step of the handshake.
const PATIENCE: Duration = Duration::from_secs(4);

/// Whom to call.
#[derive(Clone, Debug, Default)]
pub struct ConnectOptions {
    /// All are tried at once, and the first to answer is kept.
    pub addresses: Vec<SocketAddr>,
    pub code: Option<Code>,
    /// The key that it must prove, if it has been met before.
    pub key: Option<PublicKey>,
}

pub struct Dial {
    callee: ConnectOptions,
    purpose: &'static str,
    is_second_try: bool,
    attempt: Attempt,
    step: Step,
    greeting: Vec<u8>,
    repeat_at: Instant,
    give_up_at: Instant,
}

enum Step {
    Knocked,
    Offered {
        noise: Box<HandshakeState>,
        pake: Option<Box<Pake>>,
        reveal: [u8; 32],
    },
    /// The first datagram that this opens shows that the host knows the code too.
    Proved(Box<Seal>, PeerInfo),
}

impl Dial {
    pub fn new(now: Instant, callee: ConnectOptions, purpose: &'static str) -> Self {
        let attempt = random_bytes();
        let greeting = Greeting::Knock { purpose }.write(attempt);
        Self {
            callee,
            purpose,
            is_second_try: false,
            attempt,
            step: Step::Knocked,
            greeting,
            repeat_at: now,
            give_up_at: now + PATIENCE,
        }
    }

    pub fn flush(&mut self, now: Instant, outbox: &mut VecDeque<Transmit>) -> Result<(), ConnectError> {
        if now >= self.give_up_at {
            // A host whose first sealed datagrams were all lost has given this attempt up.
            if self.is_second_try || !matches!(self.step, Step::Proved(..)) {
                return Err(ConnectError::NoAnswer);
            }
            *self = Self { is_second_try: true, ..Self::new(now, self.callee.clone(), self.purpose) };
        }
        if now >= self.repeat_at {
            self.repeat_at = now + REPEAT;
            outbox.extend(self.callee.addresses.iter().map(|&address| (address, self.greeting.clone())));
        }
        Ok(())
    }

    pub fn hear(
        &mut self,
        now: Instant,
        from: SocketAddr,
        (heading, greeting): (Heading, Option<Greeting>),
        identity: &Identity,
    ) -> Result<(), ConnectError> {
        if heading.attempt != self.attempt {
            return Ok(());
        }
        if heading.version != VERSION {
            return Err(ConnectError::OtherVersion(heading.version));
        }
        let next = match (greeting, &self.step) {
            (Some(Greeting::No(failure)), _) => return Err(failure),
            (Some(Greeting::Cookie(cookie)), Step::Knocked) => {
                self.callee.addresses = vec![from];
                self.offer(cookie, identity)
            }
            (Some(Greeting::Answer { pake, noise }), Step::Offered { .. }) => self.prove(pake, noise),
            _ => return Ok(()),
        };
        self.greeting = next.ok_or(ConnectError::Impostor)?;
        (self.repeat_at, self.give_up_at) = (now, now + PATIENCE);
        Ok(())
    }

    fn offer(&mut self, cookie: greeting::Cookie, identity: &Identity) -> Option<Vec<u8>> {
        let (pake, ours) = self.callee.code.as_ref().map(|code| greeting::start_pake(code, true)).unzip();
        let mut noise = greeting::start_noise(identity, self.purpose, true)?;
        let reveal = random_bytes();
        let message = greeting::write_noise(&mut noise, blake3::hash(&reveal).as_bytes())?;
        self.step = Step::Offered { noise: Box::new(noise), pake: pake.map(Box::new), reveal };
        Some(Greeting::Offer { cookie, pake: ours.as_deref(), noise: &message }.write(self.attempt))
    }

    fn prove(&mut self, theirs: Option<&[u8]>, message: &[u8]) -> Option<Vec<u8>> {
        let Step::Offered { mut noise, pake, reveal } = std::mem::replace(&mut self.step, Step::Knocked) else {
            return None;
        };
        greeting::read_noise(&mut noise, message)?;
        let key: PublicKey = noise.get_remote_static()?.try_into().ok()?;
        if self.callee.key.is_some_and(|expected| expected != key) {
            return None;
        }
        let meeting = PeerInfo {
            key,
            address: *self.callee.addresses.first()?,
            knew_code: pake.is_some(),
            phrase: greeting::check_phrase(noise.get_handshake_hash(), &reveal),
        };
        let shared = match pake {
            Some(pake) => pake.finish(theirs?).ok()?,
            None => NO_CODE.to_vec(),
        };
        noise.set_psk(CODE_SLOT, &shared).ok()?;
        let message = greeting::write_noise(&mut noise, &reveal)?;
        self.step = Step::Proved(Box::new(Seal::new(*noise)?), meeting);
        Some(Greeting::Proof { noise: &message }.write(self.attempt))
    }

    /// Ends the handshake if `sealed` comes from the callee.
    pub fn finish(&mut self, from: SocketAddr, sealed: &[u8]) -> Option<(Seal, PeerInfo)> {
        let Step::Proved(seal, meeting) = &self.step else { return None };
        if meeting.address != from || !seal.fits(sealed) {
            return None;
        }
        match std::mem::replace(&mut self.step, Step::Knocked) {
            Step::Proved(seal, meeting) => Some((*seal, meeting)),
            _ => None,
        }
    }
}
