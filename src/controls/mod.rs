//! Keys, pads and the mouse, turned into presses for menus and into an [`ActionState`] for each player.

mod action_state;
mod button;
mod key_cap;
mod keyboard;
mod layout;
mod mouse;
mod party;
mod press;
mod state;

pub use action_state::{ActionState, InputLatch};
pub use button::{Button, Key, PadButton};
pub use key_cap::{KeyCap, PadStyle};
pub use keyboard::{KeyLabels, TypingKey, typing_keys};
pub use layout::{Action, Bindings, Layout};
pub use mouse::{Mouse, Pointing};
pub use party::{MAX_LOCAL_PLAYERS, Party, PartyMember};
pub use press::{Device, Event, Nav, PasteSource, Press, Pressed, Rumble};
pub use state::Controls;
