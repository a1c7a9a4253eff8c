//! Lists that stop decoding at a limit. A few compressed bytes can stand for millions of items, each far larger in memory.

use std::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Is encoded as a `Vec` is.
pub struct AtMost<T, const MOST: usize>(pub Vec<T>);

/// For `#[serde(deserialize_with)]`.
pub fn at_most<'de, D: Deserializer<'de>, T: Deserialize<'de>, const MOST: usize>(from: D) -> Result<Vec<T>, D::Error> {
    Ok(AtMost::<T, MOST>::deserialize(from)?.0)
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Deserialize<'de> for AtMost<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Visitor<'de> for AtMost<T, MOST> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "at most {MOST} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            if self.0.len() == MOST || items.size_hint() > Some(MOST) {
                return Err(A::Error::invalid_length(MOST + 1, &self));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}
