//! What the window, the web page and friends' windows exchange with the monitor: one JSON object a message.

use serde::{Deserialize, Serialize};

/// The size limit of one command.
pub const MAX_LINE_BYTES: usize = 1000;
/// The size limit of one submission from a client.
pub const MAX_DRAFT_BYTES: usize = 256 << 10;
/// The size limit of one [`Request`] as JSON.
pub const MAX_REQUEST_BYTES: usize = 2 * MAX_DRAFT_BYTES;

/// A message from a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Line(String),
    Create {
        name: String,
        password: String,
    },
    Connect {
        name: String,
        password: String,
    },
    /// Takes up the session that was given this token, after its connection was lost.
    Resume(String),
    Draft {
        step: DraftAction,
        source: String,
        /// With this, the source is first saved as the account's draft.
        #[serde(default)]
        edit: Option<Edit>,
    },
    /// Asks for the account's draft.
    OpenDraft,
    /// Asks for the player's own area as source.
    Source,
}

impl Request {
    /// Roughly the memory that it takes.
    pub(crate) fn memory_bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Line(text) | Self::Resume(text) | Self::Draft { source: text, .. } => text.len(),
                Self::Create { name, password } | Self::Connect { name, password } => name.len() + password.len(),
                Self::OpenDraft | Self::Source => 0,
            }
    }

    /// Encodes the request as one line of JSON.
    pub(crate) fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a request is plain data")
    }
}

/// What to do with a draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DraftAction {
    Save,
    Check,
    Try,
    Submit,
}

/// Where a change to the draft comes from, so that an older copy cannot overwrite a newer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    /// A random number that each open editor picks for itself.
    pub editor: u32,
    /// The version of the draft that the editor loaded or last saved.
    pub version: u32,
}

/// The place of a mistake or a warning in a draft. Lines and columns count from 0, in letters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub line: usize,
    pub column: usize,
    pub letters: usize,
    pub message: String,
    pub is_warning: bool,
}

/// What the next line is taken for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// It is a password, and must be neither shown nor remembered.
    pub secret: bool,
    /// Answers to offer. Others may be typed.
    pub choices: Vec<String>,
}

/// A message to a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    Text(Tone, String),
    View(Box<View>),
    /// What became of a draft.
    Verdict {
        good: bool,
        text: String,
        marks: Vec<Mark>,
    },
    Source(String),
    /// The account's draft. With `show`, the player has asked to edit it.
    Draft {
        source: String,
        version: u32,
        show: bool,
    },
    /// The draft has a new version, from this editor or, with 0, from a command.
    Saved(Edit),
    /// The change from this editor was refused, since the draft has a version that it has not seen.
    Conflict(Edit),
    /// The next line is an answer or, with `None`, a command again.
    Question(Option<Question>),
    /// The player is in, and may [`Request::Resume`] with this token. So many of their requests have arrived.
    Resumable {
        token: String,
        received: u64,
    },
    /// The session to resume is over.
    NotResumed,
    /// The host has a code, which the client did not give.
    NeedsCode,
    /// The last report. `true` if the player asked to leave.
    Ended(bool),
}

impl Report {
    /// A text in the tone of an event.
    pub fn event(text: String) -> Self {
        Self::Text(Tone::Event, text)
    }

    /// What a client shows when its connection breaks.
    pub(crate) fn connection_lost() -> [Self; 2] {
        [Self::Text(Tone::Refusal, "The line to the cave is lost.".into()), Self::Ended(false)]
    }
}

/// Decodes reports, one a line. A line that is not one is skipped.
pub(crate) fn parse_reports(bytes: &[u8]) -> impl Iterator<Item = Report> {
    let lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    lines.filter_map(|line| serde_json::from_slice(line).ok())
}

/// The kind of a text, for clients with colours and sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Title,
    Things,
    Exits,
    Speech,
    /// What others do.
    Event,
    Gain,
    Loss,
    Refusal,
    /// Laid out in columns.
    Table,
    /// The player's own command. Only clients make these.
    Echo,
}

/// A summary of what a player has and can see, for a client's sidebar and word picker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub name: String,
    pub score: u32,
    pub room: String,
    pub exits: Vec<String>,
    /// A noun for each thing in sight.
    pub things: Vec<String>,
    pub carried: Vec<String>,
    pub people: Vec<String>,
    /// Verbs that mean something special here.
    pub verbs: Vec<String>,
    pub lockers: bool,
    pub trial: bool,
    /// The player has not left the first room yet, and was offered instructions.
    pub is_new: bool,
    /// The player may `dig` here.
    pub can_build: bool,
    /// The rooms seen on this level, with the player's at (0, 0).
    pub chart: Vec<MapCell>,
}

/// One room on a player's map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapCell {
    pub at: (i8, i8),
    pub name: String,
    /// The step of each level exit.
    #[serde(rename = "ways")]
    pub exit_steps: Vec<(i8, i8)>,
    pub up: bool,
    pub down: bool,
    pub lockers: bool,
}
