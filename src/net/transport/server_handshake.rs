//! The listening side of the handshake, and its limits on strangers.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use snow::HandshakeState;

use super::cipher::Cipher;
use super::handshake::{self, Attempt, CODE_SLOT, Cookie, HandshakePacket, NO_CODE};
use super::{ConnectError, Identity, PeerInfo};
use crate::net::bytes::{encode, random_bytes};
use crate::net::rate_limit::{RateLimiter, rate_limit_key};
use crate::net::words::Code;

const MAX_PENDING: usize = 64;
const PENDING_TIMEOUT: Duration = Duration::from_secs(5);
const COOKIE_SECONDS: u64 = 10;
/// A key exchange costs a few milliseconds, which a game in play must be able to spare.
const KEY_EXCHANGES: RateLimiter = RateLimiter::new(48, Duration::from_millis(40));
const GUESSES_PER_ADDRESS: RateLimiter = RateLimiter::new(5, Duration::from_secs(10));
const GUESSES_IN_ALL: RateLimiter = RateLimiter::new(30, Duration::from_secs(2));

/// The handshakes that clients have begun, and the limits on key exchanges and on guesses at the code.
pub(super) struct ServerHandshake {
    code: Option<Code>,
    /// The secret half of the invite, which lets a client in as the code does.
    pub invite_code: Option<Code>,
    secret: [u8; 32],
    opened_at: Instant,
    pending: VecDeque<Pending>,
    key_exchanges: RateLimiter,
    /// Addresses share these by a keyed hash, so that a new address costs no memory.
    guesses_by_address: Box<[RateLimiter; 256]>,
    guesses: RateLimiter,
}

/// A handshake that has been offered and answered.
struct Pending {
    client: (SocketAddr, Attempt),
    since: Instant,
    /// `None` once the proof has been checked.
    exchange: Option<KeyExchange>,
    /// Sent again if the client repeats itself, so that one guess counts once.
    reply: Option<Vec<u8>>,
}

struct KeyExchange {
    noise: HandshakeState,
    commitment: Vec<u8>,
    with_code: bool,
    /// The refusal for a proof that fails.
    if_wrong: ConnectError,
}

/// What the transport is to do about a handshake packet.
pub(super) enum Response {
    Reply(Vec<u8>),
    Accept(Box<Cipher>, PeerInfo),
}

impl ServerHandshake {
    pub fn new(now: Instant, code: Option<Code>, invite_code: Option<Code>) -> Self {
        Self {
            code,
            invite_code,
            secret: random_bytes(),
            opened_at: now,
            pending: VecDeque::new(),
            key_exchanges: KEY_EXCHANGES,
            guesses_by_address: Box::new([GUESSES_PER_ADDRESS; 256]),
            guesses: GUESSES_IN_ALL,
        }
    }

    pub fn expire_pending(&mut self, now: Instant) {
        self.pending.retain(|pending| now < pending.since + PENDING_TIMEOUT);
    }

    pub fn handle_packet(
        &mut self,
        now: Instant,
        client: (SocketAddr, Attempt),
        packet: HandshakePacket,
        (identity, protocol): (&Identity, &str),
    ) -> Option<Response> {
        let reply = |packet: HandshakePacket| Some(Response::Reply(packet.write(client.1)));
        let period = now.duration_since(self.opened_at).as_secs() / COOKIE_SECONDS;
        let known = self.pending.iter().position(|pending| pending.client == client);
        match (packet, known) {
            (HandshakePacket::Hello { protocol: wanted }, _) if wanted != protocol => {
                reply(HandshakePacket::Refusal(ConnectError::OtherProtocol))
            }
            (HandshakePacket::Hello { .. }, _) => reply(HandshakePacket::Cookie(self.cookie(client, period))),
            (HandshakePacket::Offer { cookie, by_invite, pake, noise }, None) => {
                if ![period, period.wrapping_sub(1)].iter().any(|&period| self.cookie(client, period) == cookie) {
                    return None;
                }
                let code = if by_invite { self.invite_code.clone() } else { self.code.clone() };
                if pake.is_some() && code.is_none() {
                    let error = if by_invite { ConnectError::WrongInvite } else { ConnectError::HasNoCode };
                    return reply(HandshakePacket::Refusal(error));
                }
                if pake.is_some()
                    && let Some(error) = self.refuse_guess(now, client.0)
                {
                    return reply(HandshakePacket::Refusal(error));
                }
                if !self.key_exchanges.try_acquire(now) {
                    return None;
                }
                self.answer(now, client, pake.zip(code), noise, handshake::start_noise(identity, protocol, false)?)
            }
            (HandshakePacket::Proof { noise }, Some(index)) if self.pending[index].exchange.is_some() => {
                let exchange = self.pending[index].exchange.take()?;
                self.pending[index].reply = None;
                match self.verify_proof(now, client.0, exchange, noise) {
                    Ok((cipher, info)) => Some(Response::Accept(Box::new(cipher), info)),
                    Err(error) => {
                        log::debug!("refused {}: {error}", client.0);
                        self.pending[index].reply = Some(HandshakePacket::Refusal(error).write(client.1));
                        reply(HandshakePacket::Refusal(error))
                    }
                }
            }
            (_, Some(index)) => self.pending[index].reply.clone().map(Response::Reply),
            _ => None,
        }
    }

    /// Returns a token that only somebody who receives at the client's address can know.
    fn cookie(&self, client: (SocketAddr, Attempt), period: u64) -> Cookie {
        let hash = blake3::keyed_hash(&self.secret, &encode(&(client, period)));
        std::array::from_fn(|index| hash.as_bytes()[index])
    }

    fn bucket_of(&self, address: SocketAddr) -> usize {
        blake3::keyed_hash(&self.secret, &encode(&rate_limit_key(address.ip()))).as_bytes()[0].into()
    }

    /// Says why a guess at the code may not be tried now, if it may not.
    fn refuse_guess(&self, now: Instant, from: SocketAddr) -> Option<ConnectError> {
        let wait = self
            .guesses
            .time_until_allowed(now)
            .max(self.guesses_by_address[self.bucket_of(from)].time_until_allowed(now));
        (!wait.is_zero()).then(|| ConnectError::TooManyGuesses(wait.as_secs() as u16 + 1))
    }

    fn answer(
        &mut self,
        now: Instant,
        client: (SocketAddr, Attempt),
        theirs: Option<(&[u8], Code)>,
        message: &[u8],
        mut noise: HandshakeState,
    ) -> Option<Response> {
        let commitment = handshake::read_noise(&mut noise, message)?;
        let if_wrong = match &theirs {
            Some((_, code)) if code.is_of_invite() => ConnectError::WrongInvite,
            Some(_) => ConnectError::WrongCode,
            None => ConnectError::Impostor,
        };
        let (shared, ours) = match theirs {
            Some((theirs, code)) => {
                let (pake, ours) = handshake::start_pake(&code, false);
                (pake.finish(theirs).ok()?, Some(ours))
            }
            None => (NO_CODE.to_vec(), None),
        };
        noise.set_psk(CODE_SLOT, &shared).ok()?;
        let message = handshake::write_noise(&mut noise, &[])?;
        let reply = HandshakePacket::Answer { pake: ours.as_deref(), noise: &message }.write(client.1);
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_front();
        }
        let exchange = Some(KeyExchange { noise, commitment, with_code: ours.is_some(), if_wrong });
        self.pending.push_back(Pending { client, since: now, exchange, reply: Some(reply.clone()) });
        Some(Response::Reply(reply))
    }

    /// Checks the client's proof. Nothing before it depends on the code, so this is the only place where a guess is
    /// tried.
    fn verify_proof(
        &mut self,
        now: Instant,
        address: SocketAddr,
        KeyExchange { mut noise, commitment, with_code, if_wrong }: KeyExchange,
        proof: &[u8],
    ) -> Result<(Cipher, PeerInfo), ConnectError> {
        if with_code && let Some(error) = self.refuse_guess(now, address) {
            return Err(error);
        }
        let hash = noise.get_handshake_hash().to_vec();
        let accepted = handshake::read_noise(&mut noise, proof)
            .filter(|reveal| blake3::hash(reveal) == commitment[..])
            .and_then(|reveal| {
                let key = noise.get_remote_static()?.try_into().ok()?;
                let check_number = handshake::check_number(&hash, &reveal);
                Some((Cipher::new(noise)?, PeerInfo { key, address, knew_code: with_code, check_number }))
            });
        if accepted.is_none() && with_code {
            self.guesses.spend(now, 1);
            self.guesses_by_address[self.bucket_of(address)].spend(now, 1);
        }
        accepted.ok_or(if_wrong)
    }
}
