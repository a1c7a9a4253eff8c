//! What a campaign sounds like: its music, and each of its events.

use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{EnemyKind, Event, Phase, PickupKind, ShipClass};
use crate::sim::{Seat, Vec2};
use crate::sound::Wave::{Bell, Noise, Pulse, Saw, Sine, Square, Triangle};
use crate::sound::{Fanfare, Music, Note, Sound, Tune, effects, pan};
use crate::ui::Context;

const GUN: Sound = &[Note::new(Pulse, 1300.0, 70).sliding_to(420.0).with_gain(0.3)];
const STRIKE: Sound = &[Note::new(Noise, 9000.0, 35).with_gain(0.3)];
const CRUNCH: Sound = &[Note::new(Noise, 2200.0, 240).sliding_to(400.0).with_gain(0.8)];
const BLAST: Sound = &[
    Note::new(Noise, 1800.0, 800).sliding_to(120.0).with_gain(1.5),
    Note::new(Triangle, 110.0, 600).sliding_to(30.0).with_gain(1.6),
];
const HURT: Sound = &[Note::new(Saw, 240.0, 240).sliding_to(70.0).with_gain(1.2), Note::new(Noise, 5000.0, 140)];
const ALARM: Sound =
    &[Note::new(Square, 740.0, 130).after(260).with_gain(0.6), Note::new(Square, 740.0, 130).after(460).with_gain(0.6)];
const GEM: Sound =
    &[Note::new(Pulse, 1319.0, 60).with_gain(0.6), Note::new(Pulse, 1976.0, 150).after(55).with_gain(0.6)];
const CHARGE: Sound = &[Note::new(Triangle, 330.0, 260).sliding_to(1100.0).with_gain(1.2)];
const SIREN: Sound =
    &[Note::new(Saw, 200.0, 420).sliding_to(520.0), Note::new(Saw, 200.0, 520).sliding_to(620.0).after(420)];
const WARP: Sound = &[
    Note::new(Saw, 70.0, 650).sliding_to(1200.0).with_gain(0.6),
    Note::new(Noise, 800.0, 650).sliding_to(12000.0).with_gain(0.5),
];
const CANNON: Sound =
    &[Note::new(Square, 260.0, 130).sliding_to(70.0).with_gain(0.5), Note::new(Noise, 2500.0, 90).with_gain(0.4)];
const DASH: Sound = &[Note::new(Noise, 1500.0, 180).sliding_to(9000.0).with_gain(0.6)];
const READY: Sound =
    &[Note::new(Pulse, 784.0, 70), Note::new(Pulse, 1047.0, 70).after(70), Note::new(Pulse, 1568.0, 200).after(140)];
const SPECIAL: Sound = &[
    Note::new(Saw, 90.0, 700).sliding_to(900.0).with_gain(1.1),
    Note::new(Noise, 6000.0, 900).sliding_to(300.0).with_gain(1.2),
];
const CLINK: Sound = &[Note::new(Triangle, 2400.0, 45).sliding_to(2000.0).with_gain(0.5)];
const ZAP: Sound = &[Note::new(Saw, 2600.0, 50).sliding_to(900.0).with_gain(0.25)];
const POP: Sound = &[
    Note::new(Noise, 3800.0, 110).sliding_to(900.0).with_gain(0.6),
    Note::new(Pulse, 620.0, 80).sliding_to(180.0).with_gain(0.35),
];
const THUD: Sound = &[
    Note::new(Noise, 900.0, 380).sliding_to(150.0).with_gain(1.1),
    Note::new(Triangle, 90.0, 300).sliding_to(40.0).with_gain(1.3),
];
const WHISTLE: Sound = &[Note::new(Triangle, 1900.0, 900).sliding_to(700.0).with_gain(0.35)];
const WAVE: Sound = &[
    Note::new(Triangle, 150.0, 350).sliding_to(600.0).with_gain(0.7),
    Note::new(Noise, 600.0, 350).sliding_to(4000.0).with_gain(0.25),
];
const RAIDER_GUN: Sound = &[Note::new(Saw, 520.0, 110).sliding_to(190.0).with_gain(0.45)];
const STATION_GUN: Sound = &[Note::new(Triangle, 210.0, 130).sliding_to(330.0).with_gain(0.8)];
const CHITTER: Sound =
    &[Note::new(Pulse, 2100.0, 25).with_gain(0.14), Note::new(Pulse, 2500.0, 25).after(45).with_gain(0.14)];
const REV: Sound = &[Note::new(Saw, 70.0, 800).sliding_to(280.0).with_gain(0.7)];
const CLUNK: Sound =
    &[Note::new(Square, 130.0, 70).with_gain(0.5), Note::new(Square, 98.0, 110).after(90).with_gain(0.5)];
const BEEPS: Sound = &[
    Note::new(Square, 1500.0, 60).with_gain(0.5),
    Note::new(Square, 1500.0, 60).after(160).with_gain(0.5),
    Note::new(Square, 1900.0, 160).after(320).with_gain(0.5),
];
const HUM: Sound = &[
    Note::new(Triangle, 330.0, 500).sliding_to(660.0).with_gain(0.6),
    Note::new(Triangle, 495.0, 500).sliding_to(990.0).with_gain(0.4),
];
const GURGLE: Sound = &[
    Note::new(Triangle, 180.0, 120).sliding_to(360.0).with_gain(0.8),
    Note::new(Triangle, 150.0, 160).sliding_to(420.0).after(130).with_gain(0.8),
];
const SIGHTING: Sound = &[Note::new(Triangle, 1100.0, 1300).sliding_to(2600.0).with_gain(0.3)];
const CRACK: Sound = &[
    Note::new(Noise, 12000.0, 160).sliding_to(1500.0).with_gain(1.0),
    Note::new(Saw, 1800.0, 120).sliding_to(200.0).with_gain(0.5),
];
const GRIND: Sound =
    &[Note::new(Square, 62.0, 500).sliding_to(88.0).with_gain(0.6), Note::new(Noise, 500.0, 500).with_gain(0.4)];
const THUMP: Sound = &[Note::new(Triangle, 160.0, 170).sliding_to(50.0).with_gain(1.3)];
const WHIRR: Sound = &[Note::new(Pulse, 200.0, 700).sliding_to(900.0).with_gain(0.4)];
const SHIMMER: Sound = &[
    Note::new(Triangle, 1800.0, 300).sliding_to(500.0).with_gain(0.5),
    Note::new(Triangle, 500.0, 300).sliding_to(1800.0).after(300).with_gain(0.5),
];
const HORN: Sound = &[Note::new(Saw, 82.0, 800).with_gain(0.9), Note::new(Saw, 123.0, 800).with_gain(0.6)];
const DRONE: Sound = &[
    Note::new(Saw, 190.0, 800).sliding_to(240.0).with_gain(0.6),
    Note::new(Pulse, 196.0, 800).sliding_to(232.0).with_gain(0.5),
];
const HISS: Sound = &[Note::new(Noise, 5000.0, 800).sliding_to(13000.0).with_gain(0.7)];
const KLAXON: Sound = &[
    Note::new(Saw, 146.8, 520).swelling(120).with_gain(1.2),
    Note::new(Saw, 155.6, 520).swelling(120).after(480).with_gain(1.2),
    Note::new(Saw, 146.8, 900).swelling(120).after(960).with_gain(1.2),
    Note::new(Sine, 73.4, 1800).swelling(300).with_gain(1.4),
];
const BOSS_BLAST: Sound = &[
    Note::new(Noise, 5000.0, 300).sliding_to(900.0).with_gain(1.3),
    Note::new(Noise, 2600.0, 500).sliding_to(300.0).after(220).with_gain(1.4),
    Note::new(Noise, 1400.0, 1700).sliding_to(60.0).after(480).with_gain(1.7),
    Note::new(Sine, 120.0, 1700).sliding_to(28.0).after(480).with_gain(2.0),
];
const HATCH: Sound = &[
    Note::new(Noise, 700.0, 300).sliding_to(2400.0).swelling(150).with_gain(0.6),
    Note::new(Bell(1.4), 196.0, 350).after(260).with_gain(1.1),
];
const REVIVED: Sound = &[
    Note::new(Sine, 261.6, 500).sliding_to(523.3).swelling(200).with_gain(1.2),
    Note::new(Bell(2.0), 784.0, 200).after(320),
    Note::new(Bell(2.0), 1046.5, 500).after(440),
];
const FITTED: Sound = &[
    Note::new(Noise, 3000.0, 40).with_gain(0.7),
    Note::new(Noise, 4500.0, 40).after(70).with_gain(0.7),
    Note::new(Bell(3.0), 1046.5, 420).after(140),
];
pub const FEAT: Sound = &[
    Note::new(Bell(4.0), 1046.5, 250),
    Note::new(Bell(4.0), 1568.0, 250).after(90),
    Note::new(Bell(4.0), 2093.0, 700).after(180),
];
const LOW_SHIELDS: u16 = 30;

/// Two tunes take turns in the fights, and a boss has its own. They build for a boss's last phase, in the last sector,
/// and when the shields are low.
pub fn music(campaign: &Campaign) -> Music {
    if campaign.phase() != Phase::Fight {
        return Music::of(Tune::QwarChart);
    }
    if let Some(left) = campaign.sortie_left() {
        return Music::of(Tune::QwarPatrol).climax_if(left.as_secs() < 15);
    }
    if let Some(boss) = campaign.sector().boss() {
        return Music::of(Tune::QwarBoss).climax_if(boss.phase + 1 >= boss.spec().phases);
    }
    let tune = if campaign.route().len().is_multiple_of(2) { Tune::QwarPatrol } else { Tune::QwarDeep };
    let is_desperate = campaign.ships().iter().all(|ship| ship.shields < LOW_SHIELDS);
    Music::of(tune).climax_if(campaign.sector().is_last || is_desperate)
}

/// The sound with which an enemy warns of an attack, and that of the attack.
fn voice(kind: EnemyKind) -> (Option<Sound>, Sound) {
    match kind {
        EnemyKind::Chaser | EnemyKind::Flanker | EnemyKind::Turret => (None, RAIDER_GUN),
        EnemyKind::Station | EnemyKind::Citadel | EnemyKind::Segment => (None, STATION_GUN),
        EnemyKind::Mite | EnemyKind::Splinter | EnemyKind::Pod => (Some(CHITTER), CHITTER),
        EnemyKind::Rammer => (Some(REV), THUMP),
        EnemyKind::Minelayer => (None, CLUNK),
        EnemyKind::Mine => (None, BEEPS),
        EnemyKind::Warden => (Some(HUM), HUM),
        EnemyKind::Splitter => (Some(GURGLE), GURGLE),
        EnemyKind::Sniper => (Some(SIGHTING), CRACK),
        EnemyKind::Bulwark => (Some(GRIND), STATION_GUN),
        EnemyKind::Mortar => (None, THUMP),
        EnemyKind::Spinner => (Some(WHIRR), STATION_GUN),
        EnemyKind::Phantom => (Some(SHIMMER), RAIDER_GUN),
        EnemyKind::Dreadnought => (Some(HORN), STATION_GUN),
        EnemyKind::Hive => (Some(DRONE), STATION_GUN),
        EnemyKind::Serpent => (Some(HISS), STATION_GUN),
    }
}

pub fn play(event: &Event, campaign: &Campaign, cx: &mut Context) {
    let ship = |seat: Seat| campaign.ships()[seat].body.at;
    let field = campaign.tuning().field();
    let (sound, at, pitch): (Sound, Vec2, f32) = match *event {
        Event::Fired { seat } => match campaign.ships()[seat].class {
            ShipClass::Kestrel => (GUN, ship(seat), 1.0 + seat as f32 * 0.2),
            ShipClass::Wasp => (GUN, ship(seat), 1.7),
            ShipClass::Ox => (CANNON, ship(seat), 1.0),
        },
        Event::Dashed { seat } => (DASH, ship(seat), 1.0),
        Event::Charged { seat } => (READY, ship(seat), 1.0),
        Event::Special { seat, class } => (SPECIAL, ship(seat), [1.0, 1.6, 0.6][class as usize]),
        Event::Warned { at, kind } => {
            let Some(warning) = voice(kind).0 else { return };
            (warning, at, 1.0)
        }
        Event::EnemyFired { at, kind } => (voice(kind).1, at, 1.0),
        Event::Blocked { at } => (CLINK, at, 1.0),
        Event::Arced { to, .. } => (ZAP, to, 1.0),
        Event::Destroyed { at, kind } if kind.spec().is_boss => (BOSS_BLAST, at, 1.0),
        Event::Destroyed { at, kind } => match kind.spec().blast_radius {
            ..12 => (POP, at, 1.0),
            radius => (BLAST, at, 1.5 - radius as f32 / 80.0),
        },
        Event::Marked { at, .. } => (WHISTLE, at, 1.0),
        Event::Detonated { at, .. } => (THUD, at, 1.0),
        Event::WaveCame => (WAVE, field.centre(), 1.0),
        Event::BossCame(_) => (KLAXON, field.centre(), 1.0),
        Event::HatchOpened { at } => (HATCH, at, 1.0),
        Event::Refused => (effects::REFUSE, field.centre(), 1.0),
        Event::Struck { at, .. } => (STRIKE, at, 1.0),
        Event::RockBroke { at, radius } => (CRUNCH, at, 1.9 - radius as f32 / 22.0),
        Event::Exploded { at, radius } => (if radius < 12 { CRUNCH } else { BLAST }, at, 1.5 - radius as f32 / 80.0),
        Event::Hurt { seat } => {
            if campaign.ships()[seat].shields < LOW_SHIELDS {
                cx.play(ALARM);
            }
            (HURT, ship(seat), 1.0)
        }
        Event::Revived { seat } => (REVIVED, ship(seat), 1.0),
        Event::Collected { seat, kind: PickupKind::ShieldCell } => (CHARGE, ship(seat), 1.0),
        Event::Collected { seat, .. } => (GEM, ship(seat), 1.0),
        Event::PhaseEnded { at } => (SIREN, at, 1.0),
        Event::Entered => (WARP, field.centre(), 1.0),
        Event::Cleared => return cx.fanfare(Fanfare::Round),
        Event::CursorMoved => (effects::MOVE, field.centre(), 1.0),
        Event::Took(_) => (FITTED, field.centre(), 1.0),
        Event::Scored { .. } => return,
    };
    cx.play_at(sound, pan(at.x.to_f32(), field.size.x.to_f32()), pitch);
}
