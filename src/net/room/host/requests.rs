//! Granting what a member asks for. The host's own players ask in the same way as guests.

use std::time::Duration;

use super::Gamemaster;
use crate::net::Frontend;
use crate::net::Text;
use crate::net::bytes::encode;
use crate::net::room::message::{ClientMessage, ServerMessage};
use crate::net::room::{ChatLine, LevelStatus, MAX_PLAYERS_AT_ONE_PC, MemberId, Pause};
use crate::net::transport::Channel;

/// A guest cannot hold up the others for longer than this.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Time to get the hands back on the keys.
const PAUSE_ENDING: Duration = Duration::from_millis(1500);

impl<F: Frontend> Gamemaster<'_, F> {
    pub(in crate::net::room) fn handle_request(&mut self, id: MemberId, message: ClientMessage) {
        let is_chat = matches!(message, ClientMessage::Party(_) | ClientMessage::Ready { .. } | ClientMessage::Say(_));
        if is_chat && self.host.guests.get_mut(&id).is_some_and(|guest| !guest.chat_limit.try_acquire(self.now)) {
            self.notify_member(id, "Not so fast: that was left out.");
            return;
        }
        let present = self.common.lobby.state.revision;
        let Some(member) = self.common.lobby.member_mut(id) else { return };
        match message {
            ClientMessage::Party(party) if (1..=MAX_PLAYERS_AT_ONE_PC).contains(&party.players.len()) => {
                if self.make_room(Some(id), &party) {
                    self.set_party(id, party);
                } else {
                    self.notify_member(id, "The room has no place for more players.");
                }
            }
            ClientMessage::Ready { ready, revision } if revision == present => member.ready = ready,
            ClientMessage::Say(text) if !text.is_empty() => {
                let speaker = member.players.first().cloned();
                self.post(ChatLine { speaker, text });
            }
            ClientMessage::Pause(true) => self.pause(id),
            ClientMessage::Pause(false) => self.end_pause(),
            ClientMessage::Download { revision, from }
                if revision == present && member.level_status != LevelStatus::Loaded =>
            {
                self.host.guests.entry(id).and_modify(|guest| guest.sending = Some(from as usize));
            }
            // Progress goes only forward, so that it cannot be used to flood the others.
            ClientMessage::LevelStatus { revision, status: level_status } if revision == present => {
                match (member.level_status, level_status) {
                    (LevelStatus::Downloading { percent: old }, LevelStatus::Downloading { percent: new })
                        if new <= old => {}
                    (LevelStatus::Downloading { .. }, _) | (LevelStatus::Loaded, LevelStatus::Unusable) => {
                        member.level_status = level_status
                    }
                    _ => {}
                }
            }
            ClientMessage::Resync => drop(self.host.guests.entry(id).and_modify(|guest| guest.wants_resync = true)),
            ClientMessage::App(bytes) => self.common.queue_app_message(id, bytes),
            ClientMessage::Leave => {
                let name = member.name();
                self.disconnect(id);
                self.set_away(id, true);
                self.log(&format!("{name} left."));
                self.forget_if_idle(id);
            }
            _ => {}
        }
    }

    /// A line for one member's log.
    fn notify_member(&mut self, id: MemberId, text: &str) {
        match self.host.guests.get(&id).and_then(|guest| guest.peer) {
            Some(peer) if self.common.transport.backlog(peer, Channel::Control) < 4000 => {
                let line = ServerMessage::Chat(ChatLine { speaker: None, text: Text::new(text) });
                self.common.transport.send(peer, Channel::Control, &encode(&line));
            }
            Some(_) => {}
            None => self.common.note(text),
        }
    }

    fn pause(&mut self, id: MemberId) {
        if !self.common.lobby.is_playing() || self.common.lobby.state.pause.as_ref().is_some_and(|pause| !pause.ending)
        {
            return;
        }
        if self.host.guests.get_mut(&id).is_some_and(|guest| !guest.pauses.try_acquire(self.now)) {
            self.notify_member(id, "You have paused too often; try again later.");
            return;
        }
        let by = self.common.lobby.name_of(id);
        self.log(&format!("{by} paused the game."));
        self.common.lobby.state.pause = Some(Pause { by, ending: false });
        self.host.pause = Some((id, self.now));
    }

    fn end_pause(&mut self) {
        if let Some(pause) = self.common.lobby.state.pause.as_mut().filter(|pause| !pause.ending) {
            pause.ending = true;
            self.host.pause = Some((self.common.me, self.now));
        }
    }

    pub(super) fn update_pause(&mut self) {
        let (Some(pause), Some((by, since))) = (&self.common.lobby.state.pause, self.host.pause) else { return };
        let has_gone = self.common.lobby.member(by).is_none_or(|member| member.away);
        if pause.ending && self.now >= since + PAUSE_ENDING {
            self.common.lobby.state.pause = None;
        } else if by != self.common.me && (has_gone || self.now >= since + LONGEST_PAUSE) {
            self.end_pause();
        }
    }
}
