//! What scenes ask of the music.

/// A piece of music that loops. Each is a file in `res/music`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tune {
    Title,
    Maze,
    Worms,
    /// Q War's map, and its choices between fights.
    QwarChart,
    QwarPatrol,
    QwarDeep,
    QwarBoss,
    Zappy,
    Cave,
    /// The Cup's previews and standings.
    Cup,
    /// The suspense while the Cup's wheel turns.
    Wheel,
    /// The Cup's podium.
    Ceremony,
}

/// A few bars that are played once, and to which the music gives way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fanfare {
    /// A round or a sector is won.
    Round,
    /// A match or a campaign is won.
    Match,
    /// The Cup is won.
    Champion,
    /// A record, a medal or a treasure.
    Prize,
    /// Something is unveiled, such as a twist.
    Reveal,
    Defeat,
}

/// How much of a tune's band plays. A tune keeps its place when this changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Intensity {
    /// For menus and results.
    Calm,
    Normal,
    /// For a last lap, a last duel or a boss's last stand: faster and fuller.
    Climax,
}

/// The music that a scene wants. It goes on for as long as scenes want the same tune.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Music {
    /// `None` is silence.
    pub tune: Option<Tune>,
    pub intensity: Intensity,
    /// Whether it is turned down, as in a pause.
    pub is_ducked: bool,
}

impl Music {
    pub const SILENCE: Self = Self { tune: None, intensity: Intensity::Normal, is_ducked: false };

    pub const fn of(tune: Tune) -> Self {
        Self { tune: Some(tune), ..Self::SILENCE }
    }

    pub const fn calm(self) -> Self {
        Self { intensity: Intensity::Calm, ..self }
    }

    pub const fn climax_if(self, is_climax: bool) -> Self {
        if is_climax { Self { intensity: Intensity::Climax, ..self } } else { self }
    }

    pub const fn ducked_if(self, is_ducked: bool) -> Self {
        Self { is_ducked: self.is_ducked || is_ducked, ..self }
    }
}
