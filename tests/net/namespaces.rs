//! Real processes on networks of their own: a LAN, and a home behind a NAT that is joined to it.
//! They need root, iproute2, iptables and python3.

use std::process::Command;
use std::time::Duration;

use crate::commands::quick_game;
use crate::process::{COINBOX, Process};

/// A network namespace, which lasts as long as the process that holds it.
pub struct Machine(Process);

impl Machine {
    pub fn new() -> Self {
        let script = "ip link set lo up && echo made && exec sleep 600";
        let mut holder = Process::start(Command::new("unshare").args(["-n", "sh", "-c", script]));
        holder.line("made");
        Self(holder)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["-n", "-t", &self.0.child.id().to_string(), program]);
        command
    }

    fn shell(&self, script: &str) {
        assert!(self.command("sh").args(["-ec", script]).status().unwrap().success(), "{script}");
    }

    fn coinbox(&self, arguments: &str) -> Process {
        Process::start(self.command(COINBOX).args(arguments.split_whitespace()))
    }

    /// A machine with a bridge, called lan, for others to be plugged into.
    fn switch() -> Self {
        let switch = Self::new();
        switch.shell("ip link add lan type bridge; ip link set lan up");
        switch
    }

    fn plug_into(self, switch: &Self, address: &str) -> Self {
        let id = self.0.child.id();
        let cable = address.replace('.', "");
        switch.shell(&format!(
            "ip link add to{cable} type veth peer name on{cable} netns {id}; ip link set to{cable} master lan up"
        ));
        self.shell(&format!("ip addr add {address}/24 dev on{cable}; ip link set on{cable} up"));
        self
    }

    /// At 192.0.2.9 outside and 10.0.0.1 inside. It gives each flow a port of its own, as the
    /// strictest routers do, so that nobody can call in.
    fn router(outside: &Self) -> Self {
        let router = Self::switch().plug_into(outside, "192.0.2.9");
        router.shell(
            "ip addr add 10.0.0.1/24 dev lan; echo 1 > /proc/sys/net/ipv4/ip_forward
            iptables -t nat -A POSTROUTING -s 10.0.0.0/24 ! -d 10.0.0.0/24 -j MASQUERADE --random",
        );
        router
    }

    fn behind(router: &Self) -> Self {
        let home = Self::new().plug_into(router, "10.0.0.2");
        home.shell("ip route add default via 10.0.0.1");
        home
    }

    fn rooms_listed(&self) -> Vec<String> {
        let mut join = self.coinbox("join --json");
        assert_eq!(join.exit_code(), 0);
        let rooms = join.printed.iter().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let mut addresses = Vec::from_iter(rooms.map(|room| room["address"].as_str().unwrap().to_owned()));
        addresses.sort();
        addresses
    }
}

#[test]
#[ignore = "needs root"]
fn rooms_are_found_on_every_network_of_a_pc_and_no_further() {
    let lan = Machine::switch();
    let router = Machine::router(&lan);
    let (home, other) = (Machine::behind(&router), Machine::new().plug_into(&lan, "192.0.2.1"));
    let mut hosts = [(&other, 5000), (&other, 6000), (&home, 5000)]
        .map(|(machine, port)| machine.coinbox(&format!("host maze --headless --port {port}")));
    hosts[0].line("Address: 192.0.2.1");
    hosts[1].line("Address: 192.0.2.1:6000");
    hosts[2].line("Address: 10.0.0.2");
    assert_eq!(router.rooms_listed(), ["10.0.0.2:5000", "192.0.2.1:5000", "192.0.2.1:6000"]);
    assert_eq!(home.rooms_listed(), ["10.0.0.2:5000"]);
}

#[test]
#[ignore = "needs root"]
fn when_the_host_dies_the_guest_that_all_can_reach_takes_over() {
    let lan = Machine::switch();
    let router = Machine::router(&lan);
    let [first, second, third] = [1, 2, 3].map(|last| Machine::new().plug_into(&lan, &format!("192.0.2.{last}")));
    // Two of the guests cannot reach each other at all.
    third.shell("iptables -A INPUT -s 192.0.2.9 -j DROP");
    let home = Machine::behind(&router);
    let mut host = first.coinbox(&format!("host {} --headless --code plum --start-at 3 --rounds 1", quick_game()));
    let mut buddies = [(&home, "Hidden"), (&third, "Walled"), (&second, "Public")].map(|(machine, name)| {
        let buddy = machine.coinbox(&format!("buddy -h 192.0.2.1 --code plum -n {name} --json --skill hard"));
        host.line(&format!("{name} joined."));
        buddy
    });
    buddies.iter_mut().for_each(|buddy| drop(buddy.line("Round 1 begins.")));
    drop(host);

    buddies[2].event("takeover");
    assert!(third.rooms_listed()[0].starts_with("192.0.2.2:"));
    let round = buddies[2].event("round");
    assert_eq!((&round["round"], &round["players"]), (&1.into(), &3.into()));
    for buddy in &mut buddies {
        assert_eq!((buddy.exit_code(), buddy.event("round")), (0, round.clone()));
    }
}

#[test]
#[ignore = "needs root"]
fn guests_on_the_hosts_own_pc_and_elsewhere_stay_in_one_room() {
    let lan = Machine::switch();
    let [first, second] = [1, 2].map(|last| Machine::new().plug_into(&lan, &format!("192.0.2.{last}")));
    let mut host = first.coinbox("host maze --headless --open --start-at 2");
    let mut buddies = [(&first, "localhost"), (&second, "192.0.2.1")].map(|(machine, address)| {
        let buddy = machine.coinbox(&format!("buddy -h {address} -n {address}"));
        host.line(&format!("{address} joined."));
        buddy
    });
    buddies.iter_mut().for_each(|buddy| drop(buddy.line("Round 1 begins.")));
    drop(host);
    buddies[1].line("localhost is the gamemaster now.");
}

#[test]
#[ignore = "needs root"]
fn upnp_opens_the_port_only_when_asked_and_closes_it_again() {
    let lan = Machine::switch();
    let router = Machine::router(&lan);
    let (home, friend) = (Machine::behind(&router), Machine::new().plug_into(&lan, "192.0.2.1"));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/net/router.py");
    let mut service = Process::start(router.command("python3").args([script, "10.0.0.1", "192.0.2.9"]));
    service.line("listening");

    let _shut = home.coinbox("host maze --headless --open --port 6000");
    friend.coinbox("buddy -h 192.0.2.9:6000").fails_with("no answer");
    let mut upnp = home.command(COINBOX);
    let mut host = Process::start(
        upnp.args("host maze --headless --open --start-at 9 --upnp".split(' ')).env("http_proxy", "http://10.0.0.1:9"),
    );
    host.line("Internet address: 192.0.2.9");
    let mut buddy = friend.coinbox("buddy -h 192.0.2.9");
    host.line("Dummy joined.");

    assert!(Command::new("kill").args(["-INT", &host.child.id().to_string()]).status().unwrap().success());
    assert_eq!((host.exit_code(), buddy.exit_code()), (0, 0));
    service.line("DeletePortMapping 5000");
    assert!(!service.printed.iter().any(|line| line.contains("Mapping 6000")));
}

#[test]
#[ignore = "needs root"]
fn a_host_replies_from_the_address_that_was_called_and_prints_its_real_one_first() {
    let lan = Machine::switch();
    let [first, second] = [1, 2].map(|last| Machine::new().plug_into(&lan, &format!("192.0.2.{last}")));
    first.shell(
        "ip link add docker0 type bridge; ip addr add 172.17.0.1/16 dev docker0; ip link set docker0 up
        ip link add unplugged type veth; ip addr add 10.9.9.9/24 dev unplugged; ip link set unplugged up
        ip addr add 192.0.2.11/24 dev on192021
        for last in 1 11; do ip addr add 2001:db8::$last/64 dev on192021 nodad; done",
    );
    second.shell(
        "ip addr add 2001:db8::2/64 dev on192022 nodad
        for tables in iptables ip6tables; do $tables -A INPUT -p udp -m conntrack ! --ctstate ESTABLISHED -j DROP; done",
    );
    let mut host = first.coinbox("host maze --headless --open --start-at 9");
    assert_eq!(host.line("Address: "), "Address: 192.0.2.1");
    for (index, address) in ["192.0.2.1", "192.0.2.11", "2001:db8::1", "2001:db8::11"].into_iter().enumerate() {
        let _buddy = second.coinbox(&format!("buddy -h {address} -n Guest{index}"));
        host.line(&format!("Guest{index} joined."));
    }
    assert!(!host.printed.iter().any(|line| line.contains("10.9.9.9")));
    second.coinbox("join").line("firewall");
}

/// Rooms of real processes, all at once, ride out a cut link, a frozen process and a killed host.
#[test]
#[ignore = "needs root"]
fn real_processes_end_one_round_alike_through_every_gap() {
    let ride_out = |game: &str, victim: usize, how: &str, seconds: u64| {
        let lan = Machine::switch();
        let machines = [1, 2, 3].map(|last| Machine::new().plug_into(&lan, &format!("192.0.2.{last}")));
        let mut pcs =
            vec![machines[0].coinbox(&format!("host {game} --headless --json --open --start-at 2 --rounds 1"))];
        for (machine, name) in machines[1..].iter().zip(["Ann", "Bob"]) {
            pcs.push(machine.coinbox(&format!("buddy -h 192.0.2.1 -n {name} --json --skill normal")));
        }
        pcs.iter_mut().for_each(|pc| drop(pc.line("Round 1 begins.")));
        std::thread::sleep(Duration::from_millis(3300));
        let link = |state: &str| lan.shell(&format!("ip link set to19202{} {state}", victim + 1));
        match how {
            "cut" => link("nomaster"),
            "frozen" => pcs[victim].signal("STOP"),
            _ => drop(pcs.remove(victim)),
        }
        std::thread::sleep(Duration::from_secs(seconds));
        match how {
            "cut" => link("master lan"),
            "frozen" => pcs[victim].signal("CONT"),
            _ => {}
        }
        let rounds = Vec::from_iter(pcs.iter_mut().map(|pc| pc.event("round")));
        assert!(rounds.iter().all(|round| *round == rounds[0] && round["players"] == 2), "{game} {how}: {rounds:?}");
        let takeovers = pcs.iter().filter(|pc| pc.printed.iter().any(|line| line.contains("takeover"))).count();
        assert_eq!(takeovers > 0, victim == 0 && (seconds > 10 || how == "killed"), "{game} {how} {seconds}");
    };
    let map = format!("{}/net-gaps.txt", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(map, "x 1\n1 1").unwrap();
    let (maze, qwar) = (quick_game(), "qwar net-gaps.txt --rules classic");
    let cases = [
        (&*maze, 0, "cut", 3),
        (&*maze, 0, "frozen", 30),
        (&*maze, 1, "cut", 30),
        (&*maze, 0, "killed", 0),
        ("worms", 0, "frozen", 1),
        ("worms", 0, "cut", 8),
        ("worms", 1, "frozen", 3),
        (qwar, 0, "cut", 30),
        (qwar, 1, "cut", 8),
        (qwar, 0, "killed", 0),
    ];
    std::thread::scope(|scope| {
        for (game, victim, how, seconds) in cases {
            scope.spawn(move || ride_out(game, victim, how, seconds));
        }
    });
}
