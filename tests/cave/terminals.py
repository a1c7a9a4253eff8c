"""Plays the cave with real telnet clients, each on a terminal 50 columns wide.

usage: terminals.py COINBOX
"""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time


class Terminal:
    def __init__(self, command, home):
        self.end, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 50, 0, 0))
        self.process = subprocess.Popen(
            ["setsid", "-c", *command], stdin=theirs, stdout=theirs, stderr=theirs, env={"TERM": "xterm", "HOME": home, "PATH": os.environ["PATH"]}
        )

    def ask(self, keys, words):
        """Types, and gives all that is shown up to `words` and until the terminal falls quiet."""
        os.write(self.end, keys.encode())
        shown, deadline = "", time.monotonic() + 30
        while (ready := select.select([self.end], [], [], 0.4)[0]) or words not in shown:
            assert time.monotonic() < deadline, f"no {words!r} in {shown!r}"
            if ready:
                shown += os.read(self.end, 1 << 16).decode(errors="replace")
        return shown


with tempfile.TemporaryDirectory() as home:
    flags = "cave serve --port 0 --http-port 0 --data-dir".split()
    server = subprocess.Popen([sys.argv[1], *flags, home], stdout=subprocess.PIPE, text=True)
    port = re.search(r"\.1:(\d+)", server.stdout.readline())[1]
    clients = {"Ann": ["telnet", "127.0.0.1", port], "Bob": ["/usr/games/tt++", "-G", "-e", f"#session cave 127.0.0.1 {port}"]}
    terminal = None
    try:
        for name, command in clients.items():
            terminal = Terminal(command, home)
            terminal.ask("", "unseen")
            terminal.ask(f"create {name}\r", "Choose a password")
            shown = terminal.ask("plum-fox\r", "once more") + terminal.ask("plum-fox\r", "instructions")
            assert "plum" not in shown and "33mThe Mill Yard" in shown, repr(shown)
            assert re.search(r"cobbles of a mill that\S*\s*\n", shown), repr(shown)
            if name == "Ann":
                terminal.ask("half a li\x03", "> ")
            assert "north" in terminal.ask("north\r", "Lodge"), "what is typed shows again"
            terminal.process.kill()
    finally:
        server.kill()
        if terminal:
            terminal.process.kill()
