//! A club's board as a [`Service`]: its peers, its web page, and the thread that checks runs.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use hyper::header::HOST;
use hyper::http::uri::Authority;
use hyper::{Method, StatusCode};

use super::Week;
use super::board::{Boards, CheckedSubmission, Outcome, Site, Submission};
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
    site: Site,
}

impl BoardService {
    /// `port` is the UDP port on which games reach it.
    pub fn new(boards: Boards, port: u16, driver: &Driver) -> Self {
        let checker = driver.spawn_worker(|(client, submission): (_, Box<Submission>)| (client, submission.check()));
        Self { boards, clients: BTreeMap::new(), checker, site: Site::new(port) }
    }

    /// Takes the lines that the operator has not been shown yet.
    pub fn take_status_lines(&mut self) -> Vec<String> {
        self.boards.take_log()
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
                self.boards.set_week(Week::now());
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
            out.send(id, &self.boards.finish_submission(checked).to_bytes());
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
            let named = request.head.headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
            let host = named.as_ref().map_or("ADDRESS", Authority::host);
            self.boards.set_week(Week::now());
            match self.site.render(&mut self.boards, host, request.head.uri.path()) {
                Some(page) if page.is_error => {
                    http::response(StatusCode::SERVICE_UNAVAILABLE, page.content_type, page.body)
                }
                Some(page) => http::response(StatusCode::OK, page.content_type, page.body),
                None => http::not_found(),
            }
        } else {
            http::text_response(StatusCode::METHOD_NOT_ALLOWED, "This page can only be read.")
        };
        out.respond(request.id, response);
    }
}
