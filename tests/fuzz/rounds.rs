//! Replays and saved states. Whatever is accepted is played and drawn.

use std::sync::{Arc, LazyLock};

use coinbox::app::files;
use coinbox::arcade::{Playable, View, ViewSetup};
use coinbox::games::maze::{self, Race, Size, Style};
use coinbox::games::qwar::{self, Campaign};
use coinbox::games::worms::{self, Level, Maze, Worms};
use coinbox::play::{LocalRound, Playback, Recorder, RenderState, Replay, Stage, add_bots};
use coinbox::sim::{Bot, Setup, SimCommand, Skill, Turn};
use miniz_oxide::deflate::{compress_to_vec, compress_to_vec_zlib};
use miniz_oxide::inflate::{decompress_to_vec, decompress_to_vec_zlib};

use crate::kit::{FRAME, context, context_on, disk, draw, folded, show, unfolded};
use crate::pictures::terrain_stage;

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

pub fn picture() -> Vec<u8> {
    maze::generate(Style::Garden, Size { pixels: [48, 48], pitch: 14 }, 1, image::ImageFormat::Png).unwrap()
}

impl Small for Race {
    const FORMAT_1: &[u8] = include_bytes!("../formats/rounds/maze-every-option.replay");

    fn stages() -> &'static [Stage<Self>] {
        static STAGES: LazyLock<[Stage<Race>; 4]> = LazyLock::new(|| {
            let plain = Stage { source_image: None, ..maze::stage_of("M", "m.png", picture().into()).unwrap() };
            let [classic, party, knockout] =
                ["classic", "party", "knockout"].map(|rules| terrain_stage().with_rules(Some(rules)).unwrap());
            [plain, classic, party, knockout]
        });
        &*STAGES
    }
}

impl Small for Worms {
    const FORMAT_1: &[u8] = include_bytes!("../formats/rounds/worms-every-option.replay");

    fn stages() -> &'static [Stage<Self>] {
        static STAGES: LazyLock<[Stage<Worms>; 4]> = LazyLock::new(|| {
            let tuning = worms::Tuning { width: 250, height: 200, step_micros: 40_000, ..worms::Tuning::party() };
            let level = Arc::new(Level { maze: Some(Maze::read(&picture()).unwrap()), has_own_rules: false });
            let open = |tuning| Stage { tuning, ..worms::open_stage() };
            let challenge = worms::Tuning { arena: 2, stars: 3, challenge: 1, dark: true, ..tuning };
            [open(tuning), Stage { level, ..open(tuning) }, open(tuning.as_land_grab()), open(challenge)]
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

pub fn play<G: Small>(stage: &Stage<G>) {
    let setup = setup(stage);
    let mut sim = G::start(&setup).unwrap();
    // Past the countdown.
    for _ in 0..200 {
        sim.step(&Turn::idle(setup.players.len()), &mut Vec::new());
    }
    play_on(sim, stage, &setup);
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

/// A replay as an input: the first byte is the format, and the rest is the body.
fn opened<G: Small>(format: u8, file: &[u8]) -> Vec<u8> {
    let body = decompress_to_vec_zlib(&file[header::<G>(format).len()..]).unwrap();
    [vec![format], unfolded(&body)].concat()
}

fn parsed<G: Small>(input: &[u8]) -> Option<Replay<G>> {
    let (format, body) = input.split_first()?;
    Replay::from_bytes(&[header::<G>(*format), compress_to_vec_zlib(&folded(body), 0)].concat()).ok()
}

pub fn replays<G: Small>() -> Vec<Vec<u8>> {
    let current = G::stages().iter().map(|stage| opened::<G>(2, &played(stage, 170).replay(stage).to_bytes()));
    current.chain([opened::<G>(1, G::FORMAT_1)]).collect()
}

pub fn replay<G: Small>(input: &[u8]) -> bool {
    let Some(replay) = parsed::<G>(input) else { return false };
    let Ok(mut playback) = Playback::<G, _>::start(&replay) else { return false };
    // Checksums are not heeded, since a forger can make them fit.
    (0..replay.steps().min(250)).for_each(|_| _ = playback.step());
    // Seeking and late joiners depend on this.
    play_on(G::load(&replay.setup, &playback.sim().save()).unwrap(), &replay.stage(), &replay.setup);
    true
}

pub fn challenges() -> Vec<Vec<u8>> {
    let finished = |stage: &Stage<Race>| {
        let stage = Stage { tuning: maze::Tuning { countdown_millis: 0, ..stage.tuning }, ..stage.clone() };
        let mut round = LocalRound::start(setup(&stage)).unwrap();
        round.run_to_end();
        opened::<Race>(2, &round.replay(&stage).to_bytes())
    };
    Race::stages()[..2].iter().map(finished).collect()
}

/// The run is recorded again, as its forger would, so that it checks. Then it is opened, as if dropped on the window.
pub fn challenge(input: &[u8]) -> bool {
    let Some(replay) = parsed::<Race>(input) else { return false };
    let Ok(mut playback) = Playback::<Race, _>::start(&replay) else { return false };
    let mut recorder = Recorder::new(replay.setup.clone());
    for _ in 0..replay.steps().min(1000) {
        let turn = playback.turn().clone();
        let _ = playback.step();
        recorder.record(&turn, playback.sim());
    }
    let file = recorder.replay(playback.sim(), &replay.stage()).to_bytes();
    let mut cx = context_on(disk(&[("dare.challenge", &file), ("dare.replay", &file)]));
    ["dare.replay", "dare.challenge"].into_iter().all(|name| {
        let scenes = files::open(name.as_ref(), &mut cx);
        scenes.map(|scenes| show(scenes, 2, &mut cx)).is_ok()
    })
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
