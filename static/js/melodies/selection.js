// Selects a run of notes in a melody's staves, also across lines. Notes count from 0, and `last` is included.
//
// Pointer: drag, or click or tap the first note and then the last. Keys: the arrows move, with Shift they
// extend, and Escape clears. The page needs css/selection.css.

import { edgesOf } from "./edges.js";
import { follow, play, stop } from "./player.js";

const SVG = "http://www.w3.org/2000/svg";
const indexOf = (note) => Number(note.dataset.note);
const notesOf = (staff) => [...staff.querySelectorAll("[data-note]")];

// Lays a band of this class behind the notes of each run, in place of the bands of that class so far.
export function highlight(staves, runs, className) {
  for (const staff of staves) {
    for (const band of staff.querySelectorAll(`rect.${className}`)) band.remove();
    for (const { first, last } of runs) {
      const notes = notesOf(staff).filter((note) => first <= indexOf(note) && indexOf(note) <= last);
      if (!notes.length) continue;
      const [from, to, all] = [notes[0], notes.at(-1), notes[0].parentNode].map((part) => part.getBBox());
      const margin = all.height / 25;
      const box = { x: from.x - margin, y: all.y, width: to.x + to.width - from.x + 2 * margin, height: all.height, rx: margin };
      const band = document.createElementNS(SVG, "rect");
      for (const [name, value] of Object.entries(box)) band.setAttribute(name, value);
      band.classList.add(className);
      notes[0].parentNode.prepend(band);
    }
  }
}

// What `play` needs to sound just these notes, in order, however often and wherever their lines are shown.
export function excerpt(staves, { first, last }) {
  const lines = [...new Map(staves.map((staff) => [Number(staff.dataset.line), staff]))].sort(([a], [b]) => a - b);
  const notes = [];
  let offset = 0;
  for (const [, staff] of lines) {
    const sound = JSON.parse(staff.dataset.sound);
    for (const [index, onset, ...rest] of sound.notes) {
      if (first <= index && index <= last) notes.push([index, offset + onset, ...rest]);
    }
    offset += sound.length;
  }
  const start = notes[0][1];
  for (const note of notes) note[1] -= start;
  return {
    dataset: { sound: JSON.stringify({ length: notes.at(-1)[1] + notes.at(-1)[2], notes }) },
    querySelectorAll: (selector) => staves.flatMap((staff) => [...staff.querySelectorAll(selector)]),
  };
}

// Plays excerpts one after the other. A button that is playing stops.
export function playExcerpts(excerpts, button) {
  if (button?.classList.contains("playing")) stop();
  else play(excerpts, { button, pause: 1.5 });
}

// Fires "change". `range` is { first, last }, or null. Keys work while `root` itself has the focus; a page
// that moves the focus elsewhere passes them to `press`.
export class NoteSelection extends EventTarget {
  #root;
  #selector;
  #anchor = null;
  #end = null;
  #dragging = false;
  #byFinger = false;
  enabled = true;

  // `staves` picks the melody's staves within `root`. They may be replaced: call `show` afterwards.
  constructor(root, staves = ".staff") {
    super();
    [this.#root, this.#selector] = [root, staves];
    root.addEventListener("keydown", (event) => event.target === root && this.press(event));
    root.addEventListener("click", (event) => this.#byFinger && this.#point(event));
    root.addEventListener("pointerdown", (event) => {
      // A finger may be about to scroll, so only its tap counts.
      this.#byFinger = event.pointerType === "touch";
      if (!this.#byFinger && event.button === 0) this.#dragging = this.#point(event);
    });
    root.addEventListener("pointermove", (event) => {
      this.#dragging &&= event.buttons === 1;
      const note = this.#dragging ? this.#noteAt(event) : null;
      if (note !== null && note !== this.#end) this.select(this.#anchor, note);
    });
  }

  get staves() {
    return [...this.#root.querySelectorAll(this.#selector)];
  }

  get range() {
    if (this.#anchor === null) return null;
    return { first: Math.min(this.#anchor, this.#end), last: Math.max(this.#anchor, this.#end) };
  }

  select(anchor = null, end = anchor) {
    [this.#anchor, this.#end] = [anchor, end];
    this.show();
    this.dispatchEvent(new Event("change"));
  }

  show() {
    highlight(this.staves, this.range ? [this.range] : [], "selected");
  }

  play(button) {
    if (this.range) playExcerpts([excerpt(this.staves, this.range)], button);
  }

  // Returns whether the key was one of the selection's.
  press(event) {
    if (!this.enabled || event.ctrlKey || event.metaKey || event.altKey) return false;
    const lines = this.staves.map((staff) => notesOf(staff).map(indexOf));
    const starts = lines.map((notes) => notes[0]);
    const final = Math.max(...lines.map((notes) => notes.at(-1)));
    const at = this.#end ?? 0;
    const targets = {
      ArrowLeft: Math.max(at - 1, 0),
      ArrowRight: Math.min(at + 1, final),
      ArrowUp: Math.max(0, ...starts.filter((start) => start < at)),
      ArrowDown: Math.min(final, ...starts.filter((start) => start > at)),
      Home: 0,
      End: final,
    };
    if (event.key === "Escape" && this.range) {
      this.select();
    } else if (Object.hasOwn(targets, event.key)) {
      const note = this.range || event.key === "End" ? targets[event.key] : 0;
      this.select(event.shiftKey ? (this.#anchor ?? 0) : note, note);
      const shown = this.staves.map((staff) => staff.querySelector(`[data-note="${note}"]`)).find(Boolean);
      shown.closest(".staff").scrollIntoView({ block: "nearest" });
      follow(shown);
    } else {
      return false;
    }
    event.preventDefault();
    return true;
  }

  #point(event) {
    const note = this.#noteAt(event);
    if (note === null) return false;
    const extending = this.range && (event.shiftKey || this.#anchor === this.#end);
    if (extending && note === this.#anchor && note === this.#end) this.select();
    else this.select(extending ? this.#anchor : note, note);
    return this.range !== null;
  }

  // The nearest note of the staff, so that nobody has to hit a note head.
  #noteAt({ target, clientX }) {
    const staff = target.closest("svg")?.closest(this.#selector);
    if (!this.enabled || !staff) return null;
    const distance = (note) => {
      const { left, right } = edgesOf(note);
      return Math.max(left - clientX, clientX - right);
    };
    return indexOf(notesOf(staff).reduce((best, note) => (distance(note) < distance(best) ? note : best)));
  }
}
