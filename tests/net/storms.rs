//! Long seeded runs in which everything goes wrong, and full rooms.

use coinbox::net::*;
use coinbox::sim::Rng;

use crate::toy;
use crate::world::*;

/// About 20% loss in bursts, with duplicates, reordering and round trips of 300 ms.
#[test]
fn every_peer_ends_in_the_same_state_after_joins_drops_partitions_and_host_loss() {
    let seeds = 12 * u64::from(storms());
    for seed in 0..seeds {
        println!("seed {seed}");
        let mut world = World::new(seed, FOUL, headless(toy::stage(250, 5000), 2, None));
        let mut random = Rng::new(seed);
        for turn in 0..14 {
            let host = world.pcs.iter().position(|pc| !pc.dead && pc.room.is_host()).unwrap();
            let guests = Vec::from_iter((0..world.pcs.len()).filter(|&pc| pc != host && !world.pcs[pc].dead));
            let guest = guests.get(random.below(guests.len() as u32) as usize).copied().filter(|_| guests.len() >= 4);
            match (random.below(6), guest) {
                (0, Some(guest)) => world.pcs[guest].dead = true,
                (1, Some(_)) => world.pcs[host].dead = true,
                (cut @ 2..=4, Some(guest)) => {
                    let pc = if cut == 4 { host } else { guest };
                    world.pcs[pc].island = 1;
                    world.run(ms(random.below(18_000).into()));
                    world.pcs[pc].island = 0;
                }
                _ => drop(world.join(JoinConfig { addresses: vec![address(host)], ..buddy(&format!("Guest {turn}")) })),
            }
            world.run(ms(2500));
            world.until("all are in", 30, |world| {
                world.alive().all(|pc| pc.room.status() == RoomStatus::Joined && pc.room.level().is_some())
                    && world.alive().filter(|pc| pc.room.is_host()).count() == 1
            });
            world.run(ms(1000));
        }
        let played = world.alive().map(|pc| pc.room.lobby().state.rounds_played).max().unwrap();
        assert!(played > 0);
        // A host that was cut off has results of rounds that it played alone.
        world.pcs.iter_mut().for_each(|pc| pc.results.clear());
        world.finish_round(played + 2);
        world.settle();
        assert_eq!(world.alive().filter(|pc| pc.room.is_host()).count(), 1);
        assert!(world.pcs.iter().all(|pc| pc.mismatches.is_empty()));
    }
}

/// Plays a round with 30 guests, and holds each second of it to the limits on traffic.
fn fill_room(opening: Opening) {
    let mut world = World::new(1, LOSSY, opening);
    for _ in 0..30 {
        world.join(buddy("Dummy"));
    }
    world.until("the round starts", 20, |world| world.alive().all(|pc| pc.room.round().is_some()));
    for second in 0..12 {
        world.wires.sent_bytes.clear();
        world.run(ms(1000));
        let kbits = |pc: usize| world.wires.sent_bytes[&address(pc)] * 8 / 1000;
        let (host, guest) = (kbits(0), (1..=30).map(kbits).max().unwrap());
        let behind = world.pcs[0].room.round().unwrap().step()
            - world.alive().map(|pc| pc.room.round().unwrap().step()).min().unwrap();
        println!("second {second}: host {host} kbit, busiest guest {guest} kbit, last guest {behind} steps behind");
        assert!(!world.pcs[0].results.is_empty() || host <= 800 && guest <= 30 && behind <= 40);
    }
    world.gamemaster(0).end_round();
    assert_eq!(world.finish_round(1).seats.len(), 30);
}

#[test]
fn thirty_walkers_keep_to_the_limits_on_traffic() {
    fill_room(headless(toy::stage(2000, 10), 30, Some(1)));
}

fn fill_room_of<G: coinbox::play::Game>() {
    fill_room(headless(shipped_stage::<G>(), 30, Some(1)));
}

#[test]
fn thirty_hard_maze_bots_keep_to_the_limits_on_traffic() {
    fill_room_of::<coinbox::games::maze::Race>();
}

#[test]
fn thirty_hard_worm_bots_keep_to_the_limits_on_traffic() {
    fill_room_of::<coinbox::games::worms::Worms>();
}

/// The latecomer is sent the round so far, and the host dies in the middle of a round.
fn weather_a_storm<G: coinbox::play::Game>() {
    let mut world = World::new(1, FOUL, headless(shipped_stage::<G>(), 3, None));
    for name in ["Ann", "Bob", "Cy"] {
        world.join(buddy(name));
    }
    let has_played = |pc: &Pc| pc.room.round().is_some_and(|round| round.step() > 320);
    world.until("the round is under way", 60, |world| has_played(&world.pcs[0]));
    let late = world.join(buddy("Late"));
    world.until("the latecomer watches", 60, |world| has_played(&world.pcs[late]));
    world.run(ms(1000));
    let round = world.pcs[0].room.lobby().state.rounds_played + 1;
    world.pcs[0].dead = true;
    world.until("the round is under way again", 30, |world| {
        world.alive().all(|pc| pc.room.lobby().state.term == 1 && has_played(pc) && !pc.room.is_paused())
    });
    let heir = (1..=late).find(|&pc| world.pcs[pc].room.is_host()).unwrap();
    world.gamemaster(heir).end_round();
    assert!(world.finish_round(round).summary.ticks > 0);
    assert!(world.pcs.iter().flat_map(|pc| &pc.lines).all(|line| !line.contains("differed")));
}

#[test]
fn the_real_games_weather_a_storm() {
    weather_a_storm::<coinbox::games::maze::Race>();
    weather_a_storm::<coinbox::games::worms::Worms>();
}
