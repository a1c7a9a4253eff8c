//! Joining by an invite, in the lab of `tools/nat-lab`: homes behind routers, a DHT, STUN and TURN, and no route out.
//! Each scenario of `internet.py` checks itself. They need root, nftables, coturn and python3-libtorrent.

use std::process::Command;

use crate::process::COINBOX;

fn scenario(name: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/net/internet.py");
    let output = Command::new(script).args([COINBOX, name]).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{printed}");
    println!("{printed}");
}

#[test]
#[ignore = "needs root"]
fn every_pair_of_homes_joins_with_no_relay() {
    scenario("pairs");
}

#[test]
#[ignore = "needs root"]
fn a_symmetric_router_needs_ipv6_an_opened_port_or_the_relay_and_is_named_without_them() {
    scenario("symmetric");
    scenario("ipv6");
    scenario("nat_pmp");
}

#[test]
#[ignore = "needs root"]
fn eight_homes_finish_a_match_through_a_takeover_and_the_invite_still_works() {
    scenario("takeover");
}

#[test]
#[ignore = "needs root"]
fn a_room_is_found_after_its_mapping_is_forgotten_and_its_address_changes() {
    scenario("moving");
}

#[test]
#[ignore = "needs root"]
fn outside_servers_hear_nothing_before_the_choice_or_after_the_end() {
    scenario("silence");
}

#[test]
#[ignore = "needs root and an X server"]
fn a_link_opens_a_window_on_a_friends_cave() {
    scenario("cave");
}
