// The notation: which reference line stands in which row, the variant's transposition, and playback.

import { play } from "../player.js";
import * as answers from "./answers.js";

const { worksheet, state } = answers;
export const rows = [...worksheet.querySelectorAll(".row.line")];
const unpaired = worksheet.querySelector(".unpaired");
const referenceLines = state.meters.reference.map((_, index) => String(index + 1));
const choices = [...referenceLines, "none"];
const firstStaff = (line) => worksheet.querySelector(`.reference .staff[data-line="${line}"]`);
const templates = new Map(referenceLines.map((line) => [line, firstStaff(line).cloneNode(true)]));
let asWritten = false;
let shownSemitones = state.answers.transposition;

export const pairedLine = (row) => answers.get(`pairing:${row.dataset.line}`);

function place(container, lines) {
  if (String([...container.children].map((staff) => staff.dataset.line)) === String(lines)) return;
  container.replaceChildren(...lines.map((line) => templates.get(line).cloneNode(true)));
  worksheet.dispatchEvent(new Event("engraved"));
}

async function transposeTo(semitones) {
  if (semitones === shownSemitones) return;
  const before = shownSemitones;
  shownSemitones = semitones;
  const response = await fetch(`${worksheet.dataset.variant}${semitones}/`, { redirect: "error" }).catch(() => {});
  const text = response?.ok && (await response.text());
  if (shownSemitones !== semitones) return;
  if (text) {
    const score = new DOMParser().parseFromString(text, "text/html");
    score.querySelectorAll(".staff").forEach((staff, i) => rows[i].querySelector(".variant").replaceChildren(staff));
    worksheet.dispatchEvent(new Event("engraved"));
  } else {
    shownSemitones = before;
  }
  showTransposition();
}

function showTransposition() {
  const semitones = Number(shownSemitones);
  document.getElementById("transposition").value = `${semitones < 0 ? "−" : semitones ? "+" : ""}${Math.abs(semitones)}`;
  worksheet.querySelector('[data-command="as-written"]').setAttribute("aria-pressed", asWritten);
}

export function show() {
  const paired = rows.map(pairedLine);
  rows.forEach((row, i) => place(row.querySelector(".reference"), paired[i] === "none" ? [] : [paired[i]]));
  const left = referenceLines.filter((line) => !paired.includes(line));
  place(unpaired.querySelector(".reference"), left);
  unpaired.hidden = !left.length;
  transposeTo(asWritten ? "0" : answers.get("transposition"));
  showTransposition();
}

export function transpose(by) {
  const semitones = Number(asWritten ? 0 : answers.get("transposition")) + by;
  if (Math.abs(semitones) > state.max_transposition) return;
  asWritten = false;
  answers.set({ name: "transposition", value: String(semitones), label: "transposition" });
  show();
}

export function toggleAsWritten() {
  asWritten = !asWritten;
  show();
}

export function pairWithNext(row, step) {
  const value = choices.at((choices.indexOf(pairedLine(row)) + step) % choices.length);
  answers.set({ name: `pairing:${row.dataset.line}`, value, label: `pairing of line ${row.dataset.line}` });
}

const wholeMelody = {
  reference: () => referenceLines.map(firstStaff),
  variant: () => rows.map((row) => row.querySelector(".variant .staff")),
};

// Plays one side of a row or, with no row, of the whole melody.
export function playSide(side, row) {
  const button = row?.querySelector(`.${side} .play`) ?? worksheet.querySelector(`[data-command="play-${side}"]`);
  play(row ? [...row.querySelectorAll(`.${side} .staff`)] : wholeMelody[side](), { button });
}

export function playPair(row) {
  if (row) play([...row.querySelectorAll(".staff")], { button: row.querySelector(".pair .play"), pause: 1.5 });
  else play([...wholeMelody.reference(), ...wholeMelody.variant()]);
}

for (const row of rows) row.querySelector("select").append(...choices.map((choice) => new Option(choice)));
