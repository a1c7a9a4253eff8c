//! The one line that is shown over a room's round: who is being waited for, who paused, who is at the door.

use super::session::Session;
use crate::arcade::seats;
use crate::gfx::{Canvas, Colour, Rect};
use crate::net::{Pause, RoomStatus};
use crate::ui::{Context, theme};

/// A line of words, and the colour of its frame.
pub type Notice = (String, Colour);

/// What a guest is told while its host is silent.
pub fn missing_host(session: &Session) -> String {
    let lobby = session.room().lobby();
    match session.room().patience_left(session.now) {
        Some(left) => format!("Waiting for {}… {}", lobby.name_of(lobby.state.host), left.as_secs() + 1),
        None => "Looking for the host, or for a new one…".to_owned(),
    }
}

/// The most pressing notice, if there is any. `is_new` is true in a round's first seconds on this screen.
pub fn current(session: &Session, is_new: bool, cx: &Context) -> Option<Notice> {
    let room = session.room();
    if room.status() == RoomStatus::Reconnecting {
        return Some((missing_host(session), theme::ORANGE));
    }
    if let Some(name) = seats::stranded(cx) {
        return Some((format!("{name}'s pad was unplugged. Plug it in and press its Go button."), theme::ORANGE));
    }
    let how = if session.can_pause() { " Go on from the menu." } else { "" };
    Some(match (&room.lobby().state.pause, room.join_requests().next()) {
        (Some(Pause::Countdown { seconds }), _) => (format!("Get ready… {seconds}"), theme::GREEN),
        (Some(Pause::RequestedBy(name)), _) => (format!("Paused by {name}.{how}"), theme::GOLD),
        (Some(Pause::WaitingFor { name, seconds }), _) if session.can_pause() => {
            (format!("Waiting for {name}… {seconds}. The menu goes on without them."), theme::ORANGE)
        }
        (Some(Pause::WaitingFor { name, seconds }), _) => (format!("Waiting for {name}… {seconds}"), theme::ORANGE),
        (None, Some(request)) => (format!("{} is at the door. Answer from the menu.", request.name()), theme::GOLD),
        _ if is_new && room.lobby().is_playing() && !session.is_seated() && !session.watching => {
            ("Watching. You can join the next round.".into(), theme::CYAN)
        }
        _ => return None,
    })
}

/// Draws a notice in the middle of `area`.
pub fn draw(canvas: &mut Canvas, area: Rect, (words, colour): Notice) {
    let panel = area.centred((theme::PROSE.width(&words) + 24).min(area.w), 26);
    theme::panel_edged(canvas, panel, colour);
    canvas.label(panel, words, theme::PROSE.coloured(theme::INK).centred());
}
