//! A club's board as a [`Service`]: its peers, its web page, and the thread that checks runs.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use hyper::{Method, StatusCode};

use super::board::{Boards, CheckedSubmission, MapPictureCache, Outcome, Submission, render_page};
use crate::platform::server::{Driver, Worker};
use crate::serve::http::{self, HttpRequest};
use crate::serve::{ClientEvent, ClientId, CommitError, Origin, Outbox, Service};

/// A client that has asked nothing for this long gives up its place.
const IDLE_TIMEOUT: Duration = Duration::from_secs(90);

struct Client {
    ip: IpAddr,
    idle_at: Instant,
}

/// The server behind `qwar board`.
pub struct BoardService {
    boards: Boards,
    clients: BTreeMap<ClientId, Client>,
    checker: Worker<(ClientId, Box<Submission>), (ClientId, CheckedSubmission)>,
    map_picture: MapPictureCache,
    /// Lines for the operator, about the runs that have been checked.
    status_lines: Vec<String>,
}

impl BoardService {
    pub fn new(boards: Boards, driver: &Driver) -> Self {
        let checker = driver.spawn_worker(|(client, submission): (_, Box<Submission>)| (client, submission.check()));
        Self { boards, clients: BTreeMap::new(), checker, map_picture: None, status_lines: Vec::new() }
    }

    /// Takes the lines that the operator has not been shown yet.
    pub fn take_status_lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.status_lines)
    }
}

impl Service for BoardService {
    fn handle(&mut self, now: Instant, event: ClientEvent<'_>, out: &mut Outbox) {
        match event {
            ClientEvent::Connected(id, Origin::Peer { ip, .. }) => {
                self.clients.insert(id, Client { ip, idle_at: now + IDLE_TIMEOUT });
            }
            ClientEvent::Message(id, request) => {
                let Some(client) = self.clients.get_mut(&id) else { return };
                client.idle_at = now + IDLE_TIMEOUT;
                match self.boards.handle_request(now, client.ip, request) {
                    Outcome::Respond(response) => out.send(id, &response.to_bytes()),
                    Outcome::Check(submission) => self.checker.submit((id, submission)),
                }
            }
            ClientEvent::Disconnected(id) => {
                self.clients.remove(&id);
            }
            ClientEvent::Connected(id, _) | ClientEvent::LineTooLong(id) => out.close(id),
        }
    }

    fn wake(&mut self, now: Instant, out: &mut Outbox) {
        while let Some((id, checked)) = self.checker.poll() {
            let (response, status) = self.boards.finish_submission(checked);
            out.send(id, &response.to_bytes());
            self.status_lines.push(status);
        }
        for (id, _) in self.clients.extract_if(.., |_, client| client.idle_at <= now) {
            out.close(id);
        }
    }

    fn next_wake(&self) -> Option<Instant> {
        self.clients.values().map(|client| client.idle_at).min()
    }

    /// There is nothing to write: only a [`CheckedSubmission`] is accepted, and checking it has stored it.
    fn commit(&mut self, _: Instant, _: &mut Outbox) -> Result<(), CommitError> {
        Ok(())
    }

    fn handle_http(&mut self, _: Instant, request: HttpRequest, out: &mut Outbox) {
        let response = if matches!(request.head.method, Method::GET | Method::HEAD) {
            match render_page(&self.boards, request.head.uri.path(), &mut self.map_picture) {
                Some(page) => http::response(StatusCode::OK, page.content_type, page.body),
                None => http::not_found(),
            }
        } else {
            http::text_response(StatusCode::METHOD_NOT_ALLOWED, "This page can only be read.")
        };
        out.respond(request.id, response);
    }
}
