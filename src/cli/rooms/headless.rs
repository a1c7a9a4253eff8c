//! The loop of a room with no window, and what it prints.

use std::time::Instant;

use serde_json::json;

use crate::app::rooms::save_mismatch;
use crate::launch::Printer;
use crate::net::{Ending, Happening, Line, RoundResult, Status};
use crate::platform::interrupt;
use crate::platform::network::RoomSocket;
use crate::store::Disk;

fn print_round(printer: Printer, result: &RoundResult) {
    printer.event(&json!({
        "event": "round",
        "round": result.number,
        "players": result.chairs.len(),
        "ticks": result.summary.ticks,
        "checksum": format!("{:016x}", result.summary.checksum),
        "winner": result.winner(),
    }));
}

fn print_change(printer: Printer, station: &RoomSocket, before: &Status) {
    let room = &station.room;
    match room.status() {
        Status::Waiting { phrase } => {
            printer.say(format_args!("Waiting for the gamemaster to let you in. The check phrase is {phrase}."));
        }
        Status::In if room.is_host() => {
            printer.event(&json!({"event": "takeover"}));
            if let Some(code) = room.code() {
                printer.say(format_args!("The room is on port {} now. Its code is {code}", station.address().port()));
            }
        }
        Status::In if *before == Status::Searching => printer.say("In touch again."),
        Status::Searching => printer.say("The host has fallen silent."),
        Status::In | Status::Calling | Status::Over(_) => {}
    }
}

/// Runs until the room is over. Ctrl-C, if it is watched for, closes a room that this PC opened, and leaves any other.
/// `each_turn` is for whatever else has news to print.
pub fn run(station: &mut RoomSocket, disk: &dyn Disk, printer: Printer, mut each_turn: impl FnMut()) -> Ending {
    let (opened_it, mut status) = (station.room.is_host(), station.room.status());
    loop {
        let now = Instant::now();
        station.receive(now);
        match interrupt::has_come() {
            true if opened_it => station.room.close(now),
            true => station.room.leave(now),
            false => {}
        }
        station.flush(now);
        if station.room.status() != status {
            print_change(printer, station, &status);
            status = station.room.status();
        }
        while let Some(happening) = station.room.next_happening() {
            match happening {
                Happening::Line(Line { speaker: Some(who), text }) => {
                    printer.say(format_args!("<{}> {text}", who.name))
                }
                Happening::Line(line) => printer.say(line.text),
                Happening::RoundOver(result) => print_round(printer, &result),
                Happening::Mismatch { replay } => printer.say(save_mismatch(disk, &replay)),
            }
        }
        each_turn();
        // A host stays until its goodbyes have arrived, or its guests would think it lost.
        if let Status::Over(ending) = status
            && (station.room.is_done() || !opened_it && ending != Ending::Closed)
        {
            print_standings(station, printer);
            return ending;
        }
        station.wait();
    }
}

fn print_standings(station: &RoomSocket, printer: Printer) {
    let lobby = station.room.lobby();
    if lobby.head.rounds_scored > 0 {
        printer.say("Standings:");
        for player in lobby.standings() {
            printer.say(format_args!("{:>6}  {}", player.points, player.info.name));
        }
    }
}
