//! Learning from STUN servers which outside address the router gives the game's socket.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use stun_types::attribute::XorMappedAddress;
use stun_types::message::{BINDING, Message, MessageWrite, MessageWriteExt, MessageWriteVec, TransactionId};

use super::{Nat, Outbox};

const RESEND_INTERVAL: Duration = Duration::from_millis(250);
/// How long the servers are waited for. A card is then made without them.
const ROUND_TIME: Duration = Duration::from_millis(1500);

/// One server, and what it said.
struct Query {
    server: SocketAddr,
    /// The request that is waiting for its answer.
    pending: Option<(TransactionId, Vec<u8>)>,
    mapped: Option<SocketAddr>,
}

/// The socket's outside address. Asking for it again also keeps the router from forgetting it.
#[derive(Default)]
pub(super) struct Mapping {
    queries: Vec<Query>,
    round_began: Option<Instant>,
    resend_at: Option<Instant>,
    answered_at: Option<Instant>,
    /// Whether a round has ended since [`Mapping::invalidate`].
    is_settled: bool,
}

impl Mapping {
    pub fn new(servers: &[SocketAddr]) -> Self {
        Self {
            queries: servers.iter().map(|&server| Query { server, pending: None, mapped: None }).collect(),
            ..Self::default()
        }
    }

    /// Asks again at once, since what is known may be old.
    pub fn invalidate(&mut self) {
        self.round_began = None;
        self.is_settled = false;
    }

    /// Asks every server once each `interval`, and repeats what is unanswered.
    pub fn update(&mut self, now: Instant, interval: Duration, outbox: &mut Outbox) {
        if self.round_began.is_none_or(|began| now >= began + interval) {
            self.round_began = Some(now);
            self.resend_at = Some(now);
            for query in &mut self.queries {
                let request = Message::builder_request(BINDING, MessageWriteVec::new());
                query.pending = Some((request.transaction_id(), request.finish()));
            }
        }
        let is_late = self.round_began.is_some_and(|began| now >= began + ROUND_TIME);
        if is_late || self.queries.iter().all(|query| query.pending.is_none()) {
            self.is_settled = true;
            self.resend_at = None;
        }
        if self.resend_at.is_some_and(|resend_at| now >= resend_at) {
            self.resend_at = Some(now + RESEND_INTERVAL);
            for query in &self.queries {
                if let Some((_, request)) = &query.pending {
                    outbox.send(query.server, request.clone());
                }
            }
        }
    }

    /// Returns whether the datagram was a server's answer.
    pub fn handle_datagram(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) -> bool {
        let Some(query) = self.queries.iter_mut().find(|query| query.server == from) else { return false };
        let Ok(reply) = Message::from_bytes(datagram) else { return false };
        let Some((id, _)) = query.pending.take_if(|(id, _)| *id == reply.transaction_id()) else { return false };
        if let Ok(mapped) = reply.attribute::<XorMappedAddress>() {
            let before = query.mapped.replace(mapped.addr(id));
            self.answered_at = Some(now);
            if before.is_some_and(|before| before != mapped.addr(id)) {
                // What the others said was of the old mapping.
                for other in self.queries.iter_mut().filter(|other| other.pending.is_some()) {
                    other.mapped = None;
                }
                self.is_settled = false;
            }
        }
        true
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub fn answered_at(&self) -> Option<Instant> {
        self.answered_at
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.queries.iter().find_map(|query| query.mapped)
    }

    pub fn nat(&self) -> Nat {
        match self.address() {
            None => Nat::Unknown,
            Some(first) if self.queries.iter().filter_map(|query| query.mapped).all(|mapped| mapped == first) => {
                Nat::Cone
            }
            Some(_) => Nat::Symmetric,
        }
    }
}
