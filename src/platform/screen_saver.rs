//! Asking a Linux desktop not to blank the screen. Under Wayland it hears neither pads nor X's screen saver.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Result, ensure};
use rustbus::connection::Timeout;
use rustbus::{MessageBuilder, MessageType, RpcConn};

const SERVICE: &str = "org.freedesktop.ScreenSaver";
const ANSWER_TIMEOUT: Timeout = Timeout::Duration(Duration::from_secs(5));
/// The screen may blank again once there has been no play for this long.
const HOLD: Duration = Duration::from_secs(60);

/// A request to the desktop, over the session's D-Bus, that lasts while it is renewed. A thread waits for the desktop.
#[derive(Default)]
pub struct Inhibitor {
    renewals: Option<Sender<()>>,
}

impl Inhibitor {
    pub fn renew(&mut self) {
        if self.renewals.as_ref().is_some_and(|renewals| renewals.send(()).is_ok()) {
            return;
        }
        let (sender, renewals) = mpsc::channel();
        self.renewals = Some(sender);
        std::thread::spawn(move || {
            if let Err(error) = inhibit(&renewals) {
                log::debug!("cannot inhibit the screen saver: {error:#}");
            }
        });
    }
}

/// The desktop lifts the request when the connection closes.
fn inhibit(renewals: &Receiver<()>) -> Result<()> {
    let mut bus = RpcConn::session_conn(ANSWER_TIMEOUT)?;
    let mut call = MessageBuilder::new()
        .call("Inhibit")
        .with_interface(SERVICE)
        .on("/org/freedesktop/ScreenSaver")
        .at(SERVICE)
        .build();
    call.body.push_param2("Coinbox", "Playing with a pad")?;
    let serial =
        bus.send_message(&mut call)?.write_all().map_err(rustbus::connection::ll_conn::force_finish_on_error)?;
    let answer = bus.wait_response(serial, ANSWER_TIMEOUT)?;
    ensure!(answer.typ == MessageType::Reply, "the desktop answered {:?}", answer.dynheader.error_name);
    log::debug!("the screen saver is inhibited");
    while renewals.recv_timeout(HOLD).is_ok() {}
    Ok(())
}
