//! The real gilrs path, with virtual pads in a virtual machine. The test boots one and runs itself there.

use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use crate::desktop::{Cabinet, eventually};
use coinbox::controls::{Action, Bindings, Device, Event, PadButton, Rumble};
use coinbox::platform::pads::Pads;
use evdev::uinput::VirtualDevice;
use evdev::{
    AbsInfo, AbsoluteAxisCode as Axis, AttributeSet, BusType, EventSummary, EventType, FFEffectCode, FFEffectKind,
    InputEvent, InputId, KeyCode, UInputCode, UinputAbsSetup,
};

const TEST: &str = "pads::pads_join_steer_unplug_and_come_back";
const PASSED: &str = "the pads did all that was asked";
/// A 0079:0011's bottom face button and its Start.
const BOTTOM: u16 = 290;
const START: u16 = 297;

struct Bench {
    cabinet: Cabinet,
    pads: Pads,
}

fn plug(name: &str, [vendor, product]: [u16; 2], buttons: &[u16], axes: &[(Axis, i32, i32)]) -> VirtualDevice {
    let mut builder =
        VirtualDevice::builder().unwrap().name(name).input_id(InputId::new(BusType::BUS_USB, vendor, product, 0x110));
    builder = builder.with_keys(&AttributeSet::from_iter(buttons.iter().copied().map(KeyCode))).unwrap();
    for &(axis, min, max) in axes {
        builder = builder
            .with_absolute_axis(&UinputAbsSetup::new(axis, AbsInfo::new((min + max) / 2, min, max, 0, 0, 0)))
            .unwrap();
    }
    builder.build().unwrap()
}

fn cheap_pad() -> VirtualDevice {
    plug("USB Gamepad ", [0x0079, 0x0011], &Vec::from_iter(288..298), &[(Axis::ABS_X, 0, 255), (Axis::ABS_Y, 0, 255)])
}

fn xbox_pad() -> VirtualDevice {
    let axes = [
        (Axis::ABS_X, -32768, 32767),
        (Axis::ABS_Y, -32768, 32767),
        (Axis::ABS_HAT0X, -1, 1),
        (Axis::ABS_HAT0Y, -1, 1),
    ];
    plug("Microsoft X-Box 360 pad", [0x045e, 0x028e], &[304, 305, 307, 308, 310, 311, 314, 315], &axes)
}

impl Bench {
    /// Passes on what gilrs reports, until it has reported what is awaited.
    #[track_caller]
    fn hear(&mut self, awaited: fn(&Event) -> bool) {
        eventually("a pad event", || {
            let mut events = Vec::new();
            self.pads.poll(&mut events);
            let heard = events.iter().any(awaited);
            events.into_iter().for_each(|event| self.cabinet.send(event));
            heard.then_some(())
        });
    }

    fn set(&mut self, pad: &mut VirtualDevice, kind: EventType, code: u16, value: i32) {
        pad.emit(&[InputEvent::new(kind.0, code, value)]).unwrap();
        self.hear(|event| matches!(event, Event::Pad(..)));
    }

    fn tap(&mut self, pad: &mut VirtualDevice, button: u16) {
        [1, 0].into_iter().for_each(|value| self.set(pad, EventType::KEY, button, value));
        self.cabinet.frame();
    }

    /// Pushes the axes right, down, left and up, and sees the arrow of that colour go each way.
    fn steer(
        &mut self,
        pad: &mut VirtualDevice,
        [across, down]: [Axis; 2],
        [min, rest, max]: [i32; 3],
        colour: [u8; 3],
    ) {
        for (axis, value, way) in
            [(across, max, (1, 0)), (down, max, (0, 1)), (across, min, (-1, 0)), (down, min, (0, -1))]
        {
            let before = self.cabinet.screen().middle_of(colour, 40).unwrap();
            self.set(pad, EventType::ABSOLUTE, axis.0, value);
            self.cabinet.pass(0.8);
            self.set(pad, EventType::ABSOLUTE, axis.0, rest);
            self.cabinet.pass(0.6);
            let after = self.cabinet.screen().middle_of(colour, 40).unwrap();
            let (x, y) = (after.0 - before.0, after.1 - before.1);
            assert!(x * way.0 + y * way.1 > 15 + (x * way.1 - y * way.0).abs(), "{way:?}: {before:?} to {after:?}");
        }
    }
}

/// A pad as Linux reports it, and what its bottom button, its Start and its right stick are.
struct Model {
    id: [u16; 2],
    buttons: Vec<u16>,
    axes: &'static [Axis],
    bottom: (u16, &'static str),
    start: (u16, &'static str),
    right_stick: [Axis; 2],
    right_trigger: Option<Axis>,
}

fn models() -> [Model; 4] {
    const FOUR: &[Axis] = &[Axis::ABS_X, Axis::ABS_Y, Axis::ABS_Z, Axis::ABS_RZ];
    let switch_pad = |id: [u16; 2]| Model {
        id,
        buttons: Vec::from_iter(304..318),
        axes: FOUR,
        bottom: (305, "B"),
        start: (313, "+"),
        right_stick: [Axis::ABS_Z, Axis::ABS_RZ],
        right_trigger: None,
    };
    let bluetooth_xbox = Model {
        buttons: Vec::from_iter(304..319),
        axes: &[Axis::ABS_X, Axis::ABS_Y, Axis::ABS_Z, Axis::ABS_RZ, Axis::ABS_GAS, Axis::ABS_BRAKE],
        bottom: (304, "A"),
        start: (315, "Menu"),
        right_trigger: Some(Axis::ABS_GAS),
        ..switch_pad([0x045e, 0x0b13])
    };
    let play_station = Model {
        id: [0x054c, 0x09cc],
        buttons: [304, 305, 307, 308].into_iter().chain(310..319).collect(),
        axes: &[Axis::ABS_X, Axis::ABS_Y, Axis::ABS_Z, Axis::ABS_RX, Axis::ABS_RY, Axis::ABS_RZ],
        bottom: (304, "Cross"),
        start: (315, "Options"),
        right_stick: [Axis::ABS_RX, Axis::ABS_RY],
        right_trigger: Some(Axis::ABS_RZ),
    };
    [bluetooth_xbox, switch_pad([0x0f0d, 0x00c1]), switch_pad([0x20d6, 0xa711]), play_station]
}

impl Bench {
    /// Sends one event, and returns the pad's number and the buttons that it pushes fully.
    fn pushed(&mut self, pad: &mut VirtualDevice, kind: EventType, code: u16, value: i32) -> (usize, Vec<PadButton>) {
        pad.emit(&[InputEvent::new(kind.0, code, value)]).unwrap();
        eventually("a pad event", || {
            let mut events = Vec::new();
            self.pads.poll(&mut events);
            let mut heard = None;
            for event in events {
                if let Event::Pad(pad, button, push) = event {
                    heard.get_or_insert((pad, Vec::new())).1.extend((push > 0.95).then_some(button));
                }
                self.cabinet.cx.apply(event);
            }
            heard
        })
    }

    fn try_models(&mut self) {
        for model in models() {
            let axes = Vec::from_iter(model.axes.iter().map(|&axis| (axis, 0, 255)));
            let mut pad = plug("Pad", model.id, &model.buttons, &axes);
            self.hear(|event| matches!(event, Event::PadFound { .. }));
            for ((code, name), button, action) in
                [(model.bottom, PadButton::A, Action::Go), (model.start, PadButton::Start, Action::Pause)]
            {
                let (number, pushed) = self.pushed(&mut pad, EventType::KEY, code, 1);
                let cap = self.cabinet.cx.key_cap(Device::Pad(number), action).unwrap();
                assert_eq!((pushed, cap.to_string()), (vec![button], name.into()), "{:x?}", model.id);
            }
            let [across, down] = model.right_stick;
            let ends =
                [(across, 0, PadButton::AimLeft), (across, 255, PadButton::AimRight), (down, 0, PadButton::AimUp)];
            for (axis, value, button) in
                ends.into_iter().chain(model.right_trigger.map(|axis| (axis, 255, PadButton::R2)))
            {
                assert_eq!(self.pushed(&mut pad, EventType::ABSOLUTE, axis.0, value).1, [button], "{:x?}", model.id);
            }
            // A stick that rests at 128 is a little off the middle.
            let (number, _) = self.pushed(&mut pad, EventType::ABSOLUTE, Axis::ABS_X.0, 128);
            let cx = &self.cabinet.cx;
            assert_eq!(cx.controls.actions(Device::Pad(number), &cx.prefs.bindings).stick(), (0.0, 0.0));
            drop(pad);
            self.hear(|event| matches!(event, Event::PadLost(_)));
        }
    }

    fn feel_a_rumble(&mut self) {
        use FFEffectCode as Code;
        let effects = AttributeSet::from_iter([
            Code::FF_RUMBLE,
            Code::FF_SQUARE,
            Code::FF_TRIANGLE,
            Code::FF_SINE,
            Code::FF_GAIN,
        ]);
        let mut builder =
            VirtualDevice::builder().unwrap().name("Motors").with_ff(&effects).unwrap().with_ff_effects_max(4);
        builder = builder.with_keys(&AttributeSet::from_iter([304, 305, 307, 308].map(KeyCode))).unwrap();
        for axis in [Axis::ABS_X, Axis::ABS_Y] {
            builder = builder.with_absolute_axis(&UinputAbsSetup::new(axis, AbsInfo::new(0, -1, 1, 0, 0, 0))).unwrap();
        }
        let (mut pad, (motor, felt)) = (builder.build().unwrap(), mpsc::channel());
        // The kernel holds whoever sets an effect until the device has taken it.
        std::thread::spawn(move || {
            loop {
                for event in Vec::from_iter(pad.fetch_events().unwrap()) {
                    if let EventSummary::UInput(event, UInputCode::UI_FF_UPLOAD, _) = event.destructure()
                        && let FFEffectKind::Rumble { strong_magnitude, .. } =
                            pad.process_ff_upload(event).unwrap().effect().kind
                    {
                        let _ = motor.send(strong_magnitude);
                    }
                }
            }
        });
        self.hear(|event| matches!(event, Event::PadFound { .. }));
        let pad = self.cabinet.cx.controls.pads().last().unwrap();
        self.pads.rumble(Rumble { pad, strength: 0.5, length: Duration::from_millis(300) });
        let next = || felt.recv_timeout(Duration::from_secs(30)).expect("a rumble, and then its end");
        while next() != u16::MAX / 2 {}
        while next() != 0 {}
    }
}

fn inside_the_machine() {
    let mut field = image::RgbImage::from_pixel(640, 448, image::Rgb([255; 3]));
    field.put_pixel(200, 150, image::Rgb([255, 0, 255]));
    field.put_pixel(630, 440, image::Rgb([0, 255, 255]));
    field.save("/tmp/field.png").unwrap();
    let cabinet = Cabinet::new("[maze]\nbots = 0\nspeed = 60\nlast_maze = \"/tmp/field.png\"");
    let mut bench = Bench { cabinet, pads: Pads::open(&mut Vec::new(), &Bindings::default()) };
    let found = |event: &Event| matches!(event, Event::PadFound { .. });

    let mut cheap = cheap_pad();
    bench.hear(found);
    bench.tap(&mut cheap, BOTTOM);
    let mut xbox = xbox_pad();
    bench.hear(found);
    bench.tap(&mut xbox, 304);
    assert!(bench.cabinet.expect("Player 2").shows("pad 2"));
    bench.tap(&mut cheap, BOTTOM);
    bench.cabinet.expect("brake");
    bench.cabinet.pass(4.0);
    let (stick, red, blue) = ([Axis::ABS_X, Axis::ABS_Y], [255, 64, 64], [64, 150, 255]);
    bench.set(&mut xbox, EventType::ABSOLUTE, Axis::ABS_X.0, -32768);
    bench.cabinet.pass(0.7);
    bench.set(&mut xbox, EventType::ABSOLUTE, Axis::ABS_X.0, 0);
    bench.steer(&mut cheap, stick, [0, 127, 255], red);
    bench.steer(&mut xbox, [Axis::ABS_HAT0X, Axis::ABS_HAT0Y], [-1, 0, 1], blue);

    // Pulled out while held: that must not stay held.
    bench.set(&mut cheap, EventType::ABSOLUTE, Axis::ABS_X.0, 0);
    drop(cheap);
    bench.hear(|event| matches!(event, Event::PadLost(_)));
    bench.cabinet.expect("Pad lost");
    let mut cheap = cheap_pad();
    bench.hear(found);
    bench.tap(&mut cheap, BOTTOM);
    bench.cabinet.expect("Paused");
    bench.tap(&mut cheap, START);
    bench.steer(&mut cheap, stick, [0, 127, 255], red);
    bench.try_models();
    bench.feel_a_rumble();
    println!("{PASSED}");
}

#[test]
#[ignore = "needs QEMU"]
fn pads_join_steer_unplug_and_come_back() {
    if std::env::var_os("COINBOX_IN_VM").is_some() {
        return inside_the_machine();
    }
    let mut boot = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/arcade/boot-vm.sh"));
    let output = boot
        .arg(concat!(env!("CARGO_TARGET_TMPDIR"), "/pads"))
        .arg(std::env::current_exe().unwrap())
        .arg(TEST)
        .output()
        .unwrap();
    let console = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(console.contains(PASSED), "{console}");
}
