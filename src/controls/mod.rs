//! Keys, pads and the mouse, turned into presses for menus and into a [`Hand`] for each player.

mod button;
mod hand;
mod layout;
mod party;
mod press;
mod state;

pub use button::{Button, Key, PadButton};
pub use hand::{ActionState, InputLatch};
pub use layout::{Action, Bindings, Layout};
pub use party::{MAX_LOCAL_PLAYERS, Party, PartyMember};
pub use press::{Device, Event, Nav, Press, Pressed};
pub use state::Controls;
