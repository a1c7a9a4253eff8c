//! Drawing the world, in pixels.

use std::f32::consts::TAU;

use foldhash::HashMap;

use super::Focus;
use super::art::{self, TILE, team_colour};
use super::camera::Camera;
use super::world_view::{Effect, EffectKind, Player, WorldView};
use crate::games::zappy::contest::Contest;
use crate::games::zappy::rules::{Facing, Place, RITUAL_UNITS, field_of_vision};
use crate::gfx::{Canvas, Colour, Picture, Point, Rect, Sdf, Vec2f};
use crate::sim::Shape;
use crate::ui::{badge, theme};

/// More than this on one tile would only hide each other.
const MAX_ON_A_TILE: u32 = 14;

/// The map at one pixel a tile, for when tiles are too small for sprites, and when it was made.
#[derive(Default)]
pub(super) struct Overview(Option<(Picture, f32)>);

/// All that is needed to draw the world for one frame.
pub(super) struct Field<'a> {
    pub world: &'a WorldView,
    pub camera: Camera,
    pub focus: Focus,
    /// A person's game, in which the field shows what matters to them and leaves out the rest.
    pub contest: Option<&'a Contest>,
    /// Whether rituals glow, and effects send out rings.
    pub flashes: bool,
}

impl Field<'_> {
    pub fn draw(&self, canvas: &mut Canvas, overview: &mut Overview) {
        if self.camera.cell >= TILE {
            self.draw_tiles(canvas);
            if self.contest.is_none() {
                self.draw_eggs(canvas);
            }
        } else {
            self.draw_overview(canvas, overview);
        }
        for (x, y) in self.camera.copies(Vec2f::new(-0.5, -0.5), self.camera.torus.width.max(self.camera.torus.height))
        {
            canvas.fill(Rect::new(x, y, 1, self.camera.torus.height * self.camera.cell), theme::EDGE);
            canvas.fill(Rect::new(x, y, self.camera.torus.width * self.camera.cell, 1), theme::EDGE);
        }
        match self.contest {
            Some(contest) => self.draw_wanted(canvas, contest),
            None => self.draw_focus(canvas),
        }
        self.draw_rituals(canvas);
        self.draw_players(canvas);
        for effect in &self.world.effects {
            let is_minor = matches!(effect.kind, EffectKind::Broadcast | EffectKind::Take(_));
            if !is_minor || self.contest.is_none_or(|contest| contest.leader() == effect.player) {
                self.draw_effect(canvas, effect);
            }
        }
        if let Some(contest) = self.contest {
            self.draw_flags(canvas, contest);
            self.draw_leaders(canvas, contest);
        }
    }

    /// Pixels to one of the art's.
    pub(super) fn scale(&self) -> i32 {
        (self.camera.cell / TILE).max(1)
    }

    pub(super) fn square(&self, (x, y): Point) -> Rect {
        Rect::new(x - self.camera.cell / 2, y - self.camera.cell / 2, self.camera.cell, self.camera.cell)
    }

    pub(super) fn stamp(&self, canvas: &mut Canvas, picture: &Picture, (x, y): Point, strength: f32) {
        let area = Rect::sized(picture.size()).scaled(self.scale());
        canvas.stretched(picture, area.translated((x - area.w / 2, y - area.h / 2)), strength);
    }

    fn draw_tiles(&self, canvas: &mut Canvas) {
        let Camera { torus, cell, size, .. } = self.camera;
        let origin = self.camera.origin();
        let first = self.camera.place_under((0, 0));
        let last = self.camera.place_under(size);
        for (x, y) in (first.1..=last.1).flat_map(|y| (first.0..=last.0).map(move |x| (x, y))) {
            let place = torus.wrap((x, y));
            let scatter = (torus.index(place) as u32).wrapping_mul(0x9E37_79B9) >> 16;
            let ground = scatter % (art::GROUNDS / 2) * 2 + (place.0 + place.1) as u32 % 2;
            let area = Rect::new(origin.0 + x * cell, origin.1 + y * cell, cell, cell);
            canvas.stretched(&art::tile(ground, &self.world.stock_at(place)), area, 1.0);
        }
    }

    fn draw_overview(&self, canvas: &mut Canvas, overview: &mut Overview) {
        let Camera { torus, cell, .. } = self.camera;
        let size = (torus.width, torus.height);
        let now = self.world.seconds;
        overview.0.take_if(|(map, made)| map.size() != size || now > *made + 0.2 + torus.tiles() as f32 / 500_000.0);
        let (map, _) = overview.0.get_or_insert_with(|| {
            let map = Picture::filled(size, Colour::BLACK);
            map.rewrite(Rect::sized(size), |x, y, _| {
                let ground = art::ground_colour(0);
                let rarest = self.world.stock_at((x, y)).iter().rposition(|&count| count > 0);
                rarest.map_or(ground, |kind| ground.lerp(art::ITEM_COLOURS[kind], 0.25))
            });
            (map, now)
        });
        for corner in self.camera.copies(Vec2f::new(-0.5, -0.5), size.0.max(size.1)) {
            canvas.stretched(map, Rect::sized(size).scaled(cell).translated(corner), 1.0);
        }
    }

    fn draw_eggs(&self, canvas: &mut Canvas) {
        let mut nests: HashMap<Place, i32> = HashMap::default();
        for &(place, team) in self.world.eggs.values() {
            let mut copies = self.camera.copies(place.into(), 1).peekable();
            let Some(nest) = copies.peek().map(|_| nests.entry(place).or_default()).filter(|nest| **nest < 3) else {
                continue;
            };
            let shift = [0, -3, 3][*nest as usize] * self.scale();
            for (x, y) in copies {
                self.stamp(canvas, &art::egg(team), (x + shift, y + 5 * self.scale()), 1.0);
            }
            *nest += 1;
        }
    }

    fn draw_focus(&self, canvas: &mut Canvas) {
        let scale = self.scale();
        match self.focus {
            Focus::Tile(place) => {
                for at in self.camera.copies(place.into(), 1) {
                    canvas.border(self.square(at), scale, theme::GOLD);
                }
            }
            Focus::Player(number) => {
                let Some(player) = self.world.players.get(&number) else { return };
                let mut seen: Vec<Place> = field_of_vision(player.level)
                    .map(|(ahead, right)| self.camera.torus.wrap(player.facing.reach(player.place, ahead, right)))
                    .collect();
                seen.sort_unstable();
                seen.dedup();
                for at in seen.into_iter().flat_map(|place| self.camera.copies(place.into(), 1)) {
                    canvas.fill(self.square(at), team_colour(player.team).faded(0.13));
                }
            }
            Focus::Nothing => {}
        }
    }

    fn draw_rituals(&self, canvas: &mut Canvas) {
        let cell = self.camera.cell.max(10) as f32;
        let scale = self.scale() as f32;
        for ritual in &self.world.rituals {
            let team =
                ritual.players.iter().find_map(|number| self.world.players.get(number)).map(|player| player.team);
            let colour = team.map_or(theme::INK, team_colour);
            let done = ((self.world.units - ritual.began) / f64::from(RITUAL_UNITS)) as f32;
            for at in self.camera.copies(ritual.place.into(), 2).map(Vec2f::from) {
                if self.flashes {
                    canvas.shape(Sdf::glow(at, cell * 1.3, colour.faded(0.55).as_light()));
                }
                canvas.shape(Sdf::ring(at, cell * 0.85, scale, colour));
                for rune in (0..12).map(|rune| rune as f32 / 12.0) {
                    let spot = at + Vec2f::from_angle(rune * TAU + self.world.seconds * 0.8) * (cell * 0.85);
                    let (radius, colour) = if rune < done { (1.7, theme::GOLD) } else { (0.9, colour) };
                    canvas.shape(Sdf::disc(spot, radius * scale, colour));
                }
            }
        }
    }

    fn draw_players(&self, canvas: &mut Canvas) {
        let spot = |player: &Player| Vec2f::from(player.place) + player.lag;
        let mut crowds: HashMap<Place, u32> = HashMap::default();
        let mut shown: Vec<(u64, &Player, u32)> = Vec::new();
        for (&number, player) in &self.world.players {
            let stands_out =
                self.contest.is_some_and(|contest| contest.leader() == number || contest.raider() == Some(number));
            if !stands_out && self.camera.copies(spot(player), 1).next().is_some() {
                let crowd = crowds.entry(player.place).or_default();
                if *crowd < MAX_ON_A_TILE || self.focus == Focus::Player(number) {
                    shown.push((number, player, *crowd));
                    *crowd += 1;
                }
            }
        }
        let mut placed: Vec<(Point, u64, &Player)> = Vec::new();
        for (number, player, rank) in shown {
            // A crowd stands in a ring, so that each can be seen.
            let crowd = crowds[&player.place] as f32;
            let radius = if crowd > 1.0 { (0.12 + 0.055 * crowd).min(0.6) } else { 0.0 };
            let spot = spot(player) + Vec2f::from_angle(rank as f32 * TAU / crowd) * radius;
            placed.extend(self.camera.copies(spot, 1).map(|at| (at, number, player)));
        }
        placed.sort_by_key(|&((_, y), number, _)| (self.focus == Focus::Player(number), y));
        for (at, number, player) in placed {
            self.draw_player(canvas, at, player, self.focus == Focus::Player(number), crowds[&player.place] > 3);
        }
    }

    fn draw_player(&self, canvas: &mut Canvas, (x, y): Point, player: &Player, focused: bool, crowded: bool) {
        let scale = self.scale();
        let colour = team_colour(player.team);
        let shape = art::team_shape(player.team);
        if self.camera.cell < TILE {
            let icon = badge::shape(shape, (x, y).into(), (self.camera.cell as f32 * 0.45).max(2.5), colour);
            canvas.shape(if focused { icon.outlined(2.0, theme::INK) } else { icon });
            return;
        }
        let walking = player.lag != Vec2f::default();
        let pose = if walking { 1 + (self.world.seconds * 10.0) as usize % 2 } else { 0 };
        canvas.fill(Rect::new(x - 4 * scale, y + 4 * scale, 8 * scale, 2 * scale), theme::NIGHT.faded(0.45));
        let has_won = self.world.winner.as_ref() == Some(&self.world.teams[player.team].name);
        let picture = if has_won { art::winner(player.team) } else { art::walker(player.team, player.facing, pose) };
        self.stamp(canvas, &picture, (x, y - (1 + pose as i32 / 2) * scale), 1.0);
        if self.contest.is_some() {
            return;
        }
        let size = (scale / 2).max(1);
        if focused {
            let tip = Vec2f::from((x, y - 7 * scale));
            let corners = [(0.0, 0.0), (-3.0, -4.0), (3.0, -4.0)].map(|(x, y)| tip + Vec2f::new(x, y) * scale as f32);
            canvas.shape(Sdf::polygon(corners, theme::GOLD).outlined(size as f32, theme::NIGHT));
        }
        let plate = Rect::new(x - 8 * size, y + 5 * scale, 16 * size, 9 * size);
        let digit = theme::LABEL.sized(size).coloured(if player.stock[0] < 2 { theme::RED } else { theme::INK });
        if crowded || scale == 1 {
            let digit = theme::SMALL.sized(size).coloured(digit.colour).shadowed();
            canvas.text((x + 3 * scale, y + scale), player.level, digit);
        } else {
            theme::rounded(canvas, plate, theme::NIGHT);
            canvas.shape(badge::shape(shape, (plate.x + 4 * size, plate.centre().1).into(), 2.6 * size as f32, colour));
            canvas.text((plate.x + 8 * size, plate.y + size), player.level, digit);
        }
    }

    fn draw_effect(&self, canvas: &mut Canvas, effect: &Effect) {
        let cell = self.camera.cell.max(8) as f32;
        let scale = self.scale() as f32;
        let age = (self.world.seconds - effect.at).min(1.0);
        let colour = team_colour(effect.team);
        let left = 1.0 - age;
        let eased = 1.0 - (1.0 - age).powi(2);
        for at in self.camera.copies(effect.place.into(), 3).map(Vec2f::from) {
            let ring = |tiles: f32, width: f32, colour: Colour| {
                Sdf::ring(at, cell * (0.3 + tiles * eased), width * scale, colour.faded(left))
            };
            match effect.kind {
                EffectKind::Broadcast
                | EffectKind::Hatch
                | EffectKind::RitualBegun
                | EffectKind::RitualFailed
                | EffectKind::RitualSucceeded
                    if !self.flashes => {}
                EffectKind::Broadcast => canvas.shape(ring(1.3, 0.7, colour.faded(0.6))),
                EffectKind::Hatch => canvas.shape(ring(0.4, 1.5, theme::INK)),
                EffectKind::RitualBegun => canvas.shape(ring(0.6, 2.0, theme::GOLD)),
                EffectKind::RitualFailed => canvas.shape(ring(0.8, 3.0, theme::RED)),
                EffectKind::Take(kind) if age < 0.5 && self.camera.cell >= TILE => {
                    self.stamp(canvas, &art::item(kind), (at - Vec2f::new(0.0, cell * (0.3 + age))).point(), 1.0 - age);
                }
                EffectKind::Take(_) => {}
                EffectKind::Death => {
                    let ghost = art::walker(effect.team, Facing::South, 0);
                    self.stamp(canvas, &ghost, (at - Vec2f::new(0.0, cell * age)).point(), 0.6 * left);
                }
                EffectKind::Eject(facing) => {
                    let way = Vec2f::from(facing.reach((0, 0), 1, 0));
                    let tip = at + way * (cell * (0.4 + eased));
                    for side in [-1.0, 1.0] {
                        let back = tip + Vec2f::new(-0.3, 0.4 * side).rotated(way) * cell;
                        canvas.shape(Sdf::line(tip, back, 2.0 * scale, theme::INK.faded(left)));
                    }
                }
                EffectKind::RitualSucceeded => {
                    canvas.shape(ring(2.2, 2.5, theme::GOLD));
                    for ray in (0..10).map(|ray| Vec2f::from_angle(ray as f32 * TAU / 10.0)) {
                        let star = at + ray * (cell * 1.8 * eased);
                        canvas.shape(badge::shape(Shape::Star, star, 4.0 * scale * left + 0.1, theme::GOLD));
                    }
                }
            }
        }
    }
}
