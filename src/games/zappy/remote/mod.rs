//! Zappy's cabinet, and the viewer's line to a server elsewhere.

mod remote;

pub use remote::Remote;

use crate::app::games::Cabinet;
use crate::games::zappy::DEFAULT_PORT;
pub use crate::games::zappy::screens::SETTINGS;
use crate::games::zappy::screens::{first_page, poster};
use crate::games::zappy::viewer::Viewer;
use crate::ui::{Row, RowAction, TextEntry, Transition, link_row};

pub const CABINET: Cabinet = Cabinet {
    title: "Zappy",
    blurb: "Lead a tribe of AI players through seven rituals, or watch your own AI try.",
    poster,
    open: |_| Box::new(first_page(watch_server)),
};

fn watch_server() -> Row<RowAction> {
    let ask = |_: &mut _| {
        TextEntry::new("Which server?", &format!("localhost:{DEFAULT_PORT}"), 100, |address, cx| {
            Transition::replace(Viewer::new(Box::new(Remote::connecting(address.to_owned())), cx))
        })
    };
    link_row("Watch a server", ask).with_help("Any Zappy server, by its name or address and its port.")
}
