//! The web page's server side. The page posts requests to `say`, and long-polls `hear` for reports.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use cookie::{Cookie, SameSite};
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::{Method, StatusCode};
use serde::Deserialize;

use super::web_guard::{WebConfig, header_text, is_same_site};
use crate::games::cave::monitor::{LoginState, Monitor};
use crate::games::cave::wire::{MAX_REQUEST_BYTES, Report, Request, parse_reports};
use crate::net::random_bytes;
use crate::serve::http::{self, HttpRequest, HttpResponse, RequestHead, RequestId, text_response};
use crate::serve::{ClientEvent, ClientId, Outbox, Replies, Service as _};

const FILES: [(&str, &str, &[u8]); 7] = [
    ("/", "text/html; charset=utf-8", include_bytes!("../../../../res/cave/page.html")),
    ("/page.css", "text/css; charset=utf-8", include_bytes!("../../../../res/cave/page.css")),
    ("/page.js", "text/javascript; charset=utf-8", include_bytes!("../../../../res/cave/page.js")),
    ("/editor.js", "text/javascript; charset=utf-8", include_bytes!("../../../../res/cave/editor.js")),
    ("/manual.html", "text/html; charset=utf-8", include_bytes!(concat!(env!("OUT_DIR"), "/cave-manual.html"))),
    ("/title.ttf", "font/ttf", include_bytes!("../../../../res/fonts/PressStart2P.ttf")),
    ("/icon.png", "image/png", include_bytes!("../../../../res/icon.png")),
];
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const COOKIE: &str = "red_thread";
const MAX_SESSIONS: usize = 2000;
/// The largest body from a page that has not logged in.
const MAX_LOGIN_BYTES: usize = 4096;
/// How much of the reports that a page has fetched is kept, in case it is reloaded.
const MAX_HISTORY_BYTES: usize = 16 << 10;
/// Of reports that are not fetched yet, for one page and for all. Beyond this the oldest are lost, and nobody is logged out.
const MAX_UNFETCHED_BYTES: usize = 1 << 20;
const MAX_BYTES_IN_ALL: usize = 12 << 20;
/// Each tab has one long poll open. Beyond this many, the oldest is answered at once.
const MAX_POLLS: usize = 8;
const POLL_TIMEOUT: Duration = Duration::from_secs(25);
/// The player of a page that has not listened for this long, as when its tab is suspended, is out of harm's way.
const AWAY_AFTER: Duration = Duration::from_secs(20);
/// For so long the last reports of a session that has ended wait to be fetched.
const ENDED_TIMEOUT: Duration = Duration::from_secs(90);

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

/// A post with a name and a password, which is answered once they are checked.
struct Login {
    request: RequestId,
    client: ClientId,
    /// The session that the browser has already. It is untouched unless this login succeeds.
    old: Option<SessionKey>,
    state: LoginState,
}

/// A browser that has logged in.
struct Session {
    client: ClientId,
    /// Tells a page that its browser's cookie now stands for another session.
    serial: u32,
    is_away: bool,
    /// Batches of reports, one JSON object a line. They are numbered from `first_batch`.
    batches: VecDeque<Vec<u8>>,
    first_batch: usize,
    batch_bytes: usize,
    /// The page has all batches before this one.
    acked_batch: usize,
    /// When the page was last known to be listening.
    polled_at: Instant,
    polls: VecDeque<LongPoll>,
}

impl Session {
    fn next_batch(&self) -> usize {
        self.first_batch + self.batches.len()
    }

    fn push_batch(&mut self, mut batch: Vec<u8>) {
        batch.shrink_to_fit();
        self.batch_bytes += batch.len();
        self.batches.push_back(batch);
        while self.batches.len() > 1
            && self.batch_bytes
                > if self.first_batch < self.acked_batch { MAX_HISTORY_BYTES } else { MAX_UNFETCHED_BYTES }
        {
            self.pop_batch();
        }
    }

    /// Gives the bytes that it frees.
    fn pop_batch(&mut self) -> usize {
        let bytes = self.batches.pop_front().map_or(0, |batch| batch.len());
        self.batch_bytes -= bytes;
        self.first_batch += 1;
        bytes
    }

    /// Answers a poll with the number to ask after next, and then the reports that the page lacks.
    fn poll_response(&self, after: usize) -> HttpResponse {
        let mut body = format!("{}\n", self.next_batch()).into_bytes();
        for batch in self.batches.iter().skip(after.saturating_sub(self.first_batch)) {
            body.extend_from_slice(batch);
        }
        let mut response = with_page_headers(http::response(StatusCode::OK, "application/x-ndjson", body));
        response.headers_mut().insert("x-session", self.serial.into());
        response
    }

    fn has_ended(&self, now: Instant, out: &Outbox) -> bool {
        let has_fetched_all = out.unsent_len(self.client) == 0 && self.acked_batch == self.next_batch();
        out.is_closed(self.client) && (has_fetched_all || now - self.polled_at >= ENDED_TIMEOUT)
    }

    /// Notes that the page is there.
    fn hear_from_page(&mut self, now: Instant, monitor: &mut Monitor, out: &mut Outbox) {
        self.polled_at = now;
        if std::mem::take(&mut self.is_away) {
            monitor.set_away(self.client, false, out);
        }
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

fn session_key(headers: &HeaderMap) -> Option<SessionKey> {
    let mut cookies = Cookie::split_parse(header_text(headers, "cookie")?).flatten();
    let cookie = cookies.find(|cookie| cookie.name() == COOKIE)?;
    Some(blake3::hash(cookie.value().as_bytes()).into())
}

/// The browsers that are in the cave. Each is one client of the monitor, however many connections it uses.
pub struct WebSessions {
    /// Their order decides only who is told first, as the order of sockets does.
    sessions: HashMap<SessionKey, Session>,
    logins: Vec<Login>,
    /// The clients of logins that have been answered with a refusal.
    refused: Vec<ClientId>,
    config: WebConfig,
}

impl WebSessions {
    pub fn new(config: WebConfig) -> Self {
        Self { sessions: HashMap::new(), logins: Vec::new(), refused: Vec::new(), config }
    }

    pub fn max_body_bytes(&self, head: &RequestHead) -> usize {
        let has_session = session_key(&head.headers).is_some_and(|key| self.sessions.contains_key(&key));
        if has_session { MAX_REQUEST_BYTES } else { MAX_LOGIN_BYTES }
    }

    pub fn handle(&mut self, now: Instant, request: &HttpRequest, monitor: &mut Monitor, out: &mut Outbox) {
        let response = match (&request.head.method, request.head.uri.path()) {
            _ if !self.config.is_own_host(&request.head.headers) => Some(text_response(
                StatusCode::MISDIRECTED_REQUEST,
                "This cave does not go by that name. Its keeper can allow it with --host-name.",
            )),
            (&Method::POST, "/say") => self.handle_post(now, request, monitor, out),
            (&Method::GET, "/hear") => self.handle_poll(now, request, monitor, out),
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

    /// Gives no response to a login. [`WebSessions::deliver`] does, once its password is checked.
    fn handle_post(
        &mut self,
        now: Instant,
        post: &HttpRequest,
        monitor: &mut Monitor,
        out: &mut Outbox,
    ) -> Option<HttpResponse> {
        if !is_same_site(&post.head.headers) {
            return Some(text_response(StatusCode::FORBIDDEN, "Only the cave's own page may post here."));
        }
        let Ok(request) = serde_json::from_slice::<Request>(&post.body) else {
            return Some(text_response(StatusCode::BAD_REQUEST, "That is not a request."));
        };
        let key = session_key(&post.head.headers);
        if matches!(request, Request::Create { .. } | Request::Connect { .. }) {
            if self.sessions.len() >= MAX_SESSIONS {
                return Some(text_response(StatusCode::SERVICE_UNAVAILABLE, "The cave is full. Try again later."));
            }
            let client = out.open();
            monitor.add_json_client(now, client, self.config.client_ip(post), out);
            monitor.handle_request(now, client, request, out);
            self.logins.push(Login { request: post.id, client, old: key, state: LoginState::Waiting });
            return None;
        }
        let session = key.and_then(|key| self.sessions.get_mut(&key));
        // A tab that still shows one player must not act for the next.
        let serial = header_text(&post.head.headers, "x-session").and_then(|serial| serial.parse::<u32>().ok());
        let Some(session) =
            session.filter(|it| !out.is_closed(it.client) && serial.is_none_or(|serial| serial == it.serial))
        else {
            return Some(not_logged_in());
        };
        session.hear_from_page(now, monitor, out);
        monitor.handle_request(now, session.client, request, out);
        Some(text_response(StatusCode::ACCEPTED, ""))
    }

    /// Finds out which logins have succeeded or failed. It comes before the commit, since it may log a player out.
    pub fn settle_logins(&mut self, now: Instant, monitor: &mut Monitor, out: &mut Outbox) {
        for client in self.refused.drain(..) {
            monitor.handle(now, ClientEvent::Disconnected(client), out);
            out.remove(client);
        }
        for login in &mut self.logins {
            login.state = monitor.login_state(login.client);
            if login.state == LoginState::In
                && let Some(old) = login.old.and_then(|key| self.sessions.get(&key))
            {
                monitor.log_out(old.client, out);
            }
        }
    }

    fn answer_logins(&mut self, now: Instant, replies: &mut Replies<'_>) {
        let settled: Vec<Login> = self.logins.extract_if(.., |login| login.state != LoginState::Waiting).collect();
        for Login { request, client, state, .. } in settled {
            let response = if state == LoginState::In {
                // Each login has a new cookie, so that nobody can plant one beforehand.
                let mut response = text_response(StatusCode::ACCEPTED, "");
                response.headers_mut().insert(header::SET_COOKIE, self.add_session(now, client));
                response
            } else {
                self.refused.push(client);
                let reason = parse_reports(&replies.take(client)).find_map(|report| match report {
                    Report::Text(_, text) => Some(text),
                    _ => None,
                });
                http::response(StatusCode::FORBIDDEN, "text/plain; charset=utf-8", reason.unwrap_or_default())
            };
            replies.respond(request, with_page_headers(response));
        }
    }

    /// Gives the new session's cookie.
    fn add_session(&mut self, now: Instant, client: ClientId) -> HeaderValue {
        let token = blake3::Hash::from(random_bytes()).to_hex();
        let session = Session {
            client,
            serial: u32::from_le_bytes(random_bytes()),
            is_away: false,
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
            .secure(self.config.behind_proxy);
        cookie.to_string().parse().expect("the cookie is plain ASCII")
    }

    /// Gives a response only to refuse the poll. [`WebSessions::deliver`] answers the rest.
    fn handle_poll(
        &mut self,
        now: Instant,
        request: &HttpRequest,
        monitor: &mut Monitor,
        out: &mut Outbox,
    ) -> Option<HttpResponse> {
        let Ok(PollQuery { after }) = serde_urlencoded::from_str(request.head.uri.query().unwrap_or_default()) else {
            return Some(text_response(StatusCode::BAD_REQUEST, "Ask for hear?after=N."));
        };
        let Some(session) = session_key(&request.head.headers).and_then(|key| self.sessions.get_mut(&key)) else {
            return Some(not_logged_in());
        };
        session.hear_from_page(now, monitor, out);
        session.acked_batch = session.acked_batch.max(after.min(session.next_batch()));
        session.polls.push_back(LongPoll { request: request.id, after, deadline: now + POLL_TIMEOUT });
        None
    }

    /// Takes each session's reports, and answers the polls that have something new or have waited long enough.
    pub fn deliver(&mut self, now: Instant, replies: &mut Replies<'_>) {
        self.answer_logins(now, replies);
        let mut bytes_in_all = 0;
        for session in self.sessions.values_mut() {
            if !replies.unsent(session.client).is_empty() {
                session.push_batch(replies.take(session.client));
            }
            bytes_in_all += session.batch_bytes;
            if !session.polls.is_empty() {
                session.polled_at = now;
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
        while bytes_in_all > MAX_BYTES_IN_ALL
            && let Some(largest) = self.sessions.values_mut().max_by_key(|session| session.batch_bytes)
        {
            let half = largest.batch_bytes / 2;
            while largest.batch_bytes > half {
                bytes_in_all -= largest.pop_batch();
            }
        }
    }

    /// Forgets the sessions that are over, and takes the players of silent pages out of harm's way.
    pub fn check_sessions(&mut self, now: Instant, monitor: &mut Monitor, out: &mut Outbox) {
        let ended: Vec<_> = self.sessions.extract_if(|_, session| session.has_ended(now, out)).collect();
        for (_, session) in ended {
            session.close(out);
        }
        for session in self.sessions.values_mut().filter(|it| !it.is_away && now - it.polled_at >= AWAY_AFTER) {
            session.is_away = true;
            monitor.set_away(session.client, true, out);
        }
    }
}
