//! Lists that stop decoding at a limit. A few compressed bytes can stand for millions of items, each far larger in memory.

use std::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// A list that refuses to decode more than `MAX` items. It is encoded as a `Vec` is.
#[derive(Serialize)]
pub struct AtMost<T, const MAX: usize>(pub Vec<T>);

/// Decodes a `Vec` as an [`AtMost`]. It is for `#[serde(deserialize_with)]`.
pub fn at_most<'de, D: Deserializer<'de>, T: Deserialize<'de>, const MAX: usize>(from: D) -> Result<Vec<T>, D::Error> {
    Ok(AtMost::<T, MAX>::deserialize(from)?.0)
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Deserialize<'de> for AtMost<T, MAX> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Visitor<'de> for AtMost<T, MAX> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "at most {MAX} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            if self.0.len() == MAX || items.size_hint() > Some(MAX) {
                return Err(A::Error::invalid_length(MAX + 1, &self));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}
