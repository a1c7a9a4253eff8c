//! Every message of a room, damaged inside the encryption, as a faulty peer would send it.

use coinbox::net::transport::{Channel, ConnectOptions, Event, PeerId, Protocol, PublicKey, Transport};
use coinbox::net::*;
use coinbox::play::{Game, Stage};
use coinbox::sim::Rng;
use proptest::prelude::*;

use crate::toy::{self, Walk};
use crate::world::*;

const ROOM: Protocol = Protocol { name: "room", max_bytes_from_client: 1 << 20, max_bytes_from_server: 1 << 20 };

/// Stands between a guest and the host, knows the code, and passes on what each says, more or less.
struct Garbler {
    /// Towards the guest, and towards the host.
    ends: [(Transport, Option<PeerId>); 2],
    host_key: PublicKey,
    random: Rng,
    percent: u32,
}

impl Garbler {
    fn garble(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        while !bytes.is_empty() && self.random.chance(self.percent, 100) {
            let place = self.random.below(bytes.len() as u32) as usize;
            match self.random.below(5) {
                0 => bytes.truncate(place),
                1 => bytes[0] = self.random.below(14) as u8,
                2 if bytes.len() < 900 => drop(bytes.splice(place..=place, [255, 255, 255, 255, 15])),
                3 => bytes[place] = self.random.below(4) as u8,
                _ => bytes[place] = self.random.bits() as u8,
            }
        }
        bytes
    }

    fn frame(&mut self, world: &mut World) {
        let now = world.now();
        for (end, pc) in [(0, 2), (1, 0)] {
            for (from, datagram) in world.strays.remove(&address(50 + end)).unwrap_or_default() {
                self.ends[end].0.handle_datagram(now, from, &datagram);
            }
            while let Some(event) = self.ends[end].0.poll_event() {
                match (event, self.ends[1 - end].1) {
                    (Event::Connected(peer, info), _) => {
                        self.ends[end].1 = Some(peer);
                        if end == 1 {
                            self.host_key = info.key;
                        }
                    }
                    (Event::Message(_, mut bytes), Some(other)) => {
                        if end == 0 {
                            sign_hello(&mut bytes, &self.host_key, &self.ends[1].0.key());
                        }
                        let bytes = self.garble(bytes);
                        self.ends[1 - end].0.send(other, Channel::Control, &bytes);
                    }
                    (Event::Unreliable(_, bytes), Some(other)) => {
                        let bytes = self.garble(bytes);
                        self.ends[1 - end].0.send_unreliable(other, &bytes);
                    }
                    _ => {}
                }
            }
            self.ends[end].0.flush(now);
            while let Some((_, datagram)) = self.ends[end].0.poll_transmit() {
                world.pcs[pc].room.handle_datagram(now, address(50 + end), &datagram);
            }
        }
    }
}

/// The host and an honest guest play on, whatever the third PC sends and is sent.
fn play_beside_a_garbler<G: Game>(stage: Stage<G>, seed: u64, percent: u32) {
    let mut world = World::new(seed, FAIR, headless(stage, 1, None));
    world.join(buddy("Honest"));
    let faulty = world.join(JoinConfig { addresses: vec![address(50)], ..buddy("Faulty") });
    let ends = [(); 2].map(|()| (Transport::new(world.now(), ROOM), None));
    let mut garbler = Garbler { ends, host_key: [0; 32], random: Rng::new(seed), percent: 0 };
    garbler.ends[0].0.listen(world.now(), CODE.parse().ok());
    garbler.ends[1]
        .0
        .connect(world.now(), ConnectOptions { addresses: vec![address(0)], code: CODE.parse().ok(), key: None });
    for frame in 0..900 {
        if frame == seed % 60 {
            garbler.percent = percent;
        }
        match frame % 250 {
            100 => world.act(faulty, |room, now| room.say(now, "hello")),
            130 => world.act(faulty, |room, now| room.set_party(now, party("Other", None))),
            200 => world.gamemaster(0).end_round(),
            _ => {}
        }
        world.frame();
        garbler.frame(&mut world);
        let room = &world.pcs[faulty].room;
        room.lobby().members.iter().for_each(|member| _ = (room.player_status(member, 0), room.lobby().standings()));
        assert!(room.lobby().members.len() <= MAX_MEMBERS);
    }
    assert!(world.pcs.iter().flat_map(|pc| &pc.lines).all(|line| !line.contains(char::is_control)));
    assert!(!world.pcs[1].results.is_empty() && world.pcs[0].results.starts_with(&world.pcs[1].results));
    assert_eq!((world.status(1), world.pcs[1].mismatches.len()), (RoomStatus::Joined, 0));
    assert!(seed % 60 < 40 || world.pcs[0].lines.contains(&"Faulty joined.".into()), "the garbler never got in");
}

fn cases(usual: u32) -> ProptestConfig {
    let cases = usual * storms();
    let rng_seed = proptest::test_runner::RngSeed::Fixed(5);
    ProptestConfig { cases, rng_seed, failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() }
}

#[test]
fn damaged_messages_harm_nobody_else() {
    proptest!(cases(60), |(seed: u64, percent in 2..40u32)| {
        play_beside_a_garbler::<Walk>(toy::stage(150, 3000), seed, percent);
    });
}

#[test]
fn damaged_messages_of_the_real_games_harm_nobody_else() {
    let stage = shipped_stage::<coinbox::games::maze::Race>();
    proptest!(cases(8), |(seed: u64, percent in 2..20u32)| play_beside_a_garbler(stage.clone(), seed, percent));
    let stage = shipped_stage::<coinbox::games::worms::Worms>();
    proptest!(cases(8), |(seed: u64, percent in 2..20u32)| play_beside_a_garbler(stage.clone(), seed, percent));
}
