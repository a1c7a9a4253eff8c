//! The loop of a room with no window, and what it prints.

use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use crate::app::rooms::{LevelLoader, RoomSocket, save_mismatch};
use crate::arcade::suspended;
use crate::launch::{Printer, print_error};
use crate::net::rendezvous::Announcer;
use crate::net::{ChatLine, Checkpoint, CloseReason, RoomEvent, RoomStatus};
use crate::platform::interrupt;
use crate::store::Disk;

/// Runs until the room is over. Ctrl-C, if it is watched for, closes a room that this PC opened, and leaves any other.
/// `each_frame` is for whatever else has something to print, or to change in the room.
pub fn run(
    socket: &mut RoomSocket,
    disk: &Arc<dyn Disk>,
    printer: Printer,
    mut each_frame: impl FnMut(&mut RoomSocket),
) -> CloseReason {
    let opened_here = socket.room.is_host();
    let mut status = socket.room.status();
    let mut loader = LevelLoader::default();
    let mut announcer = Announcer::default();
    loop {
        let now = Instant::now();
        socket.receive(now);
        match interrupt::has_come() {
            true if opened_here => socket.room.close(now),
            true => socket.room.leave(now),
            false => {}
        }
        if let Err(error) = loader.update(&mut socket.room, now) {
            print_error(error);
        }
        socket.room.advance_headless(now);
        socket.flush(now);
        if socket.room.status() != status {
            print_change(socket, &status, printer);
            status = socket.room.status();
        }
        while let Some(event) = socket.room.poll_event() {
            handle_event(event, socket, &**disk, printer);
        }
        if let (Some(invitation), Some(publication)) = (socket.room.invitation(), socket.publication())
            && let Some(announcement) = announcer.update(invitation.invite, publication)
        {
            printer.announce(&announcement);
        }
        each_frame(socket);
        // A host stays until its goodbyes have arrived, or its guests would think it lost.
        if let RoomStatus::Over(reason) = status
            && (socket.room.is_done() || !opened_here && reason != CloseReason::Closed)
        {
            print_standings(socket, printer);
            return reason;
        }
        socket.wait();
    }
}

fn handle_event(event: RoomEvent, socket: &RoomSocket, disk: &dyn Disk, printer: Printer) {
    match event {
        RoomEvent::Chat(ChatLine { speaker: Some(who), text }) => printer.say(format_args!("<{}> {text}", who.name)),
        RoomEvent::Chat(line) => printer.say(line.text),
        RoomEvent::RoundOver(result) => printer.event(&json!({
            "event": "round",
            "round": result.number,
            "level": result.level,
            "players": result.seats.len(),
            "ticks": result.summary.ticks,
            "checksum": format!("{:016x}", result.summary.checksum),
            "winner": result.winner(),
        })),
        RoomEvent::MatchOver { winner } => printer.event(&json!({"event": "match", "winner": winner})),
        RoomEvent::TookOver { tick } => {
            printer.event(&json!({"event": "takeover", "tick": tick}));
            if socket.has_lapsed_invite() {
                printer.say("The invite no longer works, since this PC joined by an address.");
            }
            if let Some(code) = socket.room.code() {
                printer.say(format_args!("The room is on port {} now. Its code is {code}", socket.address().port()));
            }
        }
        RoomEvent::Checkpoint(Checkpoint { game, seed, replay }) => {
            if let Err(error) = suspended::save(disk, &game, seed, replay.as_deref()) {
                print_error(error);
            }
        }
        RoomEvent::Mismatch { replay } => printer.say(save_mismatch(disk, &replay)),
    }
}

fn print_change(socket: &RoomSocket, before: &RoomStatus, printer: Printer) {
    let room = &socket.room;
    match room.status() {
        RoomStatus::Waiting { check_number } => {
            printer.say(format_args!("Waiting for the gamemaster to let you in. The check number is {check_number}."));
        }
        RoomStatus::Joined if room.is_host() => {}
        RoomStatus::Joined if *before == RoomStatus::Reconnecting => printer.say("In touch again."),
        RoomStatus::Reconnecting => {
            printer.say(format_args!("Waiting for {}.", room.lobby().name_of(room.lobby().state.host)))
        }
        RoomStatus::Joined | RoomStatus::Connecting | RoomStatus::Over(_) => {}
    }
}

fn print_standings(socket: &RoomSocket, printer: Printer) {
    let lobby = socket.room.lobby();
    if lobby.state.director.rounds_scored() > 0 {
        printer.say("Standings:");
        for (player, score) in lobby.standings() {
            printer.say(format_args!("{:>6}  {}", score.points, player.name));
        }
    }
}
