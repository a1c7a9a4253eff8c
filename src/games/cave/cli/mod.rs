//! The cave commands.

mod host;
mod serve;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::games::cave::lang::SourceFile;
use crate::games::cave::monitor::AdminCommand;
use crate::games::cave::screens::enter;
use crate::games::cave::server::{restore, run_admin_command};
use crate::launch::{Launch, print_line};
use crate::registry::GameCommand;
use crate::store::safe_stem;
pub use host::host;

const MAX_SOURCE_BYTES: u64 = 32 << 20;

/// The subcommands of `coinbox cave`.
#[derive(clap::Subcommand)]
pub enum Command {
    /// The cave in the game window
    Play,
    /// The monitor, for telnet and browsers
    Serve(serve::Serve),
    /// Merge definitions into the cave, whole or not at all, even while it runs
    Compile {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Only look for mistakes
        #[arg(long)]
        check: bool,
        /// Submit as this author [default: keeper, which is built in and always approved]
        #[arg(long = "as", value_name = "NAME")]
        author: Option<String>,
    },
    /// Show the bytecode of a definition, of an author's area, or of everything
    Disassemble { name: Option<String> },
    /// Write each author's source to a file of its own
    Export {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// List the areas, and which of them wait for a keeper
    Areas,
    /// Show an author's source as it would be approved
    Source { name: String },
    /// Make a player a keeper, who can approve areas and define generic objects
    Keeper {
        name: String,
        /// Take the office away
        #[arg(long)]
        remove: bool,
    },
    /// Approve an author's area, so that its treasures and visits count
    Approve {
        name: String,
        /// Take the approval away
        #[arg(long)]
        remove: bool,
    },
    /// Give a player a new password, and print it
    Password { name: String },
    /// Copy the cave's database, even while it runs
    Backup {
        /// A file that does not exist yet [default: a dated one in the data folder]
        file: Option<PathBuf>,
    },
    /// Put a backup in the place of a stopped cave, which is kept under another name
    Restore {
        /// The backup [default: the newest automatic one that can be read]
        file: Option<PathBuf>,
    },
}

impl GameCommand for Command {
    fn run(self, launch: &Launch) -> Result<()> {
        let disk = &launch.disk;
        let command = match self {
            Self::Play => return launch.show(|cx| Ok(vec![Box::new(enter(cx)?)])),
            Self::Serve(serve) => return serve.run(launch),
            Self::Export { folder } => return export(launch, &folder),
            Self::Backup { file } => {
                let path = std::path::absolute(file.unwrap_or_else(|| disk.dated_path("backups", "cave", "redb")))?;
                ensure!(disk.stamp(&path).is_none(), "{} exists already; name a new file", path.display());
                AdminCommand::BackUp(path)
            }
            Self::Compile { files, check, author } => {
                let read = |path: &PathBuf| {
                    Ok(SourceFile::new(&path.to_string_lossy(), &disk.read_text(path, MAX_SOURCE_BYTES)?))
                };
                AdminCommand::Compile {
                    files: files.iter().map(read).collect::<Result<_>>()?,
                    author,
                    only_check: check,
                }
            }
            Self::Restore { file } => return print_line(restore(&**disk, file)?),
            Self::Areas => AdminCommand::Areas,
            Self::Source { name } => AdminCommand::Source(name),
            Self::Disassemble { name } => AdminCommand::Disassemble(name),
            Self::Keeper { name, remove } => AdminCommand::Keeper { name, appointed: !remove },
            Self::Approve { name, remove } => AdminCommand::Approve { name, approved: !remove },
            Self::Password { name } => AdminCommand::ResetPassword(name),
        };
        print_line(run_admin_command(&**disk, command)?.text)
    }
}

/// A file that is there and differs may hold somebody's work, so the export goes beside it.
fn export(launch: &Launch, folder: &std::path::Path) -> Result<()> {
    for (author, source) in run_admin_command(&*launch.disk, AdminCommand::Export)?.sources {
        let stem = safe_stem(&author);
        let mut path = folder.join(format!("{stem}.cave"));
        if launch.disk.read(&path, MAX_SOURCE_BYTES).ok().as_deref() != Some(source.as_bytes()) {
            path = launch.disk.unused_path(folder, &stem, "cave");
            launch.disk.write(&path, source.as_bytes())?;
        }
        print_line(path.display())?;
    }
    Ok(())
}
