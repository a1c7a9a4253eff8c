//! What a room holds after many rounds: no more than after a few.

use crate::toy;
use crate::world::*;

#[test]
fn a_room_does_not_grow_from_round_to_round() {
    let mut world = World::new(1, LOSSY, headless(toy::stage(100, 10), 3, None));
    ["Ann", "Bob", "Cy"].into_iter().for_each(|name| _ = world.join(buddy(name)));
    let mut play = |rounds: u32| {
        for _ in 0..rounds {
            world.until("a round ends", 60, |world| world.pcs.iter().all(|pc| !pc.results.is_empty()));
            world.pcs.iter_mut().for_each(|pc| (pc.lines, pc.results, pc.matches) = Default::default());
        }
    };
    play(40);
    let grown = allocation_counter::measure(|| play(400)).bytes_current;
    assert!(grown < 2000, "{grown} bytes more after 400 rounds");
}
