//! Which DHT nodes, STUN servers and relay are used: those of the environment, the preferences, or the defaults.

use std::net::SocketAddr;

use anyhow::{Result, anyhow};

use super::addresses;
use crate::net::rendezvous::{RelayLogin, Servers};
use crate::prefs::{self, DHT_NODES, Prefs, PrefsFile, RELAY, STUN_SERVERS, Setting};
use crate::store::Disk;

const DEFAULT_STUN: [&str; 2] = ["stun.cloudflare.com:3478", "stun.l.google.com:19302"];
const DHT_PORT: u16 = 6881;
const STUN_PORT: u16 = 3478;
const MAX_SERVERS: usize = 16;

/// The outside servers by their names. Nothing is looked up or sent until an invite is used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InternetConfig {
    dht: Vec<String>,
    stun: Vec<String>,
    pub relay: Option<RelayLogin>,
}

/// A setting's text and where it comes from, if it is set. The variable replaces it, even with nothing.
fn chosen(variable: &'static str, setting: &'static Setting, prefs: &Prefs) -> Option<(String, &'static str)> {
    let from_file = Some((prefs.text(setting).to_owned(), setting.label)).filter(|(text, _)| !text.trim().is_empty());
    std::env::var_os(variable).map(|text| (text.to_string_lossy().into_owned(), variable)).or(from_file)
}

fn list(chosen: Option<(String, &str)>, defaults: &[&str]) -> Result<Vec<String>> {
    let Some((text, source)) = chosen else { return Ok(defaults.iter().map(|&name| name.to_owned()).collect()) };
    let names = text.split([',', ';', ' ', '\t', '\r', '\n']).filter(|name| !name.is_empty()).take(MAX_SERVERS);
    let checked = names.map(|name| match addresses::split(name, STUN_PORT) {
        Ok(_) => Ok(name.to_owned()),
        Err(error) => Err(error.context(source.to_owned())),
    });
    checked.collect()
}

impl InternetConfig {
    pub fn of(prefs: &Prefs) -> Result<Self> {
        let relay = chosen("COINBOX_TURN", &RELAY, prefs).filter(|(text, _)| !text.trim().is_empty());
        Ok(Self {
            dht: list(chosen("COINBOX_DHT", &DHT_NODES, prefs), &mainline::DEFAULT_BOOTSTRAP_NODES)?,
            stun: list(chosen("COINBOX_STUN", &STUN_SERVERS, prefs), &DEFAULT_STUN)?,
            relay: relay
                .map(|(text, source)| text.parse().map_err(|error| anyhow!("{source}: {error}")))
                .transpose()?,
        })
    }

    /// As [`InternetConfig::of`], for a command that has no window and so has not read the preferences.
    pub fn load(disk: &dyn Disk) -> Result<Self> {
        Self::of(&PrefsFile::load(disk, prefs::SETTINGS.to_vec()).1)
    }

    /// Looks up the DHT's first nodes and the servers. It blocks, and leaves out those that cannot be found.
    pub(super) fn look_up(&self) -> (Vec<SocketAddr>, Servers) {
        let ipv4 = |name: &str, port: u16| {
            let found = addresses::look_up(name, port).inspect_err(|error| log::warn!("{error:#}"));
            found.ok()?.into_iter().find(SocketAddr::is_ipv4)
        };
        let dht = self.dht.iter().filter_map(|name| ipv4(name, DHT_PORT)).collect();
        let stun = self.stun.iter().filter_map(|name| ipv4(name, STUN_PORT)).take(3).collect();
        let relay = self.relay.clone().and_then(|login| Some((ipv4(&login.server, STUN_PORT)?, login)));
        (dht, Servers { stun, relay })
    }
}
