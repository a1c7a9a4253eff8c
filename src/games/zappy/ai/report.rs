//! What teammates broadcast to each other, and signing it so that no other team can forge it.

use serde::{Deserialize, Serialize};

use crate::games::zappy::rules::{LOCKSTEP, RESOURCES, Stock, TOP_LEVEL, lacking};

/// A random number by which a player's teammates know it.
pub type Id = u32;

const TAG_BYTES: usize = 6;
const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";

/// A player's state, as it broadcasts it to its team. Every broadcast is one of these.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub id: Id,
    /// Rises with each report, so that an echo is known for one.
    pub serial: u64,
    pub level: u8,
    pub stock: Stock,
    /// Whether it does not know where the camp is.
    pub lost: bool,
    pub in_camp: bool,
    /// In camp, fed, and staying for the ritual.
    pub ready: bool,
    /// Only the chief gives them.
    pub orders: Option<Orders>,
}

/// The chief's plan for the team.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Orders {
    /// Changes when the camp moves.
    pub camp: u32,
    /// Those who are to rise next. The first begins the ritual.
    pub called: Vec<Id>,
    /// Whether they should stand in camp now, or help to gather.
    pub muster: bool,
    /// A ritual is about to begin for this level, and others of it should not be caught up in it.
    pub keep_clear: Option<u8>,
    /// What should lie in camp, and what does.
    pub wanted: Stock,
    pub pile: Stock,
    /// Stones for later rituals that nobody carries yet.
    pub sought: Stock,
    pub eggs_wanted: u32,
    /// A full team that is too few for any ritual lets this one go, to make room for a newborn.
    pub dismissed: Option<Id>,
}

/// Whether a text has the form of a signed report.
pub fn is_hex(text: &str) -> bool {
    text.len() > 2 * TAG_BYTES && text.bytes().all(|byte| HEX_DIGITS.contains(&byte))
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    (0..text.len()).step_by(2).map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok()).collect()
}

/// What a broadcast means, if it has the form of a report. Its seal is not checked.
pub fn in_plain_words(text: &str) -> Option<String> {
    let bytes = from_hex(text.trim_start_matches(LOCKSTEP).trim_start_matches(super::raid::TRUCE))?;
    let (report, rest): (Report, &[u8]) = postcard::take_from_bytes(bytes.get(TAG_BYTES..)?).ok()?;
    if !rest.is_empty() || !(1..=TOP_LEVEL).contains(&report.level) {
        return None;
    }
    let words = match &report.orders {
        Some(orders) => {
            let short = lacking(orders.wanted, orders.pile);
            match short.iter().rposition(|&count| count > 0) {
                Some(kind) => return Some(format!("Come to camp! Bring {} {}.", short[kind], RESOURCES[kind])),
                None => "Camp is here. We have all we need.",
            }
        }
        None if report.ready => "I am ready for the ritual.",
        None if report.lost => "Where is the camp?",
        None => "I am gathering.",
    };
    Some(words.to_owned())
}

/// The key with which a team signs its reports.
#[derive(Clone, Copy)]
pub struct TeamKey([u8; 32]);

impl TeamKey {
    pub fn new(team: &str, secret: &str) -> Self {
        Self(blake3::derive_key("coinbox zappy reports 1", format!("{team}\n{secret}").as_bytes()))
    }

    /// Encodes and signs a report as one word, which any server will relay.
    pub fn sign(&self, report: &Report) -> Box<[u8]> {
        let payload = postcard::to_stdvec(report).unwrap_or_default();
        let tag = blake3::keyed_hash(&self.0, &payload);
        let bytes = tag.as_bytes()[..TAG_BYTES].iter().chain(&payload);
        bytes.flat_map(|byte| [byte >> 4, byte & 15].map(|digit| HEX_DIGITS[usize::from(digit)])).collect()
    }

    /// Decodes a report, if this key signed it.
    pub fn verify(&self, text: &str) -> Option<Report> {
        let bytes = from_hex(text)?;
        let (tag, payload) = bytes.split_at_checked(TAG_BYTES)?;
        let is_signed = blake3::keyed_hash(&self.0, payload).as_bytes().starts_with(tag);
        // With no secret, anyone who knows the team's name can sign anything.
        postcard::from_bytes(payload)
            .ok()
            .filter(|report: &Report| is_signed && (1..=TOP_LEVEL).contains(&report.level))
    }
}
