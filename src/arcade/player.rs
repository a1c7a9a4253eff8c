//! The screens for who is seated, and for one player's name, colour, shape and steering.

use super::rebind::Rebind;
use super::seats::device_name;
use crate::controls::Device;
use crate::gfx::{Canvas, Colour, Rect};
use crate::play::{SEAT_COLOURS, are_alike, colour_name, seat_colour};
use crate::prefs::{PLAYERS, Profile, Setting, Steering};
use crate::sim::{Name, PlayerInfo, Rgb, Shape};
use crate::ui::{
    Context, Page, Row, RowAction, TextEntry, Transition, action_row, badge, colour_of, cycle_index, link_row, theme,
};

const CHANNEL: Setting = Setting::number("", "", "", 0..=255, 0).in_steps_of(5);

/// Whether people may give up their seats, as they may not during a round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seating {
    Open,
    Fixed,
}

/// The row that leads to [`players_page`].
pub fn players_row(cx: &Context) -> Row<RowAction> {
    link_row("Players", |_| players_page())
        .with_value(cx.party.members.len())
        .with_help("Names, colours, shapes, steering and buttons.")
}

pub fn players_page() -> Page {
    Page::new("Players", |cx| {
        let count = cx.party.members.len() as i32;
        let resize = action_row(PLAYERS.label, move |way, cx| {
            cx.prefs.set(&PLAYERS, PLAYERS.stepped(count, way));
            cx.party.resize(cx.prefs.get(&PLAYERS) as usize, &cx.controls);
        });
        let members = cx.party.members.iter().zip(cx.players()).map(|(&member, player)| {
            let row = link_row(&*player.name, move |_| player_page(member.player, Seating::Open))
                .with_value(device_name(member.device, cx));
            row.coloured(colour_of(&player).visible()).with_help("Change this player.")
        });
        std::iter::once(resize.with_adjustable_value(count).with_help(PLAYERS.help)).chain(members).collect()
    })
}

/// `index` is among the preferences' players.
pub fn player_page(index: usize, seating: Seating) -> Page {
    Page::new(format!("Player {}", index + 1), move |cx| rows(index, seating, cx))
        .with_sidebar(move |canvas, area, cx| portrait(canvas, area, &shown(index, cx)))
}

/// A player as they are seated, which is in another colour than their own if that is taken.
fn shown(index: usize, cx: &Context) -> PlayerInfo {
    let mut seated = cx.party.members.iter().zip(cx.players());
    seated
        .find(|(member, _)| member.player == index)
        .map_or_else(|| cx.prefs.players[index].info(), |(_, player)| player)
}

/// Whether somebody else on the couch or in the room has a colour like this.
fn is_taken(colour: Rgb, index: usize, cx: &Context) -> bool {
    let others = cx.party.members.iter().zip(cx.players()).filter(|(member, _)| member.player != index);
    others.map(|(_, player)| player.colour).chain(cx.room_colours.iter().copied()).any(|other| are_alike(other, colour))
}

/// Gives a player the next colour that nobody else has, or the one before if `way` is negative.
pub(super) fn cycle_colour(index: usize, way: i32, cx: &mut Context) {
    let colour = shown(index, cx).colour;
    let now = (0..SEAT_COLOURS).find(|&seat| seat_colour(seat) == colour).unwrap_or(SEAT_COLOURS - 1);
    let onward = std::iter::successors(Some(now), |&seat| Some(cycle_index(seat, way, SEAT_COLOURS)));
    let free = onward.skip(1).take(SEAT_COLOURS).map(seat_colour).find(|&colour| !is_taken(colour, index, cx));
    cx.prefs.players[index].colour = free.unwrap_or(colour);
}

fn colour_row(index: usize, cx: &Context) -> Row<RowAction> {
    let colour = shown(index, cx).colour;
    action_row("Colour", move |way, cx| cycle_colour(index, way, cx))
        .with_adjustable_value(colour_name(colour).unwrap_or("your own"))
        .coloured(Colour::from(colour).visible())
        .with_help("The colours that others have are skipped.")
}

/// The page on which any colour is mixed from red, green and blue.
fn mixing_page(index: usize) -> Page {
    let rows = move |cx: &Context| {
        let colour = cx.prefs.players[index].colour;
        let help = match is_taken(colour, index, cx) {
            true => "Somebody else has a colour like this, so one of you will be given another.",
            false => "Hold left or right to run through it.",
        };
        let row = |(channel, label): (usize, &str)| {
            let mix = action_row(label, move |way, cx| {
                cx.prefs.players[index].colour[channel] = CHANNEL.stepped(colour[channel].into(), way) as u8;
            });
            mix.with_adjustable_value(colour[channel]).with_help(help)
        };
        ["Red", "Green", "Blue"].into_iter().enumerate().map(row).collect()
    };
    Page::new("Mix a colour", rows)
        .with_sidebar(move |canvas, area, cx| portrait(canvas, area, &cx.prefs.players[index].info()))
}

fn rows(index: usize, seating: Seating, cx: &Context) -> Vec<Row<RowAction>> {
    let player = &cx.prefs.players[index];
    let change = |label: &str, change: fn(&mut Profile, i32)| {
        action_row(label, move |way, cx| change(&mut cx.prefs.players[index], way))
    };
    let name = link_row("Name", move |cx| {
        TextEntry::new("Your name", &cx.prefs.players[index].name, Name::MAX_LETTERS, move |text, cx| {
            cx.prefs.players[index].name =
                if text.is_empty() { Profile::default_for_seat(index).name } else { Name::new(text) };
            Transition::Pop
        })
    });
    let mut rows = vec![
        name.with_value(&player.name).with_help("Type it, or pick its letters with a pad."),
        colour_row(index, cx),
        link_row("Mix a colour", move |_| mixing_page(index)).with_help("Make your own from red, green and blue."),
    ];
    let shape = change("Shape", |player, way| {
        player.shape = Shape::ALL[cycle_index(player.shape as usize, way, Shape::ALL.len())]
    });
    rows.push(
        shape
            .with_adjustable_value(Profile::SHAPE_NAMES[player.shape as usize])
            .with_help("It tells you apart where colour does not."),
    );
    let steering = change("Steering", |player, way| {
        player.steering = Steering::ALL[cycle_index(player.steering as usize, way, Steering::ALL.len())]
    });
    let (style, help) = match player.steering {
        Steering::Literal => ("point the way", "In Maze Race and Q War, hold the way that you want to go."),
        Steering::Clockwise => ("like a car", "In Maze Race and Q War, left and right turn; up and down change speed."),
        Steering::Stick => ("by the stick", "In Maze Race, follow a stick to any angle, as fast as it is pushed."),
    };
    rows.push(steering.with_adjustable_value(style).with_help(help));
    let member = cx.party.members.iter().find(|member| member.player == index);
    let device = member.map_or(Device::Keys(index), |member| member.device);
    rows.push(
        link_row("Buttons", move |_| Rebind::new(device))
            .with_value(device_name(device, cx))
            .with_help("Choose what each key or button does."),
    );
    let handicap = change(Profile::HANDICAP.label, |player, way| {
        player.handicap = Profile::HANDICAP.stepped(player.handicap.into(), way) as u8;
    });
    let percent = Profile::HANDICAP.format_value(player.handicap.into());
    rows.push(handicap.with_adjustable_value(percent).with_help(Profile::HANDICAP.help));
    if seating == Seating::Open && member.is_some() && cx.party.members.len() > 1 {
        let leave: RowAction = Box::new(move |_, cx| {
            cx.party.members.retain(|member| member.player != index);
            Transition::Pop
        });
        rows.push(Row::new(leave, "Leave the game").with_help("Give up this seat."));
    }
    rows
}

fn portrait(canvas: &mut Canvas, area: Rect, player: &PlayerInfo) {
    let (top, name) = area.split_bottom(40);
    badge::emblem(canvas, player, top.centre().into(), 44.0);
    let style = theme::LABEL.coloured(colour_of(player).visible()).centred();
    canvas.label(name, &player.name, style.sized(if style.width(&player.name) * 2 <= name.w { 2 } else { 1 }));
}
