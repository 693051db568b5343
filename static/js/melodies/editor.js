// The music editor. The server reads the text after each change, and sends its engraving or its fault.

import { csrfToken } from "../groundwork/api.js";
import { field, locator, mark, select } from "./abc-text.js";
import { askBeforeLeaving } from "./leaving.js";
import { stop } from "./player.js";

const PAUSE = 200; // milliseconds without a key, before the engraving follows
const find = (selector) => document.querySelector(selector);
const [editor, form, engraving, fault, overtaken, takeBack] = [".music-editor", "#music", "#engraving", "#fault", "#overtaken", "#take-back"].map(find);
const save = find("#save");
const { version, begun_on: begunOn, typed, state } = form.elements;
const controls = Object.fromEntries([...document.querySelectorAll("[data-setting]")].map((one) => [one.dataset.setting, one]));

let saved = field.value;
// Settings are applied together to the text as it was last typed, so passing through a list does no harm.
let base = saved;
let chosen = {};
const earlier = []; // texts to take back to
let answer = {};
let places = [];
let changes = 0;
let timer;
let isAsking = false;

// forms.js keeps the text in `typed`, with the version on which it was begun.
function setText(text) {
  if (field.value !== text) field.value = text;
  const isChanged = text !== saved || version.value !== version.dataset.served;
  typed.value = isChanged ? JSON.stringify(text) : "";
  begunOn.value = isChanged ? version.value : "";
  begunOn.dispatchEvent(new Event("input", { bubbles: true }));
  takeBack.disabled = !earlier.length;
  mark();
}

function goOnFrom(text, pause = 0) {
  [base, chosen, places] = [text, {}, []];
  setText(text);
  askSoon(pause);
}

function askSoon(pause) {
  changes += 1;
  clearTimeout(timer);
  timer = setTimeout(ask, pause);
}

async function ask() {
  if (isAsking) return;
  const asked = changes;
  const body = new URLSearchParams({ abc: base, melody: editor.dataset.melody, version: version.value, key_change: controls.key_change.value, ...chosen });
  isAsking = true;
  const response = await fetch(editor.dataset.preview, { method: "POST", body, headers: { "X-CSRFToken": csrfToken() }, signal: AbortSignal.timeout(60_000) }).catch(() => null);
  const received = await response?.json().catch(() => null);
  isAsking = false;
  if (asked !== changes) return ask();
  if (response?.ok && received) return show(received);
  const causes = { 400: received?.detail, 401: "Your sign-in has ended. Save to sign in again.", 404: "The melody is no longer in the collection." };
  state.value = `Your text is kept, but cannot be shown. ${causes[response?.status] ?? "The server does not answer."}`;
  engraving.classList.add("outdated");
  save.disabled = false;
}

function show(received) {
  answer = received;
  if (answer.abc !== undefined && answer.abc !== field.value) setText(answer.abc);
  const locate = locator(field.value);
  fault.hidden = !answer.fault;
  fault.textContent = answer.fault?.cause ?? "";
  fault.place = answer.fault?.row ? locate(answer.fault.row, answer.fault.columns) : undefined;
  field.setAttribute("aria-invalid", Boolean(fault.place));
  mark(fault.place);
  engraving.classList.toggle("outdated", Boolean(answer.fault));
  for (const control of Object.values(controls)) control.disabled = Boolean(answer.fault) && !Object.keys(chosen).length;
  find("#remarks").replaceChildren(...(answer.remarks ?? []).map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  save.disabled = Boolean(answer.overtaken || answer.fault);
  showOvertaken(answer.overtaken);
  state.value = answer.overtaken ? "Another version has been saved. Choose above how to go on." : "";
  if (answer.fault) return;
  stop();
  engraving.innerHTML = answer.score ?? "";
  find("#no-notes").hidden = Boolean(answer.score);
  for (const note of answer.changed ?? []) for (const head of headsOf(note)) head.classList.add("marked");
  places = (answer.places ?? []).map(([note, row, ...columns]) => ({ note, span: locate(row, columns) }));
  followCaret();
  showSettings(answer.settings, answer.upbeats);
  const changed = answer.changed?.length ? `, ${answer.changed.length} changed` : "";
  if (answer.size && !answer.overtaken) state.value = `${answer.size}${changed}${field.value === saved ? "" : ", not saved yet"}`;
}

const headsOf = (note) => engraving.querySelectorAll(`[data-note="${note}"]`);

function showSettings({ meters, upbeat, tonic, mode }, upbeats) {
  controls.upbeat.replaceChildren(...upbeats.map(([value, label]) => new Option(label, value)));
  controls.upbeat.value = upbeat;
  controls.upbeat.disabled = upbeats.length < 2;
  // A value that a list lacks stays in it while the list is in use, so that the arrow keys can go back to it.
  const choose = (control, value, label) => {
    if (!Object.keys(chosen).length) control.querySelector(".own")?.remove();
    if (![...control.options].some((option) => option.value === value)) control.prepend(Object.assign(new Option(label, value), { className: "own" }));
    control.value = value;
  };
  choose(controls.meter, meters.length > 1 ? "" : meters[0], meters.slice(0, 3).join(", "));
  choose(controls.tonic, tonic, "not named");
  choose(controls.mode, mode, "not named");
}

function showOvertaken(later) {
  overtaken.hidden = !later;
  if (!later) return;
  const advice = later.combined === null ? "You have both changed the same row. Choose which text to go on with." : "Choose how to go on.";
  overtaken.querySelector("p").textContent = `You began on version ${version.value}. Version ${later.version} is now the current one.${later.cause} ${advice}`;
  overtaken.querySelector("pre").textContent = later.rows.map((row) => `${row[0] === "+" ? "Now:" : "Was:"} ${row.slice(1)}`).join("\n");
  overtaken.querySelector("[value=combined]").hidden = later.combined === null;
  overtaken.querySelector("[value=mine]").hidden = later.combined !== null;
}

function followCaret() {
  for (const head of engraving.querySelectorAll(".at-caret")) head.classList.remove("at-caret");
  const caret = field.selectionStart;
  const place = document.activeElement === field && places.findLast(({ span }) => span[0] <= caret && caret <= span[1]);
  if (!place) return;
  const heads = headsOf(place.note);
  for (const head of heads) head.classList.add("at-caret");
  const [staff, frame] = [heads[0].closest(".staff"), engraving.parentElement].map((one) => one.getBoundingClientRect());
  engraving.parentElement.scrollTop += Math.min(staff.top - frame.top, 0) + Math.max(staff.bottom - frame.bottom, 0);
}

field.addEventListener("input", () => {
  earlier.length = 0; // taking a setting back would now drop what was typed
  save.disabled = !overtaken.hidden;
  goOnFrom(field.value, PAUSE);
});
document.addEventListener("selectionchange", followCaret);
field.addEventListener("blur", followCaret);
engraving.addEventListener("click", ({ target }) => {
  const place = places.find(({ note }) => note === Number(target.closest("[data-note]")?.dataset.note));
  if (place) select(place.span);
});
fault.addEventListener("click", () => fault.place && select(fault.place));

// The value of "3/2" or "2+2+3/8".
function quotient(text) {
  const [terms, divisor = 1] = text.split("/");
  return terms.split("+").reduce((sum, term) => sum + Number(term), 0) / divisor;
}

find("#settings").addEventListener("change", ({ target }) => {
  const name = target.dataset.setting;
  if (name !== "key_change") {
    if (!Object.keys(chosen).length) earlier.push(base);
    chosen[name] = target.value;
  }
  if (name === "meter" && !(quotient(chosen.upbeat ?? "0") < 4 * quotient(target.value))) delete chosen.upbeat;
  save.disabled = true; // until the text has the new setting
  askSoon(0);
});
takeBack.addEventListener("click", () => goOnFrom(earlier.pop()));

overtaken.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const later = answer.overtaken;
  [version.value, saved] = [later.version, later.abc];
  if (target.value !== "mine") earlier.push(field.value);
  goOnFrom({ combined: later.combined, mine: field.value, theirs: later.abc }[target.value]);
});

// forms.js has put back a text that was not saved.
typed.addEventListener("input", () => {
  if (begunOn.value !== version.value) [version.value, saved] = [begunOn.value, undefined];
  goOnFrom(JSON.parse(typed.value));
});
addEventListener("online", () => askSoon(0));
askBeforeLeaving(form, () => field.value !== saved);

version.dataset.served = version.value;
mark();
askSoon(0);
