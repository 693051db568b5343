// Tapping along: each tap sets the next mark to the recording's present time.

import { stop as stopNotes } from "../melodies/player.js";
import { lineAt, playStretches } from "./stretches.js";

const REACTION = 0.15; // seconds by which a tap comes after what was heard
const RUN_UP = 3; // seconds that are played before a mark that is tapped again
const form = document.querySelector("form.marks");
const audio = form.querySelector("audio");
const rows = [...form.querySelectorAll(".mark")];
const fields = rows.map((row) => row.querySelector("input"));
const { tap: tapButton, back, save, state } = form.elements;
const times = () => fields.map((field) => field.valueAsNumber);
const firstEmpty = () => fields.findIndex((field) => !field.value);
const taps = []; // what each one replaced: { index, value }
let chosen; // the mark that is being tapped again
let stopHearing;

const next = () => chosen ?? firstEmpty();

function show() {
  const all = times();
  const isTapping = !audio.paused && !stopHearing && next() >= 0;
  const asked = next() === rows.length - 1 ? "Tap: the end" : `Tap: line ${next() + 1} begins`;
  tapButton.textContent = isTapping ? asked : audio.paused ? "Play" : "Pause";
  rows.forEach((row, index) => row.classList.toggle("next", index === next()));
  fields.forEach((field, index) => (field.ariaInvalid = all[index] <= all[index - 1]));
  const missing = all.filter(Number.isNaN).length;
  const inOrder = !all.some((time, index) => time <= all[index - 1]);
  state.value = missing ? `${missing} to tap` : inOrder ? "All are marked" : "Some are out of order";
  save.classList.toggle("primary", !missing && inOrder);
  back.disabled = !taps.length;
}

function set(index, seconds) {
  fields[index].value = seconds === "" ? "" : Math.floor(Math.min(audio.duration || Infinity, Math.max(0, seconds)) * 100 + 1e-6) / 100;
  fields[index].dispatchEvent(new Event("input", { bubbles: true }));
}

function pause() {
  stopHearing?.();
  stopHearing = undefined;
  audio.pause();
}

function playFrom(seconds) {
  pause();
  audio.currentTime = Math.max(0, seconds);
  audio.play().catch(() => {});
  tapButton.focus({ preventScroll: true });
}

function mark(seconds) {
  const index = next();
  taps.push({ index, value: fields[index].value });
  chosen = undefined;
  set(index, seconds);
  if (next() < 0) pause();
  else rows[next()].scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function tap() {
  if (audio.paused) playFrom(next() < 0 ? times()[0] : audio.ended ? 0 : audio.currentTime);
  else if (next() < 0 || stopHearing) pause();
  else mark(audio.currentTime - REACTION);
}

function tapAgain(index, near = times()[index]) {
  chosen = index;
  playFrom(Number.isNaN(near) ? times()[index - 1] || 0 : near - RUN_UP);
  show();
}

function takeBack() {
  if (!taps.length) return;
  const { index, value } = taps.pop();
  const tapped = times()[index];
  set(index, value);
  tapAgain(index, tapped);
}

// A line from its mark on or, for the end, the last seconds up to it.
function hear(index) {
  pause();
  const all = times();
  if (Number.isNaN(all[index])) return;
  const [from, to] = index === rows.length - 1 ? [Math.max(0, all[index] - RUN_UP), all[index]] : [all[index], all[index + 1] || all[index] + RUN_UP];
  stopHearing = playStretches([{ audio, from, to }], { ended: pause });
}

function nudge(index, by) {
  if (!fields[index].value) return;
  set(index, times()[index] + by);
  hear(index);
}

const commands = {
  back: takeBack,
  anew() {
    taps.length = 0;
    chosen = undefined;
    pause();
    audio.currentTime = 0;
    fields.forEach((_, index) => set(index, ""));
    tapButton.focus();
  },
  earlier: (index) => nudge(index, -0.1),
  later: (index) => nudge(index, 0.1),
  hear,
  again: (index) => tapAgain(index),
};

// A tap counts when the finger or key goes down. A click comes only when it goes up again.
tapButton.addEventListener("pointerdown", ({ button }) => {
  tapButton.dataset.tapped = !audio.paused && button === 0;
  if (tapButton.dataset.tapped === "true") tap();
});
tapButton.addEventListener("click", ({ detail: byPointer }) => (byPointer && tapButton.dataset.tapped === "true") || tap());
form.addEventListener("click", ({ target }) => {
  if (target.matches("button") && Object.hasOwn(commands, target.name)) commands[target.name](rows.indexOf(target.closest(".mark")));
});
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isFree = target === tapButton || !target.closest("button, a, input, audio");
  const command = { " ": (isFree || target.matches("input")) && tap, Backspace: !target.matches("input") && takeBack, Escape: pause }[key];
  if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) command();
});
tapButton.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

form.addEventListener("input", show);
for (const type of ["play", "pause"]) audio.addEventListener(type, show);
audio.addEventListener("play", stopNotes);
// Having moved the player, the curator goes on by tapping.
audio.addEventListener("focus", () => audio.matches(":focus-visible") || tapButton.focus({ preventScroll: true }));
// A recording that stops with the last note leaves no time to tap.
audio.addEventListener("ended", () => next() === rows.length - 1 && !stopHearing && mark(audio.duration));
for (const type of ["timeupdate", "pause"]) {
  audio.addEventListener(type, () => {
    const sung = audio.paused ? -1 : lineAt(times(), audio.currentTime);
    rows.forEach((row, index) => row.querySelector(".staff")?.classList.toggle("heard", index === sung));
  });
}
document.addEventListener("playback", ({ detail }) => detail.staves.length && pause());
show();
