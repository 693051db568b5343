// Draws the staves that the server sent as blanks, with `data-awaited`, since they were not engraved yet.
// A blank can already be played. Once a staff is drawn, it gets the event "drawn", which bubbles.

import { call, loadPart } from "../groundwork/api.js";

const AT_ONCE = 2; // requests
const MOST_LINES = 40; // in one address
const onPage = batchesIn(document);
const waiting = new Set(onPage);
const failed = new Map();

// The blanks of one melody are fetched together. Each is named "version_semitones_line:signature".
function batchesIn(root) {
  const batches = [];
  const open = new Map();
  for (const staff of root.querySelectorAll("[data-awaited]")) {
    const score = staff.dataset.awaited.split("_", 2).join();
    if (!(open.get(score)?.length < MOST_LINES)) batches.push(open.set(score, []).get(score));
    open.get(score).push(staff);
  }
  return batches;
}

const addressOf = (batch) => `${batch[0].dataset.awaited.split("?")[0]}?${batch.map((staff) => staff.dataset.awaited.split("?")[1]).join("&")}`;

// Each staff keeps the height of its blank, so that the page does not move.
function draw(batch, { lines }) {
  failed.get(batch)?.remove();
  const heights = batch.map((staff) => staff.getBoundingClientRect().height);
  batch.forEach((staff, place) => {
    if (!staff.dataset.awaited) return;
    const { svg, least_width: least } = lines[place];
    const blank = staff.querySelector("svg");
    const classes = new Map([...blank.querySelectorAll(".note")].map((note) => [note.dataset.note, note.classList.value]));
    staff.querySelector("canvas")?.remove();
    blank.outerHTML = svg + (least ? `<canvas width="${least}" height="0"></canvas>` : "");
    for (const note of staff.querySelectorAll(".note")) note.classList.value = classes.get(note.dataset.note) ?? "note";
    if (heights[place]) staff.style.minHeight = `${heights[place]}px`;
    delete staff.dataset.awaited;
  });
  for (const staff of batch) staff.dispatchEvent(new Event("drawn", { bubbles: true }));
}

function distanceFromView(batch) {
  const boxes = batch.map((staff) => staff.getBoundingClientRect());
  return Math.min(...boxes.map(({ top, bottom, height }) => (height ? Math.max(0, top - innerHeight, -bottom) : Infinity)));
}

function report(batch, error) {
  if (!batch[0].dataset.awaited) return; // drawn for printing meanwhile
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "status" });
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: "Try again" });
  button.addEventListener("click", tryAgain);
  notice.append(`The notation could not be loaded. ${error.message} `, button);
  batch[0].before(notice);
  failed.set(batch, notice);
}

// What is in view comes first. The rest follows unasked, so that it is there for scrolling and printing.
async function drawWaiting() {
  while (waiting.size) {
    const [[, batch]] = [...waiting].map((one) => [distanceFromView(one), one]).sort(([a], [b]) => a - b);
    waiting.delete(batch);
    if (!batch[0].dataset.awaited) continue;
    await call(addressOf(batch)).then((answer) => draw(batch, answer), (error) => report(batch, error));
  }
}

function tryAgain() {
  for (const [batch, notice] of failed) {
    notice.remove();
    waiting.add(batch);
  }
  failed.clear();
  for (let lane = 0; lane < AT_ONCE; lane++) drawWaiting();
}

// As `loadPart`, for a part with staves, which are all drawn when it arrives.
export async function loadPartWithStaves(url) {
  const part = Object.assign(document.createElement("template"), { innerHTML: await loadPart(url) });
  await Promise.all(batchesIn(part.content).map(async (batch) => draw(batch, await call(addressOf(batch)))));
  return part.innerHTML;
}

// Printing does not wait for a promise.
addEventListener("beforeprint", () => {
  for (const batch of onPage.filter(([staff]) => staff.dataset.awaited)) {
    const request = new XMLHttpRequest();
    request.open("GET", addressOf(batch), false);
    try {
      request.send();
    } catch {
      return; // no connection
    }
    if (request.status === 200) draw(batch, JSON.parse(request.responseText));
  }
});
for (const back of ["online", "pageshow"]) addEventListener(back, () => failed.size && tryAgain());
tryAgain();
