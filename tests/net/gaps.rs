//! Gaps of 1 to 30 seconds on the host or a guest, and a killed host, in each game and in rooms of 2, 3 and 30.

use coinbox::games::maze::Race;
use coinbox::games::qwar::Campaign;
use coinbox::games::worms::Worms;
use coinbox::net::*;
use coinbox::play::{Game, Stage};
use coinbox::sim::{Rng, Skill};

use crate::world::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Trouble {
    Host { seconds: u64 },
    Guest { seconds: u64 },
    HostKilled,
}

fn troubles() -> Vec<Trouble> {
    let gaps = [1, 3, 8, 30].into_iter().flat_map(|seconds| [Trouble::Host { seconds }, Trouble::Guest { seconds }]);
    gaps.chain([Trouble::HostKilled]).collect()
}

/// Runs for `seconds`, and holds every PC's upload in each of them to 800 kbit.
fn run_within_upload(world: &mut World, seconds: u64) {
    for _ in 0..seconds {
        world.wires.sent_bytes.clear();
        world.run(ms(1000));
        assert!(world.wires.sent_bytes.values().all(|bytes| bytes * 8 <= 800_000), "{:?}", world.wires.sent_bytes);
    }
}

/// A room of `size` PCs whose one round has passed its countdown.
fn room_in_play<G: Game>(stage: &Stage<G>, size: usize, seed: u64) -> World {
    let guests = size - 1;
    let mut opening = headless(stage.clone(), guests as u8, Some(1));
    opening.config.seed = seed;
    let mut world = World::new(seed, LOSSY, opening);
    if guests == 1 {
        world.gamemaster(0).add_bot(Skill::Hard);
    }
    for guest in 0..guests {
        world.join(buddy(&format!("Guest {guest}")));
    }
    world
        .until("all play", 120, |world| world.alive().all(|pc| pc.room.round().is_some_and(|round| round.ticks() > 0)));
    world.run(ms(Rng::new(seed).below(1500).into()));
    world
}

fn ride_out<G: Game>(stage: &Stage<G>, size: usize, trouble: Trouble, seed: u64) {
    println!("{} in a room of {size}: {trouble:?}, seed {seed}", G::NAME);
    let mut world = room_in_play(stage, size, seed);
    let seated = |pc: &usize| world.pcs[0].room.lobby().state.playing.contains(&world.pcs[*pc].room.me());
    let guest = (1..size).find(seated).unwrap();
    let before = world.step(0);
    match trouble {
        Trouble::HostKilled => {
            world.pcs[0].dead = true;
            run_within_upload(&mut world, 10);
            let newest = (1..size).map(|pc| world.pcs[pc].room.round().unwrap().ticks()).max();
            run_within_upload(&mut world, 10);
            assert_eq!(Vec::from_iter(world.alive().flat_map(|pc| pc.takeovers.clone())), [newest]);
        }
        Trouble::Host { seconds } | Trouble::Guest { seconds } => {
            let pc = if matches!(trouble, Trouble::Host { .. }) { 0 } else { guest };
            if (seed / 2).is_multiple_of(2) {
                world.pcs[pc].island = 1
            } else {
                world.pcs[pc].frozen = Some(Vec::new())
            }
            run_within_upload(&mut world, seconds);
            let (steps, is_over) = (world.step(0).saturating_sub(before), !world.pcs[0].results.is_empty());
            if pc == 0 || size == 2 || G::COOPERATIVE {
                assert!(steps <= 30, "the host went {steps} steps on");
            } else {
                assert!(is_over || u64::from(steps) >= seconds * 50, "a race stalled, at {steps} steps");
            }
            world.pcs[pc].island = 0;
            world.thaw(pc);
            run_within_upload(&mut world, 6);
            assert!(seconds > 10 || world.alive().all(|pc| pc.takeovers.is_empty()));
        }
    }
    let result = world.finish_round(1);
    assert!(result.summary.finished() && world.alive().all(|pc| pc.mismatches.is_empty()));
    world.until("all have the points", 10, |world| world.alive().all(|pc| pc.room.lobby().state.rounds_played > 0));
    for (seat, placing) in result.seats.iter().zip(&result.summary.outcome.as_ref().unwrap().placings) {
        let has_points = |pc: &Pc| pc.room.lobby().state.director.score(seat.id).points == placing.points;
        assert!(world.alive().all(has_points), "{seat:?}");
    }
}

/// Every trouble in the small rooms, and in the large one three of them, or with `COINBOX_STORMS` all in turn.
fn ride_out_all<G: Game>(stage: &Stage<G>, first_in_large_room: usize) {
    for storm in 0..u64::from(storms()) {
        for (index, trouble) in troubles().into_iter().enumerate() {
            let seed = storm * 1001 + index as u64 / 2;
            for size in [2, 3] {
                ride_out(stage, size, trouble, seed + size as u64);
                ride_out(stage, size, trouble, seed + size as u64 + 2);
            }
            if (index + storm as usize) % 3 == first_in_large_room {
                ride_out(stage, 30, trouble, seed);
            }
        }
    }
}

#[test]
fn a_maze_race_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (disk, path) =
        (coinbox::platform::disk::Files::new(Some(folder.path().into())).unwrap(), folder.path().join("a.png"));
    let colour = |x: u32, y: u32| match (x, y) {
        (40..60, 50..70) => [255, 0, 255],
        (1900..1940, 30..90) => [0, 255, 255],
        (20..1980, 30..90) => [255; 3],
        _ => [0; 3],
    };
    image::RgbImage::from_fn(2000, 120, |x, y| image::Rgb(colour(x, y))).save(&path).unwrap();
    ride_out_all(&Race::stage(&disk, Some(&path), 0).unwrap(), 0);
}

#[test]
fn a_worm_race_loses_nothing() {
    ride_out_all(&shipped_stage::<Worms>(), 1);
}

#[test]
fn a_campaign_loses_nothing() {
    ride_out_all::<Campaign>(&crate::qwar::short_map(), 2);
}

#[test]
fn a_host_stays_within_its_upload_while_guests_fetch_a_level_in_mid_round() {
    let mut world = World::new(1, LOSSY, headless(crate::toy::stage(5000, 60_000), 20, None));
    for guests in [20, 9] {
        (0..guests).for_each(|_| _ = world.join(buddy("Dummy")));
        run_within_upload(&mut world, 35);
        assert!(world.alive().all(|pc| pc.room.round().is_some()));
    }
}

#[test]
fn a_host_that_is_cut_off_at_the_last_step_announces_no_other_ending() {
    for late in 0..12 {
        let mut world = World::of_people(LOSSY, 200, &["Ann", "Bob"]);
        world.pcs[0].screen.held = 1;
        world.start_round();
        world.until("the end is near", 9, |world| world.step(0) >= 182 + 2 * late || !world.pcs[0].results.is_empty());
        world.pcs[0].island = 1;
        world.run(ms(14_000));
        world.pcs[0].island = 0;
        world.finish_round(1);
        assert!(world.pcs.iter().all(|pc| pc.results.iter().filter(|result| result.number == 1).count() == 1));
    }
}

#[test]
fn a_guest_whose_address_changes_is_back_within_three_seconds() {
    let mut world = World::of_people(LOSSY, 900, &["Ann", "Bob"]);
    world.start_round();
    world.pcs[1].address = address(77);
    world.run(ms(1200));
    world.until("Ann is back", 2, |world| world.status(1) == RoomStatus::Joined);
    world.finish_round(1);
    assert_eq!(world.round(0).confirmed().orders, []);
}
