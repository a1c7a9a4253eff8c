"""Times replies while many players walk about and take things, and times a world of 10,000 rooms.

usage: crowd.py COINBOX [PLAYERS [COMMANDS_A_SECOND_EACH]]
"""

import heapq
import json
import random
import re
import resource
import selectors
import socket
import subprocess
import sys
import tempfile
import time

coinbox, players, pace = sys.argv[1], int((sys.argv[2:] or [1000])[0]), float((sys.argv[3:] or [1])[0])
resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
SECONDS = 10
# What only a reply holds, and news of other players never does.
REPLY = re.compile(rb"Exits: |You (take|drop|see nothing|cannot)|hands are full|The thread snags")


def serve(home):
    flags = "cave serve --port 0 --http-port 0 --no-rate-limit --data-dir".split()
    server = subprocess.Popen([coinbox, *flags, home], stdout=subprocess.PIPE, text=True)
    return server, int(re.search(r":(\d+),", server.stdout.readline())[1])


def build(home, side):
    """Compiles a square of rooms with a pebble in every fourth, and gives the time that it took."""
    with open(f"{home}/grid.cave", "w") as file:
        for room in range(side * side):
            steps = {"north": -side, "south": side, "east": 1, "west": -1}
            exits = "".join(f"exit {way} to r{(room + step) % side**2}\n" for way, step in steps.items())
            entrance = "entrance up from cave.meadow\n" * (room == 0)
            file.write(f'room r{room} "Room {room}"\n"{"Wet rock lies all around. " * 6}"\n{exits}{entrance}end\n')
            file.write(f'object p{room} "a pebble"\nin r{room}\nend\n' * (room % 4 == 0))
    began = time.monotonic()
    subprocess.run([coinbox, "cave", "compile", file.name, "--data-dir", home], check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - began


def walk(port):
    links, waits, asked = [socket.create_connection(("127.0.0.1", port)) for _ in range(players)], [], {}
    for number, link in enumerate(links):
        steps = "".join(random.choice("nsew") + "\n" for _ in range(60))
        link.sendall(f"create walker{number} secret\nw\nu\n{steps}score\n".encode())
    poll = selectors.DefaultSelector()
    for number, link in enumerate(links):
        heard = b""
        while b"You have" not in heard:
            heard += link.recv(1 << 16)
        poll.register(link, selectors.EVENT_READ, number)
    while ready := poll.select(0.2):
        for key, _ in ready:
            key.fileobj.recv(1 << 20)
    began = time.monotonic()
    due = sorted((began + random.random() / pace, number) for number in range(players))
    while asked or time.monotonic() < began + SECONDS:
        assert time.monotonic() < began + 3 * SECONDS, "some commands were never answered"
        while due and due[0][0] <= (now := time.monotonic()) < began + SECONDS:
            number = heapq.heappop(due)[1]
            asked[number] = now
            links[number].send(random.choice([b"n\n", b"s\n", b"e\n", b"w\n", b"take all\n", b"drop all\n"]))
        for key, _ in poll.select(0.001):
            if REPLY.search(key.fileobj.recv(1 << 16)) and key.data in asked:
                sent = asked.pop(key.data)
                waits.append(time.monotonic() - sent)
                heapq.heappush(due, (sent + 1 / pace, key.data))
    waits.sort()
    return {"replies": len(waits), **{f"p{share}_ms": round(waits[len(waits) * share // 100] * 1000, 1) for share in (50, 99)}}


with tempfile.TemporaryDirectory() as home:
    compiled, began = build(home, 100), time.monotonic()
    server, _ = serve(home)
    print(json.dumps({"rooms": 10_000, "compile_s": round(compiled, 3), "load_s": round(time.monotonic() - began, 3)}))
    server.terminate()
    server.wait()
with tempfile.TemporaryDirectory() as home:
    build(home, 12)
    server, port = serve(home)
    try:
        print(json.dumps({"players": players, **walk(port)}))
    finally:
        server.terminate()
        server.wait()
