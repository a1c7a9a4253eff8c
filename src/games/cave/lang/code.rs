//! What the compiler makes: definitions and their instructions.

use std::ops::Range;

/// An index into a definition's `name_uses`.
pub type NameIndex = u16;
/// An index into a definition's `ops`.
pub type CodeOffset = u32;

/// The kind of a definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DefKind {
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

impl DefKind {
    pub const KEYWORDS: [(&str, Self); 7] = [
        ("room", Self::Room),
        ("object", Self::Object),
        ("daemon", Self::Daemon),
        ("var", Self::Variable),
        ("personal", Self::Personal),
        ("action", Self::Action),
        ("remove", Self::Removed),
    ];

    pub(crate) fn keyword(self) -> &'static str {
        Self::KEYWORDS[self as usize].0
    }

    pub(crate) fn is_thing(self) -> bool {
        matches!(self, Self::Object | Self::Daemon)
    }
}

/// The kind of definition that a name must stand for where it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    OwnRoom,
    /// The author's own, or an open one.
    Room,
    Thing,
    Generic,
    Daemon,
    Variable,
    Action,
}

impl Expected {
    pub(crate) fn accepts(self, def: &Def) -> bool {
        match self {
            Self::OwnRoom | Self::Room => def.kind == DefKind::Room,
            Self::Thing => def.kind.is_thing(),
            Self::Generic => def.generic,
            Self::Daemon => def.kind == DefKind::Daemon,
            Self::Variable => matches!(def.kind, DefKind::Variable | DefKind::Personal),
            Self::Action => def.kind == DefKind::Action,
        }
    }

    pub(crate) fn noun(self) -> &'static str {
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
pub struct NameUse {
    /// In lower case, with its author and a dot in front if it was written so.
    pub name: String,
    pub expected: Expected,
    /// In the definition's `source`.
    pub span: Range<usize>,
}

/// An `exit` line of a room.
#[derive(Clone, Debug)]
pub struct Exit {
    pub word: String,
    pub to: NameIndex,
    pub condition: Option<CodeOffset>,
    pub refusal: Option<String>,
}

/// An `on` block: the commands that it answers, and its code.
#[derive(Clone, Debug)]
pub struct Handler {
    pub verbs: Vec<String>,
    /// If there are any, the command must hold one of them.
    pub nouns: Vec<String>,
    pub entry: CodeOffset,
}

/// A compiled definition: a room, an object, a daemon, a variable or an action.
#[derive(Clone, Debug, Default)]
pub struct Def {
    pub kind: DefKind,
    pub name: String,
    pub title: String,
    /// As it was written, with the comments above it. This is what is stored.
    pub source: String,
    /// The description: sentences, each with the condition on which it shows.
    pub description: Vec<(String, Option<CodeOffset>)>,
    pub exits: Vec<Exit>,
    /// Exits to add to other rooms, which lead here.
    pub entrances: Vec<(String, NameIndex)>,
    pub handlers: Vec<Handler>,
    pub on_enter: Option<CodeOffset>,
    /// A daemon's period in seconds, and its code.
    pub every: Option<(u32, CodeOffset)>,
    /// The condition on which it gives light.
    pub light: Option<CodeOffset>,
    /// The first is the one that pickers show.
    pub nouns: Vec<String>,
    pub home: Option<NameIndex>,
    /// A treasure's worth, or a variable's first value.
    pub value: i32,
    pub dark: bool,
    pub open: bool,
    pub lockers: bool,
    pub fixed: bool,
    pub scenery: bool,
    pub generic: bool,
    /// Its description is added to that of its room.
    pub backdrop: bool,
    pub name_uses: Vec<NameUse>,
    pub texts: Vec<String>,
    pub ops: Vec<Op>,
    /// For each op, where in `source` it came from.
    pub source_offsets: Vec<u32>,
}

/// What a block of this size takes from the allocator.
fn allocated(bytes: usize) -> usize {
    if bytes == 0 { 0 } else { (bytes + 8).next_multiple_of(16).max(32) }
}

fn list_bytes<T>(list: &Vec<T>, inner: impl Fn(&T) -> usize) -> usize {
    allocated(list.capacity() * size_of::<T>()) + list.iter().map(inner).sum::<usize>()
}

impl Def {
    /// Gives back the spare capacity of its lists, once it is compiled.
    pub(super) fn shrink_to_fit(&mut self) {
        self.description.shrink_to_fit();
        self.exits.shrink_to_fit();
        self.entrances.shrink_to_fit();
        self.handlers.shrink_to_fit();
        self.nouns.shrink_to_fit();
        self.name_uses.shrink_to_fit();
        self.texts.shrink_to_fit();
        self.ops.shrink_to_fit();
        self.source_offsets.shrink_to_fit();
    }

    /// The memory that it takes in a world.
    pub(crate) fn memory_bytes(&self) -> usize {
        /// Its entity, its entry among the names, and the like.
        const IN_THE_WORLD: usize = 500;
        const PASSAGE_BYTES: usize = 48;
        let text = |text: &String| allocated(text.capacity());
        let lists = [
            list_bytes(&self.description, |(sentence, _)| text(sentence)),
            list_bytes(&self.exits, |exit| PASSAGE_BYTES + text(&exit.word) + exit.refusal.as_ref().map_or(0, text)),
            list_bytes(&self.entrances, |(word, _)| PASSAGE_BYTES + text(word)),
            list_bytes(&self.handlers, |on| list_bytes(&on.verbs, text) + list_bytes(&on.nouns, text)),
            list_bytes(&self.nouns, text),
            list_bytes(&self.name_uses, |name_use| text(&name_use.name) + size_of::<u32>()),
            list_bytes(&self.texts, text),
            list_bytes(&self.ops, |_| size_of::<u32>()),
        ];
        let own = size_of::<Self>() + text(&self.name) + text(&self.title) + text(&self.source);
        IN_THE_WORLD + own + lists.iter().sum::<usize>()
    }

    /// The rooms to which its code sends players.
    pub(crate) fn teleports(&self) -> impl Iterator<Item = NameIndex> {
        self.ops.iter().filter_map(|op| if let Op::Go(to) = op { Some(*to) } else { None })
    }

    /// The number and the text of the line that made an op.
    pub(crate) fn line_of(&self, op: usize) -> (usize, &str) {
        let before = &self.source[..self.source_offsets[op] as usize];
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        (before.matches('\n').count() + 1, self.source[start..].lines().next().unwrap_or_default().trim())
    }
}

/// An operator with two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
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

/// The destination of a `move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveTarget {
    Room(NameIndex),
    Here,
    Player,
    Nowhere,
}

/// An instruction of the stack machine, whose only values are whole numbers. Text is gathered in one buffer. `cave
/// disassemble` prints these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Number(i32),
    Load(NameIndex),
    Store(NameIndex),
    Not,
    Binary(BinaryOp),
    Jump(CodeOffset),
    JumpUnless(CodeOffset),
    Chance,
    Random,
    Carrying(NameIndex),
    Near(NameIndex),
    Held(NameIndex),
    ThingIn(NameIndex, NameIndex),
    PlayerIn(NameIndex),
    Visited(NameIndex),
    Valuables,
    Company,
    Score,
    AddText(u16),
    AddNumber,
    AddName,
    Say,
    Announce(Option<NameIndex>),
    Go(NameIndex),
    Move(NameIndex, MoveTarget),
    Reveal(NameIndex),
    Kill,
    Steal(NameIndex),
    Wander(NameIndex),
    Call(NameIndex),
    After(NameIndex),
    Cancel(NameIndex),
    /// Ends the code, and lets the ordinary verb go ahead.
    Continue,
    Stop,
}
