//! The replies that a service has written, and the commit that releases them.

use std::time::Instant;

use hyper::StatusCode;
use slab::Slab;

use super::Service;
use super::http::{HttpResponse, RequestId, text_response};

/// The identifier of a client. It never stands for two, so it is safe to keep after its client has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClientId {
    serial: u32,
    slot: u32,
}

impl ClientId {
    /// A small number that no other present client has, to index tables with.
    pub(crate) fn slot(self) -> usize {
        self.slot as usize
    }
}

/// How soon a reply must go out. Whatever was written to the same client before it goes with it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    /// At the end of this turn.
    AtOnce,
    /// More is soon to follow, so a driver under heavy load may wait and send it all at once.
    Batched,
    /// The client is not waiting for it, and more follows in a moment. It waits for that at any load.
    Held,
}

impl Urgency {
    const ALL: [Self; 3] = [Self::AtOnce, Self::Batched, Self::Held];
}

/// One client's unsent bytes.
#[derive(Default)]
struct Queue {
    serial: u32,
    bytes: Vec<u8>,
    /// The transaction that last wrote here, and the length of `bytes` before it did.
    transaction: u64,
    committed_len: usize,
    /// Which lists of recipients it is in, by [`Urgency`].
    is_listed: [bool; Urgency::ALL.len()],
    closed: bool,
}

/// The buffers to which a service writes its replies. They can be read only through [`Outbox::commit`].
#[derive(Default)]
pub struct Outbox {
    queues: Slab<Queue>,
    last_serial: u32,
    /// The number of commits so far.
    commits: u64,
    /// The clients that have been written to, by [`Urgency`].
    recipients: [Vec<ClientId>; Urgency::ALL.len()],
    responses: Vec<(RequestId, HttpResponse)>,
    /// How many of `responses` are from before the last commit.
    committed_responses: usize,
    /// Takes what is written to clients that are gone.
    sink: Vec<u8>,
}

impl Outbox {
    /// Adds a client.
    pub fn open(&mut self) -> ClientId {
        self.last_serial = self.last_serial.wrapping_add(1);
        let slot = self.queues.insert(Queue { serial: self.last_serial, ..Queue::default() });
        ClientId { serial: self.last_serial, slot: slot as u32 }
    }

    /// Frees a client's slot, after the service has handled its disconnection.
    pub fn remove(&mut self, client: ClientId) {
        if self.queue(client).is_some() {
            self.queues.remove(client.slot());
        }
    }

    /// The buffer to append this client's reply to.
    pub(crate) fn to(&mut self, client: ClientId) -> &mut Vec<u8> {
        self.buffer(client, Urgency::AtOnce)
    }

    /// As [`Outbox::to`], for a reply that is [`Urgency::Batched`].
    pub(crate) fn batched(&mut self, client: ClientId) -> &mut Vec<u8> {
        self.buffer(client, Urgency::Batched)
    }

    /// Appends to this client's reply.
    pub fn send(&mut self, client: ClientId, bytes: &[u8]) {
        self.to(client).extend_from_slice(bytes);
    }

    /// Queues the response to an HTTP request.
    pub(crate) fn respond(&mut self, request: RequestId, response: HttpResponse) {
        self.responses.push((request, response));
    }

    /// Disconnects a client once its replies have been sent. No more messages come from it.
    pub fn close(&mut self, client: ClientId) {
        // This lists the client, so that the driver notices.
        self.to(client);
        if let Some(queue) = self.queue_mut(client) {
            queue.closed = true;
        }
    }

    /// Whether the client is closed or gone.
    pub fn is_closed(&self, client: ClientId) -> bool {
        self.queue(client).is_none_or(|queue| queue.closed)
    }

    /// How many bytes are waiting to be sent to this client.
    pub(crate) fn unsent_len(&self, client: ClientId) -> usize {
        self.queue(client).map_or(0, |queue| queue.bytes.len())
    }

    /// Whether any replies are waiting for a later turn.
    pub(crate) fn has_recipients(&self) -> bool {
        self.recipients.iter().any(|clients| !clients.is_empty())
    }

    /// Has the service store its changes, and then releases the replies. If storing fails, all replies since the last
    /// commit are discarded first, and what is released is the service's notice of the failure.
    pub fn commit(&mut self, now: Instant, service: &mut dyn Service) -> Replies<'_> {
        if service.commit(now, self).is_err() {
            let affected = self.roll_back();
            service.commit_failed(&affected, self);
        }
        self.commits += 1;
        self.committed_responses = self.responses.len();
        let mut replies = Replies(self);
        service.after_commit(now, &mut replies);
        replies
    }

    /// Discards what was written since the last commit, and gives the clients for whom there was something.
    fn roll_back(&mut self) -> Vec<ClientId> {
        for (_, response) in &mut self.responses[self.committed_responses..] {
            *response = text_response(StatusCode::SERVICE_UNAVAILABLE, "The server cannot save. Try again later.");
        }
        let mut affected = Vec::new();
        for (slot, queue) in &mut self.queues {
            if queue.transaction > self.commits {
                queue.bytes.truncate(queue.committed_len);
                affected.push(ClientId { serial: queue.serial, slot: slot as u32 });
            }
        }
        affected
    }

    fn queue(&self, client: ClientId) -> Option<&Queue> {
        self.queues.get(client.slot()).filter(|queue| queue.serial == client.serial)
    }

    fn queue_mut(&mut self, client: ClientId) -> Option<&mut Queue> {
        self.queues.get_mut(client.slot()).filter(|queue| queue.serial == client.serial)
    }

    /// As [`Outbox::to`], for a reply of any urgency.
    pub(crate) fn buffer(&mut self, client: ClientId, urgency: Urgency) -> &mut Vec<u8> {
        let queue = self.queues.get_mut(client.slot()).filter(|queue| queue.serial == client.serial && !queue.closed);
        let Some(queue) = queue else {
            self.sink.clear();
            return &mut self.sink;
        };
        if queue.transaction <= self.commits {
            queue.transaction = self.commits + 1;
            queue.committed_len = queue.bytes.len();
        }
        if !std::mem::replace(&mut queue.is_listed[urgency as usize], true) {
            self.recipients[urgency as usize].push(client);
        }
        &mut queue.bytes
    }
}

/// The replies that a commit has released. It borrows the outbox, so no new reply can be written while it exists.
pub struct Replies<'a>(&'a mut Outbox);

impl Replies<'_> {
    /// The bytes that are waiting to be sent to this client.
    pub(crate) fn unsent(&self, client: ClientId) -> &[u8] {
        self.0.queue(client).map_or(&[], |queue| &queue.bytes)
    }

    /// The memory that a client's unsent bytes take.
    pub(crate) fn held_bytes(&self, client: ClientId) -> usize {
        self.0.queue(client).map_or(0, |queue| if queue.bytes.is_empty() { 0 } else { queue.bytes.capacity() })
    }

    /// Removes and returns all of a client's unsent bytes.
    pub fn take(&mut self, client: ClientId) -> Vec<u8> {
        self.0.queue_mut(client).map(|queue| std::mem::take(&mut queue.bytes)).unwrap_or_default()
    }

    /// Removes the first `count` of a client's unsent bytes.
    pub(crate) fn consume(&mut self, client: ClientId, count: usize) {
        const MAX_KEPT_CAPACITY: usize = 4096;
        let Some(queue) = self.0.queue_mut(client) else { return };
        queue.bytes.drain(..count);
        if queue.bytes.is_empty() && queue.bytes.capacity() > MAX_KEPT_CAPACITY {
            queue.bytes = Vec::new();
        }
    }

    /// Whether the client is closed or gone.
    pub fn is_closed(&self, client: ClientId) -> bool {
        self.0.is_closed(client)
    }

    /// Appends to `clients` those that were closed since the last call, or were sent anything as urgent as `least`.
    pub(crate) fn drain_recipients(&mut self, least: Urgency, clients: &mut Vec<ClientId>) {
        for urgency in Urgency::ALL.into_iter().filter(|&urgency| urgency <= least) {
            let first = clients.len();
            clients.append(&mut self.0.recipients[urgency as usize]);
            for &client in &clients[first..] {
                if let Some(queue) = self.0.queue_mut(client) {
                    queue.is_listed[urgency as usize] = false;
                }
            }
        }
    }

    /// Queues an HTTP response that is made of committed replies.
    pub(crate) fn respond(&mut self, request: RequestId, response: HttpResponse) {
        self.0.responses.push((request, response));
        self.0.committed_responses += 1;
    }

    /// Removes the HTTP responses.
    pub(crate) fn drain_responses(&mut self) -> impl Iterator<Item = (RequestId, HttpResponse)> {
        self.0.committed_responses = 0;
        self.0.responses.drain(..)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::serve::{ClientEvent, CommitError};

    struct Disk(Result<(), CommitError>);

    impl Service for Disk {
        fn handle(&mut self, _: Instant, _: ClientEvent<'_>, _: &mut Outbox) {}

        fn wake(&mut self, _: Instant, _: &mut Outbox) {}

        fn next_wake(&self) -> Option<Instant> {
            None
        }

        fn commit(&mut self, _: Instant, _: &mut Outbox) -> Result<(), CommitError> {
            self.0
        }

        fn commit_failed(&mut self, affected: &[ClientId], out: &mut Outbox) {
            for &client in affected {
                out.send(client, b"failed");
            }
        }
    }

    #[test]
    fn a_held_reply_goes_out_ahead_of_the_next_urgent_one_or_when_all_are_released() {
        let (mut out, now) = (Outbox::default(), Instant::now());
        let (ann, bob) = (out.open(), out.open());
        let recipients = |out: &mut Outbox, least| {
            let mut clients = Vec::new();
            out.commit(now, &mut Disk(Ok(()))).drain_recipients(least, &mut clients);
            clients
        };
        out.buffer(ann, Urgency::Held).extend(b"first, ");
        out.buffer(bob, Urgency::Held).extend(b"alone");
        assert_eq!(recipients(&mut out, Urgency::Batched), []);
        out.send(ann, b"second");
        assert_eq!(recipients(&mut out, Urgency::Batched), [ann]);
        assert_eq!(out.commit(now, &mut Disk(Ok(()))).take(ann), b"first, second");
        assert!(out.has_recipients() && recipients(&mut out, Urgency::Held).contains(&bob) && !out.has_recipients());
    }

    #[test]
    fn a_failed_commit_discards_its_own_replies_and_no_others() {
        let (mut out, now) = (Outbox::default(), Instant::now());
        let (ann, bob) = (out.open(), out.open());
        out.send(ann, b"half sent, ");
        out.send(bob, b"saved");
        out.commit(now, &mut Disk(Ok(()))).consume(ann, 5);
        out.send(ann, b"not saved");
        out.respond(RequestId { connection: 0, serial: 1 }, text_response(StatusCode::OK, "not saved"));
        let mut replies = out.commit(now, &mut Disk(Err(CommitError)));
        assert_eq!([replies.take(ann), replies.take(bob)], [&b"sent, failed"[..], b"saved"]);
        assert_eq!(replies.drain_responses().next().unwrap().1.status(), StatusCode::SERVICE_UNAVAILABLE);
    }
}
