//! What arrows do to each other by being near: bumps and slipstreams.
//!
//! A bump only changes an arrow's drift, which moves it as its own speed does, so nobody is pushed through a wall.
//! Arrows are soft, so nobody can block a corridor.

use crate::games::maze::race::{Event, Race, Rules};
use crate::games::maze::racer::{Racer, Timer};
use crate::sim::{Fixed, Sim, Vec2};

/// The closing speed that makes a touch a bump, and the drift with which overlapping arrows part.
const BUMPING_SPEED: Fixed = Fixed::ratio(12, 100);
const PARTING_SPEED: Fixed = Fixed::ratio(16, 100);

fn is_solid(racer: &Racer) -> bool {
    !racer.is_out() && !racer.held.is_running()
}

/// Whether an item makes it win every bump.
fn is_heavy(racer: &Racer) -> bool {
    racer.kit.shield.is_running() || racer.kit.comet.is_running()
}

/// All shoves are worked out before any is given, so that seat order does not matter.
pub(super) fn bump(racers: &mut [Racer], rules: Rules, events: &mut Vec<Event>) {
    let reach = rules.length(rules.tuning.bump_reach);
    let parting = PARTING_SPEED * rules.rates.share_of(rules.tuning.grip_millis);
    let mut shoves = [Vec2::ZERO; Race::MAX_SEATS];
    let mut bumped = 0u32;
    for (seat, one) in racers.iter().enumerate().filter(|(_, racer)| is_solid(racer)) {
        for (other_seat, other) in racers[..seat].iter().enumerate().filter(|(_, racer)| is_solid(racer)) {
            let apart = one.arrow.place - other.arrow.place;
            if !apart.is_within(reach)
                || !rules.course.ground(one.progress).is_clear(one.arrow.place, other.arrow.place)
            {
                continue;
            }
            let normal = match apart.is_within(Fixed::ratio(1, 64)) {
                true => one.arrow.heading.direction().rightward(),
                false => apart * (Fixed::ONE / apart.length()),
            };
            let closing = (other.velocity() * other.pace - one.velocity() * one.pace).dot(normal);
            let mut push = parting;
            if closing > BUMPING_SPEED && !one.kit.bump_wait.is_running() && !other.kit.bump_wait.is_running() {
                push = closing * rules.tuning.bump_percent / 100 + BUMPING_SPEED;
                bumped |= 1 << seat | 1 << other_seat;
                events.push(Event::Bumped { seats: [seat, other_seat], at: other.arrow.place + apart / 2 });
            }
            let weight = |own: &Racer, rival: &Racer| 1 + i32::from(is_heavy(rival)) - i32::from(is_heavy(own));
            shoves[seat] += normal * push * weight(one, other);
            shoves[other_seat] -= normal * push * weight(other, one);
        }
    }
    for (seat, racer) in racers.iter_mut().enumerate() {
        racer.shove(shoves[seat]);
        if bumped >> seat & 1 != 0 {
            racer.kit.bump_wait = Timer::millis(rules.tuning.bump_millis);
            racer.arrow.excuse(rules.course);
        }
    }
}

/// An arrow is in the slipstream of one that is close ahead, in sight and going its way.
pub(super) fn find_slipstreams(racers: &mut [Racer], rules: Rules) {
    let (near, far) = (rules.length(rules.tuning.bump_reach), rules.length(rules.tuning.slipstream_reach));
    for seat in 0..racers.len() {
        let own = &racers[seat];
        let forward = own.arrow.heading.direction();
        let tows = |other: &Racer| {
            let apart = other.arrow.place - own.arrow.place;
            apart.is_within(far)
                && apart.dot(forward) > near
                && apart.dot(forward.rightward()).abs() < near + apart.dot(forward) / 8
                && other.arrow.velocity().dot(forward) > Fixed::ratio(1, 4)
                && is_solid(other)
                && rules.course.ground(own.progress).is_clear(own.arrow.place, other.arrow.place)
        };
        racers[seat].kit.is_in_slipstream =
            is_solid(own) && own.arrow.speed > Fixed::ratio(1, 4) && racers.iter().any(tows);
    }
}
