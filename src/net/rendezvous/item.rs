//! The two items that a room has in the DHT, and the requests by which they are read and written.

use std::time::{Duration, Instant};

/// Which of a room's items is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemName {
    Host,
    Guests,
}

impl ItemName {
    /// The salt that tells it from the other, as in BEP 44.
    pub fn salt(self) -> &'static [u8] {
        match self {
            Self::Host => b"host",
            Self::Guests => b"guests",
        }
    }
}

/// Something for the DHT client to do. There is at most one at a time for each item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DhtRequest {
    Read,
    Write { value: Vec<u8>, sequence: i64 },
}

/// What has come of a [`DhtRequest`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DhtReply {
    /// One node's copy. Copies differ.
    Copy {
        value: Vec<u8>,
        sequence: i64,
    },
    /// The read is over. `was_answered` is false if no node at all replied.
    Read {
        was_answered: bool,
    },
    Written {
        was_stored: bool,
    },
}

/// The schedule of requests for one item.
#[derive(Default)]
pub(super) struct Item {
    /// The request that has yet to be taken.
    pub request: Option<DhtRequest>,
    is_busy: bool,
    read_began: Option<Instant>,
    /// Whether the last request was a read that some node answered, so that a write may follow.
    is_fresh: bool,
    /// The highest sequence number that has been seen.
    pub sequence: i64,
    /// How many reads in a row no node has answered.
    pub unanswered_reads: u32,
    pub answered_reads: u32,
}

impl Item {
    /// Begins a read, unless the last began less than `interval` ago. Returns whether it did.
    pub fn read_every(&mut self, now: Instant, interval: Duration) -> bool {
        let is_due = !self.is_busy && self.read_began.is_none_or(|began| now >= began + interval);
        if is_due {
            self.read_began = Some(now);
            self.begin(DhtRequest::Read);
        }
        is_due
    }

    pub fn can_write(&self) -> bool {
        self.is_fresh
    }

    pub fn write(&mut self, value: Vec<u8>) {
        self.sequence = self.sequence.saturating_add(1);
        self.begin(DhtRequest::Write { value, sequence: self.sequence });
    }

    fn begin(&mut self, request: DhtRequest) {
        self.request = Some(request);
        self.is_busy = true;
        self.is_fresh = false;
    }

    pub fn handle(&mut self, reply: &DhtReply) {
        match *reply {
            DhtReply::Copy { sequence, .. } => self.sequence = self.sequence.max(sequence),
            DhtReply::Read { was_answered } => {
                self.is_busy = false;
                self.is_fresh = was_answered;
                self.unanswered_reads = if was_answered { 0 } else { self.unanswered_reads + 1 };
                self.answered_reads += u32::from(was_answered);
            }
            DhtReply::Written { .. } => self.is_busy = false,
        }
    }

    /// Forgets the request under way, whose client is gone.
    pub fn abandon(&mut self) {
        self.request = None;
        self.is_busy = false;
        self.is_fresh = false;
    }
}
