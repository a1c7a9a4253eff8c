//! The whole cave as one [`Service`]: the monitor, with password hashing, web sessions and control requests.

use std::time::Instant;

use super::control::ControlSessions;
use super::web::WebSessions;
use crate::games::cave::monitor::{HashJob, HashResult, Monitor};
use crate::platform::server::{Driver, Worker};
use crate::serve::http::{HttpRequest, RequestHead};
use crate::serve::{ClientEvent, ClientId, CommitError, Outbox, Replies, Service};

/// The monitor and all that stands between it and the driver.
pub struct CaveService {
    pub monitor: Monitor,
    pub web: WebSessions,
    control: ControlSessions,
    hasher: Worker<HashJob, HashResult>,
}

impl CaveService {
    pub fn new(monitor: Monitor, driver: &Driver) -> Self {
        let hasher = driver.spawn_worker(HashJob::run);
        Self {
            monitor,
            web: WebSessions::new(super::WebConfig::default()),
            control: ControlSessions::default(),
            hasher,
        }
    }
}

impl Service for CaveService {
    fn handle(&mut self, now: Instant, event: ClientEvent<'_>, out: &mut Outbox) {
        if !self.control.try_handle(now, event, &mut self.monitor, out) {
            self.monitor.handle(now, event, out);
        }
    }

    fn handle_stream(&mut self, now: Instant, client: ClientId, bytes: &[u8], out: &mut Outbox) -> bool {
        self.monitor.handle_stream(now, client, bytes, out)
    }

    fn wake(&mut self, now: Instant, out: &mut Outbox) {
        while let Some(result) = self.hasher.poll() {
            self.monitor.handle_hash_result(now, result, out);
        }
        self.web.check_sessions(now, &mut self.monitor, out);
        self.monitor.wake(now, out);
    }

    fn next_wake(&self) -> Option<Instant> {
        self.monitor.next_wake()
    }

    fn commit(&mut self, now: Instant, out: &mut Outbox) -> Result<(), CommitError> {
        self.web.settle_logins(now, &mut self.monitor, out);
        self.monitor.commit(now, out)?;
        self.control.write_results(&self.monitor, out);
        Ok(())
    }

    fn commit_failed(&mut self, affected: &[ClientId], out: &mut Outbox) {
        self.monitor.commit_failed(affected, out);
        self.control.write_results(&self.monitor, out);
    }

    fn after_commit(&mut self, now: Instant, replies: &mut Replies<'_>) {
        for job in self.monitor.take_hash_jobs() {
            self.hasher.submit(job);
        }
        self.web.deliver(now, replies);
    }

    fn max_body_bytes(&self, head: &RequestHead) -> usize {
        self.web.max_body_bytes(head)
    }

    fn handle_http(&mut self, now: Instant, request: HttpRequest, out: &mut Outbox) {
        self.web.handle(now, &request, &mut self.monitor, out);
    }
}
