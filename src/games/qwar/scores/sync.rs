//! Exchanging tables in a room. Each side tells its best runs, and asks for those that it lacks one at
//! a time. The host passes on what it takes in, so every guest hears of every other's.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Entry, MAX_LISTED, RunListing, ScoreStore, best_of};
use crate::job::Job;
use crate::net::{AppChannel, MAX_APP_MESSAGE_BYTES, MemberId, MemberKind};

const LISTED_AT_ONCE: usize = 30;
const MAX_OFFERS: usize = 4096;
const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
enum SyncMessage<'a> {
    Have(Vec<RunListing>),
    Want(RunListing),
    /// An empty one ends the entry.
    Chunk(&'a [u8]),
}

/// One member's side of exchanging scores in a room.
pub struct ScoreSync {
    store: ScoreStore,
    /// It only grows, and each partner has been told so many of them.
    own_runs: Vec<RunListing>,
    announced: HashMap<MemberId, usize>,
    offers: VecDeque<(MemberId, RunListing)>,
    /// The entry being received, from whom, and when to give up.
    download: Option<(Vec<u8>, MemberId, Instant)>,
    /// Gives runs that are now in the store.
    job: Option<Job<Vec<RunListing>>>,
    stale: bool,
    /// One stay in a room takes in no more than one list's worth.
    received: usize,
}

impl ScoreSync {
    pub fn new(store: ScoreStore) -> Self {
        Self {
            store,
            own_runs: Vec::new(),
            announced: HashMap::new(),
            offers: VecDeque::new(),
            download: None,
            job: None,
            stale: true,
            received: 0,
        }
    }

    /// A run has been added to the store by other means.
    pub fn reload(&mut self) {
        self.stale = true;
    }

    /// Call it each frame between rounds.
    pub fn update(&mut self, room: &mut dyn AppChannel, now: Instant) {
        while let Some((peer, message)) = room.poll_app_message() {
            if let Ok(message) = postcard::from_bytes(&message) {
                self.handle_message(room, peer, message);
            }
        }
        for listed in Job::take_finished(&mut self.job).unwrap_or_default() {
            if !self.own_runs.contains(&listed) {
                self.own_runs.push(listed);
            }
        }
        self.announce(room);
        self.download.take_if(|(_, peer, until)| now > *until || !self.announced.contains_key(peer));
        if self.job.is_some() || self.download.is_some() {
            return;
        }
        if std::mem::take(&mut self.stale) {
            let store = self.store.clone();
            self.job = Some(Job::start(move || best_of(&store.tables())));
        } else if let Some((peer, listed)) = self.offers.pop_front()
            && self.received < MAX_LISTED
            && self.store.wants(&listed)
        {
            send(room, peer, &SyncMessage::Want(listed));
            self.download = Some((Vec::new(), peer, now + TIMEOUT));
        }
    }

    fn announce(&mut self, room: &mut dyn AppChannel) {
        let (me, lobby) = (room.me(), room.lobby());
        let people = lobby
            .members
            .iter()
            .filter(|member| member.kind == MemberKind::People && !member.away)
            .map(|member| member.id);
        let peers: Vec<MemberId> = people.filter(|&id| id != me && [me, id].contains(&lobby.state.host)).collect();
        self.announced.retain(|peer, _| peers.contains(peer));
        for peer in peers {
            let announced = std::mem::replace(self.announced.entry(peer).or_default(), self.own_runs.len());
            for runs in self.own_runs[announced..].chunks(LISTED_AT_ONCE) {
                send(room, peer, &SyncMessage::Have(runs.to_vec()));
            }
        }
    }

    fn handle_message(&mut self, room: &mut dyn AppChannel, peer: MemberId, message: SyncMessage<'_>) {
        match (message, &mut self.download) {
            (SyncMessage::Have(runs), _) => {
                let fresh = runs
                    .into_iter()
                    .filter(|listed| !self.own_runs.contains(listed))
                    .take(MAX_OFFERS - self.offers.len());
                self.offers.extend(fresh.map(|listed| (peer, listed)));
            }
            // One that asks again before it has its answer gets none.
            (SyncMessage::Want(listed), _)
                if self.own_runs.contains(&listed) && room.backlog(peer) < Entry::MAX_BYTES / 8 =>
            {
                let entry = self.store.listed(&listed).ok();
                let chunks = entry.iter().flat_map(|entry| entry.bytes().chunks(MAX_APP_MESSAGE_BYTES - 8));
                for chunk in chunks.chain([&[][..]]) {
                    send(room, peer, &SyncMessage::Chunk(chunk));
                }
            }
            (SyncMessage::Chunk([]), Some((bytes, from, _))) if *from == peer => {
                let (bytes, store) = (std::mem::take(bytes), self.store.clone());
                self.download = None;
                self.received += 1;
                self.job = Some(Job::start(move || {
                    let admitted = Entry::from_bytes(bytes).ok().filter(|entry| store.admit(entry).is_ok());
                    admitted.iter().map(|entry| RunListing::of(&entry.score)).collect()
                }));
            }
            (SyncMessage::Chunk(chunk), Some((bytes, from, _))) if *from == peer && bytes.len() <= Entry::MAX_BYTES => {
                bytes.extend(chunk)
            }
            _ => {}
        }
    }
}

fn send(room: &mut dyn AppChannel, peer: MemberId, message: &SyncMessage<'_>) {
    room.send_app_message(peer, postcard::to_stdvec(message).expect("a note is plain data"));
}
