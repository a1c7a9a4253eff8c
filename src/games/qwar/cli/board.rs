//! `qwar board`: the peer link and the web page on one thread, and checking runs on another.

use std::cell::RefCell;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use hyper::{Method, StatusCode};
use tokio::net::UdpSocket;
use tokio::sync::{Notify, mpsc};

use crate::games::qwar::Campaign;
use crate::games::qwar::board::{Checked, DEFAULT_PORT, Keeper, PURPOSE, Submission, reply};
use crate::launch::{Launch, print_status};
use crate::net::transport::{Channel, Event, PeerId, Transport};
use crate::platform::{interrupt, web};
use crate::play::Game;
use crate::sim::Name;

/// A caller that has asked nothing for this long gives up its place.
const IDLE: Duration = Duration::from_secs(90);

#[derive(clap::Args)]
pub struct Board {
    /// The UDP port on which games send and fetch runs
    #[arg(long, value_name = "P", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The web page's port
    #[arg(long, value_name = "P", default_value_t = 8100)]
    http_port: u16,
    /// The address to listen on; 0.0.0.0 opens the board to other machines
    #[arg(long, value_name = "ADDR", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// The map to fly, instead of the week's
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
}

impl Board {
    pub fn run(self, launch: &Launch) -> Result<()> {
        let stage = self.map.as_deref().map(|path| Campaign::stage(&*launch.disk, Some(path), 0)).transpose()?;
        let (keeper, errors) =
            Keeper::open(&launch.disk, stage.map(|stage| (Name::new(&stage.title), (*stage.level).clone())))?;
        errors.into_iter().for_each(print_status);
        let keeper = Rc::new(RefCell::new(keeper));
        let bell = Arc::new(Notify::new());
        let ringer = Arc::clone(&bell);
        interrupt::watch(move || ringer.notify_one())?;
        web::run(async {
            let address = SocketAddr::new(self.bind, self.port);
            let socket = UdpSocket::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
            let listener = web::listen((self.bind, self.http_port).into()).await?;
            print_status(format_args!(
                "The board takes runs at {}, and its page is http://{}/",
                socket.local_addr()?,
                listener.local_addr()?
            ));
            if self.bind.is_loopback() {
                print_status("Only this machine can reach it; --bind 0.0.0.0 opens it to others.");
            }
            let (shown, pictured) = (Rc::clone(&keeper), RefCell::new(None));
            tokio::task::spawn_local(web::serve(listener, move |_, request| {
                let reads = matches!(*request.method(), Method::GET | Method::HEAD);
                std::future::ready(
                    match reads.then(|| reply(&shown.borrow(), request.uri().path(), &mut pictured.borrow_mut())) {
                        Some(Some(found)) => web::page(StatusCode::OK, found.content_type, found.body),
                        Some(None) => web::page(StatusCode::NOT_FOUND, "text/plain", "There is no such page."),
                        None => web::page(StatusCode::METHOD_NOT_ALLOWED, "text/plain", "This page can only be read."),
                    },
                )
            }));
            answer_games(&socket, &keeper, &bell).await
        })
    }
}

/// Runs until Ctrl-C, which rings `bell`, and then until its callers have been told goodbye.
async fn answer_games(socket: &UdpSocket, keeper: &RefCell<Keeper>, bell: &Notify) -> Result<()> {
    let ((to_check, submissions), (report, mut reports)) =
        (std::sync::mpsc::channel::<(PeerId, Box<Submission>)>(), mpsc::unbounded_channel::<(PeerId, Checked)>());
    std::thread::spawn(move || {
        submissions.into_iter().try_for_each(|(peer, submission)| report.send((peer, submission.check())).ok())
    });
    let (mut link, mut buffer) = (Transport::new(Instant::now(), PURPOSE), [0; 1500]);
    let mut callers: HashMap<PeerId, (IpAddr, Instant)> = HashMap::new();
    link.listen(Instant::now(), None);
    while !interrupt::has_come() || link.has_peers() {
        tokio::select! {
            // An error here is about one datagram.
            Ok((length, from)) = socket.recv_from(&mut buffer) => link.handle_datagram(Instant::now(), from, &buffer[..length]),
            () = bell.notified() => link.close_all(Instant::now()),
            Some((peer, checked)) = reports.recv() => {
                let (answer, line) = keeper.borrow_mut().checked(checked);
                link.send(peer, Channel::Bulk, &answer);
                print_status(line);
            }
            () = tokio::time::sleep(if link.has_peers() { link.poll_timeout() } else { Duration::from_secs(5) }) => {}
        }
        let now = Instant::now();
        while let Some(event) = link.poll_event() {
            match event {
                Event::Connected(peer, meeting) => _ = callers.insert(peer, (meeting.address.ip().to_canonical(), now)),
                Event::Disconnected(peer) => _ = callers.remove(&peer),
                // One that asks again before reading its answer would pile answers up.
                Event::Message(peer, _) if link.backlog(peer, Channel::Bulk) > 2 * PURPOSE.max_bytes_from_server => {
                    link.close(now, peer)
                }
                Event::Message(peer, question) => {
                    let Some((from, asked)) = callers.get_mut(&peer) else { continue };
                    *asked = now;
                    match keeper.borrow_mut().hear(now, *from, &question) {
                        Ok(answer) => link.send(peer, Channel::Bulk, &answer),
                        Err(submission) => to_check.send((peer, submission)).ok().context("the checker has stopped")?,
                    }
                }
                Event::Unreliable(..) | Event::ConnectFailed(_) => {}
            }
        }
        callers.extract_if(|_, (_, asked)| now - *asked > IDLE).for_each(|(peer, _)| link.close(now, peer));
        link.flush(now);
        while let Some((to, datagram)) = link.poll_transmit() {
            _ = socket.try_send_to(&datagram, to);
        }
    }
    Ok(())
}
