//! Which requests the page's server takes, and whom it takes them to be from.

use std::net::IpAddr;

use hyper::header::HeaderMap;
use hyper::http::uri::Authority;

use crate::serve::http::HttpRequest;

/// The endings of names that only a home or office network can give out.
const LOCAL_DOMAINS: [&str; 5] = [".localhost", ".local", ".lan", ".home.arpa", ".internal"];

/// How the page is reached.
#[derive(Clone, Default)]
pub struct WebConfig {
    /// Requests come through a TLS proxy, which names each client in `X-Forwarded-For`.
    pub behind_proxy: bool,
    /// The public names by which the page may be asked for.
    pub host_names: Vec<String>,
    /// The port that it listens on.
    pub port: u16,
}

pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get_all(name).iter().next_back()?.to_str().ok()
}

/// Whether a post is from the cave's own page. Browsers say where a request comes from, and they let no form, nor any
/// script of another site, post JSON.
pub fn is_same_site(headers: &HeaderMap) -> bool {
    let from_here = match (header_text(headers, "sec-fetch-site"), header_text(headers, "origin")) {
        (Some(site), _) => site == "same-origin",
        (None, Some(origin)) => origin.split_once("://").map(|(_, host)| host) == header_text(headers, "host"),
        (None, None) => true,
    };
    from_here && header_text(headers, "content-type").is_some_and(|kind| kind.starts_with("application/json"))
}

impl WebConfig {
    /// Whether a request is for this server. Any site can point a name of its own at a visitor's machine, and its
    /// scripts would then count as the page's, so a public name must have been given.
    pub fn is_own_host(&self, headers: &HeaderMap) -> bool {
        // Every browser sends it.
        let Some(host) = headers.get("host") else { return true };
        let Ok(authority) = Authority::try_from(host.as_bytes()) else { return false };
        let name = authority.host().trim_end_matches('.').to_ascii_lowercase();
        // Such a site has to use this server's own port, and the proxy has another.
        let is_the_proxys = self.behind_proxy && self.host_names.is_empty() && authority.port_u16() != Some(self.port);
        is_the_proxys
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || !name.contains('.')
            || LOCAL_DOMAINS.iter().any(|domain| name.ends_with(domain))
            || self.host_names.iter().any(|own| own.eq_ignore_ascii_case(&name))
    }

    pub fn client_ip(&self, request: &HttpRequest) -> IpAddr {
        let forwarded = header_text(&request.head.headers, "x-forwarded-for").filter(|_| self.behind_proxy);
        forwarded.and_then(|list| list.rsplit(',').next()?.trim().parse().ok()).unwrap_or(request.from)
    }
}
