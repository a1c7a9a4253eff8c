//! A line of text from another PC.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::sim::Name;

/// A line of text from a peer. However it is made or decoded, it is short and holds nothing that would steer a
/// terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Text(String);

impl Text {
    pub const MAX_LETTERS: usize = 200;

    pub fn new(text: &str) -> Self {
        Self(text.trim().chars().filter(|&letter| Name::allows(letter)).take(Self::MAX_LETTERS).collect())
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.0)
    }
}
