//! The gamemaster's door: what to tell friends, who may enter, and those who ask to.

use super::pages::{deed, page};
use super::session::{Session, Shared};
use crate::gfx::{Canvas, Rect};
use crate::net::link::PeerId;
use crate::net::{Admission, Code};
use crate::platform::network::{Forwarding, addresses};
use crate::ui::{Act, Next, Page, Row, TextEntry, theme, turned};

const ADMISSIONS: [(Admission, &str, &str); 3] = [
    (Admission::Ask, "ask me", "Those who know the code come straight in. You are asked about the others."),
    (Admission::CodeOnly, "code only", "Only those who know the code come in."),
    (Admission::Open, "anyone", "Anybody who can reach this PC comes in."),
];

/// For the lobby and the round's menu. It leads straight to the question if somebody waits.
pub fn row(shared: &Shared, session: &Session) -> Row<Act> {
    match session.room().knocks().next().map(|knock| (knock.peer, knock.name())) {
        Some((peer, name)) => page(shared, "At the door", move |shared| question(shared, peer))
            .showing(&name)
            .coloured(theme::GOLD)
            .explained(format!("{name} asks to join.")),
        None => page(shared, "Invite friends", invite).explained("The address, the code, and your router."),
    }
}

/// One line that a friend can join by.
pub fn invitation(session: &Session) -> String {
    let address = match (&session.forwarding, session.addresses.first()) {
        (Some(Forwarding::Open(outside)), _) | (_, Some(outside)) => addresses::spell(*outside),
        (_, None) => String::new(),
    };
    match session.room().code().filter(|_| session.room().lobby().head.admission != Admission::Open) {
        Some(code) => format!("Friends join {address} with the code {code}"),
        None => format!("Anyone may join {address}"),
    }
}

fn question(shared: &Shared, peer: PeerId) -> Page {
    let (session, shared) = (shared.borrow(), Shared::clone(shared));
    let knock = session.room().knocks().find(|knock| knock.peer == peer);
    let title = knock.map(|knock| format!("Let {} in?", knock.name())).unwrap_or_default();
    let facts = knock.map_or(Vec::new(), |knock| {
        let names: Vec<&str> = knock.entrants().iter().map(|entrant| &*entrant.name).collect();
        let (phrase, from) = (knock.meeting.phrase.clone(), knock.meeting.address.ip().to_string());
        vec![("Check phrase", phrase), ("Calling from", from), ("Players", names.join(", "))]
    });
    let answer = move |label: &str, accept: bool| {
        let shared = Shared::clone(&shared);
        let act: Act = Box::new(move |_, _| {
            shared.borrow_mut().rule(|gamemaster| gamemaster.answer(peer, accept));
            Next::Pop
        });
        Row::new(act, label).explained(
            "Anybody can use any name. Your friend sees the same check phrase, so ask for it if you are unsure.",
        )
    };
    Page::new(title, move |_| vec![answer("Refuse", false), answer("Let them in", true)])
        .beside(move |canvas, area, _| draw_facts(canvas, area, &facts))
}

fn invite(shared: &Shared) -> Page {
    let (shared, beside) = (Shared::clone(shared), Shared::clone(shared));
    let rows = Page::new("Invite friends", move |_| {
        let session = shared.borrow();
        let admission = session.room().lobby().head.admission;
        let place = ADMISSIONS.iter().position(|(other, ..)| *other == admission).unwrap_or(0);
        let is_open = session.opener.is_some();
        let admit = deed(&shared, "Who may enter", move |session, way, _| {
            let next = ADMISSIONS[turned(place, way, ADMISSIONS.len())].0;
            session.rule(|gamemaster| gamemaster.set_admission(next));
        });
        vec![
            admit.adjusting(ADMISSIONS[place].1).explained(ADMISSIONS[place].2),
            deed(&shared, "Make up a new code", |session, _, _| _ = session.rule(|gamemaster| gamemaster.set_code(Code::made_up())))
                .explained("The old one stops working. Those who are in stay in."),
            page(&shared, "Choose a code", ask_code).explained("Three unusual words are hard to guess; one short word is not."),
            deed(&shared, "Open the router's port", move |session, _, _| session.set_port_open(!is_open))
                .adjusting(if is_open { "on" } else { "off" })
                .explained("For friends on the Internet. Asks your router, by UPnP, to pass the room's port on to this PC until you leave."),
        ]
    });
    rows.beside(move |canvas, area, _| {
        let session = beside.borrow();
        let outside = match &session.forwarding {
            Some(Forwarding::Open(outside)) => addresses::spell(*outside),
            Some(Forwarding::Asking) => "Asking the router…".to_owned(),
            Some(Forwarding::Failed(cause)) => super::doorstep::sentence(cause),
            None => format!("Your router must pass on UDP port {}.", session.station.address().port()),
        };
        let inside: Vec<String> = session.addresses.iter().take(3).map(|&address| addresses::spell(address)).collect();
        let code = session.room().code().map_or("none".to_owned(), Code::to_string);
        draw_facts(
            canvas,
            area,
            &[("Code", code), ("On this network", inside.join("\n")), ("From the Internet", outside)],
        );
    })
}

fn ask_code(shared: &Shared) -> TextEntry {
    let shared = Shared::clone(shared);
    TextEntry::new("The room's code", "", Code::MOST_LETTERS, move |typed, cx| {
        cx.report(typed.parse().map_err(super::doorstep::sentence)).map_or(Next::Stay, |code| {
            shared.borrow_mut().rule(|gamemaster| gamemaster.set_code(code));
            Next::Pop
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
