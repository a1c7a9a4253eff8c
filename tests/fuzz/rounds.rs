//! Replays and saved states. Whatever is accepted is played and drawn.

use std::sync::{Arc, LazyLock};

use coinbox::arcade::{Playable, View, ViewSetup};
use coinbox::games::maze::{self, Race, Size, Style};
use coinbox::games::qwar::{self, Campaign};
use coinbox::games::worms::{self, Level, Maze, Worms};
use coinbox::play::{LocalRound, Playback, RenderState, Replay, Stage, add_bots};
use coinbox::sim::{Bot, Setup, SimCommand, Skill, Turn};
use miniz_oxide::deflate::{compress_to_vec, compress_to_vec_zlib};
use miniz_oxide::inflate::{decompress_to_vec, decompress_to_vec_zlib};

use crate::kit::{FRAME, context, draw, folded, unfolded};

pub trait Small: Playable {
    /// After how many steps a round is worth saving.
    const MOMENTS: &[u32] = &[20, 150, 200];

    /// A released replay.
    const FORMAT_1: &[u8];

    /// Quick to start, and short when stored.
    fn stages() -> &'static [Stage<Self>];

    /// A saved state from its plain bytes, and back.
    fn packed(plain: &[u8]) -> Vec<u8> {
        plain.into()
    }

    fn plain(saved: Vec<u8>) -> Vec<u8> {
        saved
    }
}

fn picture() -> Vec<u8> {
    maze::generate(Style::Garden, Size { pixels: [48, 48], pitch: 14 }, 1, image::ImageFormat::Png).unwrap()
}

impl Small for Race {
    const FORMAT_1: &[u8] = include_bytes!("../formats/rounds/maze-every-option.replay");

    fn stages() -> &'static [Stage<Self>] {
        static STAGES: LazyLock<[Stage<Race>; 1]> =
            LazyLock::new(|| [Stage { source_image: None, ..maze::stage_of("M", "m.png", picture().into()).unwrap() }]);
        &*STAGES
    }
}

impl Small for Worms {
    const FORMAT_1: &[u8] = include_bytes!("../formats/rounds/worms-every-option.replay");

    fn stages() -> &'static [Stage<Self>] {
        static STAGES: LazyLock<[Stage<Worms>; 2]> = LazyLock::new(|| {
            let tuning = worms::Tuning { width: 250, height: 200, step_micros: 40_000, ..worms::Tuning::party() };
            let level = Arc::new(Level { maze: Some(Maze::read(&picture()).unwrap()), has_own_rules: false });
            [Stage { tuning, ..worms::open_stage() }, Stage { tuning, level, ..worms::open_stage() }]
        });
        &*STAGES
    }

    fn packed(plain: &[u8]) -> Vec<u8> {
        compress_to_vec(plain, 0)
    }

    fn plain(saved: Vec<u8>) -> Vec<u8> {
        decompress_to_vec(&saved).unwrap()
    }
}

impl Small for Campaign {
    const FORMAT_1: &[u8] = include_bytes!("../formats/rounds/qwar-every-option.replay");

    const MOMENTS: &[u32] = &[10, 200, 600, 1500];

    fn stages() -> &'static [Stage<Self>] {
        static STAGES: LazyLock<[Stage<Campaign>; 5]> = LazyLock::new(|| {
            let classic = ["as2 x\nx s", "x s\ns s", "1 1\n1 s2"].map(|map| qwar::stage_of("Q", map.parse().unwrap()));
            let frontier = |index: usize| classic[index].clone().with_rules(Some("frontier")).unwrap();
            let (first, second) = (frontier(0), frontier(1));
            let [one, two, three] = classic;
            [one, two, three, first, second]
        });
        &*STAGES
    }
}

fn setup<G: Small>(stage: &Stage<G>) -> Setup<G> {
    let mut players = Vec::new();
    add_bots(&mut players, 2, Skill::Normal);
    stage.setup(players, 1, 1)
}

fn played<G: Small>(stage: &Stage<G>, steps: u32) -> LocalRound<G> {
    let mut round = LocalRound::start(setup(stage)).unwrap();
    round.command(SimCommand::Faster);
    round.advance(round.sim().step_time() * steps, &mut (), |_, _| {});
    round
}

/// Plays on from `sim`, and for one state in a few shows it too.
fn play_on<G: Small>(mut sim: G, stage: &Stage<G>, setup: &Setup<G>) {
    let (seats, mut events) = (setup.players.len(), Vec::new());
    let show = ViewSetup { stage, setup, local: &[0], standings: &vec![0; seats] };
    let mut screen = sim.checksum().is_multiple_of(8).then(context).map(|mut cx| (G::View::new(&show, &mut cx), cx));
    screen.iter_mut().for_each(|(view, _)| view.jumped(&sim));
    let (mut bot, mut turn) = (G::Bot::new(setup, 0, Skill::Easy), Turn::idle(seats));
    for step in 0..40 {
        let mut forecast = sim.predict_copy();
        forecast.step(&turn, &mut events);
        if let Some((view, cx)) = screen.as_mut().filter(|_| step % 39 == 0) {
            let state = RenderState { confirmed: &sim, from: &sim, to: &forecast, blend: 0.5 };
            draw(|canvas| view.draw(canvas, &state, FRAME, cx));
        }
        turn.inputs.fill(bot.input(&sim));
        turn.commands = Vec::from_iter((step == 39).then_some(SimCommand::End));
        events.clear();
        sim.step(&turn, &mut events);
        screen.iter_mut().for_each(|(view, cx)| view.stepped(&sim, &events, cx));
    }
    assert_eq!(sim.outcome().unwrap().placings.len(), seats);
}

fn header<G: Small>(format: u8) -> Vec<u8> {
    postcard::to_extend(&(u16::from(format), G::NAME, G::RULES_VERSION), b"coinbox replay\n".to_vec()).unwrap()
}

pub fn replays<G: Small>() -> Vec<Vec<u8>> {
    let current = G::stages().iter().map(|stage| (2, played::<G>(stage, 170).replay(stage).to_bytes()));
    let seed = |(format, file): (u8, Vec<u8>)| {
        let body = decompress_to_vec_zlib(&file[header::<G>(format).len()..]).unwrap();
        [vec![format], unfolded(&body)].concat()
    };
    current.chain([(1, G::FORMAT_1.to_vec())]).map(seed).collect()
}

/// The first byte is the format, and the rest is the body.
pub fn replay<G: Small>(input: &[u8]) -> bool {
    let [format, input @ ..] = input else { return false };
    let header = header::<G>(*format);
    let Ok(replay) = Replay::<G>::from_bytes(&[header, compress_to_vec_zlib(&folded(input), 0)].concat()) else {
        return false;
    };
    let Ok(mut playback) = Playback::<G, _>::start(&replay) else { return false };
    // Checksums are not heeded, since a forger can make them fit.
    (0..replay.steps().min(250)).for_each(|_| _ = playback.step());
    // Seeking and late joiners depend on this.
    play_on(G::load(&replay.setup, &playback.sim().save()).unwrap(), &replay.stage(), &replay.setup);
    true
}

pub fn states<G: Small>() -> Vec<Vec<u8>> {
    let moments = (0..).zip(G::stages()).flat_map(|stage| G::MOMENTS.iter().map(move |&steps| (stage, steps)));
    moments.map(|((index, stage), steps)| [vec![index], G::plain(played(stage, steps).sim().save())].concat()).collect()
}

/// The first byte picks the stage.
pub fn state<G: Small>(input: &[u8]) -> bool {
    let [index, plain @ ..] = input else { return false };
    let stage = &G::stages()[usize::from(*index) % G::stages().len()];
    let setup = setup(stage);
    G::load(&setup, &G::packed(plain)).map(|sim| play_on(sim, stage, &setup)).is_ok()
}
