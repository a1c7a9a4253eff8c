//! Lifting a cave of format 1. Every area is kept as it is, and its author is told of the rules that now bind it.

use super::{PlayerId, RecordKey, World};
use crate::games::cave::lang::{self, Op};
use crate::games::cave::wire::Tone;

impl World {
    pub(super) fn upgrade_from_format_1(&mut self) {
        self.unsaved.insert(RecordKey::Header);
        for author in self.authors().into_iter().filter(|&author| author != super::CAVE) {
            for notice in self.broken_rules(author) {
                self.send_mail(author, Tone::Event, notice);
            }
            self.commit_journal();
        }
    }

    /// One notice for each rule, about the first definition that breaks it.
    fn broken_rules(&self, author: PlayerId) -> Vec<String> {
        let mut notices = Vec::new();
        let mut entrances =
            self.open_rooms.iter().flat_map(|&room| self.entity(room).passages.iter().map(move |it| (room, it)));
        if let Some((room, &passage)) = entrances.find(|(_, it)| it.needs_go && self.def(it.to).author == author) {
            let word = self.exit_word(room, passage);
            notices.push(format!("An entrance can no longer be a verb. Yours is kept, and players type GO {word}."));
        }
        let harms = |op: &Op| matches!(op, Op::Kill | Op::Steal(_));
        if let Some((_, def)) = self.area(author).find(|(_, def)| def.ops.iter().any(harms))
            && !self.player(author).approved
        {
            let name = &def.name;
            notices.push(format!("Your `{name}` is kept, but `kill` and `steal` take nothing until it is approved."));
        }
        for (_, def) in self.area(author) {
            let mut mistakes = Vec::new();
            lang::parse(&def.source, 0, usize::MAX, &mut mistakes);
            if let Some(mistake) = mistakes.first() {
                notices.push(format!(
                    "Your `{}` is kept, but mend it before you submit it again: {}.",
                    def.name, mistake.message
                ));
                break;
            }
        }
        if self.area_allowance(author) == self.player_state(author).area_bytes {
            notices.push(
                "Your area is kept, but it has more than its share of the cave's memory, and cannot grow.".into(),
            );
        }
        notices
    }
}
