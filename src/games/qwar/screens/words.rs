//! What the screens say about Frontier's enemies, sectors and ships.

use crate::games::qwar::rules::{BeltShape, Condition, Encounter, EnemyKind, Plan, Reward, ShipClass};

/// How to beat an enemy, which is said when it is first met.
pub fn advice(kind: EnemyKind) -> &'static str {
    match kind {
        EnemyKind::Chaser | EnemyKind::Flanker => "move when its guns glow",
        EnemyKind::Turret | EnemyKind::Pod | EnemyKind::Segment => "parts can be shot off",
        EnemyKind::Mine => "shoot it from afar",
        EnemyKind::Mite | EnemyKind::Splinter => "back away and keep firing",
        EnemyKind::Rammer => "leave its line, and hit it when a wall stuns it",
        EnemyKind::Minelayer => "hunt it down, and shoot its mines from afar",
        EnemyKind::Warden => "it shields the others, so it goes first",
        EnemyKind::Splitter => "break it far from you",
        EnemyKind::Sniper => "move when its line turns white",
        EnemyKind::Bulwark => "dash behind its plate, or wait for it to fire",
        EnemyKind::Mortar => "change course, and stay out of the circles",
        EnemyKind::Spinner => "slip between its shots, or dash through them",
        EnemyKind::Phantom => "it jumps to its ghost, and fires from there",
        EnemyKind::Station | EnemyKind::Citadel => "its core shows its next attack",
        EnemyKind::Dreadnought => "shoot off its turrets to break its armour",
        EnemyKind::Hive => "shoot off its pods to break its armour",
        EnemyKind::Serpent => "shoot off its body to break its armour",
    }
}

pub fn title(plan: &Plan) -> &'static str {
    match (plan.boss, plan.encounter) {
        (Some(boss), _) => boss.spec().name,
        (None, Encounter::Battle) if plan.cell.station => "Station",
        (None, Encounter::Battle) if plan.cell.asteroids => match plan.belt {
            BeltShape::Canyon => "Rock canyon",
            BeltShape::Walls => "Rock walls",
            BeltShape::Hail => "Rock hail",
        },
        (None, Encounter::Battle) if plan.cell.ships > 0 => "Raiders",
        (None, Encounter::Battle) => "Skirmish",
        (None, event) => event.name(),
    }
}

/// What there is to do in a sector.
pub fn task(plan: &Plan) -> &'static str {
    match plan.encounter {
        Encounter::Battle if plan.boss.is_some() => "Clear the sector, and the boss comes.",
        Encounter::Battle => "Destroy every wave.",
        Encounter::Escort => "Keep a freighter alive until it has crossed.",
        Encounter::Derelict => "Cut three hatches open, by staying in each ring.",
        Encounter::Ambush => "The prize is bait. Waves close in from all sides.",
        Encounter::Trader => "Upgrades and repairs, for scrap.",
        Encounter::Cache => "An upgrade for the taking.",
    }
}

pub fn condition_help(condition: Condition) -> &'static str {
    match condition {
        Condition::GravityWell => "it pulls you in, and bends shots",
        Condition::Nebula => "you see enemies only from close by",
        Condition::IonStorm => "lightning strikes friend and foe",
    }
}

pub fn reward(reward: Reward) -> &'static str {
    match reward {
        Reward::Guns => "A gun upgrade",
        Reward::Systems => "A system upgrade",
        Reward::Supplies => "Shields, scrap and an upgrade",
        Reward::Prize => "Two upgrades",
    }
}

/// How it flies, and what its special weapon does.
pub fn class_help(class: ShipClass) -> [&'static str; 2] {
    match class {
        ShipClass::Kestrel => ["Good at everything.", "clears the air all round"],
        ShipClass::Wasp => ["Quick and frail. Fights up close.", "twenty homing missiles"],
        ShipClass::Ox => ["Slow and tough. Its shells pierce.", "a beam across the field"],
    }
}
