//! One run of the server under test, with the means to see its world and to walk players about in it.

use std::io;
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::link::{Link, Mismatch, Outcome, PATIENCE, numbers, require};
use crate::games::zappy::rules::{Facing, Place, RESOURCES, Stock, Torus, resource_named};
use crate::platform::children::ProcessGroup;
use crate::platform::interrupt;

/// Not square, so that a server which swaps x and y is found out.
pub const MAP: Torus = Torus { width: 12, height: 10 };
pub const EGGS: i32 = 6;
const START_TIMEOUT: Duration = Duration::from_secs(6);
/// A GUI's greeting is taken to be over after this much silence.
const QUIET: Duration = Duration::from_millis(120);

/// A running server.
pub struct Trial {
    process: ProcessGroup,
    pub port: u16,
    frequency: u32,
    pub deadline: Instant,
    gui: Option<Link>,
    /// What the GUI has been sent without asking.
    events: Vec<String>,
    /// Whether north is y+1 on this server, which the subject leaves open. Places here always have it as y-1.
    is_mirrored: Option<bool>,
}

/// A player whose number the GUI knows.
pub struct Player {
    pub link: Link,
    pub number: i32,
}

/// A port that is free, and that no other trial has been given.
fn free_port() -> io::Result<u16> {
    static GIVEN: Mutex<Vec<u16>> = Mutex::new(Vec::new());
    let mut given = GIVEN.lock().map_err(|_| io::Error::other("a trial has crashed"))?;
    loop {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        if !given.contains(&port) {
            given.push(port);
            return Ok(port);
        }
    }
}

/// The fields of a reply in square brackets.
pub fn list(link: &mut Link, command: &str) -> Outcome<Vec<String>> {
    let line = link.ask(command)?;
    let inside = line.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    require(inside.is_some(), format_args!("a list in square brackets after {command:?}"), &line)?;
    Ok(inside.unwrap_or_default().split(',').map(|field| field.trim().to_owned()).collect())
}

/// What a player carries, in whichever order the server lists it.
pub fn inventory(link: &mut Link) -> Outcome<Stock> {
    let fields = list(link, "Inventory")?;
    let mut counts: [Option<u32>; 7] = [None; 7];
    for (name, count) in fields.iter().filter_map(|field| field.split_once(' ')) {
        if let Some(kind) = resource_named(name.as_bytes()) {
            counts[kind] = count.trim().parse().ok();
        }
    }
    require(!counts.contains(&None), "a name and a count for each of the seven resources", fields)?;
    Ok(counts.map(Option::unwrap_or_default))
}

impl Trial {
    pub fn start(server: &[String], frequency: u32, deadline: Instant) -> io::Result<Self> {
        let port = free_port()?;
        let flags = format!("-p {port} -x {} -y {} -n red blue -c {EGGS} -f {frequency}", MAP.width, MAP.height);
        let mut command = Command::new(&server[0]);
        // A server with a console may stop, or spin, at the end of its input.
        command
            .args(&server[1..])
            .args(flags.split(' '))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let process = ProcessGroup::spawn(&mut command)?;
        Ok(Self { process, port, frequency, deadline, gui: None, events: Vec::new(), is_mirrored: None })
    }

    /// Adds to a failure that the server has ended, if it has.
    pub fn with_exit(&mut self, mut mismatch: Mismatch) -> Mismatch {
        if let Some(status) = self.process.exit_status() {
            mismatch.got += &format!(" (the server ended with {status})");
        }
        mismatch
    }

    pub fn duration_of(&self, units: u32) -> Duration {
        Duration::from_secs(units.into()) / self.frequency
    }

    /// Checks that what has just ended took this many units, give or take the delays of a busy computer.
    pub fn require_duration(&self, began: Instant, units: u32) -> Outcome {
        let due = self.duration_of(units);
        let slack = self.duration_of(1).max(due / 8);
        let taken = began.elapsed();
        let expected = format!("{units} units, which at -f {} is {due:.0?}", self.frequency);
        require(taken + slack >= due && taken <= due + slack + Duration::from_millis(120), expected, taken)
    }

    pub fn connect(&mut self) -> Outcome<Link> {
        let until = self.deadline.min(Instant::now() + START_TIMEOUT);
        loop {
            if let Some(link) = Link::open(self.port, self.deadline) {
                return Ok(link);
            }
            let failure = self.process.exit_status().filter(|status| !status.success());
            if failure.is_some() || Instant::now() > until || interrupt::has_come() {
                let got =
                    failure.map_or("no answer there".to_owned(), |status| format!("none: it failed with {status}"));
                return Err(Mismatch::new("a server on 127.0.0.1, at the port given by -p", got));
            }
            std::thread::sleep(Duration::from_millis(15));
        }
    }

    /// Connects, and answers the server's first line with a name.
    pub fn introduce(&mut self, name: &str) -> Outcome<Link> {
        let mut link = self.connect()?;
        link.next("WELCOME")?;
        link.send(name);
        Ok(link)
    }

    pub fn join(&mut self, team: &str) -> Outcome<Link> {
        let mut link = self.introduce(team)?;
        let slots = link.next("the number of slots")?;
        require(numbers(&slots).len() == 1, format_args!("the number of slots after {team:?}"), slots)?;
        link.next("the map's size")?;
        Ok(link)
    }

    /// A new GUI. Whatever it is greeted with is skipped, since the subject asks for nothing.
    pub fn open_gui(&mut self) -> Outcome<Link> {
        let mut link = self.introduce("GRAPHIC")?;
        let until = Instant::now() + PATIENCE / 2;
        link.next_by(until);
        while Instant::now() < until && link.next_within(QUIET).is_some() {}
        Ok(link)
    }

    pub fn gui(&mut self) -> Outcome<&mut Link> {
        let link = match self.gui.take() {
            Some(link) => link,
            None => self.open_gui()?,
        };
        Ok(self.gui.insert(link))
    }

    /// The GUI's next line that begins with one of `verbs`. The others are kept as events.
    pub fn gui_line(&mut self, verbs: &[&str]) -> Outcome<String> {
        let until = Instant::now() + PATIENCE;
        let skipped = self.events.len();
        while let Some(line) = self.gui()?.next_by(until) {
            if verbs.contains(&line.split(' ').next().unwrap_or_default()) {
                return Ok(line);
            }
            self.events.push(line);
        }
        let mut mismatch = self.gui()?.silence(format_args!("a line of {}", verbs.join(" or ")));
        if let Some(other) = self.events.get(skipped) {
            mismatch = Mismatch::new(mismatch.expected, format_args!("{other:?}"));
        }
        Err(mismatch)
    }

    /// Sends a request once all earlier events have been read, and gives its answer.
    pub fn request(&mut self, line: &str, verbs: &[&str]) -> Outcome<String> {
        self.gui()?.send("msz");
        self.gui_line(&["msz"])?;
        self.gui()?.send(line);
        self.gui_line(verbs)
    }

    /// Takes the oldest event of this kind, waiting for it if need be.
    pub fn event(&mut self, verb: &str) -> Outcome<String> {
        match self.events.iter().position(|line| line.split(' ').next() == Some(verb)) {
            Some(index) => Ok(self.events.remove(index)),
            None => {
                self.gui_line(&[verb]).map_err(|error| Mismatch::new(format_args!("{verb} sent to the GUI"), error.got))
            }
        }
    }

    /// The numbers in what a request about a player gives, after the player's own.
    pub fn ask_about(&mut self, verb: &str, player: &Player, count: usize) -> Outcome<Vec<i32>> {
        let mut line = self.request(&format!("{verb} #{}", player.number), &[verb, "sbp"])?;
        // Another player's meal may come first.
        for _ in 0..EGGS {
            if numbers(&line).first().is_some_and(|&number| number != player.number) {
                line = self.gui_line(&[verb])?;
            }
        }
        let found = numbers(&line);
        require(found.len() == count + 1, format_args!("{verb} #{} and {count} numbers", player.number), line)?;
        Ok(found[1..].to_vec())
    }

    /// Joins a team under the GUI's eyes.
    pub fn player(&mut self, team: &str) -> Outcome<Player> {
        self.gui()?;
        let link = self.join(team)?;
        let birth = self.event("pnw")?;
        let number = numbers(&birth).first().copied();
        Ok(Player { link, number: number.ok_or_else(|| Mismatch::new("pnw #n X Y O L N", format_args!("{birth:?}")))? })
    }

    /// As [`Trial::player`], for one who is to be walked about. The first finds out which way north is.
    pub fn walker(&mut self, team: &str) -> Outcome<Player> {
        let mut player = self.player(team)?;
        if self.is_mirrored.is_none() {
            self.face(&mut player, Facing::North)?;
            let from = self.pose(&player)?.0;
            player.link.exchange("Forward", "ok")?;
            let step = MAP.offset(from, self.pose(&player)?.0);
            require(step == (0, 1) || step == (0, -1), "Forward to change y by 1 when O is 1", step)?;
            self.is_mirrored = Some(step.1 == 1);
        }
        Ok(player)
    }

    /// Turns a place of the server's into one of ours, or back.
    pub fn mirrored(&self, (x, y): Place) -> Place {
        MAP.wrap((x, if self.is_mirrored == Some(true) { -y } else { y }))
    }

    pub fn pose(&mut self, player: &Player) -> Outcome<(Place, Facing)> {
        let found = self.ask_about("ppo", player, 3)?;
        let is_valid = MAP.holds((found[0], found[1])) && (1..=4).contains(&found[2]);
        require(is_valid, "ppo with X and Y on the map, and O from 1 to 4", &found)?;
        Ok((self.mirrored((found[0], found[1])), Facing::ALL[found[2] as usize - 1]))
    }

    /// What lies on each tile, by [`Torus::index`].
    pub fn map(&mut self) -> Outcome<Vec<Stock>> {
        let mut tiles: Vec<Option<Stock>> = vec![None; MAP.tiles()];
        let mut line = self.request("mct", &["bct"])?;
        loop {
            let found = numbers(&line);
            require(found.len() == 9 && MAP.holds((found[0], found[1])), "bct X Y and seven counts", line)?;
            let stock = std::array::from_fn(|kind| found[kind + 2].unsigned_abs());
            tiles[MAP.index(self.mirrored((found[0], found[1])))] = Some(stock);
            let missing = tiles.iter().filter(|tile| tile.is_none()).count();
            if missing == 0 {
                return Ok(tiles.into_iter().flatten().collect());
            }
            let too_few = |_| Mismatch::new("a bct for every tile after \"mct\"", format_args!("{missing} too few"));
            line = self.gui_line(&["bct"]).map_err(too_few)?;
        }
    }

    fn turn(player: &mut Player, from: Facing, to: Facing) -> Outcome {
        let turns: &[&str] =
            [&[][..], &["Right"], &["Right", "Right"], &["Left"]][(4 + to as usize - from as usize) % 4];
        turns.iter().try_for_each(|turn| player.link.exchange(turn, "ok"))
    }

    pub fn face(&mut self, player: &mut Player, way: Facing) -> Outcome {
        Self::turn(player, self.pose(player)?.1, way)
    }

    pub fn walk(&mut self, player: &mut Player, to: Place) -> Outcome {
        let (from, mut facing) = self.pose(player)?;
        let (dx, dy) = MAP.offset(from, to);
        for (steps, way) in [(dx, Facing::East), (-dx, Facing::West), (dy, Facing::South), (-dy, Facing::North)] {
            if steps > 0 {
                Self::turn(player, facing, way)?;
                facing = way;
                (0..steps).try_for_each(|_| player.link.exchange("Forward", "ok"))?;
            }
        }
        let at = self.pose(player)?.0;
        require(at == MAP.wrap(to), format_args!("a walk to end at {:?}", self.mirrored(to)), self.mirrored(at))
    }

    /// Walks to the nearest tile that `fits`.
    pub fn walk_to_nearest(&mut self, player: &mut Player, fits: impl Fn(Place, &Stock) -> bool) -> Outcome<Place> {
        let from = self.pose(player)?.0;
        let tiles = self.map()?;
        let places =
            (0..tiles.len()).map(|index| MAP.place(index)).filter(|&place| fits(place, &tiles[MAP.index(place)]));
        let nearest = places.min_by_key(|&place| MAP.distance(from, place));
        let place =
            nearest.ok_or_else(|| Mismatch::new("resources spread over the map", "no tile that fits the test"))?;
        self.walk(player, place)?;
        Ok(place)
    }

    /// Takes a resource from the nearest tile that has it, other than `spared`.
    pub fn fetch(&mut self, player: &mut Player, kind: usize, spared: Option<Place>) -> Outcome {
        self.walk_to_nearest(player, |place, stock| stock[kind] > 0 && Some(place) != spared)?;
        player.link.exchange(&format!("Take {}", RESOURCES[kind]), "ok")
    }

    /// Two players of different teams on one tile.
    pub fn pair(&mut self) -> Outcome<(Player, Player, Place)> {
        let first = self.walker("red")?;
        let mut second = self.walker("blue")?;
        let place = self.pose(&first)?.0;
        self.walk(&mut second, place)?;
        Ok((first, second, place))
    }
}
