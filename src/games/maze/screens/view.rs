//! A race on the screen: arrows, flags, sparks and their sounds.

use std::time::Duration;

use super::field::{Camera, Field};
use super::ghost::{Ghost, Pose};
use super::hud::{self, Hud};
use super::source::shipped;
use crate::arcade::{Burst, Sparks, View, ViewSetup, decay_error, draw_surround};
use crate::games::maze::{Event, Race, Tuning};
use crate::gfx::{Canvas, Colour, Picture, Rect, Sdf, Vec2f};
use crate::play::RenderState;
use crate::sim::{PlayerInfo, Seat};
use crate::sound::{Note, Sound, Wave, effects};
use crate::ui::{Context, badge, colour_of, theme};

const HIT: Sound = &[
    Note::new(Wave::Noise, 3000.0, 90).sliding_to(700.0),
    Note::new(Wave::Triangle, 160.0, 110).sliding_to(60.0).with_gain(1.3),
];
const MAX_FLAGS: usize = 24;
/// In units of the interface.
const SHORTEST_ARROW: f32 = 10.0;
const MINIMAP: i32 = 110;
const NAME_PLATE: i32 = 13;

/// What draws a race and plays its sounds.
pub struct RaceView {
    field: Field,
    hud: Hud,
    players: Vec<PlayerInfo>,
    local: Vec<Seat>,
    ghost: Option<Ghost>,
    sparks: Sparks,
    /// All in the picture's pixels.
    finishes: Vec<Vec2f>,
    last_crumbs: Vec<Vec2f>,
    /// What is left to glide away of each seat's corrected prediction.
    errors: Vec<Vec2f>,
    flag: Picture,
}

impl View<Race> for RaceView {
    fn new(show: &ViewSetup<'_, Race>, cx: &mut Context) -> Self {
        let (course, seats) = (&show.stage.level, show.setup.players.len());
        let ghost = (seats == 1 && show.local.len() == 1).then(|| Ghost::load(&*cx.disk, show.stage));
        let par = shipped(show.stage).filter(|_| show.setup.tuning == Tuning::default()).map(|(_, maze)| maze.par);
        Self {
            field: Field::new(show.stage),
            hud: Hud::new(&show.stage.title, par, &show.setup.players, show.local),
            players: show.setup.players.clone(),
            local: show.local.to_vec(),
            ghost: ghost.and_then(|loaded| cx.report(loaded)).flatten(),
            sparks: Sparks::default(),
            finishes: course.finish_middles().into_iter().take(MAX_FLAGS).map(spot).collect(),
            last_crumbs: vec![spot(course.in_picture(course.start())); seats],
            errors: vec![Vec2f::default(); seats],
            flag: flag(),
        }
    }

    fn stepped(&mut self, race: &Race, events: &[Event], cx: &mut Context) {
        let (course, corridor) = (race.course(), race.course().corridor_width());
        for event in events {
            match *event {
                Event::Count(_) => cx.play(effects::COUNT),
                Event::Go => cx.play(effects::GO),
                Event::Speed(percent) => cx.play_at(effects::COUNT, 0.0, percent as f32 / 100.0),
                Event::Hit { seat, at, away, force } => {
                    let (at, force) = (spot(course.in_picture(at)), force.to_f32());
                    let burst = Burst::new(at, 4 + (8.0 * force) as u32, corridor * 3.0, theme::ORANGE);
                    self.sparks.add(Burst { heading: away.radians(), spread: 2.8, seconds: 0.3, ..burst });
                    if self.is_followed(seat) {
                        cx.play_at(HIT, at.x / course.picture_size()[0] as f32 * 2.0 - 1.0, 1.3 - force / 2.0);
                    }
                }
                Event::Finished { seat, place } => {
                    let burst = Burst::new(Pose::of(race, seat).at, 30, corridor * 4.0, colour_of(&self.players[seat]));
                    self.sparks.add(Burst { seconds: 0.7, ..burst });
                    cx.play(if place == 1 { effects::FANFARE } else { effects::JOIN });
                }
            }
        }
        for seat in 0..self.players.len() {
            let at = Pose::of(race, seat).at;
            if self.is_followed(seat) && (at - self.last_crumbs[seat]).length() > corridor * 0.3 {
                self.last_crumbs[seat] = at;
                self.field.drop_crumb(at, colour_of(&self.players[seat]));
            }
        }
        self.hud.notice(race, self.ghost.as_ref(), events.iter().any(|event| matches!(event, Event::Finished { .. })));
    }

    fn jumped(&mut self, race: &Race) {
        self.field.sweep();
        self.sparks.clear();
        self.errors.fill(Vec2f::default());
        self.hud.notice(race, self.ghost.as_ref(), true);
    }

    fn corrected(&mut self, was: &Race, now: &Race) {
        for (seat, error) in self.errors.iter_mut().enumerate() {
            *error = *error + Pose::of(was, seat).at - Pose::of(now, seat).at;
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, state: &RenderState<'_, Race>, passed: Duration, _cx: &Context) {
        self.sparks.age(passed.as_secs_f32());
        for error in &mut self.errors {
            *error = decay_error(*error, passed);
        }
        let (bar, field) = canvas.area().split_top(hud::HEIGHT);
        let zoom = canvas.zoom();
        canvas.in_pixels(field, |canvas| {
            if self.field.needs_cameras(canvas.area(), zoom as f32) {
                self.draw_cameras(canvas, state, zoom);
                return;
            }
            let onto = self.field.fit(canvas.area());
            draw_surround(canvas, onto, zoom);
            let camera = self.field.draw_whole(canvas, onto);
            self.draw_racers(canvas, state, camera, zoom);
        });
        self.hud.draw(canvas, bar, state.confirmed, &self.players, self.ghost.as_ref());
        let big = theme::HEADING.sized(6);
        match state.from.countdown_left() {
            Some(left) => theme::banner(canvas, field, left.as_secs_f32().ceil().max(1.0), big),
            None if state.from.elapsed() < Duration::from_millis(450) => {
                theme::banner(canvas, field, "GO!", big.shaded(theme::INK, theme::GREEN))
            }
            None => {}
        }
    }
}

impl RaceView {
    /// Only the people at this screen leave crumbs and are heard, so that no bot gives the route away.
    fn is_followed(&self, seat: Seat) -> bool {
        self.local.is_empty() || self.local.contains(&seat)
    }

    fn pose(&self, state: &RenderState<'_, Race>, seat: Seat) -> Pose {
        let pose = Pose::of(state.from, seat).towards(Pose::of(state.to, seat), state.blend);
        Pose { at: pose.at + self.errors[seat], ..pose }
    }

    /// A pane for each person here, or one on the leader.
    fn draw_cameras(&mut self, canvas: &mut Canvas, state: &RenderState<'_, Race>, zoom: i32) {
        let (area, race, panes) = (canvas.area(), state.confirmed, self.local.len().max(1));
        let grid = [(1, 1), (2, 1), (2, 2), (2, 2), (3, 2), (3, 2), (4, 2), (4, 2)][panes.min(8) - 1];
        let (side, margin, is_full) = (MINIMAP * zoom, 6 * zoom, panes as i32 == grid.0 * grid.1);
        // The minimap must hide no arrow. Among panes it takes a spare cell, or else a column of its own.
        let (cells, column) = area.split_right(if is_full && panes > 1 { side + 2 * margin } else { 0 });
        let mut room = if is_full { column } else { cells.cell(grid, panes) }.inset(margin, margin);
        canvas.fill(area, theme::NIGHT);
        for pane in 0..panes {
            let seat = self.local.get(pane).copied().unwrap_or_else(|| self.hud.leader(race));
            let (frame, focus) = (cells.cell(grid, pane), self.pose(state, seat).at);
            canvas.border(frame, 2 * zoom, colour_of(&self.players[seat]).visible());
            let (plate, view) =
                frame.inset(2 * zoom, 2 * zoom).split_top(if panes > 1 { NAME_PLATE * zoom } else { 0 });
            let (x, _) = canvas.within(view, |canvas| {
                let camera = self.field.draw_around(canvas, focus, zoom as f32);
                self.draw_racers(canvas, state, camera, zoom);
                camera.place(focus).point()
            });
            if panes > 1 {
                canvas.magnified(plate, zoom, |canvas| {
                    badge::name(canvas, &self.players[seat], canvas.area().inset(2, 0))
                });
            } else {
                // Over one pane it lies in a corner, and changes sides when the arrow comes that way.
                let top = area.inset(margin, margin).split_top(side).0;
                room = if x < area.w * 2 / 3 { top.split_right(side).1 } else { top.split_left(side).0 };
            }
        }
        let onto = self.field.fit(room);
        canvas.fill(onto.inset(-2 * zoom, -2 * zoom), theme::NIGHT);
        let camera = self.field.draw_whole(canvas, onto);
        for &finish in &self.finishes {
            self.draw_flag(canvas, camera.place(finish), zoom);
        }
        for (seat, player) in self.players.iter().enumerate().rev() {
            badge::emblem(canvas, player, camera.place(self.pose(state, seat).at), 3.0 * zoom as f32);
        }
    }

    fn draw_flag(&self, canvas: &mut Canvas, foot: Vec2f, zoom: i32) {
        let (size, (x, y)) = (Rect::sized(self.flag.size()).scaled(zoom), foot.point());
        canvas.stretched(&self.flag, size.translated((x - size.w / 4, (y - size.h * 3 / 4).max(0))), 1.0);
    }

    fn draw_racers(&self, canvas: &mut Canvas, state: &RenderState<'_, Race>, camera: Camera, zoom: i32) {
        let length = (state.from.course().arrow_length() * camera.scale).max(SHORTEST_ARROW * zoom as f32);
        for &finish in &self.finishes {
            self.draw_flag(canvas, camera.place(finish), zoom);
        }
        if let Some(ghost) = &self.ghost {
            let pose = ghost.pose(state.from, state.to, state.blend);
            canvas.shape(
                arrow(camera.place(pose.at), pose, length, Colour::WHITE.faded(0.6))
                    .outlined(1.0, Colour::BLACK.faded(0.5)),
            );
        }
        let others = (0..self.players.len()).rev().filter(|seat| !self.local.contains(seat));
        for seat in others.chain(self.local.iter().rev().copied()).filter(|&seat| !state.confirmed.racers()[seat].away)
        {
            let (pose, player) = (self.pose(state, seat), &self.players[seat]);
            draw_arrow(canvas, camera.place(pose.at), pose, length, player);
        }
        self.sparks.draw(canvas, 2.5 * zoom as f32, |at| camera.place(at));
        if let Some(left) = state.from.countdown_left() {
            let closing_in = length * (1.0 + 2.0 * left.as_secs_f32().fract());
            let start = camera.place(self.pose(state, 0).at);
            canvas.shape(Sdf::ring(start, closing_in, 2.0 * zoom as f32, theme::GOLD).outlined(1.0, Colour::BLACK));
        }
    }
}

pub fn draw_arrow(canvas: &mut Canvas, at: Vec2f, pose: Pose, length: f32, player: &PlayerInfo) {
    let colour = colour_of(player);
    canvas.shape(arrow(at, pose, length, colour).outlined((length / 14.0).max(1.0), colour.contrast()));
    let middle = at - Vec2f::from_angle(pose.heading.radians()) * (length * 0.17);
    canvas.shape(badge::shape(player.shape, middle, length * 0.13, colour.contrast()));
}

fn arrow(at: Vec2f, pose: Pose, length: f32, colour: Colour) -> Sdf {
    let heading = Vec2f::from_angle(pose.heading.radians()) * length;
    Sdf::polygon(
        [(0.38, 0.0), (-0.52, 0.35), (-0.38, 0.0), (-0.52, -0.35)].map(|(x, y)| at + Vec2f::new(x, y).rotated(heading)),
        colour,
    )
}

pub fn flag() -> Picture {
    #[rustfmt::skip]
    let rows = [
        ".#..........",
        "#o##########",
        "#o#WW##WW###",
        "#o#WW##WW###",
        "#o###WW##WW#",
        "#o###WW##WW#",
        "#o#WW##WW###",
        "#o#WW##WW###",
        "#o##########",
        "#o#.........",
        "#o#.........",
        "#o#.........",
        "#o#.........",
        "###.........",
    ];
    Picture::from_art(&rows, &[('#', theme::NIGHT), ('W', Colour::WHITE), ('o', theme::GOLD)])
}

fn spot([x, y]: [f32; 2]) -> Vec2f {
    Vec2f::new(x, y)
}
