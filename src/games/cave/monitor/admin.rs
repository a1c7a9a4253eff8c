//! What the owner of the cave's files can ask for from the command line.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Monitor, passwords};
use crate::games::cave::lang::{SourceFile, disassemble};
use crate::games::cave::text::nearest;
use crate::games::cave::world::{OPERATOR, PlayerId};
use crate::net::Code;
use crate::serve::Outbox;

/// A command from the owner of the cave's files.
#[derive(Serialize, Deserialize)]
pub enum AdminCommand {
    Compile {
        files: Vec<SourceFile>,
        author: Option<String>,
        only_check: bool,
    },
    /// One definition, one author's, or all.
    Disassemble(Option<String>),
    Export,
    /// Lists the areas, and how each stands with the keepers.
    Areas,
    /// One author's source, for judging.
    Source(String),
    Keeper {
        name: String,
        appointed: bool,
    },
    Approve {
        name: String,
        approved: bool,
    },
    ResetPassword(String),
    /// Copies the database to this absolute path.
    BackUp(PathBuf),
}

impl AdminCommand {
    /// Whether the command fails while the cave cannot be saved.
    pub(crate) fn needs_commit(&self) -> bool {
        !matches!(self, Self::BackUp(_) | Self::Export | Self::Areas)
    }
}

/// What an [`AdminCommand`] gives.
#[derive(Default, Serialize, Deserialize)]
pub struct AdminOutput {
    pub text: String,
    /// Each author's name and source.
    pub sources: Vec<(String, String)>,
}

impl AdminOutput {
    pub(crate) fn of_backup(path: &Path) -> Self {
        Self { text: format!("The cave is backed up in {}.", path.display()), sources: Vec::new() }
    }
}

impl Monitor {
    /// Runs a command. The error is a message for whoever gave it.
    pub fn run_admin(&mut self, command: AdminCommand, out: &mut Outbox) -> Result<AdminOutput, String> {
        // A backup is most wanted when saving fails.
        if let Some(error) = self.save_error().filter(|_| command.needs_commit()) {
            return Err(error.into());
        }
        let text = match command {
            AdminCommand::BackUp(path) => {
                self.storage.back_up(&path, &self.world.changes()).map_err(|error| format!("{error:#}"))?;
                return Ok(AdminOutput::of_backup(&path));
            }
            AdminCommand::Compile { files, author, only_check } => {
                let author = author.map_or(Ok(OPERATOR), |name| self.find_player(&name))?;
                let plan = self.world.plan(author, &files);
                let mut plan = plan.map_err(|findings| format!("nothing was merged\n{}", findings.text))?;
                let warnings = std::mem::take(&mut plan.warnings).text;
                let done = if only_check {
                    format!("No mistakes: {}.", plan.summary)
                } else {
                    self.world.merge_and_report(plan)
                };
                format!("{done}\n{warnings}").trim_end().into()
            }
            AdminCommand::Disassemble(name) => self.disassemble(name.map(|name| name.to_lowercase()))?,
            AdminCommand::Export => return Ok(self.export()),
            AdminCommand::Areas => self.world.area_list().join("\n"),
            AdminCommand::Source(name) => {
                let author = self.find_player(&name)?;
                self.world.note_read(OPERATOR, author);
                let changes = self.world.waiting_changes(author).map(|changes| format!("# {changes}\n\n"));
                changes.unwrap_or_default() + self.world.latest_source_of(author).trim_end()
            }
            AdminCommand::Keeper { name, appointed } => {
                self.world.set_keeper(self.find_human_player(&name)?, appointed);
                format!("{name} is {} a keeper.", if appointed { "now" } else { "no longer" })
            }
            AdminCommand::Approve { name, approved } => {
                self.world.approve(OPERATOR, self.find_player(&name)?, approved)?
            }
            AdminCommand::ResetPassword(name) => {
                let password = format!("{}-{}", Code::generate(), Code::generate());
                self.world.set_password_hash(
                    self.find_human_player(&name)?,
                    passwords::hash(&password).ok_or("hashing failed")?,
                );
                self.forget_tokens(self.find_player(&name)?);
                format!("The password of {name} is now: {password}")
            }
        };
        self.deliver(out);
        self.take_effort();
        Ok(AdminOutput { text, ..AdminOutput::default() })
    }

    fn find_player(&self, name: &str) -> Result<PlayerId, String> {
        self.world.player_named(name).ok_or_else(|| format!("this cave has no player called {name:?}"))
    }

    fn find_human_player(&self, name: &str) -> Result<PlayerId, String> {
        let who = self.find_player(name)?;
        if who.is_built_in() {
            return Err(format!("{name} is built in, and not a player"));
        }
        Ok(who)
    }

    fn disassemble(&self, name: Option<String>) -> Result<String, String> {
        let world = &self.world;
        let listings = world.definitions().filter_map(|(id, def)| {
            let author = world.player(def.author).name.to_lowercase();
            let is_meant = name.as_ref().is_none_or(|name| [&def.name, &author, &world.full_name(id)].contains(&name));
            is_meant.then(|| disassemble(&author, def))
        });
        let listings: Vec<String> = listings.collect();
        if !listings.is_empty() {
            return Ok(listings.join("\n\n"));
        }
        let name = name.unwrap_or_default();
        match nearest(&name, world.definitions().map(|(_, def)| def.name.as_str())) {
            Some(near) => Err(format!("nothing is called {name:?}; did you mean {near}?")),
            None => Err(format!("nothing is called {name:?}")),
        }
    }

    fn export(&mut self) -> AdminOutput {
        let mut sources = Vec::new();
        for author in self.world.authors() {
            let name = self.world.player(author).name.to_lowercase();
            self.world.note_read(OPERATOR, author);
            sources.push((name.clone(), self.world.source_of(author)));
            if self.world.has_waiting_version(author) {
                sources.push((format!("{name}-waiting"), self.world.latest_source_of(author)));
            }
        }
        AdminOutput { text: String::new(), sources }
    }
}
