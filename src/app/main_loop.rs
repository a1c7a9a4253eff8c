//! The one loop: wait for the frame's deadline, take input, update, draw, play sounds.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use image::codecs::png::PngEncoder;
use image::{Rgb, RgbImage};

use super::{files, games};
use crate::controls::{Device, Event, Key, Press};
use crate::gfx::Colour;
use crate::launch::{Scenes, WindowOptions, print_error};
use crate::platform::pads::Pads;
use crate::platform::rpc::UdpRpcClient;
#[cfg(target_os = "linux")]
use crate::platform::screen_saver::Inhibitor;
use crate::platform::speaker::Speaker;
use crate::platform::window::{Window, WindowRequest};
use crate::platform::{allocator, interrupt};
use crate::prefs::{EFFECTS_VOLUME, FULLSCREEN, LOW_RESOLUTION, MUSIC_VOLUME};
use crate::registry::SettingsFiles;
use crate::sound::{Cue, Music};
use crate::store::Disk;
use crate::ui::{Context, SceneStack};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Preferences are saved once presses have stopped for this long, so that a slider is one write.
const SETTLING: Duration = Duration::from_millis(400);
/// By this time the window, the sound and the first screen are set up, and what that left behind can be given back.
const STARTED: Duration = Duration::from_secs(1);
/// Well within the shortest delay that a screen saver offers.
const NUDGES: Duration = Duration::from_secs(20);

/// Opens the window on the scenes that `first` makes. If that fails, no window opens.
pub fn run(
    disk: Arc<dyn Disk>,
    options: WindowOptions,
    first: impl FnOnce(&mut Context) -> Result<Scenes>,
) -> Result<()> {
    // The loop then ends as if the window were closed, and dropping the scenes takes leave of any room.
    interrupt::watch(|| {})?;
    let mut cx = Context::new(
        disk,
        games::settings(),
        getrandom::u64().map_err(|cause| anyhow!("no source of random numbers: {cause}"))?,
    );
    cx.rpc = Some(Arc::new(UdpRpcClient));
    cx.open_editor = Some(crate::platform::editor::open);
    cx.read_clipboard = Some(crate::platform::clipboard::paste);
    let mut errors = cx.prefs_file.errors.clone();
    for files in settings_files() {
        errors.extend((files.load)(&mut cx));
    }
    for error in errors {
        print_error(&error);
        cx.notify(error);
    }
    let mut events = Vec::with_capacity(64);
    let pads = Pads::open(&mut events, &cx.prefs.bindings);
    for event in events.drain(..) {
        cx.apply(event);
    }
    let stack = SceneStack::new(first(&mut cx)?, &mut cx);
    let request =
        WindowRequest { size: options.size, remembered: cx.prefs.window_place(), whole_frames: options.whole_frames };
    let window = Window::open(&request)?;
    let (speaker, wanted) = (Speaker::new(options.mute), cx.prefs.is_on(&FULLSCREEN));
    let mut main_loop = MainLoop {
        cx,
        stack,
        window,
        pads,
        speaker,
        heard: None,
        events,
        fullscreen: false,
        wanted,
        save_at: Some(SETTLING),
        nudge_at: Duration::ZERO,
        has_started: false,
        remembers_place: options.size.is_none(),
        #[cfg(target_os = "linux")]
        inhibitor: Inhibitor::default(),
    };
    main_loop.set_fullscreen(options.fullscreen || wanted);
    main_loop.play();
    if let Err(error) = main_loop.save_prefs() {
        print_error(error);
    }
    Ok(())
}

fn settings_files() -> impl Iterator<Item = &'static SettingsFiles> {
    crate::games::ALL.iter().filter_map(|game| game.hooks.settings_files.as_ref())
}

struct MainLoop {
    cx: Context,
    stack: SceneStack,
    window: Window,
    pads: Pads,
    speaker: Speaker,
    /// The music and the volumes that the speaker was last told of.
    heard: Option<(Music, [f32; 2])>,
    events: Vec<Event>,
    fullscreen: bool,
    /// The fullscreen preference as last seen. `--fullscreen` differs from it without changing it.
    wanted: bool,
    save_at: Option<Duration>,
    nudge_at: Duration,
    has_started: bool,
    /// A size that the command line gives is for this run alone.
    remembers_place: bool,
    #[cfg(target_os = "linux")]
    inhibitor: Inhibitor,
}

impl MainLoop {
    fn play(&mut self) {
        let began = Instant::now();
        let mut deadline = began;
        while self.window.is_open() && !self.stack.is_empty() && !interrupt::has_come() {
            self.window.wait(deadline, &mut self.events);
            // A slow PC skips to the latest deadline. The clock skips with it, so no game time is lost.
            deadline += FRAME * (deadline.elapsed().as_nanos() / FRAME.as_nanos()) as u32;
            self.frame(deadline - began);
            deadline += FRAME;
        }
    }

    fn frame(&mut self, now: Duration) {
        self.cx.advance_to(now);
        self.take_input();
        self.stack.update(&mut self.cx);
        if std::mem::replace(&mut self.wanted, self.cx.prefs.is_on(&FULLSCREEN)) != self.wanted {
            self.set_fullscreen(self.wanted);
        }
        self.window.set_low_resolution(self.cx.prefs.is_on(&LOW_RESOLUTION));
        if !self.stack.can_skip_draw(&self.cx) {
            self.window.show(|canvas| self.stack.draw(canvas, &self.cx));
        }
        self.play_sounds();
        for rumble in self.cx.rumbles.drain(..) {
            self.pads.rumble(rumble);
        }
        if self.remembers_place && self.window.has_moved() {
            self.save_at.get_or_insert(now + SETTLING);
        }
        if self.save_at.take_if(|due| now >= *due).is_some() {
            let saved = self.save_prefs();
            self.cx.report(saved);
        }
        if now >= STARTED && !std::mem::replace(&mut self.has_started, true) {
            allocator::return_free_pages();
        }
    }

    /// The audio thread is told only of what is new.
    fn play_sounds(&mut self) {
        let music = self.stack.music();
        let volumes = [&EFFECTS_VOLUME, &MUSIC_VOLUME].map(|volume| self.cx.prefs.get(volume) as f32 / 100.0);
        if self.heard.replace((music, volumes)) != Some((music, volumes)) {
            self.cx.cues.push(Cue::Music(music));
        }
        self.speaker.play(&self.cx.cues, volumes[0], volumes[1]);
        self.cx.cues.clear();
    }

    fn take_input(&mut self) {
        self.pads.poll(&mut self.events);
        let mut events = std::mem::take(&mut self.events);
        for event in events.drain(..) {
            if let Some(press) = self.cx.apply(event) {
                self.press(press);
            }
        }
        self.events = events;
        if let Some(press) = self.cx.controls.repeat(self.cx.now) {
            self.press(press);
        }
        if let Some(file) = self.window.take_dropped_file() {
            self.open_dropped(&file);
        }
    }

    /// Opens a file over whatever is on screen, which is paused as if the window had been left.
    fn open_dropped(&mut self, file: &Path) {
        if let Some(press) = self.cx.apply(Event::FocusLost) {
            self.stack.press(press, &mut self.cx);
        }
        let opened = files::open(file, &mut self.cx);
        if let Some(scenes) = self.cx.report(opened) {
            self.stack.push_all(scenes, &mut self.cx);
        }
    }

    fn keep_awake(&mut self) {
        self.nudge_at = self.cx.now + NUDGES;
        self.window.keep_awake();
        #[cfg(target_os = "linux")]
        self.inhibitor.renew();
    }

    fn press(&mut self, press: Press) {
        if matches!(press.device, Some(Device::Pad(_))) && !press.repeat && self.cx.now >= self.nudge_at {
            self.keep_awake();
        }
        let is_enter = press.is_key(Key::Enter) || press.is_key(Key::NumPadEnter);
        let toggles = press.is_key(Key::F11) || (is_enter && self.cx.controls.holds_alt());
        match (toggles, press.is_key(Key::F12)) {
            (false, false) => self.stack.press(press, &mut self.cx),
            _ if press.repeat => {}
            (true, _) => {
                self.wanted = !self.fullscreen;
                self.cx.prefs.set(&FULLSCREEN, self.wanted.into());
                self.set_fullscreen(self.wanted);
            }
            _ => {
                let saved = self.save_screenshot();
                self.cx.report(saved);
            }
        }
        self.save_at = Some(self.cx.now + SETTLING);
    }

    fn set_fullscreen(&mut self, on: bool) {
        if std::mem::replace(&mut self.fullscreen, on) != on && !self.window.set_fullscreen(on) {
            self.cx.notify("Here fullscreen is the desktop's to give: use its own key or the window's menu.");
        }
    }

    /// The file is also written when there is none, so that people can find it to edit.
    fn save_prefs(&mut self) -> Result<()> {
        if self.remembers_place
            && let Some(place) = self.window.take_new_place()
        {
            self.cx.prefs.set_window_place(place);
        }
        if !self.cx.prefs_file.needs_saving(&self.cx.prefs) {
            return Ok(());
        }
        let own = settings_files().try_for_each(|files| (files.save)(&mut self.cx));
        self.cx.prefs_file.save(&*self.cx.disk, &self.cx.prefs).and(own)
    }

    fn save_screenshot(&mut self) -> Result<()> {
        let (pixels, (width, height)) = self.window.screenshot();
        let at = |x: u32, y: u32| Rgb(Colour(pixels.get((y * width as u32 + x) as usize).copied().unwrap_or(0)).rgb());
        let mut file = Vec::new();
        RgbImage::from_fn(width as u32, height as u32, at).write_with_encoder(PngEncoder::new(&mut file))?;
        self.cx.save_dated("screenshots", "coinbox", "png", &file);
        Ok(())
    }
}
