//! A round as bytes, and back.

use super::{MAX_WORMS, Segments, State, Stats, Worms};
use crate::games::worms::arena::Arena;
use crate::games::worms::ground::Holdings;
use crate::games::worms::trail::{Segment, Trail};
use crate::games::worms::{Spawn, Tuning, Worm};
use crate::maze_image::GridPoint;
use crate::sim::{AtMost, Seat, Setup, SimError, Vec2, cell_of};

const MAX_SAVED_BYTES: usize = 32 << 20;

type BySeat<T> = AtMost<T, MAX_WORMS>;
/// The state, the worms, their trails, their homes, their counts, the stars that are taken, and any ground.
type Saved = (State, BySeat<Worm>, BySeat<Trail>, BySeat<Spawn>, BySeat<Stats>, u32, Option<Holdings>);

impl Worms {
    /// The cells are left out: they are painted again from the trails.
    pub(super) fn to_saved(&self) -> Vec<u8> {
        let (arena, ground) = (self.arena(), self.ground());
        let holdings = ground.as_ref().map(|ground| ground.holdings());
        let saved = (&self.state, &self.worms, &arena.trails, &self.homes, &self.stats, self.stars_taken, holdings);
        let bytes = postcard::to_stdvec(&saved).expect("plain data");
        miniz_oxide::deflate::compress_to_vec(&bytes, 1)
    }

    pub(super) fn from_saved(setup: &Setup<Self>, saved: &[u8]) -> Result<Self, SimError> {
        let damaged = || SimError("the saved round is damaged".into());
        let bytes =
            miniz_oxide::inflate::decompress_to_vec_with_limit(saved, MAX_SAVED_BYTES).map_err(|_| damaged())?;
        let (state, AtMost(worms), AtMost(trails), AtMost(homes), AtMost(stats), stars_taken, holdings): Saved =
            postcard::from_bytes(&bytes)?;
        let (mut arena, seats) = (Self::empty_arena(setup)?, setup.players.len());
        let blames_a_seat =
            |worm: &Worm| worm.crash.and_then(|crash| crash.cause.seat()).is_none_or(|seat| seat < seats);
        let is_inside = |home: &Spawn| (0..2).all(|axis| (0..arena.size[axis]).contains(&home.at[axis]));
        if [worms.len(), trails.len(), homes.len(), stats.len()] != [seats; 4]
            || !homes.iter().all(is_inside)
            || !worms.iter().all(blames_a_seat)
            || !Self::are_possible(&arena, &setup.tuning, &trails)
        {
            return Err(damaged());
        }
        for trail in trails.iter() {
            arena.add_trail(trail.origin);
        }
        for step in 0..trails.iter().map(|trail| trail.segments.len()).max().unwrap_or(0) {
            let segments: Segments = std::array::from_fn(|seat| trails.get(seat)?.segments.get(step).copied());
            arena.lay(&segments);
        }
        let is_at_its_tip = |seat: Seat| setup.tuning.is_land_grab() || worms[seat].at == arena.tip(seat);
        if !(0..seats).all(|seat| is_at_its_tip(seat) && is_near(worms[seat].at, arena.size)) {
            return Err(damaged());
        }
        let round = Self { state, worms, homes, stats, stars_taken, ..Self::placed(setup, arena, &[]) };
        match (&round.ground, holdings) {
            (Some(ground), Some(holdings)) => ground.borrow_mut().restore(holdings).ok_or_else(damaged)?,
            (None, None) => {}
            _ => return Err(damaged()),
        }
        Ok(round)
    }

    /// Whether saved trails could have been played: the rest would panic, or take long to paint.
    fn are_possible(arena: &Arena, tuning: &Tuning, trails: &[Trail]) -> bool {
        let slowest = tuning.speed_min * tuning.slow_percent / 100;
        let fastest = tuning.top_speed() * tuning.fast_percent / 100;
        let segments = || trails.iter().flat_map(|trail| &trail.segments);
        let cover =
            |segment: &Segment| i64::from(segment.radius) * i64::from(i32::from(segment.length).max(slowest)) / 5;
        let necks = trails.len() as i64 * i64::from(tuning.max_radius() * (arena.neck_length + fastest));
        trails.iter().all(|trail| is_near(trail.origin, arena.size))
            && segments()
                .all(|segment| i32::from(segment.radius) <= tuning.max_radius() && i32::from(segment.length) <= fastest)
            && segments().map(cover).sum::<i64>() <= 6 * i64::from(arena.size[0] * arena.size[1]) + necks
    }
}

/// In the arena, or no further out than a crash can end.
fn is_near(at: Vec2, size: GridPoint) -> bool {
    cell_of(at).into_iter().zip(size).all(|(along, side)| (-64..side + 64).contains(&along))
}
