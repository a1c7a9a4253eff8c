//! What the owner of the cave's files can ask for from the command line.

use std::path::PathBuf;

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
        !matches!(self, Self::BackUp(_))
    }
}

/// What an [`AdminCommand`] gives.
#[derive(Default, Serialize, Deserialize)]
pub struct AdminOutput {
    pub text: String,
    /// Each author's name and source.
    pub sources: Vec<(String, String)>,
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
                self.storage.back_up(&path).map_err(|error| format!("{error:#}"))?;
                format!("The cave is backed up in {}.", path.display())
            }
            AdminCommand::Compile { files, author, only_check } => {
                let author = author.map_or(Ok(OPERATOR), |name| self.find_player(&name))?;
                let plan = self
                    .world
                    .plan(author, &files)
                    .map_err(|diagnostics| format!("nothing was merged\n{diagnostics}"))?;
                if only_check { format!("No mistakes: {}.", plan.summary) } else { self.merge(author, plan) }
            }
            AdminCommand::Disassemble(name) => self.disassemble(name.map(|name| name.to_lowercase()))?,
            AdminCommand::Export => return Ok(self.export()),
            AdminCommand::Keeper { name, appointed } => {
                self.world.set_keeper(self.find_human_player(&name)?, appointed);
                format!("{name} is {} a keeper.", if appointed { "now" } else { "no longer" })
            }
            AdminCommand::Approve { name, approved } => self.world.approve(self.find_player(&name)?, approved)?,
            AdminCommand::ResetPassword(name) => {
                let password = format!("{}-{}", Code::generate(), Code::generate());
                self.world.set_password_hash(
                    self.find_human_player(&name)?,
                    passwords::hash(&password).ok_or("hashing failed")?,
                );
                format!("The password of {name} is now: {password}")
            }
        };
        self.deliver(out);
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

    fn export(&self) -> AdminOutput {
        let sources = self
            .world
            .authors()
            .into_iter()
            .map(|author| (self.world.player(author).name.to_lowercase(), self.world.source_of(author)));
        AdminOutput { text: String::new(), sources: sources.collect() }
    }
}
