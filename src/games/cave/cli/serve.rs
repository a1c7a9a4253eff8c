//! `cave serve`: the monitor, for telnet and browsers.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use anyhow::Result;

use crate::games::cave::monitor::MonitorConfig;
use crate::games::cave::server::{CaveServer, WebConfig};
use crate::launch::{Launch, print_status};
use crate::platform::interrupt;

/// The arguments of `coinbox cave serve`.
#[derive(clap::Args)]
pub struct Serve {
    /// The port for telnet and MUD clients
    #[arg(long, value_name = "P", default_value_t = 4000)]
    port: u16,
    /// The web page's port
    #[arg(long, value_name = "P", default_value_t = 8080)]
    http_port: u16,
    /// The address to listen on; 0.0.0.0 opens the cave to other machines
    #[arg(long, value_name = "ADDR", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// Log out a player who has typed nothing for this long
    #[arg(long, value_name = "N", default_value_t = MonitorConfig::IDLE_MINUTES, value_parser = clap::value_parser!(u32).range(1..))]
    idle_minutes: u32,
    /// The page is reached through a TLS proxy: trust its X-Forwarded-For, and mark cookies Secure
    #[arg(long)]
    behind_proxy: bool,
    /// A public name by which the page is asked for; addresses and local names need none
    #[arg(long = "host-name", value_name = "NAME")]
    host_names: Vec<String>,
    /// The line port is reached through a TLS proxy on this machine, which names each caller by the PROXY protocol
    #[arg(long)]
    proxy_protocol: bool,
    /// Let logins and commands come at any rate, for load tests
    #[arg(long)]
    no_rate_limit: bool,
}

impl Serve {
    pub fn run(self, launch: &Launch) -> Result<()> {
        let idle = Duration::from_secs(60 * u64::from(self.idle_minutes));
        let config = MonitorConfig {
            idle,
            rate_limits: !self.no_rate_limit,
            proxy_protocol: self.proxy_protocol,
            ..MonitorConfig::DEFAULT
        };
        let mut server = CaveServer::open(&*launch.disk, config)?;
        server.watch_interrupt()?;
        let telnet = server.listen_telnet((self.bind, self.port).into())?;
        let page = WebConfig { behind_proxy: self.behind_proxy, host_names: self.host_names, port: self.http_port };
        let web = server.listen_web((self.bind, self.http_port).into(), page)?;
        print_status(format_args!("The cave takes telnet at {telnet}, and its page is http://{web}/"));
        if self.bind.is_loopback() {
            print_status("Only this machine can reach it; --bind 0.0.0.0 opens it to others.");
        }
        while !interrupt::has_come() {
            server.turn(None)?;
            if let Some(status) = server.poll_save_status() {
                print_status(status);
            }
        }
        server.close()?;
        print_status("The cave is closed and saved.");
        Ok(())
    }
}
