//! The sprites: ground, food, stones, eggs and the Trantorians themselves.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::games::zappy::rules::{Facing, Stock};
use crate::gfx::{Colour, Picture, Rect};
use crate::sim::{Rng, Shape};
use crate::ui::{palette, theme};

/// A tile's side in the art's own pixels.
pub(crate) const TILE: i32 = 20;
pub(crate) const GROUNDS: u32 = 8;
const MAX_CACHED: usize = 4096;
const OUTLINE: Colour = Colour::hex(0x0B_0A20);

pub(crate) const ITEM_COLOURS: [Colour; 7] = [
    Colour::hex(0xFF_6B4A),
    Colour::hex(0xC9_CEDC),
    Colour::hex(0x5C_E87A),
    Colour::hex(0xFF_D23F),
    Colour::hex(0x4A_A8FF),
    Colour::hex(0xFF_7AC8),
    Colour::hex(0xB4_7CFF),
];
const ITEMS: [[&str; 5]; 7] = [
    ["..gg.", ".#g#.", "#w###", "####d", ".#dd."],
    [".....", ".ww#.", "w###d", "###dd", ".ddd."],
    ["..w..", ".w#d.", ".##d.", "w##dd", "##ddd"],
    [".....", ".www#", "w###d", "###d.", "....."],
    ["..w..", ".w##.", "w###d", ".##d.", "..d.."],
    ["w...#", "##.#d", ".w#d.", ".##d.", "..d.."],
    ["..w..", "w#w#d", ".###.", ".#d#.", "#...d"],
];
/// Each resource has a spot of its own on a tile, clear of whoever stands in the middle.
const ITEM_SPOTS: [(i32, i32); 7] = [(2, 13), (2, 2), (8, 1), (13, 2), (14, 8), (13, 13), (1, 8)];

#[rustfmt::skip]
const FRONT: [&str; 10] = [
    "..y....y..", "..o....o..", "..oooooo..", ".oll####o.", "ol#w##w##o",
    "o#ww##ww#o", "o#wo##ow#o", "o########o", "od##oo##do", ".oddddddo.",
];
#[rustfmt::skip]
const BACK: [&str; 10] = [
    "..y....y..", "..o....o..", "..oooooo..", ".oll####o.", "ol#######o",
    "o###dd###o", "o##d##d##o", "o###dd###o", "od######do", ".oddddddo.",
];
#[rustfmt::skip]
const SIDE: [&str; 10] = [
    "..y..y....", "...o..o...", "..oooooo..", ".oll####o.", "ol####ww#o",
    "o#####wo#o", "o#####wo#o", "o#d######o", "odd####ooo", ".oddddddo.",
];
#[rustfmt::skip]
const HAPPY: [&str; 11] = [
    ".y......y.", "..o....o..", "..oooooo..", ".oll####o.", "oloo##oo#o",
    "o########o", "o#o####o#o", "o#owwwwo#o", "od#oppo#do", ".oddooddo.", "..oo..oo..",
];
const CROWN: [&str; 4] = ["y..yy..y", "yy.##.yy", "########", "oooooooo"];
const FEET: [&str; 3] = ["..oo..oo..", ".ooo...o..", "..o...ooo."];
const EGG: [&str; 7] = ["..oo..", ".owwo.", "oww#wo", "o#wwwo", "owww#o", "ow#wwo", ".oooo."];

pub(crate) fn team_colour(team: usize) -> Colour {
    let rest = [0xB4_7CFF, 0xF0_EEFF].map(Colour::hex);
    let colours = [theme::CYAN, theme::PINK, theme::GOLD, theme::GREEN, theme::ORANGE, rest[0], rest[1]];
    // The first two keep their cool and warm.
    palette::colour_blind_colour([1, 0, 2, 4, 3, 5, 6][team % 7]).unwrap_or(colours[team % 7])
}

/// Seven colours and eight shapes tell 56 teams apart.
pub(crate) fn team_shape(team: usize) -> Shape {
    Shape::ALL[team % Shape::ALL.len()]
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sprite {
    Item(usize),
    Tile(u32, [u8; 7]),
    Walker(Colour, u8, usize),
    Egg(Colour),
    Winner(Colour),
    Crown,
}

thread_local! {
    static CACHE: RefCell<HashMap<Sprite, Picture>> = RefCell::default();
}

fn cached(sprite: Sprite, make: impl FnOnce() -> Picture) -> Picture {
    CACHE.with_borrow(|cache| cache.get(&sprite).cloned()).unwrap_or_else(|| {
        let picture = make();
        CACHE.with_borrow_mut(|cache| {
            if cache.len() >= MAX_CACHED {
                cache.clear();
            }
            cache.insert(sprite, picture.clone());
        });
        picture
    })
}

fn inks(colour: Colour) -> [(char, Colour); 8] {
    let light = colour.lerp(Colour::WHITE, 0.55);
    let dark = colour.lerp(OUTLINE, 0.4);
    [
        ('#', colour),
        ('l', light),
        ('d', dark),
        ('w', Colour::WHITE),
        ('o', OUTLINE),
        ('g', theme::GREEN),
        ('y', light),
        ('p', theme::PINK),
    ]
}

pub(crate) fn item(kind: usize) -> Picture {
    cached(Sprite::Item(kind), || Picture::from_art(&ITEMS[kind], &inks(ITEM_COLOURS[kind])))
}

pub(crate) fn egg(team: Option<usize>) -> Picture {
    let colour = team.map_or(theme::DIM, team_colour);
    cached(Sprite::Egg(colour), || Picture::from_art(&EGG, &inks(colour)))
}

/// `pose` 0 stands; 1 and 2 walk.
pub(crate) fn walker(team: usize, facing: Facing, pose: usize) -> Picture {
    coloured_walker(team_colour(team), facing, pose)
}

pub(crate) fn coloured_walker(colour: Colour, facing: Facing, pose: usize) -> Picture {
    cached(Sprite::Walker(colour, facing.code(), pose), || {
        let body = [BACK, SIDE, FRONT, SIDE][facing as usize];
        let art = Picture::from_art(&[&body[..], &[FEET[pose]]].concat(), &inks(colour));
        Picture::from_fn(art.size(), |x, y| art.colour_at((if facing == Facing::West { 9 - x } else { x }, y)))
    })
}

/// A player who is laughing.
pub(crate) fn winner(team: usize) -> Picture {
    cached(Sprite::Winner(team_colour(team)), || Picture::from_art(&HAPPY, &inks(team_colour(team))))
}

pub(crate) fn crown() -> Picture {
    cached(Sprite::Crown, || Picture::from_art(&CROWN, &inks(theme::GOLD)))
}

pub(crate) fn ground_colour(ground: u32) -> Colour {
    Colour::hex([0x1F_3D4A, 0x1B_3644][ground as usize % 2])
}

/// One of the grounds, with up to three of each resource heaped on it.
pub(crate) fn tile(ground: u32, stock: &Stock) -> Picture {
    let heaps = stock.map(|count| count.min(3) as u8);
    cached(Sprite::Tile(ground, heaps), || {
        let base = ground_colour(ground);
        let mut rng = Rng::new(ground.into());
        let mut pixels = [[base; TILE as usize]; TILE as usize];
        let mut dot = |x: i32, y: i32, colour: Colour| {
            pixels[y.clamp(0, TILE - 1) as usize][x.clamp(0, TILE - 1) as usize] = colour
        };
        for _ in 0..3 {
            let x = rng.between(2, 16);
            let y = rng.between(3, 17);
            let grass = base.lerp(theme::GREEN, 0.16);
            for (dx, dy) in [(0, -1), (1, 0), (2, -1)] {
                dot(x + dx, y + dy, grass);
            }
            dot(rng.between(1, 18), rng.between(1, 18), base.lerp(OUTLINE, 0.35));
        }
        for (kind, (left, top)) in ITEM_SPOTS.into_iter().enumerate() {
            let art = item(kind);
            for &(dx, dy) in [(0, 0), (if left < 10 { 3 } else { -3 }, 1), (0, -2)][..heaps[kind].into()].iter().rev() {
                let inked = || (0..25).map(|at| (at % 5, at / 5)).filter(|&at| art.colour_at(at) != Colour::CLEAR);
                for (x, y) in inked() {
                    dot(left + dx + x, top + dy + y + 1, base.lerp(OUTLINE, 0.7));
                }
                for (x, y) in inked() {
                    dot(left + dx + x, top + dy + y, art.colour_at((x, y)));
                }
            }
        }
        let picture = Picture::filled((TILE, TILE), base);
        picture.rewrite(Rect::sized((TILE, TILE)), |x, y, _| pixels[y as usize][x as usize]);
        picture
    })
}
