//! The Worm Race commands.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::games::worms::Worms;
use crate::games::worms::settings_file::SettingsFile;
use crate::launch::Play;
use crate::launch::{Launch, print_line};
use crate::prefs::SettingKind;
use crate::registry::GameCommand;

/// The subcommands of `coinbox worms`.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Start playing at once, by a settings file or in a maze picture if one is named
    Play(Play),
    /// Say which settings are in force after reading a game.settings or a player.settings
    Check {
        file: PathBuf,
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
}

impl GameCommand for Command {
    fn run(self, launch: &Launch) -> Result<()> {
        match self {
            Self::Play(play) => play.run::<Worms>(launch),
            Self::Check { file, json } => check(&file, json, launch),
        }
    }
}

fn check(file: &Path, json: bool, launch: &Launch) -> Result<()> {
    let sheet = SettingsFile::read(&*launch.disk, file)?;
    let mut entries = sheet.file_kind.settings().iter().zip(sheet.values()?);
    if !json {
        return entries.try_for_each(|(setting, value)| print_line(format_args!("{} = {value}", setting.key)));
    }
    let fields = entries.map(|(setting, value)| {
        let number = value.parse::<i32>().ok().filter(|_| !matches!(setting.kind, SettingKind::Text));
        (setting.key.to_owned(), number.map_or(Value::String(value), Value::from))
    });
    print_line(Value::Object(fields.collect()))
}
