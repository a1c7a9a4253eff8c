//! What this server accepts and the school's refuses: a warning, or under `--strict` the same refusal.

use super::Server;
use crate::games::zappy::command::{Command, trim_blanks};
use crate::serve::without_return;

const RETURN: &str = "a line ends in \\r\\n, which the school's server refuses; end it with \\n alone";
const SPACES: &str = "a broadcast holds spaces, which the school's server refuses; send one word, or use double quotes";

fn is_one_word_or_quoted(text: &[u8]) -> bool {
    match trim_blanks(text) {
        [b'"', inside @ .., b'"'] if !inside.contains(&b'"') => true,
        text => !text.iter().any(|byte| matches!(byte, b' ' | b'\t')),
    }
}

impl Server {
    /// The line as this server reads it. `slot` is that of the player who sent it.
    pub(super) fn accept_line_end<'a>(&mut self, slot: Option<usize>, line: &'a [u8]) -> &'a [u8] {
        if self.setup.strict || !line.ends_with(b"\r") {
            return line;
        }
        self.journal.warn(slot.map(|slot| &self.world.players[slot]), RETURN);
        without_return(line)
    }

    pub(super) fn parse_command(&mut self, slot: usize, line: &[u8]) -> Command {
        let command = Command::parse(self.accept_line_end(Some(slot), line));
        if let Command::Broadcast(text) = &command
            && !is_one_word_or_quoted(text)
        {
            if self.setup.strict {
                return Command::wrong(command.units(), line);
            }
            self.journal.warn(Some(&self.world.players[slot]), SPACES);
        }
        command
    }
}
