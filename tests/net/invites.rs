//! Invites as people pass them on, and what a card from the DHT can make a PC send.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use coinbox::net::rendezvous::*;
use coinbox::net::transport::ConnectError;
use coinbox::net::*;
use coinbox::sim::Rng;

use crate::world::{Room, *};

/// An invite that is the same in every run.
fn invite(seed: u64) -> Invite {
    postcard::from_bytes(&Rng::new(seed).bits().to_le_bytes()).unwrap()
}

#[test]
fn case_separators_and_text_around_an_invite_make_no_difference() {
    for invite in (0..200).map(invite) {
        let words = invite.to_string();
        for text in [
            invite.link(),
            format!("<{}/>", invite.link().to_uppercase()),
            words.replace('-', " \u{2013} "),
            words.replace('-', ""),
            format!("Hi Ann,\r\nthe invite is \u{201c}{}\u{201d}. See you at 8!", words.replace('-', ",\u{a0}")),
            format!("music map: {} and bring cake", invite.link()),
        ] {
            assert_eq!((text.parse(), Invite::is_meant_by(&text)), (Ok(invite), true), "{text}");
        }
    }
    assert!(["192.168.1.20", "red-fox.example:5000", "localhost", ""].iter().all(|text| !Invite::is_meant_by(text)));
}

#[test]
fn a_mistyped_word_is_named() {
    for (index, invite) in (0..64).map(invite).enumerate() {
        let mut words = Vec::from_iter(invite.to_string().split('-').map(str::to_owned));
        let right = words[index % 8].clone();
        words[index % 8].insert(1, 'x');
        let error = format!("join me: {} now", words.join(" ")).parse::<Invite>().unwrap_err().to_string();
        assert_eq!(error, format!("word {}, {:?}, is mistyped; is it {right:?}?", index % 8 + 1, words[index % 8]));
    }
    assert_eq!("plum fox zebra".parse::<Invite>(), Err(InviteError::TooFew(3)));
}

#[test]
fn an_invite_lets_a_guest_in_beside_the_code_and_through_a_takeover_until_it_is_withdrawn() {
    let mut world = World::of_people(FAIR, 100, &["Ann"]);
    world.gamemaster(0).set_invitation(Some(Invitation { invite: invite(1), relay: None }));
    world.settle();
    world.act(0, Room::leave);
    world.until("Ann hosts", 3, |world| world.hosts() == [1]);
    let outcome = |world: &mut World, name: &str, code: Option<Code>| {
        let pc = world.join(JoinConfig { addresses: vec![address(1)], code, ..person(name) });
        world.until("the call is answered", 5, |world| world.status(pc) != RoomStatus::Connecting);
        world.status(pc)
    };
    let wrong = RoomStatus::Over(CloseReason::Failed(ConnectError::WrongInvite));
    assert_eq!(outcome(&mut world, "Bob", Some(invite(1).code())), RoomStatus::Joined);
    assert_eq!(outcome(&mut world, "Cy", CODE.parse().ok()), RoomStatus::Joined);
    assert_eq!(outcome(&mut world, "Di", Some(invite(2).code())), wrong);
    world.gamemaster(1).set_invitation(None);
    assert_eq!(outcome(&mut world, "Di", Some(invite(1).code())), wrong);
}

#[test]
fn cards_draw_only_a_few_small_packets_to_any_address_and_junk_draws_none() {
    let keys = SlotKeys::derive(invite(1).slot());
    let (mut rendezvous, mut now, mut rng) =
        (Rendezvous::new(keys.clone(), Servers::default()), Instant::now(), Rng::new(1));
    let mut sent: BTreeMap<IpAddr, usize> = BTreeMap::new();
    for sequence in 0..6000 {
        let ips = ["198.51.100.7", "198.51.100.7", "127.0.0.1", "224.0.0.1", "255.255.255.255", "ff02::1"];
        let candidates = ips.map(|ip| (Way::Forwarded, SocketAddr::new(ip.parse().unwrap(), rng.bits() as u16))).into();
        let card = Card { id: rng.bits().to_le_bytes(), nat: Nat::Cone, candidates };
        let junk = Vec::from_iter((0..rng.below(200)).map(|_| rng.bits() as u8));
        for value in
            [keys.seal(&HostCard { card, protocol: Text::new("room"), term: 0 }), keys.seal(&junk), junk.clone()]
        {
            rendezvous.handle_reply(now, ItemName::Host, DhtReply::Copy { value: value.clone(), sequence });
            rendezvous.handle_reply(now, ItemName::Guests, DhtReply::Copy { value, sequence });
        }
        assert_eq!(rendezvous.handle_datagram(now, address(9), &junk), Arrival::ForTransport);
        now += ms(10);
        rendezvous.update(now, Goal::Find);
        while let Some(datagram) = rendezvous.poll_datagram() {
            assert!(datagram.bytes.len() <= 26);
            *sent.entry(datagram.to.ip()).or_default() += 1;
        }
    }
    assert!(matches!(Vec::from_iter(sent.values())[..], [&(1..=42)]), "{sent:?} in a minute");
}
