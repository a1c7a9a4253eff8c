//! Gamepads, through gilrs.

mod lookout;
mod model;

use std::collections::BTreeMap;

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{EventType, Gamepad, Gilrs, GilrsBuilder};

use crate::controls::{Bindings, Event, Rumble};
use crate::sim::Name;
use lookout::Lookout;
use model::Model;

/// Follows the name of a pad whose buttons are put in order here, which 0.1.0 did not do.
const REORDERED: &str = " (HID)";

/// The gamepads. Having none, or no way to look for them, is a normal state.
pub struct Pads {
    /// It gives way to `gilrs` when the first pad comes.
    lookout: Option<Lookout>,
    gilrs: Option<Gilrs>,
    models: BTreeMap<usize, Model>,
    /// The names of the pads whose buttons had been rebound when the program began.
    rebound: Vec<String>,
    /// Each pad's latest rumble, which would stop if it were dropped.
    rumbles: BTreeMap<usize, Effect>,
}

impl Pads {
    /// Starts watching for pads, and adds those that are already plugged in to `events`.
    pub fn open(events: &mut Vec<Event>, bindings: &Bindings) -> Self {
        let mut pads = Self {
            lookout: Some(Lookout::new()),
            gilrs: None,
            models: BTreeMap::new(),
            rebound: bindings.rebound_pads().map(|(name, _)| name.clone()).collect(),
            rumbles: BTreeMap::new(),
        };
        pads.poll(events);
        pads
    }

    /// Shakes a pad, if it has motors.
    pub fn rumble(&mut self, Rumble { pad, strength, length }: Rumble) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let found = gilrs.gamepads().find(|(id, gamepad)| usize::from(*id) == pad && gamepad.is_ff_supported());
        let Some((id, _)) = found else { return };
        let (magnitude, play_for) =
            ((strength * f32::from(u16::MAX)) as u16, Ticks::from_ms(length.as_millis() as u32));
        let mut builder = EffectBuilder::new();
        for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
            builder.add_effect(BaseEffect {
                kind,
                scheduling: Replay { play_for, ..Replay::default() },
                ..BaseEffect::default()
            });
        }
        let effect = builder.repeat(Repeat::For(play_for)).gamepads(&[id]).finish(gilrs);
        match effect.and_then(|effect| effect.play().map(|()| effect)) {
            Ok(effect) => _ = self.rumbles.insert(pad, effect),
            Err(error) => log::debug!("pad {pad} cannot rumble: {error}"),
        }
    }

    /// Adds what the pads have done to `events`. Call it every frame, even when idle: gilrs holds back a connection
    /// that shares a poll with another.
    pub fn poll(&mut self, events: &mut Vec<Event>) {
        if self.lookout.take_if(Lookout::sees_a_pad).is_some() {
            self.start(events);
        }
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(gilrs::Event { id, event, .. }) = gilrs.next_event() {
            let pad = usize::from(id);
            match event {
                EventType::Connected => {
                    let (model, found) = identify(&gilrs.gamepad(id), &self.rebound);
                    self.models.insert(pad, model);
                    events.push(found);
                }
                EventType::Disconnected => {
                    log::info!("pad {id} was unplugged");
                    events.push(Event::PadLost(pad));
                }
                _ => {
                    if let Some(model) = self.models.get(&pad) {
                        model.translate(event, |button, push| events.push(Event::Pad(pad, button, push)));
                    }
                }
            }
        }
    }

    fn start(&mut self, events: &mut Vec<Event>) {
        self.gilrs = start_gilrs(true);
        for (id, gamepad) in self.gilrs.iter().flat_map(Gilrs::gamepads) {
            let (model, found) = identify(&gamepad, &self.rebound);
            self.models.insert(id.into(), model);
            events.push(found);
        }
    }
}

fn start_gilrs(can_rumble: bool) -> Option<Gilrs> {
    // SDL's mappings stay out: gilrs drops half of each split axis in them, and with it left and up on many cheap pads.
    // So do its filters, since the dead zone is our own.
    let builder = GilrsBuilder::new().add_included_mappings(false).add_env_mappings(false).with_default_filters(false);
    let built = builder.with_force_feedback(can_rumble).build();
    built.inspect_err(|error| log::warn!("cannot look for pads: {error}")).ok()
}

/// Returns a pad's model, and the event that announces it.
fn identify(pad: &Gamepad<'_>, rebound: &[String]) -> (Model, Event) {
    let name: String = pad.os_name().chars().filter(|&letter| Name::allows(letter)).collect();
    let mut name = name.trim().to_owned();
    let mut model = Model::of(pad);
    // Bindings that were stored under the plain name are of the buttons as the driver names them.
    if model.is_reordered() && rebound.contains(&name) {
        model = model.in_drivers_order();
    } else if model.is_reordered() {
        name += REORDERED;
    }
    log::info!("pad {} is {name:?}: {model:?}", pad.id());
    (model, Event::PadFound { pad: pad.id().into(), name, style: model.style })
}
