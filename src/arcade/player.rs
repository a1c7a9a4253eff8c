//! The screens for who is seated, and for one player's name, colour, shape and steering.

use super::rebind::Rebind;
use super::seats::device_name;
use crate::controls::Device;
use crate::gfx::{Canvas, Colour, Rect};
use crate::play::seat_colour;
use crate::prefs::{PLAYERS, Profile, Setting, Steering};
use crate::sim::{Name, Shape};
use crate::ui::{
    Context, Page, Row, RowAction, TextEntry, Transition, action_row, badge, colour_of, cycle_index, link_row, theme,
};

const CHANNEL: Setting = Setting::number("", "", "", 0..=255, 0).in_steps_of(5);
const PALETTE: usize = 30;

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
        let members = cx.party.members.iter().map(|&member| {
            let player = &cx.prefs.players[member.player];
            let row = link_row(&*player.name, move |_| player_page(member.player, Seating::Open))
                .with_value(device_name(member.device, cx));
            row.coloured(colour_of(&player.info()).visible()).with_help("Change this player.")
        });
        std::iter::once(resize.with_adjustable_value(count).with_help(PLAYERS.help)).chain(members).collect()
    })
}

/// `index` is among the preferences' players.
pub fn player_page(index: usize, seating: Seating) -> Page {
    Page::new(format!("Player {}", index + 1), move |cx| rows(index, seating, cx))
        .with_sidebar(move |canvas, area, cx| portrait(canvas, area, &cx.prefs.players[index]))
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
    let [red, green, blue] = player.colour;
    let colour = change("Colour", |player, way| {
        let now = (0..PALETTE).find(|&seat| seat_colour(seat) == player.colour).unwrap_or(PALETTE - 1);
        player.colour = seat_colour(cycle_index(now, way, PALETTE));
    });
    let mut rows = vec![
        name.with_value(&player.name).with_help("Type it, or pick its letters with a pad."),
        colour
            .with_adjustable_value(format!("#{red:02X}{green:02X}{blue:02X}"))
            .coloured(Colour::from(player.colour).visible())
            .with_help("Pick a colour, or mix any other below."),
    ];
    for (channel, label) in ["  Red", "  Green", "  Blue"].into_iter().enumerate() {
        let mix = action_row(label, move |way, cx| {
            let value = &mut cx.prefs.players[index].colour[channel];
            *value = CHANNEL.stepped((*value).into(), way) as u8;
        });
        rows.push(mix.with_adjustable_value(player.colour[channel]).with_help("Hold left or right to run through it."));
    }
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
    rows.push(steering.with_adjustable_value(Steering::NAMES[player.steering as usize]).with_help(
        match player.steering {
            Steering::Literal => "Hold the way that you want to go.",
            Steering::Clockwise => "Left and right turn; up and down change speed.",
            Steering::Stick => "Follow a stick to any angle, as fast as it is pushed.",
        },
    ));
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

fn portrait(canvas: &mut Canvas, area: Rect, player: &Profile) {
    let (top, name) = area.split_bottom(40);
    badge::emblem(canvas, &player.info(), top.centre().into(), 44.0);
    let style = theme::LABEL.coloured(colour_of(&player.info()).visible()).centred();
    canvas.label(name, &player.name, style.sized(if style.width(&player.name) * 2 <= name.w { 2 } else { 1 }));
}
