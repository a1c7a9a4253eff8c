//! Serving web pages with hyper, on the calling thread.

use std::cell::Cell;
use std::convert::Infallible;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HeaderValue, X_CONTENT_TYPE_OPTIONS};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::task::LocalSet;

use super::lines::LineServer;

const MAX_CONNECTIONS: usize = 512;
const MAX_HEADER_BYTES: usize = 16 << 10;
const HEADER_TIME: Duration = Duration::from_secs(10);
/// So that a client which never reads cannot keep its place.
const CONNECTION_TIME: Duration = Duration::from_secs(120);

pub type Page = Response<Full<Bytes>>;

/// Runs `work`, and whatever it spawns, on this thread alone.
pub fn run<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    LocalSet::new().block_on(&tokio::runtime::Builder::new_current_thread().enable_all().build()?, work)
}

pub async fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot serve the web page on {address}"))
}

/// A page that may run no script and load nothing from elsewhere.
pub fn page(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Page {
    let mut page = Response::new(Full::new(body.into()));
    *page.status_mut() = status;
    let policy = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'";
    for (name, value) in
        [(CONTENT_TYPE, content_type), (X_CONTENT_TYPE_OPTIONS, "nosniff"), (CONTENT_SECURITY_POLICY, policy)]
    {
        page.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    page
}

/// Answers requests for ever.
pub async fn serve<F: Future<Output = Page> + 'static>(
    listener: TcpListener,
    answer: impl Fn(SocketAddr, Request<Incoming>) -> F + 'static,
) {
    let (answer, open) = (Rc::new(answer), Rc::new(Cell::new(0)));
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            // Most likely out of file descriptors, which trying again at once would not mend.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        if open.get() >= MAX_CONNECTIONS {
            continue;
        }
        open.update(|open| open + 1);
        let (answer, open) = (Rc::clone(&answer), Rc::clone(&open));
        tokio::task::spawn_local(async move {
            let service = service_fn(|request| {
                let page = answer(from, request);
                async { Ok::<Page, Infallible>(page.await) }
            });
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(MAX_HEADER_BYTES);
            // A connection that fails harms nobody else.
            let _ = tokio::time::timeout(CONNECTION_TIME, http.serve_connection(TokioIo::new(stream), service)).await;
            open.update(|open| open - 1);
        });
    }
}

/// A line server that shares the thread with the pages.
#[cfg(unix)]
pub struct Watched(tokio::io::unix::AsyncFd<LineServer>);

#[cfg(unix)]
impl Watched {
    pub fn new(lines: LineServer) -> Result<Self> {
        // SAFETY: the server owns its descriptor and keeps it for life, and `lines` is used only to run it.
        let watched = unsafe { tokio::io::unix::AsyncFd::register_with_interest(lines, tokio::io::Interest::READABLE) };
        Ok(Self(watched.map_err(std::io::Error::from)?))
    }

    pub fn lines(&mut self) -> &mut LineServer {
        self.0.get_mut()
    }

    /// Waits until one of its sockets may have something to do.
    pub async fn stirs(&self) {
        self.0.readable().await.into_iter().for_each(|mut ready| ready.clear_ready());
    }
}

/// Windows cannot wait on one set of sockets from inside another, so there they are polled.
#[cfg(not(unix))]
pub struct Watched(LineServer);

#[cfg(not(unix))]
impl Watched {
    pub fn new(lines: LineServer) -> Result<Self> {
        Ok(Self(lines))
    }

    pub fn lines(&mut self) -> &mut LineServer {
        &mut self.0
    }

    pub async fn stirs(&self) {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}
