//! The viewer: a client of the GRAPHIC protocol on screen, from which a person can also steer a player.

pub mod art;
mod camera;
mod console;
mod field;
mod menu;
mod panel;
mod pilot;
mod sounds;
mod source;
mod world_view;

use std::time::Duration;

pub use source::{LineSource, LocalMatch, Playback};
pub use world_view::WorldView;

use self::camera::Camera;
use self::field::{Field, Overview};
use self::pilot::Pilot;
use super::rules::Place;
use crate::controls::{Action, Nav, Press, Pressed};
use crate::gfx::{Canvas, Point, Rect, Vec2f};
use crate::prefs::FLASHES;
use crate::sound::effects;
use crate::ui::{Context, Hint, KeyHint, Menu, Page, Scene, Transition, theme};

const SPEEDS: [u32; 14] = [1, 2, 5, 10, 20, 30, 40, 60, 100, 200, 500, 1000, 3000, 10_000];
/// A button held for less than this is one step.
const TAP: Duration = Duration::from_millis(200);
/// In field heights a second.
const PAN_SPEED: f32 = 1.1;
const TILES_IN_VIEW: usize = 400;
/// The world is heard only when it is slow enough to follow.
const FASTEST_HEARD: u32 = 500;

/// What is selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Focus {
    Nothing,
    Tile(Place),
    /// The camera follows.
    Player(u64),
}

/// The scene that shows a Zappy world.
pub struct Viewer {
    source: Box<dyn LineSource>,
    world: WorldView,
    /// Whether the source has failed.
    ended: bool,
    /// Made when both the map and the window are known.
    camera: Option<Camera>,
    /// Pixels to a unit when last drawn.
    zoom: i32,
    overview: Overview,
    focus: Focus,
    menu: Option<Menu>,
    console: console::Console,
    /// The player whose lines the server has been asked for.
    traced: Option<u64>,
    /// The number of the person's player.
    own: Option<u64>,
    has_played: bool,
    pressed_at: Duration,
    to_drop: usize,
}

impl Viewer {
    pub fn new(source: Box<dyn LineSource>, cx: &mut Context) -> Self {
        if cx.party.members.is_empty() {
            cx.party.resize(1, &cx.controls);
        }
        Self {
            source,
            world: WorldView::default(),
            ended: false,
            camera: None,
            zoom: 1,
            overview: Overview::default(),
            focus: Focus::Nothing,
            menu: None,
            console: console::Console::default(),
            traced: None,
            own: None,
            has_played: false,
            pressed_at: cx.now,
            to_drop: 0,
        }
    }

    fn pilot(&mut self) -> Option<Pilot<'_>> {
        let (brain, number) = self.source.local()?.game.human()?;
        Some(Pilot { brain, player: self.world.players.get(&number)?, world: &self.world })
    }

    fn change_speed(&mut self, way: i32) {
        let mut speeds = SPEEDS.into_iter();
        let now = self.world.frequency;
        let next = if way > 0 { speeds.find(|&speed| speed > now) } else { speeds.rfind(|&speed| speed < now) };
        if let Some(speed) = next {
            self.source.set_frequency(speed);
        }
    }

    fn zoom(&mut self, way: i32) {
        if let Some(camera) = &mut self.camera {
            camera.zoom(way);
        }
    }

    /// Each click on a tile moves on through its players, and then to the tile itself.
    fn select(&mut self, pixel: Point) {
        let Some(camera) = self.camera.filter(|camera| Rect::sized(camera.size).contains(pixel)) else { return };
        let place = camera.torus.wrap(camera.place_under(pixel));
        let mut there = self.world.players_at(place).map(|(&number, _)| Focus::Player(number));
        let after_focus = self.world.players_at(place).any(|(&number, _)| self.focus == Focus::Player(number));
        if after_focus {
            there.find(|&focus| focus == self.focus);
        }
        self.focus = there.next().unwrap_or(Focus::Tile(place));
    }

    fn follow_next(&mut self) {
        let after = if let Focus::Player(number) = self.focus { number.saturating_add(1) } else { 0 };
        let next = self.world.players.range(after..).chain(&self.world.players).next();
        self.focus = next.map_or(self.focus, |(&number, _)| Focus::Player(number));
    }

    fn press_as_player(&mut self, press: &Press, cx: &mut Context) {
        let action = press.action.or((press.nav == Some(Nav::More)).then_some(Action::More)).filter(|_| !press.repeat);
        let Some(action) = action else { return };
        self.pressed_at = cx.now;
        let Some(mut pilot) = self.pilot() else { return };
        match pilot.act(action) {
            Err(reason) if !reason.is_empty() => {
                cx.play(effects::REFUSE);
                cx.notify(reason);
            }
            Ok(()) if action == Action::Brake => cx.play(sounds::CALL),
            _ => {}
        }
    }

    fn steer(&mut self, units: u64, cx: &Context) {
        let actions = cx.actions(0);
        let is_held = cx.now > self.pressed_at + TAP;
        let Some(mut pilot) = self.pilot() else { return };
        pilot.brain.advance_idle(units);
        if is_held && pilot.brain.awaits_order() {
            for action in Pilot::HELD {
                if actions.holds(action) && pilot.act(action).is_ok() {
                    break;
                }
            }
        }
    }

    fn move_camera(&mut self, cx: &Context) {
        // On a large map the first view would most likely be of empty ground.
        if self.focus == Focus::Nothing && self.world.tiles.len() > TILES_IN_VIEW {
            self.follow_next();
        }
        let Some(camera) = &mut self.camera else { return };
        let seconds = cx.delta.as_secs_f32().min(0.1);
        let (across, down) = cx.actions(0).stick();
        if self.own.is_none() && self.menu.is_none() && !self.console.is_open && (across, down) != (0.0, 0.0) {
            camera.pan(Vec2f::new(across, down) * (seconds * PAN_SPEED * camera.size.1 as f32 / camera.cell as f32));
            self.focus = Focus::Tile(camera.torus.wrap(camera.place_under(Rect::sized(camera.size).centre())));
        } else if let Focus::Player(number) = self.focus
            && let Some(player) = self.world.players.get(&number)
        {
            // The player has some room to move in, so that most frames repaint little.
            let way = camera.way_to(Vec2f::from(player.place) + player.lag);
            let slack = |size: i32| size as f32 / camera.cell as f32 / 6.0;
            let beyond = |way: f32, slack: f32| way - way.clamp(-slack, slack);
            let way = Vec2f::new(beyond(way.x, slack(camera.size.0)), beyond(way.y, slack(camera.size.1)));
            let pixels = way.length() * camera.cell as f32;
            if pixels > 2.0 {
                // However fast the player goes, it is not let out of sight.
                camera.pan(way * (seconds * 7.0).max(1.0 - camera.size.1 as f32 / 4.0 / pixels));
            }
        }
    }

    /// Gives how many time units passed.
    fn advance(&mut self, paused: bool, cx: &mut Context) -> u64 {
        let before = self.world.units as u64;
        let was_won = self.world.winner.is_some();
        self.world.animate(cx.delta.as_secs_f32());
        let shown = self.world.effects.len();
        if !self.ended
            && let Err(error) = self.source.advance(cx.delta, paused, &mut self.world)
        {
            self.ended = true;
            self.world.note(error.to_string(), None);
            if self.world.winner.is_none() {
                cx.notify(error);
            }
        }
        for effect in self.world.effects.iter().skip(shown).filter(|_| self.world.frequency <= FASTEST_HEARD) {
            if let Some(sound) = sounds::of(effect.kind, self.focus == Focus::Player(effect.player)) {
                cx.play(sound);
            }
        }
        if self.world.winner.is_some() && !was_won {
            self.own = None;
            self.menu = Some(Menu::default());
            cx.play(effects::FANFARE);
        } else if self.own.is_some() && self.pilot().is_none() {
            self.own = None;
            self.menu = Some(Menu::default());
            cx.notify("You starved. Your team plays on, and you can take another player.");
        }
        (self.world.units as u64).saturating_sub(before)
    }

    fn draw_hints(&mut self, canvas: &mut Canvas, cx: &Context) {
        let arrows = KeyHint::STEER;
        let menu = (KeyHint::Pause, "menu");
        let hints: &[Hint<'_>] = match (self.menu.is_some(), self.own) {
            (true, _) => Page::hints(&self.rows()),
            _ if self.console.is_open => {
                &[(KeyHint::Key("Enter"), "send"), (KeyHint::Key("↑"), "again"), (KeyHint::BACK, "close")]
            }
            (false, Some(_)) => {
                &[(arrows, "walk"), (KeyHint::GO, "take"), (KeyHint::BRAKE, "call"), (KeyHint::MORE, "ritual"), menu]
            }
            (false, None) => &[
                (arrows, "pan"),
                (KeyHint::MORE, "follow"),
                (KeyHint::ACCEPT, "zoom"),
                (KeyHint::Key("< >"), "speed"),
                menu,
            ],
        };
        theme::footer(canvas, cx, hints);
    }
}

impl Scene for Viewer {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        if self.menu.is_some() {
            return self.press_in_menu(press, cx);
        }
        if self.console.is_open {
            self.press_in_console(press);
            return Transition::Stay;
        }
        match (press.what, press.action) {
            (Pressed::Letter('/' | ':'), _) if self.has_console() => self.open_console(),
            _ if press.pauses() => self.menu = Some(Menu::default()),
            (Pressed::FocusLost, _) if self.own.is_some() => self.menu = Some(Menu::default()),
            (Pressed::Letter('+' | '='), _) | (Pressed::Wheel(..0), _) | (_, Some(Action::AimUp)) => self.zoom(1),
            (Pressed::Letter('-'), _) | (Pressed::Wheel(_), _) | (_, Some(Action::AimDown)) => self.zoom(-1),
            (Pressed::Letter('>' | '.'), _) | (_, Some(Action::AimRight)) => self.change_speed(1),
            (Pressed::Letter('<' | ','), _) | (_, Some(Action::AimLeft)) => self.change_speed(-1),
            _ if self.own.is_some() => self.press_as_player(press, cx),
            (Pressed::Click((x, y)), _) => self.select((x * self.zoom, y * self.zoom)),
            _ if press.nav == Some(Nav::More) => self.follow_next(),
            _ if press.nav == Some(Nav::Accept) => {
                if let Some(camera) = &mut self.camera
                    && !camera.zoom(1)
                {
                    while camera.zoom(-1) {}
                }
            }
            _ => {}
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        let units = self.advance(self.menu.is_some(), cx);
        if self.menu.is_none() {
            self.steer(units, cx);
        }
        self.move_camera(cx);
        self.trace_selected();
        Transition::Stay
    }

    fn covered(&mut self, cx: &mut Context) {
        self.advance(true, cx);
    }

    fn redraws_every_frame(&self) -> bool {
        true
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (area, side) = canvas.area().split_bottom(theme::FOOTER).0.split_right(panel::WIDTH);
        let own = self.own;
        let size = area.scaled(canvas.zoom()).size();
        let (camp, advice) = own.zip(self.pilot()).map(|(own, pilot)| (pilot.camp(), pilot.advice(own))).unzip();
        self.zoom = canvas.zoom();
        if let Some(torus) = self.world.torus {
            self.camera.take_if(|camera| camera.torus != torus || camera.size != size);
            let camera = *self.camera.get_or_insert_with(|| Camera::new(torus, size, self.zoom));
            let field = Field {
                world: &self.world,
                camera,
                focus: self.focus,
                camp: camp.flatten(),
                flashes: cx.prefs.is_on(&FLASHES),
            };
            canvas.in_pixels(area, |canvas| field.draw(canvas, &mut self.overview));
        } else {
            canvas.fill(area, theme::NIGHT);
            canvas.label(
                area,
                if self.ended { "No map came." } else { "Waiting for the map…" },
                theme::LABEL.centred(),
            );
        }
        if let Some(advice) = advice {
            let lines = theme::PROSE.wrap(&advice, area.w - 16).count() as i32;
            let strip = area.split_top(lines * theme::PROSE.line_pitch() + 6).0;
            canvas.fill(strip, theme::NIGHT.faded(0.8));
            canvas.paragraph(strip.inset(8, 3), &advice, theme::PROSE.coloured(theme::INK).centred());
        }
        panel::draw(canvas, side, &self.world, self.focus, own);
        self.draw_console(canvas, area);
        self.draw_menu(canvas, area);
        self.draw_hints(canvas, cx);
    }
}
