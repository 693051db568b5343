// The notation: which reference line stands in which row, and playback.

import { isPlaying, play, stop } from "../melodies/player.js";
import * as answers from "./answers.js";
import { say } from "./message.js";

const { worksheet, state } = answers;
export const rows = [...worksheet.querySelectorAll(".row.line")];
const unpaired = worksheet.querySelector(".unpaired");
const referenceLines = state.meters.reference.map((_, index) => String(index + 1));
const choices = [...referenceLines, "none"];
const firstStaff = (line) => worksheet.querySelector(`.reference .staff[data-line="${line}"]`);
const templates = new Map(referenceLines.map((line) => [line, firstStaff(line).cloneNode(true)]));

export const pairedLine = (row) => answers.get(`pairing:${row.dataset.line}`);

function place(container, lines) {
  if (String([...container.children].map((staff) => staff.dataset.line)) === String(lines)) return;
  stop();
  container.replaceChildren(...lines.map((line) => templates.get(line).cloneNode(true)));
  worksheet.dispatchEvent(new Event("engraved"));
}

const isFull = (list) => list.length === choices.length;
const offer = (list, lines, chosen) => list.replaceChildren(...lines.map((line) => new Option(line, line, false, line === chosen)));

export function show() {
  const paired = rows.map(pairedLine);
  rows.forEach((row, i) => {
    place(row.querySelector(".reference"), paired[i] === "none" ? [] : [paired[i]]);
    const list = row.querySelector("select");
    if (list.value !== paired[i]) offer(list, isFull(list) ? choices : [paired[i]], paired[i]);
    list.disabled = !answers.isOpen();
  });
  const left = referenceLines.filter((line) => !paired.includes(line));
  place(unpaired.querySelector(".reference"), left);
  unpaired.hidden = !left.length;
}

export function pair(row, value) {
  const { line } = row.dataset;
  const before = pairedLine(row);
  const names = [...row.querySelectorAll(".cell")].map((cell) => `${cell.dataset.dimension}:${before}:${line}`);
  answers.set({ name: `pairing:${line}`, value, label: `the pairing of line ${line}` });
  if (before !== "none" && pairedLine(row) !== before && names.some(answers.given)) {
    say(`Your ratings of line ${line} against reference line ${before} are set aside. They return if you pair it back.`);
  }
}

export function pairWithNext(row, step) {
  pair(row, choices.at((choices.indexOf(pairedLine(row)) + step) % choices.length));
}

const wholeMelody = {
  reference: () => referenceLines.map(firstStaff),
  variant: () => rows.map((row) => row.querySelector(".variant .staff")),
};

// Plays one side of a row or, with no row, of the whole melody.
export function playSide(side, row) {
  const button = row?.querySelector(`.${side} .play`) ?? worksheet.querySelector(`[data-command="play-${side}"]`);
  play(row ? [...row.querySelectorAll(`.${side} .staff`)] : wholeMelody[side](), { button, whole: !row });
}

export function playPair(row) {
  if (row) play([...row.querySelectorAll(".staff")], { button: row.querySelector(".pair .play"), pause: 1.5 });
  else play([...wholeMelody.reference(), ...wholeMelody.variant()], { whole: true });
}

export const playOrStop = (row) => (isPlaying() ? stop() : playPair(row));

// A list gets all its lines when it comes near, since a long melody would have lines × lines options.
const fill = ({ target: list }) => isFull(list) || offer(list, choices, pairedLine(list.closest(".line")));
const nearby = new IntersectionObserver((lists) => lists.filter((list) => list.isIntersecting).forEach(fill), { rootMargin: "200%" });
for (const list of worksheet.querySelectorAll(".line select")) {
  nearby.observe(list);
  list.addEventListener("focus", fill);
}
