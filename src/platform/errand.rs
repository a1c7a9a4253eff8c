//! Questions and answers over the peer link, on a real socket.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};

use super::network::addresses::look_up;
use super::network::{Socket, Wire};
use crate::net::link::{Callee, Event, Lane, Link, PeerId, Purpose};
use crate::net::{Caller, Exchange};

const MOST_WAIT: Duration = Duration::from_secs(60);

pub struct Udp;

struct Errand {
    wire: Wire,
    peer: Option<PeerId>,
}

impl Caller for Udp {
    fn call(&self, address: &str, usual_port: u16, purpose: Purpose) -> Result<Box<dyn Exchange>> {
        let addresses = look_up(address, usual_port)?;
        let socket = Socket::bind(None, 0).context("cannot open a socket")?;
        let mut errand = Errand { wire: Wire { link: Link::new(Instant::now(), purpose), socket }, peer: None };
        errand.wire.link.call(Instant::now(), Callee { addresses, ..Callee::default() });
        let Event::Met(peer, _) = errand.next_event().with_context(|| address.escape_debug().to_string())? else {
            bail!("the call was cut off")
        };
        errand.peer = Some(peer);
        Ok(Box::new(errand))
    }
}

impl Errand {
    fn next_event(&mut self) -> Result<Event> {
        let began = Instant::now();
        while began.elapsed() < MOST_WAIT {
            self.wire.hear(Instant::now());
            self.wire.speak(Instant::now());
            match self.wire.link.next_event() {
                Some(Event::Failed(failure)) => bail!(failure),
                Some(Event::Lost(_)) => bail!("the other side fell silent"),
                Some(Event::Loose(..)) => {}
                Some(event) => return Ok(event),
                None => self.wire.socket.wait(self.wire.link.rest()),
            }
        }
        bail!("no answer within a minute")
    }
}

impl Exchange for Errand {
    fn ask(&mut self, question: &[u8]) -> Result<Vec<u8>> {
        self.peer.into_iter().for_each(|peer| self.wire.link.send(peer, Lane::Bulk, question));
        let Event::Message(_, answer) = self.next_event()? else { bail!("the call was cut off") };
        Ok(answer)
    }
}
