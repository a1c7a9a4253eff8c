//! What a guest does while its host is missing: it waits, calls again, follows a new host or becomes one.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::{Guest, SILENCE};
use crate::net::Frontend;
use crate::net::room::common::Common;
use crate::net::room::election::Election;
use crate::net::room::host::Succession;
use crate::net::room::{CloseReason, MemberId, RoleChange};
use crate::net::transport::ConnectOptions;

/// A host that is silent for no longer than ten seconds keeps its room. The rest is for its first packet to come.
const PATIENCE: Duration = Duration::from_millis(10_500);
/// The heir that a host has named gets this long to answer, before anybody else takes over.
const PATIENCE_FOR_HEIR: Duration = Duration::from_secs(5);
/// A connection is dead if it stays silent for this long while its host answers ballots.
const DEAD_AFTER: Duration = Duration::from_millis(600);
/// A connection that has brought no welcome is given up after this much silence.
const WELCOME_SILENCE: Duration = Duration::from_secs(3);
/// A gap between frames that is longer than this means that this PC itself was frozen.
const FROZEN: Duration = Duration::from_secs(1);
const TELL_AFTER: Duration = Duration::from_secs(13);
const GIVE_UP_AFTER: Duration = Duration::from_secs(90);

/// The state of a guest's search for a host.
pub struct HostSearch {
    pub election: Election,
    /// Whom the transport is calling.
    pub calling: Option<MemberId>,
    called_addresses: Vec<SocketAddr>,
    /// Whether calls prove the room's code, for a host that does not know this guest.
    pub offers_code: bool,
    began: Instant,
    updated_at: Instant,
    /// Nobody takes over before this.
    patient_until: Instant,
    /// Whether the host said that it was giving up the room.
    handed_over: bool,
    /// The member that it gave the room to.
    heir: Option<MemberId>,
    /// Since when the old host has been answering ballots.
    host_heard_since: Option<Instant>,
    has_told: bool,
}

impl HostSearch {
    pub fn new(now: Instant) -> Self {
        Self {
            election: Election::new(now),
            calling: None,
            called_addresses: Vec::new(),
            offers_code: false,
            began: now,
            updated_at: now,
            patient_until: now + PATIENCE - SILENCE,
            handed_over: false,
            heir: None,
            host_heard_since: None,
            has_told: false,
        }
    }

    pub fn hand_over(&mut self, heir: Option<MemberId>) {
        self.handed_over = true;
        self.heir = heir;
        self.patient_until = self.updated_at + if heir.is_some() { PATIENCE_FOR_HEIR } else { Duration::ZERO };
    }

    pub fn patience_left(&self, now: Instant) -> Option<Duration> {
        self.patient_until.checked_duration_since(now).filter(|_| !self.handed_over)
    }

    /// Time in which this PC was frozen says nothing about the host, so it does not count.
    fn keep_time(&mut self, now: Instant) {
        let gap = now - self.updated_at;
        self.updated_at = now;
        if gap > FROZEN {
            self.began += gap;
            self.patient_until += gap;
            self.election = Election::new(now);
        }
    }

    /// Whether the old host is running, though nothing comes by the connection to it.
    fn is_connection_dead<F: Frontend>(&mut self, now: Instant, common: &Common<F>) -> bool {
        if !self.election.hears_host(now, common) {
            self.host_heard_since = None;
            return false;
        }
        now >= *self.host_heard_since.get_or_insert(now) + DEAD_AFTER
    }
}

impl Guest {
    pub fn has_missed_host_for(&self, time: Duration, now: Instant) -> bool {
        self.search.as_ref().is_some_and(|search| search.handed_over || now >= search.began + time)
    }

    pub(super) fn search_for_host<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>) -> Option<RoleChange> {
        let home = self.home?;
        let search = self.search.as_mut()?;
        search.keep_time(now);
        if now >= search.began + GIVE_UP_AFTER {
            return Some(RoleChange::End(CloseReason::HostLost));
        }
        if now >= search.began + TELL_AFTER && !search.has_told {
            search.has_told = true;
            common.note("The host cannot be reached, and nobody could take over. Still trying.");
        }
        let vote = search.election.vote(now, common);
        search.election.send_ballots(now, common, home, vote, |_| true);
        if let Some(connection) = self.connection.as_ref().filter(|connection| !connection.welcomed) {
            if common.transport.silence(now, connection.peer) >= WELCOME_SILENCE {
                self.disconnect(now, common);
            }
            return None;
        }

        let given_up = now >= search.patient_until;
        let overdue = now.saturating_duration_since(search.patient_until);
        let is_heir = search.heir == Some(common.me) && common.level.is_some();
        if is_heir || given_up && common.lobby.state.migrates && search.election.should_take_over(now, common, overdue)
        {
            let succession = Succession {
                seed: self.config.seed,
                has_host_left: search.handed_over && !is_heir,
                was_named: is_heir,
            };
            self.disconnect(now, common);
            return Some(RoleChange::TakeOver(succession));
        }
        let new_host = search.election.new_host(now, common, given_up).or(search.heir.filter(|_| !given_up));
        if self.connection.is_some() {
            if new_host.is_some() || search.is_connection_dead(now, common) {
                self.disconnect(now, common);
            }
            return None;
        }

        // A call that is under way is given up only for a new host, or for a new address of the same one.
        let host = new_host.or(search.calling).unwrap_or(common.lobby.state.host);
        let addresses = search.election.addresses(common, host, home);
        if search.calling != Some(host) || search.called_addresses != addresses {
            search.calling = Some(host);
            search.called_addresses.clone_from(&addresses);
            let key = Some(common.contacts.get(&host)?.key);
            let code = common.lobby.access.code.clone().filter(|_| search.offers_code);
            common.transport.connect(now, ConnectOptions { addresses, code, key });
        }
        None
    }
}
