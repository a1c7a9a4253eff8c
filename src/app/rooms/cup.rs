//! A room's Cup on the screen: the intermissions between its legs.

use super::frontend::Room;
use super::lobby;
use super::screen::chat;
use super::session::{Session, SharedSession};
use crate::app::cup::{Act, CupState, Intermission, Request};
use crate::arcade::ScoreLine;
use crate::controls::{Nav, Press};
use crate::gfx::Canvas;
use crate::net::PlayerId;
use crate::play::Cup;
use crate::sound::Music;
use crate::ui::{Context, Hint, KeyHint, Transition, theme};

/// The part of the room's screen that is shown between the legs of a Cup.
#[derive(Default)]
pub struct CupScreen {
    /// With the Cup as it stood when the intermission began, but for its pick.
    intermission: Option<(Cup, Intermission)>,
    /// Whether the players here have turned to the lobby.
    is_dismissed: bool,
}

/// `None` if the room has no Cup.
pub fn state_of(room: &Room) -> Option<CupState> {
    let (lobby, director) = (room.lobby(), &room.lobby().state.director);
    let players = lobby.members.iter().flat_map(|member| {
        let players = member.player_ids().zip(&member.players);
        players.filter(|&(id, _)| !member.watching || director.score(id).points > 0)
    });
    CupState::of(director, players, |id: PlayerId| id.member == room.me())
}

/// Whether the room is in a Cup, or at its end, with no leg under way.
pub fn is_between_legs(room: &Room) -> bool {
    !room.lobby().is_playing() && room.lobby().state.director.cup().is_some_and(|cup| cup.heats_played == 0)
}

impl CupScreen {
    pub fn is_shown(&self) -> bool {
        self.intermission.is_some() && !self.is_dismissed
    }

    pub fn show(&mut self) {
        self.is_dismissed = false;
    }

    pub fn is_moving(&self) -> bool {
        self.intermission.as_ref().is_some_and(|(_, intermission)| intermission.is_moving())
    }

    pub fn music(&self) -> Option<Music> {
        self.intermission.as_ref().map(|(_, intermission)| intermission.music())
    }

    /// Call it in each frame in which no round is shown. `results` are those of the round that was.
    pub fn update(&mut self, session: &Session, results: Vec<ScoreLine>, cx: &mut Context) {
        let Some(state) = state_of(session.room()).filter(|_| is_between_legs(session.room())) else {
            self.intermission = None;
            return;
        };
        let mut cup = state.cup;
        cup.pick = None;
        self.intermission.take_if(|(began, _)| *began != cup);
        let (_, intermission) = self.intermission.get_or_insert_with(|| {
            self.is_dismissed = false;
            (cup, Intermission::new(&state, results, true, cx))
        });
        intermission.set_note(&session.trophy_note);
        if !self.is_dismissed {
            intermission.update(&state, cx);
        }
    }

    pub fn press(&mut self, press: &Press, shared: &SharedSession, cx: &mut Context) -> Transition {
        let state = state_of(shared.borrow().room());
        let (Some(state), Some((_, intermission))) = (state, &mut self.intermission) else { return Transition::Stay };
        match press.nav {
            Some(Nav::More) if !press.repeat => return chat(shared, cx),
            Some(Nav::Back) if !press.repeat => self.is_dismissed = true,
            _ => match intermission.press(press, &state, cx) {
                Some(Request::Close) => self.is_dismissed = true,
                Some(Request::Pick(choice)) => shared.borrow_mut().act(|room, now| room.pick_twist(now, choice)),
                // A leg that follows by itself is not hurried, so that all can read about it.
                Some(Request::Play) if follows_by_itself(&shared.borrow()) => {}
                Some(Request::Play) if shared.borrow().room().is_host() => return lobby::start(shared, cx),
                Some(Request::Play) => shared.borrow_mut().set_ready(true, cx),
                None => {}
            },
        }
        Transition::Stay
    }

    pub fn draw(&mut self, canvas: &mut Canvas, shared: &SharedSession, cx: &Context) {
        let session = &mut *shared.borrow_mut();
        let (Some(state), Some((_, intermission))) = (state_of(session.room()), &mut self.intermission) else { return };
        let mut hints: Vec<Hint<'_>> = match intermission.act() {
            Act::Ceremony => vec![(KeyHint::ACCEPT, "done")],
            Act::Pick if state.picks_here => vec![(KeyHint::Text("←→"), "move"), (KeyHint::ACCEPT, "pick")],
            Act::Briefing if follows_by_itself(session) => vec![(KeyHint::Text("Get set"), "it starts by itself")],
            Act::Briefing if session.room().is_host() => vec![(KeyHint::ACCEPT, "start the leg")],
            Act::Briefing if session.is_ready() => vec![(KeyHint::Text("Ready"), "the gamemaster starts")],
            Act::Briefing => vec![(KeyHint::ACCEPT, "I am ready")],
            Act::Standings | Act::Wheel | Act::Pick => Vec::new(),
        };
        hints.extend([(KeyHint::MORE, "chat"), (KeyHint::BACK, "lobby")]);
        session.renew_preview();
        let room = &session.socket.room;
        let level = room.level().filter(|level| state.leg.game.plays(level.info()));
        intermission.draw(canvas, &state, level.map(|level| (level, &mut session.preview.1)), &hints, cx);
        let chat_area =
            canvas.area().split_bottom(theme::FOOTER + 4).0.inset(6, 0).split_left(380).0.split_bottom(92).1;
        session.chat_log.draw_fresh(canvas, chat_area, intermission.began(), cx);
    }
}

/// Whether the next leg will start, with the players here, without another press.
fn follows_by_itself(session: &Session) -> bool {
    session.room().lobby().state.continues && session.is_ready()
}
