// The rating page: its commands, and the keys and buttons that give them.

import { changeTempo, stop } from "../melodies/player.js";
import * as answers from "./answers.js";
import * as cells from "./cells.js";
import * as cursor from "./cursor.js";
import * as fields from "./fields.js";
import { host } from "./host.js";
import { say } from "./message.js";
import * as motifs from "./motifs.js";
import * as recordings from "./recordings.js";
import * as scale from "./scale.js";
import { scrollLines } from "./scrolling.js";
import * as staves from "./staves.js";
import * as status from "./status.js";
import { isSubmitting, stayHere, submit } from "./submitting.js";
import * as transposition from "./transposition.js";

const { worksheet, state } = answers;
const LISTS = "select, [data-tempo]";
const help = document.getElementById("help");
const editingButtons = worksheet.querySelectorAll('.dock button, [data-command="motifs"], [data-command="higher"], [data-command="lower"]');
const button = (command) => worksheet.querySelector(`[data-command="${command}"]`);
const focusOn = (name) => worksheet.querySelector(`[data-answer="${name}"]`).focus();
const firstEmpty = (aspect) => `${answers.get(`reference_${aspect}`) ? "variant" : "reference"}_${aspect}`;
let pointing = false; // the rater last used the mouse or a finger, not a key

Object.assign(host, { focus: cursor.focus, currentRow: cursor.currentRow, unrated: cells.unrated, showUnrated: cursor.moveToFirstUnrated });

function show() {
  for (const part of [staves, transposition, fields, cells, cursor, motifs, status]) part.show();
  for (const control of editingButtons) control.disabled = Boolean(state.locked);
  button("submit").textContent = isSubmitting() ? "Submitting…" : state.submitted ? "Next" : "Submit";
}

function prefer(name, on = !worksheet.classList.contains(name), remember = true) {
  worksheet.classList.toggle(name, on);
  button(name).setAttribute("aria-pressed", on);
  if (remember) localStorage.setItem(`tunekin.${name}`, on);
}

// While the rater waits for the server, the message offers the way out.
const clearMessage = () => isSubmitting() || say();

function rate(value) {
  clearMessage();
  cursor.rate(value);
}

const commands = {
  ...Object.fromEntries(scale.points.map((value) => [`rate-${value}`, () => cursor.rate(value)])),
  "rate-NA": () => cursor.rate("NA"),
  repeat: cursor.repeat,
  "take-back": cursor.takeBack,
  "play-pair": staves.playPair,
  "play-reference": () => staves.playSide("reference"),
  "play-variant": () => staves.playSide("variant"),
  higher: () => transposition.transpose(1),
  lower: () => transposition.transpose(-1),
  "as-written": transposition.toggleAsWritten,
  recordings: recordings.toggle,
  stacked: () => prefer("stacked"),
  downwards: () => prefer("downwards"),
  motifs: motifs.toggle,
  help: () => help.showModal(),
  submit,
};

const keys = {
  n: commands["rate-NA"],
  r: commands.repeat,
  backspace: commands["take-back"],
  delete: commands["take-back"],
  arrowleft: (row, shift) => (shift ? scrollLines(row, -1) : cursor.moveSideways(-1)),
  arrowright: (row, shift) => (shift ? scrollLines(row, 1) : cursor.moveSideways(1)),
  arrowup: () => cursor.moveVertically(-1),
  arrowdown: () => cursor.moveVertically(1),
  " ": staves.playOrStop,
  a: (row, shift) => staves.playSide("reference", shift ? null : row),
  b: (row, shift) => staves.playSide("variant", shift ? null : row),
  "+": () => changeTempo(10),
  "=": () => changeTempo(10),
  "-": () => changeTempo(-10),
  _: () => changeTempo(-10),
  p: (row, shift) => row && staves.pairWithNext(row, shift ? -1 : 1),
  h: commands.higher,
  l: commands.lower,
  w: commands["as-written"],
  o: commands.recordings,
  s: commands.stacked,
  d: commands.downwards,
  f: () => focusOn(firstEmpty("form")),
  m: () => focusOn(firstEmpty("mode")),
  c: () => focusOn("comment"),
  t: commands.motifs,
  "?": commands.help,
  enter: commands.submit,
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || event.target.closest("dialog")) return;
  // A list takes keys only if a key led to it. It keeps the focus when the mouse closes it without a choice.
  const strayed = pointing && event.target.matches(LISTS) && !["Tab", "Shift"].includes(event.key);
  if (strayed) motifs.focusBarOrCursor();
  if (event.key !== "Shift") pointing = false;
  const target = strayed ? document.activeElement : event.target;
  if (strayed) event.preventDefault();
  if (motifs.press(event, target)) return;
  const key = event.key.toLowerCase();
  const inField = target.matches("input, select, textarea");
  if (!inField && scale.press(event, rate)) return;
  if (key === "escape" || (key === "enter" && inField && !target.matches("textarea"))) {
    event.preventDefault();
    stop();
    stayHere();
    fields.saveTyped();
    if (key === "escape" || target.reportValidity()) cursor.resume();
    return;
  }
  const activates = [" ", "enter"].includes(key) && target.matches("a, button:not(.cell)");
  if (inField || activates || !Object.hasOwn(keys, key)) return;
  event.preventDefault();
  // A key held down must not rate, or submit, what the rater has not looked at.
  if (event.repeat && !key.startsWith("arrow")) return;
  clearMessage();
  keys[key](cursor.currentRow(), event.shiftKey);
});

document.addEventListener("pointerdown", () => (pointing = true), { capture: true });
worksheet.addEventListener("click", clearMessage, { capture: true });
worksheet.addEventListener("click", ({ target, detail: byPointer }) => {
  const clicked = target.closest("button");
  if (!clicked || clicked.closest("dialog")) return;
  if (byPointer && !motifs.isMarking()) cursor.focus();
  commands[clicked.dataset.command]?.(clicked.closest(".line"));
});
worksheet.addEventListener("change", ({ target }) => {
  const row = target.closest(".line");
  if (row) {
    staves.pair(row, target.value);
    cursor.enter(row);
  }
  if (pointing && target.matches(LISTS)) motifs.focusBarOrCursor();
});

prefer("stacked", JSON.parse(localStorage.getItem("tunekin.stacked")) ?? (innerWidth < 1100 && innerHeight > 500), false);
prefer("downwards", JSON.parse(localStorage.getItem("tunekin.downwards")) ?? false, false);
answers.changes.addEventListener("change", show);
show();
cursor.moveToFirstUnrated();
