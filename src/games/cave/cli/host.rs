//! `host cave`: opens this PC's cave to friends, in a window or with none.

use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use crate::app::rooms::Hosting;
use crate::games::cave::monitor::Rules;
use crate::games::cave::server::{Keep, Porch, Terminal};
use crate::launch::Launch;
use crate::launch::Printer;
use crate::net::Code;
use crate::platform::interrupt;
use crate::platform::network::PortOpener;

pub fn host(launch: &Launch, hosting: &Hosting, headless: bool, json: bool) -> Result<()> {
    let open = |name: &str| {
        let code = (!hosting.open).then(|| hosting.code.clone().unwrap_or_else(Code::generate));
        let mut porch = Porch::open(hosting.bind, hosting.port, code, name)?;
        porch.opener = hosting.upnp.then(|| PortOpener::start(porch.address().port()));
        anyhow::Ok(porch)
    };
    if !headless {
        return launch.show(|cx| Ok(vec![Box::new(Terminal::at_home(Some(open(&cx.prefs.players[0].name)?), cx)?)]));
    }
    interrupt::watch(|| {})?;
    let (mut keep, mut porch) = (Keep::open(&launch.disk, Rules::DEFAULT)?, open("Host")?);
    let printer = Printer { json };
    printer.event(&json!({"event": "open", "port": porch.address().port(), "code": porch.code().map(Code::to_string)}));
    printer.say(format_args!("The cave is open.\n{}", porch.invitation()));
    while !interrupt::has_come() {
        porch.wait(keep.rest());
        porch.turn(&mut keep, Instant::now());
        porch.opener.as_mut().and_then(PortOpener::poll_change).into_iter().for_each(|news| printer.say(news));
        keep.news().into_iter().for_each(|news| printer.say(news));
    }
    keep.close()?;
    porch.speak(&mut keep, Instant::now());
    Ok(())
}
