// The map's page: what is pointed at, what is selected, and the keys. Only melodies that pass the filter can be either.

import { call } from "../groundwork/api.js";
import { Painter } from "./drawing.js";
import { followGestures } from "./gestures.js";
import { counted, showLegend, showMelody, showSelection } from "./panel.js";
import { View } from "./view.js";

const REST = 90; // milliseconds without a move, after which the panel follows
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const root = document.querySelector("#map");
const [canvas, count, lasso, toggle, hear, next, picture] = ["canvas", ".count", ..."lasso toggle hear next picture".split(" ").map((name) => `[data-${name}]`)].map((part) => root.querySelector(part));
const colour = document.querySelector("select[name=colour]");
colour?.addEventListener("change", () => colour.form.requestSubmit());

const points = await call(root.dataset.points + location.search).catch((error) => {
  count.textContent = `${error.message} Load the page again.`;
  throw error;
});
const view = new View(points.x, points.y);
const lit = points.passing ?? view.all;
const painter = new Painter(canvas, view, points.colouring, lit);
const selected = new Set();
let pinned; // the melody that was clicked or reached by key
let hovered;
let outline;
let frame;
let settling;
let resting;

// The view and the selection outlast a change of colours, a refusal and a visit to a melody.
const key = `map ${document.body.dataset.person}`;
const filter = String([...new URLSearchParams(location.search)].filter(([name, value]) => value && name !== "colour"));
const kept = JSON.parse(sessionStorage.getItem(key)) ?? {};
const form = root.querySelector("form");
const isSorted = kept.sent && document.cookie.includes(`accepted=${kept.sent}`);
let sent;
form?.addEventListener("submit", () => (sent = form.elements.csrfmiddlewaretoken.value));
addEventListener("pagehide", () => {
  const state = { filter, sent, bounds: String(view.bounds), centre: view.centre, span: view.height / view.scale, hear: hear.checked, choosing: document.activeElement === colour };
  sessionStorage.setItem(key, JSON.stringify({ ...state, selected: [...selected].slice(0, 20_000).map((row) => points.ids[row]) }));
});

function paint() {
  frame = undefined;
  const covers = [root.querySelector(".tools"), count].map((part) => new DOMRect(part.offsetLeft, part.offsetTop, part.offsetWidth, part.offsetHeight));
  painter.paint({ selected, pointed: hovered ?? pinned, outline, covers });
  clearTimeout(settling);
  settling = setTimeout(settle, REST);
}

const redraw = () => (frame ??= requestAnimationFrame(paint));
const changing = (change) => (...given) => (change(...given), redraw());

let settledAt;

function settle() {
  const corners = [...view.onMap(0, view.height), ...view.onMap(view.width, 0)].map((value) => value.toFixed(3)).join();
  if (corners === settledAt) return;
  settledAt = corners;
  showLegend(points.colouring, painter.groupsInView(), painter.counts, (group) => {
    selected.clear();
    select(lit.filter((row) => points.colouring.groups[row] === group && view.shows(row)));
  });
  const address = new URL(picture.href);
  address.searchParams.set("view", corners);
  picture.href = address;
  root.ariaBusy = false;
}

function select(rows, on = true) {
  for (const row of rows) selected[on ? "add" : "delete"](row);
  if (!selected.size && root.querySelector(".selected").contains(document.activeElement)) canvas.focus();
  showSelection(points, selected, (row) => select([row], false));
  showToggle();
  redraw();
}

function showToggle() {
  toggle.hidden = pinned === undefined || (hovered ?? pinned) !== pinned;
  toggle.textContent = selected.has(pinned) ? "Take out of the selection" : "Select";
}

function point({ play = false, wait = REST }) {
  const row = hovered ?? pinned;
  clearTimeout(resting);
  if (row !== undefined) resting = setTimeout(() => showMelody(points.ids[row], { hear: play }), wait);
  showToggle();
  redraw();
}

function pin(row, options = { play: hear.checked }) {
  if (row === undefined) return;
  [pinned, hovered] = [row, undefined];
  view.reveal(row);
  point(options);
}

const togglePinned = () => pinned !== undefined && select([pinned], !selected.has(pinned));
const clear = () => select([...selected], false);
const middle = () => [view.width / 2, view.height / 2];
const hasPinned = () => pinned !== undefined && view.shows(pinned);
const pinnedPoint = () => (hasPinned() ? [view.across(pinned), view.down(pinned)] : middle());
const zoom = changing((factor) => view.zoom(factor, ...pinnedPoint()));
const showWhole = changing(() => view.fit(view.all));
const pinNext = () => pin(lit.find((row) => row > pinned) ?? lit[0]);

followGestures(canvas, {
  move: changing((across, down) => view.move(across, down)),
  zoom: changing((...given) => view.zoom(...given)),
  hover(at) {
    const row = at && view.nearest(lit, at, 12);
    if (row === hovered) return;
    hovered = row;
    canvas.classList.toggle("over", row !== undefined);
    point({ play: hear.checked && row !== undefined });
  },
  click(at, { shiftKey, pointerType }) {
    const row = view.nearest(lit, at, pointerType === "touch" ? 24 : 12);
    if (row === undefined) return;
    const selects = shiftKey || lasso.ariaPressed === "true";
    [pinned, hovered] = [row, undefined];
    point({ play: !selects, wait: 0 });
    if (selects) togglePinned();
  },
  draws: ({ shiftKey, altKey }) => shiftKey || altKey || lasso.ariaPressed === "true",
  outline: changing((corners) => (outline = corners)),
  enclose: (corners, { altKey }) => select(view.within(lit, corners), !altKey),
});

const KEYS = {
  "+": () => zoom(1.5),
  "=": () => zoom(1.5),
  "-": () => zoom(1 / 1.5),
  0: showWhole,
  " ": () => pin(hovered ?? pinned, { play: true, wait: 0 }),
  enter: () => (pin(hovered, {}), togglePinned()),
  g: () => select([view.nearest(lit.filter((row) => !selected.has(row)), pinnedPoint())].filter((row) => row !== undefined)),
  a: () => select(lit.filter((row) => view.shows(row))),
  n: pinNext,
  escape: clear,
};

canvas.addEventListener("keydown", (event) => {
  const [way, act] = [ARROWS[event.key], KEYS[event.key.toLowerCase()]];
  if (event.ctrlKey || event.metaKey || event.altKey || !(way || act)) return;
  event.preventDefault();
  if (act) act();
  else if (event.shiftKey) changing(() => view.move(-80 * way[0], -80 * way[1]))();
  else pin(hasPinned() ? view.beside(lit, pinned, way) : view.nearest(lit, middle()));
});
for (const button of root.querySelectorAll("[data-zoom]")) button.addEventListener("click", () => zoom(Number(button.dataset.zoom)));
root.querySelector("[data-whole]").addEventListener("click", showWhole);
root.querySelector("[data-clear]").addEventListener("click", clear);
lasso.addEventListener("click", () => (lasso.ariaPressed = lasso.ariaPressed !== "true"));
toggle.addEventListener("click", togglePinned);
next.addEventListener("click", pinNext);

function start() {
  const isNewSearch = points.passing?.length && kept.filter !== filter;
  if (!isNewSearch && kept.bounds === String(view.bounds)) Object.assign(view, { centre: kept.centre, scale: view.height / kept.span });
  else view.fit(isNewSearch ? lit : view.all);
  const ids = new Set(isSorted ? [] : kept.selected);
  select(lit.filter((row) => ids.has(points.ids[row])));
  hear.checked = kept.hear;
  if (kept.choosing) colour?.focus();
  next.hidden = !points.passing?.length;
  if (points.passing?.length === 1) pin(lit[0], {});
  count.textContent = counted(view.all.length);
  if (points.passing) count.textContent = lit.length ? `${lit.length.toLocaleString("en")} of ${count.textContent} found` : "No melody passes this filter. Try fewer words or conditions.";
}

new ResizeObserver(([{ contentRect }]) => {
  const isFirst = !view.width;
  Object.assign(view, { width: contentRect.width, height: contentRect.height });
  painter.resize(view.width, view.height);
  if (isFirst) start();
  paint();
}).observe(canvas);
