//! What every scene can see and ask for.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::controls::{Action, ActionState, Controls, Device, Event, KeyCap, Nav, Party, PasteSource, Press, Rumble};
use crate::gfx::{Point, Rect};
use crate::net::RpcClient;
use crate::play::look_distinct;
use crate::prefs::{FLASHES, Prefs, PrefsFile, RUMBLE, Setting};
use crate::sim::{PlayerInfo, Rgb, Rng};
use crate::sound::{Cue, Fanfare, Sound};
use crate::store::Disk;

const MAX_NOTICES: usize = 3;
/// Frames a second in menus, which keeps them under 1% of a core.
const MENU_FRAME_RATE: f32 = 15.0;

/// The state that all scenes share: time, input, preferences, the disk, sound and notices.
pub struct Context {
    /// The time since the program began.
    pub now: Duration,
    /// The time since the frame before.
    pub delta: Duration,
    /// How many scenes are open. See [`super::Transition::PopTo`].
    pub depth: usize,
    pub controls: Controls,
    pub party: Party,
    /// Changes are saved by the loop.
    pub prefs: Prefs,
    pub prefs_file: PrefsFile,
    pub disk: Arc<dyn Disk>,
    /// Connects to request servers. It is `None` where scenes run with no platform under them.
    pub rpc: Option<Arc<dyn RpcClient>>,
    /// Opens a picture in an image editor. It is `None` where scenes run with no platform under them.
    pub open_editor: Option<fn(&Path) -> anyhow::Result<()>>,
    /// Reads the clipboard. It is `None` where scenes run with no platform under them.
    pub read_clipboard: Option<fn(PasteSource) -> anyhow::Result<String>>,
    /// Played and emptied by the loop.
    pub cues: Vec<Cue>,
    /// At most one for each pad. They are played and emptied by the loop.
    pub rumbles: Vec<Rumble>,
    /// For seeds; never for the rules themselves.
    pub rng: Rng,
    /// The colours of the other players in the room that this PC is in. The room's screen fills it in each frame.
    pub room_colours: Vec<Rgb>,
    /// The messages on screen, each with the time at which it goes.
    notices: Vec<(String, Duration)>,
    /// The areas of the last frame in which a click stands for a button.
    click_targets: RefCell<Vec<(Rect, Nav)>>,
}

impl Context {
    pub fn new(disk: Arc<dyn Disk>, settings: Vec<&'static Setting>, seed: u64) -> Self {
        let (prefs_file, prefs) = PrefsFile::load(&*disk, settings);
        Self {
            now: Duration::ZERO,
            delta: Duration::ZERO,
            depth: 0,
            controls: Controls::default(),
            party: Party::default(),
            prefs,
            prefs_file,
            disk,
            rpc: None,
            open_editor: None,
            read_clipboard: None,
            cues: Vec::with_capacity(32),
            rumbles: Vec::with_capacity(8),
            rng: Rng::new(seed),
            room_colours: Vec::new(),
            notices: Vec::new(),
            click_targets: RefCell::default(),
        }
    }

    /// Begins a frame.
    pub fn advance_to(&mut self, now: Duration) {
        self.delta = now.saturating_sub(self.now);
        self.now = now;
        self.notices.retain(|&(_, until)| until > now);
    }

    /// The time by which posters move. It goes in coarse steps; see [`super::Scene::redraws_every_frame`].
    pub(crate) fn menu_time(&self) -> f32 {
        (self.now.as_secs_f32() * MENU_FRAME_RATE + 0.1).floor() / MENU_FRAME_RATE
    }

    /// Takes in what the platform reports, and gives the press that it makes, if any.
    pub fn apply(&mut self, event: Event) -> Option<Press> {
        match &event {
            Event::PadLost(pad) => self.party.unplug(*pad),
            Event::KeyLabels(labels) => self.prefs.bindings.move_to_places(labels),
            _ => {}
        }
        self.controls.apply(event, self.now, &self.prefs.bindings)
    }

    pub fn play(&mut self, sound: Sound) {
        self.play_at(sound, 0.0, 1.0);
    }

    /// Plays a fanfare, to which the music gives way.
    pub fn fanfare(&mut self, fanfare: Fanfare) {
        self.cues.push(Cue::Fanfare(fanfare));
    }

    /// `pan` runs from -1 (left) to 1; `pitch` multiplies every frequency.
    pub(crate) fn play_at(&mut self, sound: Sound, pan: f32, pitch: f32) {
        // Thirty worms crashing at once should not be thirty times as loud.
        let is_same = |cue: &Cue| matches!(cue, Cue::Effect { sound: other, .. } if *other == sound);
        if !self.cues.iter().any(is_same) {
            self.cues.push(Cue::Effect { sound, pan, pitch });
        }
    }

    /// Shakes the pad of a member of the party, if they play on one and the settings allow it. `strength` is at most 1.
    pub fn rumble(&mut self, member: usize, strength: f32, length: Duration) {
        let pad = match self.party.members[..] {
            [_] => self.controls.pad_in_use(),
            _ => match self.party.members.get(member).map(|member| member.device) {
                Some(Device::Pad(pad)) => Some(pad),
                _ => None,
            },
        };
        let Some(pad) = pad.filter(|_| self.prefs.is_on(&RUMBLE) && self.prefs.is_on(&FLASHES)) else { return };
        if self.rumbles.iter().all(|other| other.pad != pad || other.strength < strength) {
            self.rumbles.retain(|other| other.pad != pad);
            self.rumbles.push(Rumble { pad, strength, length });
        }
    }

    /// Shows a message over whatever is on screen, for long enough to read it.
    pub(crate) fn notify(&mut self, message: impl Display) {
        let text = format!("{message:#}");
        self.notices.retain(|(shown, _)| *shown != text);
        if self.notices.len() == MAX_NOTICES {
            self.notices.remove(0);
        }
        let reading = Duration::from_millis(2000 + 50 * text.chars().count().min(200) as u64);
        self.notices.push((text, self.now + reading));
    }

    /// Shows the error as a notice, or returns the value.
    pub fn report<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.notify(error);
                None
            }
        }
    }

    /// Says where a file has been saved, or why it has not.
    pub(crate) fn report_saved(&mut self, saved: anyhow::Result<PathBuf>) {
        if let Some(path) = self.report(saved) {
            self.notify(format_args!("Saved as {}", path.display()));
        }
    }

    /// Saves a file at a [`Disk::dated_path`], and says where.
    pub(crate) fn save_dated(&mut self, folder: &str, stem: &str, extension: &str, bytes: &[u8]) {
        let path = self.disk.dated_path(folder, stem, extension);
        let saved = self.disk.write(&path, bytes).map(|()| path);
        self.report_saved(saved);
    }

    pub fn notices(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.notices.iter().map(|(text, _)| text.as_str())
    }

    pub(crate) fn paste(&self, source: PasteSource) -> anyhow::Result<String> {
        let Some(read) = self.read_clipboard else { anyhow::bail!("There is no clipboard here.") };
        read(source)
    }

    /// The name of a device's first button for `action`.
    pub fn key_cap(&self, device: Device, action: Action) -> Option<KeyCap> {
        let button = self.controls.buttons(device, action, &self.prefs.bindings).next()?;
        Some(self.controls.key_cap(device, button))
    }

    /// What a member of the party is holding.
    pub(crate) fn actions(&self, member: usize) -> ActionState {
        self.party.actions(member, &self.controls, &self.prefs.bindings)
    }

    /// Returns the party's players, in order. One whose colour an earlier one has gets another.
    pub fn players(&self) -> Vec<PlayerInfo> {
        let mut players = Vec::new();
        for member in &self.party.members {
            let mut player = self.prefs.players[member.player].info();
            look_distinct(&mut player, &players);
            players.push(player);
        }
        players
    }

    /// Makes a click on `area`, in units of the whole canvas, count as `nav`.
    pub(crate) fn add_click_target(&self, area: Rect, nav: Nav) {
        self.click_targets.borrow_mut().push((area, nav));
    }

    pub(super) fn click_target_at(&self, at: Point) -> Option<Nav> {
        self.click_targets.borrow().iter().rfind(|(area, _)| area.contains(at)).map(|&(_, nav)| nav)
    }

    pub(super) fn clear_click_targets(&self) {
        self.click_targets.borrow_mut().clear();
    }
}
