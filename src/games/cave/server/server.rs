//! `cave serve`: the line port and the web page, on one thread.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::keep::Keep;
use super::site::Site;
use crate::games::cave::wire::MAX_LINE_BYTES;
use crate::platform::lines::{Limits, LineServer};
use crate::platform::{interrupt, web};
use crate::serve::Service as _;

const LIMITS: Limits =
    Limits { clients: 4000, line_bytes: MAX_LINE_BYTES, unread_bytes: 1 << 20, bytes_per_second: 1 << 20 };

pub struct Listening {
    pub lines: SocketAddr,
    pub web: SocketAddr,
    /// Requests come through a TLS proxy, which names each caller in `X-Forwarded-For`.
    pub behind_proxy: bool,
}

/// Runs until Ctrl-C. `say` gets what the operator should know.
pub fn serve(keep: Keep, listening: &Listening, say: &dyn Fn(&str)) -> Result<()> {
    let bell = Arc::clone(&keep.bell);
    let ringer = Arc::clone(&bell);
    interrupt::watch(move || ringer.notify_one())?;
    web::run(async {
        let address = listening.lines;
        let lines = LineServer::bind(address, LIMITS).with_context(|| format!("cannot listen on {address}"))?;
        let listener = web::listen(listening.web).await?;
        say(&format!(
            "The cave takes telnet at {}, and its page is http://{}/",
            lines.address()?,
            listener.local_addr()?
        ));
        if address.ip().is_loopback() {
            say("Only this machine can reach it; --bind 0.0.0.0 opens it to others.");
        }
        let keep = Rc::new(RefCell::new(keep));
        let site = Rc::new(Site::new(Rc::clone(&keep), listening.behind_proxy));
        let answering = Rc::clone(&site);
        tokio::task::spawn_local(web::serve(listener, move |from, request| {
            Rc::clone(&answering).answer(from, request)
        }));
        let mut watched = web::Watched::new(lines)?;
        while !interrupt::has_come() {
            let due = {
                let (keep, lines) = (&mut *keep.borrow_mut(), watched.lines());
                lines.turn(&mut keep.monitor, &mut keep.out, Some(Duration::ZERO))?;
                keep.settle(Instant::now());
                lines.flush(&mut keep.out);
                site.flush(keep);
                keep.news().into_iter().for_each(say);
                lines
                    .next_turn(&keep.out)
                    .into_iter()
                    .chain(keep.monitor.next_wake())
                    .chain(keep.rest().map(|rest| Instant::now() + rest))
                    .min()
            };
            watched.lines().let_work_gather();
            tokio::select! {
                () = watched.stirs() => {}
                () = bell.notified() => {}
                () = tokio::time::sleep_until(due.unwrap_or_else(Instant::now).into()) => {}
            }
        }
        {
            let (keep, lines) = (&mut *keep.borrow_mut(), watched.lines());
            keep.close()?;
            lines.flush(&mut keep.out);
            site.flush(keep);
        }
        // For the pages to be told.
        tokio::time::sleep(Duration::from_millis(20)).await;
        say("The cave is closed and saved.");
        Ok(())
    })
}
