// The Aligned tab. Each correction is saved before it is shown, and keys pressed meanwhile wait their turn.

import { call, fetchPage } from "../groundwork/api.js";
import { say } from "../groundwork/outcome.js";
import { play, stop } from "../melodies/player.js";
import { deselect, draw, pointedAt, reveal, select, selected, step } from "./cursor.js";
import { apart, shifted } from "./moves.js";

const strip = document.querySelector("#strip");
const shownNow = () => strip.firstElementChild.dataset;
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const undos = []; // the history's entries that undid something, for redoing it
let turn = Promise.resolve();
let waiting = 0;
let failures = 0;

function enableTools() {
  const { entry, corrected } = shownNow();
  const usable = { u: entry, r: undos.length, afresh: corrected !== undefined };
  for (const button of document.querySelectorAll("#tools [data-key]")) {
    button.disabled = !(button.dataset.key in usable ? usable[button.dataset.key] : selected());
  }
}

// After a failure, what was pressed meanwhile is dropped: it was meant for another picture.
function inTurn(action) {
  const failuresThen = failures;
  waiting++;
  strip.ariaBusy = "true";
  turn = turn
    .then(() => failures === failuresThen && action())
    .catch((error) => {
      failures++;
      say(error.message, true);
    })
    .then(() => {
      strip.ariaBusy = String(--waiting > 0);
      enableTools();
    });
}

// With `keepRows`, the variants stay in their places though their likeness has changed.
async function fetchAgain(keepRows) {
  const address = new URL(location);
  if (keepRows) for (const row of shownNow().rows.split(",")) address.searchParams.append("row", row);
  for (;;) {
    const page = await fetchPage(address);
    if (page.querySelector("#rows")) return page;
    if (!page.querySelector("[data-job]")) throw new Error("There is no alignment to show now. Reload the page.");
    await pause(700);
  }
}

async function renew(keepRows) {
  const page = await fetchAgain(keepRows);
  stop();
  for (const part of page.querySelectorAll("#rows, [data-renewed]")) document.getElementById(part.id).replaceWith(part);
  draw();
}

async function change(url, body) {
  let answer;
  try {
    answer = await call(url, { method: "POST", body });
  } catch (error) {
    if ([409, 503].includes(error.status)) await renew(false);
    else error.message += error.status ? " Nothing was changed." : " Reload the page to see whether the change was saved.";
    throw error;
  }
  await renew(true).catch((error) => {
    throw new Error(`That is saved, but cannot be shown. ${error.message}`);
  });
  say(answer.effects.join(" "));
  return answer.history_entry;
}

async function correct(moveOf) {
  const now = selected();
  if (!now) return say("Select a note first, by a click or the arrow keys.");
  const move = moveOf(now);
  if (!move) return;
  const body = { state: shownNow().state, melody: now.melody, first: now.offset + move.first, columns: move.columns };
  if (await change(strip.dataset.correct, body)) undos.length = 0;
  reveal();
}

const shift = (by) => correct(({ shown, own, first, last }) => shifted(shown, own, first, last, by));
const takeBack = (entry) => change(strip.dataset.undo.replace("/0/", `/${entry}/`));

async function undo() {
  if (!shownNow().entry) return say("The last correction is not yours, or there is none. The History tab has them all.");
  const entry = await takeBack(shownNow().entry);
  if (entry) undos.push(entry);
}

const redo = () => (undos.length ? takeBack(undos.pop()) : say("There is nothing to redo."));

async function afresh() {
  await change(strip.dataset.afresh, { state: shownNow().state });
  undos.length = 0;
}

function describe() {
  const now = selected();
  if (!now) return;
  const [first, last] = [now.first, now.last].map((place) => now.offset + place + 1);
  say(first === last ? `${now.melody}, note ${first}.` : `${now.melody}, notes ${first} to ${last}.`);
}

const STEPS = {
  arrowleft: { notes: -1 },
  arrowright: { notes: 1 },
  arrowup: { down: -1 },
  arrowdown: { down: 1 },
  home: { notes: -Infinity },
  end: { notes: Infinity },
};
const CORRECTING = {
  ",": () => shift(-1),
  ".": () => shift(1),
  n: () => correct(({ own, first, last }) => apart(own, first, last)),
  u: undo,
  r: redo,
  afresh,
};
const ACTIONS = {
  escape: deselect,
  " ": () => play([selected()?.row ?? strip.querySelector(".staff")]),
  ...(strip.dataset.correct && CORRECTING),
};

strip.addEventListener("keydown", (event) => {
  const { shiftKey } = event;
  let key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) key = key === "z" ? (shiftKey ? "r" : "u") : "";
  if (event.altKey || (key === " " && event.target !== strip) || !(key in STEPS || key in ACTIONS)) return;
  event.preventDefault();
  if (event.repeat && waiting) return;
  inTurn(
    ACTIONS[key] ??
      (() => {
        step(STEPS[key], shiftKey);
        describe();
      }),
  );
});

document.querySelector("#tools").addEventListener("click", ({ target }) => {
  const button = target.closest("[data-key]");
  if (!button) return;
  strip.focus({ preventScroll: true });
  inTurn(ACTIONS[button.dataset.key]);
});

// A finger scrolls the staves, so on a touch screen a tap selects and the buttons move.
strip.addEventListener("pointerdown", (down) => {
  const row = down.target.closest("[data-melody] > svg")?.parentElement;
  if (!row?.querySelector(".note") || down.button || waiting) return;
  const [start, before] = [pointedAt(row, down), selected()];
  const isInside = before?.row === row && before.first <= start.note && start.note <= before.last;
  if (!isInside || down.shiftKey) select(row, start.note, down.shiftKey);
  const dragging = new AbortController();
  const listen = (name, listener) => document.addEventListener(name, listener, { signal: dragging.signal });
  let by = 0;
  listen("pointermove", (event) => {
    if (!strip.dataset.correct || event.pointerType === "touch") return;
    by = Math.abs(event.clientX - down.clientX) < 8 ? 0 : pointedAt(row, event).place - start.place;
    draw(by);
  });
  listen("pointerup", () => {
    dragging.abort();
    if (by) return inTurn(() => shift(by));
    if (!down.shiftKey) select(row, start.note);
    describe();
    enableTools();
  });
  listen("pointercancel", () => {
    dragging.abort();
    draw();
  });
});

// Keeps the sounding note in view.
new MutationObserver((changes) => {
  const note = changes.find(({ target }) => target.matches(".note.sounding"))?.target;
  if (!note) return;
  const lead = note.closest(".row").firstElementChild.getBoundingClientRect().right;
  const { left, right } = note.getBoundingClientRect();
  if (left < lead || right > strip.getBoundingClientRect().right - 30) strip.scrollLeft += left - lead - 40;
}).observe(strip, { subtree: true, attributeFilter: ["class"] });

// A large norm's tree is drawn by a job.
setInterval(async () => {
  if (waiting || !document.querySelector("#tree[data-pending]")) return;
  const { state } = shownNow();
  const page = await fetchAgain(true).catch(() => null);
  if (page && state === shownNow().state) document.querySelector("#tree").replaceWith(page.querySelector("#tree"));
}, 2500);

// A few variants may begin long before the others, so the view opens where the consensus does.
const [lead, opening] = [".lead", ".above .note"].map((part) => strip.querySelector(part)?.getBoundingClientRect());
if (opening?.left - lead.right > 200) strip.scrollLeft = opening.left - lead.right - 100;

enableTools();
