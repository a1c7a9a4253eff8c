//! `host cave`: opens this PC's cave to friends, in a window or with none.

use anyhow::Result;
use serde_json::json;

use crate::games::cave::monitor::MonitorConfig;
use crate::games::cave::screens::Terminal;
use crate::games::cave::server::{CaveServer, PeerOptions};
use crate::launch::{HostOptions, Launch, Printer};
use crate::net::Code;
use crate::platform::interrupt;
use crate::platform::network::InternetConfig;

pub fn host(launch: &Launch, hosting: &HostOptions) -> Result<()> {
    let code = (!hosting.open).then(|| hosting.code.clone().unwrap_or_else(Code::generate));
    let internet = hosting.internet.then(|| InternetConfig::load(&*launch.disk)).transpose()?;
    let internet = internet.map(|config| hosting.with_relay(config));
    let options = PeerOptions { bind: hosting.bind, port: hosting.port, code, upnp: hosting.upnp, internet };
    if !hosting.headless {
        return launch.show(|cx| Ok(vec![Box::new(Terminal::at_home(Some(options), cx)?)]));
    }
    let mut server = CaveServer::open(&*launch.disk, MonitorConfig::DEFAULT)?;
    server.watch_interrupt()?;
    let invitation = server.host(options, "Host")?;
    let printer = Printer { json: hosting.json };
    let code = invitation.code.as_ref().map(Code::to_string);
    printer.event(&json!({"event": "open", "port": invitation.address.port(), "code": code}));
    printer.say(format_args!("The cave is open.\n{}", invitation.text()));
    while !interrupt::has_come() {
        server.turn(None)?;
        if let Some(status) = server.poll_router_status() {
            printer.say(status);
        }
        if let Some(announcement) = server.poll_publication() {
            printer.announce(&announcement);
        }
        if let Some(status) = server.poll_save_status() {
            printer.say(status);
        }
    }
    server.close()
}
