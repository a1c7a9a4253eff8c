//! Zappy's cabinet, and the viewer's line to a server elsewhere.

mod remote;

pub use remote::Remote;

use super::games::Cabinet;
use crate::games::zappy::USUAL_PORT;
pub use crate::games::zappy::screens::SETTINGS;
use crate::games::zappy::screens::{first_page, poster};
use crate::games::zappy::viewer::Viewer;
use crate::ui::{Act, Next, Row, TextEntry, opens};

pub const CABINET: Cabinet = Cabinet {
    title: "Zappy",
    blurb: "Lead a tribe of AI players through seven rituals, or watch your own AI try.",
    poster,
    open: |_| Box::new(first_page(watch_server)),
};

fn watch_server() -> Row<Act> {
    let ask = |_: &mut _| {
        TextEntry::new("Which server?", &format!("localhost:{USUAL_PORT}"), 100, |address, cx| {
            Next::replace(Viewer::new(Box::new(Remote::dialling(address.to_owned())), cx))
        })
    };
    opens("Watch a server", ask).explained("Any Zappy server, by its name or address and its port.")
}
