//! The terminal's line to a monitor: the one in this program, or a friend's.

use std::net::Ipv4Addr;
use std::time::Instant;

use crate::games::cave::server::guest::{Guest, read_reports};
use crate::games::cave::server::{Keep, Porch};
use crate::games::cave::wire::{Report, Request};
use crate::net::Code;
use crate::serve::ClientId;

pub enum Line {
    Home(Box<Home>),
    Away(Box<Guest>),
}

pub struct Home {
    keep: Keep,
    porch: Option<Porch>,
    name: String,
    client: Option<ClientId>,
}

impl Line {
    pub fn home(keep: Keep, porch: Option<Porch>, name: String) -> Self {
        let mut line = Self::Home(Box::new(Home { keep, porch, name, client: None }));
        line.open_again(None);
        line
    }

    pub fn open_again(&mut self, code: Option<Code>) {
        match self {
            Self::Away(guest) => guest.call_again(code),
            Self::Home(home) => {
                let Keep { monitor, out, .. } = &mut home.keep;
                home.client.into_iter().for_each(|old| out.forget(old));
                let client = *home.client.insert(out.open());
                monitor.admit(Instant::now(), client, Ipv4Addr::LOCALHOST.into(), out);
                monitor.seat_local(client, &home.name, out);
            }
        }
    }

    pub fn porch(&mut self) -> Option<&mut Porch> {
        if let Self::Home(home) = self { home.porch.as_mut() } else { None }
    }

    pub fn send(&mut self, request: Request) {
        match self {
            Self::Away(guest) => guest.send(&request),
            Self::Home(home) => {
                if let Some(client) = home.client {
                    home.keep.monitor.request(Instant::now(), client, request, &mut home.keep.out);
                }
            }
        }
    }

    pub fn turn(&mut self) -> Vec<Report> {
        let now = Instant::now();
        let home = match self {
            Self::Away(guest) => return guest.turn(now),
            Self::Home(home) => home,
        };
        match &mut home.porch {
            Some(porch) => porch.turn(&mut home.keep, now),
            None => home.keep.settle(now),
        }
        let said = home.client.map(|client| home.keep.out.take(client)).unwrap_or_default();
        if said.is_empty() { Vec::new() } else { read_reports(&said).collect() }
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        // All that was shown has been saved, and the next start does the rest if this cannot.
        if let (Ok(()), Some(porch)) = (self.keep.close(), &mut self.porch) {
            porch.speak(&mut self.keep, Instant::now());
        }
    }
}
