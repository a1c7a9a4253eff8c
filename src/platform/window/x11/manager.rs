//! What is said to the window manager and asked of it: the window's class, icon and place, and fullscreen.

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::properties::{WmSizeHints, WmSizeHintsSpecification};
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, Gravity, PropMode, Screen,
};
use x11rb::wrapper::ConnectionExt as _;

use super::super::request::MIN_SIZE;
use super::XWindow;
use super::connection::XConnection;
use crate::gfx::Rect;

/// The monitors, with the main one first. A server that does not list them has one.
pub(super) fn monitors(connection: &XConnection, screen: &Screen) -> Vec<Rect> {
    let listed = connection.randr_get_monitors(screen.root, true).ok().and_then(|cookie| cookie.reply().ok());
    let mut listed = listed.map(|reply| reply.monitors).unwrap_or_default();
    if listed.is_empty() {
        return vec![Rect::sized((screen.width_in_pixels.into(), screen.height_in_pixels.into()))];
    }
    listed.sort_by_key(|monitor| !monitor.primary);
    listed.iter().map(|one| Rect::new(one.x.into(), one.y.into(), one.width.into(), one.height.into())).collect()
}

impl XWindow {
    /// Gives the window its class and icon, and asks for its inside to be at `place`.
    pub fn introduce(&self, place: Rect) -> Result<()> {
        let Self { connection, id, atoms, .. } = self;
        let hints = WmSizeHints {
            min_size: Some(MIN_SIZE),
            position: Some((WmSizeHintsSpecification::UserSpecified, place.x, place.y)),
            // Places are then those of the inside, whatever frame the manager draws.
            win_gravity: Some(Gravity::STATIC),
            ..WmSizeHints::new()
        };
        hints.set_normal_hints(connection, *id)?;
        let wanted = ConfigureWindowAux::new().x(place.x).y(place.y).width(place.w as u32).height(place.h as u32);
        connection.configure_window(*id, &wanted)?;
        let class = b"coinbox\0Coinbox\0";
        connection.change_property8(PropMode::REPLACE, *id, AtomEnum::WM_CLASS, AtomEnum::STRING, class)?;
        connection.flush()?;
        connection.change_property32(PropMode::REPLACE, *id, atoms._NET_WM_ICON, AtomEnum::CARDINAL, &icon()?)?;
        Ok(())
    }

    /// The window's inside on the desktop, or `None` if it is fullscreen or maximised.
    pub fn place(&self) -> Result<Option<Rect>> {
        let Self { connection, id, root, atoms } = self;
        let states = connection.get_property(false, *id, atoms._NET_WM_STATE, AtomEnum::ATOM, 0, 64)?.reply()?;
        let filling = [atoms._NET_WM_STATE_FULLSCREEN, atoms._NET_WM_STATE_MAXIMIZED_HORZ];
        if states.value32().into_iter().flatten().any(|state| filling.contains(&state)) {
            return Ok(None);
        }
        let corner = connection.translate_coordinates(*id, *root, 0, 0)?.reply()?;
        let size = connection.get_geometry(*id)?.reply()?;
        Ok(Some(Rect::new(corner.dst_x.into(), corner.dst_y.into(), size.width.into(), size.height.into())))
    }

    pub fn set_fullscreen(&self, on: bool) -> Result<()> {
        let request = [on.into(), self.atoms._NET_WM_STATE_FULLSCREEN, 0, 1, 0];
        let message = ClientMessageEvent::new(32, self.id, self.atoms._NET_WM_STATE, request);
        let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, to_manager, message)?;
        Ok(self.connection.flush()?)
    }
}

/// Width, height and pixels, as `_NET_WM_ICON` wants them.
fn icon() -> Result<Vec<u32>> {
    let icon = image::load_from_memory(include_bytes!("../../../../res/icon.png"))?.into_rgba8();
    let (width, height) = icon.dimensions();
    let pixels = icon.pixels().map(|pixel| u32::from_be_bytes(pixel.0).rotate_right(8));
    Ok([width, height].into_iter().chain(pixels).collect())
}
