//! The shipped tunes and fanfares, and what scenes ask of the music.

use super::Score;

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

impl Tune {
    pub const ALL: [Self; 12] = [
        Self::Title,
        Self::Maze,
        Self::Worms,
        Self::QwarChart,
        Self::QwarPatrol,
        Self::QwarDeep,
        Self::QwarBoss,
        Self::Zappy,
        Self::Cave,
        Self::Cup,
        Self::Wheel,
        Self::Ceremony,
    ];

    /// The text of its file.
    pub fn text(self) -> &'static str {
        match self {
            Self::Title => include_str!("../../res/music/title.tune"),
            Self::Maze => include_str!("../../res/music/maze-race.tune"),
            Self::Worms => include_str!("../../res/music/worm-race.tune"),
            Self::QwarChart => include_str!("../../res/music/qwar-chart.tune"),
            Self::QwarPatrol => include_str!("../../res/music/qwar-patrol.tune"),
            Self::QwarDeep => include_str!("../../res/music/qwar-deep.tune"),
            Self::QwarBoss => include_str!("../../res/music/qwar-boss.tune"),
            Self::Zappy => include_str!("../../res/music/zappy.tune"),
            Self::Cave => include_str!("../../res/music/cave.tune"),
            Self::Cup => include_str!("../../res/music/cup.tune"),
            Self::Wheel => include_str!("../../res/music/wheel.tune"),
            Self::Ceremony => include_str!("../../res/music/ceremony.tune"),
        }
    }

    pub fn score(self) -> Score {
        Score::parse(self.text()).expect("the shipped music is tested")
    }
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

impl Fanfare {
    pub const ALL: [Self; 6] = [Self::Round, Self::Match, Self::Champion, Self::Prize, Self::Reveal, Self::Defeat];

    /// The text of its file.
    pub fn text(self) -> &'static str {
        match self {
            Self::Round => include_str!("../../res/music/fanfare-round.tune"),
            Self::Match => include_str!("../../res/music/fanfare-match.tune"),
            Self::Champion => include_str!("../../res/music/fanfare-champion.tune"),
            Self::Prize => include_str!("../../res/music/fanfare-prize.tune"),
            Self::Reveal => include_str!("../../res/music/fanfare-reveal.tune"),
            Self::Defeat => include_str!("../../res/music/fanfare-defeat.tune"),
        }
    }

    pub fn score(self) -> Score {
        Score::parse(self.text()).expect("the shipped music is tested")
    }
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

impl Intensity {
    pub const ALL: [Self; 3] = [Self::Calm, Self::Normal, Self::Climax];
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
