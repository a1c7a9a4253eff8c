//! What the compiler makes: definitions and their instructions.

use std::ops::Range;

/// An index into a definition's `wants`.
pub type Ref = u16;
/// An index into a definition's `ops`.
pub type Entry = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Room,
    Object,
    Daemon,
    /// One number for the whole world.
    Variable,
    /// One number for each player.
    Personal,
    Action,
    /// What is left of a name after `remove`.
    #[default]
    Removed,
}

impl Kind {
    pub const KEYWORDS: [(&str, Self); 7] = [
        ("room", Self::Room),
        ("object", Self::Object),
        ("daemon", Self::Daemon),
        ("var", Self::Variable),
        ("personal", Self::Personal),
        ("action", Self::Action),
        ("remove", Self::Removed),
    ];

    pub fn keyword(self) -> &'static str {
        Self::KEYWORDS[self as usize].0
    }

    pub fn is_thing(self) -> bool {
        matches!(self, Self::Object | Self::Daemon)
    }
}

/// What a name must stand for where it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    OwnRoom,
    /// The author's own, or an open one.
    Room,
    Thing,
    Generic,
    Daemon,
    Variable,
    Action,
}

impl Need {
    pub fn is_met_by(self, def: &Def) -> bool {
        match self {
            Self::OwnRoom | Self::Room => def.kind == Kind::Room,
            Self::Thing => def.kind.is_thing(),
            Self::Generic => def.generic,
            Self::Daemon => def.kind == Kind::Daemon,
            Self::Variable => matches!(def.kind, Kind::Variable | Kind::Personal),
            Self::Action => def.kind == Kind::Action,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::OwnRoom | Self::Room => "room",
            Self::Thing => "object",
            Self::Generic => "generic object",
            Self::Daemon => "daemon",
            Self::Variable => "variable",
            Self::Action => "action",
        }
    }
}

/// One use of a name.
#[derive(Clone, Debug)]
pub struct Want {
    /// In lower case, with its author and a dot in front if it was written so.
    pub name: String,
    pub need: Need,
    /// In the definition's `source`.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Exit {
    pub word: String,
    pub to: Ref,
    pub condition: Option<Entry>,
    pub refusal: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub verbs: Vec<String>,
    /// If there are any, the command must hold one of them.
    pub nouns: Vec<String>,
    pub entry: Entry,
}

#[derive(Clone, Debug, Default)]
pub struct Def {
    pub kind: Kind,
    pub name: String,
    pub title: String,
    /// As it was written, with the comments above it. This is what is stored.
    pub source: String,
    /// The description: sentences, each with the condition on which it shows.
    pub prose: Vec<(String, Option<Entry>)>,
    pub exits: Vec<Exit>,
    /// Exits to add to other rooms, which lead here.
    pub entrances: Vec<(String, Ref)>,
    pub handlers: Vec<Handler>,
    pub on_enter: Option<Entry>,
    /// A daemon's period in seconds, and its code.
    pub every: Option<(u32, Entry)>,
    /// The condition on which it gives light.
    pub light: Option<Entry>,
    /// The first is the one that pickers show.
    pub nouns: Vec<String>,
    pub home: Option<Ref>,
    /// A treasure's worth, or a variable's first value.
    pub value: i32,
    pub dark: bool,
    pub open: bool,
    pub lockers: bool,
    pub fixed: bool,
    pub scenery: bool,
    pub generic: bool,
    pub wants: Vec<Want>,
    pub texts: Vec<String>,
    pub ops: Vec<Op>,
    /// For each op, where in `source` it came from.
    pub spots: Vec<u32>,
}

impl Def {
    /// The number and the text of the line that made an op.
    pub fn line_of(&self, op: usize) -> (usize, &str) {
        let before = &self.source[..self.spots[op] as usize];
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        (before.matches('\n').count() + 1, self.source[start..].lines().next().unwrap_or_default().trim())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    Unequal,
    Less,
    AtMost,
    More,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Room(Ref),
    Here,
    Player,
    Nowhere,
}

/// An instruction of the stack machine, whose only values are whole numbers. Text is gathered in one buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Number(i32),
    Load(Ref),
    Store(Ref),
    Not,
    Binary(Binary),
    Jump(Entry),
    JumpUnless(Entry),
    Chance,
    Random,
    Carrying(Ref),
    Near(Ref),
    Held(Ref),
    ThingIn(Ref, Ref),
    PlayerIn(Ref),
    Visited(Ref),
    Valuables,
    Company,
    Score,
    AddText(u16),
    AddNumber,
    AddName,
    Say,
    Announce(Option<Ref>),
    Go(Ref),
    Move(Ref, Target),
    Reveal(Ref),
    Kill,
    Steal(Ref),
    Wander(Ref),
    Call(Ref),
    After(Ref),
    Cancel(Ref),
    /// Ends the code, and lets the ordinary verb go ahead.
    Continue,
    Stop,
}
