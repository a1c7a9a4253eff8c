//! The gamemaster's door: what to tell friends, who may enter, and those who ask to.

use super::pages::{page, session_row};
use super::session::{Session, SharedSession};
use crate::gfx::{Canvas, Rect};
use crate::net::transport::PeerId;
use crate::net::{Admission, Code};
use crate::platform::network::{Forwarding, addresses};
use crate::ui::{Page, Row, RowAction, TextEntry, Transition, cycle_index, theme};

const ADMISSIONS: [(Admission, &str, &str); 3] = [
    (Admission::Ask, "ask me", "Those who know the code come straight in. You are asked about the others."),
    (Admission::CodeOnly, "code only", "Only those who know the code come in."),
    (Admission::Open, "anyone", "Anybody who can reach this PC comes in."),
];

/// The gamemaster's rows in the lobby and in the round's menu: the invitation, and the question if somebody waits.
pub fn rows(shared: &SharedSession, session: &Session) -> Vec<Row<RowAction>> {
    let mut rows = vec![
        page(shared, "Invite friends", invite).with_help("On this network: the address, the code, and who may enter."),
    ];
    if let Some(request) = session.room().join_requests().next() {
        let (peer, name) = (request.peer, request.name());
        let door = page(shared, "At the door", move |shared| question(shared, peer));
        rows.push(door.with_value(&name).coloured(theme::GOLD).with_help(format!("{name} asks to join.")));
    }
    rows
}

/// One line that a friend can join by.
pub fn invitation(session: &Session) -> String {
    if let Some(invitation) = session.room().invitation().filter(|_| !session.socket.has_lapsed_invite()) {
        return format!("Invite: {}", invitation.invite);
    }
    let address = match (&session.forwarding, session.addresses.first()) {
        (Some(Forwarding::Open(outside)), _) | (_, Some(outside)) => addresses::format(*outside),
        (_, None) => String::new(),
    };
    match session.room().code().filter(|_| session.room().lobby().state.admission != Admission::Open) {
        Some(code) => format!("Friends join {address} with the code {code}"),
        None => format!("Anyone may join {address}"),
    }
}

fn question(shared: &SharedSession, peer: PeerId) -> Page {
    let (session, shared) = (shared.borrow(), SharedSession::clone(shared));
    let request = session.room().join_requests().find(|request| request.peer == peer);
    let title = request.map(|request| format!("Let {} in?", request.name())).unwrap_or_default();
    let facts = request.map_or(Vec::new(), |request| {
        let names: Vec<&str> = request.players().iter().map(|player| &*player.name).collect();
        let mut from = request.peer_info.address.ip().to_string();
        if let Some(removed) = &request.same_address_as {
            from += &format!(", as did {removed}, whom you removed");
        }
        vec![
            ("Check number", request.peer_info.check_number.clone()),
            ("Calling from", from),
            ("Players", names.join(", ")),
        ]
    });
    let answer = move |label: &str, accept: Option<bool>| {
        let shared = SharedSession::clone(&shared);
        let act: RowAction = Box::new(move |_, _| {
            if let Some(accept) = accept {
                shared.borrow_mut().as_gamemaster(|gamemaster| gamemaster.answer(peer, accept));
            }
            Transition::Pop
        });
        Row::new(act, label).with_help(
            "Anybody can use any name. Your friend sees the same check number, so ask for it if you are unsure.",
        )
    };
    Page::new(title, move |_| {
        vec![answer("Decide later", None), answer("Let them in", Some(true)), answer("Refuse", Some(false))]
    })
    .with_sidebar(move |canvas, area, _| draw_facts(canvas, area, &facts))
}

fn invite(shared: &SharedSession) -> Page {
    let (shared, beside) = (SharedSession::clone(shared), SharedSession::clone(shared));
    let rows = Page::new("Invite friends", move |_| {
        let session = shared.borrow();
        let admission = session.room().lobby().state.admission;
        let place = ADMISSIONS.iter().position(|(other, ..)| *other == admission).unwrap_or(0);
        let is_open = session.opener.is_some();
        let admit = session_row(&shared, "Who may enter", move |session, way, _| {
            let next = ADMISSIONS[cycle_index(place, way, ADMISSIONS.len())].0;
            session.as_gamemaster(|gamemaster| gamemaster.set_admission(next));
        });
        vec![
            admit.with_adjustable_value(ADMISSIONS[place].1).with_help(ADMISSIONS[place].2),
            session_row(&shared, "Make up a new code", |session, _, _| session.as_gamemaster(|gamemaster| gamemaster.set_code(Code::generate())))
                .with_help("The old one stops working. Those who are in stay in."),
            page(&shared, "Choose a code", ask_code).with_help("Three unusual words are hard to guess; one short word is not."),
            session_row(&shared, "Open the router's port", move |session, _, _| session.set_port_open(!is_open))
                .with_adjustable_value(if is_open { "on" } else { "off" })
                .with_help("For friends who join by your Internet address. Asks your router to pass the room's port on to this PC until you leave."),
        ]
    });
    rows.with_sidebar(move |canvas, area, _| {
        let session = beside.borrow();
        let outside = match &session.forwarding {
            Some(Forwarding::Open(outside)) => addresses::format(*outside),
            Some(Forwarding::Asking) => "Asking the router…".to_owned(),
            Some(Forwarding::Failed(cause)) => super::connection::sentence(cause),
            None => format!("Your router must pass on UDP port {}.", session.socket.address().port()),
        };
        let inside: Vec<String> = session.addresses.iter().take(3).map(|&address| addresses::format(address)).collect();
        let code = session.room().code().map_or("none".to_owned(), Code::to_string);
        draw_facts(
            canvas,
            area,
            &[("Code", code), ("On this network", inside.join("\n")), ("From the Internet", outside)],
        );
    })
}

fn ask_code(shared: &SharedSession) -> TextEntry {
    let shared = SharedSession::clone(shared);
    TextEntry::new("The room's code", "", Code::MAX_LETTERS, move |typed, cx| {
        cx.report(typed.parse().map_err(super::connection::sentence)).map_or(Transition::Stay, |code| {
            shared.borrow_mut().as_gamemaster(|gamemaster| gamemaster.set_code(code));
            Transition::Pop
        })
    })
}

fn draw_facts(canvas: &mut Canvas, mut area: Rect, facts: &[(&str, String)]) {
    for (label, value) in facts {
        let (heading, rest) = area.split_top(12);
        canvas.label(heading, label, theme::LABEL.coloured(theme::GOLD));
        area = rest.split_top(canvas.paragraph(rest, value, theme::LABEL) + 10).1;
    }
}
