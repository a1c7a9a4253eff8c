//! Granting what a member asks for. The host's own players ask in the same way as guests.

use super::Gamemaster;
use crate::net::bytes::encode;
use crate::net::room::message::{ClientMessage, ServerMessage};
use crate::net::room::{ChatLine, LevelStatus, MAX_PLAYERS_AT_ONE_PC, MemberId};
use crate::net::transport::Channel;
use crate::net::{Frontend, Text};

impl<F: Frontend> Gamemaster<'_, F> {
    pub(in crate::net::room) fn handle_request(&mut self, id: MemberId, message: ClientMessage) {
        let is_chat = matches!(message, ClientMessage::Party(_) | ClientMessage::Ready { .. } | ClientMessage::Say(_));
        if is_chat && self.host.guests.get_mut(&id).is_some_and(|guest| !guest.chat_limit.try_acquire(self.now)) {
            self.notify_member(id, "Not so fast: that was left out.");
            return;
        }
        let present = self.common.lobby.state.revision;
        let picker = self.common.lobby.state.director.picker().map(|player| player.member);
        let Some(member) = self.common.lobby.member_mut(id) else { return };
        match message {
            ClientMessage::Party(party) if (1..=MAX_PLAYERS_AT_ONE_PC).contains(&party.players.len()) => {
                if self.has_places(Some(id), party.places()) {
                    self.set_party(id, party);
                } else {
                    self.notify_member(id, "The room has no place for more players.");
                }
            }
            ClientMessage::Ready { ready, revision } if revision == present || !ready => member.ready = ready,
            ClientMessage::Say(text) if !text.is_empty() => {
                let speaker = member.players.first().cloned();
                self.post(ChatLine { speaker, text });
            }
            ClientMessage::PickTwist(choice) if picker == Some(id) => self.pick_twist(choice),
            ClientMessage::Pause(true) => self.request_pause(id),
            ClientMessage::Pause(false) => self.request_resume(id),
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
            ClientMessage::Resync => {
                self.host.guests.entry(id).and_modify(|guest| guest.wants_resync = true);
            }
            ClientMessage::App(bytes) => self.common.queue_app_message(id, bytes),
            ClientMessage::Leave => {
                let name = member.name();
                member.away = true;
                member.ready = false;
                self.disconnect(id);
                self.host.guests.entry(id).and_modify(|guest| guest.has_left = true);
                self.log(&format!("{name} left."));
                self.forget_if_idle(id);
            }
            _ => {}
        }
    }

    /// A line for one member's log.
    pub(super) fn notify_member(&mut self, id: MemberId, text: &str) {
        match self.host.guests.get(&id).and_then(|guest| guest.peer) {
            Some(peer) if self.common.transport.backlog(peer, Channel::Control) < 4000 => {
                let line = ServerMessage::Chat(ChatLine { speaker: None, text: Text::new(text) });
                self.common.transport.send(peer, Channel::Control, &encode(&line));
            }
            Some(_) => {}
            None => self.common.note(text),
        }
    }
}
