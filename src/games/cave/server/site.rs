//! The web page's server side. The page posts requests to `say`, and keeps a question open at `hear` for reports.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::rc::Rc;
use std::time::{Duration, Instant};

use cookie::{Cookie, SameSite};
use http_body_util::{BodyExt as _, Limited};
use hyper::body::Incoming;
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::{Method, StatusCode};
use serde::Deserialize;
use tokio::sync::Notify;

use super::keep::Keep;
use crate::games::cave::wire::{MAX_REQUEST_BYTES, Request};
use crate::net::random_bytes;
use crate::platform::web::{self, Page};
use crate::serve::{ClientEvent, ClientId, Service as _};

const FILES: [(&str, &str, &[u8]); 5] = [
    ("/", "text/html; charset=utf-8", include_bytes!("../../../../res/cave/page.html")),
    ("/page.css", "text/css; charset=utf-8", include_bytes!("../../../../res/cave/page.css")),
    ("/page.js", "text/javascript; charset=utf-8", include_bytes!("../../../../res/cave/page.js")),
    ("/title.ttf", "font/ttf", include_bytes!("../../../../res/fonts/PressStart2P.ttf")),
    ("/icon.png", "image/png", include_bytes!("../../../../res/icon.png")),
];
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const COOKIE: &str = "red_thread";
const MAX_VISITORS: usize = 2000;
/// Of reports kept for a page that is reloaded. Those not yet fetched may come to `MAX_UNHEARD_BYTES`.
const MAX_KEPT_BYTES: usize = 64 << 10;
const MAX_UNHEARD_BYTES: usize = 2 << 20;
const HOLD_QUESTION: Duration = Duration::from_secs(25);
const BODY_TIME: Duration = Duration::from_secs(20);
/// A page that has asked nothing for this long has dropped its connection.
const SILENCE: Duration = Duration::from_secs(90);

struct Visitor {
    client: ClientId,
    /// Batches of reports, one JSON object a line. The first is number `first`.
    log: VecDeque<Vec<u8>>,
    first: usize,
    heard: usize,
    asked: Instant,
    news: Rc<Notify>,
}

pub struct Site {
    keep: Rc<RefCell<Keep>>,
    /// By the hash of the cookie, so that the time of a look-up says nothing of it.
    visitors: RefCell<HashMap<[u8; 32], Visitor>>,
    behind_proxy: bool,
}

#[derive(Deserialize)]
struct Question {
    after: usize,
}

fn plain(status: StatusCode, words: &'static str) -> Page {
    web::page(status, "text/plain; charset=utf-8", words)
}

fn text_of<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get_all(name).iter().next_back()?.to_str().ok()
}

/// Browsers say where a request comes from; and no form, nor any script without leave, can post JSON.
fn is_same_site(headers: &HeaderMap) -> bool {
    let from_here = match (text_of(headers, "sec-fetch-site"), text_of(headers, "origin")) {
        (Some(site), _) => site == "same-origin",
        (None, Some(origin)) => origin.split_once("://").map(|(_, host)| host) == text_of(headers, "host"),
        (None, None) => true,
    };
    from_here && text_of(headers, "content-type").is_some_and(|kind| kind.starts_with("application/json"))
}

fn key_of(headers: &HeaderMap) -> Option<[u8; 32]> {
    let cookie = Cookie::split_parse(text_of(headers, "cookie")?).flatten().find(|cookie| cookie.name() == COOKIE)?;
    Some(blake3::hash(cookie.value().as_bytes()).into())
}

impl Site {
    pub fn new(keep: Rc<RefCell<Keep>>, behind_proxy: bool) -> Self {
        Self { keep, visitors: RefCell::default(), behind_proxy }
    }

    pub async fn answer(self: Rc<Self>, from: SocketAddr, request: hyper::Request<Incoming>) -> Page {
        let mut page = match (request.method(), request.uri().path()) {
            (&Method::POST, "/say") => self.say(from, request).await,
            (&Method::GET, "/hear") => self.hear(&request).await,
            (&Method::GET | &Method::HEAD, path) => match FILES.iter().find(|(name, ..)| *name == path) {
                Some(&(_, kind, bytes)) => web::page(StatusCode::OK, kind, bytes),
                None => plain(StatusCode::NOT_FOUND, "There is no such page."),
            },
            _ => plain(StatusCode::METHOD_NOT_ALLOWED, "That cannot be done to this page."),
        };
        page.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
        page.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        page
    }

    async fn say(&self, from: SocketAddr, request: hyper::Request<Incoming>) -> Page {
        let (head, body) = request.into_parts();
        if !is_same_site(&head.headers) {
            return plain(StatusCode::FORBIDDEN, "Only the cave's own page may post here.");
        }
        let key = key_of(&head.headers).filter(|key| self.visitors.borrow().contains_key(key));
        let max_bytes = if key.is_some() { MAX_REQUEST_BYTES } else { 4096 };
        let Ok(Ok(body)) = tokio::time::timeout(BODY_TIME, Limited::new(body, max_bytes).collect()).await else {
            return plain(StatusCode::PAYLOAD_TOO_LARGE, "That is too long, or came too slowly.");
        };
        let Ok(request) = serde_json::from_slice::<Request>(&body.to_bytes()) else {
            return plain(StatusCode::BAD_REQUEST, "That is not a request.");
        };
        let (keep, visitors, now) = (&mut *self.keep.borrow_mut(), &mut *self.visitors.borrow_mut(), Instant::now());
        let mut page = plain(StatusCode::ACCEPTED, "");
        let client = if matches!(request, Request::Create { .. } | Request::Connect { .. }) {
            if let Some(old) = key.and_then(|key| visitors.remove(&key)) {
                keep.monitor.release(old.client, &mut keep.out);
                keep.out.forget(old.client);
                old.news.notify_waiters();
            }
            if visitors.len() >= MAX_VISITORS {
                return plain(StatusCode::SERVICE_UNAVAILABLE, "The cave is full. Try again later.");
            }
            // Each login has a new cookie, so that nobody can plant one beforehand.
            let (token, client) = (blake3::Hash::from(random_bytes()).to_hex(), keep.out.open());
            let visitor = Visitor { client, log: VecDeque::new(), first: 0, heard: 0, asked: now, news: Rc::default() };
            visitors.insert(blake3::hash(token.as_bytes()).into(), visitor);
            let cookie = Cookie::build((COOKIE, token.as_str()))
                .http_only(true)
                .same_site(SameSite::Strict)
                .secure(self.behind_proxy);
            page.headers_mut().extend(cookie.to_string().parse().map(|value| (header::SET_COOKIE, value)));
            keep.monitor.admit(now, client, self.caller(from, &head.headers), &mut keep.out);
            client
        } else {
            let Some(visitor) = key.and_then(|key| visitors.get(&key)) else {
                return plain(StatusCode::UNAUTHORIZED, "Log in first.");
            };
            visitor.client
        };
        keep.monitor.request(now, client, request, &mut keep.out);
        keep.bell.notify_one();
        page
    }

    fn caller(&self, from: SocketAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded = text_of(headers, "x-forwarded-for").filter(|_| self.behind_proxy);
        forwarded.and_then(|list| list.rsplit(',').next()?.trim().parse().ok()).unwrap_or(from.ip())
    }

    /// The number to ask after next, and then the reports that follow `after`. It waits a while for some.
    async fn hear(&self, request: &hyper::Request<Incoming>) -> Page {
        let Ok(Question { after }) = serde_urlencoded::from_str(request.uri().query().unwrap_or_default()) else {
            return plain(StatusCode::BAD_REQUEST, "Ask for hear?after=N.");
        };
        let (key, mut has_waited) = (key_of(request.headers()), false);
        loop {
            let news = {
                let mut visitors = self.visitors.borrow_mut();
                let Some(visitor) = key.and_then(|key| visitors.get_mut(&key)) else {
                    return plain(StatusCode::UNAUTHORIZED, "Log in first.");
                };
                let next = visitor.first + visitor.log.len();
                (visitor.asked, visitor.heard) = (Instant::now(), after.min(next).max(visitor.heard));
                if after != next || has_waited {
                    let mut body = format!("{next}\n").into_bytes();
                    body.extend(visitor.log.iter().skip(after.saturating_sub(visitor.first)).flatten());
                    return web::page(StatusCode::OK, "application/x-ndjson", body);
                }
                Rc::clone(&visitor.news)
            };
            let _ = tokio::time::timeout(HOLD_QUESTION, news.notified()).await;
            has_waited = true;
        }
    }

    /// Passes on what the monitor has said, now that it is saved, and lets go of pages that have gone.
    pub fn flush(&self, keep: &mut Keep) {
        let now = Instant::now();
        self.visitors.borrow_mut().retain(|_, visitor| {
            let mut bytes = 0;
            if !keep.out.unsent(visitor.client).is_empty() {
                visitor.log.push_back(keep.out.take(visitor.client));
                visitor.news.notify_waiters();
                bytes = visitor.log.iter().map(Vec::len).sum();
                while bytes > MAX_KEPT_BYTES && visitor.first < visitor.heard && visitor.log.len() > 1 {
                    bytes -= visitor.log.pop_front().map_or(0, |batch| batch.len());
                    visitor.first += 1;
                }
            }
            let is_done = keep.out.is_closed(visitor.client) && visitor.heard == visitor.first + visitor.log.len();
            let stays = !is_done && bytes <= MAX_UNHEARD_BYTES && now - visitor.asked < SILENCE;
            if !stays {
                keep.monitor.handle(now, ClientEvent::Left(visitor.client), &mut keep.out);
                keep.out.forget(visitor.client);
                visitor.news.notify_waiters();
            }
            stays
        });
    }
}
