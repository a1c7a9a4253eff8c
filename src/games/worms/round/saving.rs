//! A round as bytes, and back.

use super::{MAX_WORMS, Segments, State, Worms};
use crate::games::worms::arena::Arena;
use crate::games::worms::trail::{Segment, Trail};
use crate::games::worms::{Crash, CrashCause, Tuning, Worm};
use crate::maze_image::GridPoint;
use crate::sim::{AtMost, Setup, SimError, Vec2, cell_of};

const MAX_SAVED_BYTES: usize = 32 << 20;

impl Worms {
    /// The cells are left out: they are painted again from the trails.
    pub(super) fn to_saved(&self) -> Vec<u8> {
        let bytes = postcard::to_stdvec(&(&self.state, &self.worms, &self.arena().trails)).expect("plain data");
        miniz_oxide::deflate::compress_to_vec(&bytes, 1)
    }

    pub(super) fn from_saved(setup: &Setup<Self>, saved: &[u8]) -> Result<Self, SimError> {
        let damaged = || SimError("the saved round is damaged".into());
        let bytes =
            miniz_oxide::inflate::decompress_to_vec_with_limit(saved, MAX_SAVED_BYTES).map_err(|_| damaged())?;
        let (state, AtMost(worms), AtMost(trails)): (State, AtMost<Worm, MAX_WORMS>, AtMost<Trail, MAX_WORMS>) =
            postcard::from_bytes(&bytes)?;
        let (mut arena, seats) = (Self::empty_arena(setup)?, setup.players.len());
        let blames_a_seat = |worm: &Worm| !matches!(worm.crash, Some(Crash { cause: CrashCause::Worm(other), .. }) if usize::from(other) >= seats);
        if (worms.len(), trails.len()) != (seats, seats)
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
        if !worms.iter().enumerate().all(|(seat, worm)| worm.at == arena.tip(seat) && is_near(worm.at, arena.size)) {
            return Err(damaged());
        }
        Ok(Self { state, worms, ..Self::placed(setup, arena, &[]) })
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
