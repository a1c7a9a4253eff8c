//! The web page's server side. The page posts requests to `say`, and long-polls `hear` for reports.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use cookie::{Cookie, SameSite};
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::{Method, StatusCode};
use serde::Deserialize;

use crate::games::cave::monitor::Monitor;
use crate::games::cave::wire::{MAX_REQUEST_BYTES, Request};
use crate::net::random_bytes;
use crate::serve::http::{self, HttpRequest, HttpResponse, RequestHead, RequestId, text_response};
use crate::serve::{ClientEvent, ClientId, Outbox, Replies, Service as _};

const FILES: [(&str, &str, &[u8]); 5] = [
    ("/", "text/html; charset=utf-8", include_bytes!("../../../../res/cave/page.html")),
    ("/page.css", "text/css; charset=utf-8", include_bytes!("../../../../res/cave/page.css")),
    ("/page.js", "text/javascript; charset=utf-8", include_bytes!("../../../../res/cave/page.js")),
    ("/title.ttf", "font/ttf", include_bytes!("../../../../res/fonts/PressStart2P.ttf")),
    ("/icon.png", "image/png", include_bytes!("../../../../res/icon.png")),
];
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const COOKIE: &str = "red_thread";
const MAX_SESSIONS: usize = 2000;
/// The largest body from a page that has not logged in.
const MAX_LOGIN_BYTES: usize = 4096;
/// How much of the reports that a page has fetched is kept, in case it is reloaded.
const MAX_HISTORY_BYTES: usize = 64 << 10;
const MAX_UNFETCHED_BYTES: usize = 2 << 20;
/// Each tab has one long poll open. Beyond this many, the oldest is answered at once.
const MAX_POLLS: usize = 16;
const POLL_TIMEOUT: Duration = Duration::from_secs(25);
/// A page that has not polled for this long has dropped its connection.
const SESSION_TIMEOUT: Duration = Duration::from_secs(90);

/// The hash of a session's cookie. Sessions are looked up by it, so that the time taken says nothing of the cookie.
type SessionKey = [u8; 32];

/// The query of `hear`.
#[derive(Deserialize)]
struct PollQuery {
    /// The number of the first batch that the page lacks.
    after: usize,
}

/// A request for reports that has not been answered yet.
struct LongPoll {
    request: RequestId,
    after: usize,
    deadline: Instant,
}

/// A browser that has logged in, or is doing so.
struct Session {
    client: ClientId,
    /// Batches of reports, one JSON object a line. They are numbered from `first_batch`.
    batches: VecDeque<Vec<u8>>,
    first_batch: usize,
    batch_bytes: usize,
    /// The page has all batches before this one.
    acked_batch: usize,
    polled_at: Instant,
    polls: VecDeque<LongPoll>,
}

impl Session {
    fn next_batch(&self) -> usize {
        self.first_batch + self.batches.len()
    }

    fn push_batch(&mut self, batch: Vec<u8>) {
        self.batch_bytes += batch.len();
        self.batches.push_back(batch);
        while self.batch_bytes > MAX_HISTORY_BYTES && self.first_batch < self.acked_batch && self.batches.len() > 1 {
            self.batch_bytes -= self.batches.pop_front().map_or(0, |batch| batch.len());
            self.first_batch += 1;
        }
    }

    /// Answers a poll with the number to ask after next, and then the reports that the page lacks.
    fn poll_response(&self, after: usize) -> HttpResponse {
        let mut body = format!("{}\n", self.next_batch()).into_bytes();
        for batch in self.batches.iter().skip(after.saturating_sub(self.first_batch)) {
            body.extend_from_slice(batch);
        }
        with_page_headers(http::response(StatusCode::OK, "application/x-ndjson", body))
    }

    fn has_ended(&self, now: Instant, out: &Outbox) -> bool {
        let has_fetched_all = out.unsent_len(self.client) == 0 && self.acked_batch == self.next_batch();
        (out.is_closed(self.client) && has_fetched_all)
            || self.batch_bytes > MAX_UNFETCHED_BYTES
            || now - self.polled_at >= SESSION_TIMEOUT
    }

    fn close(self, out: &mut Outbox) {
        out.remove(self.client);
        for poll in self.polls {
            out.respond(poll.request, with_page_headers(not_logged_in()));
        }
    }
}

fn not_logged_in() -> HttpResponse {
    text_response(StatusCode::UNAUTHORIZED, "Log in first.")
}

fn with_page_headers(mut response: HttpResponse) -> HttpResponse {
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get_all(name).iter().next_back()?.to_str().ok()
}

/// Whether a post is from the cave's own page. Browsers say where a request comes from, and they let no form, nor any
/// script of another site, post JSON.
fn is_same_site(headers: &HeaderMap) -> bool {
    let from_here = match (header_text(headers, "sec-fetch-site"), header_text(headers, "origin")) {
        (Some(site), _) => site == "same-origin",
        (None, Some(origin)) => origin.split_once("://").map(|(_, host)| host) == header_text(headers, "host"),
        (None, None) => true,
    };
    from_here && header_text(headers, "content-type").is_some_and(|kind| kind.starts_with("application/json"))
}

fn session_key(headers: &HeaderMap) -> Option<SessionKey> {
    let mut cookies = Cookie::split_parse(header_text(headers, "cookie")?).flatten();
    let cookie = cookies.find(|cookie| cookie.name() == COOKIE)?;
    Some(blake3::hash(cookie.value().as_bytes()).into())
}

/// The browsers that are in the cave. Each is one client of the monitor, however many connections it uses.
pub struct WebSessions {
    /// Their order decides only who is told first, as the order of sockets does.
    sessions: HashMap<SessionKey, Session>,
    behind_proxy: bool,
}

impl WebSessions {
    pub fn new(behind_proxy: bool) -> Self {
        Self { sessions: HashMap::new(), behind_proxy }
    }

    pub fn max_body_bytes(&self, head: &RequestHead) -> usize {
        let has_session = session_key(&head.headers).is_some_and(|key| self.sessions.contains_key(&key));
        if has_session { MAX_REQUEST_BYTES } else { MAX_LOGIN_BYTES }
    }

    pub fn handle(&mut self, now: Instant, request: &HttpRequest, monitor: &mut Monitor, out: &mut Outbox) {
        let response = match (&request.head.method, request.head.uri.path()) {
            (&Method::POST, "/say") => Some(self.handle_post(now, request, monitor, out)),
            (&Method::GET, "/hear") => self.handle_poll(now, request),
            (&Method::GET | &Method::HEAD, path) => Some(match FILES.iter().find(|(name, ..)| *name == path) {
                Some(&(_, content_type, bytes)) => http::response(StatusCode::OK, content_type, bytes),
                None => http::not_found(),
            }),
            _ => Some(text_response(StatusCode::METHOD_NOT_ALLOWED, "That cannot be done to this page.")),
        };
        if let Some(response) = response {
            out.respond(request.id, with_page_headers(response));
        }
    }

    fn handle_post(
        &mut self,
        now: Instant,
        post: &HttpRequest,
        monitor: &mut Monitor,
        out: &mut Outbox,
    ) -> HttpResponse {
        if !is_same_site(&post.head.headers) {
            return text_response(StatusCode::FORBIDDEN, "Only the cave's own page may post here.");
        }
        let Ok(request) = serde_json::from_slice::<Request>(&post.body) else {
            return text_response(StatusCode::BAD_REQUEST, "That is not a request.");
        };
        let key = session_key(&post.head.headers);
        let mut response = text_response(StatusCode::ACCEPTED, "");
        let client = if matches!(request, Request::Create { .. } | Request::Connect { .. }) {
            // Each login has a new cookie, so that nobody can plant one beforehand.
            if let Some(old) = key.and_then(|key| self.sessions.remove(&key)) {
                monitor.log_out(old.client, out);
                old.close(out);
            }
            if self.sessions.len() >= MAX_SESSIONS {
                return text_response(StatusCode::SERVICE_UNAVAILABLE, "The cave is full. Try again later.");
            }
            let client = out.open();
            response.headers_mut().insert(header::SET_COOKIE, self.add_session(now, client));
            monitor.add_json_client(now, client, self.client_ip(post), out);
            client
        } else {
            let Some(session) = key.and_then(|key| self.sessions.get(&key)) else { return not_logged_in() };
            session.client
        };
        monitor.handle_request(now, client, request, out);
        response
    }

    /// Gives the new session's cookie.
    fn add_session(&mut self, now: Instant, client: ClientId) -> HeaderValue {
        let token = blake3::Hash::from(random_bytes()).to_hex();
        let session = Session {
            client,
            batches: VecDeque::new(),
            first_batch: 0,
            batch_bytes: 0,
            acked_batch: 0,
            polled_at: now,
            polls: VecDeque::new(),
        };
        self.sessions.insert(blake3::hash(token.as_bytes()).into(), session);
        let cookie = Cookie::build((COOKIE, token.as_str()))
            .http_only(true)
            .same_site(SameSite::Strict)
            .secure(self.behind_proxy);
        cookie.to_string().parse().expect("the cookie is plain ASCII")
    }

    fn client_ip(&self, request: &HttpRequest) -> IpAddr {
        let forwarded = header_text(&request.head.headers, "x-forwarded-for").filter(|_| self.behind_proxy);
        forwarded.and_then(|list| list.rsplit(',').next()?.trim().parse().ok()).unwrap_or(request.from)
    }

    /// Gives a response only to refuse the poll. [`WebSessions::deliver`] answers the rest.
    fn handle_poll(&mut self, now: Instant, request: &HttpRequest) -> Option<HttpResponse> {
        let Ok(PollQuery { after }) = serde_urlencoded::from_str(request.head.uri.query().unwrap_or_default()) else {
            return Some(text_response(StatusCode::BAD_REQUEST, "Ask for hear?after=N."));
        };
        let Some(session) = session_key(&request.head.headers).and_then(|key| self.sessions.get_mut(&key)) else {
            return Some(not_logged_in());
        };
        session.polled_at = now;
        session.acked_batch = session.acked_batch.max(after.min(session.next_batch()));
        session.polls.push_back(LongPoll { request: request.id, after, deadline: now + POLL_TIMEOUT });
        None
    }

    /// Takes each session's reports, and answers the polls that have something new or have waited long enough.
    pub fn deliver(&mut self, now: Instant, replies: &mut Replies<'_>) {
        for session in self.sessions.values_mut() {
            if !replies.unsent(session.client).is_empty() {
                session.push_batch(replies.take(session.client));
            }
            let mut polls = std::mem::take(&mut session.polls);
            let excess = polls.len().saturating_sub(MAX_POLLS);
            for poll in polls.range_mut(..excess) {
                poll.deadline = now;
            }
            polls.retain(|poll| {
                let is_due = poll.after != session.next_batch() || poll.deadline <= now;
                if is_due {
                    replies.respond(poll.request, session.poll_response(poll.after));
                }
                !is_due
            });
            session.polls = polls;
        }
    }

    /// Disconnects the sessions that are over, silent or too far behind.
    pub fn remove_ended(&mut self, now: Instant, monitor: &mut Monitor, out: &mut Outbox) {
        let ended: Vec<_> = self.sessions.extract_if(|_, session| session.has_ended(now, out)).collect();
        for (_, session) in ended {
            monitor.handle(now, ClientEvent::Disconnected(session.client), out);
            session.close(out);
        }
    }
}
