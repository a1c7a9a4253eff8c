//! The gamemaster's page for inviting friends over the Internet.

use super::pages::session_row;
use super::session::{Session, SharedSession};
use crate::controls::{Key, Press};
use crate::gfx::{Canvas, Rect};
use crate::net::rendezvous::{Invite, Publication, WHAT_OTHERS_SEE};
use crate::platform::clipboard;
use crate::ui::{Context, Menu, Page, Row, RowAction, Scene, Transition, draw_line_with_caret, theme};

/// The lobby's row, which puts the room on the Internet if it is not there yet, and shows the invite.
pub fn row(shared: &SharedSession, session: &Session) -> Row<RowAction> {
    let is_on = session.room().invitation().is_some() && !session.socket.has_lapsed_invite();
    let shared = SharedSession::clone(shared);
    let open: RowAction = Box::new(move |_, cx| {
        if !is_on {
            let invited = shared.borrow_mut().invite(cx);
            if cx.report(invited).is_none() {
                return Transition::Stay;
            }
        }
        Transition::push(InvitePage { shared, menu: Menu::default() })
    });
    if is_on {
        Row::new(open, "Show the invite").coloured(theme::CYAN).with_help("The room is on the Internet.")
    } else {
        Row::new(open, "Invite over the Internet").with_help(WHAT_OTHERS_SEE)
    }
}

/// The page that shows the invite.
struct InvitePage {
    shared: SharedSession,
    menu: Menu,
}

fn copy(session: &Session, cx: &mut Context) {
    let Some(invitation) = session.room().invitation() else { return };
    if cx.report(clipboard::copy(&invitation.invite.link())).is_some() {
        cx.notify("The invite is copied. Paste it to your friends.");
    }
}

impl InvitePage {
    fn rows(&self) -> Vec<Row<RowAction>> {
        let renew = session_row(&self.shared, "Make a new invite", |session, _, cx| {
            let invited = session.invite(cx);
            cx.report(invited);
        });
        let stop = super::pages::answer(&self.shared, "Stop inviting", |session, _| {
            session.as_gamemaster(|gamemaster| gamemaster.set_invitation(None));
        });
        vec![
            session_row(&self.shared, "Copy the invite", |session, _, cx| copy(session, cx))
                .with_help("Friends paste it under Play together, or you can read the words aloud."),
            renew.with_help("The old one stops working. Those who are in stay in."),
            stop.with_help("The room can no longer be found on the Internet. Those who are in stay in."),
        ]
    }
}

impl Scene for InvitePage {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        if cx.controls.is_ctrl_with(Key::C, press) {
            copy(&self.shared.borrow(), cx);
            return Transition::Stay;
        }
        let rows = self.rows();
        Page::handle_press(press, &mut self.menu, rows, cx)
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let rows = self.rows();
        let session = self.shared.borrow();
        let body = theme::page(canvas, cx, "Invite over the Internet", Page::hints(&rows));
        let (words, rest) = body.centred(body.w.min(600), body.h).split_top(WORDS_HEIGHT);
        let text = session.room().invitation().map(|invitation| invitation.invite.to_string()).unwrap_or_default();
        draw_words(canvas, words, &Vec::from_iter(text.split('-')), None);
        let publication = session.socket.publication().unwrap_or(Publication::Publishing);
        let colour = match publication {
            Publication::Published => theme::GREEN,
            Publication::Publishing => theme::INK,
            Publication::NoDht | Publication::RelayFailed | Publication::HardToReach => theme::ORANGE,
        };
        let (status, rest) = rest.split_top(6).1.split_top(4 * theme::PROSE.line_pitch() + 16);
        theme::panel(canvas, status);
        let inside = status.inset(10, 8);
        let used = canvas.paragraph(inside, &publication.to_string(), theme::PROSE.coloured(colour).centred());
        canvas.paragraph(inside.split_top(used).1, WHAT_OTHERS_SEE, theme::PROSE.centred());
        Page::draw_menu(canvas, rest.split_top(6).1, &mut self.menu, &rows);
    }
}

/// The height that [`draw_words`] needs.
pub const WORDS_HEIGHT: i32 = 76;

/// Draws an invite's words in two rows of boxes. The box `current` is marked.
pub fn draw_words(canvas: &mut Canvas, area: Rect, words: &[&str], caret: Option<(usize, usize)>) {
    theme::panel(canvas, area);
    for index in 0..Invite::WORDS {
        let cell = area.inset(6, 6).cell((4, 2), index).inset(3, 3);
        canvas.fill(cell, theme::NIGHT);
        let caret = caret.filter(|&(word, _)| word == index).map(|(_, offset)| offset);
        canvas.border(cell, 1, if caret.is_some() { theme::GOLD } else { theme::EDGE });
        let style = theme::LABEL.sized(2).coloured(theme::GOLD).centred();
        match words.get(index) {
            Some(word) if caret.is_some() => draw_line_with_caret(canvas, cell.inset(2, 0), word, caret, style),
            Some(word) => _ = canvas.label(cell, word, style),
            None => _ = canvas.label(cell, index + 1, theme::LABEL.coloured(theme::FAINT).centred()),
        }
    }
}
