//! The memory that all authors share, and the measure of the time that their work takes.

use super::{DefId, PlayerId, PlayerState, World};
use crate::games::cave::wire::MAX_DRAFT_BYTES;

/// The effort of storing one record.
pub(super) const RECORD_EFFORT: usize = 100;
/// Of rooms seen and of personal variables, what one player keeps from all unapproved areas before some is forgotten.
const MAX_UNAPPROVED_MEMORIES: usize = 1000;

/// The effort of sending one player a message of so many bytes.
pub(super) fn message_effort(bytes: usize) -> usize {
    100 + bytes / 8
}

/// Memory that many authors share. Each may take a part of what is still free, so that the first cannot take it all,
/// and the rest is kept to give every latecomer a little.
struct Pool {
    shared: usize,
    total: usize,
    min_each: usize,
    max_each: usize,
}

const UNAPPROVED_AREAS: Pool = Pool { shared: 16 << 20, total: 28 << 20, min_each: 32 << 10, max_each: 2 << 20 };
const APPROVED_AREAS: Pool = Pool { shared: 24 << 20, total: 32 << 20, min_each: 128 << 10, max_each: 3 << 20 };
/// Approved and unapproved authors have one of these each.
const DRAFTS: Pool = Pool { shared: 4 << 20, total: 10 << 20, min_each: 16 << 10, max_each: MAX_DRAFT_BYTES };

impl Pool {
    fn allowance(&self, used_by_others: usize) -> usize {
        const PARTS: usize = 8;
        let part = self.shared.saturating_sub(used_by_others) / PARTS;
        part.clamp(self.min_each, self.max_each).min(self.total.saturating_sub(used_by_others))
    }
}

impl World {
    /// The work done since the last call, in steps of the machine or what takes as long.
    pub(crate) fn take_effort(&mut self) -> usize {
        std::mem::take(&mut self.effort)
    }

    /// Whether the work since [`World::take_effort`] is as much as one request should do.
    pub(crate) fn has_worked_hard(&self) -> bool {
        self.effort > 100_000
    }

    /// Counts work that was done for the world's sake outside it.
    pub(crate) fn add_effort(&mut self, effort: usize) {
        self.effort += effort;
    }

    /// The effort of linking the world after a merge.
    pub(crate) fn merge_effort(&self) -> usize {
        30 * self.entities.len()
    }

    /// The effort of checking any submission against the rest of an author's area.
    pub(crate) fn area_effort(&self, author: PlayerId) -> usize {
        self.player_state(author).area_bytes / 4 + self.player_states.len() + 4 * self.waiting_bytes(author)
    }

    fn waiting_bytes(&self, author: PlayerId) -> usize {
        self.account(author).waiting.iter().map(|(_, source)| source.len()).sum()
    }

    /// What an author may have of a pool. It is never less than they have already.
    fn allowance(&self, who: PlayerId, pool: &Pool, bytes: fn(&PlayerState) -> usize) -> usize {
        let own = self.player_state(who);
        let peers = self.player_states.iter().filter(|other| {
            !other.player.keeper && other.player.approved == own.player.approved && !std::ptr::eq(*other, own)
        });
        pool.allowance(peers.map(bytes).sum()).max(bytes(own))
    }

    /// The memory that an author's compiled area may take. Keepers are trusted, and have only their quotas.
    pub(super) fn area_allowance(&self, author: PlayerId) -> usize {
        let player = self.player(author);
        if player.keeper {
            return usize::MAX;
        }
        self.allowance(author, if player.approved { &APPROVED_AREAS } else { &UNAPPROVED_AREAS }, |state| {
            state.area_bytes.max(state.account.waiting.iter().map(|(_, source)| source.len()).sum())
        })
    }

    pub(super) fn draft_allowance(&self, who: PlayerId) -> usize {
        if self.player(who).keeper {
            return MAX_DRAFT_BYTES;
        }
        self.allowance(who, &DRAFTS, |state| state.draft.source.len())
    }

    /// Makes room in a player's record, if it is large, by forgetting unapproved areas other than this author's.
    pub(super) fn limit_memories(&mut self, who: PlayerId, author: PlayerId) {
        let player = self.player(who);
        let is_forgotten = |id: &&DefId| !self.is_approved(**id) && self.def(**id).author != author;
        let mut forgotten: Vec<DefId> = Vec::new();
        if player.uncounted.len() >= MAX_UNAPPROVED_MEMORIES {
            forgotten.extend(player.uncounted.iter().filter(is_forgotten));
        }
        if player.personal.len() >= MAX_UNAPPROVED_MEMORIES && player.personal.len().is_multiple_of(100) {
            forgotten.extend(player.personal.keys().filter(is_forgotten));
        }
        for id in forgotten {
            let player = self.player_mut(who);
            player.personal.remove(&id);
            player.uncounted.remove(&id);
            player.visited.remove(&id);
        }
    }
}
