//! Requests and responses over the peer transport, on a real socket.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};

use super::network::addresses::look_up;
use super::network::{Socket, TransportSocket};
use crate::net::transport::{Channel, ConnectOptions, Event, PeerId, Protocol, Transport};
use crate::net::{RpcClient, RpcConnection};

const MAX_WAIT: Duration = Duration::from_secs(60);

/// The [`RpcClient`] that uses the network.
pub struct UdpRpcClient;

struct UdpConnection {
    socket: TransportSocket,
    peer: Option<PeerId>,
}

impl RpcClient for UdpRpcClient {
    fn connect(&self, address: &str, default_port: u16, protocol: Protocol) -> Result<Box<dyn RpcConnection>> {
        let addresses = look_up(address, default_port)?;
        let socket = Socket::bind(None, 0).context("cannot open a socket")?;
        let mut connection = UdpConnection {
            socket: TransportSocket { transport: Transport::new(Instant::now(), protocol), socket: socket.into() },
            peer: None,
        };
        connection.socket.transport.connect(Instant::now(), ConnectOptions { addresses, ..ConnectOptions::default() });
        let Event::Connected(peer, _) = connection.next_event().with_context(|| address.escape_debug().to_string())?
        else {
            bail!("the call was cut off")
        };
        connection.peer = Some(peer);
        Ok(Box::new(connection))
    }
}

impl UdpConnection {
    fn next_event(&mut self) -> Result<Event> {
        let began = Instant::now();
        while began.elapsed() < MAX_WAIT {
            self.socket.receive(Instant::now());
            self.socket.flush(Instant::now());
            match self.socket.transport.poll_event() {
                Some(Event::ConnectFailed(error)) => bail!(error),
                Some(Event::Disconnected(_)) => bail!("the other side fell silent"),
                Some(Event::Unreliable(..)) => {}
                Some(event) => return Ok(event),
                None => self.socket.socket.udp.wait(self.socket.transport.poll_timeout()),
            }
        }
        bail!("no answer within a minute")
    }
}

impl RpcConnection for UdpConnection {
    fn request(&mut self, request: &[u8]) -> Result<Vec<u8>> {
        if let Some(peer) = self.peer {
            self.socket.transport.send(peer, Channel::Bulk, request);
        }
        let Event::Message(_, response) = self.next_event()? else { bail!("the call was cut off") };
        Ok(response)
    }
}
