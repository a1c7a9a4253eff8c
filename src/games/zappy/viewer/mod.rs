//! The viewer: a client of the GRAPHIC protocol on screen, from which a person can also steer a player.

pub mod art;
mod camera;
mod console;
mod field;
mod hud;
mod markers;
mod menu;
mod panel;
mod play;
mod sounds;
mod source;
mod world_view;

use std::time::Duration;

pub use source::{LineSource, LocalMatch, Playback};
pub use world_view::WorldView;

use self::camera::Camera;
use self::field::{Field, Overview};
use super::rules::Place;
use crate::controls::{Action, Nav, Press, Pressed};
use crate::gfx::{CachedLayer, Canvas, Point, Rect, Vec2f};
use crate::prefs::FLASHES;
use crate::sound::{Fanfare, Music};
use crate::ui::{Context, Hint, KeyHint, Menu, Page, Scene, Transition, theme};

const SPEEDS: [u32; 14] = [1, 2, 5, 10, 20, 30, 40, 60, 100, 200, 500, 1000, 3000, 10_000];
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
    log_layer: CachedLayer,
    focus: Focus,
    menu: Option<Menu>,
    console: console::Console,
    /// The player whose lines the server has been asked for.
    traced: Option<u64>,
    /// The number of the person's player.
    own: Option<u64>,
    has_played: bool,
    race: Option<play::Race>,
    /// The direction that was pressed last, and when.
    last_direction: (Action, Duration),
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
            log_layer: CachedLayer::default(),
            focus: Focus::Nothing,
            menu: None,
            console: console::Console::default(),
            traced: None,
            own: None,
            has_played: false,
            race: None,
            last_direction: (Action::Up, cx.now),
            to_drop: 0,
        }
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

    /// Makes the camera anew if the map or the field's size has changed.
    fn fit_camera(&mut self, size: Point) {
        let Some(torus) = self.world.torus else { return };
        if self.camera.is_none_or(|camera| camera.torus != torus || camera.size != size) {
            let mut camera = Camera::new(torus, size, self.zoom);
            camera.cell = self.playing_cell().unwrap_or(camera.cell);
            camera.centre =
                self.own.and_then(|own| self.world.players.get(&own)).map_or(camera.centre, |own| own.place.into());
            self.camera = Some(camera);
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
            let slack = |size: i32| size as f32 / camera.cell as f32 / if self.own.is_some() { 14.0 } else { 6.0 };
            let beyond = |way: f32, slack: f32| way - way.clamp(-slack, slack);
            let way = Vec2f::new(beyond(way.x, slack(camera.size.0)), beyond(way.y, slack(camera.size.1)));
            let pixels = way.length() * camera.cell as f32;
            if pixels > 2.0 {
                // However fast the player goes, it is not let out of sight.
                camera.pan(way * (seconds * 7.0).max(1.0 - camera.size.1 as f32 / 4.0 / pixels));
            }
        }
    }

    fn advance(&mut self, paused: bool, cx: &mut Context) {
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
                cx.play_at(sound, self.camera.map_or(0.0, |camera| sounds::pan_of(camera, effect.place)), 1.0);
            }
        }
        if self.world.winner.is_some() && !was_won {
            self.own = None;
            self.menu = Some(Menu::default());
            cx.fanfare(if self.has_played && !self.has_own_team_won() { Fanfare::Defeat } else { Fanfare::Match });
            self.keep_best_time(cx);
        }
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
                &[(arrows, "walk"), (KeyHint::GO, "take"), (KeyHint::MORE, "put, push"), (KeyHint::BRAKE, "flag"), menu]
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
            self.press_in_console(press, cx);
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
        if self.menu.is_none() {
            self.update_game(cx);
        }
        self.advance(self.menu.is_some() || self.is_counting_down(), cx);
        self.move_camera(cx);
        self.trace_selected();
        Transition::Stay
    }

    fn covered(&mut self, cx: &mut Context) {
        self.advance(true, cx);
    }

    fn music(&self) -> Option<Music> {
        let is_paused = self.world.is_paused || (self.menu.is_some() && self.world.winner.is_none());
        Some(sounds::music(&self.world).ducked_if(is_paused))
    }

    fn redraws_every_frame(&self) -> bool {
        true
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (area, side) = canvas.area().split_bottom(theme::FOOTER).0.split_right(panel::WIDTH);
        let size = area.scaled(canvas.zoom()).size();
        self.zoom = canvas.zoom();
        self.fit_camera(size);
        let is_advised = self.own.is_some() && self.menu.is_none();
        let contest = self.source.local().and_then(|local| local.contest.as_ref());
        let advice = contest.filter(|_| is_advised).map(|contest| contest.advice(&self.world));
        if let Some(camera) = self.camera {
            let field =
                Field { world: &self.world, camera, focus: self.focus, contest, flashes: cx.prefs.is_on(&FLASHES) };
            canvas.in_pixels(area, |canvas| {
                field.draw(canvas, &mut self.overview);
                if let Some((advice, leader)) =
                    advice.as_ref().zip(self.own.and_then(|own| self.world.players.get(&own)))
                    && let Some(target) = advice.target
                {
                    field.draw_arrow(canvas, leader, target, if advice.is_urgent { theme::RED } else { theme::GOLD });
                }
            });
        } else {
            canvas.fill(area, theme::NIGHT);
            canvas.label(
                area,
                if self.ended { "No map came." } else { "Waiting for the map…" },
                theme::LABEL.centred(),
            );
        }
        match contest {
            Some(contest) => {
                hud::draw_panel(canvas, side, &self.world, contest, self.race.as_ref().and_then(|race| race.best))
            }
            None => panel::draw(canvas, side, &self.world, self.focus, &mut self.log_layer),
        }
        if self.is_counting_down() {
            self.draw_countdown(canvas, area);
        } else if let Some(advice) = &advice {
            hud::draw_advice(canvas, cx, area, advice);
        }
        self.draw_console(canvas, area);
        self.draw_menu(canvas, area);
        self.draw_hints(canvas, cx);
    }
}
