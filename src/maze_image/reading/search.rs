//! Trying every ink on a picture, and choosing the attempt that is most like a maze.

use std::cell::LazyCell;

use super::attempt::{Attempt, Detail};
use super::doubt::{self, Doubt};
use super::ends::{Clue, Origin};
use super::hints::{self, Direction};
use super::look::Look;
use super::page::Page;
use super::signs;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::ink::{Gauge, Ink, Separator, Strength};
use crate::maze_image::pixels::colour_at;

/// The attempt that was chosen.
pub(super) struct Choice<'a> {
    pub attempt: Attempt<'a>,
    pub look: Look,
    pub doubts: Vec<Doubt>,
    /// Whether signs turned the race round.
    pub reversed: bool,
    /// One ink for each distinct reading, the likeliest first. The chosen one is among them.
    pub inks: Vec<Ink>,
}

struct Scored<'a> {
    attempt: Attempt<'a>,
    detail: Detail,
    score: f32,
}

impl Scored<'_> {
    fn is_flawless(&self) -> bool {
        let Self { attempt, detail, score } = self;
        let has_ends = attempt.openings().len() == 2 || attempt.ends.origin == Origin::Colours;
        *score >= 0.88 && detail.missed < 0.02 && attempt.shape.loops == 0 && attempt.shape.connected > 0.98 && has_ends
    }
}

const MAX_READINGS: usize = 6;

impl Page<'_> {
    /// Every distinct attempt, the best first. There is at least one.
    fn attempts(&self, separator: &Separator) -> Vec<Scored<'_>> {
        let mut inks = separator.inks();
        let samples = self.samples();
        if let Some([wall, floor]) = samples.map(|points| points.map(|point| colour_at(self.picture, point))) {
            inks.extend([Ink::Nearer { wall, floor }, Ink::Like(wall), Ink::Unlike(floor)]);
        }
        inks.extend(self.mends.ink.filter(|ink| !inks.contains(ink)));
        let edges = separator.edges();
        let sheet_edges = LazyCell::new(|| separator.edges_on_sheet());
        let mut tried: Vec<Bitmap> = Vec::new();
        let mut attempts: Vec<Scored> = Vec::new();
        for ink in inks {
            let is_required = ink == Ink::Plain || Some(ink) == self.mends.ink;
            // Once a maze is flawless, all that is left to ask is whether a door of it is a faded wall.
            let flawless = attempts.iter().find(|it| it.is_flawless()).map(|it| it.attempt.ink);
            if !is_required && flawless.is_some_and(|flawless| Some(ink) != flawless.fainter()) {
                continue;
            }
            let inked = self.inked(separator, ink);
            let agrees = samples.is_none_or(|[wall, floor]| inked.get(wall) && !inked.get(floor));
            if !is_required && (!agrees || inked.is_empty() || tried.iter().any(|other| are_twins(&inked, other))) {
                continue;
            }
            for clue in self.clues(&inked) {
                let attempt = Attempt::new(self.picture, ink, inked.clone(), clue, false);
                let detail = attempt.detail(if matches!(ink, Ink::OnSheet(_)) { &sheet_edges } else { &edges });
                let score = attempt.score(detail) * self.favour(ink, clue) * if agrees { 1.0 } else { 0.0 };
                log::debug!("{ink:?}, {}, {detail:.2?}: {score:.3}", attempt.summary());
                attempts.push(Scored { attempt, detail, score });
            }
            if ink != Ink::Plain {
                tried.push(inked);
            }
        }
        attempts.sort_by(|a, b| b.score.total_cmp(&a.score));
        attempts
    }

    /// How much likelier an ink is than its looks say.
    fn favour(&self, ink: Ink, clue: Clue) -> f32 {
        let is_painted = matches!(clue, Clue::Paint(paint) if paint.is_by_the_rules() || paint.is_one_pair());
        match ink {
            Ink::Plain if self.mends.placed_on_plain || is_painted => 1.6,
            Ink::Lines(_, _, Strength::Pale) => 0.98,
            Ink::Lines(_, _, Strength::Faint) => 0.96,
            Ink::Lines(_, Gauge::Fine, _) => 0.99,
            Ink::OnSheet(Strength::Bold) => 0.95,
            Ink::OnSheet(_) => 0.92,
            _ => 1.0,
        }
    }

    /// Whether only black is wall in an ink's reading.
    pub fn is_exact(&self, ink: Ink) -> bool {
        self.scan.exact && ink == Ink::Plain
    }

    pub fn choose(&self) -> Choice<'_> {
        let separator = Separator::new(self.picture, self.scan.compression);
        let mut attempts = self.attempts(&separator);
        let best = &attempts[0].attempt;
        let adds_walls = |it: &Scored| {
            let is_painted = self.is_exact(best.ink) || best.ends.origin == Origin::Paint;
            Some(it.attempt.ink) == best.ink.fainter() && !is_painted && it.attempt.completes(best)
        };
        if let Some(fuller) = attempts.iter().position(adds_walls) {
            attempts[..=fuller].rotate_right(1);
        }
        // The manual's rule is kept wherever it does as well, since records belong to the course that it gives.
        let is_as_good = |it: &Scored| {
            it.attempt.ink == Ink::Plain
                && it.score > 0.0
                && it.attempt.matches(&attempts[0].attempt)
                && (self.scan.exact || !attempts[0].attempt.completes(&it.attempt))
        };
        if let Some(plain) = attempts.iter().position(is_as_good) {
            attempts[..=plain].rotate_right(1);
        }
        let picked = attempts.iter().position(|it| Some(it.attempt.ink) == self.mends.ink);
        let inks = distinct_inks(&attempts, picked);
        let Scored { attempt, detail, score } = attempts.remove(picked.unwrap_or(0));
        let ink = attempt.ink;
        let has_rival = attempts.iter().any(|other| is_rival(other, &attempt, detail, score));
        drop(attempts);

        let look = Look::of(self.picture, &attempt, self.is_exact(ink));
        let doubts = Vec::new();
        let mut choice = Choice { attempt, look, doubts, reversed: false, inks };
        if matches!(choice.attempt.clue, Clue::Openings | Clue::Colours(_)) {
            self.follow_signs(&separator, &mut choice);
        }
        choice.doubts.extend(doubt::of(&choice.attempt, detail, look, self.scan.exact));
        choice.doubts.extend(has_rival.then_some(Doubt::Rival));
        choice.doubts.sort_unstable();
        choice.doubts.dedup();
        choice
    }

    /// Moves or swaps a choice's ends as the picture's signs say, and doubts it if they are not understood.
    fn follow_signs(&self, separator: &Separator, Choice { attempt, look, doubts, reversed, .. }: &mut Choice) {
        let (ink, corridor, maze) = (attempt.ink, attempt.corridor, attempt.maze());
        let retry = |clue, reversed: bool| Attempt::new(self.picture, ink, self.inked(separator, ink), clue, reversed);
        let lines = |strength: Strength| match ink {
            Ink::OnSheet(_) => separator.walls(Ink::OnSheet(strength)),
            _ => separator.walls(Ink::Lines(look.shade, Gauge::Broad, strength)),
        };
        let signs_among = |inked: Bitmap| signs::find(self.picture, *look, inked, &maze, corridor);
        let signs = signs_among(lines(Strength::Bold));
        log::debug!("{look:?}, {signs:?}");
        if let Some(clue) = hints::clue_within(attempt, &signs) {
            *attempt = retry(clue, false);
        }
        let origin = attempt.ends.origin;
        if matches!(origin, Origin::Openings | Origin::Centre) && hints::has_stray_signs(attempt, &signs) {
            doubts.push(Doubt::Ends);
        }
        let is_clear = match hints::direction(attempt, &signs) {
            Direction::Forwards => true,
            Direction::Backwards if origin == Origin::Centre => false,
            Direction::Backwards => {
                *reversed = true;
                *attempt = retry(attempt.clue, true);
                attempt.ends.warnings.push("Its arrows or words say which way the race runs.".into());
                true
            }
            Direction::Unclear => matches!(attempt.clue, Clue::Colours(pair) if pair.are_dots(corridor)),
            Direction::Unmarked if matches!(origin, Origin::Labels | Origin::Colours) => origin == Origin::Colours,
            // Signs that are too pale to read may still mean something.
            Direction::Unmarked => {
                let mut pale = lines(Strength::Pale);
                if matches!(ink, Ink::Like(_) | Ink::Unlike(_)) {
                    pale = pale.or(&separator.walls(ink));
                }
                hints::direction(attempt, &signs_among(pale)) == Direction::Unmarked
            }
        };
        doubts.extend((!is_clear).then_some(Doubt::Direction));
    }
}

/// Whether two inks differ only in how thick they make the same walls.
fn are_twins(one: &Bitmap, other: &Bitmap) -> bool {
    let shared = one.count_shared(other);
    let (thin, thick) = if one.count() <= other.count() { (one, other) } else { (other, one) };
    if shared == thick.count() {
        return true;
    }
    let fringe = thick.clone().without(thin);
    // What only one of them has lies along the other's walls, and closes no gap between them.
    let bridges = |by: GridPoint| thin.shifted(by).and(&thin.shifted(by.map(|along| -along))).intersects(&fringe);
    shared == thin.count()
        && shared * 10 >= thick.count() * 9
        && fringe.clone().without(&thin.dilated(1)).is_empty()
        && ![[1, 0], [0, 1]].into_iter().any(bridges)
}

fn distinct_inks(attempts: &[Scored], picked: Option<usize>) -> Vec<Ink> {
    let mut distinct: Vec<&Attempt> = Vec::new();
    for (nth, Scored { attempt, score, .. }) in attempts.iter().enumerate() {
        let is_repeat = distinct.iter().any(|other| other.ink == attempt.ink || attempt.resembles(other));
        let is_offered = !is_repeat && distinct.len() < MAX_READINGS && *score > attempts[0].score * 0.05;
        if nth == 0 || is_offered || (Some(nth) == picked && distinct.iter().all(|other| other.ink != attempt.ink)) {
            distinct.push(attempt);
        }
    }
    distinct.iter().map(|attempt| attempt.ink).collect()
}

/// Whether another attempt is about as good as the chosen one, and is another race.
fn is_rival(other: &Scored, chosen: &Attempt, detail: Detail, score: f32) -> bool {
    let Scored { attempt, .. } = other;
    // A door that a fainter ink shuts, with no other harm to the maze, may be a faded wall.
    let is_as_whole = attempt.shape.connected > 0.98
        && attempt.shape.solid < chosen.shape.solid + 0.1
        && other.detail.explained >= detail.explained - 0.01;
    let shuts_a_door = chosen.ends.origin == Origin::Openings
        && (is_as_whole || Some(attempt.ink) == chosen.ink.fainter())
        && attempt.walls.count() > chosen.walls.count()
        && attempt.is_walled_in()
        && attempt.openings().len() < chosen.openings().len()
        && other.score >= score * 0.68;
    // Spots in a maze that has doors say more than the doors do.
    let is_outranked = attempt.ink == chosen.ink && chosen.ends.origin != Origin::Openings;
    let is_close = other.score >= score * 0.92 && !is_outranked && !attempt.shape.route.is_empty();
    shuts_a_door || (is_close && !attempt.races_like(chosen))
}
