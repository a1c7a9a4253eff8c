//! What a person's game adds to the field: the leader, the raider, flags, wanted stones and arrows.

use super::art::{self, TILE, team_colour};
use super::field::Field;
use super::world_view::Player;
use crate::games::zappy::contest::{Contest, RARE};
use crate::games::zappy::rules::{Facing, Place, STONES};
use crate::gfx::{Canvas, Colour, Picture, Point, Rect, Sdf, Vec2f};
use crate::ui::theme;

/// No team in a person's game wears it.
const LEADER_COLOUR: Colour = Colour::hex(0xC9_A8FF);

impl Field<'_> {
    /// Rings the stones to fetch now, and draws them large. Before there is a camp, those are all the rare ones.
    pub(super) fn draw_wanted(&self, canvas: &mut Canvas, contest: &Contest) {
        let wanted = if contest.camp().is_some() { contest.wanted(self.world).map(|count| count > 0) } else { RARE };
        let scale = self.scale();
        let leader = self.world.players.get(&contest.leader());
        for (index, stock) in self.world.tiles.iter().enumerate() {
            let place = self.camera.torus.place(index);
            let kind = STONES.rev().find(|&kind| wanted[kind] && stock[kind] > 0 && !contest.flags.contains(&place));
            // Linemate is everywhere, so only the nearest is ringed.
            let is_near = leader.is_some_and(|leader| self.camera.torus.distance(leader.place, place) <= 2);
            let Some(kind) = kind.filter(|&kind| RARE[kind] || is_near) else { continue };
            for (x, y) in self.camera.copies(place.into(), 1) {
                let disc = Sdf::disc((x, y).into(), 7.5 * scale as f32, theme::NIGHT);
                canvas.shape(disc.outlined(scale as f32, art::ITEM_COLOURS[kind]));
                canvas.stretched(
                    &art::item(kind),
                    Rect::new(x - 5 * scale, y - 5 * scale, 10 * scale, 10 * scale),
                    1.0,
                );
            }
        }
    }

    pub(super) fn draw_flags(&self, canvas: &mut Canvas, contest: &Contest) {
        let scale = self.scale();
        for (team, &flag) in contest.flags.iter().enumerate() {
            for at in self.camera.copies(flag.into(), 1) {
                let square = self.square(at);
                canvas.border(square, scale, team_colour(team));
                let top = Vec2f::from((square.x + scale, square.y - 12 * scale));
                let corners = [(0.0, 0.0), (11.0, 3.5), (0.0, 7.0)].map(|(x, y)| top + Vec2f::new(x, y) * scale as f32);
                canvas.fill(Rect::new(square.x, square.y - 12 * scale, scale, 12 * scale), theme::INK);
                canvas.shape(Sdf::polygon(corners, team_colour(team)).outlined(1.0, theme::NIGHT));
            }
        }
    }

    /// The person's creature and the raider are larger than the rest, and above them.
    pub(super) fn draw_leaders(&self, canvas: &mut Canvas, contest: &Contest) {
        if let Some(raider) = contest.raider().and_then(|number| self.world.players.get(&number)) {
            self.draw_large(canvas, raider, theme::RED, "RAIDER", None);
        }
        if let Some(leader) = self.world.players.get(&contest.leader()) {
            self.draw_large(canvas, leader, LEADER_COLOUR, "YOU", Some(&art::crown()));
        }
    }

    fn draw_large(&self, canvas: &mut Canvas, player: &Player, colour: Colour, name: &str, hat: Option<&Picture>) {
        let scale = self.scale();
        let large = (scale * 3 + 1) / 2;
        let pose = if player.lag == Vec2f::default() { 0 } else { 1 + (self.world.seconds * 10.0) as usize % 2 };
        let facing = if pose == 0 { Facing::South } else { player.facing };
        for (x, y) in self.camera.copies(Vec2f::from(player.place) + player.lag, 1) {
            let body = Rect::new(x - 5 * large, y - 6 * large, 10 * large, 11 * large);
            canvas.stretched(&art::coloured_walker(colour, facing, pose), body, 1.0);
            if let Some(hat) = hat {
                canvas.stretched(hat, Rect::new(x - 4 * large, body.y - large, 8 * large, 4 * large), 1.0);
            }
            let style = theme::LABEL.sized((scale / 2).max(1)).coloured(theme::NIGHT).centred();
            let plate = Rect::new(x, body.bottom() + 2, 0, style.height() + 4).inset(-style.width(name) / 2 - 3, 0);
            theme::rounded(canvas, plate, if hat.is_some() { theme::GOLD } else { colour });
            canvas.label(plate, name, style);
            let carried: Vec<usize> =
                STONES.flat_map(|kind| std::iter::repeat_n(kind, player.stock[kind] as usize)).collect();
            for (index, &kind) in carried.iter().enumerate() {
                let across = (2 * index as i32 + 1 - carried.len() as i32) * 3 * scale;
                self.stamp(canvas, &art::item(kind), (x + across, body.y - large - 3 * scale), 1.0);
            }
        }
    }

    /// An arrow beside the leader that points the short way to `target`, and a frame round that tile.
    pub(super) fn draw_arrow(&self, canvas: &mut Canvas, leader: &Player, target: Place, colour: Colour) {
        let scale = self.scale() as f32;
        for at in self.camera.copies(target.into(), 1) {
            canvas.border(self.square(at), self.scale(), colour);
        }
        let way = Vec2f::from(self.camera.torus.offset(leader.place, target)) - leader.lag;
        if way.length() < 1.5 {
            return;
        }
        let way = way * (1.0 / way.length());
        for at in self.camera.copies(Vec2f::from(leader.place) + leader.lag, 1).map(|at: Point| Vec2f::from(at)) {
            let base = at + way * (0.85 * TILE as f32 * scale);
            let corners =
                [(7.0, 0.0), (0.0, 4.5), (0.0, -4.5)].map(|(x, y)| base + Vec2f::new(x, y).rotated(way) * scale);
            canvas.shape(Sdf::polygon(corners, colour).outlined(scale * 0.7, theme::NIGHT));
        }
    }
}
