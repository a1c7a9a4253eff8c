"""Drives the cave's page in headless Chromium, at the sizes of phones, through nginx with TLS.

usage: browser.py COINBOX [FOLDER_FOR_SCREENSHOTS]
"""

import base64
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request

coinbox, folder = sys.argv[1], "".join(sys.argv[2:])
SIZES = [(320, 568), (568, 320), (390, 844), (844, 390), (320, 300)]
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
cleanup = contextlib.ExitStack()


def start(*command):
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    cleanup.callback(process.wait)
    cleanup.callback(process.terminate)
    return process


def call(path, body=None, method=None):
    request = urllib.request.Request(base + path, None if body is None else json.dumps(body).encode(), method=method)
    return json.load(opener.open(request, timeout=60))["value"]


def devtools(command, **params):
    call("/goog/cdp/execute", {"cmd": command, "params": params})


def script(code):
    return call("/execute/sync", {"script": code, "args": []})


def until(code):
    deadline = time.monotonic() + 30
    while not script("return " + code):
        assert time.monotonic() < deadline, f"never {code}:\n" + script("return document.body.innerText")
        time.sleep(0.03)


def expect(name, words):
    until(f"$('{name}').checkVisibility() && ($('{name}').value || $('{name}').innerText).includes({json.dumps(words)})")


def element(path):
    return "/element/" + next(iter(call("/element", {"using": "xpath", "value": path}).values()))


def click(name):
    call(element(f"//*[@id='{name}']") + "/click", {})


def tap(word, box="words"):
    until(f"[...$('{box}').children].some((button) => button.textContent === '{word}')")
    call(element(f"//*[@id='{box}']/button[.='{word}']") + "/click", {})


def write(name, text):
    if name != "line":
        call(element(f"//*[@id='{name}']") + "/clear", {})
    call(element(f"//*[@id='{name}']") + "/value", {"text": text})


def resize(width, height):
    devtools("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=width < 900)
    until(f"innerWidth === {width}")


def picture(name):
    """Checks the sizes of all that is shown."""
    faults = script("""
        const shown = [...document.querySelectorAll("body *")].filter((it) => it.checkVisibility());
        const isSmall = (it) => Math.min(it.getBoundingClientRect().width, it.getBoundingClientRect().height) < 43.9;
        const hasText = (it) => [...it.childNodes].some((node) => node.data?.trim());
        return [
          ...shown.filter((it) => it.matches("button, a, input, .target") && isSmall(it)),
          ...shown.filter((it) => hasText(it) && parseFloat(getComputedStyle(it).fontSize) < 14),
          ...shown.filter((it) => it.matches("button, main") && it.getBoundingClientRect().right > innerWidth),
        ].map((it) => it.outerHTML.slice(0, 99))""")
    if folder:
        with open(f"{folder}/{name}.png", "wb") as file:
            file.write(base64.b64decode(call("/screenshot")))
    assert not faults, (name, faults)


def log_in(name, button):
    expect("door", "Register")
    write("name", name)
    write("password", "open sesame")
    script(f"$('{button}').click(); $('{button}').click()")
    expect("log", f"Welcome, {name}")


def hear(link, words):
    heard = b""
    while words not in heard:
        heard += link.recv(1 << 16)


def plays_by_tapping():
    tap("yes")
    expect("log", "Under the mill is a cave")
    tap("take")
    tap("north")
    expect("log", "a brass lamp")
    tap("notice")
    expect("log", "> examine notice")
    script("window.kept = [...$('words').children].find((it) => it.textContent === 'take'); kept.focus()")
    bob.sendall(b"create Bob secret\r\nn\r\nsay <img src=x>\r\n")
    expect("log", 'Bob says, "<img src=x>"')
    assert script("return document.activeElement === kept"), "a button outlives a message"
    tap("take")
    tap("lamp")
    expect("log", "You take a brass lamp")
    write("line", "pass the troll\n")
    expect("log", "> pass the troll")
    write("line", "exam\t")
    assert script("return $('line').value") == "examine "
    write("line", "lamp\t")
    assert script("return document.activeElement.id") == "send", "Tab leaves the command box"
    click("send")
    expect("log", "A miner's lamp")


def fits_every_phone():
    for width, height in SIZES:
        resize(width, height)
        until("$('log').scrollHeight - $('log').scrollTop - $('log').clientHeight < 2")
        picture(f"play-{width}x{height}")
        click("more")
        picture(f"more-{width}x{height}")
        hidden = script("""return [...$("words").children].filter((it) => {
            it.scrollIntoView({block: "nearest"});
            const box = it.getBoundingClientRect();
            return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) !== it;
          }).map((it) => it.textContent)""")
        assert not hidden, (width, height, hidden)
        tap("scores")
        click("show-chart")
        picture(f"map-{width}x{height}")
        tap("lamp", "carried")
    resize(*SIZES[0])
    click("show-chart")
    call(element("//*[@data-at='1,1']") + "/click", {})
    expect("log", "The Millrace")


def builds():
    tap("north")
    expect("log", "The Scaffold")
    tap("dig")
    tap("east")
    expect("log", "What is the new room called?")
    write("line", "The <b>Attic</b>\nDust lies thick on the rafters, and on everything else that has kept still.\n")
    expect("log", "The <b>Attic</b> (by Ann")
    assert script("return document.querySelectorAll('img, b').length + document.cookie.length") == 0
    click("show-write")
    expect("source", "entrance east from cave.scaffold")
    source = script("return $('source').value")
    write("source", source.replace("to cave.scaffold", "to cave.scafold"))
    click("check")
    expect("verdict", "Line 4: there is no room `cave.scafold`")
    assert script("return document.querySelector('#rows mark').textContent") == "cave.scafold"
    assert script("return $('source').scrollHeight <= $('rows').offsetHeight + 1"), "the numbers keep step with the text"
    for width, height in [(1100, 700), *SIZES[1::-1]]:
        resize(width, height)
        picture(f"write-{width}x{height}")
    write("source", source + "# Mine.")
    until("$('saved').textContent === 'Saved'")
    call("/refresh", {})
    expect("log", "Attic")
    write("line", "check\n")
    expect("log", "No mistakes: 1 room")
    write("line", "edit\n")
    expect("source", "# Mine.")
    script("editor.edit = {editor: 7, version: 1}")
    write("source", "var older")
    expect("verdict", "changed somewhere else")
    click("take-newer")
    expect("source", "# Mine.")
    click("show-play")


def outlasts_a_suspended_tab():
    bob.sendall(b"s\r\ne\r\nn\r\ne\r\n")
    expect("log", "Bob arrives")
    devtools("Page.setWebLifecycleState", state="frozen")
    bob.sendall(b"say one\r\n")
    hear(bob, b"Ann fades into the shadows")
    devtools("Page.setWebLifecycleState", state="active")
    hear(bob, b"Ann steps out")
    write("line", "tell bob a secret\ni\n")
    expect("log", "You carry a brass lamp")


def leaves_nothing_for_the_next_player():
    click("quit")
    expect("log", "You would drop a brass lamp here")
    tap("yes")
    expect("door", "You dropped a brass lamp")
    assert script("return $('name').value + $('password').value + $('source').value + $('log').textContent") == ""
    picture("door")
    log_in("Cy", "create")
    write("line", "\ue013")
    assert script("return $('line').value") == ""
    click("show-write")
    expect("source", "entrance up from")
    click("submit")
    expect("verdict", "Merged: 1 room")
    click("show-play")
    resize(1100, 700)
    picture("play-desktop")


with cleanup:
    home = cleanup.enter_context(tempfile.TemporaryDirectory())
    server = start(coinbox, *"cave serve --port 0 --http-port 0 --behind-proxy --data-dir".split(), home)
    line_port, web_port = re.findall(r"\.1:(\d+)", server.stdout.readline())[:2]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        tls_port = probe.getsockname()[1]
    certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=cave.test -keyout key -out cert"
    subprocess.run(["openssl", *certificate.split()], cwd=home, check=True, capture_output=True)
    with open(f"{home}/nginx.conf", "w") as file:
        file.write(f"""daemon off; master_process off; pid pid; events {{}} http {{ access_log off; server {{
            listen 127.0.0.1:{tls_port} ssl; ssl_certificate cert; ssl_certificate_key key;
            location / {{ proxy_pass http://127.0.0.1:{web_port}; proxy_set_header Host $http_host;
                          proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for; }} }} }}""")
    start("/usr/sbin/nginx", "-p", home, "-c", "nginx.conf", "-e", "errors")
    driver = start("chromedriver", "--port=0")
    base = "http://127.0.0.1:" + next(line for line in driver.stdout if "successfully" in line).split()[-1].strip(".")
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --no-proxy-server""".split()
    flags += ["--host-resolver-rules=MAP cave.test 127.0.0.1, MAP * ~NOTFOUND"] + ["--no-sandbox"] * (os.geteuid() == 0)
    options = {"acceptInsecureCerts": True, "goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags}}
    base += "/session/" + call("/session", {"capabilities": {"alwaysMatch": options}})["sessionId"]
    cleanup.callback(call, "", method="DELETE")
    call("/url", {"url": f"https://cave.test:{tls_port}/"})
    resize(*SIZES[0])
    log_in("Ann", "create")
    assert [cookie["secure"] for cookie in call("/cookie")] == [True]
    bob = socket.create_connection(("127.0.0.1", int(line_port)), timeout=90)
    plays_by_tapping()
    fits_every_phone()
    builds()
    outlasts_a_suspended_tab()
    leaves_nothing_for_the_next_player()
    server.kill()
    expect("trouble", "The cave does not answer")
    click("show-write")
    write("source", "# Typed while the cave was down.")
    start(coinbox, *f"cave serve --port 0 --http-port {web_port} --behind-proxy --data-dir".split(), home)
    expect("door", "Log in again")
    write("name", "Cy")
    write("password", "open sesame\n")
    expect("source", "while the cave was down")
    until("$('saved').textContent === 'Saved'")
    call("/url", {"url": f"https://cave.test:{tls_port}/manual.html"})
    resize(*SIZES[0])
    until("document.body.innerText.includes('Daemons and chance')")
    picture("manual")
