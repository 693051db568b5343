// The plain page of a listening study: its commands, and the keys and buttons that give them.

import { changeTempo } from "../melodies/player.js";
import * as answers from "./answers.js";
import * as fields from "./fields.js";
import { host } from "./host.js";
import * as listening from "./listening.js";
import { say } from "./message.js";
import * as questions from "./questions.js";
import * as recordings from "./recordings.js";
import * as scale from "./scale.js";
import * as status from "./status.js";
import { isSubmitting, stayHere, submit } from "./submitting.js";
import * as transposition from "./transposition.js";

const { worksheet, state } = answers;
Object.assign(host, { focus: questions.focus, currentRow() {}, unrated: questions.unrated, showUnrated: questions.moveToFirstUnrated });
const motifs = document.getElementById("motif-bar") && (await import("./motifs.js"));

function show() {
  for (const part of [transposition, listening, fields, questions, motifs, status]) part?.show();
  for (const field of worksheet.querySelectorAll(".closing [data-answer]")) field.disabled ||= !listening.hasListened();
  worksheet.classList.toggle("begun", questions.unrated().length < worksheet.querySelectorAll(".question").length);
}

function next() {
  if (state.locked) location.assign(worksheet.dataset.onward);
  else if (listening.hasListened()) submit();
  else say("Listen to both melodies first.");
}

const commands = {
  "play-first": () => listening.toggle("first"),
  "play-second": () => listening.toggle("second"),
  higher: () => transposition.transpose(1),
  lower: () => transposition.transpose(-1),
  motifs: () => motifs?.toggle(),
  recordings: recordings.toggle,
  submit: next,
};

const keys = {
  a: commands["play-first"],
  b: commands["play-second"],
  " ": listening.playNext,
  n: () => questions.rate("NA"),
  backspace: () => questions.rate(""),
  delete: () => questions.rate(""),
  arrowleft: (shift) => questions.nudge(shift ? -10 : -1),
  arrowright: (shift) => questions.nudge(shift ? 10 : 1),
  arrowup: () => questions.move(-1),
  arrowdown: () => questions.move(1),
  "+": () => changeTempo(10),
  "=": () => changeTempo(10),
  "-": () => changeTempo(-10),
  _: () => changeTempo(-10),
  h: commands.higher,
  l: commands.lower,
  o: commands.recordings,
  t: commands.motifs,
  enter: next,
};

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || motifs?.press(event, target)) return;
  const key = event.key.toLowerCase();
  const inField = target.matches('input:not([type="radio"]), select');
  if (!isSubmitting() && !scale.isTyping()) say();
  if (!inField && scale.press(event, questions.rate)) return;
  if (key === "escape" || (key === "enter" && inField)) {
    event.preventDefault();
    listening.stopPlaying();
    stayHere();
    fields.saveTyped();
    return questions.focus();
  }
  const activates = [" ", "enter"].includes(key) && target.matches("a, button, summary");
  if (inField || activates || !Object.hasOwn(keys, key)) return;
  event.preventDefault();
  // A key held down must not go through pairs that the rater has not heard.
  if (!event.repeat || key.startsWith("arrow")) keys[key](event.shiftKey);
});

worksheet.addEventListener("click", () => isSubmitting() || say(), { capture: true });
worksheet.addEventListener("click", ({ target, detail: byPointer }) => {
  const command = target.closest("button")?.dataset.command;
  // Enter then goes on, and does not press the same button again.
  if (command && byPointer && !motifs?.isMarking()) questions.focus();
  commands[command]?.();
});
worksheet.querySelector("[data-tempo]")?.addEventListener("pointerup", () => setTimeout(questions.focus));

answers.changes.addEventListener("change", show);
show();
questions.moveToFirstUnrated(false);
