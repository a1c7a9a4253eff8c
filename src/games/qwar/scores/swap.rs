//! Exchanging tables in a room. Each side tells its best runs, and asks for those that it lacks one at
//! a time. The host passes on what it takes in, so every guest hears of every other's.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Entry, Listed, MAX_LISTED, Shelf, best_of};
use crate::job::Job;
use crate::net::{AppChannel, MAX_APP_MESSAGE_BYTES, MemberId, MemberKind};

const LISTED_AT_ONCE: usize = 30;
const MAX_OFFERS: usize = 4096;
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
enum Note<'a> {
    Have(Vec<Listed>),
    Want(Listed),
    /// An empty one ends the entry.
    Piece(&'a [u8]),
}

pub struct Swap {
    shelf: Shelf,
    /// It only grows, and each partner has been told so many of them.
    mine: Vec<Listed>,
    told: HashMap<MemberId, usize>,
    offers: VecDeque<(MemberId, Listed)>,
    /// The entry being received, from whom, and when to give up.
    coming: Option<(Vec<u8>, MemberId, Instant)>,
    /// Gives runs that are now on the shelf.
    job: Option<Job<Vec<Listed>>>,
    stale: bool,
    /// One stay in a room takes in no more than one list's worth.
    received: usize,
}

impl Swap {
    pub fn new(shelf: Shelf) -> Self {
        Self {
            shelf,
            mine: Vec::new(),
            told: HashMap::new(),
            offers: VecDeque::new(),
            coming: None,
            job: None,
            stale: true,
            received: 0,
        }
    }

    /// A run has been added to the shelf by other means.
    pub fn look_again(&mut self) {
        self.stale = true;
    }

    /// Call it each frame between rounds.
    pub fn update(&mut self, room: &mut dyn AppChannel, now: Instant) {
        while let Some((partner, note)) = room.poll_app_message() {
            postcard::from_bytes(&note).into_iter().for_each(|note| self.hear(room, partner, note));
        }
        for listed in Job::take_finished(&mut self.job).unwrap_or_default() {
            self.mine.extend(Some(listed).filter(|listed| !self.mine.contains(listed)));
        }
        self.tell(room);
        self.coming.take_if(|(_, partner, until)| now > *until || !self.told.contains_key(partner));
        if self.job.is_some() || self.coming.is_some() {
            return;
        }
        if std::mem::take(&mut self.stale) {
            let shelf = self.shelf.clone();
            self.job = Some(Job::start(move || best_of(&shelf.tables())));
        } else if let Some((partner, listed)) = self.offers.pop_front()
            && self.received < MAX_LISTED
            && self.shelf.wants(&listed)
        {
            send(room, partner, &Note::Want(listed));
            self.coming = Some((Vec::new(), partner, now + PATIENCE));
        }
    }

    fn tell(&mut self, room: &mut dyn AppChannel) {
        let (me, lobby) = (room.me(), room.lobby());
        let people = lobby
            .members
            .iter()
            .filter(|member| member.kind == MemberKind::People && !member.away)
            .map(|member| member.id);
        let partners: Vec<MemberId> = people.filter(|&id| id != me && [me, id].contains(&lobby.state.host)).collect();
        self.told.retain(|partner, _| partners.contains(partner));
        for partner in partners {
            let told = std::mem::replace(self.told.entry(partner).or_default(), self.mine.len());
            self.mine[told..].chunks(LISTED_AT_ONCE).for_each(|runs| send(room, partner, &Note::Have(runs.to_vec())));
        }
    }

    fn hear(&mut self, room: &mut dyn AppChannel, partner: MemberId, note: Note<'_>) {
        match (note, &mut self.coming) {
            (Note::Have(runs), _) => {
                let fresh =
                    runs.into_iter().filter(|listed| !self.mine.contains(listed)).take(MAX_OFFERS - self.offers.len());
                self.offers.extend(fresh.map(|listed| (partner, listed)));
            }
            // One that asks again before it has its answer gets none.
            (Note::Want(listed), _) if self.mine.contains(&listed) && room.backlog(partner) < Entry::MAX_BYTES / 8 => {
                let entry = self.shelf.listed(&listed).ok();
                let pieces = entry.iter().flat_map(|entry| entry.bytes().chunks(MAX_APP_MESSAGE_BYTES - 8));
                pieces.chain([&[][..]]).for_each(|piece| send(room, partner, &Note::Piece(piece)));
            }
            (Note::Piece([]), Some((bytes, from, _))) if *from == partner => {
                let (bytes, shelf) = (std::mem::take(bytes), self.shelf.clone());
                (self.coming, self.received) = (None, self.received + 1);
                self.job = Some(Job::start(move || {
                    let admitted = Entry::from_bytes(bytes).ok().filter(|entry| shelf.admit(entry).is_ok());
                    admitted.iter().map(|entry| Listed::of(&entry.score)).collect()
                }));
            }
            (Note::Piece(piece), Some((bytes, from, _))) if *from == partner && bytes.len() <= Entry::MAX_BYTES => {
                bytes.extend(piece)
            }
            _ => {}
        }
    }
}

fn send(room: &mut dyn AppChannel, partner: MemberId, note: &Note<'_>) {
    room.send_app_message(partner, postcard::to_stdvec(note).expect("a note is plain data"));
}
