//! HTTP requests and responses as a [`super::Service`] sees them.

use std::net::IpAddr;

use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HeaderValue, X_CONTENT_TYPE_OPTIONS};

/// A request's method, address and headers.
pub type RequestHead = hyper::http::request::Parts;

/// A response with its whole body.
pub type HttpResponse = hyper::Response<Bytes>;

/// The identifier of a request. It is never used again, so a response to a browser that has gone is just dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RequestId {
    pub(crate) connection: usize,
    pub(crate) serial: u64,
}

/// A request whose body has arrived whole.
pub struct HttpRequest {
    pub id: RequestId,
    pub from: IpAddr,
    pub head: RequestHead,
    pub body: Bytes,
}

/// Makes a response that may run no script and load nothing from another site.
pub fn response(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> HttpResponse {
    const POLICY: &str = "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'";
    let mut response = HttpResponse::new(body.into());
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    response
}

/// Makes a response of plain text.
pub(crate) fn text_response(status: StatusCode, text: &'static str) -> HttpResponse {
    response(status, "text/plain; charset=utf-8", text)
}

/// Makes the response for an unknown address.
pub(crate) fn not_found() -> HttpResponse {
    text_response(StatusCode::NOT_FOUND, "There is no such page.")
}
