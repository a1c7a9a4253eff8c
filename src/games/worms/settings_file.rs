//! `game.settings` and `player.settings`: lines of `Name = value`, of which the last for a name counts.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Tuning;
use crate::prefs::{self, Profile, Setting, SettingKind};
use crate::sim::{Name, Tunable};
use crate::store::{Disk, printable};

const MAX_BYTES: u64 = 1 << 20;
const MAX_FAULTS: usize = 20;

/// The table of the preferences that holds the game's options while the program runs.
pub(super) const TABLE: &str = "game.settings";
/// The settings of `game.settings`, in the order of [`Tuning`]'s options.
pub const GAME: &[&Setting] = crate::tuning_settings!(TABLE, Tuning);

const fn channel(key: &'static str, help: &'static str) -> Setting {
    Setting::number("", key, "", 0..=255, 0).with_help(help)
}

const PLAYER: &[&Setting] = &[
    &Setting::text("", "Nickname", "").with_help("Player 1's name."),
    &channel("ColorRed", "The red in player 1's colour."),
    &channel("ColorGreen", "The green in it."),
    &channel("ColorBlue", "The blue in it."),
    &Setting::switch("", "AlwaysReady", "", false)
        .with_help("On: in a room, be ready for each round without being asked."),
];

/// Which of the two settings files one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Game,
    Player,
}

/// A file's values, one for each of its settings, in order. Numbers are in plain digits.
pub type Values = Vec<String>;

impl FileKind {
    pub const ALL: [Self; 2] = [Self::Game, Self::Player];

    pub fn file_name(self) -> &'static str {
        ["game.settings", "player.settings"][self as usize]
    }

    pub fn settings(self) -> &'static [&'static Setting] {
        [GAME, PLAYER][self as usize]
    }

    pub fn defaults(self) -> Values {
        match self {
            Self::Game => game_values(&Tuning::default()),
            Self::Player => player_values(&Profile::default_for_seat(0), false),
        }
    }

    fn position(self, name: &str) -> Option<usize> {
        let name = name.replace(char::is_whitespace, "");
        self.settings().iter().position(|setting| setting.key.eq_ignore_ascii_case(&name))
    }

    pub fn own_path(self, disk: &dyn Disk) -> PathBuf {
        disk.data_folder().join(self.file_name())
    }

    /// The user's own file or, until there is one, the original's.
    pub fn read_own(self, disk: &dyn Disk) -> Result<Option<SettingsFile>> {
        let original = disk.home_folder().map(|home| home.join(".nwrace").join(self.file_name()));
        let found = [self.own_path(disk)].into_iter().chain(original).find(|path| disk.stamp(path).is_some());
        found.map(|path| SettingsFile::read(disk, &path)).transpose()
    }

    /// A new file, which explains itself.
    pub fn template(self) -> String {
        let entry = |(setting, value): (&&Setting, String)| {
            format!("\n# {}\n# Allowed: {}.\n{}\n", setting.help, allowed(setting), line(setting, &value))
        };
        let entries: String = self.settings().iter().zip(self.defaults()).map(entry).collect();
        format!("# Worm Race. Edit this here or in the menus; the last line for a name counts.\n{entries}")
    }
}

pub fn game_values(tuning: &Tuning) -> Values {
    prefs::tuning::options(TABLE, tuning).map(|(_, value)| value.to_string()).collect()
}

pub fn tuning_of(values: &[String]) -> Tuning {
    let mut values = values.iter();
    Tuning::from_fn(|param| {
        let written = if param.option.is_some() { values.next() } else { None };
        written.and_then(|value| value.parse().ok()).unwrap_or(param.default)
    })
}

pub fn player_values(player: &Profile, always_ready: bool) -> Values {
    let numbers = player.colour.into_iter().chain([always_ready.into()]).map(|number| number.to_string());
    [player.name.to_string()].into_iter().chain(numbers).collect()
}

/// A settings file as it was read, which can be changed and written back with its comments.
pub struct SettingsFile {
    pub file_kind: FileKind,
    lines: Vec<String>,
    line_end: &'static str,
    /// For each setting, its last good line and the value there.
    given: Vec<Option<(usize, String)>>,
    /// Each with the file, the line, the name as written and what is allowed.
    pub errors: Vec<String>,
}

impl SettingsFile {
    pub fn read(disk: &dyn Disk, path: &Path) -> Result<Self> {
        Ok(Self::parse(&disk.read_text(path, MAX_BYTES)?, path))
    }

    /// Its kind is told by the file's name or, failing that, by its first setting.
    pub fn parse(text: &str, path: &Path) -> Self {
        let lines: Vec<String> = text.replace("\r\n", "\n").split_terminator(['\n', '\r']).map(String::from).collect();
        let name = path.file_name().unwrap_or_default();
        let kind_of = |line: &String| {
            let (name, _) = split(line)?;
            FileKind::ALL.into_iter().find(|file_kind| file_kind.position(name).is_some())
        };
        let named = FileKind::ALL.into_iter().find(|file_kind| name.eq_ignore_ascii_case(file_kind.file_name()));
        let file_kind = named.or_else(|| lines.iter().find_map(kind_of)).unwrap_or(FileKind::Game);
        let (mut given, mut errors) = (vec![None; file_kind.settings().len()], Vec::new());
        let mut is_top = true;
        for (index, line) in lines.iter().enumerate() {
            match parse_line(line, file_kind, is_top) {
                Ok(Some((position, value))) => given[position] = Some((index, value)),
                Ok(None) => continue,
                Err(_) if errors.len() == MAX_FAULTS => {}
                Err(error) => errors.push(printable(&format!("{}, line {}: {error}", path.display(), index + 1))),
            }
            is_top = false;
        }
        if given.iter().all(Option::is_none) && errors.is_empty() {
            let stray = lines.iter().position(|line| parse_line(line, file_kind, false).is_err());
            errors.extend(
                stray.map(|index| printable(&format!("{}, line {}: expected Name = value", path.display(), index + 1))),
            );
        }
        Self { file_kind, lines, line_end: if text.contains("\r\n") { "\r\n" } else { "\n" }, given, errors }
    }

    pub fn value(&self, position: usize) -> Option<&String> {
        self.given[position].as_ref().map(|(_, value)| value)
    }

    /// All that is in force. Any fault is an error.
    pub fn values(&self) -> Result<Values> {
        if !self.errors.is_empty() {
            bail!("{}", self.errors.join("\n"));
        }
        Ok(self.values_or_defaults())
    }

    /// As [`SettingsFile::values`], leaving out the lines that are at fault.
    pub fn values_or_defaults(&self) -> Values {
        let defaults = self.file_kind.defaults().into_iter().enumerate();
        defaults.map(|(position, defaults)| self.value(position).cloned().unwrap_or(defaults)).collect()
    }

    /// Changes the line that counts, keeping its comment, or adds one. With `keep` the old line stays above it.
    pub fn set(&mut self, position: usize, value: &str, keep: bool) {
        let new = line(self.file_kind.settings()[position], value);
        let index = match self.given[position] {
            Some((index, _)) if !keep => {
                let comment = split(&self.lines[index]).map_or("", |(_, rest)| without_comment(rest).1);
                self.lines[index] = format!("{new} {comment}").trim_end().to_owned();
                index
            }
            _ => {
                self.lines.push(new);
                self.lines.len() - 1
            }
        };
        self.given[position] = Some((index, value.to_owned()));
    }

    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [line, self.line_end]).collect()
    }
}

fn line(setting: &Setting, value: &str) -> String {
    match value.contains(['#', ';', '/', '"', '“', '”', '„', '«', '‘']) {
        true => format!("{} = \"{}\"", setting.key, value.replace('"', "\"\"")),
        false => format!("{} = {value}", setting.key),
    }
}

fn allowed(setting: &Setting) -> String {
    match setting.kind {
        SettingKind::Text => format!("1 to {} letters", Name::MAX_LETTERS),
        SettingKind::Choice(names) => format!("0 to {} ({})", setting.max, names.join(", ")),
        SettingKind::Number | SettingKind::Switch => format!("{} to {}", setting.min, setting.max),
    }
}

fn opens_comment(text: &str) -> bool {
    text.starts_with(['#', ';']) || text.starts_with("//")
}

/// The name, and all after the sign.
fn split(line: &str) -> Option<(&str, &str)> {
    line.split_once('=').or_else(|| line.split_once(':')).map(|(name, rest)| (name.trim(), rest.trim()))
}

/// The value and its comment. A comment begins after a space or a number, or after quotes round the value.
/// Inside those, two quotes stand for one.
fn without_comment(rest: &str) -> (String, &str) {
    if let Some(inner) = rest.strip_prefix('"') {
        let (closes, unpaired) = (|after: &str| after.is_empty() || opens_comment(after), inner.replace("\"\"", "  "));
        let mut quotes = unpaired.match_indices('"').map(|(at, _)| (&inner[..at], inner[at + 1..].trim_start()));
        if let Some((value, comment)) = quotes.find(|(_, after)| closes(after)) {
            return (value.replace("\"\"", "\""), comment);
        }
    }
    // A word processor curls the quotes, or one of them.
    if let Some(inner) = rest.strip_prefix(['"', '“', '”', '„', '«', '‘'])
        && let Some((value, after)) = inner.rsplit_once(['"', '“', '”', '»', '’'])
        && (after.trim().is_empty() || opens_comment(after.trim_start()))
    {
        return (value.to_owned(), after.trim_start());
    }
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let follows = |at: usize| at == digits || rest[..at].ends_with(char::is_whitespace);
    let start = rest.char_indices().map(|(at, _)| at).find(|&at| at > 0 && opens_comment(&rest[at..]) && follows(at));
    start.map_or((rest.into(), ""), |at| (rest[..at].trim_end().into(), &rest[at..]))
}

/// The setting that a line gives, if any. At the top of a file, words with no sign and no number are a title.
fn parse_line(line: &str, file_kind: FileKind, is_top: bool) -> Result<Option<(usize, String)>, String> {
    let line = line.trim();
    let first_word = line.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    let is_title = is_top && !line.contains('=') && file_kind.position(first_word).is_none();
    let is_heading = line.starts_with('[') && line.ends_with(']');
    let ends_in_number = line.split_whitespace().count() == 2 && line.ends_with(|letter: char| letter.is_ascii_digit());
    if line.is_empty() || opens_comment(line) || is_heading || (is_title && !ends_in_number) {
        return Ok(None);
    }
    let short = |text: &str| text.chars().take(40).collect::<String>();
    let (name, rest) = split(line).ok_or_else(|| format!("\"{}\" is not Name = value", short(line)))?;
    let position = file_kind.position(name).ok_or_else(|| {
        let known: Vec<&str> = file_kind.settings().iter().map(|setting| setting.key).collect();
        format!("unknown name \"{}\"; {} has {}", short(name), file_kind.file_name(), known.join(", "))
    })?;
    let (setting, written) = (file_kind.settings()[position], &without_comment(rest).0);
    if written.contains(char::REPLACEMENT_CHARACTER) {
        return Err(format!("{} has letters of an unknown code page; save the file as UTF-8", short(name)));
    }
    let value = value_of(setting, written);
    let error = || format!("{} = \"{}\" is not allowed; give {}", short(name), short(written), allowed(setting));
    value.map(|value| Some((position, value))).ok_or_else(error)
}

fn value_of(setting: &Setting, written: &str) -> Option<String> {
    let number = match (setting.kind, written.to_lowercase().as_str()) {
        (SettingKind::Text, _) => {
            let name = Name::normalised(written.trim());
            return (*Name::new(&name) == *name).then_some(name);
        }
        (SettingKind::Switch, "on" | "yes" | "true") => 1,
        (SettingKind::Switch, "off" | "no" | "false") => 0,
        (SettingKind::Choice(names), word) if names.contains(&word) => {
            names.iter().position(|name| *name == word)? as i32
        }
        (_, digits) => digits.parse().ok()?,
    };
    (setting.min..=setting.max).contains(&number).then(|| number.to_string())
}
