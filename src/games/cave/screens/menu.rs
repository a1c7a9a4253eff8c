//! The cave's own menu, and how to play.

use anyhow::Result;

use super::{IDLE_MINUTES, PLAY_AS, TITLE, Terminal, enter, own_name, poster};
use crate::games::cave::server::PeerOptions;
use crate::gfx::{Canvas, Rect};
use crate::net::rendezvous::WHAT_OTHERS_SEE;
use crate::sim::Name;
use crate::sound::Tune;
use crate::ui::{
    Context, HowToPlay, Page, Row, RowAction, TextEntry, Tip, Transition, draw_hints, link_row, setting_row,
};

const TIPS: &[Tip] = &[
    ("Type", "A word or two at a time: NORTH or N, LOOK, TAKE LAMP, EXAMINE LEVER. Tab finishes a word."),
    ("Pick", "With a pad, or Tab on an empty line, choose a verb and then a noun."),
    ("Bank", "Carry treasure to the lockers, north of the start, and BANK it for points."),
    ("Beware", "Trolls take tolls and the pirate steals. Death costs all your points. HOME always gets you out."),
    ("Think", "Stuck? EXAMINE everything, or ask for a HINT."),
    ("Write", "DIG a room of your own, MAKE things for it, or EDIT its source. HELP WRITING shows how."),
];

fn enters(label: &str, open: fn(&mut Context) -> Result<Terminal>) -> Row<RowAction> {
    let enter = move |_, cx: &mut Context| {
        let opened = open(cx);
        cx.report(opened).map_or(Transition::Stay, Transition::push)
    };
    Row::new(Box::new(enter), label)
}

fn ask_name(cx: &Context) -> TextEntry {
    TextEntry::new(PLAY_AS.label, cx.prefs.text(&PLAY_AS), Name::MAX_LETTERS, |typed, cx| {
        cx.prefs.set_text(&PLAY_AS, typed.trim());
        Transition::Pop
    })
}

pub fn menu() -> Page {
    let page = Page::new(TITLE, |cx| {
        vec![
            enters("Enter the cave", |cx| enter(cx)).with_help("Your own cave. Every move is saved as you make it."),
            enters("Host for friends", |cx| Terminal::at_home(Some(PeerOptions::of_menu(&cx.prefs, false)?), cx))
                .with_help("Friends find your cave under Play together, and come in with its code."),
            enters("Host over the Internet", |cx| Terminal::at_home(Some(PeerOptions::of_menu(&cx.prefs, true)?), cx))
                .with_help(WHAT_OTHERS_SEE),
            link_row("How to play", |_| HOW_TO_PLAY).with_help("All that you need, on one screen."),
            link_row(PLAY_AS.label, |cx| ask_name(cx)).with_value(Name::new(own_name(cx))).with_help(PLAY_AS.help),
            setting_row(&IDLE_MINUTES, cx),
        ]
    });
    page.with_tune(Tune::Cave)
        .with_poster(poster::poster, "Under the old thread mill lies a cave, and nobody has finished writing it.")
}

pub const HOW_TO_PLAY: HowToPlay = HowToPlay { game: TITLE, draw_body: teach };

fn teach(canvas: &mut Canvas, area: Rect, cx: &Context) {
    let (controls, tips) = area.split_top(15);
    draw_hints(canvas, cx, controls, Terminal::controls(cx));
    HowToPlay::draw_tips(canvas, tips, TIPS);
}
