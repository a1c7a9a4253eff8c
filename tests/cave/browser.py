"""Drives the cave's page in headless Chromium, at the size of a phone.

usage: browser.py WEB_ADDRESS LINE_ADDRESS [FOLDER_FOR_SCREENSHOTS]
"""

import base64
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

web, lines, *folder = sys.argv[1:]
flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --no-proxy-server""".split()
flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] + ["--no-sandbox"] * (os.geteuid() == 0)
driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
base = "http://127.0.0.1:" + next(line for line in driver.stdout if "successfully" in line).split()[-1].strip(".")
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def call(path, body=None, method=None):
    request = urllib.request.Request(base + path, None if body is None else json.dumps(body).encode(), method=method)
    return json.load(opener.open(request, timeout=60))["value"]


def element(name):
    return "/element/" + next(iter(call("/element", {"using": "css selector", "value": "#" + name}).values()))


def click(name):
    call(element(name) + "/click", {})


def write(name, text):
    call(element(name) + "/clear", {})
    call(element(name) + "/value", {"text": text})


def script(code):
    return call("/execute/sync", {"script": code, "args": []})


def expect(name, words):
    deadline = time.monotonic() + 30
    while words not in (shown := call(element(name) + "/text")):
        assert time.monotonic() < deadline, f"no {words!r} in #{name}: {shown}"
        time.sleep(0.05)


def picture(name):
    assert script("return document.documentElement.scrollWidth <= innerWidth"), "the page is wider than the screen"
    for place in folder:
        with open(f"{place}/{name}.png", "wb") as file:
            file.write(base64.b64decode(call("/screenshot")))


try:
    phone = {"deviceMetrics": {"width": 375, "height": 667, "pixelRatio": 1, "touch": False}}
    options = {"binary": shutil.which("chromium"), "args": flags, "mobileEmulation": phone}
    base += "/session/" + call("/session", {"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}})["sessionId"]
    call("/url", {"url": f"http://{web}/"})
    expect("door", "Register")
    write("name", "Ann")
    write("password", "open sesame")
    picture("door")
    click("create")
    expect("log", "The Mill Yard")
    host, port = lines.split(":")
    bob = socket.create_connection((host, int(port)))
    bob.sendall(b"create Bob secret\r\nsay <img src=x>\r\n")
    expect("log", 'Bob says, "<img src=x>"')

    click("show-write")
    source = 'room attic "The <b>Attic</b>"\nentrance up from cave.scafold\nend'
    write("source", source)
    click("check")
    expect("verdict", "did you mean `cave.scaffold`?")
    picture("write")
    write("source", source.replace("scafold", "scaffold"))
    click("submit")
    expect("verdict", "Merged: 1 room")

    click("show-play")
    write("line", "east\nnorth\n")
    expect("log", "up (Ann's area)")
    picture("play")
    write("line", "up\n")
    expect("log", "The <b>Attic</b>")
    assert script("return document.querySelectorAll('img, b').length + document.cookie.length") == 0
    call("/refresh", {})
    expect("room", "The <b>Attic</b>")
    click("quit")
    expect("door", "Your points and your place will keep")
finally:
    if "/session/" in base:
        call("", method="DELETE")
    driver.terminate()
