//! Granting what a member asks for. The host's own players ask in the same way as guests.

use std::time::Duration;

use super::Gamemaster;
use crate::net::Text;
use crate::net::bytes::encode;
use crate::net::room::message::{News, Wish};
use crate::net::room::{Line, MAX_PLAYERS_AT_ONE_PC, MemberId, Pause, Supply};
use crate::net::transport::Channel;

/// A guest cannot hold up the others for longer than this.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Time to get the hands back on the keys.
const PAUSE_ENDING: Duration = Duration::from_millis(1500);

impl Gamemaster<'_> {
    pub(in crate::net::room) fn grant(&mut self, id: MemberId, wish: Wish) {
        let is_chatter = matches!(wish, Wish::Party(_) | Wish::Ready { .. } | Wish::Say(_));
        if is_chatter && self.host.guests.get_mut(&id).is_some_and(|guest| !guest.chatter.try_acquire(self.now)) {
            return self.whisper(id, "Not so fast: that was left out.");
        }
        let present = self.shared.lobby.head.revision;
        let Some(member) = self.shared.lobby.member_mut(id) else { return };
        match wish {
            Wish::Party(party) if (1..=MAX_PLAYERS_AT_ONE_PC).contains(&party.players.len()) => {
                if self.make_room(Some(id), &party) {
                    self.set_party(id, party);
                } else {
                    self.whisper(id, "The room has no place for more players.");
                }
            }
            Wish::Ready { ready, revision } if revision == present => member.ready = ready,
            Wish::Say(text) if !text.is_empty() => {
                let speaker = member.players.first().map(|player| player.info.clone());
                self.post(Line { speaker, text });
            }
            Wish::Pause(true) => self.pause(id),
            Wish::Pause(false) => self.end_pause(),
            Wish::Fetch { revision, from } if revision == present && member.supply != Supply::Has => {
                self.host.guests.entry(id).and_modify(|guest| guest.sending = Some(from as usize));
            }
            // Progress goes only forward, so that it cannot be used to flood the others.
            Wish::Supply { revision, supply } if revision == present => match (member.supply, supply) {
                (Supply::Fetching { percent: old }, Supply::Fetching { percent: new }) if new <= old => {}
                (Supply::Fetching { .. }, _) | (Supply::Has, Supply::Unusable) => member.supply = supply,
                _ => {}
            },
            Wish::Repair => drop(self.host.guests.entry(id).and_modify(|guest| guest.wants_repair = true)),
            Wish::Aside(bytes) => self.shared.take_aside(id, bytes),
            Wish::Leave => {
                let name = member.name();
                self.hang_up(id);
                self.set_away(id, true);
                self.log(&format!("{name} left."));
                self.let_go(id);
            }
            _ => {}
        }
    }

    /// A line for one member's log.
    fn whisper(&mut self, id: MemberId, text: &str) {
        match self.host.guests.get(&id).and_then(|guest| guest.peer) {
            Some(peer) if self.shared.link.backlog(peer, Channel::Control) < 4000 => {
                let line = News::Line(Line { speaker: None, text: Text::new(text) });
                self.shared.link.send(peer, Channel::Control, &encode(&line));
            }
            Some(_) => {}
            None => self.shared.note(text),
        }
    }

    fn pause(&mut self, id: MemberId) {
        if !self.shared.lobby.is_playing() || self.shared.lobby.head.pause.as_ref().is_some_and(|pause| !pause.ending) {
            return;
        }
        if self.host.guests.get_mut(&id).is_some_and(|guest| !guest.pauses.try_acquire(self.now)) {
            return self.whisper(id, "You have paused too often; try again later.");
        }
        let by = self.shared.lobby.name_of(id);
        self.log(&format!("{by} paused the game."));
        self.shared.lobby.head.pause = Some(Pause { by, ending: false });
        self.host.pause = Some((id, self.now));
    }

    fn end_pause(&mut self) {
        if let Some(pause) = self.shared.lobby.head.pause.as_mut().filter(|pause| !pause.ending) {
            pause.ending = true;
            self.host.pause = Some((self.shared.me, self.now));
        }
    }

    pub(super) fn mind_pause(&mut self) {
        let (Some(pause), Some((by, since))) = (&self.shared.lobby.head.pause, self.host.pause) else { return };
        let has_gone = self.shared.lobby.member(by).is_none_or(|member| member.away);
        if pause.ending && self.now >= since + PAUSE_ENDING {
            self.shared.lobby.head.pause = None;
        } else if by != self.shared.me && (has_gone || self.now >= since + LONGEST_PAUSE) {
            self.end_pause();
        }
    }
}
