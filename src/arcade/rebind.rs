//! The screens that bind keys and pad buttons, and show clashes.

use std::time::Duration;

use super::seats::device_name;
use crate::controls::{Action, Button, Device, Key, Layout, MAX_LOCAL_PLAYERS, Nav, Press, Pressed};
use crate::gfx::Canvas;
use crate::sound::effects;
use crate::ui::{Context, KeyHint, Menu, Page, Row, Scene, Transition, link_row, theme};

/// Someone with only a pad cannot press a key, or Esc, so waiting ends by itself.
const WAIT: Duration = Duration::from_secs(5);
const LABELS: [&str; Action::COUNT] = [
    "Up",
    "Down",
    "Left",
    "Right",
    "Go, fire",
    "Brake",
    "Aim up",
    "Aim down",
    "Aim left",
    "Aim right",
    "Pause",
    "More",
    "Special",
];

pub fn controls_page() -> Page {
    Page::new("Keys and pads", |cx| {
        let devices = cx.controls.pads().map(Device::Pad).chain((0..MAX_LOCAL_PLAYERS).map(Device::Keys));
        let row = |device: Device| {
            let row = link_row(title(device), move |_| Rebind::new(device));
            let row = match device {
                Device::Pad(pad) => {
                    row.with_value(cx.controls.pad_name(pad)).with_help("Pads of one kind share their buttons.")
                }
                Device::Keys(_) => row
                    .with_value(device_name(device, cx))
                    .with_help("Eight people can share a keyboard. Pads appear here when they are plugged in."),
            };
            match Action::ALL.into_iter().find_map(|action| clash(device, action, cx)) {
                Some(clash) => row.with_value("clash").coloured(theme::RED).with_help(clash),
                None => row,
            }
        };
        devices.map(row).collect()
    })
}

fn title(device: Device) -> String {
    match device {
        Device::Keys(set) => format!("Keys {}", set + 1),
        Device::Pad(pad) => format!("Pad {}", pad + 1),
    }
}

/// Where else one of the action's buttons is used.
fn clash(device: Device, action: Action, cx: &Context) -> Option<String> {
    let layout = cx.controls.layout(device, &cx.prefs.bindings);
    layout[action].iter().find_map(|&button| {
        let on_keys = cx.prefs.bindings.uses_of_key(button).map(|(set, action)| (Device::Keys(set), action));
        let mut uses = on_keys.chain(layout.actions_of(button).map(|action| (device, action)));
        let (other, also) = uses.find(|&used| used != (device, action))?;
        let name = cx.controls.key_cap(device, button).full_name();
        Some(format!("Clash: {name} is also \"{}\" of {}.", LABELS[also as usize], title(other)))
    })
}

/// The scene that binds the buttons of one device.
pub struct Rebind {
    device: Device,
    menu: Menu,
    /// The action that waits for a button, and until when.
    waiting: Option<(Action, Duration)>,
}

impl Rebind {
    pub fn new(device: Device) -> Self {
        Self { device, menu: Menu::default(), waiting: None }
    }

    fn layout<'a>(&self, cx: &'a mut Context) -> &'a mut Layout {
        match self.device {
            Device::Keys(set) => &mut cx.prefs.bindings.keys[set],
            Device::Pad(pad) => cx.prefs.bindings.pad_mut(cx.controls.pad_name(pad)),
        }
    }

    /// The row with no action restores the usual buttons.
    fn rows(&self, cx: &Context) -> Vec<Row<Option<Action>>> {
        let row = |action: Action| {
            let buttons = cx.controls.buttons(self.device, action, &cx.prefs.bindings);
            let buttons = Vec::from_iter(buttons.map(|button| cx.controls.key_cap(self.device, button).full_name()));
            let row = Row::new(Some(action), LABELS[action as usize]).with_value(if buttons.is_empty() {
                "-".into()
            } else {
                buttons.join(" ")
            });
            match (self.waiting, clash(self.device, action, cx)) {
                (Some((waiting, until)), _) if waiting == action => {
                    let seconds = until.saturating_sub(cx.now).as_secs() + 1;
                    row.with_value(format!("press it… {seconds}"))
                        .with_help("Press the new button, or wait to keep the old one.")
                }
                (_, Some(clash)) => row.coloured(theme::RED).with_help(clash),
                _ => row.with_help("Choose it, then press the new button."),
            }
        };
        Action::ALL
            .into_iter()
            .map(row)
            .chain([Row::new(None, "Usual buttons").with_help("Undo every change on this page.")])
            .collect()
    }

    fn bind(&mut self, action: Action, press: &Press, cx: &mut Context) {
        let button = match (press.what, self.device) {
            _ if press.repeat => return,
            _ if press.is_key(Key::Escape) || press.what == Pressed::Shortcut => {
                self.waiting = None;
                return;
            }
            (Pressed::Button(button), Device::Keys(_)) if Button::keys().any(|key| key == button) => button,
            (Pressed::Button(button), Device::Pad(_)) if press.device == Some(self.device) => button,
            _ => return,
        };
        let (is_pad, layout) = (matches!(self.device, Device::Pad(_)), self.layout(cx));
        // On a pad the two actions swap, since a pad that lost a button to a clash could not work this menu.
        let old = std::mem::replace(&mut layout[action], vec![button]);
        for other in Action::ALL.into_iter().filter(|&other| is_pad && other != action) {
            if layout[other].contains(&button) {
                layout[other].retain(|&bound| bound != button);
                layout[other].extend(old.iter().filter(|&&freed| freed != button));
            }
        }
        self.waiting = None;
        cx.play(if clash(self.device, action, cx).is_some() { effects::REFUSE } else { effects::ACCEPT });
    }
}

impl Scene for Rebind {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        match (self.waiting, press.nav) {
            (Some((action, _)), _) => self.bind(action, press, cx),
            (None, Some(Nav::Back)) => return Transition::Pop,
            (None, Some(Nav::More)) if matches!(self.device, Device::Keys(_)) => {
                if let Some(&action) = Action::ALL.get(self.menu.cursor) {
                    self.layout(cx)[action].clear();
                }
            }
            (None, _) => match (self.menu.press(press, self.rows(cx), cx), self.device) {
                (Some((Some(action), _)), _) => self.waiting = Some((action, cx.now + WAIT)),
                (Some((None, _)), Device::Keys(set)) => *self.layout(cx) = Layout::default_keys(set),
                (Some((None, _)), Device::Pad(_)) => *self.layout(cx) = Layout::default_pad(),
                (None, _) => {}
            },
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        self.waiting.take_if(|(_, until)| cx.now >= *until);
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let hints = [
            (KeyHint::Text("↑↓"), "move"),
            (KeyHint::ACCEPT, "change"),
            (KeyHint::BACK, "back"),
            (KeyHint::MORE, "clear"),
        ];
        let shown = if matches!(self.device, Device::Keys(_)) { 4 } else { 3 };
        let (body, rows) = (theme::page(canvas, cx, title(self.device), &hints[..shown]), self.rows(cx));
        Page::draw_menu(canvas, body.centred(500, body.h), &mut self.menu, &rows);
    }
}
