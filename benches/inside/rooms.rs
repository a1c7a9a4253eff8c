//! What a room adds to a frame, for its host and for a guest who predicts across a round trip of 300 ms.
//! Sockets and drawing are left out.

use std::time::{Duration, Instant};

use anyhow::Result;
use coinbox::games::maze::Race;
use coinbox::games::qwar::Campaign;
use coinbox::games::worms::Worms;
use coinbox::play::Game;

use crate::world::{LOSSY, Typed, Weather, World, buddy, headless, shipped_stage};
use crate::{spread, timed};

pub const FAR: Weather = Weather { delay_ms: 145, ..LOSSY };

/// A host with no seat, who starts round after round, and guests whose bots play.
pub fn room<G: Game>(guests: u8) -> World {
    let mut world = World::new(5, FAR, headless(shipped_stage::<G>(), guests, None));
    for guest in 0..guests {
        world.join(buddy(&format!("Guest {guest}")));
    }
    world
}

pub fn time() -> Result<()> {
    play::<Race>(3);
    play::<Race>(30);
    play::<Worms>(3);
    play::<Worms>(30);
    play::<Campaign>(2);
    Ok(())
}

fn play<G: Game>(guests: u8) {
    let mut world = room::<G>(guests);
    world.until("a round starts", 60, |world| world.pcs[0].room.round().is_some());
    let (mut host, mut guest): (Vec<Duration>, Vec<Duration>) = Default::default();
    for _ in 0..3600 {
        world.wires.now += crate::desktop::FRAME;
        let (now, mut inboxes): (Instant, _) = (world.now(), vec![Vec::new(); world.pcs.len()]);
        while let Some((from, to, datagram)) = world.wires.arrival() {
            world
                .pcs
                .iter()
                .position(|pc| pc.address == to)
                .into_iter()
                .for_each(|pc| inboxes[pc].push((from, datagram.clone())));
        }
        for (index, (pc, inbox)) in world.pcs.iter_mut().zip(inboxes).enumerate() {
            let time = timed(|| {
                inbox.iter().for_each(|(from, datagram)| pc.room.handle_datagram(now, *from, datagram));
                pc.room.handle_events(now);
                pc.room.round_of::<G>().into_iter().for_each(|round| round.advance(now, &mut (), &mut ()));
                pc.room.flush(now);
                while pc.room.poll_event().is_some() {}
            });
            if index == 0 { &mut host } else { &mut guest }.push(time);
            while let Some((to, datagram)) = pc.room.poll_transmit() {
                world.wires.send(pc.address, to, datagram);
            }
        }
    }
    println!("{}, {guests} guests: host {}; guest {}", G::TITLE, spread(host), spread(guest));
}
