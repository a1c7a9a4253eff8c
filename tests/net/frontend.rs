//! A room's level and round for tests, which look inside them by downcasting.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;
use std::time::Instant;

use coinbox::games::{maze::Race, qwar::Campaign, worms::Worms};
use coinbox::net::transport::PublicKey;
use coinbox::net::{self, DeviceProof, DynLevel, DynRound, Frontend, Level, LevelInfo, Round, RoundRole};
use coinbox::play::{Game, Stage};
use coinbox::sim::SimError;

use crate::toy::Walk;

thread_local! {
    /// While set, no game is supported, as on a PC with another version.
    pub static OUTDATED: Cell<bool> = const { Cell::new(false) };
}

pub struct TestGames;
pub type Room = net::Room<TestGames>;

pub trait TestLevel: DynLevel + Any {
    fn start_round(&self, now: Instant, role: RoundRole) -> Result<Box<TestRound>, SimError>;
}

impl<G: Game> TestLevel for Level<G> {
    fn start_round(&self, now: Instant, role: RoundRole) -> Result<Box<TestRound>, SimError> {
        Ok(Box::new(TestRound(Box::new(Round::new(now, self.stage(), role)?))))
    }
}

trait AnyRound: DynRound + Any {}
impl<G: Game> AnyRound for Round<G> {}

pub struct TestRound(Box<dyn AnyRound>);

impl AsRef<dyn DynRound> for TestRound {
    fn as_ref(&self) -> &(dyn DynRound + 'static) {
        &*self.0
    }
}

impl AsMut<dyn DynRound> for TestRound {
    fn as_mut(&mut self) -> &mut (dyn DynRound + 'static) {
        &mut *self.0
    }
}

fn unpack<G: Game>(info: &LevelInfo, blob: &Arc<[u8]>) -> Option<Result<Box<dyn TestLevel>, SimError>> {
    info.is_of::<G>().then(|| Ok(Box::new(Level::<G>::unpack(info, Arc::clone(blob))?) as Box<dyn TestLevel>))
}

impl Frontend for TestGames {
    type Level = dyn TestLevel;
    type Round = TestRound;

    fn is_supported(_: &LevelInfo) -> bool {
        !OUTDATED.get()
    }

    fn built_in_blob(info: &LevelInfo) -> Option<Arc<[u8]>> {
        Level::<Race>::built_in_blob(info)
    }

    fn unpack(info: &LevelInfo, blob: Arc<[u8]>) -> Result<Box<dyn TestLevel>, SimError> {
        let games = [unpack::<Walk>, unpack::<Walk<2>>, unpack::<Race>, unpack::<Worms>, unpack::<Campaign>];
        games.iter().find_map(|unpack| unpack(info, &blob)).unwrap_or(Err(SimError("no such game".into())))
    }

    fn start_round(level: &Self::Level, now: Instant, role: RoundRole) -> Result<Box<TestRound>, SimError> {
        level.start_round(now, role)
    }
}

pub fn packed<G: Game>(stage: Stage<G>) -> Box<dyn TestLevel> {
    Box::new(Level::pack(stage).unwrap())
}

pub trait Typed {
    fn level_of<G: Game>(&self) -> Option<&Level<G>>;
    fn round_of<G: Game>(&mut self) -> Option<&mut Round<G>>;
}

impl Typed for Room {
    fn level_of<G: Game>(&self) -> Option<&Level<G>> {
        (self.level()? as &dyn Any).downcast_ref()
    }

    fn round_of<G: Game>(&mut self) -> Option<&mut Round<G>> {
        (&mut *self.round_mut()?.0 as &mut dyn Any).downcast_mut()
    }
}

/// Signs a guest's `Hello` anew for somebody in the middle, whose own key is `own`. Any other message stays as it is.
pub fn sign_hello(message: &mut [u8], host: &PublicKey, own: &PublicKey) {
    let proof = postcard::to_stdvec(&DeviceProof::new(&[5; 32], host, own)).unwrap();
    if let [0, rest @ ..] = message
        && let Some(old) = rest.get_mut(..proof.len())
    {
        old.copy_from_slice(&proof);
    }
}
