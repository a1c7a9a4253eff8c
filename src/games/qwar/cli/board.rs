//! `qwar board`: a club's score server.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use anyhow::Result;

use crate::games::qwar::board::{Boards, DEFAULT_PORT, PROTOCOL};
use crate::games::qwar::server::BoardService;
use crate::games::qwar::{Campaign, Week};
use crate::launch::{Launch, print_status};
use crate::net::transport::Channel;
use crate::platform::interrupt;
use crate::platform::server::{Driver, PeerConfig, Timing};
use crate::play::Game;

/// The arguments of `coinbox qwar board`.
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
        let common_map = stage.as_ref().map(|stage| (stage.title.as_str(), (*stage.level).clone()));
        let boards = Boards::open(&launch.disk, common_map, Week::now())?;
        let mut driver = Driver::new(Timing::default())?;
        driver.watch_interrupt()?;
        let peers = driver.listen_peers(PeerConfig {
            ip: Some(self.bind),
            port: self.port,
            protocol: PROTOCOL,
            code: None,
            channel: Channel::Bulk,
            // A client that asks again before reading its response would pile responses up.
            max_backlog_bytes: 3 * PROTOCOL.max_bytes_from_server,
        })?;
        let address = peers.address();
        let web = driver.listen_http((self.bind, self.http_port).into())?;
        print_status(format_args!("The board takes runs at {address}, and its page is http://{web}/"));
        if self.bind.is_loopback() {
            print_status("Only this machine can reach it; --bind 0.0.0.0 opens it to others.");
        }
        let mut service = BoardService::new(boards, address.port(), &driver);
        while !interrupt::has_come() {
            for line in service.take_status_lines() {
                print_status(line);
            }
            driver.turn(&mut service, None)?;
        }
        Ok(())
    }
}
