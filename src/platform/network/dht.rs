//! The BitTorrent DHT client. It has a thread and a socket of its own, and is polled here without waiting.

use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use anyhow::{Context as _, Result};
use futures_lite::{Stream, StreamExt, stream};
use mainline::async_dht::AsyncDht;
use mainline::{Dht, MutableItem, SigningKey};

use crate::net::rendezvous::{DhtReply, DhtRequest, ItemName, SlotKeys};

/// A look-up ends only when its dead nodes have timed out, so this is shorter than the usual two seconds.
const REQUEST_TIMEOUT: Duration = Duration::from_millis(1000);

type Replies = Pin<Box<dyn Stream<Item = DhtReply> + Send>>;

/// A DHT node that reads and writes one room's items. Dropping it ends all its traffic.
pub struct DhtClient {
    dht: AsyncDht,
    key: SigningKey,
    under_way: Vec<(ItemName, Replies)>,
}

impl DhtClient {
    /// Starts a node that knows only `bootstrap` at first. It blocks briefly.
    pub fn start(bootstrap: &[SocketAddr], keys: &SlotKeys) -> Result<Self> {
        let dht = Dht::builder().bootstrap(bootstrap).port(0).request_timeout(REQUEST_TIMEOUT).build();
        let dht = dht.context("cannot open a socket for the DHT")?.as_async();
        Ok(Self { dht, key: SigningKey::from_bytes(&keys.signing_key()), under_way: Vec::new() })
    }

    pub fn request(&mut self, name: ItemName, request: DhtRequest) {
        let replies = match request {
            DhtRequest::Read => {
                let read = self.dht.get_mutable_detailed(self.key.verifying_key().as_bytes(), Some(name.salt()), None);
                let copies =
                    read.items.map(|item| DhtReply::Copy { value: item.value().to_vec(), sequence: item.seq() });
                let end = async { DhtReply::Read { was_answered: read.outcome.recv().await.valid_responses() > 0 } };
                copies.chain(stream::once_future(end)).boxed()
            }
            DhtRequest::Write { value, sequence } => {
                let item = MutableItem::new(self.key.clone(), &value, sequence, Some(name.salt()));
                let dht = self.dht.clone();
                let end = async move {
                    let outcome = dht.put_mutable(item, None).await;
                    log::debug!("writing {name:?} {sequence}: {outcome:?}");
                    DhtReply::Written { was_stored: outcome.is_ok() }
                };
                stream::once_future(end).boxed()
            }
        };
        self.under_way.push((name, replies));
    }

    /// Calls `handle` with each reply that has come.
    pub fn poll(&mut self, mut handle: impl FnMut(ItemName, DhtReply)) {
        let mut context = Context::from_waker(Waker::noop());
        self.under_way.retain_mut(|(name, replies)| {
            loop {
                match replies.as_mut().poll_next(&mut context) {
                    Poll::Ready(Some(reply)) => handle(*name, reply),
                    Poll::Ready(None) => return false,
                    Poll::Pending => return true,
                }
            }
        });
    }
}
