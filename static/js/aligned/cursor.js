// The selected notes of one variant, from `anchor` to `focus`. Notes count from the variant's first.

const HEAD = 9; // the width of a notehead
const strip = document.querySelector("#strip");
let cursor;

const rows = () => [...strip.querySelectorAll("[data-melody]")].filter((row) => notesOf(row).columns.length);
const notesOf = (row) => JSON.parse(row.dataset.notes);
const placesNow = () => new Map(JSON.parse(strip.firstElementChild.dataset.places));
const nearest = (values, to) => values.reduce((best, value, n) => (Math.abs(value - to) < Math.abs(values[best] - to) ? n : best), 0);

// The selection, with `first` and `last` as places among the notes that are drawn, which begin at `offset`.
export function selected() {
  const row = rows().find((row) => row.dataset.melody === cursor?.melody);
  if (!row) return null;
  const { first: offset, columns: own } = notesOf(row);
  const [anchor, focus] = [cursor.anchor, cursor.focus].map((note) => Math.min(Math.max(note - offset, 0), own.length - 1));
  const [first, last] = [Math.min(anchor, focus), Math.max(anchor, focus)];
  return { row, melody: cursor.melody, offset, own, focus, first, last, shown: [...placesNow().keys()] };
}

// Frames the selection or, during a drag, where it would go.
export function draw(by = 0) {
  for (const frame of strip.querySelectorAll(".selected")) frame.remove();
  const now = selected();
  if (!now) return;
  const [xs, music] = [[...placesNow().values()], now.row.lastElementChild];
  const xOf = (note) => xs[Math.min(Math.max(now.shown.indexOf(now.own[note]) + by, 0), xs.length - 1)];
  const { y, height } = music.viewBox.baseVal;
  const frame = document.createElementNS(music.namespaceURI, "rect");
  const box = { x: xOf(now.first) - 6, y: y + 1, width: xOf(now.last) - xOf(now.first) + HEAD + 12, height: height - 2, rx: 4 };
  for (const [name, value] of Object.entries(box)) frame.setAttribute(name, value);
  frame.setAttribute("class", by ? "selected aimed" : "selected");
  music.append(frame);
}

export function reveal() {
  const now = selected();
  now?.row.querySelector(`[data-note="${now.offset + now.focus}"]`).scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function select(row, place, extend = false) {
  const { first, columns } = notesOf(row);
  const [melody, focus] = [row.dataset.melody, first + Math.min(Math.max(place, 0), columns.length - 1)];
  cursor = { melody, focus, anchor: extend && cursor?.melody === melody ? cursor.anchor : focus };
  draw();
}

export function deselect() {
  cursor = undefined;
  draw();
}

// Along the variant by `notes`, or to the nearest note of the one that is `down` rows lower.
export function step({ notes = 0, down = 0 }, extend) {
  const [now, all] = [selected(), rows()];
  const row = now ? (all[all.indexOf(now.row) + down] ?? now.row) : all[0];
  if (!row) return;
  if (!now) select(row, 0);
  else if (down) select(row, nearest(notesOf(row).columns, now.own[now.focus]));
  else select(row, now.focus + notes, extend);
  reveal();
}

// The shown column under the pointer, as a place among them, and the variant's note that is nearest to it.
export function pointedAt(row, { clientX }) {
  const [x, places] = [clientX - row.lastElementChild.getBoundingClientRect().left - HEAD / 2, placesNow()];
  return { place: nearest([...places.values()], x), note: nearest(notesOf(row).columns.map((column) => places.get(column)), x) };
}
