// The cave's page. Whatever comes from the cave is put in the page as text, never as markup.
"use strict";

const $ = (id) => document.getElementById(id);
const MOST_PARAGRAPHS = 1000;
const typed = { lines: [], back: 0 };
/** The latest view; null until the player is in. */
let view = null;
/** Stops the loop that is listening. */
let listening = new AbortController();
/** Posts go one at a time, so that commands keep their order. */
let posting = Promise.resolve();

/** @param {"door" | "play" | "write"} page */
function show(page) {
  for (const other of ["door", "play", "write"]) $(other).hidden = other !== page;
  for (const tab of ["play", "write"]) $(`show-${tab}`).setAttribute("aria-pressed", tab === page);
  $("tabs").hidden = page === "door";
  if (page === "play") $("log").scrollTop = $("log").scrollHeight;
  if (page === "play" && matchMedia("(pointer: fine)").matches) $("line").focus();
}

/** @param {string} tone @param {string} text */
function print(tone, text) {
  const log = $("log");
  const follows = tone === "echo" || log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  log.append(Object.assign(document.createElement("p"), { className: tone, textContent: text }));
  if (log.childElementCount > MOST_PARAGRAPHS) log.firstElementChild.remove();
  if (follows) log.scrollTop = log.scrollHeight;
  if (!view) $("door-news").textContent = text;
  else if (tone === "refusal" && !$("write").hidden) judge(false, text);
}

/** @param {boolean} good @param {string} text */
function judge(good, text) {
  Object.assign($("verdict"), { className: good ? "gain" : "refusal", textContent: text });
}

/** @param {object | string} request @returns {Promise<boolean>} whether the cave took it */
function post(request) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
  posting = posting.then(async () => {
    const reply = await fetch("say", options).catch(() => null);
    if (!reply?.ok) print("refusal", (await reply?.text().catch(() => "")) || "The cave cannot be reached.");
    return Boolean(reply?.ok);
  });
  return posting;
}

/** @param {string} line */
function command(line) {
  print("echo", `> ${line.replace(/^(\s*pas\w*\s+).+/i, "$1******")}`);
  post({ line });
}

function leave() {
  listening.abort();
  if (view) $("door-news").textContent = $("log").lastElementChild?.textContent ?? "";
  view = null;
  $("standing").textContent = "";
  show("door");
}

async function listen() {
  listening.abort();
  const { signal } = (listening = new AbortController());
  $("log").replaceChildren();
  for (let after = 0; !signal.aborted; ) {
    try {
      const reply = await fetch(`hear?after=${after}`, { signal });
      if (reply.status === 401) {
        if (view) print("refusal", "The cave has closed the line. Log in again.");
        return leave();
      }
      if (!reply.ok) throw new Error(reply.statusText);
      const [next, ...reports] = (await reply.text()).trim().split("\n").map((line) => JSON.parse(line));
      // After a reload, old answers to the editor must not overwrite what is in it now.
      reports.filter((report) => after > 0 || !("source" in report)).forEach(take);
      after = next;
      if (!view) show("door");
    } catch {
      await new Promise((done) => setTimeout(done, 1000));
    }
  }
}

/** @param {object} report */
function take(report) {
  if (report.text) print(...report.text);
  if (report.verdict) judge(report.verdict.good, report.verdict.text);
  if (report.source === "") judge(false, "You have submitted nothing yet.");
  if (report.source && confirm("Replace what is in the editor with your submitted area?")) $("source").value = report.source;
  if ("ended" in report) leave();
  if (report.view) {
    if (!view || (report.view.trial && $("verdict").dataset.trying && $("verdict").className === "gain")) show("play");
    delete $("verdict").dataset.trying;
    view = report.view;
    drawView();
  }
}

function drawView() {
  const log = $("log");
  const follows = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  $("standing").textContent = `${view.trial ? "On trial: " : ""}${view.name} ${view.score}`;
  $("room").textContent = view.room;
  $("people").textContent = view.people.length ? `With you: ${view.people.join(", ")}` : "";
  $("carried").textContent = view.carried.length ? `You carry: ${view.carried.join(", ")}` : "";
  const button = (className, onclick) => (textContent) =>
    Object.assign(document.createElement("button"), { className, textContent, onclick: () => onclick(textContent) });
  const begin = (verb) => ($("line").value = `${verb} `);
  const finish = (noun) => {
    command(`${$("line").value.trim() || "examine"} ${noun}`);
    $("line").value = "";
  };
  $("words").replaceChildren(
    ...view.exits.map(button("exits", command)),
    ...[...new Set(["take", "drop", ...view.verbs])].map(button("", begin)),
    ...[...view.things, ...view.carried].map(button("things", finish)),
    ...[...(view.lockers ? ["bank"] : []), "look", "hint", "help"].map(button("event", command)),
  );
  drawMap();
  if (follows) log.scrollTop = log.scrollHeight;
}

function drawMap() {
  const shape = (name, attributes, ...children) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
    element.append(...children);
    return element;
  };
  const lines = view.chart.flatMap(({ at: [x, y], ways }) =>
    ways.map(([across, down]) => {
      const known = view.chart.some(({ at }) => at[0] === x + across && at[1] === y + down);
      const reach = known ? 1 : 0.56;
      const ends = { x1: x * 28, y1: y * 24, x2: (x + across * reach) * 28, y2: (y + down * reach) * 24 };
      return shape("line", { ...ends, class: known ? "known" : "" });
    }),
  );
  const rooms = view.chart.flatMap(({ at: [x, y], name, up, down, lockers }) => {
    const kind = `${x || y ? "" : "here"} ${lockers ? "lockers" : ""}`;
    return [
      shape("rect", { x: x * 28 - 8, y: y * 24 - 6, width: 16, height: 12, class: kind }, shape("title", {}, name)),
      shape("text", { x: x * 28, y: y * 24 + 3 }, `${up ? "▲" : ""}${down ? "▼" : ""}`),
    ];
  });
  $("map").replaceChildren(...lines, ...rooms);
}

$("door").onsubmit = async (event) => {
  event.preventDefault();
  listening.abort();
  $("door-news").textContent = "";
  if (await post({ [event.submitter?.id ?? "connect"]: { name: $("name").value, password: $("password").value } })) listen();
};

$("prompt").onsubmit = (event) => {
  event.preventDefault();
  const line = $("line").value;
  $("line").value = "";
  if (!line.trim()) return;
  if (!/^\s*pas/i.test(line)) typed.lines.push(line);
  typed.back = 0;
  command(line);
};

$("line").onkeydown = (event) => {
  const line = $("line");
  const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (way) {
    event.preventDefault();
    typed.back = Math.max(0, Math.min(typed.lines.length, typed.back + way));
    line.value = typed.lines[typed.lines.length - typed.back] ?? "";
  } else if (event.key === "Tab" && /\S$/.test(line.value)) {
    event.preventDefault();
    const stem = line.value.split(" ").pop();
    const words = [...$("words").children].map((button) => button.textContent).concat(view.people, "examine", "inventory");
    const word = words.find((word) => word.toLowerCase().startsWith(stem.toLowerCase()));
    if (word) line.value = `${line.value.slice(0, -stem.length)}${word} `;
  }
};

for (const step of ["check", "try", "submit"]) {
  $(step).onclick = () => {
    judge(false, "");
    $("verdict").dataset.trying = step === "try" ? "yes" : "";
    post({ draft: { step, source: $("source").value } });
  };
}
$("load").onclick = () => post("source");
$("quit").onclick = () => command("quit");
$("show-play").onclick = () => show("play");
$("show-write").onclick = () => show("write");
listen();
$("source").oninput = () => localStorage.setItem("draft", $("source").value);
$("source").value = localStorage.getItem("draft") ?? $("source").value;
