// The cave's page. Whatever comes from the cave is put in the page as text, never as markup.
"use strict";

const MAX_PARAGRAPHS = 1000;
/** A long poll is answered within 25 s, so one that takes longer is lost. */
const POLL_TIMEOUT_MS = 35000;
const PASSWORD_COMMAND = /^(\s*passw\S*\s+).+/i;
const DIRECTIONS = { "0,-1": "north", "0,1": "south", "1,0": "east", "-1,0": "west", "1,-1": "northeast", "-1,-1": "northwest", "1,1": "southeast", "-1,1": "southwest" };
const typed = { lines: [], back: 0 };
/** The latest view; null until the player is in. */
let view = null;
/** What the cave has asked, if the next line is an answer. */
let question = null;
/** The words that have been tapped, and wait for a noun. */
let armed = "";
/** The session that this tab shows. */
let session = null;
/** Whether the log stays at its end. */
let follows = true;
/** Stops the loop that is listening. */
let listening = new AbortController();
/** Posts go one at a time, so that commands keep their order. */
let posting = Promise.resolve();

/** @param {"door" | "play" | "chart" | "write"} page */
function show(page) {
  for (const other of ["door", "play", "write"]) $(other).hidden = other !== (page === "chart" ? "play" : page);
  for (const tab of ["play", "chart", "write"]) $(`show-${tab}`).setAttribute("aria-pressed", tab === page);
  $("play").classList.toggle("charting", page === "chart");
  $("tabs").hidden = page === "door";
  if (page === "write" && !editor.isOpen) post("open_draft");
  if (page !== "write") editor.send("save");
  if (page === "play") follow();
  if (page === "play" && matchMedia("(pointer: fine)").matches) $("line").focus();
}

function follow() {
  if (follows) $("log").scrollTop = $("log").scrollHeight;
}

/** @param {string} tone @param {string} text */
function print(tone, text) {
  $("log").append(make("p", { className: tone, textContent: text }));
  if ($("log").childElementCount > MAX_PARAGRAPHS) $("log").firstElementChild.remove();
  follows ||= tone === "echo";
  follow();
  if (tone === "refusal" && !$("write").hidden) editor.judge({ good: false, text });
}

/** @param {object | string} request @returns {Promise<{ok: boolean, text: string}>} */
function post(request) {
  const headers = { "Content-Type": "application/json", ...(session && { "X-Session": session }) };
  posting = posting.then(async () => {
    try {
      const reply = await fetch("say", { method: "POST", headers, body: JSON.stringify(request), signal: AbortSignal.timeout(POLL_TIMEOUT_MS) });
      if (reply.status === 502 || reply.status === 504) throw new Error(reply.statusText);
      const text = await reply.text();
      if (!reply.ok && view) print("refusal", text);
      return { ok: reply.ok, text };
    } catch {
      if (view) print("refusal", "The cave cannot be reached, so that may not have been done.");
      return { ok: false, text: "The cave cannot be reached." };
    }
  });
  return posting;
}

/** @param {string} line */
function command(line) {
  print("echo", `> ${question?.secret ? "******" : question ? line : line.replace(PASSWORD_COMMAND, "$1******")}`);
  post({ line });
  armed = "";
  openPad(false);
  if (view) drawWords();
}

/** Forgets all that was one player's. */
function clear() {
  editor.reset(view?.name);
  view = question = session = null;
  armed = "";
  follows = true;
  Object.assign(typed, { lines: [], back: 0 });
  for (const id of ["log", "words", "carried", "people", "map", "room", "standing"]) $(id).replaceChildren();
  Object.assign($("line"), { value: "", type: "text" });
}

/** @param {string} news */
function leave(news) {
  listening.abort();
  if (view) {
    $("door").reset();
    $("door-news").textContent = news;
  }
  clear();
  show("door");
}

async function listen() {
  listening.abort();
  const { signal } = (listening = new AbortController());
  for (let after = 0; !signal.aborted; ) {
    const poll = new AbortController();
    const timer = setTimeout(() => poll.abort(), POLL_TIMEOUT_MS);
    signal.onabort = () => poll.abort();
    try {
      // After a failure the cave is asked for something that it answers at once, so that the warning goes promptly.
      if (!$("trouble").hidden) $("trouble").hidden = (await fetch(".", { method: "HEAD", signal: poll.signal })).ok;
      const reply = await fetch(`hear?after=${after}`, { signal: poll.signal });
      if (reply.status === 401) return leave("The cave has closed the line. Log in again.");
      if (!reply.ok) throw new Error(reply.statusText);
      const [next, ...reports] = (await reply.text()).trim().split("\n").map((line) => JSON.parse(line));
      // Another tab has logged in, and the browser has only one cookie.
      if (after > 0 && reply.headers.get("X-Session") !== session) {
        clear();
        after = 0;
        continue;
      }
      session = reply.headers.get("X-Session");
      for (const report of reports) take(report, after === 0);
      if (!view && !signal.aborted) post({ line: "look" });
      after = next;
    } catch {
      if (signal.aborted) return;
      $("trouble").hidden = false;
      await new Promise((done) => setTimeout(done, 1000));
    } finally {
      clearTimeout(timer);
    }
  }
}

/** @param {object | string} report @param {boolean} isHistory it is from before this page was loaded */
function take(report, isHistory) {
  if (typeof report !== "object") return;
  if (report.text) print(...report.text);
  if (!isHistory) editor.take(report);
  if (report.draft?.show && !isHistory) show("write");
  if (report.verdict) {
    const [first, ...rest] = report.verdict.text.split("\n");
    print(report.verdict.good ? "gain" : "refusal", first);
    if (rest.length) print("table", rest.join("\n"));
    if (!isHistory) editor.judge(report.verdict);
    if (editor.isTrying && report.verdict.good) show("play");
    editor.isTrying = false;
  }
  if ("question" in report) {
    question = report.question;
    $("line").type = question?.secret ? "password" : "text";
    $("line").autocapitalize = question && !question.secret ? "sentences" : "none";
    if (question) show("play");
  }
  if ("ended" in report) leave($("log").lastElementChild?.textContent ?? "");
  if (report.view) {
    const before = view;
    view = report.view;
    if (before?.room !== view.room || before.exits.join() !== view.exits.join()) armed = "";
    if (!before) show(editor.rescued?.name === view.name ? "write" : "play");
    $("standing").textContent = `${view.trial ? "On trial" : view.name}\n${view.score} point${view.score === 1 ? "" : "s"}`;
    $("room").textContent = view.room;
    drawWords();
    if (JSON.stringify(before?.chart) !== JSON.stringify(view.chart)) drawMap();
  }
}

/**
 * Makes a box's buttons match a list. One that stays is the same element as before, so no tap or focus is lost.
 * @param {HTMLElement} box @param {{label: string, tone: string, act: () => void, pressed?: boolean}[]} words
 */
function setButtons(box, words) {
  const wanted = new Map(words.map((word) => [`${word.tone} ${word.label}`, word]));
  for (const button of [...box.children]) if (!wanted.has(button.dataset.key)) button.remove();
  const kept = new Map([...box.children].map((button) => [button.dataset.key, button]));
  let next = box.firstElementChild;
  for (const [key, { label, tone, act, pressed }] of wanted) {
    const button = kept.get(key) ?? make("button", { className: tone, textContent: label });
    button.dataset.key = key;
    button.onclick = act;
    if (pressed !== undefined) button.setAttribute("aria-pressed", pressed);
    if (button === next) next = next.nextElementSibling;
    else box.insertBefore(button, next);
  }
}

/** @param {string} start */
function beginLine(start) {
  show("play");
  openPad(false);
  $("line").value = start;
  $("line").focus();
}

/** @param {string} words */
function arm(words) {
  armed = armed === words ? "" : words;
  drawWords();
}

/** A tapped noun ends the command that was tapped or typed so far. @param {string} noun */
function finish(noun) {
  const start = armed || $("line").value.trim() || "examine";
  $("line").value = "";
  if (start === "give") return arm(`give ${noun} to`);
  show("play");
  command(`${start} ${noun}`);
}

function drawWords() {
  const say = (line) => {
    if ($("play").classList.contains("charting")) show("play");
    command(line);
  };
  const whole = (tone) => (label) => ({ label, tone, act: () => say(label) });
  const verb = (tone) => (label) => ({ label, tone, act: () => arm(label), pressed: armed.split(" ")[0] === label });
  const noun = (tone) => (label) => ({ label, tone, act: () => finish(label) });
  const person = (tone) => (label) => ({ label, tone, act: () => (armed ? finish(label) : beginLine(`tell ${label} `)) });
  const special = view.verbs.filter((word) => !["take", "drop", "examine"].includes(word));
  const building = view.can_build ? ["dig", "describe", "make"] : [];
  // What is needed most comes first, since the last rows may be folded away.
  const words = question ? question.choices.map(whole("exits")) : [
    ...(view.is_new ? ["yes"] : []).map(whole("speech")),
    ...view.exits.map(whole("exits")),
    ...(view.lockers ? ["bank"] : []).map(whole("gain")),
    ...["hint", "help"].map(whole("event")),
    verb("")("take"),
    ...view.things.map(noun("things")),
    ...view.carried.map(noun("echo")),
    ...["drop", ...special].map(verb("")),
    ...["look", ...building].map(whole("event")),
    ...["examine", "give"].filter((word) => !special.includes(word)).map(verb("rare")),
    noun("things rare")("all"),
    ...view.people.map(person("speech rare")),
    { label: "say", tone: "speech rare", act: () => beginLine("say ") },
    ...["inventory", "back", "home", "listen", "search", "score", "scores", "who", "instructions"].map(whole("event rare")),
  ];
  setButtons($("words"), words);
  setButtons($("carried"), view.carried.map(noun("echo")));
  setButtons($("people"), view.people.map(person("speech")));
  setButtons($("tables"), ["inventory", "scores", "who"].map(whole("event")));
  $("sign").textContent = `> ${armed}`;
  $("line").placeholder = armed ? "what?" : question ? "your answer" : "";
}

/** @param {boolean} isOpen */
function openPad(isOpen) {
  $("pad").classList.toggle("open", isOpen);
  $("more").setAttribute("aria-expanded", isOpen);
  $("more").textContent = isOpen ? "less" : "more";
  if (!isOpen) $("words").scrollTop = 0;
}

/** The directions that lead from the player's room to each place on the map, the unseen ones at its edge too. */
function routes() {
  const found = new Map([["0,0", []]]);
  for (const [place, route] of found) {
    const cell = view.chart.find(({ at }) => at.join() === place);
    for (const [across, down] of cell?.ways ?? []) {
      const next = `${cell.at[0] + across},${cell.at[1] + down}`;
      if (!found.has(next)) found.set(next, [...route, DIRECTIONS[`${across},${down}`]]);
    }
  }
  return found;
}

function drawMap() {
  const STEP = 28;
  const shape = (name, attributes, ...children) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.append(...children);
    return element;
  };
  const cellAt = (x, y) => view.chart.find(({ at }) => at[0] === x && at[1] === y);
  const lines = view.chart.flatMap(({ at: [x, y], ways }) =>
    ways.map(([across, down]) => {
      const known = cellAt(x + across, y + down);
      const reach = known ? 1 : 0.7;
      const ends = { x1: x * STEP, y1: y * STEP, x2: (x + across * reach) * STEP, y2: (y + down * reach) * STEP };
      return shape("line", { ...ends, class: known ? "known" : "" });
    }),
  );
  const rooms = view.chart.map(({ at: [x, y], up, down, lockers }) => {
    const box = shape("rect", { x: -9, y: -7, width: 18, height: 14, class: `box ${x || y ? "" : "here"} ${lockers ? "lockers" : ""}` });
    const apart = up && down ? 4 : 0;
    const arrows = `${up ? `M${-apart} -3l3 6h-6z` : ""}${down ? `M${apart} 3l3 -6h-6z` : ""}`;
    return shape("g", { transform: `translate(${x * STEP} ${y * STEP})` }, box, shape("path", { d: arrows }));
  });
  const targets = [...routes()].map(([place, route]) => {
    const [x, y] = place.split(",").map(Number);
    const square = { x: (x - 0.5) * STEP, y: (y - 0.5) * STEP, width: STEP, height: STEP, class: "target", "data-at": place };
    const target = shape("rect", square, shape("title", {}, cellAt(x, y)?.name ?? "Not seen yet"));
    target.onclick = () => {
      show("play");
      command(route.join(" then ") || "look");
    };
    return target;
  });
  $("map").replaceChildren(...lines, ...rooms, ...targets);
}

$("door").onsubmit = async (event) => {
  event.preventDefault();
  if ($("connect").disabled) return;
  $("connect").disabled = $("create").disabled = true;
  $("door-news").textContent = "";
  const reply = await post({ [event.submitter?.id ?? "connect"]: { name: $("name").value, password: $("password").value } });
  $("connect").disabled = $("create").disabled = false;
  $("door-news").textContent = reply.text;
  if (!reply.ok) return;
  $("door").hidden = true;
  $("door").reset();
  clear();
  listen();
};

$("prompt").onsubmit = (event) => {
  event.preventDefault();
  const line = `${armed && $("line").value.trim() ? `${armed} ` : ""}${$("line").value}`;
  $("line").value = "";
  if (!line.trim() && !question) return;
  if (!question && !PASSWORD_COMMAND.test(line)) typed.lines.push(line);
  typed.back = 0;
  command(line);
};

$("line").onkeydown = (event) => {
  const line = $("line");
  const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (way && !question?.secret) {
    event.preventDefault();
    typed.back = Math.max(0, Math.min(typed.lines.length, typed.back + way));
    line.value = typed.lines[typed.lines.length - typed.back] ?? "";
  } else if (event.key === "Escape") {
    arm("");
  } else if (event.key === "Tab" && !event.shiftKey && !question) {
    // Tab finishes a word if there is one to finish, and otherwise moves on as it does everywhere.
    const stem = line.value.split(" ").pop().toLowerCase();
    const words = [...$("words").children].map((button) => button.textContent);
    const word = stem && words.find((word) => word.toLowerCase().startsWith(stem) && word.length > stem.length);
    if (!word) return;
    event.preventDefault();
    line.value = `${line.value.slice(0, -stem.length)}${word} `;
  }
};

// The log lets go of its end only when its reader scrolls up, and not when its size changes.
let logSize = "";
const sizeOfLog = () => `${$("log").clientWidth} ${$("log").clientHeight}`;
$("log").onscroll = () => {
  if (sizeOfLog() === logSize) follows = $("log").scrollHeight - $("log").scrollTop - $("log").clientHeight < 40;
};
new ResizeObserver(() => {
  logSize = sizeOfLog();
  follow();
}).observe($("log"));

$("more").onclick = () => openPad(!$("pad").classList.contains("open"));
$("quit").onclick = () => {
  show("play");
  // An empty line drops any question, so that "quit" is not taken for its answer.
  if (question) post({ line: question.choices.includes(".") ? "." : "" });
  command("quit");
};
for (const tab of ["play", "chart", "write"]) $(`show-${tab}`).onclick = () => show(tab);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) editor.send("save");
  // The player may have logged in from another tab meanwhile.
  else if (listening.signal.aborted && !$("connect").disabled) listen();
});
listen();
