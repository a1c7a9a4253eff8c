//! The answering side of the handshake, and all that guards it against strangers.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use snow::HandshakeState;

use super::greeting::{self, Attempt, CODE_SLOT, Cookie, Greeting, NO_CODE};
use super::seal::Seal;
use super::{ConnectError, Identity, PeerInfo};
use crate::net::allowance::{RateLimiter, rate_limit_key};
use crate::net::bytes::{encode, random_bytes};
use crate::net::words::Code;

const MAX_PENDING: usize = 64;
const PENDING_LIFE: Duration = Duration::from_secs(5);
const COOKIE_SECONDS: u64 = 10;
/// A key exchange costs a few milliseconds, which a game in play must be able to spare.
const KEY_WORK: RateLimiter = RateLimiter::new(48, Duration::from_millis(40));
const GUESSES_FROM_ONE: RateLimiter = RateLimiter::new(5, Duration::from_secs(10));
const GUESSES_FROM_ALL: RateLimiter = RateLimiter::new(30, Duration::from_secs(2));

pub struct Door {
    code: Option<Code>,
    secret: [u8; 32],
    opened: Instant,
    pending: VecDeque<Pending>,
    key_work: RateLimiter,
    /// Addresses share these by a keyed hash, so that a new address costs no memory.
    guesses_from: Box<[RateLimiter; 256]>,
    guesses: RateLimiter,
}

struct Pending {
    caller: (SocketAddr, Attempt),
    since: Instant,
    /// `None` once the proof has been judged.
    exchange: Option<Exchange>,
    /// Sent again if the caller repeats itself, so that one guess counts once.
    reply: Option<Vec<u8>>,
}

struct Exchange {
    noise: HandshakeState,
    commitment: Vec<u8>,
    with_code: bool,
}

pub enum Response {
    Reply(Vec<u8>),
    Enter(Box<Seal>, PeerInfo),
}

impl Door {
    pub fn new(now: Instant, code: Option<Code>) -> Self {
        Self {
            code,
            secret: random_bytes(),
            opened: now,
            pending: VecDeque::new(),
            key_work: KEY_WORK,
            guesses_from: Box::new([GUESSES_FROM_ONE; 256]),
            guesses: GUESSES_FROM_ALL,
        }
    }

    pub fn forget_old(&mut self, now: Instant) {
        self.pending.retain(|pending| now < pending.since + PENDING_LIFE);
    }

    pub fn hear(
        &mut self,
        now: Instant,
        caller: (SocketAddr, Attempt),
        greeting: Greeting,
        (identity, purpose): (&Identity, &str),
    ) -> Option<Response> {
        let reply = |greeting: Greeting| Some(Response::Reply(greeting.write(caller.1)));
        let period = now.duration_since(self.opened).as_secs() / COOKIE_SECONDS;
        let known = self.pending.iter().position(|pending| pending.caller == caller);
        match (greeting, known) {
            (Greeting::Knock { purpose: wanted }, _) if wanted != purpose => {
                reply(Greeting::No(ConnectError::OtherProtocol))
            }
            (Greeting::Knock { .. }, _) => reply(Greeting::Cookie(self.cookie(caller, period))),
            (Greeting::Offer { cookie, pake, noise }, None) => {
                if ![period, period.wrapping_sub(1)].iter().any(|&period| self.cookie(caller, period) == cookie) {
                    return None;
                }
                if pake.is_some()
                    && let Some(failure) = self.bar_guess(now, caller.0)
                {
                    return reply(Greeting::No(failure));
                }
                self.key_work.try_acquire(now).then_some(())?;
                self.answer(now, caller, pake, noise, greeting::start_noise(identity, purpose, false)?)
            }
            (Greeting::Proof { noise }, Some(index)) if self.pending[index].exchange.is_some() => {
                let exchange = self.pending[index].exchange.take()?;
                self.pending[index].reply = None;
                match self.judge(now, caller.0, exchange, noise) {
                    Ok((seal, meeting)) => Some(Response::Enter(Box::new(seal), meeting)),
                    Err(failure) => {
                        self.pending[index].reply = Some(Greeting::No(failure).write(caller.1));
                        reply(Greeting::No(failure))
                    }
                }
            }
            (_, Some(index)) => self.pending[index].reply.clone().map(Response::Reply),
            _ => None,
        }
    }

    /// Only somebody who receives at the caller's address can know this.
    fn cookie(&self, caller: (SocketAddr, Attempt), period: u64) -> Cookie {
        let hash = blake3::keyed_hash(&self.secret, &encode(&(caller, period)));
        std::array::from_fn(|index| hash.as_bytes()[index])
    }

    fn guesser(&self, address: SocketAddr) -> usize {
        blake3::keyed_hash(&self.secret, &encode(&rate_limit_key(address.ip()))).as_bytes()[0].into()
    }

    fn bar_guess(&self, now: Instant, from: SocketAddr) -> Option<ConnectError> {
        if self.code.is_none() {
            return Some(ConnectError::HasNoCode);
        }
        let wait =
            self.guesses.time_until_allowed(now).max(self.guesses_from[self.guesser(from)].time_until_allowed(now));
        (!wait.is_zero()).then(|| ConnectError::TooManyGuesses(wait.as_secs() as u16 + 1))
    }

    fn answer(
        &mut self,
        now: Instant,
        caller: (SocketAddr, Attempt),
        theirs: Option<&[u8]>,
        message: &[u8],
        mut noise: HandshakeState,
    ) -> Option<Response> {
        let commitment = greeting::read_noise(&mut noise, message)?;
        let (shared, ours) = match theirs {
            Some(theirs) => {
                let (pake, ours) = greeting::start_pake(self.code.as_ref()?, false);
                (pake.finish(theirs).ok()?, Some(ours))
            }
            None => (NO_CODE.to_vec(), None),
        };
        noise.set_psk(CODE_SLOT, &shared).ok()?;
        let message = greeting::write_noise(&mut noise, &[])?;
        let reply = Greeting::Answer { pake: ours.as_deref(), noise: &message }.write(caller.1);
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_front();
        }
        let exchange = Some(Exchange { noise, commitment, with_code: ours.is_some() });
        self.pending.push_back(Pending { caller, since: now, exchange, reply: Some(reply.clone()) });
        Some(Response::Reply(reply))
    }

    /// Nothing before the proof depends on the code, so this is the only place where a guess is tried.
    fn judge(
        &mut self,
        now: Instant,
        address: SocketAddr,
        Exchange { mut noise, commitment, with_code }: Exchange,
        proof: &[u8],
    ) -> Result<(Seal, PeerInfo), ConnectError> {
        if with_code && let Some(failure) = self.bar_guess(now, address) {
            return Err(failure);
        }
        let hash = noise.get_handshake_hash().to_vec();
        let entry = greeting::read_noise(&mut noise, proof)
            .filter(|reveal| blake3::hash(reveal) == commitment[..])
            .and_then(|reveal| {
                let key = noise.get_remote_static()?.try_into().ok()?;
                let phrase = greeting::check_phrase(&hash, &reveal);
                Some((Seal::new(noise)?, PeerInfo { key, address, knew_code: with_code, phrase }))
            });
        if entry.is_none() && with_code {
            self.guesses.spend(now, 1);
            self.guesses_from[self.guesser(address)].spend(now, 1);
        }
        entry.ok_or(if with_code { ConnectError::WrongCode } else { ConnectError::Impostor })
    }
}
