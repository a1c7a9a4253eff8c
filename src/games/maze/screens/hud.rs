//! The bar over a race: the clock, and how everyone is doing.

use std::time::Duration;

use super::ghost::Ghost;
use super::icons;
use crate::games::maze::Race;
use crate::gfx::{CachedLayer, Canvas, Rect};
use crate::sim::{PlayerInfo, Seat, Sim};
use crate::ui::{Clock, Ordinal, badge, colour_of, theme};

pub const HEIGHT: i32 = 32;
const CLOCK: i32 = 124;
const NARROWEST_CARD: i32 = 56;
/// What a card takes beside its name, and what an emblem before the name takes.
const CARD_MARGINS: i32 = 8;
const EMBLEM: i32 = 16;
/// For the cards, in the narrowest window.
const MIN_ROOM: i32 = 640 - 12 - CLOCK;
/// Places are read this seldom, so that a close fight does not flicker.
const TICKS_BETWEEN_RANKINGS: u32 = 20;

/// The bar over a race.
pub struct Hud {
    title: String,
    /// Every seat, the people at this screen first. Whoever fits is shown.
    ranking: Vec<Seat>,
    /// By seat.
    places: Vec<u8>,
    local: usize,
    /// Its width in small letters.
    longest_name: i32,
    gap: f32,
    memo: CachedLayer,
}

impl Hud {
    pub fn new(title: &str, players: &[PlayerInfo], local: &[Seat]) -> Self {
        let others = (0..players.len()).filter(|seat| !local.contains(seat));
        Self {
            title: title.to_owned(),
            ranking: local.iter().copied().chain(others).collect(),
            places: vec![1; players.len()],
            local: local.len(),
            longest_name: players.iter().map(|player| theme::SMALL.width(&player.name)).max().unwrap_or(0),
            gap: 0.0,
            memo: CachedLayer::default(),
        }
    }

    /// The people at this screen always have cards, and the others as long as no name is cut.
    fn cards_in(&self, width: i32) -> usize {
        let fitting = width / (self.longest_name + CARD_MARGINS).max(NARROWEST_CARD);
        (fitting as usize).max(self.local).clamp(1, self.ranking.len().max(1))
    }

    /// `urgent` when somebody has finished, or the race has jumped.
    pub fn notice(&mut self, race: &Race, ghosts: &[Ghost], urgent: bool) {
        if urgent || race.ticks().is_multiple_of(TICKS_BETWEEN_RANKINGS) {
            for (seat, place) in self.places.iter_mut().enumerate() {
                *place = race.place(seat);
            }
            if self.cards_in(MIN_ROOM) < self.ranking.len() {
                self.ranking[self.local..].sort_unstable_by_key(|&seat| (self.places[seat], seat));
            }
            self.gap = ghosts.first().map_or(0.0, |ghost| ghost.gap(race, 0));
        }
    }

    /// Each seat's place, as it was last read.
    pub fn places(&self) -> &[u8] {
        &self.places
    }

    /// The best placed of those still racing, or else the winner.
    pub fn leader(&self, race: &Race) -> Seat {
        self.ranking.iter().copied().min_by_key(|&seat| (race.is_out(seat), self.places[seat])).unwrap_or(0)
    }

    /// The lap of the foremost person at this screen, or else of the leader.
    fn lap(&self, race: &Race) -> u8 {
        let seats = if self.local == 0 { &self.ranking[..] } else { &self.ranking[..self.local] };
        let done = seats.iter().map(|&seat| race.racers()[seat].progress.laps).max().unwrap_or(0);
        (done + 1).min(race.course().terrain().laps())
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, race: &Race, players: &[PlayerInfo], ghosts: &[Ghost]) {
        let clock = area.split_bottom(3).0.inset(6, 0).split_left(CLOCK).0;
        let marks = race.racers().iter().fold(0u64, |marks, racer| {
            let item = racer.kit.item.map_or(0, |item| item as u64 + 1);
            let status = u64::from(racer.hits) << 5 | item << 2 | u64::from(racer.is_out()) << 1;
            marks.wrapping_mul(1_000_003) ^ status ^ u64::from(racer.kit.handicap) << 40
        });
        let caption = (
            race.closing_left().map(|left| left.as_secs()),
            race.speed_changed(),
            race.speed_percent(),
            self.lap(race),
        );
        let mut memo = std::mem::take(&mut self.memo);
        let key = (&self.places, marks, caption, race.ticks() > 0, self.gap.to_bits(), players.first().map(colour_of));
        memo.draw(canvas, area, key, |canvas| self.draw_bar(canvas, race, players, ghosts));
        self.memo = memo;
        // Tenths are drawn apart, so that the digits which seldom change are seldom painted.
        let (time, elapsed) = (clock.split_top(11).1, race.elapsed());
        let width = canvas.label(time, Clock(elapsed), theme::LABEL.sized(2));
        canvas.text(
            (time.x + width, time.y + 9),
            format_args!(".{}", elapsed.subsec_millis() / 100),
            theme::LABEL.coloured(theme::DIM),
        );
    }

    fn draw_bar(&self, canvas: &mut Canvas, race: &Race, players: &[PlayerInfo], ghosts: &[Ghost]) {
        let bar = theme::score_bar(canvas, canvas.area());
        let (clock, cards) = bar.inset(6, 0).split_left(CLOCK);
        let caption = clock.split_top(11).0.translated((0, 1));
        match (race.closing_left(), race.speed_changed()) {
            (Some(left), _) => {
                let left = Clock(Duration::from_secs_f32(left.as_secs_f32().ceil()));
                canvas.label(caption, format_args!("Closes in {left}"), theme::LABEL.coloured(theme::ORANGE))
            }
            (_, true) => canvas.label(
                caption,
                format_args!("Speed {}%", race.speed_percent()),
                theme::LABEL.coloured(theme::CYAN),
            ),
            _ if race.course().terrain().laps() > 1 => canvas.label(
                caption,
                format_args!("Lap {}/{}", self.lap(race), race.course().terrain().laps()),
                theme::LABEL.coloured(theme::GOLD),
            ),
            _ if race.party().is_some_and(|party| party.next_gate(race.racers()).is_some()) => {
                canvas.label(caption, "Gate: last out", theme::LABEL.coloured(theme::RED))
            }
            _ => canvas.label(caption, &self.title, theme::LABEL.coloured(theme::DIM)),
        };
        if let [player] = players {
            let (card, rest) = cards.split_left(150);
            draw_card(canvas, card, race, player, (0, 0), false);
            self.draw_targets(canvas, rest, ghosts);
            return;
        }
        let shown = self.cards_in(cards.w) as i32;
        let cards = cards.split_right(cards.w.min(shown * 150)).1;
        let is_tight = cards.w / shown < self.longest_name + CARD_MARGINS + EMBLEM;
        for (index, &seat) in self.ranking.iter().take(shown as usize).enumerate() {
            draw_card(canvas, cards.cell((shown, 1), index), race, &players[seat], (seat, self.places[seat]), is_tight);
        }
    }

    fn draw_targets(&self, canvas: &mut Canvas, area: Rect, ghosts: &[Ghost]) {
        let (gap, times) = area.split_right(190);
        for (line, ghost) in ghosts.iter().take(2).enumerate() {
            let words = format!("{} {:.2}", ghost.label, Clock(ghost.trace.time));
            let style = theme::LABEL.coloured(ghost.colour).right();
            canvas.label(times.inset(0, 2).cell((1, 2), line), words, style);
        }
        if !ghosts.is_empty() {
            let colour = if self.gap > 0.05 { theme::RED } else { theme::GREEN };
            canvas.label(
                gap.inset(16, 0),
                format_args!("{:+.1}", self.gap),
                theme::LABEL.sized(2).coloured(colour).right(),
            );
        }
    }
}

/// Place 0 is for someone who races alone. A tight card gives its upper line to the name alone.
fn draw_card(
    canvas: &mut Canvas,
    area: Rect,
    race: &Race,
    player: &PlayerInfo,
    (seat, place): (Seat, u8),
    is_tight: bool,
) {
    let (racer, card) = (&race.racers()[seat], area.inset(2, 2));
    let finished = racer.finish_millis.is_some();
    canvas.fill(card, if finished { theme::RAISED.lerp(colour_of(player), 0.25) } else { theme::RAISED });
    let (upper, mut lower) = card.inset(2, 0).split_top(14);
    if is_tight {
        canvas.label(upper, &player.name, theme::SMALL.coloured(colour_of(player).visible()));
        badge::emblem(canvas, player, (lower.x + 4, lower.centre().1).into(), 3.5);
        lower = lower.split_left(11).1;
    } else {
        badge::name(canvas, player, upper);
    }
    if place > 0 && race.ticks() > 0 {
        let style = if lower.w < 48 { theme::SMALL } else { theme::LABEL };
        canvas.label(lower, Ordinal(place), style.coloured(if finished { theme::GOLD } else { theme::INK }));
    }
    let style = if lower.w >= 96 { theme::LABEL } else { theme::SMALL }.right();
    if let Some(item) = racer.kit.item.filter(|_| !racer.is_out()) {
        let (words, icon) = lower.split_right(12);
        icons::item(canvas, item, icon.centre().into(), 4.5);
        if words.w >= 60 {
            canvas.label(
                words.inset(2, 0),
                icons::item_name(item),
                theme::SMALL.coloured(icons::item_colour(item)).right(),
            );
        }
        return;
    }
    match racer.hits {
        _ if racer.kit.knocked_out.is_some() => canvas.label(lower, "out", style.coloured(theme::RED)),
        _ if racer.kit.handicap > 0 => {
            canvas.label(lower, format_args!("-{}%", racer.kit.handicap), style.coloured(theme::CYAN))
        }
        0 => canvas.label(lower, "★", theme::LABEL.coloured(theme::GOLD).right()),
        hits if lower.w < 60 => canvas.label(lower, format_args!("x{hits}"), style.coloured(theme::DIM)),
        hits => canvas.label(lower, super::records::Hits(hits), style.coloured(theme::DIM)),
    };
}
