//! The peer link on its own.

use std::net::SocketAddr;
use std::time::Duration;

use coinbox::net::transport::*;
use coinbox::sim::Rng;
use proptest::prelude::*;

use crate::world::*;

const TEST: Protocol = Protocol { name: "test", max_bytes_from_client: 100, max_bytes_from_server: 4 << 20 };

/// Link 0 listens, and link 1 calls it.
struct Pair {
    wires: Wires,
    links: [Transport; 2],
    events: [Vec<Event>; 2],
    /// Every datagram sent, with the link that sent it.
    tapped: Vec<(usize, Vec<u8>)>,
}

impl Pair {
    fn new(seed: u64, weather: Weather) -> Self {
        let wires = Wires::new(seed, weather);
        let mut links = [Transport::new(wires.now, TEST), Transport::new(wires.now, TEST)];
        links[0].listen(wires.now, CODE.parse().ok());
        Self { wires, links, events: Default::default(), tapped: Vec::new() }
    }

    fn frame(&mut self) {
        self.wires.now += FRAME;
        while let Some((from, to, datagram)) = self.wires.arrival() {
            self.links[usize::from(to == address(1))].handle_datagram(self.wires.now, from, &datagram);
        }
        for (index, link) in self.links.iter_mut().enumerate() {
            link.flush(self.wires.now);
            self.events[index].extend(std::iter::from_fn(|| link.poll_event()));
            while let Some((to, datagram)) = link.poll_transmit() {
                self.tapped.push((index, datagram.clone()));
                self.wires.send(address(index), to, datagram);
            }
        }
    }

    fn until(&mut self, holds: impl Fn(&[Vec<Event>; 2]) -> bool) -> Duration {
        let began = self.wires.now;
        while !holds(&self.events) {
            assert!(self.wires.now - began < Duration::from_secs(60), "stuck");
            self.frame();
        }
        self.wires.now - began
    }

    fn call(&mut self, code: Option<&str>, key: Option<PublicKey>) -> Result<[(PeerId, PeerInfo); 2], ConnectError> {
        self.events = Default::default();
        let callee = ConnectOptions { addresses: vec![address(0)], code: code.map(|code| code.parse().unwrap()), key };
        self.links[1].connect(self.wires.now, callee);
        self.until(|events| {
            events[1].iter().any(|event| matches!(event, Event::Connected(..) | Event::ConnectFailed(_)))
        });
        match std::mem::take(&mut self.events).map(|mut events| events.pop()) {
            [Some(Event::Connected(a, one)), Some(Event::Connected(b, other))] => Ok([(a, one), (b, other)]),
            [None, Some(Event::ConnectFailed(failure))] => Err(failure),
            events => panic!("{events:?}"),
        }
    }

    fn time_to_send(&mut self, bytes: usize) -> Duration {
        let [(guest, _), _] = self.call(Some(CODE), None).unwrap();
        self.links[0].send(guest, Channel::Bulk, &vec![7; bytes]);
        let time = self.until(|events| !events[1].is_empty());
        assert!(matches!(&self.events[1][0], Event::Message(_, message) if *message == vec![7; bytes]));
        time
    }
}

#[test]
fn messages_arrive_whole_once_and_in_order_in_foul_weather() {
    for seed in 0..8 {
        let (mut pair, mut random) = (Pair::new(seed, FOUL), Rng::new(seed));
        let [(guest, _), (host, _)] = pair.call(Some(CODE), None).unwrap();
        let sent = Vec::from_iter((0..60).map(|n| vec![n; [0, 1, 996, 997, 9000][random.below(5) as usize]]));
        for message in &sent {
            pair.links[0].send(guest, Channel::Control, message);
            pair.frame();
        }
        pair.until(|events| events[1].len() >= sent.len());
        assert_eq!(pair.events[1], Vec::from_iter(sent.into_iter().map(|message| Event::Message(host, message))));
    }
}

#[test]
fn a_megabyte_crosses_a_lossy_link_in_under_four_seconds() {
    for seed in 0..5 {
        let time = Pair::new(seed, LOSSY).time_to_send(1 << 20);
        assert!(time < ms(4000), "{time:?}");
    }
}

#[test]
fn a_sender_slows_to_what_a_thin_line_carries() {
    let mut pair = Pair::new(1, Weather { kbits: 500, ..FAIR });
    let time = pair.time_to_send(500_000);
    assert!(time < ms(11_000), "{time:?} for what takes 8.5 s at best");
    assert!(pair.wires.sent_bytes[&address(0)] < 650_000, "{:?}", pair.wires.sent_bytes);
}

#[test]
fn talk_overtakes_bulk() {
    let mut pair = Pair::new(1, LOSSY);
    let [(guest, _), (host, _)] = pair.call(Some(CODE), None).unwrap();
    pair.links[0].send(guest, Channel::Bulk, &vec![0; 2 << 20]);
    (0..50).for_each(|_| pair.frame());
    pair.links[0].send(guest, Channel::Control, b"hello");
    assert!(pair.until(|events| !events[1].is_empty()) < ms(400));
    assert_eq!(pair.events[1][0], Event::Message(host, b"hello".to_vec()));
}

#[test]
fn with_no_code_both_sides_see_one_phrase_and_each_others_keys() {
    let mut pair = Pair::new(1, FAIR);
    let [(_, at_host), (_, at_guest)] = pair.call(None, None).unwrap();
    assert_eq!((at_host.key, at_guest.key), (pair.links[1].key(), pair.links[0].key()));
    assert_eq!((&at_host.check_number, at_host.knew_code), (&at_guest.check_number, false));
    assert_ne!(pair.call(None, None).unwrap()[0].1.check_number, at_host.check_number);
}

#[test]
fn a_callee_with_another_key_is_an_impostor() {
    assert_eq!(Pair::new(1, FAIR).call(None, Some([9; 32])).unwrap_err(), ConnectError::Impostor);
}

#[test]
fn guesses_are_rationed_after_the_first_five() {
    let mut pair = Pair::new(1, Weather { double_percent: 100, ..FAIR });
    for guess in 0..5 {
        assert_eq!(pair.call(Some(&format!("guess {guess}")), None).unwrap_err(), ConnectError::WrongCode);
    }
    assert!(matches!(pair.call(Some(CODE), None), Err(ConnectError::TooManyGuesses(9 | 10))));
    pair.wires.now += Duration::from_secs(10);
    assert!(pair.call(Some("PLUM-FOX"), None).unwrap()[0].1.knew_code);
}

#[test]
fn nothing_readable_crosses_the_wire_and_nothing_can_be_replayed_or_altered() {
    let mut pair = Pair::new(1, FAIR);
    let [(guest, _), (host, _)] = pair.call(Some(CODE), None).unwrap();
    pair.links[1].send_unreliable(host, b"secret words");
    pair.until(|events| !events[0].is_empty());
    let now = pair.wires.now;
    for (_, datagram) in pair.tapped.clone().into_iter().filter(|(sender, _)| *sender == 1) {
        assert!(!datagram.windows(4).any(|part| part == b"secr" || part == b"plum"));
        pair.links[0].handle_datagram(now, address(1), &datagram);
        for index in 0..datagram.len() {
            let mut altered = datagram.clone();
            altered[index] ^= 0x10;
            pair.links[0].handle_datagram(now, address(1), &altered);
        }
    }
    (0..20).for_each(|_| pair.frame());
    assert_eq!(pair.events[0], [Event::Unreliable(guest, b"secret words".to_vec())]);
}

#[test]
fn a_message_above_the_limit_ends_the_conversation() {
    let mut pair = Pair::new(1, FAIR);
    let [(guest, _), (host, _)] = pair.call(Some(CODE), None).unwrap();
    pair.links[1].send(host, Channel::Control, &[0; 101]);
    pair.until(|events| !events[0].is_empty());
    assert_eq!(pair.events[0], [Event::Disconnected(guest)]);
}

#[test]
fn another_version_and_another_service_are_named() {
    let mut pair = Pair::new(1, FAIR);
    let (now, callee) = (pair.wires.now, ConnectOptions { addresses: vec![address(0)], ..ConnectOptions::default() });
    pair.links[1].connect(now, callee.clone());
    pair.links[1].flush(now);
    // The version follows the seven letters of the magic word.
    let (_, mut knock) = pair.links[1].poll_transmit().unwrap();
    knock[7] = 99;
    pair.links[0].handle_datagram(now, address(1), &knock);
    let (_, mut answer) = pair.links[0].poll_transmit().unwrap();
    answer[7] = 99;
    pair.links[1].handle_datagram(now, address(0), &answer);
    assert_eq!(pair.links[1].poll_event(), Some(Event::ConnectFailed(ConnectError::OtherVersion(99))));

    pair.links[1] = Transport::new(now, Protocol { name: "board", ..TEST });
    assert_eq!(pair.call(None, None).unwrap_err(), ConnectError::OtherProtocol);
}

#[test]
fn a_call_whose_last_step_is_lost_is_made_again() {
    let mut pair = Pair::new(1, FAIR);
    pair.links[1].connect(pair.wires.now, ConnectOptions { addresses: vec![address(0)], ..ConnectOptions::default() });
    pair.until(|events| !events[0].is_empty());
    let now = pair.wires.now;
    pair.wires = Wires::new(1, Weather { loss_percent: 100, ..FAIR });
    pair.wires.now = now;
    // The host has given the attempt up by then, and the caller tries once more.
    (0..600).for_each(|_| pair.frame());
    pair.wires.weather = FAIR;
    pair.until(|events| !events[1].is_empty());
    assert!(matches!(pair.events[1][0], Event::Connected(..)));
}

#[test]
fn silence_is_no_answer_within_five_seconds() {
    let mut pair = Pair::new(1, Weather { loss_percent: 100, ..FAIR });
    let began = pair.wires.now;
    assert_eq!(pair.call(None, None).unwrap_err(), ConnectError::NoAnswer);
    assert!(pair.wires.now - began < ms(4500));
}

#[test]
fn no_datagram_from_a_stranger_draws_a_larger_reply_or_makes_a_peer() {
    let mut pair = Pair::new(1, FAIR);
    pair.call(Some(CODE), None).unwrap();
    let (now, real) = (pair.wires.now, std::mem::take(&mut pair.tapped));
    let host = std::cell::RefCell::new(&mut pair.links[0]);
    let config = ProptestConfig {
        cases: 5000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let damage = prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..4);
    proptest!(config, |(pick in 0..real.len(), length in 0..1200usize, keep_length: bool, damage in damage, port: u16)| {
        let mut datagram = real[pick].1.clone();
        for (place, byte) in damage {
            *place.get_mut(&mut datagram) = byte;
        }
        if !keep_length {
            datagram.resize(length, 0);
        }
        let mut host = host.borrow_mut();
        host.handle_datagram(now, SocketAddr::new(address(9).ip(), port), &datagram);
        prop_assert!(std::iter::from_fn(|| host.poll_transmit()).map(|(_, reply)| reply.len()).sum::<usize>() <= datagram.len());
        prop_assert_eq!(host.poll_event(), None);
    });
}
