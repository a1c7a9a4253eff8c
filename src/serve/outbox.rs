//! What a service has to say to each client, until a driver carries it away.

use slab::Slab;

/// Never stands for two clients, so it is safe to keep after its client has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClientId {
    serial: u32,
    slot: u32,
}

impl ClientId {
    /// A small number that no other present client has, to index tables with.
    pub fn slot(self) -> usize {
        self.slot as usize
    }
}

#[derive(Default)]
struct Tray {
    serial: u32,
    bytes: Vec<u8>,
    urgent: bool,
    unhurried: bool,
    closed: bool,
}

#[derive(Default)]
pub struct Outbox {
    trays: Slab<Tray>,
    serial: u32,
    urgent: Vec<ClientId>,
    unhurried: Vec<ClientId>,
    /// Takes what is said to clients that are gone.
    bin: Vec<u8>,
}

/// For the service.
impl Outbox {
    /// The buffer to append this client's reply to.
    pub fn to(&mut self, client: ClientId) -> &mut Vec<u8> {
        self.buffer(client, true)
    }

    /// As `to`, when more is soon to follow: a driver under heavy load may wait a moment and send it all at once.
    pub fn unhurried(&mut self, client: ClientId) -> &mut Vec<u8> {
        self.buffer(client, false)
    }

    pub fn send(&mut self, client: ClientId, bytes: &[u8]) {
        self.to(client).extend_from_slice(bytes);
    }

    /// Hangs up once what was said has been sent. No more lines come from this client.
    pub fn close(&mut self, client: ClientId) {
        self.to(client);
        self.tray(client).into_iter().for_each(|tray| tray.closed = true);
    }

    /// What was said to this client and has not been sent yet.
    pub fn unsent(&self, client: ClientId) -> &[u8] {
        self.trays.get(client.slot()).filter(|tray| tray.serial == client.serial).map_or(&[], |tray| &tray.bytes)
    }

    pub fn is_closed(&self, client: ClientId) -> bool {
        self.trays.get(client.slot()).is_none_or(|tray| tray.serial != client.serial || tray.closed)
    }

    fn tray(&mut self, client: ClientId) -> Option<&mut Tray> {
        self.trays.get_mut(client.slot()).filter(|tray| tray.serial == client.serial)
    }

    fn buffer(&mut self, client: ClientId, urgent: bool) -> &mut Vec<u8> {
        let tray = self.trays.get_mut(client.slot()).filter(|tray| tray.serial == client.serial && !tray.closed);
        let Some(tray) = tray else {
            self.bin.clear();
            return &mut self.bin;
        };
        let (listed, list) =
            if urgent { (&mut tray.urgent, &mut self.urgent) } else { (&mut tray.unhurried, &mut self.unhurried) };
        if !std::mem::replace(listed, true) {
            list.push(client);
        }
        &mut tray.bytes
    }
}

/// For drivers. Several may share an outbox, each minding the clients that it opened.
impl Outbox {
    pub fn open(&mut self) -> ClientId {
        self.serial = self.serial.wrapping_add(1);
        let slot = self.trays.insert(Tray { serial: self.serial, ..Tray::default() });
        ClientId { serial: self.serial, slot: slot as u32 }
    }

    /// Frees the client's slot. Call it after the service has heard `Left`.
    pub fn forget(&mut self, client: ClientId) {
        if self.tray(client).is_some() {
            self.trays.remove(client.slot());
        }
    }

    /// Removes and returns all that is unsent.
    pub fn take(&mut self, client: ClientId) -> Vec<u8> {
        self.tray(client).map(|tray| std::mem::take(&mut tray.bytes)).unwrap_or_default()
    }

    /// Removes the first `count` unsent bytes.
    pub fn sent(&mut self, client: ClientId, count: usize) {
        const KEPT_CAPACITY: usize = 4096;
        let Some(tray) = self.tray(client) else { return };
        tray.bytes.drain(..count);
        if tray.bytes.is_empty() && tray.bytes.capacity() > KEPT_CAPACITY {
            tray.bytes = Vec::new();
        }
    }

    /// Appends to `clients` those that were spoken to, or closed, since the last call.
    pub fn list_addressed(&mut self, unhurried_too: bool, clients: &mut Vec<ClientId>) {
        let first = clients.len();
        clients.append(&mut self.urgent);
        if unhurried_too {
            clients.append(&mut self.unhurried);
        }
        for &client in &clients[first..] {
            if let Some(tray) = self.tray(client) {
                tray.urgent = false;
                tray.unhurried &= !unhurried_too;
            }
        }
    }

    pub fn has_unhurried(&self) -> bool {
        !self.unhurried.is_empty()
    }
}
