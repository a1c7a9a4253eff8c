//! The medals of solo play.

/// A prize for a solo run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Medal {
    Bronze,
    Silver,
    Gold,
    Champion,
}

impl Medal {
    pub const ALL: [Self; 4] = [Self::Bronze, Self::Silver, Self::Gold, Self::Champion];

    pub fn name(self) -> &'static str {
        ["Bronze", "Silver", "Gold", "Champion"][self as usize]
    }
}
