#!/usr/bin/python3
"""Scenarios of joining by an invite, each in a lab of its own with 20 ms of delay, 5% loss and a quarter of the DHT dead.

usage: internet.py COINBOX SCENARIO
"""
import json, os, re, signal, statistics, subprocess, sys, tempfile, threading, time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

COINBOX, SCENARIO = sys.argv[1:]
PATIENCE = 120  # Only a guard against a hang.
KINDS = {"open": "open", "forwarded": "forwarded", "cone": "cone", "leaky": "leaky", "double": "cone+cone"}
LABS = {
    "pairs": ({f"{name}{side}": kind for name, kind in KINDS.items() for side in (1, 2)} | {"mate": "@cone1"}, []),
    "symmetric": ({"cone": "cone", "cone2": "cone", "sym": "symmetric", "sym2": "symmetric"}, []),
    "nat_pmp": ({"sym": "symmetric", "sym2": "symmetric"}, []),
    "cave": ({"host": "cone", "guest": "leaky"}, []),
    "ipv6": ({"sym": "symmetric", "sym2": "symmetric"}, ["--ipv6"]),
    "takeover": (
        dict(zip("habcdefgil", "cone cone leaky cone+cone symmetric cone leaky symmetric cone cone".split())), []),
    "moving": ({"host": "cone", "early": "cone", "late": "leaky"}, ["--forget", "6"]),
    "silence": ({"host": "cone", "guest": "cone"}, []),
}
if "LAB_DHT" not in os.environ:
    homes, options = LABS[SCENARIO]
    lab = str(Path(__file__).resolve().parents[2] / "tools/nat-lab")
    homes = [f"--home={name}={kind}" for name, kind in homes.items()]
    os.execv(lab, [lab, *homes, *options, *"--delay 20 --loss 5 --dead 6 --limit 400 --".split(), *sys.argv])

FOLDER = tempfile.TemporaryDirectory()


class Program:
    """Coinbox running in a home, and all that it has printed."""

    def __init__(self, home: str, *arguments: str):
        environment = {**os.environ, "COINBOX_DHT": os.environ["LAB_DHT"], "COINBOX_STUN": os.environ["LAB_STUN"],
                       "COINBOX_TURN": "", "COINBOX_DATA_DIR": tempfile.mkdtemp(dir=FOLDER.name)}
        self.home, self.began, self.lines, self.has_ended = home, time.monotonic(), [], False
        self.process = subprocess.Popen(["ip", "netns", "exec", home, COINBOX, *arguments], env=environment, text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        threading.Thread(target=self.read, daemon=True).start()

    def read(self) -> None:
        for line in self.process.stdout:
            self.lines.append((time.monotonic() - self.began, line.strip()))
        self.has_ended = True

    def line(self, words: str) -> tuple[float, str]:
        """The first line that holds `words`, with the seconds from the start."""
        deadline = time.monotonic() + PATIENCE
        while True:
            is_over = self.has_ended or time.monotonic() > deadline
            for seconds, line in self.lines:
                if words in line:
                    return seconds, line
            assert not is_over, f"{self.home} never printed {words!r}:\n" + "\n".join(f"{t:.1f} {l}" for t, l in self.lines)
            time.sleep(0.02)

    def events(self, name: str) -> list[dict]:
        self.line(f'"event":"{name}"')
        return [json.loads(line) for _, line in self.lines if f'"event":"{name}"' in line]

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(PATIENCE) == 0


def host(home: str, *options: str, game: str = "worms") -> tuple[Program, str]:
    program = Program(home, "host", game, "--headless", "--json", "--internet", *options)
    return program, program.events("invite")[0]["invite"]


def buddy(home: str, invite: str) -> Program:
    return Program(home, "buddy", "--invite", invite, "-n", home, "--json", "--skill", "easy")


def join(home: str, invite: str) -> tuple[float, str]:
    """Joins and leaves. Gives the seconds that it took, and the way."""
    guest = buddy(home, invite)
    seconds, _ = guest.line(f"{home} joined.")
    guest.stop()
    return seconds, guest.line("Joining")[1]


def shell(home: str, script: str) -> str:
    return subprocess.run(["ip", "netns", "exec", home, "sh", "-ec", script], check=True, text=True, stdout=subprocess.PIPE).stdout


def pairs() -> None:
    names = list(KINDS)
    invites = [host(f"{name}1", "--start-at", "9")[1] for name in names]
    times = []
    for shift in range(len(names)):
        with ThreadPoolExecutor() as pool:
            guests = [f"{names[(index + shift) % len(names)]}2" for index in range(len(names))]
            for name, guest, (seconds, way) in zip(names, guests, pool.map(join, guests, invites)):
                print(f"{guest} joins {name}1 in {seconds:.1f} s: {way}")
                times.append(seconds)
    cone = invites[names.index("cone")]
    seconds, way = join("mate", f"Come and play!\n{cone.upper().replace('-', ' ')}\nSee you there.")
    assert way == "Joining directly…", way
    print(f"housemates: {seconds:.1f} s; median of {len(times)} pairs: {statistics.median(times):.1f} s, longest {max(times):.1f}")


def symmetric() -> None:
    _, behind_cone = host("cone", "--start-at", "9")
    _, behind_symmetric = host("sym", "--start-at", "9")
    refused = [(buddy("sym2", behind_cone), "your router is the cause"),
               (buddy("cone2", behind_symmetric), "the host's router is the cause"),
               (buddy("sym2", behind_symmetric), "both your router and the host's")]
    for guest, words in refused:
        assert "TURN relay" in guest.line(words)[1] and guest.process.wait() == 1
    for home, guests in [("cone2", ["sym2"]), ("sym2", ["cone", "sym"])]:
        _, invite = host(home, "--start-at", "9", "--turn", os.environ["LAB_TURN"])
        for guest in guests:
            seconds, way = join(guest, invite)
            print(f"{guest} joins {home} in {seconds:.1f} s: {way}")
            assert "relay" in way, way


def ipv6() -> None:
    seconds, way = join("sym2", host("sym", "--start-at", "9")[1])
    print(f"{seconds:.1f} s: {way}")
    assert "IPv6" in way, way


NAT_PMP_ROUTER = r"""
import socket, struct, subprocess
server = socket.socket(type=socket.SOCK_DGRAM)
server.bind(("192.168.1.1", 5351))
print("listening", flush=True)
for _ in range(100):
    request, asker = server.recvfrom(64)
    if request[1] == 0:
        server.sendto(struct.pack(">BBHI", 0, 128, 0, 1) + socket.inet_aton("198.51.100.1"), asker)
        continue
    inside, _, seconds = struct.unpack(">HHI", request[4:12])
    subprocess.run(["nft", f"add rule ip nat pre iifname wan udp dport 6000 dnat to {asker[0]}:{inside}"], check=True)
    server.sendto(struct.pack(">BBHIHHI", 0, 129, 0, 1, inside, 6000, seconds), asker)
    print(f"lease of {seconds}", flush=True)
"""


def nat_pmp() -> None:
    router = subprocess.Popen(["ip", "netns", "exec", "sym-nat1", sys.executable, "-c", NAT_PMP_ROUTER], text=True, stdout=subprocess.PIPE)
    assert router.stdout.readline() == "listening\n"
    room, invite = host("sym", "--start-at", "9")
    seconds, way = join("sym2", invite)
    print(f"{seconds:.1f} s: {way}")
    room.stop()
    assert [router.stdout.readline() for _ in range(2)] == ["lease of 1200\n", "lease of 0\n"]


def cave() -> None:
    display = subprocess.Popen("Xvfb -displayfd 1 -nolisten tcp".split(), text=True, stdout=subprocess.PIPE)
    os.environ |= {"DISPLAY": ":" + display.stdout.readline().strip(), "COINBOX_LOG": "coinbox=debug"}
    room, invite = host("host", game="cave")
    guest = Program("guest", f"coinbox://{invite}/", "--mute")
    assert "authorized: true" in room.line("connected from Peer")[1]
    guest.stop()
    display.terminate()
    display.wait()


def takeover() -> None:
    settings = Path(FOLDER.name, "short.settings")
    settings.write_text("TargetScore = 2\nGameAreaWidth = 400\nGameAreaHeight = 400\n")
    first = Program("h", "host", "worms", str(settings), "--headless", "--json", "--internet", "--start-at", "8",
                    "--turn", os.environ["LAB_TURN"])
    invite = first.events("invite")[0]["invite"]
    guests = [buddy(home, invite) for home in "abcdefgi"]
    for guest in guests:
        print(f"{guest.home} joined in {guest.line(f'{guest.home} joined.')[0]:.1f} s: {guest.line('Joining')[1]}")
    for guest in guests:
        guest.line("Round 1 begins.")
    time.sleep(2)
    first.process.kill()
    matches = [guest.events("match")[0] for guest in guests]
    count = min(len(guest.events("round")) for guest in guests)
    rounds = [guest.events("round")[:count] for guest in guests]
    assert all(own == rounds[0] for own in rounds) and all(own == matches[0] for own in matches), rounds
    assert rounds[0][0]["round"] == 1 and all(played["players"] == 8 for played in rounds[0]), rounds[0]
    assert any('"event":"takeover"' in line for guest in guests for _, line in guest.lines)
    print(f"{count} rounds agree; a latecomer joins the new host in {join('l', invite)[0]:.1f} s")


def moving() -> None:
    room, invite = host("host", "--start-at", "9")
    early = buddy("early", invite)
    room.line("early joined.")
    time.sleep(8)
    shell("core", "ip addr add 198.51.100.254 peer 198.51.100.101 dev to1; ip route del 198.51.100.1")
    # Taking the line down makes the router forget its mappings, as a new lease does.
    shell("host-nat1", "ip link set wan down; ip addr flush dev wan; ip addr add 198.51.100.101 peer 198.51.100.254 dev wan;"
                       "ip link set wan up; ip route add default via 198.51.100.254")
    early.line("Waiting for Host.")
    early.line("In touch again.")
    print("\n".join(f"{seconds:.1f} {line}" for seconds, line in early.lines))
    late = buddy("late", invite)
    room.line("late joined.")
    late.line("late joined.")


def silence() -> None:
    # ICMP is left out: it is the kernel's "port unreachable" to a DHT node that calls after the program has ended.
    for home in ("host", "guest"):
        shell(home, "nft 'table ip count { chain out { type filter hook output priority 0;"
                    " ip daddr { 192.0.2.0/24, 203.0.113.0/24 } ip protocol != icmp counter; }; }'")
    sent = lambda: [int(re.search(r"packets (\d+)", shell(home, "nft list table ip count"))[1]) for home in ("host", "guest")]
    unpublished = Program("host", "host", "worms", "--headless", "--open", "--start-at", "9", "--turn", os.environ["LAB_TURN"])
    Program("host", "buddy").line("Dummy joined.")
    time.sleep(2)
    assert sent() == [0, 0], sent()
    unpublished.stop()

    room, invite = host("host", "--start-at", "9", "--turn", os.environ["LAB_TURN"])
    guest = buddy("guest", invite)
    guest.line("guest joined.")
    time.sleep(1)
    before = sent()
    time.sleep(3)
    assert min(before) > 0 and sent()[1] == before[1], "a guest that is in needs no outside server"
    room.stop()
    guest.line("The room was closed.")
    before = sent()
    time.sleep(3)
    assert sent() == before

    room, invite = host("host", "--open", "--start-at", "9")
    by_address = Program("host", "buddy", "--json")
    by_address.line("Dummy joined.")
    room.process.kill()
    room.process.wait()
    before = sent()
    by_address.events("takeover")
    time.sleep(5)
    assert sent() == before, "a guest that came by an address needs no outside server as the host"
    by_address.line("The invite no longer works")


globals()[SCENARIO]()
