//! The setting that turns off shake and flashes. The same round is watched with it and without.

use coinbox::arcade::{Playable, demo};
use coinbox::games::qwar::Campaign;
use coinbox::games::worms::Worms;
use coinbox::gfx::{Colour, Picture};
use coinbox::sim::Skill;
use image::RgbImage;

use crate::desktop::Cabinet;

fn cabinet(flashes: bool) -> Cabinet {
    Cabinet::new(&format!("[screen]\nshake_and_flashes = {flashes}"))
}

fn light(frame: &RgbImage) -> u64 {
    frame.iter().copied().map(u64::from).sum()
}

/// The light in ten frames a second of a round of bots.
fn round<G: Playable>(skill: Skill, flashes: bool) -> Vec<u64> {
    let (mut cabinet, screen) = (cabinet(flashes), Picture::filled((640, 360), Colour::BLACK));
    let stage = G::stage(&*cabinet.cx.disk, None, 1).unwrap();
    let mut demo = demo(&stage, (4, skill), 0, 1, &mut cabinet.cx).unwrap();
    cabinet.cx.delta = std::time::Duration::from_millis(100);
    Vec::from_iter((0..150).map(|_| {
        demo.advance(&mut cabinet.cx);
        screen.paint(|canvas| demo.draw(canvas, &cabinet.cx));
        light(&screen.to_image())
    }))
}

/// How many frames are darker without flashes, and how many are brighter.
fn changes([on, off]: [Vec<u64>; 2]) -> (usize, usize) {
    let count = |test: fn(&u64, &u64) -> bool| off.iter().zip(&on).filter(|(off, on)| test(off, on)).count();
    (count(u64::lt), count(u64::gt))
}

#[test]
fn a_worms_crash_sends_out_no_wave() {
    let (darker, brighter) = changes([true, false].map(|flashes| round::<Worms>(Skill::Dummy, flashes)));
    assert!(darker >= 3 && brighter == 0, "{darker} {brighter}");
}

#[test]
fn q_wars_hits_and_fire_are_dimmed() {
    let (darker, brighter) = changes([true, false].map(|flashes| round::<Campaign>(Skill::Hard, flashes)));
    assert!(darker >= 10 && brighter * 5 < darker, "{darker} {brighter}");
}

#[test]
fn zappy_has_no_rings_or_glows() {
    let watch = |flashes: bool| {
        let mut cabinet = cabinet(flashes);
        ["Zappy", "Watch the AI"].into_iter().for_each(|words| cabinet.click(words));
        Vec::from_iter((0..60).map(|_| (cabinet.pass(0.3), light(&cabinet.screen().0)).1))
    };
    let (darker, brighter) = changes([true, false].map(watch));
    assert!(darker >= 10 && brighter == 0, "{darker} {brighter}");
}
