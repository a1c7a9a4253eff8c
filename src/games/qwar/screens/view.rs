//! A campaign on the screen, whichever phase it is in.

use std::f32::consts::PI;
use std::time::Duration;

use super::battle::Battle;
use super::blasts::Blasts;
use super::sprites::Sprites;
use super::{chart, hud, sky, sounds, upgrades};
use crate::arcade::{View, ViewSetup, decay_error, draw_surround};
use crate::controls::Action;
use crate::games::qwar::rules::{Event, FIELD, Phase, wrapped_delta};
use crate::games::qwar::{Campaign, GridPos};
use crate::gfx::{Canvas, Picture, Rect, Vec2f};
use crate::play::RenderState;
use crate::prefs::FLASHES;
use crate::sim::{PlayerInfo, Sim, Vec2};
use crate::ui::{Context, KeyHint, colour_of, theme};

/// A sector's name stays up for this many steps.
const TITLE_STEPS: u32 = 110;

/// The view of a campaign, which shows the map, a battle or the upgrades by its phase.
pub struct CampaignView {
    players: Vec<PlayerInfo>,
    /// Whether anybody at this screen is playing.
    played_here: bool,
    sprites: Sprites,
    chart_sprites: Sprites,
    sky: Option<(GridPos, Picture)>,
    blasts: Blasts,
    errors: [Vec2f; Campaign::MAX_SEATS],
}

impl View<Campaign> for CampaignView {
    fn new(show: &ViewSetup<'_, Campaign>, _cx: &mut Context) -> Self {
        Self {
            players: show.setup.players.clone(),
            played_here: !show.local.is_empty(),
            sprites: Sprites::default(),
            chart_sprites: Sprites::default(),
            sky: None,
            blasts: Blasts::default(),
            errors: Default::default(),
        }
    }

    fn stepped(&mut self, campaign: &Campaign, events: &[Event], cx: &mut Context) {
        for event in events {
            self.blasts.notice(event, campaign, &self.players);
            sounds::play(event, campaign, cx);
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
        self.errors = Default::default();
    }

    fn corrected(&mut self, was: &Campaign, now: &Campaign) {
        for ((error, was), now) in self.errors.iter_mut().zip(was.ships()).zip(now.ships()) {
            *error = *error + wrapped_delta(now.body.at, was.body.at).into();
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, state: &RenderState<'_, Campaign>, passed: Duration, cx: &Context) {
        for error in &mut self.errors {
            *error = decay_error(*error, passed);
        }
        let (campaign, flashes) = (state.from, cx.prefs.is_on(&FLASHES));
        let shake = self.blasts.age(passed.as_secs_f32()) * f32::from(flashes);
        let fighting = !matches!(campaign.phase(), Phase::Map | Phase::Upgrades);
        let (bar, room) = canvas.area().split_top(hud::HEIGHT);
        let zoom = canvas.zoom();
        canvas.in_pixels(room, |canvas| {
            let field = canvas.area().fit((FIELD.x.floor(), FIELD.y.floor()));
            draw_surround(canvas, field, zoom);
            canvas.within(field, |canvas| {
                self.draw_sky(canvas, campaign);
                if fighting {
                    self.draw_fight(canvas, state, shake, flashes);
                }
            });
        });
        hud::draw(canvas, bar, state.confirmed, &self.players);
        let between = room.split_bottom(theme::FOOTER).0;
        match campaign.phase() {
            Phase::Map => self.draw_map(canvas, between, campaign),
            Phase::Upgrades => upgrades::draw(canvas, between, campaign, &self.players),
            _ => announce(canvas, room.split_top(room.h / 2).0, state.confirmed),
        }
        if !fighting && self.played_here {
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
    fn draw_sky(&mut self, canvas: &mut Canvas, campaign: &Campaign) {
        let (place, size) = (campaign.place(), canvas.area().size());
        self.sky.take_if(|(painted, sky)| *painted != place || sky.size() != size);
        let (_, sky) = self.sky.get_or_insert_with(|| (place, sky::sky(size, place, place == campaign.map().goal())));
        canvas.picture(sky, (0, 0));
    }

    /// The sky does not shake, so that a shake repaints only what is in front of it.
    fn draw_fight(&mut self, canvas: &mut Canvas, state: &RenderState<'_, Campaign>, shake: Vec2f, flashes: bool) {
        let scale = canvas.area().w as f32 / FIELD.x.to_f32();
        self.sprites.set_scale(scale);
        canvas.within(canvas.area().translated((shake * scale).point()), |canvas| {
            Battle { canvas, sprites: &mut self.sprites, scale, flashes, state }.draw(&self.players, &self.errors);
            self.blasts.draw(canvas, &mut self.sprites, scale, flashes);
        });
    }

    fn draw_map(&mut self, canvas: &mut Canvas, area: Rect, campaign: &Campaign) {
        let (map, foot) = area.inset(8, 6).split_bottom(46);
        let zoom = canvas.zoom();
        canvas.in_pixels(map, |canvas| chart::draw(canvas, &mut self.chart_sprites, campaign, &self.players, zoom));
        let panel = foot.centred(600, 42).translated((0, 2));
        theme::panel(canvas, panel);
        let ((upper, lower), cursor) = (panel.inset(8, 4).split_top(16), campaign.cursor());
        let (cell, left) = (campaign.map().cell(cursor).unwrap_or_default(), cursor.steps_to(campaign.map().goal()));
        canvas.label(
            upper,
            if campaign.has_visited(cursor) { "Already cleared" } else { chart::describe(cell) },
            theme::LABEL.coloured(theme::CYAN).centred(),
        );
        match left {
            0 => canvas.label(
                lower,
                "The last sector. Win here, and the campaign is won.",
                theme::PROSE.coloured(theme::GOLD).centred(),
            ),
            _ => canvas.label(
                lower,
                format_args!("{left} more to the goal. Each fight won brings an upgrade, and raises the alert."),
                theme::PROSE.centred(),
            ),
        };
    }
}

fn announce(canvas: &mut Canvas, area: Rect, campaign: &Campaign) {
    let (sector, (upper, lower)) = (campaign.sector(), area.centred(area.w, 56).split_top(36));
    let (big, small) = (theme::HEADING.sized(3), theme::LABEL.centred().shadowed());
    match campaign.phase() {
        Phase::Fight if sector.age < TITLE_STEPS => {
            if sector.is_last {
                theme::banner(canvas, upper, "The last sector", big.shaded(theme::GOLD, theme::RED));
            }
            canvas.label(lower, chart::describe(sector.cell), small);
        }
        Phase::Closing { won: true } if !sector.cell.is_empty() || sector.is_last => {
            theme::banner(canvas, upper, if sector.is_last { "Victory!" } else { "Sector clear" }, big);
            let praise = if sector.took_damage { "Bonus" } else { "Not a scratch! Bonus" };
            canvas.label(lower, format_args!("{praise} {}", campaign.bonus()), small);
        }
        Phase::Closing { won: false } => {
            theme::banner(canvas, upper, "Lost in space", big.shaded(theme::INK, theme::RED))
        }
        _ => {}
    }
}
