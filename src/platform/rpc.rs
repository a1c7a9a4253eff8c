//! Questions and answers over the peer link, on a real socket.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};

use super::network::addresses::look_up;
use super::network::{Socket, TransportSocket};
use crate::net::transport::{Channel, ConnectOptions, Event, PeerId, Protocol, Transport};
use crate::net::{RpcClient, RpcConnection};

const MAX_WAIT: Duration = Duration::from_secs(60);

pub struct UdpRpcClient;

struct Errand {
    wire: TransportSocket,
    peer: Option<PeerId>,
}

impl RpcClient for UdpRpcClient {
    fn connect(&self, address: &str, default_port: u16, purpose: Protocol) -> Result<Box<dyn RpcConnection>> {
        let addresses = look_up(address, default_port)?;
        let socket = Socket::bind(None, 0).context("cannot open a socket")?;
        let mut errand =
            Errand { wire: TransportSocket { transport: Transport::new(Instant::now(), purpose), socket }, peer: None };
        errand.wire.transport.connect(Instant::now(), ConnectOptions { addresses, ..ConnectOptions::default() });
        let Event::Connected(peer, _) = errand.next_event().with_context(|| address.escape_debug().to_string())? else {
            bail!("the call was cut off")
        };
        errand.peer = Some(peer);
        Ok(Box::new(errand))
    }
}

impl Errand {
    fn next_event(&mut self) -> Result<Event> {
        let began = Instant::now();
        while began.elapsed() < MAX_WAIT {
            self.wire.receive(Instant::now());
            self.wire.flush(Instant::now());
            match self.wire.transport.poll_event() {
                Some(Event::ConnectFailed(failure)) => bail!(failure),
                Some(Event::Disconnected(_)) => bail!("the other side fell silent"),
                Some(Event::Unreliable(..)) => {}
                Some(event) => return Ok(event),
                None => self.wire.socket.wait(self.wire.transport.poll_timeout()),
            }
        }
        bail!("no answer within a minute")
    }
}

impl RpcConnection for Errand {
    fn request(&mut self, question: &[u8]) -> Result<Vec<u8>> {
        self.peer.into_iter().for_each(|peer| self.wire.transport.send(peer, Channel::Bulk, question));
        let Event::Message(_, answer) = self.next_event()? else { bail!("the call was cut off") };
        Ok(answer)
    }
}
