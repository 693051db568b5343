// The rater's motifs: their list, their bands in the notation, and the bar that links notes into one.

import { call } from "../api.js";
import { stop } from "../player.js";
import { excerpt, highlight, NoteSelection, playExcerpts } from "../selection.js";
import * as answers from "./answers.js";
import * as grid from "./grid.js";

const { worksheet } = answers;
const SIDES = ["reference", "variant"];
const bar = document.getElementById("motif-bar");
const list = document.getElementById("motifs");
const nameField = bar.elements.motif;
const selections = SIDES.map((side) => new NoteSelection(worksheet, `.${side} .staff`));
const pickers = SIDES.map((side) => bar.elements[side]);
const offered = new Set();
let editing; // the motif that the bar changes, as it was when the rater picked it
let listed = "[]";

const say = (text) => (document.getElementById("motif-status").textContent = text);
const describe = ({ first, last }) => (first === last ? `note ${first + 1}` : `notes ${first + 1}–${last + 1}`);
const isMarking = () => !bar.hidden;

function motifs() {
  const found = answers.named("motif:").map(([name, value]) => {
    const [, a, b, c, d, title] = /^(\d+)-(\d+) (\d+)-(\d+) (.*)/s.exec(value);
    return { name, value, title, runs: [{ first: +a, last: +b }, { first: +c, last: +d }] };
  });
  return found.sort((a, b) => a.runs[1].first - b.runs[1].first || a.name.localeCompare(b.name));
}

function lay(shown, className) {
  selections.forEach(({ staves }, side) => highlight(staves, shown.map(({ runs }) => runs[side]), className));
}

function entry(motif) {
  const item = list.querySelector("template").content.firstElementChild.cloneNode(true);
  const [play, change, remove] = item.querySelectorAll("button");
  play.textContent = motif.title;
  item.querySelector("span").textContent = motif.runs.map(describe).join(" and ");
  play.onclick = () => playExcerpts(selections.map(({ staves }, side) => excerpt(staves, motif.runs[side])), play);
  change.onclick = () => begin(motif);
  remove.onclick = () => {
    if (editing?.name === motif.name) reset();
    answers.set({ name: motif.name, value: "", previous: motif.value, label: `removing the motif “${motif.title}”` });
    (isMarking() ? pickers[0] : worksheet.querySelector(".cell.current")).focus({ preventScroll: true });
  };
  for (const button of [change, remove]) {
    button.hidden = !answers.editable;
    button.setAttribute("aria-label", `${button.textContent} ${motif.title}`);
  }
  for (const type of ["pointerenter", "focusin"]) item.addEventListener(type, () => lay([motif], "pointed"));
  for (const type of ["pointerleave", "focusout"]) item.addEventListener(type, () => lay([], "pointed"));
  return item;
}

export function show() {
  const all = motifs();
  const content = JSON.stringify(all.map(({ name, value }) => [name, value]));
  const items = list.querySelector("ul");
  if (content !== listed) {
    listed = content;
    items.replaceChildren(...all.map(entry));
    list.hidden = !all.length;
    lay([], "pointed");
    lay(all, "motif");
  }
  all.forEach(({ name }, i) => items.children[i].classList.toggle("unsaved", answers.isUnsent(name)));
}

function offer(names) {
  for (const name of names) offered.add(name);
  nameField.list.replaceChildren(...[...offered].map((name) => new Option(name)));
}

function reset(motif) {
  editing = motif;
  selections.forEach((selection, side) => selection.select(motif?.runs[side].first, motif?.runs[side].last));
  nameField.value = motif?.title ?? "";
  bar.elements.link.textContent = motif ? "Save" : "Link";
  say("");
}

function setMarking(on) {
  bar.hidden = !on;
  worksheet.classList.toggle("selectable", on);
  worksheet.querySelector('[data-command="motifs"]').setAttribute("aria-pressed", on);
  for (const selection of selections) selection.enabled = on;
}

function begin(motif) {
  // Offline, the names of this comparison are still offered.
  if (!isMarking()) call(bar.dataset.names).then(offer, () => {});
  offer(motifs().map(({ title }) => title));
  setMarking(true);
  reset(motif);
  (motif ? nameField : pickers[0]).focus();
}

function end() {
  stop();
  reset();
  setMarking(false);
  worksheet.querySelector(".cell.current").focus({ preventScroll: true });
}

export function toggle() {
  if (isMarking()) end();
  else if (answers.editable) begin();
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
  answers.set({ name: editing?.name ?? `motif:${key}`, value, previous: editing?.value, label: "the motif" });
  begin();
  say(`Linked as “${title}”.`);
}

// While motifs are marked the ratings are out of sight, so no key may reach them. Returns whether that is so.
export function press(event) {
  if (!isMarking()) return false;
  const { key, target } = event;
  const side = pickers.indexOf(target);
  if (key === "Escape" || (key.toLowerCase() === "t" && !target.matches("input, select, textarea"))) {
    end();
  } else if (side < 0) {
    return true;
  } else if (key === "Enter") {
    (pickers[side + 1] ?? nameField).focus();
  } else if (key === " ") {
    selections[side].play();
  } else if (key.startsWith("Arrow") && !selections[side].range) {
    const inRow = grid.currentRow()?.querySelector(`.${SIDES[side]} [data-note]`);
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
    say("");
  });
  pickers[side].addEventListener("click", () => selection.play());
});
bar.addEventListener("submit", (event) => {
  event.preventDefault();
  link();
});
worksheet.addEventListener("click", ({ target }) => {
  if (!isMarking()) return;
  if (target.matches(".cell")) end();
  else if (target.closest(".staff > svg")) pickers[target.closest(".reference") ? 0 : 1].focus({ preventScroll: true });
});
// A staff that was just placed may still be hidden, and so have no size, until its row is shown.
worksheet.addEventListener("engraved", () =>
  queueMicrotask(() => {
    lay(motifs(), "motif");
    for (const selection of selections) selection.show();
  }),
);
