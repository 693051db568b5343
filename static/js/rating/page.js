// The rating page: its commands, their keys, and submitting.

import { call } from "../api.js";
import { changeTempo, stop } from "../player.js";
import * as answers from "./answers.js";
import * as fields from "./fields.js";
import * as grid from "./grid.js";
import * as motifs from "./motifs.js";
import { flush, turnedDown } from "./outbox.js";
import * as staves from "./staves.js";

const { worksheet, state } = answers;
const help = document.getElementById("help");
const button = (command) => worksheet.querySelector(`[data-command="${command}"]`);
const focusOn = (name) => worksheet.querySelector(`[data-answer="${name}"]`).focus();
const firstEmpty = (aspect) => `${answers.get(`reference_${aspect}`) ? "variant" : "reference"}_${aspect}`;
const refusedHere = () => turnedDown().some((edit) => edit.url === worksheet.dataset.answers);

function show() {
  staves.show();
  fields.show();
  grid.show();
  motifs.show();
  const saved = answers.allSent() && !fields.isTyping() && !refusedHere();
  for (const saving of worksheet.querySelectorAll("#saving, #motif-saving")) {
    saving.textContent = saved ? (state.submitted ? "Saved, submitted" : "Saved") : "Unsaved";
    saving.classList.toggle("unsaved", !saved);
  }
  button("submit").textContent = state.submitted ? "Next" : "Submit";
}

function prefer(name, on = !worksheet.classList.contains(name), remember = true) {
  worksheet.classList.toggle(name, on);
  button(name).setAttribute("aria-pressed", on);
  if (remember) localStorage.setItem(`tunekin.${name}`, on);
}

async function submit() {
  const invalid = fields.saveTyped();
  if (invalid) return invalid.reportValidity();
  // Keys pressed while the next comparison loads must not revise this one.
  worksheet.inert = true;
  await flush();
  try {
    const unrated = grid.unrated();
    if (unrated.length) throw new Error(`Still to rate: ${unrated.slice(0, 3).join(", ")}${unrated.length > 3 ? ", …" : "."}`);
    if (!answers.allSent()) throw new Error("This can be submitted once your answers are saved.");
    if (refusedHere()) throw new Error("First look at the answers that were not saved.");
    location.assign((await call(worksheet.dataset.submit, { method: "POST" })).page);
  } catch (error) {
    worksheet.inert = false;
    worksheet.classList.toggle("incomplete", grid.unrated().length > 0);
    grid.moveToUnrated();
    document.getElementById("reminder").textContent = error.message;
  }
}

const commands = {
  "rate-0": () => grid.rate("0"),
  "rate-1": () => grid.rate("1"),
  "rate-2": () => grid.rate("2"),
  "rate-NA": () => grid.rate("NA"),
  repeat: grid.repeat,
  "play-pair": staves.playPair,
  "play-reference": () => staves.playSide("reference"),
  "play-variant": () => staves.playSide("variant"),
  higher: () => staves.transpose(1),
  lower: () => staves.transpose(-1),
  "as-written": staves.toggleAsWritten,
  stacked: () => prefer("stacked"),
  downwards: () => prefer("downwards"),
  motifs: motifs.toggle,
  help: () => help.showModal(),
  submit: () => answers.editable && submit(),
};

const keys = {
  0: commands["rate-0"],
  1: commands["rate-1"],
  2: commands["rate-2"],
  n: commands["rate-NA"],
  r: commands.repeat,
  backspace: grid.clear,
  delete: grid.clear,
  arrowleft: () => grid.moveSideways(-1),
  arrowright: () => grid.moveSideways(1),
  arrowup: () => grid.moveVertically(-1),
  arrowdown: () => grid.moveVertically(1),
  " ": (row) => staves.playPair(row),
  a: (row, shift) => staves.playSide("reference", shift ? null : row),
  b: (row, shift) => staves.playSide("variant", shift ? null : row),
  "+": () => changeTempo(10),
  "=": () => changeTempo(10),
  "-": () => changeTempo(-10),
  p: (row, shift) => row && staves.pairWithNext(row, shift ? -1 : 1),
  h: commands.higher,
  l: commands.lower,
  w: commands["as-written"],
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
  const { target } = event;
  if (worksheet.inert) return;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || target.closest("dialog")) return;
  if (motifs.press(event)) return;
  // The keys for 0, 1 and 2 also work on layouts where digits need Shift.
  const key = /^(?:Digit|Numpad)([012])$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
  const inField = target.matches("input, select, textarea");
  if (key === "escape" || (key === "enter" && inField && !target.matches("textarea"))) {
    stop();
    event.preventDefault();
    if (!inField || target.reportValidity()) grid.moveTo();
    return;
  }
  const activates = [" ", "enter"].includes(key) && target.matches("a, button:not(.cell)");
  if (inField || activates || !Object.hasOwn(keys, key)) return;
  event.preventDefault();
  // A key held down must not rate, or submit, what the rater has not looked at.
  if (!event.repeat || key.startsWith("arrow")) keys[key](grid.currentRow(), event.shiftKey);
});

worksheet.addEventListener("click", ({ target, detail: byPointer }) => {
  const clicked = target.closest("button");
  if (!clicked || clicked.closest("dialog")) return;
  if (byPointer && !worksheet.matches(".selectable")) worksheet.querySelector(".cell.current").focus({ preventScroll: true });
  commands[clicked.dataset.command]?.(clicked.closest(".line"));
});
// After a choice with the mouse, the next digit is a rating and not another choice from the list.
for (const control of worksheet.querySelectorAll(".pair select, [data-tempo]")) {
  control.addEventListener("pointerdown", () => {
    control.addEventListener("change", () => worksheet.querySelector(".cell.current").focus({ preventScroll: true }), { once: true });
  });
}

for (const control of worksheet.querySelectorAll('.dock button, [data-command="motifs"], [data-command="higher"], [data-command="lower"]')) {
  control.disabled = !answers.editable;
}
prefer("stacked", JSON.parse(localStorage.getItem("tunekin.stacked")) ?? innerWidth < 1100, false);
prefer("downwards", JSON.parse(localStorage.getItem("tunekin.downwards")) ?? false, false);
answers.changes.addEventListener("change", show);
addEventListener("pageshow", () => (worksheet.inert = false));
show();
grid.moveToUnrated();
