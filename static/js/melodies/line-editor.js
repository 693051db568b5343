// Lays a button over the gap before each note. Pressing one adds or removes a line break, and the server engraves anew.

import { csrfToken } from "../groundwork/api.js";
import { edgesOf } from "./edges.js";
import { askBeforeLeaving } from "./leaving.js";
import { stop } from "./player.js";

const editor = document.querySelector(".line-editor");
const form = document.querySelector("#lines");
const overtaken = document.querySelector("#overtaken");
const { breaks: field, begun_on: begunOn, version, state, undo } = form.elements;
const saved = field.value;
const typedBreaks = () => field.value.split(" ").filter(Boolean).map(Number);
let breaks = new Set(typedBreaks());
const history = [];
const JOIN_WIDTH = 28;
let gaps = [];
let current = 1; // the note whose gap Tab leads to

// Each sounding note's staff, and where its first and last notehead lie: a tied note has several.
function measureNotes() {
  const notes = [];
  for (const staff of editor.querySelectorAll(".staff")) {
    const origin = staff.getBoundingClientRect();
    const end = edgesOf(staff.querySelector("svg")).right - origin.left;
    for (const element of staff.querySelectorAll("[data-note]")) {
      const head = edgesOf(element.querySelector("[transform]"));
      const place = { staff, end, x: (head.left + head.right) / 2 - origin.left };
      const note = (notes[element.dataset.note] ??= { first: place });
      note.last = place;
    }
  }
  return notes;
}

function makeGap(note, before, after) {
  const broken = before.staff !== after.staff;
  const gap = Object.assign(document.createElement("button"), { type: "button", className: "gap" });
  gap.dataset.before = note;
  gap.tabIndex = note === current ? 0 : -1;
  gap.textContent = broken ? "↵" : "";
  gap.setAttribute("aria-label", `Line break before note ${note + 1}`);
  gap.setAttribute("aria-pressed", broken);
  const [left, width] = broken ? [before.end + 4, JOIN_WIDTH] : [before.x, after.x - before.x];
  Object.assign(gap.style, { left: `${left}px`, width: `${width}px` });
  before.staff.append(gap);
  return gap;
}

function layGaps() {
  const notes = measureNotes();
  gaps = notes.slice(1).map((after, index) => makeGap(index + 1, notes[index].last, after.first));
}

function moveTo(note) {
  gaps[current - 1].tabIndex = -1;
  current = Math.min(Math.max(note, 1), gaps.length);
  gaps[current - 1].tabIndex = 0;
  gaps[current - 1].focus();
}

function toggle(note) {
  if (!breaks.delete(note)) breaks.add(note);
  field.value = [...breaks].sort((a, b) => a - b).join(" ");
  begunOn.value = field.value === saved ? "" : begunOn.value || version.value;
  undo.disabled = !history.length;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// Also when forms.js puts back breaks that were not saved. Those may be from a version with more notes.
async function showBreaks() {
  breaks = new Set(typedBreaks().filter((note) => note < Number(editor.dataset.notes)));
  const asked = (field.value = [...breaks].join(" "));
  overtaken.hidden = asked === saved || begunOn.value === version.value;
  overtaken.querySelector("span").textContent = begunOn.value;
  const body = new FormData(form);
  body.set("csrfmiddlewaretoken", csrfToken());
  const response = await fetch(editor.dataset.preview, { method: "POST", body }).catch(() => null);
  const score = await response?.text().catch(() => "");
  if (asked !== field.value) return;
  if (!response?.ok || !score) {
    const causes = { 400: score, 401: "Your sign-in has ended. Save to sign in again." };
    state.value = `Your breaks are kept, but cannot be shown. ${causes[response?.status] ?? "The server does not answer."}`;
    return;
  }
  stop();
  const focused = gaps.includes(document.activeElement);
  editor.innerHTML = score;
  layGaps();
  if (focused) moveTo(current);
  state.value = `${breaks.size + 1} line${breaks.size ? "s" : ""}${asked === saved ? "" : ", not saved yet"}`;
}

editor.addEventListener("click", ({ target, detail }) => {
  if (!target.matches(".gap") || detail > 1) return;
  moveTo(Number(target.dataset.before));
  history.push(current);
  toggle(current);
});

editor.addEventListener("keydown", (event) => {
  if (!event.target.matches(".gap") || event.altKey) return;
  const note = {
    ArrowLeft: current - 1,
    ArrowRight: current + 1,
    ArrowUp: Math.max(1, ...[...breaks].filter((each) => each < current)),
    ArrowDown: Math.min(gaps.length, ...[...breaks].filter((each) => each > current)),
    Home: 1,
    End: gaps.length,
  }[event.key];
  if (note === undefined) return;
  event.preventDefault();
  moveTo(note);
});

undo.addEventListener("click", () => toggle(history.pop()));
field.addEventListener("input", showBreaks);
askBeforeLeaving(form, () => field.value !== saved);
layGaps();
