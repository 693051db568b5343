// Where notes go when they are moved. `shown` are the columns on the page, and `own` those of one variant's notes.
// A move is the first of these notes that changes, and the columns from there on. A fraction is a new column.

function changed(own, columns) {
  const differing = columns.flatMap((column, note) => (column === own[note] ? [] : [note]));
  if (!differing.length) return null;
  return { first: differing[0], columns: columns.slice(differing[0], differing.at(-1) + 1) };
}

// Moves the notes `first` to `last` by some columns. They push their neighbours along, past the ends too.
export function shifted(shown, own, first, last, by) {
  const places = own.map((column, note) => shown.indexOf(column) + (first <= note && note <= last ? by : 0));
  for (let note = last + 1; note < own.length; note++) places[note] = Math.max(places[note], places[note - 1] + 1);
  for (let note = first - 1; note >= 0; note--) places[note] = Math.min(places[note], places[note + 1] - 1);
  const part = 1 / (Math.abs(by) + 1);
  const columnAt = (place) => shown[place] ?? (place < 0 ? shown[0] + place * part : shown.at(-1) + (place - shown.length + 1) * part);
  return changed(own, places.map(columnAt));
}

// Gives each of the notes a new column, just after its present one.
export function apart(own, first, last) {
  return changed(own, own.map((column, note) => (first <= note && note <= last ? column + 0.5 : column)));
}
