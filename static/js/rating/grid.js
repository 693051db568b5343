// The rating cells, the cursor that moves over them, and the criteria of the one it is on.

import * as answers from "./answers.js";
import { pairedLine, rows } from "./staves.js";

const { worksheet, state } = answers;
const cells = [...worksheet.querySelectorAll(".cell")];
const lines = [...worksheet.querySelectorAll(".row")].map((row) => [...row.querySelectorAll(".cell")]).filter((l) => l.length);
let cursor = cells[0];
let last;
let awaitingMode = false;

const rowOf = (cell) => cell.closest(".line");
const isRatable = (cell) => !rowOf(cell) || pairedLine(rowOf(cell)) !== "none";
const valueOf = (cell) => (isRatable(cell) ? answers.get(nameOf(cell)) : "NA");
const isUnrated = (cell) => valueOf(cell) === "";
export const currentRow = () => rowOf(cursor);
export const unrated = () => cells.filter(isUnrated).map(labelOf);

function nameOf(cell) {
  const row = rowOf(cell);
  return row ? `${cell.dataset.dimension}:${pairedLine(row)}:${row.dataset.line}` : cell.dataset.dimension;
}

function labelOf(cell) {
  return `${cell.dataset.dimension} of ${rowOf(cell) ? `line ${rowOf(cell).dataset.line}` : "the whole melody"}`;
}

function column(dimension) {
  return cells.filter((cell) => rowOf(cell) && cell.dataset.dimension === dimension);
}

// The cells in the order that the cursor visits them.
function route() {
  if (!worksheet.classList.contains("downwards")) return cells;
  const dimensions = [...rows[0].querySelectorAll(".cell")].map((cell) => cell.dataset.dimension);
  return [...dimensions.flatMap(column), ...cells.filter((cell) => !rowOf(cell))];
}

function give(targets, value) {
  awaitingMode = false;
  answers.set(...targets.map((cell) => ({ name: nameOf(cell), value, label: labelOf(cell) })));
}

export function moveTo(cell = cursor) {
  cursor = cell;
  awaitingMode = cell.dataset.dimension === "mode" && isUnrated(cell);
  show();
  cell.focus({ preventScroll: true });
  cell.closest(".row").scrollIntoView({ block: "nearest" });
}

function nextUnrated(from) {
  const order = route();
  return order.slice(order.indexOf(from)).find(isUnrated) ?? order.find(isUnrated) ?? cursor;
}

export function moveToUnrated(from = cells[0]) {
  moveTo(nextUnrated(from));
}

export function moveSideways(step) {
  moveTo(cells[cells.indexOf(cursor) + step]);
}

export function moveVertically(step) {
  const line = lines.findIndex((cellsOfLine) => cellsOfLine.includes(cursor));
  const target = lines[line + step] ?? lines[line];
  moveTo(target.find((cell) => cell.dataset.dimension === cursor.dataset.dimension) ?? target[0]);
}

// A first rating moves on to what is still unrated. A revision moves to the next cell, to go on revising.
export function rate(value) {
  if (!answers.editable) return;
  const revising = !isUnrated(cursor);
  if (isRatable(cursor)) give([cursor], value);
  last = cursor;
  const order = route();
  if (revising) moveTo(order.slice(order.indexOf(cursor) + 1).find(isRatable));
  else moveToUnrated(cursor);
}

export function clear() {
  if (isUnrated(cursor) && last) cursor = last;
  if (isRatable(cursor)) give([cursor], "");
  moveTo();
}

export function repeat() {
  const source = last ?? cursor;
  if (!rowOf(source) || !isRatable(source) || isUnrated(source)) return;
  const same = column(source.dataset.dimension);
  give(same.slice(same.indexOf(source)).filter(isUnrated), valueOf(source));
  moveToUnrated(cursor);
}

function reminderFor(cell) {
  const row = rowOf(cell);
  const value = valueOf(cell);
  if (cell.dataset.dimension === "mode" && state.mode_rule && !["", "NA", state.mode_rule].includes(value)) {
    return `The modes you named give ${state.mode_rule} for ${labelOf(cell)}.`;
  }
  if (cell.dataset.dimension !== "rhythm" || !isRatable(cell) || (cell !== cursor && value !== "2")) return "";
  const { reference, variant } = state.meters;
  const meters = `${reference[row ? pairedLine(row) - 1 : 0]} and ${variant[row ? row.dataset.line - 1 : 0]}`;
  return state.incomparable.includes(meters) ? `${meters} do not compare, so ${labelOf(cell)} is normally at most 1.` : "";
}

function showCriteria() {
  const criteria = document.getElementById(`criteria-${currentRow() ? "line" : "whole"}-${cursor.dataset.dimension}`);
  const label = labelOf(cursor);
  document.getElementById("asked").textContent = `${label[0].toUpperCase()}${label.slice(1)}.`;
  document.getElementById("advice").textContent = criteria.querySelector("p").textContent;
  const texts = criteria.querySelectorAll("dd");
  worksheet.querySelectorAll("[data-criterion]").forEach((span, value) => (span.textContent = texts[value].textContent));
  const reminder = reminderFor(cursor) || (last ? reminderFor(last) : "");
  const shown = document.getElementById("reminder");
  if (shown.textContent !== reminder) shown.textContent = reminder;
}

export function show() {
  // Once the mode rule has filled in the cell under the cursor, the next key is meant for another.
  if (awaitingMode && isRatable(cursor) && !isUnrated(cursor)) {
    awaitingMode = false;
    const hadFocus = document.activeElement === cursor;
    cursor = nextUnrated(cursor);
    if (hadFocus) cursor.focus();
  }
  for (const cell of cells) {
    const value = valueOf(cell);
    cell.textContent = cell.dataset.value = value;
    cell.setAttribute("aria-label", `${labelOf(cell)}: ${value || "unrated"}`);
    cell.classList.toggle("unsaved", answers.isUnsent(nameOf(cell)));
    cell.classList.toggle("current", cell === cursor);
    cell.tabIndex = cell === cursor ? 0 : -1;
  }
  for (const row of rows) row.classList.toggle("current", row === currentRow());
  document.getElementById("count").textContent = `${cells.filter(valueOf).length} of ${cells.length} rated`;
  showCriteria();
}

worksheet.addEventListener("click", ({ target }) => {
  if (!target.matches(".cell")) return;
  last = undefined;
  moveTo(target);
});
