//! Lifting a replay of format 1 to the current format.
//!
//! The layouts here are frozen: they spell out each struct's fields, so that today's structs are free to gain more.
//! Each game gives its own part in [`Sim::FORMAT_1_TUNING`], [`Sim::take_level`] and [`Sim::take_input`].

use std::sync::Arc;

use super::Summary;
use super::file::{Metadata, Reader};
use crate::play::SourceImage;
use crate::sim::{
    AtMost, Layout, MAX_DECODED_SEATS, Name, NamedValues, Outcome, ParamValue, Placing, PlayerInfo, PositionalTuning,
    Rgb, Shape, Sim, SimError, Skill,
};

type Seats<T> = AtMost<T, MAX_DECODED_SEATS>;
/// The file's name, and its bytes.
type ImageV1 = (String, Arc<[u8]>);
type PlayerV1 = (Name, Rgb, Shape, Option<Skill>);
/// Whether it was finished; then each seat's place, whether it won, and its points.
type OutcomeV1 = (bool, Seats<(u8, bool, u32)>);

/// Reads all of a body but its log, whose layout has not changed.
pub(super) fn lift<S: Sim>(reader: &mut Reader<'_>) -> Result<(Metadata, S::Level), SimError> {
    let (title, image): (String, Option<ImageV1>) = reader.take()?;
    let (seed, round, AtMost(players)): (u64, u32, Seats<PlayerV1>) = reader.take()?;
    let level = reader.take_level::<S>(Layout::FIRST)?;
    let tuning = take_tuning(reader, S::FORMAT_1_TUNING)?;
    let (ticks, checksum, outcome): (u32, u64, Option<OutcomeV1>) = reader.take()?;
    let players = players.into_iter().map(|(name, colour, shape, bot)| PlayerInfo { name, colour, shape, bot });
    let metadata = Metadata {
        layout: Layout::FIRST,
        title,
        source_image: image.map(|(file_name, bytes)| SourceImage { file_name, bytes }),
        seed,
        round,
        players: AtMost(players.collect()),
        tuning,
        summary: Summary { ticks, checksum, outcome: outcome.map(lift_outcome) },
    };
    Ok((metadata, level))
}

fn take_tuning(reader: &mut Reader<'_>, layout: PositionalTuning) -> Result<NamedValues, SimError> {
    let (PositionalTuning::Unsigned(names) | PositionalTuning::Signed(names)) = layout;
    let mut named = Vec::new();
    for &name in names {
        let value = match layout {
            PositionalTuning::Unsigned(_) => reader.take::<u32>()?.to_i32(),
            PositionalTuning::Signed(_) => reader.take::<i32>()?,
        };
        named.push((name.to_owned(), value));
    }
    Ok(AtMost(named))
}

fn lift_outcome((finished, AtMost(placings)): OutcomeV1) -> Outcome {
    let placings = placings.into_iter().map(|(place, won, points)| Placing { place, won, points });
    Outcome { finished, placings: placings.collect() }
}
