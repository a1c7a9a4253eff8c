//! Keys, pads and the mouse, turned into presses for menus and into an [`ActionState`] for each player.

mod action_state;
mod button;
mod layout;
mod mouse;
mod party;
mod press;
mod state;

pub use action_state::{ActionState, InputLatch};
pub use button::{Button, Key, PadButton};
pub use layout::{Action, Bindings, Layout};
pub use mouse::{Mouse, Pointing};
pub use party::{MAX_LOCAL_PLAYERS, Party, PartyMember};
pub use press::{Device, Event, Nav, Press, Pressed, Rumble};
pub use state::Controls;
