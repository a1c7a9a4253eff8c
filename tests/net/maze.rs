//! A Party race in a room.

use coinbox::games::maze::Race;
use coinbox::maze_image::SHIPPED;
use coinbox::play::Stage;
use coinbox::sim::Skill;

use crate::world::*;

fn party_stage() -> Stage<Race> {
    let maze = SHIPPED.iter().find(|maze| maze.title == "Dragon's Lair").unwrap();
    maze.stage().unwrap().with_rules(Some("party")).unwrap()
}

#[test]
fn a_room_of_thirty_agrees_on_a_party_race_under_loss() {
    let mut world = World::new(1, LOSSY, headless(party_stage(), 30, Some(1)));
    for guest in 0..30 {
        world.join(buddy(&format!("Guest {guest}")));
    }
    let result = world.finish_round(1);
    assert!(result.seats.len() == 30 && result.summary.finished());
    assert!(world.pcs.iter().all(|pc| pc.mismatches.is_empty()));
    assert!(world.pcs.iter().flat_map(|pc| &pc.lines).all(|line| !line.contains("differed")));
}

#[test]
fn a_bot_gives_up_its_seat_in_a_full_room_to_a_person() {
    let mut world = World::new(1, FAIR, opening(party_stage()));
    while world.gamemaster(0).add_bot(Skill::Easy) {}
    let members = world.pcs[0].room.lobby().members.len();
    let ann = world.join(person("Ann"));
    world.until("Ann is in", 10, |world| world.pcs[ann].room.level().is_some());
    let lobby = world.pcs[0].room.lobby();
    assert!(lobby.members.len() == members && lobby.members.iter().all(|member| !member.watching));
}
