//! The viewer's connection to a server elsewhere.

mod remote;

pub use remote::Remote;

use crate::games::zappy::DEFAULT_PORT;
use crate::games::zappy::viewer::Viewer;
use crate::ui::{Row, RowAction, TextEntry, Transition, link_row};

/// The row that asks for a server's address, and then watches it.
pub fn watch_server() -> Row<RowAction> {
    let ask = |_: &mut _| {
        TextEntry::new("Which server?", &format!("localhost:{DEFAULT_PORT}"), 100, |address, cx| {
            Transition::replace(Viewer::new(Box::new(Remote::connecting(address.to_owned())), cx))
        })
    };
    link_row("Watch a server", ask).with_help("Any Zappy server, by its name or address and its port.")
}
