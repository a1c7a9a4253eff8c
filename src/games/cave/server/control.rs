//! How the command line and other windows reach a running cave: lines of JSON on its control socket.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::storage;
use crate::games::cave::monitor::{AdminCommand, AdminOutput, Monitor, MonitorConfig};
use crate::platform::control::ControlClient;
use crate::serve::{ClientEvent, ClientId, Origin, Outbox};
use crate::store::Disk;

const COMMAND_TIMEOUT: Duration = Duration::from_secs(20);
const CONNECT_INTERVAL: Duration = Duration::from_millis(20);

/// The first line that a client sends.
#[derive(Serialize, Deserialize)]
pub enum ControlRequest {
    /// The reply is one line, with an [`AdminResult`].
    Admin(AdminCommand),
    /// Enters as the local player of this name. Requests and reports follow, as on the peer transport.
    Play(String),
}

type AdminResult = Result<AdminOutput, String>;

pub fn folder(disk: &dyn Disk) -> PathBuf {
    storage::folder(disk).join("control")
}

/// A command's result before the commit.
struct PendingResult {
    result: AdminResult,
    needs_commit: bool,
}

impl PendingResult {
    fn run(command: AdminCommand, monitor: &mut Monitor, out: &mut Outbox) -> Self {
        let needs_commit = command.needs_commit();
        Self { result: monitor.run_admin(command, out), needs_commit }
    }

    fn refusal(reason: &str) -> Self {
        Self { result: Err(reason.into()), needs_commit: false }
    }

    /// The final result, once the monitor has tried to commit.
    fn resolve(self, monitor: &Monitor) -> AdminResult {
        match monitor.save_error() {
            Some(error) if self.needs_commit => Err(error.into()),
            _ => self.result,
        }
    }
}

/// The clients of the control socket that have not entered the cave as players.
#[derive(Default)]
pub struct ControlSessions {
    clients: Vec<ClientId>,
    /// The results that wait for the commit.
    results: Vec<(ClientId, PendingResult)>,
}

impl ControlSessions {
    /// Handles the event if it is of one of these clients, and says whether it was.
    pub fn try_handle(
        &mut self,
        now: Instant,
        event: ClientEvent<'_>,
        monitor: &mut Monitor,
        out: &mut Outbox,
    ) -> bool {
        match event {
            ClientEvent::Connected(client, Origin::Control) => self.clients.push(client),
            ClientEvent::Message(client, line) if self.clients.contains(&client) => {
                match serde_json::from_slice(line) {
                    Ok(ControlRequest::Admin(command)) => {
                        self.results.push((client, PendingResult::run(command, monitor, out)))
                    }
                    Ok(ControlRequest::Play(name)) => {
                        self.clients.retain(|&other| other != client);
                        monitor.add_local_player(now, client, &name, out);
                    }
                    Err(_) => self
                        .results
                        .push((client, PendingResult::refusal("the cave is being run by another version of Coinbox"))),
                }
            }
            ClientEvent::LineTooLong(client) if self.clients.contains(&client) => {
                self.results
                    .push((client, PendingResult::refusal("that is too much to send to a running cave at once")));
            }
            ClientEvent::Disconnected(client) if self.clients.contains(&client) => {
                self.clients.retain(|&other| other != client);
            }
            _ => return false,
        }
        true
    }

    /// Writes the results of this turn's commands, now that it is known whether their changes are saved.
    pub fn write_results(&mut self, monitor: &Monitor, out: &mut Outbox) {
        for (client, result) in self.results.drain(..) {
            serde_json::to_writer(out.to(client), &result.resolve(monitor)).expect("a result is plain data");
            out.send(client, b"\n");
        }
    }
}

fn no_answer(disk: &dyn Disk) -> String {
    format!("the Coinbox that is running the cave in {} does not answer", storage::folder(disk).display())
}

/// Connects to the Coinbox that is running the cave. `None` if none is.
pub fn connect(disk: &dyn Disk, timeout: Duration) -> Result<Option<ControlClient>> {
    let began = Instant::now();
    // The lock may be held by a server that is starting, or by a command, which never listens and is soon gone.
    while storage::is_locked(disk) {
        match ControlClient::connect(&folder(disk), timeout) {
            Ok(client) => return Ok(Some(client)),
            Err(error) if began.elapsed() > timeout => return Err(error).context(no_answer(disk)),
            Err(_) => std::thread::sleep(CONNECT_INTERVAL),
        }
    }
    Ok(None)
}

/// Runs a command on the cave's database, or through the Coinbox that has it open.
pub fn run_admin_command(disk: &dyn Disk, command: AdminCommand) -> Result<AdminOutput> {
    if let AdminCommand::BackUp(path) = &command
        && storage::back_up_closed(disk, path)?
    {
        return Ok(AdminOutput::of_backup(path));
    }
    let result: AdminResult = loop {
        if let Some(mut monitor) = storage::try_open(disk, MonitorConfig::DEFAULT, false)? {
            let mut out = Outbox::default();
            let result = PendingResult::run(command, &mut monitor, &mut out);
            out.commit(Instant::now(), &mut monitor);
            break result.resolve(&monitor);
        }
        if let Some(mut client) = connect(disk, COMMAND_TIMEOUT)? {
            let request = serde_json::to_vec(&ControlRequest::Admin(command))?;
            let reply = client.request(&request).with_context(|| no_answer(disk))?;
            break serde_json::from_slice(&reply).context("the running cave's answer is damaged")?;
        }
    };
    result.map_err(|refusal| anyhow!(refusal))
}
