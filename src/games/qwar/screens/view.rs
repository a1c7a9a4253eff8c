//! A campaign on the screen, whichever phase it is in.

use std::f32::consts::PI;
use std::time::Duration;

use super::battle::Battle;
use super::blasts::Blasts;
use super::captions::{self, Tips};
use super::chart::Grid;
use super::sprites::{Sprite, Sprites};
use super::{briefing, cards, chart, hud, icons, side_panel, sky, sounds, upgrades};
use crate::arcade::{View, ViewSetup, decay_error, draw_surround, split_side_panel};
use crate::controls::{Action, Pointing};
use crate::games::qwar::rules::{Event, Phase};
use crate::games::qwar::{Campaign, Feats, GridPos, Map};
use crate::gfx::{CachedLayer, Canvas, Picture, Rect, Vec2f};
use crate::play::RenderState;
use crate::prefs::FLASHES;
use crate::sim::{PlayerInfo, Seat, Sim, Vec2};
use crate::ui::{Context, KeyHint, badge, colour_of, theme};

/// The height of a line of captions.
const LINE: i32 = 20;

/// The view of a campaign, which shows the map, a battle or cards by its phase.
pub struct CampaignView {
    players: Vec<PlayerInfo>,
    /// The seats of the people at this screen, in the order of the party.
    local: Vec<Seat>,
    sprites: Sprites,
    chart_sprites: Sprites,
    /// With the place that it is of, and whether Frontier's arena is painted on it.
    sky: Option<((GridPos, bool), Picture)>,
    side_panel: CachedLayer,
    blasts: Blasts,
    tips: Tips,
    hit_stop: Duration,
    errors: Vec<Vec2f>,
}

impl View<Campaign> for CampaignView {
    fn new(show: &ViewSetup<'_, Campaign>, _cx: &mut Context) -> Self {
        Self {
            players: show.setup.players.clone(),
            local: show.local.to_vec(),
            sprites: Sprites::default(),
            chart_sprites: Sprites::default(),
            sky: None,
            side_panel: CachedLayer::default(),
            blasts: Blasts::default(),
            tips: Tips::default(),
            hit_stop: Duration::ZERO,
            errors: vec![Vec2f::default(); show.setup.players.len()],
        }
    }

    fn stepped(&mut self, campaign: &Campaign, events: &[Event], cx: &mut Context) {
        for event in events {
            self.blasts.notice(event, campaign, &self.players);
            sounds::play(event, campaign, cx);
            self.jolt(event, campaign, cx);
        }
        if campaign.tuning().frontier && !campaign.tuning().is_sortie() {
            self.tips.stepped(campaign, events);
            if events.iter().any(|event| matches!(event, Event::Cleared | Event::Took(_))) {
                self.record_feats(campaign, cx);
            }
        }
        let puffing =
            campaign.ticks().is_multiple_of(2) && matches!(campaign.phase(), Phase::Fight | Phase::Closing { .. });
        for (ship, player) in
            campaign.ships().iter().zip(&self.players).filter(|(ship, _)| puffing && ship.thrust != Vec2::ZERO)
        {
            let behind = ship.heading.radians() + PI;
            self.blasts.exhaust(
                Vec2f::from(ship.body.at) + Vec2f::from_angle(behind) * 14.0,
                behind,
                colour_of(player).visible(),
            );
        }
    }

    fn jumped(&mut self, _campaign: &Campaign) {
        self.blasts.clear();
        self.tips.clear();
        self.errors.fill(Vec2f::default());
    }

    fn corrected(&mut self, was: &Campaign, now: &Campaign) {
        let field = now.tuning().field();
        for ((error, was), now) in self.errors.iter_mut().zip(was.ships()).zip(now.ships()) {
            *error = *error + field.delta(now.body.at, was.body.at).into();
        }
    }

    fn take_hit_stop(&mut self) -> Duration {
        std::mem::take(&mut self.hit_stop)
    }

    fn draw(&mut self, canvas: &mut Canvas, state: &RenderState<'_, Campaign>, passed: Duration, cx: &Context) {
        for error in &mut self.errors {
            *error = decay_error(*error, passed);
        }
        let (campaign, zoom) = (state.from, canvas.zoom());
        let shake = self.blasts.age(passed.as_secs_f32()) * f32::from(cx.prefs.is_on(&FLASHES));
        let fighting = !matches!(campaign.phase(), Phase::Map | Phase::Upgrades | Phase::Offer);
        let (bar, room) = canvas.area().split_top(hud::HEIGHT);
        let size = campaign.tuning().field();
        let has_panel = fighting && !campaign.tuning().frontier;
        let (room, panel) =
            if has_panel { split_side_panel(room, (size.width(), size.height())) } else { (room, None) };
        if let Some(panel) = panel {
            let key = (campaign.route().len(), campaign.sectors_won(), self.players.first().map(colour_of));
            self.side_panel.draw(canvas, panel, key, |canvas| side_panel::draw(canvas, campaign, &self.players));
        }
        // In pixels, from the corner of `room`.
        let field = Rect::sized(room.scaled(zoom).size()).fit((size.width(), size.height()));
        canvas.in_pixels(room, |canvas| self.draw_sky(canvas, field, zoom, campaign, fighting));
        match state.confirmed.sortie_left() {
            Some(left) => hud::draw_sortie(canvas, bar, left, state.confirmed, &self.players, &self.local),
            None => hud::draw(canvas, bar, state.confirmed, &self.players),
        }
        let between = room.split_bottom(theme::FOOTER).0;
        let pointing = match campaign.phase() {
            Phase::Map => self.draw_map(canvas, between, campaign, cx),
            Phase::Offer => self.draw_cards(canvas, between, campaign, cx),
            Phase::Upgrades => {
                upgrades::draw(canvas, between, campaign, &self.players);
                None
            }
            _ => {
                self.draw_captions(canvas, room, field.y / zoom, state.confirmed, cx);
                let pointer = cx.controls.mouse.place().map(|(x, y)| ((x - room.x) * zoom, (y - room.y) * zoom));
                let pointer = pointer.map(|at| Vec2f::from(at) - field.corner().into());
                canvas.in_pixels(room, |canvas| {
                    canvas.within(field, |canvas| self.draw_fight(canvas, state, shake, pointer, cx))
                })
            }
        };
        cx.controls.mouse.point(pointing.filter(|_| campaign.tuning().frontier && self.mouse_seat(cx).is_some()));
        if !fighting && !self.local.is_empty() {
            let (arrows, verb) = if campaign.phase() == Phase::Map {
                (KeyHint::STEER, "jump")
            } else {
                (KeyHint::Own(&[Action::Left, Action::Right]), "take it")
            };
            theme::footer(
                canvas,
                cx,
                &[(arrows, "point"), (KeyHint::GO, verb), (KeyHint::Pause, "pause, or leave for now")],
            );
        }
    }
}

impl CampaignView {
    /// Stops the game for a moment at a heavy blow, and shakes the pads.
    fn jolt(&mut self, event: &Event, campaign: &Campaign, cx: &mut Context) {
        // The seat that feels it, if not all do; the strength of the rumble; and the milliseconds of the stop.
        let (seat, strength, stop) = match *event {
            Event::Hurt { seat } => (Some(seat), 0.8, 50),
            Event::Special { seat, .. } => (Some(seat), 0.7, 60),
            Event::Dashed { seat } => (Some(seat), 0.2, 0),
            Event::PhaseEnded { .. } => (None, 0.7, 110),
            Event::Destroyed { kind, .. } if kind.spec().is_boss => (None, 1.0, 260),
            Event::Destroyed { kind, .. } if kind.spec().blast_radius > 20 => (None, 0.35, 34),
            _ => return,
        };
        let is_felt = !self.local.is_empty() && !campaign.tuning().is_sortie();
        if campaign.tuning().frontier && cx.prefs.is_on(&FLASHES) && is_felt {
            self.hit_stop = self.hit_stop.max(Duration::from_millis(stop));
        }
        for (member, _) in self.local.iter().enumerate().filter(|&(_, &own)| seat.is_none_or(|seat| seat == own)) {
            cx.rumble(member, strength, Duration::from_millis(100 + 2 * stop));
        }
    }

    fn record_feats(&self, campaign: &Campaign, cx: &mut Context) {
        for &seat in self.local.iter().filter(|&&seat| self.players[seat].bot.is_none()) {
            let recorded = Feats::record(campaign, &campaign.ships()[seat], &*cx.disk);
            for feat in cx.report(recorded).unwrap_or_default() {
                cx.notify(format_args!("Feat done: {}. {}.", feat.name, feat.task));
                cx.play(sounds::FEAT);
            }
        }
    }

    fn mouse_seat(&self, cx: &Context) -> Option<Seat> {
        self.local.get(cx.party.mouse_owner(&cx.controls)?).copied()
    }

    /// In Classic's fights the sky is only as large as the field. Otherwise it fills the canvas.
    fn draw_sky(&mut self, canvas: &mut Canvas, field: Rect, zoom: i32, campaign: &Campaign, fighting: bool) {
        let (place, arena) = (campaign.place(), campaign.sector().plan.filter(|_| fighting));
        let area = if campaign.tuning().frontier || !fighting { canvas.area() } else { field };
        draw_surround(canvas, area, zoom);
        let key = (place, arena.is_some());
        self.sky.take_if(|(painted, sky)| *painted != key || sky.size() != area.size());
        let (_, sky) = self.sky.get_or_insert_with(|| {
            let sky = sky::sky(area.size(), place, place == campaign.map().goal());
            if let Some(plan) = &arena {
                sky::paint_arena(&sky, field, plan);
            }
            (key, sky)
        });
        canvas.picture(sky, area.corner());
    }

    /// `margin` is the room over and under the field, which a window that is not wide leaves.
    fn draw_captions(&self, canvas: &mut Canvas, room: Rect, margin: i32, campaign: &Campaign, cx: &Context) {
        captions::announce(canvas, room.split_top(room.h / 2).0, campaign);
        if !campaign.tuning().frontier || campaign.phase() != Phase::Fight {
            return;
        }
        let lines = room.inset(8, (margin - LINE - 2).max(2));
        captions::draw_boss(canvas, lines.split_top(LINE).0, campaign);
        self.tips.draw(canvas, lines.split_bottom(LINE).1, campaign, self.local.first().copied(), cx);
        if margin >= 2 * LINE + 6 && !campaign.tuning().is_sortie() {
            let (strip, count) = (room.split_bottom(LINE + 6).1.inset(8, 2), self.players.len() as i32);
            for (seat, (ship, player)) in campaign.ships().iter().zip(&self.players).enumerate() {
                let (emblem, build) = strip.cell((count, 1), seat).split_left(16);
                if ship.build().next().is_some() {
                    badge::emblem(canvas, player, emblem.centre().into(), 4.0);
                    icons::draw_build(canvas, build, ship);
                }
            }
        }
    }

    /// Draws on a canvas that is exactly the field, on which the mouse is at `pointer`. Gives the way that it aims.
    /// The sky does not shake, so that a shake repaints only what is in front of it.
    fn draw_fight(
        &mut self,
        canvas: &mut Canvas,
        state: &RenderState<'_, Campaign>,
        shake: Vec2f,
        pointer: Option<Vec2f>,
        cx: &Context,
    ) -> Option<Pointing> {
        let (tuning, flashes) = (state.from.tuning(), cx.prefs.is_on(&FLASHES));
        let scale = canvas.area().w as f32 / tuning.field().width() as f32;
        self.sprites.set_scale(scale);
        canvas.within(canvas.area().translated((shake * scale).point()), |canvas| {
            Battle { canvas, sprites: &mut self.sprites, scale, flashes, state }.draw(
                &self.players,
                &self.errors,
                &self.blasts,
            );
        });
        let seat = self.mouse_seat(cx).filter(|_| tuning.frontier && state.from.outcome().is_none())?;
        let ship = &state.from.ships()[seat];
        let Some(pointer) = pointer else {
            return Some(Pointing::Aim(ship.heading.cos().to_f32(), ship.heading.sin().to_f32()));
        };
        self.sprites.draw(canvas, Sprite::Reticle(colour_of(&self.players[seat]).visible()), pointer, 1.0);
        let way = pointer - Vec2f::from(ship.body.at) * scale;
        let way = way * (1.0 / way.length().max(0.01));
        Some(Pointing::Aim(way.x, way.y))
    }

    /// Gives the neighbour that the mouse is on.
    fn draw_map(&mut self, canvas: &mut Canvas, area: Rect, campaign: &Campaign, cx: &Context) -> Option<Pointing> {
        let area = area.inset(8, 6);
        let map = if let Some(plan) = campaign.plan(campaign.cursor()) {
            let (map, panel) = area.centred(area.w.min(800), area.h).split_right(briefing::WIDTH);
            briefing::draw_frontier(canvas, panel.centred(panel.w, panel.h.min(290)), campaign, plan);
            map.split_right(6).0
        } else {
            let (map, foot) = area.split_bottom(briefing::HEIGHT);
            briefing::draw_classic(canvas, foot, campaign);
            map
        };
        let zoom = canvas.zoom();
        canvas.in_pixels(map, |canvas| chart::draw(canvas, &mut self.chart_sprites, campaign, &self.players, zoom));
        let (grid, (x, y)) = (Grid::of(campaign, map.scaled(zoom), zoom), cx.controls.mouse.place()?);
        let is_under = |way: (i8, i8)| {
            campaign.open_neighbour(way).is_some_and(|place| grid.cell(place).contains((x * zoom, y * zoom)))
        };
        Map::WAYS.into_iter().position(is_under).map(|index| Pointing::Choice(index as u8))
    }

    /// Gives the card that the mouse is on.
    fn draw_cards(&self, canvas: &mut Canvas, area: Rect, campaign: &Campaign, cx: &Context) -> Option<Pointing> {
        // The cards are shown as they are for the first person here who has yet to choose.
        let choosing = self.local.iter().find(|&&seat| !campaign.ships()[seat].chosen);
        cards::draw(canvas, area, campaign, &self.players, choosing.or(self.local.first()).copied().unwrap_or(0));
        let (offer, pointer) = (campaign.offer(), cx.controls.mouse.place()?);
        let index = (0..offer.cards().count()).find(|&index| cards::place_of(area, offer, index).contains(pointer))?;
        Some(Pointing::Choice(index as u8))
    }
}
