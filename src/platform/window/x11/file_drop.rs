//! Receiving a file that is dragged from another program, by the XDND protocol.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use super::XWindow;
use super::xlib_queue::Message;

const XDND_VERSION: u32 = 5;
/// Only the first file is opened, and no path is longer.
const MAX_LIST_BYTES: u32 = 16 << 10;

/// The receiving side of drag and drop.
pub(super) struct FileDrop {
    /// The window whose list of files is awaited.
    source: Option<u32>,
}

impl FileDrop {
    /// Marks the window as one that takes drops.
    pub fn offer(window: &XWindow) -> Result<Self> {
        let XWindow { connection, id, atoms, .. } = window;
        connection.change_property32(PropMode::REPLACE, *id, atoms.XdndAware, AtomEnum::ATOM, &[XDND_VERSION])?;
        Ok(Self { source: None })
    }

    /// Takes the next step of a drag, and returns the file once it is known.
    pub fn handle(&mut self, message: Message, window: &XWindow) -> Result<Option<PathBuf>> {
        let XWindow { connection, id, atoms, .. } = window;
        let answer = |source: u32, kind: u32, data: [u32; 5]| {
            connection.send_event(false, source, EventMask::NO_EVENT, ClientMessageEvent::new(32, source, kind, data))
        };
        let mut file = None;
        match message {
            Message::Client { kind, data: [source, ..] } if kind == atoms.XdndPosition => {
                answer(source, atoms.XdndStatus, [*id, 1, 0, 0, atoms.XdndActionCopy])?;
            }
            Message::Client { kind, data: [source, _, time, ..] } if kind == atoms.XdndDrop => {
                self.source = Some(source);
                connection.convert_selection(*id, atoms.XdndSelection, atoms.URI_LIST, atoms.XdndSelection, time)?;
            }
            Message::SelectionReady => {
                let Some(source) = self.source.take() else { return Ok(None) };
                let list =
                    connection.get_property(true, *id, atoms.XdndSelection, AtomEnum::ANY, 0, MAX_LIST_BYTES / 4);
                file = first_file(&String::from_utf8_lossy(&list?.reply()?.value));
                let action = if file.is_some() { atoms.XdndActionCopy } else { x11rb::NONE };
                answer(source, atoms.XdndFinished, [*id, file.is_some().into(), action, 0, 0])?;
            }
            Message::Client { .. } => {}
        }
        connection.flush()?;
        Ok(file)
    }
}

/// The first local file in a `text/uri-list`.
fn first_file(list: &str) -> Option<PathBuf> {
    let rest = list.lines().find_map(|line| line.strip_prefix("file:"))?;
    let path = match rest.strip_prefix("//") {
        Some(host_and_path) => &host_and_path[host_and_path.find('/')?..],
        None => rest,
    };
    Some(OsString::from_vec(percent_encoding::percent_decode_str(path).collect()).into())
}
