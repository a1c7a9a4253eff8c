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
    Draft {
        step: DraftAction,
        source: String,
    },
    /// Asks for the player's own area as source.
    Source,
}

impl Request {
    /// Encodes the request as one line of JSON.
    pub(crate) fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a request is plain data")
    }
}

/// What to do with a draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DraftAction {
    Check,
    Try,
    Submit,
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
    },
    Source(String),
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
