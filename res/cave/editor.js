// The Write tab: the account's draft, with line numbers and marks. page.js gives it `post`, `view` and the cave's reports.
"use strict";

const $ = (id) => document.getElementById(id);

/** @param {string} tag @param {object} properties @returns {HTMLElement} */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

const editor = {
  SAVE_DELAY_MS: 800,
  /** This tab, and the version of the draft that its text is based on. */
  edit: { editor: 1 + Math.floor(Math.random() * 0xfffffffe), version: 0 },
  isOpen: false,
  /** The text that the cave has, and the text that is on its way there. */
  savedText: "",
  sentText: "",
  /** The version from elsewhere that stands in the way of saving. */
  conflict: null,
  wantsArea: false,
  isTrying: false,
  timer: 0,
  /** Text that could not be saved before its session ended. It is given back only to the same player. */
  rescued: null,

  /** Forgets all of one player's, before the next comes. @param {string | undefined} name that player's */
  reset(name) {
    if (this.isChanged()) this.rescued = { name, text: $("source").value, version: this.edit.version };
    clearTimeout(this.timer);
    Object.assign(this, { isOpen: false, savedText: "", sentText: "", wantsArea: false, isTrying: false, timer: 0 });
    $("source").readOnly = true;
    this.setConflict(null);
    this.setText("");
    $("verdict").replaceChildren();
  },

  isChanged() {
    return this.isOpen && $("source").value !== this.savedText;
  },

  /** @param {string} text */
  setText(text) {
    $("source").value = text;
    this.redraw();
  },

  /** @param {number | null} version */
  setConflict(version) {
    this.conflict = version;
    $("conflict").hidden = version === null;
    $("steps").hidden = version !== null;
  },

  /** Brings the copy under the text area up to date, touching only the lines that differ. */
  redraw() {
    const lines = $("source").value.split("\n");
    const rows = [...$("rows").children];
    let same = 0;
    while (same < lines.length && rows[same]?.textContent === lines[same]) same++;
    while (lines.length > same && rows.length > same && rows.at(-1).textContent === lines.at(-1)) {
      lines.pop();
      rows.pop();
    }
    const next = $("rows").children[rows.length] ?? null;
    for (const row of rows.slice(same)) row.remove();
    for (const line of lines.slice(same)) $("rows").insertBefore(make("div", { textContent: line }), next);
    $("saved").textContent = !this.isOpen ? "" : this.isChanged() ? "Not saved" : "Saved";
  },

  /** @param {"save" | "check" | "try" | "submit"} step */
  send(step) {
    clearTimeout(this.timer);
    this.timer = 0;
    if (!this.isOpen || this.conflict !== null || (step === "save" && !this.isChanged())) return;
    this.sentText = $("source").value;
    if (step !== "save") this.isTrying = step === "try";
    post({ draft: { step, source: this.sentText, edit: { ...this.edit } } }).then((reply) => {
      if (!reply.ok && step === "save") this.timer = setTimeout(() => this.send("save"), 3000);
    });
  },

  /** @param {{good: boolean, text: string, marks?: object[]}} verdict */
  judge({ good, text, marks = [] }) {
    for (const row of $("rows").querySelectorAll(".marked")) row.replaceWith(make("div", { textContent: row.textContent }));
    const heading = good && marks.length ? text.split("\n")[0] : marks.length ? "" : text;
    $("verdict").replaceChildren(...(heading ? [make("div", { className: good ? "gain" : "refusal", textContent: heading })] : []));
    for (const mark of marks) {
      const row = $("rows").children[mark.line];
      if (!row) continue;
      const letters = [...row.textContent];
      const part = (from, to) => letters.slice(from, to).join("");
      const end = mark.column + mark.letters;
      row.className = "marked";
      row.replaceChildren(part(0, mark.column), make("mark", { className: mark.is_warning ? "warning" : "", textContent: part(mark.column, end) }), part(end));
      const select = () => {
        const start = $("source").value.split("\n", mark.line).reduce((sum, line) => sum + line.length + 1, part(0, mark.column).length);
        $("source").focus();
        $("source").setSelectionRange(start, start + part(mark.column, end).length);
        row.scrollIntoView({ block: "center" });
      };
      const textContent = `${mark.is_warning ? "Warning, line" : "Line"} ${mark.line + 1}: ${mark.message}`;
      $("verdict").append(make("button", { className: "refusal", textContent, onclick: select }));
    }
    $("rows").querySelector(".marked")?.scrollIntoView({ block: "nearest" });
  },

  /** Takes a report of the cave's. Every tab of a browser hears the answers to the others. @param {object} report */
  take({ draft, saved, conflict, source }) {
    if (draft && !this.isChanged()) {
      Object.assign(this, { isOpen: true, savedText: draft.source });
      this.edit.version = draft.version;
      $("source").readOnly = false;
      if ($("source").value !== draft.source) $("source").value = draft.source;
      if (this.rescued?.name === view.name) {
        $("source").value = this.rescued.text;
        this.edit.version = this.rescued.version;
        this.rescued = null;
        this.send("save");
      }
      this.redraw();
    }
    if (saved?.editor === this.edit.editor) {
      this.edit.version = saved.version;
      this.savedText = this.sentText;
      this.redraw();
    } else if (saved && saved.version !== this.edit.version && this.isOpen && !this.isChanged()) {
      post("open_draft");
    }
    if (conflict?.editor === this.edit.editor) {
      this.setConflict(conflict.version);
      this.judge({ good: false, text: "The draft has been changed somewhere else, so this text is neither saved nor submitted." });
    }
    if (source !== undefined && this.wantsArea) {
      this.wantsArea = false;
      if (!source) this.judge({ good: false, text: "You have submitted nothing yet." });
      else if (source.trim() !== $("source").value.trim()) this.replace(source, "your submitted area");
    }
  },

  /** @param {string} text @param {string} what @returns {boolean} whether the player agreed */
  replace(text, what) {
    if (!confirm(`Replace what is in the editor with ${what}?`)) return false;
    this.setText(text);
    this.send("save");
    return true;
  },
};

$("source").oninput = () => {
  editor.redraw();
  // Saving while the typing goes on also tells the cave that its author is not idle.
  editor.timer ||= setTimeout(() => editor.send("save"), editor.SAVE_DELAY_MS);
};
for (const step of ["check", "try", "submit"]) {
  $(step).onclick = () => {
    $("verdict").replaceChildren();
    editor.send(step);
  };
}
$("load").onclick = () => {
  editor.wantsArea = true;
  post("source");
};
$("take-newer").onclick = () => {
  editor.savedText = $("source").value;
  editor.setConflict(null);
  $("verdict").replaceChildren();
  post("open_draft");
};
$("keep-mine").onclick = () => {
  editor.edit.version = editor.conflict;
  editor.setConflict(null);
  $("verdict").replaceChildren();
  editor.send("save");
};
// Coinbox 0.1.0 kept the draft in the browser. It is offered until somebody takes it into their account.
$("recover").hidden = !localStorage.getItem("draft");
$("recover").onclick = () => {
  if (!editor.replace(localStorage.getItem("draft"), "the draft that was left in this browser")) return;
  localStorage.removeItem("draft");
  $("recover").hidden = true;
};
addEventListener("beforeunload", (event) => {
  if (!editor.isChanged()) return;
  editor.send("save");
  event.preventDefault();
});
