// The rater's motifs: their list, their bands in the notation, and the bar that links notes into one.

import { call } from "../groundwork/api.js";
import { isPlaying, stop } from "../melodies/player.js";
import { excerpt, highlight, NoteSelection, playExcerpts } from "../melodies/selection.js";
import * as answers from "./answers.js";
import { host } from "./host.js";
import * as message from "./message.js";

const { worksheet, state } = answers;
const SIDES = state.sides;
// Playing passages would get round a limit on plays.
const AUDIBLE = state.sound && state.synthesised && state.most_plays === null;
// The tab keeps a motif that is not linked yet through Esc, a reload or a new sign-in.
const DRAFT = `tunekin.draft.${document.body.dataset.person}.${location.pathname}motif`;
const bar = document.getElementById("motif-bar");
const list = document.getElementById("motifs");
const nameField = bar.elements.motif;
const selections = SIDES.map((side) => new NoteSelection(worksheet, `.${side} .staff`));
const pickers = SIDES.map((side) => bar.elements[side]);
const offered = new Set();
// Motifs removed on this page keep their place in the list, so that nothing moves under the pointer.
const removed = new Map();
let editing; // the motif that the bar changes, as it was when the rater picked it
let listed = "[]";

const say = (text) => (document.getElementById("motif-status").textContent = text);
const describe = ({ first, last }) => (first === last ? `note ${first + 1}` : `notes ${first + 1}–${last + 1}`);
export const isMarking = () => !bar.hidden;
export const focusBarOrCursor = () => (isMarking() ? pickers[0].focus({ preventScroll: true }) : host.focus());

function motifs(pairs = answers.named("motif:")) {
  const found = pairs.map(([name, value]) => {
    const [, a, b, c, d, title] = /^(\d+)-(\d+) (\d+)-(\d+) (.*)/s.exec(value);
    return { name, value, title, runs: [{ first: +a, last: +b }, { first: +c, last: +d }] };
  });
  return found.sort((a, b) => a.runs[1].first - b.runs[1].first || a.name.localeCompare(b.name));
}

function lay(shown, className) {
  selections.forEach(({ staves }, side) => highlight(staves, shown.map(({ runs }) => runs[side]), className));
}

function remove(motif) {
  if (editing?.name === motif.name) reset();
  removed.set(motif.name, motif.value);
  answers.set({ name: motif.name, value: "", previous: motif.value, label: `the motif “${motif.title}”` });
  focusBarOrCursor();
}

function restore({ name, value, title }) {
  answers.set({ name, value, label: "a motif", shown: title });
  focusBarOrCursor();
}

function entry(motif) {
  const item = list.querySelector("template").content.firstElementChild.cloneNode(true);
  const [play, ...actions] = item.querySelectorAll("button");
  const isRemoved = !answers.given(motif.name);
  item.classList.toggle("removed", isRemoved);
  play.textContent = motif.title;
  item.querySelector("span").textContent = motif.runs.map(describe).join(" and ");
  play.onclick = () => AUDIBLE && playExcerpts(selections.map(({ staves }, side) => excerpt(staves, motif.runs[side])), play);
  const offers = isRemoved ? { Undo: restore, Removed: undefined } : { Change: begin, Remove: remove };
  Object.entries(offers).forEach(([text, act], i) => {
    const onclick = ({ detail: clicks }) => clicks < 2 && answers.isOpen() && act(motif);
    Object.assign(actions[i], { textContent: text, ariaLabel: `${text} ${motif.title}`, hidden: Boolean(state.locked), disabled: !act, onclick });
  });
  for (const type of ["pointerenter", "focusin"]) item.addEventListener(type, () => lay([motif], "pointed"));
  for (const type of ["pointerleave", "focusout"]) item.addEventListener(type, () => lay([], "pointed"));
  return item;
}

export function show() {
  if (state.locked && isMarking()) end();
  const present = answers.named("motif:");
  const all = motifs([...new Map([...removed, ...present])]);
  const content = JSON.stringify(all.map(({ name }) => [name, answers.given(name)]));
  const items = list.querySelector("ul");
  if (content !== listed) {
    listed = content;
    items.replaceChildren(...all.map(entry));
    list.hidden = !all.length;
    lay([], "pointed");
    lay(motifs(present), "motif");
  }
  all.forEach(({ name }, i) => items.children[i].classList.toggle("unsaved", answers.isUnsent(name)));
}

function offer(names) {
  for (const name of names) offered.add(name);
  nameField.list.replaceChildren(...[...offered].map((name) => new Option(name)));
}

function keepDraft() {
  const draft = { title: nameField.value, runs: selections.map(({ range }) => range) };
  const begun = !editing && Boolean(draft.title || draft.runs.some(Boolean));
  bar.classList.toggle("begun", begun);
  say(begun ? "Not linked yet." : "");
  if (editing || !isMarking()) return;
  if (begun) sessionStorage.setItem(DRAFT, JSON.stringify(draft));
  else sessionStorage.removeItem(DRAFT);
}

// Fills the bar with a motif to change or, with none, with the draft.
function reset(motif) {
  editing = motif;
  const shown = motif ?? (isMarking() ? JSON.parse(sessionStorage.getItem(DRAFT)) : null);
  nameField.value = shown?.title ?? "";
  selections.forEach((selection, side) => selection.select(shown?.runs[side]?.first, shown?.runs[side]?.last));
  bar.elements.link.textContent = motif ? "Save" : "Link";
}

function setMarking(on) {
  bar.hidden = !on;
  worksheet.classList.toggle("selectable", on);
  worksheet.querySelector('[data-command="motifs"]').setAttribute("aria-pressed", on);
  for (const selection of selections) selection.enabled = on;
}

function begin(motif) {
  // Offline, the names of this comparison are still offered.
  if (!isMarking() && !state.preview) call(bar.dataset.names).then(offer, () => {});
  offer(motifs().map(({ title }) => title));
  setMarking(true);
  reset(motif);
  (motif ? nameField : pickers[0]).focus();
}

function end() {
  stop();
  setMarking(false);
  reset();
  host.focus();
  if (sessionStorage.getItem(DRAFT) && !state.locked) message.say("One motif is not linked yet. It waits under Mark motifs.");
}

export function toggle() {
  if (isMarking()) end();
  else if (answers.isOpen()) begin();
}

function link() {
  const lacking = selections.findIndex(({ range }) => !range);
  const title = nameField.value.normalize().replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (lacking >= 0 || !title) {
    say(lacking >= 0 ? `Select notes in the ${SIDES[lacking]}.` : "Give the motif a name.");
    return (pickers[lacking] ?? nameField).focus();
  }
  const key = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36).slice(-12);
  const value = [...selections.map(({ range }) => `${range.first}-${range.last}`), title].join(" ");
  const twice = motifs().some((motif) => motif.value === value && motif.name !== editing?.name);
  if (!twice) answers.set({ name: editing?.name ?? `motif:${key}`, value, previous: editing?.value, label: "a motif", shown: title });
  if (!editing) sessionStorage.removeItem(DRAFT);
  begin();
  say(twice ? `Those notes are already linked as “${title}”, so nothing was changed.` : `Linked as “${title}”.`);
}

// While motifs are marked the ratings are out of sight, so no key may reach them. Returns whether that is so.
export function press(event, target) {
  if (!isMarking()) return false;
  const { key } = event;
  const side = pickers.indexOf(target);
  if (key === "Escape" || (key.toLowerCase() === "t" && !target.matches("input, select, textarea"))) {
    end();
  } else if (side < 0) {
    return true;
  } else if (key === "Enter") {
    (pickers[side + 1] ?? nameField).focus();
  } else if (key === " ") {
    if (isPlaying()) stop();
    else if (AUDIBLE) selections[side].play();
  } else if (key.startsWith("Arrow") && !selections[side].range) {
    const inRow = host.currentRow()?.querySelector(`.${SIDES[side]} [data-note]`);
    selections[side].select(Number(inRow?.dataset.note ?? 0));
  } else if (!selections[side].press(event)) {
    return true;
  }
  event.preventDefault();
  return true;
}

selections.forEach((selection, side) => {
  selection.enabled = false;
  selection.addEventListener("change", () => {
    pickers[side].querySelector("output").value = selection.range ? describe(selection.range) : "select notes";
    keepDraft();
  });
  pickers[side].addEventListener("click", () => AUDIBLE && selection.play());
});
nameField.addEventListener("input", keepDraft);
bar.elements.link.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
bar.addEventListener("submit", (event) => {
  event.preventDefault();
  link();
});
worksheet.addEventListener("click", ({ target }) => {
  if (!isMarking()) return;
  if (target.matches(".cell")) end();
  else if (target.closest(".staff > svg")) pickers[target.closest(`.${SIDES[0]}`) ? 0 : 1].focus({ preventScroll: true });
});
// A staff that was just placed may still be hidden, and so have no size, until its row is shown.
worksheet.addEventListener("engraved", () =>
  queueMicrotask(() => {
    lay(motifs(), "motif");
    for (const selection of selections) selection.show();
  }),
);
