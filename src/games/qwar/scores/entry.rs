//! One entry: what it claims, the replay that proves it, and its player's signature.

use std::fmt::{self, Display};

use ed25519_dalek::{Signature, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::TableId;
use super::key::{PlayerKey, PublicKey, owns_seed};
use crate::games::qwar::rules::Phase;
use crate::games::qwar::{Campaign, Difficulty, Mode, ShipBot};
use crate::play::{Playback, Replay};
use crate::sim::{Bot, Name, SimError, Skill, check_version, checksum_of};

const MAGIC: &[u8] = b"coinbox score\n";
/// Format 1 had no mode, and was Classic's.
const FORMAT: u8 = 2;
/// A seat whose inputs are our bot's for this many steps of fighting is that bot, whatever it is called.
const BOT_MATCH_STEPS: u32 = 300;

/// The identity of a run, which is the same whatever name it is entered under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RunId(u64);

impl RunId {
    /// `checksum` is that of the last state, as it was recorded, so that a new state layout changes no identity.
    pub fn of(seed: u64, checksum: u64) -> Self {
        Self(checksum_of(&(seed, checksum)))
    }
}

impl Display for RunId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

/// A line of a table. All but the name, the map's title and the time follow from the replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub name: Name,
    pub map_title: Name,
    /// Seconds since 1970, by its player's clock.
    pub time: i64,
    pub key: PublicKey,
    pub run: RunId,
    /// The map's fingerprint.
    pub map: String,
    pub points: u32,
    pub won: bool,
    pub coop: bool,
    pub with_bot: bool,
    pub difficulty: Difficulty,
    /// It is stored before the rest, which is as format 1 has it.
    #[serde(skip)]
    pub mode: Mode,
}

impl Score {
    pub fn table(&self) -> TableId {
        TableId { map: self.map.clone(), mode: self.mode, coop: self.coop }
    }

    /// In UTC.
    pub fn day(&self) -> String {
        jiff::Timestamp::from_second(self.time).unwrap_or_default().strftime("%Y-%m-%d").to_string()
    }
}

/// The people of a run as one name, or its bots if there are none.
pub fn names_of(replay: &Replay<Campaign>) -> Name {
    let players = &replay.setup.players;
    let named =
        players.iter().filter(|player| player.bot.is_none() || players.iter().all(|player| player.bot.is_some()));
    let names: Vec<&str> = named.map(|player| &*player.name).collect();
    let share = ((Name::MAX_LETTERS + 1) / names.len().max(1)).saturating_sub(1);
    let short = |name: &&str| {
        if name.chars().count() > share {
            name.replace(' ', "").chars().take(share).collect()
        } else {
            name.to_string()
        }
    };
    Name::new(&Vec::from_iter(names.iter().map(short)).join("+"))
}

/// A signed score with the replay that proves it. Its bytes never change, since the signature covers them.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Only a claim, until [`Entry::check`] has passed.
    pub score: Score,
    bytes: Vec<u8>,
}

impl Entry {
    /// Ten times a long campaign flown by stick.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Refuses a run that would not pass the check.
    pub fn sign(replay: &Replay<Campaign>, name: Name, time: i64, key: &PlayerKey) -> Result<Self, SimError> {
        Self::encode(score_of(replay, name, time, key.public())?, &replay.to_bytes(), key)
    }

    pub(super) fn encode(score: Score, replay: &[u8], key: &PlayerKey) -> Result<Self, SimError> {
        let mut bytes = postcard::to_extend(&(FORMAT, score.mode, score, replay), MAGIC.to_vec())?;
        bytes.extend(key.sign(&bytes));
        Self::from_bytes(bytes)
    }

    /// The same run under another name. Only its own player's key gives an entry that passes.
    pub fn renamed(&self, name: Name, key: &PlayerKey) -> Result<Self, SimError> {
        Self::encode(Score { name, ..self.score.clone() }, decode(&self.bytes)?.1, key)
    }

    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, SimError> {
        Ok(Self { score: decode(&bytes)?.0, bytes })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn replay(&self) -> Result<Replay<Campaign>, SimError> {
        // Far more than a signed run unpacks to, and far less than any replay may.
        Replay::from_bytes_within(decode(&self.bytes)?.1, 8 * Self::MAX_BYTES)
    }

    /// Runs the whole campaign again.
    pub fn check(&self) -> Result<(), SimError> {
        let (signed, signature) = self.bytes.split_at(self.bytes.len() - Signature::BYTE_SIZE);
        let genuine = VerifyingKey::from_bytes(&self.score.key)
            .and_then(|key| key.verify_strict(signed, &Signature::from_slice(signature)?));
        genuine.map_err(|_| SimError("its signature does not match".into()))?;
        let Score { name, time, key, .. } = self.score.clone();
        let mut score = score_of(&self.replay()?, name, time, key)?;
        // The release that marked a run as a bot's may have had another bot than ours.
        score.with_bot |= self.score.with_bot;
        if score != self.score {
            return Err(SimError(format!("it claims what its replay does not give, which scores {}", score.points)));
        }
        Ok(())
    }
}

fn decode(bytes: &[u8]) -> Result<(Score, &[u8]), SimError> {
    if bytes.len() > Entry::MAX_BYTES {
        return Err(SimError(format!("larger than the limit of {} KiB", Entry::MAX_BYTES >> 10)));
    }
    let Some((&format, rest)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first) else {
        return Err(SimError("not a Coinbox score".into()));
    };
    check_version("score format", format.into(), 1..=FORMAT.into())?;
    let (mode, rest) = if format == 1 { (Mode::Classic, rest) } else { postcard::take_from_bytes(rest)? };
    let ((score, replay), signature) = postcard::take_from_bytes::<(Score, &[u8])>(rest)?;
    // The fingerprint becomes a folder's name.
    if signature.len() != Signature::BYTE_SIZE || !is_fingerprint(&score.map) {
        return Err(SimError("the entry is damaged".into()));
    }
    Ok((Score { mode, ..score }, replay))
}

pub(super) fn is_fingerprint(text: &str) -> bool {
    text.len() == 16 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// What a run really scores, if it may be ranked at all.
fn score_of(replay: &Replay<Campaign>, name: Name, time: i64, key: PublicKey) -> Result<Score, SimError> {
    let (setup, refuse) = (&replay.setup, |why: &str| SimError(why.into()));
    let difficulty = setup.tuning.difficulty().ok_or_else(|| refuse("it was played under changed tuning"))?;
    if !owns_seed(&key, setup.seed) {
        return Err(refuse(
            "its seed is not this player's own, so it is somebody else's run or was not played to be ranked",
        ));
    }
    let end = replay.verify()?;
    let Phase::Over { won, finished: true } = end.phase() else { return Err(refuse("it was not played to the end")) };
    Ok(Score {
        name,
        map_title: Name::new(&replay.stage().title),
        time,
        key,
        run: RunId::of(setup.seed, replay.summary.checksum),
        map: setup.level.fingerprint(),
        points: end.score(),
        won,
        coop: setup.players.len() > 1,
        with_bot: setup.players.iter().any(|player| player.bot.is_some()) || hides_our_bot(replay)?,
        difficulty,
        mode: setup.tuning.mode(),
    })
}

/// Flies our bots beside the run, until each has done something that its seat did not.
fn hides_our_bot(replay: &Replay<Campaign>) -> Result<bool, SimError> {
    let (setup, mut playback) = (&replay.setup, Playback::<Campaign, _>::start(replay)?);
    let seats =
        (0..setup.players.len()).flat_map(|seat| [Skill::Easy, Skill::Normal, Skill::Hard].map(|skill| (seat, skill)));
    let (mut suspects, mut fought): (Vec<(usize, ShipBot)>, u32) =
        (seats.map(|(seat, skill)| (seat, ShipBot::new(setup, seat, skill))).collect(), 0);
    while fought < BOT_MATCH_STEPS && !suspects.is_empty() && !playback.is_over() {
        let fighting = playback.sim().phase() == Phase::Fight && !playback.sim().sector().is_quiet();
        suspects.retain_mut(|(seat, pilot)| pilot.input(playback.sim()) == playback.turn().input(*seat) || !fighting);
        fought += u32::from(fighting);
        playback.step()?;
    }
    Ok(fought == BOT_MATCH_STEPS && !suspects.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::qwar::scores::testing::{Player, after_waiting, by_hand};

    #[test]
    fn an_honest_run_passes_and_can_be_renamed_only_by_its_player() {
        let (ann, bob) = (Player::new(), Player::new());
        // The key, and so the seed, is new each time, and about half of a novice's runs end with no points.
        let runs = (0..64).map(|rng| Entry::sign(&by_hand(ann.key.seed(rng)), Name::new("Ann"), 0, &ann.key).unwrap());
        let passes = |entry: &Entry| assert!(entry.check().is_ok() && !entry.score.with_bot && !entry.score.coop);
        let entry = runs.inspect(passes).find(|entry| entry.score.points > 0).unwrap();
        assert!(entry.renamed(Name::new("Anna"), &ann.key).unwrap().check().is_ok());
        assert!(entry.renamed(Name::new("Bob"), &bob.key).unwrap().check().unwrap_err().0.contains("signature"));
    }

    #[test]
    fn a_run_that_waited_three_hours_at_the_map_is_ranked() {
        let ann = Player::new();
        let run = after_waiting(ann.key.seed(1), 3 * 3600);
        assert!(run.steps() > 3 * 3600 * 60);
        Entry::sign(&run, Name::new("Ann"), 0, &ann.key).unwrap().check().unwrap();
    }

    #[test]
    fn forged_retuned_and_copied_runs_are_refused() {
        let (ann, bob) = (Player::new(), Player::new());
        let (honest, mut retuned) = (ann.entry("Ann", 1), ann.run(1));
        let (score, replay) = (honest.score.clone(), ann.run(1).to_bytes());
        retuned.setup.tuning.points += 1;
        let mut reseeded = ann.run(1);
        reseeded.setup.seed = bob.key.seed(1);
        let as_bob = Score { key: bob.key.public(), ..score.clone() };
        for (score, replay, key, why) in [
            (
                Score { points: score.points + 1, ..score.clone() },
                replay.clone(),
                &ann.key,
                "claims what its replay does not give",
            ),
            (
                Score { with_bot: false, ..score.clone() },
                replay.clone(),
                &ann.key,
                "claims what its replay does not give",
            ),
            (score.clone(), retuned.to_bytes(), &ann.key, "changed tuning"),
            (as_bob.clone(), replay, &bob.key, "somebody else's run"),
            (as_bob, reseeded.to_bytes(), &bob.key, "no longer give what was recorded"),
        ] {
            let refusal = Entry::encode(score, &replay, key).unwrap().check().unwrap_err().0;
            assert!(refusal.contains(why), "{refusal}");
        }
    }

    #[test]
    fn our_bot_is_marked_even_when_it_is_called_a_person() {
        let ann = Player::new();
        let mut disguised = ann.run(2);
        disguised.setup.players[0].bot = None;
        assert!(Entry::sign(&disguised, Name::new("Ann"), 0, &ann.key).unwrap().score.with_bot);
    }

    #[test]
    fn no_changed_or_missing_byte_gets_through() {
        let bytes = Player::new().entry("Ann", 3).bytes;
        for at in (0..bytes.len()).step_by(7) {
            let mut changed = bytes.clone();
            changed[at] ^= 0x21;
            for damaged in [changed, bytes[..at].to_vec()] {
                assert!(Entry::from_bytes(damaged).and_then(|entry| entry.check()).is_err(), "{at}");
            }
        }
    }

    #[test]
    fn a_replay_with_a_crowd_in_it_is_named_and_then_refused() {
        let ann = Player::new();
        let mut crowded = ann.run(1);
        crate::play::add_bots(&mut crowded.setup.players, 20, Skill::Hard);
        assert!(Entry::sign(&crowded, names_of(&crowded), 0, &ann.key).is_err_and(|why| why.0.contains("21 players")));
    }
}
